"""Finding one game, and playing it again with every event recorded."""

import os
from functools import partial
from pathlib import Path

from highbohn_sim.commands.replay.options import Options
from highbohn_sim.commands.replay.page import page_order
from highbohn_sim.commands.replay.series import (
    Series,
    as_replayed,
    series_of_options,
    series_of_run,
)
from highbohn_sim.commands.replay.step import one_step, wants_a_step
from highbohn_sim.commands.shared.answer import Answer, Say, warn
from highbohn_sim.commands.shared.options import new_seed
from highbohn_sim.commands.shared.strategy_warnings import strategy_warnings
from highbohn_sim.commands.shared.waiting import wait_for
from highbohn_sim.engine.player import Signal
from highbohn_sim.errors import InputError
from highbohn_sim.loading.changes import split_changes
from highbohn_sim.loading.loader import BUILT_IN, PREFIX, SUFFIXES, user_strategies
from highbohn_sim.replay.narration import narrate
from highbohn_sim.replay.recorder import Recorder
from highbohn_sim.replay.search import first_use
from highbohn_sim.rules.warnings import warnings_of
from highbohn_sim.runner.folder import REPORTS, RUN_FILE

TABLE = ("strategies", "players", "rules", "set", "seed")  # the options that a run folder settles


def replay(options: Options, say: Say) -> Answer:
    if options.deal and (options.game, options.find) != (None, None):
        raise InputError("--deal names the game by itself, so leave out --game and --find.")
    is_one_step, order = wants_a_step(options), page_order(options)
    if is_one_step and order:
        raise InputError(
            "A page holds every step, so --html cannot go with --step, --turn or --save."
        )
    number = options.deal or options.game or 1
    series = _series(options, number, say)
    job, signal = as_replayed(series.job, options.deal is not None, options.debug), Signal()
    warn(say, warnings_of(job.table_rules.rule_set, job.table_rules.players))
    warn(say, dict.fromkeys(strategy_warnings([(job.table_rules, job.entrants)])))
    card = None if options.find is None else job.table_rules.rule_set.card_name(options.find)
    try:
        if card:
            games = range(number, (series.games if number <= series.games else 2 * number) + 1)
            number = wait_for(lambda: first_use(job, card, games, signal), options.debug)
        if is_one_step:
            step = partial(one_step, options, job, number, series.rules, signal)
            return wait_for(step, options.debug)
        played = wait_for(lambda: Recorder(job, signal).record(number), options.debug)
        if order and not isinstance(played.error, KeyboardInterrupt):
            page = wait_for(lambda: order.make(job, number, signal, say), options.debug)
            return order.deliver(page, played)
    finally:
        signal.stop = True
    return Answer(played.data, narrate(played, marked=card), played.error)


def _series(options: Options, number: int, say: Say) -> Series:
    given, run = options.model_dump(include={*TABLE}, exclude_defaults=True), options.run
    if run is None and len(options.strategies) == 1 and _is_run(options.strategies[0]):
        run = given.pop("strategies")[0]
    if run is None:
        series = series_of_options({"seed": new_seed()} | given)
        if "seed" not in given:
            say(f"No --seed is given, so this is a new run's game. Seed {series.job.seed}.")
        return series
    flags = [name if name == "strategies" else f"--{name}" for name in given]
    flags += ["--deal"] if options.deal else []
    if flags:
        raise InputError(f"A run folder says who played what, so leave out: {', '.join(flags)}.")
    series = series_of_run(run)
    if number > series.games:
        raise InputError(f"--game: this run has {series.games:,} games, so no game {number:,}.")
    return series


def _is_run(word: str) -> bool:
    path = Path(name := split_changes(word)[0])
    if path.suffix.lower() in SUFFIXES or name in (*BUILT_IN, *(f.stem for f in user_strategies())):
        return False
    is_path = (len(path.parts) > 1 and not name.startswith(PREFIX)) or path.name == RUN_FILE
    return is_path or os.path.isdir(path) or os.path.isdir(REPORTS / path)  # noqa: PTH112
