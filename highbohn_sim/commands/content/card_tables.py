"""The tables of the cards' values."""

from collections.abc import Iterator

from highbohn_sim.commands.balance.experiments import STAGES
from highbohn_sim.commands.balance.verdicts import BAD, BEATEN
from highbohn_sim.commands.content.buildings import DESCRIPTIVE, with_uses
from highbohn_sim.commands.content.card_findings import GIFT, PURCHASE
from highbohn_sim.report.parts import Column, Data, DataTable
from highbohn_sim.report.units import COUNT, FINE_MEAN, GAIN, PERCENT, POINTS, THALERS
from highbohn_sim.report.words import listed

_CARD = Column("Card", "card")
_VALUES = (
    ("Ability", "ability"),
    ("Purchase", "purchase"),
    *((f"{stage.capitalize()} gift", f"gift.{stage}") for stage in STAGES),
)
_SUMMARY = (
    _CARD,
    Column("Gift in mid-game", GIFT, GAIN),
    Column("Purchase", PURCHASE, GAIN),
    Column("Purchase, win points", "purchase.win_share", POINTS),
    Column("Verdict", "verdict"),
    Column("Ability", "text", is_main=False),
)
_FIXES = (
    _CARD,
    Column("Verdict", "verdict"),
    Column("Purchase", PURCHASE, GAIN),
    Column("Try", "try", is_command=True),
)
_USE = (
    _CARD,
    Column("Affordable in", "afford_rate", PERCENT),
    Column("Bought in", "buy_rate", PERCENT),
    Column("Owner's uses", "uses", FINE_MEAN),
    Column("Ability value", "ability.margin", GAIN),
    Column("Owners' win share", "win_share_when_owned", PERCENT, is_main=False),
    Column("Owners' score", "score_when_owned", THALERS, is_main=False),
)
_TIMING = (
    _CARD,
    *(Column(stage.capitalize(), f"gift.{stage}.margin", GAIN) for stage in STAGES),
    Column("Too late from", "too_late"),
)
_MISLEADING = (
    _CARD,
    Column("Owners' edge", "owners_edge", POINTS),
    Column("Caused by buying it", "purchase_win_share", POINTS),
)


def tables(data: Data) -> Iterator[DataTable]:
    cards = [_with_rivals(card) for card in data["cards"]]
    field = data["third_field"]
    third = [field | {"card": "Third field", "has_ability": True}] if field else []
    items, in_thalers = cards + third, "In thalers gained on the other players"
    note = f"{in_thalers}, when {data['strategy']} plays every seat."
    yield DataTable("What each card is worth", items, _SUMMARY, note)
    note = "A price one thaler higher or lower is the smallest change that might mend a card."
    yield DataTable("What to try", [card for card in cards if card["is_bad"]], _FIXES, note)
    note = f"{in_thalers}. It is too late once that is clearly under {data['tolerance']:g}."
    able = [item for item in items if item["has_ability"]]
    yield DataTable("Gift value as the game goes on", able, _TIMING, note)
    note = "The ability value is what the card's text earned those who bought it, in thalers."
    yield DataTable("How each card is used", with_uses(cards), _USE, note)
    note = f"In points of win share, over a fair share. {DESCRIPTIVE}"
    yield DataTable("Where owners' wins mislead most", data["misleading"], _MISLEADING, note)
    yield from _details(items, data["variance_saved"])


def _with_rivals(card: Data) -> Data:
    verdict = card["verdict"]
    named = f"beaten by {listed(card['beaten_by'])}" if verdict == BEATEN else verdict
    return card | {"verdict": named, "is_bad": verdict in BAD}


def _details(items: list[Data], variance_saved: float | None) -> Iterator[DataTable]:
    for title, key, unit in (
        ("Values in win share, in points", "win_share", POINTS),
        ("Values in the player's own score, in thalers", "score", GAIN),
    ):
        columns = [Column(name, f"{path}.{key}", unit) for name, path in _VALUES]
        yield DataTable(title, items, [_CARD, *columns], is_main=False)
    columns = [
        *(Column(s.capitalize(), f"by_stage.{s}.purchase.margin", GAIN) for s in STAGES),
        Column("Last round", "last_round.purchase.margin", GAIN),
        Column("Purchases in play", "purchase.samples", COUNT),
    ]
    note = "In thalers gained on the other players. The last round follows the last turn."
    if variance_saved is not None:
        note += (
            f" Pairing the copies saved {PERCENT.number(variance_saved)} of the gifts' variance."
        )
    yield DataTable("Purchase value by when it was bought", items, [_CARD, *columns], note, False)
