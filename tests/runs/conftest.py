import signal

import pytest

from highbohn_sim.simulation.executors import Threads
from highbohn_sim.simulation.runner import Runner


@pytest.fixture(autouse=True)
def _without_reports(no_report):
    pass


@pytest.fixture
def after_batches(monkeypatch):
    """Arranges for something to happen once, when so many more small batches have been saved."""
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
