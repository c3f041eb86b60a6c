"""Training a learned player: rounds of games with frozen weights, each followed by fitting."""

import io
import json
import zipfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from highbohn_sim.analysis.adapt.lessons import LESSONS, Exploring
from highbohn_sim.analysis.strategies.train import Stretch
from highbohn_sim.errors import InputError
from highbohn_sim.files.text import write_atomically
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.expert.fitting import Student, first_weights
from highbohn_sim.players.expert.weights import Weights, nearest_weights
from highbohn_sim.players.loading.loader import load_built_in, sure_name
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.duels import duel_job
from highbohn_sim.simulation.job import TableRules, fresh_seed
from highbohn_sim.simulation.runner import Order, Runner
from highbohn_sim.simulation.sums import Totals
from highbohn_sim.stats.estimates import as_json, with_estimates

FILE = "training.npz"


ROUND = 240  # games, which make whole deals at each table size
# So many of them are self-play, in every so many rounds. All seats learn from those, so with more
# it comes to bargain in a way that suits only itself.
SELF_PLAY, SELF_PLAY_EVERY = 60, 6

WATCHING = Exploring(noise=0, trace=900, whim=0, head_start=300)


@dataclass(frozen=True)
class Plan:
    """The rates fall over the run, from the first figure to the second."""

    value_rates: tuple[float, float] = (1e-3, 6e-5)
    greed_rates: tuple[float, float] = (3e-5, 8e-6)
    exploring: Exploring = field(default_factory=Exploring)
    # Rounds in which it only watches. Knowing nothing, it would first learn never to trade.
    watching: int = 25
    keeping: float = 0.93  # the share of the averaged weights that outlasts a round


ADAPTING = Plan(value_rates=(6e-4, 6e-5), greed_rates=(2.5e-5, 8e-6), watching=0)


@dataclass
class Training:
    table_rules: TableRules
    learner: Recipe
    student: Student
    opponents: list[Recipe]
    plays_itself: bool
    seed: int
    rounds: int
    plan: Plan
    done: int = 0

    def player(self) -> Recipe:
        rules = self.table_rules
        weights = Weights.rounded(self.student.average, rules.rule_set, rules.players)
        return replace(self.learner, weights=weights)

    def play_round(self, runner: Runner) -> Totals:
        """Return the totals of its own games against the opponents."""
        plan, is_watching = self.plan, self.done < self.plan.watching
        played = runner.gather(self._orders(is_watching))
        if runner.stopped:
            return Totals()
        rates = {"value": plan.value_rates, "greed": plan.greed_rates}
        left = 1 - self.done / self.rounds
        self.student.learn(
            [words for _, rows in played for words in rows],
            {name: last + (first - last) * left * left for name, (first, last) in rates.items()},
            min(plan.keeping, self.done / (self.done + 10)) if plan.watching else plan.keeping,
            fresh_seed(self.seed, "order", self.done),
        )
        self.done += 1
        return Totals() if is_watching else played[0][0].totals

    def _orders(self, is_watching: bool) -> list[Order]:
        seed, player = fresh_seed(self.seed, "round", self.done), self.player()
        job = duel_job(self.table_rules, seed, [player], self.opponents)
        job = replace(job, loop=LESSONS, options=self.plan.exploring)
        if is_watching:
            pool = (*job.pool[1:], job.pool[-1])
            return [Order(replace(job, pool=pool, in_order=True, options=WATCHING), ROUND)]
        if not self.plays_itself or self.done % SELF_PLAY_EVERY:
            return [Order(job, ROUND)]
        pool = (0,) * self.table_rules.players
        alone = replace(job, entrants=(player,), pool=pool, first_deal=ROUND)
        return [Order(job, ROUND - SELF_PLAY), Order(alone, SELF_PLAY)]


def begin_training(
    table_rules: TableRules,
    start: Recipe | None,
    opponents: list[Recipe],
    plays_itself: bool,
    seed: int,
    rounds: int,
) -> Training:
    """From what `start` has learned, or from nothing."""
    rule_set = table_rules.rule_set
    learner = replace(load_built_in("expert"), name="learner", argument=sure_name("expert"))
    if start:
        learner = learner.with_params({name: start.params[name] for name in learner.params})
        known = start.weights or nearest_weights(rule_set, table_rules.players)
        changed = map(Names.of(rule_set).card, rule_set.touched_cards(known.rule_set))
        weights = known.for_rules(rule_set).as_floats()
        plan = replace(ADAPTING, exploring=Exploring(new_cards=sum(1 << card for card in changed)))
    else:
        weights, plan = first_weights(seed), Plan(watching=min(Plan.watching, -(-rounds // 2)))
    return Training(
        table_rules, learner, Student(weights), opponents, plays_itself, seed, rounds, plan
    )


def save_progress(folder: Path, training: Training, curve: list[Stretch]) -> None:
    notes = json.dumps({"rounds": training.rounds, "done": training.done, "curve": as_json(curve)})
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, notes=np.array(notes), **training.student.state())
    write_atomically(folder / FILE, file.getvalue())


def load_progress(folder: Path, training: Training) -> list[Stretch]:
    """Return the curve so far. The rates depend on a run's length, so a longer one starts anew."""
    path = folder / FILE
    if not path.exists():
        return []
    try:
        with np.load(path, allow_pickle=False) as saved:
            notes = with_estimates(json.loads(str(saved["notes"])))
            if notes["rounds"] != training.rounds:
                return []
            for name, values in training.student.state().items():
                values[:] = saved[name]
        training.done = notes["done"]
        return list(notes["curve"])
    except (
        OSError,
        ValueError,
        KeyError,
        EOFError,
        NotImplementedError,
        zipfile.BadZipFile,
    ) as error:
        raise InputError(
            f"{path} is damaged ({error}). Delete it, and resume will train again."
        ) from error
