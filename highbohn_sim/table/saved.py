"""A game that a person plays, as its folder keeps it: who sits where, and each of their moves."""

import contextlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from highbohn_sim.adapt.adapting import with_adapted_players
from highbohn_sim.command.options import PlayOptions, Strategies
from highbohn_sim.errors import InputError
from highbohn_sim.files import Model, validate
from highbohn_sim.files.names import shell_command
from highbohn_sim.files.paths import expand, shareable
from highbohn_sim.files.text import read_json, write_atomically
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.loading.loader import load_built_in, sure_name
from highbohn_sim.runs.folder import REPORTS
from highbohn_sim.runs.inputs import Inputs, read_again
from highbohn_sim.simulation.games import table_job
from highbohn_sim.simulation.job import Job, digest
from highbohn_sim.simulation.progress import OnProgress
from highbohn_sim.table.person import IllegalMoveError, Move, Person
from highbohn_sim.table.steps import OneGame, moments

FILE = "play.json"
YOU, STAND_IN = "you", "balanced"  # whose quote says which offers are worth making to a person


class Seating(PlayOptions):
    strategies: Strategies = []
    seat: int = 1


class Saved(Model):
    format: Annotated[int, Field(le=1)] = 1
    seating: Seating
    origins: dict[str, str]
    moves: list[Move] = []
    undos: int = 0
    events: str = ""  # a digest, by which another version can tell that it would play otherwise


@dataclass(frozen=True)
class SavedGame:
    folder: Path
    saved: Saved
    job: Job

    @staticmethod
    def find(name: str) -> Path | None:
        path = expand(name)
        places = path.parent if path.name == FILE else path, REPORTS / path
        return next((place for place in places if (place / FILE).is_file()), None)

    @staticmethod
    def read(folder: Path, on_progress: OnProgress) -> "SavedGame":
        saved = validate(Saved, read_json(folder / FILE), str(folder / FILE))
        record = {"run": {"origins": saved.origins}}
        job = read_again(folder, record, lambda inputs: seated(saved.seating, inputs))
        found = SavedGame(folder, saved, with_adapted_players(job, on_progress))
        with contextlib.suppress(IllegalMoveError):
            *_, last = moments(found.game())
            if saved.events == digest(last.events):
                return found
        raise InputError(
            f"{folder}: its rules, a strategy or the program changed after this game began, so "
            "it would not be the same game. Undo the change."
        )

    def game(self) -> OneGame:
        names = Names.of(self.job.table_rules.rule_set)
        person = Person(self.saved.seating.seat - 1, self.saved.moves, names)
        command = shell_command("replay", shareable(self.folder.absolute(), Path.cwd()))
        return OneGame(self.job, 1, person, command)

    def written(self, **changes: Any) -> "SavedGame":
        saved = self.saved.model_copy(update=changes)
        write_atomically(self.folder / FILE, saved.model_dump_json(exclude_none=True).encode())
        return replace(self, saved=saved)


def seated(seating: Seating, inputs: Inputs) -> Job:
    table_rules, others = inputs.table_rules(seating), seating.players - 1
    rivals = inputs.strategies(seating.strategies or [sure_name("expert")])
    if len(rivals) > others:
        raise InputError(f"{len(rivals)} strategies are named for the {others} other seats.")
    if not 1 <= seating.seat <= seating.players:
        raise InputError(f"--seat: there is no seat {seating.seat} among {seating.players}.")
    rivals += rivals[-1:] * (others - len(rivals))
    rivals.insert(seating.seat - 1, replace(load_built_in(STAND_IN), name=YOU))
    return replace(table_job(table_rules, seating.seed, rivals), in_order=True, guarded=True)
