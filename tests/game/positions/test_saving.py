"""Every step of a game can be written as a position, which loads to the same table."""

from pathlib import Path

import pytest

from highbohn_sim.game.engine.game import Step
from highbohn_sim.game.engine.table import Ending, all_seats
from highbohn_sim.game.engine.windows import open_window, wake
from highbohn_sim.game.positions.files import load_position, position_text, position_view
from highbohn_sim.game.positions.position import copy_of, game_of, position_of
from highbohn_sim.game.rules import load_rules
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.games import table_job
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.rollouts import Rollouts
from highbohn_sim.table.steps import OneGame, Stepper, moments
from tests.game.positions.setups import after, refusal, seat

FRONTIER = str(Path(__file__).parents[3] / "configs" / "rules" / "frontier.toml")


def job_of(rules="cognac", settings=(), names=("random", "stewer", "farmer", "balanced")):
    table = TableRules(load_rules(rules, settings), len(names), rules, tuple(settings))
    return table_job(table, 1, [load_strategy(name) for name in names])


def state_of(position):
    """All that the engine's rules read, beyond what a position shows."""
    table = position.table
    plain = "turn", "last_turn", "ending", "full_deck", "closing", "for_sale", "unseen_total"
    rows = "unseen", "growers", "holders", "sold", "listeners"
    of_seat = "barred", "affordable", "abilities", "building_points", "hosts", "lone", "stews"
    return (
        position_view(position) | {"rules": None, "set": None},
        [getattr(table, key) for key in plain],
        [list(getattr(table, key)) for key in rows],
        [[getattr(seat, key) for key in of_seat] for seat in table.seats],
        position.game.to_plant,
    )


def check_saved(moment, table, path):
    path.write_text(position_text(moment.game, moment.notation, table.source, table.settings))
    assert state_of(load_position(path)) == state_of(position_of(moment.game, moment.notation))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "settings"), [("cognac", ()), (FRONTIER, ("game.equal_turns=true",))]
)
def test_the_steps_of_a_game_load_again(rules, settings, tmp_path):
    job, seen, steps = job_of(rules, settings), set(), []
    for moment in moments(OneGame(job, 1)):
        game, table = moment.game, moment.game.table
        steps += [moment.step] * moment.is_new
        kind = game.step, table.phase, table.ending, table.last_turn > 0, table.closing
        kind += (moment.is_decision and table.decision,)
        at_rest = not (game.step == Step.OVER or game.window.payer or game.window.namer)
        if at_rest and kind not in seen:
            seen.add(kind)
            check_saved(moment, job.table_rules, tmp_path / "saved.toml")
    assert steps == list(range(len(steps)))
    assert moment.events == Stepper(job).record(1, with_tables=False).events


def test_a_saved_step_plays_on_as_its_game_does(tmp_path):
    job, seen = job_of(), set()
    rollouts = Rollouts(job.table_rules, [load_strategy("basic")])
    for moment in moments(OneGame(job, 2)):
        game, table = moment.game, moment.game.table
        kind = game.step, table.phase, table.ending, table.exhausted > 0
        if not moment.is_new or game.step == Step.OVER or kind in seen:
            continue
        seen.add(kind)
        (tmp_path / "saved.toml").write_text(position_text(game, moment.notation, "cognac"))
        resumed = game_of(load_position(tmp_path / "saved.toml"))
        game = copy_of(game)
        if table.ending < Ending.LAST_CALL:  # a position does not say who has passed
            wake(game, all_seats(table))
            open_window(game)
        one, other = (
            rollouts.outcomes(each, table.active, [lambda _: None], 1, range(3))[0]
            for each in (game, resumed)
        )
        assert (one.rows == other.rows).all(), kind
    assert {step for step, *_ in seen} >= {Step.PEEK, Step.TRADE, Step.PLACE_BEAN, Step.SCORE}


def test_replay_saves_a_step_with_its_house_rules(highbohn):
    Path("house.toml").write_text("third_field.price = 1")
    table = "--rules", "house.toml", "--set", "game.equal_turns=true", "--seed", 1
    saved = highbohn("replay", *table, "--turn", 9, "--save", "cases/nine.toml", "--json").json
    assert (saved["position"]["rules"], saved["position"]["turn"]) == ("../house.toml", 9)
    rules = load_position(Path("cases/nine.toml")).table.rules
    assert (rules.third_field_price, rules.equal_turns) == (1, True)
    assert load_position(Path("cases/nine.toml")).gaps == []
    shown = highbohn("replay", *table, "--step", saved["step"]).out
    assert shown == Path("cases/nine.toml").read_text().replace("../house", "house")
    for words, cause in {
        ("--step", 3, "--save", "house.toml"): "Error: --save house.toml: that file exists",
        ("--step", 9999): "is over at step",
        ("--turn", 999): "so no turn 999",
        ("--save", "a.toml"): "add --step N",
    }.items():
        assert cause in highbohn("replay", *table, *words).err


def test_what_is_under_way_plays_on():
    seats = seat("3 Bank", hand="red soy blue"), seat(thalers={"soy": 1})
    ordered = after("1 order blue, soy; next", *seats, phase=4, drawn=2)
    assert (ordered["seats"][0]["hand"], ordered["active"]) == (["red", "blue", "soy"], 2)
    assert after("next; 1 plant first", *seats, phase=0)["planted"] == 1
    assert "one chance" in refusal("2 buy 1 Farm", *seats, last_round=[3])
    assert "one chance" in refusal("2 buy 1 Farm", *seats, closing=["Farm"], last_chance=[3])
    assert "once a turn" in refusal("1 bury", seat("2 Bank"), banks_done=["bury"])
    assert not after("2 buy 1 Farm; next", *seats, last_call=[2])["over"]
    assert after("next; next", *seats, last_call=[2])["over"]
