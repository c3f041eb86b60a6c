"""What a rule change moves, largest first."""

from collections.abc import Iterator, Sequence

from highbohn_sim.analysis.cards import editions, sheets
from highbohn_sim.analysis.cards.sheets import Judging
from highbohn_sim.analysis.cards.verdicts import BAD
from highbohn_sim.analysis.cards.whatif import Change, Result, Variant
from highbohn_sim.analysis.sections.claims import known
from highbohn_sim.analysis.sections.heading import facts_of, rules_name, table_flags
from highbohn_sim.analysis.sections.health import health_rows
from highbohn_sim.files.names import shell_command
from highbohn_sim.report.charts import Curve, Curves, Dot, Dots, Panel
from highbohn_sim.report.parts import (
    Block,
    Column,
    CsvRows,
    DataTable,
    Finding,
    NextStep,
    Part,
    Section,
    without,
)
from highbohn_sim.report.words import GAIN, PERCENT, POINTS, Unit
from highbohn_sim.stats.estimates import exact
from highbohn_sim.words import counted, listed

MOST_TOLD, MOST_ROWS, MOST_PANELS, MOST_EDITS = 2, 12, 6, 3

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
    Column("In", lambda row: _UNITS[row["unit"]][1].noun, is_main=False),
    Column("Verdict", lambda row: _kind(row)),
)
_SPELT_OUT = {
    "third fields": "share of players with a third field",
    "tied scores": "share of games with tied top scores",
    "halfway leader wins": "win share of the leader at halfway",
    "score": "average score",
}
_NOTE = (
    "A change is unclear if it does not stand out from chance among so many figures, and small if "
    "a player would hardly notice it."
)
# The verdicts measure these on more games, and a page gives each figure once.
_IN_VERDICTS = "ability value", "purchase value"
_ONE_SIDED = " A one-sided figure was measured under only one set of rules, and has no interval."
_ONE_LEARNER = "Training has luck of its own, which only the members of a panel can show."


def title(data: Result) -> str:
    return "What the rule change does"


def facts(data: Result) -> str:
    return facts_of(data, " under each set of rules")


def judge(data: Result) -> str:
    return data["strategy"]


def judgings(data: Result) -> list[Judging]:
    """The base, and then each changed rule set."""
    found = [each for variant in data["variants"] for each in _comparison(data, variant)]
    return [*(each.before for each in found[:1]), *(each.after for each in found)]


def _comparison(data: Result, variant: Variant) -> Iterator[editions.Comparison]:
    if cards := variant["cards"]:
        where, at = _where(data, variant), (data["players"], data["strategy"], data["limits"])
        before = Judging(data["base"], *at, cards["before"], "before")
        after = Judging(rules_name(data) + where, *at, cards["after"], variant["value"] or "after")
        yield editions.Comparison(before, after, where)


def tables(data: Result) -> CsvRows:
    yield from health_rows(data, variant="before")
    for variant in data["variants"]:
        which = variant["value"] or "after"
        yield from (("changes", {"variant": which, **change}) for change in variant["changes"])
        yield from health_rows(variant, variant=which)
        for each in _comparison(data, variant):
            for side, judged in ("before", each.before), ("after", each.after):
                labels = {"variant": which, "edition": side}
                where = {"rules": judged.rules, "player": judged.player}
                for card in judged.cards:
                    yield "cards", {**labels, **without(card, "by_member"), **where}
    yield from sheets.verdict_rows(judgings(data))


def parts(data: Result) -> Iterator[Part]:
    variants, every, is_sweep = data["variants"], judgings(data), bool(data["sweep"])
    if is_sweep:
        yield _sweep_chart(data)
        yield from (_overview(data, variant) for variant in variants)
        for variant in variants:
            blocks = [*_cards(data, variant), *_tables(data, variant)]
            yield Section.of(f"The figures{_where(data, variant)}", blocks)
    else:
        (variant,) = variants
        cards = list(_cards(data, variant))
        changed = [each for c in _comparison(data, variant) for each in c.changed_findings()]
        yield from (*changed, _overview(data, variant), *cards[len(changed) :])
        yield from _change_charts(variant)
        yield from _tables(data, variant)
    yield _next_step(data, every)
    yield from sheets.card_sheets(every, every) if every else ()
    after = (f"With {each['value']}" if is_sweep else "After" for each in variants)
    note = f"The table is {listed(data['table'])}."
    blocks = [editions.health_table([data, *variants], ["Before", *after], note), *_adapting(data)]
    if not is_sweep:
        blocks.append(editions.seats_chart(data["health"]["seats"], variant["health"]["seats"]))
    yield Section.of("The seats, and the game as a whole", blocks)


def _cards(data: Result, variant: Variant) -> Iterator[Block]:
    for comparison in _comparison(data, variant):
        yield from (*comparison.changed_findings(), *comparison.untouched_findings())
        yield from [] if data["sweep"] else [comparison.chart()]
        yield comparison.table()


def _next_step(data: Result, every: Sequence[Judging]) -> NextStep:
    flags, cards = table_flags(data), every[-1].cards if every and not data["sweep"] else []
    for card in sheets.in_order(cards):
        if card["card"] in data["touched"] and card["verdict"] in BAD:
            command = shell_command("rebalance", *flags, "--card", card["card"])
            return NextStep(f"To search on for a mend of {card['card']}", command)
    return NextStep("To play these rules yourself", shell_command("play", *flags))


def _changes(variant: Variant) -> list[Change]:
    is_judged = bool(variant["cards"])
    return [c for c in variant["changes"] if not (is_judged and c["measure"] in _IN_VERDICTS)]


def _overview(data: Result, variant: Variant) -> Finding:
    opening, changes = _opening(data, variant), _changes(variant)
    if not variant["differences"]:
        return Finding(f"The rules{_where(data, variant)} are those of {data['base']}.")
    if not (clear := [change for change in changes if change["clear"]]):
        return Finding(f"{opening} moves nothing clearly.", "More games may show smaller changes.")
    large = sum(_kind(change) == "noticeable" for change in clear)
    return Finding(
        f"{opening} clearly moves {len(clear)} of {counted(len(changes), 'figure')}, "
        f"{large or 'none'} of them by enough to notice.",
        " ".join(map(_moved, clear[: 1 if data["sweep"] else MOST_TOLD])),
    )


def _tables(data: Result, variant: Variant) -> Iterator[DataTable]:
    changes = sorted(_changes(variant), key=lambda change: not change["clear"])
    note = _NOTE + _ONE_SIDED * ("one-sided" in map(_kind, changes))
    rows = changes if variant["differences"] else []
    yield DataTable.of(f"What moves{_where(data, variant)}", rows, _COLUMNS, note)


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
    return (
        f" with the {editions.rule_in_words(key)} at {variant['value']}"
        if (key := data["sweep"])
        else ""
    )


def _opening(data: Result, variant: Variant) -> str:
    """A few short edits are spelt out, and any others go by the name of their rules."""
    edits = [editions.edit_in_words(edit) for edit in variant["differences"]]
    if 0 < len(edits) <= MOST_EDITS and all(len(edit) <= 70 for edit in edits):
        return f"Changing {listed(edits)}"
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
        changes = [c for c in _changes(variant) if c["unit"] == unit and c["change"]][:MOST_ROWS]
        changes.sort(key=lambda change: -known(change["change"]).value)
        step = _UNITS[unit][1]
        yield Dots(
            name=f"changes-in-{step.noun}",
            title=f"The largest changes in {title}",
            note=_NOTE,
            rows=[Dot(_name(change), change["change"], _kind(change)) for change in changes],
            unit=step,
            axis=f"Change, in {step.noun}",
            level=(0.0, "no change"),
            kinds=("", "noticeable", "small", "", "", "unclear"),
        )


def _sweep_chart(data: Result) -> Curves:
    """The figures that move most, clear ones first."""
    variants = data["variants"]
    changes = [change for variant in variants for change in _changes(variant) if change["change"]]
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
        axis=editions.rule_in_words(known(data["sweep"])).capitalize(),
        ticks={place: known(variant["value"]) for place, variant in enumerate(variants)},
        shares_scale=False,
    )
