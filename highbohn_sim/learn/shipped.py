"""The weights that come with the package, one file for each printed rule set and table size."""

import functools
from pathlib import Path

from highbohn_sim.learn.weights import Weights
from highbohn_sim.learn.weights_file import SUFFIX, read_weights
from highbohn_sim.rules import RuleSet, load_rules

FOLDER = Path(__file__).with_name("shipped_weights")


def nearest_weights(rule_set: RuleSet, players: int) -> Weights:
    tables = [path.stem.split("-") for path in sorted(FOLDER.glob(f"*{SUFFIX}"))]
    name, size = min(
        tables,
        key=lambda each: (_distance(rule_set, _printed(each[0])), abs(int(each[1]) - players)),
    )
    return _shipped(name, int(size))


def _distance(one: RuleSet, other: RuleSet) -> int:
    """A bean changes the game as much as several cards do."""
    beans, cards = (
        one.beans.keys() ^ other.beans.keys(),
        one.buildings.keys() ^ other.buildings.keys(),
    )
    return 4 * len(beans) + len(cards)


_printed = functools.cache(load_rules)


@functools.cache
def _shipped(name: str, players: int) -> Weights:
    return read_weights(FOLDER / f"{name}-{players}{SUFFIX}")
