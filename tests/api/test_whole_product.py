"""What the command line can do, Python can."""

import json
import pickle
import shlex
from pathlib import Path

import numpy as np
import pytest

import highbohn_sim as hb
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.players.loading.recipe import split_changes
from tests.simulation.tools import results

pytestmark = pytest.mark.usefixtures("highbohn")


def again(highbohn, run):
    return results(highbohn(*shlex.split(run.reproduce)[1:], "--json").json)


def test_settings_as_a_dict(highbohn):
    settings = {
        "third_field.price": np.int64(2),
        "buildings.4 Jail.price": 5,
        "beans.blue.beanometer": {3: 1, 5: 2},
        "third_field": {"from_start": False},
        "buildings.4 Tipi": {"ability": {"kind": "store", "cards": 2}},
    }
    run = hb.whatif("basic", strategy="basic", set=settings, games=8)
    rules = run.data["rules"]
    assert (rules["third_field"]["price"], rules["buildings"]["4 Jail"]["price"]) == (2, 5)
    assert rules["buildings"]["4 Tipi"]["ability"].items() >= {("kind", "store"), ("cards", 2)}
    assert list(rules["beans"]["blue"]["beanometer"].values()) == [1, 2]
    assert again(highbohn, run) == results(run.data)


def test_changed_parameters_play_as_a_file_with_them_does(highbohn):
    Path("mine.toml").write_text("params = { rent = 0.25, envy = 0.1 }")
    changed = hb.with_params(hb.with_params("balanced", rent=0.1, envy=0.1), rent=np.float64(0.25))
    assert changed == "balanced:rent=0.25,envy=0.1"
    run = hb.resume(hb.simulate(changed, "balanced", games=8, seed=1), games=40)
    from_file = hb.simulate("mine.toml", "balanced", games=40, seed=1)
    assert list(run.lineup["strategy"]) == [changed, "balanced"]
    assert run.data["lineup"][0]["score"] == from_file.data["lineup"][0]["score"]
    assert again(highbohn, run) == results(run.data)
    assert hb.replay(run, game=3).events[-1] == hb.replay(from_file, game=3).events[-1]


def test_tuning_keeps_the_changes_that_it_does_not_tune():
    start = hb.with_params("balanced", envy=0.0625)
    run = hb.tune(start, only="rent", games=40, generations=1, save=Path("best.toml"))
    params = load_strategy("best.toml").params
    assert (params["envy"], params["rent"]) == (0.0625, run.data["params"]["rent"])


def test_a_study_finds_a_changed_strategy_beside_it():
    Path("folder").mkdir()
    Path("folder/mine.toml").write_text('extends = "balanced"')
    step = 'command = "simulate"\nstrategies = "mine.toml:rent=0.25"'
    Path("folder/study.toml").write_text(f"[[steps]]\n{step}")
    (strategy,) = hb.study(Path("folder/study.toml"), games=4).data["strategies"]
    assert (strategy["name"], strategy["params"]["rent"]) == ("mine:rent=0.25", 0.25)


@pytest.mark.parametrize("path", ["C:\\a=b\\mine.toml", "C:a=b.toml", "x:a=1/mine.py", "x:a=1.PY"])
def test_a_path_with_a_colon_stays_a_path(path):
    assert split_changes(path) == (path, "")
    assert split_changes(f"{path}:rent=1") == (path, ":rent=1")


@pytest.mark.parametrize(
    ("call", "line"),
    [
        (lambda: hb.replay("basic", seed=1, game=2), "replay basic --seed 1 --game 2"),
        (lambda: hb.position(Path("empty.toml"), players=3), "position empty.toml --players 3"),
        (
            lambda: hb.check_rules("cognac", set={"game.hand": 4}),
            "rules check cognac --set game.hand=4",
        ),
        (
            lambda: hb.check_strategy("basic", players=3, rules="bohnanza", games=3),
            "strategies check basic --players 3 --rules bohnanza --games 3",
        ),
    ],
)
def test_an_answer_holds_what_its_command_prints(highbohn, capsys, call, line):
    Path("empty.toml").write_text('rules = "highbohn"')
    answer = call()
    assert capsys.readouterr().out == ""
    assert f"{answer}\n" == highbohn(*line.split()).out
    assert json.loads(json.dumps(answer.data)) == highbohn(*line.split(), "--json").json


def test_the_report_again_and_the_note_that_names_it(no_report):
    run = hb.simulate("basic", games=4)
    assert hb.load_run(run).report() == run.folder / "report.html"
    assert len(no_report) == 2
    first = min(path for path in run.folder.iterdir() if not path.name.startswith("."))
    assert first.read_text().startswith("Open report.html")


def test_the_functions_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(hb.replay)) is hb.replay
