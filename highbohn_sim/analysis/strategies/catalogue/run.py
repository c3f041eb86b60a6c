"""Listing, showing, starting and checking strategies."""

import json
import math
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from highbohn_sim.analysis.strategies.catalogue import Check, List, New, Show
from highbohn_sim.command.answer import Answer, Say, warn
from highbohn_sim.command.options import PlayOptions
from highbohn_sim.compiled import copy, same, wipe
from highbohn_sim.errors import InputError, StrategyError
from highbohn_sim.files import fold, quoted
from highbohn_sim.files.names import printable
from highbohn_sim.game.engine.alarms import ask_unless_asleep
from highbohn_sim.game.engine.chance import Stream, random_bits
from highbohn_sim.game.engine.game import Game, Pause
from highbohn_sim.game.engine.player import Player, Signal
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.positions.position import copy_of
from highbohn_sim.game.rules import RULE_SETS
from highbohn_sim.game.rules.limits import MAX_PLAYERS, MIN_PLAYERS
from highbohn_sim.players.beginner.thumb_rules import Rule, RuleOfThumb
from highbohn_sim.players.loading.loader import (
    BUILT_IN,
    SUFFIXES,
    USER_FOLDER,
    built_in_layer,
    hiding_warnings,
    load_built_in,
    load_strategy,
    sure_name,
    user_strategies,
)
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.report.terminal import wrap
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.batch import play_batch, seating_of
from highbohn_sim.simulation.budgets import hurried
from highbohn_sim.simulation.executors import wait_for
from highbohn_sim.simulation.games import TABLE
from highbohn_sim.simulation.job import Job, TableRules
from highbohn_sim.simulation.rollouts import deal_afresh
from highbohn_sim.simulation.sums import Played
from highbohn_sim.table.steps import Stepper
from highbohn_sim.version import FORMAT
from highbohn_sim.words import listed

TEMPLATES = Path(__file__).parent / "templates"
NAME = re.compile(r"[^\W_][\w-]{0,39}")
PROMISES = (
    "Its hooks compile, raise nothing, and give legal answers.",
    "They leave the table and the hand alone.",
    "The same seed gives the same games.",
    "It plays alike compiled and as plain Python.",
    "Its answers stay the same when the hidden cards are reshuffled.",
)
SLOW_ONE_IN = 200  # games, that are also played as Python and with reshuffled secrets
BATCH = 60  # games, which make whole deals at each table size


def list_strategies(options: List, say: Say) -> Answer:
    entries = [_entry(name, None) for name in BUILT_IN]
    for file in user_strategies():
        entries.append(_entry(file.stem, str(file)))
        warn(say, hiding_warnings(file.stem, file))
    rows = (
        (each["name"], each["file"] or "built in", each["idea"] or f"Broken: {each['error']}")
        for each in entries
    )
    lines = _table(("Strategy", "From", "Idea"), rows)
    return Answer({"format": FORMAT, "strategies": entries}, lines)


def _entry(name: str, file: str | None) -> dict[str, Any]:
    """A user's file that fails to load has an `error`."""
    entry = {"name": name, "idea": None, "file": file, "error": None}
    try:
        return entry | {"idea": (load_strategy if file else load_built_in)(name).idea}
    except InputError as error:
        return entry | {"error": str(error)}


def show_strategy(options: Show, say: Say) -> Answer:
    recipe = load_strategy(options.strategy)
    warn(say, recipe.warnings)
    data = _describe(recipe)
    rows = list(map(_param_row, data["params"]))
    table = _table(("Parameter", "Value", "Range", "Meaning"), rows) if rows else []
    idea = wrap(f"{data['name']}: {data['idea']}")
    if any(layer.module == built_in_layer("beginner").module for layer in recipe.layers):
        table += _table(("Rule of thumb", "Keys", "For example"), map(_rule_row, Rule))
    lines = [*idea, "", *(table or ["It has no parameters."])]
    return Answer({"format": FORMAT, **data}, lines)


def _describe(recipe: Recipe) -> dict[str, Any]:
    params = [
        {
            "name": name,
            "value": recipe.params[name],
            "low": spec.low if math.isfinite(spec.low) else None,
            "high": spec.high if math.isfinite(spec.high) else None,
            "tuned": spec.tuned,
            "meaning": spec.meaning,
        }
        for name, spec in recipe.declared.items()
    ]
    file = None if recipe.origin in BUILT_IN else recipe.origin
    return {"name": recipe.name, "idea": recipe.idea, "file": file, "params": params}


def _param_row(param: dict[str, Any]) -> tuple[str, ...]:
    value, low, high = param["value"], param["low"], param["high"]
    is_bounded = low is not None and high is not None
    span = "any" if not is_bounded else "fixed" if low == high else f"{low:g} to {high:g}"
    text = str(value).lower() if isinstance(value, bool) else f"{value:g}"
    return param["name"], text, span, str(param["meaning"])


def _rule_row(rule: Rule) -> tuple[str, ...]:
    figures: dict[str, Any] = {key: tried[-1] for key, tried in rule.figures.items() if tried}
    figures |= {"cards": ["4 Jail"]} if rule.takes_cards else {}
    keys = ", ".join(f"{key} = {json.dumps(value)}" for key, value in figures.items())
    return rule.word, keys, RuleOfThumb(rule=rule.word, **figures).sentence


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> list[str]:
    table = Table(box=None, pad_edge=False, header_style=None)
    cells = [list(map(printable, row)) for row in rows]
    for column in zip(headings, *cells, strict=True):  # wide enough that no name is broken
        table.add_column(column[0], min_width=max(map(cell_len, " ".join(column).split())))
    for row in cells:
        table.add_row(*map(Text, row))
    console = Console(force_jupyter=False)
    with console.capture() as captured:
        console.print(table, crop=False)
    return captured.get().splitlines()


def new_strategy(options: New, say: Say) -> Answer:
    path = _write_new(options.name, options.toml)
    warn(say, hiding_warnings(path.stem, path))
    say(
        f"Edit the new file, and then:\n  highbohn strategies check {path.stem}\n"
        f"  highbohn compare {path.stem} balanced"
    )
    return Answer({"format": FORMAT, "name": path.stem, "file": str(path)}, [str(path)])


def _write_new(name: str, as_toml: bool) -> Path:
    """Copy a template into ./strategies. The name may end in .py or .toml."""
    stem, suffix = os.path.splitext(name)  # noqa: PTH122 (pathlib would drop the folders)
    if suffix.lower() not in SUFFIXES:
        stem, suffix = name, ".toml" if as_toml else ".py"
    if as_toml and suffix.lower() != ".toml":
        raise InputError(f"{quoted(name)} is a Python file's name. Leave out .py or --toml.")
    _check_name(stem)
    path = USER_FOLDER / f"{stem}{suffix.lower()}"
    try:
        USER_FOLDER.mkdir(exist_ok=True)
        with path.open("xb") as file:
            file.write((TEMPLATES / f"strategy{path.suffix}").read_bytes())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.filename}: {error.strerror}.") from error
    return path


def _check_name(name: str) -> None:
    if not NAME.fullmatch(name):
        raise InputError(
            f"{quoted(name)} cannot name a strategy. Use up to 40 letters, digits, - and _, "
            f"starting with a letter or digit. The file goes to {USER_FOLDER}/."
        )
    for file in user_strategies():
        if fold(file.stem) == fold(name):
            raise InputError(f"{file} exists already. Choose another name.")


def check_strategy(options: Check, say: Say) -> Answer:
    """Try the contract that every strategy must keep. The first broken promise is an error."""
    tables, recipe = _tables_of(options), _load_twice(options.strategy)
    warn(say, recipe.warnings)
    slow, plain_games = math.ceil(options.games / SLOW_ONE_IN), 0
    for table_rules in tables:
        say(f"Checking {table_rules.source} with {table_rules.players} players.")
        # As Python, a learned player takes many seconds for a game, so one has to do.
        plain = int(not plain_games) if recipe.kind == "learned" else slow
        job, plain_games = _job(hurried(recipe), table_rules, options.seed), plain_games + plain
        wait_for(partial(_check, job, options.games, slow, plain))
    games, slow_games = options.games * len(tables), slow * len(tables)
    data = {
        "format": FORMAT,
        "strategy": recipe.name,
        "seed": options.seed,
        "tables": [{"rules": each.source, "players": each.players} for each in tables],
        "games": games,
        "slow_games": slow_games,
        "plain_games": plain_games,
        "promises": list(PROMISES),
    }
    counts = listed(dict.fromkeys([f"{plain_games:,}", f"{slow_games:,}"]))
    lines = [
        f"{recipe.name} kept the contract in {games:,} games:",
        *(f"  {promise}" for promise in PROMISES),
        f"The last two were tried on {counts} of the games.",
    ]
    return Answer(data, lines)


def _tables_of(options: Check) -> list[TableRules]:
    """Without `rules` or `players`, each built-in rule set or each table size."""
    # A setting seldom fits all three rule sets.
    usual = RULE_SETS[:1] if options.set else RULE_SETS
    sizes = range(MIN_PLAYERS, MAX_PLAYERS + 1) if options.players is None else [options.players]
    return [
        Inputs().table_rules(
            PlayOptions.parse({"rules": name, "players": size, "set": options.set})
        )
        for name in (usual if options.rules is None else [options.rules])
        for size in sizes
    ]


def _check(job: Job, games: int, secret_games: int, plain_games: int) -> None:
    signal = Signal()

    def play(start: int, stop: int, plain: bool = False) -> Played:
        return Played(totals=play_batch(replace(job, plain=plain), start, stop, signal).totals)

    for start in range(0, games, BATCH):
        # The second time, each deal is played alone, since none may depend on those before it.
        stop, apart = min(start + BATCH, games), Played()
        together = play(start, stop)
        for first in reversed(range(start, stop, job.rotations)):
            apart = play(first, min(first + job.rotations, stop)) + apart
        if together.as_lists() != apart.as_lists():
            raise StrategyError(f"{job.entrants[-1].origin}: the same seed gave different games.")
    for number in range(1, secret_games + 1):
        if hook := _find_leak(job, number):
            raise _broken(
                job, number, f"hook {hook} answers otherwise when the hidden cards change"
            )
    for number in range(1, plain_games + 1):
        if play(number - 1, number, plain=True).as_lists() != play(number - 1, number).as_lists():
            advice = "Look for a whole number past 64 bits, or a `prepare` whose results vary"
            raise _broken(
                job, number, f"it plays otherwise compiled than as plain Python. {advice}"
            )


def _find_leak(job: Job, number: int) -> str | None:
    """The first hook in this game by which the job's last entrant goes by a secret."""
    stepper, other, keys = Stepper(job), Game(), Stream()
    stepper.start(number)
    game, before, keys.state = stepper.game, copy_of(stepper.game), stepper.work.key
    game.pause = Pause.EACH_DECISION
    while not stepper.is_over:
        if stepper.play_on() and stepper.work.seating[game.table.decider] == len(job.entrants) - 1:
            seat, decision = game.table.decider, Decision(game.table.decision)
            copy(other, game)
            deal_afresh(other, seat, random_bits(keys))
            _forget_answer(me := other.players[seat], before.players[seat])
            answer = stepper.watched(partial(ask_unless_asleep, other.table, me))
            is_same = decision == Decision.QUOTE or answer == game.answer
            if not (is_same and same(me, game.players[seat])):
                return decision.name.lower()
        copy(before, game)
    return None


def _forget_answer(player: Player, before: Player) -> None:
    """Only a hook changes these, so they were the same at the last decision."""
    player.pages.raw[:] = before.pages.raw
    player.alarms.raw[:] = before.alarms.raw
    copy(player.chance, before.chance)
    copy(player.quote, before.quote)
    wipe(player.quote.rewards)  # as the broker has done since


def _load_twice(name: str) -> Recipe:
    recipe = load_strategy(name)
    if load_strategy(name).key != recipe.key:
        raise StrategyError(
            f"{recipe.origin}: its constants differ each time that it is imported, "
            "so the same seed would not give the same games."
        )
    return recipe


def _job(recipe: Recipe, table_rules: TableRules, seed: int) -> Job:
    """`random` brings about odd positions and `basic` trades. The strategy has the other seats."""
    others = (load_strategy(sure_name(name)) for name in ("random", "basic"))
    entrants = *others, recipe
    pool = (0, 1, *[2] * (table_rules.players - 2))
    return Job(TABLE, table_rules, seed, entrants, pool, options=(True,), guarded=True)


def _broken(job: Job, number: int, cause: str) -> StrategyError:
    command = job.replay_command(number, seating_of(job, number))
    return StrategyError(f"{job.entrants[-1].origin}: {cause}.\nTo see this game: {command}")
