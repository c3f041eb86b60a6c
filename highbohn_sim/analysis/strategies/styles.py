"""Entrant 0 plays, and an onlooker who sees what it sees is asked each of its questions too."""

from highbohn_sim.compiled import Codes, Record, Row, bit, copy, rarely, row, scratch
from highbohn_sim.game.engine.alarms import ask_unless_asleep
from highbohn_sim.game.engine.answers import PASS, WAIT
from highbohn_sim.game.engine.broker import deal_code, read_quote
from highbohn_sim.game.engine.fields import fields_for, obvious_field
from highbohn_sim.game.engine.game import Game, Pause, Step
from highbohn_sim.game.engine.player import Player
from highbohn_sim.game.engine.table import Decision, Table
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.simulation.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.duels import contenders_seat
from highbohn_sim.simulation.job import Loop
from highbohn_sim.simulation.sums import Sum, add

ONLOOKER = 0  # the option that holds its entrant
NO_DEAL = -1


class Choice(Codes):
    TRADING = 0
    PLANTING = 1
    HARVESTING = 2
    BUYING = 3
    BANKS = 4


class StyleTally(Record):
    """Of the decisions at which either would do something: those where the two differ."""

    overall: Sum
    by_kind: Row[Sum] = row(len(Choice))


def play_styles(setup: Setup, work: Work, tally: StyleTally) -> None:
    game, onlooker = work.game, scratch(Player)
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        deal(setup, work)
        seat = contenders_seat(work)
        copy(onlooker, game.players[seat])
        onlooker.hook_set = setup.entrants[setup.options[ONLOOKER]].hook_set
        # What the player need not be asked may still matter to the onlooker.
        game.never_harvest &= ~bit(seat)
        game.never_veto &= ~bit(seat)
        game.takes_obvious &= ~bit(seat)
        game.pause = Pause.EACH_DECISION
        while play_on(setup, work, game):
            if game.table.decider == seat:
                _compare_answers(work, tally, onlooker)
            if game.table.decision == Decision.QUOTE and not _more_will_quote(game):
                own = _next_deal(setup, work, game.players[seat])
                other = _next_deal(setup, work, onlooker)
                if own != NO_DEAL or other != NO_DEAL:
                    _count(work, tally, Choice.TRADING, own != other)
        if setup.signal.stop:
            return


def _more_will_quote(game: Game) -> bool:
    return game.talks.to_quote != bit(game.table.decider)


@rarely
def _count(work: Work, tally: StyleTally, kind: int, differs: bool) -> None:
    add(tally.overall, work.sample, int(differs))
    add(tally.by_kind[kind], work.sample, int(differs))


@rarely
def _compare_answers(work: Work, tally: StyleTally, onlooker: Player) -> None:
    game, table = work.game, work.game.table
    player, decision = game.players[table.decider], table.decision
    copy(onlooker.hand, player.hand)
    copy(onlooker.offer, player.offer)
    onlooker.top_card, onlooker.drawn = player.top_card, player.drawn
    own = _move(table, player, game.answer)
    other = _move(table, onlooker, ask_unless_asleep(table, onlooker))
    kind = _kind_of(decision)
    if kind != NONE and not (own == other and _is_routine(table, own)):
        _count(work, tally, kind, own != other)


@rarely
def _move(table: Table, player: Player, answer: int) -> int:
    """Equal for answers that come to the same."""
    if table.decision == Decision.PLACE and player.hook_set.takes_obvious:
        return answer if _obvious_field(table) == NONE else _obvious_field(table)
    if table.decision == Decision.ORDER_DRAW and 0 <= answer < player.hand.size:
        return player.hand.cards[answer]
    return PASS if answer == WAIT else answer


@rarely
def _obvious_field(table: Table) -> int:
    seat = table.seats[table.decider]
    fields = fields_for(table, seat, table.bean)
    return obvious_field(seat, table.bean, fields) if fields else NONE


def _is_routine(table: Table, move: int) -> bool:
    if table.decision == Decision.PLACE:
        return move == _obvious_field(table)
    return move == PASS


def _kind_of(decision: int) -> int:
    """Quotes and vetoes count by their deal, and the order of planting by what it leads to."""
    if decision == Decision.PLANT_MORE or decision == Decision.PLACE:
        return Choice.PLANTING
    if decision == Decision.HARVEST or decision == Decision.MAKE_ROOM:
        return Choice.HARVESTING
    if decision == Decision.BUY or decision == Decision.PAY or decision == Decision.NAME_TYPE:
        return Choice.BUYING
    if decision == Decision.BURY or decision == Decision.REORDER or decision == Decision.ORDER_DRAW:
        return Choice.BANKS
    return NONE


@rarely
def _next_deal(setup: Setup, work: Work, player: Player) -> int:
    """The deal that this player's quote and vetoes lead to, if the next one made is its own."""
    trial, seat = work.copy, player.seat
    copy(trial, work.game)
    copy(trial.players[seat], player)
    copy(trial.players[seat].hand, work.game.players[seat].hand)
    read_quote(trial.table, trial.players[seat], trial.talks.terms[seat])
    trial.stop_at = bit(Step.PLANT_SET_ASIDE)
    found = NO_DEAL
    while play_on(setup, work, trial) and trial.table.decision == Decision.ACCEPT:
        if trial.table.decider == seat and trial.answer:
            found = deal_code(trial.talks.deal)
            break
    work.playing = work.game
    return found


STYLES = Loop(play_styles, StyleTally)
