"""From the experiments' tallies to each card's values and verdict."""

from collections.abc import Collection

from highbohn_sim.commands.balance.experiments import (
    EXPERIMENTS,
    Measured,
    Wanted,
    describe_effect,
    effect_of,
)
from highbohn_sim.commands.balance.result import STAGES, BuyersGains, Gain, Stage, Values
from highbohn_sim.commands.balance.verdicts import BAD, STRONG, Evidence, Judgement, judge, peers_of
from highbohn_sim.files import dotted
from highbohn_sim.files.shell import shell_command
from highbohn_sim.rules import RuleSet
from highbohn_sim.rules.build import Names
from highbohn_sim.rules.limits import MAX_THALERS
from highbohn_sim.runner.batches.table import TableTally
from highbohn_sim.runner.batches.values import ItemTally, ValueTally
from highbohn_sim.runner.job import TableRules
from highbohn_sim.stats.estimates import mean, share, simultaneous


def blank_cards(rule_set: RuleSet) -> list[int]:
    cards = Names.of(rule_set).cards
    return [card for card, name in cards.items() if rule_set.buildings[name].is_blank]


def needed_for_verdicts(table_rules: TableRules, names: Collection[str]) -> Wanted:
    """A verdict needs the card's peers and the cheaper cards of its type too."""
    cards = evidence(Measured(0, 0, ValueTally(), TableTally()), table_rules)
    needed = {peer for name in names for peer in peers_of(cards[name], cards)}
    for card in (cards[name] for name in names):
        of_type = (name for name, other in cards.items() if other.type == card.type)
        needed |= {
            name for name in of_type if cards[name].has_ability and cards[name].price < card.price
        }
    index = Names.of(table_rules.rule_set).card
    wanted: Wanted = {name: set() for name in EXPERIMENTS}
    for name in needed:
        wanted["middle" if cards[name].has_ability else "purchase"].add(index(name))
    return wanted


def evidence(measured: Measured, table_rules: TableRules) -> dict[str, Evidence]:
    rule_set, cards = table_rules.rule_set, Names.of(table_rules.rule_set).cards
    # Each card has two intervals, but how often it can be afforded is seldom in doubt.
    alpha = simultaneous(len(cards))
    found = {}
    for card, name in cards.items():
        building = rule_set.buildings[name]
        has_ability = not building.is_blank
        effect = effect_of(measured.values.items[card], "middle" if has_ability else "purchase")
        worth = mean(effect.lead, table_rules.players - 1, alpha=0.9 * alpha)
        afforded = share(measured.table.cards[card].afforded, alpha=0.1 * alpha)
        found[name] = Evidence(
            rule_set.rank_and_type(name)[1], building.price, has_ability, worth, afforded
        )
    return found


def judge_all(
    measured: Measured, table_rules: TableRules, names: Collection[str], tolerance: float
) -> dict[str, Judgement]:
    cards = evidence(measured, table_rules)
    return {name: judge(name, cards, tolerance) for name in names}


def describe_values(counts: ItemTally, players: int, is_blank: bool, tolerance: float) -> Values:
    def buyers(stage: int) -> BuyersGains:
        return {
            "ability": describe_effect(counts.ability.by_stage[stage], players, is_blank),
            "purchase": describe_effect(counts.purchase.by_stage[stage], players),
        }

    grants = {name: describe_effect(effect_of(counts, name), players, is_blank) for name in STAGES}
    return {
        "ability": describe_effect(counts.ability.in_play, players, is_blank),
        "purchase": describe_effect(counts.purchase.in_play, players),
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


def suggestion(name: str, verdict: str, table_rules: TableRules, strategy: str) -> str | None:
    """A price one thaler higher or lower is the smallest change that might mend a card."""
    price = table_rules.rule_set.buildings[name].price + (1 if verdict == STRONG else -1)
    if verdict not in BAD or not 0 <= price <= MAX_THALERS:
        return None
    flags = [*table_rules.flags(), *([] if strategy == "balanced" else ["--strategy", strategy])]
    setting = f"{dotted(('buildings', name, 'price'))}={price}"
    return shell_command("whatif", *flags, "--set", setting)
