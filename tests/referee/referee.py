"""An independent referee: follows a game's JSON events and objects to the first broken rule.

It shares no code and no data with the engine. This file holds the order of play, and each method
takes the events that the rules call for next, so a missing event is as much a foul as a wrong one.
"""

from collections import Counter

from tests.referee import cards
from tests.referee.cards import ABILITY_CARDS, Rules
from tests.referee.events import Events
from tests.referee.fouls import Foul, Illegal, require, require_equal
from tests.referee.table import Table, places

__all__ = ["ABILITY_CARDS", "Foul", "check_game"]

AT_ANY_TIME = ("harvest", "buy", "third_field")


def check_game(game: dict) -> Counter:
    """Raises Foul, or returns the times that each card's ability made a difference."""
    rules = Rules(game["rules"], game["players"], **game.get("rulings", {}))
    table, events = Table(rules), Events(game["events"])
    try:
        Referee(table, events).game()
    except Illegal as illegal:
        raise events.foul(str(illegal)) from None
    return sum((player.uses for player in table.players), Counter())


class Referee:
    def __init__(self, table, events):
        self.table = table
        self.events = events
        self.active = table.players[0]
        self.exhaustions = 0
        self.deck_is_spent = False

    def game(self):
        self.deal()
        self.turn()
        while not self.deck_is_spent:
            self.active = self.table.clockwise_from(self.active)[1]
            self.turn()
        self.ending()
        self.scoring()
        self.events.finish()

    def deal(self):
        self.table.shuffle(self.events.take("shuffle")["deck"])
        for player in self.table.players:
            player.hand = [self.table.deck.pop(0) for _ in range(cards.STARTING_HAND)]
            self.events.take("deal", seat=player.seat, cards=player.hand)

    # A turn

    def turn(self):
        self.at_any_time()
        self.events.take("turn", seat=self.active.seat)
        self.at_any_time()
        self.bank()
        self.events.take("phase", phase=1)
        self.plant_from_hand()
        self.turn_up_and_trade()
        self.plant_what_was_set_aside()
        if not self.deck_is_spent:
            self.draw()

    def bank(self):
        if self.events.coming == "peek":
            self.peek()
        elif self.events.coming == "reorder":
            self.reorder()
        # The Banks act after any purchases, so only harvests may still come before phase 1.
        while self.events.coming == "harvest":
            self.harvest(self.events.take("harvest"))

    def peek(self):
        deck = self.table.deck
        event = self.events.take("peek", seat=self.active.seat)
        require("2 Bank" in self.active.buildings, "looking at the deck needs the 2 Bank")
        require_equal(event["bean"], deck[0], "the top card")
        if event["buried"] and len(deck) > 1:
            deck.append(deck.pop(0))
            self.active.uses["2 Bank"] += 1

    def reorder(self):
        hand = self.active.hand
        event = self.events.take("reorder", seat=self.active.seat)
        require("4 Bank" in self.active.buildings, "moving a hand card needs the 4 Bank")
        require(event["from"] in places(hand) and event["to"] in places(hand), "no such place")
        require(event["from"] != event["to"], "the 4 Bank moves a card to another place")
        before = list(hand)
        hand.insert(event["to"] - 1, hand.pop(event["from"] - 1))
        if hand != before:
            self.active.uses["4 Bank"] += 1

    def plant_from_hand(self):
        """Phase 1, up to the event that ends it."""
        active, planted = self.active, 0
        while self.next_move() == "plant":
            event = self.events.take("plant", seat=active.seat)
            planted += 1
            limit = 3 if "3 Farm" in active.buildings else 2
            require(planted <= limit, "phase 1 allows two cards, or three with the 3 Farm")
            require(active.hand, "the hand is empty")
            require_equal(event["bean"], active.hand.pop(0), "the front card")
            active.plant(event["bean"], event["field"], event["as"])
        if planted == 3:
            active.uses["3 Farm"] += 1
        self.events.take("phase", phase=2)
        require(planted or not active.hand, "the front card must be planted")

    def turn_up_and_trade(self):
        """Phase 2, up to the event that ends it."""
        table = self.table
        self.at_any_time()
        self.take_from_deck("turn_up", cards.CARDS_TURNED_UP, table.turned_up)
        while self.next_move() in ("trade", "veto"):
            event = self.events.take(self.events.coming)
            player = table.player(event["seat"])
            if event["event"] == "trade":
                require(player is self.active, "every deal is with the active player")
                table.trade(player, table.player(event["partner"]), event["give"], event["take"])
        self.events.take("phase", phase=3)
        self.active.set_aside += table.turned_up
        table.turned_up = []

    def plant_what_was_set_aside(self):
        """Phase 3. It ends when nothing is left to plant."""
        for player in self.table.clockwise_from(self.active):
            while player.set_aside:
                self.at_any_time()
                event = self.events.take("plant", seat=player.seat)
                bean = event["bean"]
                require(bean in player.set_aside, "phase 3 plants only cards that were set aside")
                player.set_aside.remove(bean)
                if bean in player.out_of_a_store:
                    require(event["as"] != "store", "a bean out of a store must be planted")
                    player.out_of_a_store.remove(bean)
                player.plant(bean, event["field"], event["as"])
        self.at_any_time()

    def draw(self):
        """Phase 4."""
        active = self.active
        self.events.take("phase", phase=4)
        self.at_any_time()
        held = len(active.hand)
        self.take_from_deck("draw", cards.CARDS_DRAWN, active.hand)
        if self.events.coming == "order_draw":
            drawn = active.hand[held:]
            ordered = self.events.take("order_draw", seat=active.seat)["cards"]
            require("3 Bank" in active.buildings, "ordering the drawn cards needs the 3 Bank")
            require_equal(sorted(ordered), sorted(drawn), "the cards just drawn")
            active.hand[held:] = ordered
            if ordered != drawn:
                active.uses["3 Bank"] += 1

    # The deck

    def take_from_deck(self, how, count, pile):
        for _ in range(count):
            pile.append(self.table.deck.pop(0))
            self.events.take(how, seat=self.active.seat, bean=pile[-1])
            if not self.table.deck:
                self.exhaustion()
            if self.deck_is_spent:
                return

    def exhaustion(self):
        self.exhaustions += 1
        nothing_to_shuffle = self.table.discard.total() == 0  # R3
        self.deck_is_spent = (
            nothing_to_shuffle or self.exhaustions == self.table.rules.exhaustions()
        )
        self.events.take("exhausted", count=self.exhaustions, final=self.deck_is_spent)
        if not self.deck_is_spent:
            self.table.shuffle(self.events.take("shuffle")["deck"])
        self.table.count_the_cards()

    # Harvests and purchases

    def at_any_time(self):
        while self.events.coming in AT_ANY_TIME:
            self.harvest_or_buy(self.events.take(self.events.coming))

    def next_move(self):
        """Lets anyone harvest and buy, and names the event that comes after that."""
        self.at_any_time()
        return self.events.coming

    def once_round(self, players, only_type=None):
        """Each of these players in turn has one chance to harvest and buy."""
        waiting = players
        while self.events.coming in AT_ANY_TIME:
            event = self.events.take(self.events.coming)
            player = self.table.player(event["seat"])
            require(player in waiting, "each has one chance, from the active player clockwise")
            waiting = waiting[waiting.index(player) :]
            if only_type and event["event"] != "harvest":
                require(event.get("card") in cards.TYPES[only_type], "only the named type is sold")
            self.harvest_or_buy(event)

    def harvest_or_buy(self, event):
        if event["event"] == "harvest":
            self.harvest(event)
        elif event["event"] == "buy":
            self.buy(event)
        else:
            self.table.buy_third_field(self.table.player(event["seat"]), event["paid"])

    def harvest(self, event, protection=True):
        player = self.table.player(event["seat"])
        harvest, toll = self.table.harvest(player, event["field"], protection)
        require_equal(event["beans"], len(harvest.thalers + harvest.rest), "the beans in the field")
        require_equal(event["thalers"], dict(Counter(harvest.thalers)), "the yield")
        require_equal(event["locked"], harvest.stew, "whether the yield is locked")
        if toll:
            paid = self.events.take(
                "toll", seat=toll.owner.seat, card=toll.card, locked=toll.locked
            )
            require_equal(paid["from"], player.seat, "the seat that pays the toll")
            self.table.pay_toll(toll, player, paid["bean"])

    def buy(self, event):
        player = self.table.player(event["seat"])
        self.table.buy(player, event["card"])
        require_equal(event["price"], cards.BUILDINGS[event["card"]].price, "the price")
        if event["card"] == "2 Distillery":
            self.name_a_type(player)

    def name_a_type(self, owner):
        named = self.events.take("name_type", seat=owner.seat)["type"]
        require(named in cards.TYPES, "there is no such type")
        if cards.TYPES[named] & self.table.for_sale:
            owner.uses["2 Distillery"] += 1
        others = [
            player for player in self.table.clockwise_from(self.active) if player is not owner
        ]
        self.once_round(others, only_type=named)
        self.events.take("close_type", type=named)
        self.table.close(named)

    # The end

    def ending(self):
        players = self.table.clockwise_from(self.active)
        self.events.take("ending", stage="last_call")
        self.once_round(players)
        self.events.take("ending", stage="final_harvest")
        while any(plot.beans for player in players for plot in player.fields.values()):
            self.harvest(self.events.take("harvest"), protection=False)
        self.events.take("ending", stage="last_round")
        self.once_round(players)
        self.table.count_the_cards()

    def scoring(self):
        for player in self.table.players:
            score = player.score()
            self.events.take("score", seat=player.seat, **score)
            if score["tipi"]:
                player.uses[player.one_of(cards.TIPI_CASH_PER_THALER)] += 1
        winners = self.events.take("winners")["seats"]
        require_equal(sorted(winners), self.table.winners(), "the winners")
