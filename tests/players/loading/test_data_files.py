"""What a plug-in imports or names is part of it: in play, on a worker and on resuming."""

import pickle
import shutil
import sys

import pytest

from highbohn_sim.compiled import cache
from highbohn_sim.errors import InputError
from highbohn_sim.game.rules import load_rules
from highbohn_sim.players.loading import plug_ins
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.games import table_job
from highbohn_sim.simulation.job import TableRules

BUYS_IF = "return first(buyable(table, my_seat(table, me))) if {} else WAIT"
TOP = "import os\nfrom pathlib import Path\nEXTENDS = 'basic'\nHERE = Path(__file__).parent\n"
PICKS = TOP + "def _yes():\n    return 1\ndef _no():\n    return 0\n_keen = _yes if {} else _no"
PREPARES = (
    TOP + "class Params(Params):\n    keen: int\ndef prepare(rules, params):\n    params.keen = {}"
)
WAYS = {
    "at import": (PICKS.format("int((HERE / 'keen.txt').read_text())"), "_keen()", "keen.txt"),
    "in prepare": (
        PREPARES.format("int((HERE / 'data' / f'{rules.players}.txt').read_text())"),
        "params.keen",
        "data/4.txt",
    ),
    "imported in prepare": (
        PREPARES.format("0\n    import _helper\n    params.keen = _helper.KEEN"),
        "params.keen",
        "_helper.py",
    ),
}


@pytest.fixture(params=WAYS)
def keen(request, plug_in, write):
    """Writes own/mine.py. Sets whether it buys, in the file that it reads, and names that file."""
    top, condition, file = WAYS[request.param]
    named = f"DATA_FILES = [{file.replace('4', '*')!r}]\n"
    plug_in(BUYS_IF.format(condition), named + top, name="own/mine.py")
    return lambda value: write(f"own/{file}", "KEEN = " * file.endswith(".py") + str(value))


def test_a_change_takes_effect(keen, play, purchases):
    for value in 0, 1, 0:
        keen(value)
        assert bool(purchases(play("own/mine.py", "basic"))) == value
    assert "_helper" not in sys.modules


def test_a_worker_gets_the_file(keen, play, purchases, monkeypatch):
    keen(1)
    job = table_job(TableRules(load_rules("highbohn"), 4), 1, [load_strategy("own/mine.py")])
    sent = pickle.dumps(job)
    shutil.rmtree("own")
    monkeypatch.setattr(plug_ins, "_imports", {})
    assert purchases(play(*pickle.loads(sent).entrants, "basic"))


def simulate(highbohn, file):
    assert highbohn("simulate", file, "basic", "--games", 8, "--out", "run").status == 0


def test_resume_and_replay_notice_a_change(keen, highbohn, no_report):
    keen(0)
    simulate(highbohn, "own/mine.py")
    keen(1)
    for run in highbohn("resume", "run", "--games", 12), highbohn("replay", "run", "--game", 1):
        assert run.status == 2
        assert "The strategy own/mine.py" in " ".join(run.err.split())
    keen(0)
    assert highbohn("resume", "run", "--games", 12).status == 0


def test_and_a_choice_that_no_file_made(plug_in, highbohn, no_report, monkeypatch):
    simulate(highbohn, plug_in(BUYS_IF.format("_keen()"), PICKS.format("os.getenv('KEEN')")))
    monkeypatch.setenv("KEEN", "yes")
    run = highbohn("resume", "run", "--games", 12)
    assert run.status == 2
    assert "The strategy mine.py" in run.err


@pytest.mark.parametrize(
    ("named", "cause"),
    [
        (["absent.csv"], '"absent.csv" names no file'),
        (["."], '"." names no file'),
        (["../table.csv"], "must be a path in the strategy's folder"),
        (["/table.csv"], "must be a path in the strategy's folder"),
        ("table.csv", "line 3: DATA_FILES lists paths"),
    ],
)
def test_a_bad_list_is_refused(plug_in, named, cause):
    with pytest.raises(InputError, match=cause):
        load_strategy(plug_in("return WAIT", f"DATA_FILES = {named!r}"))


def test_prepare_meets_the_helper_that_the_file_imported(plug_in, write, play, purchases):
    write("_helper.py", "NOTES = {}\n")
    top = PREPARES.format("0\n    import _helper\n    params.keen = len(_helper.NOTES)")
    top += "\nimport _helper\n_helper.NOTES['keen'] = 1"
    assert purchases(play(plug_in(BUYS_IF.format("params.keen"), top), "basic"))


def test_a_global_that_prepare_fills_is_compiled_as_it_then_is(plug_in, play, purchases):
    top = TOP + "import numpy as np\nKEEN = np.zeros(1)\ndef _keen():\n    return KEEN[0]\n"
    top += "def prepare(rules, params):\n    KEEN[0] = rules.all_cards != 0"
    recipe = load_strategy(plug_in(BUYS_IF.format("_keen()"), top))
    play(recipe, "basic", rules="bohnanza")
    assert purchases(play(recipe, "basic"))


def test_a_comment_compiles_nothing(plug_in, play, monkeypatch):
    play(plug_in("return WAIT", TOP), "basic")
    monkeypatch.setattr(cache, "on_compile", [pytest.fail])
    assert play(plug_in("return WAIT  # always", TOP + "# A note.\n"), "basic").turns.n == 4
