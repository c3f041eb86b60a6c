"""A confirmed example as a position file, a place in a replay and a mark on that game's page."""

from pathlib import Path

from highbohn_sim.commands.review.examples import Confirmed
from highbohn_sim.commands.review.result import Example
from highbohn_sim.commands.review.suspects import Suspect
from highbohn_sim.commands.review.words import example_in_words, replay_at
from highbohn_sim.commands.shared.examples import Examples
from highbohn_sim.engine.player import Offer
from highbohn_sim.engine.table import Decision
from highbohn_sim.files.atomic import write_atomically
from highbohn_sim.files.shell import shell_command
from highbohn_sim.positions.notation import Notation
from highbohn_sim.positions.writing import position_text
from highbohn_sim.replay.page import Mistake
from highbohn_sim.replay.wording import lot_in_words
from highbohn_sim.rules import RULE_SETS
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.folder import EXAMPLES_FOLDER
from highbohn_sim.runner.job import Job

# What `position --advise` calls each decision that it can weigh, apart from trades.
ABOUT = {
    Decision.BUY: "buying",
    Decision.HARVEST: "harvesting",
    Decision.PLANT_MORE: "planting",
    Decision.NEXT_BEAN: "planting",
    Decision.MAKE_ROOM: "planting",
    Decision.PLACE: "planting",
}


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
            "position": f"{EXAMPLES_FOLDER}/{habit}-deal-{deal}-step-{suspect.step}.toml",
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
            self._write(self.folder / example["position"], suspect, words, replay_at(example))
        return example

    def _write(self, path: Path, suspect: Suspect, heading: str, replay: str) -> None:
        """A resumed run finds the same moment again, and the user may have edited its file."""
        if not path.exists():
            rules = self._job.table_rules
            path.parent.mkdir(parents=True, exist_ok=True)
            notation = Notation(rules.rule_set)
            commands = [replay]
            if flags := advice_flags(suspect, notation.names):
                commands.append(shell_command("position", path.name, "--advise", *flags))
            text = position_text(
                suspect.game, notation, self._rules, rules.settings, heading, path.parent, commands
            )
            write_atomically(path, text.encode())


def advice_flags(suspect: Suspect, names: Names) -> list[str]:
    """Those with which `position --advise` weighs the same decision. It cannot weigh the Banks."""
    seat, decision = ["--seat", str(suspect.seat + 1)], Decision(suspect.made.game.table.decision)
    if decision != Decision.ACCEPT:
        return [*seat, "--about", ABOUT[decision]] if decision in ABOUT else []
    deals = [move.game for move in (suspect.made, suspect.better) if move.answer]
    offers = (_offer(game.players[suspect.seat].offer, names) for game in deals)
    return [*seat, *(word for offer in offers for word in ("--trade", offer))]


def _offer(offer: Offer, names: Names) -> str:
    lots = {"give": lot_in_words(offer.gives, names), "take": lot_in_words(offer.gets, names)}
    halves = (f"{verb} {', '.join(lot)}" for verb, lot in lots.items() if lot)
    return " ".join([str(offer.partner + 1), *halves])
