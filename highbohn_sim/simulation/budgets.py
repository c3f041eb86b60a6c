"""How many games each command plays unless it is told, by its slowest kind of player."""

from collections.abc import Iterable, Sequence
from typing import get_args

from highbohn_sim.players.loading.recipe import Kind, Recipe

KINDS: tuple[Kind, ...] = get_args(Kind)  # the fastest first
FEW_PLAYOUTS: dict[str, float] = {"playouts": 2}

SEAT_COST: dict[Kind, int] = {"heuristic": 1, "learned": 15, "lookahead": 100}  # for each playout
USUAL_PLAYOUTS = 400
FEWEST_GAMES = 8
REVIEW_GAMES = 12_000
# For each game of a review, the table plays about so many, and the judge as good as so many.
TABLE_GAMES, JUDGE_GAMES = 30, 6

_GAMES = {  # for a heuristic, a learned player and lookahead
    "simulate": (200_000, 20_000, 100),
    "simulate events": (5_000, 5_000, 100),
    "simulate decisions": (500, 500, 20),
    "compare": (1_000_000, 60_000, 400),
    "tournament": (600_000, 40_000, 400),
    "tournament styles": (160, 80, 4),  # of each strategy, with each other one looking on
    "seats": (40_000, 6_000, 40),  # in each way
    "whatif": (80_000, 8_000, 80),  # under each rule set
    "tune": (2_400_000, 120_000, 2_400),
    "train": (60_000, 60_000, 600),
    "adapt": (4_800, 4_800, 600),  # for each member of a player that has learned before
    "rebalance": (60_000, 15_000, 60),  # for an edition's seats; its other games are in proportion
    "balance table": (30_000, 4_000, 40),
    # The experiments on cards copy each of their games up to some hundred times.
    "first chances": (1_000, 100, 1),
    "purchases": (4_000, 600, 2),
    "verdicts": (1_000_000, 200_000, 4),
    "cheaper cards": (3_000, 500, 2),
    "grants": (5_000, 300, 2),
    "pairs": (2_000, 200, 1),
    "guide": (12_000, 12_000, 12_000),  # for each figure; its search plays many times more
    "advice": (8_000, 1_800, 10),  # rollouts of all options together, if they were whole games
    "chances": (20_000, 8_000, 8_000),  # rollouts for the graph on a game's page
    "mistakes": (600, 600, 600),  # the most rollouts of either move, to confirm one on that page
}


def cost_of(recipe: Recipe) -> float:
    """About how long one seat takes over a game, beside a heuristic's."""
    playouts = recipe.params["playouts"] if recipe.kind == "lookahead" else 0
    return SEAT_COST[recipe.kind] * max(playouts, 1)


def work_of(games: float, recipes: Sequence[Recipe]) -> float:
    """About how long so many games among these players take, beside one among heuristics."""
    return games * sum(map(cost_of, recipes)) / len(recipes)


def usual_games(task: str, recipes: Iterable[Recipe]) -> int:
    """The figures for `lookahead` are for its usual playouts, and change in step with those."""
    slowest = max(recipes, key=cost_of)
    games = _GAMES[task][KINDS.index(slowest.kind)]
    if slowest.kind != "lookahead":
        return games
    scaled = round(games * USUAL_PLAYOUTS * SEAT_COST["lookahead"] / cost_of(slowest))
    return min(max(scaled, min(games, FEWEST_GAMES)), _GAMES[task][KINDS.index("learned")])


def review_games(table: Sequence[Recipe], judge: Recipe, is_always_asked: bool) -> int:
    """As many as take the time that the expert needs to review one heuristic among others."""
    usual = TABLE_GAMES * 5 * SEAT_COST["heuristic"] + JUDGE_GAMES * SEAT_COST["learned"]
    judging = (TABLE_GAMES if is_always_asked else JUDGE_GAMES) * cost_of(judge)
    games = REVIEW_GAMES * usual / (TABLE_GAMES * sum(map(cost_of, table)) + judging)
    return max(int(float(f"{min(games, REVIEW_GAMES):.2g}")), FEWEST_GAMES)


def example_rollouts(games: int, table: Iterable[Recipe]) -> int:
    """The most for either move of an example, in a review of so many games."""
    is_quick = all(recipe.kind == "heuristic" for recipe in table)
    return min(max(games, 400) if is_quick else max(games // 6, 16), 2_000)


def hurried(recipe: Recipe) -> Recipe:
    """For games that only try its code out."""
    return recipe.with_params(FEW_PLAYOUTS) if recipe.kind == "lookahead" else recipe
