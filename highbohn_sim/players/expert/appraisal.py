"""What each card of a quote is worth by the value network.

This is too slow for every quote, so the markup network learns to guess it.
"""

from highbohn_sim.compiled import Record, Row, rarely, row, scratch
from highbohn_sim.game.engine.deck import take_from_hand
from highbohn_sim.game.engine.fields import add_bean, set_aside
from highbohn_sim.game.engine.table import partners_of
from highbohn_sim.game.engine.trading import IN_HAND, IN_STORE, TURNED_UP
from highbohn_sim.game.rules.limits import MAX_KINDS
from highbohn_sim.players.expert.evaluator import (
    Evaluator,
    Snapshot,
    add_up_background,
    add_up_rival,
    copy_seat,
    own_seat,
    restore,
    start,
    survey,
    take_snapshot,
    worth,
)
from highbohn_sim.players.expert.features import HAND_PLACES, Moment
from highbohn_sim.players.expert.params import MARGINS, WORTHS, Params
from highbohn_sim.players.expert.planting import finish, prospect
from highbohn_sim.strategy import Player, Seat, Table, bits, count_bits, first


class Appraisal(Record):
    gain: Row[float] = row(MARGINS)  # from having the card, by the slot of its figure
    harm: Row[float] = row(MAX_KINDS)  # from a partner's getting one, by bean


@rarely
def appraise(appraisal: Appraisal, table: Table, me: Player, params: Params) -> None:
    evaluator, settled = scratch(Evaluator), scratch(Snapshot)
    start(evaluator, table, me, params, Moment.BEFORE_DRAWING)
    survey(evaluator)
    if me.seat == table.active and table.turned_up_count:
        _keep_the_good(evaluator, appraisal)
    base, seat, gain = appraise_beans(evaluator, appraisal), own_seat(evaluator), 0.0
    take_snapshot(evaluator, settled)
    for place in range(min(me.hand.size, WORTHS - IN_HAND)):
        if place < HAND_PLACES:
            take_from_hand(evaluator.game, seat, place)
            gain = base - worth(evaluator)
            restore(evaluator, settled)
        appraisal.gain[IN_HAND + place] = gain
    for place in range(seat.stored):
        drop_stored(seat, place)
        appraisal.gain[IN_STORE + place] = base - worth(evaluator)
        restore(evaluator, settled)


@rarely
def appraise_beans(evaluator: Evaluator, appraisal: Appraisal) -> float:
    """Leave the evaluator with all planted that is set aside, and return the worth of that."""
    table, snapshot, me = evaluator.game.table, scratch(Snapshot), evaluator.observation.seat
    take_snapshot(evaluator, snapshot)
    for bean in range(table.rules.kinds):
        appraisal.gain[WORTHS + bean] = _with_bean(evaluator, snapshot, bean)
    restore(evaluator, snapshot)
    base = finish(evaluator)
    for bean in range(table.rules.kinds):
        growers, harm = table.growers[bean] & partners_of(table, me), 0.0
        for index in bits(growers):
            harm += base - _with_rivals_bean(evaluator, table.seats[index], bean)
        appraisal.gain[WORTHS + bean] -= base
        appraisal.harm[bean] = harm / max(count_bits(growers), 1)
    return base


@rarely
def _with_bean(evaluator: Evaluator, snapshot: Snapshot, bean: int) -> float:
    restore(evaluator, snapshot)
    set_aside(own_seat(evaluator), bean, False)
    return prospect(evaluator)


def _with_rivals_bean(evaluator: Evaluator, rival: Seat, bean: int) -> float:
    before = scratch(Seat)
    copy_seat(before, rival)
    if rival.growing[bean]:
        add_bean(evaluator.game, rival, bean, first(rival.growing[bean]))
    add_up_rival(evaluator, rival)
    add_up_background(evaluator)
    outcome = worth(evaluator)
    copy_seat(rival, before)
    add_up_rival(evaluator, rival)
    add_up_background(evaluator)
    return outcome


def _keep_the_good(evaluator: Evaluator, appraisal: Appraisal) -> None:
    """Set the turned-up cards aside that it would like to keep. It hopes to be rid of the rest."""
    table, snapshot = evaluator.game.table, scratch(Snapshot)
    take_snapshot(evaluator, snapshot)
    most = prospect(evaluator)
    for place in range(table.turned_up_count):
        outcome = _with_bean(evaluator, snapshot, table.turned_up[place])
        appraisal.gain[TURNED_UP + place] = outcome - most
        if outcome > most:
            set_aside(snapshot.seats[evaluator.observation.seat], table.turned_up[place], False)
            most = outcome
    restore(evaluator, snapshot)


def drop_stored(seat: Seat, place: int) -> None:
    seat.stored -= 1
    seat.store[place] = seat.store[seat.stored]
