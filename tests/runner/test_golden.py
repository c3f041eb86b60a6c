"""Results and run folders that were stored by an earlier state of the code.

`UPDATE_GOLDEN=1 pytest tests/runner/test_golden.py` stores them anew. In a released version,
raise RULES_VERSION first, and leave the folders of earlier formats as they are.
"""

import json
import os
import shutil
from pathlib import Path

import pytest

from highbohn_sim import load_run, report
from highbohn_sim.runner.folder import write_run
from highbohn_sim.runner.job import digest
from highbohn_sim.version import FORMAT, RULES_VERSION
from tests.analysis.tools import a_runner, prepare
from tests.runner.tools import stored

UPDATE = bool(os.environ.get("UPDATE_GOLDEN"))
DIGESTS = Path(__file__).with_name("digests.json")
FORMATS = Path(__file__).with_name("formats")
STORED_RUN = "simulate", "basic", "random", "--rules", "bohnanza", "--seed", 1, "--json"
WRITE_REPORT = report.write_report

PLAYED = {
    "all heuristics": ("tournament", {"games": 600}),
    "three players": ("simulate", {"players": 3, "rules": "bohnanza", "games": 60}),
    "five players": ("simulate", {"players": 5, "rules": "cognac", "games": 200}),
    "experiments": ("balance", {"rules": "cognac", "games": 10}),
    "pairs": ("balance", {"cards": "3 Jail", "pairs": True, "games": 2}),
}


def totals_of(command, options):
    """Whole numbers, so that neither the machine nor the statistics can move them."""
    with a_runner() as runner:
        prepare(command, **options).run(runner)
    return digest([played.totals.figures.tolist() for played in runner.checkpoint.stages.values()])


def test_play_changes_only_with_the_rules_version():
    found = {name: totals_of(*run) for name, run in PLAYED.items()}
    found = {"rules_version": RULES_VERSION, "digests": found}
    if UPDATE:
        DIGESTS.write_text(json.dumps(found, indent=2) + "\n")
    assert found == json.loads(DIGESTS.read_text()), __doc__


def test_the_present_format_is_stored(highbohn):
    if UPDATE:
        data = highbohn(*STORED_RUN, "--games", 22, "--jobs", 1, "--out", "run").json
        data["run"]["origins"] = {"working_folder": "."}
        (FORMATS / str(FORMAT)).mkdir(parents=True, exist_ok=True)
        write_run(FORMATS / str(FORMAT), data)
        shutil.copy("run/progress.jsonl.gz", FORMATS / str(FORMAT))
    assert stored(FORMATS / str(FORMAT))["rules_version"] == RULES_VERSION, __doc__


@pytest.fixture(params=range(1, FORMAT + 1))
def old_run(request, highbohn):
    return shutil.copytree(FORMATS / str(request.param), "old")


def test_a_stored_run_loads_and_gets_its_report(highbohn, old_run, monkeypatch):
    monkeypatch.setattr(report, "write_report", WRITE_REPORT)
    assert list(load_run(old_run).lineup["strategy"]) == ["basic", "random"]
    outcome = highbohn("report", old_run)
    assert outcome.status == 0, outcome.err
    assert "basic" in outcome.out
    assert "basic" in Path(old_run, "report.html").read_text()


def test_a_stored_run_resumes_unless_play_has_changed(highbohn, old_run, after_batches):
    if stored(old_run)["rules_version"] != RULES_VERSION:
        assert "gives other results" in highbohn("resume", old_run).err
        return
    after_batches(1, (played_again := []).append)
    assert highbohn("resume", old_run, "--json").json["games"] == 22
    assert not played_again, __doc__
    resumed = highbohn("resume", old_run, "--games", 50, "--json").json
    straight = highbohn(*STORED_RUN, "--games", 50).json
    for key in "games", "lineup", "seats", "game":
        assert resumed[key] == straight[key]
