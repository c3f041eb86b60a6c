"""A player for each edition. One that learns is trained for it, and the others read its cards."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from highbohn_sim.commands.train.progress import load_progress, save_progress
from highbohn_sim.commands.train.run import ADAPTING, GAMES_TO_ADAPT, LONGEST_STRETCH
from highbohn_sim.commands.train.training import ROUND, Training
from highbohn_sim.learn.shipped import nearest_weights
from highbohn_sim.learn.student import Student
from highbohn_sim.loading.loader import load_built_in, sure_name
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.batches.lessons import Exploring
from highbohn_sim.runner.job import TableRules, digest, fresh_seed
from highbohn_sim.runner.runner import Runner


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

    def adapted(self, runner: Runner, table_rules: TableRules) -> Recipe:
        """Every edition gets the same start, games and deals, so training favours none."""
        if self.training_games and table_rules.key not in self._trained:
            self._trained[table_rules.key] = self._train(runner, table_rules)
        return self._trained.get(table_rules.key, self.recipe)

    def _train(self, runner: Runner, table_rules: TableRules) -> Recipe:
        training = self._training(table_rules)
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

    def _training(self, table_rules: TableRules) -> Training:
        rule_set, players = table_rules.rule_set, table_rules.players
        learner = replace(load_built_in("expert"), name="learner", argument=sure_name("expert"))
        learner = learner.with_params({name: self.recipe.params[name] for name in learner.params})
        known = self.recipe.weights or nearest_weights(rule_set, players)
        changed = map(Names.of(rule_set).card, rule_set.touched_cards(known.rule_set))
        return Training(
            table_rules,
            learner,
            Student(known.for_rules(rule_set).as_floats()),
            [load_built_in("balanced")] * (players - 1),
            True,
            fresh_seed(self.seed, "training"),
            self.training_games // ROUND,
            replace(ADAPTING, exploring=Exploring(new_cards=sum(1 << card for card in changed))),
        )
