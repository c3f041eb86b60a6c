"""Rollouts of a game in play, and the mistakes that they confirm."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from highbohn_sim.errors import StrategyError
from highbohn_sim.game.engine.answers import WAIT
from highbohn_sim.game.engine.legal import legal_answers
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.positions.position import game_of
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.outcomes import Outcomes
from highbohn_sim.simulation.rollouts import Rollouts, answering
from highbohn_sim.table.mistakes import Choice, Suspect, confirm_gain, find_mistakes
from highbohn_sim.table.steps import OneGame, moments
from tests.game.positions.setups import reach, seat
from tests.game.positions.test_saving import job_of
from tests.table.test_replay_command import CLUMSY


def test_each_kind_of_decision_is_weighed_alike_on_any_number_of_threads():
    job, seen = job_of(names=["random", "shrewd", "random"]), set()
    pools = [Rollouts(job.table_rules, [load_strategy("balanced")], jobs=n) for n in (1, 3)]
    for moment in (moment for number in (1, 2) for moment in moments(OneGame(job, number))):
        game, table = moment.game, moment.game.table
        if not moment.is_decision or table.decision in {*seen, Decision.QUOTE}:
            continue
        seen.add(table.decision)
        moves = list(map(answering, legal_answers(table, game.players[table.decider])))[:3]
        before = game.raw.tobytes()
        # With no move, the seat's strategy is asked, and must answer as it says that it would.
        moves += [answering(pools[0].answer(game)), lambda _: None]
        one, other = (pool.endings(game, table.decider, moves, 1, range(7)) for pool in pools)
        assert game.raw.tobytes() == before
        assert (one == other).all()
        if table.decision in (Decision.BUY, Decision.MAKE_ROOM):
            assert (one[:, -1] == one[:, -2]).all()
    assert seen >= {Decision.ACCEPT, Decision.PLACE, Decision.BUY, Decision.MAKE_ROOM}


def test_a_blunder_is_confirmed_and_its_opposite_is_not():
    settings = ["buildings.1 Bank.ability={kind=end_bonus,thalers=20}"]
    position = reach("", *[seat(thalers={"black-eyed": 1})] * 2, settings=settings)
    game, notation = game_of(position), position.notation
    game.table.decision = Decision.BUY
    choices = [Choice.of(game, x, notation.names) for x in (WAIT, notation.card("1 Bank"))]
    blunder = Suspect(1, 0, 0, game, *choices)
    opposite = replace(blunder, made=blunder.better, better=blunder.made)
    rollouts = Rollouts(TableRules(notation.rule_set, 3), [load_strategy("balanced")])
    (mistake,) = find_mistakes([opposite, blunder], rollouts, 1, 200)
    assert (mistake.suspect.made.words, mistake.rollouts) == ("buy nothing", 50)
    assert mistake.cost.value == pytest.approx(20 + 20 / 2, abs=5)


def test_moves_of_equal_worth_are_seldom_confirmed():
    chance = np.random.default_rng(1)

    def gains(deals):
        return Outcomes(chance.integers(-30, 31, (len(deals), 3)), 4)

    confirmed = sum(bool(confirm_gain(gains, 200, 0.1)) for _ in range(1000))
    assert 20 < confirmed <= 100


def test_a_hook_that_fails_in_a_rollout_is_named(highbohn):
    Path("clumsy.py").write_text(CLUMSY)
    position = reach("", seat(hand="red", first="2 soy", second="2 blue"))
    rollouts = Rollouts(TableRules(position.notation.rule_set, 3), [load_strategy("clumsy.py")])
    with pytest.raises(
        StrategyError, match=r"(?s)hook plant_more answered illegally.*in a playout"
    ):
        rollouts.outcomes(game_of(position), 0, [lambda _: None], 1, range(1))
