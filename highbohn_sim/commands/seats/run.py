"""Why a seat leads: the same deals with equal turns, with a market for each seat, and with both."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from highbohn_sim.commands.seats.causes import Way, split_edges
from highbohn_sim.commands.seats.options import Options
from highbohn_sim.commands.seats.result import Experiment, Figures, SeatAtPlay
from highbohn_sim.commands.shared.analysis import Analysis
from highbohn_sim.commands.shared.blocks import BLOCKS, play_blocks
from highbohn_sim.commands.shared.budgets import usual_games
from highbohn_sim.commands.shared.inputs import Inputs
from highbohn_sim.commands.shared.seats import POINT, describe_seats
from highbohn_sim.commands.shared.strategy_warnings import strategy_warnings
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.runner.batches.seats import SeatTally
from highbohn_sim.runner.checkpoint import Played
from highbohn_sim.runner.job import Job, TableRules, table_job
from highbohn_sim.runner.runner import Runner
from highbohn_sim.stats.estimates import amount, mean


class Seats(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.table_rules, self._tolerance = inputs.table_rules(options), options.seat_tolerance
        self.recipes = inputs.strategies(options.strategies or ["balanced"])
        self.games = options.games or usual_games("seats", self.recipes)
        rule_set = self.table_rules.rule_set
        self._ways = [
            Way(equal_turns, own_markets)
            for own_markets in (False, bool(rule_set.buildings))
            for equal_turns in (rule_set.game.equal_turns, True)
        ]
        self._jobs = {way: self._job(way, options.seed) for way in self._ways}

    def _job(self, way: Way, seed: int) -> Job:
        table_rules = self.table_rules
        if way.equal_turns != table_rules.rule_set.game.equal_turns:
            table_rules = table_rules.with_settings(["game.equal_turns=true"])
        return replace(table_job(table_rules, seed, self.recipes, way.own_markets), kind="seats")

    def tables(self) -> Iterator[tuple[TableRules, Sequence[Recipe]]]:
        return ((job.table_rules, self.recipes) for job in self._jobs.values())

    def warnings_of_players(self) -> Iterator[str]:
        """The other ways are its own experiment, and no rules that the user could train for."""
        return strategy_warnings([(self.table_rules, self.recipes)])

    def run(self, runner: Runner) -> Figures:
        runner.begin("Playing", self.games * len(self._jobs))
        played = {way: play_blocks(runner, job, self.games) for way, job in self._jobs.items()}
        paired = [n for n in range(BLOCKS) if all(each[n].games for each in played.values())]
        blocks = {way: [played[way][n].totals.read(SeatTally) for n in paired] for way in played}
        experiments = [self._describe(way, sum(played[way], Played())) for way in played]
        job = self._jobs[self._ways[0]]
        return {
            "games": experiments[0]["games"],
            "table": [job.entrants[entrant].name for entrant in job.pool],
            "seat_tolerance": self._tolerance / POINT,
            "seats": experiments[0]["seats"],
            "causes": split_edges(self._ways, blocks, self.table_rules.players),
            "experiments": experiments,
        }

    def _describe(self, way: Way, played: Played) -> Experiment:
        counts = list(played.totals.read(SeatTally).seats)
        judged = describe_seats(counts, self.table_rules, self._tolerance)
        seats: list[SeatAtPlay] = [
            {
                **seat,
                "lead": mean(each.lead, self.table_rules.players - 1),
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
