"""What a newcomer sees first."""

import pytest

from tests.simulation.tools import process

CTRL_C_WHILE_IMPORTING = """
import sys

class Impatient:
    def find_spec(self, name, *_):
        if name == "typer":
            raise KeyboardInterrupt

sys.meta_path.insert(0, Impatient())
from highbohn_sim.cli import main
main()
"""


def test_ctrl_c_while_the_commands_load():
    with process("-c", CTRL_C_WHILE_IMPORTING, "--help") as program:
        assert program.communicate() == ("", "")
        assert program.returncode == 130


def test_the_help_loads_no_heavy_library():
    with process("-X", "importtime", "-m", "highbohn_sim", "--help") as program:
        loaded = {line.rpartition("|")[2].strip() for line in program.communicate()[1].splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numba", "numpy", "pandas", "pydantic"}


@pytest.mark.parametrize("group", ["", "strategies", "rules"])
def test_no_summary_is_cut_short_and_no_usage_is_bracketed_twice(highbohn, group):
    summaries = highbohn(*group.split(), "--help").out.split("Commands:\n")[1].splitlines()
    assert summaries
    for summary in summaries:
        assert not summary.endswith("...")
        usage = highbohn(*group.split(), summary.split()[0], "--help").out.splitlines()[0]
        assert usage.startswith("Usage: highbohn")
        assert "[[" not in usage


@pytest.mark.parametrize("words", ["strategies list", "strategies show basic"])
def test_listings_fit_80_columns_without_padding(highbohn, words, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = highbohn(*words.split()).out.splitlines()
    assert max(map(len, lines)) <= 80
    assert lines == [line.rstrip() for line in lines]
