"""Saves for some rounds after each purchase, unless a dear card is within reach."""

from highbohn_sim import strategy
from highbohn_sim.strategy import (
    Player,
    Rules,
    Table,
    as_parent,
    as_parent_without,
    param,
    turns_left,
)

EXTENDS = "balanced"


class Params(strategy.Params):
    # A TOML file can set these two, and `highbohn tune pacer` searches their ranges.
    rest_rounds: float = param(2.0, 0, 6, "rounds of saving after a purchase")
    worth_a_break: int = param(3, 1, 5, "least price of a card that it buys while saving")
    cheap_cards: int  # a set, which `prepare` fills in


class Memory(strategy.Memory):
    saves_until: int  # a turn; like every note, it is 0 when a game starts


def prepare(rules: Rules, params: Params) -> None:
    """Runs once before play, as plain Python."""
    for number, card in enumerate(rules.cards):
        if card.price < params.worth_a_break:
            params.cheap_cards |= strategy.set_of(number)


def buy(table: Table, me: Player, params: Params, memory: Memory) -> int:
    if table.turn < memory.saves_until and turns_left(table) > table.players:
        answer = as_parent_without(table, me, params.cheap_cards)
    else:
        answer = as_parent(table, me)
    if answer >= 0:  # PASS and WAIT are negative
        memory.saves_until = table.turn + int(params.rest_rounds * table.players)
    return answer
