"""The reference matches the toolkit."""

import inspect
import re

import pytest

from highbohn_sim import strategy
from highbohn_sim.compiled import same
from highbohn_sim.game.engine.player import PAGE_BYTES, PAGES
from highbohn_sim.players.loading.loader import BUILT_IN, user_strategies
from highbohn_sim.players.loading.recipe import HOOKS
from tests.docs.pages import ROOT, prose_of

REFERENCE = prose_of(ROOT / "docs/strategies.md")
CALLS = re.findall(r"`(\w+)\(([\w, ]+)\)`", REFERENCE)
HELPERS = [(name, words) for name, words in CALLS if name in strategy.__all__]


def test_the_reference_names_all_that_there_is():
    examples = [file.name for file in user_strategies(ROOT / "strategies")]
    in_code = " ".join(re.findall(r"`([^`]+)`", REFERENCE))
    for name in *strategy.__all__, *HOOKS, *BUILT_IN, *examples:
        assert re.search(rf"\b{name}\b", in_code), name
    assert f"{(PAGES - 1) * PAGE_BYTES:,} bytes" in REFERENCE


def test_each_helper_takes_the_arguments_that_the_reference_gives():
    assert len(HELPERS) > 40
    for name, words in HELPERS:
        assert ", ".join(inspect.signature(getattr(strategy, name)).parameters) == words


@pytest.mark.parametrize("record", ["Table", "Player", "Seat", "Field", "Rules"])
def test_each_promised_field_exists(record):
    (line,) = re.findall(rf"^\| `{record}`[^|]*\|(.*)", REFERENCE, re.MULTILINE)
    for path in re.findall(r"`([a-z][^`]*)`", line):
        layout = getattr(strategy, record)
        for step in re.findall(r"\[\w+\]|\w+", path):
            layout = layout.item if step[0] == "[" else layout.layouts[step]
        assert layout is not None


def test_each_helper_gives_a_users_hook_the_same_compiled_and_plain(plug_in, play):
    given = "seat, bean, field, card = my_seat(table, me), me.hand.cards[0], 1, 6\n"
    given += "more = count = source = target = member = building_type = thalers = 2\n"
    given += "ability, cards, members = Ability.STEW, table.for_sale, 22\n"
    given += "when, actors, beans, size = When.HARVEST, 1, 2, 4\n"
    skipped = "my_seat", "bits"
    calls = "".join(f"sum += {name}({words})\n" for name, words in HELPERS if name not in skipped)
    file = plug_in(f"sum = 0.0\n{given}{calls}return int(sum * 1000) % 7 < 3", hook="plant_more")
    assert same(play(file, "basic", games=1), play(file, "basic", games=1, plain=True))
