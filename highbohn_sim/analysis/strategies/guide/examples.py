"""An example of a rule: a moment of a real game at which its follower acts otherwise without it."""

from collections.abc import Iterator

from highbohn_sim.compiled import bits
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.events.questions import lot_in_words, move_in_words
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.batch import seating_of
from highbohn_sim.simulation.duels import duel_job
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.rollouts import Rollouts
from highbohn_sim.table.steps import OneGame, moments
from highbohn_sim.words import listed

MOST_GAMES = 12
FRONT = 3  # cards of the hand that an example names

_AT_THE_MARKET = Decision.BUY, Decision.PAY


def example_of(
    table: TableRules, follower: Recipe, lacking: Recipe, rival: Recipe, seed: int
) -> str | None:
    """The shortest of the first game that has any. A deal shows only in the game of its maker."""
    judges = [Rollouts(table, [each]) for each in (follower, lacking)]
    for number in range(1, MOST_GAMES + 1):
        player = (follower, lacking)[number % 2]
        job = duel_job(table, seed, [player], [rival] * (table.players - 1))
        seat = seating_of(job, number).index(0)
        if found := list(_differences(OneGame(job, number), seat, judges)):
            return min(found, key=len)
    return None


def _differences(one: OneGame, seat: int, judges: list[Rollouts]) -> Iterator[str]:
    for moment in moments(one):
        game, table, names = moment.game, moment.game.table, moment.notation.names
        if moment.is_decision and table.decider == seat and table.decision != Decision.QUOTE:
            own, other = (judge.answer(game) for judge in judges)
            if own != other:
                yield f"{scene_of(game, names)} {_choice(game, names, own, other)}"


def scene_of(game: Game, names: Names) -> str:
    table, me = game.table, game.players[game.table.decider]
    if table.decision in _AT_THE_MARKET:
        return f"It is pass {table.exhausted + 1} of the deck."
    plots = (table.seats[me.seat].fields[n] for n in bits(table.seats[me.seat].owned))
    crops = [f"{x.size} {'in a stew' if x.stew else names.beans[x.bean]}" for x in plots if x.size]
    front = [names.beans[bean] for bean in list(me.hand.cards)[: min(me.hand.size, FRONT)]]
    hand = f"Your hand begins {', '.join(front)}." if front else "Your hand is empty."
    return f"You grow {listed(crops) or 'nothing'}. {hand}"


def _choice(game: Game, names: Names, own: int, other: int) -> str:
    table, offer = game.table, game.players[game.table.decider].offer
    if table.decision == Decision.ACCEPT:
        gives, gets = (
            listed(lot_in_words(x, names)) or "nothing" for x in (offer.gives, offer.gets)
        )
        turn = "your" if table.active == table.decider else "a rival's"
        return f"On {turn} turn, {'agree' if own else 'refuse'} to give {gives} for {gets}."
    made, left = (move_in_words(game, names, x).replace(" its ", " your ") for x in (own, other))
    return f"{made[0].upper()}{made[1:]}" + (
        f", and do not {left}." if other >= 0 and own != 1 - other else "."
    )
