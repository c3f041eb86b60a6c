"""Small pieces of English, and changing the words in whatever is about to be shown."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import is_dataclass, replace
from typing import Any, TypeVar

T = TypeVar("T")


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


def with_texts(data: T, change: Callable[[str], str], but: tuple[str, ...] = ()) -> T:
    """A copy with each text changed, in lists, dicts and dataclasses, `but` under those keys."""

    def walk(part: Any) -> Any:
        if isinstance(part, str):
            return change(part)
        if type(part) in (list, tuple):
            return type(part)(map(walk, part))
        if isinstance(part, dict):
            return {key: each if key in but else walk(each) for key, each in part.items()}
        return replace(part, **walk(vars(part))) if is_dataclass(type(part)) else part

    changed: T = walk(data)
    return changed


def card_pattern(cards: Iterable[str]) -> re.Pattern[str]:
    """Finds these cards in a text, though not in a rule's key or at the end of "0.3 Bank"."""
    choices = "|".join(map(re.escape, sorted(cards, key=len, reverse=True))) or "(?!)"
    return re.compile(rf'(?<!\w)(?<!\d[.,])(?<!buildings\.)(?<!buildings\.")({choices})(?!\w)')


def with_names(data: T, names: Mapping[str, str], but: tuple[str, ...] = ()) -> T:
    """A copy that calls each card by its own name, if it has one. Commands stay as they are."""
    pattern = card_pattern([*names, *names.values()])  # a name may itself hold a card

    def rename(text: str) -> str:
        is_command = text.startswith("highbohn ")
        return text if is_command else pattern.sub(lambda card: names.get(card[0], card[0]), text)

    return with_texts(data, rename, but) if names else data
