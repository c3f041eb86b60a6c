"""Small pieces of English."""

from collections.abc import Iterable


def listed(names: Iterable[object], most: int = 12) -> str:
    """As in "a, b and c"."""
    items = list(map(str, names))
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return " and ".join([", ".join(items[:-1]), items[-1]] if len(items) > 1 else items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def agreeing(count: int, one: str, many: str) -> str:
    return one if count == 1 else many
