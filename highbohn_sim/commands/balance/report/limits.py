"""Every card against the limits, as a chart and as tables."""

from collections.abc import Iterator, Sequence

from highbohn_sim.commands.balance.report.values import gain_of, stake_of, text_of
from highbohn_sim.commands.balance.result import (
    Card,
    Judged,
    Judgement,
    Result,
    StatedLimits,
    TypeStake,
)
from highbohn_sim.commands.balance.verdicts import BEATEN, FAIR, OUT_OF_REACH, STRONG, UNCLEAR, WEAK
from highbohn_sim.commands.shared.reporting.claims import ranked
from highbohn_sim.report.charts import Dot, Dots, Gauge, Gauges, Reading
from highbohn_sim.report.parts import Column, DataTable
from highbohn_sim.report.units import FINE_MEAN, GAIN, PERCENT, WHOLE_PERCENT
from highbohn_sim.report.words import listed

KINDS = (STRONG, FAIR, WEAK, BEATEN, OUT_OF_REACH, UNCLEAR)  # in the order of the charts' looks
_ORDER = (STRONG, WEAK, BEATEN, OUT_OF_REACH, UNCLEAR, FAIR)
_GAUGE_OF = {
    "stake": 0, "stake at a chance": 0,
    "gain": 1, "gain at a chance": 1, "last round": 1, "pick rate": 1,
    "text": 2, "text at a chance": 2,
    "reach": 3,
}  # fmt: skip
_AT_A_CHANCE = "* Seldom bought, so its gain and text are those at the first chance to buy it."
_STANDS_OUT = "stands out"


def in_order(cards: Sequence[Card]) -> list[Card]:
    """The faulty ones first, and of each verdict, those with most at stake."""
    return sorted(ranked(cards, stake_of), key=lambda card: _ORDER.index(card["verdict"]))


def verdict_of(card: Judged) -> str:
    verdict = card["verdict"]
    verdict = f"beaten by {listed(card['beaten_by'])}" if verdict == BEATEN else verdict
    return f"{verdict}, borderline" if card.get("borderline") else verdict


def _label(card: Judgement) -> str:
    return f"{card['card']} *" if card["seldom_bought"] else card["card"]


def _footnote(cards: Sequence[Judgement]) -> str:
    return f" {_AT_A_CHANCE}" if any(card["seldom_bought"] for card in cards) else ""


def gauges_of(limits: StatedLimits) -> list[Gauge]:
    return [
        Gauge("Stake", limits["max_stake"], True, FINE_MEAN, 4, limits["max_stake"] + 3),
        Gauge("Gain", limits["max_gain"], True, FINE_MEAN, 2.6, limits["max_gain"] + 3),
        Gauge("Text", limits["min_text"], False, FINE_MEAN, 4, limits["min_text"] + 2.5),
        Gauge("Reach", limits["min_reach"], False, WHOLE_PERCENT, 2.6, 1),
    ]


def reading_of(card: Judgement, label: str, has_text: bool, limits: StatedLimits) -> Reading:
    return Reading(
        label,
        card["verdict"],
        [stake_of(card), gain_of(card), text_of(card) if has_text else None, card["reach"]],
        _GAUGE_OF.get(card["reason"] or ""),
        limits["min_text"] if card["reason"] == "pick rate" else None,
    )


def limits_chart(data: Result) -> Gauges:
    limits, cards = data["limits"], in_order(data["cards"])
    return Gauges(
        name="limits",
        title="Every card against the limits",
        note="A fair card keeps out of the shaded areas. Stake is what rides on who gets the card "
        "in a game, gain what buying it brings, and text what its ability earns, all in thalers. "
        "Reach is the share of games in which someone can buy it. Bars are 95% intervals."
        + _footnote(cards),
        gauges=gauges_of(limits),
        rows=[reading_of(card, _label(card), card["has_ability"], limits) for card in cards],
        kinds=KINDS,
        plain=FAIR,
        is_main=True,
        opens=True,
    )


def types_chart(types: Sequence[TypeStake]) -> Dots:
    return Dots(
        name="type-stakes",
        title="How much rides on each type",
        note="What a game's buyers of the type gain in all, next to being barred from all its "
        "cards. Two strong cards of one type hide each other, but show here. "
        "Bars are 95% intervals.",
        rows=[
            Dot(row["type"], row["stake"], _STANDS_OUT if row["stands_out"] else "")
            for row in ranked(types, lambda row: row["stake"])
        ],
        unit=GAIN,
        axis="Thalers a game",
        kinds=(_STANDS_OUT,),
    )


def verdicts_table(data: Result) -> DataTable:
    limits, cards = data["limits"], data["cards"]
    columns: list[Column[Card]] = [
        Column("Card", _label),
        Column("Stake", stake_of, GAIN),
        Column("Gain", gain_of, GAIN),
        Column("Text", lambda card: text_of(card) if card["has_ability"] else None, GAIN),
        Column("Reach", lambda card: card["reach"], PERCENT, is_main=False),
        Column("Pick rate", lambda card: card["pick_rate"], PERCENT, is_main=False),
        Column("Verdict", verdict_of),
        Column("Ability", lambda card: card["text"], is_main=False),
    ]
    note = (
        f"In thalers gained on the other players, when {data['strategy']} plays every seat. A fair "
        f"card has a stake of at most {limits['max_stake']:g}, a gain of at most "
        f"{limits['max_gain']:g}, and a text worth at least {limits['min_text']:g}."
    )
    return DataTable("The verdicts", cards, columns, note + _footnote(cards))


def further_tables(data: Result) -> Iterator[DataTable]:
    if second := data["confirmation"]:
        first, other = data["strategy"], second["strategy"]
        yield DataTable.of_values(
            f"Do the verdicts hold with {other}?",
            ["Card", f"With {first}", f"With {other}", "Outcome", "Its stake", "Its text"],
            (
                [
                    _label(again),
                    verdict_of(card),
                    verdict_of(again),
                    card["agreement"],
                    stake_of(again),
                    text_of(again) if card["has_ability"] else None,
                ]
                for card, again in zip(data["cards"], second["cards"], strict=True)
            ),
            GAIN,
            f"The figures are those of {other}, in thalers.{_footnote(second['cards'])}",
        )
    yield DataTable.of_values(
        "Buying at the first chance",
        ["Card", "Gain", "Text", "Stake"],
        (
            [card["card"], card["chance"]["gain"], card["chance"]["text"], card["chance"]["stake"]]
            for card in data["cards"]
        ),
        GAIN,
        "In thalers, had the first player who could buy the card done so at once.",
        is_main=False,
    )
