"""An offer names beans. This finds the very cards that a player would part with."""

from highbohn_sim.compiled import Record, inline
from highbohn_sim.strategy import Player, Table, bit, bits


class Gone(Record):
    """Sets of the places that a player gives from."""

    hand: int
    store: int
    turned_up: int


@inline
def give_cheapest(table: Table, me: Player, gone: Gone, bean: int, reach: int) -> None:
    """The broker takes the card of the kind that has the lowest price.

    Only the first `reach` cards in hand are looked at.
    """
    seat, terms, least = table.seats[me.seat], me.quote, 1e18
    hand = store = turned_up = 0
    for place in bits(
        bit(table.turned_up_count) - 1 & ~gone.turned_up if me.seat == table.active else 0
    ):
        if table.turned_up[place] == bean and terms.turned_up[place] < least:
            turned_up, least = bit(place), terms.turned_up[place]
    for place in bits(bit(seat.stored) - 1 & ~gone.store):
        if seat.store[place] == bean and terms.store[place] < least:
            turned_up, store, least = 0, bit(place), terms.store[place]
    for place in bits(bit(min(me.hand.size, reach)) - 1 & ~gone.hand):
        if me.hand.cards[place] == bean and terms.hand[place] < least:
            turned_up, store, hand, least = 0, 0, bit(place), terms.hand[place]
    gone.hand |= hand
    gone.store |= store
    gone.turned_up |= turned_up
