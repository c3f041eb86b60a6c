"""The time to an answer, and the memory, of the last commit against an earlier one.

Run it as `python -m benchmarks.answers` on an idle machine, or name some of the measures. It clones
and installs both commits, so it needs git, make and the packages, and ignores what is uncommitted.
"""

import argparse
import functools
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.memory import peak_megabytes
from benchmarks.speed import HERE, highbohn

RELEASE = "5a96264"  # 0.1.0
SELDOM = 0.02  # of the games; a card that is bought less often reaches no precision
CHANGED_CARDS = {  # in ways that 0.1.0 can state too
    "4 Jail": "price=3",
    "2 Farm": "price=3",
    "3 Bank": "price=2",
    "2 Blacksmith": "price=1",
}


@dataclass
class Clone:
    commit: str
    folder: Path

    @functools.cached_property
    def tree(self) -> Path:
        tree = self.folder / "tree"
        subprocess.run(["git", "clone", "--quiet", "--no-checkout", HERE.parent, tree], check=True)
        subprocess.run(
            ["git", "checkout", "--quiet", "--detach", self.commit], cwd=tree, check=True
        )
        return tree

    @property
    def _own_settings(self) -> list[str]:
        """Neither clone gains from what the other has fetched or compiled."""
        cache = f"HIGHBOHN_CACHE={self.folder / 'cache'}"
        return ["env", "-u", "PYTHONPATH", "PIP_NO_CACHE_DIR=1", cache]

    def make(self, target: str) -> float:
        """The seconds that it takes."""
        tree, began = self.tree, time.perf_counter()
        done = subprocess.run([*self._own_settings, "make", target], cwd=tree, capture_output=True)
        if done.returncode:
            raise SystemExit(f"make {target} failed at {self.commit}:\n{done.stderr.decode()}")
        return time.perf_counter() - began

    @functools.cached_property
    def program(self) -> list[str]:
        """Installed, and with all compiled that the measures need."""
        self.make(".venv/installed")
        program = [*self._own_settings, str(self.tree / ".venv" / "bin" / "highbohn")]
        highbohn("balance", "--card", "4 Jail", "--games", 400, program=program)
        highbohn("simulate", "--games", 4, program=program)
        return program

    def run(self, *words: object) -> dict[str, Any]:
        return highbohn(*words, program=self.program)


def fresh_clone(then: Clone, now: Clone, asked: argparse.Namespace) -> None:
    seconds = []
    for clone in then, now:
        installing, running = clone.make(".venv/installed"), clone.make("run")
        print(f"  {clone.commit}: {installing:.0f} s to install, {running:.0f} s to run")
        seconds.append(installing + running)
    print(f"make run on a fresh clone takes {seconds[1] / seconds[0]:.2f} times as long, target 1")


def balance(then: Clone, now: Clone, asked: argparse.Namespace) -> None:
    seconds = []
    for clone in then, now:
        run = clone.run("balance", "--precision", asked.precision)
        margins = (
            card["purchase"]["margin"]
            for card in run["cards"]
            if card["buy_rate"]["value"] >= SELDOM
        )
        widest = max(margin["high"] - margin["value"] for margin in margins)
        print(f"  {clone.commit}: {_cost(run)}, purchase values within ±{widest:.3f}")
        seconds.append(run["seconds"])
    print(f"balance to ±{asked.precision} is {seconds[0] / seconds[1]:.2f} times sooner, target 2")


def verdict(then: Clone, now: Clone, asked: argparse.Namespace) -> None:
    slowest = 0.0
    for card, change in CHANGED_CARDS.items():
        for clone in then, now:
            run = clone.run("balance", "--card", card, "--set", f'buildings."{card}".{change}')
            found = run["cards"][0]["verdict"]
            print(f"  {clone.commit}: {card} with {change} is {found}, {_cost(run)}")
        slowest = max(slowest, run["seconds"])
    print(f"The slowest verdict on one changed card takes {slowest:.1f} s, target 10")


def memory(then: Clone, now: Clone, asked: argparse.Namespace) -> None:
    old, new = (peak_megabytes(asked.games, program=clone.program) for clone in (then, now))
    print(f"  {then.commit}: {old:.0f} MB, {now.commit}: {new:.0f} MB")
    print(f"The peak memory of {asked.games:,} games is {new / old:.2f} times as high, target 1")


def expert(then: Clone, now: Clone, asked: argparse.Namespace) -> None:
    run = now.run("balance", "--strategy", "expert")
    undecided = sum(card["verdict"] == "too little data" for card in run["cards"])
    print(f"balance with expert takes {_cost(run)}, target 600; {undecided} cards are undecided")


def _cost(run: dict[str, Any]) -> str:
    return f"{run['seconds']:.1f} s ({run['run']['play_cpu_seconds']:.1f} CPU s of play)"


# In the order in which they run, since only the first finds the clones fresh.
MEASURES: dict[str, Callable[[Clone, Clone, argparse.Namespace], None]] = {
    "fresh": fresh_clone,
    "balance": balance,
    "verdict": verdict,
    "memory": memory,
    "expert": expert,
}
ONLY_IF_NAMED = {"expert"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", help=f"of {', '.join(MEASURES)}; all but the last")
    parser.add_argument("--against", default=RELEASE, metavar="COMMIT")
    parser.add_argument("--precision", type=float, default=0.07, help="the default of 0.1.0")
    parser.add_argument("--games", type=int, default=1_000_000, help="for the memory")
    asked = parser.parse_args()
    chosen = set(asked.measures) or MEASURES.keys() - ONLY_IF_NAMED
    if unknown := chosen - MEASURES.keys():
        parser.error(f"there is no measure {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as folder:
        then, now = (
            Clone(_commit(name), Path(folder, side))
            for side, name in (("then", asked.against), ("now", "HEAD"))
        )
        for name, measure in MEASURES.items():
            if name in chosen:
                measure(then, now, asked)


def _commit(name: str) -> str:
    command = ["git", "rev-parse", "--short", "--verify", f"{name}^{{commit}}"]
    return subprocess.check_output(command, cwd=HERE, text=True).strip()


if __name__ == "__main__":
    main()
