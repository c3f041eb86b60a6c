"""What reports on cards share: the figures behind a verdict, and an edition before and after."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from highbohn_sim.analysis.cards.results import (
    CardVerdict,
    Judged,
    JudgedCard,
    Judgement,
    Side,
    StatedLimits,
)
from highbohn_sim.analysis.cards.verdicts import (
    BEATEN,
    FAIR,
    OUT_OF_REACH,
    STRONG,
    UNCLEAR,
    WEAK,
)
from highbohn_sim.analysis.results import TableFigures
from highbohn_sim.analysis.sections import health
from highbohn_sim.report.charts import Dot, Dots, Gauge, Gauges, Reading
from highbohn_sim.report.parts import Column, DataTable, Finding
from highbohn_sim.report.words import FINE_MEAN, GAIN, PERCENT, POINTS, WHOLE_PERCENT
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.words import agreeing, counted, listed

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
    "Borderline": "The card is so near a limit that either verdict would be right.",
}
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

    def seat_findings(self) -> Iterator[Finding]:
        old, new = (_widest_edge(side) for side in (self.before, self.after))
        if old is not None and new is not None:
            was, now = map(POINTS.unsigned.phrase, (old, new))
            yield Finding(
                f"The least fair seat is {now} from a fair share{self.where}.",
                f"Before, it was {was}.",
            )

    def card_findings(self) -> Iterator[Finding]:
        if changed := self.changed:
            fair = sum(pair.after["verdict"] == FAIR for pair in changed if pair.after)
            cards, are = counted(len(changed), "changed card"), agreeing(fair, "is", "are")
            headline = f"Of {cards}, {fair} {are} fair{self.where}."
            if any(pair.after and pair.after["verdict"] == UNCLEAR for pair in changed):
                headline = f"The edition has {cards}{self.where}, and needs more games to judge."
            yield Finding(headline, _moves(changed) if len(changed) <= MOST_NAMED else "")
        if moved := self.moved:
            yield Finding(
                f"The verdict moves on {counted(len(moved), 'untouched card')}{self.where}.",
                _moves(moved[:MOST_NAMED]),
            )
        if unclear := [pair for pair in self.pairs if pair.is_undecided and not pair.is_changed]:
            yield Finding(
                f"There are too few games to judge {counted(len(unclear), 'untouched card')}"
                f"{self.where}."
            )
        elif not moved and len(changed) < len(self.pairs):
            yield Finding(f"No untouched card gets another verdict{self.where}.")

    def card_tables(self) -> Iterator[DataTable]:
        verdicts: list[Column[Pair]] = [
            Column("Verdict before", lambda pair: _verdict(pair.before)),
            Column("Verdict after", lambda pair: _verdict(pair.after)),
        ]
        faces: list[Column[Pair]] = [
            Column("Card", lambda pair: pair.name),
            Column("Before", lambda pair: _face(pair.before)),
            Column("After", lambda pair: _face(pair.after)),
        ]
        figures: list[Column[Pair]] = [
            Column("Stake before", lambda p: p.before and stake_of(p.before), GAIN, is_main=False),
            Column("Stake after", lambda p: p.after and stake_of(p.after), GAIN, is_main=False),
            Column(
                "Ability before", lambda p: p.before and ability_of(p.before), GAIN, is_main=False
            ),
            Column("Ability after", lambda p: p.after and ability_of(p.after), GAIN, is_main=False),
        ]
        note = f"Judged on the same deals, with {self.strategy} in every seat."
        yield DataTable(f"The changed cards{self.where}", self.changed, faces + verdicts, note)
        columns = [faces[0], *verdicts, *figures]
        yield DataTable(
            f"Untouched cards whose verdict moved{self.where}", self.moved, columns, note
        )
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


def figure(value: object) -> str:
    """An edit's value before or after."""
    return "none" if value is None else json.dumps(value, ensure_ascii=False).replace('"', "")


def _face(card: JudgedCard | None) -> str:
    if card is None:
        return "Not in the game."
    return f"Costs {card['price']} {card['paid_in']}. {card['text']}"


def _verdict(card: JudgedCard | None) -> str | None:
    return verdict_of(card) if card else None


def _moves(pairs: Sequence[Pair]) -> str:
    def state(card: JudgedCard | None) -> str:
        if card is None:
            return "not in the game"
        return "undecided" if card["verdict"] == UNCLEAR else verdict_of(card)

    return " ".join(
        f"{pair.name} was {state(pair.before)}, and is {state(pair.after)}." for pair in pairs
    )


def _widest_edge(side: Side) -> float | None:
    return max((abs(seat["edge"].value) for seat in side["seats"] if seat["edge"]), default=None)
