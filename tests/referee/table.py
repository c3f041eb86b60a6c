"""What the players share: the deck, the discard pile, deals and the buildings for sale."""

from collections import Counter

from tests.referee.fouls import require, require_equal
from tests.referee.player import Field, Player


class Table:
    def __init__(self, rules):
        self.rules = rules
        self.players = [Player(seat, rules) for seat in range(1, rules.players + 1)]
        self.active = self.players[0]
        self.deck = []  # top card first
        self.discard = Counter(rules.deck)  # until the first shuffle
        self.shuffles = 0
        self.turned_up = []
        self.for_sale = set(rules.cards)
        self.sales = Counter()  # by type

    def player(self, seat):
        require(seat in range(1, len(self.players) + 1), "there is no such seat")
        return self.players[seat - 1]

    def clockwise_from(self, player):
        return self.players[player.seat - 1 :] + self.players[: player.seat - 1]

    def shuffle(self, deck):
        require_equal(Counter(deck), +self.discard, "the make-up of the new deck")
        self.deck = list(deck)
        self.discard = Counter()
        self.shuffles += 1

    def count_the_cards(self):
        found = Counter(self.deck + self.turned_up) + self.discard
        for player in self.players:
            found.update(player.every_card())
        require_equal(dict(found), self.rules.deck, "the cards in the game")

    # Trading

    def trade(self, active, partner, give, take):
        require(partner is not active, "a deal is between two players")
        require(give or take, "a deal moves at least one card")
        active_piles = {"hand": active.hand, "store": active.store, "turned_up": self.turned_up}
        hand_over(give, active_piles, partner)
        hand_over(take, {"hand": partner.hand, "store": partner.store}, active)

    # Harvesting

    def harvest(self, player, name, protection=True):
        """Pays the harvester, before any toll."""
        harvest = player.harvest(name, protection)
        (player.locked if harvest.stew else player.thalers).update(harvest.thalers)
        self.discard.update(harvest.rest)
        return harvest

    # Buying

    def buy(self, player, name):
        """Returns the thalers paid."""
        require(name in self.rules.cards, "there is no such building")
        card = self.rules.cards[name]
        of_its_type = self.rules.types[card.type]
        require(of_its_type.isdisjoint(player.buildings), "a player owns one card of a type")
        require(name in self.for_sale, "the card is not for sale")
        price = player.price_of(card)
        self._pay(player, {card.bean: price})
        player.build(name)
        self.for_sale.remove(name)
        self.sales[card.type] += 1
        if self.sales[card.type] == self.rules.supply:
            self.close(card.type)
        return price

    def close(self, building_type):
        self.for_sale -= self.rules.types[building_type]

    def buy_third_field(self, player, paid):
        require("third" not in player.fields, "a player gets the third field only once")
        price, mine = self.rules.third_field_price, player.ability("third_field_price")
        if mine:
            player.uses[mine.card] += mine.thalers != price
            price = mine.thalers
        require_equal(sum(paid.values()), price, "the price of the third field")
        self._pay(player, paid)
        player.fields["third"] = Field()

    def _pay(self, player, thalers):
        for bean, count in thalers.items():
            require(0 <= count <= player.thalers[bean], f"too few spendable {bean} thalers")
        player.thalers.subtract(thalers)
        self.discard.update(thalers)

    # The end

    def winners(self):
        def rank(player):
            tie_breaks = {"cards_in_hand": len(player.hand), "later_seat": player.seat, "shared": 0}
            return player.score()["score"], tie_breaks[self.rules.tie_break]

        best = max(map(rank, self.players))
        return [player.seat for player in self.players if rank(player) == best]


def hand_over(offered, piles, receiver):
    """One side of a deal. `piles` are the places from which this side may give."""
    for card in offered:
        require(card.get("from") in piles, "this side of a deal cannot give from there")
        require(card.get("place") in places(piles[card["from"]]), "no card lies at that place")
    # From the back, so that the places still to come do not shift.
    spots = set()
    for card in sorted(offered, key=lambda card: -card["place"]):
        require((card["from"], card["place"]) not in spots, "a card is given only once")
        spots.add((card["from"], card["place"]))
        bean = piles[card["from"]].pop(card["place"] - 1)
        require_equal(card.get("bean"), bean, "the card at that place")
        receiver.set_aside.append(bean)
        if card["from"] == "store":
            receiver.out_of_a_store.append(bean)


def places(pile):
    return range(1, len(pile) + 1)
