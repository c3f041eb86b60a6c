"""The market, the end of the game and the score."""

import pytest

from tests.game.positions.setups import after, first_seat, refusal, seat
from tests.referee.cards import BUILDINGS, TYPES


@pytest.mark.parametrize("card", BUILDINGS)
def test_each_card_costs_its_price_in_its_own_bean_and_scores_it(card):
    price, _, bean = BUILDINGS[card]
    move = f"1 buy {card}" + " naming Bank" * (card == "2 Distillery")
    table = after(move, seat(thalers={bean: price}))
    buyer = table["seats"][0]
    assert (buyer["buildings"], buyer["cash"], buyer["score"]) == ([card], 0, price)
    assert table["discard"] == {bean: price}
    assert card not in table["for_sale"]
    other = "blue" if bean != "blue" else "chili"
    assert "own bean" in refusal(move, seat(thalers={bean: price - 1, other: 5}))


def test_three_red_and_five_blue_thalers_cannot_buy_the_4_tipi():
    assert "own bean" in refusal("1 buy 4 Tipi", seat(thalers={"red": 3, "blue": 5}))


def test_a_player_owns_one_card_of_a_type():
    assert "one card of a type" in refusal("1 buy 4 Jail", seat("1 Jail", thalers={"blue": 4}))


def test_a_card_is_sold_once():
    assert "not for sale" in refusal("2 buy 1 Jail", seat("1 Jail"), seat(thalers={"blue": 1}))


def test_with_three_players_the_third_cannot_buy_a_farm():
    seats = seat("2 Farm"), seat("4 Farm"), seat(thalers={"soy": 3})
    assert "not for sale" in refusal("3 buy 1 Farm", *seats)


@pytest.mark.parametrize(("players", "supply"), [(3, 2), (4, 3), (5, 4)])
def test_a_type_sells_out(players, supply):
    def jails_left(sales):
        seats = [seat(thalers={"blue": 4})] * players
        moves = ";".join(f"{n} buy {n} Jail" for n in range(1, sales + 1))
        return len(TYPES["Jail"] & set(after(moves, *seats)["for_sale"]))

    assert (jails_left(supply - 1), jails_left(supply)) == (5 - supply, 0)


def test_an_ability_works_from_the_moment_of_purchase():
    player = seat(first="4 blue", thalers={"blue": 3})
    assert first_seat("1 buy 3 Jail; 1 harvest first", player)["cash"] == 2


def test_the_base_game_has_no_buildings():
    assert after("", rules="bohnanza")["for_sale"] == []
    assert len(after("", rules="highbohn")["for_sale"]) == 32


def test_four_blue_beans_still_planted_at_the_end_pay_one_thaler():
    assert first_seat("end", seat(first="4 blue"))["score"] == 1


def test_the_final_harvest_ignores_protection_and_hands_score_nothing():
    table = after("end", seat(first="1 red", second="2 blue", hand="garden garden"))
    assert (table["discard"], table["seats"][0]["score"]) == ({"blue": 2, "red": 1}, 0)


def test_r4_the_last_buying_round_goes_once_round_from_the_active_player():
    seats = [seat(first="4 blue")] * 3
    table = after("final harvest; 2 buy 1 Jail; end", *seats, active=2)
    assert table["seats"][1]["buildings"] == ["1 Jail"]
    seats[2] = seat(first="2 red")
    assert "one chance" in refusal("final harvest; 1 buy 1 Jail; 3 buy 1 Tipi", *seats, active=2)
    assert "game is over" in refusal("end; 1 buy 1 Jail", *seats)


def test_the_worked_score_of_29():
    cards = "2 Saloon", "2 Blacksmith", "4 Jail", "3 Gold mine", "4 Tipi", "4 Farm"
    assert first_seat("end", seat(*cards, thalers={"blue": 6}))["score"] == 29


@pytest.mark.parametrize(("count", "bonus"), list(enumerate([0, 0, 0, 0, 1, 2, 3, 5, 8, 8])))
def test_the_bonus_and_cards_priced_1_add_nothing_else(count, bonus):
    cards = [f"1 {name}" for name in TYPES][:count]
    player = seat(*cards, thalers={"blue": 10}, third="")
    assert first_seat("end", player)["score"] == 10 + count + bonus


def test_r5_alternative():
    player = seat(*(f"1 {name}" for name in TYPES))
    assert first_seat("end", player, settings=["bonus.9=12"])["score"] == 21


@pytest.mark.parametrize(
    ("ruling", "winners"),
    [("cards_in_hand", [1, 2]), ("shared", [1, 2, 3]), ("later_seat", [3])],
)
def test_r6_ties(ruling, winners):
    hands = "blue blue", "soy soy", "red"
    seats = [*(seat(hand=hand, thalers={"chili": 2}) for hand in hands), seat(hand="red red red")]
    assert after("end", *seats, settings=[f"rulings.tie_break={ruling}"])["winners"] == winners


def test_a_house_rule_card_scores_at_the_end_and_keeps_its_name_at_a_new_price():
    settings = ["buildings.1 Bank.ability={kind=end_bonus,thalers=2}", "buildings.1 Bank.price=3"]
    buyer = first_seat("1 buy 1 Bank; end", seat(thalers={"black-eyed": 3}), settings=settings)
    assert (buyer["cash"], buyer["score"]) == (0, 5)
