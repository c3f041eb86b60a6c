"""The markup: how much more than a card is worth the expert asks, from a second network."""

from highbohn_sim.compiled import Codes, Record, Row, inline, link, rarely, row, scratch
from highbohn_sim.compiled.lanes import keep, only
from highbohn_sim.compiled.vectors import above_zero, load
from highbohn_sim.game.engine.chance import derive
from highbohn_sim.game.rules.limits import MAX_KINDS, MAX_PLAYERS
from highbohn_sim.players.expert import layout
from highbohn_sim.players.expert.evaluator import Evaluator, clearing_loss, rivals_of
from highbohn_sim.players.expert.features import need_of
from highbohn_sim.players.expert.layout import Block
from highbohn_sim.players.expert.network import (
    Accumulator,
    Features,
    Outputs,
    list_in,
    note,
    note_if,
    open_accumulator,
    run,
)
from highbohn_sim.players.expert.params import MAX_TRIALS, Exploration, Memory
from highbohn_sim.strategy import (
    NONE,
    Player,
    Seat,
    Table,
    bit,
    bits,
    count_bits,
    field_pays,
    fields_for,
    first,
    harvestable,
    has,
)

# The subjects of a quote's figures: beans got, beans given, partners, and the answer to a deal.
GOT, GIVEN, WITH, ANSWER = 0, MAX_KINDS, 2 * MAX_KINDS, 2 * MAX_KINDS + MAX_PLAYERS
TURN_LEVELS = 0, 1, 2, 3, 4, 5, 5, 6, 6, 7, 7, 7, 8, 8, 8, 8, 9, 9, 9, 9, 10, 10, 10, 10, 11


class Figure(Codes):
    """The network's contexts. The first two are followed by their like on the own turn."""

    WORTH = 0
    HAND = 2
    TURNED_UP = 4
    DEAL = 5  # a margin, or the least gain at which it accepts


class TradeState(Record):
    """The state of the trading, as all figures of one quote share it."""

    evaluator: Evaluator = link()
    table: Table = link()
    me: Player = link()
    memory: Memory = link()
    partners: int
    without_field: int  # the set of turned-up beans that the active player has no field for
    room_cost: int  # what making room would cost that player
    payment: int  # how many cards in hand a partner grows
    best_gain: float  # from a turned-up card, on a rival's turn
    stage: int  # the turns left, as a level
    dealt: int  # how many kinds the others have set aside
    # By bean.
    held: Row[int] = row(MAX_KINDS)
    turned_up: Row[int] = row(MAX_KINDS)
    keenest: Row[int] = row(MAX_KINDS)  # of the partners who grow it, as from `_grower`
    contender: Row[int] = row(MAX_KINDS)  # the keenest of the other growers
    features: Features  # of the latest figure


@rarely
def size_up(
    trade: TradeState, evaluator: Evaluator, table: Table, me: Player, memory: Memory
) -> None:
    trade.evaluator, trade.table, trade.me, trade.memory = evaluator, table, me, memory
    active, others = table.seats[table.active], bit(table.players) - 1 & ~bit(me.seat)
    trade.partners = others if me.seat == table.active else bit(table.active)
    trade.without_field = trade.payment = trade.dealt = 0
    trade.best_gain, trade.room_cost = 0.0, 4
    for place in range(table.turned_up_count):
        bean = table.turned_up[place]
        trade.without_field |= 0 if fields_for(table, active, bean) else bit(bean)
    for field in bits(harvestable(active)):
        trade.room_cost = min(trade.room_cost, clearing_loss(table, active, field) + 1)
    trade.room_cost *= not active.empty & ~active.reserved
    for place in range(me.hand.size):
        trade.payment += table.growers[me.hand.cards[place]] & trade.partners != 0
    for index in bits(others):
        trade.dealt += count_bits(table.seats[index].aside_beans)
    trade.stage = TURN_LEVELS[min(evaluator.observation.turns, len(TURN_LEVELS) - 1)]


@rarely
def size_up_beans(trade: TradeState) -> None:
    """What only `markup_for_card` needs, and would otherwise search for card by card."""
    table, hand = trade.table, trade.me.hand
    nobody = _grower(0, table.seats[table.active], 5, 0)
    keep(trade.held, only(0, 0, 0))
    keep(trade.turned_up, only(0, 0, 0))
    keep(trade.keenest, only(0, nobody, nobody))
    keep(trade.contender, only(0, nobody, nobody))
    for place in range(hand.size):
        trade.held[hand.cards[place]] += 1
    for place in range(table.turned_up_count):
        trade.turned_up[table.turned_up[place]] += 1
    for index in bits(rivals_of(trade.evaluator)):
        seat = table.seats[index]
        for bean in bits(above_zero(load(seat.growing))):
            field = first(seat.growing[bean])
            need = need_of(table, seat, field)
            keenness = 8 * (6 - need) - index if need else 1 + index  # nearest to another thaler
            grower = _grower(keenness, seat, need, field_pays(table, seat, field))
            partner = grower if has(trade.partners, index) else nobody
            loser = min(trade.keenest[bean], grower) if partner == grower else grower
            trade.keenest[bean] = max(trade.keenest[bean], partner)
            trade.contender[bean] = max(trade.contender[bean], loser)


@inline
def _grower(keenness: int, seat: Seat, need: int, pay: int) -> int:
    """One number, with four bits for each figure, so that the keenest grower's is the largest."""
    figures = need << 8 | min(pay, 15) << 4 | min(seat.hand_size // 2, 15)
    return keenness << 16 | seat.index << 12 | figures


@inline
def _note_grower(acc: Accumulator, block: Block, grower: int) -> None:
    note(acc, block, grower >> 8 & 15, grower >> 4 & 15, grower & 15)


@inline
def _begin(acc: Accumulator, trade: TradeState, context: int, bean: int) -> Accumulator:
    open_accumulator(acc, trade.evaluator.params.markup, context)
    trade.features.count = 0
    if trade.memory.is_training:
        list_in(acc, trade.features)
    aside, without_field = trade.table.seats[trade.me.seat].aside_beans, trade.without_field
    note(acc, layout.TIME, trade.stage, trade.evaluator.observation.wait - 1)
    note(acc, layout.TALKS, count_bits(aside), trade.dealt, trade.me.hand.size)
    note(
        acc,
        layout.ROOM_COST,
        count_bits(without_field),
        has(without_field, bean),
        max(trade.room_cost, 0),
    )
    note(acc, layout.PAYMENT, trade.payment, int(4 * trade.best_gain + 0.8))
    return acc


@inline
def _note_gain(acc: Accumulator, gain: float) -> None:
    note(acc, layout.GAIN, max(int(8 * gain + 16.5), 0))


@inline
def _note_rank(acc: Accumulator, trade: TradeState, partner: int) -> None:
    evaluator, rival = trade.evaluator, trade.table.seats[partner]
    lead = (
        evaluator.unearned[partner] + rival.spendable + rival.locked + rival.extra - evaluator.own
    )
    note_if(partner != trade.me.seat, acc, layout.RANK, max(int(lead / 2 + 4.5), 0))


@rarely
def markup_for_card(
    trade: TradeState, figure: int, bean: int, place: int, gain: float, harm: float
) -> float:
    """`gain` is what the card is worth to the player, and `harm` what a partner's gain costs it."""
    table, me = trade.table, trade.me
    context = figure + (figure != Figure.TURNED_UP and me.seat == table.active)
    acc = _begin(scratch(Accumulator), trade, context, bean)
    seat, growers = table.seats[me.seat], table.growers[bean] & ~bit(me.seat)
    turned_up, likeliest = trade.turned_up[bean], trade.keenest[bean] >> 12 & 15
    _note_gain(acc, gain)
    note(acc, layout.BEAN, bean, seat.growing[bean] != 0)
    note(
        acc,
        layout.GROWERS,
        count_bits(growers),
        has(growers, table.active),
        turned_up,
        seat.aside[bean],
    )
    note(acc, layout.COPIES, trade.held[bean], trade.evaluator.observation.unseen[bean])
    _note_grower(acc, layout.PARTNER_FIELD, trade.keenest[bean])
    _note_grower(acc, layout.CONTEST, trade.contender[bean])
    _note_rank(acc, trade, likeliest)
    others = growers & ~bit(likeliest)
    stake = max(int(3 * gain + 3.5), 0)
    note(acc, layout.STAKES, stake, count_bits(others), has(growers, table.active), turned_up)
    note(acc, layout.DUMPING, bean, growers & trade.partners != 0, max(trade.room_cost, 0))
    if figure != Figure.WORTH:
        note(acc, layout.HARM, max(int(16 * harm + 1.5), 0))
    if figure == Figure.HAND:
        note(acc, layout.PLACE, place, trade.evaluator.observation.wait - 1, gain > 0)
    subject = bean + (GOT if figure == Figure.WORTH else GIVEN)
    return _markup(acc, trade, subject, subject + 64 * (figure == Figure.TURNED_UP))


@inline
def _note_partner(acc: Accumulator, trade: TradeState, partner: int) -> None:
    table, wanted = trade.table, 0
    rival = table.seats[partner]
    for place in range(table.turned_up_count):
        wanted += rival.growing[table.turned_up[place]] != 0
    note(acc, layout.PARTNER, wanted, rival.empty & ~rival.reserved != 0, rival.hand_size)
    _note_rank(acc, trade, partner)


@rarely
def markup_for_partner(trade: TradeState, partner: int) -> float:
    acc = _begin(scratch(Accumulator), trade, Figure.DEAL, NONE)
    _note_partner(acc, trade, partner)
    return _markup(acc, trade, WITH + partner, WITH + partner)


@rarely
def markup_for_deal(trade: TradeState, me: Player, gain: float, hope: float) -> float:
    acc, offer = _begin(scratch(Accumulator), trade, Figure.DEAL, NONE), me.offer
    gives, gets = (
        (offer.gives[0] != NONE) + (offer.gives[1] != NONE),
        (offer.gets[0] != NONE) + (offer.gets[1] != NONE),
    )
    _note_partner(acc, trade, offer.partner)
    _note_gain(acc, gain)
    note(
        acc,
        layout.DEAL,
        gives,
        gets,
        trade.memory.vetoes,
        trade.evaluator.game.table.turned_up_count,
    )
    note(acc, layout.HOPE, max(int(4 * hope + 4.5), 0))
    return _markup(acc, trade, ANSWER, ANSWER)


@inline
def _markup(acc: Accumulator, trade: TradeState, subject: int, label: int) -> float:
    outputs, memory = scratch(Outputs), trade.memory
    run(acc.network, acc.sums, outputs)
    if not memory.is_training:
        return outputs.values[0]
    noise = _try_out(memory.exploration, trade.features, acc.context, subject, label)
    return outputs.values[0] + noise


@rarely
def _try_out(
    exploration: Exploration, features: Features, context: int, subject: int, label: int
) -> float:
    """The noise on this figure. Figures with one label keep theirs for the whole phase."""
    if not exploration.noise or exploration.count == MAX_TRIALS:
        return 0.0
    trial, luck = exploration.trials[exploration.count], derive(exploration.key, label)
    trial.noise = exploration.noise * ((luck & 255) + (luck >> 8 & 255) - 255) * (1 / 104)
    trial.context, trial.subject, trial.count = context, subject, features.count
    for place in range(features.count):
        trial.active[place] = features.active[place]
    exploration.count += 1
    return trial.noise


def note_deal(exploration: Exploration, me: Player, agrees: bool) -> None:
    exploration.vetoes += not agrees
    exploration.touched |= bit(WITH + me.offer.partner) | (not agrees) << ANSWER
    for place in range(2):
        exploration.touched |= bit(me.offer.gets[place] + 1) >> 1 << GOT
        exploration.touched |= bit(me.offer.gives[place] + 1) >> 1 << GIVEN
