"""Cards that the networks do not know by heart.

What such a card will yet yield is read off its text, as `balanced` reads it, and counts as points
in hand. The value network only corrects that. What a move sets off is counted exactly.
"""

import numpy as np

from highbohn_sim.compiled import Record, Row, bit, bits, inline, rarely, row, scratch, wipe
from highbohn_sim.game.engine.player import Hand
from highbohn_sim.game.rules.limits import MAX_KINDS, MAX_PLAYERS
from highbohn_sim.game.rules.tables import Ability, Per, When
from highbohn_sim.players import balanced
from highbohn_sim.players.balanced.buying import is_too_soon
from highbohn_sim.players.balanced.counting import note_use_left
from highbohn_sim.players.balanced.valuation import ability_worth, for_one_more, yield_to_come
from highbohn_sim.players.expert import layout
from highbohn_sim.players.expert.features import Observation, own_turns
from highbohn_sim.players.expert.network import Accumulator, note
from highbohn_sim.players.expert.params import Params
from highbohn_sim.strategy import (
    Seat,
    Table,
    beans_pay,
    has_ability,
    on_offer,
    points_of,
    price_for,
)
from highbohn_sim.strategy.moments import HAND_CARD, moment_worth, note_worths

LEVEL_STARTS = -6.0, -3.0, -1.2, -0.3, 0.3, 1.0, 2.0, 3.5, 6.0, 10.0  # in thalers
HARMFUL = -1.5  # a card that is worth less would not make up for it by the bonus
PLANTED = 0.7  # the share of the cards in hand that their holder plants


class Reading(Record):
    in_play: int  # the set of such cards that anyone owns; without one, the rest is not filled in
    yields: Row[float] = row(MAX_PLAYERS)  # by seat
    drawn_card: float  # the worth of a card that an effect adds to a hand
    held_card: float  # what effects add for each card in the player's hand
    plantable: int  # so many of those
    planting: Row[float] = row(MAX_KINDS, dtype=np.float32)  # what planting a bean sets off


@inline
def _at(turns: int, table: Table, params: Params, memory: balanced.Memory) -> balanced.Memory:
    """All that the valuation of cards needs to know, with so many turns left."""
    memory.turns, memory.stews_are_tolled = turns, False
    note_use_left(table, params.reader, memory)
    return memory


@rarely
def read_effects(reading: Reading, view: Observation, table: Table, params: Params) -> None:
    """Note what the cards in play make of the player's own moves."""
    reading.in_play = 0
    for index in range(table.players):
        reading.in_play |= table.seats[index].buildings & params.read & ~table.blank
    if reading.in_play:
        memory, seat = (
            _at(view.turns + 1, table, params, scratch(balanced.Memory)),
            table.seats[view.seat],
        )
        reading.drawn_card = HAND_CARD * min(0.5 * view.turns / table.players, 1.0)
        reading.held_card = for_one_more(table, seat, params.reader, memory, Per.HAND_CARD)
        reading.plantable = own_turns(view, table) * seat.plant_limit
        wipe(reading.planting)
        note_worths(reading.planting, table, seat, When.PLANT, bit(view.seat), -1, 0, 0)


@inline
def note_reading(
    acc: Accumulator, reading: Reading, view: Observation, table: Table, params: Params
) -> None:
    """Read each such card that is owned or on offer."""
    cards = params.read & ~table.blank
    memory = _at(view.turns + 1, table, params, scratch(balanced.Memory))
    for index in range(table.players):
        seat, reading.yields[index] = table.seats[index], 0.0
        for card in bits(seat.buildings & cards):
            for line in range(table.rules.cards[card].effects):
                effect = table.rules.effects[card][line]
                thalers = yield_to_come(table, seat, params.reader, memory, card, line)
                reading.yields[index] += thalers
                if index == view.seat:
                    deed = effect.kind + effect.action * (effect.kind == Ability.TRIGGERED)
                    note(acc, layout.YIELD, effect.when, _level(thalers))
                    note(acc, layout.DEED, deed, _level(thalers))
                else:
                    note(acc, layout.RIVAL_YIELD, effect.when, _level(thalers))
    read_market(view, table, params)


@rarely
def read_market(view: Observation, table: Table, params: Params) -> None:
    """A card promises what it would bring now, or what its points would at the very end."""
    seat, memory = table.seats[view.seat], scratch(balanced.Memory)
    view.wanted, view.promising = -1, on_offer(table, seat) & params.read & ~table.blank
    for card in bits(view.promising):
        now = ability_worth(
            table, seat, params.reader, _at(view.turns + 1, table, params, memory), card
        )
        if now < 0:
            now = ability_worth(table, seat, params.reader, _at(0, table, params, memory), card)
        promise = now + points_of(table, card) - price_for(table, seat, card)
        view.promise[card] = _level(promise)
        view.wanted &= ~((promise < HARMFUL) << card)


def _level(thalers: float) -> int:
    level = 0
    for start in LEVEL_STARTS:
        level += thalers > start
    return level


@rarely
def is_early(
    view: Observation, table: Table, seat: Seat, params: Params, card: int, gain: float
) -> bool:
    """Whether a card that gains so much now would gain more a round later, for all the risk."""
    memory = _at(view.turns + 1, table, params, scratch(balanced.Memory))
    return is_too_soon(table, seat, params.reader, memory, card, gain)


@inline
def imagined_worth(reading: Reading, seat: Seat) -> float:
    return reading.drawn_card * seat.imagined


@inline
def profits_by_harvests(table: Table, seat: Seat) -> bool:
    """Whether an effect of its own may make a harvest worth while for its own sake."""
    listens = table.listeners[When.HARVEST] >> seat.index & 1 != 0
    return listens & has_ability(seat, Ability.TRIGGERED)


@rarely
def in_sight(reading: Reading, table: Table, index: int, hand: Hand) -> float:
    """What the player's fields and the cards in its hand are going to set off."""
    seat, thalers = table.seats[index], reading.held_card * hand.size
    for place in range(min(hand.size, reading.plantable)):
        thalers += PLANTED * reading.planting[hand.cards[place]]
    for field in bits(seat.owned & ~seat.empty & ~seat.stews):
        thalers += _ripening(reading, table, seat, seat.fields[field].bean, seat.fields[field].size)
    return thalers


@rarely
def set_off_by(reading: Reading, table: Table, seat: Seat, bean: int, size: int) -> float:
    """The same for one more bean on a field of this size."""
    step = _ripening(reading, table, seat, bean, size + 1) - _ripening(
        reading, table, seat, bean, size
    )
    return reading.planting[bean] + step


def _ripening(reading: Reading, table: Table, seat: Seat, bean: int, size: int) -> float:
    """What a field's harvest will set off, given that it may grow by one more bean."""
    if not size or not reading.in_play & table.rules.acting_at[When.HARVEST]:
        return 0.0
    thalers = 0.0
    for beans in range(size, size + 2):
        pays = beans_pay(table, seat, bean, beans)
        thalers += moment_worth(table, seat, When.HARVEST, bit(seat.index), bit(bean), beans, pays)
    return thalers / 2
