"""What a rule change moves, largest first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from highbohn_sim.analysis.cards import sections
from highbohn_sim.analysis.cards.whatif import Change, Result, Variant
from highbohn_sim.analysis.results import TableFigures
from highbohn_sim.analysis.sections.claims import known
from highbohn_sim.analysis.sections.heading import VALUES, facts_of, rules_name
from highbohn_sim.analysis.sections.health import health_rows
from highbohn_sim.report.charts import Curve, Curves, Dot, Dots, Panel
from highbohn_sim.report.parts import Column, CsvRows, DataTable, Finding, Part
from highbohn_sim.report.words import GAIN, PERCENT, POINTS, Unit
from highbohn_sim.stats.estimates import exact
from highbohn_sim.words import counted, listed

MOST_FINDINGS, MOST_ROWS, MOST_PANELS, MOST_EDITS = 4, 12, 6, 3

_TURNS = Unit(2, noun="turns", signed=True)
# By a change's `unit`: how the figure is written, and how its change is.
_UNITS = {
    "share": (PERCENT, POINTS),
    "thalers": (GAIN.unsigned, GAIN),
    "turns": (_TURNS.unsigned, _TURNS),
}
_COLUMNS: Sequence[Column[Change]] = (
    Column("Figure", lambda row: _name(row)),
    Column("Before", lambda row: _UNITS[row["unit"]][0].cell(row["before"])),
    Column("After", lambda row: _UNITS[row["unit"]][0].cell(row["after"])),
    Column("Change", lambda row: _UNITS[row["unit"]][1].cell(row["change"])),
    Column("Unit", lambda row: _UNITS[row["unit"]][1].noun),
    Column("Verdict", lambda row: _kind(row)),
)
_SPELT_OUT = {
    "third fields": "share of players with a third field",
    "tied scores": "share of games with tied top scores",
    "halfway leader wins": "win share of the leader at halfway",
    "score": "average score",
}
_KINDS = ("noticeable", "small", "unclear")
_NOTE = "A change is unclear if it does not stand out from chance among so many figures."
_UNPAIRED = "one-sided"
_ONE_SIDED = (
    "A one-sided figure was measured under only one set of rules, and has no interval here: "
    "highbohn balance gives one."
)
_NOTICEABLE = {
    "Noticeable": "A clear change of at least 3 points in a win share, 10 points in a buy "
    "rate, half a thaler or one turn. A smaller clear change is called small.",
}
MEANINGS = VALUES | _NOTICEABLE | sections.MEANINGS


def title(data: Result) -> str:
    return "What the rule change does"


def facts(data: Result) -> str:
    return facts_of(data, " under each set of rules")


def tables(data: Result) -> CsvRows:
    yield from health_rows(data, variant="before")
    for variant in data["variants"]:
        which = variant["value"] or "after"
        yield from (("changes", {"variant": which, **change}) for change in variant["changes"])
        yield from health_rows(variant, variant=which)
        if variant["cards"]:
            for side in "before", "after":
                labels = {"variant": which, "edition": side}
                yield from (("cards", {**labels, **card}) for card in variant["cards"][side])


def parts(data: Result) -> Iterator[Part]:
    variants = data["variants"]
    for variant in variants:
        yield from _findings(data, variant)
        if comparison := _comparison(data, variant):
            yield from comparison.card_findings()
    if games := data["training_games"]:
        yield Finding(
            f"{data['strategy']} was trained for {counted(games, 'game')} on each set of rules.",
            "The intervals cover the luck of the deal, and not the luck of the training.",
        )
    elif data["retuned"]:
        yield Finding(
            f"Only {data['strategy']} was retuned, with the same effort under each set of rules.",
            "The intervals cover the luck of the deal, and not the luck of the tuning.",
        )
    kept = [f"under {data['base']}"] * data["kept_start"] + [
        f"with {_swept(data, each)}" if data["sweep"] else "under the changed rules"
        for each in variants
        if each["kept_start"] and each["differences"]
    ]
    if kept:
        yield Finding(
            f"Adapting made {data['strategy']} worse {listed(kept)}.", "There it played as it was."
        )
    if not data["sweep"] and (comparison := _comparison(data, variants[0])):
        yield from (comparison.card_chart(), comparison.seat_chart())
    yield from [_sweep_chart(data)] if data["sweep"] else _change_charts(variants[0])
    for variant in variants:
        yield from _change_tables(data, variant)
        if comparison := _comparison(data, variant):
            yield from comparison.card_tables()
    yield _health_table(data)


def _name(change: Change) -> str:
    return f"{change['subject']} {_measure(change)}".strip()


def _measure(change: Change) -> str:
    return change["measure"].removeprefix("seat ").replace("winning margin", "winner's lead")


def _kind(change: Change) -> str:
    if change["before"] is None or change["after"] is None:
        return _UNPAIRED
    return _KINDS[0 if change["size"] >= 1 else 1] if change["clear"] else _KINDS[2]


def _swept(data: Result, variant: Variant) -> str:
    return f"{data['sweep']} = {variant['value']}"


def _opening(data: Result, variant: Variant) -> str:
    playing = f"Playing {rules_name(data)} in place of {data['base']}"
    if data["sweep"]:  # any other edits are part of each change, and must get their share of it
        is_alone = rules_name(data) == data["base"]
        swept = _swept(data, variant)
        return f"Setting {swept}" if is_alone else f"{playing}, at {swept},"
    edits = [
        (e["key"], sections.figure(e["before"]), sections.figure(e["after"]))
        for e in variant["differences"]
    ]
    if len(edits) > MOST_EDITS or any(len(text) > 40 for edit in edits for text in edit[1:]):
        return playing
    return "Changing " + listed(f"{key} from {old} to {new}" for key, old, new in edits)


def _moved(change: Change) -> Finding:
    figure, step = _UNITS[change["unit"]]
    measure, subject = _measure(change), change["subject"]
    what = f"The {_SPELT_OUT.get(measure, measure)}{subject and ' of '}{subject}"
    return Finding(
        f"{what} {'rises' if known(change['change']).value > 0 else 'falls'} from "
        f"{figure.number(known(change['before']))} to {figure.phrase(change['after'])}.",
        f"The change is {step.phrase(change['change'])}.",
    )


def _findings(data: Result, variant: Variant) -> Iterator[Finding]:
    opening = _opening(data, variant)
    clear = [change for change in variant["changes"] if change["clear"]]
    large = [change for change in clear if _kind(change) == "noticeable"]
    if not variant["differences"]:
        yield Finding(f"{opening} keeps the rules of {data['base']}.")
    elif not clear:
        yield Finding(f"{opening} moves nothing clearly.", "More games may show smaller changes.")
    else:
        share = f"{'all' if large == clear else len(large) or 'none'} of them by enough"
        if len(clear) == 1:
            share = "by enough" if large else "by too little"
        yield Finding(
            f"{opening} clearly moves {len(clear)} of {counted(len(variant['changes']), 'figure')}"
            f", {share} to notice.",
            _moved(clear[0]).text if data["sweep"] or not large else "",
        )
        if not data["sweep"]:
            yield from map(_moved, large[:MOST_FINDINGS])


def _change_tables(data: Result, variant: Variant) -> Iterator[DataTable]:
    if not variant["differences"]:
        return
    changes = variant["changes"]
    shown = [c for c in changes if c["clear"]][:MOST_ROWS] or changes[:MOST_FINDINGS]
    if len(data["touched"]) <= 4:
        shown += [c for c in changes if c["measure"].endswith("value")]
    where = f" with {_swept(data, variant)}" if data["sweep"] else ""
    main = [change for change in changes if change in shown]
    note = f"{_NOTE} {_ONE_SIDED}" if any(_kind(row) == _UNPAIRED for row in main) else _NOTE
    yield DataTable(f"Main changes{where}", main, _COLUMNS, note)
    rest = [change for change in changes if change not in shown]
    yield DataTable(f"The other figures{where}", rest, _COLUMNS, is_main=False)


def _health_table(data: Result) -> DataTable:
    sides: list[TableFigures] = [data, *data["variants"]]
    after = (f"With {each['value']}" if data["sweep"] else "After" for each in data["variants"])
    return sections.health_table(
        sides, ["Before", *after], f"The table is {listed(data['table'])}."
    )


def _comparison(data: Result, variant: Variant) -> sections.Comparison | None:
    """None for the base's own value in a sweep."""
    if not (variant["cards"] and data["limits"]):
        return None
    before, after = (
        sections.side_of(data, variant["cards"]["before"]),
        sections.side_of(variant, variant["cards"]["after"]),
    )
    where = f" with {_swept(data, variant)}" if data["sweep"] else ""
    return sections.Comparison(before, after, data["limits"], data["strategy"], where)


def _change_charts(variant: Variant) -> Iterator[Dots]:
    for unit, title in ("share", "wins and purchases"), ("thalers", "values and scores"):
        changes = [c for c in variant["changes"] if c["unit"] == unit and c["change"]][:MOST_ROWS]
        changes.sort(key=lambda change: -known(change["change"]).value)
        step = _UNITS[unit][1]
        yield Dots(
            name=f"changes-in-{step.noun}",
            title=f"The largest changes in {title}",
            note=f"On the same deals. Bars are 95% intervals. {_NOTE}",
            rows=[Dot(_name(change), change["change"], _kind(change)) for change in changes],
            unit=step,
            axis=f"Change, in {step.noun}",
            level=(0.0, "no change"),
            kinds=("", "noticeable", "small", "", "", "unclear"),
            is_main=True,
        )


def _sweep_chart(data: Result) -> Curves:
    """The figures that move most, clear ones first."""
    variants = data["variants"]
    changes = [change for variant in variants for change in variant["changes"] if change["change"]]
    changes.sort(key=lambda change: (not change["clear"], -change["size"]))
    units = {_name(change): _UNITS[change["unit"]][1] for change in changes}
    by_name = [  # the base's own value changes nothing, and no luck is in that
        {_name(c): c["change"] if variant["differences"] else exact(0) for c in variant["changes"]}
        for variant in variants
    ]
    panels = [
        Panel(name, [Curve("", [(x, each.get(name)) for x, each in enumerate(by_name)])], unit)
        for name, unit in list(units.items())[:MOST_PANELS]
    ]
    return Curves(
        name="sweep",
        title="What moves most as the rule changes",
        note=f"Each change from the rules of {data['base']}, with its 95% interval.",
        panels=[replace(panel, title=f"{panel.title}, in {panel.unit.noun}") for panel in panels],
        axis=known(data["sweep"]),
        ticks={place: known(variant["value"]) for place, variant in enumerate(variants)},
        shares_scale=False,
        is_main=True,
    )
