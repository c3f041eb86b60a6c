"""Ranking several moves by playouts, and spending none on a move that is ruled out."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from highbohn_sim.game.engine.game import Game
from highbohn_sim.simulation.job import fresh_seed
from highbohn_sim.simulation.rollouts import Judge, Outcomes
from highbohn_sim.stats.estimates import Estimate, simultaneous

Play = Callable[[Sequence[int], range], list[Outcomes]]  # these moves, by number, on these deals

FIRST_ROUND = 128  # deals, at the most
GROWTH = 4  # each later round adds one part in so many


@dataclass
class Race:
    outcomes: list[Outcomes]  # by move
    any_look: bool  # how far it went depended on the outcomes, which intervals must allow for
    ruled_out: set[int] = field(default_factory=set)

    @property
    def open(self) -> list[int]:
        return [move for move in range(len(self.outcomes)) if move not in self.ruled_out]

    def play_round(self, play: Play, deals: int) -> None:
        moves = self.open
        start = len(self.outcomes[moves[0]])
        for move, outcomes in zip(moves, play(moves, range(start, start + deals)), strict=True):
            self.outcomes[move] += outcomes
        self.ruled_out |= {one for one in moves if any(self._beats(other, one) for other in moves)}

    def _beats(self, one: int, other: int) -> bool:
        """Thalers tell sooner than wins, but count only where the wins agree."""
        lead, alpha = (
            self.outcomes[one] - self.outcomes[other],
            simultaneous(len(self.outcomes) - 1),
        )
        wins, thalers = lead.win_change(self.any_look, alpha), lead.margin(self.any_look, alpha)
        return wins.low > 0 or (thalers.low > 0 and wins.value >= 0)

    def ranking(self) -> list[int]:
        """By win share. Moves that had fewer deals are set against the best one on those."""

        def standing(move: int, best: int) -> tuple[float, float]:
            lead = self.outcomes[move] - self.outcomes[best]
            return -lead.win_change().value, -lead.margin().value

        best = min(self.open, key=lambda move: standing(move, self.open[0]))
        return sorted(range(len(self.outcomes)), key=lambda m: (m != best, standing(m, best)))


def play_each(play: Play, moves: int, playouts: int) -> Race:
    race = Race([Outcomes.of([])] * moves, any_look=False)
    race.play_round(play, playouts)
    return race


def play_until_decided(play: Play, moves: int, budget: int) -> Race:
    """`budget` counts the playouts of all moves together."""
    race = Race([Outcomes.of([])] * moves, any_look=True)
    first = deals = max(min(FIRST_ROUND, budget // (GROWTH * moves)), 2)
    while deals > 0:
        budget -= deals * len(race.open)
        race.play_round(play, deals)
        wanted = max(len(race.outcomes[race.open[0]]) // GROWTH, first)
        deals = min(wanted, budget // len(race.open)) if race.open[1:] else 0
    return race


# The share of the playouts after which a mistake is looked for, and the share of the error rate
# that this look may use up.
LOOKS = {0.25: 0.1, 0.5: 0.2, 1.0: 0.7}


@dataclass(frozen=True)
class Mistake:
    """What the better answer gains. A lucky gain is confirmed sooner, so these err upward."""

    thalers: Estimate
    win_share: Estimate
    playouts: int


def weigh(
    judge: Judge, game: Game, answers: Iterable[int], playouts: int, seed: int, hold: bool = False
) -> dict[int, Outcomes]:
    """For the seat that is being asked. `hold` is as in `Judge.answering`."""
    moves = {answer: judge.answering(answer, hold) for answer in answers}
    played = judge.play_out(game, game.table.decider, [*moves.values()], seed, range(playouts))
    return dict(zip(moves, played, strict=True))


def confirm_mistake(
    judge: Judge,
    game: Game,
    made: int,
    better: int,
    seed: int,
    playouts: int = 200,
    alpha: float = 0.01,
    hold: bool = False,
) -> Mistake | None:
    """A move that costs no thalers is confirmed with a probability of at most `alpha`.

    The deals are none of `weigh`'s, so the suspicion may come from there.
    """
    moves = [judge.answering(each, hold) for each in (better, made)]

    def gains(deals: range) -> Outcomes:
        one, other = judge.play_out(game, game.table.decider, moves, fresh_seed(seed), deals)
        return one - other

    return confirm_gain(gains, playouts, alpha)


def confirm_gain(
    gains: Callable[[range], Outcomes], playouts: int, alpha: float = 0.01
) -> Mistake | None:
    """The same test, given what the better move gains on the deals of any numbers."""
    gain = Outcomes.of([])
    for part, error_share in LOOKS.items():
        gain += gains(range(len(gain), max(round(part * playouts), 2)))
        lead = gain.margin(alpha=2 * alpha * error_share)  # only its lower end can err
        if lead.value <= 0 or gain.win_change().high < 0:  # thalers may be given for a win
            break
        if lead.low > 0:
            return Mistake(gain.margin(), gain.win_change(), len(gain))
    return None
