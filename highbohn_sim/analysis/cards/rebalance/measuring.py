"""Measuring editions on the same deals: how far a card is from fair, and how far the game moves."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from highbohn_sim.analysis.cards.budgets import GLANCE, Effort, effort_for
from highbohn_sim.analysis.cards.judging import Trial, judge_cards, play_grants
from highbohn_sim.analysis.cards.options import Limits
from highbohn_sim.analysis.cards.rebalance import Options
from highbohn_sim.analysis.cards.rebalance.edits import STRONGER, WEAKER, Edition
from highbohn_sim.analysis.cards.results import Judgement
from highbohn_sim.analysis.cards.values import ValueTally
from highbohn_sim.analysis.cards.verdicts import BAD, FAIR
from highbohn_sim.analysis.describing import describe_game, describe_health
from highbohn_sim.analysis.statistics import GameFigures, TableFigures
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.games import TableTally, table_job
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.stats.estimates import Estimate

AIM = 0.2  # thalers inside every limit, since a card at the edge often fails on fresh deals
EDGE = 0.05  # so near to a limit, a verdict is a toss of a coin
FAULT = 0.5  # what being over a limit counts, beside the distance
SHARE = 4  # thalers that a whole share of the games counts as
KEPT_REACH = 0.5  # by an edited card


class Room(NamedTuple):
    thalers: float  # to the nearest limit; negative beyond it
    way: int  # in which the card would get more

    @property
    def fault(self) -> float:
        beyond = min(max((EDGE - self.thalers) / (2 * EDGE), 0), 1)
        return max(AIM - self.thalers, 0) + FAULT * beyond


def room_of(card: Judgement, has_text: bool, limits: Limits) -> Room:
    """From the estimates alone, so it ranks candidates long before their verdicts are sure."""
    reach = Room(SHARE * _over(card["reach"], limits.min_reach), STRONGER)
    if reach.thalers < 0:
        return reach
    chance, is_seldom = card["chance"], card["seldom_bought"]
    gains = [chance["gain"]] if is_seldom else [card["purchase"]["margin"]]
    gains.append(card["last_round"]["purchase"]["margin"])
    stakes = [card["stake"], *([chance["stake"]] if is_seldom else [])]
    text = chance["text"] if is_seldom else card["ability"]["margin"]
    wanted = SHARE * _over(card["pick_rate"], limits.min_pick_rate)
    if is_seldom:
        wanted = max(wanted, _over(chance["gain"], limits.min_text))
    return min(
        reach,
        Room(wanted, STRONGER),
        Room(_over(text, limits.min_text) if has_text else math.inf, STRONGER),
        Room(-EDGE if card["beaten_by"] else math.inf, STRONGER),
        *(Room(limits.max_stake - stake.value, WEAKER) for stake in stakes if stake),
        # A gain may rest on a handful of purchases, so only what is sure of it counts.
        *(Room(limits.max_gain + AIM - gain.low, WEAKER) for gain in gains if gain),
    )


def _over(figure: Estimate | None, limit: float) -> float:
    return figure.value - limit if figure else math.inf


def needs_mending(card: Judgement, room: Room, with_edge: bool) -> bool:
    return card["verdict"] in BAD or (with_edge and card["verdict"] == FAIR and room.thalers < EDGE)


def keeps_reach(before: Judgement, after: Judgement) -> bool:
    old, new = before["reach"], after["reach"]
    return not (old and new) or new.value >= KEPT_REACH * old.value


def drifts(before: GameFigures, after: GameFigures) -> Iterator[tuple[str, float]]:
    """The change in each figure that makes the game recognisable, as a share of what it was."""
    for name in "turns", "trades", "score":
        old, new = before[name], after[name]
        if old and new and old.value:
            yield name, (new.value - old.value) / abs(old.value)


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
