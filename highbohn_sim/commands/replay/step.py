"""`--step`, `--turn` and `--save`: one moment of the game as a position file."""

import os
from pathlib import Path

from highbohn_sim.commands.replay.options import Options
from highbohn_sim.commands.shared.answer import Answer
from highbohn_sim.engine.player import Signal
from highbohn_sim.errors import InputError
from highbohn_sim.files import parse_toml
from highbohn_sim.files.atomic import write_atomically
from highbohn_sim.files.shell import shell_command
from highbohn_sim.replay.saving import first_step_of, step_text
from highbohn_sim.runner.job import Job
from highbohn_sim.version import FORMAT


def wants_a_step(options: Options) -> bool:
    named = [each for each in (options.step, options.turn) if each is not None]
    if named[1:]:
        raise InputError("--step and --turn each name a moment, so leave one out.")
    if options.save is not None and not named:
        raise InputError("--save needs the moment to save: add --step N or --turn T.")
    if named and options.html is not None:
        raise InputError("A page holds every step, and FILE.html#step=N opens it at one.")
    if options.save is not None and Path(options.save).suffix.lower() != ".toml":
        raise InputError(f"--save {options.save}: the file's name must end in .toml.")
    return bool(named)


def one_step(options: Options, job: Job, number: int, rules: str, signal: Signal) -> Answer:
    step = first_step_of(job, number, options.turn, signal) if options.turn else options.step or 0
    path = Path(os.path.expanduser(options.save)) if options.save else None  # noqa: PTH111
    text = step_text(job, number, step, rules, path.parent if path else Path(), signal)
    data = {"format": FORMAT, "seed": job.seed, "step": step, "position": parse_toml(text, "")}
    if path is None:
        return Answer(data | {"saved": None}, text.splitlines())
    _write(path, text.encode())
    lines = f"Step {step} is saved. To look at it:", f"  {shell_command('position', str(path))}"
    return Answer(data | {"saved": str(path)}, lines)


def _write(path: Path, content: bytes) -> None:
    try:
        is_taken = os.path.lexists(path) and path.read_bytes() != content
        if not is_taken:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, content)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"--save {path}: cannot write that file: {cause}.") from error
    if is_taken:
        raise InputError(f"--save {path}: that file exists. Choose another name, or delete it.")
