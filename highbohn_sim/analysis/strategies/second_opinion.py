"""Asking a second strategy, the judge, each question that one player of a game is asked.

The judge has a `Player` of its own, so each of the two keeps its own notes, quote and chance. Where
the answers differ, the player shows a habit, and the judge's answer can count in place of its own.
"""

from highbohn_sim.analysis.strategies.habits import (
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
from highbohn_sim.game.engine.game import Deal, Game, Step, Terms
from highbohn_sim.game.engine.legal import is_legal
from highbohn_sim.game.engine.market import buyable_items
from highbohn_sim.game.engine.player import Player
from highbohn_sim.game.engine.setup import ask_everything
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.deals import Setup, Work, play_on

# The job's options. Entrant 0 is the player.
JUDGE = 0  # its entrant
FOLLOWS = 1  # whether it is asked every question, since it may be taking notes
ANY_STEP = -1


class SecondOpinion(Record):
    """The judge of one seat in one game."""

    seat: int
    watched: int  # the set of habits to look out for
    handed_over: int  # the set of habits at which the judge's answer counts

    better: int  # the judge's last answer
    has_deal: bool  # either's last quote leads to one
    has_meddled: bool
    judge_deals: bool  # the broker holds the judge's terms
    own_terms: Terms
    judge_terms: Terms
    judge: Player


def takes_notes(judge: Recipe) -> bool:
    """The expert carries nothing from one kind of decision to another, and is slow to ask."""
    return judge.kind != "learned" or judge.is_plug_in


@rarely
def seat_judge(setup: Setup, game: Game, opinion: SecondOpinion) -> None:
    """Before the player's first decision. The game then pauses for each `consult_judge`."""
    seat = opinion.seat
    copy(opinion.judge, game.players[seat])
    opinion.judge.hook_set = setup.entrants[setup.options[JUDGE]].hook_set
    opinion.has_meddled = opinion.judge_deals = opinion.handed_over & TRADING == TRADING
    ask_everything(game, bit(seat))


def consult_judge(setup: Setup, work: Work, game: Game, opinion: SecondOpinion) -> int:
    """At anyone's decision. Return the habit that the player shows here, or NONE."""
    table, habit = game.table, NONE
    yet_to_quote = game.talks.to_quote & ~bit(table.decider)
    if table.decider == opinion.seat:
        habit = _compare_answers(setup, work, game, opinion)
    is_last_quote = table.decision == Decision.QUOTE and not yet_to_quote
    in_question = (opinion.watched | opinion.handed_over) & TRADING
    if is_last_quote and in_question and opinion.handed_over & TRADING != TRADING:
        return _compare_deals(setup, work, game, opinion)
    return habit


@rarely
def _compare_answers(setup: Setup, work: Work, game: Game, opinion: SecondOpinion) -> int:
    table, me = game.table, game.players[opinion.seat]
    kind, habit = kind_of(table.decision), NONE
    possible = kind | (bit(Habit.NO_HARVEST_TO_BUY) if table.decision == Decision.HARVEST else 0)
    matters = possible & (opinion.watched | opinion.handed_over) != 0
    is_sound = is_legal(table, me, game.answer)
    if not (matters or setup.options[FOLLOWS] != 0) and is_sound:
        return NONE
    opinion.better = _ask_judge(setup, work, game, opinion.judge)
    if not is_sound:  # a plan that the judge has crossed may end in an answer that is not legal
        is_judges = opinion.has_meddled
    elif not matters or not is_legal(table, me, opinion.better):
        return NONE
    elif table.decision == Decision.QUOTE:
        _take_quotes(game, opinion)
        return NONE
    elif table.decision == Decision.ACCEPT:
        is_judges = opinion.judge_deals
    else:
        habit = _name_habit(setup, work, game, opinion)
        # PASS and WAIT are one move, but whoever has the whole kind says which.
        is_judges = (
            opinion.handed_over & kind == kind if habit == NONE else has(opinion.handed_over, habit)
        )
    if is_judges:
        game.answer, opinion.has_meddled = opinion.better, True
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


def _name_habit(setup: Setup, work: Work, game: Game, opinion: SecondOpinion) -> int:
    would_harvest = game.table.decision == Decision.HARVEST and game.answer < 0 <= opinion.better
    if would_harvest and try_harvest(setup, work, game, opinion):
        return Habit.NO_HARVEST_TO_BUY
    return habit_in_answering(game.table, game.players[opinion.seat], game.answer, opinion.better)


@rarely
def try_harvest(setup: Setup, work: Work, game: Game, opinion: SecondOpinion) -> bool:
    """Whether the judge's harvest pays for something that only the judge would then buy.

    It is then part of buying: handed over without the purchase, it would merely waste the field.
    This leaves `work.copy` at that purchase.
    """
    trial, table, judge = work.copy, work.copy.table, scratch(Player)
    copy(trial, game)
    within_reach = buyable_items(table, table.seats[opinion.seat])
    trial.answer, trial.stop_at = opinion.better, ANY_STEP
    while play_on(setup, work, trial):
        if table.decider == opinion.seat and table.decision == Decision.HARVEST:
            trial.answer = PASS
        elif table.decider == opinion.seat:
            if table.decision != Decision.BUY or trial.answer >= 0:
                return False
            copy(judge, opinion.judge)
            trial.answer = _ask_judge(setup, work, trial, judge)
            paid_for = buyable_items(table, table.seats[opinion.seat]) & ~within_reach
            return trial.answer >= 0 and has(paid_for, trial.answer)
    return False


@rarely
def _take_quotes(game: Game, opinion: SecondOpinion) -> None:
    """Both are read here, so that neither finds the other's figures in its quote."""
    for side in range(2):
        terms = opinion.judge_terms if side else opinion.own_terms
        read_quote(game.table, opinion.judge if side else game.players[opinion.seat], terms)
    game.answered = False
    game.talks.to_quote &= ~bit(opinion.seat)
    _hand_in(game, opinion, opinion.judge_deals)


def _hand_in(game: Game, opinion: SecondOpinion, is_judges: bool) -> None:
    copy(game.talks.terms[opinion.seat], opinion.judge_terms if is_judges else opinion.own_terms)


@rarely
def _compare_deals(setup: Setup, work: Work, game: Game, opinion: SecondOpinion) -> int:
    """Quotes and vetoes are judged by the deal that they lead to."""
    own, better, habit = scratch(Deal), scratch(Deal), NONE
    has_vetoed = try_terms(setup, work, game, opinion, False, own)
    try_terms(setup, work, game, opinion, True, better)
    opinion.has_deal = own.partner != NONE or better.partner != NONE
    if deal_code(own) != deal_code(better):
        habit = habit_in_dealing(own, better, opinion.seat == game.table.active, has_vetoed)
    opinion.judge_deals = has(opinion.handed_over, habit)
    opinion.has_meddled |= opinion.judge_deals
    _hand_in(game, opinion, opinion.judge_deals)
    return habit


@rarely
def try_terms(
    setup: Setup, work: Work, game: Game, opinion: SecondOpinion, is_judges: bool, made: Deal
) -> bool:
    """Find the next deal as the player sees it, if it is a party, and return whether it vetoed one.

    This leaves `work.copy` at the last word on that deal.
    """
    trial, table, seat = work.copy, work.copy.table, opinion.seat
    copy(trial, game)
    _hand_in(trial, opinion, is_judges)
    if is_judges:
        copy(trial.players[seat], opinion.judge)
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
