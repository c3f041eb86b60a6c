"""One table, many games: who wins, from which seat, and with which buildings."""

from pathlib import Path

from highbohn_sim.commands.shared.analysis import Analysis
from highbohn_sim.commands.shared.budgets import usual_games
from highbohn_sim.commands.shared.inputs import Inputs
from highbohn_sim.commands.shared.portraits import describe_lineup
from highbohn_sim.commands.shared.table import describe_buildings, describe_game, describe_health
from highbohn_sim.commands.simulate.options import Options
from highbohn_sim.commands.simulate.result import Figures
from highbohn_sim.runner.batches.table import TableTally
from highbohn_sim.runner.folder import GAMES_FOLDER
from highbohn_sim.runner.job import table_job
from highbohn_sim.runner.runner import Runner

MIXED_TABLE = ("balanced", "collector", "investor", "farmer", "stewer")


class Simulate(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.table_rules = inputs.table_rules(options)
        self.recipes = inputs.strategies(options.strategies or MIXED_TABLE[: options.players])
        self._keeps_games = options.keep_games or options.keep_events
        # Without events it has two options, as the keys of stored runs do.
        keeps = (True, True) if options.keep_events else (options.keep_games,)
        self.job = table_job(self.table_rules, options.seed, self.recipes, True, *keeps)
        self._seat_tolerance = options.seat_tolerance
        task = "simulate events" if options.keep_events else "simulate"
        self.games = options.games or usual_games(task, self.recipes)

    def use_folder(self, folder: Path, runner: Runner) -> None:
        if self._keeps_games:
            runner.keep_games(folder / GAMES_FOLDER, self.job, self.games)

    def run(self, runner: Runner) -> Figures:
        runner.begin("Playing", self.games)
        played = runner.play_one(self.job, self.games)
        tally = played.totals.read(TableTally)
        health = describe_health(tally, self.table_rules, self._seat_tolerance)
        return {
            "games": played.games,
            "deals": tally.turns.deals,
            "table": [self.job.entrants[entrant].name for entrant in self.job.pool],
            "lineup": describe_lineup(tally, self.job, self.examples),
            "seats": health["seats"],
            "buildings": describe_buildings(tally, self.table_rules.rule_set),
            "game": describe_game(tally, self.table_rules.rule_set),
            "health": health,
        }
