"""A beginner does what the guide's page says, and each rule of thumb changes just that."""

from pathlib import Path

import pytest

import highbohn_sim as hb
from highbohn_sim.game.rules import load_rules
from highbohn_sim.players.beginner.thumb_rules import Rule, RuleOfThumb
from highbohn_sim.players.loading.loader import load_built_in, load_strategy, with_rules
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.job import TableRules
from tests.analysis.tools import a_runner

HAND_CARDS = 'rule = "hand cards"\npoints = 2\nalso = 1\ncount = 1'


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def asked(kind, seat, rule=None, table=""):
    """The game at the first such question to seat 1."""
    Path("own.toml").write_text('extends = "beginner"\n' + f"[[rules]]\n{rule}" * bool(rule))
    Path("table.toml").write_text(f"{table}\n[[seats]]\n{seat}")
    game = hb.Game("own.toml", position="table.toml", players=3, seed=1, manual=[1])
    while game.question.kind != kind:
        game.answer(game.question.default)
    return game


@pytest.mark.parametrize(
    ("kind", "seat", "rule", "plain", "ruled"),
    [
        ("plant_more", 'hand = ["red", "soy"]', 'rule = "second if grown"', "yes", "no"),
        (
            "make_room",
            'hand = ["red", "blue"]\nfields = { first = "4 blue", second = "4 chili" }',
            'rule = "spare held"\ncount = 2',
            "harvest first",
            "harvest second",
        ),
        (
            "harvest",
            'hand = ["red"]\nfields = { first = "10 blue" }',
            'rule = "harvest full"',
            "wait",
            "harvest first",
        ),
        (
            "buy",
            "hand = 1\nthalers = { blue = 3 }",
            'rule = "pass over"\ncards = ["3 jail"]',
            "buy 3 Jail",
            "buy 2 Jail",
        ),
        (
            "place",
            'hand = ["green"]\nbuildings = ["2 Saloon"]',
            'rule = "save fields"',
            "plant first",
            "plant saloon",
        ),
    ],
)
def test_a_rule_changes_the_move_as_it_says(kind, seat, rule, plain, ruled):
    assert [asked(kind, seat, each).question.default for each in (None, rule)] == [plain, ruled]


def test_its_quote_is_the_count_of_points():
    seat = 'hand = ["blue", "red"]\nfields = { first = "2 blue", second = "3 soy" }'
    plain, ruled = (
        asked("quote", seat, rule, "phase = 2\nturned_up = ['soy', 'green']").question.default
        for rule in (None, HAND_CARDS)
    )
    point = plain["worth"]["blue"] / 4
    assert (plain["worth"]["red"], ruled["worth"]) == (-4 * point, plain["worth"])
    assert [cost / point for cost in plain["hand"] + plain["turned_up"]] == [4, 2, 4, 2]
    assert [cost / point for cost in ruled["hand"] + ruled["turned_up"]] == [6, 5, 4, 2]


def test_every_kind_of_rule_changes_some_game():
    """The base takes new kinds and gives cards away, or no rule could stop that."""
    eager = RuleOfThumb(rule="any new kind", points=7), RuleOfThumb(rule="front burden", points=-5)
    table, beginner = TableRules(load_rules(), 4), with_rules(load_built_in("beginner"), eager)
    with a_runner() as runner:
        for code in Rule:
            figures = {key: tried[-1] for key, tried in code.figures.items() if tried}
            figures |= {"count": 1} if code is Rule.SECOND_IF_RIPE else {}
            rule = RuleOfThumb(
                rule=code.word, **figures, cards=["4 Jail"] * code.takes_cards or None
            )
            pair = with_rules(beginner, [rule.checked()]), beginner
            job = duel_job(table, 1, pair, [load_built_in("balanced")] * 3)
            assert runner.play_one(job, 200).totals.read(DuelTally).difference.margin.xx, code.word


def test_a_childs_rule_replaces_its_parents():
    Path("parent.toml").write_text(f'[[rules]]\n{HAND_CARDS}\n[[rules]]\nrule = "No_Gifts"')
    Path("child.toml").write_text(f'extends = "parent.toml"\n[[rules]]\n{HAND_CARDS[:-1]}3')
    rules = load_strategy("child.toml").layers[-1].data
    assert [(each["rule"], each["count"]) for each in rules] == [
        ("hand cards", 3),
        ("no gifts", None),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[[rules]]\nrule = "no gift"', "rules.1.*no gifts"),
        ('[[rules]]\nrule = "crops"\npoints = 1', "needs also"),
        ('[[rules]]\nrule = "no gifts"\npoints = 1', "takes no points"),
        ('[[rules]]\nrule = "no gifts"\n' * 2, "rules.2.*twice"),
        ('[[rules]]\nrule = "pass over"\ncards = ["9 Jail"]', "9 Jail"),
        ('extends = "balanced"\n[[rules]]\nrule = "no gifts"', "beginner"),
    ],
)
def test_a_bad_rule_is_refused_with_its_cause(text, cause):
    Path("own.toml").write_text(text)
    with pytest.raises(hb.InputError, match=cause):
        hb.Game("own.toml")
