"""The engine's side of a replay: a note of each thing that happens, if anyone is listening."""

from highbohn_sim.compiled import Codes, inline, rarely
from highbohn_sim.game.engine.game import EVENT_SIZE, MAX_EVENTS, Game, Log
from highbohn_sim.game.engine.table import Seat
from highbohn_sim.game.rules.tables import type_of


class EventKind(Codes):
    """The kinds of event, with the figures that each carries."""

    SHUFFLE = 0
    DECK_CARD = 1  # bean; the new deck from the top down
    DEAL = 2  # bean
    TURN = 3
    PEEK = 4  # bean, buried
    REORDER = 5  # from, to
    PHASE = 6  # phase
    PLANT = 7  # bean, field, Planting
    TURN_UP = 8  # bean
    TRADE = 9  # partner
    HAND_OVER = 10  # bean, source
    VETO = 11  # partner, the lot that the seat would give, and the one that it would get
    DRAW = 12  # bean, the card whose effect it is or NONE
    ORDER_DRAW = 13
    ORDERED_CARD = 14  # bean
    EXHAUSTED = 15  # count, final
    HARVEST = 16  # field, beans, locked
    YIELD = 17  # bean, thalers
    TOLL = 18  # from, card, bean
    BUY = 19  # card, price
    THIRD_FIELD = 20
    PAY = 21  # bean
    NAME_TYPE = 22  # type
    CLOSE_TYPE = 23  # type
    ABILITY = 24  # card
    ENDING = 25  # Ending
    FINAL_HARVEST = 26
    POINTS = 27  # card, points
    TAKE = 28  # card, bean
    FORFEIT = 29  # card, bean: a thaler that an effect makes the seat pay
    DISCARD = 30  # card, bean
    STEAL = 31  # card, bean, the victim plus MAX_PLAYERS times the place in its hand
    KEEP = 32  # card, bean, field


LOT = 32  # a lot of two beans is noted as the first plus 1, and this times the second plus 1


class Planting(Codes):
    PLAIN = 0
    GUEST = 1
    STEW = 2
    STORE = 3


@inline
def record(
    game: Game, kind: int, seat: int, first: int = 0, second: int = 0, third: int = 0
) -> None:
    if game.recording:
        _append(game.log, kind, seat, first, second, third)


@rarely
def _append(log: Log, kind: int, seat: int, first: int, second: int, third: int) -> None:
    """`play_on` refuses a full log. Raising here would slow all that might call this."""
    if log.count == MAX_EVENTS:
        return
    figures, at = log.figures, log.count * EVENT_SIZE
    figures[at], figures[at + 1], figures[at + 2] = kind, seat, first
    figures[at + 3], figures[at + 4] = second, third
    log.count += 1


def count_use(game: Game, seat: Seat, card: int) -> None:
    """The card's ability has made a difference."""
    game.results[seat.index].uses[type_of(card)] += 1
    record(game, EventKind.ABILITY, seat.index, card)
