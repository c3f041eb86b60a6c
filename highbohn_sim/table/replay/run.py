"""Finding one game, and showing it as a story, as a page or at one step."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from highbohn_sim.command.answer import Answer, Say, warn
from highbohn_sim.command.options import new_seed
from highbohn_sim.errors import InputError
from highbohn_sim.files import parse_toml
from highbohn_sim.files.names import shell_command
from highbohn_sim.files.text import write_atomically
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.events.sentences import Replay, narrate
from highbohn_sim.game.positions.view import plural, wrap
from highbohn_sim.game.rules.build import build_tables
from highbohn_sim.game.rules.warnings import warnings_of
from highbohn_sim.players.loading.loader import (
    BUILT_IN,
    PREFIX,
    SUFFIXES,
    load_built_in,
    load_strategy,
    user_strategies,
)
from highbohn_sim.players.loading.params import split_changes
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.report.page import is_replay_page, render_replay
from highbohn_sim.runs.folder import REPORTS, RUN_FILE
from highbohn_sim.runs.inputs import strategy_warnings
from highbohn_sim.simulation.executors import all_cores, wait_for
from highbohn_sim.simulation.job import Job
from highbohn_sim.simulation.rollouts import Judge
from highbohn_sim.table.mistakes import find_mistakes
from highbohn_sim.table.page import PageContent
from highbohn_sim.table.replay import Options
from highbohn_sim.table.replay.series import Series, as_replayed, series_of_options, series_of_run
from highbohn_sim.table.steps import Recorder, first_step_of, first_use, step_text
from highbohn_sim.version import FORMAT


def wants_a_step(options: Options) -> bool:
    named = [each for each in (options.step, options.turn) if each is not None]
    if named[1:]:
        raise InputError("--step and --turn each name a moment, so leave one out.")
    if options.save is not None and not named:
        raise InputError("--save needs the moment to save: add --step N or --turn T.")
    if named and options.html is not None:
        raise InputError("A page holds every step, and FILE.html#step=N opens it at one.")
    if options.save is not None and Path(options.save).suffix.lower() != ".toml":
        raise InputError(f"--save {options.save}: the file's name must end in .toml.")
    return bool(named)


def one_step(options: Options, job: Job, number: int, rules: str, signal: Signal) -> Answer:
    step = first_step_of(job, number, options.turn, signal) if options.turn else options.step or 0
    path = Path(os.path.expanduser(options.save)) if options.save else None  # noqa: PTH111
    text = step_text(job, number, step, rules, path.parent if path else Path(), signal)
    data = {"format": FORMAT, "seed": job.seed, "step": step, "position": parse_toml(text, "")}
    if path is None:
        return Answer(data | {"saved": None}, text.splitlines())
    _write(path, text.encode())
    lines = f"Step {step} is saved. To look at it:", f"  {shell_command('position', str(path))}"
    return Answer(data | {"saved": str(path)}, lines)


def _write(path: Path, content: bytes) -> None:
    try:
        is_taken = os.path.lexists(path) and path.read_bytes() != content
        if not is_taken:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"--save {path}: cannot write that file: {cause}.") from error
    if is_taken:
        raise InputError(f"--save {path}: that file exists. Choose another name, or delete it.")


PLAYOUTS, SLOW_PLAYOUTS = 20_000, 8_000  # for the graph, without and with a learned player
JUDGE, RIVALS = "expert", "balanced"


class PageOrder:
    """Making one checks the options, before any time is spent."""

    def __init__(self, name: str, options: Options) -> None:
        self.path, self._name = Path(os.path.expanduser(name)), name  # noqa: PTH111
        if self.path.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"--html {self._name}: the file's name must end in .html.")
        if os.path.lexists(self.path) and not is_replay_page(self.path):
            raise InputError(
                f"--html {self._name}: that file exists, and is not a game's page. "
                "Choose another name, or delete it."
            )
        if options.judge and options.no_mistakes:
            raise InputError("--judge looks for mistakes, so it cannot go with --no-mistakes.")
        self._judge: Recipe | None = None
        if not (options.no_mistakes or options.debug):
            self._judge = load_strategy(options.judge) if options.judge else load_built_in(JUDGE)
        if self._judge and self._judge.kind == "lookahead":
            raise InputError(f"--judge: {self._judge.name} is too slow. Leave it to {JUDGE}.")

    def make(self, job: Job, number: int, signal: Signal, say: Say) -> dict[str, Any]:
        """The page's data. Uncompiled playouts would take hours, so `--debug` has none."""
        page = PageContent(job, number, signal)
        if job.plain or not page.data["scores"]:
            return page.data
        say("Playing the game out from each turn, for the chances of winning.")
        is_slow = any(each.kind == "learned" for each in job.entrants)
        page.add_chances(SLOW_PLAYOUTS if is_slow else PLAYOUTS)
        if self._judge:
            say(f"{self._judge.name} is looking for mistakes. --no-mistakes skips that.")
            warn(say, strategy_warnings([(job.table_rules, [self._judge])]))
            page.add_mistakes(
                find_mistakes(job, number, _judge_of(self._judge, job), signal),
                f"A move is marked where {self._judge.name} would have chosen otherwise, and "
                "playouts from what the seat knew confirm the loss. Small losses escape that.",
            )
        return page.data

    def deliver(self, data: dict[str, Any], played: Replay) -> Answer:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path, render_replay(data))
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"--html {self._name}: cannot write that file: {cause}.") from error
        found = {"html": str(self.path), "chances": data["chances"], "mistakes": data["mistakes"]}
        return Answer(played.data | found, self._summary(data), played.error)

    def _summary(self, data: dict[str, Any]) -> Iterator[str]:
        yield from wrap(f"{data['title']}. {data['steps'][-1]['told'][-1]['text']}")
        if data["is_judged"]:
            yield f"{plural(len(data['mistakes']), 'mistake')} confirmed."
        for mistake in data["mistakes"]:
            yield from wrap(f"Step {mistake['step']}: {mistake['text']}", "  ", "    ")
        yield f"Page: {self.path}"


def page_order(options: Options) -> PageOrder | None:
    if options.html is not None:
        return PageOrder(options.html, options)
    if options.judge or options.no_mistakes:
        raise InputError("--judge and --no-mistakes are for a page, so add --html FILE.")
    return None


def _judge_of(recipe: Recipe, job: Job) -> Judge:
    rule_set = job.table_rules.rule_set
    rules = build_tables(rule_set, job.table_rules.players)
    return Judge(recipe, rule_set, rules, load_built_in(RIVALS), all_cores())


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
