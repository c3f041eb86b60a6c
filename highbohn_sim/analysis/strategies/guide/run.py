"""Searching for the rules of thumb, and measuring the finished list on fresh deals."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from highbohn_sim.analysis.base import Analysis
from highbohn_sim.analysis.strategies.guide import Figures, MeasuredRule, Options, Result, Standing
from highbohn_sim.analysis.strategies.guide.examples import example_of
from highbohn_sim.analysis.strategies.guide.report import strategy_file
from highbohn_sim.analysis.strategies.guide.search import SEARCH_GAMES, Guide, GuideSearch, without
from highbohn_sim.players.beginner.thumb_rules import BASICS
from highbohn_sim.players.loading.loader import sure_name, with_rules
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.budgets import cost_of, usual_games, work_of
from highbohn_sim.simulation.duels import DuelTally, games_of, play_duels
from highbohn_sim.simulation.job import fresh_seed
from highbohn_sim.simulation.outcomes import win_share
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.stats.estimates import mean

RIVALS = "beginner", "balanced", "expert"
SEARCHING = 0.85  # of the time


class GuideAnalysis(Analysis):
    searches = True

    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.options, self.table_rules = options, inputs.table_rules(options)
        self.recipes = inputs.strategies(list(map(sure_name, RIVALS)), self.table_rules)
        self._beginner, self._balanced, _ = self.recipes
        self.games = options.games or usual_games("guide", [self._balanced])
        self._seed = fresh_seed(options.seed, "measuring")
        self._played = 0

    @property
    def work(self) -> float:
        return work_of(SEARCH_GAMES * self.games / SEARCHING, [self._balanced])

    def run(self, runner: Runner) -> Figures:
        table, others = self.table_rules, self.table_rules.players - 1
        search = GuideSearch(
            runner, table, self._beginner, self._balanced, self.options.seed, self.games
        )
        with runner.progress.part(SEARCHING):
            guide = search.find(self.options.max_rules)
        runner.progress.until(1)
        runner.progress.begin("Measuring on fresh deals", self.games * (4 * len(guide) + 4))
        against: dict[str, Standing] = {}
        for name, rival in zip(RIVALS, self.recipes, strict=True):
            (tally,) = self._duels(runner, [[guide]], rival)
            own = tally.contenders[0]
            against[name] = {"win_share": win_share(own.win), "margin": mean(own.margin, others)}
        (start,) = self._duels(runner, [[()]], self._balanced)
        rules = list(self._measured(runner, guide))
        return {
            "games": search.played + self._played,
            "basics": BASICS,
            "beginner_margin": mean(start.contenders[0].margin, others),
            "rules_of_thumb": rules,
            "against": against,
        }

    def saved_files(self, record: Result, path: Path) -> dict[Path, bytes]:
        return {path: strategy_file(record).encode()}

    def _measured(self, runner: Runner, guide: Guide) -> Iterator[MeasuredRule]:
        table, others, rival = self.table_rules, self.table_rules.players - 1, self._balanced
        added = self._duels(runner, [[guide[: n + 1], guide[:n]] for n in range(len(guide))], rival)
        left_out = self._duels(runner, [[guide, without(guide, rule)] for rule in guide], rival)
        for rule, addition, omission in zip(guide, added, left_out, strict=True):
            players = (with_rules(self._beginner, each) for each in (guide, without(guide, rule)))
            yield {
                "text": rule.sentence,
                "topic": rule.code.kind.topic,
                "entry": rule.model_dump(exclude_none=True),
                "gain": mean(addition.difference.margin, others),
                "loss_without": mean(omission.difference.margin, others),
                "margin": mean(addition.contenders[0].margin, others),
                "example": None
                if runner.stopped
                else example_of(table, next(players), next(players), rival, self._seed),
            }

    def _duels(
        self, runner: Runner, duels: Sequence[Sequence[Guide]], rival: Recipe
    ) -> list[DuelTally]:
        """Each is of one follower, or of two on the same deals."""
        table, games = self.table_rules, max(int(self.games / cost_of(rival)), 1)
        followers = ([with_rules(self._beginner, guide) for guide in duel] for duel in duels)
        rivals = [rival] * (table.players - 1)
        tallies = play_duels(runner, table, self._seed, followers, rivals, games)
        self._played += games_of(tallies)
        return tallies
