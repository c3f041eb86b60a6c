"""Cards made from effects: each moment, condition and action, and what happens when they meet."""

import json

import pytest

import highbohn_sim as hb
from tests.game.positions.setups import after, refusal, seat

CARD, OTHER = "1 Bank", "1 Farm"  # each scores 1
DECK = ["red", "soy", "blue", "chili", "green", "stink", "garden"]
TRADING = {"phase": 2, "turned_up": ["red", "soy"]}


def written(card, *effects):
    tables = (", ".join(f"{key}={json.dumps(v)}" for key, v in each.items()) for each in effects)
    return f"buildings.{card}.effects=[{', '.join(f'{{{table}}}' for table in tables)}]"


def play(effects, moves, *seats, other=(), settings=(), **keys):
    """CARD has the `effects`, and OTHER the `other` ones."""
    cards = [written(CARD, *effects), written(OTHER, *other)]
    return after(moves, *seats, settings=[*cards, *settings], **keys)


def each_seats(key, table):
    return [player[key] for player in table["seats"]]


def scored(effect, moves, *seats, **keys):
    """What the effect adds to each seat's score."""
    with_it, without = (
        each_seats("score", play(effects, moves, *seats, **keys))
        for effects in ([{"do": "score"} | effect], [])
    )
    return [a - b for a, b in zip(with_it, without, strict=True)]


# Moments and conditions


def test_a_card_scores_its_points_and_costs_its_price():
    buyer, points = seat(thalers={"black-eyed": 1}), [f"buildings.{CARD}.points=-2"]
    table = after(f"1 buy {CARD}", buyer, settings=points)
    assert (table["seats"][0]["cash"], table["seats"][0]["score"]) == (0, -2)


def test_bought_fires_for_this_card_alone_once_it_is_paid_for_and_at_work():
    effects = [
        {"when": "bought", "do": "score", "per": "field", "amount": 10},
        {"when": "bought", "do": "score", "per": "thaler"},
        {"kind": "extra_field"},
    ]
    buyer = seat(thalers={"black-eyed": 1, "soy": 2})
    table = play(effects, f"1 buy {CARD}; 1 buy {OTHER}", buyer)
    assert table["seats"][0]["score"] == 30 + 2 + 1 + 2


@pytest.mark.parametrize(("by", "points"), [("owner", "010"), ("rival", "101"), ("anyone", "111")])
def test_turn_start_by_whose_turn_it_is(by, points):
    for before, due in zip((3, 1, 2), points, strict=True):
        keys = {"active": before, "phase": 3, "deck": DECK}
        effect = {"when": "turn_start", "by": by}
        assert scored(effect, "next", seat(), seat(CARD), **keys) == [0, int(due), 0]


@pytest.mark.parametrize(
    ("condition", "field", "points"),
    [
        ({}, "1 red", 1),
        ({"by": "rival"}, "1 red", 0),
        ({"bean": "red"}, "1 red", 1),
        ({"bean": "red"}, "4 blue", 0),
        ({"bean": "red"}, "stew: red, blue, soy", 0),
        ({"bean": "green"}, "2 green + 1 soy", 1),
        ({"bean": "soy"}, "2 green + 1 soy", 0),
        ({"min_beans": 3}, "2 blue", 0),
        ({"min_beans": 3}, "2 blue + 1 soy", 1),
        ({"min_thalers": 2}, "5 blue", 0),
        ({"min_thalers": 2}, "6 blue", 1),
    ],
)
def test_the_conditions_of_a_harvest(condition, field, points):
    owner = seat(CARD, "2 Farm", "3 Saloon", first=field)
    assert scored({"when": "harvest"} | condition, "1 harvest first", owner) == [points, 0, 0]


def test_the_yield_is_judged_before_the_toll():
    seats = seat(CARD, "3 Saloon", first="stew: red, blue, soy"), seat("3 Distillery")
    assert scored({"when": "harvest", "min_thalers": 1}, "1 harvest first", *seats) == [1, 0, 0]


@pytest.mark.parametrize(("limit", "points"), [({}, 3), ({"limit": 2}, 2)])
def test_the_final_harvest_counts_each_field_with_beans(limit, points):
    seats = seat(CARD, first="1 red"), seat(first="1 red", second="3 blue")
    assert scored({"when": "harvest", "by": "anyone"} | limit, "end", *seats) == [points, 0, 0]


@pytest.mark.parametrize(
    ("when", "by", "deal", "by_owners_seat"),
    [
        ("trade", "owner", "give red take blue", "110"),
        ("trade", "rival", "give red take blue", "111"),
        ("trade", "anyone", "give red, soy take blue", "111"),
        ("trade", "anyone", "give red", "000"),
        ("gift", "owner", "give red, soy", "100"),
        ("gift", "owner", "take blue", "010"),
        ("gift", "rival", "take blue", "101"),
        ("gift", "anyone", "give red take blue", "000"),
    ],
)
def test_both_sides_make_a_trade_and_the_giver_a_gift(when, by, deal, by_owners_seat):
    for owner, due in enumerate(by_owners_seat):
        seats = [seat(*[CARD] * (index == owner), hand="blue") for index in range(3)]
        points = scored({"when": when, "by": by}, f"1 trade 2 {deal}", *seats, **TRADING)
        assert points[owner] == sum(points) == int(due)


@pytest.mark.parametrize(("bean", "points"), [("red", 1), ("blue", 1), ("soy", 0)])
def test_a_trades_bean_may_go_either_way(bean, points):
    seats, move = (seat(CARD), seat(hand="blue")), "1 trade 2 give red take blue"
    assert scored({"when": "trade", "bean": bean}, move, *seats, **TRADING)[0] == points


@pytest.mark.parametrize(
    ("condition", "purchase", "points"),
    [
        ({}, "2 Jail", 1),
        ({}, "third field", 0),
        ({"by": "rival"}, "2 Jail", 0),
        ({"bean": "blue"}, "2 Jail", 1),
        ({"bean": "red"}, "2 Jail", 0),
        ({"min_thalers": 3}, "2 Jail", 0),
        ({"min_thalers": 3}, "3 Jail", 1),
    ],
)
def test_purchase_fires_for_later_buildings(condition, purchase, points):
    buyer, moves = seat(thalers={"black-eyed": 1, "blue": 3}), f"1 buy {CARD}; 1 buy {purchase}"
    assert scored({"when": "purchase"} | condition, moves, buyer) == [points, 0, 0]


def test_a_purchase_is_judged_by_what_was_paid():
    buyer, cheaper = seat(CARD, OTHER, thalers={"blue": 3}), [{"kind": "discount", "thalers": 1}]
    effect = {"when": "purchase", "min_thalers": 3}
    assert scored(effect, "1 buy 3 Jail", buyer, other=cheaper)[0] == 0
    assert scored(effect, "1 buy 4 Jail", buyer, other=cheaper)[0] == 1


@pytest.mark.parametrize(("exhausted", "points"), [(0, 1), (2, 0)])
def test_reshuffle_fires_on_anyones_turn_if_there_is_a_new_deck(exhausted, points):
    keys = {"deck": ["red"], "phase": 3, "exhausted": exhausted}
    assert scored({"when": "reshuffle"}, "next", seat(), seat(CARD), **keys) == [0, points, 0]


@pytest.mark.parametrize(
    ("figures", "points"),
    [
        ({"amount": -4}, -4),
        ({"per": "building"}, 2),
        ({"per": "field"}, 4),
        ({"per": "thaler"}, 7),
        ({"per": "hand_card"}, 3),
        ({"per": "thaler", "every": 2, "amount": -2}, -6),
        ({"per": "thaler", "every": 8}, 0),
    ],
)
def test_what_points_at_the_end_are_counted_for(figures, points):
    keys = {"hand": "red red soy", "thalers": {"blue": 5}, "locked": 2, "third": ""}
    owner = seat(CARD, "4 Gold mine", **keys)
    assert scored({"when": "end"} | figures, "end", seat(), owner) == [0, points, 0]


# Actions


def test_points_are_no_cash():
    effect = {"when": "harvest", "do": "score", "amount": 8}
    owner = play([effect], "1 harvest first", seat(CARD, "2 Tipi", first="1 red"))["seats"][0]
    assert (owner["cash"], owner["score"]) == (0, 8 + 1 + 2)


@pytest.mark.parametrize(
    ("discard", "amount", "thalers"),
    [
        ({"red": 3, "blue": 2}, 1, {"red": 1}),
        ({"red": 2, "blue": 2}, 1, {"blue": 1}),
        ({"red": 3, "blue": 2}, 3, {"red": 2, "blue": 1}),
        ({"red": 1}, 3, {"red": 1}),
        ({}, 1, {}),
    ],
)
def test_take_picks_the_most_discarded_kind_and_then_the_commonest(discard, amount, thalers):
    effect = {"when": "gift", "do": "take", "amount": amount}
    table = play([effect], "1 trade 2 give red", seat(CARD), discard=discard, **TRADING)
    assert table["seats"][0]["thalers"] == thalers
    assert sum(table["discard"].values()) == sum(discard.values()) - sum(thalers.values())


def test_take_at_a_harvest_gets_only_that_fields_discards():
    effect = {"when": "harvest", "by": "rival", "do": "take", "amount": 3}
    seats = seat(first="3 soy"), seat(CARD)
    table = play([effect], "1 harvest first", *seats, discard={"soy": 4, "blue": 9})
    assert each_seats("thalers", table) == [{"soy": 1}, {"soy": 2}, {}]


def test_take_at_a_stew_gets_its_locked_thalers():
    effect = {"when": "harvest", "by": "rival", "do": "take", "amount": 3}
    seats = seat("4 Saloon", first="stew: red, blue, soy, chili, green"), seat(CARD)
    assert each_seats("locked", play([effect], "1 harvest first", *seats)) == [0, 2, 0]


def test_draw_goes_to_the_back_of_the_owners_hand():
    effect = {"when": "harvest", "by": "rival", "do": "draw", "amount": 2}
    seats = seat(first="1 red"), seat(CARD, hand="garden")
    table = play([effect], "1 harvest first", *seats, deck=DECK)
    assert each_seats("hand", table) == [[], ["garden", "red", "soy"], []]


def test_a_time_that_gains_nothing_leaves_the_limit_alone():
    effect = {"when": "harvest", "do": "take", "limit": 1}
    owner = seat(CARD, first="2 garden", second="2 blue", third="2 chili")
    table = play([effect], "1 harvest first; 1 harvest second; 1 harvest third", owner)
    assert table["seats"][0]["thalers"] == {"garden": 2, "blue": 1}


def test_a_front_card_is_in_the_hand_while_room_is_made_for_it():
    effect = written("1 Bank", {"when": "harvest", "do": "score", "per": "hand_card"})
    settings = [effect, "buildings.1 Bank.price=0", "trading.max_deals=0"]
    game = hb.Game("balanced", seed=1, manual=[1], set=settings)
    while not game.over:
        offered = "buy 1 Bank" in map(str, game.question.answers)
        waits = game.question.kind == "harvest"  # so that it has to make room
        game.answer("buy 1 Bank" if offered else "pass" if waits else game.question.default)
    held, phase, checked = 5, 0, 0
    for event in (each for each in game.events if each.get("seat", 1) == 1):
        phase = event.get("phase", phase)
        held += (event["event"] == "draw") - (event["event"] == "plant" and phase == 1)
        if event["event"] == "points":
            assert event["points"] == held
            checked += phase == 1
    assert checked


# Standing effects


def test_discounts_add_up_stop_at_nothing_and_leave_the_points():
    less = [{"kind": "discount", "thalers": 1}]
    buyer = seat(CARD, OTHER, thalers={"blue": 3})
    player = play(less, "1 buy 4 Jail; 1 buy 1 Tipi", buyer, other=less)["seats"][0]
    assert (player["thalers"], player["score"]) == ({"blue": 1}, 1 + 7 + 1)


def test_a_discount_serves_neither_its_own_card_nor_the_third_field():
    settings = [written(CARD, {"kind": "discount", "thalers": 1})]
    assert "thaler" in refusal(f"1 buy {CARD}", settings=settings)
    assert "thaler" in refusal(
        "1 buy third field", seat(CARD, thalers={"red": 2}), settings=settings
    )


def test_a_card_may_make_the_third_field_dearer():
    dearer, buyer = [{"kind": "third_field_price", "thalers": 5}], seat(CARD, thalers={"blue": 6})
    assert play(dearer, "1 buy third field", buyer)["seats"][0]["cash"] == 1


def test_extra_cards_add_up():
    more = [{"kind": "extra_draw", "cards": 1}, {"kind": "extra_turn_up", "cards": 1}]
    owner, keys = seat(CARD, OTHER), {"other": more, "deck": DECK}
    assert play(more, "next", owner, **keys)["turned_up"] == DECK[:4]
    assert play(more, "next", owner, phase=3, **keys)["seats"][0]["hand"] == DECK[:5]
    assert play(more, "next", owner, active=2, **keys)["turned_up"] == DECK[:2]


def test_the_3_banks_new_order_is_told_when_a_card_passes_its_twin():
    settings = ["buildings.3 Bank.price=0", "game.draw=8"]
    game = hb.Game("balanced", seed=1, manual=[1], set=settings)
    while True:
        answers = [str(answer) for answer in game.question.answers]
        drawn = [answer.split()[0] for answer in answers if game.question.kind == "order_draw"]
        if len(drawn) == 8 and drawn[0] != drawn[1] and drawn[0] in drawn[2:]:
            break
        game.answer("buy 3 Bank" if "buy 3 Bank" in answers else game.question.default)
    twin = drawn.index(drawn[0], 1)
    game.answer(answers[twin])
    for _ in range(6):
        game.answer(game.question.answers[0])
    *_, told = (e for e in game.events if e["event"] in ("draw", "order_draw") and e["seat"] == 1)
    assert told.get("cards") == [drawn[twin], *drawn[:twin], *drawn[twin + 1 :]]


# When effects meet


def test_tolls_go_first_from_the_active_player_and_the_rest_from_the_harvester():
    take = [{"when": "harvest", "by": "anyone", "do": "take"}]
    toll = [written("1 Tipi", {"kind": "harvest_toll", "bean": "red"})]
    keys = {"other": take, "settings": toll}
    harvest = "2 harvest first"  # three red pay two thalers, and leave one card
    seats = [seat(CARD), seat(first="3 red"), seat(OTHER)]
    assert each_seats("cash", play(take, harvest, *seats, **keys)) == [0, 2, 1]
    seats[0] = seat("1 Tipi")
    assert each_seats("cash", play(take, harvest, *seats, **keys)) == [1, 2, 0]


@pytest.mark.parametrize(("first", "second", "points"), [(CARD, OTHER, 0), (OTHER, CARD, 1)])
def test_one_players_effects_go_in_the_order_of_purchase(first, second, points):
    buyer = seat(first="1 red", thalers={"black-eyed": 1, "soy": 1})
    moves = f"1 buy {first}; 1 buy {second}; 1 harvest first"
    draw = [{"when": "harvest", "do": "draw"}]
    assert scored({"when": "harvest", "per": "hand_card"}, moves, buyer, other=draw)[0] == points


def test_points_at_the_end_count_thalers_that_are_taken_then():
    effects = [{"when": "end", "do": "score", "per": "thaler"}, {"when": "end", "do": "take"}]
    assert play(effects, "end", seat(CARD), discard={"red": 1})["seats"][0]["score"] == 1 + 1 + 1


def test_a_type_named_during_a_last_chance_closes_with_the_first():
    seats = seat(thalers={"cognac": 2}), seat(thalers={"black-eyed": 1}), seat(thalers={"red": 1})
    moves = f"1 buy 2 Distillery naming Bank; 2 buy {CARD} naming Tipi; 3 buy 1 Tipi"
    table = play([{"kind": "close_type"}], moves, *seats)
    assert each_seats("buildings", table) == [["2 Distillery"], [CARD], ["1 Tipi"]]
    assert [card for card in table["for_sale"] if card.endswith(("Bank", "Tipi"))] == []


def test_an_effects_draw_reshuffles_without_setting_off_another_effect():
    effects = [
        {"when": "harvest", "do": "draw", "amount": 2},
        {"when": "harvest", "do": "take"},
        {"when": "reshuffle", "do": "score"},
    ]
    table = play(effects, "1 harvest first", seat(CARD, first="1 red"), deck=["soy"])
    owner = table["seats"][0]
    assert (table["exhausted"], len(owner["hand"]), owner["score"]) == (1, 2, 1)


def test_a_final_exhaustion_by_an_effect_lets_the_turn_go_on_without_cards():
    effects = [{"when": "harvest", "do": "draw", "amount": 2}]
    owner, keys = seat(CARD, first="1 red"), {"deck": ["soy"], "exhausted": 2}
    moves = "1 harvest first; 1 plant first; next"
    table = play(effects, moves, owner, **keys)
    assert (table["over"], table["phase"], table["turned_up"]) == (False, 2, [])
    assert play(effects, f"{moves}; next; next", owner, **keys)["over"]
