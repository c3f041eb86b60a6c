"""Finding out whether saved games are still played the same, by playing them again."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.runner.batch import tally_layout
from highbohn_sim.runner.checkpoint import Checkpoint, Played, StageKey
from highbohn_sim.runner.executors import Executor
from highbohn_sim.runner.layouts import agree
from highbohn_sim.runner.runner import OnProgress, Order, Runner, stage_key


class OtherGamesError(Exception):
    """Today's totals differ from the saved ones."""


class EarlierStrategies:
    """A run's strategies with the parameters that they had, which its keys were made from.

    A new version may add, drop or retune a built-in strategy's parameters. Only playing can tell
    whether that matters. What a user's file sets, it must go on setting.
    """

    def __init__(self, described: Sequence[Mapping[str, Any]], recipes: Iterable[Recipe]) -> None:
        stored = {each["name"]: each["params"] for each in described}
        self._pairs: list[tuple[Recipe, Recipe]] = []
        for now in recipes:
            params = stored.get(now.name, now.params)
            if now.origin != now.name:
                params = {name: now.params.get(name, value) for name, value in params.items()}
            self._pairs.append((now, replace(now, params=params)))

    @property
    def new_keys(self) -> dict[str, str]:
        """Of those that have changed, by their earlier keys."""
        return {then.key: now.key for now, then in self._pairs if then.key != now.key}

    def as_it_was(self, recipe: Recipe) -> Recipe:
        """It keeps the parameters in which it differs from the strategy that it was made from."""
        kin = (pair for pair in self._pairs if pair[0].origin == recipe.origin)
        now, then = min(kin, key=lambda pair: pair[0].key != recipe.key, default=(recipe, recipe))
        own = {name: value for name, value in recipe.params.items() if value != now.params[name]}
        return replace(recipe, params={name: own.get(name, x) for name, x in then.params.items()})


class Recheck(Runner):
    """Run an analysis on this, and its checkpoint gains each saved stage that still holds."""

    def __init__(
        self,
        executor: Executor,
        saved: Checkpoint,
        as_it_was: Callable[[Recipe], Recipe],
        is_finished: bool,
        on_progress: OnProgress | None = None,
    ) -> None:
        super().__init__(executor)
        self.confirmed = 0  # stages
        self._saved, self._as_it_was, self._is_finished = saved, as_it_was, is_finished
        self._again = Runner(executor, on_progress=on_progress)
        self._unchecked: dict[tuple[str, int], list[StageKey]] = defaultdict(list)
        for key in saved.stages:
            self._unchecked[key.job, key.start].append(key)

    def play(self, orders: Sequence[Order], remember: bool = True) -> list[Played]:
        if self.stopped:
            return super().play(orders, remember)
        self._check(orders)
        if not self._is_finished and remember and not all(map(self._is_saved, orders)):
            self.stopped = True  # as the run did
            return super().play(orders, remember)
        played = super().play(orders, remember)
        if self.stopped:
            raise KeyboardInterrupt
        return played

    def _check(self, orders: Sequence[Order]) -> None:
        keys, again = [], []
        for order in orders:
            earlier = replace(order.job, entrants=tuple(map(self._as_it_was, order.job.entrants)))
            for job in earlier, order.job:
                for key in self._unchecked.pop((job.key, order.start), []):
                    keys.append(key)
                    again.append(replace(order, stop=order.start + self._saved.stages[key].games))
        games = sum((order.stop - order.start) * order.job.games_each for order in again)
        self._again.begin("Checking the saved games", games)
        results = self._again.play(again, remember=False)
        if self._again.stopped:
            raise KeyboardInterrupt
        for key, order, played in zip(keys, again, results, strict=True):
            then, now = self._saved.layouts[key.layout], tally_layout(order.job.kind)
            if not agree(self._saved.stages[key].totals, then, played.totals, now):
                raise OtherGamesError
            self.confirmed += 1
            today = stage_key(order.job, order.start)._replace(stop=key.stop)
            if played.games > self.checkpoint.stages.get(today, Played()).games:
                self.checkpoint.stages[today] = played

    def _is_saved(self, order: Order) -> bool:
        saved = self.checkpoint.stages.get(stage_key(order.job, order.start), Played())
        return order.stop - order.start - saved.games < order.job.rotations
