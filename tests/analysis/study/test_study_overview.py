"""A study shows its steps' own findings and figures, and says which step each is from."""

import pytest

from highbohn_sim import load_run
from highbohn_sim.analysis.reports import findings_of, report_of
from highbohn_sim.report.charts import Chart
from tests.release.stored import unpack


@pytest.fixture
def study(tmp_path, monkeypatch):
    """Its steps are two of `balance`, and then `seats`, `whatif`, `compare` and `tournament`."""
    monkeypatch.chdir(tmp_path)
    unpack("0.2.0")
    return load_run("runs/editions").data


def chart_of(study, name):
    (chart,) = (c for c in report_of(study).every(Chart) if name in (c.name, c.second_name))
    return chart


def test_the_answer_has_the_weightiest_steps_with_their_rules_table_and_player(study):
    report, steps = report_of(study), study["steps"]
    labels = {0: "highbohn, 4 players, balanced", 3: "house, 4 players, balanced and 3 more"}
    for place, label in labels.items():
        assert f"{findings_of(study | steps[place])[0]} ({label})" in findings_of(study)[:5]
    assert len([each for each in report.sections if each.title.startswith("Step")]) == len(steps)


def test_a_claim_on_all_steps_is_made_from_all_their_rows(study):
    first, second = ({card["card"]: card for card in step["cards"]} for step in study["steps"][:2])
    for card in [*first.values(), *second.values()]:
        card |= {"verdict": "too strong", "reason": "stake", "borderline": False}
    (other,) = set(first) - {"2 Farm"}
    second[other] |= {"verdict": "fair", "reason": None}
    assert "2 Farm is too strong in all 2 judgings. 1 other card has" in " ".join(
        findings_of(study)
    )
    (sheet,) = (each for each in report_of(study).sheets if each.card == other)
    rows = [[cell.text for cell in row[:4]] for row in sheet.blocks[-1].rows]
    assert ["highbohn", "4", "shrewd", "fair"] in rows
    assert ["highbohn", "4", "balanced", "too strong"] in rows


def test_a_card_that_only_a_later_step_judged_has_its_verdict_too(study):
    left_out = study["steps"][0]["cards"].pop()["card"]
    (card,) = (each for each in study["steps"][1]["cards"] if each["card"] == left_out)
    card |= {"verdict": "too strong", "reason": "stake", "borderline": False}
    (sheet,) = (each for each in report_of(study).sheets if each.card == left_out)
    assert sheet.verdict == "too strong in highbohn"


def test_a_strategys_edge_is_over_the_fair_share_of_its_own_table(study):
    four = study["steps"][-1]
    study["steps"] = [four, four | {"players": 5}]
    tiles, wins = chart_of(study, "overview-strategies").tiles[0], four["ranking"][0]["win_share"]
    assert [tile.shade for tile in tiles] == pytest.approx([wins["value"] - 1 / n for n in (4, 5)])


def test_only_a_table_of_one_player_has_its_seats_in_the_overview(study):
    grid = chart_of(study, "overview-seats")
    assert [column[0] for column in grid.columns] == ["1", "2", "3"]
    edges = [seat["edge"]["value"] for seat in study["steps"][2]["seats"]]
    assert [row[2].shade for row in grid.tiles] == edges


def test_the_charts_are_those_of_the_usual_table(study):
    study["steps"][0]["players"] = 5
    assert chart_of(study, "overview-limits").name == "step-02-limits"
