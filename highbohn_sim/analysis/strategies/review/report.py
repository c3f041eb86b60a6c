"""Where the thalers go: by kind of decision, by habit, and at single moments."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from highbohn_sim.analysis.sections.heading import facts_of
from highbohn_sim.analysis.sections.rows import named
from highbohn_sim.analysis.strategies.habits import HABITS_OF, Habit
from highbohn_sim.analysis.strategies.review import CostlyHabit, Example, HandOver, Result
from highbohn_sim.report.charts import Dot, Dots
from highbohn_sim.report.parts import Column, CsvRows, DataTable, Finding, Part, Watch
from highbohn_sim.report.words import FINE_MEAN, GAIN, POINTS, opponents
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.words import listed


class Words(NamedTuple):
    label: str  # short enough for a chart
    text: str  # goes on from "It"


WORDS = {
    Habit.GIVES_AWAY: Words("Gives beans away", "gives beans away that it could keep or sell"),
    Habit.PAYS_TOO_MUCH: Words(
        "Pays too much", "pays too much in trades, giving more cards or getting fewer than it could"
    ),
    Habit.POOR_SWAP: Words("Makes poor trades", "makes trades that it would be better off without"),
    Habit.POOR_GIFT: Words("Takes poor gifts", "takes gifts that it would be better off without"),
    Habit.WRONG_DEAL: Words(
        "Picks the wrong trade", "trades the wrong beans, or with the wrong partner"
    ),
    Habit.VETOES: Words("Refuses deals", "refuses deals, and ends up without a trade"),
    Habit.NO_DEAL_ON_TURN: Words("Misses trades, own turn", "misses trades on its own turn"),
    Habit.NO_DEAL_OFF_TURN: Words(
        "Misses trades, rivals' turns", "misses trades on its rivals' turns"
    ),
    Habit.KEEPS_A_BURDEN: Words("Keeps bad beans", "keeps beans that it should give away"),
    Habit.NO_GIFT: Words("Misses gifts", "misses beans that it could have had for nothing"),
    Habit.HOLDS_BACK: Words("Plants too little", "keeps a card in hand that it should plant too"),
    Habit.PLANTS_TOO_SOON: Words(
        "Plants too much", "plants one more card from its hand when it should keep it"
    ),
    Habit.PLANTS_OVER: Words(
        "Plants without room", "plants one more card from its hand although no field has room"
    ),
    Habit.WRONG_ORDER: Words(
        "Plants in the wrong order", "plants its traded and turned-up beans in the wrong order"
    ),
    Habit.CLEARS_TO_PLANT: Words(
        "Clears a field to plant", "clears a field for a bean that already has a place"
    ),
    Habit.PLANTS_ON: Words(
        "Plants before clearing", "plants a bean at once when it should clear a field first"
    ),
    Habit.STORES: Words("Stores too much", "puts a bean into its store that it should plant"),
    Habit.NO_STORING: Words("Stores too little", "plants a bean that it should put into its store"),
    Habit.STEWS: Words("Stews too much", "puts a bean into a stew when there is a better place"),
    Habit.NO_STEW: Words("Stews too little", "passes up the chance to put a bean into a stew"),
    Habit.WRONG_FIELD: Words("Picks the wrong field", "picks the wrong field for a bean"),
    Habit.CLEARS_LARGER: Words(
        "Clears the larger field", "clears its larger field when the smaller would do"
    ),
    Habit.CLEARS_SMALLER: Words(
        "Clears the smaller field", "clears its smaller field when the larger should go"
    ),
    Habit.CLEARS_WRONG_BEAN: Words(
        "Clears the wrong bean", "clears the wrong one of two fields of the same size"
    ),
    Habit.HARVESTS_EARLY: Words("Harvests too early", "harvests a field before it has to"),
    Habit.HARVESTS_LATE: Words("Harvests too late", "puts off a harvest that it should make now"),
    Habit.LEAVES_FULL: Words("Leaves a full field", "leaves a field standing that can pay no more"),
    Habit.NO_BUILDING: Words("Passes up buildings", "passes up a building that it can pay for"),
    Habit.BUYS_TOO_SOON: Words(
        "Buys too readily", "buys a building when it should keep its thalers"
    ),
    Habit.WRONG_BUILDING: Words(
        "Buys the wrong building", "buys one building when it could make a better purchase"
    ),
    Habit.NO_THIRD_FIELD: Words("Passes up the third field", "passes up the third field"),
    Habit.BUYS_THIRD_FIELD: Words(
        "Buys the third field", "buys the third field when it should not"
    ),
    Habit.NO_HARVEST_TO_BUY: Words(
        "Does not harvest to buy", "passes up a purchase that a harvest would pay for"
    ),
    Habit.WRONG_THALER: Words(
        "Pays the wrong thalers", "pays for the third field with the wrong thalers"
    ),
    Habit.WRONG_TYPE: Words("Closes the wrong type", "names the wrong type to leave the game"),
    Habit.BURIES: Words("Buries good cards", "puts a top card under the deck that it should keep"),
    Habit.NO_BURYING: Words(
        "Keeps bad top cards", "keeps a top card that it should put under the deck"
    ),
    Habit.NO_REORDERING: Words(
        "Leaves its hand as it is", "leaves its hand as it is when it should move a card"
    ),
    Habit.WRONG_REORDERING: Words("Moves the wrong card", "moves the wrong card within its hand"),
    Habit.WRONG_DRAW_ORDER: Words(
        "Orders its draw badly", "takes the cards that it draws in the wrong order"
    ),
}


KINDS = {kind: kind for kind in HABITS_OF} | {"banks": "using the Banks"}
COST = GAIN.unsigned
HABITS_TOLD = 5  # as findings; the table has them all
CONFIRMED, UNCONFIRMED = "clearly costly", "not confirmed"
MEANINGS = {
    "Margin": "A player's score less the mean of the others'. Gains and costs are changes in it.",
    "Handing over": "The strategy plays the same deal in the same seat again, and the judge makes "
    "one kind of its decisions. The five intervals hold all at once. The gains need not add up, "
    "since one kind of decision serves another.",
    "Habit": "One way in which the strategy's choices differ from the judge's. Its cost is what "
    "the strategy gains if the judge chooses wherever that habit shows, and nowhere else. Habits "
    "are picked on some deals and measured on others, and their intervals hold all at once. Their "
    "costs overlap, so do not add them up.",
    "Example": "A moment of one game, played out many times after either move, with the cards that "
    "the player could not see dealt afresh and the strategy itself playing on. Only a clear loss "
    "is shown. These are a habit's worst cases, so their costs err on the high side.",
}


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
        yield _no_habit(result)
    for failure in result["failures"]:
        yield Finding(
            "A figure is missing, since a strategy broke down when the two shared a seat.", failure
        )
    yield from _kinds(result)
    yield from _habits(result)
    yield from _examples(result["habits"])


def _is_gain(gain: Estimate | None) -> bool:
    return bool(gain and gain.low > 0)


def _with_gains(decisions: Sequence[HandOver]) -> str:
    return listed(f"{KINDS[each['kind']]} ({GAIN.cell(each['gain']).text})" for each in decisions)


def _about_kinds(result: Result) -> Iterator[Finding]:
    strategy, judge, decisions = result["strategy"], result["judge"], result["decisions"]
    gains = [each for each in decisions if _is_gain(each["gain"])]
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
    whole = result["all_decisions"]
    if whole["gain"] and (gains or whole["gain"].value):
        yield Finding(
            f"With every decision handed over, its margin changes by {GAIN.phrase(whole['gain'])}.",
            f"Against {opponents(result['against'])}, its win share changes by "
            f"{POINTS.phrase(whole['win_gain'])}.",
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


def _no_habit(result: Result) -> Finding:
    doubts = listed(f"“{each['text']}”" for each in result["unconfirmed"][:3])
    return Finding(
        "No habit is clearly costly.", f"More --games may settle {doubts}." if doubts else ""
    )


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
        is_main=True,
        opens=True,
    )
    columns = [
        Column[HandOver]("Handed over", lambda row: row["kind"].capitalize()),
        Column[HandOver]("Margin, in thalers", lambda row: row["gain"], GAIN),
        Column[HandOver]("Win share, in points", lambda row: row["win_gain"], POINTS),
    ]
    yield DataTable("Kinds of decision", rows, columns, note)


def _label(habit: CostlyHabit) -> str:
    return WORDS[Habit[habit["habit"].upper()]].label


def _habits(result: Result) -> Iterator[Part]:
    costly, others = result["habits"], result["unconfirmed"]
    note = f"What it gains a game if {result['judge']} chooses wherever this one habit shows."
    yield Dots(
        name="habits",
        title="What its habits cost",
        note=f"{note} Bars are 95% intervals that hold all at once.",
        rows=[
            Dot(_label(habit), habit["cost"], CONFIRMED if habit in costly else UNCONFIRMED)
            for habit in (*costly, *others)
        ],
        kinds=(CONFIRMED, UNCONFIRMED),
        unit=FINE_MEAN,
        axis="Cost a game, in thalers",
        level=(0.0, "no cost"),
        opens=True,
    )
    columns = [
        Column[CostlyHabit]("Habit", lambda row: row["text"]),
        Column[CostlyHabit]("Kind", lambda row: row["kind"]),
        Column[CostlyHabit]("Cost a game", lambda row: row["cost"], FINE_MEAN),
        Column[CostlyHabit]("Turns a game", lambda row: row["turns"], FINE_MEAN),
    ]
    yield DataTable("Costly habits", costly, columns, note)
    doubt = "These looked costly on the first deals, but are not clearly so on fresh ones."
    yield DataTable("Habits that were not confirmed", others, columns, doubt, is_main=False)


def _examples(habits: Sequence[CostlyHabit]) -> Iterator[DataTable]:
    rows = [(habit, example) for habit in habits for example in habit["examples"]]
    column = Column[tuple[CostlyHabit, Example]]
    columns = [
        column("Habit", lambda row: _label(row[0])),
        column("It chose to", lambda row: row[1]["made"]),
        column("It was better to", lambda row: row[1]["better"]),
        column("By, in thalers", lambda row: row[1]["cost"], FINE_MEAN),
        column("Moment", lambda row: _watch(row[1])),
    ]
    note = "Mistakes from its own games, each confirmed by playouts."
    yield DataTable("Examples", rows, columns, note, is_main=False)
    files = [
        column("Habit", lambda row: _label(row[0])),
        column("Position file", lambda row: row[1]["position"]),
        column("Replay", lambda row: replay_at(row[1]), is_command=True),
    ]
    yield DataTable("The examples as files and commands", rows, files, is_main=False)
