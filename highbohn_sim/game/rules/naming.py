"""The names of beans, building types, cards and fields."""

from collections.abc import Collection, Iterable
from itertools import chain, count

from highbohn_sim.files import fold
from highbohn_sim.game.rules import limits

ORDINARY_FIELDS = ("first", "second", "third")
TYPE_ALIASES = {"Indian tipi": "Tipi"}  # As printed on the cards.
RANKS = range(1, limits.RANKS + 1)


def bean_aliases(beans: Iterable[str]) -> dict[str, str]:
    return {f"{bean} {word}": bean for bean in beans for word in ("bean", "beans")}


def card_aliases() -> dict[str, str]:
    return {f"{r} {alias}": f"{r} {name}" for alias, name in TYPE_ALIASES.items() for r in RANKS}


def possible_cards(types: Iterable[str]) -> list[str]:
    """Every card that these types could have, by type and then by rank."""
    return [f"{rank} {name}" for name in types for rank in RANKS]


def type_of(card: str) -> str:
    return card.partition(" ")[2]


def extra_field_names(types: Collection[str]) -> dict[str, str]:
    """A one-word name for each type's field: its last word, or more where that is taken."""
    taken = {*ORDINARY_FIELDS, "store"}
    names = {}
    for type_name in types:
        words = type_name.lower().split()
        whole = "-".join(words)
        options = chain([words[-1], whole], (f"{whole}-{number}" for number in count(2)))
        names[type_name] = next(name for name in options if fold(name) and fold(name) not in taken)
        taken.add(fold(names[type_name]))
    return names
