"""Planting in thought: what the fields are worth once some more beans have found a place."""

from highbohn_sim.compiled import Record, Row, inline, lowest_bit, row
from highbohn_sim.players.balanced.appraisal import LARGEST, stored_worth
from highbohn_sim.players.shrewd.bargaining import Memory
from highbohn_sim.players.shrewd.params import Params
from highbohn_sim.rules.limits import MAX_FIELDS
from highbohn_sim.strategy import Ability, Seat, bit, bits, count_bits, has, has_ability


class Pile(Record):
    """Beans that must be planted."""

    beans: int  # a set
    counts: int  # four bits a bean


class Farm(Record):
    banked: float  # the worth of what it had to harvest, and of what it stored
    empty: int  # sets of fields
    lone: int
    stews: int
    beans: Row[int] = row(MAX_FIELDS)  # a set, without guests
    size: Row[int] = row(MAX_FIELDS)
    pays: Row[float] = row(MAX_FIELDS)
    growth: Row[float] = row(MAX_FIELDS)  # what a harvest now would give up


@inline
def add(pile: Pile, bean: int, count: int) -> None:
    pile.beans |= bit(bean)
    pile.counts += min(count, 15 - _count(pile, bean)) << 4 * bean


def _count(pile: Pile, bean: int) -> int:
    return pile.counts >> 4 * bean & 15


def worth_in_store(params: Params, memory: Memory, bean: int) -> float:
    return stored_worth(params, memory, bean) + params.stored_card


@inline
def plant_all(seat: Seat, params: Params, memory: Memory, farm: Farm, pile: Pile) -> float:
    """Fill in the farm, and return its worth. What grows goes first, and the best new kind last."""
    farm.banked, farm.empty, farm.lone, farm.stews = 0.0, seat.empty, 0, seat.stews
    beans, store_room = pile.beans, seat.store_room - seat.stored
    for field in bits(seat.owned & ~seat.empty):
        plot = seat.fields[field]
        guest = bit(seat.guest) if has(seat.hosts, field) else 0
        takes, size = 0 if plot.stew else beans & (bit(plot.bean) | guest), plot.size
        for bean in bits(takes):
            size += _count(pile, bean)
        beans &= ~takes
        _sow(params, memory, farm, field, plot.stew if plot.stew else bit(plot.bean), size)
    while beans:
        bean = _poorest(memory, pile, beans)
        beans, count = beans & ~bit(bean), _count(pile, bean)
        if has_ability(seat, Ability.STEW):
            count = _stew(seat, params, memory, farm, bean, count)
        if count <= store_room and not farm.empty & (seat.reserved_for[bean] | ~seat.reserved):
            store_room -= count
            farm.banked += count * worth_in_store(params, memory, bean)
        elif count:
            _sow(params, memory, farm, _make_room(seat, farm, bean), bit(bean), count)
    worth = farm.banked + params.spare_field * count_bits(farm.empty)
    for field in bits(seat.owned & ~farm.empty):
        worth += farm.pays[field] + farm.growth[field]
    return worth


@inline
def _sow(params: Params, memory: Memory, farm: Farm, field: int, beans: int, size: int) -> None:
    size, bean, is_stew = min(size, LARGEST), lowest_bit(beans), has(farm.stews, field)
    pays = params.outlook[(memory.stew_pays if is_stew else memory.pays[bean]) + size]
    later = params.outlook[(memory.stew_outlook if is_stew else memory.outlook[bean]) + size]
    weight = params.stew_weight if is_stew else 1 + (memory.weight[bean] - 1) * params.coin_weight
    farm.beans[field], farm.size[field], farm.pays[field] = beans, size, weight * pays
    farm.growth[field] = weight * (later - pays) + params.field_bulk * size
    farm.lone = farm.lone & ~bit(field) | (size == 1) << field


@inline
def _poorest(memory: Memory, pile: Pile, beans: int) -> int:
    poorest, least = 0, 1e9
    for bean in bits(beans):
        worth = memory.fresh[bean] + memory.second[bean] * (_count(pile, bean) - 1)
        poorest, least = bean if worth < least else poorest, min(worth, least)
    return poorest


@inline
def _stew(seat: Seat, params: Params, memory: Memory, farm: Farm, bean: int, count: int) -> int:
    """Add one to each stew that lacks it, or start one for want of room. Return the rest."""
    starts = 0 if farm.empty & ~seat.reserved else farm.lone & ~seat.reserved
    for field in bits(farm.stews | starts):
        if count and not has(farm.beans[field], bean):
            count -= 1
            farm.stews |= bit(field)
            _sow(params, memory, farm, field, farm.beans[field] | bit(bean), farm.size[field] + 1)
    return count


@inline
def _make_room(seat: Seat, farm: Farm, bean: int) -> int:
    fields = farm.empty & seat.reserved_for[bean]
    fields = fields if fields else farm.empty & ~seat.reserved
    field = lowest_bit(fields) if fields else cheapest_field(seat, farm)
    farm.banked += 0.0 if fields else farm.pays[field]
    farm.empty &= ~bit(field)
    farm.stews &= ~bit(field)
    return field


@inline
def cheapest_field(seat: Seat, farm: Farm) -> int:
    """The one to harvest for room, when none is empty. A lone bean is protected."""
    fields = seat.owned & ~seat.reserved
    if fields & ~farm.lone and seat.unprotected != -1:
        fields &= ~farm.lone
    cheapest, least = 0, 1e9
    for field in bits(fields):
        growth = farm.growth[field]
        cheapest, least = field if growth < least else cheapest, min(growth, least)
    return cheapest
