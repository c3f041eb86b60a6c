"""Habits: the ways in which an answer or a deal can differ from the one that a judge prefers."""

from typing import Self

from highbohn_sim.compiled import Codes, bit, has, rarely
from highbohn_sim.game.engine.answers import (
    AS_STEW,
    HARVEST_FIRST,
    PASS,
    PLACES,
    STORE,
    THIRD_FIELD,
    WAIT,
)
from highbohn_sim.game.engine.fields import fields_for, plain_fields
from highbohn_sim.game.engine.game import Deal
from highbohn_sim.game.engine.player import Player
from highbohn_sim.game.engine.table import Decision, Seat, Table
from highbohn_sim.game.rules.tables import NONE


class Habit(Codes):
    """Each has a code, and a text that goes on from "It". Those of one kind stand together."""

    text: str

    def __new__(cls, code: int, text: str = "") -> Self:
        habit = int.__new__(cls, code)
        habit._value_, habit.text = code, text
        return habit

    GIVES_AWAY = 0, "gives beans away that it could keep or sell"
    PAYS_TOO_MUCH = 1, "pays too much in trades, giving more cards or getting fewer than it could"
    POOR_SWAP = 2, "makes trades that it would be better off without"
    POOR_GIFT = 3, "takes gifts that it would be better off without"
    WRONG_DEAL = 4, "trades the wrong beans, or with the wrong partner"
    VETOES = 5, "refuses deals, and ends up without a trade"
    NO_DEAL_ON_TURN = 6, "misses trades on its own turn"
    NO_DEAL_OFF_TURN = 7, "misses trades on its rivals' turns"
    KEEPS_A_BURDEN = 8, "keeps beans that it should give away"
    NO_GIFT = 9, "misses beans that it could have had for nothing"

    HOLDS_BACK = 10, "keeps a card in hand that it should plant too"
    PLANTS_TOO_SOON = 11, "plants one more card from its hand when it should keep it"
    PLANTS_OVER = 12, "plants one more card from its hand although no field has room"
    WRONG_ORDER = 13, "plants its traded and turned-up beans in the wrong order"
    CLEARS_TO_PLANT = 14, "clears a field for a bean that already has a place"
    PLANTS_ON = 15, "plants a bean at once when it should clear a field first"
    STORES = 16, "puts a bean into its store that it should plant"
    NO_STORING = 17, "plants a bean that it should put into its store"
    STEWS = 18, "puts a bean into a stew when there is a better place"
    NO_STEW = 19, "passes up the chance to put a bean into a stew"
    WRONG_FIELD = 20, "picks the wrong field for a bean"

    CLEARS_LARGER = 21, "clears its larger field when the smaller would do"
    CLEARS_SMALLER = 22, "clears its smaller field when the larger should go"
    CLEARS_WRONG_BEAN = 23, "clears the wrong one of two fields of the same size"
    HARVESTS_EARLY = 24, "harvests a field before it has to"
    HARVESTS_LATE = 25, "puts off a harvest that it should make now"
    LEAVES_FULL = 26, "leaves a field standing that can pay no more"

    NO_BUILDING = 27, "passes up a building that it can pay for"
    BUYS_TOO_SOON = 28, "buys a building when it should keep its thalers"
    WRONG_BUILDING = 29, "buys one building when it could make a better purchase"
    NO_THIRD_FIELD = 30, "passes up the third field"
    BUYS_THIRD_FIELD = 31, "buys the third field when it should not"
    NO_HARVEST_TO_BUY = 32, "passes up a purchase that a harvest would pay for"
    WRONG_THALER = 33, "pays for the third field with the wrong thalers"
    WRONG_TYPE = 34, "names the wrong type to leave the game"

    BURIES = 35, "puts a top card under the deck that it should keep"
    NO_BURYING = 36, "keeps a top card that it should put under the deck"
    NO_REORDERING = 37, "leaves its hand as it is when it should move a card"
    WRONG_REORDERING = 38, "moves the wrong card within its hand"
    WRONG_DRAW_ORDER = 39, "takes the cards that it draws in the wrong order"


TRADING = bit(Habit.HOLDS_BACK) - 1
PLANTING = bit(Habit.CLEARS_LARGER) - bit(Habit.HOLDS_BACK)
HARVESTING = bit(Habit.NO_BUILDING) - bit(Habit.CLEARS_LARGER)
BUYING = bit(Habit.BURIES) - bit(Habit.NO_BUILDING)
BANKS = bit(len(Habit)) - bit(Habit.BURIES)
HABITS_OF = {  # by kind of decision
    "trading": TRADING,
    "planting": PLANTING,
    "harvesting": HARVESTING,
    "buying": BUYING,
    "banks": BANKS,
}
EVERY_HABIT = sum(HABITS_OF.values())
# The hook behind each habit from this one on.
_HOOKS = {
    Habit.GIVES_AWAY: "quote", Habit.VETOES: "accept", Habit.NO_DEAL_ON_TURN: "quote",
    Habit.HOLDS_BACK: "plant_more", Habit.WRONG_ORDER: "next_bean", Habit.CLEARS_TO_PLANT: "place",
    Habit.CLEARS_LARGER: "make_room", Habit.HARVESTS_EARLY: "harvest", Habit.NO_BUILDING: "buy",
    Habit.NO_HARVEST_TO_BUY: "harvest", Habit.WRONG_THALER: "pay", Habit.WRONG_TYPE: "name_type",
    Habit.BURIES: "bury", Habit.NO_REORDERING: "reorder", Habit.WRONG_DRAW_ORDER: "order_draw",
}  # fmt: skip
# Habits that err one way, and those that err the other.
_OPPOSED = (
    ({Habit.GIVES_AWAY}, {Habit.KEEPS_A_BURDEN}),
    ({Habit.POOR_GIFT}, {Habit.NO_GIFT}),
    ({Habit.PAYS_TOO_MUCH, Habit.POOR_SWAP}, {Habit.NO_DEAL_ON_TURN, Habit.NO_DEAL_OFF_TURN}),
    ({Habit.HOLDS_BACK}, {Habit.PLANTS_TOO_SOON, Habit.PLANTS_OVER}),
    ({Habit.CLEARS_TO_PLANT}, {Habit.PLANTS_ON}),
    ({Habit.STORES}, {Habit.NO_STORING}),
    ({Habit.STEWS}, {Habit.NO_STEW}),
    ({Habit.CLEARS_LARGER}, {Habit.CLEARS_SMALLER}),
    ({Habit.HARVESTS_EARLY}, {Habit.HARVESTS_LATE, Habit.LEAVES_FULL}),
    ({Habit.BUYS_TOO_SOON}, {Habit.NO_BUILDING}),
    ({Habit.BUYS_THIRD_FIELD}, {Habit.NO_THIRD_FIELD}),
    ({Habit.BURIES}, {Habit.NO_BURYING}),
)


def hook_of(habit: Habit) -> str:
    return _HOOKS[max(first for first in _HOOKS if first <= habit)]


def opposites_of(habit: Habit) -> set[Habit]:
    sides = (pair[habit in pair[0]] for pair in _OPPOSED if habit in pair[0] | pair[1])
    return next(sides, set())


def kind_of(decision: int) -> int:
    """The set of habits of this decision's kind."""
    if decision == Decision.QUOTE or decision == Decision.ACCEPT:
        return TRADING
    if decision == Decision.HARVEST or decision == Decision.MAKE_ROOM:
        return HARVESTING
    if decision == Decision.BUY or decision == Decision.PAY or decision == Decision.NAME_TYPE:
        return BUYING
    if decision == Decision.BURY or decision == Decision.REORDER or decision == Decision.ORDER_DRAW:
        return BANKS
    return PLANTING


@rarely
def habit_in_dealing(own: Deal, better: Deal, is_active: bool, has_vetoed: bool) -> int:
    """Of two different deals, as the player sees them. One that is not made moves no card."""
    gives, gets = _cards(own, True), _cards(own, False)
    would_give, would_get = _cards(better, True), _cards(better, False)
    if not gives + gets:
        if has_vetoed:
            return Habit.VETOES
        if would_give and would_get:
            return Habit.NO_DEAL_ON_TURN if is_active else Habit.NO_DEAL_OFF_TURN
        return Habit.KEEPS_A_BURDEN if would_give else Habit.NO_GIFT
    if not gets and (would_get or not would_give):
        return Habit.GIVES_AWAY
    if not would_give + would_get:
        return Habit.POOR_SWAP if gives else Habit.POOR_GIFT
    return Habit.PAYS_TOO_MUCH if would_get - would_give > gets - gives else Habit.WRONG_DEAL


def _cards(deal: Deal, given: bool) -> int:
    lot = deal.gives if given else deal.takes
    return int(lot[0] != NONE) + int(lot[1] != NONE)


@rarely
def habit_in_answering(table: Table, me: Player, own: int, better: int) -> int:
    """Of two legal answers outside trading. NONE if they come to the same."""
    decision, seat = table.decision, table.seats[me.seat]
    if own == better or own + better == PASS + WAIT:
        return NONE
    if decision == Decision.HARVEST or decision == Decision.MAKE_ROOM:
        return _in_harvesting(table, seat, own, better)
    if decision == Decision.BUY:
        return _in_buying(own, better)
    if decision == Decision.PLACE:
        return _in_placing(table, seat, own, better)
    if decision == Decision.PLANT_MORE:
        if better:
            return Habit.HOLDS_BACK
        has_room = fields_for(table, seat, me.hand.cards[0]) != 0
        return Habit.PLANTS_TOO_SOON if has_room else Habit.PLANTS_OVER
    if decision == Decision.NEXT_BEAN:
        return NONE if seat.growing[own] and seat.growing[better] else Habit.WRONG_ORDER
    if decision == Decision.BURY:
        return Habit.BURIES if own else Habit.NO_BURYING
    if decision == Decision.REORDER:
        if _moves_a_card(own):
            return Habit.WRONG_REORDERING
        return Habit.NO_REORDERING if _moves_a_card(better) else NONE
    if decision == Decision.ORDER_DRAW:
        return NONE if me.hand.cards[own] == me.hand.cards[better] else Habit.WRONG_DRAW_ORDER
    return Habit.WRONG_THALER if decision == Decision.PAY else Habit.WRONG_TYPE


def _moves_a_card(answer: int) -> bool:
    return answer != PASS and answer // PLACES != answer % PLACES


def _in_harvesting(table: Table, seat: Seat, own: int, better: int) -> int:
    if better < 0:
        return Habit.HARVESTS_EARLY
    if own < 0:
        return Habit.LEAVES_FULL if has(seat.full, better) else Habit.HARVESTS_LATE
    more = seat.fields[own].size - seat.fields[better].size
    if not more:
        return Habit.CLEARS_WRONG_BEAN
    return Habit.CLEARS_LARGER if more > 0 else Habit.CLEARS_SMALLER


def _in_buying(own: int, better: int) -> int:
    if own == THIRD_FIELD:
        return Habit.BUYS_THIRD_FIELD
    if own < 0:
        return Habit.NO_THIRD_FIELD if better == THIRD_FIELD else Habit.NO_BUILDING
    return Habit.BUYS_TOO_SOON if better < 0 else Habit.WRONG_BUILDING


def _in_placing(table: Table, seat: Seat, own: int, better: int) -> int:
    if own == STORE or better == STORE:
        return Habit.STORES if own == STORE else Habit.NO_STORING
    is_stew, would_stew = _is_stew(table, seat, own), _is_stew(table, seat, better)
    if is_stew != would_stew:
        return Habit.STEWS if is_stew else Habit.NO_STEW
    if is_stew:
        return NONE if own % AS_STEW == better % AS_STEW else Habit.WRONG_FIELD
    if (own >= HARVEST_FIRST) != (better >= HARVEST_FIRST):
        return Habit.CLEARS_TO_PLANT if own >= HARVEST_FIRST else Habit.PLANTS_ON
    spare = seat.empty & ~seat.reserved
    are_alike = own < HARVEST_FIRST and has(spare, own) and has(spare, better)
    return NONE if are_alike else Habit.WRONG_FIELD


def _is_stew(table: Table, seat: Seat, answer: int) -> bool:
    if answer >= AS_STEW:
        return answer < HARVEST_FIRST
    return not has(plain_fields(table, seat, table.bean), answer)
