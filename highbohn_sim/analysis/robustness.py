"""Measuring the cards again under other assumptions, to see which verdicts depend on one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from highbohn_sim.analysis.analysis import Result
from highbohn_sim.analysis.card_values import blank_cards, judge_all, needed_for_verdicts
from highbohn_sim.analysis.estimates import mean
from highbohn_sim.analysis.experiments import Experiments, effect_of
from highbohn_sim.analysis.inputs import Inputs
from highbohn_sim.analysis.verdicts import UNCLEAR
from highbohn_sim.rules.build import Names
from highbohn_sim.rules.limits import MAX_PLAYERS, MIN_PLAYERS
from highbohn_sim.runner.job import Venue
from highbohn_sim.runner.runner import Runner
from highbohn_sim.strategy.recipe import Recipe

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
    venue: Venue
    recipe: Recipe


def variants_of(venue: Venue, recipe: Recipe, inputs: Inputs) -> Iterator[Variant]:
    """The tie-break is left out, since it cannot move a margin."""
    for name in STRATEGIES:
        if name != recipe.name:
            yield Variant("strategy", name, venue, inputs.strategy(name))
    for players in range(MIN_PLAYERS, MAX_PLAYERS + 1):
        if players != venue.players:
            yield Variant("players", f"{players} players", replace(venue, players=players), recipe)
    for kind, settings in SETTINGS.items():
        for setting in settings:
            changed = venue.with_settings([setting])
            if changed.key != venue.key:
                yield Variant(kind, setting, changed, recipe)


def study_robustness(
    runner: Runner,
    variants: Sequence[Variant],
    main: Experiments,
    verdicts: Mapping[str, str],
    tolerance: float,
) -> Result:
    """Each `value` is the one that the verdict rests on. Variants are never pooled."""
    seen: dict[str, list[Result]] = {name: [] for name in verdicts}
    playouts = 0
    for variant in variants:
        venue, wanted = variant.venue, needed_for_verdicts(variant.venue, verdicts)
        measured = replace(main, venue=venue, recipe=variant.recipe, wanted=wanted).run(
            runner, variant.name
        )
        playouts += measured.playouts
        names, blank = Names.of(venue.rule_set), blank_cards(venue.rule_set)
        for name, judgement in judge_all(measured, venue, verdicts, tolerance).items():
            card = names.card(name)
            basis = "purchase" if card in blank else "middle"
            value = mean(effect_of(measured.values.wares[card], basis).margin, venue.players - 1)
            seen[name].append(
                {"variant": variant.name, "value": value, "verdict": judgement.verdict}
            )
    return {
        "variants": [{"variant": variant.name, "kind": variant.kind} for variant in variants],
        "playouts": playouts,
        "cards": [_summarise(name, verdict, seen[name]) for name, verdict in verdicts.items()],
    }


def _summarise(name: str, verdict: str, seen: list[Result]) -> Result:
    values = [each["value"]["value"] for each in seen if each["value"]]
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
