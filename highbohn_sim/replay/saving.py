"""One step of a game as the text of a position file."""

from pathlib import Path

from highbohn_sim.engine.game import Step
from highbohn_sim.engine.player import Signal
from highbohn_sim.errors import InputError
from highbohn_sim.positions.writing import position_text
from highbohn_sim.replay.moments import moments
from highbohn_sim.runner.job import Job


def first_step_of(job: Job, number: int, turn: int, signal: Signal) -> int:
    for moment in moments(job, number, signal):
        if moment.game.table.turn == turn:
            return moment.step
    raise InputError(f"--turn: this game has {moment.game.table.turn} turns, so no turn {turn:,}.")


def step_text(job: Job, number: int, step: int, rules: str, folder: Path, signal: Signal) -> str:
    """`rules` names the job's rules from the working folder, and the file will lie in `folder`."""
    for moment in moments(job, number, signal):
        if moment.step == step and moment.game.step != Step.OVER:
            game = f"{'deal' if job.in_order else 'game'} {number}"
            heading = f"Step {step} of {game}, with seed {job.seed}."
            settings = job.table_rules.settings
            return position_text(moment.game, moment.notation, rules, settings, heading, folder)
    raise InputError(f"--step: this game is over at step {moment.step}, so give an earlier one.")
