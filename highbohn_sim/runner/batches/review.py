"""Entrant 0 plays a deal as it is, and again with each of some sets of habits mended by a judge."""

from highbohn_sim.compiled import Record, Row, bit, bits, has, rarely, row, scratch, wipe
from highbohn_sim.rules.tables import MAX_CARDS
from highbohn_sim.runner.batches.outcomes import Effect, Outcome, count_difference, note_outcome
from highbohn_sim.runner.batches.second_opinion import Sitting, look_over, sit_by
from highbohn_sim.runner.batches.slips import Habit
from highbohn_sim.runner.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.runner.sums import Sum, add

# The options after those of a second opinion: a set of habits to count, and the sets to mend.
WATCHED, MENDED = 2, 3
MAX_SETS = 12
HABITS = len(Habit)
ABOUT_A_CARD = bit(Habit.NO_BUILDING) | bit(Habit.BUYS_TOO_SOON) | bit(Habit.WRONG_BUILDING)


class ReviewTally(Record):
    gains: Row[Effect] = row(MAX_SETS)
    turns: Row[Sum] = row(HABITS)  # by habit: the turns of a game in which it shows
    cards: Row[Row[Sum]] = row(3, MAX_CARDS)  # for each habit ABOUT_A_CARD: the games, by card


class _Shown(Record):
    """What one game has shown of each habit."""

    habits: int
    turns: Row[int] = row(HABITS)
    last_turn: Row[int] = row(HABITS)
    cards: Row[int] = row(HABITS, dtype=int)


def play_review(setup: Setup, work: Work, tally: ReviewTally) -> None:
    sitting, shown = scratch(Sitting), scratch(_Shown)
    as_it_is, mended, watched = scratch(Outcome), scratch(Outcome), setup.options[WATCHED]
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        sitting.seat, sitting.watched, sitting.mended = 0, watched, 0
        while work.seating[sitting.seat]:
            sitting.seat += 1
        _play(setup, work, sitting, shown, as_it_is)
        _count_habits(work, tally, watched, shown)
        unseen = watched & ~shown.habits
        for index in range(MAX_SETS):
            sitting.watched, sitting.mended = 0, setup.options[MENDED + index]
            if sitting.mended & ~unseen:
                _play(setup, work, sitting, shown, mended)
                count_difference(tally.gains[index], work.sample, mended, as_it_is)
            elif sitting.mended:  # with nothing to mend, it would be the same game
                count_difference(tally.gains[index], work.sample, as_it_is, as_it_is)
        if setup.signal.stop:
            return


@rarely
def _play(setup: Setup, work: Work, sitting: Sitting, shown: _Shown, outcome: Outcome) -> None:
    game = work.game
    deal(setup, work)
    wipe(shown)
    if sitting.watched | sitting.mended:
        sit_by(setup, game, sitting)
    while play_on(setup, work, game):
        habit = look_over(setup, work, game, sitting)
        if has(sitting.watched, habit):
            # A question may come often in a turn, but counts once.
            shown.turns[habit] += shown.last_turn[habit] != game.table.turn
            shown.habits, shown.last_turn[habit] = shown.habits | bit(habit), game.table.turn
            if has(ABOUT_A_CARD, habit):
                shown.cards[habit] |= bit(game.answer if game.answer >= 0 else sitting.better)
    work.playouts += 1
    note_outcome(outcome, game, sitting.seat)


@rarely
def _count_habits(work: Work, tally: ReviewTally, watched: int, shown: _Shown) -> None:
    for habit in bits(watched):
        add(tally.turns[habit], work.sample, shown.turns[habit])
        for card in bits(shown.cards[habit]):
            add(tally.cards[habit - Habit.NO_BUILDING][card], work.sample, 1)
