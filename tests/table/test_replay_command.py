import json
import shlex
from pathlib import Path

import pytest

from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.rules import load_rules
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.batch import play_batch, seating_of
from highbohn_sim.simulation.games import mixed_job, table_job
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.table.replay.series import series_of_options
from highbohn_sim.table.steps import Stepper
from tests.referee.referee import check_game
from tests.simulation.tools import edit_run

CLUMSY = """
from highbohn_sim.strategy import as_parent

EXTENDS = "basic"


def plant_more(table, me, params, memory):
    if table.turn > 8:
        return 7
    return as_parent(table, me)
"""


def scores(game):
    return [event["score"] for event in game["events"] if event["event"] == "score"]


def uses(game, card):
    return any(event["event"] == "ability" and event["card"] == card for event in game["events"])


@pytest.mark.parametrize(
    ("make_job", "flag", "names"),
    [
        (table_job, "--game", ["random", "balanced"]),
        (table_job, "--game", ["balanced"]),
        (mixed_job, "--deal", ["random", "balanced", "basic", "farmer", "giver"]),
    ],
)
def test_a_jobs_replay_command_shows_the_very_game(highbohn, make_job, flag, names):
    settings = ("third_field.price=2",)
    table_rules = TableRules(load_rules("cognac", settings), 3, "cognac", settings)
    job = make_job(table_rules, 11, [load_strategy(name) for name in names], False, True)
    rows = play_batch(job, 0, 9, Signal()).rows
    for number in 1, 8:
        command, counted = (
            job.replay_command(number, seating_of(job, number)),
            rows[rows["game"] == number],
        )
        assert flag in command
        game = highbohn(*shlex.split(command)[1:], "--json").json
        assert scores(game) == (counted["score"] / 2).tolist()  # rows hold half points
        assert game["seats"] == [job.entrants[each].name for each in counted["strategy"]]


def test_the_games_of_a_run_are_those_that_simulate_counted(highbohn, no_report):
    run = highbohn(
        "simulate", "--games", 4, "--seed", 5, "--jobs", 1, "--out", "run", "--json"
    ).json
    games = [highbohn("replay", "run", "--game", n, "--json").json for n in (1, 2, 3, 4)]
    means = [sum(seat) / 4 for seat in zip(*map(scores, games), strict=True)]
    assert means == [seat["score"]["value"] for seat in run["seats"]]
    assert highbohn("replay", "--run", "run", "--game", 3, "--json").json == games[2]
    assert highbohn("replay", "--seed", 5, "--game", 3, "--json").json == games[2]
    assert "has 4 games" in highbohn("replay", "run", "--game", 5).err
    assert "leave out: --seed" in highbohn("replay", "run", "--seed", 6).err

    record = json.loads(Path("run/run.json").read_text())
    changes = {
        "The engine or a strategy changed": {"options": record["options"] | {"seed": 6}},
        "The rules highbohn changed": {"options": record["options"] | {"rules": "cognac"}},
        "is a tournament run": {"command": "tournament"},
    }
    for message, change in changes.items():
        edit_run("run", record | change)
        outcome = highbohn("replay", "run")
        assert (outcome.status, outcome.out) == (2, "")
        assert message in outcome.err


def test_find_goes_to_the_first_use_and_on_from_a_given_game(highbohn):
    table = "replay", "random", "balanced", "--seed", 2
    first = highbohn(*table, "--find", "4 bank", "--json").json
    second = highbohn(*table, "--find", "4 Bank", "--game", first["game"] + 1, "--json").json
    numbers = range(1, second["game"] + 1)
    games = Stepper(series_of_options({"strategies": ["random", "balanced"], "seed": 2}).job)
    using = [n for n in numbers if uses(games.record(n, with_tables=False).data, "4 Bank")]
    assert using == [first["game"], second["game"]]
    assert "uses the 4 Bank." in highbohn(*table, "--find", "4 Bank").out


def test_find_says_when_nobody_buys_the_card(highbohn, monkeypatch):
    monkeypatch.setattr("highbohn_sim.table.replay.series.usual_games", lambda *_: 50)
    outcome = highbohn("replay", "basic", "--seed", 1, "--find", "4 Bank")
    assert outcome.status == 2
    assert "Nobody bought the 4 Bank in games 1 to 50" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--find '1 Bank'", "has no ability"),
        ("--find '4 Bnak'", 'Did you mean "4 Bank"'),
        ("--game 0", "--game"),
        ("--deal 2 --game 1", "leave out --game"),
        ("--players 6", "3 to 5"),
        ("balnced", 'Did you mean "balanced"'),
        ("basic basic basic basic --players 3", "3 seats"),
        ("reports/none", "not a run folder"),
        ("--seed -1", "seed"),
    ],
)
def test_bad_input(highbohn, arguments, message):
    outcome = highbohn("replay", *shlex.split(arguments))
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_without_a_seed_it_names_the_one_that_it_drew(highbohn):
    outcome = highbohn("replay", "basic", "--json")
    assert f"Seed {outcome.json['seed']}." in outcome.err
    check_game(outcome.json)


@pytest.mark.parametrize("mode", [[], ["--debug"]])
def test_a_failing_plug_in_shows_the_game_so_far_and_then_the_error(highbohn, mode):
    Path("clumsy.py").write_text(CLUMSY)
    outcome = highbohn("replay", "clumsy.py", "--seed", 1, *mode)
    assert outcome.status == 2
    assert "Turn 9:" in outcome.out
    assert outcome.out.endswith("The game breaks off here.\n")
    assert "clumsy.py: hook plant_more answered illegally" in outcome.err


def test_what_a_hook_prints_stays_out_of_the_json(highbohn):
    Path("chatty.py").write_text(CLUMSY.replace("return 7", "print('hello')"))
    outcome = highbohn("replay", "chatty.py", "--seed", 1, "--debug", "--json")
    assert outcome.json["events"][-1]["event"] == "winners"
    assert "hello" in outcome.err
