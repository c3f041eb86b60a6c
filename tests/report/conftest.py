import contextlib
import copy
import functools

import pytest

from highbohn_sim import load_run
from highbohn_sim.api.launch import Execution, start
from highbohn_sim.api.run import write_report_again
from tests.release.stored import unpack
from tests.report import hostile

LOSSES = [
    "game.handicap=[0, -30.5, 1.5, -9]",
    'buildings.1 Jail={price=0, effects=[{when="turn_start", do="score", amount=-4}]}',
]

# These runs of the last release are only drawn again, which is quicker than playing them.
STORED = {name: name for name in ("review", "tune", "train", "seats")}
STORED["study"] = "editions"

RUNS = {
    "simulate": {"strategies": ["balanced", "basic", "random"], "games": 400},
    "simulate losses": {"strategies": ["balanced", "basic"], "set": LOSSES, "games": 200},
    "compare": {"a": "basic", "b": "balanced", "games": 400},
    "tournament": {"games": 300},
    "balance": {"games": 60, "strategy": "balanced"},
    "balance extras": {
        "games": 6,
        "cards": ["3 Jail"],
        "strategy": "balanced",
        "pairs": True,
        "robustness": True,
        "confirm": "basic",
    },
    "whatif": {"set": ['buildings."2 Farm".price=20'], "games": 320, "strategy": "balanced"},
    "rebalance": {
        "set": ["buildings.1 Bank.points=21"],
        "cards": ["1 Bank"],
        "confirm": "basic",
        "levers": "points",
        "max_drift": 1,
        "games": 150,
        "strategy": "balanced",
    },
    "whatif sweep": {"sweep": "third_field.price=1,3,9", "games": 320, "strategy": "balanced"},
}


@pytest.fixture(scope="package")
def run_of(tmp_path_factory):
    """A small finished run with its report, played once. Tests must not change it."""

    @functools.cache
    def run(name):
        folder = tmp_path_factory.mktemp("run")
        options = RUNS.get(name)
        if name in STORED:
            with contextlib.chdir(folder):
                unpack("0.2.0")
            write_report_again(folder / "runs" / STORED[name])
            return load_run(folder / "runs" / STORED[name])
        if name == "study of hostile names":
            options = {"file": str(hostile.write_study(folder))}
        return start(name.split()[0], options | {"seed": 1}, Execution(jobs=1), folder / "out")

    return run


@pytest.fixture
def data_of(run_of):
    return lambda name: copy.deepcopy(run_of(name).data)


@pytest.fixture(params=[*RUNS, *STORED, "study of hostile names"])
def any_run(request, run_of):
    return run_of(request.param)
