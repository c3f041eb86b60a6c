"""What a user should know of the players before trusting their games."""

from collections.abc import Iterable, Iterator, Sequence

from highbohn_sim.files.shell import shell_command
from highbohn_sim.learn.shipped import nearest_weights
from highbohn_sim.learn.weights import Weights
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.report.words import counted
from highbohn_sim.runner.job import TableRules

Seated = tuple[TableRules, Sequence[Recipe]]


def strategy_warnings(tables: Iterable[Seated]) -> Iterator[str]:
    """A learned player gets one warning, however many tables are new to it."""
    strange: dict[str, dict[str, tuple[Recipe, TableRules]]] = {}
    for table, recipes in tables:
        for recipe in recipes:
            yield from recipe.warnings
            if recipe.kind == "learned" and not _has_learned(recipe, table):
                strange.setdefault(recipe.name, {})[table.key] = recipe, table
    for first, *others in (each.values() for each in strange.values()):
        more = f"This run has {counted(len(others), 'other such table')}. " if others else ""
        yield _unlearned(*first, more)


def _weights_of(recipe: Recipe, table: TableRules) -> Weights:
    return recipe.weights or nearest_weights(table.rule_set, table.players)


def _has_learned(recipe: Recipe, table: TableRules) -> bool:
    weights = _weights_of(recipe, table)
    return table.plays_like(TableRules(weights.rule_set, weights.players))


def _unlearned(recipe: Recipe, table: TableRules, more: str) -> str:
    weights = _weights_of(recipe, table)
    is_size = weights.players != table.players
    command = shell_command("train", "--from", recipe.argument or recipe.origin, *table.flags())
    return (
        f"{recipe.name} has not learned {'this table' if is_size else 'these rules'}, and may play "
        f"worse than it could. It uses the weights for {weights.rule_set.name} with "
        f"{weights.players} players. {more}To fit it: {command} --save adapted.toml"
    )
