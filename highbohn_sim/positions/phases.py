"""The moves that carry the game on: `next`, `final harvest` and `end`."""

from highbohn_sim.engine.drawing import draw
from highbohn_sim.engine.game import Step
from highbohn_sim.engine.scoring import final_harvest, settle
from highbohn_sim.engine.table import Ending, first_in_order
from highbohn_sim.engine.turn import end_turn, start_phase, start_trading, start_turn, stop_trading
from highbohn_sim.positions.notation import require
from highbohn_sim.positions.position import Position


def next_phase(position: Position) -> None:
    game, table = position.game, position.table
    if table.ending == Ending.LAST_ROUND:
        end(position)
    elif table.ending == Ending.LAST_CALL:
        last_round(position)
    elif table.phase == 0:
        _begin_turn(position)
    elif table.phase == 1:
        has_hand = table.seats[table.active].hand_size
        require(table.planted or not has_hand, "the active player must plant the front card first")
        start_trading(game)
    elif table.phase == 2:
        stop_trading(game)
    else:
        _finish_turn(position)


def _finish_turn(position: Position) -> None:
    game, table = position.game, position.table
    if game.to_plant:
        number = first_in_order(table, game.to_plant) + 1
        require(False, f"seat {number} must first plant the cards that it kept or received")
    if not table.ending:
        start_phase(game, 4, Step.DRAW)
        for index in position.to_draw():
            position.note_draw(index, draw(game, table.seats[index]))
    position.drawer, position.has_drawn = None, False
    end_turn(game)
    if table.ending:
        end(position)
    else:
        _begin_turn(position)


def _begin_turn(position: Position) -> None:
    start_turn(position.game)
    start_phase(position.game, 1, Step.PLANT_FROM_HAND)
    position.banks_used.clear()


def last_round(position: Position) -> None:
    require(position.table.ending != Ending.LAST_ROUND, "there is only one final harvest")
    final_harvest(position.game)
    position.table.ending, position.last_round = Ending.LAST_ROUND, position.clockwise()


def end(position: Position) -> None:
    final_harvest(position.game)
    settle(position.game)
