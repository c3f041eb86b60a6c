"""The edition as a rules file."""

import textwrap
from typing import Any

from highbohn_sim.commands.rebalance.report import outcome
from highbohn_sim.commands.rebalance.result import Result
from highbohn_sim.commands.shared.options import inline
from highbohn_sim.report.words import printable
from highbohn_sim.rules import RULE_SETS, RuleSet, load_rules
from highbohn_sim.rules.rule_set import derive
from highbohn_sim.rules.writing import write_changes
from highbohn_sim.runner.job import TableRules

WIDTH = 98


def rules_file(record: Result, start: TableRules) -> str:
    """It needs no other file. Unless it can extend built-in rules, it states everything."""
    settings = [f"{edit['key']}={inline(edit['after'])}" for edit in record["edits"]]
    edition = start.rule_set.with_settings(settings)
    summary = f"For {record['players']} players. {' '.join(f.text for f in outcome(record))}"
    lines = f"Found by: {record['reproduce']}", *textwrap.wrap(printable(summary), WIDTH)
    comments = "".join(f"# {printable(line)}\n" for line in lines)
    if start.source in RULE_SETS:
        parent = load_rules(start.source)
        changes = _changes(parent, edition)
        if changes is not None and derive(parent, [changes], "", "").is_same_game(edition):
            return comments + write_changes(start.source, changes)
    return comments + edition.to_toml()


def _changes(parent: RuleSet, edition: RuleSet) -> dict[str, Any] | None:
    """Those to the game's settings and to cards. None if the cards are not the same ones."""
    old, new = parent.in_full(), edition.in_full()
    if any(old[key] != new[key] for key in ("beans", "types")) or (
        old["buildings"].keys() != new["buildings"].keys()
    ):
        return None

    def changed(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in after.items() if before.get(key) != value}

    cards = changed(old["buildings"], new["buildings"])
    return {
        "game": changed(old["game"], new["game"]),
        "buildings": {card: changed(old["buildings"][card], cards[card]) for card in cards},
    }
