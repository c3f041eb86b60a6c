"""Showing and checking rule sets."""

from highbohn_sim.commands.rules.options import Check, Show
from highbohn_sim.commands.rules.printing import print_cards
from highbohn_sim.commands.rules.report import (
    card_lines,
    change_lines,
    listed_lines,
    printed_lines,
    rule_lines,
)
from highbohn_sim.commands.shared.answer import Answer, Say, warn
from highbohn_sim.errors import InputError
from highbohn_sim.rules.loading import load_rules, printed_ancestor
from highbohn_sim.rules.overlaps import overlaps_of
from highbohn_sim.rules.warnings import warnings_of
from highbohn_sim.version import FORMAT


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
        data["printed"] = print_cards(rule_set, load_rules(printed_ancestor(source)), options.cards)
        lines += printed_lines(data["printed"], options.cards)
    if options.toml:
        warn(say, warnings)
    return Answer(data, rule_set.to_toml().splitlines() if options.toml else lines)


def check_rules(options: Check, say: Say) -> Answer:
    rule_set, base = load_rules(options.file, options.set), printed_ancestor(options.file)
    printed = load_rules(base)
    changes, cards = printed.differences(rule_set), rule_set.changed_cards(printed)
    overlaps = [overlap.describe() for overlap in overlaps_of(rule_set)]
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
