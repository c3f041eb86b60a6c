"""From a command's options, or from a run folder, to a run that is being played."""

import logging
import shutil
from pathlib import Path
from typing import Any

from highbohn_sim.analysis.base import Analysis, Result, analysis_of, heading
from highbohn_sim.api.playing import Execution, RunInProgress, check_save_path
from highbohn_sim.api.run import Run
from highbohn_sim.command.options import PlayOptions, new_seed
from highbohn_sim.command.registry import COMMANDS, options_of
from highbohn_sim.errors import InputError
from highbohn_sim.files.paths import expand, shareable
from highbohn_sim.runs import folder as folders
from highbohn_sim.runs.inputs import Inputs, read_again, without_full_paths
from highbohn_sim.runs.probe import probe
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.version import FORMAT, RULES_VERSION, __version__

DEBUG_GAMES = 4
AFRESH = (
    "The program has changed since this run, so its checkpoint no longer fits and its command is "
    "played afresh. Its results stay until the new ones are whole, and then move to %s."
)


def start(
    command: str,
    given: dict[str, Any],
    execution: Execution,
    out: str | Path | None = None,
    save: str | Path | None = None,
) -> Run:
    """Options that are None take their defaults. The run is marked partial if it is interrupted."""
    model = options_of(command)
    given = without_full_paths({name: each for name, each in given.items() if each is not None})
    if "seed" not in given:
        stated = model.usual_seed(given)
        given["seed"] = new_seed() if stated is None else stated
    if execution.debug:
        given.setdefault("games", DEBUG_GAMES)
    options, inputs = model.parse(given), Inputs()
    analysis = analysis_of(options, inputs)
    record = _new_record(options, analysis, inputs, check_save_path(save, model.saves))
    wanted = None if out is None else expand(out)
    with folders.new_folder(command, wanted) as folder, folders.locked(folder):
        record["run"]["origins"] = inputs.origins(folder)
        return RunInProgress(folder, record, options, analysis, execution).finish()


def resume(run: str | Path, games: int | str | None, execution: Execution) -> Run:
    """Finish the run, with `games` as its new total if that is given."""
    folder = folders.find_folder(run)
    with folders.locked(folder):
        stored, afresh = folders.read_run(folder), folder / folders.AFRESH_FOLDER
        if stored["command"] not in COMMANDS or "origins" not in stored["run"]:
            raise folders.damaged(folder, KeyError("command or run"))
        is_under_way = (afresh / folders.RUN_FILE).exists()
        record = folders.read_run(afresh) if is_under_way else stored

        def read(inputs: Inputs) -> tuple[PlayOptions, Inputs, Analysis]:
            options = type(asked).parse(without_full_paths(asked.model_dump()))
            return options, inputs, analysis_of(options, inputs)

        asked = _options_to_resume(record, games)
        options, inputs, analysis = read_again(folder, record, read)
        place = afresh if is_under_way else folder
        if not _still_fits(record, analysis, inputs, execution):
            logging.getLogger(__name__).warning(AFRESH, folder / folders.EARLIER_FOLDER)
            save = record["run"]["save"] and shareable(expand(record["run"]["save"]))
            record, place = _new_record(options, analysis, inputs, save), afresh
            record["run"]["origins"] = inputs.origins(folder)
            shutil.rmtree(afresh, ignore_errors=True)
            afresh.mkdir()
        folders.remove_drafts(place)
        return RunInProgress(folder, record, options, analysis, execution, place).finish()


def _new_record(
    options: PlayOptions, analysis: Analysis, inputs: Inputs, save: str | None
) -> Result:
    return {
        "format": FORMAT,
        "version": __version__,
        "rules_version": RULES_VERSION,
        **heading(options, analysis),
        "strategies": inputs.describe_strategies(),
        "run": {
            "heading_only": True,
            "play_cpu_seconds": 0.0,
            "wall_seconds": 0.0,
            "fingerprints": inputs.fingerprints(),
            "save": save,
        },
    }


def _still_fits(record: Result, analysis: Analysis, inputs: Inputs, execution: Execution) -> bool:
    """Whether new games add up with the saved ones. A user's own change is refused instead."""
    changed = inputs.changed_since(record["run"]["fingerprints"])
    if changed and record["version"] == __version__:
        raise InputError(
            f"{changed} changed after this run began, so its games would not add up. "
            "Undo the change, or start a new run."
        )
    if changed or record["rules_version"] != RULES_VERSION:
        return False
    with execution.executor() as executor:
        runner = Runner(executor)
        digest = probe(runner, analysis.first_jobs(record["seed"]))
    if runner.stopped:
        raise KeyboardInterrupt
    # A run that was stopped before its probe has saved no games.
    return bool(record["run"].get("probe", digest) == digest)


def _options_to_resume(stored: Result, games: int | str | None) -> PlayOptions:
    model = options_of(stored["command"])
    total = stored["run"].get("raising_to") if games is None else games
    options = model.parse(stored["options"] | ({} if total is None else {"games": total}))
    # A study's --games is for each of its steps, and some commands round theirs up.
    played = max(step["games"] for step in stored.get("steps") or [stored])
    least = min(played, stored["options"].get("games") or played)
    if games is not None and (options.games or 0) < least:
        raise InputError(f"The run has {least:,} games. --games is the new total, so raise it.")
    return options
