"""The state that effects and seat rules add to a position."""

import json
from pathlib import Path

import pytest

from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.games import table_job
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.table.steps import Stepper
from tests.game.positions.setups import after, first_seat, refusal, rule_set, seat

FRONTIER = str(Path(__file__).parents[3] / "configs" / "rules" / "frontier.toml")
TWICE = ["buildings.1 Bank.effects=[{when=harvest,do=score,amount=3,limit=2}]"]
EQUAL = ["game.equal_turns=true"]
SEAT_RULES = (*EQUAL, "game.draw_by=everyone", "game.draw=1", "game.handicap=[0,0.5,1,-1.5]")


def test_points_and_uses_go_on_from_the_file():
    owner = seat("1 Bank", first="2 red", second="2 soy") | {"extra": 3, "used": {"1 bank": 1}}
    reached = first_seat("1 harvest first; 1 harvest second", owner, settings=TWICE)
    assert (reached["extra"], reached["used"], reached["score"]) == (6, {"1 Bank": 2}, 9)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"used": {"1 Bank": 3}}, "seats.1.used: the 1 Bank is used 0 to 2 times, not 3."),
        ({"used": {"1 Bank": [1, 1]}}, "has 1 effect with a limit"),
        ({"used": {"2 Bank": 1}}, "has no 2 Bank whose effect has a limit"),
        ({"used": {"1 Bank": 1, "1 bank": 1}}, "given twice"),
        ({"handicap": 1.5}, "its handicap is 0, not 1.5"),
    ],
)
def test_impossible_seats(keys, message):
    assert message in refusal("", seat("1 Bank") | keys, settings=TWICE)


@pytest.mark.parametrize(
    ("keys", "settings", "message"),
    [
        ({"final_round": True, "exhausted": 1}, [], "only game.equal_turns"),
        ({"final_round": True}, EQUAL, "it follows an exhaustion"),
        ({"final_round": False, "exhausted": 3}, EQUAL, "it begins at exhaustion 3"),
        ({"deck": [], "exhausted": 1}, EQUAL, "empty only in the final round"),
        ({"for_sale": ["1 Bank"]}, [], "the 1 Bank is owned, sold out or closed"),
    ],
)
def test_impossible_tables(keys, settings, message):
    assert message in refusal("", seat("1 Bank"), settings=settings, **keys)


def test_the_final_round_ends_with_the_last_seat():
    keys = {"settings": EQUAL, "phase": 4, "exhausted": 2, "deck": ["red"]}
    going_on = after("next", active=2, **keys)
    assert (going_on["over"], going_on["final_round"], going_on["active"]) == (False, True, 3)
    assert len(going_on["seats"][1]["hand"]) == 3
    assert after("next", active=3, **keys)["over"]


def test_everyone_draws_and_a_bank_orders_its_own_cards():
    keys = {"settings": ["game.draw_by=everyone", "game.draw=2"], "phase": 4, "active": 2}
    deck = ["red", "red", "soy", "soy", "blue", "green", "chili"]
    table = after("next; 1 order green, blue", seat("3 Bank"), deck=deck, **keys)
    assert [each["hand"] for each in table["seats"]] == [["green", "blue"], deck[:2], deck[2:4]]


def test_the_order_of_purchase_is_kept_where_it_decides():
    settings = ["buildings.1 Bank.ability={kind=plant_limit,cards=4}"]
    for cards in ["3 Farm", "1 Bank"], ["1 Bank", "3 Farm"]:
        assert first_seat("", seat(*cards), settings=settings)["buildings"] == cards


def test_the_tables_of_real_games_load_again_from_their_json(highbohn):
    players = [load_strategy(name) for name in ("random", "balanced")]
    games = Stepper(table_job(TableRules(rule_set(FRONTIER, SEAT_RULES), 4), 1, players))
    tables = [table for number in (1, 2, 3) for table in games.record(number).tables[-12:-2:2]]
    assert any(table["final_round"] for table in tables)
    assert any(each["extra"] and each["used"] for table in tables for each in table["seats"])
    flags = "--rules", FRONTIER, *(f"--set={setting}" for setting in SEAT_RULES), "--json"
    for table in tables:
        table |= {"format": 1, "seed": 0, "phase": 1}
        Path("table.json").write_text(json.dumps(table))
        del table["rules"]  # a view has their name, and the output their file
        assert highbohn("position", "table.json", *flags).json.items() >= table.items()


@pytest.mark.parametrize(
    ("text", "message"), [('{"over": true}', "game is over"), ('{"phase": ', "not valid JSON")]
)
def test_json_that_is_no_position(highbohn, text, message):
    Path("table.json").write_text(text)
    outcome = highbohn("position", "table.json")
    assert outcome.status == 2
    assert message in outcome.err
