"""Rule sets as data: the built-in games, house rules and their validation."""

from highbohn_sim.game.rules.loading import RULE_SETS, load_rules
from highbohn_sim.game.rules.rule_set import RuleSet

__all__ = ["RULE_SETS", "RuleSet", "load_rules"]
