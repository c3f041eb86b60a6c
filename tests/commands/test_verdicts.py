import shlex

import numpy as np
import pytest

from highbohn_sim.commands.balance.card_values import suggestion
from highbohn_sim.commands.balance.verdicts import Evidence, judge
from highbohn_sim.rules import load_rules
from highbohn_sim.runner.job import TableRules
from tests.commands.tools import covers, interval

OFTEN = interval(0.5, 0.01)


def card(worth, radius=0.05, kind="Jail", price=3, has_ability=True, afforded=OFTEN):
    measured = None if worth is None else interval(worth, radius)
    return Evidence(kind, price, has_ability, measured, afforded)


def among_peers(own, others=None):
    peers = {kind: card(worth, kind=kind) for kind, worth in zip("abcd", (1, 2, 2, 3), strict=True)}
    return judge("own", {"own": own, **peers, **(others or {})}, 0.5)


@pytest.mark.parametrize(
    ("own", "verdict"),
    [
        (card(2.7), "too strong"),
        (card(1.3), "too weak"),
        (card(2.3), "fair"),
        (card(2.5), "too little data"),
        (card(2.0, radius=1), "too little data"),
        (card(None), "too little data"),
        (card(9, afforded=interval(0.004, 0.003)), "out of reach"),
        (card(2, afforded=interval(0.009, 0.003)), "too little data"),
        (card(9, price=4), "fair"),  # alone at its price
    ],
)
def test_a_card_is_judged_by_the_median_at_its_price(own, verdict):
    assert among_peers(own).verdict == verdict


def test_only_a_clearly_better_cheaper_card_of_its_type_beats_it():
    others = {
        "better": card(2.5, price=2),
        "maybe": card(2.05, price=1),
        "dearer": card(5, price=4),
        "other type": card(5, price=2, kind="Farm"),
    }
    judgement = among_peers(card(2), others)
    assert (judgement.verdict, judgement.beaten_by) == ("beaten by a cheaper card", ["better"])


def test_a_blank_card_beats_a_harmful_one_whatever_its_purchase_value():
    blank = {"blank": card(3, price=1, has_ability=False)}
    assert among_peers(card(-1), blank).beaten_by == ["blank"]
    assert among_peers(card(2), blank).beaten_by == []


def test_cards_without_an_ability_are_judged_among_themselves():
    blanks = {kind: card(0.1, kind=kind, price=1, has_ability=False) for kind in "xyz"}
    assert among_peers(card(0.2, has_ability=False), blanks).verdict == "fair"
    assert among_peers(card(1.0, has_ability=False), blanks).verdict == "too strong"


def test_unmeasured_peers_leave_the_verdict_open():
    cards = {"own": card(9), "a": card(1, kind="a"), "b": card(None), "c": card(None)}
    assert judge("own", cards, 0.5).verdict == "too little data"


def test_the_lead_is_covered_whenever_the_cards_are():
    rng = np.random.default_rng(1)
    for _ in range(500):
        truths = rng.normal(2, 1, rng.integers(1, 9))
        radii = rng.uniform(0, 1, len(truths))
        seen = truths + 0.999 * radii * rng.choice([-1, 1], len(truths))
        cards = {
            str(index): card(*pair) for index, pair in enumerate(zip(seen, radii, strict=True))
        }
        assert covers(judge("0", cards, 0.5).lead, truths[0] - np.median(truths))


@pytest.mark.parametrize(("verdict", "price"), [("too strong", 4), ("too weak", 2)])
def test_the_suggested_command_moves_the_price_the_right_way(verdict, price):
    words = shlex.split(suggestion("3 Jail", verdict, TableRules(load_rules(), 3), "balanced"))
    assert words[:-1] == ["highbohn", "whatif", "--players", "3", "--set"]
    assert load_rules("highbohn", words[-1:]).buildings["3 Jail"].price == price


def test_a_fair_card_gets_no_suggestion():
    assert suggestion("3 Jail", "fair", TableRules(load_rules(), 4), "balanced") is None
