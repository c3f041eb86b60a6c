"""A player for each edition. One that learns is trained for it, and the others read its cards."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from highbohn_sim.analysis.adapt.training import ROUND, begin_training, load_progress, save_progress
from highbohn_sim.analysis.strategies.train.run import GAMES_TO_ADAPT, LONGEST_STRETCH
from highbohn_sim.errors import InputError
from highbohn_sim.players.loading.loader import load_built_in
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.job import TableRules, digest, fresh_seed
from highbohn_sim.simulation.runner import Runner


@dataclass
class Player:
    recipe: Recipe
    seed: int
    most_games: int | None
    folder: Path | None = None  # for the training so far
    _trained: dict[str, Recipe] = field(default_factory=dict)

    @property
    def training_games(self) -> int:
        games = min(self.most_games or GAMES_TO_ADAPT, GAMES_TO_ADAPT)
        return max(games // ROUND, 1) * ROUND if self.recipe.kind == "learned" else 0

    def use_folder(self, folder: Path, runner: Runner) -> None:
        if runner.plain and self.training_games:
            raise InputError(f"--debug is far too slow to train {self.recipe.name} with.")
        self.folder = folder

    def adapted(self, runner: Runner, table_rules: TableRules) -> Recipe:
        """Every edition gets the same start, games and deals, so training favours none."""
        if self.training_games and table_rules.key not in self._trained:
            self._trained[table_rules.key] = self._train(runner, table_rules)
        return self._trained.get(table_rules.key, self.recipe)

    def _train(self, runner: Runner, table_rules: TableRules) -> Recipe:
        opponents = [load_built_in("balanced")] * (table_rules.players - 1)
        seed, rounds = fresh_seed(self.seed, "training"), self.training_games // ROUND
        training = begin_training(table_rules, self.recipe, opponents, True, seed, rounds)
        name = digest([self.recipe.key, table_rules.key])
        folder = self.folder and self.folder / "training" / name
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            load_progress(folder, training)
        runner.begin(f"Training {self.recipe.name}", self.training_games, training.done * ROUND)
        while training.done < training.rounds and not runner.stopped:
            training.play_round(runner)
            is_due = training.done % LONGEST_STRETCH == 0 or training.done == training.rounds
            if folder and is_due and not runner.stopped:
                save_progress(folder, training, [])
        return replace(self.recipe, weights=training.player().weights)
