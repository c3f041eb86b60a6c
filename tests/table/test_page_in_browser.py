"""A game's page in a real browser."""

from dataclasses import replace

import pytest

from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.players.loading.loader import load_built_in
from highbohn_sim.report.page import render_replay
from highbohn_sim.simulation.rollouts import Rollouts
from highbohn_sim.stats.estimates import exact
from highbohn_sim.table.mistakes import suspects_in
from highbohn_sim.table.page import MarkedMistake, PageContent
from highbohn_sim.table.replay.series import series_of_options
from highbohn_sim.table.steps import OneGame
from tests.report import browsers, hostile
from tests.table.pages import data_of, tables_of

pytestmark = pytest.mark.skipif(not browsers.PROGRAM, reason="the browser is not installed")

PHONE, DESK = 360, 1280
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
MISTAKES = [
    MarkedMistake(90, 2, "Seat 2 keeps its secret.", "buy", exact(1), "highbohn replay"),
    MarkedMistake(200, 3, "Seat 3 <b>errs</b>.", "pay", exact(2), "highbohn replay --step 200"),
]
SHIFT = True


class Page:
    def __init__(self, tab, path, width=DESK, address=""):
        self.tab, self.data = tab, data_of(path)
        self.tables, self.ask = tables_of(self.data), tab.evaluate
        tab.open(path, width, address)

    @property
    def step(self):
        return int(self.text("#now small")[0].split()[1])

    def text(self, selector):
        return self.ask(
            f"Array.from(document.querySelectorAll({selector!r}), (n) => n.textContent)"
        )

    def press(self, key, shift=False):
        self.tab.press(key, shift=shift)

    def click(self, selector, across=0.5, down=0.5):
        x, y = self.ask(f"""{{
            const node = document.querySelector({selector!r});
            node.scrollIntoView({{block: "center"}});
            const box = node.getBoundingClientRect();
            [box.x + box.width * {across}, box.y + box.height * {down}] }}""")
        self.tab.click(x, y)


def write_page(path, mistakes=MISTAKES, change=lambda data: None, **options):
    page = PageContent(OneGame(series_of_options({"seed": 1} | options).job, 1), Signal())
    page.add_chances(200)
    page.add_mistakes(mistakes, "As planted.")
    change(page.data)
    path.write_bytes(render_replay(page.data))
    return path


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with browsers.open_tab(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return write_page(tmp_path_factory.mktemp("page") / "game.html")


def test_a_link_names_the_step_whose_table_is_drawn(tab, file):
    page = Page(tab, file, address="#step=300")
    table, data = page.tables[300], page.data
    assert page.step == 300
    assert page.text(".pile strong") == [str(table["deck"]), str(table["discards"])]
    assert len(page.text("#market .building:not(.sold)")) == len(table["for_sale"])
    for seat in range(1, 5):
        hand, fields, thalers, owned = (
            table[f"{seat} {key}"] for key in ("hand", "fields", "thalers", "buildings")
        )
        piles = [f"{n}{data['beans'][bean]}" for field in fields for bean, n in field["cards"]]
        coins = [f"{count} {data['beans'][bean]}" for bean, count in thalers]
        assert page.text(f".seat-{seat} .hand .card") == [data["beans"][bean] for bean in hand]
        assert page.text(f".seat-{seat} .field .card:not(.gap)") == piles
        assert page.text(f".seat-{seat} .purse li") == coins
        assert page.text(f".seat-{seat} .building p") == [data["cards"][n]["text"] for n in owned]
    assert "--step 300 --save" in page.text("#save code")[0]
    page.press("End")
    assert page.ask("location.hash") == f"#step={len(page.tables) - 1}"
    assert page.text("#scores tr:last-child td") == [str(x) for x in data["scores"][-1][1:]]
    assert Page(tab, file, address="#step=-4&seat=9").step == 0


def test_buttons_keys_slider_and_graph_step_through_it(tab, file):
    page = Page(tab, file)
    turns = [n for n, step in enumerate(page.data["steps"]) if step["changes"].get("turn")]
    last = len(page.tables) - 1
    for button, step in [
        ("#back", 0), ("#turn-on", turns[0]), ("#turn-on", turns[1]), ("#on", turns[1] + 1),
        ("#turn-back", turns[1]), ("#back", turns[1] - 1), (".mark.seat-3", 200),
    ]:  # fmt: skip
        page.click(button)
        assert page.step == step
    assert MISTAKES[1].text in page.text("#now")[0]
    for key, modifiers, step in [
        ("Home", 0, 0), ("ArrowRight", 0, 1), ("ArrowRight", SHIFT, turns[1]),
        ("ArrowLeft", 0, turns[1] - 1), ("ArrowLeft", SHIFT, turns[0]), ("End", 0, last),
        ("ArrowRight", 0, last),
    ]:  # fmt: skip
        page.press(key, modifiers)
        assert page.step == step
    for control, across in ("#slider", 0.25), ("#graph", 0.75):
        page.click(control, across, down=0.5 if control == "#slider" else 0.95)
        assert page.step / last == pytest.approx(across, abs=0.03)
    shares = [point for point in page.data["chances"] if point["step"] <= page.step][-1]["shares"]
    shown = [int(text[:-1]) / 100 for text in page.text("#legend b")]
    assert shown == pytest.approx(shares, abs=0.0051)


def test_the_keyboard_alone_reaches_a_view_and_a_mistake(tab, file):
    page = Page(tab, file)

    def tab_to(label):
        for _ in range(20):
            page.press("Tab")
            if (page.ask("document.activeElement.ariaLabel") or "").startswith(label):
                return page.press("Enter")
        pytest.fail(f"Tab never reaches {label}")

    tab_to("As seat 2")
    tab_to("Mistake at step")
    assert page.ask("location.hash") == "#step=90&seat=2"


def test_each_mistake_leads_to_the_table_just_before_its_move(tab, tmp_path):
    job = series_of_options({"seed": 1, "strategies": ["expert", "balanced"]}).job
    game, judge = OneGame(job, 7), Rollouts(job.table_rules, [load_built_in("random")])
    verbs = {Decision.MAKE_ROOM: "harvests", Decision.BUY: "buys"}
    suspects = [
        (each, verbs[each.game.table.decision])
        for each in suspects_in(game, judge)
        if each.game.table.decision in verbs and each.made.answer >= 0
    ][-12:]
    content = PageContent(game, Signal())
    marks = [replace(MISTAKES[0], step=each.step, seat=each.seat + 1) for each, _ in suspects]
    content.add_mistakes(marks, "")
    (tmp_path / "game.html").write_bytes(render_replay(content.data))
    page, in_order = Page(tab, tmp_path / "game.html"), sorted(suspects, key=lambda x: x[0].step)
    assert any("turns down" in told["text"] for step in page.data["steps"] for told in step["told"])
    assert len(suspects) > 5
    for place, (suspect, verb) in enumerate(in_order, 1):
        page.ask(f"document.querySelector('#mistakes li:nth-child({place}) button').click()")
        page.press("ArrowRight")
        assert page.text("#moves li:last-child p")[0].startswith(f"Seat {suspect.seat + 1} {verb}")


def test_a_seats_view_is_the_same_whatever_the_others_hold(tab, file, tmp_path):
    def other_secrets(data):
        for step in data["steps"]:
            for key in step["changes"].keys() & {"1 hand", "3 hand", "4 hand"}:
                step["changes"][key] = [0] * len(step["changes"][key])
            for told in step["told"]:
                if told.get("seat", 2) != 2:
                    told["secret"] = "Something else."

    def seen(path, address, steps):
        return Page(tab, path, address=address).ask(f"""{steps}.map((step) => {{
            show(step);
            return [...document.querySelectorAll("header, main, footer")].map((n) => n.outerHTML);
        }})""")

    other = write_page(tmp_path / "other.html", MISTAKES[:1], other_secrets)
    draws = [n for n, step in enumerate(data_of(file)["steps"]) if "secret" in step["told"][0]]
    steps = [0, *draws[:4], 200, draws[-1], 9999]
    assert seen(file, "#seat=2", steps) == seen(other, "#seat=2", steps)
    assert seen(file, "#seat=3", [0]) != seen(other, "#seat=3", [0])


def test_on_a_phone_names_stay_text_and_nothing_needs_colour(tab, tmp_path):
    hostile.write_study(tmp_path)
    names = [str(tmp_path / f"{name}.toml") for name in (hostile.STRATEGY, hostile.LONG_STRATEGY)]
    rules, mistakes = (
        str(tmp_path / "=x.toml"),
        [replace(MISTAKES[0], step=9, seat=1, text=hostile.TITLE + hostile.IDEA)],
    )
    path = write_page(tmp_path / "game.html", mistakes, strategies=names, rules=rules, players=5)
    page = Page(tab, path, PHONE)
    for step in 9, 150, 300, 9999:
        page.ask(f"show({step})")
        assert page.ask(OVERFLOW) == 0
        assert all(page.text(".card")), "a card is told only by its colour"
    page.click("#texts")
    assert page.ask(OVERFLOW) == 0
    page.click(".mark")
    assert page.step == 9
    text = page.text("main")[0]
    for name in hostile.STRATEGY, hostile.BEAN, hostile.TYPE, hostile.TITLE, "\\x1b[2J\\u202e":
        assert name in text
    assert page.ask("window.hacked") is None
    assert page.ask("document.querySelectorAll('i, u, img').length") == 0
    lines = "[...document.querySelectorAll('#graph .line')]"
    assert len(set(page.ask(f"{lines}.map((n) => getComputedStyle(n).strokeDasharray)"))) == 5
    assert page.text("#graph .badge") == list("12345")
    requests = tab.requests()
    assert requests - {"data:,"} == {path.as_uri()}
    assert tab.faults() == []
