"""Where the thalers go: by kind of decision, by habit, and at single moments."""

from collections.abc import Iterator, Sequence

from highbohn_sim.analysis.sections.heading import facts_of
from highbohn_sim.analysis.strategies.habits import HABITS_OF
from highbohn_sim.analysis.strategies.review import CostlyHabit, Example, HandOver, Result
from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.parts import (
    Block,
    Column,
    CsvRows,
    DataTable,
    Finding,
    Part,
    Section,
    Watch,
    named,
)
from highbohn_sim.report.words import FINE_MEAN, GAIN, POINTS, opponents
from highbohn_sim.words import listed

KINDS = {kind: kind for kind in HABITS_OF} | {"banks": "using the Banks"}
COST = GAIN.unsigned
HABITS_TOLD = 5  # as findings; the table has them all
CONFIRMED, UNCONFIRMED = "clearly costly", "not confirmed"


def title(result: Result) -> str:
    return f"Where does {result.get('strategy', result['options']['strategy'])} lose its thalers?"


def facts(result: Result) -> str:
    return facts_of(result, " with each kind of decision handed over" if result["games"] else "")


def tables(result: Result) -> CsvRows:
    yield from named("decisions", result["decisions"])
    yield "all_decisions", result["all_decisions"]
    yield from named("habits", result["habits"], "examples")
    yield from named("unconfirmed", result["unconfirmed"], "examples")
    for habit in result["habits"]:
        yield from (("examples", {"habit": habit["habit"], **each}) for each in habit["examples"])


def parts(result: Result) -> Iterator[Part]:
    yield from _about_kinds(result)
    yield from map(_about_habit, result["habits"][:HABITS_TOLD])
    if not result["habits"] and not result["partial"]:
        doubts = listed(f"“{each['text']}”" for each in result["unconfirmed"][:3])
        yield Finding(
            "No habit is clearly costly.", doubts and f"More --games may settle {doubts}."
        )
    for failure in result["failures"]:
        yield Finding(
            "A figure is missing, since a strategy broke down when the two shared a seat.", failure
        )
    yield from _kinds(result)
    yield Section.of("The habits", _habits(result))
    yield Section.of("Examples", _examples(result["habits"]))


def _with_gains(decisions: Sequence[HandOver]) -> str:
    return listed(f"{KINDS[each['kind']]} ({GAIN.cell(each['gain']).text})" for each in decisions)


def _about_kinds(result: Result) -> Iterator[Finding]:
    strategy, judge, decisions = result["strategy"], result["judge"], result["decisions"]
    gains = [each for each in decisions if each["gain"] and each["gain"].low > 0]
    if gains:
        first, more = gains[0], _with_gains(gains[1:])
        yield Finding(
            f"{strategy} loses most in {KINDS[first['kind']]}.",
            f"If {judge} makes only those decisions, its margin grows by "
            f"{COST.phrase(first['gain'])} a game. "
            + (f"It also gains in {more}." if more else "No other kind clearly gains."),
        )
    else:
        most = max((each["gain"].high for each in decisions if each["gain"]), default=None)
        yield Finding(
            f"No kind of decision clearly gains from being handed to {judge}.",
            "" if most is None else f"None gains more than {COST.phrase(most)} a game.",
        )
    if losses := [each for each in decisions if each["gain"] and each["gain"].high < 0]:
        yield Finding(
            f"It does worse with {judge} in charge of {_with_gains(losses)}.",
            f"Either it is the better of the two there, or the choices of {judge} suit only the "
            "rest of its own play.",
        )


def _about_habit(habit: CostlyHabit) -> Finding:
    detail = (
        f"That costs {COST.phrase(habit['cost'])} a game, and shows in "
        f"{FINE_MEAN.cell(habit['turns']).text} turns a game."
    )
    if habit["cards"]:
        detail += f" Most often it is the {listed(habit['cards']).replace(' and ', ' or ')}."
    if not habit["examples"]:
        return Finding(f"It {habit['text']}.", detail)
    example = habit["examples"][0]
    detail += f" {example_in_words(example, 'of one game it')}"
    return Finding(f"It {habit['text']}.", detail, replay_at(example), _watch(example))


def example_in_words(example: Example, who: str) -> str:
    return (
        f"In turn {example['turn']} {who} chose to {example['made']}. It was "
        f"{GAIN.unsigned.phrase(example['cost'])} better to {example['better']}."
    )


def replay_at(example: Example) -> str:
    return f"{example['command']} --step {example['step']}"


def _watch(example: Example) -> Watch:
    return Watch(example["command"], example["step"])


def _kinds(result: Result) -> Iterator[Part]:
    rows: list[HandOver] = [*result["decisions"], {"kind": "all five", **result["all_decisions"]}]
    note = (
        f"What {result['strategy']} gains a game, against {opponents(result['against'])}, if "
        f"{result['judge']} makes one kind of its decisions."
    )
    yield Dots(
        name="decisions",
        title="Where the thalers go",
        note=f"{note} Bars are 95% intervals.",
        rows=[Dot(row["kind"].capitalize(), row["gain"]) for row in rows],
        unit=GAIN,
        axis="Gain in its margin, in thalers",
        level=(0.0, "no gain"),
    )
    columns = [
        Column[HandOver]("Handed over", lambda row: row["kind"].capitalize()),
        Column[HandOver]("Margin, in thalers", lambda row: row["gain"], GAIN),
        Column[HandOver]("Win share, in points", lambda row: row["win_gain"], POINTS),
    ]
    yield DataTable.of("Kinds of decision", rows, columns, note)


def _habits(result: Result) -> Iterator[Block]:
    costly, others = result["habits"], result["unconfirmed"]
    note = f"What it gains a game if {result['judge']} chooses wherever this one habit shows."
    yield Dots(
        name="habits",
        title="What its habits cost",
        note=f"{note} Bars are 95% intervals that hold all at once.",
        rows=[
            Dot(habit["text"], habit["cost"], CONFIRMED if habit in costly else UNCONFIRMED)
            for habit in (*costly, *others)
        ],
        kinds=(CONFIRMED, UNCONFIRMED),
        unit=FINE_MEAN,
        axis="Cost a game, in thalers",
        level=(0.0, "no cost"),
    )
    columns = [
        Column[CostlyHabit]("Habit", lambda row: row["text"]),
        Column[CostlyHabit]("Kind", lambda row: row["kind"]),
        Column[CostlyHabit]("Cost a game", lambda row: row["cost"], FINE_MEAN),
        Column[CostlyHabit]("Turns a game", lambda row: row["turns"], FINE_MEAN),
    ]
    yield DataTable.of("Costly habits", costly, columns, note)
    doubt = "These looked costly on the first deals, but are not clearly so on fresh ones."
    yield DataTable.of("Habits that were not confirmed", others, columns, doubt)


def _examples(habits: Sequence[CostlyHabit]) -> Iterator[Finding]:
    for habit in habits:
        for each in habit["examples"]:
            words = f"{example_in_words(each, 'it')} The position is in {each['position']}."
            yield Finding(f"It {habit['text']}.", words, replay_at(each), _watch(each))
