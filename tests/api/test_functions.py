import gc
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import highbohn_sim as hb
from highbohn_sim.compiled import Record
from highbohn_sim.simulation import batch
from highbohn_sim.simulation.runner import Runner
from tests.simulation.tools import results, stored, tree, wait_until

pytestmark = pytest.mark.usefixtures("highbohn")


@pytest.mark.parametrize(
    ("call", "line", "table"),
    [
        (lambda **o: hb.simulate(["loner"], "basic", **o), "simulate loner basic", "lineup"),
        (lambda **o: hb.tournament("loner", "basic", **o), "tournament loner basic", "ranking"),
        (lambda **o: hb.balance(cards="1 Jail", **o), "balance --card 1_Jail", "cards"),
        (
            lambda **o: hb.compare("loner", "basic", against="basic", **o),
            "compare loner basic --against basic",
            "contenders",
        ),
    ],
)
def test_a_function_gives_what_its_command_does(highbohn, capsys, call, line, table):
    run = call(games="20", seed=np.int64(3), players=3, out=Path("run"))
    assert capsys.readouterr() == ("", "")
    words = [word.replace("_", " ") for word in line.split()]
    printed = highbohn(*words, "--games", 20, "--seed", 3, "--players", 3, "--json").json
    assert results(run.data) == results(printed)
    assert len(getattr(run, table)) == len(printed[table])
    pd.testing.assert_frame_equal(hb.load_run("run").tables[table], run.tables[table])


def test_a_run_in_a_notebook(monkeypatch):
    run = hb.simulate("basic", games=20, keep_games=True, out="run")
    monkeypatch.chdir("run")
    assert repr(run).startswith("<simulate run of 20 games in ")
    assert "basic" in run._repr_html_()
    assert run.findings
    assert (run.games, len(run.kept_games())) == (20, 80)
    assert pickle.loads(pickle.dumps(run)).data == run.data
    with pytest.raises(AttributeError, match="no ranking"):
        run.ranking  # noqa: B018


def test_kept_games_add_up_to_the_totals():
    run = hb.simulate("balanced", "basic", games=202, keep_games=True)
    rows = run.kept_games()
    assert list(rows["game"]) == list(np.repeat(range(1, 203), 4))
    assert np.allclose(rows.groupby("game")["win_share"].sum(), 1)
    parts = rows[["cash", "building_prices", "bonus", "tipi", "extra"]]
    assert (parts.sum(axis=1) == rows["score"]).all()
    for row in run.data["lineup"]:
        own = rows[rows["strategy"] == row["strategy"]]
        assert own["score"].mean() == pytest.approx(row["score"]["value"])
    owned = rows["buildings"].explode().value_counts()
    for row in run.data["buildings"]:
        assert owned.get(row["card"], 0) == round(202 * row["buy_rate"]["value"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"gmaes": 5}, 'Did you mean "games"'),
        ({"games": 0}, "^games: "),
        ({"games": True}, "^games: "),
        ({"players": "4"}, "^players: "),
        ({"jobs": 1.5}, "^jobs: "),
        ({"cluster": 8786}, "^cluster: "),
        ({"out": 5}, "^out: "),
        ({"out": "a\0b"}, "Cannot write"),
        ({"set": {"third_field.price": None}}, "^set"),
    ],
)
def test_bad_input_raises(options, cause):
    with pytest.raises(hb.InputError, match=cause):
        hb.simulate(**options)
    assert tree() == []


def test_a_run_without_kept_games_says_so():
    with pytest.raises(hb.InputError, match="keep_games=True"):
        hb.simulate("basic", games=1).kept_games()


def test_an_interrupt_saves_the_games_and_stops_the_caller_too(monkeypatch):
    before = signal.getsignal(signal.SIGINT)

    def press_ctrl_c(runner):
        if runner.checkpoint.stages:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(Runner, "_keep_house", press_ctrl_c)
    with pytest.raises(KeyboardInterrupt, match="highbohn resume run"):
        hb.simulate("basic", games="1e10", out="run")
    assert hb.load_run("run").games == stored("run")["games"] > 0
    assert signal.getsignal(signal.SIGINT) is before


def test_calls_from_several_threads_at_once():
    def play(seed):
        return hb.simulate("loner", "basic", games=200, seed=seed, out="run")

    with ThreadPoolExecutor(3) as pool:
        runs = list(pool.map(play, range(3)))
    assert len({run.folder for run in runs}) == 3
    assert [results(run.data) for run in runs] == [results(play(seed).data) for seed in range(3)]


@pytest.mark.slow
def test_repeated_calls_leave_no_threads_files_or_records(monkeypatch):
    monkeypatch.setattr(batch, "REMEMBERED", 6)
    threads = threading.active_count()

    def held_after(seeds):
        for seed in seeds:
            hb.simulate("basic", games=4, seed=seed, jobs=3, set=f"third_field.price={seed}")
        wait_until(lambda: threading.active_count() <= threads)
        gc.collect()
        records = sum(issubclass(type(each), Record) for each in gc.get_objects())
        return records, len(list(Path("/dev/fd").iterdir()))

    first, later = held_after(range(4)), held_after(range(4, 12))
    assert later[0] <= first[0]
    assert later[1] <= first[1]
