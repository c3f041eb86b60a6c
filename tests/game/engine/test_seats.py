"""The rules that even out the seats."""

import pytest

import highbohn_sim as hb
from tests.game.positions.setups import after, seat

DECK = ["red", "soy", "blue", "chili", "green", "stink", "garden"]
EQUAL_TURNS = {"settings": ["game.equal_turns=true"], "phase": 3, "exhausted": 2, "deck": ["red"]}
EVERYONE = ["game.draw_by=everyone", "game.draw=1"]


def events(kind, setting, **keys):
    game = hb.Game("balanced", seed=3, set=setting, **keys)
    return [event for event in game.events if event["event"] == kind]


def hands(table):
    return [player["hand"] for player in table["seats"]]


@pytest.mark.parametrize(("players", "sizes"), [(3, [3, 4, 5]), (4, [3, 4, 5, 6])])
def test_hands_are_dealt_by_seat(players, sizes):
    dealt = events("deal", "game.hand=[3,4,5,6]", players=players)
    assert [len(event["cards"]) for event in dealt] == sizes


@pytest.mark.parametrize("key", ["game.hand", "game.handicap"])
def test_a_list_that_is_too_short_for_the_table_is_refused(key):
    with pytest.raises(hb.InputError, match=key):
        hb.Game("balanced", players=5, set=f"{key}=[3,4,5,6]")


@pytest.mark.parametrize(
    ("handicap", "scores", "winners"),
    [
        ("[0,1,1.5]", [5, 5, 4.5], [1]),  # a tie, which the hand breaks
        ("[0,1.5,2]", [5, 5.5, 5], [2]),
        ("[-0.5,0,2]", [4.5, 4, 5], [3]),
    ],
)
def test_a_handicap_counts_to_the_half_point(handicap, scores, winners):
    seats = seat(hand="red", thalers={"blue": 5}), seat(locked=4), seat(locked=3)
    table = after("end", *seats, settings=[f"game.handicap={handicap}"])
    assert [player["score"] for player in table["seats"]] == scores
    assert [player["cash"] for player in table["seats"]] == [5, 4, 3]
    assert table["winners"] == winners


def test_with_equal_turns_the_final_exhaustion_reshuffles_and_the_round_goes_on():
    table = after("next", **EQUAL_TURNS)
    assert (table["over"], table["active"], table["exhausted"]) == (False, 2, 3)
    assert (len(hands(table)[0]), len(table["deck"]), table["discard"]) == (3, 123, {})


def test_with_equal_turns_the_game_ends_after_the_last_seats_whole_draw():
    table = after("next", active=3, **EQUAL_TURNS)
    assert (table["over"], len(hands(table)[2])) == (True, 3)


@pytest.mark.parametrize("players", [3, 4, 5])
def test_with_equal_turns_everyone_has_as_many(players):
    for deal in range(1, 6):
        turns = events("turn", "game.equal_turns=true", players=players, deal=deal)
        seats = [turn["seat"] for turn in turns]
        assert seats == [*range(1, players + 1)] * max(len(seats) // players, 1)


def test_with_equal_turns_and_no_discards_the_next_turn_tries_again():
    beans = ("garden", "red", "black-eyed", "soy", "green", "stink", "chili")
    settings = ["game.equal_turns=true", "game.hand=1", *(f"beans.{b}.count=0" for b in beans)]
    keys = {"rules": "bohnanza", "settings": settings, "deck": ["blue"], "phase": 3}
    seats = seat(first="19 blue"), seat()
    table = after("next; next", *seats, **keys)
    assert (table["over"], table["active"], table["turned_up"]) == (False, 2, [])
    table = after("next; 1 harvest first; next; next; next", *seats, **keys)
    assert (table["over"], table["active"], len(table["deck"])) == (False, 3, 15)


def test_everyone_draws_from_the_active_player_clockwise():
    table = after("next", settings=EVERYONE, active=2, phase=3, deck=DECK)
    assert hands(table) == [["blue"], ["red"], ["soy"]]


def test_extra_cards_come_with_each_of_their_owners_draws():
    settings = [*EVERYONE, "buildings.1 Bank.ability={kind=extra_draw,cards=2}"]
    table = after("next", seat(), seat("1 Bank"), settings=settings, phase=3, deck=DECK)
    assert hands(table) == [DECK[:1], DECK[1:4], DECK[4:5]]


def test_the_final_exhaustion_cuts_everyones_draw_short():
    table = after("next", settings=EVERYONE, phase=3, deck=DECK[:2], exhausted=2)
    assert (table["over"], hands(table)) == (True, [["red"], ["soy"], []])
