"""A weights file: a line that names the format, a checksum, a line of JSON and the numbers."""

import hashlib
import json
import lzma
import math
from pathlib import Path
from typing import Any

import numpy as np

from highbohn_sim.errors import InputError
from highbohn_sim.learn.weights import LAYOUTS, Weights, shapes
from highbohn_sim.rules import RuleSet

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
    try:
        if not path.is_file() or path.stat().st_size > _MOST_BYTES:
            raise InputError(f"{path}: there is no such weights file.")
        return unpack(path.read_bytes(), str(path))
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}).") from None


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
