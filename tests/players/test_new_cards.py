"""`balanced` with cards that it has never seen."""

from dataclasses import replace
from unittest.mock import Mock

import pytest

from benchmarks.new_cards import judge
from highbohn_sim.game.engine import actions
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.rules import load_rules
from highbohn_sim.players.balanced import buying, last_round
from highbohn_sim.players.balanced.last_round import last_harvest, last_purchase
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.batch import play_batch
from highbohn_sim.simulation.games import TableTally, table_job
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.strategy import PASS, THIRD_FIELD, Ending
from tests.game.positions.setups import reach, seat


@pytest.mark.parametrize("name", ["Broker", "Bargain"])
def test_it_buys_a_good_card(name):
    verdict = judge(name, games=600, seed=1)
    assert verdict.bought > 0.9
    assert verdict.always.value < 0.02
    assert verdict.never.high < 0


@pytest.mark.parametrize("name", ["Ruin", "Debt"])
def test_it_leaves_a_harmful_card(name):
    verdict = judge(name, games=600, seed=1)
    assert verdict.bought < 0.05
    assert verdict.always.high < 0
    assert verdict.never.value < 0.02


def test_it_waits_with_a_card_that_costs_points_each_turn():
    verdict = judge("Loan", games=600, seed=1)
    assert verdict.bought > 0.5
    assert verdict.when > 0.75


def last_answer(hook, owner, *cards):
    """The first of `cards` replaces the 1 Bank, and the second the 1 Tipi."""
    names = "1 Bank", "1 Tipi"
    settings = [f"buildings.{name}={{{card}}}" for name, card in zip(names, cards, strict=False)]
    position = reach("", owner, rules="highbohn", settings=settings)
    position.table.ending = Ending.LAST_CALL
    answer = hook(position.table, position.table.seats[0])
    return position.notation.names.cards.get(answer, answer) if hook is last_purchase else answer


@pytest.mark.parametrize(
    ("owner", "cards", "answer"),
    [
        (seat(thalers={"black-eyed": 1}), ["points=0"], PASS),
        (seat(thalers={"black-eyed": 3}), ["points=2"], "1 Bank"),
        # The seventh building's bonus outweighs the point that the card loses.
        (
            seat("1 Farm", "1 Jail", "1 Saloon", "1 Tipi", "1 Blacksmith", "1 Gold mine")
            | {"thalers": {"black-eyed": 1}},
            ["points=0"],
            "1 Bank",
        ),
        # A loss of one point, for a discount that gives other cards away.
        (seat(thalers={"black-eyed": 1}), ["points=0,ability={kind=discount,thalers=1}"], "1 Bank"),
        # It counts the buildings when it is bought, so it comes last.
        (
            seat(thalers={"black-eyed": 1, "red": 1}),
            ["points=1", "effects=[{when=bought,do=score,per=building}]"],
            "1 Bank",
        ),
        # It hears of later purchases, so it comes first.
        (
            seat(thalers={"black-eyed": 1, "red": 1}),
            ["points=1", "effects=[{when=purchase,do=score}]"],
            "1 Tipi",
        ),
        (
            seat("1 Bank", thalers={"black-eyed": 3}),
            ["effects=[{when=end,do=score,amount=4,per=field}]"],
            THIRD_FIELD,
        ),
    ],
)
def test_the_last_purchases_are_worked_out(owner, cards, answer):
    assert last_answer(last_purchase, owner, *cards) == answer


@pytest.mark.parametrize(("amount", "answer"), [(2, PASS), (-2, 0)])
def test_the_last_harvest_waits_for_a_card_that_rewards_it(amount, answer):
    owner = seat(first="4 blue", thalers={"black-eyed": 1})
    card = f"effects=[{{when=harvest,do=score,amount={amount}}}]"
    assert last_answer(last_harvest, owner, card) == answer


@pytest.mark.parametrize(
    ("card", "module", "function", "most"),
    [
        (
            "effects=[{when=turn_start,do=take,amount=50,per=thaler}]",
            actions,
            "_take_discard",
            200,
        ),
        ("price=0,points=-20,effects=[]", last_round, "_follow", 0),
        (
            "price=0,points=-9,effects=[{when=harvest,do=score,amount=-20}]",
            last_round,
            "_follow",
            400,
        ),
        ("price=0,points=-9,effects=[{when=trade,do=score,amount=-9}]", buying, "worth_with", 1600),
    ],
)
def test_an_extreme_card_set_takes_little_work(monkeypatch, card, module, function, most):
    """Calls are counted in one uncompiled game, in which all 32 cards are alike."""
    monkeypatch.setattr(module, function, counter := Mock(wraps=getattr(module, function)))
    rules = load_rules(settings=[f"buildings.{name}={{{card}}}" for name in load_rules().buildings])
    job = table_job(TableRules(rules, 4), 1, [load_strategy("balanced")])
    assert play_batch(replace(job, plain=True), 0, 1, Signal()).totals.read(TableTally).turns.n == 1
    assert counter.call_count <= most
