"""Whom an effect befalls, and the actions that cost a player something or keep a bean."""

import pytest

import highbohn_sim as hb
from highbohn_sim.game.engine.market import buyable, price_for
from tests.game.engine.test_effects import (
    CARD,
    DECK,
    OTHER,
    TRADING,
    each_seats,
    play,
    scored,
    written,
)
from tests.game.positions.setups import after, reach, seat

KEEP = {"when": "harvest", "do": "keep"}
LAST_PHASE = {"phase": 3, "deck": DECK}


def at_a_harvest(effect, *seats, **keys):
    """Seat 1 owns the card, and harvests a lone red bean."""
    owner = seat(CARD, first="1 red", **keys.pop("owner", {}))
    return play([{"when": "harvest"} | effect], "1 harvest first", owner, *seats, **keys)


# Moments and limits


def test_each_card_on_a_field_is_a_planting_and_a_stored_one_is_not():
    planter = seat(CARD, "2 General Store", aside="blue blue chili red")
    moves = "1 plant blue first; 1 plant blue first; 1 plant chili store; 1 plant red second"
    assert scored({"when": "plant"}, moves, planter, phase=3)[0] == 3
    assert scored({"when": "plant", "bean": ["blue", "chili"]}, moves, planter, phase=3)[0] == 2


def test_the_limit_for_a_turn_starts_afresh_in_anyones_turn():
    effect = {"when": "harvest", "per_turn": 1}
    farmer = seat(CARD, first="2 red", second="2 soy")
    one_turn, two_turns = (
        "1 harvest first; 1 harvest second",
        "1 harvest first; next; 1 harvest second",
    )
    assert scored(effect, one_turn, farmer, **LAST_PHASE)[0] == 1
    assert scored(effect, two_turns, farmer, **LAST_PHASE)[0] == 2
    spent = farmer | {"used_this_turn": {CARD: 1}}
    table = play([effect | {"do": "score"}], one_turn, spent, **LAST_PHASE)
    assert each_seats("extra", table)[0] == 0


def test_a_turn_ends_after_its_draw():
    effect = {"when": "turn_end", "per": "hand_card"}
    assert scored(effect, "next", seat(CARD), **LAST_PHASE)[0] == 3
    assert scored(effect, "next", seat(), seat(CARD), **LAST_PHASE)[1] == 0


# Whom it befalls


@pytest.mark.parametrize(
    ("keys", "gains"),
    [
        ({}, [0, 0, 1, 0]),
        ({"to": "actor"}, [1, 1, 0, 0]),
        ({"to": "rivals"}, [1, 1, 0, 1]),
        ({"to": "leader"}, [0, 0, 0, 1]),  # all are level, so the next after the owner
    ],
)
def test_targets(keys, gains):
    effect = {"when": "trade", "by": "anyone"} | keys
    seats = seat(), seat(hand="blue"), seat(CARD), seat()
    assert scored(effect, "1 trade 2 give red take blue", *seats, **TRADING) == gains


def test_the_leader_has_the_most_points_with_locked_thalers_and_handicap_but_no_fields():
    rivals = seat(first="9 blue"), seat(thalers={"soy": 2}), seat("3 Saloon", locked=1)
    effect = {"do": "score", "to": "leader", "amount": 10}
    assert each_seats("extra", at_a_harvest(effect, *rivals)) == [0, 0, 0, 10]
    handicap = ["game.handicap=[9, 0, 2.5, 0]"]
    assert each_seats("extra", at_a_harvest(effect, *rivals, settings=handicap)) == [0, 0, 10, 0]


# Paying, discarding and stealing


@pytest.mark.parametrize(
    ("purse", "amount", "left"),
    [
        ({"red": 2, "blue": 1}, 1, {"red": 1, "blue": 1}),
        ({"red": 1, "blue": 1}, 1, {"red": 1}),
        ({"red": 1}, 5, {}),
        ({}, 1, {}),
    ],
)
def test_paying_takes_the_most_held_kind_and_leaves_no_debt(purse, amount, left):
    payer = seat("3 Saloon", thalers=purse, locked=2)
    table = at_a_harvest({"do": "pay", "to": "leader", "amount": amount}, payer)
    assert (table["seats"][1]["thalers"], table["seats"][1]["locked"]) == (left, 2)


def test_an_empty_hand_discards_nothing_and_uses_up_no_limit():
    effect = {"do": "discard", "limit": 1}
    full, empty = (at_a_harvest(effect, owner={"hand": hand}) for hand in ("blue soy", ""))
    assert (full["seats"][0]["hand"], full["seats"][0]["used"]) == (["blue"], {CARD: 1})
    assert (full["discard"], empty["discard"]) == ({"soy": 1, "red": 1}, {"red": 1})
    assert empty["seats"][0]["used"] == {CARD: 0}


def test_a_stolen_card_joins_the_back_of_the_hand_and_stays_unseen():
    effect = {"when": "harvest", "do": "steal", "to": "rivals"}
    seats = seat(CARD, hand="soy", first="1 red"), seat(hand="blue"), seat(), seat(hand="chili")
    before, after = (
        reach(moves, *seats, settings=[written(CARD, effect)]) for moves in ("", "1 harvest first")
    )
    beans = after.notation.write_beans(after.hand(after.seat(1)))
    assert beans == ["soy", "blue", "chili"]
    assert list(after.table.unseen) == list(before.table.unseen)


# Keeping


@pytest.mark.parametrize(
    ("crop", "amount", "left", "cash"),
    [
        ("5 blue", 1, "1 blue", 1),
        ("5 blue", 9, "4 blue", 1),
        ("3 blue", 9, "2 blue", 0),  # one card always leaves
        ("1 blue", 1, "", 0),
        ("3 garden", 1, "", 3),
        ("1 blue + 4 soy", 1, "", 1),  # the blue is the thaler, and guests never stay
        ("stew: blue, red, soy", 1, "", 1),
    ],
)
def test_what_is_kept(crop, amount, left, cash):
    owner = seat(CARD, "2 Farm", "3 Saloon", first=crop)
    settings = [written(CARD, KEEP | {"amount": amount})]
    table = after("1 harvest first", owner, settings=settings)["seats"][0]
    assert (table["fields"]["first"], table["cash"]) == (left, cash)


def test_a_toll_goes_before_keeping():
    table = play(
        [KEEP | {"amount": 9}], "1 harvest first", seat(CARD, first="4 blue"), seat("4 Jail")
    )
    assert (table["seats"][0]["fields"]["first"], table["seats"][1]["cash"]) == ("2 blue", 1)


def test_the_final_harvest_keeps_nothing():
    table = play([KEEP], "final harvest", seat(CARD, first="5 blue"))
    assert table["seats"][0]["fields"]["first"] == ""


def test_a_harvest_that_makes_room_keeps_nothing():
    settings = [written(CARD, KEEP), f"buildings.{CARD}.price=0"]
    game, kept = hb.Game("balanced", set=settings, seed=1, manual=[1, 2, 3, 4]), {}
    while question := game.question:
        told, owns = (
            len(game.events),
            CARD in game.view(question.seat)["seats"][question.seat - 1]["buildings"],
        )
        game.answer(question.default)
        if owns and question.kind == "make_room":
            kept[told] = any(event["event"] == "keep" for event in game.events[told:][:3])
    assert kept and not any(kept.values())


# Discounts


@pytest.mark.parametrize(
    ("other", "prices"),
    [([], [1, 1, 2, 3]), ([{"kind": "discount", "thalers": 1}], [0, 0, 1, 2])],
)
def test_a_discount_takes_no_price_below_its_floor(other, prices):
    cards = (
        written(CARD, {"kind": "discount", "thalers": 1, "min_price": 1}),
        written(OTHER, *other),
    )
    for thalers in range(4):
        position = reach("", seat(CARD, OTHER, thalers={"blue": thalers}), settings=cards)
        table, buyer = position.table, position.seat(1)
        jails = [position.notation.card(f"{rank} Jail") for rank in (1, 2, 3, 4)]
        assert [price_for(table, buyer, card) for card in jails] == prices
        affordable = [bool(buyable(table, buyer) >> card & 1) for card in jails]
        assert affordable == [price <= thalers for price in prices]
