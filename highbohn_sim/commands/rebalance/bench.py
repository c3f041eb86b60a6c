"""Every measurement that the search makes. All editions play the same deals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from highbohn_sim.commands.balance.budgets import GLANCE, Effort, effort_for
from highbohn_sim.commands.balance.judging import Trial, judge_cards, play_grants
from highbohn_sim.commands.balance.limits import Limits
from highbohn_sim.commands.balance.result import Judgement
from highbohn_sim.commands.rebalance.edition import Edition
from highbohn_sim.commands.rebalance.faults import Room, drifts, room_of
from highbohn_sim.commands.rebalance.options import Options
from highbohn_sim.commands.shared.figures import TableFigures
from highbohn_sim.commands.shared.table import describe_game, describe_health
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.runner.batches.table import TableTally
from highbohn_sim.runner.batches.values import ValueTally
from highbohn_sim.runner.job import table_job
from highbohn_sim.runner.runner import Runner

SLOWER = 4  # a slow player gets so many times fewer games
DRIFT_GAMES = 3_000
DRIFT_USED = 0.9  # of what is allowed, so that fresh deals bear it out

Cards = dict[str, Judgement]


class Count:
    """The games behind the figures. Those that are asked for again count once."""

    def __init__(self) -> None:
        self._games: dict[object, int] = {}

    def note(self, what: object, games: int) -> None:
        self._games[what] = max(games, self._games.get(what, 0))

    @property
    def games(self) -> int:
        return sum(self._games.values())


@dataclass
class Bench:
    runner: Runner
    options: Options
    recipe: Recipe
    seed: int
    count: Count

    def games(self, usual: int, in_full: bool = False) -> int:
        usual //= 1 if in_full or self.recipe.kind == "heuristic" else SLOWER
        return min(usual, self.options.games or usual)

    @property
    def limits(self) -> Limits:
        return self.options.limits

    def trial(self, edition: Edition, cards: Sequence[str]) -> Trial:
        effort = effort_for(self.recipe).for_verdicts_alone().within(self.options.games)
        return Trial(edition.table_rules, self.recipe, self.seed, cards, self.limits, effort, False)

    def judge(self, edition: Edition, cards: Sequence[str], task: str) -> Cards:
        return self._hold(self.trial(edition, cards), task)

    def glance(
        self, edition: Edition, cards: Sequence[str], games: int, task: str, with_grants: bool
    ) -> Cards:
        """So many games, decided or not. Only `with_grants` can a cheaper card beat one."""
        trial, games = self.trial(edition, cards), self.games(games)
        effort = Effort(min(GLANCE, games), games, games, trial.effort.grant_games)
        trial = replace(trial, effort=effort)
        grants = play_grants(self.runner, trial, cards if with_grants else [])
        return self._hold(trial, task, grants.totals.read(ValueTally))

    def _hold(self, trial: Trial, task: str, grants: ValueTally | None = None) -> Cards:
        verdicts = judge_cards(self.runner, trial, task, grants)
        self.count.note((trial.table_rules.key, *trial.cards), verdicts.games)
        return verdicts.cards

    def room(self, edition: Edition, card: Judgement) -> Room:
        return room_of(card, not edition.rule_set.buildings[card["card"]].is_blank, self.limits)

    def table(self, edition: Edition, games: int, task: str, in_full: bool = False) -> TableFigures:
        table_rules, games = edition.table_rules, self.games(games, in_full)
        self.runner.begin(task, games)
        job = table_job(table_rules, self.seed, [self.recipe])
        played = self.runner.play_one(job, games)
        self.count.note(job.key, played.games)
        tally = played.totals.read(TableTally)
        return {
            "game": describe_game(tally, table_rules.rule_set),
            "health": describe_health(tally, table_rules, self.options.seat_tolerance),
        }

    def has_room_for(self, edition: Edition) -> bool:
        return self.options.max_edits is None or len(edition.changes) <= self.options.max_edits

    def is_recognisable(self, edition: Edition) -> bool:
        before, after = (
            self.table(each, DRIFT_GAMES, "Checking the game")["game"]
            for each in (Edition(edition.start), edition)
        )
        most = DRIFT_USED * self.options.max_drift
        return all(abs(drift) <= most for _, drift in drifts(before, after))
