"""Fitting a player to changed rules. A learned one needs that, and any other may be retuned."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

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
from highbohn_sim.simulation.budgets import usual_games, work_of
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.executors import Threads, all_cores
from highbohn_sim.simulation.job import Job, TableRules, digest, fresh_seed
from highbohn_sim.simulation.outcomes import share_change
from highbohn_sim.simulation.progress import OnProgress
from highbohn_sim.simulation.runner import Runner

GENERATIONS, SPREAD = 12, 0.06  # of a search that starts near its goal
CONFIRMING = 0.05  # of the games, for each contender
FITTING = 2  # times as long as its games alone, a training takes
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


def adapting_work(recipe: Recipe, table_rules: TableRules, always: bool = False) -> float:
    """What `adapted` has still to do, in the units of `work_of`."""
    if not _adapts(recipe, table_rules, always):
        return 0
    files = (_cache_file(recipe, table_rules, each, 0) for each in apart(weights_of(recipe)))
    missing = sum(not (file and file.exists()) for file in files)
    return missing * work_of(FITTING * adapting_games(recipe), [recipe])


def adapted(
    runner: Runner, recipe: Recipe, table_rules: TableRules, always: bool = False, seed: int = 0
) -> Recipe:
    """The player as it should play under these rules, which is `recipe` itself if none is better.

    The result does not depend on a run's seed, so that every command seats the same player. With
    `always`, a learned one is trained even if it needs none, to be compared with one that does.
    """
    if not _adapts(recipe, table_rules, always):
        return recipe
    if runner.plain:  # as plain Python, it would take hours
        with _own_runner() as compiled:
            return adapted(compiled, recipe, table_rules, always, seed)
    start, starts = weights_of(recipe), apart(weights_of(recipe))
    members = [
        _adapt_member(runner, recipe, table_rules, starts[number], seed)
        for number in runner.progress.parts([1] * len(starts))
    ]
    weights = replace(members[0], members=tuple(each.members[0] for each in members))
    is_same = weights == start.for_rules(table_rules.rule_set)
    return recipe if is_same or runner.stopped else replace(recipe, weights=weights)


def _adapts(recipe: Recipe, table_rules: TableRules, always: bool) -> bool:
    return needs_adapting(recipe, table_rules) or (always and recipe.kind == "learned")


def _cache_file(recipe: Recipe, table_rules: TableRules, start: Weights, seed: int) -> Path | None:
    folder, code = cache_folder(), source_hash("**/*.py", "**/*.toml")
    key = digest([seed, start.digest, recipe.key, table_rules.key, adapting_games(recipe), code])
    return folder and folder / f"{key}{SUFFIX}"


def _adapt_member(
    runner: Runner, recipe: Recipe, table_rules: TableRules, start: Weights, seed: int
) -> Weights:
    """From the cache, if it has been there before."""
    if file := _cache_file(recipe, table_rules, start, seed):
        with contextlib.suppress(InputError):  # it is missing or damaged
            return read_weights(file)
    seed, games = fresh_seed(seed, start.digest), adapting_games(recipe)
    opponents = [load_built_in("balanced")] * (table_rules.players - 1)
    curriculum = Curriculum(table_rules, recipe, opponents, AT_ONE_TABLE, games // ROUND)
    runner.progress.begin(f"Adapting {recipe.name} to the rules", games + 2 * ROUND)
    training = Training(curriculum, start, seed)
    training.run(runner, None)
    weights = training.weights
    contenders = [replace(recipe, weights=each) for each in (weights, start)]
    if ended_worse(confirm(runner, table_rules, seed, contenders, opponents, ROUND)):
        weights = replace(weights, members=start.for_rules(table_rules.rule_set).members)
    if file and not runner.stopped:
        with contextlib.suppress(OSError):  # a full disk costs the next run time, and nothing else
            write_atomically(file, pack(weights, in_haste=True))
    return weights


@contextlib.contextmanager
def _own_runner(on_progress: OnProgress | None = None) -> Iterator[Runner]:
    with contextlib.closing(Threads(all_cores())) as executor:
        yield (runner := Runner(executor, on_progress=on_progress))
    if runner.stopped:
        raise KeyboardInterrupt


def adapted_apart(
    recipes: Sequence[Recipe], table_rules: TableRules, on_progress: OnProgress | None = None
) -> tuple[Recipe, ...]:
    """For a command that has no run, and so no runner."""
    players, unique = {}, list({recipe.key: recipe for recipe in recipes}.values())
    with _own_runner(on_progress) as runner:
        for number in runner.progress.parts([adapting_work(each, table_rules) for each in unique]):
            players[unique[number].key] = adapted(runner, unique[number], table_rules)
    return tuple(replace(each, weights=players[each.key].weights) for each in recipes)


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
    return runner.play_one(job, games).totals.read(DuelTally)


def ended_worse(duel: DuelTally) -> bool:
    change = share_change(duel.difference.win)
    return change is not None and change.high < 0
