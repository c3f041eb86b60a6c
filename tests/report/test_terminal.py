import copy
import io
import re
import shlex
import sys

import pytest
from rich.cells import cell_len

from highbohn_sim.analysis.reports import findings_of, print_summary
from highbohn_sim.report.parts import DataTable, Finding, Report
from highbohn_sim.report.terminal import print_report
from tests.report import hostile


class Terminal(io.StringIO):
    encoding = "utf-8"

    def isatty(self):
        return True


@pytest.fixture
def printed(capsys, monkeypatch):
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def show(data, verbose=True):
        capsys.readouterr()
        print_summary(data, verbose)
        return capsys.readouterr().out

    return show


def squeezed(text):
    return "".join(text.split())


@pytest.mark.slow
def test_it_fits_80_columns_and_holds_every_finding(any_run, printed):
    text = printed(any_run.data)
    if hostile.LONG_STRATEGY not in text:
        wide = [line.removesuffix("\\") for line in text.splitlines() if cell_len(line) > 80]
        assert all(len(shlex.split(line)) == 1 for line in wide)
    assert all(line.isprintable() for line in text.split("\n"))
    for finding in findings_of(any_run.data):
        assert finding.startswith("Warning") or squeezed(finding) in squeezed(text)


def test_without_verbose_it_is_short_and_ends_with_the_next_command(any_run, printed):
    lines = printed(any_run.data, verbose=False).splitlines()
    assert len(lines) <= 42
    assert 1 <= sum(line.startswith("* ") for line in lines) <= 5
    assert any(line.startswith("    highbohn ") for line in lines[-4:])


def test_a_wide_table_goes_on_in_blocks_and_loses_nothing(capsys):
    figures = list(range(1000, 1040))
    print_report(Report(table=DataTable.of_values("Wide", ["x"] * 41, [["row", *figures]])))
    text = capsys.readouterr().out
    assert max(map(len, text.splitlines())) <= 80
    assert list(map(int, re.findall(r"\d+", text))) == figures


def test_owners_figures_are_marked_as_descriptive(run_of, printed):
    assert "Buildings (descriptive)" in printed(run_of("simulate").data)


def test_a_long_command_can_still_be_pasted(run_of, printed):
    data = copy.deepcopy(run_of("balance").data)
    words = ["highbohn", "whatif", *["--set", 'buildings."4 General Store".price=3'] * 3]
    words += ["--set", f"game.handicap=[{'0.5, ' * 5}]"]
    data["cards"] = data["cards"][:2]
    data["cards"][0]["mend"] = None
    data["cards"][1] |= {"verdict": "beaten by a cheaper card", "mend": shlex.join(words)}
    data["cards"][1]["beaten_by"] = ["1 Gold mine"]
    text = printed(data)
    assert max(map(len, text.splitlines())) <= 80
    after = text.split("is beaten by 1 Gold mine.")[1].replace("\\\n", "")
    assert words in [shlex.split(line) for line in after.splitlines() if "highbohn whatif" in line]


def test_names_are_printed_as_they_are(run_of, printed):
    text = printed(run_of("study of hostile names").data)
    assert hostile.TITLE in text
    assert hostile.STRATEGY in text
    assert "\\x1b[2J" in printed(run_of("study").data | {"title": hostile.IDEA})


@pytest.mark.parametrize(("no_colour", "has_colour"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_it_is_refused(run_of, monkeypatch, no_colour, has_colour):
    data = run_of("compare").data
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_colour)
    monkeypatch.setattr(sys, "stdout", Terminal())
    print_summary(data)
    assert ("\x1b[" in sys.stdout.getvalue()) == has_colour


def test_a_pipe_that_takes_only_ascii_is_no_obstacle(run_of, monkeypatch):
    data = run_of("study").data | {"title": "Bohnen für alle"}
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    print_summary(data)
    assert sys.stdout.buffer.getvalue().startswith(rb"Bohnen f\xfcr alle")


KEYS = [
    "4 Jail",
    'buildings."4 General Store".effects.1.min_thalers',
    "buildings.4 General Store.price=3",
    f"{'folder/' * 15}my-rules.toml",
]


@pytest.mark.parametrize("key", KEYS)
def test_no_line_ends_inside_a_name_a_key_or_a_path(capsys, key):
    texts = [f"{'x' * size} {key} y" for size in range(1, 80, 3)]
    findings = [
        Finding(text, text, shlex.join(["highbohn", *text.split(" ", 1)])) for text in texts
    ]
    table = DataTable.of_values(key, ["Edit", key], [[text, text] for text in texts], note=key)
    print_report(Report(key, key, findings=findings, table=table), verbose=True)
    assert capsys.readouterr().out.count(key) == 5 + 5 * len(texts)
