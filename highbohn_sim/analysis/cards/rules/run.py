"""Showing a rule set or what a file changes in one, as text or as cards to print."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from highbohn_sim.analysis.cards.rules import Check, Show
from highbohn_sim.command.answer import Answer, Say, warn
from highbohn_sim.errors import InputError
from highbohn_sim.files.paths import expand
from highbohn_sim.files.text import write_atomically
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.loading import load_rules, printed_ancestor
from highbohn_sim.game.rules.warnings import overlaps_of, warnings_of
from highbohn_sim.report.terminal import wrap
from highbohn_sim.version import FORMAT
from highbohn_sim.words import counted, with_names

WIDTH = 80
SETTINGS = ("game", "supply", "bonus", "third_field", "rulings", "trading")


def show_rules(options: Show, say: Say) -> Answer:
    if options.name is not None and options.rules is not None:
        raise InputError("The rules are named twice. Leave out the argument or --rules.")
    source = next(each for each in (options.name, options.rules, "highbohn") if each is not None)
    rule_set = load_rules(source, options.set)
    warnings = warnings_of(rule_set)
    texts = {card: rule_set.describe(card) for card in rule_set.buildings}
    data = {"format": FORMAT, **rule_set.in_full(), "texts": texts, "warnings": warnings}
    lines = [*rule_lines(rule_set), *listed_lines("Warnings", warnings)]
    if options.cards is not None:
        cards = print_cards(rule_set, load_rules(printed_ancestor(source)), options.cards)
        data["printed"], held = cards, counted(len(cards), "card")
        names = ", ".join(map(rule_set.shown, cards))
        lines += ["", *_wrap(f"{options.cards} holds {held}: {names}.")]
    if options.toml:
        warn(say, warnings)
    return Answer(data, rule_set.to_toml().splitlines() if options.toml else lines)


def check_rules(options: Check, say: Say) -> Answer:
    rule_set, base = load_rules(options.file, options.set), printed_ancestor(options.file)
    printed = load_rules(base)
    changes, cards = printed.differences(rule_set), rule_set.changed_cards(printed)
    overlaps = with_names([each.describe() for each in overlaps_of(rule_set)], rule_set.own_names)
    warnings = warnings_of(rule_set)
    data = {
        "format": FORMAT,
        "name": rule_set.name,
        "base": base,
        "changes": [dict(zip(("key", "before", "after"), each, strict=True)) for each in changes],
        "texts": {card: rule_set.describe(card) for card in cards},
        "overlaps": overlaps,
        "warnings": warnings,
    }
    lines = [
        *change_lines(options.file, rule_set, base, changes),
        *card_lines(rule_set, cards),
        *listed_lines("Where effects overlap", overlaps),
        *listed_lines("Warnings", warnings),
    ]
    return Answer(data, lines)


def change_lines(
    file: str, rule_set: RuleSet, base: str, changes: Sequence[tuple[str, Any, Any]]
) -> list[str]:
    verdict = f"It differs from {base} in:" if changes else f"It is the same game as {base}."
    lines = _wrap(f"{file} is valid: {_size(rule_set)}. {verdict}")
    for key, before, after in changes:
        if key.endswith(".effects"):
            change = "see the card's text below"
        elif after is None:
            change = "removed"
        else:
            change = _written(after) + (", new" if before is None else f", was {_written(before)}")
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


def card_lines(rules: RuleSet, cards: Sequence[str]) -> Iterator[str]:
    if not cards:
        return
    rows = [("Building", "Price", "Ability")]
    for card in cards:
        price = f"{rules.buildings[card].price} {rules.types[rules.rank_and_type(card)[1]].bean}"
        name = rules.buildings[card].name
        rows.append((card, price, f"{name}: " * bool(name) + rules.describe(card)))
    names, prices = (max(len(row[column]) for row in rows) + 2 for column in (0, 1))
    yield ""
    for name, price, text in rows:
        yield from _wrap(text, f"{name:{names}}{price:{prices}}")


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
    return wrap(text, width, first, rest)


def print_cards(rules: RuleSet, printed: RuleSet, file: str) -> list[str]:
    """Return the names of the cards. An earlier PDF gives way, and no other file does."""
    path, cards = expand(file), rules.changed_cards(printed)
    if path.suffix.lower() != ".pdf":
        raise InputError(f"--cards {file}: the file's name must end in .pdf.")
    if not cards:
        raise InputError(
            f"--cards: no card is new or differs from {printed.name}, so there is none to print. "
            "Name a rules file, or add --set."
        )
    from highbohn_sim.report.drawing.cards import Face, cards_pdf  # slow to load

    faces = []
    for card in cards:
        building, bean = rules.buildings[card], rules.types[rules.rank_and_type(card)[1]].bean
        price = counted(building.price, f"{bean} thaler") if building.price else "Free"
        effects = [effect.describe() for effect in building.effects] or ["No ability."]
        footer = f"{card} in {rules.name}" if building.name else rules.name
        faces.append(Face(rules.shown(card), price, building.scores, effects, footer))
    try:
        if os.path.lexists(path) and not _is_pdf(path):
            raise InputError(f"--cards {file}: that exists, and is no PDF. Choose another name.")
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, cards_pdf(faces))
    except OSError as error:
        raise InputError(f"--cards {file}: cannot write it: {error.strerror or error}.") from None
    return cards


def _is_pdf(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(5) == b"%PDF-"
