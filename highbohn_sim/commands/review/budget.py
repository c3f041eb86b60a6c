"""How many games each part of a review plays."""

from collections.abc import Sequence
from dataclasses import dataclass

from highbohn_sim.commands.review.mending import takes_notes
from highbohn_sim.loading.recipe import Kind, Recipe
from highbohn_sim.runner.batches.styles import Choice

USUAL_GAMES, FEWEST_GAMES = 12_000, 20
# About how long one seat takes over a game, beside a heuristic's.
SEAT_TIME: dict[Kind, int] = {"heuristic": 1, "learned": 50, "lookahead": 10_000}
# For each of --games, the table plays about this many games, and the judge as good as this many.
TABLE_GAMES, JUDGE_GAMES = 30, 6
SLOW_TRADING = 6  # trading is most of a learned judge's time, so its habits get fewer games
FEWEST_PLAYOUTS, MOST_PLAYOUTS = 400, 2_000
SLOW_PLAYOUTS, SLOWEST_PLAYOUTS = 6, 16  # at a slow table: games for each playout, and the fewest
GAMES_A_SUSPECT, FEWEST_SUSPECTS, MOST_SUSPECTS = 50, 6, 24


def time_of(recipes: Sequence[Recipe]) -> int:
    return sum(SEAT_TIME[recipe.kind] for recipe in recipes)


def usual_games(table: Sequence[Recipe], judge: Recipe) -> int:
    """As many as take the time that the expert needs to review one heuristic among others."""
    usual = TABLE_GAMES * 5 * SEAT_TIME["heuristic"] + JUDGE_GAMES * SEAT_TIME["learned"]
    judging = (TABLE_GAMES if takes_notes(judge) else JUDGE_GAMES) * time_of([judge])
    games = min(USUAL_GAMES * usual // (TABLE_GAMES * time_of(table) + judging), USUAL_GAMES)
    return max(round(games, -2), FEWEST_GAMES)


@dataclass(frozen=True)
class Budget:
    games: int  # with each kind of decision handed over
    table: Sequence[Recipe]
    judge: Recipe

    @property
    def playouts(self) -> int:
        """The most for each of the two moves of an example."""
        if time_of(self.table) == len(self.table):
            return min(max(self.games, FEWEST_PLAYOUTS), MOST_PLAYOUTS)
        return min(max(self.games // SLOW_PLAYOUTS, SLOWEST_PLAYOUTS), MOST_PLAYOUTS)

    @property
    def suspects(self) -> int:
        """The moments that are looked at for one habit's examples."""
        return min(max(self.games // GAMES_A_SUSPECT, FEWEST_SUSPECTS), MOST_SUSPECTS)

    def to_find(self, kind: Choice) -> int:
        return -(-self._for_habits(kind) // 2)

    def to_measure(self, kind: Choice) -> int:
        return 3 * self.to_find(kind)

    def _for_habits(self, kind: Choice) -> int:
        is_slow = kind == Choice.TRADING and self.judge.kind == "learned"
        return -(-self.games // SLOW_TRADING) if is_slow else self.games
