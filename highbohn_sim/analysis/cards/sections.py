"""What reports on cards share: the figures behind a verdict, and an edition before and after."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from highbohn_sim.analysis.cards import (
    CardVerdict,
    Edit,
    Judged,
    JudgedCard,
    Judgement,
    Side,
    StatedLimits,
)
from highbohn_sim.analysis.cards.verdicts import BEATEN, FAIR, OUT_OF_REACH, STRONG, UNCLEAR, WEAK
from highbohn_sim.analysis.results import Heading, TableFigures
from highbohn_sim.analysis.sections import health
from highbohn_sim.report.charts import Dot, Dots, Gauge, Gauges, Reading
from highbohn_sim.report.parts import Column, DataTable, Finding, Value
from highbohn_sim.report.words import FINE_MEAN, GAIN, PERCENT, WHOLE_PERCENT, Unit
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.words import counted, listed

MEANINGS = {
    "Stake": "A card's gain times its purchases in a game: how much of a game rides on who gets "
    "it. Even a card without an ability has some, since every building counts towards the bonus.",
    "Gain, ability": "Short for the purchase value and the ability value. Points beyond a card's "
    "price count as part of its ability.",
    "Reach, pick rate": "The share of games in which someone has a chance to buy the card, and "
    "the share of those in which it is bought.",
    "Verdict": "The first that applies. Out of reach: its reach is under the limit. Too strong: "
    "its stake or its gain is over the limit. Too weak: its ability earns its owner less than the "
    "limit, or hardly anyone buys it and rightly so. Beaten: a cheaper card of its type is a "
    "better gift. Otherwise it is fair. The limits are a choice, which --max-stake, --max-gain, "
    "--min-text and --min-reach change.",
    "Borderline": "The card is so near a limit that either verdict would be right, or the members "
    "of the panel lie clearly on both sides of it.",
}
STRONG_JUDGE = 0.5  # its share of wins against three balanced
MOST_NAMED = 10  # cards whose verdicts a finding spells out
KINDS = (STRONG, FAIR, WEAK, BEATEN, OUT_OF_REACH, UNCLEAR)  # in the order of the charts' looks
_GAUGE_OF = {
    "stake": 0, "stake at a chance": 0,
    "gain": 1, "gain at a chance": 1, "last round": 1, "pick rate": 1,
    "text": 2, "text at a chance": 2,
    "reach": 3,
}  # fmt: skip


def stake_of(card: Judgement) -> Estimate | None:
    """This and the next two give the figure that the card was judged by."""
    return card["chance"]["stake"] if card["reason"] == "stake at a chance" else card["stake"]


def gain_of(card: Judgement) -> Estimate | None:
    if card["reason"] == "last round":
        return card["last_round"]["purchase"]["margin"]
    is_real = card["reason"] == "gain" or not card["seldom_bought"]
    return card["purchase"]["margin"] if is_real else card["chance"]["gain"]


def text_of(card: Judgement) -> Estimate | None:
    return card["chance"]["text"] if card["seldom_bought"] else card["ability"]["margin"]


def ability_of(card: CardVerdict) -> Estimate | None:
    return text_of(card) if card["has_ability"] else None


def verdict_of(card: Judged) -> str:
    verdict = card["verdict"]
    verdict = f"beaten by {listed(card['beaten_by'])}" if verdict == BEATEN else verdict
    return f"{verdict}, borderline" if card["borderline"] else verdict


def quick_look(data: Heading, player: str) -> Iterator[Finding]:
    """A word on a judge that is known to be weak."""
    strengths = {each["name"]: each["strength"] for each in data.get("strategies", [])}
    if (strengths.get(player) or 1) < STRONG_JUDGE:
        yield Finding(
            f"This is a quick look by {player}, which is a weak player.",
            "Without --strategy, the panel of experts gives the verdict.",
        )


def caveats(card: Judgement) -> Iterator[Finding]:
    if card["depends_on_style"]:
        stakes = listed(GAIN.cell(each["stake"]).text for each in card["by_member"])
        texts = listed(GAIN.cell(each["text"]).text for each in card["by_member"])
        yield Finding(
            f"The verdict on {card['card']} depends on the style of play.",
            f"The members of the panel find stakes of {stakes}"
            + (f", and ability values of {texts}." if card["by_member"][0]["text"] else "."),
        )
    if card["habit"]:
        yield Finding(
            f"{card['card']} is judged by a player who {card['habit']}.",
            "Its owner clearly gains by that habit.",
        )


def limits_chart(
    name: str, title: str, note: str, rows: Iterable[tuple[str, CardVerdict]], limits: StatedLimits
) -> Gauges:
    """Each row is a label and a card."""
    return Gauges(
        name=name,
        title=title,
        note="A fair card keeps out of the shaded areas. Stake is what rides on who gets the card "
        "in a game, gain what buying it brings, and ability what its ability earns its owner, all "
        "in thalers. Reach is the share of games in which someone can buy it. Bars are 95% "
        f"intervals.{note}",
        gauges=[
            Gauge("Stake", limits["max_stake"], True, FINE_MEAN, 4, limits["max_stake"] + 3),
            Gauge("Gain", limits["max_gain"], True, FINE_MEAN, 2.6, limits["max_gain"] + 3),
            Gauge("Ability", limits["min_text"], False, FINE_MEAN, 4, limits["min_text"] + 2.5),
            Gauge("Reach", limits["min_reach"], False, WHOLE_PERCENT, 2.6, 1),
        ],
        rows=[
            Reading(
                label,
                card["verdict"],
                [stake_of(card), gain_of(card), ability_of(card), card["reach"]],
                _GAUGE_OF.get(card["reason"] or ""),
                limits["min_text"] if card["reason"] == "pick rate" else None,
            )
            for label, card in rows
        ],
        kinds=KINDS,
        plain=FAIR,
        is_main=True,
        opens=True,
    )


class Pair(NamedTuple):
    """A card in both editions. None where it is not in the game."""

    name: str
    before: JudgedCard | None
    after: JudgedCard | None

    @property
    def is_changed(self) -> bool:
        return _face(self.before) != _face(self.after)

    @property
    def is_undecided(self) -> bool:
        return any(card["verdict"] == UNCLEAR for card in (self.before, self.after) if card)

    @property
    def has_moved(self) -> bool:
        """A card at the limit in both editions may get either verdict by chance."""
        old, new = self.before, self.after
        if not (old and new) or (old["borderline"] and new["borderline"]):
            return False
        return old["verdict"] != new["verdict"] and not self.is_undecided


@dataclass(frozen=True)
class Comparison:
    """The sections on two editions that were measured on the same deals."""

    before: Side
    after: Side
    limits: StatedLimits
    strategy: str  # who judged the cards
    where: str = ""  # ends each title, on a page with several comparisons
    prefix: str = ""  # and starts each chart's name

    @property
    def pairs(self) -> list[Pair]:
        old, new = ({c["card"]: c for c in side["cards"]} for side in (self.before, self.after))
        return [Pair(name, old.get(name), new.get(name)) for name in old | new]

    @property
    def changed(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.is_changed]

    @property
    def moved(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.has_moved and not pair.is_changed]

    def card_findings(self) -> Iterator[Finding]:
        changed, moved, where = self.changed, self.moved, self.where
        if changed:
            headline = f"The edition changes {counted(len(changed), 'card')}{where}."
            yield Finding(headline, _moves(changed))
        for pair in changed:
            yield from caveats(pair.after) if pair.after else ()
        if moved:
            headline = f"The verdict moves on {counted(len(moved), 'untouched card')}{where}."
            yield Finding(headline, _moves(moved))
        if unclear := sum(pair.is_undecided and not pair.is_changed for pair in self.pairs):
            cards = counted(unclear, "untouched card")
            yield Finding(f"There are too few games to judge {cards}{where}.")
        elif not moved and len(changed) < len(self.pairs):
            yield Finding(f"No untouched card gets another verdict{where}.")

    def card_tables(self) -> Iterator[DataTable]:
        name = Column[Pair]("Card", lambda pair: pair.name)
        verdicts = _both("Verdict", lambda card: card and verdict_of(card))
        columns = [name, *_both("Text", _face), *verdicts]
        note = f"Judged on the same deals, with {self.strategy} in every seat."
        yield DataTable(f"The changed cards{self.where}", self.changed, columns, note)
        stakes = _both("Stake", lambda card: card and stake_of(card), GAIN)
        abilities = _both("Ability", lambda card: card and ability_of(card), GAIN)
        columns = [name, *verdicts, *stakes, *abilities]
        note += " A card that was not in question may have been judged more coarsely."
        yield DataTable(f"Every card{self.where}", self.pairs, columns, note, is_main=False)

    def card_chart(self) -> Gauges:
        rows = [
            (f"{pair.name}, {when}", card)
            for pair in (*self.changed, *self.moved)
            for when, card in (("before", pair.before), ("after", pair.after))
            if card
        ]
        rows.sort(key=lambda row: (row[1]["verdict"] == FAIR, KINDS.index(row[1]["verdict"])))
        title = f"The cards before and after{self.where}"
        note = " It shows the changed cards, and those whose verdict moved."
        chart = limits_chart(f"{self.prefix}edition", title, note, rows, self.limits)
        return replace(chart, opens=not self.prefix)

    def seat_chart(self) -> Dots:
        fair = 1 / len(self.before["seats"])
        return Dots(
            name=f"{self.prefix}seats",
            title=f"The seats before and after{self.where}",
            note="Seat 1 plays first. Bars are 95% intervals.",
            rows=[
                Dot(f"Seat {seat['seat']}, {when}", seat["win_share"], when)
                for seats in zip(self.before["seats"], self.after["seats"], strict=True)
                for when, seat in zip(("before", "after"), seats, strict=True)
            ],
            unit=PERCENT,
            axis="Win share",
            level=(fair, f"fair share, {WHOLE_PERCENT.number(fair)}"),
            kinds=("", "after", "", "", "", "before"),
        )


def side_of(figures: TableFigures, cards: list[JudgedCard]) -> Side:
    game, health = figures["game"], figures["health"]
    return {"cards": cards, "seats": health["seats"], "game": game, "health": health}


def health_table(
    sides: Sequence[TableFigures], headings: Sequence[str], note: str, where: str = ""
) -> DataTable:
    rows = list(health.figure_rows(sides))
    for seats in zip(*(side["health"]["seats"] for side in sides), strict=True):
        rows.append([f"Seat {seats[0]['seat']} wins", *(seat["win_share"] for seat in seats)])
    title = f"The health of the game{where}"
    return DataTable.of_values(title, ["In one game", *headings], rows, PERCENT, note)


def written(edit: Edit) -> tuple[str, ...]:
    """An edit's key, and its values before and after, as text."""
    return edit["key"], *(
        "none" if value is None else json.dumps(value, ensure_ascii=False).replace('"', "")
        for value in (edit["before"], edit["after"])
    )


def _face(card: JudgedCard | None) -> str:
    if card is None:
        return "Not in the game."
    return f"Costs {card['price']} {card['paid_in']}. {card['text']}"


def _both(
    title: str, read: Callable[[JudgedCard | None], Value], unit: Unit | None = None
) -> list[Column[Pair]]:
    return [
        Column(f"{title} before", lambda pair: read(pair.before), unit),
        Column(f"{title} after", lambda pair: read(pair.after), unit),
    ]


def _moves(pairs: Sequence[Pair]) -> str:
    def state(card: JudgedCard | None) -> str:
        if card is None:
            return "not in the game"
        return "undecided" if card["verdict"] == UNCLEAR else verdict_of(card)

    moves = [f"{pair.name} was {state(pair.before)}, and is {state(pair.after)}." for pair in pairs]
    more = [f"The page has the other {len(moves) - MOST_NAMED}."] if moves[MOST_NAMED:] else []
    return " ".join(moves[:MOST_NAMED] + more)
