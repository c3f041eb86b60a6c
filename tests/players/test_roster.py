"""Each strategy does what its idea says. The margins leave room for its parameters to be tuned."""

from functools import cache
from pathlib import Path

import pytest

from highbohn_sim.compiled import same
from highbohn_sim.game.engine.game import WIN
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.rules import load_rules
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.batch import set_up
from highbohn_sim.simulation.deals import Work, play_on, start_game
from highbohn_sim.simulation.games import table_job
from highbohn_sim.simulation.job import TableRules

GAMES = 2000
RULES = load_rules("highbohn")
CARDS = Names.of(RULES).cards
EXAMPLES = Path(__file__).parents[2] / "strategies"


@pytest.fixture(scope="module")
def alone(play):
    """What one such player did against three others."""

    @cache
    def alone(name, against="balanced"):
        return play(name, against, games=GAMES, guarded=False).entrants[0]

    return alone


def mean(total):
    return total.x / total.n


def buys(player, *kinds):
    """Purchases in a game, of the cards with these kinds of ability or else of all."""
    cards = [c for c, n in CARDS.items() if not kinds or RULES.buildings[n].ability.kind in kinds]
    return sum(player.bought_at[card].n for card in cards) / player.win.n


def bought_at(player, kind):
    """The mean point of the game, from 0 to 1, at which it bought such a card."""
    totals = [
        player.bought_at[c] for c, n in CARDS.items() if RULES.buildings[n].ability.kind == kind
    ]
    return sum(each.x for each in totals) / sum(each.n for each in totals) / 1000


@pytest.mark.parametrize(("against", "least"), [("basic", 0.45), ("random", 0.9)])
def test_balanced_beats_the_simple_players(alone, against, least):
    assert mean(alone("balanced", against).win) / WIN >= least


def test_basic_trades_and_never_buys_a_building(alone):
    assert buys(alone("basic")) == 0
    assert mean(alone("basic").trades) > 1


def test_loner_never_deals(play):
    loner, givers = list(play("loner", "giver", games=400).entrants)[:2]
    assert loner.trades.x == loner.gifts.x == givers.gave_to[0].x == 0
    assert givers.gave_to[1].x > 0


def test_collector_buys_more_and_cheaper_buildings_than_investor(alone):
    collector, investor = alone("collector"), alone("investor")
    assert buys(collector) > buys(investor)
    assert mean(collector.parts.bonus) > mean(investor.parts.bonus)
    assert bought_at(collector, "none") < bought_at(investor, "none")


def test_investor_leaves_plain_cards_until_late(alone):
    assert bought_at(alone("investor"), "none") > 2 / 3


def test_hoarder_buys_nothing_but_a_tipi_before_the_end(alone):
    assert bought_at(alone("hoarder"), "none") == 1
    assert mean(alone("hoarder").parts.tipi) > mean(alone("collector").parts.tipi)


def test_stewer_gets_a_stew_saloon(alone):
    assert buys(alone("stewer"), "stew") > 1.2 * buys(alone("collector"), "stew")


def test_farmer_gets_more_fields(alone):
    farmer, collector = (
        buys(player, "extra_field") + mean(player.third_field)
        for player in (alone("farmer"), alone("collector"))
    )
    assert farmer > 1.2 * collector


def test_shark_deals_less_than_giver(alone):
    shark, giver = alone("shark"), alone("giver")
    assert mean(shark.trades) + mean(shark.gifts) < 0.8 * (mean(giver.trades) + mean(giver.gifts))
    assert mean(shark.gifts) < 0.8 * mean(giver.gifts)


@pytest.mark.slow
def test_the_examples_follow_their_ideas(alone):
    balanced, jailer = alone("balanced"), alone(EXAMPLES / "jailer.py")
    good_jails = [card for card, name in CARDS.items() if name in ("3 Jail", "4 Jail")]
    jailers, usual = (
        sum(p.bought_at[c].n for c in good_jails) / p.win.n for p in (jailer, balanced)
    )
    assert jailers > usual
    assert mean(alone(EXAMPLES / "spoiler.py").trades) < mean(balanced.trades)
    assert bought_at(alone(EXAMPLES / "pacer.py"), "none") > bought_at(balanced, "none")
    assert mean(alone(EXAMPLES / "prospector.toml").parts.tipi) > 0


def test_lookahead_without_playouts_plays_like_balanced(play):
    idle = load_strategy("lookahead").with_params({"playouts": 0})
    assert same(play(idle, "basic", games=200), play("balanced", "basic", games=200))


def test_lookahead_plays_nothing_out_once_the_signal_is_set():
    def scores(name, stop, **params):
        signal, work = Signal(), Work()
        signal.stop = stop
        recipe = load_strategy(name).with_params(params)
        setup = set_up(table_job(TableRules(RULES, 4), 1, [recipe]), signal)
        start_game(setup, work)
        play_on(setup, work, work.game)
        return work.game.results.raw.tobytes()

    hasty = {"playouts": 3, "clearly": 0}
    assert scores("lookahead", True, **hasty) == scores("balanced", False)
    assert scores("lookahead", False, **hasty) != scores("balanced", False)


def test_four_balanced_average_fourteen_thalers_in_the_base_game(highbohn):
    words = "simulate balanced --rules bohnanza --games 3000 --seed 1 --json"
    assert highbohn(*words.split()).json["lineup"][0]["score"]["low"] > 14
