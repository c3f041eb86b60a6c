"""Reading a move and making it. The engine judges the move, and this package whose go it is."""

import re
from collections.abc import Callable

from highbohn_sim.compiled import copy
from highbohn_sim.engine.table import Ending
from highbohn_sim.errors import InputError
from highbohn_sim.files import match_name
from highbohn_sim.positions import cards, phases, purchases
from highbohn_sim.positions.notation import require, tidy
from highbohn_sim.positions.position import Position, copy_of

OF_THE_TABLE = {"next": phases.next_phase, "final harvest": phases.last_round, "end": phases.end}
# By verb: what it does, the pattern of the words after it, and an example.
OF_A_SEAT: dict[str, tuple[Callable[..., None], str, str]] = {
    "plant": (cards.plant, r"(.+?)( as (?:a )?stew)?", "1 plant first"),
    "harvest": (purchases.harvest, r"(.+)", "1 harvest first"),
    "buy": (purchases.buy, r"(.+?)(?: naming (.+)| paying (.+))?", "1 buy 3 Jail"),
    "trade": (
        cards.trade,
        r"([0-9]{1,9})(?: give (?!take )(.+?))?(?:,? take (.+))?",
        "1 trade 2 give blue, red take soy",
    ),
    "bury": (cards.bury, r"", "1 bury"),
    "move": (cards.move, r"([0-9]{1,9}) to ([0-9]{1,9})", "1 move 3 to 1"),
    "order": (cards.order, r"(.+)", "1 order soy, red, blue"),
}


def make_move(position: Position, move: str) -> None:
    """Raises InputError with the rule, and then leaves the cards where they were."""
    before, named = copy_of(position.game), position.named.copy()
    try:
        _make(position, tidy(move))
    except InputError:
        copy(position.game, before)
        position.named = named
        raise


def _make(position: Position, move: str) -> None:
    require(position.table.ending != Ending.OVER, "the game is over")
    by_seat = re.fullmatch(r"([0-9]{1,9}) (\S+) ?(.*)", move)
    if not by_seat:
        verb = move.partition(" ")[0].lower()
        require(verb not in OF_A_SEAT, f'start the move with the seat, as in "1 {verb} ..."')
        action = OF_THE_TABLE[match_name(move, OF_THE_TABLE, "move")]
        purchases.end_last_chance(position)
        position.just_drawn.clear()
        action(position)
        return
    seat, verb = position.seat(int(by_seat[1])), match_name(by_seat[2], OF_A_SEAT, "move")
    act, pattern, example = OF_A_SEAT[verb]
    words = re.fullmatch(pattern, by_seat[3], re.IGNORECASE)
    if not words:
        raise InputError(f'write this move as in "{example}".')
    if verb not in ("harvest", "buy"):
        require(position.table.ending != Ending.LAST_ROUND, "only buying follows the final harvest")
        require(position.table.ending != Ending.LAST_CALL, "the last turn is over")
        purchases.end_last_chance(position)
    act(position, seat, *words.groups())
    if verb != "order":
        position.just_drawn.clear()
