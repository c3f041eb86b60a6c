"""`highbohn play` as a person meets it: a process of its own, and a real browser."""

import contextlib
import subprocess
import sys
import threading

import pytest
from waitress.server import create_server

from highbohn_sim.simulation import budgets
from highbohn_sim.table.play.server import HOST, app_for
from tests.report import browsers
from tests.table.test_page_in_browser import DESK, OVERFLOW, PHONE
from tests.table.test_play import IDEAS, new_session

pytestmark = pytest.mark.skipif(not browsers.PROGRAM, reason="the browser is not installed")

IDLE = "!isBusy"
# Buys what it can, takes every offer, and else gives the first answer.
PLAY_ON = """(async () => {
  let clicks = 0, widest = 0;
  while (!game.is_over) {
    const buttons = [...document.querySelectorAll("#answers button")];
    (buttons.find((each) => /^Buy|Take it$/.test(each.textContent)) ?? buttons[0]).click();
    while (isBusy) await new Promise((done) => setTimeout(done));
    clicks += 1;
    widest = Math.max(widest, OVERFLOW);
  }
  return { clicks, widest };
})()""".replace("OVERFLOW", OVERFLOW)


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with browsers.open_tab(tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@contextlib.contextmanager
def table_process(folder, *words):
    command = sys.executable, "-m", "highbohn_sim", "play", "--no-browser", *words
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def texts(tab, selector):
    return tab.evaluate(f"[...document.querySelectorAll({selector!r})].map((n) => n.textContent)")


def click(tab, selector):
    tab.evaluate(f"document.querySelector({selector!r}).click()")
    tab.wait_until(IDLE)


@pytest.mark.parametrize(
    ("width", "given"), [(PHONE, {"players": 5, "rules": IDEAS}), (DESK, {"players": 3, "seat": 3})]
)
@pytest.mark.slow_unless("360")
def test_a_whole_game_ends_in_its_replay(tab, tmp_path, monkeypatch, width, given):
    for budget in "chances", "mistakes":
        monkeypatch.setitem(budgets._GAMES, budget, (100, 100, 100))
    monkeypatch.setattr("highbohn_sim.table.play.session.USUAL_JUDGE", "balanced")
    app = app_for(new_session(tmp_path, **given), "key", lambda: server.effective_port)
    with contextlib.closing(server := create_server(app, host=HOST, port=0)):
        threading.Thread(target=server.run, daemon=True).start()
        tab.open(f"http://{HOST}:{server.effective_port}/key/", width)
        assert len(texts(tab, "#invented li")) == 6 * ("rules" in given)
        played = tab.wait_for(PLAY_ON)
        assert played["widest"] == 0
        assert 20 < played["clicks"] < 250
        tab.wait_for_loads(2)
        assert not tab.faults()
        tab.press("End")
        assert len(texts(tab, ".seat")) == given["players"]
        assert texts(tab, ".seat.wins")


def test_a_killed_server_goes_on_in_mid_trade(tab, tmp_path):
    with table_process(tmp_path, "balanced", "--seed", "5", "--out", "game") as address:
        tab.open(address, DESK)
        while not texts(tab, "#deal button"):
            tab.press("1")
            tab.wait_until(IDLE)
        for key in "take 7", "to 2":
            click(tab, f"[data-key='{key}']")
        before = texts(tab, "#table, #question, #reply, #answers")
        assert texts(tab, "#reply")[0].startswith("Seat 2 says no")
    tab.press("1")
    tab.wait_until(IDLE)
    assert "Your moves are saved" in texts(tab, "#reply")[0]
    with table_process(tmp_path, "--resume", "game") as again:
        assert again != address
        tab.open(again, DESK)
        assert texts(tab, "#table, #question, #reply, #answers") == before
        tab.press("u")
        tab.wait_until(IDLE)
        assert "Practice game" in texts(tab, "#facts")[0]
