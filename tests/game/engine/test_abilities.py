"""Each card's ability, and the rulings for where cards meet."""

import pytest

from tests.game.positions.setups import after, first_seat, refusal, seat

KINDS = ["cognac", "blue", "chili", "stink", "green", "soy", "black-eyed", "red", "garden"]
DECK = ["red", "soy", "blue", "chili"]


def stew(size):
    return "stew: " + ", ".join(KINDS[:size])


def harvested(*buildings, first, **keys):
    return first_seat("1 harvest first", seat(*buildings, first=first), **keys)


@pytest.mark.parametrize(
    ("card", "bean", "pays"),
    [
        ("3 Gold mine", "garden", "1233"),
        ("3 Blacksmith", "chili", "00112344"),
        ("2 Jail", "blue", "0011223344"),
        ("3 Jail", "blue", "00022334455"),
        ("4 Distillery", "cognac", "001122344"),
    ],
)
def test_beanometers_on_buildings(card, bean, pays):
    sizes = range(1, len(pays) + 1)
    assert "".join(str(harvested(card, first=f"{n} {bean}")["cash"]) for n in sizes) == pays


def test_an_ability_serves_only_its_owner():
    assert first_seat("1 harvest first", seat(first="4 blue"), seat("3 Jail"))["cash"] == 1


def test_2_gold_mine():
    assert first_seat("1 buy third field", seat("2 Gold mine", thalers={"red": 1}))["cash"] == 0


def test_3_gold_mine_lifts_the_protection_of_garden_beans_only():
    player = seat("3 Gold mine", first="1 garden", second="2 blue", third="1 red")
    assert first_seat("1 harvest first", player)["cash"] == 1
    assert "protection" in refusal("1 harvest third", player)


def test_4_gold_mine_is_an_ordinary_field_besides_the_third():
    player = seat("4 Gold mine", "3 Saloon", hand="red soy", thalers={"blue": 3})
    fields = first_seat("1 buy third field; 1 plant mine; 1 plant mine", player)["fields"]
    assert fields == {"first": "", "second": "", "third": "", "mine": "stew: soy, red"}
    assert "only one field" in refusal(
        "1 plant mine", seat("4 Gold mine", hand="red", first="1 red")
    )


@pytest.mark.parametrize(("price", "every"), [(2, 8), (3, 6), (4, 5)])
def test_tipis_count_full_steps_of_cash_locked_or_not_with_no_discards(price, every):
    for cash, extra in (every - 1, 0), (every, 1), (2 * every - 1, 1), (2 * every, 2):
        table = after("end", seat(f"{price} Tipi", thalers={"blue": cash - 2}, locked=2))
        assert (table["seats"][0]["score"], table["discard"]) == (cash + extra + price, {})


def test_2_bank():
    assert after("1 bury", seat("2 Bank"), deck=DECK)["deck"] == ["soy", "blue", "chili", "red"]
    last_card = after("1 bury", seat("2 Bank"), deck=["red"])
    assert (last_card["deck"], last_card["exhausted"]) == (["red"], 0)


def test_3_bank():
    player, keys = seat("3 Bank", hand="green"), {"deck": DECK, "phase": 3}
    hand = first_seat("next; 1 order blue, red, soy", player, **keys)["hand"]
    assert hand == ["green", "blue", "red", "soy"]
    assert "just drawn" in refusal("next; 1 order green, red, soy", player, **keys)
    assert "straight after" in refusal("next; next; 1 order blue, red, soy", player, **keys)
    assert "3 Bank" in refusal("next; 1 order blue, red, soy", **keys)


def test_4_bank():
    player = seat("4 Bank", hand="red soy blue")
    assert first_seat("1 move 3 to 1", player)["hand"] == ["blue", "red", "soy"]
    assert first_seat("1 move 1 to 3", player)["hand"] == ["soy", "blue", "red"]
    assert "no card" in refusal("1 move 4 to 1", player)


@pytest.mark.parametrize(("card", "move"), [("2 Bank", "1 bury"), ("4 Bank", "1 move 2 to 1")])
def test_a_bank_acts_once_just_before_its_owners_turn(card, move):
    player = seat(card, hand="red soy blue")
    assert "once a turn" in refusal(f"{move}; {move}", player)
    assert "just before" in refusal(f"1 plant first; {move}", player)
    assert "just before" in refusal(move, player, active=2)
    assert card in refusal(move, seat(hand="red soy"))


@pytest.mark.parametrize("host", KINDS[:5])
def test_2_farm_lets_soy_join_the_common_kinds_and_both_keep_growing(host):
    player = seat("2 Farm", hand=f"soy {host}", first=f"1 {host}")
    assert (
        first_seat("1 plant first; 1 plant first", player)["fields"]["first"] == f"2 {host} + 1 soy"
    )


@pytest.mark.parametrize(("field", "bean"), [("1 black-eyed", "soy"), ("1 soy", "green")])
def test_2_farm_has_no_rare_hosts_and_a_soy_field_stays_plain(field, bean):
    assert "one kind" in refusal("1 plant first", seat("2 Farm", hand=bean, first=field))


def test_soy_on_a_host_does_not_count_as_growing_soy():
    player = seat("2 Farm", hand="soy soy", first="1 blue + 1 soy", second="1 green", third="")
    fields = first_seat("1 plant third; 1 plant second", player)["fields"]
    assert fields == {"first": "1 blue + 1 soy", "second": "1 green + 1 soy", "third": "1 soy"}


def test_r7_a_mixed_field_pays_in_host_cards_first_or_else_in_soy():
    assert harvested("2 Farm", first="4 green + 2 soy")["thalers"] == {"green": 3}
    assert harvested("2 Farm", first="1 green + 5 soy")["thalers"] == {"green": 1, "soy": 2}
    soy_first = harvested(
        "2 Farm", first="4 green + 2 soy", settings=["rulings.mixed_field_pays=guest"]
    )
    assert soy_first["thalers"] == {"green": 1, "soy": 2}


def test_soy_on_a_lone_host_makes_a_mixed_field_or_a_stew_until_the_harvest():
    player = seat("2 Farm", "3 Saloon", hand="soy red", first="1 blue")
    assert first_seat("1 plant first", player)["fields"]["first"] == "1 blue + 1 soy"
    assert first_seat("1 plant first as stew", player)["fields"]["first"] == "stew: blue, soy"
    assert "one kind" in refusal("1 plant first; 1 plant first", player)
    assert "no kind twice" in refusal(
        "1 plant first", seat("2 Farm", "3 Saloon", hand="soy", first="stew: blue, soy")
    )


def test_3_farm():
    player = seat("3 Farm", hand="red red red red")
    assert first_seat("1 plant first;" * 3, player)["fields"]["first"] == "3 red"
    assert "at most 3" in refusal("1 plant first;" * 3 + "1 plant first", player)
    assert "must plant" in refusal("next", player)


def test_4_farm_raises_exactly_four_thalers():
    assert [harvested("4 Farm", first=f"{n} red")["cash"] for n in (4, 5)] == [3, 5]
    assert [harvested("4 Farm", "3 Jail", first=f"{n} blue")["cash"] for n in (8, 10)] == [5, 5]


@pytest.mark.parametrize(
    ("card", "field", "bean"),
    [("2 Saloon", "saloon", "green"), ("2 Blacksmith", "blacksmith", "chili")],
)
def test_fields_for_one_bean(card, field, bean):
    player = seat(card, hand=f"{bean} {bean}")
    for moves in f"1 plant {field}; 1 plant first", f"1 plant first; 1 plant {field}":
        assert first_seat(moves, player)["fields"] == {
            "first": f"1 {bean}",
            "second": "",
            field: f"1 {bean}",
        }
    assert "only one field" in refusal("1 plant first; 1 plant second", player)
    assert "own kind" in refusal(
        f"1 plant {field}", seat(card, "2 Farm", hand="soy", **{field: f"1 {bean}"})
    )


def test_the_blacksmiths_field_takes_no_stew():
    player = seat("2 Blacksmith", "3 Saloon", hand="red", blacksmith="1 chili")
    assert "own kind" in refusal("1 plant blacksmith", player)


@pytest.mark.parametrize(("card", "pays"), [("3 Saloon", "01112344"), ("4 Saloon", "01123455")])
def test_stews_pay_locked_thalers(card, pays):
    seats = [harvested(card, first=stew(size)) for size in range(2, 10)]
    assert "".join(str(each["locked"]) for each in seats) == pays
    assert not any(each["thalers"] for each in seats)


def test_the_commonest_kinds_of_a_stew_become_its_thalers():
    table = after("1 harvest first", seat("3 Saloon", first="stew: red, blue, soy"))
    assert table["discard"] == {"soy": 1, "red": 1}


def test_locked_thalers_buy_nothing():
    player = seat("4 Saloon", first=stew(8))
    for item in "1 Jail", "third field":
        assert "spendable" in refusal(f"1 harvest first; 1 buy {item}", player)


def test_a_stew_starts_from_any_lone_bean_on_any_number_of_fields():
    player = seat(hand="soy soy", first="1 red", second="1 blue", thalers={"green": 3})
    fields = first_seat("1 buy 3 Saloon; 1 plant first; 1 plant second", player)["fields"]
    assert fields == {"first": "stew: soy, red", "second": "stew: blue, soy"}
    assert "one kind" in refusal("1 plant first", seat("3 Saloon", hand="soy", first="2 red"))


def test_a_stews_beans_do_not_count_as_growing():
    player = seat("3 Saloon", hand="blue", first="stew: blue, red")
    assert first_seat("1 plant second", player)["fields"]["second"] == "1 blue"


def test_a_kind_that_grows_elsewhere_may_join_a_lone_bean_but_not_an_empty_field():
    player = seat("3 Saloon", hand="blue", first="2 blue", second="1 red", third="")
    assert first_seat("1 plant second", player)["fields"]["second"] == "stew: blue, red"
    assert "only one field" in refusal("1 plant third", player)


@pytest.mark.parametrize("room", [1, 2, 3])
def test_general_stores_hold_beans_which_score_nothing(room):
    player, fill = seat(f"{room + 1} General Store", aside="red " * 4), "1 plant red store;" * room
    keeper = first_seat(fill + "end", player, phase=3)
    assert (keeper["store"], keeper["score"]) == (["red"] * room, room + 1)
    assert "room" in refusal(fill + "1 plant red store", player, phase=3)


def test_storing_counts_as_planting_and_needs_a_store():
    assert after("1 plant store; next", seat("2 General Store", hand="red"))["phase"] == 2
    assert "General Store" in refusal("1 plant store", seat("1 General Store", hand="red"))


def test_a_stored_bean_leaves_only_by_a_deal_and_must_then_be_planted():
    seats, deal = (
        (seat("3 General Store"), seat("2 General Store", store="red")),
        "2 trade 1 give red; next;",
    )
    assert first_seat(deal + "1 plant red first", *seats, phase=2)["fields"]["first"] == "1 red"
    assert "not stored again" in refusal(deal + "1 plant red store", *seats, phase=2)
    assert "not set aside" in refusal("2 plant red first", *seats, phase=3)


def test_4_blacksmith():
    player = seat("4 Blacksmith", first="1 red", second="2 blue")
    assert after("1 harvest first", player)["discard"] == {"red": 1}


@pytest.mark.parametrize("move", ["1 harvest first", "end"])
@pytest.mark.parametrize(
    ("field", "toll"), [("4 blue", 1), ("3 blue", 0), ("4 chili", 0), (stew(4), 0)]
)
def test_4_jail_takes_a_discarded_card_of_each_paying_blue_field(move, field, toll):
    table = after(move, seat("3 Saloon", first=field), seat("4 Jail"))
    assert table["seats"][1]["thalers"] == ({"blue": 1} if toll else {})
    assert table["seats"][0]["cash"] == (field != "3 blue")


def test_4_jail_takes_from_its_owners_harvest_too():
    assert harvested("4 Jail", first="4 blue")["thalers"] == {"blue": 2}


def test_r7_the_harvester_is_paid_before_the_4_jail():
    table = after("1 harvest first", seat("2 Farm", first="1 blue + 3 soy"), seat("4 Jail"))
    assert [each["thalers"] for each in table["seats"]] == [{"blue": 1}, {"soy": 1}, {}]


def test_2_distillery_gives_the_others_one_chance_in_order_and_then_closes_the_type():
    seats = [
        seat(thalers={"cognac": 2, "soy": 1}),
        seat(first="4 soy"),
        seat(thalers={"soy": 3}),
        seat(),
    ]
    named = "1 buy 2 Distillery naming Farm;"
    table = after(named + "2 harvest first; 2 buy 2 Farm; 3 buy 3 Farm", *seats)
    assert [each["buildings"] for each in table["seats"][1:3]] == [["2 Farm"], ["3 Farm"]]
    assert not [card for card in table["for_sale"] if "Farm" in card]
    assert "one chance" in refusal(named + "1 buy 1 Farm", *seats)
    assert "not for sale" in refusal(named + "next; 3 buy 3 Farm", *seats)
    seats[1] = seat(thalers={"soy": 2})
    assert "one chance" in refusal(named + "3 buy 3 Farm; 2 buy 2 Farm", *seats)
    assert "names a type" in refusal("1 buy 2 Distillery", *seats)


def test_2_distillery_reopens_the_last_buying_round_for_its_type():
    seats = seat(first="2 soy"), seat(first="7 cognac")
    moves = "final harvest; 2 buy 2 Distillery naming Farm; 1 buy 1 Farm; end"
    assert first_seat(moves, *seats)["buildings"] == ["1 Farm"]


@pytest.mark.parametrize("move", ["1 harvest first", "end"])
@pytest.mark.parametrize(("size", "locked"), [(7, [4, 1, 0]), (3, [0, 1, 0]), (2, [0, 0, 0])])
def test_3_distillery_takes_one_thaler_of_a_stews_yield(move, size, locked):
    table = after(move, seat("4 Saloon", "4 Farm", first=stew(size)), seat("3 Distillery"))
    assert [each["locked"] for each in table["seats"]] == locked


def test_a_mixed_field_takes_no_second_kind_of_guest():
    player = seat("2 Farm", first="2 blue + 1 soy", hand="blue red", thalers={"black-eyed": 1})
    settings = ["buildings.1 Bank.ability={kind=guest,bean=red,cards=14}"]
    moves = "1 buy 1 Bank; 1 plant first; 1 plant first"
    assert "one kind" in refusal(moves, player, settings=settings)
