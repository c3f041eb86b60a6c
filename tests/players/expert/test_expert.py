"""The expert plays any rules legally and alike everywhere, whatever its weights are."""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from highbohn_sim.adapt.random_rules import with_random_cards
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.rules import RULE_SETS, load_rules
from highbohn_sim.players.expert.weights import Weights, rounded, shapes
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.batch import play_batch
from highbohn_sim.simulation.games import table_job
from highbohn_sim.simulation.job import TableRules, digest
from highbohn_sim.table.steps import Stepper
from tests.compiled.test_vectors import on_processor
from tests.game.engine.house_rules import extreme_rules, random_rules
from tests.referee.games import games_at
from tests.referee.referee import check_game

RULES = [*map(load_rules, RULE_SETS), *extreme_rules(), *map(random_rules, range(30))]
RULES += [
    with_random_cards(random.Random(seed), RULES[0], list(RULES[0].buildings)[seed::3])
    for seed in range(3)
]


def digest_of(strategy="expert", rules="highbohn"):
    job = table_job(TableRules(load_rules(rules), 4), 1, [load_strategy(strategy)])
    return digest(play_batch(job, 0, 20, Signal()).totals.figures.tolist())


@pytest.mark.parametrize("number", range(len(RULES)), ids=[rules.name for rules in RULES])
def test_the_referee_finds_no_foul(number):
    table_rules = TableRules(RULES[number], 3 + number % 3)
    for game in games_at(table_rules, number, 2, ["expert", "random"]):
        check_game(game, RULES[number].to_dict())


def test_it_plays_legally_even_with_the_largest_weights():
    chance, rules = np.random.default_rng(1), load_rules("cognac")
    floats = {name: chance.choice([-99.0, 99.0], shape) for name, shape in shapes().items()}
    wild = replace(load_strategy("expert"), weights=Weights((rounded(floats),), rules, 4))
    recorder = Stepper(table_job(TableRules(rules, 4), 1, [wild]))
    for number in range(1, 5):
        played = recorder.record(number, with_tables=False)
        assert not played.error
        check_game(played.data, rules.to_dict())


@pytest.mark.slow
def test_its_games_are_the_same_on_a_generic_processor():
    code = "from tests.players.expert.test_expert import digest_of\nprint(digest_of())"
    assert on_processor("generic", code) == digest_of()


def game_of(strategy, number):
    job = table_job(TableRules(load_rules(), 4), 1, [load_strategy(strategy)])
    return digest(play_batch(job, number, number + 1, Signal()).totals.figures.tolist())


def test_a_panels_members_take_the_deals_in_turn_and_the_expert_is_the_first():
    members = [f"expert:member={member}" for member in (1, 2, 3)]
    assert [game_of("panel", deal) for deal in range(6)] == [
        game_of(members[deal % 3], deal) for deal in range(6)
    ]
    assert len({digest_of(member) for member in members}) == 3
    assert digest_of("expert") == digest_of(members[0])


def test_a_member_that_the_panel_lacks_is_refused(highbohn):
    outcome = highbohn("simulate", "expert:member=4")
    assert (outcome.status, "only 3 members" in outcome.err) == (2, True)


def test_it_pays_for_the_third_field_even_if_a_rivals_harvest_takes_thalers():
    toll = "{price=0,effects=[{when=harvest,do=pay,to=rivals,amount=9}]}"
    rules = load_rules(settings=[f"buildings.{rank} Bank={toll}" for rank in (1, 2, 3)])
    for game in games_at(TableRules(rules, 4), 1, 6, ["expert"]):
        check_game(game, rules.to_dict())


def test_renaming_the_rules_changes_no_game(tmp_path):
    (tmp_path / "ours.toml").write_text('extends = "highbohn"')
    assert digest_of(rules=tmp_path / "ours.toml") == digest_of()


CHILD = """
from highbohn_sim import strategy
from highbohn_sim.strategy import PASS, as_parent, param

EXTENDS = "expert"

class Params(strategy.Params):
    value: int = param(1, 0, 1, "whether it buys")

class Memory(strategy.Memory):
    turn: int

def buy(table, me, params, memory):
    memory.turn = -1
    return as_parent(table, me) if params.value else PASS
"""


@pytest.mark.usefixtures("no_report")
def test_it_can_be_a_plug_ins_parent(highbohn):
    Path("child.py").write_text(CHILD)
    assert digest_of("child.py") == digest_of() != digest_of("child.py:rivalry=0")
    lineup = highbohn("simulate", "child.py:value=0", "--games", 4, "--json").json["lineup"]
    assert lineup[0]["parts"]["buildings"]["value"] == 0
