"""Each mistake in a user's file stops the run with the place and the cause."""

import re
import shlex
from pathlib import Path

import pytest

from highbohn_sim.errors import InputError, StrategyError
from highbohn_sim.players.loading.loader import load_strategy

HOOK = "def buy(table, me, params, memory):\n    return -2\n"
NOTES = "class Memory(strategy.Memory):\n    n: int"
RECORDS = "from highbohn_sim import strategy\nfrom highbohn_sim.strategy import *\n" + HOOK


def message_of(action):
    with pytest.raises(InputError) as caught:
        action()
    return str(caught.value)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("def buy(:\n", 1, "cannot be imported: SyntaxError"),
        ("\nimport no_such_module\n", 2, "ModuleNotFoundError"),
        ("import sys\nsys.exit(0)\n", 2, "SystemExit"),
        ("", 1, "has no hook"),
        (
            HOOK.replace("buy", "harvets"),
            1,
            'no hook, and nothing calls it. Did you mean "harvest"',
        ),
        (HOOK.replace("buy", "makeRoom"), 1, "Write it as make_room"),
        (HOOK + HOOK, 3, "hook buy is defined twice"),
        ("class Mine:\n  def buy(self, table, me):\n    pass\n", 2, "outside any class"),
        ("def buy(table, me):\n    return -2\n", 1, "def buy(table, me, params, memory)"),
        (HOOK + "def prepare(params):\n    pass\n", 3, "def prepare(rules, params)"),
        (HOOK + "extends = 'basic'\n", 3, "write extends as EXTENDS"),
        (HOOK + "PARAM = {}\n", 3, "write PARAM as PARAMS"),
        (HOOK + "EXTENDS = None\n", 3, "a name or a path"),
        (HOOK + "import random\n", 3, "random does not follow the run's seed"),
        (HOOK + "from random import choice\n", 3, "Use chance(me)"),
        (HOOK + "import numpy as np\nX = np.random.rand()\n", 4, "numpy.random does not follow"),
        (HOOK + "class Params:\n    x = 1\n", 3, "class Params(strategy.Params)"),
        (RECORDS + "class Knobs(Params):\n    x: int = 1\n", 5, "called Params"),
        (RECORDS + "JAIL = card('3 Jail')\n", 5, "works only in class Params"),
        (RECORDS + "class Params(Params):\n    x = 1\n", 5, "x needs a type"),
        (RECORDS + "class Params(Params):\n    x: int = 0.5\n", 5, "x: float"),
        (RECORDS + "class Params(Params):\n    x: int = '3 Jail'\n", 5, "card(...)"),
        (RECORDS + "class Memory(Memory):\n    x: int = 5\n", 6, "starts each game at zero"),
        (RECORDS + "class Memory(Memory):\n    x = 0\n", 6, "`x: int`"),
    ],
)
def test_a_file_that_cannot_load(write, text, line, cause):
    message = message_of(lambda: load_strategy(write("mine.py", text)))
    assert f"mine.py, line {line}: " in message
    assert cause in message


@pytest.mark.parametrize(
    ("top", "cause"),
    [
        ("EXTENDS = 'balancd'", 'Did you mean "balanced"'),
        ("EXTENDS = 'basic'\nPARAMS = {'marjin': 0}", 'Did you mean "margin"'),
        ("EXTENDS = 'basic'\nPLAN = {'margin': 3}", "(low, high)"),
        ("EXTENDS = 'basic'\nclass Params(Params):\n    margin: int = 1", "has a parameter called"),
        ("class Params(Params):\n    x: int = card('3 Jial')", 'Did you mean "3 Jail"'),
        ("class Memory(Memory):\n    x: Row[int] = row(5000)", "exceed"),
        ("def prepare(rules, params):\n    1 / 0", "line 4: prepare raised ZeroDivisionError"),
    ],
)
def test_a_wrong_declaration(plug_in, play, top, cause):
    message = message_of(lambda: play(plug_in("return WAIT", top)))
    assert "mine.py" in message
    assert cause in message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("statement", "top", "cause"),
    [
        ("unsen(table, me, 0)", "", 'Did you mean "unseen"?'),
        ("x = me.thalers", "", "my_seat(table, me).thalers"),
        ("x = table.activ", "", 'Did you mean "active"?'),
        ("memory.count = 1", NOTES, "Memory has no field count"),
        ("memory.n = table.turn / 2", NOTES, "n cannot hold a fraction"),
        ("me.quote.worth = 1.0", "", "set its items"),
        ("field_pays(table, me, 0)", "", "needs a Seat as seat, not a Player"),
        ("unseen(table, me, 'blue')", "", "needs a whole number as bean, not text"),
        ("unseen(table, me, bean=1.5)", "", "not a fraction"),
        ("as_parent(table, me, params, memory)", "", "the helper takes (table, me)"),
        ("my_seat(table, me).spendable = 9", "", "may change only its memory and its quote"),
        ("me.hand.cards[0] = 1", "", "may change only its memory and its quote"),
        ("global N; N += 1", "N = 0", "keep notes in a class Memory"),
        ("SEEN.append(1)", "SEEN = []", "keep notes in a class Memory"),
        ("x = WORTH[1]", "WORTH = {1: 2}", "use a tuple"),
        ("x = WORTH[me.seat]", "WORTH = (0, 0.5)", "of one type"),
        ("x = 3 in table.for_sale", "", "has(set, member)"),
        ("x = table.discard[:2]", "", "no slice"),
        ("x = table.discard[me.seat / 2]", "", "use //"),
        ("x = sum(n for n in table.discard)", "", "not a generator expression"),
        ("x = time.time()", "import time", "time.time is not available"),
        ("breakpoint()", "", "needs --debug"),
        ("print(table)", "", "not a Table"),
        ("print(f'{progress(table)}')", "", "a fraction cannot go into text"),
    ],
)
def test_a_line_that_cannot_compile(plug_in, play, statement, top, cause):
    message = message_of(lambda: play(plug_in(f"{statement}\nreturn WAIT", top)))
    line = 4 + len(top.splitlines())
    assert f"mine.py, line {line}: hook buy does not compile: " in message
    assert cause in message
    assert "\n" not in message


@pytest.mark.parametrize(
    ("hook", "body", "cause"),
    [
        ("buy", "pass", "gives no answer"),
        ("buy", "if me.seat:\n    return WAIT", "gives no answer on some path"),
        ("buy", "return '3 Jail'", "answers with text"),
        ("buy", "yield WAIT", "answers with a generator"),
        ("buy", "return 1.5", "answers with a fraction"),
        ("buy", "return True", "answers with True or False"),
        ("accept", "return 0.5", "not True or False"),
        ("quote", "return 0.5", "must fill in me.quote"),
    ],
)
def test_an_answer_of_the_wrong_type(plug_in, play, hook, body, cause):
    message = message_of(lambda: play(plug_in(body, hook=hook)))
    assert f"mine.py, line 3: hook {hook} " in message
    assert cause in message


def test_a_loop_over_the_whole_row_of_the_hand(plug_in):
    file = plug_in("for each in me.hand.cards:\n    pass\nreturn WAIT")
    assert "range(me.hand.size)" in message_of(lambda: load_strategy(file))


@pytest.mark.parametrize(
    ("body", "top"),
    [
        ("return buy(table, me, params, memory)", ""),
        ("return f(1)", "def f(n):\n    return f(n + 1) + 1 if n else 0"),
        ("return f(1)", "def f(n):\n    return g(n)\ndef g(n):\n    return f(n)"),
        ("return f(1)", "f = lambda n: f(n + 1) + 1 if n else 0"),
        ("return helper.f(1)", "import helper"),
    ],
)
def test_recursion_is_refused_before_it_can_crash(plug_in, write, body, top):
    write("helper.py", "def f(n):\n    return f(n + 1) + 1 if n else 0")
    message = message_of(lambda: load_strategy(plug_in(body, top)))
    assert re.search(r"\.py, line \d+: hook buy .* cannot use recursion", message)


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("raise ValueError('no return')", "ValueError: no return"),
        ("return 1 // (table.turn - table.turn)", "ZeroDivisionError"),
        ("return table.seats[9].spendable", "IndexError"),
        ("return me.hand.cards[-1]", "IndexError: index is out of range"),
        ("return price(table, NONE)", "IndexError: index is out of range, in price"),
        ("return unseen(table, me, 99)", "IndexError: index is out of range, in unseen"),
    ],
)
def test_an_error_during_play(plug_in, play, body, cause, plain):
    message = message_of(lambda: play(plug_in(body), "basic", plain=plain))
    assert f"mine.py, line 4: hook buy raised {cause}" in message
    assert "highbohn replay mine.py basic --seed 1 --game 1" in message


@pytest.mark.parametrize(
    ("hook", "body", "cause"),
    [
        ("buy", "return 77", "answered illegally with 77: that card is not for sale"),
        ("place", "return 7", "answered illegally with 7: the player has no such field"),
        ("plant_more", "return 2", "True or False"),
        ("quote", "me.quote.worth[0] = 1e999 - 1e999", "NaN"),
    ],
)
def test_an_illegal_answer(plug_in, play, hook, body, cause):
    message = message_of(lambda: play(plug_in(body, hook=hook), "basic"))
    assert f"mine.py: hook {hook} " in message
    assert cause in message


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("table.turn += 1\nreturn WAIT", "changed the table"),
        ("return None", "None, not a whole number"),
        ("return True", "True, not a whole number"),
        ("raise SystemExit(0)", "may not exit"),
    ],
)
def test_plain_python_is_held_to_the_same_terms(plug_in, play, body, cause):
    with pytest.raises(StrategyError, match=rf"mine\.py.*: hook buy .*{cause}"):
        play(plug_in(body), "basic", plain=True)


def test_an_njit_helper_is_checked_like_any_other(plug_in, play):
    top = "import numba\n@numba.njit\ndef peek(table):\n    return table.seats[7].spendable"
    with pytest.raises(StrategyError, match=r"line 6: hook buy raised IndexError"):
        play(plug_in("return peek(table)", top), "basic")


def test_the_place_is_in_the_parent_or_helper_that_failed(plug_in, write, play):
    write("other/helper.py", "def worth(n):\n    return 1 // n\n")
    plug_in("return worth(0)", "from helper import worth", name="other/parent.py")
    child = plug_in("return as_parent(table, me)", "EXTENDS = 'other/parent.py'")
    with pytest.raises(StrategyError, match=r"helper\.py, line 2: hook buy raised ZeroDiv"):
        play(child, "basic")


def test_an_illegal_answer_names_the_plug_in_under_a_list_of_cards(plug_in, write, play):
    file = write("list.toml", f'extends = "{plug_in("return 77")}"\ncards = [{{avoid = "Jail"}}]')
    with pytest.raises(StrategyError, match=r"mine\.py: hook buy answered illegally"):
        play(file, "basic")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("answer", "cause"), [("table.activ", "has no activ"), ("1 // 0", "Zero")])
def test_a_file_saved_on_windows_gets_the_same_message(plug_in, play, encoding, answer, cause):
    file = Path(plug_in(f"return {answer}  # café"))
    file.write_bytes(file.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    with pytest.raises(StrategyError, match=rf"mine\.py, line 4: hook buy .*{cause}"):
        play(file, "basic")


def test_the_run_exits_with_2_and_its_replay_command_shows_that_game(plug_in, highbohn):
    file = plug_in("if table.turn == 20 and me.seat == 2:\n    return 77\nreturn PASS")
    run = highbohn("simulate", file, "basic", "--games", 400, "--seed", 5, "--jobs", 1, "--json")
    assert (run.status, run.out) == (2, "")
    command = shlex.split(run.err[run.err.index("highbohn replay") :])
    replay = highbohn(*command[1:])
    assert replay.status == 2
    assert "hook buy answered illegally with 77" in replay.err
    assert "Seat 3, turn 20" in replay.err


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("if me.seat:\n    x = 1\nreturn x", 3),
        ("if me.seat:\n    x = 1\nelif table.turn:\n    x = 2\nx += 1\nreturn WAIT", 5),
        ("for x in bits(me.seat):\n    pass\nreturn x", 3),
        ("for n in range(3):\n    if n:\n        return x\n    x = n\nreturn WAIT", 3),
        ("while True:\n    if me.seat:\n        break\n    x = 1\nreturn x", 5),
        ("x: int\nif me.seat:\n    x = 1\nreturn sum([x for n in range(2)])", 4),
        ("match me.seat:\n    case 1:\n        x = 1\nreturn x", 4),
    ],
)
def test_a_variable_that_may_be_unset_is_refused(plug_in, body, line):
    """On loading, and so whether the hook is then compiled or not."""
    message = message_of(lambda: load_strategy(plug_in(body)))
    assert f"mine.py, line {line + 3}: x is not set on every way" in message


@pytest.mark.parametrize("flags", [[], ["--debug"]])
def test_and_so_is_one_in_a_helper(plug_in, write, highbohn, flags):
    write("_helper.py", "def answer(n):\n    if n > 99:\n        x = -2\n    return x\n")
    file = plug_in("return _helper.answer(me.seat)", "import _helper")
    run = highbohn("simulate", file, "--games", 4, *flags)
    assert run.status == 2
    assert "_helper.py, line 4: x is not set" in " ".join(run.err.split())


@pytest.mark.parametrize(
    "body",
    [
        "if me.seat:\n    x = 1\nelse:\n    x = 2\nreturn x",
        "if me.seat:\n    x = 1\nelse:\n    return WAIT\nreturn x",
        "for n in range(3):\n    if n:\n        x = n\n        break\nelse:\n    x = 0\nreturn x",
        "while True:\n    if me.seat:\n        continue\n    x = 1\n    break\nreturn x",
        "if (x := me.seat) and x > 1:\n    return x\nreturn sum([n for n in range(x)])",
        "match me.seat:\n    case 1:\n        x = 1\n    case _:\n        x = 2\nreturn x",
    ],
)
def test_a_variable_that_is_set_on_every_way_is_taken(plug_in, body):
    top = "def prepare(rules, params):\n    if rules:\n        y = 1\n    return y"  # plain Python
    assert load_strategy(plug_in(body, top)).is_plug_in
