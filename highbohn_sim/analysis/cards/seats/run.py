"""Why a seat leads: the same deals with equal turns, with a market for each seat, and with both."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from highbohn_sim.analysis.base import Analysis
from highbohn_sim.analysis.cards.seats import Cause, Experiment, Figures, Options, SeatAtPlay, Split
from highbohn_sim.analysis.describing import POINT, describe_seats
from highbohn_sim.compiled import Record, Row, row
from highbohn_sim.game.engine.game import WIN
from highbohn_sim.game.rules.limits import MAX_PLAYERS
from highbohn_sim.players.loading.loader import sure_name
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.games import table_job
from highbohn_sim.simulation.job import Job, Loop, TableRules
from highbohn_sim.simulation.outcomes import OutcomeSums, count_ending
from highbohn_sim.simulation.runner import BLOCKS, Runner
from highbohn_sim.simulation.sums import Played, Sum, add
from highbohn_sim.stats.estimates import SHARE_SPREAD, SPREAD, amount, exact, mean
from highbohn_sim.stats.paired import contrast

OWN_MARKETS = 0  # the option
# Of the four ways: as played, with equal turns, with own markets and with both. A cause is what its
# removal takes away, averaged over removing it first and second.
WEIGHTS: dict[Cause, tuple[float, ...]] = {
    "extra_turns": (0.5, -0.5, 0.5, -0.5),
    "first_pick": (0.5, 0.5, -0.5, -0.5),
    "rest": (0, 0, 0, 1),
}


class SeatEffect(OutcomeSums):
    turns: Sum
    buildings: Sum


class SeatTally(Record):
    seats: Row[SeatEffect] = row(MAX_PLAYERS)


def play_seats(setup: Setup, work: Work, tally: SeatTally) -> None:
    game, table = work.game, work.game.table
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        deal(setup, work)
        table.own_markets = setup.options[OWN_MARKETS] != 0
        play_on(setup, work, game)
        if setup.signal.stop:
            return
        for seat in range(table.players):
            counts = tally.seats[seat]
            count_ending(counts, work.sample, game, seat)
            add(counts.turns, work.sample, (table.turn + table.players - 1 - seat) // table.players)
            add(counts.buildings, work.sample, table.seats[seat].building_count)


SEATS = Loop(play_seats, SeatTally)


class Way(NamedTuple):
    """How the deals are played."""

    equal_turns: bool
    own_markets: bool


class Seats(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.table_rules, self._tolerance = inputs.table_rules(options), options.seat_tolerance
        self.recipes = inputs.strategies(
            options.strategies or [sure_name("panel")], self.table_rules
        )
        self.games = options.games or usual_games("seats", self.recipes)
        rule_set = self.table_rules.rule_set
        self._ways = [
            Way(equal_turns, own_markets)
            for own_markets in (False, bool(rule_set.buildings))
            for equal_turns in (rule_set.game.equal_turns, True)
        ]
        self._jobs = {way: self._job(way, options.seed) for way in self._ways}
        self.plays = self.games * len(self._jobs)

    def _job(self, way: Way, seed: int) -> Job:
        table_rules = self.table_rules
        if way.equal_turns != table_rules.rule_set.game.equal_turns:
            table_rules = table_rules.with_settings(["game.equal_turns=true"])
        return replace(table_job(table_rules, seed, self.recipes, way.own_markets), loop=SEATS)

    def tables(self) -> Iterator[tuple[TableRules, Sequence[Recipe]]]:
        return ((job.table_rules, self.recipes) for job in self._jobs.values())

    def run(self, runner: Runner) -> Figures:
        runner.progress.begin("Playing", self.games * len(self._jobs))
        played = {way: runner.play_blocks([job], self.games) for way, job in self._jobs.items()}
        paired = [n for n in range(BLOCKS) if all(each[n].games for each in played.values())]
        blocks = {way: [played[way][n].totals.read(SeatTally) for n in paired] for way in played}
        experiments = [self._describe(way, sum(played[way], Played())) for way in played]
        job, players = self._jobs[self._ways[0]], self.table_rules.players
        return {
            "games": experiments[0]["games"],
            "table": [job.entrants[entrant].name for entrant in job.pool],
            "seat_tolerance": self._tolerance / POINT,
            "seats": experiments[0]["seats"],
            "causes": [_split_edge(self._ways, blocks, seat, players) for seat in range(players)],
            "experiments": experiments,
        }

    def _describe(self, way: Way, played: Played) -> Experiment:
        counts = list(played.totals.read(SeatTally).seats)
        judged = describe_seats(counts, self.table_rules, self._tolerance)
        seats: list[SeatAtPlay] = [
            {
                **seat,
                "lead": mean(each.margin, self.table_rules.players - 1),
                "turns": amount(each.turns, spread=1),
                "buildings": amount(each.buildings, spread=1),
            }
            for seat, each in zip(judged, counts, strict=False)
        ]
        return {
            "equal_turns": way.equal_turns,
            "own_markets": way.own_markets,
            "games": played.games,
            "seats": seats,
        }


def _split_edge(
    ways: Sequence[Way], blocks: Mapping[Way, Sequence[SeatTally]], seat: int, players: int
) -> Split:
    """Some of the four ways may be one. A cause that the rules lack is then exactly zero."""
    split: Split = {"seat": seat + 1, "edge": {}, "lead": {}}
    for cause, shares in WEIGHTS.items():
        merged = dict.fromkeys(ways, 0.0)
        for way, weight in zip(ways, shares, strict=True):
            merged[way] += weight
        weights = [weight for weight in merged.values() if weight]
        if not weights:
            split["edge"][cause] = split["lead"][cause] = exact(0.0)
            continue
        sides = [[each.seats[seat] for each in blocks[way]] for way in merged if merged[way]]
        wins = [[each.win for each in side] for side in sides]
        share = contrast(wins, weights, WIN, SHARE_SPREAD)
        split["edge"][cause] = share and share.shifted(-sum(weights) / players)
        margins = [[each.margin for each in side] for side in sides]
        split["lead"][cause] = contrast(margins, weights, players - 1, SPREAD)
    return split
