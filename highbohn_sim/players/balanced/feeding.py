"""Playing for the triggered effects on the table: for its own, and against those of its rivals.

The printed tolls have parameters of their own, so the printed rules never come here.
"""

from highbohn_sim.compiled import inline, rarely
from highbohn_sim.compiled.floats import Floats, at_least, at_most, each, floats, put
from highbohn_sim.game.engine.table import all_seats, partners_of
from highbohn_sim.game.rules.tables import Per
from highbohn_sim.players.balanced.params import Params
from highbohn_sim.players.balanced.preparing import chance_to_grow
from highbohn_sim.players.balanced.prospects import WEIGHED_SIZES, Memory
from highbohn_sim.players.balanced.valuation import for_one_more
from highbohn_sim.strategy import (
    Ability,
    Player,
    Seat,
    Table,
    When,
    beans_pay,
    bit,
    bits,
    cards_with,
)
from highbohn_sim.strategy.moments import note_rewards, note_worths

# The more effects are in play, the less often it reads them, so that no set of cards is slow.
TURNS_AN_EFFECT = 4  # between two readings for its fields and its hand
EFFECTS_A_TURN = 6  # the same for its deals, which are quick to read
PASSED_ON = 0.8  # the chance that a card which it does not plant is planted by a rival


@rarely
def read_effects(table: Table, seat: Seat, params: Params, memory: Memory) -> None:
    """Note what the cards in play add, right after the plain worth of new fields is noted."""
    if table.turn >= memory.effects_due:
        _read_anew(table, seat, params, memory)
    one, two = floats(memory.harvest_later[0]), floats(memory.harvest_later[1])
    put(memory.alone, floats(memory.alone) + one)
    put(memory.second, floats(memory.second) + two - one)


def _read_anew(table: Table, seat: Seat, params: Params, memory: Memory) -> None:
    effects = _effects_in_play(table)
    if not effects:
        return
    memory.effects_count = True
    memory.effects_due = table.turn + TURNS_AN_EFFECT * effects
    memory.hand_card = for_one_more(table, seat, params, memory, Per.HAND_CARD)
    planting = each(0.0)
    for index in range(table.players if table.listeners[When.PLANT] else 0):
        note_worths(memory.planting, table, seat, When.PLANT, bit(index), -1, 0, 0)
        share = 1.0 if index == seat.index else -PASSED_ON / (table.players - 1)
        planting = planting + floats(memory.planting) * share
    put(memory.planting, planting)
    if params.weighs_harvests and table.listeners[When.HARVEST]:
        _read_harvests(table, seat, params, memory)


def _effects_in_play(table: Table) -> int:
    effects = 0
    for index in range(table.players):
        for card in bits(table.seats[index].buildings & cards_with(table, Ability.TRIGGERED)):
            effects += table.rules.cards[card].effects
    return effects


def _read_harvests(table: Table, seat: Seat, params: Params, memory: Memory) -> None:
    kinds, heard = table.rules.kinds, False
    for size in range(1, WEIGHED_SIZES + 1):
        beans, rewards = bit(kinds) - 1, memory.harvest_now[size - 1]
        for bean in range(kinds):
            if beans & bit(bean):  # all beans that pay the same are weighed at once
                thalers, alike = beans_pay(table, seat, bean, size), 0
                for other in bits(beans):
                    alike |= (beans_pay(table, seat, other, size) == thalers) << other
                note_worths(
                    rewards, table, seat, When.HARVEST, bit(seat.index), alike, size, thalers
                )
                beans &= ~alike
            heard |= rewards[bean] != 0
    for bean in range(kinds if heard or memory.harvests_count else 0):
        _look_back(table, seat, params, memory, bean)
    memory.harvests_count = heard


def _look_back(table: Table, seat: Seat, params: Params, memory: Memory, bean: int) -> None:
    """What the effects add to a field that may grow on, from the largest size down."""
    growth = chance_to_grow(table.rules, bean) * min(memory.turns / (memory.turns + 3) * 1.2, 1.0)
    plain = fed = 0.0
    for size in range(WEIGHED_SIZES, 0, -1):
        pays = beans_pay(table, seat, bean, size)
        now, chance = pays + memory.harvest_now[size - 1][bean], growth * (size < WEIGHED_SIZES)
        if size >= table.rules.meters[seat.meter[bean]].full:
            plain, fed = 0.0, fed - params.per_card[bean]  # the next bean could start a new field
            chance *= 0.5
        plain, fed = pays + chance * max(plain - pays, 0.0), now + chance * max(fed - now, 0.0)
        memory.harvest_later[size - 1][bean] = fed - plain


def harvest_now(memory: Memory, bean: int, size: int) -> float:
    """What effects add to the harvest of a field of this size."""
    return memory.harvest_now[min(size, WEIGHED_SIZES) - 1][bean]


def harvest_later(memory: Memory, bean: int, size: int) -> float:
    """The same for a field that may grow before it is harvested."""
    return memory.harvest_later[min(size, WEIGHED_SIZES) - 1][bean]


@rarely
def quote_rewards(table: Table, me: Player, params: Params, memory: Memory, scale: float) -> None:
    """Fill in the quote's figures for what a deal sets off."""
    partners = partners_of(table, me.seat)
    if table.turn >= memory.rewards_due:
        wait = _effects_in_play(table) // EFFECTS_A_TURN
        memory.rewards_due = table.turn + wait
        for partner in bits(all_seats(table) & ~bit(me.seat) if wait else partners):
            note_rewards(memory.rewards[partner], table, table.seats[me.seat], partner)
    for partner in bits(partners):
        worth, terms = memory.rewards[partner], me.quote.rewards[partner]
        put(terms.trade, _bid(params, floats(worth.trade)) * scale)
        put(terms.gift_made, _bid(params, floats(worth.gift_made)) * scale)
        put(terms.gift_received, _bid(params, floats(worth.gift_received)) * scale)


@inline
def _bid(params: Params, worth: Floats) -> Floats:
    gains, losses = at_least(worth, each(0.0)), at_most(worth, each(0.0))
    bid: Floats = gains * params.feeding + losses * params.grudge
    return bid
