"""One clear message, before any game, and nothing left behind."""

import shlex
from pathlib import Path

import pytest

from tests.simulation.tools import tree

COMMANDS = "simulate", "compare basic loner", "tournament", "tune basic", "balance", "study"
COMMANDS += ("whatif --set third_field.price=2",)
SHARED = {
    "--players 2": "3 to 5",
    "--players 6": "3 to 5",
    "--players four": "--players",
    "--games 0": "--games: ",
    "--games 1.5": "--games: ",
    "--games 1e13": "above the limit",
    "--seed -1": "--seed: must be at least 0",
    "--jobs 0": "--jobs: ",
    "--cluster ''": "--cluster: ",
    "--rules conac": 'Did you mean "cognac"?',
    "--rules house.toml": "house.toml: no such file",
    "--set third_feld.price=2": 'Did you mean "third_field"?',
    "--set nonsense": "nonsense",
    "--out notes.txt": "a file is in the way",
    "--out notes.txt/run": "a file is in the way",
    f"--out new/{'x' * 300}": "too long",
    "--gmaes 5": "--games",
}
OWN = {
    "simulate balnced": 'Did you mean "balanced"?',
    "simulate balanced:rnt=1": 'Did you mean "rent"?',
    "simulate balanced:rent=0,5": "is not NAME=NUMBER",
    "simulate balanced:rent=": "is not NAME=NUMBER",
    "simulate balanced:rent=1e9": "out of range",
    "simulate balanced:rent=0.1,rent=0.2": "given twice",
    "simulate ''": "unknown strategy",
    "simulate gone.py": "gone.py",
    "simulate basic basic basic basic basic": "5 strategies are named for 4 seats",
    "simulate --debug --cluster 127.0.0.1:1": "cannot go with --cluster",
    "compare basic": "B",
    "compare basic lonr": 'Did you mean "loner"?',
    "compare basic loner --against shrak": 'Did you mean "shark"?',
    "compare basic loner --tolerance 5": "--tolerance: must be below 1",
    "compare basic loner --tolerance nan": "--tolerance: ",
    "compare basic loner --games 1": "at least 2 games",
    "tournament basic Basic": "at least two different strategies",
    "tune basic --only margn": 'Did you mean "margin"?',
    "tune basic" + " --against basic" * 18: "at most 17 strategies",
    "tune basic --spread 0": "--spread: ",
    "tune basic --generations 0": "--generations: ",
    "tune basic --save notes.txt": "must end in .toml",
    "tune basic --save taken.toml": "that file exists",
    "tune basic --save notes.txt/new.toml": "cannot write",
    "balance --card '3 Jial'": 'Did you mean "3 Jail"?',
    "balance --card '2 Distillery'": "Distillery",
    "balance --strategy nobody": "unknown strategy",
    "balance --precision 0": "--precision: ",
    "balance --max-stake -1": "--max-stake: ",
    "balance --min-reach 5": "--min-reach: ",
    "balance --confirm nobody": "unknown strategy",
    "balance --confirm panel": "--confirm needs a second player",
    "balance --card 'third field' --confirm basic": "--confirm is about buildings",
    "balance --tolerance -1": "--tolerance: ",
    "balance --rules bohnanza --pairs": "--pairs is about buildings",
    "balance --card 'third field' --robustness": "--robustness is about buildings",
    "balance --rules bohnanza --set third_field.from_start=true": "nothing to measure",
    "whatif": "Nothing would change",
    "whatif --set third_field.price=3": "Nothing would change",
    "whatif --set game.exhaustions.5=2": "Nothing would change",
    "whatif --sweep third_field.price": "KEY=A,B,C",
    "whatif --sweep third_field.price=1,x": "third_field.price",
    "whatif --rules cognac --base bonanza": 'Did you mean "bohnanza"?',
    "study gone.toml": "gone.toml",
    "study .": "folder",
    "report gone": "not a run folder",
    "resume .": "not a run folder",
}
CASES = OWN | {f"{name} {flag}": cause for name in COMMANDS for flag, cause in SHARED.items()}


@pytest.mark.parametrize("line", CASES, ids=lambda line: line[:60])
def test_bad_input(highbohn, monkeypatch, line):
    monkeypatch.setattr(
        "highbohn_sim.simulation.runner.Runner.play", lambda *_, **__: pytest.fail()
    )
    Path("notes.txt").touch()
    Path("taken.toml").touch()
    outcome = highbohn(*shlex.split(line))
    assert (outcome.status, outcome.out, tree()) == (2, "", ["notes.txt", "taken.toml"])
    assert outcome.err.count("Error: ") == 1
    assert CASES[line] in outcome.err


def test_a_broken_plug_in_leaves_no_folder(highbohn):
    Path("bad.py").write_text('EXTENDS = "basic"\ndef buy(table, me, params, memory):\n return 99')
    outcome = highbohn("simulate", "bad.py", "--keep-games", "--debug")
    assert (outcome.status, tree()) == (2, ["bad.py"])


def test_a_list_of_choices_is_whole(highbohn):
    cards = highbohn("rules", "show", "--json").json["buildings"]
    message = highbohn("balance", "--card", "xyz").err
    assert [card for card in cards if card not in message] == []


def test_control_characters_stay_off_the_terminal(highbohn):
    assert "\x1b" not in highbohn("simulate", "--rules", "\x1b[2J.toml").err
