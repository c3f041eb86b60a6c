"""How a number of playouts ended for one seat, and the estimates that follow."""

from dataclasses import dataclass
from types import SimpleNamespace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.engine.game import WIN, Game
from highbohn_sim.stats.estimates import (
    ALPHA,
    SHARE_SPREAD,
    SPREAD,
    Estimate,
    Sums,
    at_any_look,
    mean,
    share,
    within,
)

WINS, MARGINS, SCORES = range(3)
PARTS = 24  # of a thaler: half points, averaged over two to four others, are whole numbers of them


def ending_of(game: Game, seat: int) -> tuple[int, int, int]:
    """A row of `Outcomes`."""
    halves = [game.results[index].halves for index in range(game.table.players)]
    own, others = halves[seat] * PARTS // 2, (sum(halves) - halves[seat]) * PARTS // 2
    return game.results[seat].win, own - others // (len(halves) - 1), own


@dataclass(frozen=True, eq=False)
class Outcomes:
    """A row for each deal. With `any_look`, an interval holds whenever the playouts stopped."""

    rows: NDArray[np.int64]

    @classmethod
    def of(cls, endings: list[tuple[int, int, int]]) -> Self:
        return cls(np.array(endings, np.int64).reshape(-1, 3))

    def __len__(self) -> int:
        return len(self.rows)

    def __add__(self, later: "Outcomes") -> "Outcomes":
        return Outcomes(np.concatenate([self.rows, later.rows]))

    def __sub__(self, other: "Outcomes") -> "Outcomes":
        """The differences on the deals that both have."""
        deals = min(len(self), len(other))
        return Outcomes(self.rows[:deals] - other.rows[:deals])

    @property
    def wins(self) -> NDArray[np.float64]:
        return self.rows[:, WINS] / WIN

    @property
    def margins(self) -> NDArray[np.float64]:
        """In thalers over the mean of the other seats."""
        return self.rows[:, MARGINS] / PARTS

    @property
    def scores(self) -> NDArray[np.float64]:
        return self.rows[:, SCORES] / PARTS

    def win_share(self, any_look: bool = False) -> Estimate:
        if any_look:
            return _surely(within(self.win_change(any_look), 0.0, 1.0))
        return _surely(share(self._sums(WINS), WIN))

    def win_change(self, any_look: bool = False, alpha: float = ALPHA) -> Estimate:
        """For differences."""
        return _surely(within(self._mean(WINS, WIN, SHARE_SPREAD, any_look, alpha), -1.0, 1.0))

    def margin(self, any_look: bool = False, alpha: float = ALPHA) -> Estimate:
        return self._mean(MARGINS, PARTS, SPREAD, any_look, alpha)

    def score(self, any_look: bool = False) -> Estimate:
        return self._mean(SCORES, PARTS, SPREAD, any_look, ALPHA)

    def _mean(
        self, column: int, scale: int, spread: float, any_look: bool, alpha: float
    ) -> Estimate:
        return _surely(
            (at_any_look if any_look else mean)(self._sums(column), scale, spread, alpha)
        )

    def _sums(self, column: int) -> Sums:
        values = self.rows[:, column].tolist()  # Python's integers cannot overflow
        deals, total = len(values), sum(values)
        squares = sum(value * value for value in values)
        return SimpleNamespace(deals=deals, x=total, n=deals, xx=squares, xn=total, nn=deals)


def _surely(estimate: Estimate | None) -> Estimate:
    assert estimate, "there are no playouts"
    return estimate
