"""Asking a strategy each question twice, the second time with all that it cannot see changed."""

from highbohn_sim.compiled import copy, same
from highbohn_sim.engine.alarms import ask_unless_asleep
from highbohn_sim.engine.chance import Stream, random_bits
from highbohn_sim.engine.copies import deal_afresh
from highbohn_sim.engine.game import Game, Pause
from highbohn_sim.engine.player import Player, Signal
from highbohn_sim.engine.table import Decision
from highbohn_sim.runner.batch import set_up
from highbohn_sim.runner.deals import Work, play_on, start_game
from highbohn_sim.runner.faults import explain
from highbohn_sim.runner.job import Job


def find_leak(job: Job, number: int) -> Decision | None:
    """The first decision in this game at which the job's last entrant goes by a secret."""
    setup, work, before, other = set_up(job, Signal()), Work(), Game(), Game()
    game = work.game
    work.start = number
    start_game(setup, work)
    keys = Stream()
    keys.state = work.key
    game.pause = Pause.EACH_DECISION
    copy(before, game)
    try:
        while play_on(setup, work, game):
            seat = game.table.decider
            if work.seating[seat] == len(job.entrants) - 1:
                copy(other, game)
                deal_afresh(other, seat, random_bits(keys))
                _forget_answer(other.players[seat], before.players[seat])
                if not _answers_alike(other, game):
                    return Decision(game.table.decision)
            copy(before, game)
    except Exception as error:
        raise explain(error, job, work) from error
    return None


def _forget_answer(player: Player, before: Player) -> None:
    """Only a hook changes these, so they were the same at the last decision."""
    player.pages.raw[:] = before.pages.raw
    player.alarms.raw[:] = before.alarms.raw
    copy(player.chance, before.chance)
    copy(player.quote, before.quote)


def _answers_alike(other: Game, game: Game) -> bool:
    seat = game.table.decider
    answer = ask_unless_asleep(other.table, other.players[seat])
    is_same = game.table.decision == Decision.QUOTE or answer == game.answer
    return is_same and same(other.players[seat], game.players[seat])
