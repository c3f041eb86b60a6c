"""A one-page buying guide for players, from a study's balance steps."""

from collections.abc import Iterator

from highbohn_sim.commands.balance.experiments import STAGES
from highbohn_sim.commands.content import card_findings as say
from highbohn_sim.commands.content.buildings import RANK_LABELS, by_type
from highbohn_sim.commands.content.card_findings import PURCHASE
from highbohn_sim.commands.content.claims import NOTABLE_GAIN, above, below, ranked, well_sampled
from highbohn_sim.commands.content.pairs import pair_finding
from highbohn_sim.commands.content.settings import Setting, across, usual_of
from highbohn_sim.report.parts import Column, Data, DataTable, Finding, Guide, dig
from highbohn_sim.report.units import GAIN, MEAN, MISSING
from highbohn_sim.report.words import agreeing, listed

GOOD_BUY = 0.5  # thalers


def guide_of(settings: list[Setting]) -> Guide:
    """Its figures are those of one setting, the nearest to a usual game."""
    with_cards = [setting for setting in settings if setting.data["cards"]]
    usual = usual_of(with_cards)
    data = usual.data
    advice = [
        *say.buying_advice(data["cards"]),
        *_plain_cards(data["cards"]),
        *say.timing(data["cards"], data["tolerance"]),
        *(say.third_field(data["third_field"]) if data["third_field"] else ()),
        *([pair_finding(data["pairs"])] if any(p["confirmed"] for p in _pairs(data)) else ()),
    ]
    tables = [_abilities(usual, with_cards), *([_by_setting(settings)] if settings[1:] else ())]
    return Guide(
        "Buying guide",
        f"For {usual.label}, unless it says otherwise. A building's price comes back in the "
        "score, so what counts is what it gains you on the other players, in thalers.",
        advice or [Finding("These games are too few for any advice.")],
        [table for table in tables if table.rows],
        f"Measured in simulated games, with the strategy {data['strategy']} in every seat. "
        "People trade and plan differently, so take small differences lightly.",
    )


def _pairs(data: Data) -> list[Data]:
    return list(dig(data, "pairs.best") or [])


def _plain_cards(cards: list[Data]) -> Iterator[Finding]:
    plain = well_sampled((card for card in cards if not card["has_ability"]), "purchase")
    if worthwhile := above(plain, PURCHASE, 0.0):
        values = [dig(card, PURCHASE)["value"] for card in worthwhile]
        yield Finding(
            "A card without an ability can be worth buying too.",
            f"{len(values)} of the {len(plain)} clearly gained their buyers something, "
            f"up to {GAIN.phrase(max(values))} for {worthwhile[0]['card']}.",
        )


def _abilities(usual: Setting, settings: list[Setting]) -> DataTable:
    """A type that the usual setting lacks comes from another with as many players."""
    rows: dict[str, Data] = {}
    shown: list[Data] = []
    for setting in [usual, *(s for s in settings if s.data["players"] == usual.data["players"])]:
        able = [card for card in setting.data["cards"] if card["has_ability"]]
        for name, ranks in by_type(able).items():
            if name not in rows:
                label = name if setting is usual else f"{name} ({setting.rules})"
                rows[name] = {"type": label} | {str(r): _course(c) for r, c in ranks.items()}
                shown += ranks.values()
    columns = [
        Column(label, str(rank))
        for rank, label in enumerate(RANK_LABELS, 1)
        if any(card["rank"] == rank for card in shown)
    ]
    gifts = [gift for card in shown for stage in STAGES if (gift := card["gift"][stage]["margin"])]
    widest = max((gift["high"] - gift["value"] for gift in gifts), default=0.0)
    return DataTable(
        "What an ability gains you: early / mid-game / late",
        list(rows.values()),
        [Column("Building", "type"), *columns],
        "As if you were handed the card, so the wait for a dear one is not counted. "
        f"Every 95% interval is within ±{widest + 0.05:.1f} thalers.",
    )


def _course(card: Data) -> str:
    gifts = (card["gift"][stage]["margin"] for stage in STAGES)
    return " / ".join(MEAN.number(gift["value"]) if gift else MISSING for gift in gifts)


def _by_setting(settings: list[Setting]) -> DataTable:
    rows = [
        {
            "setting": setting.label,
            "best": [card["card"] for card in say.best_buys(setting.data["cards"])[:3]],
            "third": _third_field(setting.data["third_field"]),
        }
        for setting in settings
    ]
    columns = (
        Column("Game", "setting"),
        Column("Purchases that gained most", "best"),
        Column("Third field pays", "third"),
    )
    return DataTable("At other tables", rows, columns)


def _third_field(field: Data | None) -> str | None:
    if field is None:
        return None
    pays = {stage: say.third_field_pays(field, stage) for stage in STAGES}
    if stages := [stage for stage in STAGES if pays[stage]]:
        return listed(stages).replace("middle", "mid-game")
    return "no" if pays["early"] is False else "unclear"


def shared_advice(settings: list[Setting]) -> Iterator[Finding]:
    """What holds in every setting that has the card."""
    sampled = [well_sampled(setting.data["cards"], "purchase") for setting in settings]
    good = [card for cards in sampled for card in above(cards, PURCHASE, GOOD_BUY)]
    poor = [card for cards in sampled for card in below(cards, PURCHASE, -NOTABLE_GAIN)]
    rows = across(settings, "cards", "card")
    if best := _worst_cases(rows, good):
        yield Finding(
            f"{say.names_of(best[:4])} {agreeing(len(best), 'is', 'are')} worth buying at every "
            "table measured.",
            "Even where each does worst, buyers gain this many thalers on the other players: "
            f"{say.with_values(best[:4], PURCHASE)}.",
        )
    if worst := _worst_cases(rows, poor):
        yield Finding(f"Buying {say.names_of(worst)} was a mistake at every table measured.")
    fields = [field for setting in settings if (field := setting.data["third_field"])]
    if pays := sum(bool(say.third_field_pays(field, "early")) for field in fields):
        later = sum(bool(say.third_field_pays(field, "middle")) for field in fields)
        yield Finding(
            f"Early on, the third field earns its price in {pays} of {len(fields)} settings.",
            f"In mid-game it clearly does so in {later or 'none'} of them.",
        )


def _worst_cases(rows: dict[str, list[Data | None]], chosen: list[Data]) -> list[Data]:
    """Of each card that was chosen in all its settings, the row with the lowest purchase value."""
    ids = {id(card) for card in chosen}
    present = ([card for card in row if card] for row in rows.values())
    always = (row for row in present if all(id(card) in ids for card in row))
    return ranked((ranked(row, PURCHASE)[-1] for row in always), PURCHASE)
