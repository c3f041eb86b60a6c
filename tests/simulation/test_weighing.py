"""Weighing the answers of a game in play, and confirming mistakes."""

import pytest

from highbohn_sim.game.engine.answers import WAIT
from highbohn_sim.game.engine.legal import legal_answers
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.positions.position import game_of
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.racing import confirm_mistake, weigh
from highbohn_sim.simulation.rollouts import ASK, Judge
from highbohn_sim.table.steps import moments
from tests.game.positions.setups import reach, seat
from tests.game.positions.test_saving import job_of


def judge_of(game, rule_set, jobs=1):
    return Judge(load_strategy("balanced"), rule_set, game.table.rules, jobs=jobs)


def asked(decision, *seats, **keys):
    position = reach("", *seats, **keys)
    game = game_of(position)
    game.table.decision = decision
    return judge_of(game, position.notation.rule_set), game, position.notation


def test_each_kind_of_decision_is_weighed_alike_on_any_number_of_threads():
    job, judges, seen = job_of(names=["random", "shrewd", "random"]), [], set()
    for moment in (moment for number in (1, 2) for moment in moments(job, number)):
        game, table = moment.game, moment.game.table
        if not moment.is_decision or table.decision in seen:
            continue
        seen.add(table.decision)
        judges = judges or [judge_of(game, job.table_rules.rule_set, jobs) for jobs in (1, 3)]
        answers = [*list(legal_answers(table, game.players[table.decider]))[:3], ASK]
        if table.decision != Decision.QUOTE:
            answers.append(own := judges[0].answer(game))
        before = game.raw.tobytes()
        one, other = (weigh(judge, game, answers, 7, seed=1) for judge in judges)
        assert game.raw.tobytes() == before
        assert all((one[answer].rows == other[answer].rows).all() for answer in answers)
        if table.decision not in (Decision.QUOTE, Decision.ACCEPT):
            assert not (one[ASK] - one[own]).rows.any()
    assert seen >= {Decision.QUOTE, Decision.ACCEPT, Decision.PLACE, Decision.BUY}


def test_a_blunder_is_confirmed_and_its_opposite_is_not():
    settings = ["buildings.1 Bank.ability={kind=end_bonus,thalers=20}"]
    seats = [seat(thalers={"black-eyed": 1})] * 2
    judge, game, notation = asked(Decision.BUY, *seats, settings=settings)
    card = notation.card("1 Bank")
    mistake = confirm_mistake(judge, game, WAIT, card, seed=1, hold=True)
    assert mistake.playouts == 50
    assert mistake.thalers["value"] == pytest.approx(20 + 20 / 2, abs=5)
    assert confirm_mistake(judge, game, card, WAIT, seed=1, hold=True) is None


def test_moves_of_equal_worth_are_seldom_confirmed():
    class Fair(Judge):
        """Plays the same move twice, but on other deals."""

        def play_out(self, game, seat, moves, seed, deals):
            play = super().play_out
            return [play(game, seat, moves[:1], seed + shift, deals)[0] for shift in (0, 1)]

    _, game, notation = asked(Decision.HARVEST, seat(first="2 red"), exhausted=2)
    judge = Fair(load_strategy("balanced"), notation.rule_set, game.table.rules)
    found = [confirm_mistake(judge, game, WAIT, WAIT, seed, 40, 0.1) for seed in range(100)]
    assert sum(map(bool, found)) <= 20
