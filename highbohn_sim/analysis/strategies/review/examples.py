"""Examples of a habit: moments of real games at which rollouts confirm that it was a mistake."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from highbohn_sim.analysis.examples import Examples
from highbohn_sim.analysis.strategies.mistakes import Habit
from highbohn_sim.analysis.strategies.review import Example
from highbohn_sim.analysis.strategies.review.experiment import WATCHED, Budget, Mending, ReviewTally
from highbohn_sim.analysis.strategies.review.report import example_in_words, replay_at
from highbohn_sim.analysis.strategies.second_opinion import (
    Sitting,
    look_over,
    sit_by,
    try_harvest,
    try_terms,
)
from highbohn_sim.compiled import bit, copy
from highbohn_sim.errors import StrategyError
from highbohn_sim.files.names import shell_command
from highbohn_sim.files.text import write_atomically
from highbohn_sim.game.engine.copies import is_proposed
from highbohn_sim.game.engine.game import Deal, Game
from highbohn_sim.game.engine.player import Offer, Signal
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.events.questions import lot_in_words, move_in_words
from highbohn_sim.game.positions.guesses import Guesses
from highbohn_sim.game.positions.notation import Notation, Pick
from highbohn_sim.game.positions.position import Position, copy_of
from highbohn_sim.game.positions.writing import position_text
from highbohn_sim.game.rules import RULE_SETS
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.runs.folder import EXAMPLES_FOLDER
from highbohn_sim.simulation.batch import play_batch, prepare
from highbohn_sim.simulation.deals import Work, seat_players
from highbohn_sim.simulation.job import Job, fresh_seed
from highbohn_sim.simulation.racing import Mistake, confirm_gain
from highbohn_sim.simulation.rollouts import Judge, Outcomes
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.table.page import MarkedMistake
from highbohn_sim.table.steps import moments


@dataclass(frozen=True)
class Move:
    game: Game  # in which the player is being asked
    answer: int
    words: str


@dataclass(frozen=True)
class Suspect:
    number: int  # of the game, from 1
    step: int
    seat: int
    game: Game  # as it stood
    made: Move
    better: Move

    @property
    def offered(self) -> dict[int, list[Pick]]:
        """By rival: the hand cards that lie open because they are in either move's deal."""
        picks: dict[int, list[Pick]] = {}
        for rival in set(range(self.game.table.players)) - {self.seat}:
            hand = self.game.players[rival].hand
            for place in range(hand.size):
                if any(is_proposed(move.game, rival, place) for move in (self.made, self.better)):
                    picks.setdefault(rival, []).append(Pick(hand.cards[place], "hand", place))
        return picks


class Lookout:
    """For a job that watches one habit."""

    def __init__(self, job: Job, habit: Habit, signal: Signal) -> None:
        assert job.options[WATCHED] == bit(habit)
        self._job, self._habit, self._signal = job, habit, signal
        self._setup, self._names = prepare(job, signal)[0], Names.of(job.table_rules.rule_set)
        self._work, self._sitting = Work(), Sitting()

    def suspects(self, games: int) -> Iterator[Suspect]:
        """From one game of each deal, since the others would repeat much of it."""
        rotations = self._job.rotations
        for deal in range(games):
            if self._signal.stop:
                return
            index = deal * rotations
            played = play_batch(self._job, index, index + 1, self._signal)
            if played.totals.read(ReviewTally).turns[self._habit].x:
                yield from self._in_game(index + 1)

    def _in_game(self, number: int) -> Iterator[Suspect]:
        """The first of each turn. The judge looks at copies, so the game is the replay's."""
        setup, work, sitting, game = self._setup, self._work, self._sitting, self._work.game
        seat_players(setup, work, number - 1)
        sitting.seat, sitting.watched = list(work.seating).index(0), bit(self._habit)
        is_seated, last_turn = False, 0
        for moment in moments(self._job, number, self._signal):
            if not is_seated:
                sit_by(setup, moment.game, sitting)
                is_seated = True
            if moment.is_decision:
                copy(game, moment.game)
                game.recording = game.pause_at_turns = False
                shows = look_over(setup, work, game, sitting) == self._habit
                if shows and game.table.turn != last_turn:
                    last_turn, real = game.table.turn, copy_of(moment.game)
                    yield Suspect(number, moment.step, sitting.seat, real, *self._moves())

    def _moves(self) -> tuple[Move, Move]:
        """The one that was made, and the judge's."""
        work, game, better = self._work, self._work.game, self._sitting.better
        if game.table.decision == Decision.QUOTE:
            own, judges = self._deal(is_judges=False), self._deal(is_judges=True)
            proposed = own or judges
            assert proposed
            return self._move(own or proposed, bool(own)), self._move(
                judges or proposed, bool(judges)
            )
        made, other = self._move(copy_of(game), game.answer), self._move(copy_of(game), better)
        if self._habit == Habit.NO_HARVEST_TO_BUY:
            try_harvest(self._setup, work, game, self._sitting)
            purchase = self._move(copy_of(work.copy), work.copy.answer)
            return made, Move(purchase.game, purchase.answer, f"{other.words} and {purchase.words}")
        return made, other

    def _deal(self, is_judges: bool) -> Game | None:
        """The game in which that deal lacks only the player's consent."""
        work, deal, seat = self._work, Deal(), self._sitting.seat
        try_terms(self._setup, work, work.game, self._sitting, is_judges, deal)
        if deal.partner == NONE:
            return None
        game = copy_of(work.copy)
        game.table.decider, game.talks.to_accept = seat, bit(seat)
        return game

    def _move(self, game: Game, answer: int) -> Move:
        return Move(game, int(answer), move_in_words(game, self._names, answer))


MOST_EXAMPLES, MOST_TRIED = 2, 4  # of one habit
SCREENING = 8  # a first look takes this many times fewer playouts
# In the middle of a purchase, the table is no position that a file could hold.
NO_POSITION = Habit.WRONG_THALER, Habit.WRONG_TYPE


@dataclass(frozen=True)
class Confirmed:
    suspect: Suspect
    mistake: Mistake


class ExampleHunt:
    """The strategy itself plays on after either move, so the two differ in that move alone."""

    def __init__(self, mending: Mending, budget: Budget, runner: Runner) -> None:
        self._mending, self._budget, self._runner = mending, budget, runner
        duel, self._signal = mending.duel, Signal()
        rules, rivals = prepare(duel, self._signal)[0].rules, duel.entrants[duel.pool[-1]]
        self._notation = Notation(duel.table_rules.rule_set)
        self._players = Judge(mending.strategy, duel.table_rules.rule_set, rules, rivals)

    @property
    def most_playouts(self) -> int:
        """For one habit."""
        budget = self._budget
        return 2 * (budget.suspects * (budget.playouts // SCREENING) + MOST_TRIED * budget.playouts)

    def examples_of(self, habit: Habit) -> list[Confirmed]:
        if habit in NO_POSITION:
            return []
        try:
            return list(itertools.islice(self._confirmed(habit), MOST_EXAMPLES))
        except StrategyError:  # a hook may count on notes from before the playout began
            return []

    def _confirmed(self, habit: Habit) -> Iterator[Confirmed]:
        budget, lookout = self._budget, Lookout(self._mending.job(bit(habit)), habit, self._signal)
        screening, screened = range(budget.playouts // SCREENING), []
        for suspect in itertools.islice(lookout.suspects(budget.games), budget.suspects):
            if self._runner.stopped:
                return
            screened.append((self._gains(suspect, "screening", screening).margins.mean(), suspect))
        for _, suspect in sorted(screened, key=lambda each: -each[0])[:MOST_TRIED]:
            gains = partial(self._gains, suspect, "confirming")
            if not self._runner.stopped and (mistake := confirm_gain(gains, budget.playouts)):
                yield Confirmed(suspect, mistake)

    def _gains(self, suspect: Suspect, purpose: str, deals: range) -> Outcomes:
        seed = fresh_seed(self._mending.duel.seed, purpose, suspect.number, suspect.step)
        # Each of two deals is weighed in the knowledge that the other was to be had.
        position = Position(suspect.game, self._notation)
        rig = Guesses(position, position.table.seats[suspect.seat], suspect.offered) or None

        def after(move: Move, hold: bool) -> Outcomes:
            answering = self._players.answering(move.answer, hold)
            return self._players.play_out(move.game, suspect.seat, [answering], seed, deals, rig)[0]

        self._runner.note_played(2 * len(deals))
        # If passing is the better move, it must last, or the strategy would undo it at once.
        return after(suspect.better, hold=True) - after(suspect.made, hold=False)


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
        self._pages.add(self._job, suspect.number, [MarkedMistake(suspect.step, seat, words)])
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
