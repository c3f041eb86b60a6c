"""What is valid in a rule set but probably not meant: idle effects, near misses and overlaps.

Every bound here is generous, so an effect that is named is certainly idle.
"""

import difflib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations
from typing import NamedTuple

from highbohn_sim.files import fold, quoted
from highbohn_sim.game.rules.effects import KINDS, LATER, ONCE, SUM, Ability, Trigger
from highbohn_sim.game.rules.limits import TABLE_SIZES, step_reached
from highbohn_sim.game.rules.parts import Building, type_of
from highbohn_sim.game.rules.rule_set import RuleSet
from highbohn_sim.words import counted, with_names

Cards = Mapping[str, Building]

NEAR = 0.74  # as difflib measures likeness: one wrong letter in four, but not "green" and "garden"
_OUTCOMES = {
    LATER: "the one that was bought last wins, even if it is worse",
    SUM: "they add up",
    ONCE: "a second one adds nothing",
}


class _Harvest(NamedTuple):
    size: int
    thalers: int
    is_stew: bool


class Overlap(NamedTuple):
    """Effects that set the same thing, and that one player could have together."""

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


def warnings_of(rules: RuleSet, players: int | None = None) -> list[str]:
    """Sentences for people. Without `players` they cover every table size."""
    of_cards = [*_cards_out_of_reach(rules), *_idle_effects(rules, players)]
    return [*_near_misses(rules), *with_names(of_cards, rules.own_names)]


def overlaps_of(rules: RuleSet, cards: Iterable[str] | None = None) -> Iterator[Overlap]:
    """Among these cards, or all. Two cards of one type never meet."""
    setters: dict[tuple[str, str], list[str]] = defaultdict(list)
    for card in rules.buildings if cards is None else cards:
        for effect in rules.buildings[card].effects:
            if isinstance(effect, Ability) and (sets := KINDS[effect.kind].sets):
                what, outcome = sets
                setters[what.format(bean=effect.bean), outcome].append(card)
    for (what, outcome), found in setters.items():
        names = list(dict.fromkeys(found))
        twice = [card for card in names if found.count(card) > 1]
        if len(set(map(type_of, names))) > 1:
            yield Overlap(names, what, outcome, bool(twice))
        else:
            yield from (Overlap([card], what, outcome, True) for card in twice)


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


def why_idle(
    rules: RuleSet, card: str, effect: Ability | Trigger, players: int | None
) -> str | None:
    """`players` is None for any table size."""
    if isinstance(effect, Ability):
        return _why_ability_is_idle(rules, card, effect)
    reason = _why_never_counted(rules, effect)
    if effect.when == "harvest":
        cards = _beside(rules, card) if effect.by == "owner" else rules.buildings
        return reason or _why_no_harvest(rules, cards, effect)
    if effect.when in ("trade", "gift") and not rules.trading.max_deals:
        return "trading.max_deals is 0, so there are no deals"
    if effect.when == "gift" and not rules.trading.gifts:
        return "trading.gifts is false"
    if effect.when == "purchase":
        return reason or _why_no_purchase(rules, card, effect, players)
    if effect.when == "reshuffle" and not rules.game.equal_turns:
        sizes = [size for size in _sizes(players) if rules.game.exhaustions[size] == 1]
        tables = " or ".join(map(str, sizes))
        if sizes:
            return f"with {tables} players the first exhaustion ends the game, without a reshuffle"
    return reason


def _sizes(players: int | None) -> list[int]:
    return [players] if players else list(TABLE_SIZES)


def _beside(rules: RuleSet, card: str) -> Cards:
    """The card, and those that its owner can have too."""
    cards = rules.buildings.items()
    return {name: each for name, each in cards if name == card or type_of(name) != type_of(card)}


def _abilities(cards: Cards, kind: str) -> list[Ability]:
    return [ability for building in cards.values() for ability in building.abilities(kind)]


def _why_ability_is_idle(rules: RuleSet, card: str, ability: Ability) -> str | None:
    cards, bean, steps = _beside(rules, card), ability.bean or "", ability.beanometer or {}
    # Beside another of its kind, even the usual figure changes something.
    is_alone = [each.bean for each in _abilities(cards, ability.kind)].count(ability.bean) == 1
    match ability.kind:
        case "third_field_price" if rules.third_field.from_start:
            return "everyone has the third field from the start"
        case "third_field_price" if is_alone and ability.thalers == rules.third_field.price:
            return f"the third field costs {ability.thalers} anyway"
        case "plant_limit" if is_alone and ability.cards == rules.game.plant:
            return f"everyone may plant {counted(ability.cards or 0, 'card')}"
        case "beanometer" if is_alone and not ability.unprotected:
            own, sizes = rules.beans[bean].beanometer, range(_largest_field(rules, cards, bean) + 1)
            if all(step_reached(steps, size) == step_reached(own, size) for size in sizes):
                return f"every field of {bean} pays the same without it"
        case "guest" if not _hosts(rules, ability):
            return f"no other bean has {counted(ability.cards or 0, 'card')}"
        case "harvest_bonus" if ability.worth not in {
            each.thalers for each in _metered_harvests(rules, cards, None)
        }:
            return f"no harvest is worth exactly {ability.worth}"
        case "harvest_toll" if toll := ability.as_trigger():
            return _why_no_harvest(rules, rules.buildings, toll)
        case "stew_toll" if not any(
            each.is_stew and each.thalers for each in _harvests(rules, rules.buildings, None)
        ):
            return "no card allows a stew that pays"
        case "order_draw" if rules.game.draw == 1 and not _draws_more(cards):
            return "only one card is drawn at a time"
        case "discount" | "end_bonus" if not ability.thalers:
            return "its thalers are 0"
        case "discount" if all(
            each.price <= (ability.min_price or 0) for name, each in cards.items() if name != card
        ):
            least = f"more than {ability.min_price}" if ability.min_price else "anything"
            return f"its owner can buy no other building that costs {least}"
    return None


def _draws_more(cards: Cards) -> bool:
    effects = (effect for building in cards.values() for effect in building.effects)
    at_reshuffle = any(
        isinstance(each, Trigger) and each.when == "reshuffle" and each.do in ("draw", "steal")
        for each in effects
    )
    return at_reshuffle or bool(_abilities(cards, "extra_draw"))


def _why_never_counted(rules: RuleSet, trigger: Trigger) -> str | None:
    deck = sum(bean.count for bean in rules.beans.values())
    types = {type_of(card) for card in rules.buildings}
    most = {"building": len(types), "field": len(rules.field_names())}.get(trigger.per or "", deck)
    noun = (trigger.per or "").replace("_", " ")
    return f"nobody can have {counted(trigger.every, noun)}" if trigger.every > most else None


def _why_no_purchase(
    rules: RuleSet, card: str, trigger: Trigger, players: int | None
) -> str | None:
    sells_more = trigger.by != "owner" and any(rules.supply[n] > 1 for n in _sizes(players))
    prices = [
        building.price
        for name, building in (rules.buildings if sells_more else _beside(rules, card)).items()
        if name != card and rules.types[type_of(name)].bean in (trigger.beans or rules.beans)
    ]
    paid_in = f" with {' or '.join(trigger.beans)} thalers" if trigger.beans else ""
    if not prices:
        return f"no later building can be bought{paid_in}"
    if max(prices) < trigger.min_thalers:
        return f"no later building{paid_in and ' bought'}{paid_in} costs more than {max(prices)}"
    return None


def _why_no_harvest(rules: RuleSet, cards: Cards, trigger: Trigger) -> str | None:
    field = f"field of {' or '.join(trigger.beans)}" if trigger.beans else "field"
    harvests = [each for bean in trigger.beans or [None] for each in _harvests(rules, cards, bean)]
    large = [each for each in harvests if each.size >= trigger.min_beans]
    if not large:
        return f"no {field} can hold more than {counted(max(h.size for h in harvests), 'bean')}"
    paying = [each for each in large if each.thalers >= trigger.min_thalers]
    if not paying:
        return f"no {field} pays more than {counted(max(h.thalers for h in large), 'thaler')}"
    leaves = any(each.thalers if each.is_stew else each.size > each.thalers for each in paying)
    if trigger.do == "take" and not leaves:
        return "every card of such a harvest becomes a thaler, which leaves none to take"
    if trigger.do == "keep" and all(h.is_stew or h.size <= max(h.thalers, 1) for h in paying):
        return "no such harvest discards a bean that could stay"
    return None


def _harvests(rules: RuleSet, cards: Cards, bean: str | None) -> Iterator[_Harvest]:
    """All that a player with any of these cards could make."""
    bonuses = _abilities(cards, "harvest_bonus")
    for harvest in _metered_harvests(rules, cards, bean):
        yield harvest
        for bonus in bonuses:
            if bonus.worth == harvest.thalers:
                yield harvest._replace(thalers=min(bonus.thalers or 0, harvest.size))


def _metered_harvests(rules: RuleSet, cards: Cards, bean: str | None) -> Iterator[_Harvest]:
    for name in [bean] if bean else rules.beans:
        better = [each.beanometer for each in _abilities(cards, "beanometer") if each.bean == name]
        sizes = range(1, _largest_field(rules, cards, name) + 1)
        for steps in rules.beans[name].beanometer, *better:
            yield from (_Harvest(size, step_reached(steps or {}, size), False) for size in sizes)
    for stew in [] if bean else _abilities(cards, "stew"):
        for size in range(2, len(rules.beans) + 1):
            yield _Harvest(size, step_reached(stew.beanometer or {}, size), True)


def _largest_field(rules: RuleSet, cards: Cards, bean: str) -> int:
    guests = [each.bean or "" for each in _abilities(cards, "guest") if bean in _hosts(rules, each)]
    return rules.beans[bean].count + max((rules.beans[each].count for each in guests), default=0)


def _hosts(rules: RuleSet, guest: Ability) -> list[str]:
    beans = rules.beans.items()
    return [name for name, bean in beans if name != guest.bean and bean.count >= (guest.cards or 0)]
