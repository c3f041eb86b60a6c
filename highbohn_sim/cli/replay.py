"""`highbohn replay`."""

import contextlib
import os
import secrets
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from typer import Argument, Option

from highbohn_sim.cli.options import Json, Set
from highbohn_sim.cli.output import announce_compiling, print_json, say
from highbohn_sim.cli.pages import print_lines
from highbohn_sim.errors import InputError

if TYPE_CHECKING:
    from highbohn_sim.api.replays import Series

T = TypeVar("T")
SEEDS = 10**9  # few enough digits to type


def replay(
    strategies: Annotated[
        list[str] | None,
        Argument(
            metavar="STRATEGY|RUN",
            help="The strategies as given to simulate, or that run's folder.",
            show_default=False,
        ),
    ] = None,
    game: Annotated[
        str | None, Option(metavar="N", help="The game's number, from 1.  [default: 1]")
    ] = None,
    find: Annotated[
        str | None,
        Option(metavar="CARD", help="The first game, from --game on, that uses this ability."),
    ] = None,
    deal: Annotated[
        str | None, Option(metavar="D", help="Play this deal with the seats in the order given.")
    ] = None,
    run: Annotated[
        str | None, Option("--run", metavar="RUN", help="The folder of a simulate run.")
    ] = None,
    players: Annotated[int | None, Option(metavar="N", help="From 3 to 5.  [default: 4]")] = None,
    rules: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="A rule set or a rules file.  [default: highbohn]"),
    ] = None,
    set: Set = None,
    seed: Annotated[int | None, Option(metavar="S", help="The seed of the run.")] = None,
    json: Json = False,
    debug: Annotated[
        bool, Option("--debug", help="Play as plain Python, for print and breakpoints.")
    ] = False,
) -> None:
    """One game of a simulate run, move by move."""
    from highbohn_sim.api.replays import as_replayed
    from highbohn_sim.engine.player import Signal
    from highbohn_sim.replay.narration import narrate
    from highbohn_sim.replay.recorder import Recorder
    from highbohn_sim.replay.search import first_use

    if deal is not None and (game, find) != (None, None):
        raise InputError("--deal names the game by itself, so leave out --game and --find.")
    number = _number("--game", game) if deal is None else _number("--deal", deal)
    announce_compiling()
    table = {"strategies": strategies, "players": players, "rules": rules, "set": set, "seed": seed}
    series = _series(table, run, number, is_deal=deal is not None)
    job, signal = as_replayed(series.job, deal is not None, debug), Signal()
    card = None if find is None else job.table_rules.rule_set.card_name(find)
    try:
        if card:
            games = range(number, (series.games if number <= series.games else 2 * number) + 1)
            number = _wait_for(lambda: first_use(job, card, games, signal), debug)
        with _prints_as_messages(json):
            played = _wait_for(lambda: Recorder(job, signal).record(number), debug)
    finally:
        signal.stop = True
    print_json(played.data) if json else print_lines(narrate(played, marked=card))
    if played.error:
        raise played.error


def _prints_as_messages(is_json: bool) -> contextlib.AbstractContextManager[object]:
    """What a hook prints must not spoil the JSON."""
    return contextlib.redirect_stdout(sys.stderr) if is_json else contextlib.nullcontext()


def _number(flag: str, text: str | None) -> int:
    from highbohn_sim.files import parse_count

    try:
        return 1 if text is None else parse_count(text)
    except InputError as error:
        raise InputError(f"{flag}: {error}") from None


def _series(table: dict[str, Any], run: str | None, number: int, is_deal: bool) -> "Series":
    from highbohn_sim.api.replays import series_of_options, series_of_run

    given = {name: value for name, value in table.items() if value not in (None, [])}
    names = given.get("strategies", [])
    if run is None and len(names) == 1 and _is_run(names[0]):
        run = given.pop("strategies")[0]
    if run is None:
        series = series_of_options({"seed": secrets.randbelow(SEEDS)} | given)
        if "seed" not in given:
            say(f"No --seed is given, so this is a new run's game. Seed {series.job.seed}.")
        return series
    flags = [name if name == "strategies" else f"--{name}" for name in given] + ["--deal"] * is_deal
    if flags:
        raise InputError(f"A run folder says who played what, so leave out: {', '.join(flags)}.")
    series = series_of_run(run)
    if number > series.games:
        raise InputError(f"--game: this run has {series.games:,} games, so no game {number:,}.")
    return series


def _is_run(name: str) -> bool:
    from highbohn_sim.loading.loader import BUILT_IN, SUFFIXES, user_strategies
    from highbohn_sim.runner.folder import REPORTS, RUN_FILE

    path = Path(name)
    if path.suffix.lower() in SUFFIXES or name in (*BUILT_IN, *(f.stem for f in user_strategies())):
        return False
    is_path = len(path.parts) > 1 or path.name == RUN_FILE
    return is_path or os.path.isdir(path) or os.path.isdir(REPORTS / path)  # noqa: PTH112


def _wait_for(work: Callable[[], T], inline: bool) -> T:
    """Compiled code does not hear Ctrl-C, so it runs on a thread that can be left behind."""
    if inline:
        return work()
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([outcome], timeout=0.1).done:  # on Windows only a timed wait hears it
        pass
    return outcome.result()
