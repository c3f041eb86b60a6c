"""Which of a study's verdicts hold with a second player, and which depend on skill."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from highbohn_sim.analysis.cards.results import Agreement, Card, Judgement
from highbohn_sim.analysis.cards.sections import stake_of, text_of, verdict_of
from highbohn_sim.analysis.cards.verdicts import BAD, UNCLEAR, agreement
from highbohn_sim.analysis.study.settings import USUAL_PLAYERS, Balance, Opinion
from highbohn_sim.report.parts import Column, DataTable, Finding, Part, Value
from highbohn_sim.report.words import COUNT, GAIN
from highbohn_sim.words import agreeing, counted, listed

AGREED: Agreement = "agreed"
DEPENDS: Agreement = "depends on skill"


@dataclass(frozen=True)
class _Both:
    first: Card
    second: Judgement

    @property
    def name(self) -> str:
        return self.first["card"]

    @property
    def outcome(self) -> Agreement | None:
        return agreement(self.first, self.second)

    @property
    def is_faulty(self) -> bool:
        return self.first["verdict"] in BAD or self.second["verdict"] in BAD


def _pairs(opinion: Opinion) -> list[_Both]:
    again = {card["card"]: card for card in opinion.cards}
    return [_Both(c, again[c["card"]]) for c in opinion.on.data["cards"] if c["card"] in again]


def _outcomes(opinions: Sequence[Opinion]) -> Counter[Agreement | None]:
    return Counter(both.outcome for opinion in opinions for both in _pairs(opinion))


def skill_across(opinions: Sequence[Opinion], settings: Sequence[Balance]) -> Iterator[Part]:
    if not opinions:
        return
    usual = min(opinions, key=lambda each: each.on.data["players"] != USUAL_PLAYERS)
    yield from _findings(usual, f" for {usual.on.label}" if settings[1:] else "")
    yield _usual_table(usual)
    tried = {opinion.on.number for opinion in opinions}
    untried = [setting.label for setting in settings if setting.number not in tried]
    if others := [opinion for opinion in opinions if opinion is not usual]:
        yield _elsewhere(others, untried)
        yield from _tables(opinions)


def _tally(opinions: Sequence[Opinion], where: str) -> str:
    outcomes = _outcomes(opinions)
    who = listed(dict.fromkeys(opinion.strategy for opinion in opinions))
    agrees = f"With {who} in every seat, {outcomes[AGREED]} of "
    hold = agreeing(outcomes[AGREED], "holds", "hold")
    return f"{agrees}{counted(outcomes.total(), 'verdict')} {hold}{where}" + (
        f", {outcomes[DEPENDS]} {agreeing(outcomes[DEPENDS], 'changes', 'change')} and "
        f"{outcomes[None]} {agreeing(outcomes[None], 'stays', 'stay')} undecided."
    )


def _findings(opinion: Opinion, where: str) -> Iterator[Finding]:
    pairs, first = _pairs(opinion), opinion.on.data["strategy"]
    sentences = [
        f"With both players, {listed(names)} {agreeing(len(names), 'is', 'are')} {verdict}."
        for verdict in BAD
        if (
            names := [
                b.name for b in pairs if b.outcome == AGREED and b.first["verdict"] == verdict
            ]
        )
    ]
    if unclear := [b.name for b in pairs if b.is_faulty and not b.outcome]:
        sentences.append(f"The games are too few to confirm the fault of {listed(unclear)}.")
    yield Finding(_tally([opinion], where), " ".join(sentences))
    if changed := [both for both in pairs if both.outcome == DEPENDS]:
        moves = (
            f"{both.name} is {_said(both.second)} (with {first}: {_said(both.first)})"
            for both in changed
        )
        yield Finding(
            f"The verdict on {listed((both.name for both in changed), 6)} depends on skill.",
            f"With {opinion.strategy}, {'; '.join(moves)}.",
        )


def _elsewhere(opinions: Sequence[Opinion], untried: Sequence[str]) -> Finding:
    pairs = [both for opinion in opinions for both in _pairs(opinion)]
    tried = Counter(both.name for both in pairs)
    changed = Counter(both.name for both in pairs if both.outcome == DEPENDS)
    names = listed((f"{name} ({n} of {tried[name]})" for name, n in changed.most_common()), 8)
    sentences = [f"They change for {names}."] if changed else []
    if left := sum(len(opinion.on.data["cards"]) for opinion in opinions) - len(pairs):
        sentences.append(f"Another {counted(left, 'verdict')} had no second player.")
    if untried:
        sentences.append(f"There was no second player for {'; '.join(untried)}.")
    where = f" in {counted(len(opinions), 'other setting')}"
    return Finding(_tally(opinions, where), " ".join(sentences))


def _said(card: Judgement | Card) -> str:
    return "undecided" if card["verdict"] == UNCLEAR else verdict_of(card)


def _usual_table(opinion: Opinion) -> DataTable:
    first, second = opinion.on.data["strategy"], opinion.strategy

    def text(both: _Both, card: Judgement | Card) -> Value:
        return text_of(card) if both.first["has_ability"] else None

    columns: list[Column[_Both]] = [
        Column("Card", lambda both: both.name),
        Column(f"With {first}", lambda both: _said(both.first)),
        Column(f"With {second}", lambda both: _said(both.second)),
        Column(f"Stake, {first}", lambda both: stake_of(both.first), GAIN, is_main=False),
        Column(f"Stake, {second}", lambda both: stake_of(both.second), GAIN),
        Column(f"Text, {first}", lambda both: text(both, both.first), GAIN, is_main=False),
        Column(f"Text, {second}", lambda both: text(both, both.second), GAIN),
    ]
    rows = [both for both in _pairs(opinion) if both.is_faulty]
    note = f"For {opinion.on.label}: the cards that either player finds at fault, in thalers."
    return DataTable("Do the verdicts depend on skill?", rows, columns, note)


def _tables(opinions: Sequence[Opinion]) -> Iterator[DataTable]:
    columns: list[Column[Opinion]] = [
        Column("Setting", lambda each: each.on.label),
        Column("Second player", lambda each: each.strategy),
        Column("Holds", lambda each: _outcomes([each])[AGREED], COUNT),
        Column("Changes", lambda each: _outcomes([each])[DEPENDS], COUNT),
        Column("Undecided", lambda each: _outcomes([each])[None], COUNT),
        Column("Not tried", lambda each: len(each.on.data["cards"]) - len(_pairs(each)), COUNT),
    ]
    yield DataTable("The verdicts with a second player, in each setting", opinions, columns)
    rows: list[list[Value]] = [
        [both.name, opinion.on.label, _said(both.first), _said(both.second)]
        for opinion in opinions
        for both in _pairs(opinion)
        if both.outcome == DEPENDS
    ]
    headings = "Card", "Setting", "With the first player", "With the second"
    yield DataTable.of_values("Each verdict that changes", headings, rows, is_main=False)
