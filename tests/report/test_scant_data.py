"""Runs of one game, runs that were stopped anywhere, and runs that never began."""

import contextlib
import itertools
import re
from dataclasses import replace

import pytest

from highbohn_sim.analysis.base import analysis_of, heading
from highbohn_sim.analysis.reports import findings_of, print_summary, write_report
from highbohn_sim.api.run import Run
from highbohn_sim.command.registry import options_of
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.executors import Threads
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.stats.estimates import as_json
from tests.simulation.tools import edit_run

TINY = {
    "simulate": {"games": 1},
    "simulate bohnanza": {"games": 1, "rules": "bohnanza", "strategies": ["basic"]},
    "compare": {"games": 2, "a": "basic", "b": "random"},
    "tournament": {"games": 1, "strategies": ["basic", "random", "loner", "giver", "shark"]},
    "tune": {"games": 1, "strategy": "balanced"},
    "balance": {
        "games": 1,
        "cards": ["4 Blacksmith"],
        "pairs": True,
        "robustness": True,
        "strategy": "balanced",
    },
    "balance bohnanza": {"games": 1, "rules": "bohnanza"},
    "rebalance": {"games": 1, "strategy": "balanced"},
    "whatif": {"games": 1, "rules": "cognac"},
    "whatif sweep": {"games": 1, "strategy": "balanced", "sweep": 'buildings."3 Jail".price=2,3'},
}
MOST_STOPS = 5


class StoppingRunner(Runner):
    """As if Ctrl-C came just as its so-manyth set of orders had played the first of them."""

    def __init__(self, executor, calls):
        super().__init__(executor)
        self.calls = calls

    def play(self, orders, remember=True):
        self.calls -= 1
        if self.calls == 0:
            orders = [*orders[:1], *(replace(order, stop=order.start) for order in orders[1:])]
        self.stopped |= self.calls < 0
        return super().play(orders, remember)


def data_of(name, calls=10**9):
    options, inputs = options_of(name.split()[0]).parse(TINY[name]), Inputs()
    analysis = analysis_of(options, inputs)
    with contextlib.closing(Threads(1)) as threads:
        runner = StoppingRunner(threads, calls)
        result = as_json(analysis.run(runner))
    rest = {"partial": runner.stopped, "strategies": inputs.describe_strategies(), "version": "0"}
    return heading(options, analysis) | result | rest


@pytest.mark.parametrize("name", TINY)
def test_the_smallest_run_has_a_report_that_claims_nothing(name, tmp_path):
    data = data_of(name)
    write_report(data, tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert not re.search(r">None<|\bnan\b|\binf\b", page)
    said = " ".join(findings_of(data))
    assert said
    for claim in "wins most", "is better than random.", "too strong", "matters.", "clearly moves":
        assert claim not in said.replace("whether basic is better", "").replace(
            "the seat matters", ""
        )


@pytest.mark.parametrize("name", [name for name in TINY if "bohnanza" not in name])
@pytest.mark.slow_unless("simulate", "balance", "compare")
def test_a_run_can_stop_anywhere(name, tmp_path, capsys):
    stops = (data_of(name, calls) for calls in range(MOST_STOPS))
    partial = list(itertools.takewhile(lambda data: data["partial"], stops))
    assert partial
    for data in partial:
        print_summary(data)
        assert "PARTIAL" in capsys.readouterr().out
        assert bool(Run(data, tmp_path).tables) == bool(data["games"])
    write_report(partial[len(partial) // 2], tmp_path)
    assert "These results are partial" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("name", ["compare", "tune", "study"])
def test_a_run_that_was_killed_before_any_result_says_so(run_of, highbohn, tmp_path, name):
    kept = (
        "format version rules_version command seed players reproduce options rules strategies run"
    )
    data = {key: run_of(name).data[key] for key in kept.split()} | {"games": 0, "partial": True}
    edit_run(tmp_path, data)
    write_report(data, tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "There are no results yet" in page
    assert "highbohn resume" in page
    outcome = highbohn("report", tmp_path)
    assert "highbohn resume" in outcome.out + outcome.err
