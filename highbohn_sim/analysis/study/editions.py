"""A `whatif` step that sets one rule set against another, as an edition in a study's overview."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import cast

from highbohn_sim.analysis.cards.editions import Comparison, figure
from highbohn_sim.analysis.cards.results import JudgedCard, Side
from highbohn_sim.analysis.cards.sections import verdict_of
from highbohn_sim.analysis.cards.verdicts import BAD, FAIR, UNCLEAR
from highbohn_sim.analysis.cards.whatif import Result
from highbohn_sim.analysis.results import Heading
from highbohn_sim.analysis.sections.claims import known
from highbohn_sim.analysis.sections.heading import rules_name
from highbohn_sim.analysis.statistics import TableFigures
from highbohn_sim.report.parts import DataTable, Finding, Part
from highbohn_sim.report.words import WHOLE_PERCENT, opponents
from highbohn_sim.words import agreeing, counted, listed


def is_edition(step: Heading) -> bool:
    if step["command"] != "whatif" or not step["games"]:
        return False
    data = cast(Result, step)
    is_judged = not data["sweep"] and bool(data["variants"][0]["cards"])
    return is_judged and data["rules"]["name"] != data["base"]


def edition_parts(step: Heading, number: int) -> Iterator[Part]:
    data = cast(Result, step)
    variant, name = data["variants"][0], rules_name(data)
    before = _side(data, known(variant["cards"])["before"])
    after = _side(variant, known(variant["cards"])["after"])
    where, prefix = f" in {name}", f"overview-{number:02}-"
    both = Comparison(before, after, known(data["limits"]), data["strategy"], where, prefix)
    trained = ", trained on each edition" if data["training_games"] else ""
    yield Finding(
        f"The edition {name} makes {counted(len(variant['differences']), 'edit')}, and "
        f"{_outcome(after['cards'])}.",
        f"{_seats(before, after, data['table'])} {_left(after['cards'])}The cards are judged with "
        f"{data['strategy']} in every seat{trained}.",
    )
    yield from (replace(both.card_chart(), is_main=False), both.seat_chart())
    yield next(both.card_tables())
    edits = [
        [edit["key"], figure(edit["before"]), figure(edit["after"])]
        for edit in variant["differences"]
    ]
    yield DataTable.of_values(
        f"Every edit{where}", ["Rule", "Before", "After"], edits, None, "", False
    )


def _side(figures: TableFigures, cards: list[JudgedCard]) -> Side:
    game, health = figures["game"], figures["health"]
    return {"cards": cards, "seats": health["seats"], "game": game, "health": health}


def _outcome(cards: Sequence[JudgedCard]) -> str:
    fair = sum(card["verdict"] == FAIR for card in cards)
    if fair == len(cards):
        return "leaves no card out of balance"
    are = agreeing(fair, "is", "are")
    return f"{fair} of its {counted(len(cards), 'card')} {are} shown to be fair"


def _left(cards: Sequence[JudgedCard]) -> str:
    faulty = (card for card in cards if card["verdict"] in BAD)
    faults = listed((f"{card['card']} ({verdict_of(card)})" for card in faulty), 6)
    unclear = sum(card["verdict"] == UNCLEAR for card in cards)
    left = f"At fault: {faults}. " if faults else ""
    return left + (f"The games are too few to judge {counted(unclear, 'card')}. " * bool(unclear))


def _seats(before: Side, after: Side, table: list[str]) -> str:
    def span(side: Side) -> str:
        shares = [seat["win_share"].value for seat in side["seats"] if seat["win_share"]]
        return " to ".join(map(WHOLE_PERCENT.number, (min(shares), max(shares))))

    if not all(seat["win_share"] for side in (before, after) for seat in side["seats"]):
        return ""
    players = opponents(table + table[-1:] * (len(after["seats"]) - len(table)))
    return f"Among {players} players, its seats win {span(after)} of games, not {span(before)}."
