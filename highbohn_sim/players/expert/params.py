"""The expert's parameters and networks, and the notes that it takes while it trains."""

import numpy as np

from highbohn_sim import strategy
from highbohn_sim.compiled import Record, Row, inline, link, row
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.limits import MAX_KINDS, MAX_PLAYERS
from highbohn_sim.players import balanced
from highbohn_sim.players.balanced.preparing import prepare_valuation
from highbohn_sim.players.expert.network import Networks
from highbohn_sim.players.expert.weights import MAX_MEMBERS
from highbohn_sim.players.expert.weights_file import weights_of
from highbohn_sim.players.loading.hook_sets import Context
from highbohn_sim.players.loading.loader import load_built_in
from highbohn_sim.strategy import Player, Rules, param

# Each figure of a quote has a slot. Those of its own cards go by the card's source, and come first.
WORTHS = 47  # cards further back in the hand share the slot before this
MARGINS = WORTHS + MAX_KINDS
GLANCE = MARGINS + MAX_PLAYERS  # the first look at a deal
ANSWER = GLANCE + 1
SLOTS = ANSWER + 1


class Note(Record):
    """How the markup network last came by one figure."""

    bean: int
    context: int
    count: int
    markup: float
    known: float  # the part of the figure that is not the network's
    active: Row[int] = row(128, dtype=np.int16)


class Notebook(Record):
    epsilon: float  # the chance of a purchase at random, or of none
    notes: Row[Note] = row(SLOTS)


class Memory(strategy.Memory):
    turn: int
    vetoes: int  # its own, before that turn
    weighed: int  # the set of cards that it last would not harvest for...
    weigh_again: int  # ...and the turn until which that stands
    quoted_in: int  # the turn of its last quote, plus one
    guesses: Row[float] = row(MARGINS, dtype=np.float32)  # of that quote, without the markup
    stamp: int  # of the table that the next two are for
    forced: float  # its worth if trading ends now
    hoped: float  # the same if it is rid of the new kinds that it has turned up
    is_training: bool
    notebook: Notebook = link()


class Member(Record):
    networks: Networks = link()


class Params(strategy.Params):
    member: int = param(1, 0, MAX_MEMBERS, "which of the panel plays, or 0 for all", tuned=False)
    rivalry: float = param(0.8, 0, 1.5, "weight of the rivals' mean score against its own")
    win_worth: float = param(2.0, 0, 20, "thalers that a sure win is worth on top")
    eagerness: float = param(0.0, -1, 1, "added to the worth of buying now")

    count: int
    members: Row[Member] = row(MAX_MEMBERS)
    appraises: bool  # see `Weights`
    read: int  # the set of cards that the networks do not know by heart
    reader: balanced.Params = link()


def slot_of(source: int) -> int:
    return min(source, WORTHS - 1)


@inline
def networks_for(params: Params, me: Player) -> Networks:
    return params.members[me.deal % params.count if params.count > 1 else 0].networks


def prepare(rules: Rules, params: Params, context: Context) -> None:
    weights = weights_of(context.recipe)
    params.count, params.appraises = len(weights.members), weights.appraises
    for member, networks in zip(params.members, weights.networks(context.rule_set), strict=False):
        member.networks = networks
    params.read = Names.of(context.rule_set).set_of(weights.cards_to_read(context.rule_set))
    params.reader = balanced.Params()
    if params.read:
        for name, value in load_built_in("balanced").params.items():
            setattr(params.reader, name, value)
        prepare_valuation(rules, params.reader)
