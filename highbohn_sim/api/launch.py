"""From a command's options, or from a run folder, to a run that is ready to be played."""

import os
import secrets
from pathlib import Path
from typing import Any

from highbohn_sim.api.machines import Machines
from highbohn_sim.api.playing import Playing, other_engine
from highbohn_sim.api.run import Run
from highbohn_sim.api.saving import check_save_path
from highbohn_sim.commands.registry import COMMANDS, Command, heading
from highbohn_sim.commands.shared.analysis import Analysis, Result
from highbohn_sim.commands.shared.inputs import Inputs
from highbohn_sim.commands.shared.options import Options, StudyOptions
from highbohn_sim.commands.study.run import Study, read_study
from highbohn_sim.errors import InputError
from highbohn_sim.runner import folder as folders
from highbohn_sim.version import FORMAT, RULES_VERSION, __version__

ALL_COMMANDS: dict[str, Command] = {**COMMANDS, "study": (StudyOptions, Study)}
DEBUG_GAMES = 4
SEEDS = 10**9  # few enough digits to type


def start(
    command: str,
    given: dict[str, Any],
    machines: Machines,
    out: str | Path | None = None,
    save: str | Path | None = None,
) -> Run:
    """Options that are None take their defaults. The run is marked partial if it is interrupted."""
    inputs, (model, make_analysis) = Inputs(), ALL_COMMANDS[command]
    given = {name: value for name, value in given.items() if value is not None}
    if "seed" not in given:
        stated = read_study(given.get("file")).seed if command == "study" else None
        given["seed"] = secrets.randbelow(SEEDS) if stated is None else stated
    if machines.debug:
        given.setdefault("games", DEBUG_GAMES)
    options = model.parse(given)
    analysis = make_analysis(options, inputs)
    record = {
        "format": FORMAT,
        "version": __version__,
        "rules_version": RULES_VERSION,
        **heading(options, analysis),
        "strategies": inputs.describe_strategies(),
        "run": {
            "heading_only": True,
            "play_cpu_seconds": 0.0,
            "wall_seconds": 0.0,
            "origins": inputs.origins,
            "fingerprints": inputs.fingerprints(),
            "save": check_save_path(save),
        },
    }
    wanted = None if out is None else Path(os.path.expanduser(out))  # noqa: PTH111
    with folders.new_folder(command, wanted) as folder, folders.locked(folder):
        return Playing(folder, record, options, analysis, machines).go()


def resume(run: str | Path, games: int | str | None, machines: Machines) -> Run:
    """Finish the run, with `games` as its new total if that is given."""
    folder = folders.find_folder(run)
    with folders.locked(folder):
        stored = folders.read_run(folder)
        if stored["rules_version"] != RULES_VERSION:
            raise other_engine(stored)
        try:
            fingerprints, inputs = stored["run"]["fingerprints"], Inputs(stored["run"]["origins"])
            command = ALL_COMMANDS[stored["command"]]
        except KeyError as error:
            raise folders.damaged(folder, error) from error
        options = _options_to_resume(stored, command, games)
        analysis = _read_again(command, options, inputs)
        inputs.check_unchanged(fingerprints)
        folders.remove_drafts(folder)
        return Playing(folder, stored, options, analysis, machines).go()


def _options_to_resume(stored: Result, command: Command, games: int | str | None) -> Options:
    total = stored["run"].get("raising_to") if games is None else games
    options = command[0].parse(stored["options"] | ({} if total is None else {"games": total}))
    # A study's --games is for each of its steps, and some commands round theirs up.
    played = max(step["games"] for step in stored.get("steps") or [stored])
    least = min(played, stored["options"].get("games") or played)
    if games is not None and (options.games or 0) < least:
        raise InputError(f"The run has {least:,} games. --games is the new total, so raise it.")
    return options


def _read_again(command: Command, options: Options, inputs: Inputs) -> Analysis:
    with inputs.at_home():
        try:
            return command[1](options, inputs)
        except InputError as error:
            raise type(error)(f"The run's files no longer load in {Path.cwd()}: {error}") from error
