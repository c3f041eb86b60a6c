"""Turns a rule set into the engine's tables, and gives the indices in them their names."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from highbohn_sim.compiled import Codes
from highbohn_sim.errors import InputError
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.limits import (
    MAX_PLAYERS,
    MAX_STEP,
    MAX_THALERS,
    MIN_PLAYERS,
    RANKS,
    step_reached,
)
from highbohn_sim.game.rules.tables import (
    NONE,
    Ability,
    Action,
    Effect,
    Meter,
    Per,
    Rules,
    TieBreak,
    To,
    When,
)

# The figures of an effect that are written as words.
_CODES: dict[str, type[Codes]] = {
    "kind": Ability,
    "when": When,
    "action": Action,
    "per": Per,
    "to": To,
}


@dataclass(frozen=True)
class Names:
    """What the engine's indices are called."""

    beans: list[str]
    types: list[str]
    cards: dict[int, str]
    fields: list[str]

    @classmethod
    def of(cls, rule_set: RuleSet) -> "Names":
        types = list(rule_set.types)
        cards = {}
        for name in rule_set.buildings:
            rank, building_type = rule_set.rank_and_type(name)
            cards[types.index(building_type) * RANKS + rank - 1] = name
        beans = sorted(rule_set.beans, key=lambda bean: -rule_set.beans[bean].count)
        return cls(beans, types, cards, rule_set.field_names())

    def card(self, name: str) -> int:
        return next(card for card, known in self.cards.items() if known == name)

    def set_of(self, cards: Collection[str]) -> int:
        return sum(1 << card for card, name in self.cards.items() if name in cards)


def check_players(players: int) -> None:
    if type(players) is not int or not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise InputError(f"The game is for {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}.")


def build_tables(rule_set: RuleSet, players: int) -> Rules:
    check_players(players)
    rule_set.check_seats(players)
    rules, names = Rules(), Names.of(rule_set)
    _fill_game(rules, rule_set, players)
    for bean, name in enumerate(names.beans):
        rules.beans[bean].count = rule_set.beans[name].count
        _fill_meter(rules.meters[bean], rule_set.beans[name].beanometer)
    meters = count(rules.kinds)
    for index, name in names.cards.items():
        card, building = rules.cards[index], rule_set.buildings[name]
        card.type = index // RANKS
        card.coin = names.beans.index(rule_set.types[names.types[card.type]].bean)
        card.price, card.points = building.price, building.scores
        card.effects = len(building.effects)
        for effect, row in zip(building.effects, rules.effects[index], strict=False):
            figures: dict[str, Any] = effect.row() | {"bean": effect.beans}
            if steps := figures.pop("beanometer", None):
                row.meter = next(meters)
                _fill_meter(rules.meters[row.meter], steps)
            _fill_effect(row, figures, names.types[card.type], rule_set, names)
            rules.with_ability[row.kind] |= 1 << index
            rules.acting_at[row.when] |= 1 << index
        card.ability = rules.effects[index][0].kind
        rules.all_cards |= 1 << index
        rules.with_ability[card.ability] |= 1 << index
        rules.beans[card.coin].buys |= 1 << index
        rules.beans[card.coin].affords.array[card.price : MAX_THALERS + 1] |= 1 << index
    rules.has_deal_effects = bool(rules.acting_at[When.TRADE] | rules.acting_at[When.GIFT])
    return rules


def _fill_game(rules: Rules, rule_set: RuleSet, players: int) -> None:
    game, rulings, trading = rule_set.game, rule_set.rulings, rule_set.trading
    rules.players, rules.kinds, rules.types = players, len(rule_set.beans), len(rule_set.types)
    rules.deck_size = sum(bean.count for bean in rule_set.beans.values())
    rules.hands.array[:players] = game.hands[:players]
    rules.hand_size = max(rules.hands)
    rules.handicaps.array[:players] = game.handicap[:players] or 0
    rules.has_half_points = any(points % 1 for points in rules.handicaps)
    rules.equal_turns, rules.everyone_draws = game.equal_turns, game.draw_by == "everyone"
    rules.plant_limit = game.plant
    rules.turn_up, rules.draw = game.turn_up, game.draw
    rules.exhaustions = game.exhaustions[players]
    rules.supply = rule_set.supply[players]
    rules.third_field_price = rule_set.third_field.price
    rules.third_field_from_start = rule_set.third_field.from_start
    rules.one_field_per_kind = rulings.one_field_per_kind
    rules.guests_pay_first = rulings.mixed_field_pays == "guest"
    rules.tie_break = TieBreak[rulings.tie_break.upper()]
    rules.gifts, rules.two_for_one = trading.gifts, trading.deal_size > 1
    rules.favours_active = trading.favours != "partner"
    rules.favours_partner = trading.favours != "active"
    rules.max_deals = trading.max_deals
    for buildings in range(len(rules.bonus)):
        rules.bonus[buildings] = step_reached(rule_set.bonus, buildings)
    rules.inverse.array[:] = [1 / max(n, 1) for n in range(len(rules.inverse))]


def _fill_meter(meter: Meter, steps: Mapping[int, int]) -> None:
    meter.pays.array[:] = [step_reached(steps, beans) for beans in range(MAX_STEP + 1)]
    meter.full = max(int(meter.pays.array.argmax()), 1)


def _fill_effect(
    row: Effect, figures: dict[str, Any], building_type: str, rule_set: RuleSet, names: Names
) -> None:
    beans = [names.beans.index(bean) for bean in figures.pop("bean")]
    row.bean = beans[0] if beans else NONE
    row.beans = sum(1 << bean for bean in beans or range(len(names.beans)))
    for key, figure in figures.items():
        setattr(row, key, _CODES[key][figure.upper()] if key in _CODES else figure)
    if row.kind == Ability.EXTRA_FIELD:
        row.field = names.fields.index(rule_set.extra_field_of(building_type))
    if row.kind == Ability.GUEST:
        row.hosts = sum(
            1 << host
            for host, bean in enumerate(names.beans)
            if rule_set.beans[bean].count >= row.cards and host != row.bean
        )
