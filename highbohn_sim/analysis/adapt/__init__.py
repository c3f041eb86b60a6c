"""Fitting a player to changed rules: a learned one is trained, and any other is tuned."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from highbohn_sim.analysis.adapt.curriculum import AT_ONE_TABLE, ROUND, Curriculum
from highbohn_sim.analysis.adapt.training import train
from highbohn_sim.analysis.adapt.tuning import ParameterSearch, tunable
from highbohn_sim.analysis.describing import verdict_on
from highbohn_sim.players.expert.weights_file import weights_of
from highbohn_sim.players.loading.loader import load_built_in
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.job import TableRules, digest, fresh_seed
from highbohn_sim.simulation.outcomes import share_change
from highbohn_sim.simulation.runner import Runner

GENERATIONS, SPREAD = 12, 0.06  # of a search that starts near its goal
CONFIRMING = 0.05  # of the games, for each contender


def adapt(
    runner: Runner,
    recipe: Recipe,
    table_rules: TableRules,
    seed: int,
    games: int,
    folder: Path | None = None,
) -> Recipe:
    """Return the player after so many games under these rules, or `recipe` if it plays better.

    With the same seed and games, every rule set gets the same deals, so adapting favours none.
    Each member of a panel gets the games. Training is saved in the run's `folder`, and goes on
    from there.
    """
    others = table_rules.players - 1
    if recipe.kind == "learned":
        opponents, seed = [load_built_in("balanced")] * others, fresh_seed(seed, "training")
        curriculum = Curriculum(
            table_rules, recipe, opponents, AT_ONE_TABLE, max(games // ROUND, 1)
        )
        own_folder = folder and folder / "training" / digest([recipe.key, table_rules.key])
        weights = train(runner, curriculum, weights_of(recipe), seed, own_folder).weights
        adapted = replace(recipe, weights=weights)
    else:
        opponents, seed = [recipe] * others, fresh_seed(seed, "retune")
        search = ParameterSearch(
            table_rules, recipe, tunable(recipe), opponents, seed, games, GENERATIONS, SPREAD
        )
        adapted = search.run(runner, f"Retuning {recipe.name}")
    duel = confirm(runner, table_rules, seed, [adapted, recipe], opponents, int(games * CONFIRMING))
    return recipe if ended_worse(duel) else replace(adapted, name=recipe.name)


def confirm(
    runner: Runner,
    table_rules: TableRules,
    seed: int,
    contenders: Sequence[Recipe],
    opponents: Sequence[Recipe],
    games: int,
) -> DuelTally:
    """Play a new player, and its start in the same seats, on deals that neither has seen."""
    job = duel_job(table_rules, fresh_seed(seed, "confirmation"), contenders, opponents)
    runner.begin("Confirming on fresh deals", games * len(contenders))
    return runner.play_one(job, games).totals.read(DuelTally)


def ended_worse(duel: DuelTally) -> bool:
    return verdict_on(share_change(duel.difference.win), 0.0) == "worse"


def training_games(recipe: Recipe, most: int | None) -> int:
    """The games that a learned player usually needs to adapt, within a limit. Others get none."""
    usual = usual_games("adapt", [recipe])
    return max(min(most or usual, usual) // ROUND, 1) * ROUND if recipe.kind == "learned" else 0
