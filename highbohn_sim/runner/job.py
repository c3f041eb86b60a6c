"""A numbered series of games, as plain data that any machine can play any part of."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from highbohn_sim.errors import InputError
from highbohn_sim.files.shell import flags_for, shell_command
from highbohn_sim.loading.data_files import with_files_for
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.rules import RuleSet
from highbohn_sim.runner.deals import MAX_ENTRANTS, MAX_POOL

Kind = Literal[
    "table", "duel", "values", "stakes", "pairs", "seats", "lessons", "styles", "habits", "review"
]


@dataclass(frozen=True)
class TableRules:
    """The rules and the table size, with the options that name them on a command line."""

    rule_set: RuleSet
    players: int
    source: str = "highbohn"
    settings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        self.rule_set.check_seats(self.players)

    @cached_property
    def key(self) -> str:
        return digest([self.rule_set.to_dict() | {"name": ""}, self.players])

    def with_settings(self, settings: Sequence[str]) -> "TableRules":
        rule_set = self.rule_set.with_settings(settings)
        return replace(self, rule_set=rule_set, settings=(*self.settings, *settings))

    def plays_like(self, other: "TableRules") -> bool:
        """Names, and figures for another number of players, change nothing."""
        elsewhere = tuple(f".{players}" for players in (3, 4, 5) if players != self.players)
        return self.players == other.players and all(
            key.startswith(("supply", "game.exhaustions")) and key.endswith(elsewhere)
            for key, _, _ in self.rule_set.differences(other.rule_set)
        )

    def flags(self) -> list[str]:
        return flags_for(self.players, self.source, self.settings)


@dataclass(frozen=True)
class Job:
    kind: Kind
    table_rules: TableRules
    seed: int
    entrants: tuple[Recipe, ...]
    pool: tuple[int, ...]  # the entrants that the seats are filled from
    certain: int = 0  # so many from the front of the pool play in every deal
    options: tuple[int, ...] = ()
    first_deal: int = 0
    stride: int = 1
    salts: tuple[int, ...] = ()
    in_order: bool = False  # seat the pool as it stands, and play each deal once
    plain: bool = False  # run everything as Python
    guarded: bool = False  # check that no hook changes the table or the hand

    def __post_init__(self) -> None:
        if len(self.entrants) > MAX_ENTRANTS or len(self.pool) > MAX_POOL:
            raise InputError(f"One run takes at most {MAX_ENTRANTS} strategies.")

    @cached_property
    def rotations(self) -> int:
        """The games on one deal. Among clones a rotation would repeat the same game."""
        return 1 if self.in_order or len(set(self.pool)) == 1 else self.table_rules.players

    @property
    def is_simulated(self) -> bool:
        """Whether its games are those of a `simulate` run, and so go by their numbers."""
        is_full = len(self.pool) == self.table_rules.players
        return self.kind == "table" and is_full and not self.in_order

    @property
    def games_each(self) -> int:
        """How many games one game number stands for."""
        return 2 if self.kind in ("duel", "habits") and self.options[0] else 1

    @cached_property
    def key(self) -> str:
        """Equal for two jobs with the same results."""
        players = [recipe.key for recipe in self.entrants], self.pool, self.certain, self.salts
        deals = self.seed, self.first_deal, self.stride, self.in_order
        return digest([self.kind, self.table_rules.key, players, deals, self.options])

    @cached_property
    def with_files(self) -> "Job":
        """For another machine: with every data file that its plug-ins read."""
        rules = self.table_rules.rule_set, self.table_rules.players
        return replace(self, entrants=tuple(with_files_for(each, *rules) for each in self.entrants))

    def replay_command(self, game: int, seating: Sequence[int]) -> str:
        """The command that shows this job's game, counted from 1, given who sat where."""
        if self.is_simulated:
            names, which = [self.entrants[each].argument for each in self.pool], ["--game", game]
            while len(names) > 1 and names[-1] == names[-2]:
                names.pop()
        else:
            names = [self.entrants[each].argument for each in seating]
            which = ["--deal", (game - 1) // self.rotations + 1]
        flags = self.table_rules.flags()
        return shell_command("replay", *names, *flags, "--seed", self.seed, *which)


def table_job(table_rules: TableRules, seed: int, recipes: Sequence[Recipe], *options: int) -> Job:
    """These strategies at one table. The last fills the remaining seats."""
    if len(recipes) > table_rules.players:
        raise InputError(
            f"{len(recipes)} strategies are named for {table_rules.players} seats. "
            "Name fewer, raise --players, or use `highbohn tournament`."
        )
    entrants = distinct(recipes)
    pool = [entrants.index(recipe) for recipe in recipes]
    pool += pool[-1:] * (table_rules.players - len(pool))
    return Job("table", table_rules, seed, entrants, tuple(pool), options=options)


def mixed_job(table_rules: TableRules, seed: int, recipes: Sequence[Recipe], *options: int) -> Job:
    """Each deal draws its players from these, with repeats only if there are too few."""
    pool = tuple(range(len(recipes))) * -(-table_rules.players // len(recipes))
    return Job("table", table_rules, seed, tuple(recipes), pool, options=options)


def duel_job(
    table_rules: TableRules, seed: int, contenders: Sequence[Recipe], opponents: Sequence[Recipe]
) -> Job:
    """One or two contenders, each in turn in the same seat, against players drawn from a pool."""
    others = {recipe.key: recipe for recipe in opponents}
    entrants = (contenders[0], *others.values(), *contenders[1:])
    pool = (0, *(1 + list(others).index(recipe.key) for recipe in opponents))
    rival = len(entrants) - 1 if len(contenders) > 1 else 0
    return Job("duel", table_rules, seed, entrants, pool, certain=1, options=(rival,))


def distinct(recipes: Sequence[Recipe]) -> tuple[Recipe, ...]:
    by_name: dict[str, Recipe] = {}
    for recipe in recipes:
        if by_name.setdefault(recipe.name, recipe).origin != recipe.origin:
            one, other = by_name[recipe.name].origin, recipe.origin
            raise InputError(f"{one} and {other} are both called {recipe.name}. Rename one.")
    return tuple(by_name.values())


def fresh_seed(seed: int, *labels: object) -> int:
    """The seed of other deals, which follows from this one."""
    return int(digest([seed, *labels])[:12], 16)


def digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data).encode()).hexdigest()[:24]
