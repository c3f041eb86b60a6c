"""Triggered effects: which are due at a moment, in what order, and what each must do."""

from collections import Counter
from dataclasses import dataclass

from tests.referee.player import Harvest, Player

NOBODYS_DOING = ("bought", "reshuffle", "end")


@dataclass
class Moment:
    when: str
    makers: list[Player]  # those whose deed or turn it is; the first counts as acting
    beans: tuple[str, ...] = ()  # the kinds that meet a `bean` condition
    size: int = 0
    thalers: int = 0
    card: str | None = None  # the one just bought
    harvest: Harvest | None = None  # tolls take their cards out of its lists


class Effects:
    """`draw` deals an effect's cards, which may exhaust the deck."""

    def __init__(self, table, events, draw):
        self.table = table
        self.events = events
        self.draw = draw
        self.times = Counter()  # by effect, for its limit
        self.seen = Counter()  # what came up, such as ("harvest", "take") or ("unmet", "bean")

    def fire(self, moment):
        for owner, effect in self.waiting_for(moment):
            unmet = self.unmet_conditions(owner, effect, moment)
            if len(unmet) == 1:
                self.seen["unmet", *unmet] += 1
            if not unmet and self.act(owner, effect, moment):
                self.times[effect] += 1
                owner.uses[effect.card] += 1
                self.note(effect)

    def waiting_for(self, moment):
        def clockwise_from(first):
            return [
                (owner, effect)
                for owner in self.table.clockwise_from(first)
                for effect in owner.effects
                if effect.when == moment.when
            ]

        waiting = clockwise_from(moment.makers[0])
        if moment.when == "bought":
            return [(owner, e) for owner, e in waiting if e.card == moment.card]
        if moment.when == "purchase":
            return [(owner, e) for owner, e in waiting if e.card != moment.card]
        if moment.when == "harvest":
            tolls = [
                (owner, e)
                for owner, e in clockwise_from(self.table.active)
                if e.kind and e is owner.ability(e.kind, e.bean)
            ]
            return tolls + [(owner, e) for owner, e in waiting if not e.kind]
        if moment.when == "end":
            return sorted(waiting, key=lambda pair: pair[1].do == "score")
        return waiting

    def unmet_conditions(self, owner, effect, moment):
        doers = {
            "owner": owner in moment.makers,
            "rival": any(maker is not owner for maker in moment.makers),
            "anyone": True,
        }
        conditions = {
            effect.by: moment.when in NOBODYS_DOING or doers[effect.by],
            "bean": effect.bean in (None, *moment.beans),
            "min_beans": moment.size >= effect.min_beans,
            "min_thalers": moment.thalers >= effect.min_thalers,
            "limit": effect.limit is None or self.times[effect] < effect.limit,
            "stew": effect.kind != "stew_toll" or moment.harvest.stew,
        }
        return [name for name, is_met in conditions.items() if not is_met]

    def act(self, owner, effect, moment):
        """Whether it came to anything."""
        amount = effect.amount * (owner.count(effect.per) // effect.every if effect.per else 1)
        if effect.do == "draw":
            return self.draw(owner, amount, effect.card)
        if effect.do == "score":
            return self.score(owner, effect, amount)
        take = self.toll if moment.harvest else self.take
        return sum(take(owner, effect.card, moment) for _ in range(amount))

    def score(self, owner, effect, points):
        if points and effect.when != "end":
            self.events.take("points", seat=owner.seat, card=effect.card, points=points)
        if effect.kind == "cash_bonus":
            owner.tipi += points
        else:
            owner.points += points
        return points != 0

    def take(self, owner, card, _moment):
        pile = +self.table.discard
        if pile:
            bean = max(self.table.rules.commonest_first(pile), key=pile.get)
            self.events.take("take", seat=owner.seat, card=card, bean=bean)
            self.table.discard[bean] -= 1
            owner.thalers[bean] += 1
        return bool(pile)

    def toll(self, owner, card, moment):
        harvest, (harvester,) = moment.harvest, moment.makers
        cards = harvest.thalers if harvest.stew else harvest.rest
        # An earlier effect's draw may have shuffled the field's cards into a new deck.
        if not cards or not (harvest.stew or self.table.discard[cards[0]]):
            return False
        bean = cards.pop(0)
        told = {"seat": owner.seat, "from": harvester.seat, "card": card, "bean": bean}
        self.events.take("toll", **told, locked=harvest.stew)
        (harvester.locked if harvest.stew else self.table.discard)[bean] -= 1
        (owner.locked if harvest.stew else owner.thalers)[bean] += 1
        return not (harvest.stew and owner is harvester)

    def note(self, effect):
        if effect.kind:
            self.seen["kind", effect.kind] += 1
            return
        self.seen.update([(effect.when, effect.do), (effect.when, effect.by)])
        self.seen[effect.do, effect.per] += 1
        for condition in "bean", "min_beans", "min_thalers", "limit":
            if getattr(effect, condition):
                self.seen[effect.when, condition] += 1
