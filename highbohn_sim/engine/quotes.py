"""Reading a quote into the broker's terms: thousandths of a thaler, with all beans in lanes."""

from highbohn_sim.compiled import inline
from highbohn_sim.compiled.lanes import Lanes, keep, larger, not_numbers, only, scale_into, smaller
from highbohn_sim.engine.answers import Fault
from highbohn_sim.engine.game import Terms
from highbohn_sim.engine.player import Player
from highbohn_sim.engine.table import Table
from highbohn_sim.engine.trading import IN_HAND, IN_STORE, TURNED_UP

UNIT = 1000.0
LIMIT = 100_000  # any larger figure counts as this
SOURCE_BITS = 9
NO_CARD = 10 * LIMIT << SOURCE_BITS  # the cost of a card that isn't there
NEVER = 1e9  # as a margin or a cost: on no terms


def _scaled(thalers: float) -> int:
    value = thalers * UNIT
    value = value if value > -LIMIT else -LIMIT
    return int(value if value < LIMIT else LIMIT)


@inline
def read_quote(table: Table, player: Player, terms: Terms) -> int:
    quote, seat = player.quote, table.seats[player.seat]
    scale_into(terms.worth, quote.worth, UNIT, LIMIT)
    scale_into(terms.least_gain, quote.margin, UNIT, 4 * LIMIT)
    faulty = not_numbers(quote.worth) | not_numbers(quote.margin) != 0
    cheapest = second = only(0, NO_CARD, NO_CARD)
    for place in range(player.hand.size):
        bean, cost = player.hand.cards[place], quote.hand[place]
        cheapest, second = _list_card(cheapest, second, bean, IN_HAND + place, cost)
        faulty |= cost != cost
    for place in range(seat.stored):
        bean, cost = seat.store[place], quote.store[place]
        cheapest, second = _list_card(cheapest, second, bean, IN_STORE + place, cost)
        faulty |= cost != cost
    for place in range(table.turned_up_count if player.seat == table.active else 0):
        bean, cost = table.turned_up[place], quote.turned_up[place]
        cheapest, second = _list_card(cheapest, second, bean, TURNED_UP + place, cost)
        faulty |= cost != cost
    keep(terms.cheapest, cheapest)
    keep(terms.second, second)
    return Fault.NOT_A_NUMBER if faulty else Fault.NONE


@inline
def _list_card(
    cheapest: Lanes, second: Lanes, bean: int, source: int, cost: float
) -> tuple[Lanes, Lanes]:
    """Only the two cheapest cards of a kind can be in the best deal."""
    card = only(bean, _scaled(cost) << SOURCE_BITS | source, NO_CARD)
    return smaller(card, cheapest), smaller(larger(card, cheapest), second)
