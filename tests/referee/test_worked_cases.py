"""The referee's own arithmetic, against cases worked out from the rules."""

from collections import Counter

import pytest

from tests.referee.cards import ABILITY_CARDS, printed
from tests.referee.effects import Moment
from tests.referee.events import Events
from tests.referee.fouls import Illegal
from tests.referee.player import Field
from tests.referee.referee import Referee
from tests.referee.rules import Rules
from tests.referee.table import Table


def table_with(*buildings, players=4, **rulings):
    """Seat 1 has bought these buildings and spent its last thaler on them."""
    table = Table(Rules(printed("cognac", **rulings), players))
    for card in buildings:
        sell(table, 1, card)
    return table, table.player(1)


def sell(table, seat, card):
    player = table.player(seat)
    player.thalers = Counter(dict.fromkeys(table.rules.deck, 4))
    table.buy(player, card)
    player.thalers.clear()


def plant(player, field, beans, how="plain"):
    for bean in beans:
        player.plant(bean, field, how)


def harvest_with_toll(table, beans, thalers, owner, card, bean):
    """The referee must accept this account of seat 1's first field, and want no more."""
    locked = table.player(1).fields["first"].stew
    toll = {"event": "toll", "seat": owner, "from": 1, "card": card, "bean": bean, "locked": locked}
    events = Events([toll])
    harvest = {"seat": 1, "field": "first", "beans": beans, "thalers": thalers, "locked": locked}
    Referee(table, events).harvest(harvest)
    events.finish()


def test_the_rulebooks_score():
    table, player = table_with(
        "2 Saloon", "2 Blacksmith", "4 Jail", "3 Gold mine", "4 Tipi", "4 Farm"
    )
    player.thalers["blue"] = 6
    Referee(table, Events([])).effects.fire(Moment("end", [player]))
    score = player.score()
    assert [score[part] for part in ("cash", "tipi", "buildings", "bonus")] == [6, 1, 19, 3]
    assert score["score"] == 29


def test_the_3_jail_and_the_4_farm_pay_five_for_eight_blue():
    table, player = table_with("3 Jail", "4 Farm")
    plant(player, "first", ["blue"] * 8)
    table.harvest(player, "first")
    assert player.thalers == {"blue": 5}
    assert player.uses == {"3 Jail": 1, "4 Farm": 1}


@pytest.mark.parametrize(
    ("first", "thalers"), [("host", {"green": 3}), ("guest", {"soy": 2, "green": 1})]
)
def test_four_green_and_two_soy_pay_as_six_green(first, thalers):
    table, player = table_with("2 Farm", mixed_field_pays=first)
    plant(player, "first", ["green"] * 4)
    plant(player, "first", ["soy"] * 2, "guest")
    table.harvest(player, "first")
    assert player.thalers == thalers


def test_a_stew_of_seven_pays_four_locked_thalers_and_one_to_the_distillery():
    table, player = table_with("4 Saloon", "4 Farm")
    sell(table, 2, "3 Distillery")
    plant(player, "first", ["garden"])
    plant(player, "first", ["red", "soy", "green", "stink", "chili", "blue"], "stew")
    thalers = dict.fromkeys(["blue", "chili", "stink", "green", "soy"], 1)
    harvest_with_toll(table, 7, thalers, 2, "3 Distillery", "blue")
    assert (player.locked.total(), player.thalers.total()) == (4, 0)
    assert table.player(2).locked == {"blue": 1}


def test_the_saloon_field_protects_single_beans_on_the_others():
    table, player = table_with("2 Saloon")
    plant(player, "first", ["blue"])
    plant(player, "second", ["chili"])
    plant(player, "saloon", ["green"] * 3)
    for field in ("first", "second"):
        with pytest.raises(Illegal, match="protected"):
            table.harvest(player, field)
    table.harvest(player, "saloon")
    with pytest.raises(Illegal, match="only its own bean"):
        plant(player, "saloon", ["red"])
    table.harvest(player, "first")
    plant(player, "first", ["red"])
    assert player.fields["first"] == Field(["red"])


def test_the_third_of_three_players_gets_no_farm():
    table, _ = table_with("2 Farm", players=3)
    sell(table, 2, "4 Farm")
    for card in ("1 Farm", "3 Farm"):
        with pytest.raises(Illegal, match="not for sale"):
            sell(table, 3, card)


def test_blue_thalers_buy_no_tipi():
    table, player = table_with()
    player.thalers.update(red=3, blue=5)
    with pytest.raises(Illegal, match="too few spendable red"):
        table.buy(player, "4 Tipi")


@pytest.mark.parametrize(
    ("first", "paid", "bean"), [("host", "blue", "soy"), ("guest", "soy", "blue")]
)
def test_the_4_jail_takes_the_next_card_of_a_mixed_field(first, paid, bean):
    table, player = table_with("2 Farm", "4 Jail", mixed_field_pays=first)
    guests = 3 if first == "host" else 1
    plant(player, "first", ["blue"] * (4 - guests))
    plant(player, "first", ["soy"] * guests, "guest")
    harvest_with_toll(table, 4, {paid: 1}, 1, "4 Jail", bean)
    assert player.thalers == {"blue": 1, "soy": 1}


@pytest.mark.parametrize(
    ("tie_break", "winners"),
    [("cards_in_hand", [1, 2]), ("shared", [1, 2, 3]), ("later_seat", [3])],
)
def test_ties(tie_break, winners):
    table, _ = table_with(tie_break=tie_break)
    for player, cash, hand in zip(table.players, (5, 5, 5, 4), (2, 2, 1, 9), strict=True):
        player.thalers["blue"] = cash
        player.hand = ["red"] * hand
    assert table.winners() == winners


def test_a_lost_card_is_missed():
    table, _ = table_with()
    table.count_the_cards()
    table.discard["red"] -= 1
    with pytest.raises(Illegal, match="the cards in the game"):
        table.count_the_cards()


@pytest.mark.parametrize(
    ("name", "beans", "buildings"),
    [("highbohn", 104, 32), ("cognac", 126, 36), ("bohnanza", 104, 0)],
)
def test_the_sizes_of_the_rule_sets(name, beans, buildings):
    rules = Rules(printed(name), 4)
    assert (sum(rules.deck.values()), len(rules.cards)) == (beans, buildings)


def test_27_cards_have_an_ability():
    assert len(set(ABILITY_CARDS)) == 27
