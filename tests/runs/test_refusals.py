"""What `resume` and `report` refuse, and that a refusal changes nothing."""

import json
from pathlib import Path

import pytest

from highbohn_sim import InputError, load_run
from highbohn_sim.runs.folder import locked
from tests.simulation.tools import contents, edit_run, stored, write_own_files


@pytest.fixture
def refused(highbohn):
    def check(cause, *arguments, command="resume"):
        before = contents("run")
        outcome = highbohn(command, "run", *arguments)
        assert (outcome.status, outcome.out) == (2, "")
        assert cause in outcome.err
        assert contents("run") == before

    return check


@pytest.fixture
def finished(highbohn):
    words = "simulate basic --keep-games --games 40 --seed 2 --out run --json"
    return highbohn(*words.split()).json


def rewrite(data):
    edit_run("run", data)


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("house.toml", "third_field.price = 1", "The rules house.toml changed"),
        ("house.toml", None, "house.toml: no such file"),
        ("my_figures.py", "MARGIN = 0.5", "The strategy mine.py changed"),
        ("careful.toml", 'extends = "loner"', "The strategy careful.toml changed"),
    ],
)
def test_changed_files(highbohn, refused, file, text, cause):
    write_own_files()
    Path("careful.toml").write_text('extends = "basic"')
    words = "simulate mine.py careful.toml --rules house.toml --games 8 --out run --json"
    assert highbohn(*words.split()).status == 0
    Path(file).write_text(text) if text else Path(file).unlink()
    refused(cause, "--games", 100)


def test_a_changed_study_but_not_a_new_comment(highbohn, refused):
    study = '[[steps]]\ncommand = "simulate"\nstrategies = "basic"\ngames = 8\n'
    Path("study.toml").write_text(study)
    highbohn("study", "study.toml", "--out", "run", "--json")
    Path("study.toml").write_text(f"# A note.\n{study}")
    assert highbohn("resume", "run", "--json").status == 0
    refused("The run has 8 games", "--games", 7)
    Path("study.toml").write_text(f"players = 3\n{study}")
    refused("The study file changed")


def test_fewer_games(finished, refused):
    refused("The run has 40 games", "--games", 39)
    refused("--games: ", "--games", "many")


def test_fewer_games_than_a_killed_run_has_kept(finished, refused):
    rewrite(finished | {"games": 0, "partial": True})
    refused("The run has 40 games", "--games", 20)


@pytest.mark.parametrize("command", ["resume", "report"])
def test_a_folder_in_use(finished, refused, command):
    with locked(Path("run")):
        refused("Another process is writing to run", command=command)


@pytest.mark.parametrize("command", ["resume", "report"])
def test_a_newer_format(finished, refused, command):
    rewrite({"format": 2})
    refused("from a newer highbohn_sim", command=command)


@pytest.mark.parametrize("command", ["resume", "report"])
@pytest.mark.parametrize(
    "text", ["", "{", "[]", "null", '{"format": "1"}', '{"format": 1}', "\0\xff"]
)
def test_a_run_file_that_is_not_ours(highbohn, refused, command, text):
    Path("run").mkdir()
    Path("run/run.json").write_text(text)
    refused("run.json is damaged, or is not from this program", command=command)


@pytest.mark.parametrize("change", [{"command": "dance"}, {"run": {}}, {"options": []}])
def test_a_damaged_run_file(finished, refused, change):
    rewrite(finished | change)
    refused("run.json is damaged")


def test_damaged_progress_is_refused_until_it_is_deleted(highbohn, finished, refused):
    progress = Path("run/progress.jsonl.gz")
    whole = progress.read_bytes()
    for damaged in whole[:-9], whole[:99] + bytes([whole[99] ^ 1]) + whole[100:], b"text":
        progress.write_bytes(damaged)
        refused("progress.jsonl.gz is damaged")
    progress.unlink()
    assert highbohn("resume", "run", "--json").json["lineup"] == finished["lineup"]


@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_text("text")])
def test_missing_or_damaged_kept_games(finished, refused, damage):
    damage(next(Path("run/games.parquet").iterdir()))
    refused("games.parquet has missing or damaged files", "--games", 80)


def flipped(content, place):
    return content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :]


def test_a_flipped_bit_in_the_results(finished, refused):
    whole = Path("run/run.json").read_bytes()
    Path("run/run.json").write_bytes(flipped(whole, whole.index(b'"value": ') + 9))
    for command in "resume", "report", "replay":
        refused("run.json is damaged: it has changed", command=command)
    Path("run/run.json").write_text(json.dumps(json.loads(whole), indent=2, sort_keys=True))
    assert load_run("run").data == finished


def test_no_flipped_bit_in_the_kept_games_gets_through(finished, refused):
    file = min(Path("run").glob("games.parquet/*"))
    whole = file.read_bytes()
    for place in range(5, len(whole), 997):
        file.write_bytes(flipped(whole, place))
        refused("games.parquet has missing or damaged files")
        with pytest.raises(InputError, match=file.name):
            load_run("run").kept_games()


def test_a_report_of_a_killed_run_points_to_resume(finished, refused):
    rewrite(finished | {"run": stored("run")["run"] | {"heading_only": True}})
    refused("highbohn resume run", command="report")
