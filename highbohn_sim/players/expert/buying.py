"""Buying cards, harvesting in order to buy, and using the Banks."""

from highbohn_sim.compiled import has, rarely, scratch
from highbohn_sim.game.engine import market
from highbohn_sim.game.engine.deck import move_in_hand
from highbohn_sim.game.engine.fields import set_aside
from highbohn_sim.game.engine.harvest import clear
from highbohn_sim.game.engine.legal import choices
from highbohn_sim.players.balanced.last_round import last_harvest, last_purchase
from highbohn_sim.players.balanced.valuation import spare_thaler
from highbohn_sim.players.expert.appraisal import Appraisal, appraise_beans
from highbohn_sim.players.expert.evaluator import (
    Evaluator,
    Snapshot,
    moment_for,
    open_evaluator,
    own_hand,
    own_seat,
    read_cards,
    restore,
    start,
    start_over,
    survey,
    take_snapshot,
    worth,
)
from highbohn_sim.players.expert.features import Moment, paid_for
from highbohn_sim.players.expert.params import WORTHS, Memory, Params
from highbohn_sim.players.expert.planting import HOPELESS, plant_front_card, prospect, take_up_bean
from highbohn_sim.players.expert.reading import is_early, profits_by_harvests
from highbohn_sim.strategy import (
    NONE,
    PASS,
    THIRD_FIELD,
    WAIT,
    Ending,
    Player,
    Seat,
    Table,
    bits,
    cards_of_type,
    chance,
    field_pays,
    harvestable,
    in_hand,
    move_card,
    pick,
)

NO_CARD = THIRD_FIELD + 1  # in a set of cards
RELUCTANCE = 0.05  # against a harvest that could wait

FRONT, REACH = 3, 12  # places in the hand: those that are planted soon, and those worth a look
SALE = 1.5  # what a turned-up card sells for, as a share of what its buyer's gain costs


@rarely
def _outcome(evaluator: Evaluator, table: Table, me: Player, field: int, item: int) -> float:
    """The worth of harvesting this field and then buying this item. Either may be NONE."""
    game, seat = evaluator.game, own_seat(evaluator)
    if field != NONE:
        clear(game, seat, field)
    if item != NONE:
        _try_buying(evaluator, item)
    read_cards(evaluator)
    evaluator.observation.affordable = seat.affordable
    # The last purchase that it tried may have touched the rivals too.
    stale, evaluator.contenders = evaluator.contenders, _contenders(table, item)
    survey(evaluator, stale | evaluator.contenders)
    take_up_bean(evaluator)
    for place in range(table.turned_up_count if me.seat == table.active else 0):
        if table.seats[me.seat].growing[table.turned_up[place]]:
            set_aside(seat, table.turned_up[place], False)
    most = HOPELESS
    if seat.third_field_price < table.seats[me.seat].third_field_price:
        snapshot = scratch(Snapshot)
        take_snapshot(evaluator, snapshot)
        most = prospect(evaluator)
        restore(evaluator, snapshot)
        _try_buying(evaluator, THIRD_FIELD)
    return max(most, prospect(evaluator)) + evaluator.params.eagerness * (item != NONE)


@rarely
def _with_purchase(
    evaluator: Evaluator, table: Table, me: Player, field: int, item: int, without: float
) -> float:
    """The outcome, or HOPELESS for a card that would gain more if it were bought later."""
    start_over(evaluator, table, me)
    outcome, seat = _outcome(evaluator, table, me, field, item), table.seats[me.seat]
    if outcome > without and has(evaluator.params.read, item):
        view, gain = evaluator.observation, outcome - without
        return HOPELESS if is_early(view, table, seat, evaluator.params, item, gain) else outcome
    return outcome


def _contenders(table: Table, item: int) -> int:
    """The set of seats whose features depend on whether this card is for sale."""
    if item in (NONE, THIRD_FIELD):
        return 0
    coin, seats = table.rules.cards[item].coin, 0
    for index in range(table.players):
        seats |= (table.seats[index].aside_beans != 0) << index
    return seats | table.growers[coin] | table.holders[coin]


def _try_buying(evaluator: Evaluator, item: int) -> None:
    game, seat = evaluator.game, own_seat(evaluator)
    market.buy(game, seat, item)
    while game.window.owed:
        market.pay(game, seat, spare_thaler(game.table, seat))


@rarely
def buy(table: Table, me: Player, params: Params, memory: Memory) -> int:
    if table.ending >= Ending.LAST_CALL:
        return last_purchase(table, table.seats[me.seat])
    # A card that it never bought, or always did, would never be valued.
    if memory.is_training and chance(me) < memory.notebook.epsilon:
        return pick(me, choices(table)) if chance(me) < 0.5 else WAIT
    evaluator = scratch(Evaluator)
    start(evaluator, table, me, params, moment_for(table, me.seat))
    without = _outcome(evaluator, table, me, NONE, NONE)
    best, most = WAIT, without
    for item in bits(choices(table)):
        outcome = _with_purchase(evaluator, table, me, NONE, item, without)
        best, most = item if outcome > most else best, max(outcome, most)
    return best


def _paid_for_by(table: Table, seat: Seat, field: int) -> int:
    """The set of cards that only a harvest of this field would bring within reach."""
    plot, thalers = seat.fields[field], field_pays(table, seat, field)
    if plot.stew or plot.guests or not thalers:
        return 0
    cards = paid_for(table, seat, plot.bean, thalers) & ~seat.affordable
    return cards & (table.closing if table.closing else -1)


@rarely
def harvest(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """Unless an effect rewards it, a harvest that buys nothing can wait until a bean needs room."""
    seat = table.seats[me.seat]
    if table.ending >= Ending.LAST_CALL:
        return last_harvest(table, seat)
    evaluator, best, most, without = scratch(Evaluator), WAIT, HOPELESS, HOPELESS
    is_own_turn = me.seat == table.active and table.phase == 0
    if is_own_turn or table.closing or table.turn >= memory.weigh_again:
        memory.weighed = 0
    weighed = memory.weighed
    for field in bits(harvestable(seat)):
        cards = _paid_for_by(table, seat, field)
        cards *= cards & ~weighed != 0
        if cards:
            memory.weighed, memory.weigh_again = memory.weighed | cards, table.turn + table.players
        for card in bits(cards | profits_by_harvests(table, seat) << NO_CARD):
            if most == HOPELESS:
                start(evaluator, table, me, params, moment_for(table, me.seat))
                without = _outcome(evaluator, table, me, NONE, NONE) + params.eagerness
                most = without + RELUCTANCE
            item = NONE if card == NO_CARD else card
            outcome = _with_purchase(evaluator, table, me, field, item, without)
            best, most = field if outcome > most else best, max(outcome, most)
    memory.weighed *= best == WAIT
    return best


@rarely
def pay(table: Table, me: Player, params: Params) -> int:
    evaluator, snapshot, best, most = scratch(Evaluator), scratch(Snapshot), NONE, HOPELESS
    open_evaluator(evaluator, table, me, params)
    take_snapshot(evaluator, snapshot)
    for bean in bits(choices(table)):
        market.pay(evaluator.game, own_seat(evaluator), bean)
        outcome = worth(evaluator)
        best, most = bean if outcome > most else best, max(outcome, most)
        restore(evaluator, snapshot)
    return best


@rarely
def name_type(table: Table, me: Player, params: Params) -> int:
    evaluator, best, most = scratch(Evaluator), 0, HOPELESS
    for building_type in range(table.rules.types):
        start(evaluator, table, me, params, moment_for(table, me.seat))
        evaluator.game.table.for_sale &= ~cards_of_type(building_type)
        survey(evaluator)
        outcome = worth(evaluator)
        best, most = building_type if outcome > most else best, max(outcome, most)
    return best


@rarely
def bury(table: Table, me: Player, params: Params) -> int:
    """It will turn the card up itself, so it keeps one that beats the average."""
    evaluator, appraisal = scratch(Evaluator), scratch(Appraisal)
    start(evaluator, table, me, params, Moment.BEFORE_DRAWING)
    survey(evaluator)
    appraise_beans(evaluator, appraisal)
    total = top = 0.0
    for bean in range(table.rules.kinds):
        sale, gain = SALE * appraisal.harm[bean], appraisal.gain[WORTHS + bean]
        turned_up = max(gain, sale if sale else 0.3 * gain)
        total += (table.unseen[bean] - in_hand(me, bean)) * turned_up
        top = turned_up if bean == me.top_card else top
    return top * (table.unseen_total - me.hand.size) < total


def _after_move(evaluator: Evaluator, snapshot: Snapshot, source: int, target: int) -> float:
    restore(evaluator, snapshot)
    move_in_hand(own_hand(evaluator), source, target)
    plant_front_card(evaluator)
    return prospect(evaluator)


@rarely
def reorder(table: Table, me: Player, params: Params) -> int:
    evaluator, snapshot, last = scratch(Evaluator), scratch(Snapshot), me.hand.size - 1
    start(evaluator, table, me, params, Moment.BEFORE_TRADING)
    survey(evaluator)
    take_snapshot(evaluator, snapshot)
    best, most = PASS, _after_move(evaluator, snapshot, 0, 0)
    for source in range(min(me.hand.size, REACH)):
        for target in (0, 1, last):
            if target != source and (source < FRONT or target != last):
                outcome = _after_move(evaluator, snapshot, source, target)
                if outcome > most:
                    best, most = move_card(source, target), outcome
    return best


@rarely
def order_draw(table: Table, me: Player, params: Params) -> int:
    evaluator, first_loose = scratch(Evaluator), me.hand.size - me.drawn
    open_evaluator(evaluator, table, me, params)
    best, most = first_loose, HOPELESS
    for place in range(first_loose, me.hand.size):
        move_in_hand(own_hand(evaluator), place, first_loose)
        outcome = worth(evaluator)
        best, most = place if outcome > most else best, max(outcome, most)
        move_in_hand(own_hand(evaluator), first_loose, place)
    return best
