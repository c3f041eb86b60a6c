"""An independent referee: follows a game's JSON events and objects to the first broken rule.

It shares no code and no data with the engine. This file holds the order of play, and each method
takes the events that the rules call for next, so a missing event is as much a foul as a wrong one.
"""

from collections import Counter

from tests.referee.cards import ABILITY_CARDS, printed
from tests.referee.effects import Clearing, Effects, Moment
from tests.referee.events import Events
from tests.referee.fouls import Foul, Illegal, require, require_equal
from tests.referee.rules import Rules
from tests.referee.table import Table, places

__all__ = ["ABILITY_CARDS", "Foul", "check_game"]

AT_ANY_TIME = ("harvest", "buy", "third_field")


def check_game(game: dict, rule_set: dict | None = None) -> Counter:
    """Raises Foul, or counts each card's uses, by name, and what else came up, by pairs of words.

    `rule_set` is what `rules show --json` prints. Without it the referee's own cards are played.
    """
    rule_set = rule_set or printed(game["rules"], **game.get("rulings", {}))
    table, events = Table(Rules(rule_set, game["players"])), Events(game["events"])
    referee = Referee(table, events)
    try:
        referee.game()
    except Illegal as illegal:
        raise events.foul(str(illegal)) from None
    return sum((player.uses for player in table.players), referee.effects.seen)


class Referee:
    def __init__(self, table, events):
        self.table = table
        self.rules = table.rules
        self.events = events
        self.effects = Effects(table, events, self.draw_for_an_effect)
        self.exhaustions = 0
        self.end_is_fixed = False  # by the final exhaustion
        self.closing = set()  # the types that have been named, and are not yet closed

    @property
    def active(self):
        return self.table.active

    @property
    def play_stops(self):
        return self.end_is_fixed and not self.rules.equal_turns

    def game(self):
        self.deal()
        self.turn()
        while not (
            self.play_stops or (self.end_is_fixed and self.active is self.table.players[-1])
        ):
            self.table.active = self.table.clockwise_from(self.active)[1]
            self.turn()
        self.ending()
        self.scoring()
        self.events.finish()

    def deal(self):
        self.table.shuffle(self.events.take("shuffle")["deck"])
        for player, size in zip(self.table.players, self.rules.hands, strict=True):
            player.hand = [self.table.deck.pop(0) for _ in range(size)]
            if size:
                self.events.take("deal", seat=player.seat, cards=player.hand)

    # A turn

    def turn(self):
        self.at_any_time()
        self.events.take("turn", seat=self.active.seat)
        self.effects.times_this_turn.clear()
        if self.rules.equal_turns and not self.table.deck:
            self.effects.seen["turn_start", "no deck"] += 1
            self.reshuffle()
        self.effects.fire(Moment("turn_start", [self.active]))
        self.at_any_time()
        self.bank()
        self.events.take("phase", phase=1)
        self.plant_from_hand()
        self.turn_up_and_trade()
        self.plant_what_was_set_aside()
        if not self.play_stops:
            self.draw()
        self.effects.fire(Moment("turn_end", [self.active]))

    def bank(self):
        if self.events.coming == "peek":
            self.peek()
        if self.events.coming == "reorder":
            self.reorder()
        # The Banks act after any purchases, so only harvests may still come before phase 1.
        while self.events.coming == "harvest":
            self.harvest(self.events.take("harvest"))

    def peek(self):
        deck = self.table.deck
        event = self.events.take("peek", seat=self.active.seat)
        bank = self.active.ability("peek")
        require(bank, "looking at the deck needs a card such as the 2 Bank")
        require(deck, "there is no deck to look at")
        require_equal(event["bean"], deck[0], "the top card")
        if event["buried"] and len(deck) > 1:
            deck.append(deck.pop(0))
            self.active.uses[bank.card] += 1

    def reorder(self):
        hand = self.active.hand
        event = self.events.take("reorder", seat=self.active.seat)
        bank = self.active.ability("reorder")
        require(bank, "moving a hand card needs a card such as the 4 Bank")
        require(event["from"] in places(hand) and event["to"] in places(hand), "no such place")
        require(event["from"] != event["to"], "the 4 Bank moves a card to another place")
        before = list(hand)
        hand.insert(event["to"] - 1, hand.pop(event["from"] - 1))
        if hand != before:
            self.active.uses[bank.card] += 1

    def plant_from_hand(self):
        """Phase 1, up to the event that ends it."""
        active, planted = self.active, 0
        while limit := self.limit_of_the_next_planting():
            event = self.events.take("plant", seat=active.seat)
            planted += 1
            require(planted <= limit, f"phase 1 allows this player {limit} cards")
            if planted > self.rules.plant:
                active.uses[active.ability("plant_limit").card] += 1
            require(active.hand, "the hand is empty")
            require_equal(event["bean"], active.hand.pop(0), "the front card")
            active.begun = {False}
            self.plant(active, event)
        self.events.take("phase", phase=2)
        require(False in active.begun, "a card that a player has begun to plant is planted")
        active.begun = {False}
        require(planted or not active.hand, "the front card must be planted")

    def limit_of_the_next_planting(self):
        """The highest in force since the last one, or None if no planting follows.

        The events do not tell when a card was picked up, and a later purchase cannot stop it.
        """
        limit = self.active.plant_limit()
        while self.events.coming in AT_ANY_TIME:
            if self.active.hand:
                self.active.begun.add(True)
            self.harvest_or_buy(self.events.take(self.events.coming))
            limit = max(limit, self.active.plant_limit())
        return limit if self.events.coming == "plant" else None

    def plant(self, player, event):
        player.plant(event["bean"], event["field"], event["as"])
        if event["as"] != "store":
            self.effects.fire(Moment("plant", [player], (event["bean"],)))

    def turn_up_and_trade(self):
        """Phase 2, up to the event that ends it."""
        table = self.table
        self.at_any_time()
        count = self.rules.turn_up + self.active.total("extra_turn_up", "cards")
        self.take_from_deck("turn_up", self.active, count, table.turned_up)
        while self.next_move() in ("trade", "veto"):
            event = self.events.take(self.events.coming)
            player = table.player(event["seat"])
            if event["event"] == "trade":
                require(player is self.active, "every deal is with the active player")
                self.trade(table.player(event["partner"]), event["give"], event["take"])
        self.events.take("phase", phase=3)
        self.active.set_aside += table.turned_up
        table.turned_up = []

    def trade(self, partner, give, take):
        self.table.trade(self.active, partner, give, take)
        givers = [player for player, cards in ((self.active, give), (partner, take)) if cards]
        beans = tuple(card["bean"] for card in give + take)
        self.effects.fire(Moment("trade" if give and take else "gift", givers, beans))

    def plant_what_was_set_aside(self):
        """Phase 3. It ends when nothing is left to plant."""
        for player in self.table.clockwise_from(self.active):
            while player.set_aside:
                while self.events.coming in AT_ANY_TIME:
                    if None in player.picked:
                        player.picked.update(player.set_aside)
                    self.harvest_or_buy(self.events.take(self.events.coming))
                event = self.events.take("plant", seat=player.seat)
                bean = event["bean"]
                require(player.picked & {None, bean}, "only a lack of room stops a bean being kept")
                player.picked = {None}
                require(bean in player.set_aside, "phase 3 plants only cards that were set aside")
                player.set_aside.remove(bean)
                if bean in player.out_of_a_store:
                    require(event["as"] != "store", "a bean out of a store must be planted")
                    player.out_of_a_store.remove(bean)
                self.plant(player, event)
        self.at_any_time()

    def draw(self):
        """Phase 4."""
        self.events.take("phase", phase=4)
        self.at_any_time()
        everyone = self.table.clockwise_from(self.active)
        for player in everyone if self.rules.everyone_draws else [self.active]:
            player.settled, player.lost = len(player.hand), set()
            count = self.rules.draw + player.total("extra_draw", "cards")
            self.take_from_deck("draw", player, count, player.hand)
            if self.events.coming == "order_draw":
                self.order_draw(player)

    def order_draw(self, player):
        drawn, bank = player.hand[player.settled :], player.ability("order_draw")
        ordered = self.events.take("order_draw", seat=player.seat)["cards"]
        require(bank, "ordering the drawn cards needs a card such as the 3 Bank")
        require_equal(sorted(ordered), sorted(drawn), "the cards just drawn")
        player.hand[player.settled :] = ordered
        self.effects.seen.update(("order_draw", f"{which} card lost") for which in player.lost)
        if ordered != drawn:
            player.uses[bank.card] += 1

    # The deck

    def take_from_deck(self, how, player, count, pile, card=None):
        """Takes as many as can be had. `card` is the building whose effect this is."""
        for _ in range(count):
            if self.table.deck:
                pile.append(self.table.deck.pop(0))
                self.events.take(how, seat=player.seat, bean=pile[-1], card=card)
                if not self.table.deck:
                    self.exhaustion(by_an_effect=card is not None)

    def draw_for_an_effect(self, player, count, card):
        held = len(player.hand)
        self.take_from_deck("draw", player, count, player.hand, card)
        return len(player.hand) > held

    def exhaustion(self, by_an_effect):
        self.exhaustions += 1
        nothing_to_shuffle = self.table.discard.total() == 0  # R3
        self.end_is_fixed |= nothing_to_shuffle or self.exhaustions == self.rules.exhaustions
        self.events.take("exhausted", count=self.exhaustions, final=self.end_is_fixed)
        if by_an_effect:
            self.effects.seen["draw", "final" if self.end_is_fixed else "exhausted"] += 1
        if not self.play_stops:
            self.reshuffle(by_an_effect)
        self.table.count_the_cards()

    def reshuffle(self, by_an_effect=False):
        if self.table.discard.total():
            self.table.shuffle(self.events.take("shuffle")["deck"])
            if not by_an_effect:
                self.effects.fire(Moment("reshuffle", [self.active]))

    # Harvests and purchases

    def at_any_time(self):
        while self.events.coming in AT_ANY_TIME:
            self.harvest_or_buy(self.events.take(self.events.coming))

    def next_move(self):
        """Lets anyone harvest and buy, and names the event that comes after that."""
        self.at_any_time()
        return self.events.coming

    def once_round(self, players):
        """Each of these players in turn has one chance to harvest and buy."""
        waiting = players
        while self.events.coming in AT_ANY_TIME:
            event = self.events.take(self.events.coming)
            player = self.table.player(event["seat"])
            require(player in waiting, "each has one chance, from the active player clockwise")
            waiting = waiting[waiting.index(player) :]
            closing = set(self.closing)
            if closing and event["event"] != "harvest":
                on_sale = {card for name in closing for card in self.rules.types[name]}
                require(event.get("card") in on_sale, "only the named type is sold")
            self.harvest_or_buy(event)
            if closing and not self.closing:  # a second naming has taken this chance's place
                return

    def harvest_or_buy(self, event):
        if event["event"] == "harvest":
            self.harvest(event)
        elif event["event"] == "buy":
            self.buy(event)
        else:
            self.table.buy_third_field(self.table.player(event["seat"]), event["paid"])

    def harvest(self, event, final=False):
        player = self.table.player(event["seat"])
        # Judged by the fields as they stand before the harvest.
        misfits = {bean for bean in player.picked if bean and not player.has_room_for(bean)}
        front_fits = True not in player.begun or player.has_room_for(player.hand[0])
        harvest = self.table.harvest(player, event["field"], protection=not final)
        size, thalers = len(harvest.thalers + harvest.rest), len(harvest.thalers)
        require_equal(event["beans"], size, "the beans in the field")
        require_equal(event["thalers"], dict(Counter(harvest.thalers)), "the yield")
        require_equal(event["locked"], harvest.stew, "whether the yield is locked")
        clearing = Clearing(harvest, self.table.shuffles, final, misfits, front_fits)
        moment = Moment("harvest", [player], (harvest.kind,), size, thalers, clearing=clearing)
        self.effects.fire(moment)

    def buy(self, event):
        player, card = self.table.player(event["seat"]), event["card"]
        discounts = player.total("discount", "thalers")
        price = self.table.buy(player, card)
        floored = price > max(0, self.rules.cards[card].price - discounts)
        self.effects.seen["discount", "min_price"] += floored
        require_equal(event["price"], price, "the price")
        for when in "bought", "purchase":
            bean = self.rules.cards[card].bean
            self.effects.fire(Moment(when, [player], (bean,), thalers=price, card=card))
        if any(effect.kind == "close_type" for effect in self.rules.cards[card].effects):
            self.name_a_type(player, card)

    def name_a_type(self, owner, card):
        named = self.events.take("name_type", seat=owner.seat)["type"]
        require(named in self.rules.types, "there is no such type")
        if self.rules.types[named] & self.table.for_sale:
            owner.uses[card] += 1
        others = [
            player for player in self.table.clockwise_from(self.active) if player is not owner
        ]
        self.closing.add(named)
        self.once_round(others)
        for name in (name for name in self.rules.types if name in self.closing):
            self.events.take("close_type", type=name)
            self.table.close(name)
        self.closing = set()

    # The end

    def ending(self):
        players = self.table.clockwise_from(self.active)
        self.events.take("ending", stage="last_call")
        self.effects.times_this_turn.clear()
        self.once_round(players)
        self.events.take("ending", stage="final_harvest")
        while any(plot.beans for player in players for plot in player.fields.values()):
            self.harvest(self.events.take("harvest"), final=True)
        self.events.take("ending", stage="last_round")
        self.once_round(players)
        self.effects.fire(Moment("end", [self.active]))
        self.table.count_the_cards()

    def scoring(self):
        for player in self.table.players:
            self.events.take("score", seat=player.seat, **player.score())
        winners = self.events.take("winners")["seats"]
        require_equal(sorted(winners), self.table.winners(), "the winners")
