"""The broker against a search through every possible deal."""

import functools
import itertools
import random
from collections import Counter

import pytest

from highbohn_sim.compiled import copy
from highbohn_sim.game.engine.answers import Fault
from highbohn_sim.game.engine.broker import NEVER
from highbohn_sim.game.engine.decisions import apply
from highbohn_sim.game.engine.game import Game, Step
from highbohn_sim.game.engine.player import Rewards
from highbohn_sim.game.engine.setup import seed_streams
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.engine.turn import advance, open_talks
from highbohn_sim.game.rules.limits import MAX_VETOES
from tests.game.positions.setups import reach, seat

BEANS = ["cognac", "blue", "chili", "stink", "green"]
# A card that waits for deals makes the broker read the quotes' rewards. This one moves no card.
LISTENER = "buildings.4 General Store.effects=[{kind=store,cards=3},{when=gift,do=score}]"


def start_talks(*seats, **keys):
    game = reach("", *seats, phase=2, **keys).game
    game.step = Step.TRADE
    open_talks(game)
    return game


def piles(game, index):
    """Each pile that the seat may give from, and the costs that it quotes for them."""
    table, player, public = game.table, game.players[index], game.table.seats[index]
    yield list(player.hand.cards)[: player.hand.size], player.quote.hand
    yield list(public.store)[: public.stored], player.quote.store
    if index == table.active:
        yield list(table.turned_up)[: table.turned_up_count], player.quote.turned_up


def cards(game, index):
    return [card for beans, costs in piles(game, index) for card in zip(beans, costs, strict=False)]


def quote_at_random(game, index, chance, rewards=None):
    """The broker wipes a quote's rewards, so they are noted in the dict `rewards` too."""
    # Eighths are exact, and few enough to make ties and gains of exactly zero.
    quote = game.players[index].quote
    for bean in range(game.table.rules.kinds):
        quote.worth[bean] = chance.randint(-8, 8) / 8
    for partner in range(game.table.players):
        quote.margin[partner] = chance.choice([-1, 0, 0, 1, 2, 5, 8e9]) / 8
    for beans, costs in piles(game, index):
        for place in range(len(beans)):
            costs[place] = chance.randint(-3, 10) / 8
    for partner, deal in itertools.product(range(game.table.players), Rewards.layouts):
        if rewards is not None:
            figures = chance.choices([0, 0, -3 / 8, 5 / 8, -7 / 8, 2], k=game.table.rules.kinds)
            getattr(quote.rewards[partner], deal).array[: len(figures)] = figures
            rewards[index, partner, deal] = figures


def all_deals(game, favours, gifts, deal_size, rewards=None):
    """The favoured gain of each deal that suits both sides, by its partner and beans."""
    shapes = [(1, 1)] + [(1, 0), (0, 1)] * gifts + [(2, 1), (1, 2)] * (deal_size == 2)
    active, deals = game.table.active, {}

    def gain(me, other, gives, gets):
        quote = game.players[me].quote
        worth = sum(quote.worth[bean] for bean, _ in gets)
        if rewards:
            deal = "trade" if gives and gets else "gift_made" if gives else "gift_received"
            worth += max((rewards[me, other, deal][bean] for bean, _ in gives + gets), key=abs)
        return worth - sum(cost for _, cost in gives) - quote.margin[other]

    for partner, (many, much) in itertools.product(
        set(range(game.table.players)) - {active}, shapes
    ):
        lots = (
            itertools.combinations(cards(game, active), many),
            itertools.combinations(cards(game, partner), much),
        )
        for gives, takes in itertools.product(*lots):
            mine, theirs = gain(active, partner, gives, takes), gain(partner, active, takes, gives)
            if mine > 0 and theirs > 0:
                key = partner, beans_of(b for b, _ in gives), beans_of(b for b, _ in takes)
                value = {"active": mine, "partner": theirs, "both": mine + theirs}[favours]
                deals[key] = max(value, deals.get(key, 0))
    return deals


def still_open(deals, vetoed):
    vetoes = Counter(partner for partner, _, _ in vetoed)
    return {key: deals[key] for key in deals.keys() - vetoed if vetoes[key[0]] < MAX_VETOES}


def is_padded(game, deal):
    """Two cards for one that helps neither side. With gifts, only a veto has these searched for."""
    partner, gives, takes = deal
    if len(gives) + len(takes) < 3:
        return False
    sides = game.table.active, partner
    (giver, receiver), (bean,) = (sides, gives) if len(gives) == 1 else (sides[::-1], takes)
    cheapest = min(cost for each, cost in cards(game, giver) if each == bean)
    return game.players[receiver].quote.worth[bean] <= 0 <= cheapest


def beans_of(lot):
    return tuple(sorted(bean for bean in lot if bean >= 0))


def next_offer(game, on_quote=lambda index: None):
    """The deal that is put to the active player, or None once trading is over."""
    table, turn = game.table, game.table.turn
    while advance(game) and (table.turn, table.phase) == (turn, 2):
        if table.decision == Decision.ACCEPT:
            offer = game.players[table.active].offer
            return offer.partner, beans_of(offer.gives), beans_of(offer.gets)
        assert table.decision == Decision.QUOTE
        on_quote(table.decider)
        assert apply(game, 0) == Fault.NONE
    return None


def random_talks(chance, settings):
    def some(most):
        return " ".join(chance.choices(BEANS, k=chance.randint(0, most)))

    players = chance.randint(3, 5)
    seats = [seat(hand=some(5)) for _ in range(players)]
    seats[0] = seat("4 General Store", hand=some(4), store=some(3))
    active = chance.randint(1, players)
    return start_talks(*seats, active=active, turned_up=some(2).split(), settings=settings)


@pytest.mark.parametrize("favours", ["active", "partner", "both"])
@pytest.mark.parametrize("gifts", [True, False])
@pytest.mark.parametrize("deal_size", [1, 2])
def test_each_offer_is_the_best_deal_that_nobody_has_vetoed(favours, gifts, deal_size):
    settings = [f"trading.favours={favours}", f"trading.gifts={str(gifts).lower()}"]
    settings += [f"trading.deal_size={deal_size}", "trading.max_deals=2"]
    chance, shapes = random.Random(str(settings)), set()
    for _ in range(25):
        game, vetoed = random_talks(chance, settings), set()
        while offer := next_offer(game, functools.partial(quote_at_random, game, chance=chance)):
            deals = still_open(all_deals(game, favours, gifts, deal_size), vetoed)
            sought = (key for key in deals if vetoed or not gifts or not is_padded(game, key))
            assert deals[offer] >= max(map(deals.get, sought))
            shapes.add((len(offer[1]), len(offer[2])))
            if not settle_offer(game, offer, answers=chance.choice([[0], [1, 0], [1, 1]])):
                vetoed.add(offer)
            assert game.talks.deals <= 2
    assert len(shapes) == 1 + 2 * gifts + 2 * (deal_size == 2)


@pytest.mark.parametrize("favours", ["active", "both"])
def test_each_offer_is_the_best_deal_with_its_rewards(favours):
    chance, shapes = random.Random(favours), set()
    for _ in range(40):
        settings = [f"trading.favours={favours}", "trading.max_deals=2", LISTENER]
        game, vetoed, rewards = random_talks(chance, settings), set(), {}
        quote = functools.partial(quote_at_random, game, chance=chance, rewards=rewards)
        while offer := next_offer(game, quote):
            deals = still_open(all_deals(game, favours, True, 2, rewards), vetoed)
            assert deals[offer] == max(deals.values())
            shapes.add((len(offer[1]), len(offer[2])))
            if not settle_offer(game, offer, answers=chance.choice([[0], [1, 1]])):
                vetoed.add(offer)
    assert len(shapes) == 5


def rewarded_gift(reward):
    """Seat 1 holds two cards that help neither it nor seat 2, and both are paid for a gift."""
    game = start_talks(seat("4 General Store", hand="blue blue"), settings=[LISTENER])
    mine, theirs = game.players[0].quote, game.players[1].quote
    mine.hand.array[:2], theirs.worth.array[:] = 0.5, -0.5
    mine.rewards[1].gift_made.array[:] = theirs.rewards[0].gift_received.array[:] = reward
    return game


def test_a_reward_pays_for_a_useless_gift_and_counts_only_in_its_own_quote():
    game, asked = rewarded_gift(1), []
    offer = next_offer(game)
    assert offer == (1, (BEANS.index("blue"),), ())
    for _ in range(2):
        advance(game)
        apply(game, 1)
    assert next_offer(game, asked.append) is None
    assert asked == list(range(game.table.players))


def test_no_reward_outweighs_never():
    game = rewarded_gift(float("inf"))
    game.players[1].quote.margin[0] = NEVER
    assert next_offer(game) is None


def test_a_reward_that_is_not_a_number_is_refused():
    game = rewarded_gift(float("nan"))
    advance(game)
    assert apply(game, 0) == Fault.NOT_A_NUMBER


def settle_offer(game, offer, answers):
    """Answer for both sides. If they agree, each must part with just those beans."""
    sides = {game.table.active: offer[1], offer[0]: offer[2]}
    due = {i: Counter(bean for bean, _ in cards(game, i)) - Counter(sides[i]) for i in sides}
    for answer in answers:
        assert advance(game)
        assert game.table.decision == Decision.ACCEPT
        assert game.table.decider in sides
        apply(game, answer)
    if not all(answers):
        return False
    advance(game)
    for index in sides:
        assert Counter(bean for bean, _ in cards(game, index)) == due[index]
    return True


@pytest.mark.parametrize("gifts", [True, False])
@pytest.mark.parametrize("deal_size", [1, 2])
def test_trading_stops_only_when_no_deal_is_left(gifts, deal_size):
    settings = [f"trading.gifts={str(gifts).lower()}", f"trading.deal_size={deal_size}"]
    chance, counts = random.Random(deal_size), set()
    for _ in range(40):
        game = random_talks(chance, [*settings, "trading.max_deals=1"])
        for index in range(game.table.players):
            quote_at_random(game, index, chance)
        deals, offered = all_deals(game, "active", gifts, deal_size), []
        while offer := next_offer(game):
            offered.append(offer)
            apply(game, 0)
        assert len(set(offered)) == len(offered)
        possible, made = (Counter(key[0] for key in keys) for keys in (deals, offered))
        assert made == {partner: min(count, MAX_VETOES) for partner, count in possible.items()}
        counts |= set(possible.values())
    assert min(counts) < MAX_VETOES < max(counts)


def test_a_deal_takes_the_cheapest_cards_of_a_kind():
    game = start_talks(seat(hand="blue red blue soy blue"), seat(hand="chili"))
    blue, chili = BEANS.index("blue"), BEANS.index("chili")
    mine, theirs = game.players[0].quote, game.players[1].quote
    mine.hand.array[:5], mine.worth[chili] = [0.5, 9, 0.25, 9, 0.125], 2
    theirs.hand[0], theirs.worth[blue] = 1.5, 1
    offer = next_offer(game)
    assert offer == (1, (blue, blue), (chili,))
    settle_offer(game, offer, [1, 1])
    assert (game.players[0].hand.size, game.players[0].hand.cards[0]) == (3, blue)


@pytest.mark.parametrize("players", [3, 4, 5])
def test_ties_favour_no_seat(players):
    """Each pair of partners ties for a gift. The bounds are over five standard errors wide."""
    start, game, trials = start_talks(players=players, active=2, turned_up=["blue"]), Game(), 200
    for pair in itertools.combinations(set(range(players)) - {1}, 2):
        firsts = 0
        for key in range(trials):
            copy(game, start)
            seed_streams(game, key)
            game.players[1].quote.turned_up[0] = -1
            for index in pair:
                game.players[index].quote.worth[BEANS.index("blue")] = 1
            firsts += next_offer(game)[0] == pair[0]
        assert 0.3 < firsts / trials < 0.7


def test_trading_can_be_turned_off():
    game = start_talks(turned_up=["blue"], settings=["trading.max_deals=0"])
    assert next_offer(game, lambda index: pytest.fail("nobody should quote")) is None


def test_a_quote_that_is_not_a_number_is_refused():
    game = start_talks(seat(hand="blue"))
    advance(game)
    game.players[0].quote.hand[0] = float("nan")
    assert apply(game, 0) == Fault.NOT_A_NUMBER
