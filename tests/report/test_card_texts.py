"""A card's sheet holds all that a report knows of it, and its name leads there."""

import html

from highbohn_sim.analysis.reports import report_of
from highbohn_sim.game.rules import load_rules
from highbohn_sim.report.charts import Dots
from highbohn_sim.report.page import render_page
from highbohn_sim.report.parts import CardSheet, Finding, Report

RULES = load_rules("highbohn")


def sheet_of(data, card):
    return next(sheet for sheet in report_of(data).sheets if sheet.card == card)


def test_only_whole_names_are_linked_and_users_words_stay_text(tmp_path):
    sheets = [CardSheet("3 Bank", "3 Bank", 3, "a"), CardSheet("1 <b>", "1 <b>", 1, '"><script>')]
    findings = [Finding("13 Bank, 0.3 Bank and 3 Banks, but 1 <b>")]
    page = render_page(Report(findings=findings, sheets=sheets), tmp_path).decode()
    link = '<a class="card" href="#card-1-%3Cb%3E" title="&#34;&gt;&lt;script&gt;">1 &lt;b&gt;</a>'
    assert f"13 Bank, 0.3 Bank and 3 Banks, but {link}" in page


def test_a_report_without_verdicts_has_each_cards_text(run_of):
    page = html.unescape((run_of("simulate").folder / "report.html").read_text("utf-8"))
    assert f'title="{RULES.describe("4 Jail")}">4 Jail</a></td>' in page


def test_a_changed_card_has_its_figures_before_and_after(run_of):
    data = run_of("whatif").data
    sheet, sides = sheet_of(data, "2 Farm"), data["variants"][0]["cards"]
    assert (sheet.price, sheet.verdict) == (20, "out of reach")
    *_, reach = (block for block in sheet.blocks if isinstance(block, Dots))
    measured = {
        side: card["reach"]["value"]
        for side in sides
        for card in sides[side]
        if card["card"] == "2 Farm"
    }
    assert {dot.label: dot.estimate.value for dot in reach.rows} == measured


def test_each_row_of_the_short_table_says_its_rules_table_and_player(run_of):
    rows = run_of("whatif").verdicts.query("card == '2 Farm'")
    assert list(rows["rules"]) == ["highbohn", 'highbohn with buildings."2 Farm".price=20']
    assert set(zip(rows["players"], rows["player"], strict=True)) == {(4, "balanced")}
    assert len(rows.columns) < 15
    assert set(run_of("rebalance").cards.query("edition == 'after'")["rules"]) == {"the edition"}
