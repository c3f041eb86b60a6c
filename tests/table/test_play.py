"""A person's game, through the server's requests."""

import json
import random
import re
import shlex
from pathlib import Path

import pytest

from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.table.person import Move
from highbohn_sim.table.play.server import app_for
from highbohn_sim.table.play.session import Session
from highbohn_sim.table.saved import Saved, SavedGame, Seating, seated
from highbohn_sim.table.steps import moments
from tests.referee.referee import check_game
from tests.table.pages import tables_of

IDEAS = str(Path(__file__).parents[2] / "configs/rules/six-ideas.toml")
ADDRESS = "http://127.0.0.1:8000"


def new_session(folder, **given):
    seating, inputs = Seating(**{"strategies": ["balanced"], "seed": 123456} | given), Inputs()
    saved = Saved(seating=seating, origins=inputs.origins(folder))
    session = Session(SavedGame(folder, saved, seated(seating, inputs)))
    session.save()
    return session


class Browser:
    def __init__(self, session):
        self.session, self.client = session, app_for(session, "key", lambda: 8000).test_client()

    @property
    def state(self):
        return self.client.get("/key/state", base_url=ADDRESS).json

    def post(self, what="move", **move):
        body = {"version": self.session.version, "move": move}
        return self.client.post(f"/key/{what}", json=body, base_url=ADDRESS)

    def until_trading(self):
        while not (question := self.state["question"])["trade"]:
            self.post(answer=question["answers"][0]["answer"])
        return question["trade"]


def any_move(question, chance):
    trade = question["trade"]
    if trade and trade["offers"] and chance.random() < 0.5:
        return {"accept": 0}
    if trade and trade["partners"] and trade["cards"] and chance.random() < 0.5:
        give, partner = chance.choice(trade["cards"])["card"], chance.choice(trade["partners"])
        return {"partner": partner, "give": [give], "take": [chance.randrange(8)]}
    answers = question["answers"]
    main = [each for each in answers if each["is_main"] or each["answer"].startswith("buy")]
    return {"answer": chance.choice(main if main and chance.random() < 0.9 else answers)["answer"]}


def play_to_the_end(session, seed=1):
    chance = random.Random(seed)
    while question := session.state()["question"]:
        session.move(Move(**any_move(question, chance)))


@pytest.fixture
def browser(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Browser(new_session(tmp_path, seat=2))


@pytest.mark.parametrize(
    "given",
    [
        {"players": 3, "seat": 3, "rules": "cognac", "strategies": ["expert", "shrewd"]},
        {"players": 5, "rules": IDEAS},
        {
            "players": 4,
            "seat": 2,
            "set": ["buildings.2 Bank.price=0", "buildings.2 Saloon.price=0"],
        },
    ],
)
def test_a_whole_game_is_legal_and_no_secret_is_sent(tmp_path, given):
    session = new_session(tmp_path, **given)
    play_to_the_end(session)
    *_, last = moments(session.kept.game())
    state, rules = session.state(), session.kept.job.table_rules
    check_game({"players": rules.players, "events": last.events}, rules.rule_set.to_dict())
    you = state["you"]
    trades = [e for e in last.events if e["event"] == "trade" and you in (e["seat"], e["partner"])]
    assert len(trades) > 5
    assert 60 < len(session.kept.saved.moves) < 400
    for table in tables_of(state):
        seen = [seat for seat in range(1, 6) if set(table.get(f"{seat} hand", [])) - {None}]
        assert seen in ([], [you])
    told = json.dumps(state)
    assert "123456" not in told
    assert "secret" not in told
    assert all(str(you) in veto for veto in re.findall(r"Seat (\d) refuses .*? seat (\d)", told))
    draws = [
        each["text"]
        for step in state["steps"]
        for each in step["told"]
        if " draws " in each["text"]
    ]
    assert all(" card" in text for text in draws if not text.startswith(f"Seat {you} "))


def test_the_chosen_card_goes_and_a_bot_answers_by_its_quote(tmp_path):
    browser = Browser(new_session(tmp_path, strategies=["giver"]))
    trade = browser.until_trading()
    before, card = tables_of(browser.state)[-1]["1 hand"], trade["cards"][-1]
    replies = (
        browser.post(partner=n, give=[card["card"]]).json["question"]["reply"] for n in (2, 3, 4)
    )
    assert any("agrees" in reply for reply in replies)
    assert tables_of(browser.state)[-1]["1 hand"] == before[:-1]


def test_asking_again_and_again_soon_ends_and_one_no_is_like_another(tmp_path):
    browser = Browser(new_session(tmp_path, strategies=["loner"]))
    browser.until_trading()
    answers = [browser.post(partner=2, take=[bean]) for bean in range(8)]
    assert [each.status_code for each in answers] == [200] * 3 + [400] * 5
    assert all(each.json["question"]["reply"].startswith("Seat 2 says no.") for each in answers[:3])


def test_a_counter_offer_keeps_what_was_asked_for_and_can_be_taken(tmp_path):
    browser = Browser(new_session(tmp_path, seat=2))
    browser.until_trading()
    bean = tables_of(browser.state)[-1]["turned_up"][0]
    (offer,) = browser.post(partner=1, take=[bean]).json["question"]["trade"]["offers"]
    assert (offer["is_counter"], offer["take"]) == (True, [bean])
    assert bean in tables_of(browser.post(accept=0).json)[-1]["2 to_plant"]


@pytest.mark.parametrize(
    "move",
    [
        {},
        {"answer": "buy 4 Jail"},
        {"answer": "go on", "accept": 0},
        {"accept": 7},
        {"accept": 0, "give": [-1]},
        {"partner": 3, "take": [0]},
        {"partner": 1, "take": [99]},
        {"partner": 1, "give": [0]},
        {"partner": 1, "take": [0, 1]},
        {"partner": 1, "take": [0, 1, 2]},
        {"partner": "one"},
    ],
    ids=str,
)
def test_an_illegal_move_is_refused_and_changes_nothing(browser, move):
    browser.until_trading()
    before = browser.state, Path("play.json").read_bytes()
    answer = browser.post(**move)
    assert (answer.status_code, list(answer.json)) == (400, ["error"])
    assert (browser.state, Path("play.json").read_bytes()) == before


@pytest.mark.parametrize(
    ("path", "change", "status"),
    [
        ("/kex/move", {}, 403),
        ("/", {}, 403),
        ("/key/move", {"base_url": "http://example.test:8000"}, 403),
        ("/key/move", {"base_url": "http://127.0.0.1:8001"}, 403),
        ("/key/move", {"headers": {"Origin": "http://example.test"}}, 403),
        ("/key/move", {"json": {"version": "0.9", "move": {"answer": "go on"}}}, 409),
        ("/key/move", {"json": {"version": "0" * 5000}}, 413),
        ("/key/move", {"json": [1]}, 400),
    ],
)
def test_a_foreign_stale_or_oversized_request_is_refused(browser, path, change, status):
    before = browser.state
    good = {"json": {"version": "0.0", "move": {"answer": "go on"}}, "base_url": ADDRESS}
    answer = browser.client.post(path, **good | change)
    assert (answer.status_code, bool(answer.json["error"]), browser.state) == (status, True, before)
    assert browser.client.post("/key/move", **good).status_code == 200


def test_the_replay_is_refused_until_the_end(browser):
    assert browser.client.get("/key/replay", base_url=ADDRESS).status_code == 400


def test_an_undo_goes_one_move_back_and_makes_it_practice(browser):
    before = browser.state
    browser.post(answer="go on")
    after = browser.post("undo").json
    assert (before["is_practice"], after["is_practice"]) == (False, True)
    assert (after["steps"], after["question"]) == (before["steps"], before["question"])
    assert after["version"] != before["version"]


def test_a_harvest_that_would_buy_something_new_stops_the_game(tmp_path):
    session, asked = new_session(tmp_path, seat=2), set()
    while question := session.state()["question"]:
        asked.add(question["text"])
        session.move(Move(**any_move(question, random.Random(len(session.kept.saved.moves)))))
    assert "You can buy something after a harvest." in asked


@pytest.mark.slow
def test_a_hint_changes_nothing(browser):
    before = browser.state
    assert browser.post("hint").json["hint"][0].startswith(("Best: ", "Ahead: ", "The judge sees"))
    assert browser.state == before


def test_a_move_that_cannot_be_saved_is_not_made(browser, monkeypatch):
    before = browser.state

    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("highbohn_sim.table.saved.write_atomically", fail)
    assert "No space" in browser.post(answer="go on").json["error"]
    assert browser.state == before


def test_a_rivals_fault_does_not_tell_the_seed(highbohn, capsys):
    Path("faulty.py").write_text("def accept(table, me, params, memory):\n    raise ValueError")
    browser = Browser(new_session(Path(), strategies=["faulty.py"]))
    while (
        answer := browser.post(answer=browser.state["question"]["answers"][0]["answer"])
    ).json.get("you"):
        pass
    assert (answer.status_code, "123456" in answer.text) == (500, False)
    assert "hook accept raised" in capsys.readouterr().out


@pytest.mark.parametrize("undoes", [False, True])
def test_a_game_whose_rules_have_changed_is_not_resumed(highbohn, undoes):
    Path("own.toml").write_text("game.hand = 5")
    browser = Browser(new_session(Path(), rules="own.toml"))
    for action in ["move", "undo"][: 1 + undoes]:
        assert browser.post(action, answer="no").status_code == 200
    Path("own.toml").write_text("game.hand = 6")
    assert "would not be the same game" in highbohn("play", "--resume", ".").err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--seat", 5], "no seat 5 among 4"),
        (["basic"] * 4, "4 strategies are named for the 3 other seats"),
        (["--resume", "nowhere"], "holds no saved game"),
        (["--resume", ".", "--players", 3], "leave out: players"),
    ],
)
def test_bad_options_are_refused_and_leave_no_folder(highbohn, words, cause):
    outcome = highbohn("play", *words)
    assert (outcome.status, cause in outcome.err, Path("reports").exists()) == (2, True, False)


@pytest.mark.slow
def test_the_replay_marks_only_the_persons_mistakes_and_their_advice_runs(highbohn):
    Path("game").mkdir()
    play_to_the_end(new_session(Path("game"), players=3, seat=2))
    mistakes = highbohn("replay", "game", "--html", "g.html", "--judge", "balanced", "--json").json[
        "mistakes"
    ]
    assert {each["seat"] for each in mistakes} == {2}
    advice = highbohn(*shlex.split(mistakes[0]["advice"])[1:], "--json").json["advice"]
    assert (advice["seat"], advice["strategy"]) == (2, "balanced")
