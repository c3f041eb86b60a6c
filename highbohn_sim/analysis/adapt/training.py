"""Training a learned player: rounds of games with frozen weights, each followed by fitting."""

import io
import json
import math
import time
import zipfile
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from highbohn_sim.analysis.adapt.lessons import LESSONS, Exploring, LessonTally
from highbohn_sim.analysis.results import Stretch
from highbohn_sim.errors import InputError
from highbohn_sim.files.text import write_atomically
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.expert.fitting import Trainer, first_weights
from highbohn_sim.players.expert.weights import Weights, nearest_weights
from highbohn_sim.players.loading.loader import load_built_in, sure_name
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.duels import duel_job
from highbohn_sim.simulation.job import TableRules, fresh_seed
from highbohn_sim.simulation.outcomes import win_share
from highbohn_sim.simulation.runner import Order, Runner
from highbohn_sim.simulation.sums import Totals
from highbohn_sim.stats.estimates import as_json, mean, ratio, with_estimates

FILE = "training.npz"
SAVE_SECONDS = 10.0
STRETCHES, LONGEST_STRETCH = 20, 25  # on the curve, and in rounds; it can save only between two
ROUND = 240  # games, which make whole deals at each table size
# So many of them are self-play, in every so many rounds. All seats learn from those, so with more
# it comes to bargain in a way that suits only itself.
SELF_PLAY, SELF_PLAY_EVERY = 60, 6

_DAMAGE = OSError, ValueError, KeyError, EOFError, NotImplementedError, zipfile.BadZipFile

# Knowing nothing, it would first learn never to trade. So for some rounds it only watches.
WATCHING_ROUNDS, WATCHING = 25, Exploring(noise=0, trace=900, epsilon=0, head_start=300)
# The learning rates of each network fall over the run, from the first figure to the second.
FRESH_RATES = {"value": (1e-3, 6e-5), "greed": (3e-5, 8e-6)}
ADAPTING_RATES = {"value": (6e-4, 6e-5), "greed": (2.5e-5, 8e-6)}
KEEPING = 0.93  # the share of the averaged weights that outlasts a round


@dataclass
class Training:
    """Trains `start`, with its own cards and hooks, or else an expert that knows nothing."""

    table_rules: TableRules
    start: Recipe | None
    opponents: list[Recipe]
    plays_itself: bool
    seed: int
    rounds: int

    done: int = 0
    curve: list[Stretch] = field(default_factory=list)

    def __post_init__(self) -> None:
        rule_set, start = self.table_rules.rule_set, self.start
        learner = start or replace(load_built_in("expert"), argument=sure_name("expert"))
        self.learner = replace(learner, name="learner")
        if start:
            known = start.weights or nearest_weights(rule_set, self.table_rules.players)
            changed = map(Names.of(rule_set).card, rule_set.touched_cards(known.rule_set))
            self.exploring = Exploring(new_cards=sum(1 << card for card in changed))
            self.trainer = Trainer(known.for_rules(rule_set).as_floats())
        else:
            self.exploring = Exploring()
            self.trainer = Trainer(first_weights(self.seed))
            known = self.weights
        self.first_weights = known

    @property
    def weights(self) -> Weights:
        rules = self.table_rules
        return Weights.rounded(self.trainer.average, rules.rule_set, rules.players)

    def player(self) -> Recipe:
        return replace(self.learner, weights=self.weights)

    def run(self, runner: Runner, task: str, folder: Path | None) -> None:
        """Play all rounds. The progress is saved in the folder, and taken up from there."""
        if folder and (folder / FILE).exists():
            self._load(folder / FILE)
        runner.begin(task, self.rounds * ROUND, self.done * ROUND)
        stretch = min(math.ceil(self.rounds / STRETCHES), LONGEST_STRETCH)
        saved_at = time.monotonic()
        while self.done < self.rounds:
            rounds = range(min(stretch, self.rounds - self.done))
            totals = sum((self.play_round(runner) for _ in rounds), Totals())
            if runner.stopped:
                break
            self._note(totals.read(LessonTally))
            if folder and (time.monotonic() - saved_at > SAVE_SECONDS or self.done == self.rounds):
                self._save(folder / FILE)
                runner.save()
                saved_at = time.monotonic()

    def play_round(self, runner: Runner) -> Totals:
        """Return the totals of its own games against the opponents."""
        is_watching = not self.start and self.done < min(WATCHING_ROUNDS, self.rounds / 2)
        played = runner.gather(self._orders(is_watching))
        if runner.stopped:
            return Totals()
        rates = ADAPTING_RATES if self.start else FRESH_RATES
        left = 1 - self.done / self.rounds
        self.trainer.learn(
            [words for _, rows in played for words in rows],
            {name: last + (first - last) * left * left for name, (first, last) in rates.items()},
            KEEPING if self.start else min(KEEPING, self.done / (self.done + 10)),
            fresh_seed(self.seed, "order", self.done),
        )
        self.done += 1
        return Totals() if is_watching else played[0][0].totals

    def _orders(self, is_watching: bool) -> list[Order]:
        seed, player = fresh_seed(self.seed, "round", self.done), self.player()
        job = duel_job(self.table_rules, seed, [player], self.opponents)
        job = replace(job, loop=LESSONS, options=self.exploring)
        if is_watching:
            pool = (*job.pool[1:], job.pool[-1])
            return [Order(replace(job, pool=pool, in_order=True, options=WATCHING), ROUND)]
        if not self.plays_itself or self.done % SELF_PLAY_EVERY:
            return [Order(job, ROUND)]
        pool = (0,) * self.table_rules.players
        alone = replace(job, entrants=(player,), pool=pool, first_deal=ROUND)
        return [Order(job, ROUND - SELF_PLAY), Order(alone, SELF_PLAY)]

    def _note(self, tally: LessonTally) -> None:
        """Rounds in which it only watched have no place on the curve."""
        if wins := win_share(tally.learner.win):
            games, vetoes = self.done * ROUND, ratio(tally.vetoes)
            margin = mean(tally.learner.margin, self.table_rules.players - 1)
            self.curve.append(
                {"games": games, "win_share": wins, "margin": margin, "vetoes": vetoes}
            )

    def _save(self, path: Path) -> None:
        notes = json.dumps({"rounds": self.rounds, "done": self.done, "curve": as_json(self.curve)})
        file = io.BytesIO()
        np.savez(file, allow_pickle=False, notes=np.array(notes), **self.trainer.state())
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, file.getvalue())

    def _load(self, path: Path) -> None:
        """The rates depend on a run's length, so a longer one starts anew."""
        try:
            with np.load(path, allow_pickle=False) as saved:
                notes = with_estimates(json.loads(str(saved["notes"])))
                if notes["rounds"] == self.rounds:
                    for name, values in self.trainer.state().items():
                        values[:] = saved[name]
                    self.done, self.curve = notes["done"], notes["curve"]
        except _DAMAGE as error:
            raise InputError(
                f"{path} is damaged ({error}). Delete it, and resume will train again."
            ) from error
