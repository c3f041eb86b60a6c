import json
import math
import shutil
from pathlib import Path

import numpy as np
import pytest

from highbohn_sim.adapt.tuning import Optimiser, ParameterSearch, Space
from highbohn_sim.analysis.reports import findings_of
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.strategy.params import Param
from tests.analysis.tools import analyse

pytestmark = [
    pytest.mark.usefixtures("no_report"),
    pytest.mark.filterwarnings("error::RuntimeWarning"),
]

SWITCHED = '''"""Trades only when told to."""
from highbohn_sim import strategy
from highbohn_sim.strategy import as_parent, param

EXTENDS = "basic"


class Params(strategy.Params):
    trades: bool = param(False, False, True, "whether it trades")


def quote(table, me, params, memory):
    as_parent(table, me)
    if not params.trades:
        for partner in range(table.players):
            me.quote.margin[partner] = 99.0
'''


HELPER = """
from pathlib import Path
DATA_FILES = ["most.txt"]
MOST = float(Path(__file__).with_name("most.txt").read_text())
"""


def space_of(**specs):
    params = {name: spec.default for name, spec in specs.items()}
    return Space(Recipe("made up", "", "", (), params, specs), list(specs))


def best_of(space, cost, spread=0.12, seed=1):
    optimiser = Optimiser(space, spread, seed, 32)
    for _ in range(24):
        tried = [space.recipe_at(point, "").params for point in optimiser.ask()]
        optimiser.tell(np.array([cost(params) for params in tried], float))
    return space.recipe_at(optimiser.mean, "").params


def test_tuning_wins_back_what_was_lost_and_names_the_cause(tmp_path):
    start = tmp_path / "stingy.toml"
    start.write_text('extends = "basic"\n[params]\nmargin = 0.95\n')
    result = analyse(
        "tune", strategy=str(start), against="basic", only="margin,spare", spread=0.3,
        generations=10, games=20_000, rules="bohnanza",
    )  # fmt: skip
    tuned, before = (contender["win_share"] for contender in result["contenders"])
    assert result["verdict"] == "better"
    assert before["high"] < 0.2 < tuned["high"]
    assert set(result["params"]) == {"margin", "spare"}
    assert (result["changes"][0]["parameter"], result["changes"][0]["mattered"]) == ("margin", True)
    assert result["games"] == pytest.approx(20_000, rel=0.01)


def test_a_switch_that_wins_games_is_turned_on(tmp_path):
    (tmp_path / "shy.py").write_text(SWITCHED)
    result = analyse(
        "tune", strategy=str(tmp_path / "shy.py"), against="basic", only="trades", games=6000,
        generations=4,
    )  # fmt: skip
    assert (result["params"], result["verdict"]) == ({"trades": True}, "better")


@pytest.mark.parametrize("spread", [1e-6, 0.12, 1])
def test_switches_and_whole_numbers_are_searched_at_any_spread(spread):
    space = space_of(
        on=Param(False, False, True, whole=True),
        off=Param(True, False, True, whole=True),
        count=Param(1, 0.5, 5.5, whole=True),
    )
    for seed in range(5):
        best = best_of(space, lambda p: p["off"] - p["on"] + abs(p["count"] - 4), spread, seed)
        assert json.dumps(best) == '{"on": true, "off": false, "count": 4}'


@pytest.mark.parametrize(
    ("spec", "goal"),
    [
        (Param(1.0, 0, math.inf), 9),
        (Param(1.0, -math.inf, math.inf), -6),
        (Param(1.0, -1e308, 1e308), 3),
        (Param(3, -math.inf, math.inf, whole=True), 17),
        (Param(3, 0, 100_000, whole=True), 54_321),
        (Param(1000.1, 1000, 1000.4), 1000.3),
    ],
)
def test_any_range_is_searched(spec, goal):
    best = best_of(space_of(x=spec), lambda params: abs(params["x"] - goal))
    assert abs(best["x"] - goal) < abs(spec.default - goal) / 100


@pytest.mark.parametrize("size", [1, 2, 6, 20, 30, 39, 50, 90])
def test_the_variances_stay_positive(size):
    space = space_of(**{f"x{n}": Param(0.5, 0, 1) for n in range(size)})
    for population in 16, min(5 * (size + 2), 256), 205, 256:
        optimiser = Optimiser(space, 0.12, 1, population)
        for _ in range(6):
            optimiser.tell(np.abs(optimiser.ask()[:, 0] - 0.5))
        # The share of the old variance that a generation keeps.
        method = getattr(optimiser._method, "_cma", optimiser._method)
        assert 1 - method._c1 - method._cmu > 0
        assert optimiser.ask().std(axis=0).min() > 0


def test_a_spread_too_small_to_move_anything_is_refused(highbohn):
    outcome = highbohn("tune", "basic", "--spread", "1e-30")
    assert outcome.status == 2
    assert "--spread" in outcome.err


def test_a_small_budget_is_named_before_the_run_until_it_is_raised(highbohn, monkeypatch):
    monkeypatch.setattr("highbohn_sim.adapt.tuning.GAMES_A_PARAMETER", 200)
    outcome = highbohn("tune", "basic", "--only", "margin", "--games", 100, "--out", "run")
    assert "Warning: A search of 82 games is small for 1 parameter" in outcome.err
    assert "is small for 1 parameter" in outcome.out
    assert "warnings" not in highbohn("resume", "run", "--games", 300, "--json").json


@pytest.mark.parametrize("start", ["low.toml", "shy.py", "top\x01.toml"])
@pytest.mark.slow_unless("shy.py")
def test_the_tuned_file_plays_alike_wherever_its_folder_is_copied(highbohn, monkeypatch, start):
    Path("old").mkdir()
    with monkeypatch.context() as patch:
        patch.chdir("old")
        Path("low.toml").write_text(
            'extends = "investor"\nidea = "a\\u0001"\ncards = [{avoid = "Jail"}]\nparams.hope = 0.7'
        )
        Path("most.txt").write_text("99")
        Path("_helper.py").write_text(HELPER)
        shy = SWITCHED.replace('"basic"', '"low"').replace("99.0", "MOST")
        Path("shy.py").write_text(shy.replace("\nEXTENDS", "from _helper import MOST\nEXTENDS"))
        Path("top\x01.toml").write_text('extends = "shy.py"\ncards = [{buy = "Farm"}]')
        tune = "tune", start, "--only", "patience", "--games", 100, "--save", "linked.toml"
        assert highbohn(*tune, "--out", "run").status == 0
        play = "basic", "--games", 40, "--seed", 1, "--json"
        before = highbohn("simulate", "linked.toml", *play).json
    shutil.copytree("old/run", "far/away")
    shutil.rmtree("old")
    after = highbohn("simulate", "far/away/tuned.toml", *play).json
    assert (after["game"], after["buildings"]) == (before["game"], before["buildings"])


def test_resuming_a_finished_search_keeps_what_it_found(highbohn, monkeypatch):
    found = highbohn("tune", "basic", "--games", 100, "--out", "run", "--json").json
    saved = Path("run/tuned.toml").read_bytes()
    monkeypatch.setattr("highbohn_sim.adapt.tuning.FIRST_STEP", 5)
    assert highbohn("resume", "run", "--json").json["params"] == found["params"]
    assert Path("run/tuned.toml").read_bytes() == saved


@pytest.fixture
def ruinous_search(monkeypatch):
    """Every search ends with a player that hardly ever trades."""
    monkeypatch.setattr(
        ParameterSearch, "run", lambda self, *_: self.start.with_params({"margin": 99}, "ruined")
    )


@pytest.mark.usefixtures("ruinous_search")
def test_a_search_that_ends_worse_saves_its_start_and_says_so(highbohn):
    words = "--only", "margin", "--rules", "bohnanza", "--games", 4000, "--save", "mine.toml"
    found = highbohn("tune", "basic", *words, "--seed", 1, "--out", "run", "--json").json
    assert (found["verdict"], found["kept_start"], found["changes"][0]["after"]) == (
        "worse",
        True,
        99,
    )
    assert "keeps the original's parameters" in findings_of(found)[1]
    for file in "mine.toml", "run/tuned.toml":
        assert load_strategy(file).key == load_strategy("basic").key
        assert "played worse" in Path(file).read_text()


@pytest.mark.usefixtures("ruinous_search")
def test_retuning_that_ends_worse_plays_the_start_and_says_so(highbohn):
    words = "--rules", "bohnanza", "--set", "third_field.price=2", "--games", 240, "--seed", 1
    plain, retuned = (
        highbohn("whatif", "basic", "--strategy", "basic", *words, *more, "--json").json
        for more in ([], ["--retune"])
    )
    assert (retuned["kept_start"], retuned["variants"][0]["kept_start"]) == (True, True)
    for own, usual in zip(
        *(run["variants"][0]["changes"] for run in (retuned, plain)), strict=True
    ):
        assert (own["before"], own["after"]) == (usual["before"], usual["after"])
    assert any(text.startswith("Adapting made basic worse") for text in findings_of(retuned))
