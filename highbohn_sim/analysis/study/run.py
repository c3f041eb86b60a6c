"""Several analyses, over several rule sets and table sizes, as one run."""

import itertools
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from highbohn_sim.analysis.base import Analysis, Result, analysis_of, heading
from highbohn_sim.analysis.study import MAX_STEPS, Options, Scope, read_study
from highbohn_sim.analysis.study.report import numbered
from highbohn_sim.command.options import PlayOptions
from highbohn_sim.command.registry import COMMANDS, options_of
from highbohn_sim.errors import InputError
from highbohn_sim.files import fold, match_name, validate
from highbohn_sim.files.paths import expand
from highbohn_sim.players.loading.recipe import Recipe, split_changes
from highbohn_sim.runs.inputs import Inputs, without_full_paths
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.runner import Runner

PATH_METAVARS = ("STRATEGY", "A", "B", "NAME|FILE", "FILE")  # of options that may name a file


class Study(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.file = read_study(options.file)
        inputs.note("The study file", self.file.model_dump())
        self.steps: list[tuple[PlayOptions, Analysis]] = []
        for number, step in enumerate(self.file.steps, 1):
            source = f"{options.file}: steps.{number}" if options.file else "study"
            for each in self._expand(step, options, source):
                if len(self.steps) == MAX_STEPS:
                    raise InputError(f"{source}: a study has at most {MAX_STEPS} steps in all.")
                try:
                    analysis = analysis_of(each, inputs)
                except InputError as error:
                    raise type(error)(f"{source}: {error}") from error
                self.steps.append((each, analysis))
        self.searches = any(analysis.searches for _, analysis in self.steps)
        self.warnings = list(dict.fromkeys(w for _, each in self.steps for w in each.warnings))
        self.table_rules = self.steps[0][1].table_rules

    @property
    def work(self) -> float:
        return sum(analysis.work for _, analysis in self.steps)

    def _expand(self, step: dict[str, Any], given: Options, source: str) -> Iterator[PlayOptions]:
        def take(*names: str) -> dict[str, Any]:
            keys = [key for key in rest if fold(key) in names]
            if len({fold(key) for key in keys}) < len(keys):
                raise InputError(f"{source}: {keys[-1]} is given twice.")
            return {fold(key): rest.pop(key) for key in keys}

        rest = dict(step)
        command = take("command").get("command")
        if not isinstance(command, str):
            raise InputError(
                f'{source}: command is missing. Write one such as command = "balance".'
            )
        try:
            model = options_of(
                match_name(command, (c for c in COMMANDS if c != "study"), "command")
            )
        except InputError as error:
            raise InputError(f"{source}: {error}") from error
        scope = {"rules": self.file.rules, "players": self.file.players} | take("rules", "players")
        own = validate(model, rest, source)
        shared = {}
        for key, option in model.declared().items():
            if getattr(own, key) and not option.in_study:
                alone = f"`highbohn {model.command}` itself"
                raise InputError(f"{source}: {key} works only with {alone}.")
            if option.metavar in PATH_METAVARS:
                shared[key] = _from_here(getattr(own, key), given.file)
        shared |= {
            "set": [*self.file.set, *own.set, *given.set],
            "seed": own.seed if "seed" in own.model_fields_set else given.seed,
            "games": given.games or own.games,
        }
        if given.seat_tolerance is not None and "seat_tolerance" in model.model_fields:
            shared["seat_tolerance"] = given.seat_tolerance
        over = validate(Scope, scope, source)
        rule_sets = _from_here(over.rules, given.file) if given.rules is None else [given.rules]
        sizes = over.players if given.players is None else [given.players]
        for rules, players in dict.fromkeys(itertools.product(rule_sets, sizes)):
            yield own.model_copy(update=shared | {"rules": rules, "players": players})

    def tables(self) -> Iterator[tuple[TableRules, Sequence[Recipe]]]:
        for _, analysis in self.steps:
            yield from analysis.tables()

    def use_folder(self, folder: Path, runner: Runner) -> None:
        for number, (_, analysis) in enumerate(self.steps, 1):
            analysis.use_folder(folder / f"step-{number}", runner)

    def run(self, runner: Runner) -> Result:
        steps: list[Result] = []
        for place in runner.progress.parts([analysis.work for _, analysis in self.steps]):
            number, (options, analysis) = place + 1, self.steps[place]
            if not runner.stopped:
                runner.progress.heading = f"Step {number} of {len(self.steps)}: "
                steps.append(
                    heading(options, analysis)
                    | dict(analysis.run(runner))
                    | {"partial": runner.stopped}
                )
        for step, (_, analysis) in zip(numbered(steps), self.steps, strict=False):
            # The typical games of every setting would make hundreds of pages.
            if step.is_in_full:
                self.examples.take_over(analysis.examples)
        return {
            "games": sum(step["games"] for step in steps),
            "title": self.file.title,
            "steps": steps,
        }


def _from_here(names: Any, file: str | None) -> Any:
    """Paths in a study file start from its folder. These are the same from the working folder."""
    if isinstance(names, list):
        return [_from_here(name, file) for name in names]
    name, changes = split_changes(names or "")
    if not (file and Path(name).suffix):
        return names
    beside = expand(file).parent / name.replace("\\", "/")
    return without_full_paths(f"{beside}{changes}") if os.path.lexists(beside) else names
