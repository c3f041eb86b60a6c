"""Which games an expert learns from: at which tables, and against whom."""

import random
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

from highbohn_sim.adapt.lessons import LESSONS, Exploring
from highbohn_sim.adapt.random_rules import random_table
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.expert.weights import Weights
from highbohn_sim.players.loading.loader import load_built_in
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.duels import duel_job
from highbohn_sim.simulation.job import TableRules, fresh_seed
from highbohn_sim.simulation.runner import Order

ROUND = 240  # games, between two fittings


class Games(NamedTuple):
    """A part of each round."""

    number: int
    rivals: Literal["opponents", "itself", "mixed"]
    is_anywhere: bool = False  # at a random table, and not at the one that it is trained for


# The first part makes the learning curve. Pure self-play finds trading that suits only itself.
AGAINST_OPPONENTS = (Games(ROUND, "opponents"),)
AT_ONE_TABLE = Games(120, "opponents"), Games(60, "itself"), Games(60, "mixed")
AT_ALL_TABLES = (
    Games(60, "opponents"),
    Games(36, "itself"),
    Games(48, "opponents", True),
    Games(48, "opponents", True),
    Games(24, "itself", True),
    Games(24, "mixed", True),
)
WATCHING = Exploring(forking=0, trace=900, epsilon=0, head_start=300)


@dataclass(frozen=True)
class Curriculum:
    table_rules: TableRules
    learner: Recipe  # whose cards and hooks play, whatever its weights
    opponents: list[Recipe]
    parts: tuple[Games, ...]
    rounds: int

    @property
    def is_for_all_tables(self) -> bool:
        return any(part.is_anywhere for part in self.parts)

    @cached_property
    def _shrewd(self) -> Recipe:
        return load_built_in("shrewd")

    def orders(
        self, weights: Weights, new_cards: list[str], seed: int, watches: bool
    ) -> list[Order]:
        """One round's games. Players start more often with one of the `new_cards`."""
        player, orders = replace(self.learner, name="learner", weights=weights), []
        for number, part in enumerate(self.parts):
            table, opponents, cards = self.table_rules, self.opponents, new_cards
            if part.is_anywhere:
                table = random_table(random.Random(fresh_seed(seed, "table", number)))
                opponents = opponents[:1] * (table.players - 1)
                cards = list(weights.cards_to_read(table.rule_set))
            job = duel_job(table, fresh_seed(seed, number), [player], opponents)
            exploring = Exploring(new_cards=Names.of(table.rule_set).set_of(cards))
            job = replace(job, loop=LESSONS, options=exploring)
            if watches:
                pool = *job.pool[1:], job.pool[-1]
                job = replace(job, pool=pool, in_order=True, options=WATCHING)
            elif part.rivals == "itself":
                job = replace(job, entrants=(player,), pool=(0,) * table.players)
            elif part.rivals == "mixed":
                entrants = player, opponents[0], self._shrewd
                job = replace(job, entrants=entrants, pool=(0, *range(3), *range(3)))
            orders.append(Order(job, part.number))
        return orders
