"""Using the Banks: the top of the deck, the order of the hand and the order of a draw."""

from highbohn_sim.compiled import rarely, scratch
from highbohn_sim.game.engine.deck import move_in_hand
from highbohn_sim.players.expert.bargaining import Appraisal, appraise, harm_of
from highbohn_sim.players.expert.features import Moment
from highbohn_sim.players.expert.params import Memory, Params
from highbohn_sim.players.expert.planting import HOPELESS, plant_front_card, prospect
from highbohn_sim.players.expert.sketch import (
    Mark,
    Sketch,
    go_back,
    open_sketch,
    own_hand,
    set_mark,
    start,
    survey,
    worth,
)
from highbohn_sim.strategy import PASS, Player, Table, in_hand, move_card

FRONT, REACH = 3, 12  # places in the hand: those that are planted soon, and those worth a look
SALE = 1.5  # what a turned-up card sells for, as a share of what its buyer's gain costs


@rarely
def bury(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """It will turn the card up itself, so it keeps one that beats the average."""
    sketch, appraisal = scratch(Sketch), scratch(Appraisal)
    start(sketch, table, me, params, Moment.BEFORE_DRAWING)
    survey(sketch)
    appraise(sketch, appraisal)
    total = top = 0.0
    for bean in range(table.rules.kinds):
        sale, gain = SALE * harm_of(sketch, appraisal, bean), appraisal.gain[bean]
        turned_up = max(gain, sale if sale else 0.3 * gain)
        total += (table.unseen[bean] - in_hand(me, bean)) * turned_up
        top = turned_up if bean == me.top_card else top
    return top * (table.unseen_total - me.hand.size) < total


def _after_move(sketch: Sketch, mark: Mark, source: int, target: int) -> float:
    go_back(sketch, mark)
    move_in_hand(own_hand(sketch), source, target)
    plant_front_card(sketch)
    return prospect(sketch)


@rarely
def reorder(table: Table, me: Player, params: Params) -> int:
    sketch, mark, last = scratch(Sketch), scratch(Mark), me.hand.size - 1
    start(sketch, table, me, params, Moment.BEFORE_TRADING)
    survey(sketch)
    set_mark(sketch, mark)
    best, most = PASS, _after_move(sketch, mark, 0, 0)
    for source in range(min(me.hand.size, REACH)):
        for target in (0, 1, last):
            if target != source and (source < FRONT or target != last):
                outcome = _after_move(sketch, mark, source, target)
                if outcome > most:
                    best, most = move_card(source, target), outcome
    return best


@rarely
def order_draw(table: Table, me: Player, params: Params) -> int:
    sketch, first_loose = scratch(Sketch), me.hand.size - me.drawn
    open_sketch(sketch, table, me, params)
    best, most = first_loose, HOPELESS
    for place in range(first_loose, me.hand.size):
        move_in_hand(own_hand(sketch), place, first_loose)
        outcome = worth(sketch)
        best, most = place if outcome > most else best, max(outcome, most)
        move_in_hand(own_hand(sketch), first_loose, place)
    return best
