"""From the engine's log of some whole games to the table of events in docs/events.md."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from highbohn_sim.game.engine.events import EventKind as Kind
from highbohn_sim.game.engine.events import Planting
from highbohn_sim.game.engine.table import Ending
from highbohn_sim.game.engine.trading import IN_HAND, IN_STORE, TURNED_UP
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.limits import MAX_FIELDS, MAX_PLAYERS
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.simulation.job import Job

Numbers = NDArray[Any]

# The columns that a note's figures go into as they are.
_FIGURES = {
    Kind.DECK_CARD: "bean", Kind.DEAL: "bean", Kind.PEEK: "bean", Kind.REORDER: "place to",
    Kind.PLANT: "bean field", Kind.TURN_UP: "bean", Kind.HAND_OVER: "bean", Kind.DRAW: "bean card",
    Kind.ORDERED_CARD: "bean", Kind.HARVEST: "field beans", Kind.YIELD: "bean thalers",
    Kind.TOLL: "other card bean", Kind.BUY: "card thalers", Kind.PAY: "bean",
    Kind.NAME_TYPE: "type", Kind.CLOSE_TYPE: "type", Kind.ABILITY: "card",
    Kind.POINTS: "card points", Kind.TAKE: "card bean", Kind.FORFEIT: "card bean",
    Kind.DISCARD: "card bean", Kind.STEAL: "card bean", Kind.KEEP: "card bean field",
    Kind.VETO: "other",
}  # fmt: skip
# Notes that add to the event before them, and that event. Those of a list stand in for it.
_LISTED = {
    Kind.DECK_CARD: Kind.SHUFFLE,
    Kind.HAND_OVER: Kind.TRADE,
    Kind.ORDERED_CARD: Kind.ORDER_DRAW,
}
_SUMMED = {Kind.YIELD: Kind.HARVEST, Kind.PAY: Kind.THIRD_FIELD}
_NOBODYS = Kind.DECK_CARD, Kind.PHASE, Kind.EXHAUSTED, Kind.CLOSE_TYPE, Kind.ENDING
_NAMED_AS = _LISTED | {Kind.FINAL_HARVEST: Kind.ENDING, Kind.FORFEIT: Kind.PAY}

EVENTS = [kind.name.lower() for kind in Kind if kind not in _NAMED_AS]
DETAILS = [
    *(planting.name.lower() for planting in Planting),
    *("hand", "turned_up", "buried", "locked", "final", "last_call", "final_harvest", "last_round"),
]
_EVENT_OF = np.array([EVENTS.index(_NAMED_AS.get(kind, kind).name.lower()) for kind in Kind])

_DTYPES = {
    "game": "int64", "number": "int32", "turn": "int16", "phase": "int8", "active": "Int8",
    "event": "category", "seat": "Int8", "strategy": "category", "other": "Int8",
    "bean": "category", "beans": "Int16", "thalers": "Int16", "points": "Int32",
    "card": "category", "type": "category", "field": "category", "place": "Int16", "to": "Int16",
    "detail": "category",
}  # fmt: skip
_FROM_ONE = "active", "seat", "other", "place", "to"  # the engine counts them from 0
_MISSING = np.iinfo(np.int32).min


class EventTables:
    def __init__(self, job: Job) -> None:
        names, self._players = Names.of(job.table_rules.rule_set), job.table_rules.players
        self._card_codes = np.zeros(max(names.cards, default=0) + 1, np.int32)
        self._card_codes[list(names.cards)] = range(len(names.cards))
        labels = {
            "event": EVENTS, "strategy": [recipe.name for recipe in job.entrants],
            "bean": names.beans, "card": list(names.cards.values()), "type": names.types,
            "field": names.fields, "detail": DETAILS,
        }  # fmt: skip
        self._labels = {name: pa.array(each, pa.string()) for name, each in labels.items()}
        # By this pandas gives a column with gaps whole numbers, where it would take floats.
        blank = pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in _DTYPES.items()})
        self._metadata = pa.Schema.from_pandas(blank, preserve_index=False).metadata

    def table(self, notes: Numbers, rows: Numbers) -> Any:
        """`rows` are those of the same games' players."""
        log = _Log(notes)
        columns = log.columns
        game, seat, card = columns["game"], columns["seat"], columns["card"]
        seated = rows["strategy"][game * self._players + np.maximum(seat, 0)]
        columns["strategy"] = np.where(seat >= 0, seated, _MISSING)
        columns["game"] = game + rows["game"][0]
        card[card >= 0] = self._card_codes[card[card >= 0]]
        kept = np.flatnonzero(log.is_a_row)
        arrays = {name: self._array(name, columns[name][kept]) for name in _DTYPES}
        return pa.table(arrays, metadata=self._metadata)

    def _array(self, name: str, values: Numbers) -> Any:
        if name in self._labels:
            codes = pa.array(values.astype(np.int8), mask=values < 0)
            return pa.DictionaryArray.from_arrays(codes, self._labels[name], safe=False)
        dtype = _DTYPES[name]
        gaps = values == _MISSING if dtype.istitle() else None
        return pa.array(values.astype(dtype.lower()) + (name in _FROM_ONE), mask=gaps)


class _Log:
    """Works out each column for all notes at once."""

    def __init__(self, notes: Numbers) -> None:
        self._kind, self._seat, *self._figures = np.ascontiguousarray(notes.T)
        self._at = {kind: np.flatnonzero(self._kind == kind) for kind in Kind}
        self.columns = {name: np.full(len(notes), _MISSING, np.int32) for name in _DTYPES}
        for kind, names in _FIGURES.items():
            for name, figures in zip(names.split(), self._figures, strict=False):
                self.columns[name][self._at[kind]] = figures[self._at[kind]]
        is_over = (self._kind == Kind.ENDING) & (self._figures[0] == Ending.OVER)
        self.is_a_row = ~(is_over | self._is(*_LISTED.values()))
        self._place_in_time(is_over)
        self._add_details()
        self._add_trades()
        self._add_harvests()

    def _is(self, *kinds: Kind) -> Numbers:
        return np.asarray(np.isin(np.arange(len(Kind)), kinds)[self._kind])

    def _place_in_time(self, is_over: Numbers) -> None:
        kind, seat, columns = self._kind, self._seat, self.columns
        starts_game = np.roll(is_over, 1)
        deals_on = (kind == Kind.DEAL) & (np.roll(kind, 1) == kind) & (np.roll(seat, 1) == seat)
        starts_event, starts_turn = ~(self._is(*_LISTED, *_SUMMED) | deals_on), kind == Kind.TURN
        self._opener, first = _latest(starts_event), _latest(starts_game)
        events, turns = np.cumsum(starts_event), np.cumsum(starts_turn)
        columns["game"] = np.cumsum(starts_game) - 1
        columns["number"], columns["turn"] = events - events[first] + 1, turns - turns[first]
        columns["event"] = _EVENT_OF.take(kind)
        columns["seat"] = np.where(self._is(*_NOBODYS, Kind.FINAL_HARVEST), _MISSING, seat)
        # Before the first turn and after the last, there is no phase and nobody is active.
        breaks = starts_game | (kind == Kind.ENDING)
        columns["active"] = np.where(starts_turn, seat, _MISSING)[_latest(starts_turn | breaks)]
        phases = np.where(kind == Kind.PHASE, self._figures[0], 0)
        columns["phase"] = phases[_latest((kind == Kind.PHASE) | starts_turn | breaks)]
        for listed in Kind.DECK_CARD, Kind.DEAL, Kind.ORDERED_CARD:
            at = self._at[listed]
            columns["place"][at] = at - self._opener[at] - (listed in _LISTED)

    def _detail(self, kind: Kind, figure: int, words: Mapping[int, str]) -> None:
        at = self._at[kind]
        for value, word in words.items():
            self.columns["detail"][at[self._figures[figure][at] == value]] = DETAILS.index(word)

    def _add_details(self) -> None:
        self._detail(Kind.PEEK, 1, {True: "buried"})
        self._detail(Kind.EXHAUSTED, 1, {True: "final"})
        self._detail(Kind.HARVEST, 2, {True: "locked"})
        self._detail(Kind.PLANT, 2, {how: how.name.lower() for how in Planting})
        self._detail(Kind.ENDING, 0, {Ending.LAST_CALL: "last_call"})
        self._detail(Kind.ENDING, 0, {Ending.LAST_ROUND: "last_round"})
        self._detail(Kind.FINAL_HARVEST, 0, {0: "final_harvest"})
        thefts = self._at[Kind.STEAL]
        places, victims = np.divmod(self._figures[2][thefts], MAX_PLAYERS)
        self.columns["place"][thefts], self.columns["other"][thefts] = places, victims
        plantings = self._at[Kind.PLANT]
        self.columns["field"][plantings[self._figures[2][plantings] == Planting.STORE]] = NONE

    def _add_trades(self) -> None:
        at = self._at[Kind.HAND_OVER]
        deal, source = self._opener[at], self._figures[1][at]
        self.columns["other"][at] = self._seat[deal] + self._figures[0][deal] - self._seat[at]
        for first, pile in (TURNED_UP, "turned_up"), (IN_STORE, "store"), (IN_HAND, "hand"):
            inside = source >= first
            self.columns["place"][at[inside]] = source[inside] - first
            self.columns["detail"][at[inside]] = DETAILS.index(pile)

    def _add_harvests(self) -> None:
        columns, thalers, harvests = self.columns, self.columns["thalers"], self._at[Kind.HARVEST]
        thalers[self._is(Kind.PAY, Kind.TOLL, Kind.TAKE, Kind.FORFEIT)] = 1
        for part, whole in _SUMMED.items():
            thalers[self._at[whole]] = 0
            np.add.at(thalers, self._opener[self._at[part]], thalers[self._at[part]])
        for kind in Kind.YIELD, Kind.TOLL:
            harvest = harvests[np.searchsorted(harvests, self._at[kind]) - 1]
            columns["detail"][self._at[kind]] = columns["detail"][harvest]
        # The log does not name a harvest's bean. It is the last that was planted there as itself.
        is_plain = (self._kind == Kind.PLANT) & (self._figures[2] == Planting.PLAIN)
        is_pure = (self._kind == Kind.HARVEST) & (self._figures[2] == 0)
        at = np.flatnonzero(is_plain | is_pure)
        at = at[np.argsort(self._seat[at] * MAX_FIELDS + columns["field"][at], kind="stable")]
        columns["bean"][at] = columns["bean"][at[_latest(is_plain[at])]]


def _latest(marked: Numbers) -> Numbers:
    """For each place, the nearest marked one at or before it."""
    return np.maximum.accumulate(np.where(marked, np.arange(len(marked)), 0))
