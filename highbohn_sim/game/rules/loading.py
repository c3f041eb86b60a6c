"""Finds a rule set by name or path and follows its chain of parents."""

import functools
import os
from collections.abc import Sequence
from pathlib import Path

from highbohn_sim.errors import InputError
from highbohn_sim.files import BadKey, find_name, match_keys, parse_toml, quoted, read_text
from highbohn_sim.files.names import suggest
from highbohn_sim.files.paths import expand
from highbohn_sim.game.rules.changes import SECTIONS
from highbohn_sim.game.rules.rule_set import RuleSet, derive
from highbohn_sim.game.rules.writing import NO_PARENT

RULE_SETS = ("highbohn", "cognac", "bohnanza")
MAX_PARENTS = 20

_BUILT_IN = Path(__file__).parent / "builtin"


def load_rules(name_or_path: str | Path = "highbohn", settings: Sequence[str] = ()) -> RuleSet:
    """A built-in rule set or a rules file, changed by `--set` strings."""
    return _load(_locate(str(name_or_path), Path()), children=()).with_settings(settings)


def printed_ancestor(name_or_path: str) -> str:
    """The built-in rule set that these rules, which must load, descend from."""
    chain: tuple[Path, ...] = (_locate(name_or_path, Path()),)
    while chain[-1].parent != _BUILT_IN:
        keys = match_keys(parse_toml(read_text(chain[-1]), ""), ["extends", *SECTIONS])
        chain += (_parent(keys.get("extends", "highbohn"), chain) or _locate("highbohn", Path()),)
    return chain[-1].stem


def _locate(name: str, folder: Path) -> Path:
    if built_in := find_name(name, RULE_SETS):
        return _BUILT_IN / f"{built_in}.toml"
    path = folder / expand(name.replace("\0", " "))
    if name and os.path.lexists(path):
        return path
    if path.suffix or len(Path(name).parts) > 1:
        raise InputError(f"{path}: no such file.")
    raise InputError(
        f"unknown rule set {quoted(name)}. {suggest(name, RULE_SETS)} "
        "For house rules, give the path of a .toml file."
    )


def _load(path: Path, children: tuple[Path, ...]) -> RuleSet:
    text = read_text(path)
    if not text.strip():  # Most likely a failed save, which must not pass for a house rule.
        raise InputError(f'{path}: the file is empty. Start it with extends = "highbohn".')
    try:
        changes = match_keys(parse_toml(text, str(path)), ["extends", *SECTIONS])
        chain = (*children, path)
        parent_path = _parent(changes.pop("extends", "highbohn"), chain)
    except BadKey as problem:
        raise problem.found_in(str(path)) from None
    parent = _load(parent_path, chain) if parent_path else None
    return derive(parent, [changes], path.stem, str(path))


def _parent(extends: object, chain: tuple[Path, ...]) -> Path | None:
    """The file that the last one of the chain extends."""
    key = ("extends",)
    if not isinstance(extends, str):
        raise BadKey(key, 'must be one name or path in quotes, such as "highbohn".')
    if find_name(extends, [NO_PARENT]):
        return None
    try:
        # A file written on Windows should find its parent anywhere.
        parent = _locate(extends.replace("\\", "/"), chain[-1].parent)
    except InputError as error:
        raise BadKey(key, str(error)) from None
    if os.path.realpath(parent) in map(os.path.realpath, chain):
        loop = " -> ".join(path.name for path in (*chain, parent))
        raise BadKey(key, f'the files form a loop: {loop}. Let one of them extend "highbohn".')
    if parent.parent != _BUILT_IN and len(chain) > MAX_PARENTS:
        raise BadKey(key, f"the chain has more than {MAX_PARENTS} parent files. Merge some.")
    return parent


@functools.cache
def printed_rules(name: str) -> RuleSet:
    """A built-in rule set, which is read only once."""
    return load_rules(name)


def nearest_printed(rule_set: RuleSet) -> RuleSet:
    """The built-in rule set that has the most nearly the same beans and building types."""
    names = {*rule_set.beans, *rule_set.types}
    return min(
        map(printed_rules, RULE_SETS), key=lambda each: len(names ^ {*each.beans, *each.types})
    )
