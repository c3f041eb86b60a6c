"""Verdicts as a reader meets them: in a sentence, in a row of a table, and on each card's sheet."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from highbohn_sim.analysis.cards import Judged, Judgement, StatedLimits
from highbohn_sim.analysis.cards.verdicts import (
    BEATEN,
    FAIR,
    OUT_OF_REACH,
    STRONG,
    UNCLEAR,
    WEAK,
    gain_of,
    stake_of,
    text_of,
)
from highbohn_sim.analysis.sections.claims import ranked
from highbohn_sim.report.charts import Chart, Curve, Curves, Dot, Dots, Panel
from highbohn_sim.report.parts import Block, CardSheet, Column, CsvRows, DataTable, Finding
from highbohn_sim.report.words import FINE_MEAN, GAIN, PERCENT, WHOLE_PERCENT
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.words import listed

KINDS = STRONG, FAIR, WEAK, BEATEN, OUT_OF_REACH, UNCLEAR  # in the order of the charts' looks
ORDER = STRONG, WEAK, BEATEN, OUT_OF_REACH, UNCLEAR, FAIR
TERMS = (
    "Stake is the thalers that ride on who gets the card in a game, gain what buying it brings, "
    "and ability what its ability earns its owner."
)
Card = Any  # a judgement with the card's text and price, from any command


class Judging(NamedTuple):
    """Some cards, as one player judged them under one set of rules."""

    rules: str
    players: int
    player: str
    limits: StatedLimits | None
    cards: Sequence[Card]
    when: str = ""  # "before" or "after", for one of two editions

    @property
    def label(self) -> str:
        return f"{self.rules}, {self.players} players, {self.player}"


def ability_of(card: Card) -> Estimate | None:
    return text_of(card) if card["has_ability"] else None


def verdict_of(card: Judged) -> str:
    verdict = card["verdict"]
    verdict = f"beaten by {listed(card['beaten_by'])}" if verdict == BEATEN else verdict
    verdict = "undecided" if verdict == UNCLEAR else verdict
    return f"{verdict}, borderline" if card["borderline"] else verdict


def in_order(cards: Sequence[Card]) -> list[Card]:
    """The faulty ones first, and of each verdict, those with most at stake."""
    return sorted(ranked(cards, stake_of), key=lambda card: ORDER.index(card["verdict"]))


def reason_of(card: Judgement, limits: StatedLimits | None) -> str:
    """The test that it failed, or else the one that matters most."""
    reason, when = card["reason"], " at the first chance" if card["seldom_bought"] else ""
    if not limits or card["verdict"] == UNCLEAR:
        return "The run ended before it could be judged." if limits else ""
    if reason == "reach":
        reach, least = PERCENT.phrase(card["reach"]), PERCENT.tick(limits["min_reach"])
        return f"Someone can buy it in only {reach} of games, and the limit is {least}."
    if reason == "cheaper card":
        return "It costs more, and is clearly worth less as a gift in mid-game."
    if reason in ("stake", "stake at a chance", None):
        rides = "would ride" if reason == "stake at a chance" else "ride"
        stake = GAIN.unsigned.phrase(stake_of(card))
        return f"In a game, {stake} {rides} on who gets it. The limit is {limits['max_stake']:g}."
    if reason in ("text", "text at a chance"):
        text = f"Its ability earns its owner {GAIN.unsigned.phrase(text_of(card))}{when}"
        return f"{text}, and should earn {limits['min_text']:g}."
    when = {"last round": " in the last round", "gain": ""}.get(reason or "", when)
    gains = f"Buying it{when} gains {GAIN.unsigned.phrase(gain_of(card))}"
    if reason == "pick rate":
        return f"Hardly anyone wants it. {gains}, and should gain {limits['min_text']:g}."
    return f"{gains}, and the limit is {limits['max_gain']:g}."


def verdict_finding(card: Judgement, limits: StatedLimits | None) -> Finding:
    remarks = {
        "That is so near a limit that either verdict is right.": card["borderline"]
        and not card["depends_on_style"],
        "The experts disagree, so it depends on the style of play.": card["depends_on_style"],
        f"This is for an owner who {card['habit']}, which clearly pays.": card["habit"],
        "The player hardly ever buys it, though that would pay.": card["misplayed"],
    }
    details = [reason_of(card, limits), *filter(remarks.get, remarks)]
    return Finding(f"{card['card']} is {verdict_of(card)}.", " ".join(details))


def verdict_rows(judgings: Sequence[Judging]) -> CsvRows:
    """The short table for designers."""
    for judging in judgings:
        where = {"rules": judging.rules, "players": judging.players, "player": judging.player}
        for card in judging.cards:
            row = {key: card[key] for key in ("card", "name", "price", "text", "verdict")}
            figures = stake_of(card), gain_of(card), ability_of(card), card["reach"]
            row |= {"borderline": card["borderline"], "why": reason_of(card, judging.limits)}
            for key, figure in zip(("stake", "gain", "ability", "reach"), figures, strict=True):
                row[f"mean_{key}"] = figure and round(figure.value, 2)
            yield "verdicts", where | row


def verdicts_table(judging: Judging) -> DataTable:
    columns: list[Column[Card]] = [
        Column("Card", lambda card: card["card"] + " *" * card["seldom_bought"]),
        Column("Stake", stake_of, GAIN),
        Column("Gain", gain_of, GAIN),
        Column("Ability", ability_of, GAIN),
        Column("Verdict", verdict_of),
        Column("Games with a chance to buy it", lambda card: card["reach"], PERCENT, False),
        Column("What it does", lambda card: card["text"], is_main=False),
    ]
    seldom = any(card["seldom_bought"] for card in judging.cards)
    note = TERMS + " * Seldom bought, so measured at the first chance." * seldom
    return DataTable.of(f"The verdicts: {judging.label}", in_order(judging.cards), columns, note)


def stakes_chart(
    name: str, title: str, rows: Sequence[tuple[str, Card]], limits: StatedLimits | None
) -> Dots:
    """Each row is a label and a card."""
    return Dots(
        name=name,
        title=title,
        note="A card with more at stake than the limit is too strong. The marks give the verdicts.",
        rows=[Dot(label, stake_of(card), card["verdict"]) for label, card in rows],
        unit=FINE_MEAN,
        axis="Thalers that ride on who gets it",
        level=(limits["max_stake"], "limit") if limits else (0, ""),
        wrong_side=1 if limits else 0,
        kinds=KINDS,
    )


def card_sheets(shown: Sequence[Judging], every: Sequence[Judging]) -> Iterator[CardSheet]:
    """The last of those `shown` gives the verdicts, and any before it are drawn beside it."""
    lead = shown[-1]
    for card in lead.cards:
        name, verdict = card["card"], card["verdict"]
        blocks: list[Block] = [verdict_finding(card, lead.limits)]
        if card.get("try"):
            blocks.append(Finding("A first guess at a mend:", command=card["try"]))
        if card.get("mend"):
            blocks.append(Finding("To search for the smallest mend:", command=card["mend"]))
        charts = [*_against_limits(_with_card(shown, name)), _worth_over_time(card)]
        blocks += [chart for chart in charts if chart.has_data]
        columns: list[Column[tuple[Judging, Card]]] = [
            Column("Rules", lambda row: row[0].rules),
            Column("Players", lambda row: row[0].players),
            Column("Judge", lambda row: row[0].player),
            Column("Verdict", lambda row: verdict_of(row[1])),
            Column("Stake", lambda row: stake_of(row[1]), FINE_MEAN),
        ]
        blocks.append(DataTable.of("Each of its verdicts", _with_card(every, name), columns))
        word = {BEATEN: "beaten", UNCLEAR: "undecided"}.get(verdict, verdict)
        look, word = KINDS.index(verdict), word + ", borderline" * card["borderline"]
        yield CardSheet(name, name, card["price"], card["text"], word, look, blocks)


def _with_card(judgings: Sequence[Judging], name: str) -> list[tuple[Judging, Card]]:
    return [(each, card) for each in judgings for card in each.cards if card["card"] == name]


def _against_limits(found: Sequence[tuple[Judging, Card]]) -> Iterator[Chart]:
    lead, card = found[-1]
    if not (limits := lead.limits):
        return
    when = " It is seldom bought, so this is at the first chance." * card["seldom_bought"]
    gauges = [
        ("Stake", "The thalers that ride on who gets it in a game.", stake_of, "stake", 1),
        ("Gain", f"The thalers that buying it brings.{when}", gain_of, "", 1),
        ("Ability", f"The thalers that its ability earns its owner.{when}", ability_of, "text", -1),
        ("Reach", "The games in which someone can buy it.", lambda c: c["reach"], "", -1),
    ]
    levels = limits["max_stake"], limits["max_gain"], limits["min_text"], limits["min_reach"]
    for (title, note, read, key, side), limit in zip(gauges, levels, strict=True):
        rows = [Dot(each.when or each.player, read(own)) for each, own in found]
        members = enumerate(card["by_member"] if key and card["by_member"][1:] else (), 1)
        unit = WHOLE_PERCENT if title == "Reach" else FINE_MEAN
        yield Dots(
            title=f"{title} should be at {'most' if side > 0 else 'least'} {unit.tick(limit)}",
            note=note,
            rows=rows + [Dot(f"expert {number}", each[key]) for number, each in members],
            unit=unit,
            level=(limit, ""),
            wrong_side=side,
        )


def gift_curve(card: Card, label: str = "") -> Curve:
    sixths = enumerate(card.get("gift_by_sixth", []) if card["has_ability"] else [])
    return Curve(label, [(sixth + 0.5, gift) for sixth, gift in sixths])


def gifts_chart(name: str, panels: Sequence[Panel]) -> Curves:
    return Curves(
        name=name,
        title="What the ability is worth as the game goes on",
        note="The thalers that it earns a player who is handed the card for free.",
        panels=panels,
        axis="When the player gets the card",
        ticks={0: "start", 3: "halfway", 6: "end"},
    )


def _worth_over_time(card: Card) -> Curves:
    return gifts_chart("", [Panel("", [gift_curve(card)], GAIN)])
