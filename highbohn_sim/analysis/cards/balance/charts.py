"""The charts of the cards' values."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from highbohn_sim.analysis.cards import STAGES, Judgement, Stage, Values
from highbohn_sim.analysis.cards.balance import Card, Result
from highbohn_sim.analysis.cards.sections import limits_chart, stake_of
from highbohn_sim.analysis.cards.verdicts import BAD, FAIR, UNCLEAR
from highbohn_sim.analysis.sections.buildings import (
    RANK_LABELS,
    grid_of,
    panels_of,
    purchases_chart,
)
from highbohn_sim.analysis.sections.claims import ENOUGH, ranked
from highbohn_sim.analysis.sections.heading import fair_share
from highbohn_sim.report.charts import Curve, Curves, Dot, Dots, Grid, Point, Scatter, Tile
from highbohn_sim.report.parts import Part
from highbohn_sim.report.words import GAIN, PERCENT, POINTS
from highbohn_sim.stats.estimates import Estimate

AXIS = "Thalers gained on the other players"
_ORDER = (*BAD, UNCLEAR, FAIR)
_STANDS_OUT = "stands out"


def card_charts(data: Result) -> Iterator[Part]:
    cards, able = data["cards"], [card for card in data["cards"] if card["has_ability"]]
    if limits := data["limits"]:
        rows = [(label(card), card) for card in in_order(cards)]
        yield limits_chart("limits", "Every card against the limits", footnote(cards), rows, limits)
    if data["types"][1:]:
        chart = _ranking(
            "type-stakes",
            "How much rides on each type",
            "What a game's buyers of the type gain in all, next to being barred from all its "
            "cards. Two strong cards of one type hide each other, but show here.",
            [Dot(t["type"], t["stake"], _STANDS_OUT * t["stands_out"]) for t in data["types"]],
        )
        yield replace(chart, axis="Thalers a game", kinds=(_STANDS_OUT,))
    note = "The gift value in mid-game: what a player gains on the others when handed the card."
    yield Grid(
        name="value-grid",
        title="What each ability is worth",
        note=f"{note} ± gives the 95% interval.",
        **grid_of(cards, _value_tile),
        unit=GAIN,
        axis=AXIS,
    )
    gifts = [Dot(card["card"], gift_value(card)) for card in able]
    yield _ranking("value-ranking", "The abilities, from best to worst", note, gifts)
    yield Curves(
        name="value-over-time",
        title="What an ability is worth as the game goes on",
        note="The gift value in thalers, for each sixth of the game. Bands are 95% intervals.",
        panels=panels_of(able, _gift_curve, GAIN),
        axis="When the player gets the card",
        ticks={0: "start", 3: "halfway", 6: "end"},
        labels=RANK_LABELS,
    )
    note = "What buyers gained, next to being refused the card and spending the thalers otherwise."
    bought = [Dot(name, purchase_value(item)) for name, item in items_of(data).items()]
    yield replace(_ranking("purchase-ranking", "Was buying it right?", note, bought), is_main=True)
    yield from (purchases_chart(cards), _against_owners(data))
    if field := data["third_field"]:
        gifts = [Dot(stage.capitalize(), gift_value(field, stage)) for stage in STAGES]
        note = f"As a gift. Its price of {field['price']} does not come back in the score."
        chart = _ranking("third-field", "What the third field is worth", note, gifts)
        yield replace(chart, rows=gifts, level=(field["price"], "its price"))


def items_of(data: Result) -> dict[str, Values]:
    """The cards by name, and then the third field."""
    cards: dict[str, Values] = {card["card"]: card for card in data["cards"]}
    return cards | {"third field": data["third_field"]} if data["third_field"] else cards


def purchase_value(item: Values) -> Estimate | None:
    return item["purchase"]["margin"]


def gift_value(item: Values, stage: Stage = "middle") -> Estimate | None:
    return item["gift"][stage]["margin"]


def often_bought(cards: Iterable[Card]) -> list[Card]:
    return [card for card in cards if card["purchase"]["samples"] >= ENOUGH]


def in_order(cards: Sequence[Card]) -> list[Card]:
    """The faulty ones first, and of each verdict, those with most at stake."""
    return sorted(ranked(cards, stake_of), key=lambda card: _ORDER.index(card["verdict"]))


def label(card: Judgement) -> str:
    return f"{card['card']} *" if card["seldom_bought"] else card["card"]


def footnote(cards: Sequence[Judgement]) -> str:
    note = " * The card is seldom bought, so it is measured at the first chance to buy it."
    return note if any(card["seldom_bought"] for card in cards) else ""


def _ranking(name: str, title: str, note: str, rows: list[Dot]) -> Dots:
    """A chart of values in thalers, the highest first."""
    return Dots(
        name=name,
        title=title,
        note=f"{note} Bars are 95% intervals.",
        rows=ranked(rows, lambda dot: dot.estimate),
        unit=GAIN,
        axis=AXIS,
        level=(0.0, "no gain"),
    )


def _value_tile(card: Card) -> Tile:
    gift = gift_value(card)
    if not card["has_ability"] or gift is None:
        return Tile(None, ["", "no data" if card["has_ability"] else "no ability", ""])
    cell = GAIN.cell(gift)
    return Tile(gift.value, [cell.text, cell.radius, ""])


def _gift_curve(name: str, card: Card) -> Curve:
    return Curve(name, [(sixth + 0.5, gift) for sixth, gift in enumerate(card["gift_by_sixth"])])


def _against_owners(data: Result) -> Scatter:
    misleading = {row["card"] for row in data["misleading"]}
    return Scatter(
        name="value-against-owners",
        title="Owners' wins against measured value",
        note="Upwards: how often a card's owners win. Across: how much of that the purchase "
        "caused. Diamonds mislead most. Crosses are 95% intervals.",
        points=[
            Point(card["card"], caused, owners, card["card"] in misleading)
            for card in often_bought(data["cards"])
            if (owners := card["win_share_when_owned"])
            and (caused := card["purchase"]["win_share"])
        ],
        units=(POINTS, PERCENT),
        axis="Win share gained by buying it, in points",
        level=fair_share(data),
        diagonal="if the card were the whole cause",
    )
