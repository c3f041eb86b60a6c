"""Strategies in TOML, and how a name finds its file."""

import re
from pathlib import Path

import pytest

from highbohn_sim.compiled import same
from highbohn_sim.errors import InputError
from highbohn_sim.players.loading.loader import load_strategy

CLEAN = """\
extends = "basic"  # café
[params]
margin = 0.25
[[cards]]
buy = "1 Gold mine"
stage = ["early", "middle"]
[[cards]]
buy = "Jail"
"""


def cards(*entries, extends="basic"):
    return f'extends = "{extends}"\ncards = [' + ", ".join(f"{{{e}}}" for e in entries) + "]"


def test_a_parent_alone_is_enough(write):
    assert (
        load_strategy(write("a.toml", 'extends = "balanced"')).key == load_strategy("balanced").key
    )


def test_parameters_are_inherited_along_a_chain(write):
    write("lib/a.toml", 'extends = "basic"\nparams = { margin = 0.5, urgent = 1 }')
    write("lib/b.py", "EXTENDS = 'a'\nPARAMS = {'urgent': 3}")
    params = load_strategy(write("c.toml", 'extends = "lib/b.py"\nparams.spare = 1')).params
    assert (params["margin"], params["urgent"], params["spare"]) == (0.5, 3, 1.0)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.title().encode(),
        CLEAN.replace("Gold mine", "goldmine").encode(),
    ],
    ids=["mark", "utf-16", "code page", "crlf", "capitals", "spacing"],
)
def test_a_file_as_people_save_it_plays_the_same(write, play, saved):
    Path("saved.toml").write_bytes(saved)
    assert same(play("saved.toml", "basic"), play(write("clean.toml", CLEAN), "basic"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('extend = "basic"', 'Did you mean "extends"'),
        ("# nothing yet", "the file is empty"),
        ("extends = 3", "extends"),
        ('extends = "basci"', 'Did you mean "basic"'),
        ('extends = "gone.toml"', "there is no file"),
        ('extends = "a.toml"', "a.toml extends a.toml"),
        ('extends = "basic"\nparams.marjin = 0', 'Did you mean "margin"'),
        ('extends = "basic"\nparams.margin = 7', "choose from 0 to 1"),
        ('extends = "basic"\nparams.margin = "0.5"', "write a number"),
        ('extends = "basic"\nparams.margin = true', "write a number"),
        ('extends = "basic"\nparams.margin = nan', "out of range"),
        ('extends = "basic"\nparams.urgent = 1.5', "whole number"),
        ('extends = "basic"\nparams = { margin = 0, Margin = 1 }', "twice"),
        (cards('buy = "3 Jial"'), 'Did you mean "3 Jail"'),
        (cards('buy = "Jial"'), 'Did you mean "Jail"'),
        (cards('buy = "Jail", avoid = "Bank"'), "either buy or avoid"),
        (cards('stage = "late"'), "either buy or avoid"),
        (cards('buy = "Jail", stage = "lat"'), "late"),
        (cards('buy = "Jail", stage = []'), "stage"),
        (cards('buy = "Jail", min_buildings = 3, max_buildings = 2'), "above max_buildings"),
        (cards(*['buy = "Jail"'] * 65), "64"),
    ],
)
def test_a_mistake_is_refused_with_the_file_and_the_mend(write, play, text, cause):
    with pytest.raises(InputError, match=rf"a\.toml.*{re.escape(cause)}"):
        play(write("a.toml", text))


def test_the_longest_chain_plays_and_a_longer_one_is_refused(write, play, purchases):
    for number in range(13):
        write(f"{number}.toml", cards('avoid = "Jail"', extends=number - 1 if number else "farmer"))
    assert not any("Jail" in name for name in purchases(play("11.toml", "basic")))
    with pytest.raises(InputError, match="at most 12 files"):
        load_strategy("12.toml")


def test_the_first_entry_for_a_card_decides(write, play, purchases):
    text = cards('avoid = "1 Jail"', 'buy = "2 Jail"', 'avoid = "Jail"', 'buy = "3 Jail"')
    assert set(purchases(play(write("a.toml", text), "basic", games=200))) == {"2 Jail"}


def test_the_parent_buys_all_but_what_is_avoided(write, play, purchases):
    text = cards('avoid = "Jail"', 'avoid = "third field"', extends="balanced")
    tally = play(write("a.toml", text), "basic", games=200)
    assert len(purchases(tally)) > 10
    assert not any("Jail" in name for name in purchases(tally))
    assert tally.entrants[0].third_field.x == 0


def test_an_entry_holds_only_at_its_stage(write, play):
    tally = play(write("a.toml", cards('buy = "Jail", stage = "middle"')), "basic", games=200)
    tenths = {t for card in tally.cards for t, count in enumerate(card.by_tenth) if count.x}
    assert tenths == {3, 4, 5, 6}


@pytest.mark.parametrize(
    ("entries", "bought"),
    [
        (['buy = "1 Jail", owning = "Bank"'], set()),
        (['buy = "1 Jail", owning = "third field"', 'buy = "third field"'], {"1 Jail"}),
        (['buy = "1 Jail", min_buildings = 1'], set()),
        (['buy = "1 Jail", min_buildings = 1', 'buy = "1 Bank"'], {"1 Jail", "1 Bank"}),
        (['buy = "1 Bank"', 'buy = "1 Jail", owning = "Bank", max_buildings = 0'], {"1 Bank"}),
        (['buy = "2 Distillery"'], set()),  # a printed card that these rules lack
    ],
)
def test_conditions(write, play, purchases, entries, bought):
    assert set(purchases(play(write("a.toml", cards(*entries)), "basic", games=100))) == bought


def test_a_child_takes_no_condition_from_its_parents_list(write, play, purchases):
    write("a.toml", cards('buy = "1 Bank", owning = "4 Farm"'))
    child = write("b.toml", cards('buy = "1 Jail"', extends="a"))
    assert set(purchases(play(child, "basic", games=40))) == {"1 Jail"}


def test_a_name_finds_its_file_in_any_spelling(write):
    write("strategies/big-spender.toml", 'extends = "basic"')
    assert load_strategy("Big Spender").name == "big-spender"
    write("strategies/big_spender.py", "EXTENDS = 'basic'")
    with pytest.raises(InputError, match="give the path of one"):
        load_strategy("big-spender")


@pytest.mark.parametrize(
    "name", ["gone.py", "~nobody-here/a.py", "a\0.toml", "x" * 300 + ".py", ""]
)
def test_an_impossible_name_is_bad_input(write, name):
    with pytest.raises(InputError):
        load_strategy(name)
