"""The guide as a report, as a page for players, and as a strategy file, all from one list."""

from collections.abc import Iterator

import tomli_w

from highbohn_sim.analysis.sections.claims import ranked
from highbohn_sim.analysis.sections.heading import rules_name, table_flags
from highbohn_sim.analysis.strategies.guide import MeasuredRule, Result
from highbohn_sim.files.names import printable, shell_command
from highbohn_sim.players.loading.loader import sure_name
from highbohn_sim.report.charts import Curve, Curves, Panel
from highbohn_sim.report.parts import (
    Column,
    CsvRows,
    DataTable,
    Finding,
    Handout,
    NextStep,
    Part,
    Section,
    Tip,
    named,
)
from highbohn_sim.report.words import GAIN, THALERS, WHOLE_PERCENT
from highbohn_sim.words import counted

MOST_TOLD = 3  # rules, as findings


def title(data: Result) -> str:
    return "Rules of thumb"


def tables(data: Result) -> CsvRows:
    yield from named("rules_of_thumb", data["rules_of_thumb"], "entry")
    yield from (("against", {"strategy": name, **each}) for name, each in data["against"].items())


def parts(data: Result) -> Iterator[Part]:
    rules = data["rules_of_thumb"]
    yield Finding(_standing(data), "The page to print is guide.html, in the run's folder.")
    for rule in ranked(rules, lambda rule: rule["loss_without"])[:MOST_TOLD]:
        yield Finding(rule["text"], f"Leaving it out costs {THALERS.phrase(rule['loss_without'])}.")
    margins = [data["beginner_margin"], *(rule["margin"] for rule in rules)]
    yield Curves(
        name="guide-length",
        title="What each further rule brings",
        note="The follower's lead over a table of balanced, in thalers.",
        panels=[Panel("", [Curve("", list(enumerate(margins)))], GAIN)],
        axis="Rules followed",
        ticks={count: str(count) for count in range(len(margins))},
    )
    columns: list[Column[MeasuredRule]] = [
        Column("Rule", lambda rule: rule["entry"]["rule"]),
        Column("Gain when added", lambda rule: rule["gain"], GAIN),
        Column("Loss without it", lambda rule: rule["loss_without"], GAIN),
        Column("In words", lambda rule: rule["text"], is_main=False),
    ]
    yield DataTable.of("The rules", rules, columns, "In thalers a game, against balanced.")
    yield NextStep("To practise them", shell_command("play", "balanced", *table_flags(data)))
    yield (handout := _handout(data))
    for topic, (basics, tips) in handout.topics.items():
        yield Section.of(topic, (Finding(f"{tip.text[:-1]}:", tip.example) for tip in tips), basics)


def _standing(data: Result) -> str:
    before, after = data["beginner_margin"], data["against"]["balanced"]["margin"]
    rules = counted(len(data["rules_of_thumb"]), "rule")
    if not (before and after):
        return f"The search has found {rules} so far."
    behind = [f"{abs(x.value):.1f} {'behind' if x.value < 0 else 'ahead'}" for x in (before, after)]
    change = f"from {behind[0]} to {behind[1]}"
    return f"With {rules} of thumb, a beginner goes {change}, in thalers against balanced."


def _handout(data: Result) -> Handout:
    def tips(topic: str) -> list[Tip]:
        return [
            Tip(rule["text"], rule["example"] or "", GAIN.unsigned.cell(rule["loss_without"]).text)
            for rule in data["rules_of_thumb"]
            if rule["topic"] == topic
        ]

    wins = ", ".join(
        f"{WHOLE_PERCENT.cell(each['win_share']).text} among {name}"
        for name, each in data["against"].items()
    )
    return Handout(
        title=f"High Bohn for {data['players']}: rules of thumb",
        opening="Each topic starts with how a beginner plays. The numbered rules amend that, and "
        "all that apply count. Beside each is what you lose without it, in thalers a game.",
        topics={
            topic.capitalize(): (basics, tips(topic)) for topic, basics in data["basics"].items()
        },
        closing=f"For the rules {rules_name(data)}. Measured against computer players, and people "
        f"may play otherwise. One follower wins {wins}.",
        strategy=strategy_file(data),
    )


def strategy_file(data: Result) -> str:
    head = {"extends": sure_name("beginner"), "idea": "Follows the guide's rules of thumb."}
    entries = (
        f"\n# {printable(rule['text'])}\n[[rules]]\n{tomli_w.dumps(rule['entry'])}"
        for rule in data["rules_of_thumb"]
    )
    return f"# Made by: {printable(data['reproduce'])}\n{tomli_w.dumps(head)}{''.join(entries)}"
