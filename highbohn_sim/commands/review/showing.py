"""A confirmed example as a position file, a place in a replay and a mark on that game's page."""

from pathlib import Path

from highbohn_sim.commands.review.examples import Confirmed
from highbohn_sim.commands.review.result import Example
from highbohn_sim.commands.review.words import example_in_words, replay_at
from highbohn_sim.commands.shared.examples import Examples
from highbohn_sim.engine.game import Game
from highbohn_sim.files.atomic import write_atomically
from highbohn_sim.positions.notation import Notation
from highbohn_sim.positions.writing import position_text
from highbohn_sim.replay.page import Mistake
from highbohn_sim.rules import RULE_SETS
from highbohn_sim.runner.job import Job

FOLDER = "examples"


class Showing:
    def __init__(self, job: Job, pages: Examples) -> None:
        """`job` plays the examples' games."""
        self._job, self._pages, source = job, pages, job.table_rules.source
        # A resumed run is in its first working folder only while it reads its input.
        self._rules = source if source in RULE_SETS else str(Path(source).expanduser().resolve())
        self.folder: Path | None = None  # the run's

    def show(self, found: Confirmed, habit: str) -> Example:
        suspect = found.suspect
        deal, seat = (suspect.number - 1) // self._job.rotations + 1, suspect.seat + 1
        example: Example = {
            "position": f"{FOLDER}/{habit}-deal-{deal}-step-{suspect.step}.toml",
            "command": self._pages.add(self._job, suspect.number),
            "step": suspect.step,
            "turn": suspect.game.table.turn,
            "seat": seat,
            "made": suspect.made.words,
            "better": suspect.better.words,
            "cost": found.mistake.thalers,
            "playouts": found.mistake.playouts,
        }
        words = example_in_words(example, f"seat {seat}")
        self._pages.add(self._job, suspect.number, [Mistake(suspect.step, seat, words)])
        if self.folder:
            heading = f"{words}\n{replay_at(example)}"
            self._write(self.folder / example["position"], suspect.game, heading)
        return example

    def _write(self, path: Path, game: Game, heading: str) -> None:
        """A resumed run finds the same moment again, and the user may have edited its file."""
        if not path.exists():
            rules = self._job.table_rules
            path.parent.mkdir(parents=True, exist_ok=True)
            notation = Notation(rules.rule_set)
            text = position_text(game, notation, self._rules, rules.settings, heading, path.parent)
            write_atomically(path, text.encode())
