"""What one seat knows, as a fixed array. Seats are counted clockwise from the seat itself."""

import numpy as np

from highbohn_sim.compiled import Record, Row, bits, has, rarely, row
from highbohn_sim.game.engine.player import Player
from highbohn_sim.game.engine.points import score
from highbohn_sim.game.engine.table import Decision, Ending, Seat, Table, progress
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.rl.actions import PLACES
from highbohn_sim.simulation.offers import Talk
from highbohn_sim.strategy.helpers import field_pays, in_hand

MAX_FIGURES = 2400
QUESTIONS, PHASES = len(Decision), 5


class Observation(Record):
    fields: int  # how many these rules have
    size: int  # so far
    figures: Row[float] = row(MAX_FIGURES, dtype=np.float32)


def layout_of(names: Names, players: int) -> dict[str, slice]:
    """Where each part lies, in the order in which `observe` writes them."""
    kinds, cards = len(names.beans), len(names.cards)
    sizes = {
        "question": QUESTIONS, "seat": players, "active": players, "phase": PHASES, "clock": 6,
        "planting": kinds, "top_card": kinds, "hand_order": PLACES * kinds, "turned_up": kinds,
        "beans": 3 * kinds, "for_sale": cards,
    }  # fmt: skip
    for seat in range(players):
        sizes |= {f"{seat} totals": 3, f"{seat} cards": 3 * kinds, f"{seat} buildings": cards}
        sizes |= {f"{seat} fields": len(names.fields) * (3 + kinds), f"{seat} offer": 1 + 2 * kinds}
    ends = np.cumsum(list(sizes.values())).tolist()
    return {name: slice(end - sizes[name], end) for name, end in zip(sizes, ends, strict=True)}


@rarely
def observe(table: Table, me: Player, talk: Talk, out: Observation) -> None:
    """It is given the public table and the seat's own player, and so can tell no secret."""
    kinds, is_asked = table.rules.kinds, table.decider == me.seat and table.ending != Ending.OVER
    question, out.size = table.decision if is_asked else NONE, 0
    _one_of(out, QUESTIONS, question)
    _one_of(out, table.players, me.seat)
    _one_of(out, table.players, (table.active - me.seat) % table.players)
    _one_of(out, PHASES, table.phase)
    _put(out, progress(table))
    _put(out, table.exhausted)
    _put(out, table.deck_size)
    _put(out, table.ending)
    _put(out, table.planted)
    _put(out, me.drawn)
    _one_of(out, kinds, table.bean)
    _one_of(out, kinds, me.top_card if question == Decision.BURY else NONE)
    for place in range(PLACES):
        _one_of(out, kinds, me.hand.cards[place] if place < me.hand.size else NONE)
    _counts(out, kinds, table.turned_up, table.turned_up_count)
    for bean in range(kinds):
        _put(out, in_hand(me, bean))
        _put(out, table.discard[bean])
        _put(out, table.unseen[bean] - in_hand(me, bean))
    _members(out, table.rules.all_cards, table.for_sale)
    for step in range(table.players):
        other = (me.seat + step) % table.players
        _seat(out, table, table.seats[other])
        is_put = question == Decision.ACCEPT and me.offer.partner == other
        offer = me.offer if is_put else talk.offers[other]
        is_open = is_put or (question == Decision.QUOTE and talk.has_offer[other])
        _put(out, talk.refusals[other] if talk.turn == table.turn else 0)
        _counts(out, kinds, offer.gives, 2 * is_open)
        _counts(out, kinds, offer.gets, 2 * is_open)


def _seat(out: Observation, table: Table, seat: Seat) -> None:
    kinds = table.rules.kinds
    _put(out, seat.hand_size)
    _put(out, score(table, seat))
    _put(out, seat.locked)
    for bean in range(kinds):
        _put(out, seat.thalers[bean])
    for bean in range(kinds):
        _put(out, seat.aside[bean])
    _counts(out, kinds, seat.store, seat.stored)
    _members(out, table.rules.all_cards, seat.buildings)
    for field in range(out.fields):
        plot = seat.fields[field]
        _put(out, has(seat.owned, field))
        _put(out, plot.size)
        _put(out, field_pays(table, seat, field))
        for bean in range(kinds):
            if plot.stew:
                _put(out, has(plot.stew, bean))
            else:
                own = (plot.size - plot.guests) * (bean == plot.bean)
                _put(out, own + plot.guests * (bean == plot.guest))


def _put(out: Observation, figure: float) -> None:
    out.figures[out.size] = figure
    out.size += 1


def _one_of(out: Observation, count: int, chosen: int) -> None:
    for each in range(count):
        _put(out, each == chosen)


def _members(out: Observation, among: int, members: int) -> None:
    for each in bits(among):
        _put(out, has(members, each))


def _counts(out: Observation, kinds: int, beans: Row[int], count: int) -> None:
    _one_of(out, kinds, NONE)
    for place in range(count):
        if beans[place] != NONE:
            out.figures[out.size - kinds + beans[place]] += 1
