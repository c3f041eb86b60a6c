from pathlib import Path

import pytest

from highbohn_sim.adapt.adapting import adapted
from highbohn_sim.analysis.cards.rebalance import measuring
from highbohn_sim.analysis.cards.rebalance.edits import (
    LEVERS,
    STRONGER,
    WEAKER,
    Edition,
    candidates,
)
from highbohn_sim.analysis.cards.rebalance.run import shortest_file
from highbohn_sim.analysis.reports import findings_of
from highbohn_sim.command.options import inline
from highbohn_sim.game.rules import load_rules
from highbohn_sim.simulation.job import TableRules
from tests.analysis.tools import analyse, interval

# Two types alone make a quick game, and wide limits need few games.
SMALL = [f"types.{name}.remove=true" for name in ("Gold mine", "Farm", "Saloon", "General Store")]
SMALL += ["types.Blacksmith.remove=true", "types.Jail.remove=true"]
SMALL += [f"buildings.{rank} Bank.remove=true" for rank in (2, 3, 4)]
SMALL += [f"buildings.{rank} Tipi.remove=true" for rank in (2, 3, 4)]
WIDE = {"max_stake": 5, "max_gain": 6, "max_drift": 1, "games": 200, "seed": 1}
DECIDING = 800  # games, to rule out every fault
CARDS = "price,points,figures"


def bonus(card, thalers):
    return f"buildings.{card}.ability={{kind=end_bonus,thalers={thalers}}}"


def rebalance(*planted, **options):
    return analyse("rebalance", set=[*SMALL, *planted], **WIDE | {"levers": CARDS} | options)


def verdicts(side):
    return {card["card"]: card["verdict"] for card in side["cards"]}


def keys(result):
    return [edit["key"] for edit in result["edits"]]


def edits_of(card, way, *settings, levers=LEVERS):
    start = Edition(TableRules(load_rules("cognac", settings), 4))
    return [each.edits() for each in candidates(start, card, way, levers)]


def test_a_planted_card_is_mended_by_its_own_figure():
    result = rebalance(bonus("1 Bank", 20), games=DECIDING)
    (edit,) = result["edits"]
    assert (edit["key"], edit["before"]) == ('buildings."1 Bank".ability.thalers', 20)
    assert 1 <= edit["after"] <= 5
    assert verdicts(result["before"]) == {"1 Tipi": "fair", "1 Bank": "too strong"}
    assert set(verdicts(result["after"]).values()) == {"fair"}
    assert (result["confirmed"], result["unsolved"]) == (True, [])


@pytest.mark.slow
def test_a_harmful_card_is_made_stronger_and_keeps_its_text():
    harm = "buildings.1 Bank.effects=[{when=end,do=score,amount=-1}]"
    result = rebalance(harm, games=DECIDING)
    assert keys(result) == ['buildings."1 Bank".points']
    assert "lose 1 point" in result["card_texts"]["after"]["1 Bank"]
    assert (verdicts(result["before"])["1 Bank"], result["confirmed"]) == ("too weak", True)


def test_a_fair_edition_is_left_alone():
    result = rebalance(bonus("1 Bank", 2), games=DECIDING)
    assert (result["edits"], result["confirmed"], result["candidates"]) == ([], True, 0)
    assert result["before"] == result["after"]


def test_only_the_named_card_is_edited():
    result = rebalance(bonus("1 Bank", 20), bonus("1 Tipi", 20), cards="1 tipi", levers=[])
    assert keys(result) == ['buildings."1 Tipi".ability.thalers']
    assert result["after"]["cards"][1]["stake"]["value"] > WIDE["max_stake"]


def test_only_the_named_lever_is_used():
    assert keys(rebalance(bonus("1 Bank", 10), levers="points")) == ['buildings."1 Bank".points']


@pytest.mark.slow
def test_with_one_edit_the_worse_card_gets_it_and_the_other_is_unsolved():
    result = rebalance(bonus("1 Bank", 30), bonus("1 Tipi", 12), max_edits=1, levers="figures")
    assert keys(result) == ['buildings."1 Bank".ability.thalers']
    assert not result["confirmed"]
    assert "1 Tipi is too strong" in [each["problem"] for each in result["problems"]]


def test_no_card_is_priced_out_of_reach():
    result = rebalance(bonus("1 Bank", 20), levers="price", cards="1 Bank")
    old, new = (result[side]["cards"][1]["reach"]["value"] for side in ("before", "after"))
    assert new >= 0.45 * old
    assert result["unsolved"] == ["1 Bank"]


def test_the_game_stays_recognisable():
    """The mend would take a fifth off the mean score."""
    result = rebalance(
        bonus("1 Bank", 20), max_drift=0.1, cards="1 Bank", levers="figures", games=60
    )
    old, new = (result[side]["game"]["score"]["value"] for side in ("before", "after"))
    assert abs(new / old - 1) <= 0.1
    assert result["unsolved"] == ["1 Bank"]


def test_a_planted_handicap_is_evened_out():
    options = {"levers": "seats", "seat_tolerance": 8, "games": 1000}
    result = rebalance("game.handicap=[0,0,0,4]", **options)
    assert result["before"]["seats"][3]["verdict"] == "ahead"
    assert keys(result) == ["game.handicap"]
    assert result["confirmed"]


def test_too_few_games_confirm_nothing():
    result = rebalance(games=2)
    assert (result["edits"], result["confirmed"]) == ([], False)
    assert result["problems"][0]["problem"] == "1 Tipi is undecided"


@pytest.mark.slow
@pytest.mark.usefixtures("no_report")
def test_the_saved_file_is_the_short_start_with_the_reported_edits(highbohn):
    Path("house.toml").write_text("[third_field]\nprice = 4\n")
    planted = "buildings.1 Bank.effects=[{kind=peek},{when=end,do=score,amount=20}]"
    words = "--rules", Path("house.toml").absolute(), "--set", planted, "--card", "1 Bank"
    words += "--lever", "figures", "--games", 40, "--max-drift", 1, "--seed", 1
    words += "--strategy", "balanced"
    run = highbohn("rebalance", *words, "--save", "mine.toml", "--json")
    assert keys(run.json) == ['buildings."1 Bank".effects.2.amount']
    edits = [f"{edit['key']}={inline(edit['after'])}" for edit in run.json["edits"]]
    assert load_rules("mine.toml").is_same_game(load_rules("house.toml", [planted, *edits]))
    assert findings_of(run.json)[0].startswith("The edition has 1 edit")
    text = Path("mine.toml").read_text()
    assert len(text.splitlines()) < 20
    assert str(Path.cwd()) not in text


@pytest.mark.parametrize(
    ("parent", "settings"),
    [
        ("cognac", ["trading.gifts=false", "supply.4=2", "bonus={3=9}", "game.hand=[3,4,5,6]"]),
        (
            "highbohn",
            ["beans.blue.count=18", "types.Farm.remove=true", "buildings.2 Bank.points=5"],
        ),
        ("bohnanza", ["beans.garden.remove=true", "beans.blue.beanometer={3=1,9=5}"]),
    ],
)
def test_any_change_to_built_in_rules_gives_a_short_file(tmp_path, parent, settings):
    rule_set, path = load_rules(parent, settings), tmp_path / "short.toml"
    path.write_text(text := shortest_file(rule_set))
    assert text.startswith(f'extends = "{parent}"')
    assert len(text.splitlines()) < 25
    assert load_rules(path).is_same_game(rule_set)


@pytest.mark.slow
def test_a_second_player_that_learns_is_trained_for_both_editions(monkeypatch):
    trained = []
    monkeypatch.setattr(
        measuring,
        "adapted",
        lambda *given, seed: trained.append(adapted(*given, seed=seed)) or trained[-1],
    )
    result = rebalance(bonus("1 Bank", 20), confirm="expert", cards="1 Bank", games=60)
    second = result["confirmation"]
    assert (second["strategy"], second["training_games"]) == ("expert", 240)
    assert (
        second["before"]["cards"][1]["stake"]["low"] > second["after"]["cards"][1]["stake"]["high"]
    )
    digests = [recipe.weights.digest for recipe in trained if recipe.kind == "learned"]
    assert len(set(digests)) == len(digests) == 2


@pytest.mark.parametrize(
    ("reach", "acts", "complaint"),
    [(0.5, 0.6, None), (0.3, 0.9, "half of its reach"), (0.8, 0.2, "no longer acts")],
)
def test_an_edited_card_must_stay_a_card(reach, acts, complaint):
    before = {"reach": interval(0.8, 0.02), "acts": interval(0.95, 0.02)}
    found = measuring.ailment(
        before, {"reach": interval(reach, 0.02), "acts": interval(acts, 0.02)}
    )
    assert found is None if complaint is None else complaint in found


@pytest.mark.slow
def test_it_offers_the_mends_that_it_found_with_the_chosen_one_first():
    result = rebalance(bonus("1 Bank", 20), cards="1 Bank")
    mends = result["alternatives"]
    assert 1 < len(mends) <= 3
    assert mends[0]["edits"] == result["edits"]
    assert len({str(mend["edits"]) for mend in mends}) == len(mends)
    assert all(mend["stake"]["value"] <= WIDE["max_stake"] for mend in mends)


@pytest.mark.parametrize(
    ("card", "way", "figure", "values"),
    [
        ("2 Farm", WEAKER, "cards", [16, 18, 20, 22]),
        ("2 Farm", STRONGER, "cards", [12, 10, 8, 6]),
        ("2 Gold mine", WEAKER, "thalers", [2]),
        ("4 Jail", WEAKER, "limit", [6, 4, 3, 2, 1]),
        ("4 Jail", STRONGER, "limit", []),
        ("3 Farm", WEAKER, "cards", []),
        ("2 Tipi", STRONGER, "every", [7, 6, 5]),
    ],
)
def test_figures_move_the_right_way_and_never_to_nothing(card, way, figure, values):
    found = edits_of(card, way, levers=["figures"])
    assert [edit["after"] for (edit,) in found if edit["key"].endswith(figure)] == values


def test_less_of_a_harmful_effect_is_stronger():
    harm = "buildings.1 Bank.effects=[{when=trade,do=score,amount=-2}]"
    found = [(e["key"][-5:], e["after"]) for (e,) in edits_of("1 Bank", STRONGER, harm)]
    assert {("mount", -1), ("limit", 1), ("price", 0), ("oints", 2)} <= set(found)
    assert [value for key, value in found if key == "mount"] == [-1]


def test_an_edit_that_is_undone_no_longer_counts():
    price, points = ("buildings", "2 Bank", "price"), ("buildings", "2 Bank", "points")
    dearer = Edition(TableRules(load_rules(), 4)).with_changes({price: 3, points: 2})
    assert len(dearer.edits()) == 2
    assert dearer.without(price).edits() == dearer.with_changes({price: 2}).edits() == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--lever prize", 'Did you mean "price"?'),
        ("--lever price,", "lever"),
        ("--card 5_Jail", "card"),
        ("--card 4_Jail --lever seats", "needs a lever for cards"),
        ("--rules bohnanza --lever price", "no buildings"),
        ("--max-edits -1", "--max-edits"),
        ("--max-drift -1", "--max-drift"),
        ("--confirm panel", "second player"),
        ("--save mine.txt", ".toml"),
    ],
)
def test_bad_input_is_refused(highbohn, words, cause):
    outcome = highbohn("rebalance", *words.split())
    assert outcome.status == 2
    assert cause in outcome.err
