"""Training a learned player: rounds of games with frozen weights, each followed by fitting."""

import io
import json
import math
import time
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from highbohn_sim.adapt import Stretch
from highbohn_sim.adapt.curriculum import ROUND, Curriculum
from highbohn_sim.adapt.lessons import LessonTally
from highbohn_sim.errors import InputError
from highbohn_sim.files.text import write_atomically
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.loading import printed_rules
from highbohn_sim.game.rules.tables import type_of
from highbohn_sim.players.expert.fitting import Trainer, first_weights
from highbohn_sim.players.expert.layout import LAYOUTS
from highbohn_sim.players.expert.weights import ALL_TABLES, Arrays, Weights, as_floats, rounded
from highbohn_sim.simulation.job import fresh_seed
from highbohn_sim.simulation.outcomes import win_share
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sums import Totals
from highbohn_sim.stats.estimates import as_json, mean, ratio, with_estimates

FILE = "training-{}.npz"  # by member
SAVE_SECONDS = 10.0
STRETCHES, LONGEST_STRETCH = 20, 25  # on the curve, and in rounds; it can save only between two

_DAMAGE = OSError, ValueError, KeyError, EOFError, NotImplementedError, zipfile.BadZipFile

WATCHING_ROUNDS = 25  # knowing nothing, it would first learn never to trade
# The learning rates fall over the run, from the first to the last. A player that has learned before
# starts lower the shorter the run is, since it has no time to win back what large steps spoil.
FIRST_RATES, LAST_RATE = {"value": 1e-3, "markup": 6e-4}, 4e-5
FULL_RATE_ROUNDS = 400
# How many times faster some rows learn under changed rules.
CHANGED_CARD, CHANGED_GAME = 20, 3


class Trained(NamedTuple):
    weights: Weights
    games: int
    curve: list[Stretch]  # of the first member


def apart(panel: Weights) -> list[Weights]:
    """Each member alone, since each trains by itself."""
    return [replace(panel, members=(member,)) for member in panel.members]


def train(
    runner: Runner, curriculum: Curriculum, start: Weights | int, seed: int, folder: Path | None
) -> Trained:
    """Train each member of `start`, or so many from nothing, each with a seed of its own."""
    starts = [None] * start if isinstance(start, int) else apart(start)
    games, members, curves = 0, [], []
    for number, known in enumerate(starts, 1):
        training = Training(curriculum, known, fresh_seed(seed, "member", number))
        runner.progress.begin(
            f"Training {curriculum.learner.name}", len(starts) * curriculum.rounds * ROUND, games
        )
        training.run(runner, folder and folder / FILE.format(number))
        games += training.done * ROUND
        members.append(training.weights.members[0])
        curves.append(training.curve)
    return Trained(replace(training.weights, members=tuple(members)), games, curves[0])


class Training:
    """Of one expert, from `start` or from nothing."""

    def __init__(self, curriculum: Curriculum, start: Weights | None, seed: int) -> None:
        self.curriculum, self.is_fresh, self.seed = curriculum, start is None, seed
        self.rounds, self.done, self.curve = curriculum.rounds, 0, list[Stretch]()
        rule_set, players = curriculum.table_rules.rule_set, curriculum.table_rules.players
        printed = printed_rules("cognac")  # which has all beans and cards
        if curriculum.is_for_all_tables:
            rule_set, players = printed, ALL_TABLES
        start = start or Weights((rounded(first_weights(seed)),), printed, ALL_TABLES)
        self._start = replace(start.for_rules(rule_set), players=players, made_by="")
        known = start.nearest_rules(rule_set)
        self._new_cards = rule_set.touched_cards(known)
        haste = None if self.is_fresh else _haste(rule_set, known, self._new_cards)
        self.trainer = Trainer(as_floats(self._start.members[0]), haste)

    @property
    def weights(self) -> Weights:
        return replace(self._start, members=(rounded(self.trainer.average),))

    def run(self, runner: Runner, file: Path | None) -> None:
        """Play all rounds. The progress is saved in the file, and taken up from there."""
        if file and file.exists():
            self._load(file)
            runner.progress.add(self.done * ROUND)
        stretch = min(math.ceil(self.rounds / STRETCHES), LONGEST_STRETCH)
        saved_at = time.monotonic()
        while self.done < self.rounds:
            rounds = range(min(stretch, self.rounds - self.done))
            totals = sum((self.play_round(runner) for _ in rounds), Totals())
            if runner.stopped:
                break
            self._note(totals.read(LessonTally))
            if file and (time.monotonic() - saved_at > SAVE_SECONDS or self.done == self.rounds):
                self._save(file)
                runner.save()
                saved_at = time.monotonic()

    def play_round(self, runner: Runner) -> Totals:
        """Return the totals of its own games against the opponents."""
        watches = self.is_fresh and self.done < min(WATCHING_ROUNDS, self.rounds / 2)
        seed = fresh_seed(self.seed, "round", self.done)
        played = runner.gather(self.curriculum.orders(self.weights, self._new_cards, seed, watches))
        if runner.stopped:
            return Totals()
        left = 1 - self.done / self.rounds
        share = left * left * (1 if self.is_fresh else min(self.rounds / FULL_RATE_ROUNDS, 0.5))
        self.trainer.learn(
            [words for _, rows in played for words in rows],
            {name: LAST_RATE + rate * share for name, rate in FIRST_RATES.items()},
            min(1 - 1 / math.sqrt(self.rounds + 1), self.done / (self.done + 10)),
            fresh_seed(seed, "order"),
        )
        self.done += 1
        return Totals() if watches else played[0][0].totals

    def _note(self, tally: LessonTally) -> None:
        """Rounds in which it only watched have no place on the curve."""
        if wins := win_share(tally.learner.win):
            games, vetoes = self.done * ROUND, ratio(tally.vetoes)
            margin = mean(tally.learner.margin, self.curriculum.table_rules.players - 1)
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


def _haste(rule_set: RuleSet, known: RuleSet, cards: list[str]) -> Arrays:
    """By network and feature. The rows of changed cards and of their types learn fastest."""
    is_same_game = all(key.startswith("buildings") for key, _, _ in rule_set.differences(known))
    changed = [Names.of(rule_set).card(card) for card in cards]
    members = {"cards": changed, "types": [type_of(card) for card in changed]}
    haste = {
        name: np.full(layout.size, 1 if is_same_game else CHANGED_GAME)
        for name, layout in LAYOUTS.items()
    }
    for name, layout in LAYOUTS.items():
        for axis, block in layout.by_name(haste[name]):
            block[members.get(axis, [])] = CHANGED_CARD
    return haste
