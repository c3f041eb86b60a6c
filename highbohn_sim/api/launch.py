"""Starting or resuming a run, and playing it so that its folder can be resumed at any moment."""

import contextlib
import logging
import os
import shutil
import signal
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from highbohn_sim.analysis.base import Analysis, Result, all_warnings, analysis_of, heading
from highbohn_sim.api.run import Run, write_report
from highbohn_sim.command.options import MAX_JOBS, PlayOptions, Saves, new_seed
from highbohn_sim.command.registry import COMMANDS, options_of
from highbohn_sim.errors import HighBohnError, InputError, OptionError
from highbohn_sim.files.counts import both_readings
from highbohn_sim.files.paths import expand, shareable
from highbohn_sim.files.text import check_writable, write_atomically
from highbohn_sim.report import GUIDE_FILE
from highbohn_sim.runs import folder as folders
from highbohn_sim.runs.inputs import Inputs, probe, read_again, without_full_paths
from highbohn_sim.simulation.executors import Executor, Inline, Threads, all_cores
from highbohn_sim.simulation.progress import OnProgress
from highbohn_sim.simulation.runner import Checkpoint, Runner
from highbohn_sim.stats.estimates import as_json, with_estimates
from highbohn_sim.version import FORMAT, RULES_VERSION, __version__

DEBUG_GAMES = 4
AFRESH = (
    "The program has changed since this run, so its checkpoint no longer fits and its command is "
    "played afresh. Its results stay until the new ones are whole, and then move to %s."
)


@dataclass(frozen=True)
class Execution:
    """How a run is carried out, which never changes its results."""

    jobs: int | None = None
    cluster: str | None = None
    debug: bool = False
    on_start: Callable[[Result], None] = lambda _: None
    on_progress: OnProgress | None = None
    on_news: Callable[[str], None] = lambda _: None
    on_result: Callable[[Result], None] = lambda _: None  # before the report is drawn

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

    def executor(self) -> contextlib.AbstractContextManager[Executor]:
        if self.cluster is not None:
            from highbohn_sim.simulation.cluster import Cluster

            return contextlib.closing(Cluster(self.cluster))
        return contextlib.closing(Inline() if self.debug else Threads(self.threads))

    @classmethod
    def taken_from(cls, given: dict[str, Any]) -> Self:
        """Take its options out of those that a command was given."""
        return cls(given.pop("jobs", None), given.pop("cluster", None), given.pop("debug", False))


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
    record = _new_record(options, analysis, inputs, _check_save_path(save, model.saves))
    wanted = None if out is None else expand(out)
    with folders.new_folder(command, wanted) as folder, folders.locked(folder):
        record["run"]["origins"] = inputs.origins(folder)
        return _RunInProgress(folder, record, options, analysis, inputs, execution).finish()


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
        return _RunInProgress(folder, record, options, analysis, inputs, execution, place).finish()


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
            "fingerprints": dict(inputs.fingerprints),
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


class _RunInProgress:
    """Finished results in the folder give way only to other finished results."""

    def __init__(
        self,
        folder: Path,
        stored: Result,
        options: PlayOptions,
        analysis: Analysis,
        inputs: Inputs,
        execution: Execution,
        place: Path | None = None,
    ) -> None:
        """With a `place`, it plays there, and moves into the folder once it is finished."""
        self._home, self._folder, self._options = folder, place or folder, options
        self._analysis, self._inputs, self._execution = analysis, inputs, execution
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
        checkpoint = Checkpoint(self._folder.absolute() / folders.PROGRESS_FILE)
        with self._advice_on_failure():
            with execution.executor() as executor:
                runner = Runner(executor, checkpoint, execution.on_progress, execution.debug)
                with _on_interrupt(runner, execution.debug):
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
        if work := self._inputs.adapting_work():
            # All input has been checked, so it is now worth the time to adapt the players.
            with runner.progress.part(sum(work) / (sum(work) + self._analysis.work)):
                self._inputs.adapt(runner)
            with self._inputs.at_home():
                self._analysis = analysis_of(self._options, self._inputs)
        runner.progress.tell = self._execution.on_news
        self._analysis.use_folder(self._folder, runner)
        if self._analysis.searches and self._has_its_games():
            return {}
        self._note_the_goal()
        try:
            with runner.progress.part(1):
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
        if self._finished and self._analysis.searches and not self._has_its_games():
            saves = self._options.saves  # which the user may have edited
            folders.set_aside(self._folder, saves.names if saves else [GUIDE_FILE])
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
            _write_all({path: own[path] for path in own if not (self._finished and path.exists())})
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
def _on_interrupt(runner: Runner, is_inline: bool) -> Iterator[None]:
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


def _check_save_path(save: str | Path | None, saves: Saves | None) -> str | None:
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
