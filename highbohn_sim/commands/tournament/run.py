"""Who beats whom: each strategy alone against a table of each other, and all at mixed tables."""

import itertools
from collections.abc import Mapping, Sequence

from highbohn_sim.commands.shared.analysis import Analysis
from highbohn_sim.commands.shared.budgets import usual_games
from highbohn_sim.commands.shared.inputs import Inputs
from highbohn_sim.commands.shared.portraits import describe_lineup
from highbohn_sim.commands.shared.results import Entrant
from highbohn_sim.commands.shared.table import describe_game, describe_health
from highbohn_sim.commands.shared.wins import win_share
from highbohn_sim.commands.tournament.options import Options
from highbohn_sim.commands.tournament.result import Figures, Invasion, Ranked
from highbohn_sim.commands.tournament.styles import NEAR_COPY, Styles
from highbohn_sim.errors import InputError
from highbohn_sim.loading.loader import FIRST_HEURISTICS, HEURISTICS, plainest_name
from highbohn_sim.runner.batches.duel import DuelTally
from highbohn_sim.runner.batches.table import TableTally
from highbohn_sim.runner.job import distinct, duel_job, fresh_seed, mixed_job
from highbohn_sim.runner.runner import Order, Runner
from highbohn_sim.runner.sums import Sum
from highbohn_sim.stats.estimates import Estimate, around, exact, simultaneous

MATRIX_SHARE = 0.75  # of the games
INVASION = 0.03  # the win share above a fair one that counts as invading a table


def _roster(inputs: Inputs) -> list[str]:
    """The built-in heuristics that there were when the run began."""
    today = " ".join(map(plainest_name, HEURISTICS))
    return inputs.default("roster", today, " ".join(FIRST_HEURISTICS)).split()


class Tournament(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.table_rules, players = inputs.table_rules(options), options.players
        self._seat_tolerance = options.seat_tolerance
        self.recipes = distinct(inputs.strategies(options.strategies or _roster(inputs)))
        if len(self.recipes) < 2:
            raise InputError("A tournament needs at least two different strategies.")
        games = options.games or usual_games("tournament", self.recipes)
        pairs = list(itertools.permutations(self.recipes, 2))
        each = max(int(games * MATRIX_SHARE) // len(pairs) // players, 1) * players
        seed = fresh_seed(options.seed, "matrix")
        self.cells = {
            (one.name, field.name): Order(
                duel_job(self.table_rules, seed, [one], [field] * (players - 1)), each
            )
            for one, field in pairs
        }
        rest = max(games - each * len(pairs), players)
        self.mixed = Order(mixed_job(self.table_rules, options.seed, self.recipes, True), rest)
        self._styles = Styles(self.table_rules, self.recipes, options.seed, each)

    def run(self, runner: Runner) -> Figures:
        orders, players = list(self.cells.values()), self.table_rules.players
        runner.begin("Mixed tables", self.mixed.stop)
        (mixed,) = runner.play([self.mixed])
        runner.begin("Each against each", sum(order.stop for order in orders))
        cells = runner.play(orders)
        tally, names = mixed.totals.read(TableTally), [recipe.name for recipe in self.recipes]
        wins = {
            pair: played.totals.read(DuelTally).contenders[0].win
            for pair, played in zip(self.cells, cells, strict=True)
        }
        invasions = [_invasions(field, wins, players) for field in names]
        return {
            "games": mixed.games + sum(played.games for played in cells),
            "mixed_games": mixed.games,
            "ranking": _ranking(describe_lineup(tally, self.mixed.job, self.examples), tally),
            "matrix": {
                one: {
                    field: exact(1 / players) if one == field else win_share(wins[one, field])
                    for field in names
                }
                for one in names
            },
            "invasion_margin": INVASION,
            "invasions": invasions,
            "cycles": find_cycles({row["strategy"]: row["invaded_by"] for row in invasions}),
            "styles": list(self._styles.contrasts(runner)),
            "near_copy": NEAR_COPY,
            "game": describe_game(tally, self.table_rules.rule_set),
            "health": describe_health(tally, self.table_rules, self._seat_tolerance),
        }


def _ranking(lineup: list[Entrant], tally: TableTally) -> list[Ranked]:
    alpha = simultaneous(len(lineup))
    ranked = sorted(
        (
            (row, win_share(entrant.win, alpha))
            for row, entrant in zip(lineup, tally.entrants, strict=False)
        ),
        key=lambda pair: -pair[1]["value"] if pair[1] else 1,
    )
    intervals = [interval or around(0.5, 0.5) for _, interval in ranked]
    marks = zip(ranked, group_alike(intervals), clear_gaps(intervals), strict=True)
    return [{**row, "group": group, "below_gap": gap} for (row, _), group, gap in marks]


def group_alike(ranked: Sequence[Estimate]) -> list[int]:
    """No two of a group can be told apart. The next starts with one that is clearly behind any."""
    groups, group, best_low = [], 1, 0.0
    for each in ranked:
        if each["high"] < best_low:
            group, best_low = group + 1, 0.0
        best_low = max(best_low, each["low"])
        groups.append(group)
    return groups


def clear_gaps(ranked: Sequence[Estimate]) -> list[bool]:
    """For each place, whether all above it are clearly ahead of it and of all below."""
    lows, highs = [each["low"] for each in ranked], [each["high"] for each in ranked]
    return [min(lows[:place], default=0) > max(highs[place:]) for place in range(len(ranked))]


def _invasions(field: str, wins: Mapping[tuple[str, str], Sum], players: int) -> Invasion:
    limit, alpha = 1 / players + INVASION, simultaneous(len(wins))
    shares = {
        one: win_share(total, alpha) for (one, other), total in wins.items() if other == field
    }
    invaders = [one for one, each in shares.items() if each and each["low"] > limit]
    resists = all(each and each["high"] <= limit for each in shares.values())
    verdict = "invaded" if invaders else "resists" if resists else "undecided"
    return {"strategy": field, "verdict": verdict, "invaded_by": invaders}


def find_cycles(invaded_by: Mapping[str, Sequence[str]]) -> list[list[str]]:
    """The shortest cycle through each strategy, in which each is invaded by the next."""
    cycles: dict[frozenset[str], list[str]] = {}
    for start in invaded_by:
        paths, seen = [[start]], {start}
        for path in paths:
            if start in invaded_by[path[-1]]:
                cycles.setdefault(frozenset(path), path)
                break
            paths += [[*path, name] for name in invaded_by[path[-1]] if name not in seen]
            seen.update(invaded_by[path[-1]])
    return list(cycles.values())
