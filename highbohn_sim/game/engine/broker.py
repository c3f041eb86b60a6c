"""The broker, which stands in for table talk: it alone sees the quotes, and finds the best deal.

Values are in thousandths of a thaler, with all kinds of bean side by side in lanes.
"""

from highbohn_sim.compiled import Record, Row, bit, bits, inline, lowest_bit, rarely, scratch, wipe
from highbohn_sim.compiled.eights import EIGHT, eight_of, holds_nan, keep_two_least, scaled
from highbohn_sim.compiled.floats import as_lanes, at_least, at_most, each, floats
from highbohn_sim.compiled.lanes import (
    Lanes,
    above,
    keep,
    lanes,
    largest_of,
    not_numbers,
    only,
    scale_into,
    sum_of_gains,
)
from highbohn_sim.game.engine.answers import Fault
from highbohn_sim.game.engine.chance import random_below
from highbohn_sim.game.engine.game import Deal, Game, RewardTerms, Talks, Terms
from highbohn_sim.game.engine.player import Player
from highbohn_sim.game.engine.table import Seat, Table, all_seats, partners_of
from highbohn_sim.game.engine.trading import (
    IN_HAND,
    IN_STORE,
    TURNED_UP,
    deals_are_heard,
    finish_deal,
    hand_over_both,
    start_deal,
)
from highbohn_sim.game.rules.limits import MAX_VETOES
from highbohn_sim.game.rules.tables import NONE, Rules

UNIT = 1000.0
LIMIT = 100_000  # any larger figure counts as this
MOST_REWARD = 50.0  # thalers, so that no reward outweighs NEVER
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
    if faulty:
        return Fault.NOT_A_NUMBER
    return _read_rewards(table, player, terms) if table.rules.has_deal_effects else Fault.NONE


@rarely
def _read_rewards(table: Table, player: Player, terms: Terms) -> int:
    """They are wiped, so that a quote which leaves them out has none."""
    faulty = False
    for partner in bits(partners_of(table, player.seat)):
        given, read = player.quote.rewards[partner], terms.rewards[partner]
        faulty |= _read_figures(table, read.trade, given.trade)
        faulty |= _read_figures(table, read.gift_made, given.gift_made)
        faulty |= _read_figures(table, read.gift_received, given.gift_received)
    wipe(player.quote.rewards)
    return Fault.NOT_A_NUMBER if faulty else Fault.NONE


def _read_figures(table: Table, read: Row[int], given: Row[float]) -> bool:
    """True if one is NaN."""
    figures = at_most(at_least(floats(given), each(-MOST_REWARD)), each(MOST_REWARD))
    keep(read, as_lanes(figures * UNIT))
    faulty = False
    for bean in range(table.rules.kinds):
        faulty |= given[bean] != given[bean]
    return faulty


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


PARTNER_SHIFT = 20  # in a deal's code, past five bits for each of four cards


class Search(Record):
    """The search among one side's lots of up to two cards, each against one card of the other's."""

    partner: int
    reversed: bool  # the lots are the partner's
    giver_weight: int  # all ones if that side's gain is what the broker maximises
    other_weight: int
    single: int  # the set of the other's beans that are worth trying
    twice: int  # and of the beans of which a lot may hold two


def find_deal(game: Game) -> bool:
    """Leave the best deal in `talks.deal`, and return whether there is one."""
    return _find_with_rewards(game) if deals_are_heard(game.table) else _find(game, False)


@rarely
def _find_with_rewards(game: Game) -> bool:
    return _find(game, True)


@inline
def _find(game: Game, rewarded: bool) -> bool:
    """The most promising partner is searched first. It is compiled with and without rewards."""
    table, talks = game.table, game.talks
    others, mine = table.players - 1, talks.terms[table.active]
    promise, partners = only(0, 0, 0), talks.partners
    # Each partner gets a random rank, so that ties favour nobody.
    order = random_below(talks.chance, 2 * others)
    rank, step = order >> 1, 1 if order & 1 else others - 1
    for partner in bits(all_seats(table) & ~bit(table.active)):
        theirs = talks.terms[partner]
        most = _surplus(mine, theirs) - mine.least_gain[partner] - theirs.least_gain[table.active]
        if rewarded:
            most += _most_of(mine.rewards[partner]) + _most_of(theirs.rewards[table.active])
        promise = promise + only(partner, (most * 8 + rank) * 8 + partner, 0)
        rank = rank + step - others if rank + step >= others else rank + step
    talks.deal.gain = 0
    best = largest_of(promise, partners)
    while best >> 6 > talks.deal.gain:
        _search_partner(game, best & 7, (best >> 6) - talks.deal.gain, rewarded)
        partners &= ~bit(best & 7)
        best = largest_of(promise, partners)
    return talks.deal.gain > 0


def _most_of(rewards: RewardTerms) -> int:
    made, received = lanes(rewards.gift_made), lanes(rewards.gift_received)
    return max(largest_of(lanes(rewards.trade), -1), largest_of(made, -1), largest_of(received, -1))


@inline
def _gains(giver: Terms, receiver: Terms) -> Lanes:
    """What the two gain together if the giver's cheapest card of each kind changes hands."""
    return lanes(receiver.worth) - (lanes(giver.cheapest) >> SOURCE_BITS)


@inline
def _gains_again(giver: Terms, receiver: Terms) -> Lanes:
    """The same for the giver's second card of each kind."""
    return lanes(receiver.worth) - (lanes(giver.second) >> SOURCE_BITS)


@inline
def _surplus(mine: Terms, theirs: Terms) -> int:
    """No deal gains more than all cards that are worth more to the other side."""
    giving_again, taking_again = _gains_again(mine, theirs), _gains_again(theirs, mine)
    return min(
        sum_of_gains(_gains(mine, theirs), _gains(theirs, mine), giving_again, taking_again),
        16 * LIMIT,
    )


@inline
def _search_partner(game: Game, partner: int, slack: int, rewarded: bool) -> None:
    """A card that loses more than the `slack` cannot be in a better deal than the best so far."""
    table, talks, rules = game.table, game.talks, game.table.rules
    mine, theirs = talks.terms[table.active], talks.terms[partner]
    floor = -min(slack, 3 * LIMIT)
    gives, takes = above(_gains(mine, theirs), floor), above(_gains(theirs, mine), floor)

    # A card that helps neither side is better left out, unless the deal itself is rewarded.
    if rules.gifts and not talks.veto_count and not rewarded:
        gives &= above(lanes(theirs.worth), 0) | ~above(lanes(mine.cheapest), -1)
        takes &= above(lanes(mine.worth), 0) | ~above(lanes(theirs.cheapest), -1)

    search = scratch(Search)
    search.partner, search.reversed, search.single = partner, False, takes
    search.twice = above(_gains_again(mine, theirs), floor)
    search.giver_weight, search.other_weight = (
        -int(rules.favours_active),
        -int(rules.favours_partner),
    )
    _search_lots(rules, talks, search, mine, theirs, gives, table.active, partner, rewarded)
    search.reversed, search.single = True, gives
    search.twice = above(_gains_again(theirs, mine), floor)
    search.giver_weight, search.other_weight = search.other_weight, search.giver_weight
    _search_lots(rules, talks, search, theirs, mine, takes, partner, table.active, rewarded)


@inline
def _search_lots(
    rules: Rules,
    talks: Talks,
    search: Search,
    giver: Terms,
    other: Terms,
    beans: int,
    giver_seat: int,
    other_seat: int,
    rewarded: bool,
) -> None:
    if not search.single:
        return
    # What each side gains beyond its least, if the other's one card of each kind changes hands.
    giver_gains = lanes(giver.worth) - giver.least_gain[other_seat]
    other_gains = -other.least_gain[giver_seat] - (lanes(other.cheapest) >> SOURCE_BITS)
    rewards = giver.rewards[other_seat], other.rewards[giver_seat]
    if rules.gifts:
        _try_lot(talks, search, giver_gains, other_gains, NONE, NONE, rewards, rewarded)
    for first in bits(beans):
        giver_after = giver_gains - (giver.cheapest[first] >> SOURCE_BITS)
        other_after = other_gains + other.worth[first]
        if not search.reversed:  # one for one is the same deal from either side
            _try_lot(talks, search, giver_after, other_after, first, NONE, rewards, rewarded)
        seconds = beans >> first << first & (search.twice | ~bit(first))
        for second in bits(seconds if rules.two_for_one else 0):
            card = giver.second[second] if second == first else giver.cheapest[second]
            giver_left = giver_after - (card >> SOURCE_BITS)
            other_left = other_after + other.worth[second]
            _try_lot(talks, search, giver_left, other_left, first, second, rewards, rewarded)


@inline
def _try_lot(
    talks: Talks,
    search: Search,
    giver_gains: Lanes,
    other_gains: Lanes,
    first: int,
    second: int,
    rewards: tuple[RewardTerms, RewardTerms],
    rewarded: bool,
) -> None:
    if rewarded and first == NONE:
        giver_gains = giver_gains + lanes(rewards[0].gift_received)
        other_gains = other_gains + lanes(rewards[1].gift_made)
    elif rewarded:
        giver_gains = giver_gains + _trade_rewards(rewards[0].trade, first, second)
        other_gains = other_gains + _trade_rewards(rewards[1].trade, first, second)
    # Swapping a bean for the same bean is legal, and can move a card out of the way.
    gains = (giver_gains & search.giver_weight) + (other_gains & search.other_weight)
    better = above(giver_gains, 0) & above(other_gains, 0) & above(gains, talks.deal.gain)
    if better & search.single:
        _improve(talks, search, gains, better & search.single, first, second)


@inline
def _trade_rewards(figures: Row[int], first: int, second: int) -> Lanes:
    """By the bean that a lot is traded for: of all its beans the figure farthest from 0."""
    lot, single = figures[first], lanes(figures)
    if second != NONE and abs(figures[second]) > abs(lot):
        lot = figures[second]
    is_weaker = (single - abs(lot) >> 31) & (-abs(lot) - single >> 31)  # all ones or 0
    return single + (lot - single & is_weaker)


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
            if talks.vetoed[veto] == deal_code(deal):
                singles &= ~bit(single)
    return singles


def deal_code(deal: Deal) -> int:
    code = deal.partner
    for place in range(2):
        code = (code * 32 + deal.gives[place] + 1) * 32 + deal.takes[place] + 1
    return code


def veto(talks: Talks) -> None:
    """This deal is not proposed again in this turn, and after a few the two stop talking.

    A veto uses up nothing but their own patience, so it keeps no other player from a deal.
    """
    talks.vetoed[talks.veto_count] = deal_code(talks.deal)
    talks.veto_count += 1
    talks.to_accept, talks.agreed = 0, False
    vetoes = 0
    for earlier in range(talks.veto_count):
        vetoes += talks.vetoed[earlier] >> PARTNER_SHIFT == talks.deal.partner
    if vetoes == MAX_VETOES:
        talks.partners &= ~bit(talks.deal.partner)


def carry_out(game: Game) -> None:
    table, deal = game.table, game.talks.deal
    active, partner = table.seats[table.active], table.seats[deal.partner]
    start_deal(game, deal.partner, deal.gives[0] != NONE, deal.takes[0] != NONE)
    _give(game, active, partner, deal.gives[0], deal.gives[1])
    _give(game, partner, active, deal.takes[0], deal.takes[1])
    finish_deal(
        game,
        deal.partner,
        _kinds(deal.gives[0], deal.gives[1]),
        _kinds(deal.takes[0], deal.takes[1]),
    )
    if deals_are_heard(table):  # the deal may have used up an effect that others count on
        game.talks.to_quote = all_seats(table)


@inline
def _kinds(first: int, second: int) -> int:
    return (bit(first + 1) | bit(second + 1)) >> 1  # NONE drops out


def _give(game: Game, giver: Seat, receiver: Seat, first: int, second: int) -> None:
    if first != NONE:
        terms = game.talks.terms[giver.index]
        one, other = source_of(terms, first, NONE), source_of(terms, second, first)
        hand_over_both(game, giver, receiver, one, other)


@inline
def source_of(terms: Terms, bean: int, after: int) -> int:
    """Where a side's cheapest card of this bean lies, once its cheapest of `after` is taken."""
    if bean == NONE:
        return NONE
    return (terms.second[bean] if bean == after else terms.cheapest[bean]) & bit(SOURCE_BITS) - 1
