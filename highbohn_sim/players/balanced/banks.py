"""Using the Banks: the top of the deck, the order of the hand and the order of a draw."""

from highbohn_sim.players.balanced.appraisal import appraise_for_planting
from highbohn_sim.players.balanced.params import Params
from highbohn_sim.players.balanced.prospects import Memory
from highbohn_sim.strategy import PASS, Player, Table, has, move_card

FRONT = 4  # the places whose cards are planted soon enough to plan for
SALE = 0.6  # the share of a card's worth to a rival that a trade brings in


def _turned_up_worth(memory: Memory, bean: int) -> float:
    worth, demand = memory.worth[bean], memory.demand[bean]
    return max(worth, SALE * demand if demand else 0.3 * worth)


def bury(table: Table, me: Player, params: Params, memory: Memory) -> bool:
    """It will turn the card up itself, so it keeps one that beats the average."""
    appraise_for_planting(table, me, params, memory)
    total = 0.0
    for bean in range(table.rules.kinds):
        total += table.unseen[bean] * _turned_up_worth(memory, bean)
    return _turned_up_worth(memory, me.top_card) * table.unseen_total < total


def _after_move(me: Player, source: int, target: int, place: int) -> int:
    if place == target:
        return me.hand.cards[source]
    place -= place > target
    return me.hand.cards[place + (place >= source)]


def _order_worth(me: Player, params: Params, memory: Memory, source: int, target: int) -> float:
    """The front card must be planted. Good cards count for as long as no bad one blocks them."""
    total, weight, before = 0.0, 1.0, -1
    for place in range(min(me.hand.size, FRONT)):
        bean = _after_move(me, source, target, place)
        worth = memory.held[bean]
        if bean == before and not has(memory.grown, bean):
            worth = params.per_card[bean]
        total += weight * (worth if worth > 0 or not place else 0.5 * worth)
        weight *= (0.3 if place else 0.9) if worth > 0 else 0.5
        before = bean
    return total


def reorder(table: Table, me: Player, params: Params, memory: Memory) -> int:
    appraise_for_planting(table, me, params, memory)
    last = me.hand.size - 1
    best, most = PASS, _order_worth(me, params, memory, 0, 0) + 1e-6
    for source in range(me.hand.size):
        for target in (0, 1, last):
            if target != source and (source < FRONT or target != last):
                worth = _order_worth(me, params, memory, source, target)
                if worth > most:
                    best, most = move_card(source, target), worth
    return best


def order_draw(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """Cards that it can use go first, and a kind stays together."""
    appraise_for_planting(table, me, params, memory)
    first_loose = me.hand.size - me.drawn
    best, most = first_loose, -1e9
    for place in range(first_loose, me.hand.size):
        bean = me.hand.cards[place]
        follows = first_loose > 0 and me.hand.cards[first_loose - 1] == bean
        worth = (
            memory.held[bean] + 0.3 * follows - 0.2 * memory.demand[bean] * (memory.held[bean] < 0)
        )
        if worth > most:
            best, most = place, worth
    return best
