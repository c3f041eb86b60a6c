"""Games in which entrant 0, an expert, explores and writes down what it should learn.

A position's lesson is what its later positions were worth, by TD(λ). For the markup in its quotes a
whole game would be far too noisy, so each trading phase is played twice, with opposite noise.
If it has no seat, it watches, and learns from all who play.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.compiled import Record, Row, bit, bits, copy, has, link, rarely, row, scratch
from highbohn_sim.compiled.calls import viewed_as
from highbohn_sim.game.engine.building import build
from highbohn_sim.game.engine.chance import Stream, derive, random_bits, random_fraction
from highbohn_sim.game.engine.game import WIN, Game, Step
from highbohn_sim.game.engine.market import on_offer, take_from_supply
from highbohn_sim.game.engine.player import MAX_ANCESTORS, Hook, HookSet, Player
from highbohn_sim.game.engine.table import Decision, all_seats
from highbohn_sim.game.rules.limits import MAX_PLAYERS
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.players.expert import evaluator as evaluators
from highbohn_sim.players.expert.evaluator import (
    OWN,
    RIVALS,
    Evaluator,
    list_features,
    start,
    survey,
)
from highbohn_sim.players.expert.features import Moment, just_afforded
from highbohn_sim.players.expert.fitting import (
    BATCH_GAMES,
    CONTEXT,
    COUNT,
    GAME_WORDS,
    HEADING,
    TARGETS,
    Lessons,
    as_word,
)
from highbohn_sim.players.expert.network import OUTPUTS, Features, as_chance
from highbohn_sim.players.expert.params import Exploration, Memory, Params
from highbohn_sim.players.expert.planting import finish
from highbohn_sim.simulation.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.job import Job, Loop
from highbohn_sim.simulation.outcomes import OutcomeSums, count_ending
from highbohn_sim.simulation.sums import Sum, add
from highbohn_sim.strategy import pick


class Exploring(NamedTuple):
    """A job's options. All but the last are in thousandths."""

    noise: int = 100  # thalers, on each figure of a quote
    trace: int = 700  # the λ of TD(λ)
    epsilon: int = 30  # the chance of a purchase at random, or of none
    head_start: int = 50  # the chance that a player starts with a card
    new_cards: int = 0  # the set of cards that it has yet to learn, which come up more often


NOISE, TRACE, EPSILON, HEAD_START, NEW_CARDS = range(len(Exploring._fields))
NEW_CARD_GAMES = 0.4  # the share in which someone starts with one of the new cards

EXPLORING = 6  # the label of the random stream
VETO_COST = 0.05  # thalers; without it, the learner drifts to bidding high and then refusing
LARGEST_LEAD = 2.0  # of one playing of a phase over the other
MAX_POSITIONS = 2048


class LessonTally(Record):
    learner: OutcomeSums
    vetoes: Sum
    deals: Sum


class _Position(Record):
    seat: int
    start: int  # of its lesson
    standing: Row[float] = row(OUTPUTS)  # what the outputs add to
    forecast: Row[float] = row(OUTPUTS)


class _Learners(Record):
    """The seats that learn in one game, and the positions that they have noted."""

    lessons: Lessons = link()
    params: Params = link()
    room: int  # where this game's lessons must end
    chance: Stream
    learners: int
    vetoes: int
    count: int
    positions: Row[_Position] = row(MAX_POSITIONS)


class Explorations(Record):
    real: Row[Exploration] = row(MAX_PLAYERS)
    again: Row[Exploration] = row(MAX_PLAYERS)


def play_lessons(
    setup: Setup, work: Work, tally: LessonTally, lessons: Lessons, books: Explorations
) -> None:
    game, group = work.game, scratch(_Learners)
    group.lessons = lessons
    group.params = viewed_as(Params, _experts_hook(setup.entrants[0].hook_set).params)
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        deal(setup, work)
        _enrol(setup, work, group, books)
        while _play_to(setup, work, game, bit(Step.PEEK) | bit(Step.LAST_CALL)) == Step.PEEK:
            _note_positions(group, game, bit(game.table.active), Moment.BEFORE_PLANTING)
            _play_to(setup, work, game, bit(Step.TRADE))
            _note_positions(group, game, bit(game.table.active), Moment.BEFORE_TRADING)
            _trade_twice(setup, work, group, books)
            _play_to(setup, work, game, bit(Step.DRAW) | bit(Step.LAST_CALL))
            _note_positions(group, game, -1, Moment.BEFORE_DRAWING)
        play_on(setup, work, game)
        if setup.signal.stop:
            return
        for seat in bits(group.learners):
            _set_targets(group, game, seat, setup.options[TRACE] / 1000)
            count_ending(tally.learner, work.sample, game, seat)
            add(tally.deals, work.sample, game.results[seat].trades + game.results[seat].gifts)
            add(tally.vetoes, work.sample, group.vetoes)
            group.vetoes = 0


def _play_to(setup: Setup, work: Work, game: Game, steps: int) -> int:
    game.stop_at = steps
    play_on(setup, work, game)
    return game.step


@rarely
def _experts_hook(hook_set: HookSet) -> Hook:
    """The expert quotes without its parent, so its hook is the last, behind any of the user's."""
    depth = 0
    while depth + 1 < MAX_ANCESTORS and hook_set.hooks[depth + 1][Decision.QUOTE].code:
        depth += 1
    return hook_set.hooks[depth][Decision.QUOTE]


def _memory_of(player: Player) -> Memory:
    return viewed_as(Memory, player.pages[_experts_hook(player.hook_set).page])


@rarely
def _enrol(setup: Setup, work: Work, group: _Learners, books: Explorations) -> None:
    game, table = work.game, work.game.table
    group.chance.state = derive(work.key, EXPLORING + 64 * work.sample.game)
    group.room, group.learners, group.count, group.vetoes = group.lessons.size + GAME_WORDS, 0, 0, 0
    for seat in range(table.players):
        if not work.seating[seat]:
            group.learners |= bit(seat)
            memory = _memory_of(game.players[seat])
            memory.is_training, memory.exploration = True, books.real[seat]
            books.real[seat].epsilon = books.again[seat].epsilon = setup.options[EPSILON] / 1000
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


@rarely
def _value(group: _Learners, evaluator: Evaluator, game: Game, seat: int, moment: int) -> float:
    start(evaluator, game.table, game.players[seat], group.params, moment)
    survey(evaluator)
    return finish(evaluator) if moment == Moment.BEFORE_DRAWING else evaluators.worth(evaluator)


@rarely
def _note_positions(group: _Learners, game: Game, seats: int, moment: int) -> None:
    evaluator = scratch(Evaluator)
    for seat in bits(seats & group.learners):
        _value(group, evaluator, game, seat, moment)
        _note_position(group, game, evaluator)


@rarely
def _note_position(group: _Learners, game: Game, evaluator: Evaluator) -> None:
    """The evaluator's position, which has just been valued."""
    features, lessons = scratch(Features), group.lessons
    list_features(evaluator, game.table, features)
    if group.count < MAX_POSITIONS and lessons.size + HEADING + features.count <= group.room:
        position, outputs = group.positions[group.count], evaluator.outputs.values
        position.seat, position.start = evaluator.observation.seat, lessons.size
        position.standing[OWN], position.standing[RIVALS] = evaluator.own, evaluator.rivals
        position.forecast[OWN] = evaluator.own + outputs[OWN]
        position.forecast[RIVALS] = evaluator.rivals + outputs[RIVALS]
        position.standing[evaluators.WIN], position.forecast[evaluators.WIN] = (
            0.0,
            as_chance(outputs[evaluators.WIN]),
        )
        group.count += 1
        _write(lessons, evaluator.observation.context, features.active, features.count, 0.0)


def _write(lessons: Lessons, context: int, active: Row[int], count: int, target: float) -> None:
    words, at = lessons.words, lessons.size
    words[at + CONTEXT], words[at + COUNT] = context, count
    words[at + TARGETS], words[at + TARGETS + 1], words[at + TARGETS + 2] = as_word(target), 0, 0
    for place in range(count):
        words[at + HEADING + place] = active[place]
    lessons.size += HEADING + count


@rarely
def _trade_twice(setup: Setup, work: Work, group: _Learners, books: Explorations) -> None:
    game, other, evaluator = work.game, work.copy, scratch(Evaluator)
    noise = setup.options[NOISE] / 1000
    explores = noise > 0 and game.table.rules.max_deals > 0
    if explores:
        copy(other, game)
    for seat in bits(group.learners):
        key = random_bits(group.chance)
        _turn_page(books.real[seat], key, -noise)
        _turn_page(books.again[seat], key, noise)
        if explores:
            _memory_of(other.players[seat]).exploration = books.again[seat]
    _play_to(setup, work, game, bit(Step.PLANT_SET_ASIDE))
    if explores:
        _play_to(setup, work, other, bit(Step.PLANT_SET_ASIDE))
    for seat in bits(group.learners):
        real, again = books.real[seat], books.again[seat]
        group.vetoes += real.vetoes
        lead = _value(group, evaluator, game, seat, Moment.BEFORE_DRAWING)
        if just_afforded(evaluator.observation, evaluator.game.table):
            _note_position(group, game, evaluator)
        touched = real.touched | again.touched
        if explores and touched:
            lead -= _value(group, evaluator, other, seat, Moment.BEFORE_DRAWING) + VETO_COST * (
                real.vetoes - again.vetoes
            )
            lead = max(min(lead, LARGEST_LEAD), -LARGEST_LEAD)
            _note_trials(group, real, touched, lead)
            _note_trials(group, again, touched, -lead)


def _turn_page(exploration: Exploration, key: int, noise: float) -> None:
    exploration.key, exploration.noise = key, noise
    exploration.count = exploration.touched = exploration.vetoes = 0


def _note_trials(group: _Learners, exploration: Exploration, touched: int, lead: float) -> None:
    """Only figures that a deal touched can have made the difference."""
    for number in range(exploration.count if abs(lead) > 1e-6 else 0):
        trial = exploration.trials[number]
        if has(touched, trial.subject) and group.lessons.size + HEADING + trial.count <= group.room:
            push = lead * trial.noise / abs(exploration.noise)
            _write(group.lessons, ~trial.context, trial.active, trial.count, push)


@rarely
def _set_targets(group: _Learners, game: Game, seat: int, trace: float) -> None:
    """From the end backwards, each position aims at a mix of the next one's forecast and aim."""
    aims, players, total = scratch(_Position).forecast, game.table.players, 0
    for other in range(players):
        total += game.results[other].halves
    own = game.results[seat].halves
    aims[OWN], aims[RIVALS] = own / 2, (total - own) / 2 / (players - 1)
    aims[evaluators.WIN] = game.results[seat].win / WIN
    for number in range(group.count - 1, -1, -1):
        position = group.positions[number]
        for output in range(OUTPUTS if position.seat == seat else 0):
            group.lessons.words[position.start + TARGETS + output] = as_word(
                aims[output] - position.standing[output]
            )
            aims[output] = trace * aims[output] + (1 - trace) * position.forecast[output]


class _LessonLoop(Loop):
    def most_games(self, job: Job) -> int:
        return BATCH_GAMES

    def outputs(self, job: Job) -> list[Any]:
        return [Lessons(), Explorations()]

    def rows(self, job: Job, outputs: list[Any]) -> NDArray[Any]:
        return np.array(outputs[0].words.array[: outputs[0].size])


LESSONS = _LessonLoop(play_lessons, LessonTally)
