"""Whether a stored run's games are the ones that this version plays.

With the same rules version, probe and strategies, they are taken to be. Otherwise they are played
again, and the totals decide.
"""

import contextlib
import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from highbohn_sim.commands.shared.analysis import Analysis, Result
from highbohn_sim.commands.shared.inputs import Inputs
from highbohn_sim.commands.shared.probe import probe
from highbohn_sim.errors import InputError
from highbohn_sim.runner import folder as folders
from highbohn_sim.runner.checkpoint import Checkpoint
from highbohn_sim.runner.executors import Executor, Threads, all_cores
from highbohn_sim.runner.recheck import EarlierStrategies, OtherGamesError, Recheck
from highbohn_sim.runner.runner import OnProgress, Runner
from highbohn_sim.version import RULES_VERSION, __version__


class EarlierRun:
    def __init__(self, folder: Path, record: Result, analysis: Analysis, inputs: Inputs) -> None:
        """`analysis` is made from the record's own options, with these inputs."""
        self._folder, self._record, self._analysis, self._inputs = folder, record, analysis, inputs
        self._strategies = EarlierStrategies(record.get("strategies", []), inputs.recipes.values())

    @property
    def fingerprints(self) -> dict[str, str]:
        """What the inputs' must be, unless the user has changed a file."""
        noted, new_keys = self._record["run"].get("fingerprints", {}), self._strategies.new_keys
        return {what: new_keys.get(key, key) for what, key in noted.items()}

    def plays_alike(self) -> bool:
        """This writes nothing."""
        with contextlib.closing(Threads(all_cores())) as executor:
            try:
                if self._is_in_doubt(self._probe(executor)):
                    self._play_again(self._saved(), executor, None, is_in_doubt=True)
            except OtherGamesError:
                return False
        return True

    def carry_over(self, executor: Executor, on_progress: OnProgress | None) -> Result:
        """The record as this version's own, with a checkpoint to match. Or a refusal."""
        saved, digest = self._saved(), self._probe(executor)
        noted = {"probe": digest, "fingerprints": self._inputs.fingerprints()}
        record = self._record | {
            "version": __version__,
            "rules_version": RULES_VERSION,
            "strategies": self._inputs.describe_strategies(),
            "run": self._record["run"] | noted,
        }
        is_in_doubt = self._is_in_doubt(digest)
        if is_in_doubt or not saved.is_laid_out_as_today:
            try:
                saved.stages = self._play_again(saved, executor, on_progress, is_in_doubt).stages
            except OtherGamesError:
                raise InputError(
                    "The engine or a built-in strategy gives other results than when this run "
                    "began, so its games would not add up. "
                    f"Use version {self._record['version']}, or start a new run."
                ) from None
            saved.save()
            folders.write_run(self._folder, record)
        return record

    def _saved(self) -> Checkpoint:
        return Checkpoint(self._folder / folders.PROGRESS_FILE)

    def _probe(self, executor: Executor) -> str:
        runner = Runner(executor)
        digest = probe(runner, self._analysis, self._record["seed"])
        if runner.stopped:
            raise KeyboardInterrupt
        return digest

    def _is_in_doubt(self, digest: str) -> bool:
        return (
            self._record["rules_version"] != RULES_VERSION
            or self._record["run"].get("probe", digest) != digest
            or bool(self._strategies.new_keys)
        )

    def _play_again(
        self,
        saved: Checkpoint,
        executor: Executor,
        on_progress: OnProgress | None,
        is_in_doubt: bool,
    ) -> Checkpoint:
        logging.getLogger(__name__).warning(
            "The program has changed since this run, so its games are played again to compare them."
        )
        record, is_finished = self._record, not self._record["partial"]
        runner = Recheck(executor, saved, self._strategies.as_it_was, is_finished, on_progress)
        result = self._analysis.run(runner)
        if is_in_doubt and saved.stages and not runner.confirmed:  # it asks for none of them
            raise OtherGamesError
        # No checkpoint holds an unfinished last deal, but `replay` can show its games.
        if is_finished and record["command"] == "simulate" and _means(result) != _means(record):
            raise OtherGamesError
        return runner.checkpoint


def _means(result: Mapping[str, Any]) -> list[float | None]:
    estimates = [result["game"][name] for name in ("turns", "trades", "gifts")]
    estimates += [seat["score"] for seat in result["seats"]]
    return [estimate and estimate["value"] for estimate in estimates]
