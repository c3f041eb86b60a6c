"""Each command's JSON is what its result.py declares, so that mypy checks against the truth."""

from typing import get_args, get_origin, get_type_hints, is_typeddict

import pytest

from highbohn_sim import load_run
from highbohn_sim.analysis.reports import estimate_keys, flattened, report_of, rows_of
from highbohn_sim.command.registry import COMMANDS, module_of
from highbohn_sim.game.rules import load_rules
from tests.analysis.tools import analyse
from tests.release.stored import RELEASES, unpack

SMALL = {
    "simulate": {"games": 8},
    "compare": {"games": 8, "a": "basic", "b": "random"},
    "review": {"games": 8, "strategy": "loner", "judge": "balanced"},
    "tournament": {"games": 16, "strategies": ["basic", "random"]},
    "tune": {"games": 8, "strategy": "basic"},
    "balance": {"games": 1, "cards": ["3 Jail", "third field"], "pairs": True, "robustness": True},
    "seats": {"games": 8},
    "rebalance": {"games": 2, "cards": ["3 Jail"], "confirm": "basic"},
    "whatif": {"games": 8, "set": "third_field.price=1"},
}


def misfits(value, kind, path=""):
    """The keys that the type lacks, and those that it needs and the value lacks."""
    if is_typeddict(kind) and isinstance(value, dict):
        hints = get_type_hints(kind)
        yield from (f"{path}.{key} is undeclared" for key in value.keys() - hints.keys())
        yield from (f"{path}.{key} is missing" for key in kind.__required_keys__ - value.keys())
        for key in hints.keys() & value.keys():
            yield from misfits(value[key], hints[key], f"{path}.{key}")
    elif get_origin(kind) in (list, dict) and value is not None:
        for each in value.values() if isinstance(value, dict) else value:
            yield from misfits(each, get_args(kind)[-1], path)
    else:
        for choice in get_args(kind):
            yield from misfits(value, choice, path)


@pytest.mark.slow
@pytest.mark.parametrize("command", SMALL)
def test_a_result_has_exactly_the_declared_keys(command):
    result = analyse(command, **SMALL[command])
    assert not set(misfits(result, module_of(command).Figures))


@pytest.mark.slow
@pytest.mark.parametrize("release", RELEASES)
def test_a_stored_run_has_every_key_that_is_required(release, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unpack(release)
    results = [load_run(folder).data for folder in (tmp_path / "runs").iterdir()]
    assert results
    for result in results:
        found = misfits(result, module_of(result["command"]).Figures)
        assert not [each for each in found if "missing" in each and ".steps." not in each]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_run_with_only_its_heading_has_a_report(command):
    options = {"a": "x", "b": "y", "strategy": "x", "set": []}
    heading = {"command": command, "games": 0, "players": 4, "seed": 1, "partial": True}
    heading |= {"options": options, "rules": load_rules("highbohn").to_dict(), "strategies": []}
    heading |= {"reproduce": "", "version": "0"}
    assert report_of(heading).facts.startswith("0 games")
    assert report_of(heading).title
    assert not list(rows_of(heading))


def test_a_null_estimate_keeps_its_three_columns():
    estimates = estimate_keys(module_of("simulate").Result)
    row = dict(flattened({"parts": {"tipi": None}, "text": None}, estimates))
    assert list(row) == ["parts_tipi", "parts_tipi_low", "parts_tipi_high", "text"]
