"""A learned player's weights, and carrying them to other rules."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.effects import Trigger
from highbohn_sim.game.rules.loading import nearest_printed
from highbohn_sim.game.rules.parts import Building
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.players.expert.layout import CONTEXTS, LAYOUTS, Layout
from highbohn_sim.players.expert.network import (
    HIDDEN,
    OUTPUTS,
    UNIT,
    WEIGHT_BITS,
    WIDTH,
    Network,
    Networks,
)

MAX_MEMBERS = 8
ALL_TABLES = 0  # in place of a number of players
Arrays = dict[str, NDArray[Any]]  # by names such as "value.rows"

# For each part of a network: what stands for 1, and the largest weight that keeps sums in range.
SCALES = {
    "rows": (UNIT, 16),
    "hidden": (1 << WEIGHT_BITS, 4),
    "biases": (UNIT, 8),
    "outputs": (1 << WEIGHT_BITS, 8),
}


def shapes(layouts: Mapping[str, Layout] = LAYOUTS) -> dict[str, tuple[int, ...]]:
    dense = {"hidden": (WIDTH, HIDDEN), "biases": (HIDDEN,), "outputs": (OUTPUTS, HIDDEN)}
    return {
        f"{network}.{part}": shape
        for network, layout in layouts.items()
        for part, shape in ({"rows": (CONTEXTS, layout.size, WIDTH)} | dense).items()
    }


def rounded(floats: Arrays) -> Arrays:
    arrays = {}
    for name, values in floats.items():
        unit, most = SCALES[name.partition(".")[2]]
        scaled = np.rint(values * np.float32(unit))
        arrays[name] = scaled.clip(1 - unit * most, unit * most - 1, out=scaled).astype(np.int16)
    return arrays


def as_floats(arrays: Arrays) -> Arrays:
    return {
        name: values.astype(np.float32) / SCALES[name.partition(".")[2]][0]
        for name, values in arrays.items()
    }


@dataclass(frozen=True, eq=False)
class Weights:
    """The networks of one expert, or of each member of a panel, in 16-bit whole numbers."""

    members: tuple[Arrays, ...] = field(repr=False)
    rule_set: RuleSet = field(repr=False)  # whose beans and cards their rows are for
    players: int  # the table that they were learned at, or ALL_TABLES of the built-in rule sets
    made_by: str = ""  # the command
    read: tuple[str, ...] = ()  # the cards whose rows only correct a reading of their text
    appraises: bool = False  # whether the markup was learned on top of appraised quotes

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(repr((self.read, self.appraises)).encode())
        for arrays in self.members:
            for values in arrays.values():
                digest.update(np.ascontiguousarray(values, "<i2").data)
        return digest.hexdigest()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Weights) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    def nearest_rules(self, rule_set: RuleSet) -> RuleSet:
        """Of the rules that they were learned under, those that are most like these."""
        return nearest_printed(rule_set) if self.players == ALL_TABLES else self.rule_set

    def cards_to_read(self, rule_set: RuleSet) -> tuple[str, ...]:
        likes = _card_likes(rule_set, self.rule_set)
        cards = [card for card, building in rule_set.buildings.items() if building.effects]
        return tuple(card for card in cards if likes.get(card) in (None, *self.read))

    def for_rules(self, rule_set: RuleSet) -> "Weights":
        """Each bean, type and card takes the rows of its nearest like, or starts from nothing."""
        sources = _sources(rule_set, self.rule_set)
        members = tuple(moved(arrays, sources) for arrays in self.members)
        return replace(self, members=members, rule_set=rule_set, read=self.cards_to_read(rule_set))

    def networks(self, rule_set: RuleSet) -> Iterator[Networks]:
        """Each member's, ready to play under these rules."""
        sources = _sources(rule_set, self.rule_set)
        for member in self.members:
            arrays, networks = moved(member, sources), Networks()
            for name in LAYOUTS:
                _fill(getattr(networks, name), arrays, name, sources[name])
            yield networks


def _fill(network: Network, arrays: Arrays, name: str, sources: NDArray[Any]) -> None:
    rows, hidden, biases, outputs = (arrays[f"{name}.{part}"] for part in SCALES)
    network.rows.array[:, : len(sources)], network.sources.array[: len(sources)] = rows, sources
    network.pairs.array[:] = hidden.reshape(-1, 2, HIDDEN).swapaxes(1, 2).reshape(-1, 2 * HIDDEN)
    network.biases.array[:] = biases.astype(np.int32) << WEIGHT_BITS
    network.outputs.array[:] = outputs


def moved(arrays: Arrays, sources: Arrays) -> Arrays:
    """`sources` holds, by network and feature, the feature whose rows it takes, or NONE."""
    moved = dict(arrays)
    for name, features in sources.items():
        moved[f"{name}.rows"] = rows = arrays[f"{name}.rows"].take(features, axis=1)
        rows[:, features == NONE] = 0
    return moved


def _sources(new: RuleSet, old: RuleSet) -> Arrays:
    likes = _likes(new, old)
    sources = {name: np.arange(layout.size) for name, layout in LAYOUTS.items()}
    for name, layout in LAYOUTS.items():
        for axis, block in layout.by_name(sources[name]):
            before, block[:] = block.copy(), NONE
            block[list(likes[axis])] = before[list(likes[axis].values())]
    return sources


def _likes(new: RuleSet, old: RuleSet) -> dict[str, dict[int, int]]:
    """By axis, and by index in the new rules: the index in the old."""
    ours, theirs, cards = Names.of(new), Names.of(old), _card_likes(new, old)

    def bean_like(name: str) -> str:
        gap = {each: abs(bean.count - new.beans[name].count) for each, bean in old.beans.items()}
        return name if name in gap else min(gap, key=gap.__getitem__)

    def type_like(name: str) -> str:
        coin = bean_like(new.types[name].bean)
        return max(old.types, key=lambda each: (each == name, old.types[each].bean == coin))

    return {
        "beans": {n: theirs.beans.index(bean_like(name)) for n, name in enumerate(ours.beans)},
        "types": {
            n: theirs.types.index(type_like(name)) for n, name in enumerate(ours.types) if old.types
        },
        "cards": {n: theirs.card(cards[name]) for n, name in ours.cards.items() if name in cards},
    }


def _card_likes(new: RuleSet, old: RuleSet) -> dict[str, str]:
    """A card's like has the same effects, though perhaps with other figures."""
    alike: dict[object, list[str]] = {}
    for name, building in old.buildings.items():
        alike.setdefault(_outline(building), []).append(name)
    return {
        name: max(
            alike[outline],
            key=lambda each: (old.buildings[each].effects == building.effects, each == name),
        )
        for name, building in new.buildings.items()
        if (outline := _outline(building)) in alike
    }


def _outline(building: Building) -> object:
    """The card's effects without their figures."""
    return tuple(
        (effect.beans, effect.when, effect.by, effect.do, effect.to, effect.amount > 0)
        if isinstance(effect, Trigger)
        else (effect.beans, effect.kind)
        for effect in building.effects
    )
