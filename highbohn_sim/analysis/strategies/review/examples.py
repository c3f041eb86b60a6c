"""Examples of a habit: moments of real games at which rollouts confirm that it was a mistake."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from highbohn_sim.analysis.base import Examples
from highbohn_sim.analysis.sections.claims import known
from highbohn_sim.analysis.strategies.habits import Habit
from highbohn_sim.analysis.strategies.review import Example
from highbohn_sim.analysis.strategies.review.report import example_in_words, replay_at
from highbohn_sim.analysis.strategies.second_opinion import (
    SecondOpinion,
    consult_judge,
    seat_judge,
    try_harvest,
    try_terms,
)
from highbohn_sim.compiled import bit, copy
from highbohn_sim.errors import StrategyError
from highbohn_sim.files.names import shell_command
from highbohn_sim.files.paths import expand
from highbohn_sim.files.text import write_atomically
from highbohn_sim.game.engine.game import Deal, Game
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.positions.files import position_text
from highbohn_sim.game.positions.notation import Notation, Pick
from highbohn_sim.game.positions.position import Guesses, Position, copy_of
from highbohn_sim.game.rules import RULE_SETS
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.runs.folder import EXAMPLES_FOLDER
from highbohn_sim.simulation.batch import set_up
from highbohn_sim.simulation.budgets import example_rollouts
from highbohn_sim.simulation.deals import Setup, Work, seat_players
from highbohn_sim.simulation.duels import contenders_seat
from highbohn_sim.simulation.job import Job
from highbohn_sim.simulation.rollouts import Rollouts, is_proposed
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.table.mistakes import Choice, Mistake, Suspect, find_mistakes, usual_rollouts
from highbohn_sim.table.options import deal_in_words
from highbohn_sim.table.page import MarkedMistake
from highbohn_sim.table.steps import OneGame, moments

MOST_EXAMPLES, MOST_TRIED = 2, 4  # of one habit
GAMES_A_SUSPECT, FEWEST_SUSPECTS, MOST_SUSPECTS = 50, 6, 24
# In the middle of a purchase, the table is no position that a file could hold.
NO_POSITION = Habit.WRONG_THALER, Habit.WRONG_TYPE
# What `position --advise` calls each decision that it can weigh, apart from trades.
ABOUT = {
    Decision.BUY: "buying",
    Decision.HARVEST: "harvesting",
    Decision.PLANT_MORE: "planting",
    Decision.NEXT_BEAN: "planting",
    Decision.MAKE_ROOM: "planting",
    Decision.PLACE: "planting",
}


class ExampleFinder:
    """Finds a habit's examples, and gives each a page and a position file."""

    def __init__(self, duel: Job, games: int, pages: Examples) -> None:
        """`duel` seats the strategy first, and `games` is the size of the review."""
        self._duel, self._pages, source = duel, pages, duel.table_rules.source
        self._suspects = min(max(games // GAMES_A_SUSPECT, FEWEST_SUSPECTS), MOST_SUSPECTS)
        self._rollouts = example_rollouts(games, [duel.entrants[each] for each in duel.pool])
        self.usual_rollouts = usual_rollouts(self._suspects, self._rollouts)
        # A resumed run is in its first working folder only while it reads its input.
        self._rules = source if source in RULE_SETS else str(expand(source).resolve())
        self.folder: Path | None = None  # the run's

    def find(self, runner: Runner, job: Job, habit: Habit, games: Iterable[int]) -> list[Example]:
        """In these games of a job that watches the habit."""
        if habit in NO_POSITION or runner.stopped:
            return []
        signal, strategy, rival = Signal(), job.entrants[0], job.entrants[job.pool[-1]]

        def on_played(rollouts: int) -> None:
            runner.progress.add(rollouts)
            signal.stop = runner.stopped

        # The strategy itself plays on after either move, so the two differ in that move alone.
        rollouts = Rollouts(job.table_rules, [rival], strategy, 1, signal, on_played)
        games = itertools.takewhile(lambda _: not runner.stopped, games)
        every = (each for number in games for each in suspects_of(habit, job, number))
        suspects = itertools.islice(every, self._suspects)
        found = find_mistakes(suspects, rollouts, job.seed, self._rollouts, MOST_TRIED)
        try:
            return [self._show(each, habit) for each in itertools.islice(found, MOST_EXAMPLES)]
        except StrategyError:  # a hook may count on notes from before the rollout began
            return []

    def _show(self, mistake: Mistake, habit: Habit) -> Example:
        suspect, seat = mistake.suspect, mistake.suspect.seat + 1
        deal = (suspect.number - 1) // self._duel.rotations + 1
        name = f"{habit.name.lower()}-deal-{deal}-step-{suspect.step}.toml"
        example: Example = {
            "position": f"{EXAMPLES_FOLDER}/{name}",
            "command": self._pages.add(self._duel, suspect.number),
            "step": suspect.step,
            "turn": suspect.game.table.turn,
            "seat": seat,
            "made": suspect.made.words,
            "better": suspect.better.words,
            "cost": mistake.cost,
            "playouts": mistake.rollouts,
        }
        words = example_in_words(example, f"seat {seat}")
        kind = Decision(suspect.made.game.table.decision).name.lower()
        advice = f"{replay_at(example)} --advise --seat {seat}"
        marked = MarkedMistake(suspect.step, seat, words, kind, mistake.cost, advice)
        self._pages.add(self._duel, suspect.number, [marked])
        # A resumed run finds the same moment again, and the user may have edited its file.
        if self.folder and not (path := self.folder / example["position"]).exists():
            self._write(path, suspect, words, replay_at(example))
        return example

    def _write(self, path: Path, suspect: Suspect, heading: str, replay: str) -> None:
        rules, commands = self._duel.table_rules, [replay]
        notation = Notation(rules.rule_set)
        if flags := advice_flags(suspect, notation.names):
            commands.append(shell_command("position", path.name, "--advise", *flags))
        text = position_text(
            suspect.game, notation, self._rules, rules.settings, heading, path.parent, commands
        )
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text.encode())


def suspects_of(habit: Habit, job: Job, number: int) -> Iterator[Suspect]:
    """The first moment of each turn at which the habit shows in the job's game of this number.

    The judge looks at copies, so that the game stays that of the replay.
    """
    setup, work, opinion, last_turn = set_up(job, Signal()), Work(), SecondOpinion(), 0
    seat_players(setup, work, number - 1)
    game, opinion.seat, opinion.watched = work.game, contenders_seat(work), bit(habit)
    for place, moment in enumerate(moments(OneGame(job, number), setup.signal)):
        if not place:
            seat_judge(setup, moment.game, opinion)
        if not moment.is_decision:
            continue
        copy(game, moment.game)
        game.recording = game.pause_at_turns = False
        if consult_judge(setup, work, game, opinion) == habit and game.table.turn != last_turn:
            last_turn, position = game.table.turn, Position(copy_of(moment.game), moment.notation)
            made, better = _choices(setup, work, opinion, habit, moment.notation.names)
            # Each of two deals is weighed in the knowledge that the other was to be had.
            offered = _offered(opinion.seat, position.game, [made.game, better.game])
            rig = Guesses(position, position.table.seats[opinion.seat], offered) or None
            # Only a better pass must last, or the strategy would undo it at once.
            made = replace(made, holds=False)
            yield Suspect(number, moment.step, opinion.seat, position.game, made, better, rig)


def _choices(
    setup: Setup, work: Work, opinion: SecondOpinion, habit: Habit, names: Names
) -> tuple[Choice, Choice]:
    """The one that was made in `work.game`, and the judge's."""
    game = work.game
    if game.table.decision == Decision.QUOTE:
        own, judges = (_proposal(setup, work, opinion, is_judges) for is_judges in (False, True))
        made = Choice.of(known(own or judges), bool(own), names)
        return made, Choice.of(known(judges or own), bool(judges), names)
    made, better = Choice.of(game, game.answer, names), Choice.of(game, opinion.better, names)
    if habit == Habit.NO_HARVEST_TO_BUY:
        try_harvest(setup, work, game, opinion)
        purchase = Choice.of(work.copy, work.copy.answer, names)
        better = replace(purchase, words=f"{better.words} and {purchase.words}")
    return made, better


def _proposal(setup: Setup, work: Work, opinion: SecondOpinion, is_judges: bool) -> Game | None:
    """The game in which the deal that these terms lead to lacks only the player's consent."""
    try_terms(setup, work, work.game, opinion, is_judges, deal := Deal())
    game = copy_of(work.copy)
    game.table.decider, game.talks.to_accept = opinion.seat, bit(opinion.seat)
    return None if deal.partner == NONE else game


def _offered(seat: int, game: Game, proposals: list[Game]) -> dict[int, list[Pick]]:
    """By rival: the hand cards that lie open because they are in either proposal."""
    picks: dict[int, list[Pick]] = {}
    for rival in set(range(game.table.players)) - {seat}:
        hand = game.players[rival].hand
        for place in range(hand.size):
            if any(is_proposed(each, rival, place) for each in proposals):
                picks.setdefault(rival, []).append(Pick(hand.cards[place], "hand", place))
    return picks


def advice_flags(suspect: Suspect, names: Names) -> list[str]:
    """Those with which `position --advise` weighs the same decision. It cannot weigh the Banks."""
    seat, decision = ["--seat", str(suspect.seat + 1)], Decision(suspect.made.game.table.decision)
    if decision != Decision.ACCEPT:
        return [*seat, "--about", ABOUT[decision]] if decision in ABOUT else []
    deals = [move.game for move in (suspect.made, suspect.better) if move.answer]
    offers = (deal_in_words(game.players[suspect.seat].offer, names) for game in deals)
    return [*seat, *(word for offer in offers for word in ("--trade", offer))]
