"""Whether `balanced` resists the other heuristics and a newly tuned invader.

Run it as `python -m benchmarks.strength`. Each table takes a default `tune`, and a little more.
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.running import highbohn, one_against, percent
from highbohn_sim.players.loading.loader import HEURISTICS

TABLES = {"4": ("highbohn", 4), "3": ("highbohn", 3), "5": ("highbohn", 5), "cognac": ("cognac", 4)}
DETUNED = {
    "resale": 0.1,
    "asking": 0,
    "margin_passive": 0,
    "hazard": 0,
    "building": 0,
    "third_field": 0,
}


def invade(rules: str, players: int, seed: int) -> None:
    shared = "--rules", rules, "--players", players, "--seed", seed
    print(f"{rules}, {players} players: one strategy against a table of balanced", flush=True)
    for name in HEURISTICS[1:]:
        print(f"  {name:10} {one_against(name, 'balanced', 12_000, *shared)}", flush=True)
    # Short steps find more than the default ones from a start that is already good.
    run = highbohn("tune", "balanced", "--against", "balanced", "--spread", 0.07, *shared)
    wins, seconds = percent(run["contenders"][0]["win_share"]), run["run"]["wall_seconds"]
    print(f"  {'invader':10} {wins}, tuned in {seconds:.0f} s", flush=True)


def win_back(seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "detuned.toml")
        file.write_text("[params]\n" + "".join(f"{k} = {v}\n" for k, v in DETUNED.items()))
        run = highbohn("tune", file, "--against", "balanced", "--seed", seed)
    after, before = (percent(each["win_share"]) for each in run["contenders"])
    print(f"A detuned balanced wins {before}, and after tune {after}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(TABLES)}, detuned, lookahead")
    parser.add_argument("--seed", type=int, default=2026)
    asked = parser.parse_args()
    for part in asked.parts or [*TABLES, "detuned", "lookahead"]:
        if part == "detuned":
            win_back(asked.seed)
        elif part == "lookahead":
            print("lookahead wins", one_against(part, "balanced", 800, "--seed", asked.seed))
        else:
            invade(*TABLES[part], asked.seed)


if __name__ == "__main__":
    main()
