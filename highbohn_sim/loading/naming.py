"""The indices of the beans and cards that a strategy names."""

import contextlib
from typing import Literal

from highbohn_sim.errors import InputError
from highbohn_sim.rules import RuleSet, load_rules
from highbohn_sim.rules.build import Names
from highbohn_sim.rules.tables import NONE


def index_of(
    what: Literal["bean", "card", "type"], name: str, rule_set: RuleSet, source: str
) -> int:
    """NONE for a printed name that these rules lack, so that one strategy can play any rule set."""
    with contextlib.suppress(InputError):
        names, known = Names.of(rule_set), getattr(rule_set, f"{what}_name")(name)
        return names.card(known) if what == "card" else int(getattr(names, f"{what}s").index(known))
    try:
        getattr(load_rules("cognac"), f"{what}_name")(name)
    except InputError as error:
        raise InputError(f"{source}: {error}") from error
    return NONE
