"""One folder, `toy`, and one line in the registry make a whole command."""

import ast
import inspect
from pathlib import Path

import pytest

import highbohn_sim as hb
from highbohn_sim.api.stub import stub
from highbohn_sim.command import registry
from tests.simulation.tools import results


@pytest.fixture
def toy(monkeypatch, highbohn):
    package_of = registry._package_of
    monkeypatch.setitem(registry.COMMANDS, "toy", "")
    # It lies outside the package.
    monkeypatch.setattr(
        registry, "_package_of", lambda name: "tests.api.toy" if name == "toy" else package_of(name)
    )
    return hb.toy


def test_its_flags_and_help(highbohn, toy):
    assert "How long a game lasts." in highbohn("--help").out
    shown = " ".join(highbohn("toy", "--help").out.split())
    assert "--scale N What a turn counts for. [default: 1]" in shown
    assert "--save FILE A new .txt file" in shown
    assert "--scale: must be a whole number" in highbohn("toy", "basic", "--scale", "x").err


def test_its_function(toy):
    parameters = inspect.signature(toy).parameters
    assert list(parameters)[:3] == ["strategy", "scale", "players"]
    assert parameters["scale"].default == 1
    assert "times `scale`" in toy.__doc__
    assert "scale: What a turn counts for." in toy.__doc__
    assert "toy" in dir(hb)


def test_it_plays_alike_from_everywhere(highbohn, toy):
    run = toy("basic", scale=2, games=8, seed=1, save="mine.txt")
    assert run.reproduce == "highbohn toy basic --games 8 --seed 1 --scale 2"
    assert run.findings == [f"A game lasts {run.length:.1f}."]
    assert list(run.lengths["length"]) == [run.length]
    assert (
        Path("mine.txt").read_text() == (run.folder / "length.txt").read_text() == str(run.length)
    )
    assert Path("mine.unit").exists()
    assert results(highbohn(*run.reproduce.split()[1:], "--json").json) == results(run.data)

    Path("study.toml").write_text('[[steps]]\ncommand = "toy"\nstrategy = "basic"\nscale = 2')
    study = hb.study("study.toml", games=8, seed=1)
    assert study.data["steps"][0]["length"] == run.length
    assert (study.folder / "step-1" / "starts.txt").exists()


def test_it_resumes(toy):
    run = hb.resume(toy("basic", games=8, seed=1), games=16)
    assert results(run.data) == results(toy("basic", games=16, seed=1).data)
    assert (run.folder / "starts.txt").read_text() == "start\n" * 2


def test_files_that_belong_together_replace_none_of_the_users(toy):
    Path("mine.unit").write_text("precious")
    run = toy("basic", games=4, save="mine.txt")
    assert (Path("mine.unit").read_text(), Path("mine.txt").exists()) == ("precious", False)
    assert Path(run.data["run"]["saved"]).absolute() == run.folder / "length.txt"


def test_editors_see_todays_functions():
    def statements(source):
        return {
            ast.unparse(node)
            for node in ast.parse(source).body
            if not isinstance(node, ast.ImportFrom)
        }

    written = Path(hb.__file__).with_suffix(".pyi").read_text()
    assert statements(written) == statements(stub()), "Run `make stub`."
