"""What the hand is worth beside a farm: as money, as seed, and as a threat to the fields."""

from highbohn_sim.compiled import inline
from highbohn_sim.players.balanced.params import ROUNDS
from highbohn_sim.players.balanced.prospects import NEAR, rounds_left
from highbohn_sim.players.shrewd.bargaining import Memory
from highbohn_sim.players.shrewd.farm import Farm, cheapest_field
from highbohn_sim.players.shrewd.params import Params
from highbohn_sim.strategy import NONE, Player, Seat, Table, bit, bits, has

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
