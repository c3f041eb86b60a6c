"""Saying which hook of which strategy stopped a game, and why."""

import bdb

from highbohn_sim.compiled import copy
from highbohn_sim.engine.answers import RULES_BROKEN, THIRD_FIELD, Fault
from highbohn_sim.engine.game import Game
from highbohn_sim.engine.play import IllegalAnswerError
from highbohn_sim.engine.player import ask
from highbohn_sim.engine.table import Decision
from highbohn_sim.errors import StrategyError
from highbohn_sim.loading.hook_sets import build_hook_set, owner_of
from highbohn_sim.loading.plug_ins import module_of
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.loading.tracing import what, where
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.deals import Work
from highbohn_sim.runner.job import Job
from highbohn_sim.runner.watch import PATIENCE_VARIABLE, StuckError


def explain(error: Exception, job: Job, work: Work) -> BaseException:
    """The error to raise for one that came out of `work.playing`."""
    if isinstance(error, bdb.BdbQuit):
        return KeyboardInterrupt()
    game = work.playing
    decision, recipe = Decision(game.table.decision), job.entrants[work.seating[game.table.decider]]
    place = owner_of(recipe, decision).path or recipe.origin
    if isinstance(error, IllegalAnswerError):
        cause = f"answered illegally{_answer(job, game)}: {RULES_BROKEN[Fault(game.fault)]}"
    elif isinstance(error, StuckError):
        place = _looping_file(recipe, decision, error.depth - job.guarded)
        cause = (
            f"has not answered in {error.seconds:g} seconds, so it seems to be in an endless loop. "
            f"If it is only slow, set {PATIENCE_VARIABLE} to more seconds"
        )
    else:
        located = error if job.plain else _raise_in_python(error, job, recipe, game)
        place, cause = where(located, place), f"raised {what(located)}"
    seating = list(work.seating)[: job.table_rules.players]
    which = "this game" if game.address == work.game.address else "the game that this one copied"
    return StrategyError(
        f"{place}: hook {decision.name.lower()} {cause}.\n"
        f"Seat {game.table.decider + 1}, turn {game.table.turn}. To see {which}: "
        f"{job.replay_command(work.sample.game, seating)}"
    )


def _looping_file(recipe: Recipe, decision: Decision, depth: int) -> str:
    """The user's file at this depth of `as_parent`, or else the last one on the way there."""
    hook = decision.name.lower()
    asked = [layer for layer in reversed(recipe.layers) if hasattr(module_of(layer), hook)]
    paths = [layer.path for layer in asked[: max(depth, 0) + 1] if layer.path]
    return paths[-1] if paths else recipe.origin


def _answer(job: Job, game: Game) -> str:
    if game.table.decision == Decision.QUOTE:
        return ""
    items = Names.of(job.table_rules.rule_set).cards | {THIRD_FIELD: "the third field"}
    is_item = game.table.decision == Decision.BUY and game.answer in items
    return f" with {items[game.answer] if is_item else game.answer}"


def _raise_in_python(error: Exception, job: Job, recipe: Recipe, game: Game) -> Exception:
    """Ask the same question uncompiled, since only Python knows the line of an error."""
    again = Game()
    copy(again, game)
    player = again.players[again.table.decider]
    player.hook_set = build_hook_set(
        recipe, job.table_rules.rule_set, again.table.rules, plain=True
    )
    player.recursion.depth = 0
    try:
        ask(again.table, player)
    except Exception as located:
        return located if type(located) is type(error) else error
    return error
