"""What is valid in a rule set, but probably not what its author meant."""

import difflib
import re
from collections.abc import Iterator
from itertools import combinations

from highbohn_sim.files import fold, quoted
from highbohn_sim.rules.idle_effects import why_idle
from highbohn_sim.rules.naming import type_of
from highbohn_sim.rules.rule_set import RuleSet

NEAR = 0.74  # as difflib measures likeness: one wrong letter in four, but not "green" and "garden"


def warnings_of(rules: RuleSet, players: int | None = None) -> list[str]:
    """Sentences for people. Without `players` they cover every table size."""
    return [*_near_misses(rules), *_cards_out_of_reach(rules), *_idle_effects(rules, players)]


def _near_misses(rules: RuleSet) -> Iterator[str]:
    """Names keep their written order, so the later of two is the new one."""
    for noun, names in ("bean", rules.beans), ("building type", rules.types):
        for old, new in combinations(names, 2):
            if _are_alike(fold(old), fold(new)):
                cards = [card for card in rules.buildings if type_of(card) == new]
                with_cards = (
                    f", with the {', '.join(cards)}," if names is rules.types and cards else ""
                )
                yield (
                    f"The {noun} {quoted(new)}{with_cards} is in the game beside {quoted(old)}. "
                    f"If you meant to change {quoted(old)}, correct the spelling."
                )


def _are_alike(one: str, other: str) -> bool:
    is_numbered = one[-1].isdigit() and other[-1].isdigit()
    if is_numbered and re.sub(r"\d", "", one) == re.sub(r"\d", "", other):
        return False
    is_shuffled = sorted(one) == sorted(other) and one[0] == other[0]
    one_slip = len(one) == len(other) > 2 and sum(map(str.__ne__, one, other)) == 1
    return is_shuffled or one_slip or difflib.SequenceMatcher(None, one, other).ratio() >= NEAR


def _cards_out_of_reach(rules: RuleSet) -> Iterator[str]:
    for card, building in rules.buildings.items():
        bean, discounts = rules.types[type_of(card)].bean, dict.fromkeys(rules.types, 0)
        for other, each in rules.buildings.items():
            if type_of(other) != type_of(card):
                discount = sum(effect.thalers or 0 for effect in each.abilities("discount"))
                discounts[type_of(other)] = max(discounts[type_of(other)], discount)
        if building.price - sum(discounts.values()) > (count := rules.beans[bean].count):
            yield (
                f"The {card} can never be bought: it costs {building.price} {bean} thalers, "
                f"and there are only {count} such cards."
            )


def _idle_effects(rules: RuleSet, players: int | None) -> Iterator[str]:
    for card, building in rules.buildings.items():
        for number, effect in enumerate(building.effects, 1):
            if reason := why_idle(rules, card, effect, players):
                which = f"Effect {number}" if len(building.effects) > 1 else "The effect"
                yield f"{which} of the {card} can never act: {reason}."
