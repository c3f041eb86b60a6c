"""A learned player for these rules, confirmed on deals that its training never saw."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import tomli_w

from highbohn_sim.analysis.adapt.lessons import LessonTally
from highbohn_sim.analysis.adapt.training import (
    ROUND,
    Training,
    begin_training,
    load_progress,
    save_progress,
)
from highbohn_sim.analysis.base import Analysis
from highbohn_sim.analysis.describing import fill_seats
from highbohn_sim.analysis.strategies.train import Figures, Options, Result, Stretch
from highbohn_sim.errors import InputError
from highbohn_sim.files import fold
from highbohn_sim.files.names import printable
from highbohn_sim.players.expert.weights import SUFFIX, Weights, pack, read_weights
from highbohn_sim.players.loading.loader import load_built_in, sure_name
from highbohn_sim.report.words import PERCENT, opponents
from highbohn_sim.runs.inputs import Inputs, strategy_warnings
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.job import fresh_seed
from highbohn_sim.simulation.outcomes import share_change, win_share
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sums import Totals
from highbohn_sim.stats.estimates import mean, ratio

GAMES, GAMES_TO_ADAPT = 60_000, 24_000
CONFIRMING = 0.05, 6_000  # the share of the games, and the most
STRETCHES, LONGEST_STRETCH = 20, 25  # on the curve, and in rounds; it can save only between two
SAVE_SECONDS = 10.0


class Train(Analysis):
    searches = True

    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.options, self.table_rules = options, inputs.table_rules(options)
        self.start = None if options.start is None else inputs.strategy(options.start)
        if self.start and self.start.kind != "learned" and fold(options.start or "") == "expert":
            self.start = inputs.strategy(sure_name("expert"))  # the user's namesake is of no use
        if self.start and self.start.kind != "learned":
            raise InputError(
                f"--from: {self.start.name} has learned nothing to go on from. "
                "Name expert or a player that train has saved, or leave it out."
            )
        named = inputs.strategies(options.against or ["balanced"])
        self.opponents = fill_seats(named, options.players)
        self.recipes = [*filter(None, [self.start]), *self.opponents]
        games = options.games or (GAMES_TO_ADAPT if self.start else GAMES)
        self.confirming = max(min(int(games * CONFIRMING[0]), CONFIRMING[1]), options.players)
        self.rounds = max((games - self.confirming * (2 if self.start else 1)) // ROUND, 1)
        self._folder: Path | None = None
        self._weights: Weights | None = None

    def warnings_of_players(self) -> Iterator[str]:
        """That the start has yet to learn these rules goes without saying."""
        yield from self.start.warnings if self.start else ()
        yield from strategy_warnings([(self.table_rules, self.opponents)])

    def use_folder(self, folder: Path, runner: Runner) -> None:
        if runner.plain:
            raise InputError("--debug is for strategies' own code, and far too slow to train with.")
        self._folder = folder

    def run(self, runner: Runner) -> Figures:
        players, seed, plays_itself = (
            self.table_rules.players,
            self.options.seed,
            not self.options.against,
        )
        training = begin_training(
            self.table_rules, self.start, self.opponents, plays_itself, seed, self.rounds
        )
        curve = self._train(runner, training)
        player = training.player()
        self._weights = player.weights
        assert player.weights
        contenders = [player, *filter(None, [self.start])]
        job = duel_job(
            self.table_rules,
            fresh_seed(self.options.seed, "confirmation"),
            contenders,
            self.opponents,
        )
        runner.begin("Confirming on fresh deals", self.confirming * len(contenders))
        played = runner.play_one(job, self.confirming)
        tally = played.totals.read(DuelTally)
        return {
            "games": training.done * ROUND + played.games * len(contenders),
            "start": self.start.name if self.start else None,
            "against": [recipe.name for recipe in self.opponents],
            "self_play": training.plays_itself,
            "curve": curve,
            "weights": player.weights.digest,
            "win_share": win_share(tally.contenders[0].win),
            "margin": mean(tally.contenders[0].lead, players - 1),
            "score": mean(tally.contenders[0].score),
            "difference": share_change(tally.difference.win),
        }

    def _train(self, runner: Runner, training: Training) -> list[Stretch]:
        curve = load_progress(self._folder, training) if self._folder else []
        runner.begin("Training", self.rounds * ROUND, training.done * ROUND)
        stretch = min(-(-self.rounds // STRETCHES), LONGEST_STRETCH)
        saved_at, so_far = time.monotonic(), Totals()
        while training.done < self.rounds and not runner.stopped:
            so_far += training.play_round(runner)
            if not runner.stopped and (
                training.done % stretch == 0 or training.done == self.rounds
            ):
                curve += self._describe(so_far, training.done)
                so_far = Totals()
                if self._folder and (
                    time.monotonic() - saved_at > SAVE_SECONDS or training.done == self.rounds
                ):
                    save_progress(self._folder, training, curve)
                    runner.save()
                    saved_at = time.monotonic()
        return curve

    def _describe(self, totals: Totals, rounds: int) -> list[Stretch]:
        """Nothing for rounds in which it only watched."""
        tally = totals.read(LessonTally)
        stretch: Stretch = {
            "games": rounds * ROUND,
            "win_share": win_share(tally.learner.win),
            "margin": mean(tally.learner.lead, self.table_rules.players - 1),
            "vetoes": ratio(tally.vetoes),
        }
        return [stretch] if stretch["win_share"] else []

    def saved_files(self, record: Result, path: Path) -> dict[Path, bytes]:
        assert self._folder
        assert Options.saves
        kept = (self._folder / Options.saves.name).with_suffix(SUFFIX)
        weights = replace(self._weights or read_weights(kept), made_by=record["reproduce"])
        beside, rules = path.with_suffix(SUFFIX), self.table_rules
        content = {
            "extends": sure_name("expert"),
            "weights": beside.name,
            "idea": printable(
                f"The expert, trained for {rules.rule_set.name} with {rules.players} players."
            ),
        }
        usual = load_built_in("expert").params
        own = {name: self.start.params[name] for name in usual} if self.start else usual
        comments = (
            f"Made by: {record['reproduce']}",
            f"On fresh deals it won {PERCENT.phrase(record['win_share'])} "
            f"against {opponents(record['against'])}.",
        )
        text = "".join(f"# {printable(line)}\n" for line in comments)
        text += tomli_w.dumps(content | ({} if own == usual else {"params": own}))
        return {beside: pack(weights), path: text.encode()}
