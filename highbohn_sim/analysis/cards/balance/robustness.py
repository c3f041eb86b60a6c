"""Measuring the cards again under other assumptions, to see which verdicts depend on one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from highbohn_sim.analysis.cards.balance import CardRobustness, Remeasured, Robustness
from highbohn_sim.analysis.cards.experiments import (
    Experiments,
    blank_cards,
    effect_of,
    needed_to_compare,
)
from highbohn_sim.analysis.cards.judging import Trial, judge_cards
from highbohn_sim.analysis.cards.verdicts import UNCLEAR
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.limits import MAX_PLAYERS, MIN_PLAYERS
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.stats.estimates import mean

STRATEGIES = ("balanced", "collector", "investor", "giver")
# Of each list, the settings that change anything are tried.
SETTINGS = {
    "trading": (
        "trading.favours=active", "trading.favours=partner", "trading.gifts=true",
        "trading.gifts=false", "trading.deal_size=1", "trading.deal_size=2",
    ),
    "rulings": (
        "rulings.one_field_per_kind=true", "rulings.one_field_per_kind=false",
        "rulings.mixed_field_pays=host", "rulings.mixed_field_pays=guest",
        "third_field.from_start=true", "third_field.from_start=false",
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Variant:
    kind: str
    name: str
    table_rules: TableRules
    recipe: Recipe


def variants_of(table_rules: TableRules, recipe: Recipe, inputs: Inputs) -> Iterator[Variant]:
    """The tie-break is left out, since it cannot move a lead."""
    for name in STRATEGIES:
        if name != recipe.name:
            yield Variant("strategy", name, table_rules, inputs.strategy(name))
    by_seat = table_rules.rule_set.game.by_seat().values()
    for players in range(MIN_PLAYERS, MAX_PLAYERS + 1):
        if players != table_rules.players and all(players <= len(each) for each in by_seat):
            yield Variant(
                "players", f"{players} players", replace(table_rules, players=players), recipe
            )
    for kind, settings in SETTINGS.items():
        for setting in settings:
            changed = table_rules.with_settings([setting])
            if changed.key != table_rules.key:
                yield Variant(kind, setting, changed, recipe)


def study_robustness(
    runner: Runner,
    variants: Sequence[Variant],
    experiments: Experiments,
    trial: Trial,
    verdicts: Mapping[str, str],
) -> Robustness:
    """Each `value` is a mid-game grant, or a blank card's purchase. Variants are never pooled."""
    seen: dict[str, list[Remeasured]] = {name: [] for name in verdicts}
    playouts = 0
    for variant in variants:
        table_rules, recipe = variant.table_rules, variant.recipe
        wanted = needed_to_compare(table_rules, verdicts)
        again = replace(experiments, table_rules=table_rules, recipe=recipe, wanted=wanted)
        measured = again.run(runner, variant.name)
        retrial = replace(trial, table_rules=table_rules, recipe=recipe, with_types=False)
        judged = judge_cards(runner, retrial, f"{variant.name}, verdicts", measured.values)
        playouts += measured.playouts + judged.playouts
        names, blank = Names.of(table_rules.rule_set), blank_cards(table_rules.rule_set)
        for name, judgement in judged.cards.items():
            card = names.card(name)
            effect = effect_of(
                measured.values.items[card], "purchase" if card in blank else "middle"
            )
            seen[name].append(
                {
                    "variant": variant.name,
                    "value": mean(effect.lead, table_rules.players - 1),
                    "verdict": judgement["verdict"],
                    "stake": judgement["stake"],
                }
            )
    return {
        "variants": [{"variant": variant.name, "kind": variant.kind} for variant in variants],
        "playouts": playouts,
        "cards": [_summarise(name, verdict, seen[name]) for name, verdict in verdicts.items()],
    }


def _summarise(name: str, verdict: str, seen: list[Remeasured]) -> CardRobustness:
    values = [each["value"].value for each in seen if each["value"]]
    others = [each for each in seen if each["verdict"] != verdict]
    return {
        "card": name,
        "verdict": verdict,
        "lowest": min(values, default=None),
        "highest": max(values, default=None),
        "holds": verdict != UNCLEAR and not others,
        "contradicted_by": [
            each["variant"] for each in others if UNCLEAR not in (verdict, each["verdict"])
        ],
        "by_variant": seen,
    }
