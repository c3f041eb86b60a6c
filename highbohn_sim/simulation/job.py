"""A numbered series of games, as plain data that any machine can play any part of."""

import hashlib
import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from numpy.typing import NDArray

from highbohn_sim.compiled import Record
from highbohn_sim.errors import InputError
from highbohn_sim.files.names import flags_for, shell_command
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.deals import MAX_ENTRANTS, MAX_POOL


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
        return self.players == other.players and not self.changes_from(other.rule_set)

    def changes_from(self, other: RuleSet) -> list[str]:
        """The keys that differ. Names, and figures for another table size, change nothing."""
        elsewhere = tuple(f".{players}" for players in (3, 4, 5) if players != self.players)
        return [
            key
            for key, _, _ in self.rule_set.differences(other)
            if not key.endswith(elsewhere if key.startswith(("supply", "game.exh")) else ".name")
        ]

    def flags(self) -> list[str]:
        return flags_for(self.players, self.source, self.settings)


@dataclass(frozen=True)
class Loop:
    """A compiled loop over games, with the tally that it counts them in.

    `play(setup, work, tally, *outputs)` plays the games from `work.start` up to `work.stop`. A loop
    that needs more than its tally overrides the methods.
    """

    play: Callable[..., None]
    tally: type[Record]

    def games_each(self, job: "Job") -> int:
        """How many games one game number stands for."""
        return 1

    def most_games(self, job: "Job") -> int:
        """The size of a batch whose outputs still fit their records."""
        return sys.maxsize

    def reads_log(self, job: "Job") -> bool:
        return False

    def outputs(self, job: "Job") -> list[Any]:
        """The further records that a batch writes to."""
        return []

    def rows(self, job: "Job", outputs: list[Any]) -> NDArray[Any] | None:
        """What is kept of those records."""
        return None


@dataclass(frozen=True)
class Job:
    loop: Loop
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
        return self.loop.play.__name__ == "play_table" and is_full and not self.in_order

    @property
    def games_each(self) -> int:
        return self.loop.games_each(self)

    @cached_property
    def key(self) -> str:
        """Equal for two jobs with the same results."""
        players = [recipe.key for recipe in self.entrants], self.pool, self.certain, self.salts
        deals = self.seed, self.first_deal, self.stride, self.in_order
        loop = self.loop.play.__name__, self.loop.tally.dtype.descr
        return digest([loop, self.table_rules.key, players, deals, self.options])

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
