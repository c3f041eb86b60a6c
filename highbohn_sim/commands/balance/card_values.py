"""From the experiments' tallies to each card's values."""

from highbohn_sim.commands.balance.experiments import describe_effect, effect_of
from highbohn_sim.commands.balance.result import STAGES, BuyersGains, Gain, Judgement, Stage, Values
from highbohn_sim.commands.balance.verdicts import BAD, STRONG
from highbohn_sim.files import dotted
from highbohn_sim.files.shell import shell_command
from highbohn_sim.rules import RuleSet
from highbohn_sim.rules.build import Names
from highbohn_sim.rules.limits import MAX_THALERS
from highbohn_sim.runner.batches.values import BuyerEffects, ItemTally
from highbohn_sim.runner.job import TableRules
from highbohn_sim.stats.estimates import mean


def blank_cards(rule_set: RuleSet) -> list[int]:
    cards = Names.of(rule_set).cards
    return [card for card, name in cards.items() if rule_set.buildings[name].is_blank]


def describe_values(
    counts: ItemTally,
    ability: BuyerEffects,
    purchase: BuyerEffects,
    players: int,
    is_blank: bool,
    tolerance: float,
) -> Values:
    """`counts` gives the grants."""

    def buyers(stage: int) -> BuyersGains:
        return {
            "ability": describe_effect(ability.by_stage[stage], players, is_blank),
            "purchase": describe_effect(purchase.by_stage[stage], players),
        }

    grants = {name: describe_effect(effect_of(counts, name), players, is_blank) for name in STAGES}
    return {
        "ability": describe_effect(ability.in_play, players, is_blank),
        "purchase": describe_effect(purchase.in_play, players),
        "gift": grants,
        "by_stage": {name: buyers(stage) for stage, name in enumerate(STAGES)},
        "last_round": buyers(len(STAGES)),
        "gift_by_sixth": [mean(total, players - 1) for total in counts.granted_lead_by_sixth],
        "too_late": None if is_blank else _too_late(grants, tolerance),
    }


def _too_late(grants: dict[Stage, Gain], worthwhile: float) -> Stage | None:
    """The stage from which on the ability is clearly worth less than this, if there is one."""
    stage = None
    for name in reversed(STAGES):
        lead = grants[name]["margin"]
        if not lead or lead["high"] >= worthwhile:
            break
        stage = name
    return stage


def suggestion(judgement: Judgement, table_rules: TableRules, strategy: str) -> str | None:
    """The smallest change that might mend a card. No price makes its text earn more."""
    name, verdict = judgement["card"], judgement["verdict"]
    building = table_rules.rule_set.buildings[name]
    key, figure = "price", building.price + (1 if verdict == STRONG else -1)
    if judgement["reason"] in ("text", "text at a chance"):
        key, figure = "points", building.scores + 1
    if verdict not in BAD or (key == "price" and figure < 0) or figure > MAX_THALERS:
        return None
    flags = [*table_rules.flags(), *([] if strategy == "balanced" else ["--strategy", strategy])]
    return shell_command("whatif", *flags, "--set", f"{dotted(('buildings', name, key))}={figure}")
