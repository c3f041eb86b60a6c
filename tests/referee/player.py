"""One player's beans and buildings: planting, harvesting and the score."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.referee import cards
from tests.referee.fouls import require


@dataclass
class Field:
    beans: list[str] = field(default_factory=list)
    only: str | None = None
    stew: bool = False

    @property
    def kind(self):
        """What grows here. Neither a stew's beans nor soy on a host count as growing."""
        return self.beans[0] if self.beans and not self.stew else None


class Harvest(NamedTuple):
    """A cleared field. Both lists are in the order in which cards become thalers."""

    kind: str | None
    stew: bool
    thalers: list[str]
    rest: list[str]


class Player:
    def __init__(self, seat, rules):
        self.seat = seat
        self.rules = rules
        self.hand = []
        self.fields = {"first": Field(), "second": Field()}
        if rules.third_field_from_start:
            self.fields["third"] = Field()
        self.store = []
        self.set_aside = []
        self.out_of_a_store = []  # those among the cards set aside that may not be stored
        self.buildings = set()
        self.thalers = Counter()
        self.locked = Counter()
        self.uses = Counter()  # the times that each of the buildings made a difference

    def build(self, card):
        self.buildings.add(card)
        if card in cards.BUILDING_FIELDS:
            name, only = cards.BUILDING_FIELDS[card]
            self.fields[name] = Field(only=only)

    def one_of(self, several_cards):
        """The card that the player owns among some of one type, or None."""
        return next((card for card in several_cards if card in self.buildings), None)

    def field(self, name):
        require(name in self.fields, "the player has no such field")
        return self.fields[name]

    def every_card(self):
        planted = [bean for plot in self.fields.values() for bean in plot.beans]
        cash = [*self.thalers.elements(), *self.locked.elements()]
        return self.hand + self.store + self.set_aside + planted + cash

    # Planting

    def plant(self, bean, name, how):
        require((name == "store") == (how == "store"), "only a bean put in the store is stored")
        if how == "store":
            self._store(bean)
            return
        plot = self.field(name)
        if plot.only:
            require(bean == plot.only and how == "plain", "this field takes only its own bean")
        if how == "guest":
            self._join_host(bean, plot)
        elif how == "stew":
            self._join_stew(bean, plot)
        else:
            require(how == "plain", "a bean is planted as plain, guest, stew or store")
            self._check_plain(bean, plot)
        plot.beans.append(bean)
        if name in cards.FIELD_BUILDINGS:
            self.uses[cards.FIELD_BUILDINGS[name]] += 1

    def _check_plain(self, bean, plot):
        if plot.beans:
            require(plot.kind == bean, "a field holds one kind of bean")
        elif self.rules.one_field_per_kind and not plot.only:
            grown = [other.kind for other in self.fields.values() if not other.only]
            require(bean not in grown, "a player grows a kind on only one field (R1)")

    def _join_host(self, bean, plot):
        require("2 Farm" in self.buildings, "a guest needs the 2 Farm")
        require(bean == "soy", "only soy can be a guest")
        require(plot.kind in cards.SOY_HOSTS, "a host is a kind with 14 or more cards")
        self.uses["2 Farm"] += 1

    def _join_stew(self, bean, plot):
        saloon = self.one_of(cards.STEW_BEANOMETERS)
        require(saloon, "a stew needs the 3 or 4 Saloon")
        require(plot.stew or len(plot.beans) == 1, "a stew starts from a lone bean")
        require(bean not in plot.beans, "a stew holds no kind twice")
        plot.stew = True
        self.uses[saloon] += 1

    def _store(self, bean):
        store = self.one_of(cards.STORE_SIZES)
        require(store, "storing needs the 2, 3 or 4 General Store")
        require(len(self.store) < cards.STORE_SIZES[store], "the General Store is full")
        self.store.append(bean)
        self.uses[store] += 1

    # Harvesting

    def harvest(self, name, protection=True):
        """Clears the field. The table hands out the cards, since tolls involve other players."""
        plot = self.field(name)
        require(plot.beans, "an empty field cannot be harvested")
        if protection:
            self._check_protection(plot)
        worth = self._worth(plot)
        beans = self._in_paying_order(plot)
        self.fields[name] = Field(only=plot.only)
        # The slice is R8: never more thalers than cards.
        return Harvest(plot.kind, plot.stew, thalers=beans[:worth], rest=beans[worth:])

    def _check_protection(self, plot):
        if len(plot.beans) > 1 or all(len(other.beans) < 2 for other in self.fields.values()):
            return
        if plot.kind == "garden" and "3 Gold mine" in self.buildings:
            self.uses["3 Gold mine"] += 1
            return
        require("4 Blacksmith" in self.buildings, "a single bean is protected by a bigger field")
        self.uses["4 Blacksmith"] += 1

    def _worth(self, plot):
        if plot.stew:
            saloon = self.one_of(cards.STEW_BEANOMETERS)
            worth = cards.pays(cards.STEW_BEANOMETERS[saloon], len(plot.beans))
        else:
            worth = self._worth_of_kind(plot.kind, len(plot.beans))
        if worth == 4 and "4 Farm" in self.buildings:
            self.uses["4 Farm"] += 1
            return 5
        return worth

    def _worth_of_kind(self, kind, beans):
        usual = cards.pays(cards.BEANS[kind].beanometer, beans)
        for card, (bean, beanometer) in cards.BUILDING_BEANOMETERS.items():
            if bean == kind and card in self.buildings:
                worth = cards.pays(beanometer, beans)
                if worth != usual:
                    self.uses[card] += 1
                return worth
        return usual

    def _in_paying_order(self, plot):
        if plot.stew:
            return sorted(plot.beans, key=lambda bean: -cards.BEANS[bean].cards)
        hosts = [bean for bean in plot.beans if bean == plot.kind]
        guests = [bean for bean in plot.beans if bean != plot.kind]
        return hosts + guests if self.rules.mixed_field_pays == "host" else guests + hosts

    # The end

    def score(self):
        """The parts of the score, under the keys of the `score` event."""
        cash = self.thalers.total() + self.locked.total()
        tipi_card = self.one_of(cards.TIPI_CASH_PER_THALER)
        tipi = cash // cards.TIPI_CASH_PER_THALER[tipi_card] if tipi_card else 0
        prices = sum(cards.BUILDINGS[card].price for card in self.buildings)
        bonus = cards.BONUS_BY_BUILDINGS[len(self.buildings)]
        return {
            "cash": cash,
            "tipi": tipi,
            "buildings": prices,
            "bonus": bonus,
            "extra": 0,
            "score": cash + tipi + prices + bonus,
            "hand": len(self.hand),
        }
