"""The search for an edition: racing each faulty card's edits, and evening out the seats."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from highbohn_sim.analysis.cards import Judgement
from highbohn_sim.analysis.cards.rebalance import Alternative
from highbohn_sim.analysis.cards.rebalance.edits import (
    HAND,
    HANDICAP,
    Edition,
    SeatRule,
    candidates,
)
from highbohn_sim.analysis.cards.rebalance.measuring import (
    EDGE,
    Cards,
    EditJudge,
    Slack,
    ailment,
)
from highbohn_sim.analysis.cards.verdicts import BAD, BEATEN, FAIR, stake_of
from highbohn_sim.analysis.describing import POINT
from highbohn_sim.errors import InputError
from highbohn_sim.files import dotted
from highbohn_sim.game.rules.parts import type_of
from highbohn_sim.simulation.sequential import Heat, race
from highbohn_sim.stats.estimates import Estimate, exact

# Each is a list of shares of the time. There are two passes, since a seat rule can move a card's
# verdict, and mending that card the seats.
PASSES = 7, 1
ROUNDS = 10, 5, 3, 2, 1  # over the cards, in one pass
# The first heat measures only the card itself, and the others its whole type. A quick player
# screens the edits, and the judge plays only the last heat.
HEATS = Heat("heat 1", 1_500), Heat("heat 2", 3_000, 6), Heat("heat 3", 6_000, 3)
FINAL = HEATS[-1]
MOST_MENDS = 3  # that are offered for a card
BUILT_ON = 3  # edits that get a second one, if none mends the card alone
LATER = 0.5  # the weight of a fault in another card, if that can be mended in its turn

TRYING, CHECKING = 12_000, 40_000  # games, for a seat rule
SEAT_AIM = 0.6  # of the tolerance, which leaves room for the interval on fresh deals
MOST_STEPS = 8  # in tuning one seat rule


def find_edition(
    evaluator: EditJudge, edition: Edition, cards: Sequence[str], levers: Collection[str]
) -> tuple[Edition, int, list[Alternative]]:
    """Return the best edition that is found from this one, how many were tried, and the mends."""
    card_search, seat_search = CardSearch(evaluator, cards, levers), SeatSearch(evaluator)
    progress = evaluator.runner.progress
    for _ in progress.parts(PASSES):
        with progress.part(0.8 if "seats" in levers else 1):
            mended = card_search.mend_all(edition)
        if mended == edition and edition.changes:
            break
        with progress.part(1):
            edition = seat_search.even_out(mended) if "seats" in levers else mended
        if edition == mended:
            break
    return (
        edition,
        len(card_search.tried | seat_search.tried),
        [*chain(*card_search.mends.values())],
    )


class Candidate(NamedTuple):
    edition: Edition
    slack: Slack  # of the card that is being mended
    score: float  # faults and edits together, so lower is better
    cards: Cards  # that card, and any others of its type


@dataclass
class CardSearch:
    """Mends faulty cards one at a time, each with the edits that win its race."""

    evaluator: EditJudge
    cards: Sequence[str]
    levers: Collection[str]
    tried: set[str] = field(default_factory=set)
    mends: dict[str, list[Alternative]] = field(default_factory=dict)  # by card, the best first
    _raced: set[str] = field(default_factory=set)
    _round: int = 0

    def mend_all(self, start: Edition) -> Edition:
        edition = start
        for _ in self.evaluator.runner.progress.parts(ROUNDS if self.cards else ()):
            before, edition = edition, self._play_round(edition)
            if edition == before:
                break
        return edition if edition == start else self._take_back(edition)

    def _play_round(self, edition: Edition) -> Edition:
        """The worst card goes first, and each race starts from the edits made so far."""
        self._round += 1
        evaluator, task = self.evaluator, f"Round {self._round}"
        progress = evaluator.runner.progress
        with progress.part(0.1):
            evaluator.adapt_to(edition)
        with progress.part(0.25):
            cards = evaluator.judge(edition, self.cards, f"{task}: judging cards")
        evaluator.at_first = evaluator.at_first or cards
        slack = {name: evaluator.slack(edition, card).thalers for name, card in cards.items()}
        # A fair edition stays as it is, however near to a limit.
        with_edge = bool(edition.changes) or any(c["verdict"] in BAD for c in cards.values())
        faulty = [
            name
            for name in sorted(cards, key=slack.__getitem__)
            if cards[name]["verdict"] in BAD
            or (with_edge and cards[name]["verdict"] == FAIR and slack[name] < EDGE)
        ]
        with progress.part(1):
            for name in (faulty[number] for number in progress.parts([1] * len(faulty))):
                # While its type stays as it is, a card's race would end as it did.
                of_type = (edition.rule_set.buildings[each] for each in _type_of(edition, name))
                if (state := repr([name, *of_type])) not in self._raced:
                    self._raced.add(state)
                    edition = self._mend(edition, cards[name], f"{task}: mending {name}")
        return edition

    def _mend(self, edition: Edition, judged: Judgement, task: str) -> Edition:
        """The edition with the best edits of this card, or as it is if none helps."""
        card, is_beaten = judged["card"], judged["verdict"] == BEATEN
        judge = self.evaluator.with_habit_for(edition, judged)
        judge.runner.progress.until(0.2)
        now = self._measure(judge, edition, card, FINAL, task, is_beaten)
        if not now or not now.slack.fault or judge.runner.stopped:
            return edition
        players = judge.screener(edition, now.cards, FINAL.games, task), judge
        with judge.runner.progress.part(0.8):
            first, finalists = self._race(
                players, self._next_to([now], card), card, is_beaten, task
            )
        if not any(each.slack.thalers >= EDGE and each.score < now.score for each in finalists):
            by_keys = {frozenset(each.edition.changes): each for each in reversed(first)}
            starts = _best(by_keys.values())[:BUILT_ON]
            seen = {each.edition.table_rules.key for each in (now, *first)}
            seconds = [e for e in self._next_to(starts, card) if e.table_rules.key not in seen]
            with judge.runner.progress.part(1):
                task += " with two edits"
                finalists += self._race(players, seconds, card, is_beaten, task)[1]
        mends = [each for each in _best(finalists) if each.slack.thalers >= 0]
        self.mends[card] = [_alternative(each, card) for each in mends[:MOST_MENDS]]
        return edition if judge.runner.stopped else _best([now, *finalists])[0].edition

    def _take_back(self, edition: Edition) -> Edition:
        """Without each edit that no longer earns its cost, now that the others are made."""
        for card in edition.rule_set.buildings:
            keys, task = edition.keys_of(card), f"Trying {card} with fewer edits"
            # A lone edit in its type has won a race against the card as it was.
            if not keys or sum(len(edition.keys_of(each)) for each in _type_of(edition, card)) < 2:
                continue
            judge = self.evaluator.with_habit_for(edition, self.evaluator.at_first[card])
            tries = [edition, *(edition.without(key) for key in keys)]
            tries += [edition.without(*keys)] if keys[1:] else []
            measured = _best(
                self._measure(judge, each, card, FINAL, task, later=1) for each in tries
            )
            best = next(self._recognisable(measured), edition)
            edition = edition if judge.runner.stopped else best
        return edition

    def _next_to(self, starts: Iterable[Candidate], card: str) -> list[Edition]:
        found = {
            each.table_rules.key: each
            for start in starts
            for each in candidates(start.edition, card, start.slack.way, self.levers)
            if self.evaluator.has_room_for(each)
        }
        self.tried.update(found)
        return list(found.values())

    def _race(
        self,
        players: tuple[EditJudge, EditJudge],
        editions: Sequence[Edition],
        card: str,
        is_beaten: bool,
        task: str,
    ) -> tuple[list[Candidate], list[Candidate]]:
        """The standings after the screener's first heat, and after the judge's last."""
        progress = self.evaluator.runner.progress

        def play(runners: list[Edition], heat: Heat) -> Iterator[Candidate | None]:
            for number, edition in enumerate(runners, 1):
                progress.until((HEATS.index(heat) + number / len(runners)) / len(HEATS))
                yield self._measure(players[heat is FINAL], edition, card, heat, task, is_beaten)

        def standing(heat: list[tuple[Edition, Candidate | None]]) -> list[Candidate]:
            return _best(result for _, result in heat)

        heats = race(editions, HEATS, play, lambda heat: self._recognisable(standing(heat)))
        return standing(heats[0]), standing(heats[-1])

    def _recognisable(self, ranked: Iterable[Candidate]) -> Iterator[Edition]:
        return filter(self.evaluator.is_recognisable, (each.edition for each in ranked))

    def _measure(
        self,
        player: EditJudge,
        edition: Edition,
        card: str,
        heat: Heat,
        task: str,
        is_beaten: bool = False,
        later: float = LATER,
    ) -> Candidate | None:
        """None for an edit that prices the card out of the game, or leaves it idle."""
        names = [card] if heat is HEATS[0] else _type_of(edition, card)
        with_grants = is_beaten or (player.recipe.kind == "heuristic" and heat is not HEATS[0])
        cards = player.glance(edition, names, heat.games, task, with_grants)
        if edition.keys_of(card) and ailment(player.at_first[card], cards[card]):
            return None
        slacks = {name: player.slack(edition, cards[name]) for name in names}
        faults = sum(
            slack.fault * (later if name != card and name in self.cards else 1)
            for name, slack in slacks.items()
        )
        return Candidate(edition, slacks[card], faults + edition.cost, cards)


def _alternative(candidate: Candidate, name: str) -> Alternative:
    card, keys = candidate.cards[name], set(map(dotted, candidate.edition.keys_of(name)))
    return {
        "card": name,
        "edits": [edit for edit in candidate.edition.edits() if edit["key"] in keys],
        "stake": stake_of(card),
        "reach": card["reach"],
        "uses": card["uses"],
    }


def _best(measured: Iterable[Candidate | None]) -> list[Candidate]:
    return sorted(filter(None, measured), key=lambda candidate: candidate.score)


def _type_of(edition: Edition, card: str) -> list[str]:
    """The cards of this one's type."""
    return [each for each in edition.rule_set.buildings if type_of(each) == type_of(card)]


class SeatSearch:
    """Evens out the seats, with as few seat rules as will do."""

    def __init__(self, evaluator: EditJudge) -> None:
        self.evaluator, self.tolerance = evaluator, evaluator.options.seat_tolerance / POINT
        self.tried: set[str] = set()
        self._trying, self._checking = map(evaluator.games, (TRYING, CHECKING))

    def even_out(self, edition: Edition) -> Edition:
        """Rules that nothing has touched are left alone unless a seat is clearly unfair."""
        progress = self.evaluator.runner.progress
        with progress.part(0.1):
            self.evaluator.adapt_to(edition)
        allowed = self.tolerance * (SEAT_AIM if edition.changes else 1)
        edges = self._edges(edition, self._checking)
        if all(abs(edge.value) - edge.half_width <= allowed for edge in edges):
            return edition
        found = [edition]
        for plan in self._plans(edition.without(*edition.seat_keys)):
            progress.until(1 - 0.7 ** len(found))
            if self.evaluator.has_room_for(plan) and self.evaluator.is_recognisable(plan):
                found.append(plan)
                if self._widest(plan) <= SEAT_AIM * self.tolerance:
                    break
        best = min(found, key=self._widest)
        return edition if self.evaluator.runner.stopped else best

    def _plans(self, edition: Edition) -> Iterator[Edition]:
        """Those with one rule come first."""
        yield (equal := edition.with_changes({("game", "equal_turns"): True}))
        yield self._tune(edition, HANDICAP)
        yield (hands := self._tune(edition, HAND))
        yield (both := self._tune(equal, HANDICAP))
        yield self._tune(equal, HAND)
        yield self._tune(hands, HANDICAP)
        yield self._tune(both, HAND)

    def _tune(self, edition: Edition, rule: SeatRule) -> Edition:
        for _ in range(MOST_STEPS):
            tries = rule.moves(edition, [edge.value for edge in self._edges(edition, self._trying)])
            best = min([edition, *filter(self._is_allowed, tries)], key=self._unevenness)
            if best is edition:
                break
            edition = best
        return edition

    def _is_allowed(self, edition: Edition) -> bool:
        try:
            self.tried.add(edition.table_rules.key)
        except InputError:  # hands that the deck cannot fill
            return False
        return self.evaluator.has_room_for(edition)

    def _edges(self, edition: Edition, games: int) -> list[Estimate]:
        table = self.evaluator.table(edition, games, "Evening out the seats")
        return [seat["edge"] or exact(0) for seat in table["health"]["seats"]]

    def _unevenness(self, edition: Edition) -> float:
        return sum(edge.value**2 for edge in self._edges(edition, self._trying))

    def _widest(self, edition: Edition) -> float:
        """Only a plan that may be good enough gets the games to tell."""
        most = min(CHECKING, self.evaluator.options.games or CHECKING)
        for games, allowed in (self._trying, 2), (self._checking, 1), (most, 0):
            widest = max(abs(edge.value) for edge in self._edges(edition, games))
            if widest > allowed * self.tolerance:
                break
        return widest
