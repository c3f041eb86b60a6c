"""How strong the built-in strategies have been measured to be."""

from highbohn_sim.compiled.cache import PACKAGE
from highbohn_sim.files import read_toml
from highbohn_sim.loading.loader import load_built_in
from highbohn_sim.loading.recipe import Recipe

MEASURED = PACKAGE / "players" / "strength.toml"


def strength_of(recipe: Recipe) -> float | None:
    """Its share of wins against three `balanced`. Any change to a built-in makes that unknown."""
    share = read_toml(MEASURED).get(recipe.origin)
    return share if share is not None and recipe.key == load_built_in(recipe.origin).key else None
