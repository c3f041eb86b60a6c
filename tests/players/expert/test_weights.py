"""Weights in files, and under other rules."""

import hashlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from highbohn_sim.game.rules import load_rules
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.expert.layout import NAMED_AXES, VALUE
from highbohn_sim.players.expert.weights import ALL_TABLES
from highbohn_sim.players.expert.weights_file import FORMAT, SHIPPED, pack, read_weights, unpack


@pytest.fixture(scope="module")
def packed(weights):
    return pack(weights)


@pytest.mark.slow
def test_a_file_holds_them_whole(weights):
    (first,) = weights.members
    panel = replace(weights, members=(first, {name: ~each for name, each in first.items()}))
    panel = replace(panel, read=("2 Bank",), appraises=True)
    again = unpack(pack(panel), "here")
    for ours, theirs in zip(panel.members, again.members, strict=True):
        assert all(np.array_equal(theirs[name], each) for name, each in ours.items())
    assert (again.players, again.made_by) == (4, weights.made_by)
    assert (again.read, again.appraises) == (("2 Bank",), True)
    assert not again.rule_set.differences(weights.rule_set)


def with_body(content, change):
    """Changed, and with a checksum to match."""
    opening, _, body = content.split(b"\n", 2)
    body = change(body)
    return b"\n".join([opening, hashlib.sha256(body).hexdigest().encode(), body])


HARMS = {
    "a flipped bit": (lambda c: c[:-99] + bytes([c[-99] ^ 1]) + c[-98:], "damaged"),
    "cut short": (lambda c: c[: len(c) // 2], "damaged"),
    "cut to its first line": (lambda c: c.split(b"\n")[0], "damaged"),
    "copied as text": (lambda c: c.replace(b"\n", b"\r\n"), "damaged"),
    "too few numbers": (lambda c: with_body(c, lambda body: body[:-2000]), "damaged"),
    "no heading": (lambda c: with_body(c, lambda body: b"[]\n"), "damaged"),
    "empty": (lambda c: b"", "not a weights file"),
    "newer": (lambda c: c.replace(b"format %d" % FORMAT, b"format 99", 1), "Upgrade"),
    "another layout": (
        lambda c: with_body(c, lambda body: body.replace(b"turns left", b"moons left")),
        "networks that this version lacks",
    ),
    "missing": (None, "no such file"),
    "oversized": (lambda c: c + bytes(20_000_000), "larger than the limit of 20,000,000 bytes"),
}


@pytest.mark.parametrize(("harm", "cause"), HARMS.values(), ids=HARMS)
def test_a_bad_file_is_refused_by_name(highbohn, packed, harm, cause):
    Path("mine.toml").write_text('extends = "expert"\nweights = "odd.weights"')
    if harm:
        Path("odd.weights").write_bytes(harm(packed))
    outcome = highbohn("simulate", "mine.toml", "--games", 4)
    assert outcome.status == 2
    assert "odd.weights" in outcome.err
    assert cause in " ".join(outcome.err.split())


def test_only_a_learned_player_takes_weights(highbohn):
    Path("mine.toml").write_text('weights = "any.weights"')
    assert "balanced uses none" in highbohn("simulate", "mine.toml").err


def test_the_shipped_weights_are_small_and_made_by_the_makefiles_command():
    weights = read_weights(SHIPPED)
    assert SHIPPED.stat().st_size < 8_000_000
    assert (len(weights.members), weights.players) == (3, ALL_TABLES)
    assert weights.made_by in Path(__file__).parents[3].joinpath("Makefile").read_text()


def rows_for(weights, axis, index):
    """All rows of the value network that belong to one bean or card."""
    found = []
    for place in (each for each in VALUE.places.values() if each.axis == axis):
        step = place.size // NAMED_AXES[axis]
        found.append(weights.members[0]["value.rows"][:, place.start + index * step :][:, :step])
    return np.concatenate(found, axis=1)


def card_rows(weights, name):
    return rows_for(weights, "cards", Names.of(weights.rule_set).card(name))


def test_beans_and_cards_keep_their_rows_when_their_numbers_move(weights):
    carried = weights.for_rules(load_rules("cognac"))
    old, new = Names.of(weights.rule_set), Names.of(carried.rule_set)
    assert old.beans.index("blue") != new.beans.index("blue")
    for bean in old.beans:
        before = rows_for(weights, "beans", old.beans.index(bean))
        assert np.array_equal(rows_for(carried, "beans", new.beans.index(bean)), before)
    for card in old.cards.values():
        assert np.array_equal(card_rows(carried, card), card_rows(weights, card))
    assert rows_for(carried, "beans", new.beans.index("cognac")).any()


def test_a_changed_card_takes_the_rows_of_its_like_and_an_invented_one_none(weights):
    settings = (
        'buildings."1 Jail".effects=[{kind="order_draw"}]',
        'buildings."2 Jail".effects=[{when="gift", do="draw"}]',
    )
    carried = weights.for_rules(load_rules("highbohn", settings))
    assert np.array_equal(card_rows(carried, "1 Jail"), card_rows(weights, "3 Bank"))
    assert not card_rows(carried, "2 Jail").any()
    assert card_rows(weights, "2 Jail").any()


def test_it_reads_only_the_cards_that_it_does_not_know_and_goes_on_doing_so(weights):
    rules = load_rules(
        settings=[
            "buildings.2 Bank.effects=[{when=gift,do=draw}]",
            "buildings.3 Bank.effects=[{kind=harvest_toll,bean=red}]",
            "buildings.4 Bank.effects=[{kind=store,cards=5}]",
            "buildings.4 Jail.price=1",
        ]
    )
    assert weights.cards_to_read(weights.rule_set) == ()
    assert weights.cards_to_read(rules) == ("2 Bank", "3 Bank")
    assert weights.for_rules(rules).cards_to_read(rules) == ("2 Bank", "3 Bank")
