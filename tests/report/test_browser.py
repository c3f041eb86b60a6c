"""The page in a real browser."""

import shutil
from pathlib import Path

import pytest

from highbohn_sim.players.beginner.thumb_rules import BASICS
from highbohn_sim.report.page import render_handout
from highbohn_sim.report.parts import Handout, Tip
from tests.report import browsers, hostile

pytestmark = pytest.mark.skipif(not browsers.PROGRAM, reason="the browser is not installed")

PHONE, PAPER, DESK = 360, 690, 1280
PAPER_HEIGHT = 1030  # of A4, less the guide's margins

UNFOLD = "document.querySelectorAll('details').forEach((part) => (part.open = true))"
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"

DEAD_LINKS = """Array.from(document.querySelectorAll("a:not(.close)"))
  .map((a) => a.getAttribute("href")).filter((link) => !document.getElementById(link.slice(1)))"""
SMALLEST_TEXT = """Math.min(...Array.from(document.querySelectorAll("main *"))
  .filter((part) => part.checkVisibility() && part.textContent.trim())
  .map((part) => parseFloat(getComputedStyle(part).fontSize)))"""


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with browsers.open_tab(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


def test_it_fits_a_phone_and_needs_nothing_from_outside(tab, any_run):
    page = any_run.folder / "report.html"
    tab.open(page, PHONE)
    tab.evaluate(UNFOLD)
    assert tab.evaluate(OVERFLOW) == 0
    assert tab.evaluate(SMALLEST_TEXT) >= 12
    assert tab.evaluate(DEAD_LINKS) == []
    assert page.stat().st_size < 3_000_000
    requests = tab.requests()
    assert requests - {"data:,"} == {page.as_uri()}
    assert tab.faults() == []


def test_a_heading_sorts_its_table_both_ways_with_gaps_last(tab, run_of):
    tab.open(run_of("balance").folder / "report.html", DESK)
    tab.evaluate(UNFOLD + "; const table = document.querySelector('table')")

    def click(column):
        return tab.evaluate(f"""
            table.tHead.rows[0].cells[{column}].querySelector("button").click();
            Array.from(table.tBodies[0].rows, (r) => r.cells[{column}].firstChild)
              .map((node) => node.textContent.trim())
        """)

    tab.evaluate("table.tBodies[0].rows[0].cells[2].textContent = '-'")
    for is_descending in True, False:
        cells = click(2)
        figures = [float(cell) for cell in cells[: cells.index("-")]]
        assert set(cells[len(figures) :]) == {"-"}
        assert len(set(figures)) > 10
        assert figures == sorted(figures, reverse=is_descending)
    assert click(0)[:2] == ["1 Bank", "1 Blacksmith"]


def test_each_strategy_has_its_report(tab, run_of):
    run = run_of("simulate")
    tab.open(run.folder / "report.html", DESK)
    texts = tab.evaluate(
        "Array.from(document.querySelectorAll('details details'), (part) => part.textContent)"
    )
    for text, strategy in zip(texts, run.data["strategies"], strict=True):
        assert strategy["idea"] in text
        assert all(habit in text for habit in ("Buys", "Grows", "Trades", "Gives"))
    assert "Beats" in texts[0]
    assert "Loses to" in texts[2]


def test_a_page_that_is_sent_alone_opens_its_games(tab, run_of, tmp_path):
    run = run_of("simulate")
    tab.open(Path(shutil.copy(run.folder / "report.html", tmp_path)), DESK)
    tab.evaluate("document.querySelector('[data-game]').click()")
    game = "document.querySelector('dialog[open] iframe')?.contentDocument"
    tab.wait_until(f"{game}?.querySelector('.seat') && {game}.readyState === 'complete'")
    tab.press("End")
    points = tab.evaluate(f"{game}.querySelector('.wins .points b').textContent")
    assert float(points) == run.data["lineup"][0]["portrait"]["typical_win"]["score"]


def test_the_first_screen_is_the_answer(tab, run_of):
    tab.open(run_of("balance").folder / "report.html", DESK)
    for part in ".finding", ".next", ".grid":
        assert (
            tab.evaluate(f"document.querySelector('{part}').getBoundingClientRect().bottom") < 800
        )
    assert "quick look" in tab.evaluate("answer.textContent")


def test_it_follows_the_systems_theme(tab, run_of):
    tab.open(run_of("compare").folder / "report.html", DESK)
    reds = []
    for theme in "dark", "light":
        features = [{"name": "prefers-color-scheme", "value": theme}]
        tab.emulate(features=features)
        reds.append(
            int(tab.evaluate("getComputedStyle(document.body).backgroundColor")[4:].split(",")[0])
        )
    assert reds[0] < 50 < 200 < reds[1]


def test_a_card_is_found_and_opened_and_closed_by_keyboard(tab, run_of):
    run = run_of("balance")
    (jail,) = (card for card in run.data["cards"] if card["card"] == "4 Jail")
    tab.open(run.folder / "report.html", PHONE)
    tab.evaluate("document.querySelector('.search input').focus()")
    tab.press(*"jail 4 harvest")
    shown = "Array.from(document.querySelectorAll('{}')).filter((x) => x.checkVisibility({}))"
    tiles = shown.format(".tile b", "{visibilityProperty: true}")
    assert tab.evaluate(f"{tiles}.map((name) => name.textContent)") == ["4 Jail"]
    tab.press("Tab", "Enter")
    tab.wait_until("location.hash === '#card-4-jail'")
    (text,) = tab.evaluate(shown.format(".sheet", "") + ".map((sheet) => sheet.textContent)")
    for words in jail["text"], f"{jail['stake']['value']:.2f}", "as the game goes on", "balanced":
        assert words in text
    assert tab.evaluate(OVERFLOW) == 0
    tab.press("Escape")
    tab.wait_until("document.activeElement.hash === '#card-4-jail'")
    assert tab.evaluate(shown.format(".sheet", "") + ".length") == 0


def test_hostile_names_stay_text(tab, run_of):
    tab.open(run_of("study of hostile names").folder / "report.html", DESK)
    assert tab.evaluate("window.hacked") is None
    assert tab.evaluate("document.title") == hostile.TITLE
    assert tab.evaluate("document.querySelectorAll('img, script').length") == 2
    text = tab.evaluate("document.body.textContent")
    for name in hostile.STRATEGY, hostile.BEAN, hostile.TYPE, "{{7*7}} \\x1b[2J\\u202e":
        assert name in text


@pytest.mark.parametrize("name", ["simulate", "tournament", "balance", "study"])
def test_on_paper_no_table_is_cut_off(tab, run_of, name):
    tab.open(run_of(name).folder / "report.html", PAPER)
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    tab.emulate(media="print")
    try:
        assert tab.evaluate(OVERFLOW) == 0
        assert tab.evaluate("document.querySelectorAll('details:not([open])').length") == 0
        assert tab.evaluate("document.querySelector('.sheet').checkVisibility()")
    finally:
        tab.emulate(media="")


@pytest.mark.parametrize("words", [12, 20, 40])
def test_a_wordy_guide_still_fits_one_page(tab, tmp_path, words):
    tips = [Tip("Count beans. " * (words // 2), "You grow soy. " * (words // 2), "1.00")] * 3
    topics = {topic: (basics, tips) for topic, basics in BASICS.items()}
    page = tmp_path / "guide.html"
    page.write_bytes(render_handout(Handout("Guide", "Read on. " * 18, topics, "End. " * 30, "")))
    tab.open(page, PAPER)
    tab.emulate(media="print")
    try:
        assert tab.evaluate("document.body.getBoundingClientRect().bottom") < PAPER_HEIGHT
    finally:
        tab.emulate(media="")
