"""Setting a card's worth beside that of others, with intervals that hold for all at once."""

import math
import statistics
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from highbohn_sim.commands.balance.experiments import EXPERIMENTS, Wanted, effect_of
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.batches.outcomes import Effect
from highbohn_sim.runner.batches.values import ValueTally
from highbohn_sim.runner.job import TableRules
from highbohn_sim.stats.estimates import Estimate, mean, simultaneous

UNKNOWN: Estimate = {"value": 0.0, "low": -math.inf, "high": math.inf}


@dataclass(frozen=True)
class Evidence:
    type: str
    price: int
    has_ability: bool
    worth: Estimate | None  # the lead from a grant in mid-game, or without an ability, a purchase


def evidence(
    values: ValueTally, table_rules: TableRules, purchases: Mapping[str, Effect] | None = None
) -> dict[str, Evidence]:
    """`purchases` are those that were measured for the verdicts, and so need not be again."""
    rule_set, cards = table_rules.rule_set, Names.of(table_rules.rule_set).cards
    found = {}
    for card, name in cards.items():
        building = rule_set.buildings[name]
        effect = effect_of(values.items[card], "purchase" if building.is_blank else "middle")
        if building.is_blank and purchases:
            effect = purchases.get(name, effect)
        worth = mean(effect.lead, table_rules.players - 1, alpha=simultaneous(len(cards)))
        building_type = rule_set.rank_and_type(name)[1]
        found[name] = Evidence(building_type, building.price, not building.is_blank, worth)
    return found


def needed_to_compare(
    table_rules: TableRules, names: Collection[str], with_peers: bool = True
) -> Wanted:
    """The values that `beaten_by` reads for these cards, and `with_peers`, those of `lead_of`."""
    cards, needed = evidence(ValueTally(), table_rules), set[str]()
    for name in names:
        card = cards[name]
        of_type = (each for each, other in cards.items() if other.type == card.type)
        cheaper = [each for each in of_type if cards[each].price < card.price]
        if card.has_ability and cheaper:
            needed |= {name, *(each for each in cheaper if cards[each].has_ability)}
        if with_peers:
            needed.update(peers_of(card, cards))
    index = Names.of(table_rules.rule_set).card
    wanted: Wanted = {name: set() for name in EXPERIMENTS}
    for name in needed:
        wanted["middle" if cards[name].has_ability else "purchase"].add(index(name))
    return wanted


def peers_of(card: Evidence, cards: Mapping[str, Evidence]) -> list[str]:
    """The ability cards at its price, itself included, or all cards without an ability."""
    return [
        name
        for name, other in cards.items()
        if other.has_ability == card.has_ability
        and (other.price == card.price or not card.has_ability)
    ]


def lead_of(name: str, cards: Mapping[str, Evidence]) -> Estimate | None:
    """Over the median of its peers. Each bound takes the peers' opposite bounds."""
    own = cards[name].worth
    peers = [cards[peer].worth or UNKNOWN for peer in peers_of(cards[name], cards) if peer != name]
    if own is None:
        return None
    known = [peer["value"] for peer in peers if peer is not UNKNOWN]
    lead: Estimate = {
        "value": own["value"] - statistics.median([own["value"], *known]),
        "low": own["low"] - statistics.median([own["low"], *(peer["high"] for peer in peers)]),
        "high": own["high"] - statistics.median([own["high"], *(peer["low"] for peer in peers)]),
    }
    return lead if math.isfinite(lead["high"] - lead["low"]) else None


def beaten_by(name: str, cards: Mapping[str, Evidence]) -> list[str]:
    """The cheaper cards of its type that are clearly worth more as a gift."""
    return [other for other in cards if _beats(cards[other], cards[name])]


def _beats(cheaper: Evidence, card: Evidence) -> bool:
    if not (
        card.has_ability and card.worth and cheaper.type == card.type and cheaper.price < card.price
    ):
        return False
    least = (cheaper.worth or UNKNOWN)["low"] if cheaper.has_ability else 0.0
    return least > card.worth["high"]
