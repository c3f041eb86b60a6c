"""One player's beans and buildings: planting, harvesting and the score."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from tests.referee.fouls import Illegal, require
from tests.referee.rules import pays


@dataclass
class Field:
    beans: list[str] = field(default_factory=list)
    only: str | None = None
    card: str | None = None  # the building on which it lies
    stew: bool = False

    @property
    def kind(self):
        """What grows here. Neither a stew's beans nor a host's guests count as growing."""
        return self.beans[0] if self.beans and not self.stew else None


class Harvest(NamedTuple):
    """A cleared field. Both lists are in the order in which cards become thalers."""

    field: str
    kind: str | None
    stew: bool
    thalers: list[str]
    rest: list[str]


class Player:
    def __init__(self, seat, rules):
        self.seat = seat
        self.rules = rules
        self.hand = []
        self.settled = 0  # in the own draw: the hand cards that the 3 Bank may not move
        self.lost = set()  # in the own draw: whether effects took "settled" or "loose" cards
        # Whether the front card is being planted. No event tells, so both may be possible.
        self.begun = {False}
        self.fields = {"first": Field(), "second": Field()}
        if rules.third_field_from_start:
            self.fields["third"] = Field()
        self.store = []
        self.set_aside = []
        self.picked = {None}  # those of them that may be being planted; None for none
        self.out_of_a_store = []  # those among the cards set aside that may not be stored
        self.buildings = []
        self.effects = []  # in the order of purchase, and then as listed
        self.thalers = Counter()
        self.locked = Counter()
        self.points = 0  # what effects have scored, apart from the Tipi's
        self.tipi = 0
        self.uses = Counter()  # the times that each of the buildings made a difference

    def build(self, name):
        card = self.rules.cards[name]
        self.buildings.append(name)
        self.effects += card.effects
        for effect in card.effects:
            if effect.kind == "extra_field":
                self.fields[self.rules.field_names[card.type]] = Field(only=effect.bean, card=name)

    def ability(self, kind, bean=None):
        """The effect of this kind that holds, which is the one bought last, or None."""
        suits = (e for e in reversed(self.effects) if e.kind == kind and bean in (None, e.bean))
        return next(suits, None)

    def total(self, kind, figure):
        """For the kinds that add up."""
        return sum(getattr(effect, figure) for effect in self.effects if effect.kind == kind)

    def count(self, what):
        """What an effect's `per` counts."""
        return {
            "building": len(self.buildings),
            "field": len(self.fields),
            "thaler": self.thalers.total() + self.locked.total(),
            "hand_card": len(self.hand),
        }[what]

    def amount_of(self, effect):
        return effect.amount * (self.count(effect.per) // effect.every if effect.per else 1)

    def price_of(self, card):
        discounts = [effect for effect in self.effects if effect.kind == "discount"]
        floored = [effect for effect in discounts if effect.min_price is not None]
        floor = min(card.price, max((effect.min_price for effect in floored), default=0))
        price = max(floor, card.price - sum(effect.thalers for effect in floored))
        return max(0, price - sum(e.thalers for e in discounts if e not in floored))

    def lose_card(self, index):
        self.lost.add("settled" if index < self.settled else "loose")
        self.settled -= index < self.settled
        return self.hand.pop(index)

    def field(self, name):
        require(name in self.fields, "the player has no such field")
        return self.fields[name]

    def every_card(self):
        planted = [bean for plot in self.fields.values() for bean in plot.beans]
        cash = [*self.thalers.elements(), *self.locked.elements()]
        return self.hand + self.store + self.set_aside + planted + cash

    # Planting

    def plant_limit(self):
        farm = self.ability("plant_limit")
        return farm.cards if farm else self.rules.plant

    def plant(self, bean, name, how):
        require((name == "store") == (how == "store"), "only a bean put in the store is stored")
        if how == "store":
            self._store(bean)
            return
        plot = self.field(name)
        self._check_planting(bean, plot, how)
        plot.beans.append(bean)
        plot.stew = how == "stew"
        if how != "plain":
            self.uses[self.ability(how).card] += 1
        if plot.card:
            self.uses[plot.card] += 1

    def has_room_for(self, bean):
        """Whether some field takes the bean as it stands. A store is no field."""
        for plot, how in product(self.fields.values(), ("plain", "guest", "stew")):
            with suppress(Illegal):
                self._check_planting(bean, plot, how)
                return True
        return False

    def _check_planting(self, bean, plot, how):
        if plot.only:
            require(bean == plot.only and how == "plain", "this field takes only its own bean")
        if how == "guest":
            self._check_guest(bean, plot)
        elif how == "stew":
            self._check_stew(bean, plot)
        else:
            require(how == "plain", "a bean is planted as plain, guest, stew or store")
            self._check_plain(bean, plot)

    def _check_plain(self, bean, plot):
        if plot.beans:
            require(plot.kind == bean, "a field holds one kind of bean")
        elif self.rules.one_field_per_kind and not plot.only:
            grown = [other.kind for other in self.fields.values() if not other.only]
            require(bean not in grown, "a player grows a kind on only one field (R1)")

    def _check_guest(self, bean, plot):
        farm = self.ability("guest")
        require(farm, "a guest needs a card such as the 2 Farm")
        require(bean == farm.bean, f"only {farm.bean} can be a guest")
        require(plot.kind not in (None, bean), "a guest joins a field of another kind")
        require(self.rules.deck[plot.kind] >= farm.cards, "the host's kind has too few cards")
        require(set(plot.beans) <= {plot.kind, bean}, "a field never holds two kinds of guest")

    def _check_stew(self, bean, plot):
        require(self.ability("stew"), "a stew needs a card such as the 3 Saloon")
        require(plot.stew or len(plot.beans) == 1, "a stew starts from a lone bean")
        require(bean not in plot.beans, "a stew holds no kind twice")

    def _store(self, bean):
        require(len(self.store) < self.total("store", "cards"), "no store has room")
        self.store.append(bean)
        self.uses[self.ability("store").card] += 1

    # Harvesting

    def harvest(self, name, protection=True):
        """Clears the field. The table hands out the cards, since tolls involve other players."""
        plot = self.field(name)
        require(plot.beans, "an empty field cannot be harvested")
        if protection:
            self._check_protection(plot)
        worth = self._worth(plot)
        beans = self._in_paying_order(plot)
        self.fields[name] = Field(only=plot.only, card=plot.card)
        # The slice is R8: never more thalers than cards.
        return Harvest(name, plot.kind, plot.stew, thalers=beans[:worth], rest=beans[worth:])

    def _check_protection(self, plot):
        if len(plot.beans) > 1 or all(len(other.beans) < 2 for other in self.fields.values()):
            return
        own = self.ability("beanometer", plot.kind)
        lifted = own if own and own.unprotected else self.ability("no_protection")
        require(lifted, "a single bean is protected by a bigger field")
        self.uses[lifted.card] += 1

    def _worth(self, plot):
        if plot.stew:
            worth = pays(self.ability("stew").beanometer, len(plot.beans))
        else:
            worth = self._worth_of_kind(plot.kind, len(plot.beans))
        farm = self.ability("harvest_bonus")
        if farm and worth == farm.worth:
            self.uses[farm.card] += 1
            return farm.thalers
        return worth

    def _worth_of_kind(self, kind, beans):
        usual = pays(self.rules.beanometers[kind], beans)
        own = self.ability("beanometer", kind)
        worth = pays(own.beanometer, beans) if own else usual
        if worth != usual:
            self.uses[own.card] += 1
        return worth

    def _in_paying_order(self, plot):
        if plot.stew:
            return self.rules.commonest_first(plot.beans)
        hosts = [bean for bean in plot.beans if bean == plot.kind]
        guests = [bean for bean in plot.beans if bean != plot.kind]
        return hosts + guests if self.rules.mixed_field_pays == "host" else guests + hosts

    # The end

    def standing(self):
        """The points that decide who leads: the score if it were counted now."""
        to_come = sum(self.amount_of(effect) for effect in self.effects if effect.is_counted_last)
        return self.score()["score"] + to_come

    def score(self):
        """The parts of the score, under the keys of the `score` event."""
        parts = {
            "cash": self.count("thaler"),
            "tipi": self.tipi,
            "buildings": sum(self.rules.cards[card].points for card in self.buildings),
            "bonus": pays(self.rules.bonus, len(self.buildings)),
            "extra": self.points,
            "handicap": self.rules.handicaps[self.seat - 1],
        }
        return parts | {"score": sum(parts.values()), "hand": len(self.hand)}
