"""From a command's options, or from a run folder, to a run that is ready to be played."""

import os
from pathlib import Path
from typing import Any

from highbohn_sim.api.machines import Machines
from highbohn_sim.api.playing import Playing
from highbohn_sim.api.run import Run
from highbohn_sim.api.saving import check_save_path
from highbohn_sim.commands.registry import analysis_of, options_of
from highbohn_sim.commands.shared.analysis import Analysis, Result, heading
from highbohn_sim.commands.shared.earlier_run import EarlierRun
from highbohn_sim.commands.shared.inputs import Inputs
from highbohn_sim.commands.shared.options import PlayOptions, new_seed
from highbohn_sim.errors import InputError
from highbohn_sim.runner import folder as folders
from highbohn_sim.version import FORMAT, RULES_VERSION, __version__

DEBUG_GAMES = 4


def start(
    command: str,
    given: dict[str, Any],
    machines: Machines,
    out: str | Path | None = None,
    save: str | Path | None = None,
) -> Run:
    """Options that are None take their defaults. The run is marked partial if it is interrupted."""
    inputs, model = Inputs(), options_of(command)
    given = {name: value for name, value in given.items() if value is not None}
    if "seed" not in given:
        stated = model.usual_seed(given)
        given["seed"] = new_seed() if stated is None else stated
    if machines.debug:
        given.setdefault("games", DEBUG_GAMES)
    options = model.parse(given)
    analysis = analysis_of(command)(options, inputs)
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
            "save": check_save_path(save, model.saves),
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
        try:
            inputs = Inputs(stored["run"]["origins"])
            model = options_of(stored["command"])
        except KeyError as error:
            raise folders.damaged(folder, error) from error
        options = _options_to_resume(stored, model, games)
        analysis = _read_again(options, inputs)
        as_stored = _read_again(model.parse(stored["options"]), inputs)
        earlier = EarlierRun(folder, stored, as_stored, inputs)
        inputs.check_unchanged(earlier.fingerprints)
        with machines.executor() as executor:
            stored = earlier.carry_over(executor, machines.on_progress)
        folders.remove_drafts(folder)
        return Playing(folder, stored, options, analysis, machines).go()


def _options_to_resume(
    stored: Result, model: type[PlayOptions], games: int | str | None
) -> PlayOptions:
    total = stored["run"].get("raising_to") if games is None else games
    options = model.parse(stored["options"] | ({} if total is None else {"games": total}))
    # A study's --games is for each of its steps, and some commands round theirs up.
    played = max(step["games"] for step in stored.get("steps") or [stored])
    least = min(played, stored["options"].get("games") or played)
    if games is not None and (options.games or 0) < least:
        raise InputError(f"The run has {least:,} games. --games is the new total, so raise it.")
    return options


def _read_again(options: PlayOptions, inputs: Inputs) -> Analysis:
    with inputs.at_home():
        try:
            return analysis_of(options.command)(options, inputs)
        except InputError as error:
            raise type(error)(f"The run's files no longer load in {Path.cwd()}: {error}") from error
