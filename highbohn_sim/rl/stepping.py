"""Playing games from one agent's action to the next question, in compiled code."""

import numpy as np

from highbohn_sim.compiled import (
    Record,
    Row,
    bit,
    bits,
    copy,
    has,
    link,
    rarely,
    row,
    wipe,
)
from highbohn_sim.game.engine.broker import read_quote
from highbohn_sim.game.engine.game import WIN
from highbohn_sim.game.engine.player import Offer
from highbohn_sim.game.engine.setup import ask_everything
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.rules.limits import MAX_PLAYERS
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.rl.actions import ILLEGAL, MAX_ACTIONS, NO, YES, Actions, answer_of
from highbohn_sim.rl.observations import Observation, observe
from highbohn_sim.simulation.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.offers import (
    Talk,
    begin_talk,
    has_lot,
    hear_offers,
    hear_quotes,
    is_accepted,
    listeners,
    make_deal,
    refuse,
    stay_out,
    turn_round,
)

TABLES = 32  # that one call steps
RESET = -1  # as an action


class Outputs(Record):
    """The fields that Python reads and writes, for one game."""

    action: int
    number: int  # of the job's game that a reset deals
    seat: int  # whose observation it is
    is_over: bool
    was_illegal: bool
    wins: Row[float] = row(MAX_PLAYERS)
    margins: Row[float] = row(MAX_PLAYERS)
    mask: Row[int] = row(MAX_ACTIONS, dtype=np.int8)
    observation: Observation


class Episode(Record):
    agents: int  # a set of seats
    proposer: int  # the agent whose offer another agent is being asked about, or NONE
    offer: Offer
    talks: Row[Talk] = row(MAX_PLAYERS)
    work: Work


class Tables(Record):
    """Entrant 0 stands for the agents. It trades for them if there are no deals to choose from."""

    setup: Setup = link()
    actions: Actions = link()
    count: int
    current: int
    outputs: Row[Outputs] = row(TABLES)
    episodes: Row[Episode] = row(TABLES)


def step_all(tables: Tables) -> None:
    for place in range(tables.count):
        tables.current, out, episode = place, tables.outputs[place], tables.episodes[place]
        out.was_illegal = out.action != RESET and not (
            0 <= out.action < MAX_ACTIONS and out.mask[out.action]
        )
        if out.was_illegal:
            continue
        if out.action == RESET:
            _start(tables.setup, episode, out.number)
        is_settled = out.action == RESET or _act(tables.actions, episode, out.action)
        while True:
            if is_settled and not _play_to_an_agent(tables, episode):
                _end(tables.actions, episode, out)
                break
            out.is_over, out.seat = False, episode.work.game.table.decider
            only = _fill_mask(tables.actions, episode, out)
            if only == NONE:
                break
            is_settled = _act(tables.actions, episode, only)
        look(episode, out.seat, out.observation)


def look(episode: Episode, seat: int, observation: Observation) -> None:
    game = episode.work.game
    observe(game.table, game.players[seat], episode.talks[seat], observation)


@rarely
def _start(setup: Setup, episode: Episode, number: int) -> None:
    seat_players(setup, episode.work, number)
    deal(setup, episode.work)
    wipe(episode.talks)
    episode.agents, episode.proposer = 0, NONE
    for seat in range(setup.players):
        episode.agents |= bit(seat) * (episode.work.seating[seat] == 0)
    ask_everything(episode.work.game, episode.agents)


@rarely
def _play_to_an_agent(tables: Tables, episode: Episode) -> bool:
    """False if the game ends first."""
    game, table = episode.work.game, episode.work.game.table
    while play_on(tables.setup, episode.work, game):
        is_trading = table.decision == Decision.QUOTE or table.decision == Decision.ACCEPT
        if not has(episode.agents, table.decider) or (is_trading and not tables.actions.deals):
            continue
        if table.decision == Decision.ACCEPT:  # of a deal that it has just made
            game.answer = YES
        elif table.decision != Decision.QUOTE or _listen(episode, table.decider):
            return True
    return False


@rarely
def _listen(episode: Episode, seat: int) -> bool:
    """Take the bots' quotes and offers, and return whether the seat may still trade."""
    game, table, talk = episode.work.game, episode.work.game.table, episode.talks[seat]
    begin_talk(table, talk)
    if talk.has_stopped or game.talks.deals == table.rules.max_deals:
        stay_out(game, seat)
        return False
    waiting = game.talks.to_quote & episode.agents & ~bit(seat)  # who keep their own turn to speak
    game.talks.to_quote &= ~waiting
    hear_quotes(game, seat)
    game.talks.to_quote |= waiting
    for other in bits(waiting):
        stay_out(game, other)
        read_quote(table, game.players[other], game.talks.terms[other])
    hear_offers(game, seat, talk, ~episode.agents)
    return True


@rarely
def _fill_mask(actions: Actions, episode: Episode, out: Outputs) -> int:
    """Return the legal action if there is only one, and else NONE."""
    game, table, legal, last = episode.work.game, episode.work.game.table, 0, NONE
    seat, me = table.decider, game.players[table.decider]
    for action in range(actions.count):
        out.mask[action] = 0
    for action in range(actions.plain):
        if answer_of(actions, table, me, action) != ILLEGAL:
            out.mask[action], legal, last = 1, legal + 1, action
    terms = game.talks.terms[seat]
    if table.decision == Decision.ACCEPT and not has_lot(
        terms, me.offer.gives[0], me.offer.gives[1]
    ):
        return NO
    partners = listeners(table, seat, episode.talks[seat])
    for other in bits(partners if table.decision == Decision.QUOTE else 0):
        first = actions.plain + actions.deals * ((other - seat) % table.players - 1)
        for place in range(actions.deals):
            gives = actions.offers[place].gives
            out.mask[first + place] = has_lot(terms, gives[0], gives[1])
            legal += out.mask[first + place]
    return last if legal == 1 else NONE


@rarely
def _act(actions: Actions, episode: Episode, action: int) -> bool:
    """Return whether the engine's question is settled by that."""
    game, table = episode.work.game, episode.work.game.table
    seat, offer = table.decider, episode.offer
    if episode.proposer != NONE:
        seat, episode.proposer = episode.proposer, NONE
        table.decision, table.decider = Decision.QUOTE, seat
        return _settle(episode, seat, action == YES)
    if action < actions.plain:
        game.answer = answer_of(actions, table, game.players[seat], action)
        if table.decision == Decision.QUOTE:
            episode.talks[seat].has_stopped = True
            stay_out(game, seat)
        return True
    step, place = divmod(action - actions.plain, actions.deals)
    copy(offer, actions.offers[place])
    offer.partner = (seat + 1 + step) % table.players
    if not has(episode.agents, offer.partner):
        return _settle(episode, seat, is_accepted(game, seat, offer))
    turn_round(offer, seat, game.players[offer.partner].offer)
    table.decision, table.decider, episode.proposer = Decision.ACCEPT, offer.partner, seat
    return False


def _settle(episode: Episode, seat: int, is_agreed: bool) -> bool:
    game = episode.work.game
    if is_agreed:
        stay_out(game, seat)
        make_deal(game, seat, episode.offer)
    else:
        refuse(game, seat, episode.talks[seat], episode.offer, ~episode.agents)
    return is_agreed


@rarely
def _end(actions: Actions, episode: Episode, out: Outputs) -> None:
    game, total = episode.work.game, 0
    players, out.is_over = game.table.players, True
    for seat in range(players):
        total += game.results[seat].halves
    for seat in range(players):
        out.wins[seat] = game.results[seat].win / WIN
        out.margins[seat] = (players * game.results[seat].halves - total) / (2 * (players - 1))
    for action in range(actions.count):
        out.mask[action] = action == NO
