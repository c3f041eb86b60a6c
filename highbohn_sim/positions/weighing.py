"""Weighing the answers to a pending decision, and confirming that one was a mistake."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from highbohn_sim.engine.game import Game
from highbohn_sim.positions.outcomes import Outcomes
from highbohn_sim.positions.playouts import Judge
from highbohn_sim.runner.job import fresh_seed
from highbohn_sim.stats.estimates import Estimate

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
        if lead["value"] <= 0 or gain.win_change()["high"] < 0:  # thalers may be given for a win
            break
        if lead["low"] > 0:
            return Mistake(gain.margin(), gain.win_change(), len(gain))
    return None
