"""What a game's page holds, without a browser."""

import os
import re
import shlex
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import highbohn_sim as hb
from benchmarks.calibration import forecasts, groups
from highbohn_sim.cli.progress import ProgressBar
from highbohn_sim.compiled.cache import native
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.positions.view import view_of
from highbohn_sim.simulation import budgets
from highbohn_sim.simulation.rollouts import Rollouts, deal_afresh
from highbohn_sim.table.page import PageContent, chances_of
from highbohn_sim.table.replay.series import series_of_options
from highbohn_sim.table.steps import OneGame, Stepper, moments
from tests.table.pages import data_of, tables_of


def job_of(*strategies, **options):
    return series_of_options({"strategies": list(strategies), "seed": 5} | options).job


@pytest.mark.parametrize(
    "options", [{"rules": "cognac", "players": 5}, {"rules": "bohnanza", "players": 3}]
)
def test_each_step_shows_the_engines_table(options):
    job = job_of("balanced", "random", **options)
    data = PageContent(OneGame(job, 2), Signal()).data
    tables, beans = tables_of(data), data["beans"]
    views = [view_of(m.game, m.notation) for m in moments(OneGame(job, 2)) if m.is_new]
    cards = sum(bean.count for bean in job.table_rules.rule_set.beans.values())
    assert len(views) > 200
    for table, view in zip(tables, views, strict=True):
        assert table["deck"] == len(view["deck"])
        assert [data["cards"][n]["name"] for n in table["for_sale"]] == view["for_sale"]
        shown = table["deck"] + table["discards"] + len(table["turned_up"])
        for number, seat in enumerate(view["seats"], 1):
            own = {key[2:]: part for key, part in table.items() if key[0] == str(number)}
            assert [beans[bean] for bean in own["hand"]] == seat["hand"]
            assert {beans[bean]: count for bean, count in own["thalers"]} == seat["thalers"]
            assert {data["cards"][n]["name"] for n in own["buildings"]} == {*seat["buildings"]}
            assert [field["name"] for field in own["fields"]] == list(seat["fields"])
            assert own["points"] == seat["score"]
            shown += seat["cash"] + sum(len(own[key]) for key in ("hand", "to_plant", "store"))
            shown += sum(count for field in own["fields"] for _, count in field["cards"])
        assert shown == cards
    assert data["scores"][-1] == ["Score", *(seat["score"] for seat in views[-1]["seats"])]


def test_a_field_says_what_it_pays_now_and_next():
    data = PageContent(OneGame(job_of("balanced", rules="bohnanza"), 1), Signal()).data
    blue = data["beans"].index("blue")
    pay = {
        field["cards"][0][1]: (field["pays"], field["next"])
        for table in tables_of(data)
        for field in table["1 fields"] + table["2 fields"] + table["3 fields"] + table["4 fields"]
        if field["cards"] and field["cards"][0][0] == blue
    }
    assert (pay[1], pay[3], pay[4]) == ((0, [4, 1]), (0, [4, 1]), (1, [6, 2]))


def test_a_step_that_only_uses_a_card_says_so():
    data = PageContent(
        OneGame(job_of("random", set=["buildings.3 Farm.price=0"]), 1), Signal()
    ).data
    assert any(step["told"][0]["text"].endswith("uses the 3 Farm.") for step in data["steps"])


def test_what_all_hear_of_a_secret_move_names_no_bean():
    cheap_banks = [f"buildings.{rank} Bank.price=0" for rank in (2, 3, 4)]
    job, heard = job_of("random", set=cheap_banks), set()
    for number in 1, 2, 3:
        data = PageContent(OneGame(job, number), Signal()).data
        for told in (told for step in data["steps"] for told in step["told"]):
            if verb := re.search(
                r"^Seat \d (?:\w+ the cards that it drew in )?(draws|looks|moves|order)",
                told["text"],
            ):
                heard.add(verb[1])
                assert not any(bean in told["text"] for bean in data["beans"])
                assert told["secret"] != told["text"]
                assert told["secret"].startswith(f"Seat {told['seats'][0]} ")
    assert heard == {"draws", "looks", "moves", "order"}


def test_the_chances_depend_on_no_secret():
    stepper = Stepper(job := job_of("balanced", "farmer"))
    stepper.start(1)
    while stepper.game.table.turn < 10:
        stepper.play_on()
    rollouts, game = Rollouts(job.table_rules, job.entrants), stepper.game
    before, hands = chances_of(game, rollouts, 1, 50), view_of(game, stepper.notation)["seats"]
    for viewer in 0, 1:
        native(deal_afresh).run(game, viewer, 77 + viewer)
    others = view_of(game, stepper.notation)["seats"]
    assert all(one["hand"] != other["hand"] for one, other in zip(hands, others, strict=True))
    assert chances_of(game, rollouts, 1, 50) == before
    assert sum(before) == pytest.approx(1)
    assert max(before) < 1


@pytest.mark.slow
def test_the_chances_are_calibrated_and_wrong_ones_would_show():
    job = job_of("balanced", "farmer", "basic", players=3, set=["game.handicap=[0,1,2]"])

    def off(made):
        return [group.name for group in groups(job, made) if group.is_off]

    made = forecasts(job, games=360, playouts=60)
    assert off(made) == []
    assert (made.chances > 0.9).sum() > 40
    bolder, milder = made.chances**4, np.sqrt(made.chances + 0.01)
    for wrong in bolder, milder:
        assert off(replace(made, chances=wrong / wrong.sum(axis=1, keepdims=True)))
    as_equals = replace(job, entrants=job.entrants[:1] * 3)
    assert off(forecasts(job, games=216, playouts=30, played_out_by=as_equals))


@pytest.mark.slow
def test_a_report_links_to_the_very_games_that_it_names(highbohn):
    highbohn("tournament", "balanced", "basic", "--games", 12, "--seed", 3, "--out", "run")
    highbohn("report", "run")
    report = Path("run/report.html").read_text("utf-8")
    files = list(Path("run/replays").iterdir())
    assert len(files) == report.count("<button data-game=") >= 3
    for data in map(data_of, files):
        game = highbohn(*shlex.split(data["command"])[1:], "--json").json
        assert data["seats"] == game["seats"]
        assert data["scores"][-1][1:] == [e["score"] for e in game["events"] if "hand" in e]


def test_the_judge_marks_a_planted_flaw_and_none_of_its_own_moves(highbohn, monkeypatch):
    shown = {}
    monkeypatch.setattr(ProgressBar, "__call__", lambda _, task, at: shown.update({task: at}))
    monkeypatch.setitem(budgets._GAMES, "chances", (6000,))
    table = ("random", "balanced", "--players", 3, "--set", "game.exhaustions=1", "--deal", 1)
    game = highbohn(
        "replay", *table, "--seed", 2, "--html", "a/b.html", "--judge", "balanced", "--jobs", 3
    )
    assert list(shown) == ["Chances of winning", "Looking for mistakes"]
    assert all(0 < share <= 1 for share in shown.values())
    data = data_of("a/b.html")
    assert game.out.endswith(f"Page: {Path('a/b.html')}\n")
    assert {mistake["seat"] for mistake in data["mistakes"]} == {1}
    assert len(data["chances"]) > 10
    harvests = [m for m in data["mistakes"] if "chooses to harvest its" in m["text"]]
    assert harvests
    for mistake in harvests:
        assert data["steps"][mistake["step"] + 1]["told"][0]["text"].startswith("Seat 1 harvests")


def test_from_python_a_page_replaces_only_a_page(highbohn, monkeypatch):
    monkeypatch.setattr("highbohn_sim.table.judge.usual_games", lambda *_: 100)
    for number in 1, 2:
        game = hb.replay("basic", seed=1, game=number, html=Path("game.html"), no_mistakes=True)
    assert data_of(game.html)["title"] == "Game 2 of seed 1"
    assert game.chances[-1]["shares"][game.events[-1]["seats"][0] - 1] > 0
    Path("mine.html").write_text("mine")
    for words, cause in [
        (("--html", "mine.html"), "that file exists"),
        (("--html", "game.txt"), "must end in .html"),
        (("--html", "game.html", "--judge", "lookahead"), "too slow"),
        (("--html", "game.html", "--step", 3), "holds every step"),
        (("--judge", "basic"), "add --html"),
    ]:
        refused = highbohn("replay", "basic", "--seed", 1, *words)
        assert (refused.status, cause in refused.err) == (2, True)
    assert Path("mine.html").read_text() == "mine"


@pytest.mark.parametrize("target", ["mine.html/game.html", "x" * 300 + ".html", "locked/a.html"])
@pytest.mark.parametrize("flags", [("--html",), ("--step", 1, "--save")])
def test_a_target_that_cannot_be_written_is_refused_before_any_game(
    highbohn, monkeypatch, target, flags
):
    Path("mine.html").write_text("mine")
    Path("locked").mkdir(0o555)
    if target.startswith("locked") and os.access("locked", os.W_OK):
        pytest.skip("this user may write anywhere")
    monkeypatch.setattr(Stepper, "start", lambda *_: pytest.fail("a game was played"))
    target = target.removesuffix(".html") + (".toml" if "--save" in flags else ".html")
    refused = highbohn("replay", "basic", "--seed", 1, *flags, target)
    assert (refused.status, "cannot write" in refused.err) == (2, True)
