"""Better parameters for a strategy, confirmed on fresh deals and saved as a strategy file."""

from pathlib import Path

from highbohn_sim.adapt.adapting import ended_worse
from highbohn_sim.adapt.tuning import (
    CHAMPIONS,
    ParameterSearch,
    budget_warnings,
    load_optimisers,
    tunable,
)
from highbohn_sim.analysis.base import Analysis, seat_opponents
from highbohn_sim.analysis.describing import describe_duel, verdict_on
from highbohn_sim.analysis.strategies.saving import strategy_files
from highbohn_sim.analysis.strategies.tune import Change, Figures, Options, Result
from highbohn_sim.errors import InputError
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.report.words import POINTS
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.deals import MAX_ENTRANTS
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.job import fresh_seed
from highbohn_sim.simulation.outcomes import share_change
from highbohn_sim.simulation.runner import Order, Runner
from highbohn_sim.stats.estimates import simultaneous

_VERDICTS = {
    "better": "On fresh deals this played better than {}",
    "worse": "These are the parameters of {}, since the tuned ones played worse on fresh deals",
}
_NO_GAIN = "On fresh deals this was not shown to play better than {}"


SEARCH, CONFIRM = 0.82, 0.06  # shares of the games; the rest shows which parameters mattered
CHECKED = 6  # parameters


class Tune(Analysis):
    searches = True

    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.options, self.table_rules = options, inputs.table_rules(options)
        self.start = inputs.strategy(options.strategy, self.table_rules)
        self.names = tunable(self.start, options.only)
        against = options.against or [options.strategy]
        self.opponents = seat_opponents(inputs, against, self.table_rules)
        self.recipes = [self.start, *self.opponents]
        self.games = self.plays = options.games or usual_games("tune", self.recipes)
        if len(self.opponents) > (most := MAX_ENTRANTS - CHAMPIONS - 1):
            raise InputError(f"--against takes at most {most} strategies here.")
        self.warnings = budget_warnings(self.names, int(self.games * SEARCH))
        load_optimisers()

    def saved_files(self, record: Result, path: Path) -> dict[Path, bytes]:
        verdict = _VERDICTS.get(record["verdict"], _NO_GAIN).format(record["strategy"])
        comment = f"{verdict}: its win share differed by {POINTS.phrase(record['difference'])}."
        start, params, command = self.start, record["params"], record["reproduce"]
        saved = start.with_params(params)
        return strategy_files(start, saved, path, self.folder, command, comment, params)

    def run(self, runner: Runner) -> Figures:
        runner.progress.until(SEARCH)
        options, players = self.options, self.table_rules.players
        search = ParameterSearch(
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
        tuned = search.run(runner, "Tuning")

        suspects = sorted(search.credit, key=lambda name: -search.credit[name])[:CHECKED]
        set_back = (tuned.with_params({name: self.start.params[name]}) for name in suspects)
        rivals = [self.start, *set_back]
        confirming = max(int(self.games * CONFIRM) // 2, players)
        checking = max(
            (self.games - search.games - 2 * confirming) // (2 * max(len(suspects), 1)), players
        )
        seed = fresh_seed(options.seed, "confirmation")
        jobs = (duel_job(self.table_rules, seed, [tuned, each], self.opponents) for each in rivals)
        orders = [Order(job, checking if place else confirming) for place, job in enumerate(jobs)]
        runner.progress.until(1)
        runner.progress.begin("Confirming on fresh deals", 2 * sum(order.stop for order in orders))
        results = runner.play(orders)
        confirmation, *checks = (played.totals.read(DuelTally) for played in results)
        duel = describe_duel(
            confirmation, [f"{self.start.name}-tuned", self.start.name], self.table_rules
        )
        saved = self.start if ended_worse(confirmation) else tuned
        measured = dict(zip(suspects, checks, strict=True))
        return {
            "games": search.played + 2 * sum(played.games for played in results),
            "strategy": self.start.name,
            "against": [recipe.name for recipe in self.opponents],
            "champions": search.keeps_champions,
            "verdict": verdict_on(duel["difference"], 0.0),
            **duel,
            "kept_start": ended_worse(confirmation),
            "params": {name: saved.params[name] for name in self.names},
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
