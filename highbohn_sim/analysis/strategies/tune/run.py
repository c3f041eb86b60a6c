"""Better parameters for a strategy, confirmed on fresh deals and saved as a strategy file."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomli_w

from highbohn_sim.analysis.adapt.tuning import (
    CHAMPIONS,
    Search,
    budget_warnings,
    limits_of,
    load_optimisers,
)
from highbohn_sim.analysis.base import Analysis
from highbohn_sim.analysis.describing import describe_duel, fill_seats, verdict_on
from highbohn_sim.analysis.strategies.tune import Change, Figures, Options, Result
from highbohn_sim.errors import InputError
from highbohn_sim.files import match_name
from highbohn_sim.files.names import printable
from highbohn_sim.players.expert.weights import SUFFIX, pack
from highbohn_sim.players.loading.loader import sure_name
from highbohn_sim.players.loading.params import LARGEST, changes_in
from highbohn_sim.players.loading.plug_ins import with_data_files
from highbohn_sim.players.loading.recipe import Layer, Recipe
from highbohn_sim.report.words import POINTS
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.deals import MAX_ENTRANTS
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.job import fresh_seed
from highbohn_sim.simulation.outcomes import share_change
from highbohn_sim.simulation.runner import Order, Runner
from highbohn_sim.stats.estimates import simultaneous

PARENTS_FOLDER = "tuned-from"

_VERDICTS = {
    "better": "On fresh deals this played better than {}",
    "worse": "WARNING: on fresh deals this played WORSE than {}",
}
_NO_GAIN = "On fresh deals this was not shown to play better than {}"


def linked_file(
    start: Recipe, result: Result, path: Path, changed: Sequence[str] = ()
) -> dict[Path, bytes]:
    """It extends the start where that lies, and so follows later edits to it."""
    parent = sure_name(start.origin)
    if Path(parent).is_absolute():
        with contextlib.suppress(ValueError):  # no relative path leads to another drive
            parent = Path(os.path.relpath(parent, path.parent.resolve())).as_posix()
    params = {name: start.params[name] for name in changed} | result["params"]
    return {path: _strategy_file({"extends": parent, "params": params}, result)}


def standalone_files(start: Recipe, result: Result, path: Path) -> dict[Path, bytes]:
    """It needs nothing outside its folder: the user's files that it builds on are copied."""
    own = [layer for layer in start.layers if layer.path or layer.data]
    base = sure_name(start.layers[-len(own) - 1].module.rpartition(".")[2])
    cards = _cards(own.pop()) if own and not own[-1].path else []
    files: dict[Path, bytes] = {}
    parent = ""
    for number, layer in enumerate(own, 1):
        copies = _copies(layer, f"../{parent}" if parent else base)
        folder = path.parent / PARENTS_FOLDER / str(number)
        files |= {folder / name: content for name, content in copies.items()}
        parent = f"{number}/{next(iter(copies))}"
    content = {
        "extends": f"{PARENTS_FOLDER}/{parent}" if parent else base,
        "idea": printable(start.idea),
        "params": {k: v for k, v in (start.params | result["params"]).items() if abs(v) <= LARGEST},
    }
    if start.weights:
        content["weights"] = path.with_suffix(SUFFIX).name
        files[path.with_suffix(SUFFIX)] = pack(start.weights)
    return files | {path: _strategy_file(content | ({"cards": cards} if cards else {}), result)}


def _copies(layer: Layer, parent: str) -> dict[str, bytes]:
    """The layer's files by name, its own first."""
    if not layer.path:
        return {"cards.toml": tomli_w.dumps({"extends": parent, "cards": _cards(layer)}).encode()}
    source = f"{layer.files[layer.module]}\n\nEXTENDS = {parent!r}  # its parent, from here\n"
    texts = {layer.module: source} | {n: t for n, t in layer.files.items() if n != layer.module}
    copies = {name: text.encode() for name, text in texts.items()}
    for path, content in with_data_files(layer).data_files.items():
        if Path(path).is_relative_to(layer.folder):
            copies.setdefault(Path(path).relative_to(layer.folder).as_posix(), content)
    return copies


def _cards(layer: Layer) -> list[dict[str, Any]]:
    wishes = layer.data["cards"]
    return [{key: value for key, value in wish.items() if value is not None} for wish in wishes]


def _strategy_file(content: dict[str, Any], result: Result) -> bytes:
    verdict = _VERDICTS.get(result["verdict"], _NO_GAIN).format(result["strategy"])
    comments = (
        f"Made by: {result['reproduce']}",
        f"{verdict}: its win share differed by {POINTS.phrase(result['difference'])}.",
    )
    return (
        "".join(f"# {printable(line)}\n" for line in comments) + tomli_w.dumps(content)
    ).encode()


SEARCH, CONFIRM = 0.82, 0.06  # shares of the games; the rest shows which parameters mattered
CHECKED = 6  # parameters


def tunable(recipe: Recipe, only: list[str]) -> list[str]:
    limits = {name: limits_of(spec) for name, spec in recipe.declared.items() if spec.tuned}
    names = [name for name, (low, high) in limits.items() if low < high]
    if not names:
        raise InputError(f"{recipe.name} has no parameters to tune. Declare some with param(...).")
    chosen = [match_name(name, names, "parameter") for each in only for name in each.split(",")]
    return list(dict.fromkeys(chosen)) or names


class Tune(Analysis):
    searches = True

    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.options, self.table_rules = options, inputs.table_rules(options)
        self.start = inputs.strategy(options.strategy)
        self.names = tunable(self.start, options.only)
        self.opponents = fill_seats(
            inputs.strategies(options.against) or [self.start], options.players
        )
        self.recipes = [self.start, *self.opponents]
        self.games = options.games or usual_games("tune", self.recipes)
        if len(self.opponents) > (most := MAX_ENTRANTS - CHAMPIONS - 1):
            raise InputError(f"--against takes at most {most} strategies here.")
        self.warnings = budget_warnings(self.names, int(self.games * SEARCH))
        load_optimisers()

    def use_folder(self, folder: Path, runner: Runner) -> None:
        self._folder = folder.absolute()

    def saved_files(self, record: Result, path: Path) -> dict[Path, bytes]:
        if path.parent == self._folder and Path(self.start.origin).is_absolute():
            return standalone_files(self.start, record, path)
        given = changes_in(self.options.strategy)  # with its name, so in no file
        changed = [match_name(name, self.start.params, "parameter") for name in given]
        return linked_file(self.start, record, path, changed)

    def run(self, runner: Runner) -> Figures:
        options, players = self.options, self.table_rules.players
        search = Search(
            self.table_rules,
            self.start,
            self.names,
            self.opponents,
            options.seed,
            int(self.games * SEARCH),
            options.generations,
            options.spread,
            options.champions or not options.against,
        )
        runner.begin("Tuning", search.games)
        tuned = search.run(runner)

        suspects = sorted(search.credit, key=lambda name: -search.credit[name])[:CHECKED]
        rivals = [
            self.start,
            *(tuned.with_params({name: self.start.params[name]}) for name in suspects),
        ]
        confirming = max(int(self.games * CONFIRM) // 2, players)
        checking = max(
            (self.games - search.games - 2 * confirming) // (2 * max(len(suspects), 1)), players
        )
        seed = fresh_seed(options.seed, "confirmation")
        orders = [
            Order(
                duel_job(self.table_rules, seed, [tuned, rival], self.opponents),
                checking if place else confirming,
            )
            for place, rival in enumerate(rivals)
        ]
        runner.begin("Confirming on fresh deals", 2 * sum(order.stop for order in orders))
        results = runner.play(orders)
        confirmation, *checks = (played.totals.read(DuelTally) for played in results)
        duel = describe_duel(
            confirmation, [f"{self.start.name}-tuned", self.start.name], self.table_rules
        )
        measured = dict(zip(suspects, checks, strict=True))
        return {
            "games": search.played + 2 * sum(played.games for played in results),
            "strategy": self.start.name,
            "against": [recipe.name for recipe in self.opponents],
            "champions": search.keeps_champions,
            "verdict": verdict_on(duel["difference"], 0.0),
            **duel,
            "params": {name: tuned.params[name] for name in self.names},
            "changes": [
                self._change(name, tuned, measured.get(name), len(suspects))
                for name in sorted(self.names, key=lambda name: -search.credit.get(name, 0.0))
            ],
            "course": search.course,
        }

    def _change(self, name: str, tuned: Recipe, check: DuelTally | None, checks: int) -> Change:
        all_at_once = check and share_change(check.difference.win, simultaneous(checks))
        return {
            "parameter": name,
            "meaning": self.start.declared[name].meaning,
            "before": self.start.params[name],
            "after": tuned.params[name],
            "effect": share_change(check.difference.win) if check else None,
            "mattered": bool(all_at_once and all_at_once.low > 0),
        }
