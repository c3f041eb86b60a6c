"""Reading a quote into the broker's terms: thousandths of a thaler, with all beans in lanes."""

from highbohn_sim.compiled import Row, bit, inline, rarely
from highbohn_sim.compiled.eights import EIGHT, eight_of, holds_nan, keep_two_least, scaled
from highbohn_sim.compiled.lanes import keep, not_numbers, only, scale_into
from highbohn_sim.engine.answers import Fault
from highbohn_sim.engine.game import Game, Terms
from highbohn_sim.engine.player import Player
from highbohn_sim.engine.table import Table
from highbohn_sim.engine.trading import IN_HAND, IN_STORE, TURNED_UP

UNIT = 1000.0
LIMIT = 100_000  # any larger figure counts as this
SOURCE_BITS = 9
NO_CARD = 10 * LIMIT << SOURCE_BITS  # the cost of a card that isn't there
NEVER = 1e9  # as a margin or a cost: on no terms


@inline
def take_quote(game: Game, seat: int) -> int:
    game.talks.to_quote &= ~bit(seat)
    return read_quote(game.table, game.players[seat], game.talks.terms[seat])


@rarely
def read_quote(table: Table, player: Player, terms: Terms) -> int:
    quote, seat = player.quote, table.seats[player.seat]
    scale_into(terms.worth, quote.worth, UNIT, LIMIT)
    scale_into(terms.least_gain, quote.margin, UNIT, 4 * LIMIT)
    faulty = not_numbers(quote.worth) | not_numbers(quote.margin) != 0
    keep(terms.cheapest, only(0, NO_CARD, NO_CARD))
    keep(terms.second, only(0, NO_CARD, NO_CARD))
    faulty |= _list_cards(terms, player.hand.cards, player.hand.size, quote.hand, IN_HAND)
    if seat.stored:
        faulty |= _list_cards(terms, seat.store, seat.stored, quote.store, IN_STORE)
    if player.seat == table.active:
        count = table.turned_up_count
        faulty |= _list_cards(terms, table.turned_up, count, quote.turned_up, TURNED_UP)
    return Fault.NOT_A_NUMBER if faulty else Fault.NONE


@inline
def _list_cards(terms: Terms, beans: Row[int], count: int, costs: Row[float], source: int) -> bool:
    """Only the two cheapest cards of a kind can be in the best deal. True if a cost is NaN."""
    start, faulty = 0, False
    while not start or start < count:  # an empty pile is read too, which spares a branch
        some = eight_of(costs, start)
        cards = (scaled(some, UNIT, LIMIT) << SOURCE_BITS) + source
        keep_two_least(terms.cheapest, terms.second, cards, beans, start, count - start)
        faulty |= holds_nan(some, count - start)
        start += EIGHT
    return faulty
