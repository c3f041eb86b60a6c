"""Peak memory of `simulate` for few and for many games, with and without --keep-games.

Run it as `python -m benchmarks.memory`. It exits with 1 if memory grows or passes the limit.
"""

import argparse
import os
import subprocess
import sys
import tempfile

from benchmarks.running import PROGRAM
from highbohn_sim.files import parse_count

LIMIT_MB = 500
MOST_GROWTH = 1.15


def peak_megabytes(games: int, *flags: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        words = ["simulate", "--games", str(games), "--seed", "1", "--out", folder, *flags]
        with subprocess.Popen(
            [*PROGRAM, *words],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as run:
            _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit(f"highbohn {' '.join(words)} failed.")
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="strategies and options for simulate, after --")
    parser.add_argument("--few", type=parse_count, default="200k")
    parser.add_argument("--many", type=parse_count, default="20M")
    sizes = parser.parse_args()
    peak_megabytes(4)  # so that no measured run has to compile
    is_fine = True
    for flags in [], ["--keep-games"]:
        few, many = (
            peak_megabytes(games, *sizes.words, *flags) for games in (sizes.few, sizes.many)
        )
        print(
            f"{' '.join(['simulate', *flags]):22} {few:4.0f} MB for {sizes.few:,} games, "
            f"{many:4.0f} MB for {sizes.many:,}: {many / few:.2f} times"
        )
        is_fine &= many < LIMIT_MB and many < MOST_GROWTH * few
    return 0 if is_fine else 1


if __name__ == "__main__":
    sys.exit(main())
