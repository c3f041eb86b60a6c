import shlex
from pathlib import Path

import pytest

from highbohn_sim.analysis.study import Options as StudyOptions
from highbohn_sim.analysis.study.run import Study
from highbohn_sim.runs.inputs import Inputs
from tests.simulation.tools import tree

pytestmark = pytest.mark.usefixtures("no_report")

ROOT = Path(__file__).parents[3]
EXAMPLES = [*sorted(ROOT.glob("configs/studies/*.toml")), ROOT / "reports/published/study.toml"]
STUDY = """
title = "Mine"
seed = 9
rules = ["bohnanza", "house.toml"]
players = [3, 5, 3]
set = "third_field.price=1"

[[steps]]
command = "simulate"
strategies = ["own\\\\careful.toml", "basic"]
games = 30

[[steps]]
Command = "Compare"
a = "basic"
b = "loner"
players = 4
rules = "cognac"
seed = 2
games = "0.1k"
"""


@pytest.fixture
def study(highbohn):
    Path("plans/own").mkdir(parents=True)
    Path("plans/house.toml").write_text("beans.blue.beanometer = { 2 = 1 }")
    Path("plans/own/careful.toml").write_text('extends = "basic"\nparams.margin = 0.3')
    Path("plans/study.toml").write_text(STUDY, encoding="utf-8-sig", newline="\r\n")
    return "plans/study.toml"


def scopes(data):
    return [
        (step["command"], step["options"]["rules"], step["players"], step["seed"], step["games"])
        for step in data["steps"]
    ]


def test_each_step_runs_over_its_scope_as_its_own_command_would(highbohn, study):
    data = highbohn("study", study, "--json").json
    assert (data["title"], data["seed"], data["games"]) == ("Mine", 9, 220)
    assert scopes(data) == [
        ("simulate", "bohnanza", 3, 9, 30),
        ("simulate", "bohnanza", 5, 9, 30),
        ("simulate", "plans/house.toml", 3, 9, 30),
        ("simulate", "plans/house.toml", 5, 9, 30),
        ("compare", "cognac", 4, 2, 100),
    ]
    for step in data["steps"]:
        assert step["rules"]["third_field"]["price"] == 1
        alone = highbohn(*shlex.split(step["reproduce"])[1:], "--json").json
        assert step == {key: alone[key] for key in step}


def test_the_command_line_overrides_the_file(highbohn, study):
    flags = "--players 3 --rules highbohn --games 6 --seed 4 --set third_field.price=2 --json"
    data = highbohn("study", study, *flags.split()).json
    assert scopes(data) == [("simulate", "highbohn", 3, 4, 6), ("compare", "highbohn", 3, 2, 6)]
    assert data["steps"][0]["rules"]["third_field"]["price"] == 2


def test_the_seat_tolerance_reaches_every_step_that_judges_seats():
    steps = Study(StudyOptions(seat_tolerance=9), Inputs()).steps
    assert [options.seat_tolerance for options, _ in steps] == [9, 9, 9]


@pytest.mark.parametrize("file", EXAMPLES, ids=lambda file: file.stem)
def test_the_examples_are_valid(file):
    assert len(Study(StudyOptions(file=str(file)), Inputs()).steps) > 1


STEP = '[[steps]]\ncommand = "balance"\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "steps: missing"),
        ("steps = []", "steps"),
        ('[steps]\ncommand = "balance"', "steps: must be a list"),
        ('[[step]]\ncommand = "balance"', 'Did you mean "steps"?'),
        ("[[steps]]\ngames = 5", "steps.1: command is missing"),
        ('[[steps]]\ncommand = "balnce"', 'Did you mean "balance"?'),
        ('[[steps]]\ncommand = "study"', "unknown command"),
        (STEP + '[[steps]]\ncommand = "compare"\na = "basic"', "steps.2: b: missing"),
        (STEP + "precison = 0.2", 'Did you mean "precision"?'),
        (STEP + 'cards = "3 Jial"', 'steps.1: unknown card "3 Jial"'),
        (STEP + "players = [4, 6]", "3 to 5"),
        (STEP + "players = []", "players"),
        (STEP + 'strategy = "a\\u0000.py"', "steps.1"),
        ('[[steps]]\ncommand = "simulate"\nkeep_games = true', "keep_games"),
        ("players = [3, 4, 5]\n" + STEP.replace("balance", "simulate") * 70, "at most 200 steps"),
    ],
)
def test_a_faulty_file(highbohn, text, cause):
    Path("study.toml").write_text(text)
    outcome = highbohn("study", "study.toml")
    assert (outcome.status, tree()) == (2, ["study.toml"])
    assert outcome.err.startswith("Error: study.toml")
    assert cause in outcome.err
