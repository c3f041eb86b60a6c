"""What a moment is worth, to the owner of a card and to a rival."""

import pytest

from highbohn_sim.strategy import When, moment_worth
from highbohn_sim.strategy.moments import HAND_CARD, KEPT_BEAN
from tests.game.positions.setups import reach, seat

OWNER, RIVAL, BLUE, CHILI = 1, 2, 1, 2  # sets
GIFT = When.GIFT, OWNER, BLUE
HARVEST = When.HARVEST, OWNER, BLUE, 4, 1


def table_with(effect):
    """The owner has two cards and no cash, and seat 2 leads with two thalers and one card."""
    seats = seat("1 Bank", hand="red red"), seat(hand="soy", thalers={"red": 2}), seat(), seat()
    settings = [f"buildings.1 Bank.effects=[{{{effect}}}]"]
    return reach("", *seats, rules="highbohn", settings=settings, players=4).table


@pytest.mark.parametrize(
    ("effect", "moment", "to_owner", "to_rival"),
    [
        ("when=gift,do=score,amount=3", GIFT, 3, -1),
        ("when=gift,do=score,by=rival", GIFT, 0, 0),
        ("when=gift,do=score,bean=[red,blue]", GIFT, 1, -1 / 3),
        ("when=gift,do=score,bean=[red,soy]", GIFT, 0, 0),
        ("when=gift,do=score,per=hand_card", GIFT, 2, -2 / 3),
        ("when=gift,do=score,to=rivals", GIFT, -1, 1 / 3),
        ("when=gift,do=pay", GIFT, 0, 0),
        ("when=gift,do=pay,amount=5,to=leader", GIFT, 2 / 3, -2),
        ("when=gift,do=discard,amount=5", GIFT, -2 * HAND_CARD, 2 / 3 * HAND_CARD),
        ("when=gift,do=steal,to=rivals", GIFT, 4 / 3 * HAND_CARD, -4 / 3 * HAND_CARD),
        ("when=trade,do=score,by=rival,to=actor", (When.TRADE, OWNER | RIVAL, CHILI), -1 / 3, 1),
        ("when=harvest,do=score,min_beans=5", HARVEST, 0, 0),
        ("when=harvest,do=score,min_thalers=2", HARVEST, 0, 0),
        ("when=harvest,do=take,amount=9", HARVEST, 3, -1),
        ("when=harvest,do=pay,amount=9", HARVEST, -1, 1 / 3),
        ("when=harvest,do=keep", HARVEST, KEPT_BEAN, -KEPT_BEAN / 3),
        ("kind=harvest_toll,bean=blue", (When.HARVEST, RIVAL, BLUE, 4, 1), 1, -1 / 3),
        ("kind=stew_toll", (When.HARVEST, RIVAL, 0, 4, 2), 4 / 3, -4 / 3),
    ],
)
def test_a_moment_counts_by_the_margin(effect, moment, to_owner, to_rival):
    table = table_with(effect)
    worths = [moment_worth(table, table.seats[index], *moment) for index in (0, 1)]
    assert worths == pytest.approx([to_owner, to_rival])


def test_an_effect_that_is_used_up_for_the_turn_is_worth_nothing():
    table = table_with("when=gift,do=score,per_turn=1")
    assert moment_worth(table, table.seats[0], *GIFT) == 1
    table.seats[0].fired_this_turn[0] = 1
    assert moment_worth(table, table.seats[0], *GIFT) == 0


def test_a_limit_that_will_be_reached_anyway_leaves_little_to_play_for():
    rare, common = (table_with(f"when={when},do=score,limit=3") for when in ("gift", "trade"))
    assert moment_worth(rare, rare.seats[0], *GIFT) > 0.9
    assert 0 < moment_worth(common, common.seats[0], When.TRADE, OWNER | RIVAL, BLUE) < 0.1
