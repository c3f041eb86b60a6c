"""The tips that a run's figures suggest, each as entries of a strategy file.

They need not be sure, since each is played before it is printed. None goes against a verdict.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from highbohn_sim.commands.balance.result import STAGES, Card, Entry, Figures, Stage, ThirdField
from highbohn_sim.commands.balance.verdicts import BEATEN, FAIR, STRONG, UNCLEAR, WEAK
from highbohn_sim.commands.shared.reporting.claims import NOTABLE_GAIN, above, below, ranked
from highbohn_sim.report.units import GAIN
from highbohn_sim.report.words import listed
from highbohn_sim.stats.estimates import Estimate

MOST_TO_BUY, MOST_TO_PASS = 4, 6  # cards with a tip of their own
MOST_NAMED = 8  # by one tip
THIRD_FIELD = "third field"

_WHEN = {
    STAGES: "",
    STAGES[:1]: "in the first third",
    STAGES[:2]: "before the last third",
    STAGES[1:]: "after the first third",
    STAGES[2:]: "in the last third",
}


@dataclass(frozen=True)
class Tip:
    """Its words and its entries come from the same fields, so they cannot disagree."""

    action: Literal["buy", "avoid"]
    names: Sequence[str]
    why: str
    stages: tuple[Stage, ...] = STAGES
    owning: str | None = None

    @property
    def entries(self) -> list[Entry]:
        conditions: Entry = {} if self.stages == STAGES else {"stage": list(self.stages)}
        if self.owning:
            conditions["owning"] = self.owning
        if self.action == "buy":
            return [{"buy": name, **conditions} for name in self.names]
        return [{"avoid": name, **conditions} for name in self.names]

    @property
    def words(self) -> str:
        what = listed(f"the {name}" if name == THIRD_FIELD else name for name in self.names)
        advice = f"buy {what} as soon as you can" if self.action == "buy" else f"pass over {what}"
        conditions = _WHEN[self.stages], self.owning and f"once you own {self.owning}"
        sentence = ", ".join(filter(None, [*conditions, advice]))
        return f"{sentence[0].upper()}{sentence[1:]}."


def suggest_tips(figures: Figures) -> list[Tip]:
    """Those on single cards come first, since the first entry that names a card decides."""
    cards = ranked(figures["cards"], lambda card: card["stake"])
    singles = [*_to_buy(cards), *_to_pass_over(cards)]
    named = {name for tip in singles for name in tip.names}
    others = [card for card in cards if _is_sound(card) and card["card"] not in named]
    groups = (tip for tip in _by_timing(others, figures["tolerance"]) if tip.names)
    field = _third_field(figures["third_field"]) if figures["third_field"] else ()
    return [*singles, *_best_pair(figures), *field, *groups]


def _gain(card: Card) -> Estimate | None:
    return card["chance"]["gain"] if card["seldom_bought"] else card["purchase"]["margin"]


def _is_sound(card: Card) -> bool:
    return card["verdict"] in (FAIR, UNCLEAR)


def _from(stage: Stage) -> tuple[Stage, ...]:
    return STAGES[STAGES.index(stage) :]


def _to_buy(cards: list[Card]) -> Iterator[Tip]:
    sound = [card for card in cards if _is_sound(card)]
    able = [card for card in sound if card["has_ability"]]
    reasons = {
        "It is too strong": [card for card in cards if card["verdict"] == STRONG],
        "It is bought less often than it should be": [c for c in sound if c["misplayed"]],
        "It is among the best buys": above(able, _gain, NOTABLE_GAIN),
    }
    tips: dict[str, Tip] = {}
    for reason, chosen in reasons.items():
        for card in chosen:
            why = f"{reason}, and gains its buyer {GAIN.unsigned.phrase(_gain(card))}."
            in_time = STAGES[: STAGES.index(card["too_late"])] if card["too_late"] else STAGES
            tips.setdefault(card["card"], Tip("buy", [card["card"]], why, in_time or STAGES))
    yield from list(tips.values())[:MOST_TO_BUY]


def _to_pass_over(cards: list[Card]) -> list[Tip]:
    """Late on, even a weak card may be worth having for the bonus."""
    weak = [
        Tip("avoid", [card["card"]], f"It is {card['verdict']}.", STAGES[:2])
        for card in cards
        if card["verdict"] in (WEAK, BEATEN)
    ]
    regretted = below([card for card in cards if _is_sound(card)], _gain, -NOTABLE_GAIN)
    mistakes = [Tip("avoid", [card["card"]], "Its buyers lost by it.") for card in regretted]
    return [*mistakes, *weak][:MOST_TO_PASS]


def _names(cards: Iterable[Card]) -> list[str]:
    return [card["card"] for card in cards][:MOST_NAMED]


def _by_timing(cards: list[Card], tolerance: float) -> Iterator[Tip]:
    able = [card for card in cards if card["has_ability"]]
    lasting = above(able, lambda card: card["gift"]["late"]["margin"], tolerance)
    yield Tip("buy", _names(lasting), "Such an ability still pays then.", _from("late"))
    plain = above([card for card in cards if not card["has_ability"]], _gain, 0.0)
    yield Tip("buy", _names(plain), "Even a plain card counts for the bonus.", _from("late"))
    good_early = above(able, lambda card: card["gift"]["early"]["margin"], tolerance)
    for stage in STAGES[1:]:
        faded = _names(card for card in good_early if card["too_late"] == stage)
        yield Tip("avoid", faded, "Such an ability comes too late by then.", _from(stage))


def _third_field(field: ThirdField) -> Iterator[Tip]:
    gifts = [gift for stage in STAGES if (gift := field["gift"][stage]["margin"])]
    if len(gifts) < len(STAGES):
        return
    paying = next((n for n, gift in enumerate(gifts) if gift["value"] <= field["price"]), None)
    if paying != 0:
        yield Tip("buy", [THIRD_FIELD], "As a gift it is worth its price then.", STAGES[:paying])
    if paying is not None:
        why = "Even as a gift it is worth less than its price then."
        yield Tip("avoid", [THIRD_FIELD], why, STAGES[paying:])


def _best_pair(figures: Figures) -> Iterator[Tip]:
    good = {c["card"] for c in figures["cards"] if _is_sound(c) or c["verdict"] == STRONG}
    for pair in figures["pairs"]["best"] if figures["pairs"] else ():
        if pair["confirmed"] and good.issuperset(pair["cards"]):
            one, other = pair["cards"]
            yield Tip("buy", [other], "The two are worth more together.", owning=one)
            return
