"""Playing a run into its locked folder, in an order that leaves it fit to resume at any moment."""

import contextlib
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from highbohn_sim.analysis.base import Analysis, Result, all_warnings
from highbohn_sim.api.run import Run, write_report
from highbohn_sim.command.options import MAX_JOBS, PlayOptions, Saves
from highbohn_sim.errors import HighBohnError, InputError, OptionError
from highbohn_sim.files.counts import both_readings
from highbohn_sim.files.paths import expand, shareable
from highbohn_sim.files.text import check_writable, write_atomically
from highbohn_sim.runs import folder as folders
from highbohn_sim.runs.checkpoint import CheckpointFile
from highbohn_sim.runs.probe import probe
from highbohn_sim.simulation.executors import Executor, Inline, Threads, all_cores
from highbohn_sim.simulation.runner import OnProgress, Runner
from highbohn_sim.stats.estimates import as_json, with_estimates
from highbohn_sim.version import __version__


def _ignore(record: Result) -> None:
    pass


@dataclass(frozen=True)
class Execution:
    """How a run is carried out, which never changes its results."""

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


class RunInProgress:
    """Finished results in the folder give way only to other finished results."""

    def __init__(
        self,
        folder: Path,
        stored: Result,
        options: PlayOptions,
        analysis: Analysis,
        execution: Execution,
        place: Path | None = None,
    ) -> None:
        """With a `place`, it plays there, and moves into the folder once it is finished."""
        self._home, self._folder, self._options = folder, place or folder, options
        self._analysis, self._execution = analysis, execution
        self._finished = None if stored["partial"] else stored
        how = {"folder": str(folder), "jobs": execution.threads, "cluster": execution.cluster}
        self._record: Result = stored | {
            "version": __version__,
            "options": options.model_dump(),
            "reproduce": options.command_line(),
            "run": stored["run"] | how,
        }
        self._record.pop("warnings", None)  # more games may have mended their cause
        if warnings := all_warnings(analysis):
            self._record["warnings"] = warnings

    def finish(self) -> Run:
        began, execution, record = time.monotonic(), self._execution, self._record
        checkpoint = CheckpointFile(self._folder / folders.PROGRESS_FILE)
        with self._advice_on_failure():
            with execution.executor() as executor:
                runner = Runner(executor, checkpoint, execution.on_progress, execution.debug)
                with on_interrupt(runner, execution.debug):
                    record |= self._play(runner)
                    record["partial"] = runner.stopped
            run = record["run"]
            run["play_cpu_seconds"] = checkpoint.cpu_seconds
            run["wall_seconds"] = run.get("wall_seconds", 0.0) + time.monotonic() - began
            run.pop("heading_only", None)
            run.pop("raising_to", None)
            self._publish()
        if runner.overflow:
            raise HighBohnError(f"{runner.overflow} The games so far are in {self._home}.")
        return Run(record, self._home)

    def _play(self, runner: Runner) -> Result:
        if not (self._folder / folders.RUN_FILE).exists():
            folders.write_run(self._folder, self._record)
        self._execution.on_start(self._record)
        self._probe(runner)
        self._analysis.use_folder(self._folder, runner)
        if self._analysis.searches and self._has_its_games():
            return {}
        self._note_the_goal()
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
        if not self._execution.debug and "probe" not in self._record["run"]:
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
            self._execution.on_result(record)
            return
        if not is_partial:
            self._save_files()
        folders.write_run(self._folder, record)
        self._execution.on_result(record)
        # Under --debug the games are not played again, since they would print and stop again.
        replays = () if self._execution.debug else self._analysis.examples.pages(record["games"])
        write_report(record, self._folder, is_partial, replays)
        if self._folder != self._home and not is_partial:
            folders.take_results(self._home, self._folder)

    def _save_files(self) -> None:
        """The run folder always gets a copy, in case the chosen name is taken by now."""
        run, saves, result = self._record["run"], self._options.saves, with_estimates(self._record)
        if saves:
            own = self._analysis.saved_files(result, self._folder.absolute() / saves.name)
            _write_all(own)
            wanted = run["save"] and expand(run["save"])
            is_saved = wanted and _write_if_free(self._analysis.saved_files(result, wanted))
            saved = wanted if is_saved else self._home.absolute() / saves.name
            is_near = saved.is_relative_to(Path.cwd())
            run["saved"] = str(saved.relative_to(Path.cwd()) if is_near else saved)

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
                message += f"\nMend that, and go on with: {folders.resume_command(self._home)}"
            raise HighBohnError(message) from error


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
    path = expand(save).absolute()
    if path.suffix.lower() != (suffix := Path(saves.name).suffix):
        raise InputError(f"--save {save}: a {saves.what}'s name must end in {suffix}.")
    if os.path.lexists(path):
        raise InputError(f"--save {save}: that file exists. Choose another name, or delete it.")
    if saves.beside and os.path.lexists(other := path.with_suffix(saves.beside)):
        raise InputError(f"--save {save}: {other.name} exists. Choose another name, or delete it.")
    check_writable(path, f"--save {save}")
    return shareable(path)


def _write_if_free(files: dict[Path, bytes]) -> bool:
    """Files that belong together are written only if none would replace other content."""
    with contextlib.suppress(OSError):
        new = {path: content for path, content in files.items() if not os.path.lexists(path)}
        if all(path in new or path.read_bytes() == files[path] for path in files):
            _write_all(new)
            return True
    return False


def _write_all(files: dict[Path, bytes]) -> None:
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
