"""A standard output that takes nothing."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from highbohn_sim import cli

FULL = Path("/dev/full")
LINES = "--help", "--version", "rules show", "rules show --json", "strategies show basic"


@pytest.fixture
def full(monkeypatch, highbohn):
    if not FULL.exists():
        pytest.skip("This system has no device that is always full.")

    def run(line):
        with monkeypatch.context() as patch, FULL.open("wb", buffering=0) as device:
            patch.setattr(sys, "stdout", io.TextIOWrapper(device, "utf-8", write_through=True))
            return cli.run(line.split())

    return run


@pytest.mark.parametrize("line", [*LINES, "replay basic --seed 1"])
def test_a_full_output_is_named(full, capsys, line):
    assert full(line) == 1
    assert capsys.readouterr().err.endswith(
        "Error: Cannot write to standard output: No space left on device.\n"
    )


@pytest.mark.parametrize("json", ["", "--json"])
def test_a_full_output_does_not_cost_the_report(full, no_report, capsys, json):
    assert full(f"simulate basic --games 4 --out run {json}") == 1
    assert full(f"report run {json}") == 1
    assert no_report == [Path("run")] * 2
    assert capsys.readouterr().err.count("Cannot write to standard output") == 2


def program(line, **streams):
    return subprocess.run(
        [sys.executable, "-m", "highbohn_sim", *line.split()], text=True, **streams
    )


@pytest.mark.parametrize("line", ["--help", "rules show"])
def test_a_closed_output_is_named(line):
    ended = program(line, stderr=subprocess.PIPE, preexec_fn=lambda: os.close(1))
    assert ended.returncode == 1
    assert ended.stderr == "Error: Cannot write to standard output: it is closed.\n"


@pytest.mark.parametrize("line", ["--version", "rules show"])
def test_a_reader_that_has_left_is_no_failure(line):
    reader, writer = os.pipe()
    os.close(reader)
    ended = program(line, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (0, "")


def test_messages_stay_out_of_the_output_when_standard_error_is_closed():
    ended = program("rules show conac", stdout=subprocess.PIPE, preexec_fn=lambda: os.close(2))
    assert (ended.returncode, ended.stdout) == (2, "")
