import gc
import json
import os
import signal
from dataclasses import dataclass

import pytest

from highbohn_sim import cli
from highbohn_sim.simulation import budgets

# Compiling and drawing make millions of objects, and the usual sweeps take 6% of the tests' time.
gc.set_threshold(100_000)

# A process that a script starts in the background inherits an ignored SIGINT, as do its children.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        quick = item.get_closest_marker("slow_unless")
        if quick and not any(word in item.callspec.id for word in quick.args):
            item.add_marker("slow")
        # Tests that share costly fixtures go to one worker.
        shares_runs = "run_of" in item.fixturenames
        item.add_marker(pytest.mark.xdist_group("reports" if shares_runs else item.location[0]))


@pytest.fixture(scope="session", autouse=True)
def _own_state_folder(tmp_path_factory):
    """The aliases of the tests' folders stay out of the user's own."""
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))


@pytest.fixture(scope="session", autouse=True)
def _short_adapting():
    """One round shows that a player is adapted. How well is for the benchmarks."""
    with pytest.MonkeyPatch.context() as patch:
        if not os.environ.get("FULL_EXAMPLES"):
            patch.setitem(budgets._GAMES, "adapt", (240, 240, 240))
        yield


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def highbohn(tmp_path, monkeypatch, capsys):
    """Runs a command line in this process, in an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        capsys.readouterr()
        status = cli.run([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def no_report(monkeypatch):
    """Drawing a report takes seconds. This notes the folders that would have got one."""
    folders = []
    monkeypatch.setattr(
        "highbohn_sim.report.write_report", lambda _, folder, **__: folders.append(folder)
    )
    return folders


@pytest.fixture
def after_batches(monkeypatch):
    """Arranges for something to happen once, when so many more small batches have been saved."""
    from highbohn_sim.simulation.executors import Threads  # which loads numba
    from highbohn_sim.simulation.runner import Runner

    monkeypatch.setattr(Threads, "batch_seconds", 0.0005)
    add, plan = Runner._add_in_order, {}

    def add_and_count(runner, stage):
        added = add(runner, stage)
        if plan and stage.key:
            plan["batches"] -= added
            if plan["batches"] <= 0:
                action = plan["action"]
                plan.clear()
                action(runner)
        return added

    monkeypatch.setattr(Runner, "_add_in_order", add_and_count)
    return lambda batches, action: plan.update(batches=batches, action=action)


@pytest.fixture
def interrupted(highbohn, after_batches):
    """Runs a command line, and presses Ctrl-C in mid-play."""

    def run(*arguments, batches=5):
        after_batches(batches, lambda _: signal.raise_signal(signal.SIGINT))
        outcome = highbohn(*arguments, "--json")
        assert outcome.status == 130, outcome.err
        return outcome

    return run
