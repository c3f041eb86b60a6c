"""Evening out the seats, with as few seat rules as will do."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from highbohn_sim.analysis.cards.rebalance.edits import Edition
from highbohn_sim.analysis.cards.rebalance.measuring import Bench
from highbohn_sim.analysis.describing import POINT
from highbohn_sim.errors import InputError
from highbohn_sim.game.rules.limits import MAX_HAND, MAX_THALERS
from highbohn_sim.stats.estimates import Estimate, exact, half_width

TRYING, CHECKING = 12_000, 40_000  # games
AIM = 0.6  # of the tolerance, which leaves room for the interval on fresh deals
MOST_TURNS = 8  # of one dial


@dataclass(frozen=True)
class Dial:
    """A rule with a figure for each seat."""

    name: str
    step: float
    worth: float  # a first guess at the win share that a step brings
    most: int

    def figures(self, edition: Edition) -> list[float]:
        game, players = edition.rule_set.game, edition.start.players
        return list(game.hands if self is HAND else game.handicap or [0] * players)[:players]

    def turned(self, edition: Edition, steps: Sequence[int]) -> Edition:
        figures = [now + n * self.step for now, n in zip(self.figures(edition), steps, strict=True)]
        lowest = min(figures) if self is HANDICAP else 0  # only its differences count
        figures = [min(max(figure - lowest, 0), self.most) for figure in figures]
        if figures == self.figures(Edition(edition.start)):
            return edition.without(("game", self.name))
        whole = [int(figure) if figure == int(figure) else figure for figure in figures]
        return edition.with_changes({("game", self.name): whole})


HANDICAP, HAND = Dial("handicap", 0.5, 0.033, MAX_THALERS), Dial("hand", 1, 0.03, MAX_HAND)


class Seating:
    def __init__(self, bench: Bench) -> None:
        self.bench, self.tolerance = bench, bench.options.seat_tolerance / POINT
        self.tried: set[str] = set()

    def even_out(self, edition: Edition) -> Edition:
        """Rules that nothing has touched are left alone unless a seat is clearly unfair."""
        allowed = self.tolerance * (AIM if edition.changes else 1)
        edges = self._edges(edition, CHECKING)
        if all(abs(edge.value) - half_width(edge) <= allowed for edge in edges):
            return edition
        found = [edition]
        for plan in self._plans(edition.without(*(k for k in edition.changes if k[0] == "game"))):
            if self.bench.has_room_for(plan) and self.bench.is_recognisable(plan):
                found.append(plan)
                if self._widest(plan) <= AIM * self.tolerance:
                    break
        best = min(found, key=self._widest)
        return edition if self.bench.runner.stopped else best

    def _plans(self, edition: Edition) -> Iterator[Edition]:
        """Those with one rule first."""
        equal = edition.with_changes({("game", "equal_turns"): True})
        yield equal
        yield self._tune(edition, HANDICAP)
        yield (hands := self._tune(edition, HAND))
        yield (both := self._tune(equal, HANDICAP))
        yield self._tune(equal, HAND)
        yield self._tune(hands, HANDICAP)
        yield self._tune(both, HAND)

    def _tune(self, edition: Edition, dial: Dial) -> Edition:
        for _ in range(MOST_TURNS):
            edges = [edge.value for edge in self._edges(edition, TRYING)]
            tries = (dial.turned(edition, steps) for steps in _moves(edges, dial.worth))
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
        return self.bench.has_room_for(edition)

    def _edges(self, edition: Edition, games: int) -> list[Estimate]:
        seats = self.bench.table(edition, games, "Evening out the seats")["health"]["seats"]
        return [seat["edge"] or exact(0) for seat in seats]

    def _unevenness(self, edition: Edition) -> float:
        return sum(edge.value**2 for edge in self._edges(edition, TRYING))

    def _widest(self, edition: Edition) -> float:
        """Only a plan that may be good enough gets the games to tell."""
        widest = max(abs(edge.value) for edge in self._edges(edition, TRYING))
        if widest > 2 * self.tolerance:
            return widest
        return max(abs(edge.value) for edge in self._edges(edition, CHECKING))


def _moves(edges: Sequence[float], worth: float) -> Iterator[list[int]]:
    """Steps by seat: a leap to where all would be even, and one step for each outermost seat."""
    yield [round(-edge / worth) for edge in edges]
    yield [-(edge == max(edges)) for edge in edges]
    yield [int(edge == min(edges)) for edge in edges]
    yield [int(edge < 0) for edge in edges]
