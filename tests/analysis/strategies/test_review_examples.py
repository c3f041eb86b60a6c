"""The examples of `review` are real moments of its games, and real mistakes."""

import json
import re
import shlex
import tomllib
from collections import Counter
from pathlib import Path

import pytest

from highbohn_sim.analysis.strategies.habits import Habit
from highbohn_sim.analysis.strategies.review.examples import advice_flags, suspects_of
from highbohn_sim.compiled import bit
from highbohn_sim.game.rules.build import Names
from highbohn_sim.table.steps import OneGame, moments
from tests.analysis.strategies.test_review import spoilt
from tests.analysis.tools import prepare


def first_suspect(strategy, judge, habit):
    review = prepare("review", strategy=strategy, judge=judge, seed=1)
    job = review.job(bit(habit))
    return review.duel, next(suspects_of(habit, job, next(review.games_with(job, habit))))


def next_events(job, suspect):
    """Those of the move that leads on from the suspect's step."""
    told = {}
    for moment in moments(OneGame(job, suspect.number)):
        told.setdefault(moment.step, len(moment.events))
        if moment.step > suspect.step:
            return moment.events[told[suspect.step] :]


@pytest.mark.slow
def test_an_example_is_a_position_file_and_a_step_of_a_replay(highbohn, no_report):
    Path("house.toml").write_text("[third_field]\nprice = 2\n")
    asked = spoilt(5), "--judge", "balanced", "--rules", "house.toml", "--players", 3
    data = highbohn("review", *asked, "--games", 30, "--seed", 1, "--out", "run", "--json").json
    examples = data["habits"][0]["examples"]
    assert [example["made"] for example in examples] == ["buy nothing"] * 2
    for example in examples:
        path = Path("run", example["position"])
        shown = highbohn(*shlex.split(example["command"])[1:], "--step", example["step"]).out
        written, shown = tomllib.loads(path.read_text()), tomllib.loads(shown)
        assert written == shown | {"rules": "../../house.toml"}
        replay, advise = re.findall("^#   highbohn (.*)", path.read_text(), re.MULTILINE)
        assert f"highbohn {replay}" == f"{example['command']} --step {example['step']}"
        command, name, *flags = shlex.split(advise)
        quickly = "--strategy", "balanced", "--games", 2, "--json"
        advice = highbohn(command, path.with_name(name), *flags, *quickly).json["advice"]
        assert advice["seat"] == example["seat"]
        assert example["better"].replace(" the ", " ") in [each["do"] for each in advice["options"]]

    note = Path("run", "0-README.txt").read_text()
    assert ("  examples " in note, "parquet" in note) == (True, False)

    path.write_text("# mine now")
    again = highbohn("resume", "run", "--json").json
    assert json.dumps(again["habits"]) == json.dumps(data["habits"])
    assert path.read_text() == "# mine now"


def test_the_harvest_of_an_example_is_the_next_move_of_its_replay():
    job, suspect = first_suspect(spoilt(4), "balanced", Habit.CLEARS_LARGER)
    harvest = next_events(job, suspect)[0]
    assert (harvest["event"], harvest["seat"]) == ("harvest", suspect.seat + 1)
    made, better = (int(move.words.split()[2]) for move in (suspect.made, suspect.better))
    assert made == harvest["beans"] > better


def test_the_deal_of_an_example_is_the_next_move_of_its_replay():
    job, suspect = first_suspect(spoilt(2), "balanced", Habit.POOR_SWAP)
    trade = next_events(job, suspect)[0]
    lots = [[card["bean"] for card in trade[lot]] for lot in ("give", "take")]
    is_active = trade["seat"] == suspect.seat + 1
    gives, gets = suspect.made.words.split(f" to seat {trade['partner' if is_active else 'seat']} ")
    for words, lot in zip((gives, gets), lots if is_active else lots[::-1], strict=True):
        assert re.findall(r"(\d) (\S+)", words) == [
            (str(n), bean) for bean, n in Counter(lot).items()
        ]
    assert suspect.better.words == "make no deal"


@pytest.mark.parametrize(
    ("habit", "made", "better"),
    [
        (Habit.NO_DEAL_ON_TURN, "make no deal", r"give .+ to seat \d for \d .+"),
        (Habit.HOLDS_BACK, r"keep the \S+ in hand", r"plant the \S+ too"),
        (Habit.NO_HARVEST_TO_BUY, "harvest nothing", r"harvest its \d+ .+ and buy the .+"),
    ],
)
def test_both_moves_are_told_in_words(habit, made, better):
    _, suspect = first_suspect("random", "balanced", habit)
    assert re.fullmatch(made, suspect.made.words)
    assert re.fullmatch(better, suspect.better.words)


def test_advice_on_an_example_of_trading_weighs_both_deals():
    job, suspect = first_suspect("random", "balanced", Habit.PAYS_TOO_MUCH)
    seat, number, *flags = advice_flags(suspect, Names.of(job.table_rules.rule_set))
    assert (seat, number, flags[::2]) == ("--seat", str(suspect.seat + 1), ["--trade"] * 2)
    for move, offer in zip((suspect.made, suspect.better), flags[1::2], strict=True):
        deal = re.fullmatch(r"give (.+) to seat (\d) for (.+)", move.words.replace(" and ", ", "))
        assert offer == deal.expand(r"\2 give \1 take \3")
