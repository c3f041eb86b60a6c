"""Two editions that were judged on the same deals: what was edited, and which verdicts moved."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from highbohn_sim.analysis.cards import Edit, JudgedCard, Side
from highbohn_sim.analysis.cards.sheets import Judging, reason_of, stakes_chart, verdict_of
from highbohn_sim.analysis.cards.verdicts import UNCLEAR, stake_of
from highbohn_sim.analysis.results import Seat, TableFigures
from highbohn_sim.analysis.sections import health
from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.parts import Column, DataTable, Finding
from highbohn_sim.report.words import FINE_MEAN, PERCENT, WHOLE_PERCENT
from highbohn_sim.words import counted, listed

MOST_NAMED = 3  # cards whose verdicts a finding spells out
MOST_DRAWN = 8  # cards, in a chart
_UNSAID = "buildings", "beans", "types", "game", "rulings", "ability", "effects"  # parts of a key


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
    before: Judging
    after: Judging
    where: str = ""  # ends each title, on a page with several comparisons

    @property
    def pairs(self) -> list[Pair]:
        old, new = ({c["card"]: c for c in side.cards} for side in (self.before, self.after))
        return [Pair(name, old.get(name), new.get(name)) for name in old | new]

    @property
    def changed(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.is_changed]

    @property
    def moved(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.has_moved and not pair.is_changed]

    def changed_findings(self) -> Iterator[Finding]:
        changed, where = self.changed, self.where
        if changed[MOST_NAMED:]:
            now = [_state(pair.after).removesuffix(", borderline") for pair in changed]
            states = listed(f"{now.count(state)} {state}" for state in dict.fromkeys(now))
            states = states if len(set(now)) > 1 else f"all {now[0]}"
            yield Finding(f"The {len(changed)} changed cards{where} are now {states}.")
            return
        for pair in changed:
            why = reason_of(pair.after, self.after.limits) if pair.after else ""
            yield Finding(f"{_move(pair)}{where}.", " ".join([*_causes(pair), why]))

    def untouched_findings(self) -> Iterator[Finding]:
        moved, where = self.moved, self.where
        unclear = sum(pair.is_undecided and not pair.is_changed for pair in self.pairs)
        open_cards = f"There are too few games to judge {counted(unclear, 'untouched card')}"
        if moved:
            moves = [f"{_move(pair)}." for pair in moved[:MOST_NAMED]]
            headline = f"The verdict moves on {counted(len(moved), 'untouched card')}{where}."
            yield Finding(headline, " ".join(moves + [f"{open_cards}."] * bool(unclear)))
        elif unclear:
            yield Finding(f"{open_cards}{where}.")
        elif len(self.changed) < len(self.pairs):
            yield Finding(f"No untouched card gets another verdict{where}.")

    def table(self) -> DataTable:
        columns: list[Column[Pair]] = [
            Column("Card", lambda pair: pair.name),
            Column("Before", lambda pair: _state(pair.before)),
            Column("After", lambda pair: _state(pair.after)),
            Column("Stake before", lambda p: p.before and stake_of(p.before), FINE_MEAN, False),
            Column("Stake after", lambda p: p.after and stake_of(p.after), FINE_MEAN, False),
            Column("Text before", lambda pair: _face(pair.before), is_main=False),
            Column("Text after", lambda pair: _face(pair.after), is_main=False),
        ]
        title = f"The cards that were changed, or whose verdict moved{self.where}"
        return DataTable.of(title, [*self.changed, *self.moved], columns)

    def chart(self, name: str = "edition") -> Dots:
        pairs = [*self.changed, *self.moved]
        pairs.sort(key=lambda pair: pair.before is None or pair.before["verdict"] == "fair")
        rows = [
            (f"{pair.name}, {when}", card)
            for pair in pairs[:MOST_DRAWN]
            for when, card in (("before", pair.before), ("after", pair.after))
            if card
        ]
        which = f"{MOST_DRAWN} of the cards" if pairs[MOST_DRAWN:] else "The cards"
        return stakes_chart(name, f"{which} before and after{self.where}", rows, self.after.limits)


def seats_chart(before: Sequence[Seat], after: Sequence[Seat], name: str = "seats") -> Dots:
    fair = 1 / len(before)
    return Dots(
        name=name,
        title="The seats before and after",
        note="Seat 1 plays first.",
        rows=[
            Dot(f"Seat {seat['seat']}, {when}", seat["win_share"], when)
            for seats in zip(before, after, strict=True)
            for when, seat in zip(("before", "after"), seats, strict=True)
        ],
        unit=PERCENT,
        axis="Share of the wins",
        level=(fair, f"fair share, {WHOLE_PERCENT.number(fair)}"),
        kinds=("", "after", "", "", "", "before"),
    )


def side_of(figures: TableFigures, cards: list[JudgedCard]) -> Side:
    game, health = figures["game"], figures["health"]
    return {"cards": cards, "seats": health["seats"], "game": game, "health": health}


def health_table(sides: Sequence[TableFigures], headings: Sequence[str], note: str) -> DataTable:
    rows = list(health.figure_rows(sides))
    for seats in zip(*(side["health"]["seats"] for side in sides), strict=True):
        rows.append([f"Seat {seats[0]['seat']} wins", *(seat["win_share"] for seat in seats)])
    return DataTable.of_values(
        "The game as a whole", ["In one game", *headings], rows, PERCENT, note
    )


def written(edit: Edit) -> tuple[str, ...]:
    """An edit's key, and its values before and after, as text."""
    return edit["key"], *(
        "none" if value is None else json.dumps(value, ensure_ascii=False).replace('"', "")
        for value in (edit["before"], edit["after"])
    )


def rule_in_words(key: str) -> str:
    """As in "4 Jail price" for buildings."4 Jail".price."""
    parts = (quoted or plain for quoted, plain in re.findall(r'"([^"]*)"|([^."]+)', key))
    said = (part.replace("_", " ") for part in parts if part not in _UNSAID and not part.isdigit())
    step = key.rpartition(".")[2]
    return " ".join(said) + f" at {step}" * step.isdigit()


def worded(edit: Edit) -> tuple[str, ...]:
    """As `written`, but for a reader. A beanometer reads as on a card."""
    key, *values = written(edit)
    steps = (re.sub(r"(\d): ", r"\1→", value.strip("{}")) for value in values)
    return rule_in_words(key), *steps


def edit_in_words(edit: Edit) -> str:
    return "the {} from {} to {}".format(*worded(edit))


def _face(card: JudgedCard | None) -> str:
    return (
        f"Costs {card['price']} {card['paid_in']}. {card['text']}" if card else "Not in the game."
    )


def _state(card: JudgedCard | None) -> str:
    return verdict_of(card) if card else "not in the game"


def _move(pair: Pair) -> str:
    old, new = _state(pair.before), _state(pair.after)
    return f"{pair.name} " + (f"stays {new}" if old == new else f"was {old}, and is now {new}")


def _causes(pair: Pair) -> Iterator[str]:
    """What an edit brought with it."""
    if not ((old := pair.before) and (new := pair.after)):
        return
    if old["points"] != new["points"]:
        yield f"It now scores {new['points']}, and not {old['points']}."
    was, now = old["reach"], new["reach"]
    if was and now and (was.low > now.high + 0.1 or now.low > was.high + 0.1):
        shares = (WHOLE_PERCENT.number(each.value) for each in (now, was))
        yield "Someone can now buy it in {} of games, and before in {}.".format(*shares)
