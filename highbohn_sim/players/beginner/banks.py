"""Using the Banks, which a beginner forgets to do."""

from highbohn_sim.players.beginner.params import Params
from highbohn_sim.players.beginner.thumb_rules import Rule
from highbohn_sim.strategy import PASS, Memory, Player, Table, grows, move_card, my_seat


def _first_grown(table: Table, me: Player, params: Params, start: int) -> int:
    """Its place in the hand, from `start` on. It is `start` if there is none."""
    for place in range(start, me.hand.size * params.follows[Rule.BANKS]):
        if grows(my_seat(table, me), me.hand.cards[place]):
            return place
    return start


def bury(table: Table, me: Player, params: Params, memory: Memory) -> bool:
    return params.follows[Rule.BANKS] and not table.growers[me.top_card]


def reorder(table: Table, me: Player, params: Params, memory: Memory) -> int:
    place = _first_grown(table, me, params, 0)
    return move_card(place, 0) if place else PASS


def order_draw(table: Table, me: Player, params: Params, memory: Memory) -> int:
    return _first_grown(table, me, params, me.hand.size - me.drawn)
