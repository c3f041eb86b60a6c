"""How strong `expert` is, whether its table can be invaded, and how soon `train` gets there.

Run it as `python -m benchmarks.expert`, or name parts. All take about a quarter of an hour.
The shipped weights were trained with seed 1, so any other seed gives deals that they never saw.
"""

import argparse
import resource
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.running import highbohn, one_against, pace, percent
from highbohn_sim.players.loading.loader import HEURISTICS

ABUSERS = sorted(Path(__file__).parents[1].glob("tests/game/engine/abusers/[!_]*.py"))
# One that few buy becomes good, and one that all buy becomes harmful. The points come later, so
# only training can show them.
CHANGED_CARDS = """
[buildings."3 Farm"]
effects = [{ when = "harvest", do = "score" }]

[buildings."2 Gold mine"]
effects = [{ when = "turn_start", do = "score", amount = -1 }]
"""


def train(*words: object) -> Any:
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    run = highbohn("train", *words)
    spent = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    print(f"  {run['games']:,} games, {run['run']['wall_seconds']:.0f} s, {spent:.0f} CPU s")
    return run


def tables(seed: int) -> None:
    """One expert at a table of balanced."""
    for rules in "highbohn", "cognac", "bohnanza":
        for players in 3, 4, 5:
            table = "--rules", rules, "--players", players, "--seed", seed
            print(f"  {rules}, {players}: {one_against('expert', 'balanced', 3000, *table)}")


def heuristics(seed: int) -> None:
    """One expert against three of each heuristic."""
    for name in HEURISTICS[1:]:
        print(f"  {name:10} {one_against('expert', name, 1200, '--seed', seed)}")


def lookahead(seed: int) -> None:
    """One expert against three lookahead."""
    print(f"  {one_against('expert', 'lookahead', 100, '--seed', seed)}")


def invaders(seed: int) -> None:
    """One other strategy against three experts."""
    for name in *HEURISTICS, *ABUSERS, "lookahead":
        games = 60 if name == "lookahead" else 400
        print(f"  {Path(str(name)).stem:10} {one_against(name, 'expert', games, '--seed', seed)}")


def response(seed: int) -> None:
    """The expert, trained further against three experts."""
    run = train("--from", "expert", "--against", "expert", "--games", 50_000, "--seed", seed)
    print(f"  {percent(run['win_share'])}")


def speed(seed: int) -> None:
    """Four experts' games a CPU second, as a share of four balanced's."""

    for _ in range(3):
        slow, fast = pace("expert", games=800, seed=seed), pace("balanced", games=24_000, seed=seed)
        print(f"  {slow / fast:.3f} ({slow:.0f} and {fast:,.0f})")


def learning(seed: int) -> None:
    """A default train from nothing, against three balanced."""
    print(f"  {percent(train('--seed', seed)['win_share'])}")


def adapting(seed: int) -> None:
    """The share of games in which four such players buy a changed card."""
    with tempfile.TemporaryDirectory() as folder:
        rules, adapted = Path(folder, "changed.toml"), Path(folder, "adapted.toml")
        rules.write_text(CHANGED_CARDS)
        train("--from", "expert", "--rules", rules, "--seed", seed, "--save", adapted)
        for name, words in (
            ("expert, printed cards", ["expert"]),
            ("expert, changed cards", ["expert", "--rules", rules]),
            ("adapted, changed cards", [adapted, "--rules", rules]),
        ):
            run = highbohn("simulate", *words, "--games", 600, "--seed", seed + 1)
            for card in run["buildings"]:
                if card["card"] in CHANGED_CARDS:
                    when = card["bought_at"]["value"] if card["bought_at"] else 1
                    print(f"  {name}: {card['card']} {percent(card['buy_rate'])}, at {when:.0%}")


PARTS: dict[str, Callable[[int], None]] = {
    part.__name__: part
    for part in (tables, heuristics, lookahead, invaders, response, speed, learning, adapting)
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
