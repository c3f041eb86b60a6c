"""A learned player's weights: their file, the shipped ones, and carrying them to other rules."""

import functools
import hashlib
import json
import lzma
import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.errors import InputError
from highbohn_sim.files.text import read_bytes
from highbohn_sim.game.rules import RuleSet, load_rules
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.parts import Building
from highbohn_sim.players.expert.layout import CONTEXTS, MARKUP, NAMED_AXES, VALUE, Layout
from highbohn_sim.players.expert.network import HIDDEN, OUTPUTS, UNIT, WEIGHT_BITS, WIDTH, Network

LAYOUTS = {"value": VALUE, "greed": MARKUP}  # by the networks' names in a file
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

    def fill(self, value: Network, markup: Network) -> None:
        for name, network in ("value", value), ("greed", markup):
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


SUFFIX = ".weights"
FORMAT = 1
_OPENING = b"highbohn_sim weights, format "
_MOST_BYTES = 20_000_000


def _layout() -> str:
    parts = [layout.digest for layout in LAYOUTS.values()], shapes()
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def pack(weights: Weights) -> bytes:
    heading = {
        "layout": _layout(),
        "players": weights.players,
        "made_by": weights.made_by,
        "rules": weights.rule_set.to_dict(),
    }
    numbers = np.concatenate([_as_steps(name, weights.arrays[name]).ravel() for name in shapes()])
    # With the sign as the lowest bit and the high bytes apart, most of those are zero.
    folded = ((numbers << 1) ^ (numbers >> 15)).astype("<i2").view(np.uint8)
    body = json.dumps(heading).encode() + b"\n" + lzma.compress(folded.reshape(-1, 2).T.tobytes())
    return b"%s%d\n%s\n%s" % (_OPENING, FORMAT, hashlib.sha256(body).hexdigest().encode(), body)


def _as_steps(name: str, values: Any) -> Any:
    """The contexts' rows are much alike, so each is stored as its change from the one before."""
    return np.diff(values, axis=0, prepend=np.int16(0)) if name.endswith("rows") else values


def read_weights(path: Path) -> Weights:
    return unpack(read_bytes(path, _MOST_BYTES), str(path))


def unpack(content: bytes, source: str) -> Weights:
    opening, checksum, body, *_ = *content.split(b"\n", 2), b"", b""
    if not opening.startswith(_OPENING):
        raise InputError(f"{source}: this is not a weights file. `highbohn train` makes them.")
    if opening.rstrip() != b"%s%d" % (_OPENING, FORMAT):
        raise InputError(
            f"{source}: this version reads only format {FORMAT} of weights files. Upgrade."
        )
    damaged = InputError(f"{source}: the file is damaged. Copy it again, as a binary file.")
    if hashlib.sha256(body).hexdigest().encode() != checksum:
        raise damaged
    try:
        line, packed = body.split(b"\n", 1)
        heading = json.loads(line)
        is_ours = heading["layout"] == _layout()
        if is_ours:
            rule_set = RuleSet.from_dict(heading["rules"])
            return Weights(
                _arrays(packed), rule_set, int(heading["players"]), str(heading["made_by"])
            )
    except (ValueError, KeyError, TypeError, lzma.LZMAError):
        raise damaged from None
    raise InputError(
        f"{source}: these weights were made for another layout of the networks. Train them again."
    )


def _arrays(packed: bytes) -> dict[str, Any]:
    sizes = [math.prod(shape) for shape in shapes().values()]
    planes = lzma.LZMADecompressor().decompress(packed, 2 * sum(sizes))
    low, high = np.frombuffer(planes, np.uint8).reshape(2, sum(sizes)).astype(np.uint16)
    folded = high << 8 | low
    numbers = (folded >> 1 ^ -(folded & 1)).view(np.int16)
    arrays = {}
    for (name, shape), part in zip(
        shapes().items(), np.split(numbers, np.cumsum(sizes)), strict=False
    ):
        steps = part.reshape(shape)
        arrays[name] = steps.cumsum(axis=0, dtype=np.int16) if name.endswith("rows") else steps
    return arrays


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
