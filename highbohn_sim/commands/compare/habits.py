"""How the two behave differently: what they buy and when, how they harvest, and how they trade."""

from collections.abc import Iterator
from dataclasses import replace

from highbohn_sim.commands.compare.result import Contrast
from highbohn_sim.commands.shared.budgets import usual_games
from highbohn_sim.commands.shared.reporting.claims import known
from highbohn_sim.commands.shared.table import THOUSANDTHS
from highbohn_sim.rules import RuleSet
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.batches.habits import BUYS, BUYS_AT, EARNS, Both, Habit, HabitTally
from highbohn_sim.runner.job import Job, fresh_seed
from highbohn_sim.runner.runner import Order
from highbohn_sim.runner.sums import Sum, Totals
from highbohn_sim.stats.estimates import (
    SHARE_SPREAD,
    SPREAD,
    Estimate,
    around,
    half_width,
    mean,
    share,
    simultaneous,
    within,
)
from highbohn_sim.stats.paired import Paired

MOMENTS = ("first_building_at", "third_field_at", "buys_at")
SHARES = (*MOMENTS, "third_field", "buys", "barren_harvests", "small_harvests", "large_harvests")


def habits_order(duel: Job, most_games: int) -> Order:
    """A fixed number of other deals, since the duel stops when its own happen to look clear."""
    job = replace(duel, kind="habits", seed=fresh_seed(duel.seed, "habits"))
    return Order(job, min(usual_games("compare habits", job.entrants), most_games) // 2)


def contrasts(totals: Totals, rule_set: RuleSet) -> list[Contrast]:
    """Without what neither ever does, and the timing of what one of them never does."""
    tally, habits = totals.read(HabitTally), list(_habits(Names.of(rule_set)))
    alpha, deals = simultaneous(len(habits)), tally.habits[Habit.TRADES].contenders[0].deals
    found = [
        _contrast(habit, about, both, deals, alpha)
        for place, habit, about in habits
        if _has_figures(both := tally.habits[place])
    ]
    return sorted(found, key=lambda row: (not row["clear"], -abs(known(row["size"])["value"])))


def _habits(names: Names) -> Iterator[tuple[int, str, str | None]]:
    yield from ((habit, habit.name.lower(), None) for habit in Habit)
    for card, name in names.cards.items():
        yield BUYS + card, "buys", name
        yield BUYS_AT + card, "buys_at", name
    yield from ((EARNS + bean, "earns", name) for bean, name in enumerate(names.beans))


def _has_figures(both: Both) -> bool:
    first, second = both.contenders
    return bool(first.n and second.n and (first.x or second.x))


def _contrast(habit: str, about: str | None, both: Both, deals: int, alpha: float) -> Contrast:
    scale = THOUSANDTHS if habit in MOMENTS else 1

    def level(total: Sum) -> Estimate | None:
        if habit in SHARES:
            return share(total, scale, alpha)
        return within(mean(total, alpha=alpha), floor=0.0)

    first, second = both.contenders
    products = [[total.xn for total in row] for row in both.products]
    paired = Paired(first, second, products, SHARE_SPREAD * scale if habit in SHARES else SPREAD)
    gap, deviation = paired.difference(alpha), paired.deviation(deals)
    most = 1.0 if habit in SHARES else float("inf")
    difference = around(gap["value"] / scale, half_width(gap) / scale, -most, most)
    return {
        "habit": habit,
        "about": about,
        "a": level(first),
        "b": level(second),
        "difference": difference,
        "size": _divided(difference, deviation / scale),
        "clear": not gap["low"] <= 0 <= gap["high"],
    }


def _divided(estimate: Estimate, by: float) -> Estimate:
    value, low, high = estimate["value"], estimate["low"], estimate["high"]
    return {"value": value / by, "low": low / by, "high": high / by}
