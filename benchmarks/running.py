"""Runs a command in a process of its own, as a user would, and reads its JSON."""

import json
import os
import subprocess
import sys
import tempfile
import time
from typing import Any

PROGRAM = sys.executable, "-m", "highbohn_sim"


def highbohn(*words: object, cache: str | None = None) -> dict[str, Any]:
    """The command's JSON, with the `seconds` that its whole process took."""
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        done = subprocess.run(
            [*PROGRAM, *map(str, words), "--json", "--out", folder],
            env=os.environ | ({"HIGHBOHN_CACHE": cache} if cache else {}),
            capture_output=True,
            check=True,
        )
        return dict(json.loads(done.stdout), seconds=time.perf_counter() - began)


def pace(*words: object, games: int, seed: int = 1) -> float:
    """The games that `simulate` plays in a CPU second, on one thread."""
    run = highbohn("simulate", *words, "--games", games, "--jobs", 1, "--seed", seed)
    return float(run["games"] / run["run"]["play_cpu_seconds"])


def one_against(alone: object, others: object, games: int, *words: object) -> str:
    """The win share of one strategy at a table of another."""
    run = highbohn("simulate", alone, others, "--games", games, *words)
    return percent(run["lineup"][0]["win_share"])


def percent(estimate: dict[str, float]) -> str:
    return "{value:.1%} ({low:.1%} to {high:.1%})".format(**estimate)
