"""A release's run folders open, and resume and replay for as long as their games are the same."""

import shlex
from pathlib import Path

import pytest

from highbohn_sim import load_run
from tests.release import surface
from tests.release.stored import RELEASES, outputs_of, unpack
from tests.simulation.tools import results

# The runs whose games a later change of play has altered, as (release, name). They are refused.
PLAYED_OTHERWISE = {("0.1.0", "vetoes")}

RUNS = {
    (release, name): noted
    for release in RELEASES
    for name, noted in outputs_of(release)["runs"].items()
}


def each_of(runs):
    return pytest.mark.parametrize("run", runs, ids=" ".join)


def folder_of(run):
    unpack(run[0])
    return Path("runs", run[1])


def holds(new, old):
    """Whether all of `old` is in `new`, which may have more keys."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


@each_of(RUNS)
def test_it_opens_and_gets_all_its_files_again(highbohn, run):
    folder, noted = folder_of(run), RUNS[run]
    loaded = load_run(folder)
    assert loaded.findings
    assert not surface.lost_keys(noted["keys"], loaded.data)
    assert highbohn("report", folder).status == 0
    assert set(noted["files"]) <= set(surface.file_names(folder))
    columns = surface.csv_columns(folder)
    for name, old in noted["columns"].items():
        assert set(old) <= set(columns[name]), name
        assert set(old) <= set(loaded.tables[Path(name).stem]), name


@each_of(RUNS)
@pytest.mark.usefixtures("no_report")
def test_it_resumes_to_the_results_of_a_straight_run(highbohn, run):
    folder, noted = folder_of(run), RUNS[run]
    files, more = surface.file_names(folder), ("--games", noted["more_games"], "--json")
    straight = highbohn(*shlex.split(noted["line"]), *more, "--out", "straight").json
    assert all("/cards/[]/lead" in key for key in surface.lost_keys(noted["keys"], straight))
    assert set(files) <= set(surface.file_names(Path("straight")))
    if run in PLAYED_OTHERWISE:
        before = load_run(folder).data
        assert highbohn("resume", folder, *more).status == 2
        assert load_run(folder).data == before
        return
    assert highbohn("resume", folder, "--json").json["partial"] is False
    assert results(highbohn("resume", folder, *more).json) == results(straight)
    if "games.parquet" in files:
        assert load_run(folder).kept_games().equals(load_run("straight").kept_games())


@each_of([run for run, noted in RUNS.items() if "replay" in noted])
def test_it_replays_the_game_that_the_release_played(highbohn, run):
    told = RUNS[run]["replay"]
    outcome = highbohn("replay", folder_of(run), "--game", told["game"], "--json")
    if run in PLAYED_OTHERWISE:
        assert outcome.status == 2
    else:
        assert holds(outcome.json["events"], told["events"])
