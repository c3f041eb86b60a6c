"""Fitting a player to changed rules. A learned one needs that, and any other may be retuned."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from highbohn_sim.adapt.curriculum import AT_ONE_TABLE, ROUND, Curriculum
from highbohn_sim.adapt.training import Training, apart
from highbohn_sim.adapt.tuning import ParameterSearch, tunable
from highbohn_sim.compiled.cache import cache_folder, source_hash
from highbohn_sim.errors import InputError
from highbohn_sim.files.text import write_atomically
from highbohn_sim.players.expert.weights import ALL_TABLES, Weights
from highbohn_sim.players.expert.weights_file import SUFFIX, pack, read_weights, weights_of
from highbohn_sim.players.loading.loader import load_built_in
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.executors import Threads, all_cores
from highbohn_sim.simulation.job import Job, TableRules, digest, fresh_seed
from highbohn_sim.simulation.outcomes import share_change
from highbohn_sim.simulation.runner import OnProgress, Order, Runner

GENERATIONS, SPREAD = 12, 0.06  # of a search that starts near its goal
CONFIRMING = 0.05  # of the games, for each contender
# Changes to these rules need no adapting.
HARMLESS = "rulings.tie_break", "game.handicap", "game.equal_turns", "game.hand"


def needs_adapting(recipe: Recipe, table_rules: TableRules) -> bool:
    if recipe.kind != "learned":
        return False
    weights = weights_of(recipe)
    if weights.players not in (ALL_TABLES, table_rules.players):
        return True
    known = weights.nearest_rules(table_rules.rule_set)
    return any(key not in HARMLESS for key in table_rules.changes_from(known))


def adapting_games(recipe: Recipe) -> int:
    """For each member."""
    return max(usual_games("adapt", [recipe]) // ROUND, 1) * ROUND


def adapted(
    runner: Runner, recipe: Recipe, table_rules: TableRules, always: bool = False, seed: int = 0
) -> Recipe:
    """The player as it should play under these rules, which is `recipe` itself if none is better.

    The result does not depend on a run's seed, so that every command seats the same player. With
    `always`, a learned one is trained even if it needs none, to be compared with one that does.
    """
    if not (needs_adapting(recipe, table_rules) or (always and recipe.kind == "learned")):
        return recipe
    start, rounds = weights_of(recipe), adapting_games(recipe) // ROUND
    opponents = [load_built_in("balanced")] * (table_rules.players - 1)
    curriculum = Curriculum(table_rules, recipe, opponents, AT_ONE_TABLE, rounds)
    members = [
        _adapt_member(runner, curriculum, member, seed, number)
        for number, member in enumerate(apart(start))
    ]
    weights = replace(members[0], members=tuple(each.members[0] for each in members))
    is_same = weights == start.for_rules(table_rules.rule_set)
    return recipe if is_same or runner.stopped else replace(recipe, weights=weights)


def _adapt_member(
    runner: Runner, curriculum: Curriculum, start: Weights, seed: int, number: int
) -> Weights:
    """From the cache, if it has been there before."""
    recipe, table_rules = curriculum.learner, curriculum.table_rules
    games = curriculum.rounds * ROUND
    seed, folder = fresh_seed(seed, start.digest), cache_folder()
    key = digest([seed, recipe.key, table_rules.key, games, source_hash("**/*.py", "**/*.toml")])
    file = folder and folder / f"{key}{SUFFIX}"
    if file:
        with contextlib.suppress(InputError):  # it is missing or damaged
            return read_weights(file)
    total = games * len(weights_of(recipe).members)
    runner.begin(f"Adapting {recipe.name} to the rules", total, games * number)
    training = Training(curriculum, start, seed)
    training.run(runner, None)
    weights = training.weights
    contenders = [replace(recipe, weights=each) for each in (weights, start)]
    job = duel_job(table_rules, fresh_seed(seed, "confirmation"), contenders, curriculum.opponents)
    ((played, _),) = runner.gather([Order(job, ROUND)])
    if ended_worse(played.totals.read(DuelTally)):
        weights = replace(weights, members=start.for_rules(table_rules.rule_set).members)
    if file and not runner.stopped:
        with contextlib.suppress(OSError):  # a full disk costs the next run time, and nothing else
            write_atomically(file, pack(weights, in_haste=True))
    return weights


def adapted_apart(
    recipes: Sequence[Recipe], table_rules: TableRules, on_progress: OnProgress | None = None
) -> tuple[Recipe, ...]:
    """For a command that has no run, and so no runner."""
    with contextlib.closing(Threads(all_cores())) as executor:
        runner = Runner(executor, on_progress=on_progress)
        players = tuple(adapted(runner, recipe, table_rules) for recipe in recipes)
    if runner.stopped:
        raise KeyboardInterrupt
    return players


def with_adapted_players(job: Job, on_progress: OnProgress | None = None) -> Job:
    return replace(job, entrants=adapted_apart(job.entrants, job.table_rules, on_progress))


def retuned(
    runner: Runner, recipe: Recipe, table_rules: TableRules, seed: int, games: int
) -> Recipe:
    """The player after a search of so many games, or `recipe` if that plays better.

    With the same seed and games, every rule set gets the same deals, so the search favours none.
    """
    opponents, seed = [recipe] * (table_rules.players - 1), fresh_seed(seed, "retune")
    search = ParameterSearch(
        table_rules, recipe, tunable(recipe), opponents, seed, games, GENERATIONS, SPREAD
    )
    found = search.run(runner, f"Retuning {recipe.name}")
    duel = confirm(runner, table_rules, seed, [found, recipe], opponents, int(games * CONFIRMING))
    return recipe if ended_worse(duel) else replace(found, name=recipe.name)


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
    change = share_change(duel.difference.win)
    return change is not None and change.high < 0
