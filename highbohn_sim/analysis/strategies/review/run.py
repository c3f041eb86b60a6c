"""Where a strategy loses its thalers: by kind of decision, and then habit by habit.

The experiment plays the same deals again, with the judge choosing wherever some habits show.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from highbohn_sim.analysis.base import Analysis, seat_opponents
from highbohn_sim.analysis.sections.claims import ranked
from highbohn_sim.analysis.strategies.habits import HABITS_OF, Habit, hook_of
from highbohn_sim.analysis.strategies.review import (
    CostlyHabit,
    Figures,
    Gain,
    HandOver,
    Options,
    QuoteChange,
    QuoteFigure,
)
from highbohn_sim.analysis.strategies.review.examples import ExampleFinder
from highbohn_sim.analysis.strategies.review.quotes import (
    QUOTES,
    QuoteTally,
    best_changes,
    side_by_side,
)
from highbohn_sim.analysis.strategies.second_opinion import (
    JUDGE,
    SecondOpinion,
    consult_judge,
    seat_judge,
    takes_notes,
)
from highbohn_sim.compiled import (
    Record,
    Row,
    bit,
    bits,
    has,
    rarely,
    row,
    scratch,
    wipe,
)
from highbohn_sim.errors import StrategyError
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.tables import MAX_CARDS
from highbohn_sim.players.loading.loader import sure_name
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.batch import play_batch
from highbohn_sim.simulation.budgets import TABLE_GAMES, review_games
from highbohn_sim.simulation.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.duels import DuelTally, contenders_seat, duel_job
from highbohn_sim.simulation.job import Job, Loop, fresh_seed
from highbohn_sim.simulation.outcomes import (
    Outcome,
    OutcomeSums,
    count_difference,
    note_outcome,
    share_change,
)
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sequential import Heat, race
from highbohn_sim.simulation.sums import Sum, add
from highbohn_sim.stats.estimates import (
    ALPHA,
    Estimate,
    amount,
    mean,
    ratio,
    simultaneous,
    variance_of_mean,
)

# The job's options after those of a second opinion: the habits to count, and the sets to hand over.
WATCHED, HANDED_OVER = 2, 3
MAX_SETS = 12
HABITS = len(Habit)
ABOUT_A_CARD = bit(Habit.NO_BUILDING) | bit(Habit.BUYS_TOO_SOON) | bit(Habit.WRONG_BUILDING)

QUOTING = 40  # times fewer games show the mean quotes
SLOW_TRADING = 6  # trading is most of a learned judge's time, so its habits get fewer games
MOST_OF_A_KIND = 3  # habits that are measured
CARDS_NAMED = 3


class ReviewTally(Record):
    gains: Row[OutcomeSums] = row(MAX_SETS)
    turns: Row[Sum] = row(HABITS)  # by habit: the turns of a game in which it shows
    cards: Row[Row[Sum]] = row(3, MAX_CARDS)  # for each habit ABOUT_A_CARD: the games, by card


class Measured(NamedTuple):
    """What came of handing one set of habits over."""

    gain: OutcomeSums
    tally: ReviewTally


class Review(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.table_rules, players = inputs.table_rules(options), options.players
        self._strategy = inputs.strategy(options.strategy, self.table_rules)
        self._judge = inputs.strategy(options.judge or sure_name("expert"), self.table_rules)
        self._opponents = seat_opponents(inputs, options.against, self.table_rules)
        self.recipes = [self._strategy, self._judge, *self._opponents]
        self.duel = duel_job(self.table_rules, options.seed, self.recipes[:2], self._opponents)
        table = [self._strategy, *self._opponents[: players - 1]]
        self.games = options.games or review_games(table, self._judge, takes_notes(self._judge))
        self._finder = ExampleFinder(self.duel, self.games, self.examples)
        self._failures: list[str] = []
        self.plays = TABLE_GAMES * self.games

    def use_folder(self, folder: Path, runner: Runner) -> None:
        self._finder.folder = folder

    def run(self, runner: Runner) -> Figures:
        # First each plays alone, so that a fault of its own stops the run and names its game.
        runner.progress.until(0.06)
        runner.progress.begin("Playing both", 2 * self.games)
        behind = self._gain(
            runner.play_one(self.duel, self.games).totals.read(DuelTally).difference
        )
        runner.progress.until(0.25)
        runner.progress.begin("Handing decisions over", self.games)
        handed = self.hand_over(runner, list(HABITS_OF.values()), self.games)
        decisions: list[HandOver] = [
            {"kind": kind, **self._gain(each.gain, simultaneous(len(handed)))}
            for kind, each in zip(HABITS_OF, handed, strict=True)
        ]
        with runner.progress.part(0.65):
            habits = self._measure_habits(runner)
        with runner.progress.part(0.85):
            quotes, changes = self._quotes(runner, decisions[0]["gain"])
        runner.progress.until(1)
        costly = [each for each in habits if each["cost"] and each["cost"].low > 0]
        runner.progress.begin("Confirming examples", len(costly) * self._finder.usual_rollouts)
        for each in costly:
            job = self.job(bit(habit := Habit[each["habit"].upper()]))
            each["examples"] = self._finder.find(runner, job, habit, self.games_with(job, habit))
        return {
            "games": max(each.gain.margin.n for each in handed) if runner.stopped else self.games,
            "strategy": self._strategy.name,
            "judge": self._judge.name,
            "against": [recipe.name for recipe in self._opponents],
            "decisions": ranked(decisions, lambda each: each["gain"]),
            "all_decisions": {
                "gain": behind["gain"] and -behind["gain"],
                "win_gain": behind["win_gain"] and -behind["win_gain"],
            },
            "habits": costly,
            "unconfirmed": [each for each in habits if each not in costly],
            "quotes": quotes,
            "quote_changes": changes,
            "failures": list(dict.fromkeys(self._failures)),
        }

    def _quotes(
        self, runner: Runner, loss: Estimate | None
    ) -> tuple[list[QuoteFigure], list[QuoteChange]]:
        """Changes are sought only if the strategy clearly loses in trading."""
        job = replace(self.duel, loop=QUOTES, options=(self.duel.options[JUDGE], True))
        try:
            tally = runner.play_one(job, self.games // QUOTING + 1).totals.read(QuoteTally)
            changes = (
                best_changes(runner, self.duel, tally, self.games) if loss and loss.low > 0 else ()
            )
            return side_by_side(tally), list(changes)
        except StrategyError as error:
            self._failures.append(str(error).splitlines()[0])
            return [], []

    def job(self, watched: int, sets: Sequence[int] = (), deals: str = "") -> Job:
        """Each name for the `deals` gives others. With none, they are the duel's."""
        options = self.duel.options[JUDGE], int(takes_notes(self._judge)), watched, *sets
        seed = fresh_seed(self.duel.seed, deals) if deals else self.duel.seed
        return replace(self.duel, loop=Loop(play_review, ReviewTally), seed=seed, options=options)

    def hand_over(
        self, runner: Runner, sets: Sequence[int], games: int, deals: str = ""
    ) -> list[Measured]:
        """Each set of habits by itself. On other deals than the duel's, they are counted too."""
        try:
            played = runner.play_one(self.job(sum(sets) if deals else 0, sets, deals), games)
        except StrategyError as error:  # a hook may rightly count on its own earlier answers
            if len(sets) > 1:
                return [x for one in sets for x in self.hand_over(runner, [one], games, deals)]
            self._failures.append(str(error).splitlines()[0])
            return [Measured(OutcomeSums(), ReviewTally())]
        tally = played.totals.read(ReviewTally)
        return [Measured(tally.gains[place], tally) for place in range(len(sets))]

    def _gain(self, effect: OutcomeSums, alpha: float = ALPHA) -> Gain:
        return {
            "gain": mean(effect.margin, self.table_rules.players - 1, alpha=alpha),
            "win_gain": share_change(effect.win, alpha),
        }

    def _measure_habits(self, runner: Runner) -> list[CostlyHabit]:
        """Those that looked costly, the costliest first. Their intervals hold all at once."""

        def play(field: list[int], heat: Heat) -> list[Measured]:
            return self.hand_over(runner, list(map(bit, field)), heat.games, heat.name)

        finalists, cards = [], Names.of(self.table_rules.rule_set).cards
        for number, (kind, habits) in enumerate(HABITS_OF.items(), 1):
            runner.progress.until(number / len(HABITS_OF))
            is_slow = kind == "trading" and self._judge.kind == "learned"
            games = math.ceil(self.games / (SLOW_TRADING if is_slow else 1) / 2)
            heats = Heat("finding", games), Heat("measuring", 3 * games, MOST_OF_A_KIND)
            runner.progress.begin(f"Habits in {kind}", sum(heat.games for heat in heats))
            finalists += [(kind, *each) for each in race(bits(habits), heats, play, _costliest)[-1]]
        rows: list[CostlyHabit] = [
            {
                "habit": Habit(habit).name.lower(),
                "kind": kind,
                "hook": hook_of(Habit(habit)),
                "text": Habit(habit).text,
                "cost": self._gain(gain, simultaneous(len(finalists)))["gain"],
                "turns": amount(tally.turns[habit], spread=1),
                "cards": _commonest_cards(tally, habit, cards) if has(ABOUT_A_CARD, habit) else [],
                "examples": [],
            }
            for kind, habit, (gain, tally) in finalists
            if gain.margin.n
        ]
        return ranked(rows, lambda each: each["cost"])

    def games_with(self, job: Job, habit: Habit) -> Iterator[int]:
        """The numbers of games in which it shows: one a deal, as the others would repeat much."""
        signal = Signal()
        for index in range(0, self.games * job.rotations, job.rotations):
            if play_batch(job, index, index + 1, signal).totals.read(ReviewTally).turns[habit].x:
                yield index + 1


def _commonest_cards(tally: ReviewTally, habit: int, names: dict[int, str]) -> list[str]:
    games = Counter({names[card]: tally.cards[habit - Habit.NO_BUILDING][card].x for card in names})
    return [name for name, count in games.most_common(CARDS_NAMED) if count]


def _costliest(found: list[tuple[int, Measured]]) -> list[int]:
    """The habits whose cost is more than half its standard error."""
    costs = {habit: ratio(each.gain.margin) or 0.0 for habit, each in found}
    costly = [h for h, each in found if costs[h] > variance_of_mean(each.gain.margin) ** 0.5 / 2]
    return sorted(costly, key=lambda habit: -costs[habit])


class _Shown(Record):
    """What one game has shown of each habit."""

    habits: int
    turns: Row[int] = row(HABITS)
    last_turn: Row[int] = row(HABITS)
    cards: Row[int] = row(HABITS, dtype=int)


def play_review(setup: Setup, work: Work, tally: ReviewTally) -> None:
    opinion, shown = scratch(SecondOpinion), scratch(_Shown)
    as_it_is, changed, watched = scratch(Outcome), scratch(Outcome), setup.options[WATCHED]
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        opinion.seat, opinion.watched, opinion.handed_over = contenders_seat(work), watched, 0
        _play(setup, work, opinion, shown, as_it_is)
        for habit in bits(watched):
            add(tally.turns[habit], work.sample, shown.turns[habit])
            for card in bits(shown.cards[habit]):
                add(tally.cards[habit - Habit.NO_BUILDING][card], work.sample, 1)
        unseen = watched & ~shown.habits
        for index in range(MAX_SETS):
            opinion.watched, opinion.handed_over = 0, setup.options[HANDED_OVER + index]
            if opinion.handed_over & ~unseen:
                _play(setup, work, opinion, shown, changed)
                count_difference(tally.gains[index], work.sample, changed, as_it_is)
            elif opinion.handed_over:  # with nothing to hand over, it would be the same game
                count_difference(tally.gains[index], work.sample, as_it_is, as_it_is)
        if setup.signal.stop:
            return


@rarely
def _play(
    setup: Setup, work: Work, opinion: SecondOpinion, shown: _Shown, outcome: Outcome
) -> None:
    game = work.game
    deal(setup, work)
    wipe(shown)
    if opinion.watched | opinion.handed_over:
        seat_judge(setup, game, opinion)
    while play_on(setup, work, game):
        habit = consult_judge(setup, work, game, opinion)
        if has(opinion.watched, habit):
            # A question may come often in a turn, but counts once.
            shown.turns[habit] += shown.last_turn[habit] != game.table.turn
            shown.habits, shown.last_turn[habit] = shown.habits | bit(habit), game.table.turn
            if has(ABOUT_A_CARD, habit):
                shown.cards[habit] |= bit(game.answer if game.answer >= 0 else opinion.better)
    work.playouts += 1
    note_outcome(outcome, game, opinion.seat)
