"""What every report says of its run: who played under which rules, and what the figures assume."""

import json
from collections.abc import Iterator
from typing import Any

from highbohn_sim.analysis.results import Heading, StrategyUsed, steps_of
from highbohn_sim.files.names import flags_for
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.report.charts import Level
from highbohn_sim.report.parts import CardSheet
from highbohn_sim.report.words import WHOLE_PERCENT
from highbohn_sim.words import counted, listed


def rules_name(data: Heading) -> str:
    name, settings = data["rules"]["name"], data["options"]["set"]
    return f"{name} with {listed(settings)}" if settings else str(name)


def table_flags(data: Heading) -> list[str]:
    """Those that give another command the same players and rules."""
    return flags_for(data["players"], data["options"]["rules"], data["options"]["set"])


def fair_share(data: Heading) -> Level:
    return 1 / data["players"], f"fair share, {WHOLE_PERCENT.number(1 / data['players'])}"


def facts_of(data: Heading, more: str = "") -> str:
    """`more` goes on from the number of games."""
    games = counted(data["games"], "game") + more
    return f"{games}, {rules_name(data)}, {data['players']} players, seed {data['seed']}"


def texts_of(rule_set: RuleSet) -> dict[str, str]:
    return {name: building.describe() for name, building in rule_set.buildings.items()}


def own_names(result: Heading) -> dict[str, str]:
    """Those of the cards that have one. In a study, a card may go by several."""
    names: dict[str, dict[str, None]] = {}
    for step in steps_of(result):
        for card, building in step["rules"]["buildings"].items():
            names.setdefault(card, {})[building.get("name", card)] = None
    return {card: " or ".join(each) for card, each in names.items() if list(each) != [card]}


_SKILLS = (0.5, "strong"), (0.15, "middling"), (0, "weak")  # by its wins against three balanced
_QUICK_LOOK = " So this is a quick look, which misses some faults that the panel finds."
_FAVOURS = {"active": "the active player", "partner": "the other player", "both": "both together"}
_TIES = {
    "cards_in_hand": "the most cards in hand wins a tie",
    "shared": "a tie is shared",
    "later_seat": "the later seat wins a tie",
}


def skill_of(strategy: StrategyUsed) -> str:
    strength = strategy["strength"]
    if strength is None:
        return "of unmeasured strength"
    return next(word for least, word in _SKILLS if strength >= least)


def who_played(data: Heading, judge: str | None) -> str:
    """Only a judge gets its figure, since any other's would stand beside one that was measured."""
    by_skill: dict[str, list[str]] = {}
    for each in data["strategies"]:
        if each["name"] == judge and each["strength"] is not None:
            wins, skill = WHOLE_PERCENT.number(each["strength"]), skill_of(each)
            idea = "three computer experts" if judge == "panel" else f"a {skill} computer player"
            return (
                f"Judged by {judge}, {idea}: alone against three balanced it wins {wins}, "
                "where 25% is even."
            ) + _QUICK_LOOK * (skill != "strong")
        by_skill.setdefault(skill_of(each), []).append(each["name"])
    players = "; ".join(f"{listed(names, 5)} ({skill})" for skill, names in by_skill.items())
    return f"Played by computer players: {players}."


def plain_sheets(result: Heading) -> Iterator[CardSheet]:
    """For each card of the rules, with no verdict."""
    rules = {json.dumps(step["rules"]): step["rules"] for step in steps_of(result)}
    for rule_set in map(RuleSet.from_dict, rules.values()):
        for card, building in rule_set.buildings.items():
            yield CardSheet(card, card, building.price, building.describe())


def assumptions(data: Heading) -> Iterator[tuple[str, str]]:
    yield (
        "Ranges",
        "A range in brackets, after ± or drawn as a bar is a 95% interval: 95 in 100 such ranges "
        "hold the figure that endless games would give. It covers the luck of the deal alone.",
    )
    yield (
        "The players",
        "Every player is a program. A card or a plan looks weak if the program plays it badly, "
        "and people may well play otherwise.",
    )
    for strategy in data["strategies"]:
        yield strategy["name"], strategy["idea"] or "Its file states no idea."
    steps = steps_of(data)
    if any(step.get("limits") for step in steps):
        yield (
            "Verdicts",
            "A game is copied at one moment, one thing is changed, and both copies are played out. "
            "A card's worth is the change in that player's lead over the others' mean score. The "
            "limits are a choice, which options such as --max-stake change.",
        )
    for label, describe in ("Trading", _trading), ("Rulings", _rulings):
        texts: dict[str, dict[str, None]] = {}
        for step in steps:
            texts.setdefault(describe(step["rules"]), {})[rules_name(step)] = None
        for text, names in texts.items():
            yield label if len(texts) == 1 else f"{label} in {'; '.join(names)}", text


def _trading(rules: dict[str, Any]) -> str:
    trading = rules["trading"]
    if not trading["max_deals"]:
        return "There is none."
    return (
        "Each player says what each bean is worth to them, and a broker proposes the deals that "
        f"suit both sides, seeking the most for {_FAVOURS[trading['favours']]}. A deal is one card "
        f"for one{' or two' if trading['deal_size'] > 1 else ''}"
        f"{', or a gift' if trading['gifts'] else ', and never a gift'}, and a turn has at most "
        f"{trading['max_deals']}. There are no promises."
    )


def _rulings(rules: dict[str, Any]) -> str:
    rulings, field = rules["rulings"], rules["third_field"]
    third = "is everyone's from the start" if field["from_start"] else f"costs {field['price']}"
    return (
        f"A kind of bean may grow on {'only one' if rulings['one_field_per_kind'] else 'several'} "
        f"of a player's fields; {_TIES[rulings['tie_break']]}; a mixed field pays the "
        f"{rulings['mixed_field_pays']} bean's cards first; the third field {third}."
    )
