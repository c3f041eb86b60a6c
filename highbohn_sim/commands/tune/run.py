"""Better parameters for a strategy, confirmed on deals that the search never saw."""

from pathlib import Path

from highbohn_sim.commands.shared.analysis import Analysis
from highbohn_sim.commands.shared.budgets import usual_games
from highbohn_sim.commands.shared.duel import describe_duel, fill_seats, verdict_on
from highbohn_sim.commands.shared.inputs import Inputs
from highbohn_sim.commands.shared.wins import share_change
from highbohn_sim.commands.tune.optimiser import load_optimisers
from highbohn_sim.commands.tune.options import Options
from highbohn_sim.commands.tune.result import Change, Figures, Result
from highbohn_sim.commands.tune.saving import linked_file, standalone_files
from highbohn_sim.commands.tune.search import CHAMPIONS, Search, budget_warnings
from highbohn_sim.commands.tune.space import limits_of
from highbohn_sim.errors import InputError
from highbohn_sim.files import match_name
from highbohn_sim.loading.changes import changes_in
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.runner.batches.duel import DuelTally
from highbohn_sim.runner.deals import MAX_ENTRANTS
from highbohn_sim.runner.job import duel_job, fresh_seed
from highbohn_sim.runner.runner import Order, Runner
from highbohn_sim.stats.estimates import simultaneous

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
            "mattered": bool(all_at_once and all_at_once["low"] > 0),
        }
