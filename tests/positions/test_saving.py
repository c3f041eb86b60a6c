"""Every step of a game can be written as a position, which loads to the same table."""

from pathlib import Path

import pytest

from highbohn_sim.engine.game import Step
from highbohn_sim.loading.loader import load_strategy
from highbohn_sim.positions.loading import load_position
from highbohn_sim.positions.resuming import position_of
from highbohn_sim.positions.writing import position_text, position_view
from highbohn_sim.replay.moments import moments
from highbohn_sim.replay.recorder import Recorder
from highbohn_sim.rules import load_rules
from highbohn_sim.runner.job import TableRules, table_job

FRONTIER = str(Path(__file__).parents[2] / "configs" / "rules" / "frontier.toml")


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
        position_view(position) | {"set": None},
        [getattr(table, key) for key in plain],
        [list(getattr(table, key)) for key in rows],
        [[getattr(seat, key) for key in of_seat] for seat in table.seats],
        position.game.to_plant,
    )


def check_saved(moment, table, path):
    path.write_text(position_text(moment.game, moment.notation, table.source, table.settings))
    assert state_of(load_position(path)) == state_of(position_of(moment.game, moment.notation))


@pytest.mark.parametrize(
    ("rules", "settings"), [("cognac", ()), (FRONTIER, ("game.equal_turns=true",))]
)
def test_the_steps_of_a_game_load_again(rules, settings, tmp_path):
    job, seen, steps = job_of(rules, settings), set(), []
    for moment in moments(job, 1):
        game, table = moment.game, moment.game.table
        steps += [moment.step] * moment.is_new
        kind = game.step, table.phase, table.ending, table.last_turn > 0, table.closing
        kind += (moment.is_decision and table.decision,)
        at_rest = not (game.step == Step.OVER or game.window.payer or game.window.namer)
        if at_rest and kind not in seen:
            seen.add(kind)
            check_saved(moment, job.table_rules, tmp_path / "saved.toml")
    assert steps == list(range(len(steps)))
    assert moment.events == Recorder(job).record(1, with_tables=False).events
