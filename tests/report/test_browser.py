"""The page in a real browser."""

import pytest

from tests.report import chromium, hostile

pytestmark = pytest.mark.skipif(not chromium.PROGRAM, reason="Chromium is not installed")

PHONE, PAPER, DESK = 360, 690, 1280

UNFOLD = "document.querySelectorAll('details').forEach((part) => (part.open = true))"
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"

# The letters fill about the middle three fifths of a label's box.
FAULTY_LABELS = """
Array.from(document.querySelectorAll("figure svg")).flatMap((chart) => {
  const frame = chart.getBoundingClientRect(), labels = Array.from(chart.querySelectorAll("text"));
  const boxes = labels.map((label) => {
    const box = label.getBoundingClientRect(), spare = Math.min(box.width, box.height) / 5;
    return [box.left + spare, box.top + spare, box.right - spare, box.bottom - spare];
  });
  return labels.filter((label, place) => {
    const [left, top, right, bottom] = boxes[place];
    const size = parseFloat(getComputedStyle(label).fontSize) * chart.getScreenCTM().a;
    return left < frame.left || right > frame.right || top < frame.top || bottom > frame.bottom
      || size < 7
      || boxes.slice(0, place).some(([l, t, r, b]) =>
        l < right && left < r && t < bottom && top < b);
  }).map((label) => `${labels[0].textContent}: ${label.textContent}`);
})
"""


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with chromium.open_tab(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


def test_it_fits_a_phone_and_needs_nothing_from_outside(tab, any_run):
    page = any_run.folder / "report.html"
    tab.open(page, PHONE)
    tab.evaluate(UNFOLD)
    assert tab.evaluate(OVERFLOW) == 0
    assert tab.evaluate("document.querySelectorAll('figure svg text').length") > 5
    assert tab.evaluate(FAULTY_LABELS) == []
    requests = {each["request"]["url"] for each in tab.seen("Network.requestWillBeSent")}
    assert requests - {"data:,"} == {page.as_uri()}
    assert tab.seen("Runtime.exceptionThrown") + tab.seen("Log.entryAdded") == []


def test_a_heading_sorts_its_table_both_ways_with_gaps_last(tab, run_of):
    tab.open(run_of("balance").folder / "report.html", DESK)
    tab.evaluate(UNFOLD + "; const table = Array.from(document.querySelectorAll('table')).at(0)")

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
        "Array.from(document.querySelectorAll('#strategies details'), (part) => part.textContent)"
    )
    for text, strategy in zip(texts, run.data["strategies"], strict=True):
        assert strategy["idea"] in text
        assert all(habit in text for habit in ("Buys", "Grows", "Trades", "Gives"))
    assert "Beats" in texts[0]
    assert run.data["lineup"][0]["portrait"]["typical_win"]["command"] in texts[0]
    assert "Loses to" in texts[2]
    assert run.data["lineup"][2]["portrait"]["typical_loss"]["command"] in texts[2]


def test_a_study_holds_one_game_to_watch(tab, run_of):
    run = run_of("study of hostile names")
    tab.open(run.folder / "report.html", DESK)
    best = max(run.data["steps"][0]["lineup"], key=lambda row: row["win_share"]["value"])
    game = "document.querySelector('#game iframe').contentDocument"
    tab.evaluate(
        f"{game}.dispatchEvent(new KeyboardEvent('keydown', {{key: 'End', bubbles: true}}))"
    )
    winner = tab.evaluate(f"{game}.querySelector('.wins .points b').textContent")
    assert float(winner) == best["portrait"]["typical_win"]["score"]
    link = tab.evaluate("document.querySelector('#game a').getAttribute('href')")
    assert (run.folder / link.partition("#")[0]).is_file()


def test_a_cards_text_comes_up_by_touch_and_by_keyboard(tab, run_of):
    run = run_of("simulate losses")
    texts = {card["card"]: card["text"] for card in run.data["buildings"]}
    tab.open(run.folder / "report.html", PHONE)

    def tip():
        return tab.evaluate("tip.hidden ? null : tip.textContent")

    def press(key):
        tab.call("Input.dispatchKeyEvent", type="keyDown", key=key)

    def tap(card):
        x, y = tab.evaluate(f"""{{
            window.tapped = new Promise((done) => addEventListener("click", () => done()));
            const card = {card}; card.scrollIntoView({{block: "center"}});
            const box = card.getBoundingClientRect(); [box.x + 5, box.y + 5] }}""")
        tab.call("Input.dispatchTouchEvent", type="touchStart", touchPoints=[{"x": x, "y": y}])
        tab.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        tab.call("Runtime.evaluate", expression="tapped", awaitPromise=True)

    first, second, *_ = texts
    tap("document.querySelector('#tables .card')")
    assert tip() == texts[first]
    press("ArrowDown")
    assert tip() == texts[second]
    press("Escape")
    assert tip() is None
    tap("""document.querySelector('rect[aria-label="1 Jail"]')""")
    assert tip() == f"1 Jail: {texts['1 Jail']}"
    assert "lose 4 points" in tip()
    assert tab.evaluate(OVERFLOW) == 0
    assert tab.evaluate("document.querySelectorAll('#tables .card[tabindex=\"0\"]').length") == 1


def test_hostile_names_stay_text(tab, run_of):
    tab.open(run_of("study of hostile names").folder / "report.html", DESK)
    assert tab.evaluate("window.hacked") is None
    assert tab.evaluate("document.title") == hostile.TITLE
    assert tab.evaluate("document.querySelectorAll('b, i, u, img, script').length") == 1
    text = tab.evaluate("document.body.textContent")
    for name in hostile.STRATEGY, hostile.BEAN, hostile.TYPE, "{{7*7}} \\x1b[2J\\u202e":
        assert name in text


@pytest.mark.parametrize("name", ["simulate", "tournament", "balance", "study"])
def test_on_paper_no_table_is_cut_off(tab, run_of, name):
    tab.open(run_of(name).folder / "report.html", PAPER)
    tab.evaluate("dispatchEvent(new Event('beforeprint'))")
    tab.call("Emulation.setEmulatedMedia", media="print")
    try:
        assert tab.evaluate(OVERFLOW) == 0
        assert tab.evaluate("document.querySelectorAll('.prints:not([open])').length") == 0
    finally:
        tab.call("Emulation.setEmulatedMedia", media="")


@pytest.mark.parametrize(
    "damage",
    [
        "label.after(label.cloneNode(true))",
        "label.setAttribute('x', 355)",
        "label.style.fontSize = '5px'",
    ],
)
def test_the_check_on_labels_sees_a_fault(tab, run_of, damage):
    tab.open(run_of("compare").folder / "report.html", PHONE)
    tab.evaluate(f"const label = document.querySelector('svg text'); {damage}; null")
    assert len(tab.evaluate(FAULTY_LABELS)) == 1
