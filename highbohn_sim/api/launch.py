"""Carrying a run from its options to its folder, and on from an interruption."""

import contextlib
import secrets
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from highbohn_sim.analysis.analysis import Analysis, Result
from highbohn_sim.analysis.commands import COMMANDS, Command, heading
from highbohn_sim.analysis.inputs import Inputs
from highbohn_sim.analysis.options import Options, StudyOptions
from highbohn_sim.analysis.probe import probe
from highbohn_sim.analysis.simulate import Simulate
from highbohn_sim.analysis.study import Study, read_study
from highbohn_sim.api.interrupts import on_interrupt
from highbohn_sim.api.machines import Machines
from highbohn_sim.api.run import Run
from highbohn_sim.api.saving import check_save_path, save_tuned
from highbohn_sim.errors import HighBohnError, InputError
from highbohn_sim.files import validate
from highbohn_sim.report import preload, write_report
from highbohn_sim.runner import folder as folders
from highbohn_sim.runner.checkpoint import Checkpoint
from highbohn_sim.runner.runner import Runner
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
        stated = read_study(inputs.path(given["file"])).seed if "file" in given else None
        given["seed"] = secrets.randbelow(SEEDS) if stated is None else stated
    if machines.debug:
        given.setdefault("games", DEBUG_GAMES)
    options = validate(model, given, "")
    analysis = make_analysis(options, inputs)
    record = {
        "format": FORMAT,
        "version": __version__,
        "rules_version": RULES_VERSION,
        **heading(options, analysis),
        "strategies": inputs.describe_strategies(),
        "run": {
            "play_cpu_seconds": 0.0,
            "wall_seconds": 0.0,
            "origins": inputs.origins,
            "fingerprints": inputs.fingerprints(),
            "save": check_save_path(save),
        },
    }
    is_ours = out is None or not Path(out).exists()
    folder = folders.new_folder(command, None if out is None else Path(out))
    try:
        with folders.locked(folder):
            return _Launch(folder, record, options, analysis, machines).go()
    except BaseException:
        _remove_if_unplayed(folder, keep_folder=not is_ours and folder == Path(out or ""))
        raise


def resume(run: str | Path, games: int | str | None, machines: Machines) -> Run:
    """Finish the run, with `games` as its new total if that is given."""
    folder = folders.find_folder(run)
    with folders.locked(folder):
        record = folders.read_run(folder)
        if record["rules_version"] != RULES_VERSION:
            raise InputError(_other_engine(record))
        inputs, (model, make_analysis) = (
            Inputs(record["run"]["origins"]),
            ALL_COMMANDS[record["command"]],
        )
        options = validate(
            model, record["options"] | ({} if games is None else {"games": games}), ""
        )
        if (
            games is not None
            and (options.games or 0) < record["games"]
            and record["command"] != "study"
        ):
            raise InputError(
                f"The run has {record['games']:,} games. --games is the new total, so raise it."
            )
        analysis = make_analysis(options, inputs)
        inputs.check_unchanged(record["run"]["fingerprints"])
        asked = {
            key: heading(options, analysis)[key] for key in ("options", "reproduce", "partial")
        }
        return _Launch(folder, record | asked, options, analysis, machines, is_new=False).go()


def _other_engine(record: Result) -> str:
    return (
        f"The engine or a built-in strategy gives other results than when this run began, "
        f"so its games would not add up. Use version {record['version']}, or start a new run."
    )


def _remove_if_unplayed(folder: Path, keep_folder: bool) -> None:
    if not (folder / folders.PROGRESS_FILE).exists():
        shutil.rmtree(folder, ignore_errors=True)
        if keep_folder:
            folder.mkdir(exist_ok=True)


@dataclass
class _Launch:
    folder: Path
    record: Result
    options: Options
    analysis: Analysis
    machines: Machines
    is_new: bool = True

    def go(self) -> Run:
        began, machines = time.monotonic(), self.machines
        self.record["run"] |= {
            "folder": str(self.folder),
            "jobs": machines.threads,
            "cluster": machines.cluster,
        }
        checkpoint = Checkpoint(self.folder / folders.PROGRESS_FILE)
        with self._disk_errors(), machines.executor() as executor:
            runner = Runner(executor, checkpoint, machines.on_progress, machines.debug)
            with on_interrupt(runner, machines.debug):
                if self.is_new:
                    folders.write_run(self.folder, self.record)
                machines.on_start(self.record)
                self._probe(runner)
                preload()
                result = self._play(runner)
        self.record |= result | {"partial": runner.stopped}
        self.record["run"]["play_cpu_seconds"] = checkpoint.cpu_seconds
        self.record["run"]["wall_seconds"] += time.monotonic() - began
        with self._disk_errors():
            if not runner.stopped:
                save_tuned(self.record, self.analysis, self.folder)
            folders.write_run(self.folder, self.record)
            machines.on_result(self.record)
            write_report(self.record, self.folder, quickly=runner.stopped)
        return Run(self.record, self.folder)

    def _probe(self, runner: Runner) -> None:
        if self.machines.debug:
            return
        digest = probe(runner, self.analysis, self.options.seed)
        if not runner.stopped and self.record["run"].setdefault("probe", digest) != digest:
            raise InputError(_other_engine(self.record))

    def _play(self, runner: Runner) -> Result:
        folders.write_run(self.folder, self.record)
        if isinstance(self.analysis, Simulate) and self.record["options"]["keep_games"]:
            from highbohn_sim.runner.kept_games import KeptGames

            runner.kept_games = KeptGames(self.folder / folders.GAMES_FOLDER, self.analysis.job)
        try:
            result = self.analysis.run(runner)
        except HighBohnError as error:
            if isinstance(error, InputError) or not runner.checkpoint.stages:
                raise
            runner.save()
            raise HighBohnError(
                f"{error}\nNothing is lost: {Run(self.record, self.folder).resume_command}"
            ) from error
        runner.save()
        return result

    @contextlib.contextmanager
    def _disk_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            advice = ""
            if (self.folder / folders.PROGRESS_FILE).exists():
                advice = (
                    f" Mend that, and go on with: {Run(self.record, self.folder).resume_command}"
                )
            raise HighBohnError(
                f"Cannot write to {self.folder}: {error.strerror or error}.{advice}"
            ) from error
