"""The search for an edition: racing each faulty card's edits, and taking back needless ones."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from highbohn_sim.analysis.adapt import Player
from highbohn_sim.analysis.cards.rebalance.edits import Edition, candidates
from highbohn_sim.analysis.cards.rebalance.measuring import (
    EDGE,
    Bench,
    Cards,
    Room,
    keeps_reach,
    needs_mending,
)
from highbohn_sim.analysis.cards.rebalance.seats import Seating
from highbohn_sim.analysis.cards.verdicts import BAD, BEATEN
from highbohn_sim.game.rules.parts import type_of


class Heat(NamedTuple):
    runners: int | None  # the best so many take part
    games: int
    with_type: bool  # or else only the card itself is measured


HEATS = (Heat(None, 1_500, False), Heat(5, 3_000, True), Heat(2, 9_000, True))
FINAL = HEATS[-1]
BUILT_ON = 3  # edits that get a second one, if none mends the card alone
LATER = 0.5  # the weight of a fault in another card, if that can be mended in its turn


@dataclass(frozen=True)
class Entry:
    edition: Edition
    room: Room  # of the card that is being mended
    score: float  # faults and edits together, so lower is better


@dataclass
class Mender:
    bench: Bench
    levers: Collection[str]
    editable: Collection[str]
    at_first: Cards
    tried: set[str] = field(default_factory=set)

    def mend(self, edition: Edition, card: str, is_beaten: bool, task: str) -> Edition:
        """The edition with the best edits of this card, or as it is if none helps."""
        now = self._enter(edition, card, FINAL, task, True)
        if not now or not now.room.fault:
            return edition
        first, finalists = self._race(self._next_to([now], card), card, is_beaten, task)
        if not any(entry.room.thalers >= EDGE and entry.score < now.score for entry in finalists):
            by_keys = {frozenset(entry.edition.changes): entry for entry in reversed(first)}
            starts = _best(by_keys.values())[:BUILT_ON]
            seen = {entry.edition.table_rules.key for entry in (now, *first)}
            seconds = [e for e in self._next_to(starts, card) if e.table_rules.key not in seen]
            finalists += self._race(seconds, card, is_beaten, f"{task} with two edits")[1]
        best = _best([now, *finalists])[0]
        return edition if self.bench.runner.stopped else best.edition

    def take_back(self, edition: Edition) -> Edition:
        """Without each edit that no longer earns its cost, now that the others are made."""
        for card in edition.rule_set.buildings:
            keys, task = edition.keys_of(card), f"Trying {card} with fewer edits"
            fewer = [edition.without(key) for key in keys] + [edition.without(*keys)] * (
                len(keys) > 1
            )
            entries = [
                entry
                for each in ([edition, *fewer] if keys else [])
                if (entry := self._enter(each, card, FINAL, task, True, later=1))
            ]
            allowed = (e for e in _best(entries) if self.bench.is_recognisable(e.edition))
            if (best := next(allowed, None)) and not self.bench.runner.stopped:
                edition = best.edition
        return edition

    def _next_to(self, entries: Iterable[Entry], card: str) -> list[Edition]:
        found = {
            each.table_rules.key: each
            for entry in entries
            for each in candidates(entry.edition, card, entry.room.way, self.levers)
            if self.bench.has_room_for(each)
        }
        self.tried.update(found)
        return list(found.values())

    def _race(
        self, editions: Sequence[Edition], card: str, is_beaten: bool, task: str
    ) -> tuple[list[Entry], list[Entry]]:
        """The standings after the first heat and after the last."""
        standings = []
        for number, heat in enumerate(HEATS, 1):
            runners: list[Edition] = []
            for edition in editions:
                if heat.runners is None or (
                    len(runners) < heat.runners and self.bench.is_recognisable(edition)
                ):
                    runners.append(edition)
            label, with_grants = f"{task}, heat {number}: edit", is_beaten or heat is FINAL
            entries = (
                self._enter(edition, card, heat, f"{label} {n} of {len(runners)}", with_grants)
                for n, edition in enumerate(runners, 1)
            )
            standings.append(_best(filter(None, entries)))
            editions = [entry.edition for entry in standings[-1]]
        return standings[0], standings[-1]

    def _enter(
        self,
        edition: Edition,
        card: str,
        heat: Heat,
        task: str,
        with_grants: bool,
        later: float = LATER,
    ) -> Entry | None:
        """None for an edit that prices the card out of the game."""
        kin = [each for each in edition.rule_set.buildings if type_of(each) == type_of(card)]
        names = kin if heat.with_type else [card]
        cards = self.bench.glance(edition, names, heat.games, task, with_grants)
        if edition.keys_of(card) and not keeps_reach(self.at_first[card], cards[card]):
            return None
        rooms = {name: self.bench.room(edition, cards[name]) for name in names}
        faults = sum(
            room.fault * (later if name != card and name in self.editable else 1)
            for name, room in rooms.items()
        )
        return Entry(edition, rooms[card], faults + edition.cost)


def _best(entries: Iterable[Entry]) -> list[Entry]:
    return sorted(entries, key=lambda entry: entry.score)


MOST_ROUNDS = 5  # in one pass
PASSES = 2  # since a seat rule can move a card's verdict, and mending that card the seats


class Search:
    def __init__(
        self, bench: Bench, player: Player, cards: Sequence[str], levers: Collection[str]
    ) -> None:
        self._bench, self._player, self._levers = replace(bench), player, levers
        self._cards = cards if set(levers) - {"seats"} else []
        self._mender = Mender(self._bench, levers, self._cards, {})
        self._seating = Seating(self._bench)
        self._raced: set[str] = set()
        self._round = 0

    @property
    def candidates(self) -> int:
        return len(self._mender.tried | self._seating.tried)

    def run(self, edition: Edition) -> Edition:
        for _ in range(PASSES):
            mended = self._mend_cards(edition)
            if mended != edition:
                mended = self._mender.take_back(mended)
            elif edition.changes:
                break
            edition = mended
            if "seats" in self._levers:
                self._adapt_to(mended)
                edition = self._seating.even_out(mended)
            if edition == mended:
                break
        return edition

    def _adapt_to(self, edition: Edition) -> None:
        self._bench.recipe = self._player.adapted(self._bench.runner, edition.table_rules)

    def _mend_cards(self, edition: Edition) -> Edition:
        for _ in range(MOST_ROUNDS if self._cards else 0):
            mended = self._play_round(edition)
            if mended == edition:
                break
            edition = mended
        return edition

    def _play_round(self, edition: Edition) -> Edition:
        """The worst card goes first, and each race starts from the edits made so far."""
        self._round += 1
        self._adapt_to(edition)
        bench, task = self._bench, f"Round {self._round}"
        cards = bench.judge(edition, self._cards, f"{task}: judging cards")
        self._mender.at_first = self._mender.at_first or cards
        rooms = {name: bench.room(edition, card) for name, card in cards.items()}
        # A fair edition stays as it is, however near to a limit.
        with_edge = bool(edition.changes) or any(c["verdict"] in BAD for c in cards.values())
        for name in sorted(cards, key=lambda name: rooms[name].thalers):
            if bench.runner.stopped or not needs_mending(cards[name], rooms[name], with_edge):
                continue
            if (race := _race_of(edition, name)) not in self._raced:
                self._raced.add(race)
                is_beaten = cards[name]["verdict"] == BEATEN
                edition = self._mender.mend(edition, name, is_beaten, f"{task}: mending {name}")
        return edition


def _race_of(edition: Edition, card: str) -> str:
    """While its type stays as it is, a card's race would end as it did."""
    buildings = edition.rule_set.buildings
    return repr([card, *(buildings[each] for each in buildings if type_of(each) == type_of(card))])
