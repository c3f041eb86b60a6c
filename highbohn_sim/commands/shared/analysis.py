"""What every command that plays games has in common."""

import abc
from collections.abc import Iterator, Sequence
from typing import Any

from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.runner.job import TableRules
from highbohn_sim.runner.runner import Runner

Result = dict[str, Any]


class Analysis(abc.ABC):
    """Making one checks all its input. Running it depends only on the totals that it gets."""

    table_rules: TableRules
    recipes: Sequence[Recipe]

    @abc.abstractmethod
    def run(self, runner: Runner) -> Result:
        """The results, with `games`. Once the runner has stopped, those of the games so far."""

    def tables(self) -> Iterator[tuple[TableRules, Sequence[Recipe]]]:
        """Who will play under which rules, so that each can be tried before the run."""
        yield self.table_rules, self.recipes
