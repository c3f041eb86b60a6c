"""Measuring editions on the same deals: how far a card is from fair, and how far the game moves."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from highbohn_sim.adapt.adapting import adapted
from highbohn_sim.analysis.cards import Judgement, Limits
from highbohn_sim.analysis.cards.habits import edited_cards, with_habit
from highbohn_sim.analysis.cards.judging import (
    GLANCE,
    Effort,
    JudgingPlan,
    Verdicts,
    compare_with_cheaper,
    judge_at_best,
    judge_cards,
)
from highbohn_sim.analysis.cards.rebalance import Options
from highbohn_sim.analysis.cards.rebalance.edits import STRONGER, WEAKER, Edition
from highbohn_sim.analysis.cards.verdicts import gain_of, stake_of, text_of
from highbohn_sim.analysis.describing import describe_table
from highbohn_sim.analysis.results import GameFigures, TableFigures
from highbohn_sim.players.loading.loader import load_built_in
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.games import TableTally, table_job
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.stats.estimates import Estimate

AIM = 0.2  # thalers inside every limit, since a card at the edge often fails on fresh deals
EDGE = 0.05  # so near to a limit, a verdict is a toss of a coin
FAULT = 0.5  # what being over a limit counts, beside the distance
SHARE = 4  # thalers that a whole share of the games counts as
KEPT_REACH = 0.5  # by an edited card
MOSTLY = 0.5
SEAT_GAMES = 60_000  # to confirm the seats with a heuristic
DRIFT_GAMES = 3_000
DRIFT_USED = 0.9  # of what is allowed, so that fresh deals bear it out

Cards = dict[str, Judgement]


class Slack(NamedTuple):
    """How far a card is inside the limits."""

    thalers: float  # to the nearest limit; negative beyond it
    way: int  # in which the card would get more

    @property
    def fault(self) -> float:
        beyond = min(max((EDGE - self.thalers) / (2 * EDGE), 0), 1)
        return max(AIM - self.thalers, 0) + FAULT * beyond


@dataclass
class EditJudge:
    """Measures editions with one player, all on the same deals."""

    runner: Runner
    options: Options
    start: Recipe
    seed: int
    adapting_seed: int = 0
    # The games behind the figures. Those that are asked for again count once.
    played: dict[object, int] = field(default_factory=dict)
    at_first: Cards = field(default_factory=dict)  # of which an edit must leave enough
    own_limits: dict[str, Limits] = field(default_factory=dict)  # by card, if not the usual ones

    def __post_init__(self) -> None:
        self.recipe = self.start

    def adapt_to(self, edition: Edition) -> None:
        """A learned player is trained for the edition. Any other reads its cards as it is."""
        seed = self.adapting_seed * bool(edition.changes)
        cards_alone = edition.without(*edition.seat_keys)  # since seat rules need no adapting
        self.recipe = adapted(self.runner, self.start, cards_alone.table_rules, seed=seed)

    @cached_property
    def quick(self) -> "EditJudge":
        """One whose player is a heuristic, for what any player sees alike."""
        is_quick = self.start.kind == "heuristic"
        return self if is_quick else replace(self, start=load_built_in("balanced"))

    def screener(self, edition: Edition, judged: Cards, games: int, task: str) -> "EditJudge":
        """A quick one, whose limits stand to its figures as the real ones do to those `judged`."""
        if self.quick is self:
            return self
        own, limits = (
            self.quick.glance(edition, [*judged], games, task, False),
            self.limits(edition),
        )
        moved = {name: _moved(limits, card, own[name]) for name, card in judged.items()}
        return replace(self.quick, at_first=own, own_limits=moved)

    def with_habit_for(self, edition: Edition, card: Judgement) -> "EditJudge":
        """The card's edits are measured as the card itself was."""
        if not card["habit"]:
            return self
        return replace(
            self, start=with_habit(self.recipe, edition.rule_set, card["card"], card["habit"])
        )

    def limits(self, edition: Edition) -> Limits:
        return self.options.limits_at(edition.start)

    def games(self, usual: int) -> int:
        """This player's part of the games that a heuristic would get."""
        own = max(usual * usual_games("rebalance", [self.recipe]) // SEAT_GAMES, 1)
        return min(own, self.options.games or own)

    def plan(self, edition: Edition, cards: Sequence[str]) -> JudgingPlan:
        limits = self.limits(edition)
        effort = Effort.usual(self.recipe).for_verdicts_alone().within(self.options.games)
        return JudgingPlan(edition.table_rules, self.recipe, self.seed, cards, limits, effort)

    def judge(self, edition: Edition, cards: Sequence[str], task: str) -> Cards:
        """Habits for the search's own edits wait for the confirmation, to save time."""
        plan, edited = self.plan(edition, cards), edited_cards(edition.start.rule_set)
        return self._counted(plan, judge_at_best(self.runner, plan, task, edited=edited))

    def glance(
        self, edition: Edition, cards: Sequence[str], games: int, task: str, with_grants: bool
    ) -> Cards:
        """Play so many games, decided or not. Only `with_grants` can a cheaper card beat one."""
        plan, games = self.plan(edition, cards), self.games(games)
        effort = Effort(min(GLANCE, games), games, games, plan.effort.grant_games)
        grants = compare_with_cheaper(self.runner, plan, cards if with_grants else [])
        return self._counted(
            plan, judge_cards(self.runner, replace(plan, effort=effort), task, grants)
        )

    def table(self, edition: Edition, games: int, task: str) -> TableFigures:
        table_rules = edition.table_rules
        self.runner.progress.begin(task, games)
        job = table_job(table_rules, self.seed, [self.recipe])
        played = self.runner.play_one(job, games)
        self._count(job.key, played.games)
        tally = played.totals.read(TableTally)
        return describe_table(tally, table_rules, self.options.seat_tolerance)

    def has_room_for(self, edition: Edition) -> bool:
        return self.options.max_edits is None or len(edition.changes) <= self.options.max_edits

    def is_recognisable(self, edition: Edition) -> bool:
        before, after = (
            self.quick.table(each, self.quick.games(DRIFT_GAMES), "Checking the game")["game"]
            for each in (Edition(edition.start), edition)
        )
        most = DRIFT_USED * self.options.max_drift
        return all(abs(drift) <= most for _, drift in drifts(before, after))

    def slack(self, edition: Edition, card: Judgement) -> Slack:
        """It goes by the estimates alone, to rank candidates long before any verdict is sure."""
        limits = self.own_limits.get(card["card"]) or self.limits(edition)
        chance, is_seldom = card["chance"], card["seldom_bought"]
        reach = Slack(SHARE * _over(card["reach"], limits.min_reach), STRONGER)
        if reach.thalers < 0:
            return reach
        gain = chance["gain"] if is_seldom else card["purchase"]["margin"]
        gains = gain, card["last_round"]["purchase"]["margin"]
        stakes = card["stake"], chance["stake"] if is_seldom else None
        ability = None if edition.rule_set.buildings[card["card"]].is_blank else text_of(card)
        wanted = SHARE * _over(card["pick_rate"], limits.min_pick_rate)
        if is_seldom:
            wanted = max(wanted, _over(chance["gain"], limits.min_text))
        return min(
            reach,
            Slack(wanted, STRONGER),
            Slack(_over(ability, limits.min_text), STRONGER),
            Slack(-EDGE if card["beaten_by"] else math.inf, STRONGER),
            *(Slack(limits.max_stake - stake.value, WEAKER) for stake in stakes if stake),
            # A gain may rest on a handful of purchases, so only what is sure of it counts.
            *(Slack(limits.max_gain + AIM - gain.low, WEAKER) for gain in gains if gain),
        )

    def _counted(self, plan: JudgingPlan, verdicts: Verdicts) -> Cards:
        self._count((plan.table_rules.key, *plan.cards), verdicts.games)
        return verdicts.cards

    def _count(self, what: object, games: int) -> None:
        self.played[what] = max(games, self.played.get(what, 0))


def _moved(limits: Limits, judged: Judgement, quick: Judgement) -> Limits:
    """A stake moves in proportion, since it is a gain times the purchases."""

    def gap(read: Callable[[Judgement], Estimate | None]) -> float:
        real, own = read(judged), read(quick)
        return own.value - real.value if real and own else 0

    real = max(stake.value if (stake := stake_of(judged)) else 0, limits.max_stake / 2, AIM)
    return replace(
        limits,
        max_stake=limits.max_stake * max(1 + gap(stake_of) / real, AIM),
        max_gain=limits.max_gain + gap(gain_of),
        min_text=limits.min_text + gap(text_of),
    )


def ailment(before: Judgement, after: Judgement) -> str | None:
    """What has made an edited card less of a card, if anything has."""
    old, new = before["reach"], after["reach"]
    if old and new and new.value < KEPT_REACH * old.value:
        return "has lost more than half of its reach"
    old, new = before["acts"], after["acts"]
    if old and new and new.value <= MOSTLY < old.low:
        return "no longer acts in most of its owners' games"
    return None


def drifts(before: GameFigures, after: GameFigures) -> Iterator[tuple[str, float]]:
    """The change in each figure that makes the game recognisable, as a share of what it was."""
    for name in "turns", "trades", "score":
        old, new = before[name], after[name]
        if old and new and old.value:
            yield name, (new.value - old.value) / abs(old.value)


def _over(figure: Estimate | None, limit: float) -> float:
    return figure.value - limit if figure else math.inf
