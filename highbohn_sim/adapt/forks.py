"""Lessons in bargaining, for which the result of a whole game would be far too noisy.

Where a slightly other quote would bring another deal, or a deal is in doubt, a copy of the game
takes that fork. The value network then compares the two games as their trading ends.
"""

import numpy as np

from highbohn_sim.adapt.learners import (
    MAX_FORKS,
    Learners,
    aim,
    memory_of,
    note_position,
    play_to,
    value_for,
    write_lesson,
)
from highbohn_sim.compiled import (
    Record,
    Row,
    bit,
    bits,
    copy,
    has,
    rarely,
    row,
    scratch,
    wipe,
)
from highbohn_sim.compiled.lanes import keep, lanes, nibbles
from highbohn_sim.game.engine.broker import SOURCE_BITS, deal_code, find_deal, source_of
from highbohn_sim.game.engine.chance import derive, random_bits, random_fraction
from highbohn_sim.game.engine.game import Deal, Game, Pause, Step, Terms
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.engine.turn import propose, stop_trading
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.players.expert.appraisal import Appraisal, appraise
from highbohn_sim.players.expert.evaluator import (
    Evaluator,
)
from highbohn_sim.players.expert.features import Moment, just_afforded
from highbohn_sim.players.expert.markup import GUESS, MARKUP
from highbohn_sim.players.expert.params import (
    ANSWER,
    GLANCE,
    MARGINS,
    WORTHS,
    Note,
    slot_of,
)
from highbohn_sim.simulation.deals import Setup, Work, play_on
from highbohn_sim.simulation.rollouts import copy_game

LARGEST_LEAD = 2.0  # of one playing of a phase over the other
NOW_AND_THEN = 0.06  # the chance that it appraises a quote, or takes a fork that is in no doubt
VETO_COST = 0.12  # thalers; without it, the learner drifts to bidding high and then refusing
NOISE_BITS = 3  # up to 0.12 thalers on each figure of a quote; much more teaches it to overbid
PUSH = 0.5  # how far a figure should move, for each thaler by which one deal beats the other
IN_DOUBT = 0.6  # a deal that seems to gain or lose less


@rarely
def trade_with_forks(setup: Setup, work: Work, group: Learners) -> None:
    """Play the trading phase, with a pause at each decision and before the broker's searches."""
    game, table, talks, evaluator = work.game, work.game.table, work.game.talks, scratch(Evaluator)
    game.pause, group.fork_count, is_at_decision = Pause.EACH_DECISION, 0, False
    while game.step == Step.TRADE:
        if is_at_decision and has(group.learners, table.decider) and group.forking:
            if table.decision == Decision.ACCEPT:
                _fork_answer(setup, work, group)
            elif table.decision == Decision.QUOTE and _happens(group, NOW_AND_THEN):
                _note_appraisal(group, game)
        elif not is_at_decision and not talks.to_quote | talks.to_accept | talks.agreed:
            _fork_deal(setup, work, group)
        game.stop_at = bit(Step.PLANT_SET_ASIDE) | is_at_decision << Step.TRADE
        is_at_decision = play_on(setup, work, game)
    game.pause = Pause.NEVER
    for seat in bits(group.learners):
        real = _after_trading(group, evaluator, game, seat)
        if just_afforded(evaluator.observation, evaluator.game.table):
            note_position(group, game, evaluator)
        for number in range(group.fork_count):
            fork = group.forks[number]
            if fork.seat == seat:
                lead = max(min(real - fork.other, LARGEST_LEAD), -LARGEST_LEAD)
                aim(group, fork.start, MARKUP, fork.base + fork.weight * lead)


def _happens(group: Learners, chance: float) -> bool:
    return random_fraction(group.chance) < chance


@rarely
def _after_trading(group: Learners, evaluator: Evaluator, game: Game, seat: int) -> float:
    worth = value_for(group, evaluator, game, seat, Moment.BEFORE_DRAWING)
    return worth - VETO_COST * game.table.seats[seat].vetoes


@rarely
def _play_fork(setup: Setup, work: Work, group: Learners, seat: int) -> float:
    """What `work.copy` is worth to the seat when the trading ends."""
    for learner in bits(group.learners):
        memory_of(work.copy.players[learner]).is_training = False
    play_to(setup, work, work.copy, bit(Step.PLANT_SET_ASIDE))
    return _after_trading(group, scratch(Evaluator), work.copy, seat)


@rarely
def _fork_answer(setup: Setup, work: Work, group: Learners) -> None:
    """The markup on a deal should be what it seems to gain, less what agreeing really gains."""
    game, seat = work.game, work.game.table.decider
    notes = _notes_of(game, seat)
    advantage = notes[ANSWER].known - notes[ANSWER].markup
    aim(group, _write_note(group, notes[GLANCE]), GUESS, max(min(advantage, 0.5), -0.5))
    if _happens(group, group.forking if abs(advantage) < IN_DOUBT else NOW_AND_THEN):
        if _happens(group, group.epsilon):
            game.answer = not game.answer
        copy_game(work).answer = not game.answer
        base = notes[ANSWER].known + VETO_COST
        weight = -1.0 if game.answer else 1.0
        _add_fork(group, seat, notes[ANSWER], base, weight, _play_fork(setup, work, group, seat))
    notes[GLANCE].count = notes[ANSWER].count = 0  # a plug-in may answer the next deal by itself


@rarely
def _fork_deal(setup: Setup, work: Work, group: Learners) -> None:
    """Find the deals that each learner would get with some noise on its quote, either way."""
    game, table, usual, other = work.game, work.game.table, scratch(Deal), scratch(Deal)
    if game.talks.deals == table.rules.max_deals or not _happens(group, group.forking):
        return
    _best_deal(game, usual)
    for seat in bits(group.learners & (game.talks.partners | bit(table.active))):
        key = random_bits(group.chance)
        for sign in (1, -1):
            _jiggle(game.talks.terms[seat], key, sign)
            _best_deal(game, other)
            _jiggle(game.talks.terms[seat], key, -sign)
            if deal_code(other) != deal_code(usual):
                _weigh_deals(setup, work, group, seat, usual, other)


@rarely
def _best_deal(game: Game, deal: Deal) -> None:
    """As the broker would find it now. If there is none, it has no partner and no cards."""
    luck = game.talks.chance.state
    if find_deal(game):
        copy(deal, game.talks.deal)
    else:
        deal.partner = deal.gives[0] = deal.gives[1] = deal.takes[0] = deal.takes[1] = NONE
        deal.gain = 0
    game.talks.chance.state = luck


def _jiggle(terms: Terms, key: int, sign: int) -> None:
    for part, figures in enumerate((terms.worth, terms.least_gain, terms.cheapest, terms.second)):
        noise = (nibbles(derive(key, min(part, 2)) ^ sign >> 1) << 1) - 15 << NOISE_BITS
        keep(figures, lanes(figures) + (noise << SOURCE_BITS * (part > 1)))


class _Shifts(Record):
    by_slot: Row[int] = row(GLANCE)


@rarely
def _weigh_deals(
    setup: Setup, work: Work, group: Learners, seat: int, usual: Deal, other: Deal
) -> None:
    """It should ask less for the cards of the better deal, and more for those of the worse."""
    game, table, shifts, count = work.game, work.game.table, scratch(_Shifts), 0
    is_ranked = table.rules.favours_active if seat == table.active else table.rules.favours_partner
    wipe(shifts)
    # Where the broker goes by the other side's gain, a quote can only allow a deal or forbid it.
    if is_ranked or other.gain <= usual.gain:
        _shift(shifts, game, seat, usual, -1)
    if is_ranked or other.gain > usual.gain:
        _shift(shifts, game, seat, other, 1)
    fork = copy_game(work)
    if other.partner == NONE:
        stop_trading(fork)
    else:
        copy(fork.talks.deal, other)
        propose(fork)
    worth = _play_fork(setup, work, group, seat)
    for shift in shifts.by_slot:
        count += abs(shift)
    for slot in range(GLANCE):
        if shifts.by_slot[slot]:
            note = _notes_of(game, seat)[slot]
            weight = PUSH * shifts.by_slot[slot] / float(np.sqrt(count))
            _add_fork(group, seat, note, note.markup, weight, worth)


def _shift(shifts: _Shifts, game: Game, seat: int, deal: Deal, sign: int) -> None:
    """Add the sign to each of the seat's figures that bear on the deal."""
    active, terms = game.table.active, game.talks.terms[seat]
    if deal.partner == NONE or seat not in (active, deal.partner):
        return
    gives, gets = (deal.gives, deal.takes) if seat == active else (deal.takes, deal.gives)
    shifts.by_slot[MARGINS + (deal.partner if seat == active else active)] += sign
    for side in range(2):
        if gets[side] != NONE:
            shifts.by_slot[WORTHS + gets[side]] += sign
        if gives[side] != NONE:
            source = source_of(terms, gives[side], gives[0] if side else NONE)
            shifts.by_slot[slot_of(source)] += sign


@rarely
def _note_appraisal(group: Learners, game: Game) -> None:
    """Teach the guess at each card of the quote that was just made."""
    table, me, appraisal = game.table, game.players[game.table.decider], scratch(Appraisal)
    notes = _notes_of(game, me.seat)
    if group.params.appraises:
        return
    appraise(appraisal, table, me, group.params)
    for slot in range(MARGINS):
        if notes[slot].count:
            worth = appraisal.gain[slot] + appraisal.harm[notes[slot].bean] * (slot < WORTHS)
            aim(group, _write_note(group, notes[slot]), GUESS, worth - notes[slot].known)


def _notes_of(game: Game, seat: int) -> Row[Note]:
    return memory_of(game.players[seat]).notebook.notes


def _write_note(group: Learners, note: Note) -> int:
    return write_lesson(group, ~note.context, note.active, note.count) if note.count else NONE


def _add_fork(
    group: Learners, seat: int, note: Note, base: float, weight: float, other: float
) -> None:
    if group.fork_count < MAX_FORKS:
        fork = group.forks[group.fork_count]
        fork.seat, fork.start, fork.other = seat, _write_note(group, note), other
        fork.base, fork.weight = base, weight
        group.fork_count += 1
