"""A one-page buying guide for players, from a study's balance steps."""

from collections.abc import Iterator

from highbohn_sim.analysis.cards.balance import Result, ThirdField
from highbohn_sim.analysis.cards.balance import report as say
from highbohn_sim.analysis.cards.balance.guide_report import CAUTION, TITLE, guide_page, kept
from highbohn_sim.analysis.cards.balance.report import pair_finding
from highbohn_sim.analysis.cards.results import STAGES, Card
from highbohn_sim.analysis.cards.sections import grant_value, names_of, often_bought, purchase_value
from highbohn_sim.analysis.sections.buildings import RANK_LABELS, by_type
from highbohn_sim.analysis.sections.claims import NOTABLE_GAIN, above, below, known, ranked
from highbohn_sim.analysis.study.settings import Balance, cards_of, usual_of
from highbohn_sim.report.parts import Column, DataTable, Finding, Guide
from highbohn_sim.report.words import GAIN, MEAN, MISSING
from highbohn_sim.words import agreeing, listed

GOOD_BUY = 0.5  # thalers


def guide_of(settings: list[Balance]) -> Guide | None:
    """That of one setting, the nearest to a usual game, with tables across them all."""
    with_cards = [setting for setting in settings if setting.data["cards"]]
    if not with_cards:
        return None
    usual = usual_of(with_cards)
    data, abilities = usual.data, _abilities(usual, with_cards)
    if "guide" not in data:
        return _unplayed_guide(usual, [abilities, *([_by_setting(settings)] * bool(settings[1:]))])
    if not data["guide"]:  # the run was stopped
        return None
    others = [setting for setting in settings if setting is not usual]
    cards = (card for setting in others for card in setting.data["cards"])
    return guide_page(data, data["guide"], [abilities, _tips_elsewhere(others)], cards)


def _tips_elsewhere(settings: list[Balance]) -> DataTable:
    rows = [
        [setting.label, tip["tip"], GAIN.phrase(tip["gain"])]
        for setting in settings
        if (guide := setting.data.get("guide"))
        for tip in ranked(kept(guide), lambda tip: tip["gain"])[:1]
    ]
    return DataTable.of_values("At other tables", ["Game", "Best tip", "Gain"], rows)


def _unplayed_guide(usual: Balance, tables: list[DataTable]) -> Guide:
    """For a run of 0.1.0, which played no tips."""
    return Guide(
        TITLE,
        f"For {usual.label}, unless it says otherwise. This run did not try its advice out, and "
        "following it may do harm. A building's price comes back in the score, so what counts is "
        "what it gains you on the other players, in thalers.",
        remarks(usual.data) or [Finding("These games are too few for any advice.")],
        [table for table in tables if table.rows],
        f"Measured in simulated games, with the strategy {usual.data['strategy']} in every seat. "
        f"{CAUTION}",
    )


def remarks(data: Result) -> list[Finding]:
    """What a step's figures say about buying, the weightiest first."""
    field, pairs = data["third_field"], data["pairs"]
    return [
        *say.buying_advice(data["cards"]),
        *_plain_cards(data["cards"]),
        *say.timing(data["cards"], data["tolerance"]),
        *(say.third_field(field, say.third_field_tip(data)) if field else ()),
        *([pair_finding(pairs)] if pairs and any(p["confirmed"] for p in pairs["best"]) else ()),
    ]


def _plain_cards(cards: list[Card]) -> Iterator[Finding]:
    plain = often_bought(card for card in cards if not card["has_ability"])
    if worthwhile := above(plain, purchase_value, 0.0):
        values = [known(purchase_value(card)).value for card in worthwhile]
        yield Finding(
            "A card without an ability can be worth buying too.",
            f"{len(values)} of the {len(plain)} clearly gained their buyers something, "
            f"up to {GAIN.phrase(max(values))} for {worthwhile[0]['card']}.",
        )


def _abilities(usual: Balance, settings: list[Balance]) -> DataTable:
    """A type that the usual setting lacks comes from another with as many players."""
    rows: dict[str, tuple[str, dict[int, Card]]] = {}
    shown: list[Card] = []
    for setting in [usual, *(s for s in settings if s.data["players"] == usual.data["players"])]:
        able = [card for card in setting.data["cards"] if card["has_ability"]]
        for name, ranks in by_type(able).items():
            if name not in rows:
                label = name if setting is usual else f"{name} ({setting.rules})"
                rows[name] = label, ranks
                shown += ranks.values()
    used = sorted({card["rank"] for card in shown})
    grants = [grant for card in shown for stage in STAGES if (grant := grant_value(card, stage))]
    widest = max((grant.high - grant.value for grant in grants), default=0.0)
    return DataTable.of_values(
        "What an ability gains you: early / mid-game / late",
        ["Building", *(RANK_LABELS[rank - 1] for rank in used)],
        (
            [label, *(_course(ranks[rank]) if rank in ranks else None for rank in used)]
            for label, ranks in rows.values()
        ),
        note="As if you were handed the card, so the wait for a dear one is not counted. "
        f"Every 95% interval is within ±{widest + 0.05:.1f} thalers.",
    )


def _course(card: Card) -> str:
    grants = (grant_value(card, stage) for stage in STAGES)
    return " / ".join(MEAN.number(grant.value) if grant else MISSING for grant in grants)


def _by_setting(settings: list[Balance]) -> DataTable:
    def best_buys(setting: Balance) -> list[str]:
        return [card["card"] for card in say.best_buys(setting.data["cards"])[:3]]

    columns: list[Column[Balance]] = [
        Column("Game", lambda setting: setting.label),
        Column("Purchases that gained most", best_buys),
        Column("Third field pays", lambda setting: _third_field(setting.data["third_field"])),
    ]
    return DataTable("At other tables", settings, columns)


def _third_field(field: ThirdField | None) -> str | None:
    if field is None:
        return None
    pays = {stage: say.third_field_pays(field, stage) for stage in STAGES}
    if stages := [stage for stage in STAGES if pays[stage]]:
        return listed(stages).replace("middle", "mid-game")
    return "no" if pays["early"] is False else "unclear"


def shared_advice(settings: list[Balance]) -> Iterator[Finding]:
    """What holds in every setting that has the card."""
    sampled = [often_bought(setting.data["cards"]) for setting in settings]
    good = [card for cards in sampled for card in above(cards, purchase_value, GOOD_BUY)]
    poor = [card for cards in sampled for card in below(cards, purchase_value, -NOTABLE_GAIN)]
    rows = cards_of(settings)
    if best := _worst_cases(rows, good):
        yield Finding(
            f"{names_of(best[:4])} {agreeing(len(best), 'is', 'are')} worth buying at every "
            "table measured.",
            "Even where each does worst, buyers gain this many thalers on the other players: "
            f"{say.with_values(best[:4], purchase_value)}.",
        )
    if worst := _worst_cases(rows, poor):
        yield Finding(f"Buying {names_of(worst)} was a mistake at every table measured.")
    fields = [field for setting in settings if (field := setting.data["third_field"])]
    if pays := sum(bool(say.third_field_pays(field, "early")) for field in fields):
        later = sum(bool(say.third_field_pays(field, "middle")) for field in fields)
        detail = f"In mid-game it clearly does so in {later or 'none'} of them."
        tips = [tip for setting in settings if (tip := say.third_field_tip(setting.data))]
        if harmed := sum(tip["outcome"] == "harmful" for tip in tips):
            detail += f" That is as a gift: buying it as soon as one can did harm in {harmed}."
        yield Finding(
            f"Early on, the third field earns its price in {pays} of {len(fields)} settings.",
            detail,
        )


def _worst_cases(rows: dict[str, list[Card | None]], chosen: list[Card]) -> list[Card]:
    """Of each card that was chosen in all its settings, the row with the lowest purchase value."""
    ids = {id(card) for card in chosen}
    present = ([card for card in row if card] for row in rows.values())
    always = (row for row in present if all(id(card) in ids for card in row))
    return ranked((ranked(row, purchase_value)[-1] for row in always), purchase_value)
