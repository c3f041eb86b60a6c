"""Rules of thumb: the habits in which the winner of a `compare` step clearly differs."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple, cast

from highbohn_sim.analysis.results import Heading
from highbohn_sim.analysis.sections.claims import known
from highbohn_sim.analysis.sections.heading import rules_name
from highbohn_sim.analysis.strategies.compare import Contrast, Result
from highbohn_sim.analysis.strategies.compare.report import deed_of, habits_chart
from highbohn_sim.report.parts import DataTable, Finding, Part
from highbohn_sim.report.words import opponents
from highbohn_sim.words import counted, listed

LEAST_SIZE = 0.5  # standard deviations; a smaller difference is no rule for a person
MOST_RULES, MOST_NAMED, MOST_ABOUT = 10, 5, 2

# For a habit: the rule if the winner has more of it, and if less. Others only repeat these.
_RULES = {
    "vetoes": ("Weigh each deal as a whole, and be ready to refuse", "Refuse fewer deals"),
    "trades": ("Trade more often", "Trade less often"),
    "gifts_given": ("Give more away", "Give less away"),
    "gifts_taken": ("Take more gifts", "Take fewer gifts"),
    "got_on_other_turns": ("Get more cards on rivals' turns", "Get fewer cards on rivals' turns"),
    "got_on_own_turns": ("Get more cards on your own turns", "Get fewer cards on your own turns"),
    "planted_from_hand": ("Plant the second card more often", "Keep the second card more often"),
    "harvest_size": ("Let your fields grow longer", "Harvest sooner"),
    "barren_harvests": ("Clear a poor field for nothing", "Avoid harvests that earn nothing"),
    "earns": ("Earn more from {}", "Rely less on {}"),
    "buildings": ("Buy more buildings", "Buy fewer buildings"),
    "first_building_at": ("Start building later", "Start building sooner"),
    "third_field": ("Buy the third field more often", "Buy the third field less often"),
    "buys": ("Go for the {}", "Pass more often on the {}"),
    "buys_at": ("Wait longer for the {}", "Be quicker to buy the {}"),
}


class Rule(NamedTuple):
    words: str
    evidence: str


def rules_of_thumb(habits: Sequence[Contrast]) -> list[Rule]:
    """The largest difference first."""
    alike: dict[str, list[Contrast]] = {}
    for row in habits:
        size = known(row["size"]).value
        if row["clear"] and row["habit"] in _RULES and abs(size) >= LEAST_SIZE:
            alike.setdefault(_RULES[row["habit"]][size < 0], []).append(row)
    return [
        Rule(
            words.format(listed(row["about"] or "" for row in rows[:MOST_ABOUT])),
            listed(map(deed_of, rows[:MOST_ABOUT])),
        )
        for words, rows in list(alike.items())[:MOST_RULES]
    ]


def thumb_parts(step: Heading, number: int) -> list[Part]:
    """None for any other step, or if the winner has no habit worth a rule."""
    data = cast(Result, step)
    is_won = step["command"] == "compare" and step["games"] and data["verdict"] == "better"
    if not (is_won and (rules := rules_of_thumb(data.get("habits", [])))):
        return []
    a, b = (each["strategy"] for each in data["contenders"])
    named = " ".join(f"{rule.words}." for rule in rules[:MOST_NAMED])
    where = f"{rules_name(data)} against {opponents(data['against'])}"
    caution = "None was tested alone."
    return [
        Finding(
            f"{a} is better than {b}, and its habits suggest rules of thumb.",
            f"{named} That is for {where}. {caution}",
        ),
        replace(
            habits_chart(data),
            name=f"overview-{number:02}-habits",
            title=f"How {a} differs from {b}",
        ),
        DataTable.of_values(
            f"Rules of thumb from {a}",
            ["Rule", f"What {a} does (against what {b} does)"],
            [[f"{rule.words}.", f"It {rule.evidence}."] for rule in rules],
            note=f"From {counted(data['habit_games'], 'game')} of {where}, largest difference "
            f"first. Each difference is beyond chance. {caution}",
        ),
    ]
