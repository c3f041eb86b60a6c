"""`balanced` with cards that it has never seen."""

from dataclasses import replace
from unittest.mock import Mock

import pytest

from benchmarks.new_cards import random_card
from highbohn_sim.analysis.cards import habits
from highbohn_sim.game.engine import actions
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.rules import load_rules
from highbohn_sim.game.rules.effects import ACTIONS, MOMENTS, Trigger
from highbohn_sim.players import balanced, shrewd
from highbohn_sim.players.balanced import buying, last_round
from highbohn_sim.players.balanced.last_round import last_harvest, last_purchase
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.batch import play_batch
from highbohn_sim.simulation.games import TableTally, table_job
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.strategy import NONE, PASS, THIRD_FIELD, Ending
from tests.analysis.tools import a_runner, analyse
from tests.game.positions.setups import reach, seat


@pytest.fixture(scope="module")
def runner():
    with a_runner() as runner:
        yield runner


def bank(text, player="balanced"):
    table = TableRules(load_rules(settings=[f"buildings.2 Bank={{{text}}}"]), 4)
    return table, load_strategy(player), "2 Bank"


def gain_of(runner, card, habit, games, seed):
    return habits.gain_of(runner, *card, habit, seed, games)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "habit"),
    [
        ("effects=[{when=trade,do=score,limit=4}]", "never buys it"),
        ("effects=[{kind=discount,thalers=1,min_price=1}]", "never buys it"),
        ("effects=[{when=turn_start,do=steal,to=leader}]", "never buys it"),
        ("effects=[{when=turn_end,do=pay,to=rivals}]", "never buys it"),
        ("points=-2,effects=[]", "buys it at once"),
        ("effects=[{when=end,do=score,amount=-1,per=building}]", "buys it at once"),
        ("points=5,effects=[{when=turn_end,do=pay}]", "buys it at once"),
        ("effects=[{when=plant,do=draw,to=rivals}]", "buys it at once"),
        ("points=7,effects=[{when=turn_start,do=score,amount=-2}]", "buys it at once"),
        ("points=7,effects=[{when=turn_start,do=score,amount=-2}]", "never buys it"),
        ("effects=[{when=gift,do=score,amount=2}]", "asks 1.5 less for a card"),
    ],
)
def test_it_beats_a_habit_that_suits_the_card_badly(runner, text, habit):
    assert gain_of(runner, bank(text), habit, games=600, seed=1).high < 0


def test_it_harvests_early_for_a_card_that_rewards_harvests(runner):
    card = bank("effects=[{when=harvest,do=score,amount=2}]")
    assert gain_of(runner, card, "harvests only when it must", games=400, seed=1).high < -1


def test_the_search_picks_the_better_habit(runner, monkeypatch):
    monkeypatch.setattr(habits, "HABITS", {"never buys it": {"buys_from": 2}, "plain": {}})
    card = bank("effects=[{when=turn_start,do=score}]")
    assert habits.best_habit(runner, *card, seed=1, trials=100)[0] == "plain"


def test_random_cards_use_the_whole_language():
    cards = [random_card(1, number) for number in range(60)]
    effects = [effect for name, rules in cards for effect in rules.buildings[name].effects]
    triggers = [effect for effect in effects if isinstance(effect, Trigger)]
    assert {effect.when for effect in triggers} == set(MOMENTS)
    assert {effect.do for effect in triggers} == set(ACTIONS)
    assert random_card(1, 7) == cards[7] != random_card(2, 7)


@pytest.mark.parametrize(
    "card",
    [
        "effects=[{when=gift,do=score,amount=2}]",
        "effects=[{when=gift,do=score}]",
        "points=4,effects=[{when=turn_start,do=score,amount=-1}]",
    ],
)
def test_balance_sees_the_best_use_of_a_card(card):
    result = analyse(
        "balance",
        set=f"buildings.2 Bank={{{card}}}",
        cards="2 Bank",
        games=600,
        strategy="balanced",
    )
    assert result["cards"][0]["verdict"] == "too strong"


def among_experts(card):
    data = analyse("simulate", strategies=["panel"], set=f"buildings.2 Bank={{{card}}}", games=60)
    return data["game"], next(each for each in data["buildings"] if each["card"] == "2 Bank")


def test_an_unadapted_expert_gives_beans_away_if_its_card_rewards_that():
    plain, _ = among_experts("effects=[]")
    rewarded, _ = among_experts("effects=[{when=gift,do=score,amount=2}]")
    assert rewarded["gifts"]["low"] > 2 * plain["gifts"]["high"]


def test_an_unadapted_expert_buys_a_card_late_if_it_costs_a_point_each_turn():
    _, card = among_experts("points=4,effects=[{when=turn_start,do=score,amount=-1}]")
    assert card["buy_rate"]["low"] > 0.3
    assert card["bought_at"]["low"] > 0.7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "habit"),
    [
        ("effects=[{when=turn_start,do=steal,to=leader}]", "never buys it"),
        ("effects=[{when=trade,do=draw}]", "never buys it"),
        ("effects=[{when=plant,do=draw,to=rivals}]", "buys it at once"),
        ("points=7,effects=[{when=turn_start,do=score,amount=-2}]", "buys it at once"),
    ],
)
def test_an_unadapted_expert_beats_a_habit_that_suits_the_card_badly(runner, text, habit):
    assert gain_of(runner, bank(text, "expert"), habit, games=200, seed=1).high < 0


def answer_of(strategy, hook, effect, *seats, offer=None, **keys):
    """What the first seat's hook does, uncompiled, if the 1 Bank has this effect."""
    settings = [f"buildings.1 Bank.effects=[{effect}]"]
    game = reach("", *seats, rules="highbohn", settings=settings, **keys).game
    me, params, memory = game.players[0], strategy.Params(), strategy.Memory()
    for name, figure in load_strategy(strategy.__name__.rpartition(".")[2]).params.items():
        setattr(params, name, figure)
    balanced.prepare(game.table.rules, params)
    strategy.quote(game.table, me, params, memory)
    if offer:
        me.offer.partner, me.offer.gives.array[:], me.offer.gets.array[:] = offer
    return getattr(strategy, hook)(game.table, me, params, memory)


@pytest.mark.parametrize(("amount", "agrees"), [(-9, True), (9, False)])
def test_shrewd_vetoes_a_gift_that_feeds_the_giver(amount, agrees):
    effect, gift = f"{{when=gift,do=score,amount={amount}}}", (1, [NONE, NONE], [0, NONE])
    seats = seat(first="3 blue"), seat("1 Bank", hand="blue")
    assert answer_of(shrewd, "accept", effect, *seats, offer=gift, phase=2, active=2) == agrees


@pytest.mark.parametrize(
    ("effect", "plants"),
    [
        ("{when=plant,bean=[soy,red],do=score,amount=3}", True),
        ("{when=plant,bean=[soy,green],do=score,amount=3}", False),
    ],
)
def test_it_plants_a_bean_that_a_card_rewards(effect, plants):
    owner = seat("1 Bank", hand="red", first="3 blue", second="3 chili")
    assert answer_of(balanced, "plant_more", effect, owner) == plants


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


@pytest.mark.slow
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
