"""Speed as ratios within one run, against the C yardstick and against the program itself.

Run it as `python -m benchmarks.speed` on an idle machine with a C compiler.
"""

import argparse
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.running import PROGRAM, highbohn, pace
from highbohn_sim import rl

HERE = Path(__file__).parent
PLUG_IN = HERE.parent / "strategies" / "jailer.py"
STEPS = 400


def seconds_until(text: bytes, *words: str) -> float:
    began = time.perf_counter()
    command = [*PROGRAM, *words]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        assert process.stdout
        assert text in process.stdout.readline()
        seconds = time.perf_counter() - began
        process.communicate()
    return seconds


def show(name: str, measure: Callable[[], float], rounds: int) -> None:
    values = sorted(measure() for _ in range(rounds))
    spread = f"({values[0]:.3g} to {values[-1]:.3g})"
    print(f"{name:44} {statistics.median(values):6.3g} {spread}", flush=True)


def steps(**options: str) -> float:
    """In a CPU second. The agent takes a random one of the first few legal actions, untimed."""
    games, chance, spent = rl.vector_env(256, **options), np.random.default_rng(1), 0.0
    seen, _ = games.reset(seed=1)
    for _ in range(STEPS):
        ranks = seen["action_mask"].cumsum(1)
        actions = (ranks > chance.integers(ranks[:, -1:].clip(max=4))).argmax(1)
        began = time.process_time()
        seen, *_ = games.step(actions)
        spent += time.process_time() - began
    return 256 * STEPS / spent


def against_the_yardstick(folder: Path, rounds: int) -> None:
    program = folder / "yardstick"
    subprocess.run(["cc", "-O3", "-march=native", HERE / "yardstick.c", "-o", program], check=True)

    def ratio(speed: Callable[[], float]) -> float:
        # The yardstick reports the best of three runs, so ours is the best of three too.
        yardstick = float(subprocess.check_output([program]).split()[-1])
        ours = max(speed() for _ in range(3))
        print(f"  {ours:,.0f} a CPU second, and the yardstick {yardstick:,.0f} games")
        return ours / yardstick

    show("Four balanced, highbohn", lambda: ratio(partial(pace, "balanced", games=12_000)), rounds)
    base_game = partial(pace, "basic", "--rules", "bohnanza", games=24_000)
    show("Four basic, bohnanza", lambda: ratio(base_game), rounds)
    show("Steps of 256 environments", lambda: ratio(steps), rounds)
    show("The same without trading", lambda: ratio(partial(steps, trading="balanced")), rounds)


def against_itself(rounds: int) -> None:
    def plug_in() -> float:
        return pace(PLUG_IN, games=20_000) / pace("balanced", games=20_000)

    def threads() -> float:
        def seconds(jobs: int, games: int) -> float:
            run = highbohn("simulate", "balanced", "--games", games, "--jobs", jobs, "--seed", 1)
            return float(run["seconds"])

        # The longer run less the shorter one leaves the games alone.
        one, two = ((seconds(n, 120_000 * n) - seconds(n, 20_000 * n)) / n for n in (1, 2))
        return one / two

    show("A one-hook plug-in against its parent", plug_in, rounds)
    show("Two threads against one", threads, rounds)
    print(f"Uncompiled: {pace('balanced', '--debug', games=8):.1f} games a CPU second")


def waiting(folder: Path, rounds: int) -> None:
    def all_but_games() -> float:
        run = highbohn("simulate", "balanced", "--games", "1M", "--seed", 1)
        print(f"  a million games in {run['seconds']:.1f} s on {run['run']['jobs']} threads")
        return float(1 - run["run"]["play_cpu_seconds"] / run["run"]["jobs"] / run["seconds"])

    def first_result() -> float:
        out = tempfile.mkdtemp(dir=folder)
        return seconds_until(b"{", "simulate", "--games", "4", "--json", "--out", out)

    def first_run() -> float:
        return float(highbohn("simulate", "--games", 4, cache=str(folder / "cache"))["seconds"])

    show("Share of a million games spent on all else", all_but_games, 1)
    show("Seconds for --help", lambda: seconds_until(b"Usage", "--help"), rounds)
    show("Seconds to the result of four games", first_result, rounds)
    show("Seconds for a first run, which compiles", first_run, 1)


def defaults() -> None:
    for command in "tournament", "balance", "study":
        highbohn(command, "--games", 8)  # compiles
        run = highbohn(command, "--seed", 1)
        print(f"{command}: {run['games']:,} games in {run['seconds']:.0f} s")
        if command == "balance":
            undecided = sum(card["verdict"] == "too little data" for card in run["cards"])
            print(f"  {undecided} cards are undecided")
            print(f"  pairing saves {run['variance_saved']:.0%} of the variance")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--defaults", action="store_true", help="time the default runs instead")
    asked = parser.parse_args()
    if asked.defaults:
        defaults()
        return
    with tempfile.TemporaryDirectory() as folder:
        against_the_yardstick(Path(folder), asked.rounds)
        against_itself(asked.rounds)
        waiting(Path(folder), asked.rounds)


if __name__ == "__main__":
    main()
