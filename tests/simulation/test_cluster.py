"""A real scheduler and real workers, all on loopback and in processes of their own."""

import contextlib
import os
import shutil
import signal
import socket
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest

from highbohn_sim.compiled import cache
from highbohn_sim.simulation import cluster, runner
from highbohn_sim.simulation.cluster import build
from tests.simulation.tools import (
    ENDLESS,
    PATIENCE,
    process,
    results,
    stored,
    tree,
    wait_until,
    write_own_files,
)

distributed = pytest.importorskip("distributed")

WITHOUT_PACKAGE = "import sys; sys.modules['highbohn_sim'] = None\n"
OTHER_VERSION = "import highbohn_sim.version; highbohn_sim.version.__version__ = '0.0.1'\n"
SERVE = """
import asyncio, sys, distributed
async def serve():
    async with distributed.{}, host="127.0.0.1", dashboard=False,
                           dashboard_address="127.0.0.1:0") as server:
        print(server.address, flush=True)
        await server.finished()
asyncio.run(serve())
"""
SCHEDULER = WITHOUT_PACKAGE + SERVE.format("Scheduler(port=0")
WORKER = SERVE.format("Worker(sys.argv[1], nthreads=1, memory_limit=0")
GAMES = "simulate", "loner", "basic", "--games", 1002, "--seed", 1, "--json"


class Dask:
    def __init__(self, stack, folder):
        self._stack, self._folder = stack, folder
        self.scheduler, self.address = self._start(SCHEDULER)

    def add_worker(self, prelude=""):
        return self._start(prelude + WORKER, self.address)[0]

    def _start(self, code, *arguments):
        log = self._stack.enter_context((self._folder / "log").open("a"))
        env = os.environ | {"TMPDIR": str(self._folder)}
        server = process("-c", code, *arguments, cwd=self._folder, stderr=log, env=env)
        started = self._stack.enter_context(server)
        address = started.stdout.readline().strip()
        assert address.startswith("tcp://127.0.0.1:"), (self._folder / "log").read_text()
        return started, address


@pytest.fixture(scope="module")
def staffed(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        dask = Dask(stack, tmp_path_factory.mktemp("staffed"))
        dask.add_worker()
        yield dask


@pytest.fixture
def empty(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Dask(stack, tmp_path_factory.mktemp("empty"))


@pytest.fixture(autouse=True)
def _small_batches(monkeypatch):
    monkeypatch.setattr(cluster.Cluster, "batch_seconds", 0.003)


@pytest.mark.parametrize(
    "line",
    [
        "compare basic loner --games 200",
        "tournament basic loner --games 200",
        "tune basic --games 200",
        "balance --card 2_Bank --pairs --strategy balanced --games 2",
        "balance --card third_field --strategy balanced --games 200",
        "whatif basic --set third_field.price=1 --strategy balanced --games 20",
        "rebalance --rules bohnanza --set types.Bank.bean=soy "
        "--set buildings.1_Bank.points=21 --lever points "
        "--strategy balanced --max-drift 1 --games 120",
    ],
)
@pytest.mark.slow_unless("compare", "tune", "third_field")
def test_results_equal_a_local_runs(highbohn, staffed, line):
    words = [*line.split(), "--seed", 1, "--json"]
    remote = highbohn(*words, "--cluster", staffed.address).json
    assert results(remote) == results(highbohn(*words).json)


@pytest.mark.slow
def test_a_users_files_travel_with_the_job(highbohn, staffed, monkeypatch):
    words = "simulate mine.py basic --rules house.toml --keep-events --games 202 --seed 1 --json"
    connect = cluster.Cluster.__init__

    def connect_without_the_files(*arguments):
        for name in "mine.py", "my_figures.py", "house.toml":
            Path(name).unlink()
        connect(*arguments)

    write_own_files()
    local = highbohn(*words.split(), "--out", "local").json
    monkeypatch.setattr(cluster.Cluster, "__init__", connect_without_the_files)
    remote = highbohn(*words.split(), "--out", "remote", "--cluster", staffed.address).json
    assert results(remote) == results(local)
    for kept in "games", "events":
        rows = [pd.read_parquet(f"{name}/{kept}.parquet") for name in ("local", "remote")]
        pd.testing.assert_frame_equal(*rows)


def test_a_fault_on_a_worker_reads_as_it_does_here(highbohn, staffed):
    Path("bad.py").write_text('EXTENDS = "basic"\ndef buy(table, me, params, memory):\n return 99')
    words = "simulate", "bad.py", "--seed", 1, "--games", 8
    local, remote = highbohn(*words), highbohn(*words, "--cluster", staffed.address)
    assert local.status == remote.status == 2
    assert "highbohn replay" in remote.err
    assert remote.err.split("Error: ")[1] == local.err.split("Error: ")[1]


@pytest.mark.slow
def test_a_worker_is_killed_in_mid_run(highbohn, staffed, after_batches, monkeypatch):
    doomed, submit, in_flight, most = staffed.add_worker(), cluster.Cluster.submit, set(), []

    def submit_and_count(self, job, start, stop, deliver):
        in_flight.add(token := object())
        most.append(len(in_flight))
        submit(self, job, start, stop, lambda batch: (in_flight.remove(token), deliver(batch)))

    monkeypatch.setattr(cluster.Cluster, "submit", submit_and_count)
    after_batches(8, lambda _: doomed.kill())
    remote = highbohn(*GAMES, "--cluster", staffed.address).json
    assert doomed.wait(PATIENCE) == -signal.SIGKILL
    assert runner.BATCHES_A_WORKER < max(most) <= 2 * runner.BATCHES_A_WORKER
    assert results(remote) == results(highbohn(*GAMES).json)


def test_an_answer_that_is_slow_to_fetch_is_not_blamed_on_the_scheduler(
    highbohn, staffed, monkeypatch
):
    fetch, delays = distributed.Future.result, [TimeoutError()] * 2

    def fetch_slowly(future, timeout):
        if delays:
            raise delays.pop()
        return fetch(future, timeout)

    monkeypatch.setattr(distributed.Future, "result", fetch_slowly)
    assert highbohn(*GAMES, "--cluster", staffed.address).json["games"] >= 1002
    assert not delays


def test_ctrl_c_leaves_no_tasks_and_the_run_resumes_anywhere(highbohn, staffed, interrupted):
    interrupted(*GAMES, "--cluster", staffed.address, "--out", "run", batches=2)
    assert 0 < stored("run")["games"] < 1002
    with distributed.Client(staffed.address, set_as_default=False) as client:
        wait_until(lambda: not any(client.processing().values()) and not client.who_has())
    assert results(highbohn("resume", "run", "--json").json) == results(highbohn(*GAMES).json)


def refusal(highbohn, address, status):
    outcome = highbohn(*GAMES, "--cluster", address)
    assert (outcome.status, outcome.out, tree()) == (status, "", [])
    return outcome.err


@pytest.mark.parametrize("accepts", [False, True])
def test_nobody_answers(highbohn, monkeypatch, accepts):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if accepts:
            silent.listen()
        address = f"127.0.0.1:{silent.getsockname()[1]}"
        assert f"No Dask scheduler answers at {address}." in refusal(highbohn, address, 2)


@pytest.mark.parametrize("address", ["tpc://127.0.0.1:1", "127.0.0.1:port"])
def test_a_misspelt_address(highbohn, address):
    assert "No Dask scheduler answers" in refusal(highbohn, address, 2)


def test_the_extra_is_missing(highbohn, staffed, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert "needs the cluster extra" in refusal(highbohn, staffed.address, 2)


@pytest.mark.slow
def test_no_workers_and_unfit_ones(highbohn, empty, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(cluster, "NO_WORKER_SECONDS", 0)
        assert f"dask worker {empty.address}" in refusal(highbohn, empty.address, 1)
    bare = empty.add_worker(WITHOUT_PACKAGE)
    assert "cannot import highbohn_sim" in refusal(highbohn, empty.address, 1)
    bare.kill()
    empty.add_worker(OTHER_VERSION)
    assert "has highbohn_sim 0.0.1+" in refusal(highbohn, empty.address, 1)


def test_a_worker_on_another_python(highbohn, staffed, monkeypatch):
    monkeypatch.setattr(cluster, "sys", SimpleNamespace(version_info=(3, 99, 0)))
    cause = "has Python {}.{}, and this machine has 3.99".format(*sys.version_info)
    assert cause in refusal(highbohn, staffed.address, 1)


@pytest.mark.slow
def test_a_cluster_that_starts_workers_only_for_waiting_tasks(highbohn, empty, monkeypatch, caplog):
    def scale():
        with distributed.Client(empty.address, set_as_default=False) as client:
            wait_until(lambda: client.sync(client.scheduler.adaptive_target) and caplog.text)
        empty.add_worker()

    monkeypatch.setattr(cluster, "WAITING_SECONDS", 0)
    threading.Thread(target=scale, daemon=True).start()
    assert highbohn(*GAMES, "--cluster", empty.address).json["games"] == 1002
    assert "Waiting up to 10 minutes for a worker" in caplog.text


@pytest.mark.slow
def test_an_endless_hook_on_a_worker(highbohn, empty, monkeypatch):
    monkeypatch.setenv("HIGHBOHN_HOOK_SECONDS", "0.2")
    empty.add_worker()
    Path("endless.py").write_text(ENDLESS)
    outcome = highbohn("simulate", "endless.py", "--seed", 1, "--cluster", empty.address)
    assert outcome.status == 2
    assert "endless.py: hook make_room has not answered" in outcome.err
    assert highbohn(*GAMES, "--cluster", empty.address).status == 0


def test_the_build_follows_the_code_but_not_its_line_endings(tmp_path, monkeypatch):
    here, package = build(), tmp_path / "copy"
    shutil.copytree(cache.PACKAGE, package, ignore=lambda *_: ["__pycache__"])
    for path in package.rglob("*.py"):
        path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))
    monkeypatch.setattr(cache, "PACKAGE", package)
    monkeypatch.setattr(
        "highbohn_sim.simulation.cluster.source_hash", cache.source_hash.__wrapped__
    )
    assert build() == here
    for pattern in "basic.py", "network.py", "*.weights", "balanced.toml", "lessons.py":
        before = build()
        min(package.rglob(pattern)).write_text("")
        assert build() != before, pattern


@pytest.mark.slow
def test_the_scheduler_freezes_or_dies(highbohn, empty, after_batches, monkeypatch):
    empty.add_worker()

    def freeze(_):
        monkeypatch.setattr(cluster, "SILENT_SECONDS", 0.3)
        empty.scheduler.send_signal(signal.SIGSTOP)

    after_batches(2, freeze)
    frozen = highbohn(*GAMES, "--cluster", empty.address, "--out", "run")
    empty.scheduler.send_signal(signal.SIGCONT)
    monkeypatch.setattr(cluster, "SILENT_SECONDS", PATIENCE)
    after_batches(2, lambda _: empty.scheduler.kill())
    dead = highbohn("resume", "run", "--cluster", empty.address)
    for outcome in frozen, dead:
        assert outcome.status == 1
        assert "no longer answers" in outcome.err
        assert "highbohn resume run" in outcome.err
    assert results(highbohn("resume", "run", "--json").json) == results(highbohn(*GAMES).json)


@pytest.mark.slow
@pytest.mark.parametrize("line", ["train --from expert --games 600", "guide --games 48"])
def test_a_search_on_a_cluster_gives_the_same(highbohn, staffed, line):
    words = *line.split(), "--seed", 1, "--json"
    assert results(highbohn(*words, "--cluster", staffed.address).json) == results(
        highbohn(*words).json
    )
