"""One table, many games: who wins, from which seat, and with which buildings."""

from pathlib import Path

from highbohn_sim.analysis.base import Analysis
from highbohn_sim.analysis.describing import (
    describe_building,
    describe_lineup,
    describe_table,
)
from highbohn_sim.analysis.strategies.simulate import Figures, Options
from highbohn_sim.game.rules.build import Names
from highbohn_sim.rl.decisions import keep_decisions
from highbohn_sim.runs.folder import DECISIONS_FOLDER, GAMES_FOLDER
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.games import MIXED_TABLE, TableTally, table_job
from highbohn_sim.simulation.job import Job
from highbohn_sim.simulation.runner import Runner


class Simulate(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.table_rules = inputs.table_rules(options)
        self.recipes = inputs.strategies(
            options.strategies or MIXED_TABLE[: options.players], self.table_rules
        )
        self._keeps_games = options.keep_games or options.keep_events
        keeps = self._keeps_games, options.keep_events
        self.job = table_job(self.table_rules, options.seed, self.recipes, True, *keeps)
        self._seat_tolerance = options.seat_tolerance
        task = "simulate events" if options.keep_events else "simulate"
        self._keeps_decisions = options.keep_decisions
        task = "simulate decisions" if options.keep_decisions else task
        self.games = self.plays = options.games or usual_games(task, self.recipes)

    def use_folder(self, folder: Path, runner: Runner) -> None:
        self.folder = folder
        if self._keeps_games:
            from highbohn_sim.runs.kept_games import KeptGames  # which loads pyarrow

            kept = folder / GAMES_FOLDER
            runner.row_keeper = KeptGames(kept, self.job, runner.checkpoint, self.games)

    def first_jobs(self, seed: int) -> list[Job]:
        """So that an error names a game of the run itself."""
        return [self.job]

    def run(self, runner: Runner) -> Figures:
        runner.progress.until(0.02 if self._keeps_decisions else 1)
        runner.progress.begin("Playing", self.games)
        played = runner.play_one(self.job, self.games)
        if self._keeps_decisions and self.folder:
            runner.progress.until(1)
            keep_decisions(runner, self.job, played.games, self.folder / DECISIONS_FOLDER)
        tally, rule_set = played.totals.read(TableTally), self.table_rules.rule_set
        figures = describe_table(tally, self.table_rules, self._seat_tolerance)
        return {
            "games": played.games,
            "deals": tally.turns.deals,
            "table": [self.job.entrants[entrant].name for entrant in self.job.pool],
            "lineup": describe_lineup(tally, self.job, self.examples),
            "seats": figures["health"]["seats"],
            "buildings": [
                describe_building(tally.cards[card], name, rule_set)
                for card, name in Names.of(rule_set).cards.items()
            ],
            **figures,
        }
