"""The text of each card that a result may name, from the rules that it holds."""

from collections.abc import Iterable, Mapping
from typing import Any

from highbohn_sim.commands.shared.reporting.headings import rules_name
from highbohn_sim.commands.shared.results import Heading, steps_of
from highbohn_sim.errors import InputError
from highbohn_sim.report.cards import CardTexts
from highbohn_sim.report.words import listed
from highbohn_sim.rules import RuleSet

Edition = tuple[str, Mapping[str, str]]  # a name, and the texts by card


def texts_of(rule_set: RuleSet) -> dict[str, str]:
    return {name: building.describe() for name, building in rule_set.buildings.items()}


def card_texts(result: Heading) -> CardTexts:
    """A card that reads differently in the run's rule sets gets each reading, with their names."""
    readings: dict[str, dict[str, dict[str, None]]] = {}
    for step in steps_of(result):
        for edition, texts in _editions(step, is_alone=step is result):
            for card, text in texts.items():
                readings.setdefault(card, {}).setdefault(text, {})[edition] = None
    return CardTexts({card: _together(each) for card, each in readings.items()})


def _editions(step: Any, is_alone: bool) -> Iterable[Edition]:
    """A command that plays several rule sets lists their texts under `card_texts`."""
    if "card_texts" in step:
        names = {}
        if not is_alone and "base" in step:  # among other steps, "before" would say nothing
            names = {"before": step["base"], "after": rules_name(step)}
        return [(names.get(label, label), texts) for label, texts in step["card_texts"].items()]
    try:
        return [(rules_name(step), texts_of(RuleSet.from_dict(step["rules"])))]
    except InputError:  # another version's rules, whose figures can still be shown
        return []


def _together(readings: Mapping[str, Iterable[str]]) -> str:
    if len(readings) == 1:
        return next(iter(readings))
    return " ".join(f"[{listed(editions)}] {text}" for text, editions in readings.items())
