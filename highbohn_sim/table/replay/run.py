"""Finding one game, and showing it as a story, as a page or at one step."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from highbohn_sim.adapt.adapting import adapted_apart, with_adapted_players
from highbohn_sim.command.answer import Answer, Say, warn
from highbohn_sim.command.options import new_seed
from highbohn_sim.errors import InputError
from highbohn_sim.files import parse_toml
from highbohn_sim.files.names import shell_command
from highbohn_sim.files.paths import expand
from highbohn_sim.files.text import check_writable, write_atomically
from highbohn_sim.game.engine.game import Game, Step
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.events.sentences import narrate
from highbohn_sim.game.positions.files import position_text
from highbohn_sim.game.positions.notation import Notation
from highbohn_sim.game.positions.position import copy_of
from highbohn_sim.game.positions.view import wrap
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.warnings import warnings_of
from highbohn_sim.players.loading.loader import (
    BUILT_IN,
    PREFIX,
    SUFFIXES,
    load_built_in,
    load_strategy,
    user_strategies,
)
from highbohn_sim.players.loading.recipe import Recipe, split_changes
from highbohn_sim.report.page import is_replay_page, render_replay
from highbohn_sim.runs.folder import REPORTS, RUN_FILE
from highbohn_sim.simulation.batch import play_batch
from highbohn_sim.simulation.executors import all_cores, wait_for
from highbohn_sim.simulation.job import Job
from highbohn_sim.table.advice import advice_lines
from highbohn_sim.table.judge import USUAL_JUDGE, Judge, page_of
from highbohn_sim.table.options import pending
from highbohn_sim.table.replay import Options
from highbohn_sim.table.replay.series import Series, as_replayed, series_of_options, series_of_run
from highbohn_sim.table.saved import SavedGame
from highbohn_sim.table.steps import Moment, OneGame, Stepper, moments
from highbohn_sim.version import FORMAT
from highbohn_sim.words import counted, listed, with_names

TABLE = ("strategies", "players", "rules", "set", "seed")  # the options that a run folder settles
LARGEST_BATCH = 2000  # of the games that --find searches; its rows fit at any table size


def replay(options: Options, say: Say) -> Answer:
    _check(options)
    recipe, jobs = _judge_of(options), options.jobs or all_cores()
    number = options.deal or options.game or 1
    series = _series(options, number, say)
    job, signal = (
        as_replayed(series.job, bool(options.deal or series.played), options.debug),
        Signal(),
    )
    warn(say, warnings_of(job.table_rules.rule_set, job.table_rules.players))
    warn(say, dict.fromkeys(warning for each in job.entrants for warning in each.warnings))
    card = None if options.find is None else job.table_rules.rule_set.card_name(options.find)
    job, judge = with_adapted_players(job, say.progress), None
    if recipe:
        warn(say, recipe.warnings)
        (recipe,) = adapted_apart([recipe], job.table_rules, say.progress)
        judge = Judge(job.table_rules, recipe, jobs, say.progress, signal)

    def show(number: int) -> Answer:
        if card:
            games = range(number, (series.games if number <= series.games else 2 * number) + 1)
            number = _first_use(job, card, games, signal, say)
        game = series.played or OneGame(job, number)
        if judge and options.advise:
            return _advice(options, game, judge)
        if options.step is not None or options.turn:
            return _one_step(options, game, series.rules, signal)
        played = Stepper(job, signal).record(number) if not series.played else None
        if played and (options.html is None or isinstance(played.error, KeyboardInterrupt)):
            story = narrate(played, card, job.table_rules.rule_set.own_names)
            return Answer(played.data, story, played.error)
        if options.html is None:
            raise InputError("A game that you played is shown as a page: add --html FILE.")
        if judge:
            say(f"{judge.recipe.name} will look for mistakes. --no-mistakes skips that.")
        page = page_of(game, judge, jobs, signal, say.progress)
        path = _write("--html", options.html, render_replay(page), signal)
        found = {"html": str(path), "chances": page["chances"], "mistakes": page["mistakes"]}
        data = played.data if played else {"format": FORMAT, "seed": job.seed}
        return Answer(data | found, _summary(page, path), played.error if played else None)

    try:
        return wait_for(partial(show, number), options.debug)
    finally:
        signal.stop = True


def _check(options: Options) -> None:
    """Refuse what does not go together, and a file that cannot be written, before any work."""
    named = [each for each in (options.step, options.turn) if each is not None]
    if options.deal and (options.game, options.find) != (None, None):
        raise InputError("--deal names the game by itself, so leave out --game and --find.")
    if named[1:]:
        raise InputError("--step and --turn each name a moment, so leave one out.")
    if options.save is not None:
        if not named:
            raise InputError("--save needs the moment to save: add --step N or --turn T.")
        _check_target("--save", options.save, ".toml")
    if options.advise and (not named or options.save or options.debug):
        raise InputError("--advise needs --step N or --turn T, and no --save or --debug.")
    if options.seat is not None and not options.advise:
        raise InputError("--seat goes with --advise. Add that, or leave this out.")
    if options.html is None:
        if options.no_mistakes or ((options.judge or options.jobs) and not options.advise):
            raise InputError(
                "--judge, --no-mistakes and --jobs are for a page, so add --html FILE."
            )
        return
    if named:
        raise InputError("A page holds every step, and FILE.html#step=N opens it at one.")
    if options.judge and options.no_mistakes:
        raise InputError("--judge looks for mistakes, so it cannot go with --no-mistakes.")
    path = _check_target("--html", options.html, ".html", ".htm")
    if os.path.lexists(path) and not is_replay_page(path):
        raise InputError(
            f"--html {options.html}: that file exists, and is not a game's page. "
            "Choose another name, or delete it."
        )


def _check_target(flag: str, name: str, *suffixes: str) -> Path:
    path = expand(name)
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{flag} {name}: the file's name must end in {suffixes[0]}.")
    check_writable(path, f"{flag} {name}")
    return path


def _write(flag: str, name: str, content: bytes, signal: Signal) -> Path:
    path = expand(name)
    if signal.stop:  # the work was cut short, so an earlier file is better
        raise KeyboardInterrupt
    try:
        if flag == "--save" and os.path.lexists(path) and path.read_bytes() != content:
            raise InputError(f"--save {name}: that file exists. Choose another name, or delete it.")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
    except OSError as error:
        raise InputError(f"{flag} {name}: cannot write that file: {error.strerror}.") from error
    return path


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
    if folder := SavedGame.find(run):
        if options.game or options.find:
            raise InputError(f"{folder} holds one game, so leave out --game and --find.")
        kept = SavedGame.read(folder, say.progress)
        return Series(kept.job, 1, kept.job.table_rules.source, kept.game())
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


def _first_use(job: Job, card: str, games: range, signal: Signal, say: Say) -> int:
    """The number of the first of these games in which the card's ability makes a difference."""
    rule_set = job.table_rules.rule_set
    if not rule_set.buildings[card].effects:
        raise InputError(f"The {card} has no ability, so --find cannot see it used.")
    job, wanted = replace(job, options=(False, True)), 1 << Names.of(rule_set).card(card)
    start, size, bought = games.start - 1, 1, False
    while start < games.stop - 1 and not signal.stop:
        stop = min(start + size, games.stop - 1)
        rows = play_batch(job, start, stop, signal).rows
        assert rows is not None
        if len(found := rows["game"][rows["used"] & wanted != 0]):
            return int(found[0])
        bought |= bool((rows["buildings"] & wanted).any())
        say.progress("Searching, at most", (stop - games.start + 1) / len(games))
        start, size = stop, min(2 * size, LARGEST_BATCH)
    raise InputError(
        f"Nobody {'used' if bought else 'bought'} the {card} in games {games.start:,} to "
        f"{games.stop - 1:,}. Try other strategies, such as random."
    )


def _from_step(options: Options, one: OneGame, signal: Signal) -> Iterator[Moment]:
    """The moments of the step that the options name."""
    wanted, is_found = options.step, False
    for moment in moments(one, signal):
        game, step = moment.game, moment.step
        wanted = step if wanted is None and game.table.turn == options.turn else wanted
        if game.step != Step.OVER and step == wanted:
            yield moment
            is_found = True
        elif is_found:
            break
    if not is_found:
        raise InputError(
            f"--turn: this game has {game.table.turn} turns, so no turn {options.turn:,}."
            if options.turn
            else f"--step: this game is over at step {step}, so give an earlier one."
        )


def _advice(options: Options, one: OneGame, judge: Judge) -> Answer:
    """On each question that the seat is asked before the next move."""
    asked: dict[tuple[int, int], tuple[Game, Notation]] = {}
    for moment in _from_step(options, one, judge.rollouts.signal):
        step, table = moment.step, moment.game.table
        if moment.is_decision:
            key = table.decider + 1, table.decision
            asked.setdefault(key, (copy_of(moment.game), moment.notation))
    seat = options.seat or next((each for each, _ in reversed(asked)), None)
    due = [pending(*each, judge.rollouts) for (who, _), each in asked.items() if who == seat]
    if not due:
        seats = listed(sorted({who for who, _ in asked}))
        raise InputError(
            f"At step {step}, "
            + (f"the seats to decide are {seats}." if seats else "nobody decides.")
        )
    advice = judge.advise(
        [each for each in due if len(each.moves) > 1] or due[:1], seed=one.job.seed
    )
    lines = advice_lines(with_names(advice, one.job.table_rules.rule_set.own_names))
    return Answer({"format": FORMAT, "seed": one.job.seed, "step": step, "advice": advice}, lines)


def _one_step(options: Options, one: OneGame, rules: str, signal: Signal) -> Answer:
    """`rules` names the job's rules from the working folder."""
    moment, job, number = next(_from_step(options, one, signal)), one.job, one.number
    game, step = moment.game, moment.step
    heading = f"Step {step} of {'deal' if job.in_order else 'game'} {number}, with seed {job.seed}."
    folder = expand(options.save).parent if options.save else Path()
    text = position_text(game, moment.notation, rules, job.table_rules.settings, heading, folder)
    data = {"format": FORMAT, "seed": job.seed, "step": step, "position": parse_toml(text, "")}
    if options.save is None:
        return Answer(data | {"saved": None}, text.splitlines())
    path = str(_write("--save", options.save, text.encode(), signal))
    lines = f"Step {step} is saved. To look at it:", f"  {shell_command('position', path)}"
    return Answer(data | {"saved": path}, lines)


def _judge_of(options: Options) -> Recipe | None:
    if (options.html is None and not options.advise) or options.no_mistakes:
        return None
    judge = load_strategy(options.judge) if options.judge else load_built_in(USUAL_JUDGE)
    if judge.kind == "lookahead":
        raise InputError(f"--judge: {judge.name} is too slow. Leave it to {USUAL_JUDGE}.")
    return judge


def _summary(page: dict[str, Any], path: Path) -> Iterator[str]:
    yield from wrap(f"{page['title']}. {page['steps'][-1]['told'][-1]['text']}")
    if page["is_judged"]:
        yield f"{counted(len(page['mistakes']), 'mistake')} confirmed."
    for mistake in page["mistakes"]:
        yield from wrap(f"Step {mistake['step']}: {mistake['text']}", "  ", "    ")
        yield f"    {mistake['advice']}"
    yield f"Page: {path}"
