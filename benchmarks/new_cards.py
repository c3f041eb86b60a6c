"""Whether a simple habit plays a card better than a strategy does, for cards drawn at random.

Run it as `python -m benchmarks.new_cards`. This is the search that precedes a verdict on an
invented card, with more games. A learned strategy is first adapted to the card.
"""

import argparse
import contextlib
import random

from highbohn_sim.adapt.adapting import adapted
from highbohn_sim.adapt.random_rules import with_random_cards
from highbohn_sim.analysis.cards import habits
from highbohn_sim.analysis.sections.claims import known
from highbohn_sim.game.rules import RuleSet, load_rules
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.executors import Threads
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.runner import Runner

TOLERANCE = 0.5  # thalers of margin


def random_card(seed: int, number: int) -> tuple[str, RuleSet]:
    """The name of the printed card whose place it takes, and the rules with it."""
    chance, printed = random.Random(f"{seed} {number}"), load_rules()
    name = chance.choice(list(printed.buildings))
    return name, with_random_cards(chance, printed, [name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strategy", default="balanced")
    parser.add_argument("--cards", type=int, default=40)
    parser.add_argument("--trials", type=int, default=1000, help="games for each habit")
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--jobs", type=int, default=1)
    asked, good = parser.parse_args(), 0
    print("| In place of | Points | Text | Best habit | Gain |\n" + "|---" * 5 + "|")
    with contextlib.closing(Threads(asked.jobs)) as executor:
        for number in range(asked.cards):
            name, rules = random_card(asked.seed, number)
            runner, table = Runner(executor), TableRules(rules, 4)
            player = adapted(runner, load_strategy(asked.strategy), table)
            seed = asked.seed * asked.cards + number
            habit, found = habits.best_habit(runner, table, player, name, seed, asked.trials)
            gain, text = known(found), rules.describe(name)
            good += gain.value < TOLERANCE
            points, figure = (
                rules.buildings[name].scores,
                f"{gain.value:+.2f} ± {gain.half_width:.2f}",
            )
            print(f"| {name} | {points} | {text} | {habit} | {figure} |", flush=True)
    print(f"\nFor {good} of {asked.cards} cards the best habit gains under {TOLERANCE} thalers.")


if __name__ == "__main__":
    main()
