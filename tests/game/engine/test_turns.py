"""The four phases, trading and the deck."""

import pytest

from tests.game.positions.setups import after, first_seat, refusal, seat

DECK = ["red", "soy", "blue", "chili", "green", "stink", "garden"]
TRADING = {"phase": 2, "turned_up": ["red", "soy"]}


def test_the_front_card_must_be_planted():
    assert "must plant the front card" in refusal("next", seat(hand="red"))
    assert "front card" in refusal("1 plant soy first", seat(hand="red soy"))


def test_the_second_card_is_optional_and_a_third_is_not_allowed():
    player = seat(hand="red soy soy")
    assert first_seat("1 plant first; next", player)["hand"] == ["soy", "soy"]
    assert first_seat("1 plant first; 1 plant second; next", player)["hand"] == ["soy"]
    assert "at most 2" in refusal("1 plant first; 1 plant second; 1 plant second", player)


def test_an_empty_hand_skips_the_planting():
    assert after("next", deck=DECK)["turned_up"] == ["red", "soy"]
    assert "hand is empty" in refusal("1 plant first")


def test_only_the_active_player_plants_from_the_hand():
    assert "only the active player" in refusal("2 plant first", seat(), seat(hand="red"))


def test_nobody_plants_while_trading():
    assert "phases 1 and 3" in refusal("1 plant red first", **TRADING)


def test_three_cards_join_the_back_of_the_hand_and_play_passes_clockwise():
    table = after("next", seat(), seat(), seat(hand="garden"), active=3, phase=3, deck=DECK)
    assert table["seats"][2]["hand"] == ["garden", "red", "soy", "blue"]
    assert (table["active"], table["phase"]) == (1, 1)


def test_nobody_can_turn_up_new_cards_while_turned_up_ones_are_unplanted():
    assert "must first plant" in refusal("next; next; next", deck=DECK)
    assert "must first plant" in refusal("next; next; 1 plant red first; next", deck=DECK)
    assert (
        after("next; next; 1 plant soy first; 1 plant red second; next", deck=DECK)["active"] == 2
    )


def test_a_card_received_never_reaches_the_hand():
    partner = seat(hand="blue")
    table = after("1 trade 2 give red take blue", seat(), partner, **TRADING)
    assert [(s["hand"], s["aside"]) for s in table["seats"][:2]] == [([], ["blue"]), ([], ["red"])]
    assert "seat 2 must first plant" in refusal("1 trade 2 give red, soy; next; next", **TRADING)


def test_a_card_received_cannot_be_traded_again():
    assert "traded again" in refusal("1 trade 2 give red; 2 trade 1 give red", **TRADING)


def test_a_player_who_is_not_active_may_deal_with_the_active_one():
    table = after("2 trade 1 give blue take soy", seat(), seat(hand="chili blue"), **TRADING)
    assert [each["aside"] for each in table["seats"]] == [["blue"], ["soy"], []]
    assert table["turned_up"] == ["red"]


@pytest.mark.parametrize("move", ["2 trade 3 give blue", "1 trade 1 give red"])
def test_every_deal_is_between_the_active_player_and_another(move):
    assert "between the active player" in refusal(move, seat(), seat(hand="blue"), **TRADING)


def test_any_number_of_cards_come_from_anywhere_in_the_hand_and_the_rest_keep_their_order():
    player = seat(hand="blue chili green blue stink blue")
    traded = first_seat("1 trade 2 give 2 blue, green, red, soy", player, **TRADING)
    assert traded["hand"] == ["chili", "stink", "blue"]


def test_only_the_active_player_gives_turned_up_cards():
    assert "seat 2 has no red" in refusal("2 trade 1 give red", **TRADING)


def test_planted_beans_and_thalers_are_not_traded():
    player = seat(first="2 blue", thalers={"blue": 2})
    assert "seat 1 has no blue" in refusal("1 trade 2 give blue", player, **TRADING)


@pytest.mark.parametrize("phase", [1, 3])
def test_trading_belongs_to_phase_2(phase):
    assert "only in phase 2" in refusal("1 trade 2 give red", seat(hand="red"), phase=phase)


def test_phase_3_goes_clockwise_from_the_active_player():
    seats, keys = [seat(aside="red"), seat(aside="soy"), seat(aside="blue")], {"phase": 3}
    moves = "2 plant soy first; 3 plant blue first; 1 plant red first; next"
    assert after(moves, *seats, active=2, **keys)["active"] == 3
    assert "seat 3 comes first" in refusal("1 plant red first", *seats, active=3, **keys)


def test_phase_3_plants_nothing_from_the_hand():
    assert "not set aside" in refusal("1 plant red first", seat(hand="red", aside="soy"), phase=3)


def test_a_player_may_harvest_between_the_cards_set_aside():
    player = seat(first="1 red", second="2 blue", aside="red soy")
    moves = "1 plant red first; 1 harvest first; 1 plant soy first"
    assert first_seat(moves, player, phase=3)["thalers"] == {"red": 1}


def test_the_last_card_exhausts_the_deck_and_the_discards_are_shuffled_at_once():
    table = after("next", deck=["red", "soy"], rules="highbohn")
    assert (table["exhausted"], len(table["deck"]), table["discard"]) == (1, 102, {})


def test_a_draw_goes_on_from_the_new_deck():
    table = after("next", deck=["red"], phase=3)
    assert (table["exhausted"], len(table["seats"][0]["hand"]), table["over"]) == (1, 3, False)


@pytest.mark.parametrize(
    ("rules", "players", "last"),
    [
        ("highbohn", 3, 3),
        ("highbohn", 4, 3),
        ("highbohn", 5, 4),
        ("cognac", 5, 4),
        ("bohnanza", 5, 3),
    ],
)
def test_which_exhaustion_ends_the_game(rules, players, last):
    keys = {"deck": ["red"], "phase": 3, "rules": rules, "players": players}
    assert not after("next", exhausted=last - 2, **keys)["over"]
    assert after("next", exhausted=last - 1, **keys)["over"]


def test_the_final_exhaustion_in_phase_4_ends_the_game_at_once_with_no_reshuffle():
    table = after("next", deck=["red", "soy"], phase=3, exhausted=2)
    assert (table["over"], table["deck"], table["winners"]) == (True, [], [1])
    assert table["seats"][0]["hand"] == ["red", "soy"]


def test_the_final_exhaustion_in_phase_2_lets_phases_2_and_3_be_played():
    keys = {"deck": ["red"], "exhausted": 2}
    assert after("next", **keys)["turned_up"] == ["red"]
    moves = "next; 1 trade 2 give red; next; 2 plant red first; next"
    table = after(moves, seat(), seat(first="1 red"), **keys)
    assert (table["over"], table["winners"], table["seats"][0]["hand"]) == (True, [2], [])


def test_r3_with_nothing_to_reshuffle_the_game_ends():
    beans = ("garden", "red", "black-eyed", "soy", "green", "stink", "chili")
    keys = {
        "rules": "bohnanza",
        "settings": ["game.hand=1", *(f"beans.{b}.count=0" for b in beans)],
    }
    assert after("next", seat(first="19 blue"), deck=["blue"], phase=3, **keys)["over"]
    assert not after("next", seat(first="14 blue"), deck=["blue"], phase=3, **keys)["over"]


def test_house_rules_set_the_numbers_of_cards():
    settings = ["game.plant=1", "game.turn_up=3", "game.draw=2"]
    keys = {"settings": settings, "deck": DECK}
    assert "at most 1" in refusal("1 plant first; 1 plant first", seat(hand="red red"), **keys)
    assert after("next", **keys)["turned_up"] == DECK[:3]
    assert first_seat("next", phase=3, **keys)["hand"] == DECK[:2]
