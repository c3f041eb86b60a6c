"""A card's text goes wherever the card is named."""

import html
from xml.etree import ElementTree

import pytest

from highbohn_sim.analysis.reports import print_summary, report_of
from highbohn_sim.analysis.sections.heading import card_texts, rules_name
from highbohn_sim.game.rules import load_rules
from highbohn_sim.report.page import render_summary
from highbohn_sim.report.parts import CardTexts, Finding, Report
from tests.analysis.tools import analyse
from tests.report import hostile

RULES = load_rules("highbohn")


def tips_in(file):
    titles = ElementTree.parse(file).findall(".//{*}title")
    return {line for title in titles for line in title.text.splitlines()}


def test_only_whole_names_count_and_the_longest_wins():
    cards = CardTexts({"3 Bank": "a", "3 Bank vault": "b"})
    assert cards.named_in(["13 Bank, 0.3 Bank, 3 Banks"]) == []
    assert [text for _, text in cards.pieces("3 Bank vault and 3 Bank.") if text] == ["b", "a"]
    assert list(CardTexts().pieces("3 Bank")) == [("3 Bank", None)]


@pytest.mark.parametrize("chart", ["buy-rates", "purchases-over-time", "owners"])
def test_a_chart_has_the_text_of_each_card(run_of, chart):
    tips = tips_in(run_of("simulate").folder / f"{chart}.svg")
    assert tips == {f"{card}: {RULES.describe(card)}" for card in RULES.buildings}


def test_the_page_and_the_terminal_have_it(run_of, capsys):
    run, text = run_of("balance"), RULES.describe("4 Jail")
    page = html.unescape((run.folder / "report.html").read_text("utf-8"))
    assert f'title="{text}">4 Jail</span></td>' in page
    print_summary(run.data)
    assert f"4 Jail: {text}" in " ".join(capsys.readouterr().out.split())


def test_a_changed_card_reads_before_and_after(run_of):
    setting = "buildings.4 Jail.points=9"
    data = run_of("whatif").data | analyse("whatif", set=setting, games=8)
    texts, before = dict(report_of(data).cards.every_card()), RULES.describe("4 Jail")
    after = RULES.with_settings([setting]).describe("4 Jail")
    assert texts["4 Jail"] == f"[before] {before} [after] {after}"
    assert texts["3 Jail"] == RULES.describe("3 Jail")
    in_a_study = dict(card_texts({"steps": [data]}).every_card())
    assert in_a_study["4 Jail"] == f"[highbohn] {before} [{rules_name(data)}] {after}"


def test_users_words_stay_text(run_of):
    cards = CardTexts({"1 <b>": '"><script>'})
    page = render_summary(Report(findings=[Finding("Buy 1 <b> now")], cards=cards))
    assert 'title="&#34;&gt;&lt;script&gt;">1 &lt;b&gt;</span>' in page
    tips = tips_in(run_of("study of hostile names").folder / "step-01-buy-rates.svg")
    assert any(tip.startswith(f"2 {hostile.TYPE}: ") for tip in tips)
