"""What was edited, whether it held on fresh deals, and what could not be mended."""

from collections.abc import Iterator
from typing import Literal

from highbohn_sim.analysis.cards import sections
from highbohn_sim.analysis.cards.rebalance import Alternative, Check, Result
from highbohn_sim.analysis.cards.verdicts import BAD, FAIR
from highbohn_sim.analysis.sections.health import health_rows, seat_finding
from highbohn_sim.report.parts import Column, CsvRows, DataTable, Finding, Part, named, without
from highbohn_sim.report.words import GAIN, MEAN, PERCENT
from highbohn_sim.words import counted, listed

MOST_PROBLEMS = 12
_SIDES: tuple[Literal["before", "after"], ...] = "before", "after"
MEANINGS = sections.MEANINGS | {
    "Confirmed": "On deals that the search never saw, every card that could be edited is fair, so "
    "are the seats if they could be, nothing else was broken, and the game's length, trades and "
    "mean score stayed within --max-drift."
}


def title(data: Result) -> str:
    return "The rebalanced edition"


def _checks(data: Result) -> list[Check]:
    return [data, *filter(None, [data["confirmation"]])]


def tables(data: Result) -> CsvRows:
    for key, before, after in map(sections.written, data["edits"]):
        yield "edits", {"key": key, "before": before, "after": after}
    for mend in data["alternatives"]:
        yield "alternatives", {**mend, "edits": _in_words(mend)}
    yield from named("problems", data["problems"])
    for check in _checks(data):
        for which in _SIDES:
            side = check[which]
            labels = {"strategy": check["strategy"], "edition": which}
            yield from (
                ("cards", {**labels, **without(card, "by_member")}) for card in side["cards"]
            )
            yield from health_rows(side, **labels)


def parts(data: Result) -> Iterator[Part]:
    yield from outcome(data)
    yield from sections.quick_look(data, data["strategy"])
    edits, note = map(sections.written, data["edits"]), "The keys are those that --set takes."
    yield DataTable.of_values("The edits", ["Key", "Before", "After"], edits, note=note)
    yield _alternatives_table(data)
    for check in _checks(data):
        is_first, player = check is data, check["strategy"]
        before, after = check["before"], check["after"]
        where = "" if is_first else f" with {player}"
        comparison = sections.Comparison(
            before, after, data["limits"], player, where, "" if is_first else "second-"
        )
        if data["edits"] and not data["partial"]:
            yield from comparison.card_findings()
            if is_first and "seats" in data["levers"] and "seats" not in data["unsolved"]:
                yield seat_finding(data, after["seats"], after["health"]["seat_tolerance"])
        yield from (comparison.card_chart(), comparison.seat_chart())
        yield from comparison.card_tables()
        yield sections.health_table(
            [before, after], ["Before", "After"], f"{player} plays every seat.", where
        )


def _alternatives_table(data: Result) -> DataTable:
    columns: list[Column[Alternative]] = [
        Column("Card", lambda row: row["card"]),
        Column("Mend", _in_words),
        Column("Stake", lambda row: row["stake"], GAIN),
        Column("Reach", lambda row: row["reach"], PERCENT),
        Column("Acts, times a game", lambda row: row["uses"], MEAN),
    ]
    note = "The figures are the search's own, and only the edition is confirmed on fresh deals."
    return DataTable("Ways to mend each card", data["alternatives"], columns, note)


def _in_words(mend: Alternative) -> str:
    edits = map(sections.written, mend["edits"])
    return listed(f"{key.rpartition('.')[2]} {old} to {new}" for key, old, new in edits)


def outcome(data: Result) -> Iterator[Finding]:
    edits, players = counted(len(data["edits"]), "edit"), listed(map(_player, _checks(data)))
    if data["partial"]:
        yield Finding(f"The search has made {edits} so far.", "Nothing is confirmed yet.")
        return
    measured = f"{'Confirmed' if data['confirmed'] else 'Measured'} on fresh deals by {players}."
    if data["edits"]:
        yield Finding(f"The edition has {edits}{_mended(data)}.", measured)
    else:
        headline = "Nothing needs to change." if data["confirmed"] else "Nothing was changed."
        yield Finding(headline, measured)
    for check in _checks(data):
        player = check["strategy"]
        if own := [each["problem"] for each in data["problems"] if each["strategy"] == player]:
            shown = own if len(own) <= MOST_PROBLEMS else [*own[:MOST_PROBLEMS], "and more"]
            yield Finding(f"Not everything is mended for {player}:", f"{'; '.join(shown)}.")
    if data["problems"] and (bounds := _bounds(data)):
        yield Finding(f"The search was held to {listed(bounds)}.")


def _bounds(data: Result) -> list[str]:
    options = data["options"]
    bounds = [f"--lever {','.join(data['levers'])}"] if options["levers"] else []
    return bounds + [
        f"--{name.replace('_', '-')} {options[name]}"
        for name in ("max_edits", "games")
        if options[name] is not None
    ]


def _player(check: Check) -> str:
    games = check["training_games"]
    kept = ", but left as it was where that made it worse" * check["kept_start"]
    trained = f" (trained for {counted(games, 'game')} on each edition{kept})" if games else ""
    return check["strategy"] + trained


def _mended(data: Result) -> str:
    old, new = ({card["card"]: card["verdict"] for card in data[side]["cards"]} for side in _SIDES)
    faulty = [name for name in data["editable"] if old[name] in BAD]
    mended = sum(new[name] == FAIR for name in faulty)
    return f", and mends {mended} of {counted(len(faulty), 'faulty card')}" if faulty else ""
