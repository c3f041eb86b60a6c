"""Rule sets as data: the built-in games, house rules and their validation."""

from highbohn_sim.game.rules.effects import ABILITY_KINDS, Ability
from highbohn_sim.game.rules.loading import RULE_SETS, load_rules
from highbohn_sim.game.rules.parts import Bean, Building, BuildingType
from highbohn_sim.game.rules.rule_set import RuleSet

__all__ = [
    "ABILITY_KINDS",
    "RULE_SETS",
    "Ability",
    "Bean",
    "Building",
    "BuildingType",
    "RuleSet",
    "load_rules",
]
