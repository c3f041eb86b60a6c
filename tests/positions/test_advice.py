from pathlib import Path

import pytest

from highbohn_sim.commands.position.advice import advise
from highbohn_sim.errors import InputError
from tests.positions.setups import reach, seat

EXAMPLE = Path(__file__).parents[2] / "configs" / "positions" / "what-to-buy.toml"


def shares(advice):
    return {option["buy"]: option["win_share"]["value"] for option in advice["options"]}


def test_every_purchase_and_nothing_are_ranked_with_intervals(highbohn):
    command = "position", EXAMPLE, "--advise", "--seat", 2, "--games", 150
    advice = highbohn(*command, "--json").json["advice"]
    ranked = shares(advice)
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
    assert "Purchases for seat 2, after 150 playouts of each" in lines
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
    assert "go with --advise" in highbohn("position", EXAMPLE, "--seat", 1).err
