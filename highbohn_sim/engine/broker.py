"""The broker, which stands in for table talk: it alone sees the quotes, and finds the best deal.

Values are in thousandths of a thaler, with all kinds of bean side by side in lanes.
"""

from highbohn_sim.compiled import Record, bit, bits, inline, lowest_bit, rarely, scratch
from highbohn_sim.compiled.lanes import (
    Lanes,
    above,
    fill,
    lanes,
    largest_of,
    not_numbers,
    scale_into,
    sum_of_gains,
)
from highbohn_sim.engine.answers import Fault
from highbohn_sim.engine.chance import random_below
from highbohn_sim.engine.game import Deal, Game, Talks, Terms
from highbohn_sim.engine.player import Player
from highbohn_sim.engine.table import Seat, Table
from highbohn_sim.engine.trading import IN_HAND, IN_STORE, TURNED_UP, hand_over_both, start_deal
from highbohn_sim.rules.tables import NONE, Rules

UNIT = 1000.0
LIMIT = 100_000  # any larger figure counts as this
SOURCE_BITS = 9
NO_CARD = 10 * LIMIT  # the cost of a card that isn't there
NEVER = 1e9  # as a margin or a cost: on no terms


def _scaled(thalers: float, limit: int) -> int:
    value = thalers * UNIT
    value = value if value > -limit else -limit
    return int(value if value < limit else limit)


def read_quote(table: Table, player: Player, terms: Terms) -> int:
    quote, seat = player.quote, table.seats[player.seat]
    scale_into(terms.worth, quote.worth, UNIT, LIMIT)
    fill(terms.cheapest, NO_CARD << SOURCE_BITS)
    fill(terms.second, NO_CARD << SOURCE_BITS)
    faulty = not_numbers(quote.worth) != 0
    for place in range(player.hand.size):
        faulty |= _list_card(terms, player.hand.cards[place], IN_HAND + place, quote.hand[place])
    for place in range(seat.stored):
        faulty |= _list_card(terms, seat.store[place], IN_STORE + place, quote.store[place])
    if player.seat == table.active:
        for place in range(table.turned_up_count):
            bean = table.turned_up[place]
            faulty |= _list_card(terms, bean, TURNED_UP + place, quote.turned_up[place])
    for partner in range(len(quote.margin)):
        faulty |= quote.margin[partner] != quote.margin[partner]
    return Fault.NOT_A_NUMBER if faulty else Fault.NONE


@inline
def _list_card(terms: Terms, bean: int, source: int, cost: float) -> bool:
    """Only the two cheapest cards of a kind can be in the best deal. True if `cost` is NaN."""
    card, cheapest = _scaled(cost, LIMIT) << SOURCE_BITS | source, terms.cheapest[bean]
    terms.cheapest[bean] = min(card, cheapest)
    terms.second[bean] = min(max(card, cheapest), terms.second[bean])
    return cost != cost


class Search(Record):
    """The search among one side's lots of up to two cards, each against one card of the other's."""

    partner: int
    reversed: bool  # the lots are the partner's
    giver_weight: int  # all ones if that side's gain is what the broker maximises
    other_weight: int
    single: int  # the set of the other's beans that are worth trying


def find_deal(game: Game) -> bool:
    """Leave the best deal in `talks.deal`. Partners come in random order, so ties favour nobody."""
    table, talks = game.table, game.talks
    others = table.players - 1
    talks.deal.gain = 0
    order = random_below(talks.chance, 2 * others)
    distance, step = order >> 1, 1 if order & 1 else others - 1
    for _ in range(others):
        partner = table.active + 1 + distance
        _search_partner(game, partner - table.players if partner >= table.players else partner)
        distance = distance + step - others if distance + step >= others else distance + step
    return talks.deal.gain > 0


@inline
def _search_partner(game: Game, partner: int) -> None:
    table, talks, rules = game.table, game.talks, game.table.rules
    mine, theirs = talks.terms[table.active], talks.terms[partner]
    my_margin = _scaled(game.players[table.active].quote.margin[partner], 4 * LIMIT)
    their_margin = _scaled(game.players[partner].quote.margin[table.active], 4 * LIMIT)

    # A deal cannot gain more than its cards' surpluses, which rules out most cards at once.
    giving = lanes(theirs.worth) - (lanes(mine.cheapest) >> SOURCE_BITS)
    taking = lanes(mine.worth) - (lanes(theirs.cheapest) >> SOURCE_BITS)
    giving_again = lanes(theirs.worth) - (lanes(mine.second) >> SOURCE_BITS)
    taking_again = lanes(mine.worth) - (lanes(theirs.second) >> SOURCE_BITS)
    surplus = sum_of_gains(giving, taking, giving_again, taking_again)
    slack = surplus - my_margin - their_margin - talks.deal.gain
    if slack <= 0:
        return
    gives, takes = above(giving, -min(slack, 3 * LIMIT)), above(taking, -min(slack, 3 * LIMIT))

    search = scratch(Search)
    search.partner, search.reversed, search.single = partner, False, takes
    search.giver_weight, search.other_weight = (
        -int(rules.favours_active),
        -int(rules.favours_partner),
    )
    _search_lots(rules, talks, search, mine, theirs, gives, my_margin, their_margin)
    search.reversed, search.single = True, gives
    search.giver_weight, search.other_weight = search.other_weight, search.giver_weight
    _search_lots(rules, talks, search, theirs, mine, takes, their_margin, my_margin)


@inline
def _search_lots(
    rules: Rules,
    talks: Talks,
    search: Search,
    giver: Terms,
    other: Terms,
    beans: int,
    giver_margin: int,
    other_margin: int,
) -> None:
    if not search.single:
        return
    # What each side gains, beyond its margin, if the other's one card of each kind changes hands.
    giver_gains = lanes(giver.worth) - giver_margin
    other_gains = -other_margin - (lanes(other.cheapest) >> SOURCE_BITS)
    if rules.gifts:
        _try_lot(talks, search, giver_gains, other_gains, NONE, NONE)
    for first in bits(beans):
        giver_after = giver_gains - (giver.cheapest[first] >> SOURCE_BITS)
        other_after = other_gains + other.worth[first]
        if not search.reversed:  # one for one is the same deal from either side
            _try_lot(talks, search, giver_after, other_after, first, NONE)
        for second in bits(beans >> first << first if rules.two_for_one else 0):
            card = giver.second[second] if second == first else giver.cheapest[second]
            giver_left = giver_after - (card >> SOURCE_BITS)
            _try_lot(talks, search, giver_left, other_after + other.worth[second], first, second)


@inline
def _try_lot(
    talks: Talks, search: Search, giver_gains: Lanes, other_gains: Lanes, first: int, second: int
) -> None:
    # Swapping a bean for the same bean is legal, and can move a card out of the way.
    gains = (giver_gains & search.giver_weight) + (other_gains & search.other_weight)
    better = above(giver_gains, 0) & above(other_gains, 0) & above(gains, talks.deal.gain)
    if better & search.single:
        _improve(talks, search, gains, better & search.single, first, second)


@inline
def _improve(
    talks: Talks, search: Search, gains: Lanes, better: int, first: int, second: int
) -> None:
    if talks.veto_count:
        better = _not_vetoed(talks, search, better, first, second)
    if better:
        talks.deal.gain = largest_of(gains, better)
        single = lowest_bit(above(gains, talks.deal.gain - 1) & better)
        _describe(talks.deal, search, first, second, single)


@inline
def _describe(deal: Deal, search: Search, first: int, second: int, single: int) -> None:
    lot = deal.takes if search.reversed else deal.gives
    other = deal.gives if search.reversed else deal.takes
    deal.partner = search.partner
    lot[0], lot[1], other[0], other[1] = first, second, single, NONE


@rarely
def _not_vetoed(talks: Talks, search: Search, singles: int, first: int, second: int) -> int:
    deal = scratch(Deal)
    for single in bits(singles):
        _describe(deal, search, first, second, single)
        for veto in range(talks.veto_count):
            if talks.vetoed[veto] == _code(deal):
                singles &= ~bit(single)
    return singles


def _code(deal: Deal) -> int:
    code = deal.partner
    for place in range(2):
        code = (code * 32 + deal.gives[place] + 1) * 32 + deal.takes[place] + 1
    return code


def veto(talks: Talks) -> None:
    """This deal is not proposed again in this turn."""
    talks.vetoed[talks.veto_count] = _code(talks.deal)
    talks.veto_count += 1
    talks.to_accept, talks.agreed = 0, False


def carry_out(game: Game) -> None:
    table, deal = game.table, game.talks.deal
    active, partner = table.seats[table.active], table.seats[deal.partner]
    start_deal(game, deal.partner, deal.gives[0] != NONE, deal.takes[0] != NONE)
    _give(game, active, partner, deal.gives[0], deal.gives[1])
    _give(game, partner, active, deal.takes[0], deal.takes[1])


def _give(game: Game, giver: Seat, receiver: Seat, first: int, second: int) -> None:
    terms, source_mask = game.talks.terms[giver.index], bit(SOURCE_BITS) - 1
    if first != NONE:
        other = NONE
        if second != NONE:
            other = (
                terms.second[second] if second == first else terms.cheapest[second]
            ) & source_mask
        hand_over_both(game, giver, receiver, terms.cheapest[first] & source_mask, other)
