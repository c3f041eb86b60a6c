"""A learned player's weights, and how they carry over to other rules."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.learn.layout import CONTEXTS, GREED, NAMED_AXES, VALUE, Layout
from highbohn_sim.learn.network import HIDDEN, OUTPUTS, UNIT, WEIGHT_BITS, WIDTH, Network
from highbohn_sim.rules import Building, RuleSet
from highbohn_sim.rules.build import Names

LAYOUTS = {"value": VALUE, "greed": GREED}
Arrays = dict[str, NDArray[Any]]  # by names such as "value.rows"

# For each part of a network: what stands for 1, and the largest weight that keeps sums in range.
SCALES = {
    "rows": (UNIT, 16),
    "hidden": (1 << WEIGHT_BITS, 4),
    "biases": (UNIT, 8),
    "outputs": (1 << WEIGHT_BITS, 8),
}


def shapes() -> dict[str, tuple[int, ...]]:
    dense = {"hidden": (WIDTH, HIDDEN), "biases": (HIDDEN,), "outputs": (OUTPUTS, HIDDEN)}
    return {
        f"{network}.{part}": shape
        for network, layout in LAYOUTS.items()
        for part, shape in ({"rows": (CONTEXTS, layout.size, WIDTH)} | dense).items()
    }


@dataclass(frozen=True, eq=False)
class Weights:
    arrays: Arrays = field(repr=False)  # of 16-bit whole numbers
    rule_set: RuleSet = field(repr=False)  # that they were learned for
    players: int
    made_by: str = ""  # the command

    @classmethod
    def rounded(cls, floats: Arrays, rule_set: RuleSet, players: int) -> "Weights":
        arrays = {}
        for name, values in floats.items():
            unit, most = SCALES[name.partition(".")[2]]
            arrays[name] = (
                np.rint(values * unit).clip(1 - unit * most, unit * most - 1).astype(np.int16)
            )
        return cls(arrays, rule_set, players)

    def as_floats(self) -> Arrays:
        return {
            name: values.astype(np.float32) / SCALES[name.partition(".")[2]][0]
            for name, values in self.arrays.items()
        }

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256()
        for values in self.arrays.values():
            digest.update(values.astype("<i2").tobytes())
        return digest.hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Weights) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def for_rules(self, rule_set: RuleSet) -> "Weights":
        """Each bean, type and card takes the rows of its nearest like, or starts from nothing."""
        if rule_set == self.rule_set:
            return self
        likes, arrays = _likes(rule_set, self.rule_set), dict(self.arrays)
        for network, layout in LAYOUTS.items():
            arrays[f"{network}.rows"] = _moved(arrays[f"{network}.rows"], layout, likes)
        return replace(self, arrays=arrays, rule_set=rule_set)

    def fill(self, value: Network, greed: Network) -> None:
        for name, network in ("value", value), ("greed", greed):
            rows, hidden, biases, outputs = (self.arrays[f"{name}.{part}"] for part in SCALES)
            network.rows.array[:, : rows.shape[1]] = rows
            network.pairs.array[:] = (
                hidden.reshape(-1, 2, HIDDEN).swapaxes(1, 2).reshape(-1, 2 * HIDDEN)
            )
            network.biases.array[:] = biases.astype(np.int32) << WEIGHT_BITS
            network.outputs.array[:] = outputs


def _moved(rows: NDArray[Any], layout: Layout, likes: dict[str, dict[int, int]]) -> NDArray[Any]:
    moved = rows.copy()
    for place in layout.places.values():
        if place.axis:
            step = place.size // NAMED_AXES[place.axis]
            moved[:, place.start : place.start + place.size] = 0
            for new, old in likes[place.axis].items():
                source, target = place.start + old * step, place.start + new * step
                moved[:, target : target + step] = rows[:, source : source + step]
    return moved


def _likes(new: RuleSet, old: RuleSet) -> dict[str, dict[int, int]]:
    """By axis, and by index in the new rules: the index in the old."""
    ours, theirs = Names.of(new), Names.of(old)

    def bean_like(name: str) -> str:
        gap = {each: abs(bean.count - new.beans[name].count) for each, bean in old.beans.items()}
        return name if name in gap else min(gap, key=gap.__getitem__)

    def type_like(name: str) -> str:
        coin = bean_like(new.types[name].bean)
        return max(old.types, key=lambda each: (each == name, old.types[each].bean == coin))

    cards = {}
    for card, name in ours.cards.items():
        building = new.buildings[name]
        alike = [
            each for each, other in old.buildings.items() if _outline(other) == _outline(building)
        ]
        if alike:
            best = max(
                alike,
                key=lambda each: (old.buildings[each].effects == building.effects, each == name),
            )
            cards[card] = theirs.card(best)
    return {
        "beans": {n: theirs.beans.index(bean_like(name)) for n, name in enumerate(ours.beans)},
        "types": {
            n: theirs.types.index(type_like(name)) for n, name in enumerate(ours.types) if old.types
        },
        "cards": cards,
    }


def _outline(building: Building) -> list[object]:
    """The card's effects without their figures."""
    keys = "kind", "bean", "when", "by", "do"
    return [
        (*(getattr(effect, key, None) for key in keys), getattr(effect, "amount", 1) > 0)
        for effect in building.effects
    ]
