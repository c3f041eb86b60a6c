from pathlib import Path

import numpy as np
import pytest

from highbohn_sim.errors import InputError
from highbohn_sim.files import validate
from highbohn_sim.game.positions.files import play_through
from highbohn_sim.game.positions.notation import Pick, PositionFile
from highbohn_sim.game.positions.position import Guesses, copy_of
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.outcomes import Outcomes
from highbohn_sim.stats.estimates import with_estimates
from highbohn_sim.table.advice import Ranking, growing_heats
from highbohn_sim.table.judge import Judge
from highbohn_sim.table.options import due_in
from tests.game.positions.setups import reach, rule_set, seat

EXAMPLE = Path(__file__).parents[2] / "configs" / "positions" / "what-to-buy.toml"
AT_THE_TABLE = EXAMPLE.with_name("at-the-table.toml")


def advise(position, seat, playouts, seed=0, about="buying", trades=(), jobs=1):
    table = TableRules(position.notation.rule_set, position.table.players)
    judge = Judge(table, load_strategy("balanced"), jobs)
    return judge.advise(due_in(position, judge.rollouts, seat, about, trades), playouts, seed)


def shares(advice):
    return {
        option.get("buy", option["do"]): option["win_share"].value for option in advice["options"]
    }


def test_every_purchase_and_nothing_are_ranked_with_intervals(highbohn):
    command = "position", EXAMPLE, "--advise", "--seat", 2, "--games", 60, "--strategy=balanced"
    advice = highbohn(*command, "--json").json["advice"]
    ranked = shares(with_estimates(advice))
    assert ranked.keys() == {"nothing", "third field", *(f"{n} General Store" for n in (1, 2, 3))}
    assert list(ranked.values()) == sorted(ranked.values(), reverse=True)
    for option in advice["options"]:
        share = option["win_share"]
        assert share["low"] < share["value"] < share["high"]
        assert option["win_share_change"]["value"] == pytest.approx(
            share["value"] - ranked["nothing"]
        )
    assert highbohn(*command, "--json", "--seed", 1).json["advice"] != advice
    lines = highbohn(*command).out.splitlines()
    assert any(line.startswith("Seat 2, on buying.") for line in lines)
    assert max(map(len, lines)) <= 80


def test_the_one_winning_purchase_of_the_last_round_comes_first():
    # 17 thalers score 17 as they are, 18 with the 2 Tipi and 19 with the 3 Tipi.
    seats = seat(thalers={"red": 3}, locked=14), seat(locked=18, hand="soy")
    ranked = shares(advise(reach("final harvest", *seats), None, 20, seed=0))
    assert next(iter(ranked)) == "3 Tipi"
    assert ranked == {"3 Tipi": 1, "2 Tipi": 0, "1 Tipi": 0, "nothing": 0, "third field": 0}


@pytest.mark.parametrize(
    "keys", [{}, {"phase": 2, "turned_up": ["red"]}, {"phase": 3}, {"phase": 4}]
)
def test_a_card_worth_50_is_not_left_for_a_rival(keys):
    settings = ["buildings.1 Bank.ability={kind=end_bonus,thalers=50}"]
    seats = [seat(thalers={"black-eyed": 1})] * 2
    ranked = shares(advise(reach("", *seats, settings=settings, **keys), 1, 50, seed=0))
    assert ranked["1 Bank"] > 0.9 > 0.1 > ranked["nothing"]


def test_buying_nothing_lasts_only_until_the_next_turn():
    settings = ["buildings.1 Bank.ability={kind=end_bonus,thalers=50}"]
    ranked = shares(advise(reach("", seat(thalers={"black-eyed": 1}), settings=settings), 1, 50, 0))
    assert ranked["nothing"] > 0.5


def test_advice_does_not_depend_on_cards_that_the_seat_cannot_see():
    def advice(hand, deck):
        seats = seat(hand="blue soy", thalers={"blue": 2}), seat(hand=hand)
        return advise(reach("", *seats, deck=deck.split()), 1, 40, seed=3)

    assert advice("red red", "blue soy chili") == advice("chili blue", "red soy red")


def test_advice_needs_a_seat_that_can_still_buy(highbohn):
    with pytest.raises(InputError, match="game is over"):
        advise(reach("end"), None, 1, 0)
    with pytest.raises(InputError, match="had its chance"):
        advise(reach("final harvest; 2 buy 1 Tipi", seat(), seat(first="2 red")), 1, 1, 0)
    assert "no seat 5" in highbohn("position", EXAMPLE, "--advise", "--seat", 5).err
    assert "goes with --advise" in highbohn("position", EXAMPLE, "--seat", 1).err


def test_the_cheaper_field_is_cleared_for_a_bean_that_fits_nowhere():
    player = seat(hand="soy red red", first="2 red", second="2 blue")
    position = reach("", player, rules="bohnanza", exhausted=2, deck_size=20)
    advice = advise(position, None, None, about="planting")
    assert advice["decided"]
    assert advice["options"][0]["do"] == "harvest second, plant soy second"


@pytest.mark.parametrize(
    ("player", "keys", "ways"),
    [
        (seat(hand="red"), {}, {"plant red first"}),
        (seat(hand="red", first="1 red"), {"planted": 1}, {
            "nothing", "plant red first", "harvest first, plant red first"}),
        (seat(hand="red", first="1 red", second="1 soy"), {}, {
            "plant red first", "harvest first, plant red first",
            "harvest second, plant red first"}),
        (seat("2 General Store", aside="red soy"), {"phase": 3}, {
            f"plant {bean} {place}" for bean in ("red", "soy") for place in ("first", "store")}),
        (seat("3 Saloon", hand="red", first="1 soy"), {}, {
            "plant red second", "plant red first as stew", "harvest first, plant red first"}),
    ],
)  # fmt: skip
def test_the_ways_to_plant(player, keys, ways):
    assert shares(advise(reach("", player, **keys), None, 1, about="planting")).keys() == ways


def test_the_scores_hold_the_handicap():
    position = reach("final harvest", seat(locked=2), settings=["game.handicap=[1.5,0,0]"])
    assert advise(position, 1, 2)["options"][-1]["score"].value == 3.5


def test_a_field_is_not_cleared_just_before_it_grows():
    player = seat(aside="garden", first="2 red", second="2 garden")
    position = reach("", player, rules="bohnanza", exhausted=3, phase=3)
    options = advise(position, 1, 2, about="harvesting")["options"]
    scores = {each["do"]: each["score"].value for each in options}
    assert scores == {"nothing": 4, "harvest first": 4, "harvest second": 3}


def test_a_trade_is_weighed_on_deals_in_which_the_partner_holds_the_card():
    seats = seat(hand="blue blue", first="2 garden", locked=3), {"hand_size": 3, "locked": 5}
    position = reach(
        "", *seats, rules="bohnanza", exhausted=3, phase=2, settings=["trading.max_deals=0"]
    )
    advice = advise(
        position, 1, 30, about="trading", trades=["with seat 2 give 2 blue take garden"]
    )
    assert shares(advice) == {"trade 2 give 2 blue take garden": 1, "nothing": 0}
    assert advice["decided"]
    assert advice["options"][0]["win_share_change"].value == 1


@pytest.mark.parametrize("active", [1, 2])
@pytest.mark.parametrize("offer", ["give blue take garden", "give chili, blue for garden"])
def test_a_trade_that_is_turned_down_is_not_made_a_moment_later(active, offer):
    """Both want it. Two gardens pay 2 thalers and three pay 3, and the game ends with this turn."""
    mine = seat(hand="blue chili" if "chili" in offer else "blue", first="2 garden")
    theirs = {"hand_size": 1, "fields": {"first": "3 blue", "second": "2 chili"}}
    settings = ["trading.gifts=false"]
    position = reach(
        "", mine, theirs, rules="bohnanza", exhausted=3, phase=2, active=active, settings=settings
    )
    smaller = ["2 give blue take garden", "2 give chili take garden"] * ("chili" in offer)
    options = advise(position, 1, 2, about="trading", trades=[f"2 {offer}", *smaller])["options"]
    scores = {each["do"]: each["score"].value for each in options}
    assert scores.pop("nothing") == 2
    assert set(scores.values()) == {3}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--trade", "2 give 3 blue"], "seat 1 has only 2 blue cards left"),
        (["--trade", "2 give garden"], "seat 1 has no garden card"),
        (["--trade", "2 take 6 garden"], "too few cards in its hand: only 5."),
        (["--trade", "3 take 2 red", "--set", "beans.red.count=4"], "all others are in sight"),
        (["--trade", "give blue"], "name the partner"),
        (["--trade", "1 give blue"], "not the advised one"),
        (["--trade", "2 give blue", "--about", "buying"], "leave out --about"),
        (["--about", "planting"], 'Add "next"'),
        (["--about", "weeding"], "planting"),
        (["--seat", 2], "name all its cards"),
        (["--jobs", 0], "jobs"),
    ],
)
def test_questions_that_cannot_be_answered(highbohn, words, cause):
    outcome = highbohn("position", AT_THE_TABLE, "--advise", "--strategy", "balanced", *words)
    assert outcome.status == 2
    assert cause in outcome.err


def test_unknown_cards_and_threads_do_not_change_the_advice():
    seats = [seat(hand="blue blue red", first="2 red"), {"hand_size": 4}, {"hand_size": 2}]
    keys = {"seats": seats, "phase": 2, "exhausted": 2, "deck_size": 9}
    written = validate(PositionFile, keys, "test")
    one, other = (play_through(written, rule_set("highbohn"), seed) for seed in (1, 2))
    assert list(one.table.discard) != list(other.table.discard)
    asked = {"about": "trading", "trades": ["2 give 2 blue take red", "3 take soy"]}
    assert advise(one, 1, 25, **asked) == advise(other, 1, 25, jobs=3, **asked)


def test_guesses_keep_every_card_and_deal_the_unknown_discards_too():
    position = reach("", seat(hand="red"), {"hand_size": 3}, deck_size=9, discard={"blue": 20})
    red, blue = map(position.notation.bean, ("red", "blue"))
    guesses, places, discards = Guesses(position, position.seat(1), {1: [Pick(red)]}), set(), set()
    for key in range(30):
        guesses(game := copy_of(position.game), key)
        table, hand = game.table, list(game.players[1].hand.cards)[:3]
        hidden = [red, *hand, *list(game.deck)[:9]]
        for bean in range(table.rules.kinds):
            assert table.unseen[bean] == hidden.count(bean)
            assert table.unseen[bean] + table.discard[bean] == table.rules.beans[bean].count
        assert table.discard[blue] == 20
        places.add(hand.index(red))
        discards.add(tuple(table.discard))
    assert places == {0, 1, 2}
    assert len(discards) > 20


def test_a_race_drops_bad_moves_early_and_its_intervals_hold():
    chances, chance = {"a": 0.30, "b": 0.30, "c": 0.28, "d": 0.02}, np.random.default_rng(1)

    def play(moves, deals):
        wins = [(chance.random(len(deals)) < chances[move]) * 60 for move in moves]
        return [Outcomes(np.column_stack([row // 20, row // 10, row]), 4) for row in wins]

    heats = list(growing_heats(4, 2000))
    races = [Ranking(list(chances), play, heats, 2000, any_look=True) for _ in range(100)]
    assert all(sum(map(len, race.outcomes.values())) <= 2000 for race in races)
    assert np.mean([len(race.outcomes["d"]) for race in races]) < 200
    assert sum("a" not in race.contenders for race in races) <= 5
    gaps = [(race.outcomes["a"] - race.outcomes["b"]).win_change(any_look=True) for race in races]
    assert sum(0 not in gap for gap in gaps) <= 5


def test_a_sparse_position_is_warned_of(highbohn):
    Path("late.toml").write_text("exhausted = 2\n[[seats]]\nhand = ['red']\nlocked = 9")
    flags = "--advise", "--games", 1, "--strategy", "balanced", "--json"
    outcome = highbohn("position", "late.toml", *flags)
    for gap in "has no discards", "No hand is given for seats 2 and 3", "no fields or thalers":
        assert gap in outcome.err
    assert len(outcome.json["advice"]["warnings"]) == 3
    for example in EXAMPLE, AT_THE_TABLE:
        assert highbohn("position", example, *flags).json["advice"]["warnings"] == []
