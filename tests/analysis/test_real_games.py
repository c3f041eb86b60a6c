"""The statistics, tried on real games where the truth is known."""

from dataclasses import replace

import pytest

from highbohn_sim.analysis.cards.stakes import STAKES, Ask, StakeTally
from highbohn_sim.compiled.cache import native
from highbohn_sim.game.engine.answers import THIRD_FIELD
from highbohn_sim.game.engine.game import Pause
from highbohn_sim.game.engine.play import play
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.rules import load_rules
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.batch import runnable, set_up
from highbohn_sim.simulation.deals import ITEMS, Work, start_game
from highbohn_sim.simulation.duels import DuelTally
from highbohn_sim.simulation.games import TableTally, table_job
from highbohn_sim.simulation.job import Job, TableRules
from highbohn_sim.simulation.outcomes import share_change, win_share
from highbohn_sim.simulation.runner import Order
from highbohn_sim.stats.estimates import as_json, exact, half_width, mean, with_estimates
from tests.analysis.tools import a_runner, analyse, covers, near, prepare

SHORT = ["game.exhaustions.4=1"]


def against_its_copy(seed, salt):
    compare = prepare("compare", a="random", b="random", against="random", set=SHORT, seed=seed)
    compare.job, compare.pairs, compare.tolerance = replace(compare.job, salts=(0, 0, salt)), 200, 0
    return compare


def test_a_copy_on_the_same_streams_differs_by_exactly_nothing():
    with a_runner() as runner:
        tally = runner.play_one(against_its_copy(1, salt=0).job, 200).totals.read(DuelTally)
    assert (tally.difference.score.n, tally.difference.score.xx) == (200, 0)


def test_a_copy_on_other_streams_is_seldom_called_different():
    alarms = 0
    with a_runner() as runner:
        for seed in range(60):
            job = against_its_copy(seed, salt=1).job
            difference = runner.play_one(job, 80).totals.read(DuelTally).difference
            assert difference.win.xx > 0
            alarms += not covers(share_change(difference.win), 0)
            alarms += not covers(mean(difference.margin), 0)
    assert alarms <= 17  # of 120, where 6 are expected


def test_a_copy_on_other_streams_is_seldom_called_different_with_early_stopping(monkeypatch):
    monkeypatch.setattr("highbohn_sim.analysis.strategies.compare.run.PRECISION", 1)  # stop at will
    verdicts, scores_covered = [], 0
    with a_runner() as runner:
        for seed in range(25):
            compare = against_its_copy(seed, salt=1)
            result = compare.run(runner)
            assert len(result["course"]) > 2
            verdicts.append(result["verdict"])
            scores_covered += covers(result["score_difference"], 0)
    assert verdicts.count("undecided") >= 22
    assert scores_covered >= 22


@pytest.mark.slow
def test_short_runs_cover_what_a_long_run_finds():
    table_rules = TableRules(load_rules("highbohn", SHORT), 4)
    recipes = [load_strategy("balanced"), load_strategy("basic")]
    with a_runner() as runner:
        runs = runner.play(
            [Order(table_job(table_rules, seed, recipes), 100) for seed in range(200)]
        )
    entrants = [played.totals.read(TableTally).entrants[0] for played in runs]
    for estimates in [win_share(e.win) for e in entrants], [mean(e.score) for e in entrants]:
        truth = sum(estimate.value for estimate in estimates) / len(estimates)
        assert sum(covers(estimate, truth) for estimate in estimates) >= 178


def test_a_card_without_an_ability_is_worth_exactly_nothing():
    result = analyse("balance", cards=["1 Jail", "1 Farm"], games=200)
    for card in result["cards"]:
        for value in card["ability"], *card["gift"].values():
            assert value["samples"] > 0
            assert value["score"] == value["margin"] == value["win_share"] == as_json(exact(0))


def test_a_card_that_pays_two_thalers_at_the_end_is_measured_as_two():
    rule = 'buildings."1 Bank".ability={ kind = "end_bonus", thalers = 2 }'
    (card,) = analyse("balance", cards="1 Bank", set=rule, games=1000)["cards"]
    for value in card["ability"], *card["gift"].values():
        assert near(value["score"], 2)
        assert near(value["margin"], 2)
        assert half_width(with_estimates(value["score"])) < 0.25


@pytest.mark.slow
@pytest.mark.parametrize("item", ["3 Jail", "third field"])
def test_purchase_value_agrees_with_refusing_the_card_outright(item):
    """On the same deals the value times the purchases must agree to the thaler."""
    table_rules, recipe, games = TableRules(load_rules(), 4), load_strategy("balanced"), 240
    index = THIRD_FIELD if item == "third field" else Names.of(table_rules.rule_set).card(item)
    job = Job(
        STAKES,
        table_rules,
        1,
        (recipe,),
        (0,) * 4,
        options=tuple(Ask.GAIN * (each == index) for each in range(ITEMS)),
    )
    with a_runner() as runner:
        effects = runner.play_one(job, games).totals.read(StakeTally).items[index].gain
    assert effects.in_play.score.n > 5
    by_copying = sum(stage.score.x for stage in effects.by_stage)
    assert by_copying == loss_when_refused(job, index, games)


def loss_when_refused(job, item, games):
    """Over all seats of all games. Each is played afresh from the deal, with no copying."""
    setup, work = set_up(job, Signal()), Work()
    deal, play_on, game = runnable(start_game, job), native(play).run, work.game

    def scores(refused_seat):
        deal(setup, work)
        game.pause = Pause.EACH_DECISION
        while play_on(game):
            asked = game.table.decision, game.table.decider, game.answer
            if asked == (Decision.BUY, refused_seat, item):
                game.table.seats[refused_seat].barred |= 1 << item
                game.answered = False
        return [game.results[seat].score for seat in range(4)]

    loss = 0
    for work.start in range(games):
        as_played = scores(None)
        loss += sum(as_played[seat] - scores(seat)[seat] for seat in range(4))
    return loss
