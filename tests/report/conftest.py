import copy
import functools

import pytest

from highbohn_sim.api.launch import start
from highbohn_sim.api.playing import Machines
from tests.report import hostile

STUDY = """
title = "Two tables"
rules = ["highbohn", "cognac"]
[[steps]]
command = "balance"
games = 12
[[steps]]
command = "tournament"
strategies = ["balanced", "basic", "random"]
rules = "highbohn"
players = [3, 4]
games = 1200
"""

LOSSES = [
    "game.handicap=[0, -30.5, 1.5, -9]",
    'buildings.1 Jail={price=0, effects=[{when="turn_start", do="score", amount=-4}]}',
]

RUNS = {
    "simulate": {"strategies": ["balanced", "basic", "random"], "games": 400},
    "simulate losses": {"strategies": ["balanced", "basic"], "set": LOSSES, "games": 200},
    "compare": {"a": "basic", "b": "balanced", "games": 400},
    "review": {"strategy": "loner", "judge": "balanced", "games": 24},
    "tournament": {"games": 1500},
    "tune": {"strategy": "balanced", "games": 800, "generations": 3},
    "train": {"start": "expert", "games": 800},
    "balance": {"games": 60},
    "balance extras": {
        "games": 6,
        "cards": ["3 Jail"],
        "pairs": True,
        "robustness": True,
        "confirm": "basic",
    },
    "seats": {"games": 400},
    "whatif": {"set": ['buildings."2 Farm".price=20'], "games": 320},
    "rebalance": {
        "set": ["buildings.1 Bank.points=21"],
        "cards": ["1 Bank"],
        "confirm": "basic",
        "levers": "points",
        "max_drift": 1,
        "games": 150,
    },
    "whatif sweep": {"sweep": "third_field.price=1,3,9", "games": 320},
}


@pytest.fixture(scope="package")
def run_of(tmp_path_factory):
    """A small finished run with its report, played once. Tests must not change it."""

    @functools.cache
    def run(name):
        folder = tmp_path_factory.mktemp("run")
        options = RUNS.get(name)
        if name == "study":
            (folder / "study.toml").write_text(STUDY)
            options = {"file": str(folder / "study.toml")}
        if name == "study of hostile names":
            options = {"file": str(hostile.write_study(folder))}
        return start(name.split()[0], options | {"seed": 1}, Machines(jobs=1), folder / "out")

    return run


@pytest.fixture
def data_of(run_of):
    return lambda name: copy.deepcopy(run_of(name).data)


@pytest.fixture(params=[*RUNS, "study", "study of hostile names"])
def any_run(request, run_of):
    return run_of(request.param)
