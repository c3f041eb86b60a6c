"""What was edited, whether it held on fresh deals, and what could not be mended."""

from collections.abc import Iterator
from typing import Literal

from highbohn_sim.analysis.cards import editions, sheets
from highbohn_sim.analysis.cards.rebalance import Alternative, Check, Result
from highbohn_sim.analysis.cards.sheets import Judging
from highbohn_sim.analysis.cards.verdicts import BAD, FAIR
from highbohn_sim.analysis.sections.heading import rules_name
from highbohn_sim.analysis.sections.health import health_rows, seat_finding
from highbohn_sim.files.names import flags_for, shell_command
from highbohn_sim.report.parts import (
    Block,
    Column,
    CsvRows,
    DataTable,
    Finding,
    NextStep,
    Part,
    Section,
    named,
    without,
)
from highbohn_sim.report.words import GAIN, MEAN, PERCENT
from highbohn_sim.words import counted, listed

MOST_PROBLEMS = 6
_SIDES: tuple[Literal["before", "after"], ...] = "before", "after"


def title(data: Result) -> str:
    return "The rebalanced edition"


def _checks(data: Result) -> list[Check]:
    return [data, *filter(None, [data["confirmation"]])]


def judge(data: Result) -> str:
    return data["strategy"]


def judgings(data: Result) -> list[Judging]:
    """Before and after, for each player in turn."""
    names = {"before": rules_name(data), "after": "the edition"}
    return [
        Judging(
            names[side],
            data["players"],
            each["strategy"],
            data["limits"],
            each[side]["cards"],
            side,
        )
        for each in _checks(data)
        for side in _SIDES
    ]


def tables(data: Result) -> CsvRows:
    for key, before, after in map(editions.written, data["edits"]):
        yield "edits", {"key": key, "before": before, "after": after}
    for mend in data["alternatives"]:
        yield "alternatives", {**mend, "edits": _in_words(mend)}
    yield from named("problems", data["problems"])
    yield from sheets.verdict_rows(every := judgings(data))
    for each in every:
        labels = {"strategy": each.player, "edition": each.when}
        for card in each.cards:
            yield "cards", {**labels, **without(card, "by_member"), "rules": each.rules}
    for check in _checks(data):
        for side in _SIDES:
            yield from health_rows(check[side], strategy=check["strategy"], edition=side)


def parts(data: Result) -> Iterator[Part]:
    yield from outcome(data)
    edits = map(editions.worded, data["edits"])
    yield DataTable.of_values("The edits", ["Rule", "Before", "After"], edits)
    every, flags = judgings(data), flags_for(data["players"], "edition.toml", ())
    yield NextStep("To play it, in the run's folder", shell_command("play", *flags))
    yield from sheets.card_sheets(every[:2], every)
    yield Section.of("Other ways to mend the cards", [_alternatives_table(data)])
    for number, check in enumerate(_checks(data)):
        before, after, prefix = check["before"], check["after"], "second-" * number
        comparison = editions.Comparison(every[2 * number], every[2 * number + 1])
        blocks: list[Block] = [comparison.chart(f"{prefix}edition")]
        if data["edits"] and not data["partial"]:
            blocks += [*comparison.changed_findings(), *comparison.untouched_findings()]
            if "seats" in data["levers"] and "seats" not in data["unsolved"]:
                blocks.append(seat_finding(data, after["seats"], after["health"]["seat_tolerance"]))
        blocks.append(editions.seats_chart(before["seats"], after["seats"], f"{prefix}seats"))
        blocks += [
            comparison.table(),
            editions.health_table([before, after], ["Before", "After"], ""),
        ]
        yield from [Section.of(f"Judged by {check['strategy']}", blocks)] if number else blocks


def _alternatives_table(data: Result) -> DataTable:
    columns: list[Column[Alternative]] = [
        Column("Card", lambda row: row["card"]),
        Column("Mend", _in_words),
        Column("Stake", lambda row: row["stake"], GAIN),
        Column("Games with a chance to buy it", lambda row: row["reach"], PERCENT),
        Column("Acts, times a game", lambda row: row["uses"], MEAN),
    ]
    note = "Stake is what rides on who gets the card. Only the edition is confirmed on fresh deals."
    return DataTable.of("Ways to mend each card", data["alternatives"], columns, note)


def _in_words(mend: Alternative) -> str:
    return listed(map(editions.edit_in_words, mend["edits"]))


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
