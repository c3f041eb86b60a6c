"""The charts of the cards' values."""

from collections.abc import Iterator

from highbohn_sim.commands.balance.report.limits import KINDS, limits_chart, types_chart
from highbohn_sim.commands.balance.report.values import (
    grant_value,
    has_limits,
    items_of,
    often_bought,
    purchase_value,
)
from highbohn_sim.commands.balance.result import STAGES, Card, Result, ThirdField
from highbohn_sim.commands.balance.verdicts import (
    BAD,
    BEATEN,
)
from highbohn_sim.commands.shared.reporting.buildings import (
    RANK_LABELS,
    grid_of,
    panels_of,
    purchases_chart,
)
from highbohn_sim.commands.shared.reporting.claims import known, ranked
from highbohn_sim.commands.shared.reporting.headings import fair_share
from highbohn_sim.report.charts import Curve, Curves, Dot, Dots, Grid, Point, Scatter, Tile
from highbohn_sim.report.parts import Part
from highbohn_sim.report.units import GAIN, PERCENT, POINTS

_LEAD_AXIS = "Thalers gained on the other players"


def card_charts(data: Result) -> Iterator[Part]:
    cards = data["cards"]
    able = [card for card in cards if card["has_ability"]]
    if has_limits(data):
        yield limits_chart(data)
        if data["types"][1:]:
            yield types_chart(data["types"])
    if able:
        yield from (value_grid(data), _ranking(able, not has_limits(data)), _over_time(able))
    yield from (_purchases(data), purchases_chart(cards), _against_owners(data))
    if data["third_field"]:
        yield _third_field(data["third_field"])


def short_verdict(verdict: str) -> str:
    """Only a bad one is worth its room in a tile."""
    return "beaten" if verdict == BEATEN else verdict if verdict in BAD else ""


def _value_tile(card: Card, with_verdict: bool) -> Tile:
    granted, verdict = grant_value(card), short_verdict(card["verdict"]) if with_verdict else ""
    if not card["has_ability"] or granted is None:
        return Tile(None, ["", "no data" if card["has_ability"] else "no ability", verdict])
    cell = GAIN.cell(granted)
    return Tile(granted["value"], [cell.text, cell.radius, verdict])


def value_grid(data: Result) -> Grid:
    """It shows verdicts only where they rest on these values."""
    is_judged = not has_limits(data)
    beaten = " Beaten means that a cheaper card of the type is worth more." if is_judged else ""
    return Grid(
        name="value-grid",
        title="What each ability is worth",
        note="The gift value in mid-game, with its 95% interval: what a player gains on the others "
        f"when handed the card.{beaten}",
        **grid_of(data["cards"], lambda card: _value_tile(card, is_judged)),
        unit=GAIN,
        axis=_LEAD_AXIS,
        is_main=is_judged,
    )


def _ranking(cards: list[Card], is_judged: bool) -> Dots:
    how = " A verdict compares cards of the same price." if is_judged else ""
    return Dots(
        name="value-ranking",
        title="The abilities, from best to worst",
        note=f"The gift value in mid-game.{how} Bars are 95% intervals.",
        rows=[
            Dot(card["card"], grant_value(card), card["verdict"] if is_judged else "")
            for card in ranked(cards, grant_value)
        ],
        unit=GAIN,
        axis=_LEAD_AXIS,
        level=(0.0, "worthless"),
        kinds=KINDS,
    )


def _purchases(data: Result) -> Dots:
    purchases = [Dot(name, purchase_value(item)) for name, item in items_of(data).items()]
    return Dots(
        name="purchase-ranking",
        title="Was buying it right?",
        note="The purchase value: what buyers gained, next to being refused the card and "
        "spending their thalers otherwise. Bars are 95% intervals.",
        rows=ranked(purchases, lambda dot: dot.estimate),
        unit=GAIN,
        axis=_LEAD_AXIS,
        level=(0.0, "no gain"),
        is_main=True,
    )


def _over_time(cards: list[Card]) -> Curves:
    def curve(label: str, card: Card) -> Curve:
        return Curve(label, [(sixth + 0.5, y) for sixth, y in enumerate(card["gift_by_sixth"])])

    return Curves(
        name="value-over-time",
        title="What an ability is worth as the game goes on",
        note="The gift value in thalers, for each sixth of the game. Bands are 95% intervals.",
        panels=panels_of(cards, curve, GAIN),
        axis="When the player gets the card",
        ticks={0: "start", 3: "halfway", 6: "end"},
        labels=RANK_LABELS,
    )


def _third_field(field: ThirdField) -> Dots:
    return Dots(
        name="third-field",
        title="What the third field is worth",
        note=f"As a gift. Its price of {field['price']} does not come back in the score. "
        "Bars are 95% intervals.",
        rows=[Dot(stage.capitalize(), grant_value(field, stage)) for stage in STAGES],
        unit=GAIN,
        axis=_LEAD_AXIS,
        level=(field["price"], "its price"),
    )


def _against_owners(data: Result) -> Scatter:
    misleading = {row["card"] for row in data["misleading"]}
    return Scatter(
        name="value-against-owners",
        title="Owners' wins against measured value",
        note="Upwards: how often a card's owners win. Across: how much of that the purchase "
        "caused. Diamonds mislead most. Crosses are 95% intervals.",
        points=[
            Point(
                card["card"],
                known(card["purchase"]["win_share"]),
                owners,
                card["card"] in misleading,
            )
            for card in often_bought(data["cards"])
            if (owners := card["win_share_when_owned"])
        ],
        units=(POINTS, PERCENT),
        axis="Win share gained by buying it, in points",
        level=fair_share(data),
        diagonal="if the card were the whole cause",
    )
