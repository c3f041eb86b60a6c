"""The panel as the judge: adapting by itself, its members' figures, and an owner's habits."""

from pathlib import Path

import pytest

from highbohn_sim.adapt import adapting
from highbohn_sim.adapt.training import Training
from highbohn_sim.analysis.cards import Limits, judging
from highbohn_sim.analysis.cards.balance import Options
from highbohn_sim.analysis.cards.habits import edited_cards
from highbohn_sim.analysis.cards.rebalance import measuring
from highbohn_sim.analysis.cards.whatif.run import GAME_LENGTH, describe_changes
from highbohn_sim.analysis.reports import report_of
from highbohn_sim.game.rules import load_rules
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.job import TableRules
from tests.analysis.tools import analyse, interval, summed
from tests.simulation.tools import results

pytestmark = pytest.mark.usefixtures("no_report")

POSITION = Path(__file__).parents[3] / "configs/positions/what-to-buy.toml"
CHEAP_FIELD = "--set", "third_field.price=2"


@pytest.fixture
def trainings(monkeypatch, tmp_path):
    """The rules that each training was for, with a cache of the test's own."""
    run, seen = Training.run, []
    monkeypatch.setattr(adapting, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(
        Training,
        "run",
        lambda own, *given: seen.append(own.curriculum.table_rules) or run(own, *given),
    )
    return seen


@pytest.mark.parametrize(
    ("rules", "players", "settings", "needs"),
    [
        ("highbohn", 4, [], False),
        ("cognac", 5, ["supply.3=1", "buildings.2 Bank.name=Mint"], False),
        ("bohnanza", 3, ["rulings.tie_break=shared", "game.handicap=[0,1,2]"], False),
        ("highbohn", 4, ["buildings.4 Jail.price=5"], True),
        ("cognac", 3, ["game.draw=2"], True),
    ],
)
def test_only_some_rules_need_adapting(rules, players, settings, needs):
    table = TableRules(load_rules(rules, settings), players)
    assert adapting.needs_adapting(load_strategy("panel"), table) == needs
    assert not adapting.needs_adapting(load_strategy("balanced"), table)


def test_a_run_adapts_by_itself_and_gives_the_same_from_the_cache(highbohn, trainings, tmp_path):
    words = "simulate", "expert", "basic", *CHEAP_FIELD, "--games", 8, "--seed", 1, "--json"
    first = highbohn(*words, "--out", "run").json
    assert [table.rule_set.third_field.price for table in trainings] == [2]
    assert "warnings" not in first
    assert results(highbohn(*words).json) == results(first)
    unadapted = analyse(
        "simulate", strategies=["expert", "basic"], set=CHEAP_FIELD[1], games=8, seed=1
    )
    assert unadapted["game"] != first["game"]

    win = first["lineup"][0]["portrait"]["typical_win"]
    told = highbohn("replay", "run", "--game", win["command"].split()[-1], "--json").json
    scores = [event["score"] for event in told["events"] if event["event"] == "score"]
    assert max(scores) == win["score"]
    assert len(trainings) == 1

    (cached,) = tmp_path.glob("*.weights")
    cached.write_bytes(cached.read_bytes()[:999])
    assert results(highbohn(*words).json) == results(first)
    assert len(trainings) == 2


@pytest.mark.parametrize(
    "words",
    [
        ("position", POSITION, "--advise", "--seat", 2, "--games", 2),
        ("review", "basic", "--games", 4),
        ("replay", "expert", "basic"),
    ],
    ids=lambda words: words[0],
)
def test_a_judge_is_adapted_too(highbohn, trainings, words):
    assert highbohn(*words, *CHEAP_FIELD, "--seed", 1).status == 0
    assert len(trainings) == 1


def test_bad_input_is_refused_before_anyone_adapts(highbohn, trainings):
    assert highbohn("balance", *CHEAP_FIELD, "--card", "9 Jail").status == 2
    assert not trainings


@pytest.mark.slow
def test_whatif_adapts_each_member_under_both_rule_sets(highbohn, trainings):
    data = highbohn("whatif", *CHEAP_FIELD, "--games", 3, "--seed", 1, "--json").json
    assert (data["strategy"], data["table"], data["training_games"]) == ("panel", ["panel"], 240)
    assert [table.rule_set.third_field.price for table in trainings] == [3] * 3 + [2] * 3


def test_the_panel_judges_by_default_and_shows_its_members(highbohn):
    words = "balance", "--card", "4 Jail", "--games", 30, "--seed", 1, "--json"
    data, quick = highbohn(*words).json, highbohn(*words, "--strategy", "balanced").json
    (card,) = data["cards"]
    stakes = [member["stake"]["value"] for member in card["by_member"]]
    assert (data["strategy"], len(set(stakes))) == ("panel", 3)
    assert sum(stakes) / 3 == pytest.approx(card["stake"]["value"])
    assert ["quick look" in report_of(each).players for each in (data, quick)] == [False, True]


@pytest.mark.parametrize(
    ("stakes", "straddle"), [((0.8, 1.2, 1.6), True), ((1.1, 1.2, 1.6), False), ((2, 3, 4), False)]
)
def test_a_verdict_depends_on_style_if_members_are_clearly_on_both_sides(stakes, straddle):
    assert judging._straddle([interval(stake, 0.2) for stake in stakes], 1.2) == straddle


@pytest.mark.parametrize(("changes", "is_clear"), [((3, 3, 4), True), ((9, 0, 1), False)])
def test_a_change_is_clear_only_if_it_stands_out_among_the_members(changes, is_clear):
    before = [{GAME_LENGTH: summed([40] * 50)} for _ in range(39)]
    after = [{GAME_LENGTH: summed([40 + changes[block % 3]] * 50)} for block in range(39)]
    assert describe_changes(before, after)[0]["clear"]
    assert describe_changes(before, after, members=3)[0]["clear"] == is_clear


def test_an_invented_card_is_judged_by_a_habit_that_clearly_gains(monkeypatch):
    card = "buildings.2 Bank={points=9,effects=[{when=turn_start,do=score}]}"
    asked = {"strategy": "expert", "set": card, "cards": "2 Bank", "games": 30}
    monkeypatch.setattr(judging, "best_habit", lambda *_: ("never buys it", interval(0.3, 0.25)))
    (plain,) = analyse("balance", **asked)["cards"]
    monkeypatch.setattr(judging, "best_habit", lambda *_: ("never buys it", interval(1, 0.25)))
    (by_habit,) = analyse("balance", **asked)["cards"]
    assert (plain["habit"], by_habit["habit"]) == (None, "never buys it")
    assert plain["pick_rate"]["value"] > 0.5
    assert by_habit["pick_rate"]["value"] == by_habit["purchase"]["samples"] == 0


def test_habits_are_tried_for_each_card_that_differs_in_more_than_its_name():
    settings = [
        "buildings.4 Jail.price=5",
        "buildings.1 Farm.points=2",
        "buildings.2 Bank.effects=[{when=gift,do=score}]",
        "buildings.3 Bank.name=Mint",
        "beans.soy.count=13",
    ]
    assert edited_cards(load_rules("highbohn", settings)) == {"4 Jail", "1 Farm", "2 Bank"}
    assert not edited_cards(load_rules("cognac"))


@pytest.mark.slow
def test_a_card_that_is_plainly_too_strong_is_named_before_the_others_are_decided(highbohn):
    cards = "--card", "2 Farm", "--card", "2 Bank", "--strategy", "balanced"
    limits = "--max-stake", 0.5, "--precision", 0.05, "--games", 4400
    told = highbohn("balance", *cards, *limits, "--seed", 1).err
    assert "Already clearly too strong: 2 Farm" in told


def test_the_limit_is_the_printed_tables_whatever_an_edition_changes():
    def limit(rules, *settings, **given):
        table = TableRules(load_rules(rules, settings), 4)
        return Options.parse(given).limits_at(table).max_stake

    assert limit("cognac") > limit("highbohn") == limit("highbohn", "buildings.1 Bank.points=9")
    assert limit("cognac", max_stake=0.5) == 0.5


@pytest.mark.slow
def test_debugging_adapts_in_compiled_code(highbohn, trainings):
    words = "simulate", "expert", "basic", *CHEAP_FIELD, "--seed", 1, "--games", 1, "--json"
    assert highbohn(*words, "--debug").json["game"] == highbohn(*words).json["game"]
    assert len(trainings) == 1


def test_a_screeners_limits_stand_to_its_figures_as_the_real_ones_do_to_the_judges():
    def card(stake, text):
        figures = {"purchase": {"margin": interval(stake, 0.1)}, "stake": interval(stake, 0.1)}
        return figures | {
            "ability": {"margin": interval(text, 0.1)},
            "reason": None,
            "seldom_bought": False,
        }

    moved = measuring._moved(Limits(), card(2.4, 0.2), card(0.8, 0.5))
    assert (moved.max_stake, moved.max_gain, moved.min_text) == pytest.approx((0.4, 0.9, 0.6))


def test_a_slight_change_that_all_adapted_members_share_is_not_clear():
    before = [{GAME_LENGTH: summed([40] * 500)} for _ in range(39)]
    after = [{GAME_LENGTH: summed([41] * 100 + [40] * 400)} for _ in range(39)]
    assert [describe_changes(before, after, members=n)[0]["clear"] for n in (1, 3)] == [True, False]
