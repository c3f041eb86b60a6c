"""Planting, harvesting and the third field."""

import pytest

from highbohn_sim.errors import InputError
from highbohn_sim.game.positions.moves import make_move
from highbohn_sim.game.positions.view import view_of
from tests.game.positions.setups import after, first_seat, reach, refusal, seat

# What fields of 1, 2, 3... beans pay.
PAYS = {
    "garden": "023333",
    "red": "01234444",
    "black-eyed": "0112344444",
    "soy": "011223444444",
    "green": "00112344444",
    "stink": "00112234444",
    "chili": "00111223444",
    "blue": "00011223344",
    "cognac": "00001122344",
}


@pytest.mark.parametrize("bean", PAYS)
def test_a_harvest_pays_by_the_beanometer_in_its_own_kind_and_discards_the_rest(bean):
    for size, thalers in enumerate(map(int, PAYS[bean]), 1):
        table = after("1 harvest first", seat(first=f"{size} {bean}"))
        assert table["seats"][0]["thalers"] == ({bean: thalers} if thalers else {})
        assert table["discard"].get(bean, 0) == size - thalers
        assert table["seats"][0]["fields"]["first"] == ""


def test_a_bean_aimed_at_a_field_of_another_kind_is_refused_and_no_card_vanishes():
    position = reach("", seat(hand="red soy", first="2 blue"))
    before = view_of(position.game, position.notation)
    with pytest.raises(InputError, match="one kind of bean"):
        make_move(position, "1 plant first")
    assert view_of(position.game, position.notation) == before
    make_move(position, "1 plant second")
    assert view_of(position.game, position.notation)["seats"][0]["fields"]["second"] == "1 red"


def test_r1_a_kind_grows_on_one_field_unless_the_ruling_is_lifted():
    player = seat(hand="red", first="2 red")
    assert "only one field" in refusal("1 plant second", player)
    lifted = first_seat("1 plant second", player, settings=["rulings.one_field_per_kind=false"])
    assert lifted["fields"] == {"first": "2 red", "second": "1 red"}


@pytest.mark.parametrize("phase", [1, 2, 3])
def test_anyone_may_harvest_and_buy_on_any_turn(phase):
    table = after("2 harvest first; 2 buy 2 Tipi", seat(), seat(first="3 red"), phase=phase)
    assert table["seats"][1]["buildings"] == ["2 Tipi"]


def test_a_single_bean_is_protected_by_a_larger_field_of_its_owner():
    assert "protection" in refusal("1 harvest first", seat(first="1 red", second="2 blue"))
    singles = seat(first="1 red", second="1 blue"), seat(first="5 chili")
    assert after("1 harvest first", *singles)["discard"] == {"red": 1}


def test_a_field_on_a_building_protects():
    player = seat("2 Saloon", hand="red", first="1 blue", second="1 soy", saloon="3 green")
    assert "protection" in refusal("1 harvest first", player)
    assert "own kind" in refusal("1 harvest saloon; 1 plant saloon", player)
    done = first_seat("1 harvest saloon; 1 harvest first; 1 plant first", player)
    assert done["fields"] == {"first": "1 red", "second": "1 soy", "saloon": ""}


def test_a_field_on_a_building_is_protected():
    player = seat("2 Saloon", first="2 blue", saloon="1 green")
    assert "protection" in refusal("1 harvest saloon", player)


def test_only_a_field_with_beans_is_harvested():
    assert "empty field" in refusal("1 harvest first")
    assert "no such field" in refusal("1 harvest third")


def test_r2_the_payer_picks_three_thalers_for_the_third_field_and_loses_them():
    player = seat(thalers={"blue": 2, "red": 2}, hand="soy")
    table = after("1 buy third field paying 2 red, blue; 1 plant third", player)
    buyer = table["seats"][0]
    assert (buyer["thalers"], buyer["score"], buyer["fields"]["third"]) == ({"blue": 1}, 1, "1 soy")
    assert table["discard"] == {"blue": 1, "red": 2}
    assert first_seat("1 buy third field", player)["thalers"] == {"red": 1}
    assert "no spendable thaler" in refusal("1 buy third field paying 3 red", player)
    assert "costs this seat 3, not 2" in refusal("1 buy third field paying 2 red", player)


def test_the_third_field_is_bought_once_and_at_its_full_price():
    assert "once a game" in refusal("1 buy third field", seat(third="", thalers={"blue": 3}))
    assert "price" in refusal("1 buy third field", seat(thalers={"blue": 2}))


def test_r2_alternatives():
    cheap = first_seat(
        "1 buy third field", seat(thalers={"red": 3}), settings=["third_field.price=1"]
    )
    assert cheap["cash"] == 2
    assert "third" in first_seat("", settings=["third_field.from_start=true"])["fields"]
    assert "third" not in first_seat("")["fields"]


def test_r8_a_harvest_pays_no_more_thalers_than_it_has_cards():
    player = seat("4 Farm", first="4 red")
    assert (
        first_seat("1 harvest first", player, settings=["beans.red.beanometer={4=4}"])["cash"] == 4
    )
