"""Whether `balanced` resists the other heuristics and a newly tuned invader.

Run it as `python benchmarks/strength.py`. Each table takes a default `tune`, and a little more.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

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


def highbohn(*words: object) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        command = [
            sys.executable,
            "-m",
            "highbohn_sim",
            *map(str, words),
            "--json",
            "--out",
            folder,
        ]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def percent(estimate: dict[str, float]) -> str:
    return "{value:.1%} ({low:.1%} to {high:.1%})".format(**estimate)


def invade(rules: str, players: int, seed: int) -> None:
    shared = "--rules", rules, "--players", players, "--seed", seed
    print(f"{rules}, {players} players: one strategy against a table of balanced", flush=True)
    for name in HEURISTICS[1:]:
        run = highbohn("simulate", name, "balanced", "--games", 12_000, *shared)
        print(f"  {name:10} {percent(run['lineup'][0]['win_share'])}", flush=True)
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
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(TABLES)}, detuned, base")
    parser.add_argument("--seed", type=int, default=2026)
    asked = parser.parse_args()
    for part in asked.parts or [*TABLES, "detuned", "base"]:
        if part == "detuned":
            win_back(asked.seed)
        elif part == "base":
            run = highbohn(
                "simulate",
                "balanced",
                "--rules",
                "bohnanza",
                "--games",
                20_000,
                "--seed",
                asked.seed,
            )
            print("Four balanced in the base game score", run["lineup"][0]["score"])
        else:
            invade(*TABLES[part], asked.seed)


if __name__ == "__main__":
    main()
