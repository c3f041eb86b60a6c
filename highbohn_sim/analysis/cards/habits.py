"""Whether a simple habit of its owner plays a card better than a player does.

The rivals leave the card alone, so that the figure is the owner's, and is not thinned out by games
in which another has it. The best habit is picked on some deals, and measured on fresh ones.
"""

from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.loading import nearest_printed
from highbohn_sim.players.loading.loader import with_layer
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.job import Job, TableRules, fresh_seed
from highbohn_sim.simulation.runner import Order, Runner
from highbohn_sim.stats.estimates import Estimate, mean

TRIALS = 300  # games for each habit
CONFIRMING = 4  # times as many for the best

# By name: the parameters of players/habit.py.
HABITS: dict[str, dict[str, float]] = {
    "buys it at once": {"buys_at_once": 1},
    "buys it in the second half": {"buys_from": 0.5},
    "buys it in the last fifth": {"buys_from": 0.8},
    "buys it after the last turn": {"buys_from": 1},
    "never buys it": {"buys_from": 2},
    "asks 1.5 less for a card": {"asks_more": -1.5},
    "asks 0.4 less for a card": {"asks_more": -0.4},
    "asks 0.4 more for a card": {"asks_more": 0.4},
    "wants 0.3 less from a deal": {"wants_more": -0.3},
    "wants 0.7 more from a deal": {"wants_more": 0.7},
    "harvests at 2 beans": {"harvests_at": 2},
    "harvests at 4 beans": {"harvests_at": 4},
    "harvests only when it must": {"leaves_fields": 1},
}


def edited_cards(rule_set: RuleSet) -> set[str]:
    """Those that are new, or differ from the printed ones in more than their names."""
    printed = nearest_printed(rule_set)
    return set(rule_set.changed_cards(printed)) & set(rule_set.touched_cards(printed))


def with_habit(player: Recipe, rule_set: RuleSet, card: str, habit: str) -> Recipe:
    index = Names.of(rule_set).card(card)
    return with_layer(player, "habit").with_params({"habit_card": index, **HABITS[habit]})


def best_habit(
    runner: Runner, table: TableRules, player: Recipe, card: str, seed: int, trials: int
) -> tuple[str, Estimate | None]:
    """Return it with what it gains in margin. Each habit plays the same `trials`."""
    first = fresh_seed(seed, "habits")
    runner.progress.begin(f"Trying habits for the {card}", trials * (len(HABITS) + 2 * CONFIRMING))
    orders = [Order(_duel(table, player, card, [habit], first), trials) for habit in HABITS]
    margins = [each.totals.read(DuelTally).contenders[0].margin.x for each in runner.play(orders)]
    best = list(HABITS)[margins.index(max(margins))]
    return best, gain_of(runner, table, player, card, best, seed, CONFIRMING * trials)


def gain_of(
    runner: Runner, table: TableRules, player: Recipe, card: str, habit: str, seed: int, games: int
) -> Estimate | None:
    job = _duel(table, player, card, [habit, None], fresh_seed(seed, "best habit"))
    tally = runner.play_one(job, games).totals.read(DuelTally)
    return mean(tally.difference.margin, table.players - 1)


def _duel(table: TableRules, player: Recipe, card: str, habits: list[str | None], seed: int) -> Job:
    """Of one or two players with these habits, where None is the player as it is."""
    rival, *contenders = (
        with_habit(player, table.rule_set, card, habit) if habit else player
        for habit in ("never buys it", *habits)
    )
    return duel_job(table, seed, contenders, [rival] * (table.players - 1))
