"""What a rule change moves, largest first."""

from collections.abc import Iterator, Sequence

from highbohn_sim.analysis.cards import sections
from highbohn_sim.analysis.cards.whatif import Change, Result, Variant
from highbohn_sim.analysis.sections.claims import known
from highbohn_sim.analysis.sections.heading import VALUES, facts_of, rules_name
from highbohn_sim.analysis.sections.health import health_rows
from highbohn_sim.report.charts import Curve, Curves, Dot, Dots, Panel
from highbohn_sim.report.parts import Column, CsvRows, DataTable, Finding, Part, without
from highbohn_sim.report.words import GAIN, PERCENT, POINTS, Unit
from highbohn_sim.stats.estimates import exact
from highbohn_sim.words import counted, listed

MOST_TOLD, MOST_ROWS, MOST_PANELS, MOST_EDITS = 4, 12, 6, 3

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
_NOTE = "A change is unclear if it does not stand out from chance among so many figures."
_ONE_SIDED = " A one-sided figure was measured under only one set of rules, and has no interval."
_ONE_LEARNER = "Training has luck of its own, which only the members of a panel can show."
MEANINGS = {
    **VALUES,
    "Noticeable": "A clear change of at least 3 points in a win share, 10 points in a buy "
    "rate, half a thaler or one turn. A smaller clear change is called small.",
    **sections.MEANINGS,
}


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
                for card in variant["cards"][side]:
                    yield "cards", {**labels, **without(card, "by_member")}


def parts(data: Result) -> Iterator[Part]:
    variants = data["variants"]
    for variant in variants:
        yield from _variant(data, variant)
    yield from _adapting(data)
    yield from sections.quick_look(data, data["strategy"])
    yield from [_sweep_chart(data)] if data["sweep"] else _change_charts(variants[0])
    after = (f"With {each['value']}" if data["sweep"] else "After" for each in variants)
    note = f"The table is {listed(data['table'])}."
    yield sections.health_table([data, *variants], ["Before", *after], note)


def _variant(data: Result, variant: Variant) -> Iterator[Part]:
    opening, where = _opening(data, variant), _where(data, variant)
    if not variant["differences"]:
        yield Finding(f"The rules{where} are those of {data['base']}.")
        return
    changes = variant["changes"]
    if clear := [change for change in changes if change["clear"]]:
        large = sum(_kind(change) == "noticeable" for change in clear)
        yield Finding(
            f"{opening} clearly moves {len(clear)} of {counted(len(changes), 'figure')}, "
            f"{large or 'none'} of them by enough to notice.",
            " ".join(map(_moved, clear[: 1 if data["sweep"] else MOST_TOLD])),
        )
    else:
        yield Finding(f"{opening} moves nothing clearly.", "More games may show smaller changes.")
    shown = clear[:MOST_ROWS] or changes[:MOST_TOLD]
    if len(data["touched"]) <= MOST_TOLD:
        shown += [change for change in changes if change["measure"].endswith("value")]
    note = _NOTE + _ONE_SIDED * ("one-sided" in map(_kind, shown))
    yield DataTable(f"Main changes{where}", [c for c in changes if c in shown], _COLUMNS, note)
    rest = [change for change in changes if change not in shown]
    yield DataTable(f"The other figures{where}", rest, _COLUMNS, is_main=False)
    if (cards := variant["cards"]) and data["limits"]:
        sides = sections.side_of(data, cards["before"]), sections.side_of(variant, cards["after"])
        comparison = sections.Comparison(*sides, data["limits"], data["strategy"], where)
        yield from comparison.card_findings()
        yield from comparison.card_tables()
        if not data["sweep"]:
            yield from (comparison.card_chart(), comparison.seat_chart())


def _adapting(data: Result) -> Iterator[Finding]:
    player, games = data["strategy"], data["training_games"]
    judged = [card for each in data["variants"] if each["cards"] for card in each["cards"]["after"]]
    is_alone = bool(games) and not any(card["by_member"][1:] for card in judged)
    if games or data["retuned"]:
        how = f"trained for {counted(games, 'game')}" if games else "retuned three times"
        yield Finding(
            f"Only {player} was {how} under each set of rules.",
            "The intervals cover the luck of the deal. "
            + (
                _ONE_LEARNER if is_alone else "A clear change stands out from the luck of that too."
            ),
        )
    kept = [f"under {data['base']}"] * data["kept_start"] + [
        _where(data, each).strip() or "under the changed rules"
        for each in data["variants"]
        if each["kept_start"] and each["differences"]
    ]
    if kept:
        yield Finding(f"Adapting made {player} worse {listed(kept)}.", "There it played as it was.")


def _name(change: Change) -> str:
    return f"{change['subject']} {_measure(change)}".strip()


def _measure(change: Change) -> str:
    return change["measure"].removeprefix("seat ").replace("winning margin", "winner's lead")


def _kind(change: Change) -> str:
    if change["before"] is None or change["after"] is None:
        return "one-sided"
    if not change["clear"]:
        return "unclear"
    return "noticeable" if change["size"] >= 1 else "small"


def _where(data: Result, variant: Variant) -> str:
    return f" with {data['sweep']} = {variant['value']}" if data["sweep"] else ""


def _opening(data: Result, variant: Variant) -> str:
    """A few short edits are spelt out, and any others go by the name of their rules."""
    edits = [sections.written(edit) for edit in variant["differences"]]
    if 0 < len(edits) <= MOST_EDITS and all(len(text) <= 40 for e in edits for text in e[1:]):
        return "Changing " + listed(f"{key} from {old} to {new}" for key, old, new in edits)
    return f"Playing {rules_name(data)}{_where(data, variant)} in place of {data['base']}"


def _moved(change: Change) -> str:
    figure, step = _UNITS[change["unit"]]
    measure, subject = _measure(change), change["subject"]
    what = f"The {_SPELT_OUT.get(measure, measure)}{subject and ' of '}{subject}"
    old, new = figure.cell(change["before"]).text, figure.cell(change["after"]).text
    way = "rises" if known(change["change"]).value > 0 else "falls"
    return f"{what} {way} from {old} to {new}, a change of {step.phrase(change['change'])}."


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
    panels = []
    for name, unit in list(units.items())[:MOST_PANELS]:
        curve = Curve("", [(x, each.get(name)) for x, each in enumerate(by_name)])
        panels.append(Panel(f"{name}, in {unit.noun}", [curve], unit))
    return Curves(
        name="sweep",
        title="What moves most as the rule changes",
        note=f"Each change from the rules of {data['base']}, with its 95% interval.",
        panels=panels,
        axis=known(data["sweep"]),
        ticks={place: known(variant["value"]) for place, variant in enumerate(variants)},
        shares_scale=False,
        is_main=True,
    )
