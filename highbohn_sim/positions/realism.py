"""What a position leaves out that a real game would have, and that would mislead advice."""

from collections.abc import Iterator

from highbohn_sim.engine.table import Ending, Table
from highbohn_sim.engine.thalers import cash
from highbohn_sim.positions.schema import PositionFile
from highbohn_sim.positions.text import joined, plural


def gaps_in(written: PositionFile, table: Table) -> Iterator[str]:
    """`table` is as the file lays it out, before its moves."""
    if table.ending >= Ending.LAST_CALL:
        return
    seats = [table.seats[index] for index in range(table.players)]
    given = [seat.model_fields_set for seat in written.seats]
    given += [set()] * (table.players - len(given))
    earned = sum(cash(seat) + seat.building_count for seat in seats)
    is_under_way = bool(table.exhausted or earned)
    has_deck = written.deck is not None or written.deck_size is not None
    if is_under_way and table.deck_size and not (has_deck or any(table.discard)):
        yield (
            f"The game is under way but has no discards, so all {table.deck_size} cards that are "
            "not named lie in the deck, and the game lasts too long. Give deck_size."
        )
    handless = [n for n, keys in enumerate(given, 1) if not keys & {"hand", "hand_size"}]
    if handless and not table.ending:
        yield f"No hand is given for {_seats(handless)}. Give hand_size, even if it is 0."
    bare = [n for n, keys in enumerate(given, 1) if keys <= {"hand", "hand_size"}]
    if bare and is_under_way:
        yield f"The game is under way, but no fields or thalers are given for {_seats(bare)}."
    elif earned < table.players * table.exhausted and written.full_deck is None:
        yield (
            f"After {plural(table.exhausted, 'exhaustion')} the players would have more thalers "
            f"and buildings than {earned} in all."
        )


def _seats(numbers: list[int]) -> str:
    return f"seat{'s' * (len(numbers) > 1)} {joined(numbers)}"
