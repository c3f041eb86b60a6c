"""Position files: their defaults, their notation and what cannot be."""

import json
from pathlib import Path

import pytest
import tomli_w

from highbohn_sim.errors import InputError
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.games import table_job
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.table.steps import Stepper
from tests.game.positions.setups import after, first_seat, refusal, rule_set, seat

EXAMPLES = Path(__file__).parents[3] / "configs" / "positions"


@pytest.fixture
def position(highbohn):
    def run(text, *options, encoding="utf-8"):
        Path("table.toml").write_text(text, encoding=encoding)
        return highbohn("position", "table.toml", *options)

    return run


def test_every_key_is_optional(position):
    table = position("", "--json").json
    assert [table[key] for key in ("rules", "players", "active", "phase", "exhausted")] == [
        "highbohn",
        3,
        1,
        1,
        0,
    ]
    assert (len(table["deck"]), table["discard"], table["over"], table["winners"]) == (
        104,
        {},
        False,
        [],
    )
    assert position("[[seats]]\n" * 5, "--json").json["players"] == 5


def test_the_examples(highbohn):
    turn = highbohn("position", EXAMPLES / "jail-and-farm.toml", "--json").json
    assert turn["seats"][0]["fields"] == {"first": "1 blue", "second": "4 green + 2 soy"}
    scoring = highbohn("position", EXAMPLES / "final-scoring.toml")
    assert "Seat 1 wins." in scoring.out
    assert "seat 1: 18, seat 2: 17" in scoring.out
    assert max(map(len, scoring.out.splitlines())) <= 80


def test_cards_not_named_are_the_deck_or_else_the_discards():
    player = seat(hand="blue", first="3 blue", thalers={"blue": 2}, locked=4)
    assert after("", player, rules="highbohn")["deck"].count("blue") == 10
    assert after("", player, rules="highbohn", deck=["blue"])["discard"]["blue"] == 9
    some = after("", player, rules="highbohn", discard={"blue": 6})
    assert (some["deck"].count("blue"), some["discard"]) == (4, {"blue": 6})


def test_sizes_stand_for_the_cards_that_nobody_can_name(position):
    text = "deck_size = 30\n[[seats]]\nhand = ['red']\nhand_size = 4\n[[seats]]\nhand_size = 5"
    table, lines = position(text, "--json").json, position(text).out
    assert [len(each["hand"]) for each in table["seats"]] == [4, 5, 0]
    assert (len(table["deck"]), sum(table["discard"].values())) == (30, 104 - 30 - 9)
    assert position(text.replace("_size = 30", " = 30").replace("_size = 5", " = 5")).out == lines
    assert "red, 3 unknown" in lines
    assert "Discards   65 unknown" in lines
    player = {"hand": ["red"], "hand_size": 4}
    assert "is unknown" in refusal("1 plant first; 1 plant second", player)
    assert "among those that are known" in refusal("1 trade 2 give blue", player, phase=2)


def test_the_seed_decides_the_shuffle(position):
    decks = [position("", "--json", "--seed", seed).json["deck"] for seed in (1, 1, 2)]
    assert decks[0] == decks[1] != decks[2]


def test_the_tables_of_real_games_read_back_as_they_are_printed():
    players = [load_strategy(name) for name in ("random", "stewer", "farmer", "balanced")]
    games = Stepper(table_job(TableRules(rule_set("cognac"), 4), 1, players))
    for number in 1, 2, 3:
        for table in games.record(number).tables[:-2:3]:
            keys = {key: table[key] for key in ("active", "exhausted", "deck")}
            again = after("", *json.loads(json.dumps(table["seats"])), **keys)
            assert (again["seats"], again["deck"]) == (table["seats"], table["deck"])


def test_cards_set_aside_read_back_too(position):
    seats = seat(), seat("2 General Store", store="red", hand="red")
    traded = after("2 trade 1 give 2 red", *seats, phase=2, rules="highbohn")["seats"]
    assert traded[0]["aside"] == ["red from store", "red"]
    assert position(tomli_w.dumps({"phase": 2, "seats": traded}), "--json").json["seats"] == traded


@pytest.mark.parametrize(
    ("give", "hand", "store", "turned_up"),
    [
        ("red", ["red", "soy", "red"], ["red"], []),
        ("2 red", ["red", "soy", "red"], [], []),
        ("red, red, red", ["soy", "red"], [], []),
        ("red from store", ["red", "soy", "red"], [], ["red"]),
        ("red from hand", ["soy", "red"], ["red"], ["red"]),
        ("red from place 3", ["red", "soy"], ["red"], ["red"]),
    ],
)
def test_where_a_traded_card_comes_from(give, hand, store, turned_up):
    player = seat("2 General Store", hand="red soy red", store="red")
    table = after(f"1 trade 2 give {give}", player, phase=2, turned_up=["red"])
    giver = table["seats"][0]
    assert (giver["hand"], giver["store"], table["turned_up"]) == (hand, store, turned_up)


def test_names_in_any_case_and_spacing():
    player = seat("4 goldmine", aside="BLACK_EYED", Mine="2 Black Eyed beans", thalers={"Red": 1})
    done = first_seat("1  PLANT Black Eyed Gold Mine; 1 Buy 1 Indian tipi; Next", player, phase=3)
    assert (done["fields"]["mine"], done["buildings"]) == (
        "3 black-eyed",
        ["4 Gold mine", "1 Tipi"],
    )


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_windows_saves_them(position, encoding):
    text = (EXAMPLES / "jail-and-farm.toml").read_text()
    assert position("# Größe\r\n" + text, encoding=encoding).out == position(text).out != ""


def test_rules_come_from_beside_the_file_or_from_the_options(highbohn):
    Path("cases").mkdir()
    Path("cases/cheap.toml").write_text("third_field.from_start = true")
    Path("cases/table.toml").write_text('rules = "cheap.toml"')

    def fields(*options):
        return len(
            highbohn("position", "cases/table.toml", "--json", *options).json["seats"][0]["fields"]
        )

    assert (
        fields(),
        fields("--rules", "cognac"),
        fields("--set", "third_field.from_start=false"),
    ) == (3, 2, 2)


@pytest.mark.parametrize("flags", [(), ("--rules", "cases/cognac.toml")])
def test_the_json_carries_its_rules_to_another_folder(highbohn, monkeypatch, flags):
    Path("cases").mkdir()
    Path("cases/cognac.toml").write_text("third_field.from_start = true")
    Path("cases/table.toml").write_text('rules = "cognac.toml"\nset = ["beans.blue.count=19"]')
    printed = highbohn("position", "cases/table.toml", *flags, "--set=beans.red.count=9", "--json")
    assert printed.json["set"] == ["beans.blue.count=19", "beans.red.count=9"]
    assert len(printed.json["seats"][0]["fields"]) == 3
    assert str(Path.cwd()) not in printed.out
    Path("far/away").mkdir(parents=True)
    monkeypatch.chdir("far/away")
    Path("saved.json").write_text(printed.out)
    assert highbohn("position", "saved.json", "--json").json == printed.json


def test_a_file_may_be_named_from_the_home_folder(highbohn, monkeypatch):
    Path("home").mkdir()
    Path("home/table.toml").write_text("players = 5")
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(Path("home").absolute()))
    assert highbohn("position", "~/table.toml", "--json").json["players"] == 5


@pytest.mark.parametrize(
    ("seats", "keys", "cause"),
    [
        (
            [seat(first="5 red", hand="red red", thalers={"red": 2})],
            {},
            "too many red cards.*only 8",
        ),
        ([seat(first="8 red")], {"deck": ["red"]}, "deck: too many red"),
        ([seat("2 Farm"), seat("2 Farm")], {}, r"seats\.2.buildings: seat 1 owns the 2 Farm too"),
        ([seat("2 Farm", "3 Farm")], {}, "one card of a type"),
        ([seat("1 Farm"), seat("2 Farm"), seat("3 Farm")], {}, "only 2 of a type"),
        ([seat(first="1 red", second="1 red")], {}, "fields.second: .*only one field"),
        ([seat(first="3 green + 1 soy")], {}, "one kind of bean"),
        ([seat("3 Saloon", first="1 green + 1 red")], {}, "one kind of bean"),
        ([seat(first="stew: red, blue")], {}, "needs a stew Saloon"),
        ([seat("3 Saloon", first="stew: red, red")], {}, "no kind twice"),
        ([seat("3 Saloon", first="stew: red")], {}, "at least two"),
        ([seat(mine="")], {}, "lacks the building"),
        ([seat("2 Saloon", saloon="1 red")], {}, "own kind"),
        ([seat(first="", First="")], {}, "given twice"),
        ([seat(first="0 red")], {}, "no cards"),
        ([seat(first="999999999 red")], {}, "more cards than any game"),
        ([seat(frist="")], {}, 'Did you mean "first"'),
        ([seat("2 General Store", store="red red")], {}, "room"),
        ([seat(hand="bleu")], {}, 'Did you mean "blue"'),
        ([seat(thalers={"red": 1, "Red": 1})], {}, "given twice"),
        ([seat(thalers={"red": -1})], {}, "at least 0"),
        ([seat(locked=127)], {}, "too few cards"),
        ([seat(aside="red")], {}, "only in phases 2 and 3"),
        ([seat() | {"score": 3}], {}, "score is 0, not 3"),
        ([seat()] * 4, {"players": 3}, "4 are listed for 3"),
        ([seat()] * 6, {}, "6 are listed"),
        ([], {"active": 4}, "no seat 4"),
        ([], {"turned_up": ["red"]}, "only in phase 2"),
        ([], {"turned_up": ["red"] * 3, "phase": 2}, "only 2"),
        ([], {"planted": 3}, "at most 2"),
        ([], {"exhausted": 4}, "ends at exhaustion 3"),
        ([], {"exhausted": 3, "deck": ["red"]}, "none after the final"),
        ([], {"deck": []}, "empty only after"),
        ([], {"deck": ["red"], "discard": {"red": 1}}, "124 cards are nowhere"),
        ([{"hand": ["red"] * 2, "hand_size": 1}], {}, "hand_size: it is 1, but 2 of its cards"),
        ([{"hand_size": 6}], {"deck_size": 121}, "deck_size: too few cards are left: at most 120"),
        ([], {"turn": 5}, "turn 5 is seat 2's"),
        ([], {"deck_size": 9, "full_deck": 8}, "full_deck: it was 9 to"),
        ([], {"drawer": 1}, "in phase 4"),
        ([], {"drawer": 2, "phase": 4}, "only the active seat draws"),
        ([], {"last_chance": [2]}, "name the type"),
        ([seat(first="1 red")], {"last_round": [1]}, "all fields are empty"),
        ([], {"dekc": []}, 'Did you mean "deck"'),
    ],
)
def test_impossible_positions(seats, keys, cause):
    with pytest.raises(InputError, match=cause):
        after("", *seats, **keys)


@pytest.mark.parametrize(
    ("move", "mend"),
    [
        ("nxt", 'Did you mean "next"'),
        ("harvest first", "start the move with the seat"),
        ("1 harvset first", 'Did you mean "harvest"'),
        ("1 harvest", "1 harvest first"),
        ("9 harvest first", "no seat 9"),
        ("1 trade 2 red", "1 trade 2 give"),
        ("1 trade 2", "at least one card"),
        ("1 buy 1 Jail naming Farm", "names a type"),
        ("1 buy 1 Jail paying blue", "own bean"),
    ],
)
def test_moves_that_cannot_be_read(move, mend):
    assert mend in refusal(move, seat(thalers={"blue": 1}), phase=2)


def test_an_illegal_move_exits_with_2_and_is_quoted_with_its_rule(position):
    outcome = position(
        tomli_w.dumps(
            {"moves": ["1 harvest first"], "seats": [seat(first="1 red", second="2 soy")]}
        )
    )
    assert (outcome.status, outcome.out) == (2, "")
    assert 'table.toml: move 1, "1 harvest first", is refused: protection' in outcome.err
