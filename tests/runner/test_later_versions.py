"""The first release's runs under versions that are yet to come."""

import gzip
import json
from dataclasses import replace
from pathlib import Path
from shlex import split

import numpy as np
import pytest

from highbohn_sim import load_run
from highbohn_sim.api import launch
from highbohn_sim.commands.shared import earlier_run, inputs
from highbohn_sim.runner import batch, executors, first_layouts, layouts
from highbohn_sim.runner.checkpoint import Checkpoint
from highbohn_sim.runner.recheck import Recheck
from highbohn_sim.runner.sums import Totals
from highbohn_sim.version import RULES_VERSION
from tests.release.stored import outputs_of, unpack
from tests.release.test_stored_runs import PLAYED_OTHERWISE
from tests.runner.test_scores import RICH
from tests.runner.tools import contents, results, stored

RUNS = {
    name: noted
    for name, noted in outputs_of("0.1.0")["runs"].items()
    if ("0.1.0", name) not in PLAYED_OTHERWISE
}


@pytest.fixture(autouse=True)
def _project(highbohn):
    unpack("0.1.0")


@pytest.fixture
def rechecks(monkeypatch):
    made, make = [], Recheck.__init__
    monkeypatch.setattr(Recheck, "__init__", lambda *given: made.append(given[0]) or make(*given))
    return made


@pytest.fixture
def next_rules_version(monkeypatch):
    for module in earlier_run, launch:
        monkeypatch.setattr(module, "RULES_VERSION", RULES_VERSION + 1)


@pytest.fixture
def change_game(monkeypatch):
    """From now on the deal of one game, counted from 1, goes otherwise."""

    def change(number):
        def play(job, start, stop, signal):
            is_hit = start < number <= stop and not job.guarded
            return batch.play_batch(replace(job, seed=job.seed + is_hit), start, stop, signal)

        monkeypatch.setattr(executors, "play_batch", play)
        monkeypatch.setattr(executors.Threads, "batch_seconds", 0)

    return change


@pytest.fixture
def resumes(highbohn):
    def check(name):
        more = "--games", RUNS[name]["more_games"], "--json"
        resumed = highbohn("resume", f"runs/{name}", *more).json
        straight = highbohn(*split(RUNS[name]["line"]), *more).json
        assert results(resumed) == results(straight)

    return check


@pytest.fixture
def is_refused(highbohn):
    def check(name):
        folder = Path("runs", name)
        (folder / ".lock").touch()
        before, outcomes = contents(folder), [highbohn("resume", folder, "--games", "10k")]
        outcomes += [highbohn("replay", folder)] if "replay" in RUNS[name] else []
        for outcome in outcomes:
            assert outcome.status == 2
            assert "The engine or a built-in strategy" in outcome.err
        assert contents(folder) == before

    return check


@pytest.mark.parametrize("name", ["simulate", "compare", "balance", "study"])
def test_the_probe_gives_the_first_releases_digest(highbohn, name):
    games = "--games", RUNS[name]["games"], "--json"
    today = highbohn(*split(RUNS[name]["line"]), *games).json
    assert today["run"]["probe"] == stored(f"runs/{name}")["run"]["probe"]


@pytest.mark.parametrize("name", ["simulate", "interrupted", "compare", "balance", "study"])
def test_a_new_rules_version_checks_the_games_once(
    highbohn, next_rules_version, rechecks, resumes, name
):
    saved = len(Checkpoint(Path("runs", name, "progress.jsonl.gz")).stages)
    resumes(name)
    assert highbohn("resume", f"runs/{name}", "--json").json["rules_version"] == RULES_VERSION + 1
    assert [each.confirmed for each in rechecks] == [saved]


def test_it_replays_and_keeps_its_rows(highbohn, next_rules_version):
    rows, before = load_run("runs/simulate").kept_games(), contents("runs/simulate")
    assert highbohn("replay", "runs/simulate", "--game", 7, "--json").json["game"] == 7
    assert contents("runs/simulate") == before
    assert highbohn("resume", "runs/simulate", "--json").status == 0
    assert load_run("runs/simulate").kept_games().equals(rows)


@pytest.mark.parametrize(
    ("name", "game"),
    [("simulate", 39), ("simulate", 42), ("interrupted", 5), ("compare", 70), ("balance", 6)],
)
def test_one_changed_deal_refuses_a_run(next_rules_version, change_game, is_refused, name, game):
    change_game(game)
    is_refused(name)


def test_a_change_to_a_game_that_it_has_yet_to_play_does_not(
    highbohn, next_rules_version, change_game, resumes
):
    change_game(50)
    assert highbohn("replay", "runs/simulate").status == 0
    resumes("simulate")


@pytest.fixture
def change_strategies(monkeypatch):
    def change(params):
        load = inputs.load_strategy
        monkeypatch.setattr(inputs, "load_strategy", lambda name: params(load(name)))

    return change


@pytest.mark.parametrize("name", ["simulate", "tournament"])
def test_a_new_parameter(highbohn, change_strategies, rechecks, resumes, name):
    change_strategies(lambda recipe: recipe.with_params({"novelty": 0.5}))
    assert name != "simulate" or highbohn("replay", "runs/simulate").status == 0
    resumes(name)
    assert rechecks[-1].confirmed


def test_a_new_parameter_in_a_tune_run(highbohn, change_strategies, rechecks):
    before = highbohn("tune", "basic", "--games", 300, "--seed", 1, "--out", "run", "--json").json
    saved = len(Checkpoint(Path("run/progress.jsonl.gz")).stages)
    change_strategies(lambda recipe: recipe.with_params({"novelty": 0.5}))
    assert highbohn("resume", "run", "--json").json["params"] == before["params"]
    assert rechecks[0].confirmed == saved


def test_a_retuned_built_in_refuses_only_the_runs_that_it_changes(
    change_strategies, is_refused, resumes
):
    change_strategies(lambda r: r.with_params({"wanted": 0.01}) if r.name == "basic" else r)
    is_refused("tournament")
    resumes("simulate")


def test_one_more_statistic(highbohn, monkeypatch, rechecks, resumes):
    """The batches here return their totals as if a tally began with one more sum."""
    tally, label = batch.KINDS["table"][1], batch._label
    later = {"novelty": 0, **layouts.layout_of(tally)}

    def play(job, *rest):
        played = batch.play_batch(job, *rest)
        places, figures = played.totals.places, played.totals.figures
        return replace(
            played, totals=Totals(np.append(0, places + 1), figures[[0, *range(len(places))]])
        )

    read = Totals.read
    monkeypatch.setattr(executors, "play_batch", play)
    monkeypatch.setattr(
        Totals, "read", lambda t, kind: read(Totals(t.places[1:] - 1, t.figures[1:]), kind)
    )
    monkeypatch.setattr(
        batch, "layout_of", lambda each: later if each is tally else layouts.layout_of(each)
    )
    monkeypatch.setattr(batch, "_label", lambda each: "later" if each == "table" else label(each))
    assert highbohn("replay", "runs/simulate").status == 0
    assert not rechecks or RULES_VERSION > 1  # the probe has not noticed
    resumes("simulate")
    assert rechecks[-1].confirmed == 1


def test_totals_that_were_capped_at_99_are_counted_afresh(highbohn):
    words = "simulate", *RICH, "--games", 40, "--seed", 1, "--json"
    straight, path = highbohn(*words, "--out", "run").json, Path("run/progress.jsonl.gz")
    ((key, played),) = Checkpoint(path).stages.items()
    totals = layouts.moved(played.totals, batch.tally_layout("table"), first_layouts.TABLE)
    last_bin = list(layouts.place_names(first_layouts.TABLE)).index(".entrants[0].won_with[99]")
    totals += Totals(np.array([last_bin]), np.ones((1, 7), np.int64))
    key = key._replace(layout=first_layouts.TABLE_LABEL)
    lines = json.dumps({"cpu_seconds": 0}), f'["{key}",{replace(played, totals=totals).as_json}]'
    path.write_bytes(gzip.compress("\n".join(lines).encode()))
    assert len(straight["lineup"][0]["portrait"]["score_counts"]) > 100
    assert results(highbohn("resume", "run", "--json").json) == results(straight)
