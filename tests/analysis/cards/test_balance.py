import pytest

from highbohn_sim.analysis.cards.balance import pairs
from highbohn_sim.analysis.cards.balance.run import robustness_of
from highbohn_sim.game.rules import load_rules
from highbohn_sim.stats.estimates import with_estimates
from tests.analysis.tools import analyse, near, prepare


def pays(card, thalers):
    return f'buildings."{card}".ability={{ kind = "end_bonus", thalers = {thalers} }}'


@pytest.mark.slow
def test_the_limits_are_the_users():
    asked = {"set": [pays("1 Bank", 3)], "cards": "1 Bank", "games": 1200}
    (strong,) = analyse("balance", **asked)["cards"]
    lenient = analyse("balance", **asked, max_stake=9, max_gain=9, min_text=5)
    (weak,) = lenient["cards"]
    assert (strong["verdict"], weak["verdict"]) == ("too strong", "too weak")
    assert (strong["reason"], weak["reason"]) == ("stake", "text")
    assert lenient["limits"]["max_stake"] == 9
    assert strong["reach"] == strong["afford_rate"]
    assert near(strong["ability"]["margin"], 3)


def test_a_card_that_nobody_can_afford_has_no_values():
    (card,) = analyse("balance", set="buildings.4 Jail.price=45", cards="4 Jail", games=400)[
        "cards"
    ]
    assert card["verdict"] == "out of reach"
    assert card["purchase"]["margin"] is card["pick_rate"] is card["win_share_when_owned"] is None


@pytest.mark.slow
def test_a_second_player_confirms_a_verdict_or_shows_that_it_depends_on_skill():
    """`basic` makes no use of a free third field."""
    rules = ['buildings."2 Gold mine".ability.thalers=0', "third_field.price=30", pays("1 Bank", 9)]
    cards = ["2 Gold mine", "1 Bank"]
    result = analyse("balance", set=rules, cards=cards, confirm="basic", games=1100)
    assert [card["agreement"] for card in result["cards"]] == ["depends on skill", "agreed"]
    assert result["confirmation"]["strategy"] == "basic"


@pytest.mark.slow
def test_games_go_to_the_values_that_still_need_them():
    result = analyse("balance", cards="third field", precision=0.3, games=20_000)
    gifts = result["third_field"]["gift"]
    assert 500 < result["games"] < 20_000
    for value in result["third_field"]["purchase"], *gifts.values():
        assert with_estimates(value["margin"]).half_width <= 0.3
    assert gifts["late"]["samples"] <= 500 < gifts["early"]["samples"]


@pytest.mark.parametrize(
    ("asked", "early", "middle"),
    [(None, 0.2, 0.15), (0.5, 0.5, 0.5), (0.1, 0.2, 0.15), (0.02, 0.06, 0.06)],
)
def test_gifts_are_measured_coarsely_unless_far_more_is_asked(asked, early, middle):
    widths = prepare("balance", precision=asked).grant_widths
    assert widths == pytest.approx([early, middle, early])


def test_the_third_field_is_worth_less_as_the_game_goes_on():
    result = analyse("balance", cards="third field", games=800)
    field, gifts = result["third_field"], result["third_field"]["gift"]
    assert result["cards"] == []
    assert gifts["early"]["score"]["low"] > gifts["late"]["score"]["high"] > 0
    # The blank copy pays for the field too, and the refused one keeps its thalers.
    assert field["ability"]["score"]["value"] > field["purchase"]["score"]["value"] > 0


def test_a_free_third_field_that_is_blank_is_as_good_as_none():
    field = analyse("balance", cards="third field", set="third_field.price=0", games=300)
    ability, purchase = (field["third_field"][name]["score"] for name in ("ability", "purchase"))
    assert ability["low"] > 0
    assert near(ability, purchase["value"])


def test_pairing_saves_variance():
    assert 0.1 < analyse("balance", cards="3 Jail", games=300)["variance_saved"] < 1


@pytest.fixture
def three_abilities():
    """Rules in which only the rulebook's pair and a flat payment do anything."""
    kept = ("4 Farm", "3 Jail", "2 Bank")
    blank = [f'buildings."{c}".ability="none"' for c in load_rules().buildings if c not in kept]
    return [*blank, pays("2 Bank", 2)]


@pytest.mark.slow
def test_pairs_are_confirmed_on_fresh_deals(three_abilities, monkeypatch):
    monkeypatch.setattr(pairs, "CONFIRMING", 1)
    made_for_each_other = [
        'buildings."3 Jail".ability={ kind = "beanometer", bean = "blue", beanometer = { 4 = 4 } }',
        'buildings."4 Farm".ability={ kind = "harvest_bonus", worth = 4, thalers = 9 }',
    ]
    rules = three_abilities + made_for_each_other
    found = analyse(
        "balance", set=rules, cards=["3 Jail", "4 Farm"], strategy="basic", pairs=True,
        games=2000,
    )["pairs"]  # fmt: skip
    best, *flat = found["best"]
    assert found["screened"] == 3
    assert (set(best["cards"]), best["confirmed"]) == ({"4 Farm", "3 Jail"}, True)
    assert best["synergy"] != best["screened"]
    assert [(row["synergy"]["value"], row["confirmed"]) for row in flat] == [(0, False)] * 2


def test_robustness_measures_each_variant_apart(three_abilities):
    result = analyse("balance", set=three_abilities, cards="3 Jail", robustness=True, games=60)
    variants, (card,) = result["robustness"]["variants"], result["robustness"]["cards"]
    assert {each["kind"] for each in variants} == {"strategy", "players", "trading", "rulings"}
    assert [each["variant"] for each in card["by_variant"]] == [v["variant"] for v in variants]
    values = [each["value"]["value"] for each in card["by_variant"]]
    assert (card["lowest"], card["highest"]) == (min(values), max(values))
    assert len(set(values)) > len(values) // 2


@pytest.mark.parametrize(
    ("verdict", "elsewhere", "holds", "contradicted_by"),
    [
        ("fair", "fair", True, []),
        ("fair", "too weak", False, ["3 players"]),
        ("fair", "too little data", False, []),
        ("too little data", "too little data", False, []),
    ],
)
def test_a_verdict_holds_only_if_every_variant_agrees(verdict, elsewhere, holds, contradicted_by):
    seen = [{"variant": "3 players", "value": None, "verdict": elsewhere}]
    summary = robustness_of("3 Jail", verdict, seen)
    assert (summary["holds"], summary["contradicted_by"]) == (holds, contradicted_by)


def test_a_value_without_a_sample_is_played_for_until_the_games_run_out():
    asked = {"cards": "third field", "set": ["third_field.price=50"], "precision": 0.5}
    result = analyse("balance", **asked, rules="bohnanza", games=1500)
    assert result["third_field"]["purchase"]["margin"] is None
