"""Fitting a player to changed rules: a learned one is trained, and any other is tuned."""

from dataclasses import replace
from pathlib import Path

from highbohn_sim.analysis.adapt.training import ROUND, Training
from highbohn_sim.analysis.adapt.tuning import ParameterSearch, tunable
from highbohn_sim.players.loading.loader import load_built_in
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.job import TableRules, digest, fresh_seed
from highbohn_sim.simulation.runner import Runner

GENERATIONS, SPREAD = 12, 0.06  # of a search that starts near its goal


def adapt(
    runner: Runner,
    recipe: Recipe,
    table_rules: TableRules,
    seed: int,
    games: int | None,
    folder: Path | None = None,
) -> Recipe:
    """Return the player after at most so many games under these rules.

    With the same seed and games, every rule set gets the same deals, so adapting favours none.
    Training is saved in the run's `folder`, and goes on from there.
    """
    others = table_rules.players - 1
    if spent := training_games(recipe, games):
        opponents, seed = [load_built_in("balanced")] * others, fresh_seed(seed, "training")
        training = Training(table_rules, recipe, opponents, True, seed, spent // ROUND)
        own_folder = folder and folder / "training" / digest([recipe.key, table_rules.key])
        training.run(runner, f"Training {recipe.name}", own_folder)
        return replace(recipe, weights=training.weights)
    opponents, seed = [recipe] * others, fresh_seed(seed, "retune")
    spent = games or usual_games("tune", [recipe])
    search = ParameterSearch(
        table_rules, recipe, tunable(recipe), opponents, seed, spent, GENERATIONS, SPREAD
    )
    return replace(search.run(runner, f"Retuning {recipe.name}"), name=recipe.name)


def training_games(recipe: Recipe, most: int | None) -> int:
    """The games for which `adapt` trains this player, which are none unless it is a learned one."""
    usual = usual_games("adapt", [recipe])
    return max(min(most or usual, usual) // ROUND, 1) * ROUND if recipe.kind == "learned" else 0
