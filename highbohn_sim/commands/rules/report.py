"""A rule set, and what a file changes in one, as text."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from highbohn_sim.rules import RuleSet
from highbohn_sim.rules.figures import counted

WIDTH = 80
SETTINGS = ("game", "supply", "bonus", "third_field", "rulings", "trading")


def change_lines(
    file: str, rule_set: RuleSet, base: str, changes: Sequence[tuple[str, Any, Any]]
) -> list[str]:
    verdict = f"It differs from {base} in:" if changes else f"It is the same game as {base}."
    lines = _wrap(f"{file} is valid: {_size(rule_set)}. {verdict}")
    for key, before, after in changes:
        if key.endswith(".effects"):  # the card's text says it better
            lines += _wrap(f"{key}: see the card's text below", "  ", 6)
            continue
        change = "removed" if after is None else _written(after)
        change += (
            "" if after is None else ", new" if before is None else f", was {_written(before)}"
        )
        lines += _wrap(f"{key}: {change}", "  ", 6)
    return lines


def _size(rules: RuleSet) -> str:
    cards = sum(bean.count for bean in rules.beans.values())
    return f"{cards} bean cards of {len(rules.beans)} kinds, and {len(rules.buildings)} buildings"


def rule_lines(rules: RuleSet) -> Iterator[str]:
    yield from _wrap(f"{rules.name}: {_size(rules)}")
    width = max(map(len, ["Bean", *rules.beans])) + 2
    yield from ("", f"{'Bean':{width}}Cards  Beanometer (beans→thalers)")
    for name, bean in rules.beans.items():
        steps = ", ".join(f"{beans}→{thalers}" for beans, thalers in bean.beanometer.items())
        yield from _wrap(steps, f"{name:{width}}{bean.count:5}  ")
    yield from card_lines(rules, list(rules.buildings))
    yield from ("", f"{'Setting':28}Value")
    data = rules.in_full()
    for section in SETTINGS:
        if unit := {"supply": "by players", "bonus": "by buildings owned"}.get(section):
            yield from _wrap(f"{_written(data[section])} {unit}", f"{section:28}")
            continue
        for key, value in data[section].items():
            by_players = " by players" * isinstance(value, Mapping)
            by_seat = " by seat" * (isinstance(value, list) and bool(value))
            yield from _wrap(_written(value) + by_players + by_seat, f"{section + '.' + key:28}")


def listed_lines(title: str, sentences: Sequence[str]) -> Iterator[str]:
    if sentences:
        yield from ("", title)
    for sentence in sentences:
        yield from _wrap(sentence, "* ")


def printed_lines(cards: Sequence[str], file: str) -> list[str]:
    return ["", *_wrap(f"{file} holds {counted(len(cards), 'card')}: {', '.join(cards)}.")]


def card_lines(rules: RuleSet, cards: Sequence[str]) -> Iterator[str]:
    prices = {
        card: f"{rules.buildings[card].price} {rules.types[rules.rank_and_type(card)[1]].bean}"
        for card in cards
    }
    if prices:
        names, costs = (
            max(map(len, [*each, "Building"])) + 2 for each in (prices, prices.values())
        )
        yield from ("", f"{'Building':{names}}{'Price':{costs}}Ability")
        for card, price in prices.items():
            yield from _wrap(rules.describe(card), f"{card:{names}}{price:{costs}}")


def _written(value: Any) -> str:
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{key} = {_written(each)}" for key, each in value.items())
        return f"{{ {pairs} }}" if pairs else "none"
    if isinstance(value, list):
        return f"[{', '.join(map(_written, value))}]" if value else "none"
    if isinstance(value, float):
        return f"{value:g}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _wrap(text: str, first: str = "", indent: int | None = None) -> list[str]:
    rest = " " * min(len(first) if indent is None else indent, WIDTH // 2)
    width = max(WIDTH, len(first) + WIDTH // 4)
    return textwrap.wrap(
        text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )
