"""Position files: reading one and making its moves, and writing one that loads alike."""

import contextlib
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from highbohn_sim.compiled import has
from highbohn_sim.errors import InputError
from highbohn_sim.files import find_name, parse_toml, quoted, read_text, validate
from highbohn_sim.files.names import printable
from highbohn_sim.files.paths import expand, name_in, shareable
from highbohn_sim.files.text import read_json
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.table import Ending
from highbohn_sim.game.positions.layout import lay_out
from highbohn_sim.game.positions.moves import end_last_chance, make_move
from highbohn_sim.game.positions.notation import Notation, PositionFile, at
from highbohn_sim.game.positions.position import BANKS, Position, position_of
from highbohn_sim.game.positions.view import View, listing, view_of
from highbohn_sim.game.rules import RULE_SETS, RuleSet, load_rules
from highbohn_sim.game.rules.build import check_players
from highbohn_sim.game.rules.tables import cards_of_type
from highbohn_sim.game.rules.writing import write_value

_ONLY_PRINTED = "format", "seed", "over", "winners", "advice"
# These follow from the rest, and would have to be kept right by whoever edits the file.
_DERIVED = "over", "winners", "cash", "handicap", "score"
# For these, leaving the key out would mean something else.
_EVEN_IF_EMPTY = "phase", "deck", "discard", "hand", "drawn", "last_call", "last_round"


def load_position(
    path: Path,
    seed: int = 0,
    rules: str | None = None,
    settings: Sequence[str] = (),
    players: int | None = None,
) -> Position:
    """`rules` and `players` override the file's."""
    written = validate(PositionFile, _read(path), str(path))
    if players is not None:
        check_players(players)
        written = written.model_copy(update={"players": players})
    source = str(_beside(path, written.rules)) if rules is None else rules
    with at(f"{path}: rules") if rules is None else contextlib.nullcontext():
        rule_set = load_rules(source)
    with at(f"{path}: set"):
        rule_set = rule_set.with_settings(written.set)
    rule_set = rule_set.with_settings(settings)
    with at(str(path)):
        position = play_through(written, rule_set, seed)
    position.source, position.settings = source, (*written.set, *settings)
    return position


def _read(path: Path) -> dict[str, Any]:
    """A TOML file, or what `position --json` printed."""
    text = read_text(path)
    if not text.lstrip().startswith("{"):
        return parse_toml(text, str(path))
    printed = read_json(path)
    if printed.get("over"):
        raise InputError(f"{path}: this game is over, so there is no position to go on from.")
    return {key: value for key, value in printed.items() if key not in _ONLY_PRINTED}


def _beside(path: Path, rules: str) -> str | Path:
    is_file = not find_name(rules, RULE_SETS) and "." in rules and not rules.startswith("~")
    return path.parent / rules.replace("\\", "/") if is_file else rules


def play_through(written: PositionFile, rule_set: RuleSet, seed: int = 0) -> Position:
    position = lay_out(written, rule_set, seed)
    for number, move in enumerate(written.moves, 1):
        with at(f"move {number}, {quoted(move)}, is refused"):
            make_move(position, move)
    if written.moves:
        end_last_chance(position)
    return position


def position_view(position: Position) -> View:
    """The table, its rules, and the keys that say how far play has come. It loads in any folder."""
    table, names = position.table, position.notation.names
    keys: View = {"turn": table.turn + (table.phase == 0), "full_deck": table.full_deck}
    keys["rules"] = _named_from(None, position.source)
    if position.settings:
        keys["set"] = list(position.settings)
    if position.banks_used and not table.planted and table.phase == 1:
        keys["banks_done"] = [verb for verb, each in BANKS.items() if each in position.banks_used]
    if table.phase == 4 and position.drawer is not None and table.ending < Ending.LAST_CALL:
        keys["drawer"] = position.drawer + 1
        if position.has_drawn:
            keys["drawn"] = len(position.just_drawn.get(position.drawer, ()))
    if table.closing:
        types = enumerate(names.types)
        keys["closing"] = [name for each, name in types if table.closing & cards_of_type(each)]
        keys["last_chance"] = [seat + 1 for seat in position.last_chance]
    if table.ending in (Ending.LAST_CALL, Ending.LAST_ROUND):
        keys[Ending(table.ending).name.lower()] = [seat + 1 for seat in position.last_round]
    return view_of(position.game, position.notation) | keys


def known_view(position: Position) -> View:
    """For people: the cards that were left to chance are only counted."""
    view, notation = position_view(position), position.notation
    for index, named in position.named.items():
        hand = view["seats"][index]["hand"]
        hand[named:] = [f"{len(hand) - named} unknown"]
    if unknown := position.unknown_discards():
        known = (count - unknown[bean] for bean, count in enumerate(position.table.discard))
        view["discard"] = notation.write_counts(known) | {"unknown": unknown.total()}
    return view


def position_text(
    game: Game,
    notation: Notation,
    rules: str = "highbohn",
    settings: Sequence[str] = (),
    heading: str = "",
    folder: Path | None = None,
    commands: Sequence[str] = (),
) -> str:
    """`rules` and `settings` are as on a command line, and `folder` is where the file will lie.

    `commands` follow the heading, unwrapped so that they can be pasted.
    """
    position = position_of(game, notation)
    view = position_view(position)
    view.update(rules=_named_from(folder, rules), set=list(settings))
    table, seats = position.table, view.pop("seats")
    usual = (card for card in notation.names.cards if not has(table.for_sale, card))
    owned = {name for seat in seats for name in seat["buildings"]}
    if all(notation.names.cards[card] in owned for card in usual):
        del view["for_sale"]
    keys = {key: view[key] for key in ("rules", "set", "players", "turn")} | view
    lines = [f"# {line}" for part in heading.splitlines() for line in _comment(part)]
    lines += [
        f"#   {line}" for each in commands for line in printable(each, keep="\n").splitlines()
    ]
    lines += _lines(keys, "for_sale", *["final_round"] * table.rules.equal_turns)
    for seat in seats:
        lines += ["", "[[seats]]", *_lines(seat)]
    return "\n".join(lines) + "\n"


def _comment(text: str) -> list[str]:
    return textwrap.wrap(
        printable(text, keep="\n"), 98, break_long_words=False, break_on_hyphens=False
    )


def _named_from(folder: Path | None, rules: str) -> str:
    if built_in := find_name(rules, RULE_SETS):
        return built_in
    return name_in(folder, expand(rules)) if folder else shareable(expand(rules).resolve())


def _lines(keys: dict[str, Any], *needed: str) -> Iterator[str]:
    for key, value in keys.items():
        if key in _DERIVED or not (value or key in (*_EVEN_IF_EMPTY, *needed)):
            continue
        line = f"{key} = {write_value(value)}"
        if len(line) > 100 and key != "set" and isinstance(value, list):
            yield from (f"{key} = [", *listing("  ", map(write_value, value)), "]")
        else:
            yield line
