"""A study shows its steps' own findings and figures, and says which step each is from."""

import pytest

from highbohn_sim import load_run
from highbohn_sim.analysis.reports import findings_of, report_of
from tests.release.stored import unpack


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Its steps are two of `balance`, and then `seats`, `whatif`, `compare` and `tournament`."""
    monkeypatch.chdir(tmp_path)
    unpack("0.2.0")
    return load_run("runs/editions").data


def cells_of(study, title):
    (table,) = (each for each in report_of(study).tables if each.title == title)
    rows = [[column.cell(row).text for column in table.columns] for row in table.rows]
    return [[column.title for column in table.columns], *rows]


def test_each_step_gives_its_own_first_finding_with_its_rules_table_and_player(study):
    labels = [
        "1: highbohn, 4 players, balanced",
        "2: highbohn, 4 players, shrewd",
        "3: highbohn, 4 players, balanced",
        "4: house, 4 players, balanced and 3 more",
        "5: highbohn, 4 players, shrewd and balanced",
        "6: highbohn, 4 players, balanced and 2 more",
    ]
    said = findings_of(study)
    for step, label in zip(study["steps"], labels, strict=True):
        assert f"{findings_of(study | step)[0]} From step {label}." in said


def test_verdicts_stand_side_by_side_for_each_card_that_any_step_faults(study):
    first, second = ({card["card"]: card for card in step["cards"]} for step in study["steps"][:2])
    for card in [*first.values(), *second.values()]:
        card |= {"verdict": "fair", "borderline": False}
    second["2 Farm"] |= {"verdict": "too strong", "reason": "stake", "borderline": True}
    assert cells_of(study, "The cards that any step finds at fault") == [
        ["Card", "Step 1: highbohn, 4 players, balanced", "Step 2: highbohn, 4 players, shrewd"],
        ["2 Farm", "fair", "too strong (borderline)"],
    ]
    study["steps"][0]["cards"].remove(first["2 Farm"])
    assert cells_of(study, "The cards that any step finds at fault")[1][1] == "-"


def test_a_strategys_edge_is_over_the_fair_share_of_its_own_table(study):
    four = study["steps"][-1]
    study["steps"] = [four, four | {"players": 5}]
    (grid,) = (chart for chart in report_of(study).charts if chart.name == "overview-strategies")
    wins = four["ranking"][0]["win_share"]["value"]
    assert [tile.shade for tile in grid.tiles[0]] == pytest.approx([wins - 1 / 4, wins - 1 / 5])
    assert cells_of(study, "Each strategy's win share")[1][1:] == [f"{wins:.1%}"] * 2


def test_each_step_with_one_table_has_its_seats_in_the_overview(study):
    _, *rows = cells_of(study, "Each seat's edge")
    assert [row[0][0] for row in rows] == ["1", "2", "3", "6"]
    edges = [100 * seat["edge"]["value"] for seat in study["steps"][2]["seats"]]
    assert list(map(float, rows[2][1:])) == pytest.approx(edges, abs=0.051)


def test_the_charts_and_the_guide_are_those_of_the_usual_table(study):
    study["steps"][0]["players"] = 5
    report = report_of(study)
    charts = {chart.second_name: chart for chart in report.charts}
    assert charts["overview-limits"].note.endswith("From step 2: highbohn, 4 players, shrewd.")
    assert {"overview-grid", "overview-04-edition", "overview-05-habits"} < set(charts)
    assert report.guide.opening == report_of(study | study["steps"][1]).guide.opening


def test_the_game_to_watch_is_from_a_table_of_different_strategies(study):
    best = study["steps"][-1]["ranking"][0]
    assert report_of(study).game.watch.command == best["portrait"]["typical_win"]["command"]
