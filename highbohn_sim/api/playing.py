"""Playing a run into its locked folder, in an order that leaves it fit to resume at any moment."""

import contextlib
import time
from collections.abc import Iterator
from pathlib import Path

from highbohn_sim import report
from highbohn_sim.api.interrupts import on_interrupt
from highbohn_sim.api.machines import Machines
from highbohn_sim.api.run import Run
from highbohn_sim.api.saving import save_files
from highbohn_sim.api.writing import write_report
from highbohn_sim.commands.shared.analysis import Analysis, Result, all_warnings
from highbohn_sim.commands.shared.options import PlayOptions
from highbohn_sim.commands.shared.probe import probe
from highbohn_sim.errors import HighBohnError, InputError
from highbohn_sim.runner import folder as folders
from highbohn_sim.runner.checkpoint import Checkpoint
from highbohn_sim.runner.runner import Runner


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
        checkpoint = Checkpoint(self._folder / folders.PROGRESS_FILE)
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
        return dict(result)

    def _has_its_games(self) -> bool:
        return bool(self._finished and self._finished["options"]["games"] == self._options.games)

    def _probe(self, runner: Runner) -> None:
        if not self._machines.debug and "probe" not in self._record["run"]:
            digest = probe(runner, self._analysis, self._options.seed)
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
