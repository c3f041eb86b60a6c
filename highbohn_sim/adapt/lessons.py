"""Games in which entrant 0, an expert, explores and writes down what it should learn.

If it has no seat, it watches, and learns the positions of all who play.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.adapt.forks import trade_with_forks
from highbohn_sim.adapt.learners import (
    Learners,
    experts_hook,
    memory_of,
    note_positions,
    play_to,
    set_targets,
)
from highbohn_sim.compiled import (
    Record,
    Row,
    bit,
    bits,
    rarely,
    row,
    scratch,
    wipe,
)
from highbohn_sim.compiled.calls import viewed_as
from highbohn_sim.game.engine.building import build
from highbohn_sim.game.engine.chance import derive, random_fraction
from highbohn_sim.game.engine.game import Step
from highbohn_sim.game.engine.market import on_offer, take_from_supply
from highbohn_sim.game.engine.table import all_seats
from highbohn_sim.game.rules.limits import MAX_PLAYERS
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.players.expert.features import Moment
from highbohn_sim.players.expert.fitting import (
    BATCH_GAMES,
    GAME_WORDS,
    Lessons,
)
from highbohn_sim.players.expert.params import (
    Notebook,
    Params,
)
from highbohn_sim.simulation.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.job import Job, Loop
from highbohn_sim.simulation.outcomes import OutcomeSums, count_ending
from highbohn_sim.simulation.sums import Sum, add
from highbohn_sim.strategy import pick


class Exploring(NamedTuple):
    """A job's options. All but the last are in thousandths."""

    forking: int = 600  # the chance that it takes a fork in the trading
    trace: int = 300  # the λ of TD(λ)
    epsilon: int = 30  # the chance of a purchase at random, or of none
    head_start: int = 50  # the chance that a player starts with a card
    new_cards: int = 0  # the set of cards that it has yet to learn, which come up more often


FORKING, TRACE, EPSILON, HEAD_START, NEW_CARDS = range(len(Exploring._fields))
NEW_CARD_GAMES = 0.6  # the share in which someone starts with one of the new cards

EXPLORING = 6  # the label of the random stream


class LessonTally(Record):
    learner: OutcomeSums
    vetoes: Sum


class Notebooks(Record):
    seats: Row[Notebook] = row(MAX_PLAYERS)


def play_lessons(
    setup: Setup, work: Work, tally: LessonTally, lessons: Lessons, books: Notebooks
) -> None:
    game, group = work.game, scratch(Learners)
    group.lessons = lessons
    group.forking, group.epsilon = setup.options[FORKING] / 1000, setup.options[EPSILON] / 1000
    group.params = viewed_as(Params, experts_hook(setup.entrants[0].hook_set).params)
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        deal(setup, work)
        _enrol(setup, work, group, books)
        while play_to(setup, work, game, bit(Step.PEEK) | bit(Step.LAST_CALL)) == Step.PEEK:
            note_positions(group, game, bit(game.table.active), Moment.BEFORE_PLANTING)
            play_to(setup, work, game, bit(Step.TRADE))
            note_positions(group, game, bit(game.table.active), Moment.BEFORE_TRADING)
            trade_with_forks(setup, work, group)
            play_to(setup, work, game, bit(Step.DRAW) | bit(Step.LAST_CALL))
            note_positions(group, game, -1, Moment.BEFORE_DRAWING)
        play_on(setup, work, game)
        if setup.signal.stop:
            return
        for seat in bits(group.learners):
            set_targets(group, game, seat, setup.options[TRACE] / 1000)
            count_ending(tally.learner, work.sample, game, seat)
            add(tally.vetoes, work.sample, game.table.seats[seat].vetoes)


@rarely
def _enrol(setup: Setup, work: Work, group: Learners, books: Notebooks) -> None:
    game, table = work.game, work.game.table
    group.chance.state = derive(work.key, EXPLORING + 64 * work.sample.game)
    group.room, group.learners, group.count = group.lessons.size + GAME_WORDS, 0, 0
    for seat in range(table.players):
        if not work.seating[seat]:
            group.learners |= bit(seat)
            memory = memory_of(game.players[seat])
            wipe(books.seats[seat])
            memory.is_training, memory.notebook = True, books.seats[seat]
            memory.notebook.epsilon = group.epsilon
        # Some start with a card, since one that is seldom within reach would never be valued.
        luck, cards = random_fraction(group.chance), 0
        if luck < setup.options[HEAD_START] / 1000:
            cards = table.rules.all_cards
        elif 1 - luck < NEW_CARD_GAMES / table.players:
            cards = setup.options[NEW_CARDS]
        card = pick(game.players[seat], cards & on_offer(table, table.seats[seat]))
        if card != NONE:
            take_from_supply(table, card)
            table.seats[seat].building_points += table.rules.cards[card].price
            build(game, table.seats[seat], card)
    group.learners = group.learners or all_seats(table)


class _LessonLoop(Loop):
    def most_games(self, job: Job) -> int:
        return BATCH_GAMES

    def outputs(self, job: Job) -> list[Any]:
        room = np.empty(Lessons.dtype.itemsize, np.uint8)  # wiping it would take longer than a game
        lessons = Lessons(room)
        lessons.size = 0
        return [lessons, Notebooks()]

    def rows(self, job: Job, outputs: list[Any]) -> NDArray[Any]:
        return np.array(outputs[0].words.array[: outputs[0].size])


LESSONS = _LessonLoop(play_lessons, LessonTally)
