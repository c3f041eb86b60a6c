"""How many games each command plays unless it is told, by its slowest kind of player."""

from collections.abc import Iterable
from typing import get_args

from highbohn_sim.players.loading.recipe import Kind, Recipe

KINDS: tuple[Kind, ...] = get_args(Kind)  # the fastest first
FEW_PLAYOUTS: dict[str, float] = {"playouts": 2}

_GAMES = {  # for a heuristic, a learned player and lookahead
    "simulate": (200_000, 20_000, 100),
    "simulate events": (5_000, 5_000, 100),
    "compare": (1_000_000, 60_000, 400),
    "compare habits": (6_000, 4_000, 40),
    "tournament": (600_000, 40_000, 2_000),
    "tournament styles": (160, 80, 4),  # of each strategy, with each other one looking on
    "seats": (40_000, 6_000, 40),  # in each way
    "whatif": (80_000, 8_000, 80_000),  # under each rule set
    "tune": (2_400_000, 120_000, 2_400_000),
    "advice": (8_000, 1_800, 40),  # playouts of all options together, if they were whole games
}


def usual_games(task: str, recipes: Iterable[Recipe]) -> int:
    return _GAMES[task][max(KINDS.index(recipe.kind) for recipe in recipes)]


def hurried(recipe: Recipe) -> Recipe:
    """For games that only try its code out."""
    return recipe.with_params(FEW_PLAYOUTS) if recipe.kind == "lookahead" else recipe
