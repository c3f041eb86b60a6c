"""A snapshot copies only part of each seat, which must be all that the expert's moves change."""

import pytest

from highbohn_sim.compiled import copy, same
from highbohn_sim.game.engine import market
from highbohn_sim.game.engine.fields import set_aside
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.engine.table import Table
from highbohn_sim.game.rules import load_rules
from highbohn_sim.players.expert.evaluator import (
    Evaluator,
    Snapshot,
    own_hand,
    own_seat,
    restore,
    start,
    survey,
    take_snapshot,
)
from highbohn_sim.players.expert.features import Moment
from highbohn_sim.players.expert.network import Networks
from highbohn_sim.players.expert.params import Params
from highbohn_sim.players.expert.planting import prospect
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.batch import prepare
from highbohn_sim.simulation.deals import Work, play_on, start_game
from highbohn_sim.simulation.games import table_job
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.strategy import THIRD_FIELD
from tests.game.engine.house_rules import random_rules


def games_between_turns(rule_set):
    setup, _ = prepare(table_job(TableRules(rule_set, 4), 1, [load_strategy("balanced")]), Signal())
    work = Work()
    start_game(setup, work)
    work.game.pause_at_turns = True
    while not work.game.table.ending:
        play_on(setup, work, work.game)
        yield work.game


@pytest.mark.parametrize("rule_set", [load_rules("cognac"), *map(random_rules, range(4))])
def test_going_back_restores_every_seat(rule_set):
    params, evaluator, snapshot, before = Params(), Evaluator(), Snapshot(), Table()
    params.count, params.members[0].networks = 1, Networks()
    for game in games_between_turns(rule_set):
        table, me = evaluator.game.table, game.players[game.table.active]
        start(evaluator, game.table, me, params, Moment.BEFORE_TRADING)
        survey(evaluator)
        copy(before, table)
        take_snapshot(evaluator, snapshot)
        market.buy(evaluator.game, own_seat(evaluator), THIRD_FIELD)
        for bean in range(min(4, table.rules.kinds)):
            set_aside(own_seat(evaluator), bean, False)
        prospect(evaluator)
        assert not same(own_seat(evaluator), before.seats[me.seat])
        restore(evaluator, snapshot)
        assert all(map(same, table.seats, before.seats))
        assert list(own_hand(evaluator).cards)[:10] == list(me.hand.cards)[:10]
