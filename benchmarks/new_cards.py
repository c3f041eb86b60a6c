"""Whether a simple habit plays a card better than a strategy does, for cards drawn at random.

Run it as `python -m benchmarks.new_cards`. A learned strategy is first adapted to the card. The
three rivals play the same strategy and leave the card alone, so that the figure is the owner's, and
is not thinned out by games in which another has it. The best habit is picked on some deals, and
then set against the strategy on fresh ones.
"""

import argparse
import contextlib
import functools
import random
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from highbohn_sim.analysis.adapt import adapt, training_games
from highbohn_sim.analysis.adapt.random_rules import with_random_cards
from highbohn_sim.analysis.sections.claims import known
from highbohn_sim.game.rules import RuleSet, load_rules
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.executors import Threads
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.stats.estimates import Estimate, mean

PLAYERS = 4
TOLERANCE = 0.5  # thalers of margin

# By name: the parameters of habit.py.
HABITS: dict[str, dict[str, float]] = {
    "buys at once": {"at_once": 1},
    "buys in the second half": {"not_before": 0.5},
    "buys in the last fifth": {"not_before": 0.8},
    "buys after the last turn": {"not_before": 1},
    "never buys": {"not_before": 2},
    "asks 1.5 less for a card": {"shift": -1.5},
    "asks 0.4 less for a card": {"shift": -0.4},
    "asks 0.4 more for a card": {"shift": 0.4},
    "wants 0.3 less from a deal": {"least_gain": -0.3},
    "wants 0.7 more from a deal": {"least_gain": 0.7},
    "harvests at 2 beans": {"harvest_at": 2},
    "harvests at 4 beans": {"harvest_at": 4},
    "harvests only when it must": {"leaves_fields": 1},
}


class NewCard(NamedTuple):
    name: str  # of the printed card whose place it takes
    rules: RuleSet
    player: Recipe


def random_card(seed: int, number: int, player: Recipe) -> NewCard:
    chance, printed = random.Random(f"{seed} {number}"), load_rules()
    name = chance.choice(list(printed.buildings))
    return NewCard(name, with_random_cards(chance, printed, [name]), player)


class Finding(NamedTuple):
    habit: str
    gain: Estimate  # in thalers of margin, over the player


def best_habit(runner: Runner, card: NewCard, trials: int, games: int, seed: int) -> Finding:
    """Each habit plays the same `trials`, and the best of them `games` more."""
    margins = {
        habit: duel(runner, card, [habit], trials, 2 * seed).contenders[0].margin
        for habit in HABITS
    }
    best = max(margins, key=lambda habit: margins[habit].x)
    return Finding(best, gain_of(runner, card, best, games, 2 * seed + 1))


def gain_of(runner: Runner, card: NewCard, habit: str, games: int, seed: int) -> Estimate:
    tally = duel(runner, card, [habit, None], games, seed)
    return known(mean(tally.difference.margin, PLAYERS - 1))


def duel(
    runner: Runner, card: NewCard, habits: list[str | None], games: int, seed: int
) -> DuelTally:
    """One or two players of these habits, where None is the player as it is."""
    contenders = [with_habit(card, each) if each else card.player for each in habits]
    rivals = [with_habit(card, "never buys")] * (PLAYERS - 1)
    job = duel_job(TableRules(card.rules, PLAYERS), seed, contenders, rivals)
    return runner.play_one(job, games).totals.read(DuelTally)


def with_habit(card: NewCard, habit: str) -> Recipe:
    layers, params = (*card.player.layers, _plug_in().layers[-1]), _plug_in().params
    player = replace(card.player, layers=layers, params=params | card.player.params)
    return player.with_params({"card": Names.of(card.rules).card(card.name), **HABITS[habit]})


@functools.cache
def _plug_in() -> Recipe:
    return load_strategy(str(Path(__file__).with_name("habit.py")))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--strategy", default="balanced")
    parser.add_argument("--cards", type=int, default=40)
    parser.add_argument("--trials", type=int, default=1000, help="games for each habit")
    parser.add_argument("--games", type=int, default=3000, help="pairs for the best habit")
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--jobs", type=int, default=1)
    asked, good = parser.parse_args(), 0
    print("| In place of | Points | Text | Best habit | Gain |\n" + "|---" * 5 + "|")
    with contextlib.closing(Threads(asked.jobs)) as executor:
        for number in range(asked.cards):
            card, runner = (
                random_card(asked.seed, number, load_strategy(asked.strategy)),
                Runner(executor),
            )
            seed, table = asked.seed * asked.cards + number, TableRules(card.rules, PLAYERS)
            if games := training_games(card.player, None):
                card = card._replace(player=adapt(runner, card.player, table, seed, games))
            habit, gain = best_habit(runner, card, asked.trials, asked.games, seed)
            good += gain.value < TOLERANCE
            points, text = card.rules.buildings[card.name].scores, card.rules.describe(card.name)
            figure = f"{gain.value:+.2f} ± {gain.half_width:.2f}"
            print(f"| {card.name} | {points} | {text} | {habit} | {figure} |", flush=True)
    print(f"\nFor {good} of {asked.cards} cards the best habit gains under {TOLERANCE} thalers.")


if __name__ == "__main__":
    main()
