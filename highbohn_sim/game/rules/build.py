"""Turns a rule set into the engine's tables, and gives the indices in them their names."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from highbohn_sim.errors import InputError
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.effects import Ability as NamedEffect
from highbohn_sim.game.rules.figures import step_reached
from highbohn_sim.game.rules.limits import MAX_PLAYERS, MAX_STEP, MAX_THALERS, MIN_PLAYERS, RANKS
from highbohn_sim.game.rules.tables import (
    NONE,
    Ability,
    Action,
    Card,
    Effect,
    Meter,
    Per,
    Rules,
    TieBreak,
    When,
)
from highbohn_sim.game.rules.triggers import Trigger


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
    rule_set.check_seats(players)
    rules, names = Rules(), Names.of(rule_set)
    _fill_game(rules, rule_set, players)
    for bean, name in enumerate(names.beans):
        rules.beans[bean].count = rule_set.beans[name].count
        _fill_meter(rules.meters[bean], rule_set.beans[name].beanometer)
    meters = rules.kinds
    for index, name in names.cards.items():
        card = rules.cards[index]
        _fill_card(card, name, rule_set, names)
        for effect, row in zip(
            rule_set.buildings[name].effects, rules.effects[index], strict=False
        ):
            row.bean = names.beans.index(effect.bean) if effect.bean else NONE
            row.kind = Ability[getattr(effect, "kind", "triggered").upper()]
            if isinstance(effect, Trigger):
                _fill_trigger(row, dict(effect))
            elif trigger := effect.as_trigger():
                _fill_trigger(row, trigger)
            else:
                _fill_standing(row, effect, name, rule_set, names)
                if effect.beanometer:
                    row.meter, meters = meters, meters + 1
                    _fill_meter(rules.meters[row.meter], effect.beanometer)
            rules.with_ability[row.kind] |= 1 << index
            rules.acting_at[row.when] |= 1 << index
        card.ability = rules.effects[index][0].kind
        rules.all_cards |= 1 << index
        rules.with_ability[card.ability] |= 1 << index
        rules.beans[card.coin].buys |= 1 << index
        rules.beans[card.coin].affords.array[card.price : MAX_THALERS + 1] |= 1 << index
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


def _fill_card(card: Card, name: str, rule_set: RuleSet, names: Names) -> None:
    building, building_type = rule_set.buildings[name], rule_set.rank_and_type(name)[1]
    card.type = names.types.index(building_type)
    card.coin = names.beans.index(rule_set.types[building_type].bean)
    card.price, card.points, card.effects = building.price, building.scores, len(building.effects)


def _fill_standing(
    row: Effect, ability: NamedEffect, card: str, rule_set: RuleSet, names: Names
) -> None:
    row.thalers, row.cards, row.worth = ability.thalers or 0, ability.cards or 0, ability.worth or 0
    row.unprotected = ability.unprotected
    if row.kind == Ability.EXTRA_FIELD:
        row.field = names.fields.index(rule_set.extra_field_of(rule_set.rank_and_type(card)[1]))
    if row.kind == Ability.GUEST:
        row.hosts = sum(
            1 << host
            for host, bean in enumerate(names.beans)
            if rule_set.beans[bean].count >= row.cards and host != row.bean
        )


def _fill_trigger(row: Effect, keys: Mapping[str, Any]) -> None:
    row.when, row.action = When[keys["when"].upper()], Action[keys["do"].upper()]
    by = "anyone" if row.when == When.RESHUFFLE else keys.get("by", "owner")
    row.by_owner, row.by_rival = by != "rival", by != "owner"
    row.min_beans, row.min_thalers = keys.get("min_beans", 0), keys.get("min_thalers", 0)
    row.amount, row.every, row.limit = keys["amount"], keys.get("every", 1), keys.get("limit") or 0
    row.per = Per[(keys.get("per") or "none").upper()]
