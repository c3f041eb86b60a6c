"""A game in which a judge looks over one player's shoulder, and gives some answers in its place.

The judge has a `Player` of its own, so each of the two keeps its own notes, quote and chance.
"""

from highbohn_sim.analysis.strategies.mistakes import (
    TRADING,
    Habit,
    habit_in_answering,
    habit_in_dealing,
    kind_of,
)
from highbohn_sim.compiled import Record, bit, copy, has, rarely, scratch
from highbohn_sim.game.engine.alarms import ask_unless_asleep
from highbohn_sim.game.engine.answers import PASS
from highbohn_sim.game.engine.broker import deal_code, read_quote
from highbohn_sim.game.engine.game import Deal, Game, Pause, Step, Terms
from highbohn_sim.game.engine.legal import is_legal
from highbohn_sim.game.engine.market import buyable_items
from highbohn_sim.game.engine.player import Player
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.simulation.deals import Setup, Work, play_on

# The job's options. Entrant 0 is the player.
JUDGE = 0  # its entrant
FOLLOWS = 1  # whether it is asked every question, since it may be taking notes
ANY_STEP = -1


class Sitting(Record):
    seat: int
    # Sets of habits. Where the player shows one that is mended, the judge's choice counts.
    watched: int
    mended: int

    better: int  # the judge's last answer
    has_meddled: bool
    judge_deals: bool  # the broker holds the judge's terms
    own_terms: Terms
    judge_terms: Terms
    judge: Player


@rarely
def sit_by(setup: Setup, game: Game, sitting: Sitting) -> None:
    """Before the player's first decision. The game then pauses for each `look_over`."""
    seat = sitting.seat
    copy(sitting.judge, game.players[seat])
    sitting.judge.hook_set = setup.entrants[setup.options[JUDGE]].hook_set
    sitting.has_meddled = sitting.judge_deals = sitting.mended & TRADING == TRADING
    # What the player need not be asked may still matter to the judge.
    game.never_harvest &= ~bit(seat)
    game.never_veto &= ~bit(seat)
    game.takes_obvious &= ~bit(seat)
    game.pause = Pause.EACH_DECISION


def look_over(setup: Setup, work: Work, game: Game, sitting: Sitting) -> int:
    """At anyone's decision. Return the habit that the player shows here, or NONE."""
    table, habit = game.table, NONE
    yet_to_quote = game.talks.to_quote & ~bit(table.decider)
    if table.decider == sitting.seat:
        habit = _consult(setup, work, game, sitting)
    is_last_quote = table.decision == Decision.QUOTE and not yet_to_quote
    in_question = (sitting.watched | sitting.mended) & TRADING
    if is_last_quote and in_question and sitting.mended & TRADING != TRADING:
        return _compare_deals(setup, work, game, sitting)
    return habit


@rarely
def _consult(setup: Setup, work: Work, game: Game, sitting: Sitting) -> int:
    table, me = game.table, game.players[sitting.seat]
    kind, habit = kind_of(table.decision), NONE
    possible = kind | (bit(Habit.NO_HARVEST_TO_BUY) if table.decision == Decision.HARVEST else 0)
    matters = possible & (sitting.watched | sitting.mended) != 0
    is_sound = is_legal(table, me, game.answer)
    if not (matters or setup.options[FOLLOWS] != 0) and is_sound:
        return NONE
    sitting.better = _ask_judge(setup, work, game, sitting.judge)
    if not is_sound:  # a plan that the judge has crossed may end in an answer that is not legal
        is_judges = sitting.has_meddled
    elif not matters or not is_legal(table, me, sitting.better):
        return NONE
    elif table.decision == Decision.QUOTE:
        _take_quotes(game, sitting)
        return NONE
    elif table.decision == Decision.ACCEPT:
        is_judges = sitting.judge_deals
    else:
        habit = _name_habit(setup, work, game, sitting)
        # PASS and WAIT are one move, but whoever has the whole kind says which.
        is_judges = sitting.mended & kind == kind if habit == NONE else has(sitting.mended, habit)
    if is_judges:
        game.answer, sitting.has_meddled = sitting.better, True
    return habit


@rarely
def _ask_judge(setup: Setup, work: Work, game: Game, judge: Player) -> int:
    me = game.players[judge.seat]
    copy(judge.hand, me.hand)
    copy(judge.offer, me.offer)
    judge.top_card, judge.drawn = me.top_card, me.drawn
    work.playing, work.seating[judge.seat] = game, setup.options[JUDGE]  # for an error to name
    answer = ask_unless_asleep(game.table, judge) or 0  # a quote has no answer
    work.seating[judge.seat] = 0
    return answer


def _name_habit(setup: Setup, work: Work, game: Game, sitting: Sitting) -> int:
    would_harvest = game.table.decision == Decision.HARVEST and game.answer < 0 <= sitting.better
    if would_harvest and try_harvest(setup, work, game, sitting):
        return Habit.NO_HARVEST_TO_BUY
    return habit_in_answering(game.table, game.players[sitting.seat], game.answer, sitting.better)


@rarely
def try_harvest(setup: Setup, work: Work, game: Game, sitting: Sitting) -> bool:
    """Whether the judge's harvest pays for something that only the judge would then buy.

    It is then part of buying: handed over without the purchase, it would merely waste the field.
    This leaves `work.copy` at that purchase.
    """
    trial, table, judge = work.copy, work.copy.table, scratch(Player)
    copy(trial, game)
    within_reach = buyable_items(table, table.seats[sitting.seat])
    trial.answer, trial.stop_at = sitting.better, ANY_STEP
    while play_on(setup, work, trial):
        if table.decider == sitting.seat and table.decision == Decision.HARVEST:
            trial.answer = PASS
        elif table.decider == sitting.seat:
            if table.decision != Decision.BUY or trial.answer >= 0:
                return False
            copy(judge, sitting.judge)
            trial.answer = _ask_judge(setup, work, trial, judge)
            paid_for = buyable_items(table, table.seats[sitting.seat]) & ~within_reach
            return trial.answer >= 0 and has(paid_for, trial.answer)
    return False


@rarely
def _take_quotes(game: Game, sitting: Sitting) -> None:
    """Both are read here, so that neither finds the other's figures in its quote."""
    for side in range(2):
        terms = sitting.judge_terms if side else sitting.own_terms
        read_quote(game.table, sitting.judge if side else game.players[sitting.seat], terms)
    game.answered = False
    game.talks.to_quote &= ~bit(sitting.seat)
    _hand_in(game, sitting, sitting.judge_deals)


def _hand_in(game: Game, sitting: Sitting, is_judges: bool) -> None:
    copy(game.talks.terms[sitting.seat], sitting.judge_terms if is_judges else sitting.own_terms)


@rarely
def _compare_deals(setup: Setup, work: Work, game: Game, sitting: Sitting) -> int:
    """Quotes and vetoes are judged by the deal that they lead to."""
    own, better, habit = scratch(Deal), scratch(Deal), NONE
    has_vetoed = try_terms(setup, work, game, sitting, False, own)
    try_terms(setup, work, game, sitting, True, better)
    if deal_code(own) != deal_code(better):
        habit = habit_in_dealing(own, better, sitting.seat == game.table.active, has_vetoed)
    sitting.judge_deals = has(sitting.mended, habit)
    sitting.has_meddled |= sitting.judge_deals
    _hand_in(game, sitting, sitting.judge_deals)
    return habit


@rarely
def try_terms(
    setup: Setup, work: Work, game: Game, sitting: Sitting, is_judges: bool, made: Deal
) -> bool:
    """Find the next deal as the player sees it, if it is a party, and return whether it vetoed one.

    This leaves `work.copy` at the last word on that deal.
    """
    trial, table, seat = work.copy, work.copy.table, sitting.seat
    copy(trial, game)
    _hand_in(trial, sitting, is_judges)
    if is_judges:
        copy(trial.players[seat], sitting.judge)
        work.seating[seat] = setup.options[JUDGE]
    trial.stop_at, has_vetoed = bit(Step.PLANT_SET_ASIDE), False
    made.partner = made.gives[0] = made.gives[1] = made.takes[0] = made.takes[1] = NONE
    while play_on(setup, work, trial) and table.decision == Decision.ACCEPT:
        has_vetoed |= table.decider == seat and not trial.answer
        if trial.answer and trial.talks.to_accept == bit(table.decider):
            if seat == table.active or seat == trial.talks.deal.partner:
                offer = trial.players[seat].offer
                made.partner = offer.partner
                for place in range(2):
                    made.gives[place], made.takes[place] = offer.gives[place], offer.gets[place]
            break
    work.seating[seat] = 0
    return has_vetoed
