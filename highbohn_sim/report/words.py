"""Small pieces of English, and keeping users' text harmless."""

from collections.abc import Iterable


def printable(text: str) -> str:
    """Control characters are spelt out, so that they can neither act nor hide."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)


def listed(names: Iterable[str], most: int = 12) -> str:
    """As in "a, b and c"."""
    items = list(names)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1} more"]
    return " and ".join([", ".join(items[:-1]), items[-1]] if len(items) > 1 else items)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def agreeing(count: int, one: str, many: str) -> str:
    return one if count == 1 else many


def opponents(names: list[str]) -> str:
    """As in "3 balanced". With more names than seats, each deal draws some."""
    if len(set(names)) == 1:
        return f"{len(names)} {names[0]}"
    return listed(dict.fromkeys(names))
