"""A TOML strategy's cards to buy or avoid. The first line that applies to a card decides."""

from highbohn_sim import strategy
from highbohn_sim.compiled import Record
from highbohn_sim.errors import InputError
from highbohn_sim.files import fold
from highbohn_sim.game.engine.legal import choices
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.tables import THIRD
from highbohn_sim.players.loading.hook_sets import Context
from highbohn_sim.players.loading.loader import MAX_WISHES
from highbohn_sim.players.loading.recipe import index_of
from highbohn_sim.strategy import (
    THIRD_FIELD,
    WAIT,
    Memory,
    Player,
    Row,
    Rules,
    Seat,
    Table,
    bit,
    cards_of,
    dearest,
    has,
    my_seat,
    row,
    set_of,
    stage,
)
from highbohn_sim.strategy.helpers import as_parent_without

STAGES = ("early", "middle", "late")


class Wish(Record):
    cards: int
    buy: bool
    stages: int
    min_buildings: int
    max_buildings: int
    needs_card: bool
    owning: int


class Params(strategy.Params):
    wish_count: int
    wishes: Row[Wish] = row(MAX_WISHES)


def prepare(rules: Rules, params: Params, context: Context) -> None:
    lines = context.layer.data["cards"]
    params.wish_count = len(lines)
    for number, (line, wish) in enumerate(zip(lines, params.wishes, strict=False), 1):
        source = f"{context.layer.data['file']}: cards.{number}"
        wish.buy = line["buy"] is not None
        wish.cards = _cards(line["buy"] if wish.buy else line["avoid"], context.rule_set, source)
        stages = line["stage"] or STAGES
        wish.stages = sum(bit(index) for index, name in enumerate(STAGES) if name in stages)
        wish.min_buildings, wish.max_buildings = line["min_buildings"], line["max_buildings"]
        if wish.min_buildings > wish.max_buildings:
            raise InputError(f"{source}: min_buildings is above max_buildings.")
        if line["owning"] is not None:
            wish.needs_card, wish.owning = True, _cards(line["owning"], context.rule_set, source)


def _cards(name: str, rule_set: RuleSet, source: str) -> int:
    if fold(name) == fold("third field"):
        return bit(THIRD_FIELD)
    if name.strip()[:1].isdigit():
        return set_of(index_of("card", name, rule_set, source))
    return cards_of(index_of("type", name, rule_set, source))


def _holds(table: Table, seat: Seat, wish: Wish) -> bool:
    owned = seat.buildings | (bit(THIRD_FIELD) if has(seat.owned, THIRD) else 0)
    return (
        has(wish.stages, stage(table))
        and wish.min_buildings <= seat.building_count <= wish.max_buildings
        and (not wish.needs_card or wish.owning & owned != 0)
    )


def _avoided(table: Table, seat: Seat, params: Params) -> int:
    avoided = wanted = 0
    for line in range(params.wish_count):
        wish = params.wishes[line]
        if _holds(table, seat, wish):
            wanted |= wish.cards if wish.buy else 0
            avoided |= wish.cards & ~wanted
    return avoided


def buy(table: Table, me: Player, params: Params, memory: Memory) -> int:
    seat = my_seat(table, me)
    avoided = _avoided(table, seat, params)
    items = choices(table)
    for line in range(params.wish_count):
        wish = params.wishes[line]
        choice = wish.cards & items & ~avoided
        if choice and wish.buy and _holds(table, seat, wish):
            return THIRD_FIELD if has(choice, THIRD_FIELD) else dearest(table, choice)
    if not items & ~avoided:
        return WAIT
    return as_parent_without(table, me, avoided)


def harvest(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """The parent must not harvest to pay for a card that it will not get."""
    return as_parent_without(table, me, _avoided(table, my_seat(table, me), params))
