"""A learned player for these rules, confirmed on deals that its training never saw."""

from dataclasses import replace
from pathlib import Path

from highbohn_sim.adapt.adapting import CONFIRMING, confirm, ended_worse
from highbohn_sim.adapt.curriculum import (
    AGAINST_OPPONENTS,
    AT_ALL_TABLES,
    AT_ONE_TABLE,
    ROUND,
    Curriculum,
    Games,
)
from highbohn_sim.adapt.training import train
from highbohn_sim.analysis.base import Analysis, seat_opponents
from highbohn_sim.analysis.strategies.saving import strategy_files
from highbohn_sim.analysis.strategies.train import Figures, Options, Result
from highbohn_sim.errors import InputError
from highbohn_sim.files import fold
from highbohn_sim.players.expert.weights import MAX_MEMBERS, Weights
from highbohn_sim.players.expert.weights_file import read_weights, weights_of
from highbohn_sim.players.loading.loader import sure_name
from highbohn_sim.report.words import PERCENT, opponents
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.outcomes import share_change, win_share
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.stats.estimates import mean

MOST_CONFIRMING = 6_000  # games


class Train(Analysis):
    searches = True
    _weights: Weights | None = None  # a finished run that is resumed has them only in its folder

    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.options, self.table_rules = options, inputs.table_rules(options)
        self.start = None if options.start is None else inputs.strategy(options.start)
        if self.start and self.start.kind != "learned" and fold(options.start or "") == "expert":
            self.start = inputs.strategy(sure_name("expert"))  # the user's namesake is of no use
        if self.start and self.start.kind != "learned":
            raise InputError(
                f"--from: {self.start.name} has learned nothing to go on from. "
                "Name expert or a player that train has saved, or leave it out."
            )
        if options.members and self.start:
            raise InputError("--members is for training from nothing. --from brings its own.")
        if (options.members or 1) > MAX_MEMBERS:
            raise InputError(f"--members: a panel has at most {MAX_MEMBERS}.")
        if options.all_tables and options.against:
            raise InputError("--against is for one table, so it does not go with --all-tables.")
        self.learner = self.start or inputs.strategy(
            sure_name("panel" if options.members else "expert")
        )
        self.opponents = seat_opponents(inputs, options.against, self.table_rules)
        self.recipes = [*filter(None, [self.start]), *self.opponents]
        games = options.games or usual_games("adapt" if self.start else "train", self.recipes)
        self.confirming = max(min(int(games * CONFIRMING), MOST_CONFIRMING), options.players)
        self.rounds = max((games - self.confirming * (2 if self.start else 1)) // ROUND, 1)
        self.plays = games * (options.members or 1)

    def use_folder(self, folder: Path, runner: Runner) -> None:
        if runner.plain:
            raise InputError("--debug is for strategies' own code, and far too slow to train with.")
        self.folder = folder

    def run(self, runner: Runner) -> Figures:
        table_rules, options, seed = self.table_rules, self.options, self.options.seed
        parts: tuple[Games, ...] = AT_ALL_TABLES if options.all_tables else AT_ONE_TABLE
        parts = AGAINST_OPPONENTS if options.against else parts
        curriculum = Curriculum(table_rules, self.learner, self.opponents, parts, self.rounds)
        known = self.start and weights_of(self.start)
        runner.progress.until(1 - CONFIRMING / 2)
        trained = train(runner, curriculum, known or options.members or 1, seed, self.folder)
        contenders = [
            replace(self.learner, name="learner", weights=trained.weights),
            *filter(None, [self.start]),
        ]
        runner.progress.until(1)
        runner.progress.begin("Confirming on fresh deals", self.confirming * len(contenders))
        tally = confirm(runner, table_rules, seed, contenders, self.opponents, self.confirming)
        self._weights = known if known and ended_worse(tally) else trained.weights
        return {
            "games": trained.games + tally.contenders[0].win.n * len(contenders),
            "start": self.start.name if self.start else None,
            "against": [recipe.name for recipe in self.opponents],
            "self_play": not options.against,
            "curve": trained.curve,
            "kept_start": ended_worse(tally),
            "weights": self._weights.digest,
            "win_share": win_share(tally.contenders[0].win),
            "margin": mean(tally.contenders[0].margin, table_rules.players - 1),
            "score": mean(tally.contenders[0].score),
            "difference": share_change(tally.difference.win),
        }

    def saved_files(self, record: Result, path: Path) -> dict[Path, bytes]:
        assert self.folder
        weights = self._weights or read_weights(self.folder / "trained.weights")
        rules = f"{self.table_rules.rule_set.name} with {self.table_rules.players} players"
        rules = "all built-in tables" if self.options.all_tables else rules
        start = self.learner
        comment = (
            f"On fresh deals it won {PERCENT.phrase(record['win_share'])} "
            f"against {opponents(record['against'])}."
        )
        if record["kept_start"]:
            comment = f"These are the weights of {start.name}, since training made it worse."
            saved = replace(start, weights=weights)
        else:
            weights = replace(weights, made_by=record["reproduce"])
            saved = replace(start, weights=weights, idea=f"{start.name}, trained for {rules}.")
        return strategy_files(start, saved, path, self.folder, record["reproduce"], comment)
