"""From a position file to the table after its moves."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from highbohn_sim.errors import InputError
from highbohn_sim.files import find_name, parse_toml, quoted, read_text, validate
from highbohn_sim.game.positions.layout import lay_out
from highbohn_sim.game.positions.moves import end_last_chance, make_move
from highbohn_sim.game.positions.notation import at
from highbohn_sim.game.positions.position import Position
from highbohn_sim.game.positions.schema import PositionFile
from highbohn_sim.game.rules import RULE_SETS, RuleSet, load_rules
from highbohn_sim.game.rules.build import check_players

_ONLY_PRINTED = "format", "seed", "over", "winners", "advice"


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
    if rules is None:
        with at(f"{path}: rules"):
            rule_set = load_rules(_beside(path, written.rules))
    else:
        rule_set = load_rules(rules)
    with at(f"{path}: set"):
        rule_set = rule_set.with_settings(written.set)
    rule_set = rule_set.with_settings(settings)
    with at(str(path)):
        position = play_through(written, rule_set, seed)
    position.source = rules or str(_beside(path, written.rules))
    position.settings = tuple(written.set)
    return position


def _read(path: Path) -> dict[str, Any]:
    """A TOML file, or what `position --json` printed."""
    text = read_text(path)
    if not text.lstrip().startswith("{"):
        return parse_toml(text, str(path))
    try:
        printed = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON ({error}).") from None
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
