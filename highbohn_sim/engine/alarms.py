"""Thresholds below which a strategy need not be asked whether to harvest or buy."""

from highbohn_sim.compiled import bits, inline, rarely
from highbohn_sim.engine.answers import WAIT
from highbohn_sim.engine.fields import meter_of, payout
from highbohn_sim.engine.game import Game, Pause
from highbohn_sim.engine.harvest import harvestable
from highbohn_sim.engine.market import buyable_items, on_offer
from highbohn_sim.engine.player import Alarm, Player
from highbohn_sim.engine.table import Decision, Ending, Seat, Table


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
def wakes_to_harvest(game: Game, seat: Seat) -> bool:
    table, alarm = game.table, game.players[seat.index].alarms[Decision.HARVEST]
    rings = seat.full | on_offer(table, seat) & ~seat.affordable & seat.within_reach & alarm.cards
    if alarm.thalers:
        rings |= _most_paid(table, seat) >= alarm.thalers
    return _wakes(game, alarm, rings) and harvestable(seat) != 0


@inline
def wakes_to_buy(game: Game, seat: Seat) -> bool:
    items, alarm = buyable_items(game.table, seat), game.players[seat.index].alarms[Decision.BUY]
    return _wakes(game, alarm, items & alarm.cards) and items != 0


@inline
def _wakes(game: Game, alarm: Alarm, rings: int) -> bool:
    """An alarm rings once, and at the end of the game at the latest.

    Whoever watches each decision is shown this one even if the strategy sleeps through it.
    """
    alarm.is_set &= (rings == 0) & (game.table.ending < Ending.LAST_CALL)
    return (not alarm.is_set) | (game.pause == Pause.EACH_DECISION)


def is_asleep(table: Table, me: Player) -> bool:
    return table.decision <= Decision.BUY and me.alarms[table.decision].is_set


@rarely
def _most_paid(table: Table, seat: Seat) -> int:
    most = 0
    for field in bits(harvestable(seat)):
        plot = seat.fields[field]
        most = max(most, payout(table, seat, meter_of(seat, plot), plot.size))
    return most
