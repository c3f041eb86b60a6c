"""A person in one seat: which of the engine's questions reach them, and what their moves do.

The engine asks far more than anyone wants to click. So a question with no real choice is answered
here, and harvesting and buying are on offer beside each question that is left.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from highbohn_sim.compiled import bit, bits
from highbohn_sim.compiled.cache import native
from highbohn_sim.errors import InputError
from highbohn_sim.files import Model
from highbohn_sim.game.engine.answers import HARVEST_FIRST, PASS, WAIT
from highbohn_sim.game.engine.fields import fields_for, obvious_field
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.legal import legal_answers
from highbohn_sim.game.engine.market import buyable_items
from highbohn_sim.game.engine.player import Offer
from highbohn_sim.game.engine.table import Decision, Ending, Seat, Table
from highbohn_sim.game.engine.trading import IN_HAND, IN_STORE, TURNED_UP
from highbohn_sim.game.events.questions import (
    answer_in_words,
    move_in_words,
    question_in_words,
    to_you,
)
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.simulation import offers
from highbohn_sim.strategy import on_offer

GO_ON = "go on"
ANY_TIME = Decision.HARVEST, Decision.BUY
# Once asked, these cannot wait for a harvest or a purchase.
AT_ONCE = Decision.BURY, Decision.PAY, Decision.NAME_TYPE

Lot = Annotated[list[int], Field(max_length=2)]


class IllegalMoveError(InputError):
    pass


class Move(Model):
    """An answer in words, a deal to propose, or the number of a rival's offer to take."""

    answer: str | None = None
    partner: int | None = None  # from 1
    give: Lot = []  # cards, by where they lie
    take: Lot = []  # beans
    accept: int | None = None


class Person:
    """Answers for the seat from a list of moves, which may grow while the game waits."""

    def __init__(self, seat: int, moves: Sequence[Move], names: Names) -> None:
        self.seat, self.moves, self._names = seat, list(moves), names
        self.watched: Callable[[Callable[[], Any]], Any] = lambda call: call()
        self.reply = ""  # to its latest proposal
        self._made = 0
        self._planned: tuple[int, int] | None = None  # a decision, and the answer to give it
        self._on_offer = 0  # the items that were within its reach at its latest question
        self._passed: object = None  # the chance that it last let go
        self._talk, self._has_listened = offers.Talk(), False
        self.was_asked = False  # the latest decision, or else it passed by itself

    def afresh(self) -> "Person":
        return Person(self.seat, self.moves, self._names)

    def answer(self, game: Game) -> bool:
        """Settle the pending decision, or return False if that takes another move."""
        while (code := self._without_asking(game)) is None:
            self.was_asked = True
            self._listen(game)
            if self._made == len(self.moves):
                return False
            move = self.moves[self._made]
            self.check(game, move)
            self._made, self.reply = self._made + 1, ""
            self._on_offer = _within_reach(game.table, game.table.seats[self.seat])
            if self._make(game, move):
                self._has_listened = False
                return True
        self.was_asked = False
        if game.table.decision == Decision.QUOTE:
            offers.stay_out(game, self.seat)
        game.answer = code
        return True

    def check(self, game: Game, move: Move) -> None:
        """Raises IllegalMoveError, and changes nothing."""
        if sum(each is not None for each in (move.answer, move.partner, move.accept)) != 1:
            raise IllegalMoveError("A move is one of answer, partner and accept.")
        if (move.give or move.take) and move.partner is None:
            raise IllegalMoveError("Cards to give or take need a partner.")
        if move.answer is not None:
            if move.answer not in self._answers(game):
                raise IllegalMoveError("That is no legal move now.")
        elif game.table.decision != Decision.QUOTE:
            raise IllegalMoveError("Cards are traded only while some lie turned up.")
        elif move.accept is not None:
            if move.accept not in range(len(self._offerers(game))):
                raise IllegalMoveError("No such offer stands.")
        elif (move.partner or 0) - 1 not in self._partners(game):
            raise IllegalMoveError("That seat will not deal with you now.")
        elif len(set(move.give) & set(self._cards(game))) < len(move.give):
            raise IllegalMoveError("You do not have those cards to give.")
        elif not set(move.take) <= set(range(game.table.rules.kinds)):
            raise IllegalMoveError("There is no such bean.")
        elif not offers.fits_the_rules(game.table, len(move.give), len(move.take)):
            raise IllegalMoveError("These rules allow no deal of that size.")

    def question(self, game: Game) -> dict[str, Any]:
        """What the page shows. It holds nothing but the seat's own cards and what was said."""
        table, is_trading = game.table, game.table.decision == Decision.QUOTE
        text = question_in_words(game, self._names)
        if is_trading:
            text = "Your turn to trade." if table.active == self.seat else "Trade with seat {}?"
        elif table.decision in ANY_TIME:
            is_last = table.ending >= Ending.LAST_CALL or table.closing
            text = "You can buy something" + " after a harvest" * (not self._can_buy(game)) + "."
            text = "Your last chance to harvest and buy." if is_last else text
        question = {
            "text": text.format(table.active + 1) if is_trading else text,
            "reply": self.reply,
            "answers": [
                {"answer": words, "label": label, "is_main": is_main}
                for words, (_, _, label, is_main) in self._answers(game).items()
            ],
        }
        return question | {"trade": self._trade(game) if is_trading else None}

    def _trade(self, game: Game) -> dict[str, Any]:
        piles = (IN_HAND, "hand"), (IN_STORE, "store"), (TURNED_UP, "turned up")
        return {
            "partners": [partner + 1 for partner in self._partners(game)],
            "cards": [
                {"card": card, "bean": bean, "pile": next(n for at, n in piles if card >= at)}
                for card, bean in self._cards(game).items()
            ],
            "offers": [
                {
                    "partner": offer.partner + 1,
                    "give": [bean for bean in offer.gives if bean != NONE],
                    "take": [bean for bean in offer.gets if bean != NONE],
                    "is_counter": bool(self._talk.is_counter[offer.partner]),
                }
                for offer in (self._talk.offers[other] for other in self._offerers(game))
            ],
        }

    def _without_asking(self, game: Game) -> int | None:
        table, me = game.table, game.players[self.seat]
        decision, seat = table.decision, table.seats[self.seat]
        if self._planned and decision in ANY_TIME:
            if decision != self._planned[0]:
                return PASS
            (_, code), self._planned = self._planned, None
            return code
        has_passed = self._passed == self._chance(game)
        if decision in ANY_TIME:
            is_last = table.ending >= Ending.LAST_CALL or table.closing
            needs_room = table.bean != NONE and table.planter == self.seat
            can_buy = _within_reach(table, seat) & ~self._on_offer
            can_buy |= needs_room and self._can_buy(game)
            was_asked = has_passed and (is_last or needs_room)
            return None if (is_last or can_buy) and not was_asked else PASS
        if decision == Decision.QUOTE:
            return 0 if has_passed or game.talks.deals == table.rules.max_deals else None
        if decision == Decision.ACCEPT:  # of a deal that it has just made
            return 1
        if decision == Decision.PLACE and (fields := fields_for(table, seat, table.bean)):
            if (field := obvious_field(seat, table.bean, fields)) != NONE:
                return field
        elif decision == Decision.NEXT_BEAN and (
            grown := [b for b in bits(seat.aside_beans) if seat.growing[b]]
        ):
            return grown[0]
        codes = {move_in_words(game, self._names, x): x for x in legal_answers(table, me)}
        return None if len(codes) > 1 else int(*codes.values())

    def _can_buy(self, game: Game) -> bool:
        return buyable_items(game.table, game.table.seats[self.seat]) != 0

    def _chance(self, game: Game) -> object:
        table = game.table
        return table.decision == Decision.QUOTE, table.turn, table.ending, table.closing, table.bean

    def _answers(self, game: Game) -> dict[str, tuple[int, int, str, bool]]:
        """By their words: the decision, its answer, a label, and whether that is what is asked."""
        table, found = game.table, {}
        pending, me = table.decision, game.players[self.seat]
        if pending in (*ANY_TIME, Decision.QUOTE):
            label = "Stop trading" if pending == Decision.QUOTE else "Go on"
            found[GO_ON] = pending, PASS, label, True
        labels = set()
        for decision in dict.fromkeys([pending, *(() if pending in AT_ONCE else ANY_TIME)]):
            table.decision = decision
            for code in () if decision == Decision.QUOTE else legal_answers(table, me):
                label = to_you(move_in_words(game, self._names, code))
                is_twice = label in labels or (decision == Decision.PLACE and code >= HARVEST_FIRST)
                if not (is_twice or (decision in ANY_TIME and code in (PASS, WAIT))):
                    labels.add(label)
                    label = label[0].upper() + label[1:]
                    entry = decision, int(code), label, decision not in ANY_TIME
                    found.setdefault(answer_in_words(game, self._names, code), entry)
        table.decision = pending
        return found

    def _make(self, game: Game, move: Move) -> bool:
        """False if the same question stands."""
        if move.answer is None:
            return self._deal(game, move)
        decision, game.answer, _, _ = self._answers(game)[move.answer]
        if move.answer == GO_ON:
            self._passed = self._chance(game)
            offers.stay_out(game, self.seat)
        elif decision != game.table.decision:
            # The engine is to ask that first, and then this again.
            self._planned, game.answered = (decision, game.answer), False
            game.window.to_harvest |= bit(self.seat) * (decision == Decision.HARVEST)
            game.window.to_buy |= bit(self.seat)
        return True

    def _listen(self, game: Game) -> None:
        if game.table.decision == Decision.QUOTE and not self._has_listened:
            offers.begin_talk(game.table, self._talk)
            self._run(offers.hear_quotes, game)
            self._run(offers.hear_offers, game, self._talk, ~bit(self.seat))
            self._has_listened = True

    def _deal(self, game: Game, move: Move) -> bool:
        if move.accept is not None:
            offer = self._talk.offers[self._offerers(game)[move.accept]]
        else:
            offer = _offer(
                (move.partner or 0) - 1, [self._cards(game)[n] for n in move.give], move.take
            )
            if not self._run(offers.is_accepted, game, offer):
                self._refuse(game, offer)
                return False
        offers.stay_out(game, self.seat)
        quote = game.players[self.seat].quote
        for card in move.give:  # the cheapest cards go
            piles = (IN_HAND, quote.hand), (IN_STORE, quote.store), (TURNED_UP, quote.turned_up)
            start, costs = next(pile for pile in piles if card >= pile[0])
            costs[card - start] = -1
        offers.make_deal(game, self.seat, offer)
        self.reply = f"Seat {offer.partner + 1} agrees."
        return True

    def _refuse(self, game: Game, offer: Offer) -> None:
        """A no never says why, so that hands stay hidden."""
        names_price = self._run(offers.refuse, game, self._talk, offer, ~bit(self.seat))
        self.reply = f"Seat {offer.partner + 1} says no{', but names its price' * names_price}."
        if offer.partner not in self._partners(game):
            self.reply += " It will hear no more proposals in this turn."

    def _partners(self, game: Game) -> list[int]:
        return list(bits(offers.listeners(game.table, self.seat, self._talk)))

    def _offerers(self, game: Game) -> list[int]:
        return [other for other in self._partners(game) if self._talk.has_offer[other]]

    def _cards(self, game: Game) -> dict[int, int]:
        """The beans that it may give, by where they lie."""
        return dict(_cards_of(game, self.seat))

    def _run(self, function: Callable[..., Any], game: Game, *more: object) -> Any:
        return self.watched(partial(native(function).run, game, self.seat, *more))


def _within_reach(table: Table, seat: Seat) -> int:
    """The set of items that the seat can buy, now or after a harvest."""
    return buyable_items(table, seat) | seat.within_reach & on_offer(table, seat)


def _cards_of(game: Game, seat: int) -> Iterator[tuple[int, int]]:
    table, hand = game.table, game.players[seat].hand
    turned_up = list(table.turned_up)[: table.turned_up_count * (seat == table.active)]
    yield from enumerate(turned_up, TURNED_UP)
    yield from enumerate(list(table.seats[seat].store)[: table.seats[seat].stored], IN_STORE)
    yield from enumerate(hand.cards.array[: hand.size].tolist(), IN_HAND)


def _offer(partner: int, gives: Sequence[int], gets: Sequence[int]) -> Offer:
    offer = Offer()
    offer.partner = partner
    for lot, beans in (offer.gives, gives), (offer.gets, gets):
        lot[0], lot[1], *_ = *sorted(beans), NONE, NONE
    return offer
