"""An example of a rule: a moment of a real game at which its follower acts otherwise without it."""

from collections.abc import Iterator

from highbohn_sim.compiled import bits
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.table import YES_OR_NO, Decision
from highbohn_sim.game.events.questions import crop_in_words, lot_in_words, move_in_words, to_you
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.beginner.params import Params, follow
from highbohn_sim.players.beginner.trading import points_given, points_got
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
    """The shortest example in the first game that has any. The two players take turns."""
    judges = [Rollouts(table, [each]) for each in (follower, lacking)]
    params = follow(Params(), follower, follower.layers[-1].data, table.rule_set)
    for number in range(1, MOST_GAMES + 1):
        player = (follower, lacking)[number % 2]
        job = duel_job(table, seed, [player], [rival] * (table.players - 1))
        seat = seating_of(job, number).index(0)
        if found := list(_differences(OneGame(job, number), seat, judges, params)):
            return min(found, key=len)
    return None


def _differences(one: OneGame, seat: int, judges: list[Rollouts], params: Params) -> Iterator[str]:
    for moment in moments(one):
        game, table, names = moment.game, moment.game.table, moment.notation.names
        is_asked = moment.is_decision and table.decider == seat and table.decision != Decision.QUOTE
        is_untold = table.seats[seat].stored or (table.phase == 2 and table.seats[seat].aside_beans)
        if is_asked and not is_untold and table.turn > table.players:  # when fields are planted
            own, other = (judge.answer(game) for judge in judges)
            if own != other and table.decision == Decision.ACCEPT:
                yield f"{scene_of(game, names)} {_verdict(game, names, own, params)}"
            elif own != other:
                yield f"{scene_of(game, names)} {_choice(game, names, own, other)}"


def scene_of(game: Game, names: Names) -> str:
    table, me = game.table, game.players[game.table.decider]
    if table.decision in _AT_THE_MARKET:
        return f"It is pass {table.exhausted + 1} of the deck."
    seat = table.seats[me.seat]
    plots = (seat.fields[n] for n in bits(seat.owned))
    crops = [
        crop_in_words(plot, names).replace("its stew", "a stew").removeprefix("its ")
        for plot in plots
        if plot.size
    ]
    front = [names.beans[bean] for bean in list(me.hand.cards)[: min(me.hand.size, FRONT)]]
    room = ", and have an empty field" * bool(seat.empty & ~seat.reserved)
    told = f"You grow {listed(crops) or 'nothing'}{room}."
    if table.decision == Decision.PLACE:
        told += f" You must plant a {names.beans[table.bean]}."
    elif table.decision != Decision.HARVEST:
        told += f" Your hand begins {', '.join(front)}." if front else " Your hand is empty."
    if table.decision == Decision.MAKE_ROOM:
        told += f" A {names.beans[table.bean]} needs room."
    if table.decision == Decision.ACCEPT and table.active == me.seat and table.turned_up_count:
        turned_up = [names.beans[bean] for bean in list(table.turned_up)[: table.turned_up_count]]
        told += f" You have turned up {listed(turned_up)}."
    return told


def _verdict(game: Game, names: Names, agrees: int, params: Params) -> str:
    table, me = game.table, game.players[game.table.decider]
    lots = me.offer.gives, me.offer.gets
    gives, gets = (listed(lot_in_words(lot, names)) or "nothing" for lot in lots)
    given, got = points_given(table, me, params), points_got(table, me, params)
    if agrees or got <= given:  # or else a rule forbids it, whatever it counts
        gives, gets = f"{gives} (costs {given})", f"{gets} (counts {got})"
    turn = "your" if table.active == me.seat else "a rival's"
    return f"On {turn} turn, {'agree' if agrees else 'refuse'} to give {gives} for {gets}."


def _choice(game: Game, names: Names, own: int, other: int) -> str:
    made, left = (to_you(move_in_words(game, names, x)) for x in (own, other))
    if own < 0 and game.table.decision != Decision.PLACE:
        return f"Do not {left}."
    is_plain = other < 0 or game.table.decision in YES_OR_NO
    return f"{made[0].upper()}{made[1:]}" + ("." if is_plain else f", and do not {left}.")
