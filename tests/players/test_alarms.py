"""`wait_for`: the engine answers WAIT for a hook until one of its thresholds is met."""

import pytest

import highbohn_sim as hb
from highbohn_sim.compiled import same

BASIC = 'EXTENDS = "basic"\nCARD = 5'

# Each takes what it is offered once it has been woken, so only the engine holds it back.
SLEEPERS = {
    "buy": """
if table.ending or not has(buyable(table, my_seat(table, me)), CARD):
    assert not memory.slept or table.ending, "woken too soon"
    memory.slept = True
    return wait_for(table, me, set_of(CARD))
memory.slept = False
return CARD""",
    "harvest": """
seat = my_seat(table, me)
for field in bits(harvestable(seat)):
    if field_pays(table, seat, field) >= 2:
        memory.slept = False
        return field
assert not memory.slept or table.ending, "woken too soon"
memory.slept = True
return wait_for(table, me, 0, 2)""",
}
MEMORY = "\nclass Memory(strategy.Memory):\n    slept: bool"
WAKEFUL = {
    "buy": "mine = buyable(table, my_seat(table, me))\n"
    "return CARD if has(mine, CARD) and not table.ending else WAIT",
    "harvest": SLEEPERS["harvest"]
    .replace("wait_for(table, me, 0, 2)", "WAIT")
    .replace("memory.slept = True", ""),
}


@pytest.mark.slow
@pytest.mark.parametrize("hook", SLEEPERS)
def test_a_sleeper_is_woken_neither_too_soon_nor_too_late(plug_in, play, hook):
    sleeper = play(plug_in(SLEEPERS[hook], BASIC + MEMORY, hook), games=3, plain=True)
    wakeful = play(plug_in(WAKEFUL[hook], BASIC + MEMORY, hook, "awake.py"), games=3, plain=True)
    assert same(sleeper, wakeful)
    idle = play(plug_in("return WAIT", BASIC, hook, "idle.py"), games=3, plain=True)
    assert not same(sleeper, idle)


def test_a_parents_thresholds_do_not_put_its_child_to_sleep(plug_in, play, capsys):
    body = (
        "seat = my_seat(table, me)\n"
        "print(int(seat.full | seat.within_reach != 0), table.ending)\n"
        "return as_parent(table, me)"
    )
    child = play(plug_in(body, hook="harvest"), games=1, plain=True)
    assert capsys.readouterr().out.splitlines().count("0 0") > 4
    assert same(child, play("balanced", games=1))


def test_a_watched_game_is_the_same_even_if_the_strategy_would_have_acted(plug_in):
    body = (
        "if memory.slept:\n    return first(harvestable(my_seat(table, me)))\n"
        "memory.slept = True\nreturn wait_for(table, me, 0)"
    )
    file = plug_in(body, BASIC + MEMORY, "harvest")
    watched = hb.Game(file, seed=1, manual=[1, 2])
    while not watched.over:
        watched.answer(watched.question.default)
    assert watched.events == hb.Game(file, seed=1).events
