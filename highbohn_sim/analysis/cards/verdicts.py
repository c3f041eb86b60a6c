"""From a card's counts to its verdict, and to what must be measured while that is in doubt."""

import functools
import operator
from collections.abc import Iterator
from dataclasses import dataclass, replace

from highbohn_sim.analysis.cards import Agreement, Judged, Judgement, Limits, Reason
from highbohn_sim.analysis.cards.stakes import THIRDS, Ask, CardStakes
from highbohn_sim.simulation.sums import Sum
from highbohn_sim.stats.estimates import SPREAD, Estimate, simultaneous
from highbohn_sim.stats.limits import Side, mean_side, rough_share_side, share_side

STRONG, WEAK, BEATEN = "too strong", "too weak", "beaten by a cheaper card"
OUT_OF_REACH, FAIR, UNCLEAR = "out of reach", "fair", "too little data"
BAD = (STRONG, WEAK, BEATEN, OUT_OF_REACH)

SELDOM = 0.02  # of the games; rarer purchases are too few to measure
TESTS = 12  # that one card can face
LAST_ROUND_SPREAD = 1.0  # thalers, since little is left to luck by then


@dataclass(frozen=True)
class Answer:
    """The answer to a question about a card. Until it is sure, `holds` is the best guess."""

    holds: bool
    is_sure: bool = True
    is_borderline: bool = False
    needs: int = 0  # the experiments that would make it sure; a share needs only games

    @classmethod
    def of(cls, side: Side, needs: int = 0) -> "Answer":
        return cls(side.is_over, side.is_sure, side.is_borderline, 0 if side.is_sure else needs)

    def __invert__(self) -> "Answer":
        return replace(self, holds=not self.holds)

    def __and__(self, other: "Answer") -> "Answer":
        """Where the first seems not to hold, the second is not worth measuring."""
        if ruled_out := [each for each in (self, other) if each.is_sure and not each.holds]:
            return min(ruled_out, key=lambda each: each.is_borderline)
        return Answer(
            self.holds and other.holds,
            self.is_sure and other.is_sure,
            self.is_borderline or other.is_borderline,
            self.needs | (other.needs if self.holds else 0),
        )

    def __or__(self, other: "Answer") -> "Answer":
        return ~(~self & ~other)


@dataclass(frozen=True)
class Decision:
    verdict: str
    reason: Reason | None = None
    is_borderline: bool = False
    needs: int = 0


class CardTests:
    """All the tests of one card. They hold at every look, and for `cards` cards at once."""

    def __init__(
        self, counts: CardStakes, has_ability: bool, limits: Limits, players: int, cards: int
    ) -> None:
        self.counts, self._has_ability, self._limits = counts, has_ability, limits
        self._others, self._alpha = players - 1, simultaneous(cards * TESTS)
        self.is_neglected = ~self._is_often(counts.picked, limits.min_pick_rate, zones=2)
        self._is_bought_in_play = self._is_often(counts.bought_in_play)
        self.is_seldom_bought = self.is_neglected | ~self._is_bought_in_play
        self._pays_at_a_chance = self._is_over(
            counts.chance_gain.margin, limits.min_text, Ask.CHANCE_GAIN
        )
        self.is_misplayed = self.is_neglected & self._pays_at_a_chance

    def decide(self, is_beaten: bool = False) -> Decision:
        """The first verdict that applies, once all before it are ruled out."""
        is_sure, is_borderline, needs = True, False, 0
        found = Decision(BEATEN, "cheaper card") if is_beaten else Decision(FAIR)
        for verdict, reasons in self._faults():
            answer = functools.reduce(operator.or_, reasons.values())
            is_sure, needs = is_sure and answer.is_sure, needs | answer.needs
            is_borderline |= answer.is_borderline
            if answer.holds:
                alike = (why for why, each in reasons.items() if each == answer)
                found = Decision(verdict, next(alike, None))
                break
        if not is_sure:
            return Decision(UNCLEAR, needs=needs)
        return replace(found, is_borderline=is_borderline)

    def _faults(self) -> Iterator[tuple[str, dict[Reason, Answer]]]:
        counts, limits, seldom = self.counts, self._limits, self.is_seldom_bought
        reach = share_side(counts.reach, limits.min_reach, limits.reach_zone, self._alpha)
        yield OUT_OF_REACH, {"reach": ~Answer.of(reach)}

        most, last = limits.max_gain, counts.gain.by_stage[THIRDS].margin
        gain = self._is_over(counts.gain.in_play.margin, most, Ask.GAIN)
        last_gain = self._is_over(last, most, Ask.GAIN, LAST_ROUND_SPREAD)
        chance_stake = self._is_over(counts.chance_stake, limits.max_stake, Ask.CHANCE_GAIN)
        chance_gain = self._is_over(counts.chance_gain.margin, most, Ask.CHANCE_GAIN)
        strong: dict[Reason, Answer] = {
            "stake": self._is_over(counts.stake, limits.max_stake, Ask.GAIN),
            "gain": self._is_bought_in_play & gain,
            "last round": self._is_often(counts.bought_last) & last_gain,
            "stake at a chance": seldom & chance_stake,
            "gain at a chance": seldom & chance_gain,
        }
        yield STRONG, strong

        text = self._is_over(counts.text.in_play.margin, limits.min_text, Ask.TEXT)
        chance_text = self._is_over(counts.chance_text.margin, limits.min_text, Ask.CHANCE_TEXT)
        weak: dict[Reason, Answer] = {
            "text": Answer(self._has_ability) & ~seldom & ~text,
            "text at a chance": Answer(self._has_ability) & seldom & ~chance_text,
            "pick rate": self.is_neglected & ~self._pays_at_a_chance,
        }
        yield WEAK, weak

    def _is_over(self, leads: Sum, limit: float, needs: int, spread: float = SPREAD) -> Answer:
        side = mean_side(leads, self._others, limit, self._limits.zone, self._alpha, spread)
        return Answer.of(side, needs)

    def _is_often(self, games: Sum, limit: float = SELDOM, zones: int = 1) -> Answer:
        zone = zones * self._limits.reach_zone
        return Answer.of(rough_share_side(games, limit, zone, self._alpha))


def agreement(one: Judged, other: Judged) -> Agreement | None:
    """Whether two players' verdicts on a card agree. None while either is undecided.

    For a borderline card either verdict is right, so it contradicts nobody.
    """
    if UNCLEAR in (one["verdict"], other["verdict"]):
        return None
    is_close = one["borderline"] or other["borderline"]
    return "agreed" if is_close or one["verdict"] == other["verdict"] else "depends on skill"


def stake_of(card: Judgement) -> Estimate | None:
    """This and the next two give the figure that the card was judged by."""
    return card["chance"]["stake"] if card["reason"] == "stake at a chance" else card["stake"]


def gain_of(card: Judgement) -> Estimate | None:
    if card["reason"] == "last round":
        return card["last_round"]["purchase"]["margin"]
    is_real = card["reason"] == "gain" or not card["seldom_bought"]
    return card["purchase"]["margin"] if is_real else card["chance"]["gain"]


def text_of(card: Judgement) -> Estimate | None:
    return card["chance"]["text"] if card["seldom_bought"] else card["ability"]["margin"]
