"""Trading as a person does: by naming a deal, which a strategy answers by its quote and its veto.

The person stays out of the broker's search, and acts at the moment that it is asked for its quote.
An `Offer` is seen from the person's side.
"""

from highbohn_sim.compiled import Record, Row, bit, bits, copy, has, rarely, row, scratch, wipe
from highbohn_sim.game.engine.broker import (
    LIMIT,
    NEVER,
    SOURCE_BITS,
    read_quote,
    take_quote,
)
from highbohn_sim.game.engine.game import Game, Terms
from highbohn_sim.game.engine.play import IllegalAnswerError
from highbohn_sim.game.engine.player import Offer, ask
from highbohn_sim.game.engine.table import Decision, Table, partners_of
from highbohn_sim.game.engine.trading import deals_are_heard
from highbohn_sim.game.rules.limits import MAX_PLAYERS, MAX_VETOES
from highbohn_sim.game.rules.tables import NONE

LACKING = -5 * LIMIT  # a gain below this means that the side does not have the cards


class Talk(Record):
    """What has been said to one seat in this turn's trading, by partner."""

    turn: int
    has_stopped: bool
    refusals: Row[int] = row(MAX_PLAYERS)
    has_countered: Row[bool] = row(MAX_PLAYERS)
    has_offer: Row[bool] = row(MAX_PLAYERS)
    is_counter: Row[bool] = row(MAX_PLAYERS)
    offers: Row[Offer] = row(MAX_PLAYERS)


def begin_talk(table: Table, talk: Talk) -> None:
    if talk.turn != table.turn:
        wipe(talk)
        talk.turn = table.turn


def listeners(table: Table, seat: int, talk: Talk) -> int:
    """The set of partners who will still hear a proposal. They hear few, so hands stay hidden."""
    found = 0
    for other in bits(partners_of(table, seat)):
        found |= bit(other) * (talk.refusals[other] < MAX_VETOES)
    return found


@rarely
def hear_offers(game: Game, seat: int, talk: Talk, bots: int) -> None:
    """Each of this set of seats makes at most one offer of its own."""
    for other in range(game.table.players):
        may_deal = has(listeners(game.table, seat, talk) & bots, other)
        talk.offers[other].partner, talk.is_counter[other] = other, False
        talk.has_offer[other] = may_deal and find_offer(game, seat, talk.offers[other], False)


@rarely
def refuse(game: Game, seat: int, talk: Talk, offer: Offer, bots: int) -> bool:
    """Note the partner's no, and return whether it names its price, as a bot may once a turn."""
    partner = offer.partner
    talk.refusals[partner] += 1
    if talk.refusals[partner] == MAX_VETOES:
        talk.has_offer[partner] = False
    elif has(bots, partner) and offer.gets[0] != NONE and not talk.has_countered[partner]:
        talk.has_countered[partner] = True
        if find_offer(game, seat, offer, True):
            copy(talk.offers[partner], offer)
            talk.has_offer[partner] = talk.is_counter[partner] = True
            return True
    return False


@rarely
def hear_quotes(game: Game, seat: int) -> None:
    """Take those that are due. The seat's own is its stand-in's, by which offers are picked."""
    table, talks = game.table, game.talks
    for other in bits(talks.to_quote & ~bit(seat)):
        table.decider = other
        ask(table, game.players[other])
        game.fault = take_quote(game, other)
        if game.fault:
            raise IllegalAnswerError
    table.decider = seat
    read_quote(table, game.players[seat], talks.terms[seat])


def fits_the_rules(table: Table, gives: int, gets: int) -> bool:
    """Whether a deal may have so many cards on its two sides."""
    if gives and gets:
        return gives + gets <= (3 if table.rules.two_for_one else 2)
    return gives + gets == 1 and table.rules.gifts


def turn_round(offer: Offer, seat: int, other: Offer) -> None:
    """Fill in `other` as the partner sees this seat's offer."""
    other.partner = seat
    for place in range(2):
        other.gives[place], other.gets[place] = offer.gets[place], offer.gives[place]


@rarely
def gain_from(table: Table, terms: Terms, offer: Offer) -> int:
    """What the offer brings the side whose terms these are, beyond its least."""
    total, reward = -terms.least_gain[offer.partner], 0
    rewards, gives, gets = terms.rewards[offer.partner], offer.gives, offer.gets
    figures = rewards.trade
    if gives[0] == NONE or gets[0] == NONE:
        figures = rewards.gift_made if gets[0] == NONE else rewards.gift_received
    for place in range(2):
        if gets[place] != NONE:
            total += terms.worth[gets[place]]
            reward = figures[gets[place]] if abs(figures[gets[place]]) > abs(reward) else reward
        if gives[place] != NONE:
            cards = terms.second if place and gives[0] == gives[1] else terms.cheapest
            total -= cards[gives[place]] >> SOURCE_BITS
            reward = figures[gives[place]] if abs(figures[gives[place]]) > abs(reward) else reward
    return total + reward * deals_are_heard(table)


@rarely
def is_accepted(game: Game, seat: int, offer: Offer) -> bool:
    """Whether the partner's quote and then its veto let the deal through."""
    table, partner = game.table, game.players[offer.partner]
    turn_round(offer, seat, partner.offer)
    if gain_from(table, game.talks.terms[offer.partner], partner.offer) <= 0:
        return False
    table.decision, table.decider = Decision.ACCEPT, offer.partner
    answer = ask(table, partner)
    table.decision, table.decider = Decision.QUOTE, seat
    return answer == 1


@rarely
def find_offer(game: Game, seat: int, offer: Offer, is_counter: bool) -> bool:
    """Fill in the deal that `offer.partner` would propose, and return whether there is one.

    It is the one that splits the gain most evenly. A counter-offer keeps what the seat asked for,
    and names the lowest price for it.
    """
    table, kinds = game.table, game.table.rules.kinds
    own, theirs = game.talks.terms[seat], game.talks.terms[offer.partner]
    trial, seen, best = scratch(Offer), scratch(Offer), LACKING if is_counter else 0
    copy(trial, offer)
    for gives in range((kinds + 1) ** 2):
        trial.gives[0], trial.gives[1] = gives % (kinds + 1) - 1, gives // (kinds + 1) - 1
        if not has_lot(own, trial.gives[0], trial.gives[1]):
            continue
        given = (trial.gives[0] != NONE) + (trial.gives[1] != NONE)
        for gets in range(1 if is_counter else (kinds + 1) ** (1 if given > 1 else 2)):
            if not is_counter:
                trial.gets[0], trial.gets[1] = gets % (kinds + 1) - 1, gets // (kinds + 1) - 1
            got = (trial.gets[0] != NONE) + (trial.gets[1] != NONE)
            if has_lot(theirs, trial.gets[0], trial.gets[1]) and fits_the_rules(table, given, got):
                turn_round(trial, seat, seen)
                mine, other = gain_from(table, own, trial), gain_from(table, theirs, seen)
                if other > 0 and (mine if is_counter else min(mine, other)) > best:
                    best = mine if is_counter else min(mine, other)
                    copy(offer, trial)
    return best > (LACKING if is_counter else 0) and is_accepted(game, seat, offer)


def has_lot(terms: Terms, first: int, second: int) -> bool:
    """Whether the side has these cards, and they are in order."""
    if second == NONE:
        return first == NONE or terms.cheapest[first] >> SOURCE_BITS <= LIMIT
    cards = terms.second if first == second else terms.cheapest
    return (
        0 <= first <= second and max(terms.cheapest[first], cards[second]) >> SOURCE_BITS <= LIMIT
    )


@rarely
def stay_out(game: Game, seat: int) -> None:
    """Quote so that the broker finds no deal. A deal then takes turned-up and front cards first."""
    table, me = game.table, game.players[seat]
    for partner in range(table.players):
        me.quote.margin[partner] = NEVER
    for place in range(me.hand.size):
        me.quote.hand[place] = 0
    for place in range(table.turned_up_count):
        me.quote.turned_up[place] = 0
    for place in range(table.seats[seat].stored):
        me.quote.store[place] = 0


@rarely
def make_deal(game: Game, seat: int, offer: Offer) -> None:
    """The engine asks the seat for its last word, and then carries the deal out."""
    deal, is_active = game.talks.deal, seat == game.table.active
    deal.partner = offer.partner if is_active else seat
    for place in range(2):
        deal.gives[place] = offer.gives[place] if is_active else offer.gets[place]
        deal.takes[place] = offer.gets[place] if is_active else offer.gives[place]
    game.talks.agreed, game.talks.to_accept = True, bit(seat)
