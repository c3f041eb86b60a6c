"""Starting or resuming a run, and playing it into its folder."""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from highbohn_sim import report
from highbohn_sim.analysis.base import Analysis, Result, all_warnings, analysis_of, heading
from highbohn_sim.api.run import Run, write_report
from highbohn_sim.command.options import MAX_JOBS, PlayOptions, Saves, new_seed
from highbohn_sim.command.registry import options_of
from highbohn_sim.errors import HighBohnError, InputError, OptionError
from highbohn_sim.files.counts import both_readings
from highbohn_sim.files.text import write_atomically
from highbohn_sim.runs import folder as folders
from highbohn_sim.runs.checkpoint import CheckpointFile
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.runs.probe import probe
from highbohn_sim.simulation.executors import Executor, Inline, Threads, all_cores
from highbohn_sim.simulation.runner import OnProgress, Runner
from highbohn_sim.stats.estimates import as_json, with_estimates
from highbohn_sim.version import FORMAT, RULES_VERSION, __version__


def _ignore(record: Result) -> None:
    pass


@dataclass(frozen=True)
class Machines:
    jobs: int | None = None
    cluster: str | None = None
    debug: bool = False
    on_start: Callable[[Result], None] = _ignore
    on_progress: OnProgress | None = None
    on_result: Callable[[Result], None] = _ignore  # before the report is drawn

    def __post_init__(self) -> None:
        if self.jobs is not None and not (type(self.jobs) is int and 1 <= self.jobs <= MAX_JOBS):
            problem = f"must be from 1 to {MAX_JOBS}, not {self.jobs!r}."
            raise OptionError(f"jobs: {both_readings(self.jobs) or problem}")
        # Given no address, Dask would start a cluster or take one from its own settings.
        if self.cluster is not None and not (type(self.cluster) is str and self.cluster.strip()):
            raise OptionError("cluster: must be a scheduler's address, such as tcp://HOST:8786.")
        if self.debug and self.cluster is not None:
            raise InputError("--debug plays on this machine, so it cannot go with --cluster.")

    @property
    def threads(self) -> int:
        return 1 if self.debug else self.jobs or all_cores()

    @contextlib.contextmanager
    def executor(self) -> Iterator[Executor]:
        executor: Executor
        if self.cluster is not None:
            from highbohn_sim.simulation.cluster import Cluster

            executor = Cluster(self.cluster)
        else:
            executor = Inline() if self.debug else Threads(self.threads)
        try:
            yield executor
        finally:
            executor.close()


@contextlib.contextmanager
def on_interrupt(runner: Runner, is_inline: bool) -> Iterator[None]:
    """Games on the calling thread are stopped by the exception itself, even inside a hook."""
    if is_inline or threading.current_thread() is not threading.main_thread():
        yield
        return

    def stop(*_: object) -> None:
        if runner.stopped:
            raise KeyboardInterrupt
        runner.stopped = True

    before = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def check_save_path(save: str | Path | None, saves: Saves | None) -> str | None:
    if save is None or saves is None:
        return None
    path = Path(os.path.expanduser(save)).absolute()  # noqa: PTH111
    if path.suffix.lower() != (suffix := Path(saves.name).suffix):
        raise InputError(f"--save {save}: a {saves.what}'s name must end in {suffix}.")
    if os.path.lexists(path):
        raise InputError(f"--save {save}: that file exists. Choose another name, or delete it.")
    if saves.beside and os.path.lexists(other := path.with_suffix(saves.beside)):
        raise InputError(f"--save {save}: {other.name} exists. Choose another name, or delete it.")
    folder = next(parent for parent in path.parents if os.path.lexists(parent))
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"--save {save}: cannot write to the folder {folder}.")
    return str(path)


def save_files(record: Result, analysis: Analysis, saves: Saves | None, folder: Path) -> None:
    """The run folder always gets a copy, so nothing is lost if the chosen name is taken by now."""
    if saves is None:
        return
    saved, result = folder.absolute() / saves.name, with_estimates(record)
    for path, content in analysis.saved_files(result, saved).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
    wanted = record["run"].get("save")
    if wanted and _write_if_free(analysis.saved_files(result, Path(wanted))):
        saved = Path(wanted)
    record["run"]["saved"] = str(saved)


def _write_if_free(files: dict[Path, bytes]) -> bool:
    """Files that belong together are written only if none would replace other content."""
    with contextlib.suppress(OSError):
        new = {path: content for path, content in files.items() if not os.path.lexists(path)}
        if all(path in new or path.read_bytes() == files[path] for path in files):
            for path, content in new.items():
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, content)
            return True
    return False


class Playing:
    """Finished results in the folder give way only to other finished results."""

    def __init__(
        self,
        folder: Path,
        stored: Result,
        options: PlayOptions,
        analysis: Analysis,
        machines: Machines,
    ) -> None:
        self._folder, self._options = folder, options
        self._analysis, self._machines = analysis, machines
        self._finished = None if stored["partial"] else stored
        place = {"folder": str(folder), "jobs": machines.threads, "cluster": machines.cluster}
        self._record: Result = stored | {
            "options": options.model_dump(),
            "reproduce": options.command_line(),
            "run": stored["run"] | place,
        }
        self._record.pop("warnings", None)  # more games may have mended their cause
        if warnings := all_warnings(analysis):
            self._record["warnings"] = warnings

    def go(self) -> Run:
        began, machines, record = time.monotonic(), self._machines, self._record
        checkpoint = CheckpointFile(self._folder / folders.PROGRESS_FILE)
        with self._advice_on_failure():
            with machines.executor() as executor:
                runner = Runner(executor, checkpoint, machines.on_progress, machines.debug)
                with on_interrupt(runner, machines.debug):
                    record |= self._play(runner)
                    record["partial"] = runner.stopped
            run = record["run"]
            run["play_cpu_seconds"] = checkpoint.cpu_seconds
            run["wall_seconds"] = run.get("wall_seconds", 0.0) + time.monotonic() - began
            run.pop("heading_only", None)
            run.pop("raising_to", None)
            self._publish()
        return Run(record, self._folder)

    def _play(self, runner: Runner) -> Result:
        if not (self._folder / folders.RUN_FILE).exists():
            folders.write_run(self._folder, self._record)
        self._machines.on_start(self._record)
        self._probe(runner)
        self._analysis.use_folder(self._folder, runner)
        if self._analysis.searches and self._has_its_games():
            return {}
        self._note_the_goal()
        if not runner.stopped:
            report.preload()
        try:
            result = self._analysis.run(runner)
        except (HighBohnError, KeyboardInterrupt) as error:
            if runner.checkpoint.stages and not isinstance(error, InputError):
                runner.save()
            raise
        runner.save()
        return dict(as_json(result))

    def _has_its_games(self) -> bool:
        return bool(self._finished and self._finished["options"]["games"] == self._options.games)

    def _probe(self, runner: Runner) -> None:
        if not self._machines.debug and "probe" not in self._record["run"]:
            digest = probe(runner, self._analysis.first_jobs(self._options.seed))
            if not runner.stopped:
                self._record["run"]["probe"] = digest

    def _note_the_goal(self) -> None:
        if self._finished:
            goal = {"raising_to": self._options.games}
            folders.write_run(self._folder, self._finished | {"run": self._finished["run"] | goal})
        else:
            folders.write_run(self._folder, self._record)

    def _publish(self) -> None:
        record, is_partial = self._record, self._record["partial"]
        if is_partial and self._finished:
            self._machines.on_result(record)
            return
        if not is_partial:
            save_files(record, self._analysis, self._options.saves, self._folder)
        folders.write_run(self._folder, record)
        self._machines.on_result(record)
        # Under --debug the games are not played again, since they would print and stop again.
        replays = () if self._machines.debug else self._analysis.examples.pages(record["games"])
        write_report(record, self._folder, is_partial, replays)

    @contextlib.contextmanager
    def _advice_on_failure(self) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (OSError, HighBohnError) as error:
            message = str(error)
            if isinstance(error, OSError):
                message = f"Cannot write to {self._folder}: {error.strerror or error}."
            if (self._folder / folders.PROGRESS_FILE).exists():
                message += f"\nMend that, and go on with: {folders.resume_command(self._folder)}"
            raise HighBohnError(message) from error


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
    analysis = analysis_of(options, inputs)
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
        if changed := inputs.changed_since(stored["run"]["fingerprints"]):
            raise InputError(
                f"{changed} changed after this run began, so its games would not add up. "
                "Undo the change, or start a new run."
            )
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
            return analysis_of(options, inputs)
        except InputError as error:
            raise type(error)(f"The run's files no longer load in {Path.cwd()}: {error}") from error
