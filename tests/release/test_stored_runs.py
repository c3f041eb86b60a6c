"""What users stored with a release still opens, whole, and their scripts find the same keys."""

import shlex
from pathlib import Path

import pytest

from highbohn_sim import load_run
from highbohn_sim.players.expert.layout import HUNCH, STAKES
from highbohn_sim.players.expert.weights_file import pack, read_weights
from highbohn_sim.players.expert.weights_file import unpack as unpack_weights
from tests.release import surface
from tests.release.stored import RELEASES, outputs_of, unpack
from tests.simulation.tools import results, stored

LATEST = RELEASES[-1]
RUNS = {
    (release, name): noted
    for release in RELEASES
    for name, noted in outputs_of(release)["runs"].items()
}
# The runs whose games a later change of play has altered.
PLAYED_OTHERWISE = {("0.1.0", "vetoes"), ("0.2.0", "events")}
# What CHANGELOG.md announces as gone from new results. Stored runs still hold it.
REMOVED_KEYS = ("/lead", "/guide")
# By run: an expert now adapts, where it warned, and the panel now plays `seats`.
NO_LONGER = {"events": ["/warnings"], "seats": ["/strategies/[]/params/"]}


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
def test_it_opens_with_every_figure_and_column(highbohn, run):
    folder = folder_of(run)
    loaded = load_run(folder)
    assert holds(loaded.data, stored(folder))
    assert loaded.findings
    for name, columns in RUNS[run]["columns"].items():
        assert set(columns) <= set(loaded.tables[Path(name).stem]), name
    if "games.parquet" in RUNS[run]["files"]:
        assert len(loaded.kept_games()) == 4 * loaded.data["games"]


@each_of([(RELEASES[0], "balance"), (RELEASES[0], "whatif"), (LATEST, "editions")])
@pytest.mark.slow_unless("0.1.0")
def test_it_gets_its_files_again(highbohn, run):
    folder = folder_of(run)
    assert highbohn("report", folder).status == 0
    drawn = [name for name in RUNS[run]["files"] if not name.endswith((".png", ".svg", ".md"))]
    assert set(drawn) <= set(surface.file_names(folder))
    assert list(folder.glob("*.png"))


@each_of([(RELEASES[0], "simulate"), *(run for run in RUNS if run[0] == LATEST)])
@pytest.mark.usefixtures("no_report")
@pytest.mark.slow_unless("simulate", "compare", "tune", "study", "interrupted")
def test_it_resumes_and_loses_nothing(highbohn, run):
    folder, noted = folder_of(run), RUNS[run]
    before = stored(folder)
    resumed = highbohn("resume", folder, "--json").json
    assert stored(folder / "earlier") == before
    assert results(stored(folder)) == results(resumed)
    assert (resumed["partial"], resumed["seed"]) == (False, before["seed"])
    lost = surface.lost_keys(noted["keys"], resumed)
    removed = *REMOVED_KEYS, *NO_LONGER.get(run[1], ())
    assert not [key for key in lost if not any(gone in key for gone in removed)]


@each_of([run for run, noted in RUNS.items() if "replay" in noted])
def test_it_replays_the_game_that_the_release_played_or_says_why_not(highbohn, run):
    told = RUNS[run]["replay"]
    outcome = highbohn("replay", folder_of(run), "--game", told["game"], "--json")
    if run in PLAYED_OTHERWISE:
        assert outcome.status == 2
        assert "the game would not be the same" in outcome.err
    else:
        assert holds(outcome.json["events"], told["events"])


@pytest.mark.parametrize("release", RELEASES)
def test_saved_strategies_rules_and_positions_load(highbohn, release):
    unpack(release)
    commands = {"edition.toml": "rules check", "examples": "position"}
    files = sorted(Path("runs").rglob("*.toml"))
    for file in files:
        command = commands.get(file.name) or commands.get(file.parent.name) or "strategies show"
        assert highbohn(*command.split(), file).status == 0, file
    assert files


@pytest.mark.parametrize(("line", "keys"), outputs_of(LATEST)["others"].items())
def test_the_json_keys_of_tools_stay(highbohn, line, keys):
    line = line.replace("--advise", "--advise --about buying")  # the changelog's step
    unpack(LATEST)
    assert not surface.lost_keys(keys, highbohn(*shlex.split(line), "--json").json)


def test_a_lost_key_is_noticed_unless_there_is_no_data_for_it():
    keys = ["/a", "/a/low", "/b", "/b/[]/low", "/c"]
    assert surface.lost_keys(keys, {"a": None, "b": []}) == ["/c"]
    assert surface.lost_keys(keys, {"a": 1, "b": [None, {"x": 1}], "c": 1}) == keys[1::2]


@pytest.mark.usefixtures("no_report")
def test_weights_of_format_1_keep_both_networks_and_their_strength(highbohn):
    """The release's own player won 52% of such games."""
    folder = folder_of((LATEST, "train"))
    assert (folder / "trained.weights").read_bytes().startswith(b"highbohn_sim weights, format 1")
    weights = read_weights(folder / "trained.weights")
    rows = weights.members[0]["markup.rows"]
    assert rows[:, STAKES[0] :][:, :96].any()
    assert not rows[:, HUNCH[0] :][:, : HUNCH[1]].any()
    assert unpack_weights(pack(weights), "again") == weights
    words = folder / "trained.toml", "balanced", "--rules", "house.toml", "--seed", 1, "--json"
    data = highbohn("simulate", *words, "--games", 800).json
    assert data["lineup"][0]["win_share"]["low"] > 0.42
    assert "warnings" not in data
