"""Thresholds below which a strategy need not be asked whether to harvest or buy."""

from highbohn_sim.compiled import bits, inline, rarely
from highbohn_sim.game.engine.answers import WAIT
from highbohn_sim.game.engine.fields import meter_of, payout
from highbohn_sim.game.engine.harvest import harvestable
from highbohn_sim.game.engine.market import buyable_items, on_offer
from highbohn_sim.game.engine.player import Player, ask
from highbohn_sim.game.engine.table import Decision, Ending, Seat, Table


def wait_for(table: Table, me: Player, cards: int, thalers: int = 0) -> int:
    """Answer WAIT, now and whenever the engine would ask this hook, until a threshold is met.

    For `buy` that is when one of these cards can be bought. For `harvest` it is when a field is
    full, would pay for one of these cards, or pays so many `thalers`.
    """
    if table.decision <= Decision.BUY:
        alarm = me.alarms[table.decision]
        alarm.is_set, alarm.cards, alarm.thalers = True, cards, thalers
    return WAIT


@inline
def is_asleep(table: Table, me: Player, decision: int) -> bool:
    """At a chance to harvest or buy. An alarm rings once, and at the last call at the latest."""
    seat, alarm = table.seats[me.seat], me.alarms[decision]
    if decision == Decision.BUY:
        rings = buyable_items(table, seat) & alarm.cards
    else:
        too_dear = on_offer(table, seat) & ~seat.affordable
        rings = seat.full | too_dear & seat.within_reach & alarm.cards
        if alarm.thalers:
            rings |= _most_paid(table, seat) >= alarm.thalers
    alarm.is_set &= (rings == 0) & (table.ending < Ending.LAST_CALL)
    return alarm.is_set


@rarely
def ask_unless_asleep(table: Table, me: Player) -> int:
    """For a watcher, who is shown a decision even if the strategy sleeps through it."""
    if table.decision <= Decision.BUY and is_asleep(table, me, table.decision):
        return WAIT
    return ask(table, me)


@rarely
def _most_paid(table: Table, seat: Seat) -> int:
    most = 0
    for field in bits(harvestable(seat)):
        plot = seat.fields[field]
        most = max(most, payout(table, seat, meter_of(seat, plot), plot.size))
    return most
