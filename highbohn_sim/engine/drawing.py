"""Turning up and drawing cards, as phases 2 and 4 do."""

from highbohn_sim.engine.deck import draw_card, exhaust, reveal, take_top_card
from highbohn_sim.engine.events import EventKind, count_use, record
from highbohn_sim.engine.game import Game
from highbohn_sim.engine.table import Seat
from highbohn_sim.engine.triggers import announce
from highbohn_sim.rules.tables import NONE, Ability, When


def turn_up(game: Game) -> None:
    table = game.table
    seat = table.seats[table.active]
    while table.turned_up_count < seat.turn_up and table.deck_size:
        bean = take_top_card(game)
        reveal(table, bean)
        table.turned_up[table.turned_up_count] = bean
        table.turned_up_count += 1
        record(game, EventKind.TURN_UP, table.active, bean)
        _see_to_the_deck(game)
    if table.turned_up_count > table.rules.turn_up:
        count_use(game, seat, seat.card_with[Ability.EXTRA_TURN_UP])


def draw(game: Game, seat: Seat) -> int:
    """Return by how many cards the hand grew, which counts those of effects too."""
    table, before, drawn = game.table, seat.hand_size, 0
    while drawn < seat.draw and table.deck_size:
        draw_card(game, seat, NONE)
        drawn += 1
        _see_to_the_deck(game)
    if drawn > table.rules.draw:
        count_use(game, seat, seat.card_with[Ability.EXTRA_DRAW])
    return seat.hand_size - before


def _see_to_the_deck(game: Game) -> None:
    if not game.table.deck_size and exhaust(game):
        announce(game, When.RESHUFFLE, game.table.active)
