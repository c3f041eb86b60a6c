"""Where the thalers go: by kind of decision, by habit, and at single moments."""

from collections.abc import Iterator, Sequence

from highbohn_sim.analysis.sections.claims import known
from highbohn_sim.analysis.sections.heading import facts_of, table_flags
from highbohn_sim.analysis.strategies.habits import HABITS_OF, Habit, hook_of, opposites_of
from highbohn_sim.analysis.strategies.review import (
    CostlyHabit,
    Example,
    HandOver,
    QuoteChange,
    QuoteFigure,
    Result,
    Situation,
)
from highbohn_sim.files.names import shell_command
from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.parts import (
    Block,
    Column,
    CsvRows,
    DataTable,
    Finding,
    NextStep,
    Part,
    Section,
    Watch,
    named,
)
from highbohn_sim.report.words import FINE_MEAN, GAIN, POINTS, opponents
from highbohn_sim.words import listed

KINDS = {kind: kind for kind in HABITS_OF} | {"banks": "using the Banks"}
COST = GAIN.unsigned
_FIGURES = {
    "worth": "me.quote.worth, for {}beans{}",
    "hand": "me.quote.hand, for {}cards{}",
    "turned_up": "me.quote.turned_up, for {}cards{}",
    "margin": "me.quote.margin",
}
CONFIRMED, UNCONFIRMED = "clearly costly", "not confirmed"


def title(result: Result) -> str:
    return f"Where does {result.get('strategy', result['options']['strategy'])} lose its thalers?"


def facts(result: Result) -> str:
    return facts_of(result, " with each kind of decision handed over" if result["games"] else "")


def judge(result: Result) -> str:
    return result["judge"]


def tables(result: Result) -> CsvRows:
    yield from named("decisions", result["decisions"])
    yield "all_decisions", result["all_decisions"]
    yield from named("quotes", result["quotes"])
    yield from named("quote_changes", result["quote_changes"])
    yield from named("habits", result["habits"], "examples")
    yield from named("unconfirmed", result["unconfirmed"], "examples")
    for habit in result["habits"]:
        yield from (("examples", {"habit": habit["habit"], **each}) for each in habit["examples"])


def parts(result: Result) -> Iterator[Part]:
    first, *others = _about_kinds(result)
    advice = [finding for _, finding in sorted(_advice(result), key=lambda each: -each[0])]
    yield from (first, *advice, *others)
    options = result["options"]
    better = options["judge"] or result["judge"]
    command = shell_command("compare", options["strategy"], better, *table_flags(result))
    yield NextStep("After a change, to measure it again", command)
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
    yield Section.of("Its quotes", [_quotes(result)])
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
            f"If {judge} makes only those decisions, its lead grows by "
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


def _advice(result: Result) -> Iterator[tuple[float, Finding]]:
    """Each with what it is worth. Of two habits that err in opposite ways, the costlier speaks."""
    if changes := result["quote_changes"]:
        first, *more = (f"add {each['add']:+g} to {_figure(each)}{_when(each)}" for each in changes)
        gains = listed(COST.cell(each["gain"]).text for each in changes[1:])
        detail = f"That was tried, and gains {COST.phrase(changes[0]['gain'])} a game."
        detail += f" Then {'; then '.join(more)}. That gains {gains} more." if more else ""
        total = sum(known(each["gain"]).value for each in changes)
        yield total, Finding(f"In the hook quote, {first}.", detail)
    told: set[Habit] = set()
    by_code = {
        Habit[each["habit"].upper()]: each for each in (*result["habits"], *result["unconfirmed"])
    }
    for code, habit in list(by_code.items())[: len(result["habits"])]:
        if not (told & opposites_of(code) or (changes and hook_of(code) == "quote")):
            told.add(code)
            others = [by_code[each] for each in sorted(opposites_of(code)) if each in by_code]
            yield known(habit["cost"]).value, _about_habit(habit, hook_of(code), others)


def _figure(row: QuoteFigure | QuoteChange) -> str:
    which = {None: "", True: " that it grows", False: " that it does not grow"}[row["grown"]]
    return _FIGURES[row["figure"]].format("all " * (row["grown"] is None), which)


def _when(row: Situation) -> str:
    turn = {None: "", True: ", on its own turn", False: ", on a rival's turn"}[row["own_turn"]]
    half = {None: "", True: "second", False: "first"}[row["late"]]
    return turn + f", in the {half} half of the game" * bool(half)


def _quotes(result: Result) -> DataTable:
    columns: list[Column[QuoteFigure]] = [
        Column("Figure", lambda row: _figure(row).removeprefix("me.quote.")),
        Column("Turn", lambda row: "own" if row["own_turn"] else "a rival's"),
        Column("Half", lambda row: "second" if row["late"] else "first"),
        Column(result["strategy"], lambda row: row["own"], GAIN),
        Column(result["judge"], lambda row: row["judge"], GAIN),
    ]
    note = "Means in thalers, at the same moments. A refusal counts as 3."
    return DataTable.of("Its quotes beside the judge's", result["quotes"], columns, note)


def _about_habit(habit: CostlyHabit, hook: str, opposites: Sequence[CostlyHabit]) -> Finding:
    cost = known(habit["cost"])
    details = [f"That costs {COST.phrase(cost)} a game."]
    if habit["cards"]:
        details.append(f"Most often it is the {listed(habit['cards']).replace(' and ', ' or ')}.")
    if opposites:
        other = sum(known(each["cost"]).value for each in opposites)
        net = "lean away from this habit" if other < cost.low else "it goes by the wrong signs"
        details.append(f"Erring the other way costs {COST.number(other)}, so {net}.")
    details += [example_in_words(each, "of one game it") for each in habit["examples"][:1]]
    watch = _watch(habit["examples"][0]) if habit["examples"] else None
    return Finding(f"In the hook {hook}, it {habit['text']}.", " ".join(details), watch=watch)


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
        note=note,
        rows=[Dot(row["kind"].capitalize(), row["gain"]) for row in rows],
        unit=GAIN,
        axis="Gain on the other players, in thalers",
        level=(0.0, "no gain"),
    )
    columns = [
        Column[HandOver]("Handed over", lambda row: row["kind"].capitalize()),
        Column[HandOver]("Gain, in thalers", lambda row: row["gain"], GAIN),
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
        Column[CostlyHabit]("Hook", lambda row: hook_of(Habit[row["habit"].upper()])),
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
