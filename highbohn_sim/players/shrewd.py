"""Trades by rules of thumb taken from the expert, and judges each deal as a whole before it agrees.

It sells dearly on a rival's turn, and counts part of a partner's gain against itself. It plants
and buys by the code of `balanced`.
"""

from highbohn_sim.compiled import Record, Row, inline, lowest_bit, rarely, row, scratch
from highbohn_sim.compiled.floats import Floats, each, put, where
from highbohn_sim.compiled.lanes import above, lanes
from highbohn_sim.game.engine.trading import IN_HAND, IN_STORE, TURNED_UP, deals_are_heard
from highbohn_sim.game.rules.limits import MAX_FIELDS
from highbohn_sim.players import balanced
from highbohn_sim.players.balanced import appraisal as bargaining
from highbohn_sim.players.balanced import prospects
from highbohn_sim.players.balanced.appraisal import LARGEST, copies_of, stored_worth
from highbohn_sim.players.balanced.feeding import harvest_later, harvest_now, quote_rewards
from highbohn_sim.players.balanced.params import ROUNDS
from highbohn_sim.players.balanced.prospects import NEAR, rounds_left
from highbohn_sim.strategy import (
    NONE,
    Ability,
    Player,
    Seat,
    Table,
    bit,
    bits,
    count_bits,
    first,
    has,
    has_ability,
    offer_worth,
    param,
)

EXTENDS = "balanced"
# These and its own figures come from a search against `balanced` that charged for each veto.
# `tune` does not, and may drift to bidding high and then vetoing.
PARAMS = {
    "rivalry": 0.16, "counting": 0.5, "rent": 0.03, "rent_fades": 18.6, "hazard": 0.24,
    "coin": 0.58, "empty_field": 0.69, "upheaval": 0.23, "bulk": 0.03, "ripeness": 0.08,
    "exposure": 0.14, "room_turned_up": 0.32, "stew_rate": 0.65, "poor_stew_rate": 0.05,
    "toll_liking": 0.06, "store_resale": 0.25, "store_space": 0.27, "plant_or_sell": 0.07,
    "settled": 0.34, "margin_active": 0.02, "margin_passive": 0.79, "late_margin": 0.3,
    "bid_passive": 1.33, "outbid": 0.68, "keep_good": 0.93, "keep_fades": 0.73, "urgency": 0.93,
    "urgency_waits": 0.81, "urgency_fades": 0.49, "card_worth": 0.43, "last_cards": 0.46,
    "asking": 0.48, "resale_active": 1.14, "resale_turned_up": 0.64, "late_resale": 0.63,
    "dump": 0.71, "building": 1.95, "slow_start": 0.17, "third_field": 3.5, "beanometer": 1.78,
    "harvest_toll": 7.4, "stew": 7.6, "store": 2.5,
}  # fmt: skip


class Params(balanced.Params):
    # Scaling a whole quote changes no deal that it allows. But the broker gives a tie to whoever
    # claims to gain most, so this keeps its claims below those of `balanced`.
    modesty: float = param(0.5, 0.1, 1, "scale of all figures in its quote", tuned=False)

    # Added to the bids of `balanced`.
    grown_bid: float = param(0.74, -0.2, 1.2, "added to its bid for a bean that it grows")
    next_thaler: float = param(0.17, -0.4, 0.8, "more still if that bean makes the field pay more")
    new_bid: float = param(0.68, -0.4, 1.2, "added to its bid for a new kind")
    new_coin: float = param(0.42, -0.4, 0.9, "more still if its thalers could buy a card")
    new_contested: float = param(0.34, -0.4, 0.8, "taken off that if a rival grows it")
    top_up: float = param(0.63, 0, 2, "added for a last thaler from a field that it must clear")

    # Added to the prices of `balanced`.
    price_passive: float = param(0.59, -0.2, 0.9, "added to a hand card's price on a rival's turn")
    price_rare: float = param(1.11, 0, 3, "weight in it of what the bean earns above average")
    price_spare: float = param(0.15, -0.1, 0.4, "taken off it for each further copy that it holds")
    price_turned_up: float = param(0.67, -0.4, 0.9, "added to a turned-up card's price")

    # Judging a deal as a whole.
    least_active: float = param(-0.13, -0.5, 0.8, "least gain at which it agrees on its own turn")
    least_passive: float = param(0.06, -0.4, 0.9, "the same on a rival's turn")
    spite: float = param(0.31, 0, 1, "weight of what its cards add to the partner's fields")
    card_given: float = param(0.19, -0.2, 0.6, "cost of giving a card that starts a new field")
    card_taken: float = param(0.28, -0.2, 0.7, "gain from any card that the partner loses")
    dumping: float = param(0.35, 0, 1, "chance of still being rid of an unwanted turned-up card")

    # The fields after a deal.
    coin_weight: float = param(1.62, 0.3, 2.4, "weight of what a thaler is worth beyond itself")
    stew_weight: float = param(1.45, 0.6, 2.4, "worth of a thaler from a stew")
    field_bulk: float = param(0.05, -0.08, 0.2, "worth of each bean on a field, beyond its outlook")
    spare_field: float = param(0.45, -0.3, 1.1, "worth of an empty field")
    stored_card: float = param(0.57, -0.4, 1.2, "worth of a card in the store, beyond its resale")

    # The hand after a deal.
    hand_card: float = param(0.0, -0.3, 0.7, "worth of any card that it has time to plant")
    hand_early: float = param(0.63, -0.4, 1, "added to that while ten rounds or more are left")
    hand_rare: float = param(1.0, -0.2, 1.8, "share of what its bean earns that is added to that")
    hand_glut: float = param(0.04, -0.04, 0.1, "taken off that for each card in front of it")
    hand_fit: float = param(0.15, -0.3, 0.9, "extra worth of a card that has a field to go to")
    hand_promise: float = param(0.75, 0, 1.7, "share of a new field's worth that any other has")
    hand_arrives: float = param(0.88, 0.1, 1.1, "weight of these two for the front card")
    hand_fades: float = param(0.57, 0.45, 1, "what is left of that with each place further back")
    threat: float = param(0.63, 0, 1.2, "chance that a front card without a field forces a harvest")
    threat_waits: float = param(0.77, 0.3, 1, "what is left for each further chance to trade it")
    threat_fades: float = param(0.15, 0, 0.8, "what is left with each place further back")


class Memory(prospects.Memory):
    premium: Row[float] = prospects.by_bean()  # what it adds to a bid


def quote(table: Table, me: Player, params: Params, memory: Memory) -> None:
    bargaining.quote(table, me, params, memory)
    seat, terms, is_active = table.seats[me.seat], me.quote, me.seat == table.active
    put(memory.premium, _premiums(table, seat, params, memory))
    for bean in range(table.rules.kinds):
        terms.worth[bean] = (terms.worth[bean] + memory.premium[bean]) * params.modesty
    for place in range(me.hand.size):
        bean, more = me.hand.cards[place], 0.0 if is_active else params.price_passive
        more += params.price_rare * (params.per_card[bean] - params.any_card)
        more -= params.price_spare * max(copies_of(memory, bean) - 1, 0)
        terms.hand[place] = (terms.hand[place] + more) * params.modesty
    for place in range(table.turned_up_count if is_active else 0):
        terms.turned_up[place] = (terms.turned_up[place] + params.price_turned_up) * params.modesty
    for place in range(seat.stored):
        terms.store[place] = (terms.store[place] + params.stored_card) * params.modesty
    for partner in range(table.players):
        terms.margin[partner] *= params.modesty
    if deals_are_heard(table):
        quote_rewards(table, me, params, memory, params.modesty)


@inline
def _premiums(table: Table, seat: Seat, params: Params, memory: Memory) -> Floats:
    one_short = _one_short(seat, params, memory)
    contested = above(lanes(table.growers) & ~bit(seat.index), 0)
    grown = _for(one_short, params.next_thaler) + params.grown_bid
    new = _for(memory.coins, params.new_coin) + params.new_bid
    # A bean counts as new once its field must make way, but may still be planted before that.
    new = new - _for(contested, params.new_contested) + _for(one_short, params.top_up)
    return where(memory.grown, grown, new)


@inline
def _for(beans: int, thalers: float) -> Floats:
    return where(beans, each(thalers), each(0.0))


@inline
def _one_short(seat: Seat, params: Params, memory: Memory) -> int:
    """The set of beans of which one more would make a field pay more."""
    beans = 0
    for field in bits(seat.owned & ~seat.empty & ~seat.stews):
        plot = seat.fields[field]
        here = memory.pays[plot.bean] + min(plot.size + seat.aside[plot.bean], LARGEST)
        beans |= (params.outlook[here + 1] > params.outlook[here]) << plot.bean
    return beans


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
    if memory.harvests_count and not is_stew:
        farm.pays[field] += harvest_now(memory, bean, size)
        farm.growth[field] += harvest_later(memory, bean, size) - harvest_now(memory, bean, size)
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


class Gone(Record):
    """Sets of the places that a player gives from."""

    hand: int
    store: int
    turned_up: int


@inline
def give_cheapest(table: Table, me: Player, gone: Gone, bean: int, reach: int) -> tuple[int, float]:
    """The broker takes the card of the kind that has the lowest price. Return its source and that.

    Only the first `reach` cards in hand are looked at.
    """
    seat, terms, source, least = table.seats[me.seat], me.quote, NONE, 1e18
    for place in bits(
        bit(table.turned_up_count) - 1 & ~gone.turned_up if me.seat == table.active else 0
    ):
        if table.turned_up[place] == bean and terms.turned_up[place] < least:
            source, least = TURNED_UP + place, terms.turned_up[place]
    for place in bits(bit(seat.stored) - 1 & ~gone.store):
        if seat.store[place] == bean and terms.store[place] < least:
            source, least = IN_STORE + place, terms.store[place]
    for place in bits(bit(min(me.hand.size, reach)) - 1 & ~gone.hand):
        if me.hand.cards[place] == bean and terms.hand[place] < least:
            source, least = IN_HAND + place, terms.hand[place]
    gone.hand |= bit(source - IN_HAND) if source >= IN_HAND else 0
    gone.store |= bit(source - IN_STORE) if IN_STORE <= source < IN_HAND else 0
    gone.turned_up |= bit(source - TURNED_UP) if TURNED_UP <= source < IN_STORE else 0
    return source, least


WEIGHED = 60  # places in the hand, which must fit into a set
GLUTTED = 8  # cards further back are worth as much as this one


@inline
def hand_worth(
    table: Table, me: Player, params: Params, memory: Memory, farm: Farm, gone: int
) -> float:
    """Without the set of places that are `gone`. The farm's fields grow by the cards that fit."""
    seat, worth, place = table.seats[me.seat], 0.0, 0
    any_card = params.hand_card + params.hand_early * min(rounds_left(table, memory) / ROUNDS, 1.0)
    plantable = memory.reach if memory.turns < 3 * table.players else WEIGHED
    arrives, threat = params.hand_arrives, _threat(table, seat, params, farm)
    for held in bits(bit(min(me.hand.size, WEIGHED)) - 1 & ~gone):
        bean = me.hand.cards[held]
        if place < plantable:
            worth += any_card + params.hand_rare * params.per_card[bean]
            worth -= params.hand_glut * min(place, GLUTTED)
            field = _field_for(seat, farm, bean) if place < NEAR else NONE
            if field == NONE:
                worth += arrives * params.hand_promise * memory.alone[bean] - threat
            else:
                worth += arrives * _grow(params, memory, farm, field, bean)
        arrives, threat, place = (
            arrives * params.hand_fades,
            threat * params.threat_fades,
            place + 1,
        )
    return worth


@inline
def _threat(table: Table, seat: Seat, params: Params, farm: Farm) -> float:
    """What a front card without a field costs."""
    if farm.empty & ~seat.reserved:
        return 0.0
    threat, chances = params.threat, seat.index - table.active - 1
    for _ in range(chances + table.players * (chances < 0)):
        threat *= params.threat_waits
    return threat * farm.growth[cheapest_field(seat, farm)]


@inline
def _field_for(seat: Seat, farm: Farm, bean: int) -> int:
    """A field of the bean, or else a stew that lacks it."""
    found = NONE
    for field in bits(seat.owned & ~farm.empty):
        is_stew = has(farm.stews, field)
        if has(farm.beans[field], bean) != is_stew and (found == NONE or not is_stew):
            found = field
    return found


@inline
def _grow(params: Params, memory: Memory, farm: Farm, field: int, bean: int) -> float:
    if has(farm.stews, field):
        farm.beans[field] |= bit(bean)
        return params.hand_fit
    here = memory.outlook[bean] + farm.size[field]
    farm.size[field] += 1
    return memory.weight[bean] * (params.outlook[here + 1] - params.outlook[here]) + params.hand_fit


class Change(Gone):
    """What a deal does to one side."""

    gets: Pile


def accept(table: Table, me: Player, params: Params, memory: Memory) -> bool:
    seat, partner, change = table.seats[me.seat], table.seats[me.offer.partner], scratch(Change)
    change.gets.beans = change.gets.counts = change.hand = change.store = change.turned_up = 0
    gain = -_prospects(table, me, params, memory, change)
    for bean in me.offer.gives:
        if bean != NONE:
            give_cheapest(table, me, change, bean, WEIGHED)
            gain -= _harm(partner, params, memory, bean)
    for bean in me.offer.gets:
        if bean != NONE:
            add(change.gets, bean, 1)
            gain += params.card_taken
    for place in bits(change.store):
        gain -= worth_in_store(params, memory, seat.store[place])
    gain += _prospects(table, me, params, memory, change)
    if table.rules.with_ability[Ability.TRIGGERED]:
        gain += _set_off(table, me, memory, change)
    return gain > (params.least_active if me.seat == table.active else params.least_passive)


@rarely
def _set_off(table: Table, me: Player, memory: Memory, change: Change) -> float:
    """What effects add for the deal itself, and for the cards that it will plant or hold."""
    worth = offer_worth(table, me) - memory.hand_card * count_bits(change.hand)
    for place in range(2):
        gets, gives = me.offer.gets[place], me.offer.gives[place]
        worth += 0.0 if gets == NONE else memory.planting[gets]
        worth -= 0.0 if gives == NONE else memory.planting[gives]
    return worth


@rarely
def _prospects(table: Table, me: Player, params: Params, memory: Memory, change: Change) -> float:
    """Between being stuck with its unwanted turned-up cards, and being rid of them for nothing."""
    seat, pile, unwanted = table.seats[me.seat], scratch(Pile), 0
    pile.beans, pile.counts = change.gets.beans, change.gets.counts
    for bean in bits(seat.aside_beans):
        add(pile, bean, seat.aside[bean])
    for place in bits(
        bit(table.turned_up_count) - 1 & ~change.turned_up if me.seat == table.active else 0
    ):
        bean = table.turned_up[place]
        if seat.growing[bean] or has(pile.beans, bean):
            add(pile, bean, 1)
        else:
            unwanted |= bit(place)
    rid = _worth(table, me, params, memory, pile, change.hand)
    if not unwanted:
        return rid
    for place in bits(unwanted):
        add(pile, table.turned_up[place], 1)
    stuck = _worth(table, me, params, memory, pile, change.hand)
    return stuck + params.dumping * max(rid - stuck, 0.0)


@rarely
def _worth(
    table: Table, me: Player, params: Params, memory: Memory, pile: Pile, gone: int
) -> float:
    farm = scratch(Farm)
    fields = plant_all(table.seats[me.seat], params, memory, farm, pile)
    return fields + hand_worth(table, me, params, memory, farm, gone)


@inline
def _harm(partner: Seat, params: Params, memory: Memory, bean: int) -> float:
    """What it costs that the partner gets this bean."""
    if not partner.growing[bean]:
        return params.card_given
    size = partner.fields[first(partner.growing[bean])].size + partner.aside[bean]
    here = memory.outlook[bean] + min(size, LARGEST)
    return params.spite * (params.outlook[here + 1] - params.outlook[here])
