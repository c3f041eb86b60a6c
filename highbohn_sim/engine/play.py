"""The loop that plays a game."""

from highbohn_sim.engine.decisions import apply
from highbohn_sim.engine.game import Game, Pause
from highbohn_sim.engine.player import ask
from highbohn_sim.engine.table import Decision
from highbohn_sim.engine.turn import advance


class IllegalAnswerError(Exception):
    """A strategy broke a rule. The game holds the decision, the answer and the fault."""


def play(game: Game) -> bool:
    """Play on to the game's next pause or its end, and return whether it stopped at a decision."""
    while game.answered or advance(game):
        if not game.answered:
            game.answer = ask(game.table, game.players[game.table.decider])
            if game.pause and _pauses_here(game):
                game.answered = True
                return True
        game.answered = False
        fault = apply(game, game.answer)
        if fault:
            game.fault = fault
            raise IllegalAnswerError
    return False


def _pauses_here(game: Game) -> bool:
    is_purchase = game.table.decision == Decision.BUY and game.answer >= 0
    return is_purchase or game.pause == Pause.EACH_DECISION
