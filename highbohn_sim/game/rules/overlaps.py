"""What happens when two effects of one player concern the same thing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from highbohn_sim.game.rules.effects import Ability
from highbohn_sim.game.rules.naming import type_of
from highbohn_sim.game.rules.rule_set import RuleSet

LATER, SUM, ONCE = "later", "sum", "once"

# By kind: the thing that it sets, and what comes of two such effects.
_SETS = {
    "third_field_price": ("the third field's price", LATER),
    "beanometer": ("the beanometer of {bean}", LATER),
    "guest": ("the guest bean", LATER),
    "plant_limit": ("the planting limit", LATER),
    "harvest_bonus": ("the harvest bonus", LATER),
    "stew": ("what a stew pays", LATER),
    "harvest_toll": ("the toll on {bean}", LATER),
    "stew_toll": ("the toll on stews", LATER),
    "store": ("the room in the store", SUM),
    "cash_bonus": ("a bonus for cash", SUM),
    "extra_draw": ("the cards drawn", SUM),
    "extra_turn_up": ("the cards turned up", SUM),
    "discount": ("a discount", SUM),
    "peek": ("a look at the deck", ONCE),
    "order_draw": ("the ordering of a draw", ONCE),
    "reorder": ("a move within the hand", ONCE),
    "no_protection": ("the end of protection", ONCE),
}
_OUTCOMES = {
    LATER: "the one that was bought last wins, even if it is worse",
    SUM: "they add up",
    ONCE: "a second one adds nothing",
}


class Overlap(NamedTuple):
    cards: list[str]  # a card with two such effects is named once
    what: str
    outcome: str
    within_a_card: bool

    def describe(self) -> str:
        outcome = _OUTCOMES[self.outcome]
        if len(self.cards) == 1:
            outcome = "the one that is listed last wins" if self.outcome == LATER else outcome
            return f"The {self.cards[0]} sets {self.what} more than once: {outcome}."
        if self.within_a_card and self.outcome == LATER:
            outcome += ", and on one card the effect that is listed last"
        *most, last = self.cards
        return (
            f"The {', the '.join(most)} and the {last} each set {self.what}. "
            f"For a player with more than one of them, {outcome}."
        )


def overlaps_of(rules: RuleSet, cards: Iterable[str] | None = None) -> Iterator[Overlap]:
    """Among these cards, or all. Two cards of one type never meet."""
    setters: dict[tuple[str, str], list[str]] = defaultdict(list)
    for card in rules.buildings if cards is None else cards:
        for effect in rules.buildings[card].effects:
            if isinstance(effect, Ability) and effect.kind in _SETS:
                what, outcome = _SETS[effect.kind]
                setters[what.format(bean=effect.bean), outcome].append(card)
    for (what, outcome), found in setters.items():
        names = list(dict.fromkeys(found))
        twice = [card for card in names if found.count(card) > 1]
        if len(set(map(type_of, names))) > 1:
            yield Overlap(names, what, outcome, bool(twice))
        else:
            yield from (Overlap([card], what, outcome, True) for card in twice)
