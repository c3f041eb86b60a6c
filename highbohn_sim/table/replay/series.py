"""Choosing the game to replay: by its seed and table, or from a run folder."""

import contextlib
from dataclasses import dataclass, replace
from typing import Any

from highbohn_sim.adapt.adapting import with_adapted_players
from highbohn_sim.command.options import PlayOptions, Strategies
from highbohn_sim.errors import InputError
from highbohn_sim.files import validate
from highbohn_sim.files.paths import expand
from highbohn_sim.game.rules import RULE_SETS
from highbohn_sim.runs.folder import find_folder, read_run
from highbohn_sim.runs.inputs import Inputs, probe, read_again, without_full_paths
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.executors import Threads, all_cores
from highbohn_sim.simulation.games import MIXED_TABLE, TableTally, table_job
from highbohn_sim.simulation.job import Job
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.stats.estimates import ratio
from highbohn_sim.table.steps import OneGame
from highbohn_sim.version import __version__

SAME_GAME = "so the game would not be the same"


@dataclass(frozen=True)
class Series:
    """The games of one `simulate` run."""

    job: Job
    games: int
    rules: str  # their name, or their file's path from the working folder
    played: OneGame | None = None  # its only game, if a person played it


class SeriesOptions(PlayOptions):
    """Those options of `simulate` that decide its games."""

    strategies: Strategies = []


def series_of_options(given: dict[str, Any], inputs: Inputs | None = None) -> Series:
    inputs, options = inputs or Inputs(), validate(SeriesOptions, without_full_paths(given), "")
    table_rules = inputs.table_rules(options)
    recipes = inputs.strategies(options.strategies or MIXED_TABLE[: options.players])
    games = options.games or usual_games("simulate", recipes)
    return Series(table_job(table_rules, options.seed, recipes), games, table_rules.source)


def series_of_run(run: str) -> Series:
    folder = find_folder(run)
    record = read_run(folder)
    if record["command"] != "simulate":
        raise InputError(
            f"{folder} is a {record['command']} run, which plays several series of games, so a "
            "game's number means nothing there. Replay a simulate run, or seat the players "
            f"yourself: highbohn replay STRATEGY... --seed {record['seed']} --deal 1"
        )
    given = {key: record["options"][key] for key in SeriesOptions.model_fields}
    inputs, series = read_again(folder, record, lambda own: (own, series_of_options(given, own)))
    noted = record["run"]["fingerprints"]
    if record["version"] == __version__ and (changed := inputs.changed_since(noted)):
        raise InputError(f"{changed} changed after this run, {SAME_GAME}. Undo the change.")
    if not _plays_alike(series.job, record):
        raise InputError(
            f"The engine or a strategy changed after this run, {SAME_GAME}. "
            f"Use the files and the version that played it, {record['version']}."
        )
    # A run that broke off has not counted the game that someone will want to see.
    games = series.games if record["partial"] else record["games"]
    with inputs.at_home():
        rules = series.rules
        rules = rules if rules in RULE_SETS else str(expand(rules).resolve())
    return Series(series.job, games, rules)


def _plays_alike(job: Job, record: dict[str, Any]) -> bool:
    """If the probe leaves a doubt, all the run's games are played again to compare their means."""
    with contextlib.closing(Threads(all_cores())) as executor:
        runner, noted = Runner(executor), record["run"].get("probe")
        if not record["games"] or probe(runner, [job]) == noted:
            return True
        tally = runner.play_one(with_adapted_players(job), record["games"]).totals.read(TableTally)
    if runner.stopped:
        raise KeyboardInterrupt
    now = tally.turns, tally.trades, tally.gifts, *(seat.score for seat in tally.seats)
    then = [record["game"][name] for name in ("turns", "trades", "gifts")]
    then += [seat["score"] for seat in record["seats"]]
    return all(ratio(new) == old["value"] for new, old in zip(now, then, strict=False))


def as_replayed(job: Job, in_order: bool, plain: bool) -> Job:
    """Under guard, as in the first games of any run, so that the same faults show."""
    return replace(job, in_order=in_order, plain=plain, guarded=True)
