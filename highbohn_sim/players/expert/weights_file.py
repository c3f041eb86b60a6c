"""Weights in files, and the file that is shipped."""

import functools
import hashlib
import json
import lzma
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from highbohn_sim.errors import InputError
from highbohn_sim.files.text import read_bytes
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.players.expert.layout import LAYOUTS, Layout
from highbohn_sim.players.expert.weights import MAX_MEMBERS, Arrays, Weights, moved, shapes
from highbohn_sim.players.loading.recipe import Recipe

SUFFIX = ".weights"
SHIPPED = Path(__file__).with_name(f"panel{SUFFIX}")
FORMAT = 2
_OPENING = b"highbohn_sim weights, format "
_MOST_BYTES = 20_000_000


def weights_of(recipe: Recipe) -> Weights:
    """Those of the members who play. A lone expert is any member."""
    weights, number = recipe.weights or _shipped(), int(recipe.params["member"])
    if not number or len(weights.members) == 1:
        return weights
    if number > len(weights.members):
        raise InputError(f"{recipe.name}: there are only {len(weights.members)} members.")
    return replace(weights, members=(weights.members[number - 1],))


def members_of(recipe: Recipe) -> int:
    """How many take turns to play it."""
    return len(weights_of(recipe).members) if recipe.kind == "learned" else 1


@functools.cache
def _shipped() -> Weights:
    return read_weights(SHIPPED)


def pack(weights: Weights, in_haste: bool = False) -> bytes:
    heading = {
        "players": weights.players,
        "members": len(weights.members),
        "made_by": weights.made_by,
        "read": weights.read,
        "appraises": weights.appraises,
        "rules": weights.rule_set.to_dict(),
        "blocks": {name: layout.blocks for name, layout in LAYOUTS.items()},
    }
    numbers = np.concatenate(
        [_as_steps(name, arrays[name]).ravel() for arrays in weights.members for name in shapes()]
    )
    # With the sign as the lowest bit and the high bytes apart, most of those are zero.
    folded = ((numbers << 1) ^ (numbers >> 15)).astype("<i2").view(np.uint8)
    packed = lzma.compress(folded.reshape(-1, 2).T.tobytes(), preset=0 if in_haste else 6)
    body = json.dumps(heading).encode() + b"\n" + packed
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
    version = opening.removeprefix(_OPENING).strip()
    if version not in (b"1", b"%d" % FORMAT):
        raise InputError(f"{source}: this version reads weights up to format {FORMAT}. Upgrade.")
    damaged = InputError(f"{source}: the file is damaged. Copy it again, as a binary file.")
    if hashlib.sha256(body).hexdigest().encode() != checksum:
        raise damaged
    try:
        line, packed = body.split(b"\n", 1)
        heading = json.loads(line)
        if version == b"1":  # its heading left out what was the same for all files
            heading |= json.loads(Path(__file__).with_name("format_1.json").read_bytes())
        layouts = {name: Layout(heading["blocks"][name]) for name in LAYOUTS}
        is_known = all(
            each in LAYOUTS[name].blocks for name in LAYOUTS for each in layouts[name].blocks
        )
        if is_known and 0 < heading["members"] <= MAX_MEMBERS:
            return Weights(
                _members(packed, layouts, heading["members"]),
                RuleSet.from_dict(heading["rules"]),
                int(heading["players"]),
                str(heading["made_by"]),
                tuple(map(str, heading["read"])),
                bool(heading["appraises"]),
            )
    except (ValueError, KeyError, TypeError, lzma.LZMAError):
        raise damaged from None
    raise InputError(f"{source}: these weights are for networks that this version lacks. Upgrade.")


def _members(packed: bytes, layouts: dict[str, Layout], count: int) -> tuple[Arrays, ...]:
    """Rows go to their features by name. A feature that the file lacks gets rows of zeros."""
    sizes = [math.prod(shape) for shape in shapes(layouts).values()]
    planes = lzma.LZMADecompressor().decompress(packed, 2 * count * sum(sizes))
    low, high = np.frombuffer(planes, np.uint8).reshape(2, count, sum(sizes)).astype(np.uint16)
    folded, members = high << 8 | low, []
    sources = {name: np.full(layout.size, NONE) for name, layout in LAYOUTS.items()}
    for name, layout in layouts.items():
        for block, place in layout.places.items():
            start = LAYOUTS[name].places[block].start
            sources[name][start : start + place.size] = np.arange(place.size) + place.start
    for numbers in (folded >> 1 ^ -(folded & 1)).view(np.int16):
        parts, arrays = np.split(numbers, np.cumsum(sizes)), {}
        for (name, shape), part in zip(shapes(layouts).items(), parts, strict=False):
            steps = part.reshape(shape)
            arrays[name] = steps.cumsum(axis=0, dtype=np.int16) if name.endswith("rows") else steps
        members.append(moved(arrays, sources))
    return tuple(members)
