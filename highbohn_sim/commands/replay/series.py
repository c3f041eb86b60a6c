"""Choosing the game to replay: by its seed and table, or from a run folder."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from highbohn_sim.commands.shared.earlier_run import EarlierRun
from highbohn_sim.commands.shared.inputs import Inputs
from highbohn_sim.commands.simulate.options import Options as SimulateOptions
from highbohn_sim.commands.simulate.run import Simulate
from highbohn_sim.errors import InputError
from highbohn_sim.files import validate
from highbohn_sim.rules import RULE_SETS
from highbohn_sim.runner.folder import find_folder, read_run
from highbohn_sim.runner.job import Job

SAME_GAME = "so the game would not be the same"


@dataclass(frozen=True)
class Series:
    """The games of one `simulate` run."""

    job: Job
    games: int
    rules: str  # their name, or their file's path from the working folder


def series_of_options(given: dict[str, Any]) -> Series:
    simulate = Simulate(validate(SimulateOptions, given, ""), Inputs())
    return Series(simulate.job, simulate.games, simulate.job.table_rules.source)


def series_of_run(run: str) -> Series:
    folder = find_folder(run)
    record = read_run(folder)
    if record["command"] != "simulate":
        raise InputError(
            f"{folder} is a {record['command']} run, which plays several series of games, so a "
            "game's number means nothing there. Replay a simulate run, or seat the players "
            f"yourself: highbohn replay STRATEGY... --seed {record['seed']} --deal 1"
        )
    inputs = Inputs(record["run"].get("origins"))
    simulate = Simulate(validate(SimulateOptions, record["options"], str(folder)), inputs)
    earlier = EarlierRun(folder, record, simulate, inputs)
    noted = earlier.fingerprints
    for what, fingerprint in inputs.fingerprints(noted).items():
        if noted.get(what) != fingerprint:
            raise InputError(f"{what} changed after this run, {SAME_GAME}. Undo the change.")
    if not earlier.plays_alike():
        raise InputError(
            f"The engine or a built-in strategy changed after this run, {SAME_GAME}. "
            f"Use the version that played it, {record.get('version')}."
        )
    # A run that broke off has not counted the game that someone will want to see.
    games = simulate.games if record.get("partial") else record["games"]
    source = simulate.job.table_rules.source
    with inputs.at_home():
        rules = source if source in RULE_SETS else str(Path(source).expanduser().resolve())
    return Series(simulate.job, games, rules)


def as_replayed(job: Job, in_order: bool, plain: bool) -> Job:
    """Under guard, as in the first games of any run, so that the same faults show."""
    return replace(job, in_order=in_order, plain=plain, guarded=True)
