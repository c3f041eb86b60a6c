"""The loop that plays a game."""

from highbohn_sim.compiled import inline, lowest_bit, rarely
from highbohn_sim.game.engine.alarms import ask_unless_asleep
from highbohn_sim.game.engine.broker import take_quote
from highbohn_sim.game.engine.decisions import apply
from highbohn_sim.game.engine.game import Game, Pause
from highbohn_sim.game.engine.player import ask
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.engine.turn import advance
from highbohn_sim.game.engine.windows import is_open


class IllegalAnswerError(Exception):
    """A strategy broke a rule. The game holds the decision, the answer and the fault."""


def play(game: Game) -> bool:
    """Play on to the game's next pause or its end, and return whether it stopped at a decision."""
    table = game.table
    while game.answered or advance(game):
        if game.answered:
            game.answered = False
        elif game.pause == Pause.EACH_DECISION:
            game.answer, game.answered = ask_unless_asleep(table, game.players[table.decider]), True
            return True
        elif table.decision == Decision.QUOTE:
            _obey(game, _take_quotes(game))
            continue
        else:
            game.answer = ask(table, game.players[table.decider])
        _obey(game, apply(game, game.answer))
    return False


@inline
def _obey(game: Game, fault: int) -> None:
    if fault:
        game.fault = fault
        raise IllegalAnswerError


@rarely
def _take_quotes(game: Game) -> int:
    """Most decisions are quotes, and they come in a row."""
    table, talks = game.table, game.talks
    while True:
        game.answer = ask(table, game.players[table.decider])
        fault = take_quote(game, table.decider)
        if fault or not talks.to_quote or is_open(game) or game.stop_at:
            return fault
        table.decider = lowest_bit(talks.to_quote)
