"""What a run folder gets: tables, charts and the page."""

import copy
import csv
import json
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import pandas as pd
import pytest
from PIL import Image

from highbohn_sim.analysis.reports import write_report
from highbohn_sim.api.run import Run
from tests.report import hostile

CHARTS = {
    "simulate": "win-shares score-sources scores seats buy-rates purchases-over-time owners",
    "compare": "comparison win-shares score-sources habits",
    "tournament": "win-shares matchups styles score-sources scores seats",
    "tune": "tuning parameters win-shares score-sources",
    "train": "learning",
    "balance": "limits type-stakes value-grid value-ranking value-over-time purchase-ranking "
    "purchases-over-time value-against-owners third-field seats",
    "whatif": "edition seats changes-in-points changes-in-thalers",
    "rebalance": "edition seats second-edition second-seats",
    "whatif sweep": "sweep",
}


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def labels_in(path):
    return [text.text for text in ElementTree.parse(path).iterfind(".//{*}text")]


@pytest.mark.parametrize("name", CHARTS)
def test_each_chart_is_saved_both_ways(run_of, name):
    folder = run_of(name).folder
    assert {file.stem for file in folder.glob("*.png")} == set(CHARTS[name].split())
    for chart in CHARTS[name].split():
        assert labels_in(folder / f"{chart}.svg")
        with Image.open(folder / f"{chart}.png") as picture:
            assert picture.convert("RGB").getpixel((0, 0)) == (255, 255, 255)
            assert len(picture.getcolors(2**24)) > 20


def test_pairs_and_robustness_have_charts_and_tables(run_of):
    written = set(contents(run_of("balance extras").folder))
    assert {"pairs.png", "pairs.csv", "robustness.png", "robustness.csv"} <= written


def test_a_chart_shows_the_figures_and_the_fair_share(run_of):
    run = run_of("simulate")
    labels = labels_in(run.folder / "win-shares.svg")
    assert "fair share, 25%" in labels
    texts = list(ElementTree.parse(run.folder / "win-shares.svg").iterfind(".//{*}text"))
    for row in run.data["lineup"]:
        (y,) = (float(text.get("y")) for text in texts if text.text == row["strategy"])
        beside = [text.text for text in texts if abs(float(text.get("y", -9)) - y) < 2]
        assert beside == [row["strategy"], f"{row['win_share']['value']:.1%}"]


def test_every_table_is_flat_and_saved(any_run):
    for name, table in any_run.tables.items():
        assert not table.map(lambda value: isinstance(value, dict | list)).any(axis=None), name
        saved = pd.read_csv(any_run.folder / f"{name}.csv")
        assert list(saved.columns) == list(table.columns)
        numbers = table.select_dtypes("number")
        pd.testing.assert_frame_equal(saved[numbers.columns], numbers, check_dtype=False)


def test_an_estimate_becomes_three_columns_even_if_it_is_missing(run_of):
    data = copy.deepcopy(run_of("balance").data)
    for card in data["cards"]:
        card["purchase"]["margin"] = None
    cards, gift = Run(data, Path()).tables["cards"], data["cards"][1]["gift"]["middle"]["margin"]
    assert list(cards.filter(like="gift_middle_margin").loc[1]) == list(gift.values())
    missing = cards[["purchase_margin", "purchase_margin_low", "purchase_margin_high"]]
    assert missing.isna().all(axis=None)
    assert set(missing.dtypes.map(str)) == {"float64"}


def test_the_matrix_has_a_row_for_each_matchup(run_of):
    run = run_of("tournament")
    wins = run.matrix.set_index(["strategy", "field"])["win_share"]
    assert len(wins) == len(run.data["ranking"]) ** 2
    assert wins["balanced", "random"] == run.data["matrix"]["balanced"]["random"]["value"] > 0.5


def test_a_study_never_pools_its_settings(run_of):
    tables = run_of("study").tables
    assert all(list(table.columns[:3]) == ["step", "rules", "players"] for table in tables.values())
    assert tables["cards"].groupby("step").size().to_dict() == {1: 2, 2: 2, 4: 64}


def test_redrawing_gives_the_same_bytes_and_spares_other_files(run_of, highbohn, tmp_path):
    folder = shutil.copytree(run_of("compare").folder, tmp_path / "copy")
    (folder / "mine.png").write_text("mine")
    before = contents(folder)
    (folder / "report.html").unlink()
    (folder / "comparison.png").unlink()
    (folder / "comparison.png").symlink_to(folder / "mine.png")
    with mpl.rc_context({"text.usetex": True, "font.weight": "bold", "figure.facecolor": "k"}):
        assert highbohn("report", folder).status == 0
    assert contents(folder) == before


def test_names_stay_text_in_spreadsheets(run_of):
    cells = set()
    for path in run_of("study of hostile names").folder.glob("*.csv"):
        with path.open(encoding="utf-8-sig", newline="") as file:
            cells.update(cell for row in csv.reader(file) for cell in row)
    assert {f"'{name}" for name in (hostile.STRATEGY, hostile.BEAN, hostile.TYPE)} <= cells
    for cell in cells:
        if cell.startswith(("=", "+", "-", "@")):
            assert float(cell) <= 0


def test_names_stay_text_in_charts_notebooks_and_file_names(run_of):
    run = run_of("study of hostile names")
    assert hostile.STRATEGY in labels_in(run.folder / "step-01-win-shares.svg")
    assert "<script>" not in run._repr_html_()
    assert "&lt;script&gt;" in run._repr_html_()
    assert hostile.STRATEGY in set(run.lineup["strategy"])
    for name in set(contents(run.folder)) - {"0-README.txt"}:
        assert set(name) <= set("abcdefghijklmnopqrstuvwxyz0123456789-_.")


def test_the_short_page_loads_no_slow_library(run_of, tmp_path):
    (tmp_path / "run.json").write_text(json.dumps(run_of("simulate").data | {"partial": True}))
    script = """
import json, pathlib, sys
from highbohn_sim.analysis import reports
data = json.load(open("run.json"))
reports.write_report(data, pathlib.Path("."), quickly=True)
reports.print_summary(data)
assert not {"pandas", "matplotlib"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True)
    assert set(contents(tmp_path)) == {"run.json", "report.html"}
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "These results are partial" in page
    assert "highbohn resume ." in page
    assert "balanced wins most often" in page


def test_a_full_report_of_a_partial_run_names_the_resume_command(run_of, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path.parent)
    write_report(run_of("compare").data | {"partial": True}, tmp_path)
    assert f"highbohn resume {tmp_path.name}<" in (tmp_path / "report.html").read_text("utf-8")
    assert "highbohn resume" not in (run_of("compare").folder / "report.html").read_text("utf-8")
