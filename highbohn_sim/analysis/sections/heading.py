"""What every report says of its run: who played under which rules, and what the figures assume."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from highbohn_sim.analysis.results import Heading, StrategyUsed, steps_of
from highbohn_sim.files.names import flags_for
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.report.charts import Level
from highbohn_sim.report.parts import CardTexts, Note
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


Edition = tuple[str, Mapping[str, str]]  # a name, and the texts by card


def texts_of(rule_set: RuleSet) -> dict[str, str]:
    return {name: building.describe() for name, building in rule_set.buildings.items()}


def card_texts(result: Heading) -> CardTexts:
    """A card that reads differently in the run's rule sets gets each reading, with their names."""

    def together(texts: Mapping[str, Iterable[str]]) -> str:
        labelled = (f"[{listed(editions)}] {text}" for text, editions in texts.items())
        return " ".join(labelled if len(texts) > 1 else texts)

    readings: dict[str, dict[str, dict[str, None]]] = {}
    for step in steps_of(result):
        for edition, texts in _editions(step, is_alone=step is result):
            for card, text in texts.items():
                readings.setdefault(card, {}).setdefault(text, {})[edition] = None
    names = own_names(result)
    return CardTexts({names.get(card, card): together(each) for card, each in readings.items()})


def own_names(result: Heading) -> dict[str, str]:
    """Those of the cards that have one. In a study, a card may go by several."""
    names: dict[str, dict[str, None]] = {}
    for step in steps_of(result):
        for card, building in step["rules"]["buildings"].items():
            names.setdefault(card, {})[building.get("name", card)] = None
    return {card: " or ".join(each) for card, each in names.items() if list(each) != [card]}


def _editions(step: Any, is_alone: bool) -> Iterable[Edition]:
    """A command that plays several rule sets lists their texts under `card_texts`."""
    if step.get("card_texts"):
        names = {}
        if not is_alone and "base" in step:  # among other steps, "before" would say nothing
            names = {"before": step["base"], "after": rules_name(step)}
        return [(names.get(label, label), texts) for label, texts in step["card_texts"].items()]
    return [(rules_name(step), texts_of(RuleSet.from_dict(step["rules"])))]


EVERY_RUN = {
    "Interval": "The range in brackets, under a figure or drawn as a bar. It is made so that 95 "
    "in 100 such ranges hold the figure that endless games would give. It covers the luck of the "
    "deal, and not the assumptions below.",
    "Win share": "The share of games won from one seat, with a shared win split. A fair share is "
    "one over the number of players. Points are differences in it: from 25% to 28% is 3 points.",
    "Score": "Cash, the points of the buildings owned, the bonus for owning many, the Tipi, and "
    "any card effects and handicap. All are in thalers.",
}
TIMES = {
    "Early, middle, late": "The thirds of the game, by how far the passes through the deck have "
    "gone. “Game gone” is that same measure at the average purchase.",
}
PORTRAITS = TIMES | {
    "Beats, loses to": "In a strategy's report, the figure after a rival is how often the strategy "
    "ends with the higher score of the two, with a tie counted as half.",
}
OWNERS = {
    "Owners' figures": "They only describe. Whoever owns a dear card had already earned its "
    "price, so a high win share does not show that the card helped.",
}
VALUES = {
    "Thalers gained on the others": "A game is copied at one moment, one thing is changed, and "
    "both copies are played out. A value is the change in that player's margin: their score "
    "less the mean of the others'.",
    "Gift value": "A player is handed the card, or a blank one. This is what the ability would be "
    "worth to anyone, so it compares all cards, even those that nobody buys.",
    "Purchase value": "A player buys the card, or is never allowed to. This says whether buying "
    "was right, given what else the thalers could do.",
    "Ability value": "A player buys the card, and it works or is blank. This is what its "
    "ability earned those who bought it.",
}
_FAVOURS = {"active": "the active player", "partner": "the other player", "both": "both together"}
_TIES = {
    "cards_in_hand": "the most cards in hand wins a tie",
    "shared": "a tie is shared",
    "later_seat": "the later seat wins a tie",
}


def assumptions(data: Heading) -> Iterator[Note]:
    yield (
        "The players",
        "Every player is a program. A card or a plan looks weak if the program plays it badly, "
        "and people may well play otherwise.",
    )
    if strength := " ".join(_strength(data["strategies"])):
        yield "Their strength", strength
    for strategy in data["strategies"]:
        yield strategy["name"], strategy["idea"] or "Its file states no idea."
    steps = steps_of(data)
    for label, describe in ("Trading", _trading), ("Rulings", _rulings):
        texts: dict[str, dict[str, None]] = {}
        for step in steps:
            texts.setdefault(describe(step["rules"]), {})[rules_name(step)] = None
        for text, names in texts.items():
            yield label if len(texts) == 1 else f"{label} in {'; '.join(names)}", text


def _strength(strategies: list[StrategyUsed]) -> Iterator[str]:
    known = {each["name"]: x for each in strategies if (x := each["strength"]) is not None}
    if ranked := sorted(known, key=lambda name: -known[name]):
        wins = listed(f"{name} wins {WHOLE_PERCENT.number(known[name])}" for name in ranked)
        yield f"Alone against three balanced under the printed rules, {wins}."
    if unknown := [each["name"] for each in strategies if each["name"] not in known]:
        yield f"The strength of {listed(dict.fromkeys(unknown))} is unmeasured."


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
