"""Finding the costly habits on one lot of deals, and measuring their costs on another."""

from collections.abc import Iterator

from highbohn_sim.commands.review import result
from highbohn_sim.commands.review.budget import Budget
from highbohn_sim.commands.review.mending import Mended, Mending, gain_of
from highbohn_sim.commands.review.words import WORDS
from highbohn_sim.compiled import bit, bits, has, lowest_bit
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.batches.review import ABOUT_A_CARD
from highbohn_sim.runner.batches.slips import HABITS_OF, Habit
from highbohn_sim.runner.batches.styles import Choice
from highbohn_sim.runner.runner import Runner
from highbohn_sim.stats.estimates import amount, ratio, simultaneous, variance_of_mean

MOST_OF_A_KIND = 3
CARDS_NAMED = 3


def measure_habits(runner: Runner, mending: Mending, budget: Budget) -> list[result.Habit]:
    """Those that looked costly, with intervals that hold all at once. The costliest is first."""
    runner.begin("Looking for habits", sum(map(budget.to_find, Choice)))
    picked = {kind: _suspects(runner, mending, kind, budget.to_find(kind)) for kind in Choice}
    picked = {kind: sets for kind, sets in picked.items() if sets}
    alpha = simultaneous(sum(map(len, picked.values())))
    runner.begin("Measuring habits", sum(map(budget.to_measure, picked)))
    habits = [
        _describe(mending, kind, mended, alpha)
        for kind, sets in picked.items()
        for mended in mending.play(runner, sets, budget.to_measure(kind), "measuring")
    ]
    measured = [(each["cost"]["value"], each) for each in habits if each["cost"]]
    return [each for _, each in sorted(measured, key=lambda pair: -pair[0])]


def _suspects(runner: Runner, mending: Mending, kind: Choice, games: int) -> list[int]:
    """Those whose cost is more than half its standard error, each as a set of one."""
    found = mending.play(runner, [bit(habit) for habit in bits(HABITS_OF[kind])], games, "finding")
    costs = {each.habits: ratio(each.effect.lead) or 0.0 for each in found}
    suspects = [
        each.habits
        for each in found
        if costs[each.habits] > variance_of_mean(each.effect.lead) ** 0.5 / 2
    ]
    return sorted(sorted(suspects, key=lambda habits: -costs[habits])[:MOST_OF_A_KIND])


def _describe(mending: Mending, kind: Choice, mended: Mended, alpha: float) -> result.Habit:
    habit, table_rules = Habit(lowest_bit(mended.habits)), mending.duel.table_rules
    cards = Names.of(table_rules.rule_set).cards
    return {
        "habit": habit.name.lower(),
        "kind": kind.name.lower(),
        "text": WORDS[habit].text,
        "cost": gain_of(mended.effect, table_rules.players, alpha)["gain"],
        "turns": amount(mended.tally.turns[habit], spread=1),
        "cards": [cards[card] for card in _commonest_cards(mended, habit)],
        "examples": [],
    }


def _commonest_cards(mended: Mended, habit: Habit) -> Iterator[int]:
    if has(ABOUT_A_CARD, habit):
        games = [total.x for total in mended.tally.cards[habit - Habit.NO_BUILDING]]
        commonest = sorted(range(len(games)), key=lambda card: -games[card])
        yield from (card for card in commonest[:CARDS_NAMED] if games[card])
