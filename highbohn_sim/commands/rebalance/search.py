"""Rounds of measuring and mending, then taking back, then the seats."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from highbohn_sim.commands.balance.verdicts import BAD, BEATEN
from highbohn_sim.commands.editions.players import Player
from highbohn_sim.commands.rebalance.bench import Bench
from highbohn_sim.commands.rebalance.cards import Mender
from highbohn_sim.commands.rebalance.edition import Edition
from highbohn_sim.commands.rebalance.faults import needs_mending
from highbohn_sim.commands.rebalance.seats import Seating
from highbohn_sim.rules.naming import type_of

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
