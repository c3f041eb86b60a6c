"""Turns a rule set into the engine's tables, and gives the indices in them their names."""

from collections.abc import Mapping
from dataclasses import dataclass

from highbohn_sim.errors import InputError
from highbohn_sim.rules import RuleSet
from highbohn_sim.rules.limits import MAX_PLAYERS, MAX_STEP, MAX_THALERS, MIN_PLAYERS, RANKS
from highbohn_sim.rules.tables import NONE, Ability, Card, Meter, Rules, TieBreak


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


def check_players(players: int) -> None:
    if type(players) is not int or not MIN_PLAYERS <= players <= MAX_PLAYERS:
        raise InputError(f"The game is for {MIN_PLAYERS} to {MAX_PLAYERS} players, not {players}.")


def build_tables(rule_set: RuleSet, players: int) -> Rules:
    check_players(players)
    rules, names = Rules(), Names.of(rule_set)
    _fill_game(rules, rule_set, players)
    for bean, name in enumerate(names.beans):
        rules.beans[bean].count = rule_set.beans[name].count
        _fill_meter(rules.meters[bean], rule_set.beans[name].beanometer)
    meters = rules.kinds
    for index, name in names.cards.items():
        card = rules.cards[index]
        _fill_card(card, name, rule_set, names)
        if beanometer := rule_set.buildings[name].ability.beanometer:
            card.meter, meters = meters, meters + 1
            _fill_meter(rules.meters[card.meter], beanometer)
        rules.all_cards |= 1 << index
        rules.with_ability[card.ability] |= 1 << index
        rules.beans[card.coin].buys |= 1 << index
        rules.beans[card.coin].affords.array[card.price : MAX_THALERS + 1] |= 1 << index
    return rules


def _fill_game(rules: Rules, rule_set: RuleSet, players: int) -> None:
    game, rulings, trading = rule_set.game, rule_set.rulings, rule_set.trading
    rules.players, rules.kinds, rules.types = players, len(rule_set.beans), len(rule_set.types)
    rules.deck_size = sum(bean.count for bean in rule_set.beans.values())
    rules.hand_size, rules.plant_limit = game.hand, game.plant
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
        rules.bonus[buildings] = _step_reached(rule_set.bonus, buildings)
    rules.inverse.array[:] = [1 / max(n, 1) for n in range(len(rules.inverse))]


def _step_reached(steps: Mapping[int, int], count: int) -> int:
    return steps.get(max((step for step in steps if step <= count), default=NONE), 0)


def _fill_meter(meter: Meter, steps: Mapping[int, int]) -> None:
    meter.pays.array[:] = [_step_reached(steps, beans) for beans in range(MAX_STEP + 1)]
    meter.full = max(int(meter.pays.array.argmax()), 1)


def _fill_card(card: Card, name: str, rule_set: RuleSet, names: Names) -> None:
    building_type = rule_set.rank_and_type(name)[1]
    ability = rule_set.buildings[name].ability
    card.type = names.types.index(building_type)
    card.coin = names.beans.index(rule_set.types[building_type].bean)
    card.price = rule_set.buildings[name].price
    card.ability = Ability[ability.kind.upper()]
    card.bean = names.beans.index(ability.bean) if ability.bean else NONE
    card.thalers, card.cards = ability.thalers or 0, ability.cards or 0
    card.every, card.worth = ability.every or 0, ability.worth or 0
    card.unprotected = bool(ability.unprotected)
    if card.ability == Ability.EXTRA_FIELD:
        card.field = names.fields.index(rule_set.extra_field_of(building_type))
    if card.ability == Ability.GUEST:
        card.hosts = sum(
            1 << host
            for host, bean in enumerate(names.beans)
            if rule_set.beans[bean].count >= card.cards and host != card.bean
        )
