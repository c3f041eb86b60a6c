"""How strong and how fast the panel of experts is, and how well it copes with new cards.

Run it as `python -m benchmarks.expert` in a clone, or name parts. All take about half an hour of
processor time. The shipped weights were trained with seed 1, so any other seed gives deals and
cards that they never saw.
"""

import argparse
import contextlib
import random
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.running import highbohn, one_against, pace, percent
from highbohn_sim.adapt.adapting import adapted
from highbohn_sim.adapt.random_rules import with_random_cards
from highbohn_sim.game.rules import RULE_SETS, load_rules
from highbohn_sim.players.loading.loader import load_built_in
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.executors import Threads, all_cores
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.outcomes import win_share
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.stats.estimates import as_json

ROOT = Path(__file__).parents[1]
ABUSERS = sorted(ROOT.glob("tests/game/engine/abusers/[!_]*.py"))
MEMBERS = [f"expert:member={member}" for member in (1, 2, 3)]
RELEASED = "281bb3d:highbohn_sim/learn/shipped_weights/highbohn-4.weights"
CHANGES = [
    "buildings.4 Jail.price=5",
    "buildings.4 Saloon.ability={kind=stew,beanometer={4=1,6=2,8=3}}",
    "buildings.3 Farm.effects=[{when=harvest,do=score}]",
    "buildings.2 Bank.effects=[{when=gift,do=score,amount=2}]",
    "buildings.2 Gold mine={points=4,effects=[{when=turn_start,do=score,amount=-1}]}",
]
NO_CHANGE = [  # of those that need adapting
    "rulings.tie_break=shared",
    "game.handicap=[0,1,1.5,2.5]",
    "game.equal_turns=true",
    "game.hand=[3,4,5,6]",
]


def train(*words: object) -> Any:
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    run = highbohn("train", *words)
    spent = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    print(f"  {run['games']:,} games, {run['run']['wall_seconds']:.0f} s, {spent:.0f} CPU s")
    return run


def duel(
    runner: Runner, table: TableRules, seed: int, one: Recipe, rest: Recipe, games: int
) -> str:
    """Of players as they are, since a command would adapt them."""
    tally = runner.play_one(duel_job(table, seed, [one], [rest] * 3), games).totals.read(DuelTally)
    return percent(as_json(win_share(tally.contenders[0].win)))


def members(seed: int) -> None:
    """Each member against three balanced."""
    for name in MEMBERS:
        print(f"  {name}: {one_against(name, 'balanced', 12_000, '--seed', seed)}")


def released(seed: int) -> None:
    """Each member against three experts with the weights of release 0.2.0."""
    with tempfile.TemporaryDirectory() as folder:
        weights = subprocess.check_output(["git", "show", RELEASED], cwd=ROOT)
        Path(folder, "old.weights").write_bytes(weights)
        old = Path(folder, "old.toml")
        old.write_text('extends = "built-in/expert"\nweights = "old.weights"')
        for name in MEMBERS:
            print(f"  {name}: {one_against(name, old, 6000, '--seed', seed)}")
        print(f"  those against balanced: {one_against(old, 'balanced', 6000, '--seed', seed)}")


def tables(seed: int) -> None:
    """One of the panel at a table of balanced."""
    for rules in RULE_SETS:
        for players in 3, 4, 5:
            table = "--rules", rules, "--players", players, "--seed", seed
            print(f"  {rules}, {players}: {one_against('panel', 'balanced', 9000, *table)}")


def cards(seed: int) -> None:
    """One of the panel, unadapted, against three balanced, with five or six invented cards."""
    printed, rule_sets = load_rules(), [load_rules(ROOT / "configs/rules/six-ideas.toml")]
    for chance in (random.Random(f"{seed} {number}") for number in range(12)):
        replaced = chance.sample(list(printed.buildings), 5)
        rule_sets.append(with_random_cards(chance, printed, replaced))
    with contextlib.closing(Threads(all_cores())) as executor:
        for rule_set in rule_sets:
            players = load_built_in("panel"), load_built_in("balanced")
            print(f"  {duel(Runner(executor), TableRules(rule_set, 4), seed, *players, 1200)}")


def others(seed: int) -> None:
    """One of the panel against three of another strategy, and one of those against three of it."""
    for name in "balanced", "shrewd", "loner", "shark", "giver", *ABUSERS:
        ours = one_against("panel", name, 1200, "--seed", seed)
        theirs = one_against(name, "panel", 1200, "--seed", seed)
        print(f"  {Path(str(name)).stem:10} {ours}; {theirs}")


def response(seed: int) -> None:
    """The expert, trained against all three members for about ten minutes of processor time."""
    against = [word for name in MEMBERS for word in ("--against", name)]
    run = train("--from", "expert", *against, "--games", 160_000, "--seed", seed)
    print(f"  {percent(run['win_share'])}")


def speed(seed: int) -> None:
    """Four experts' games a CPU second, as a share of four balanced's."""
    for _ in range(3):
        slow = pace("expert", games=2400, seed=seed)
        fast = pace("balanced", games=24_000, seed=seed)
        print(f"  {slow / fast:.3f} ({slow:.0f} and {fast:,.0f})")


def adapting(seed: int) -> None:
    """The expert, adapted to some changes, against three that are not adapted."""
    expert = load_built_in("expert")
    with contextlib.closing(Threads(all_cores())) as executor:
        for settings in *([change] for change in CHANGES), NO_CHANGE:
            runner, table = Runner(executor), TableRules(load_rules(settings=settings), 4)
            began = time.process_time()
            player = adapted(runner, expert, table, always=True, seed=seed)
            spent, wins = (
                time.process_time() - began,
                duel(runner, table, seed, player, expert, 5000),
            )
            print(f"  {' '.join(settings)}: {wins}, in {spent:.0f} CPU s")


PARTS: dict[str, Callable[[int], None]] = {
    part.__name__: part
    for part in (members, released, tables, cards, others, response, speed, adapting)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(PARTS)}")
    parser.add_argument("--seed", type=int, default=2026)
    asked = parser.parse_args()
    for name in asked.parts or PARTS:
        print(PARTS[name].__doc__, flush=True)
        PARTS[name](asked.seed)


if __name__ == "__main__":
    main()
