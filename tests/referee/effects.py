"""Triggered effects: which are due at a moment, in what order, and what each must do."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from tests.referee.fouls import require
from tests.referee.player import Harvest, Player

NOBODYS_DOING = ("bought", "reshuffle", "end")


class Clearing(NamedTuple):
    """A harvest, with what decides whether its cards can be taken or kept."""

    harvest: Harvest  # tolls and kept beans come out of its lists
    shuffles: int  # so far in the game
    final: bool
    misfits: set[str]  # the beans set aside that may be being planted, and that no field took
    front_fits: bool  # some field took the front card, or that cannot be the one being planted


@dataclass
class Moment:
    when: str
    makers: list[Player]  # those whose deed or turn it is; the first counts as acting
    beans: tuple[str, ...] = ()  # the kinds that meet a `bean` condition
    size: int = 0
    thalers: int = 0
    card: str | None = None  # the one just bought
    clearing: Clearing | None = None


class Effects:
    """`draw` deals an effect's cards, which may exhaust the deck."""

    def __init__(self, table, events, draw):
        self.table = table
        self.events = events
        self.draw = draw
        self.times = Counter()  # by effect, for its limit
        self.times_this_turn = Counter()
        self.seen = Counter()  # what came up, such as ("harvest", "take") or ("unmet", "bean")

    def fire(self, moment):
        for owner, effect in self.waiting_for(moment):
            unmet = self.unmet_conditions(owner, effect, moment)
            if len(unmet) == 1:
                self.seen["unmet", *unmet] += 1
            if not unmet and self.act(owner, effect, moment):
                self.times[effect] += 1
                self.times_this_turn[effect] += 1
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
            return sorted(waiting, key=lambda pair: pair[1].is_counted_last)
        return waiting

    def unmet_conditions(self, owner, effect, moment):
        doers = {
            "owner": owner in moment.makers,
            "rival": any(maker is not owner for maker in moment.makers),
            "anyone": True,
        }
        conditions = {
            effect.by: moment.when in NOBODYS_DOING or doers[effect.by],
            "bean": not effect.beans or any(bean in effect.beans for bean in moment.beans),
            "min_beans": moment.size >= effect.min_beans,
            "min_thalers": moment.thalers >= effect.min_thalers,
            "limit": effect.limit is None or self.times[effect] < effect.limit,
            "per_turn": effect.per_turn is None or self.times_this_turn[effect] < effect.per_turn,
            "stew": effect.kind != "stew_toll" or moment.clearing.harvest.stew,
        }
        return [name for name, is_met in conditions.items() if not is_met]

    def act(self, owner, effect, moment):
        """Whether it came to anything."""
        amount, changes = owner.amount_of(effect), []
        tied = effect.to == "leader" and len(self.leaders(owner)) > 1
        for player in self.befallen(owner, effect, moment):
            if effect.do == "score":
                changes.append(self.score(player, effect, amount))
            elif effect.do == "draw":
                changes.append(self.draw(player, amount, effect.card))
            else:
                changes += [self.move_one(owner, player, effect, moment) for _ in range(amount)]
        self.seen["leader", "tie"] += tied and any(changes)
        return any(changes)

    def befallen(self, owner, effect, moment):
        everyone = self.table.clockwise_from(owner)
        rivals = everyone[1:]
        if effect.to == "actor":
            named = {"owner": [owner], "rival": rivals, "anyone": everyone}[effect.by]
            return [player for player in named if player in moment.makers]
        if effect.to == "leader":
            return self.leaders(owner)[:1]
        return {"owner": [owner], "rivals": rivals}[effect.to]

    def leaders(self, owner):
        """The rivals with the most points, clockwise from the owner."""
        points = {rival: rival.standing() for rival in self.table.clockwise_from(owner)[1:]}
        return [rival for rival in points if points[rival] == max(points.values())]

    def move_one(self, owner, player, effect, moment):
        """Moves one thaler or card, and tells whether that changed anything."""
        card = effect.card
        match effect.do:
            case "take":
                return (
                    self.toll(player, card, moment) if moment.clearing else self.take(player, card)
                )
            case "pay":
                return self.pay(player, card)
            case "discard":
                return self.discard(player, card)
            case "steal":
                return self.steal(owner, player, card)
            case "keep":
                return self.keep(owner, card, moment)
        raise ValueError(f"the referee knows no action {effect.do}")

    # Points and thalers

    def score(self, player, effect, points):
        if points and not effect.is_counted_last:
            self.events.take("points", seat=player.seat, card=effect.card, points=points)
        if effect.kind == "cash_bonus":
            player.tipi += points
        else:
            player.points += points
        return points != 0

    def most_of(self, pile):
        return max(self.table.rules.commonest_first(+pile), key=pile.get, default=None)

    def take(self, player, card):
        if bean := self.most_of(self.table.discard):
            self.events.take("take", seat=player.seat, card=card, bean=bean)
            self.table.discard[bean] -= 1
            player.thalers[bean] += 1
        return bool(bean)

    def pay(self, player, card):
        bean = self.most_of(player.thalers)
        if not bean:
            return self.idle("pay", "only locked thalers" if +player.locked else "empty purse")
        self.events.take("pay", seat=player.seat, card=card, bean=bean)
        player.thalers[bean] -= 1
        self.table.discard[bean] += 1
        return True

    # Hand cards

    def discard(self, player, card):
        if not self.can_lose_a_card(player, "discard", seat=player.seat, card=card):
            return False
        bean = player.lose_card(len(player.hand) - 1)
        self.events.take("discard", seat=player.seat, card=card, bean=bean)
        self.table.discard[bean] += 1
        return True

    def steal(self, owner, victim, card):
        if victim is owner:
            return self.idle("steal", "from itself")
        told = {"seat": owner.seat, "from": victim.seat, "card": card}
        if not self.can_lose_a_card(victim, "steal", **told):
            return False
        event = self.events.take("steal", **told)
        bean, place = event["bean"], event["place"]
        require(place >= 1, "places count from 1")
        # A front card that is being planted has no place. If both readings fit, they name
        # neighbours of one kind, and the same hand is left.
        victim.begun = {b for b in victim.begun if victim.hand[b:][place - 1 : place] == [bean]}
        require(victim.begun, "the stolen card does not lie at that place")
        self.seen["steal", "behind the front card"] += victim.begun == {True}
        owner.hand.append(victim.lose_card(place - 1 + max(victim.begun)))
        return True

    def can_lose_a_card(self, player, action, **told):
        if not player.hand:
            return self.idle(action, "empty hand")
        if len(player.hand) == 1 and self.has_begun(player, action, **told):
            return self.idle(action, "only the front card")
        return True

    def has_begun(self, player, kind, **told):
        """Whether the front card is being planted, which would rule out this event.

        Where that is open, the event settles it, and the game is held to the answer from then on.
        """
        if len(player.begun) > 1:
            player.begun = {not self.events.is_next(kind, **told)}
        return True in player.begun

    # The cards of a harvest

    def toll(self, player, card, moment):
        harvest, (harvester,) = moment.clearing.harvest, moment.makers
        cards = harvest.thalers if harvest.stew else harvest.rest
        if not cards or (not harvest.stew and self.table.shuffles > moment.clearing.shuffles):
            return False
        bean = cards.pop(0)
        told = {"seat": player.seat, "from": harvester.seat, "card": card, "bean": bean}
        self.events.take("toll", **told, locked=harvest.stew)
        (harvester.locked if harvest.stew else self.table.discard)[bean] -= 1
        (player.locked if harvest.stew else player.thalers)[bean] += 1
        return not (harvest.stew and player is harvester)

    def keep(self, owner, card, moment):
        clearing, harvest = moment.clearing, moment.clearing.harvest
        plot = owner.fields[harvest.field]
        tolled = moment.size - moment.thalers - len(harvest.rest) - len(plot.beans)
        no_own_kind = "only guests" if harvest.rest else "tolled" if tolled else "no discards"
        bars = {
            "final harvest": clearing.final,
            "stew": harvest.stew,
            no_own_kind: not harvest.stew and harvest.kind not in harvest.rest,
            "last card": len(plot.beans) + 1 == moment.size,
            "shuffled": self.table.shuffles > clearing.shuffles,
        }
        if barred := [reason for reason, holds in bars.items() if holds]:
            return self.idle("keep", barred[0]) if len(barred) == 1 else False
        told = {"seat": owner.seat, "card": card, "bean": harvest.kind, "field": harvest.field}
        if not clearing.front_fits and self.has_begun(owner, "keep", **told):
            return self.idle("keep", "no room for the front card")
        if misfits := owner.picked & clearing.misfits:
            if owner.picked == misfits or not self.events.is_next("keep", **told):
                owner.picked = misfits
                return self.idle("keep", "no room for a bean set aside")
            owner.picked -= misfits
        self.events.take("keep", **told)
        harvest.rest.remove(harvest.kind)
        self.table.discard[harvest.kind] -= 1
        plot.beans.append(harvest.kind)
        return True

    # What came up

    def idle(self, action, reason):
        self.seen[action, reason] += 1
        return False

    def note(self, effect):
        if effect.kind:
            self.seen["kind", effect.kind] += 1
            return
        self.seen.update([(effect.when, effect.do), (effect.when, effect.by)])
        self.seen.update([(effect.do, effect.per), (effect.do, "to " + effect.to)])
        self.seen["bean", "list"] += len(effect.beans) > 1
        for condition in "bean", "min_beans", "min_thalers", "limit", "per_turn":
            if getattr(effect, condition):
                self.seen[effect.when, condition] += 1
