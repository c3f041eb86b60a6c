"""How much more to ask than a card is worth. A second network answers, figure by figure."""

from highbohn_sim.compiled import Codes, Record, Row, inline, link, rarely, row, scratch
from highbohn_sim.compiled.lanes import keep, only
from highbohn_sim.compiled.vectors import above_zero, load
from highbohn_sim.game.engine.chance import derive
from highbohn_sim.game.rules.limits import MAX_KINDS, MAX_PLAYERS
from highbohn_sim.players.expert import layout
from highbohn_sim.players.expert.features import need_of
from highbohn_sim.players.expert.layout import Block
from highbohn_sim.players.expert.network import (
    Features,
    Outputs,
    Tally,
    list_in,
    note,
    note_if,
    open_tally,
    run,
)
from highbohn_sim.players.expert.params import MAX_TRIALS, Memory, Notebook
from highbohn_sim.players.expert.sketch import Sketch, clearing_loss, rivals_of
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


class Talk(Record):
    """The state of the trading, as all figures of one quote share it."""

    sketch: Sketch = link()
    table: Table = link()
    me: Player = link()
    memory: Memory = link()
    partners: int
    homeless: int  # the set of turned-up beans that the active player has no field for
    plight: int  # what making room would cost that player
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
def size_up(talk: Talk, sketch: Sketch, table: Table, me: Player, memory: Memory) -> None:
    talk.sketch, talk.table, talk.me, talk.memory = sketch, table, me, memory
    active, others = table.seats[table.active], bit(table.players) - 1 & ~bit(me.seat)
    talk.partners = others if me.seat == table.active else bit(table.active)
    talk.homeless = talk.payment = talk.dealt = 0
    talk.best_gain, talk.plight = 0.0, 4
    for place in range(table.turned_up_count):
        bean = table.turned_up[place]
        talk.homeless |= 0 if fields_for(table, active, bean) else bit(bean)
    for field in bits(harvestable(active)):
        talk.plight = min(talk.plight, clearing_loss(table, active, field) + 1)
    talk.plight *= not active.empty & ~active.reserved
    for place in range(me.hand.size):
        talk.payment += table.growers[me.hand.cards[place]] & talk.partners != 0
    for index in bits(others):
        talk.dealt += count_bits(table.seats[index].aside_beans)
    talk.stage = TURN_LEVELS[min(sketch.viewpoint.turns, len(TURN_LEVELS) - 1)]


@rarely
def size_up_beans(talk: Talk) -> None:
    """What only `greed_for_card` needs, and would otherwise search for card by card."""
    table, hand = talk.table, talk.me.hand
    nobody = _grower(0, table.seats[table.active], 5, 0)
    keep(talk.held, only(0, 0, 0))
    keep(talk.turned_up, only(0, 0, 0))
    keep(talk.keenest, only(0, nobody, nobody))
    keep(talk.contender, only(0, nobody, nobody))
    for place in range(hand.size):
        talk.held[hand.cards[place]] += 1
    for place in range(table.turned_up_count):
        talk.turned_up[table.turned_up[place]] += 1
    for index in bits(rivals_of(talk.sketch)):
        seat = table.seats[index]
        for bean in bits(above_zero(load(seat.growing))):
            field = first(seat.growing[bean])
            need = need_of(table, seat, field)
            keenness = 8 * (6 - need) - index if need else 1 + index  # nearest to another thaler
            grower = _grower(keenness, seat, need, field_pays(table, seat, field))
            partner = grower if has(talk.partners, index) else nobody
            loser = min(talk.keenest[bean], grower) if partner == grower else grower
            talk.keenest[bean] = max(talk.keenest[bean], partner)
            talk.contender[bean] = max(talk.contender[bean], loser)


@inline
def _grower(keenness: int, seat: Seat, need: int, pay: int) -> int:
    """One number, with four bits for each figure, so that the keenest grower's is the largest."""
    figures = need << 8 | min(pay, 15) << 4 | min(seat.hand_size // 2, 15)
    return keenness << 16 | seat.index << 12 | figures


@inline
def _note_grower(tally: Tally, block: Block, grower: int) -> None:
    note(tally, block, grower >> 8 & 15, grower >> 4 & 15, grower & 15)


@inline
def _begin(tally: Tally, talk: Talk, context: int, bean: int) -> Tally:
    open_tally(tally, talk.sketch.params.greed, context)
    talk.features.count = 0
    if talk.memory.is_training:
        list_in(tally, talk.features)
    aside, homeless = talk.table.seats[talk.me.seat].aside_beans, talk.homeless
    note(tally, layout.TIME, talk.stage, talk.sketch.viewpoint.wait - 1)
    note(tally, layout.TALKS, count_bits(aside), talk.dealt, talk.me.hand.size)
    note(tally, layout.PLIGHT, count_bits(homeless), has(homeless, bean), max(talk.plight, 0))
    note(tally, layout.PAYMENT, talk.payment, int(4 * talk.best_gain + 0.8))
    return tally


@inline
def _note_gain(tally: Tally, gain: float) -> None:
    note(tally, layout.GAIN, max(int(8 * gain + 16.5), 0))


@inline
def _note_rank(tally: Tally, talk: Talk, partner: int) -> None:
    sketch, rival = talk.sketch, talk.table.seats[partner]
    lead = sketch.unearned[partner] + rival.spendable + rival.locked + rival.extra - sketch.own
    note_if(partner != talk.me.seat, tally, layout.RANK, max(int(lead / 2 + 4.5), 0))


@rarely
def greed_for_card(
    talk: Talk, figure: int, bean: int, place: int, gain: float, harm: float
) -> float:
    """`gain` is what the card is worth to the player, and `harm` what a partner's gain costs it."""
    table, me = talk.table, talk.me
    context = figure + (figure != Figure.TURNED_UP and me.seat == table.active)
    tally = _begin(scratch(Tally), talk, context, bean)
    seat, growers = table.seats[me.seat], table.growers[bean] & ~bit(me.seat)
    turned_up, likeliest = talk.turned_up[bean], talk.keenest[bean] >> 12 & 15
    _note_gain(tally, gain)
    note(tally, layout.BEAN, bean, seat.growing[bean] != 0)
    note(
        tally,
        layout.GROWERS,
        count_bits(growers),
        has(growers, table.active),
        turned_up,
        seat.aside[bean],
    )
    note(tally, layout.COPIES, talk.held[bean], talk.sketch.viewpoint.unseen[bean])
    _note_grower(tally, layout.PARTNER_FIELD, talk.keenest[bean])
    _note_grower(tally, layout.CONTEST, talk.contender[bean])
    _note_rank(tally, talk, likeliest)
    others = growers & ~bit(likeliest)
    stake = max(int(3 * gain + 3.5), 0)
    note(tally, layout.STAKES, stake, count_bits(others), has(growers, table.active), turned_up)
    note(tally, layout.DUMPING, bean, growers & talk.partners != 0, max(talk.plight, 0))
    if figure != Figure.WORTH:
        note(tally, layout.HARM, max(int(16 * harm + 1.5), 0))
    if figure == Figure.HAND:
        note(tally, layout.PLACE, place, talk.sketch.viewpoint.wait - 1, gain > 0)
    subject = bean + (GOT if figure == Figure.WORTH else GIVEN)
    return _greed(tally, talk, subject, subject + 64 * (figure == Figure.TURNED_UP))


@inline
def _note_partner(tally: Tally, talk: Talk, partner: int) -> None:
    table, wanted = talk.table, 0
    rival = table.seats[partner]
    for place in range(table.turned_up_count):
        wanted += rival.growing[table.turned_up[place]] != 0
    note(tally, layout.PARTNER, wanted, rival.empty & ~rival.reserved != 0, rival.hand_size)
    _note_rank(tally, talk, partner)


@rarely
def greed_for_partner(talk: Talk, partner: int) -> float:
    tally = _begin(scratch(Tally), talk, Figure.DEAL, NONE)
    _note_partner(tally, talk, partner)
    return _greed(tally, talk, WITH + partner, WITH + partner)


@rarely
def greed_for_deal(talk: Talk, me: Player, gain: float, hope: float) -> float:
    tally, offer = _begin(scratch(Tally), talk, Figure.DEAL, NONE), me.offer
    gives, gets = (
        (offer.gives[0] != NONE) + (offer.gives[1] != NONE),
        (offer.gets[0] != NONE) + (offer.gets[1] != NONE),
    )
    _note_partner(tally, talk, offer.partner)
    _note_gain(tally, gain)
    note(
        tally,
        layout.DEAL,
        gives,
        gets,
        talk.memory.vetoes,
        talk.sketch.game.table.turned_up_count,
    )
    note(tally, layout.HOPE, max(int(4 * hope + 4.5), 0))
    return _greed(tally, talk, ANSWER, ANSWER)


@inline
def _greed(tally: Tally, talk: Talk, subject: int, label: int) -> float:
    outputs, memory = scratch(Outputs), talk.memory
    run(tally.network, tally.sums, outputs)
    if not memory.is_training:
        return outputs.values[0]
    noise = _try_out(memory.notebook, talk.features, tally.context, subject, label)
    return outputs.values[0] + noise


@rarely
def _try_out(
    notebook: Notebook, features: Features, context: int, subject: int, label: int
) -> float:
    """The noise on this figure. Figures with one label keep theirs for the whole phase."""
    if not notebook.noise or notebook.count == MAX_TRIALS:
        return 0.0
    trial, luck = notebook.trials[notebook.count], derive(notebook.key, label)
    trial.noise = notebook.noise * ((luck & 255) + (luck >> 8 & 255) - 255) * (1 / 104)
    trial.context, trial.subject, trial.count = context, subject, features.count
    for place in range(features.count):
        trial.active[place] = features.active[place]
    notebook.count += 1
    return trial.noise


def note_deal(notebook: Notebook, me: Player, agrees: bool) -> None:
    notebook.vetoes += not agrees
    notebook.touched |= bit(WITH + me.offer.partner) | (not agrees) << ANSWER
    for place in range(2):
        notebook.touched |= bit(me.offer.gets[place] + 1) >> 1 << GOT
        notebook.touched |= bit(me.offer.gives[place] + 1) >> 1 << GIVEN
