"""The experiment: the same deals again, with the judge choosing wherever some habits show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from highbohn_sim.analysis.strategies import review as result
from highbohn_sim.analysis.strategies.mistakes import HABITS_OF, Habit
from highbohn_sim.analysis.strategies.review import Gain
from highbohn_sim.analysis.strategies.review.report import WORDS
from highbohn_sim.analysis.strategies.second_opinion import JUDGE, Sitting, look_over, sit_by
from highbohn_sim.analysis.strategies.styles import Choice
from highbohn_sim.compiled import (
    Record,
    Row,
    bit,
    bits,
    has,
    lowest_bit,
    rarely,
    row,
    scratch,
    wipe,
)
from highbohn_sim.errors import StrategyError
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.tables import MAX_CARDS
from highbohn_sim.players.loading.recipe import Kind, Recipe
from highbohn_sim.simulation.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.job import Job, Loop, fresh_seed
from highbohn_sim.simulation.outcomes import (
    Effect,
    Outcome,
    count_difference,
    note_outcome,
    share_change,
)
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sums import Sum, add
from highbohn_sim.stats.estimates import ALPHA, amount, mean, ratio, simultaneous, variance_of_mean

# The options after those of a second opinion: a set of habits to count, and the sets to mend.
WATCHED, MENDED = 2, 3
MAX_SETS = 12
HABITS = len(Habit)
ABOUT_A_CARD = bit(Habit.NO_BUILDING) | bit(Habit.BUYS_TOO_SOON) | bit(Habit.WRONG_BUILDING)


class ReviewTally(Record):
    gains: Row[Effect] = row(MAX_SETS)
    turns: Row[Sum] = row(HABITS)  # by habit: the turns of a game in which it shows
    cards: Row[Row[Sum]] = row(3, MAX_CARDS)  # for each habit ABOUT_A_CARD: the games, by card


class _Shown(Record):
    """What one game has shown of each habit."""

    habits: int
    turns: Row[int] = row(HABITS)
    last_turn: Row[int] = row(HABITS)
    cards: Row[int] = row(HABITS, dtype=int)


def play_review(setup: Setup, work: Work, tally: ReviewTally) -> None:
    sitting, shown = scratch(Sitting), scratch(_Shown)
    as_it_is, mended, watched = scratch(Outcome), scratch(Outcome), setup.options[WATCHED]
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        sitting.seat, sitting.watched, sitting.mended = 0, watched, 0
        while work.seating[sitting.seat]:
            sitting.seat += 1
        _play(setup, work, sitting, shown, as_it_is)
        _count_habits(work, tally, watched, shown)
        unseen = watched & ~shown.habits
        for index in range(MAX_SETS):
            sitting.watched, sitting.mended = 0, setup.options[MENDED + index]
            if sitting.mended & ~unseen:
                _play(setup, work, sitting, shown, mended)
                count_difference(tally.gains[index], work.sample, mended, as_it_is)
            elif sitting.mended:  # with nothing to mend, it would be the same game
                count_difference(tally.gains[index], work.sample, as_it_is, as_it_is)
        if setup.signal.stop:
            return


@rarely
def _play(setup: Setup, work: Work, sitting: Sitting, shown: _Shown, outcome: Outcome) -> None:
    game = work.game
    deal(setup, work)
    wipe(shown)
    if sitting.watched | sitting.mended:
        sit_by(setup, game, sitting)
    while play_on(setup, work, game):
        habit = look_over(setup, work, game, sitting)
        if has(sitting.watched, habit):
            # A question may come often in a turn, but counts once.
            shown.turns[habit] += shown.last_turn[habit] != game.table.turn
            shown.habits, shown.last_turn[habit] = shown.habits | bit(habit), game.table.turn
            if has(ABOUT_A_CARD, habit):
                shown.cards[habit] |= bit(game.answer if game.answer >= 0 else sitting.better)
    work.playouts += 1
    note_outcome(outcome, game, sitting.seat)


@rarely
def _count_habits(work: Work, tally: ReviewTally, watched: int, shown: _Shown) -> None:
    for habit in bits(watched):
        add(tally.turns[habit], work.sample, shown.turns[habit])
        for card in bits(shown.cards[habit]):
            add(tally.cards[habit - Habit.NO_BUILDING][card], work.sample, 1)


USUAL_GAMES, FEWEST_GAMES = 12_000, 20
# About how long one seat takes over a game, beside a heuristic's.
SEAT_TIME: dict[Kind, int] = {"heuristic": 1, "learned": 50, "lookahead": 10_000}
# For each of --games, the table plays about this many games, and the judge as good as this many.
TABLE_GAMES, JUDGE_GAMES = 30, 6
SLOW_TRADING = 6  # trading is most of a learned judge's time, so its habits get fewer games
FEWEST_PLAYOUTS, MOST_PLAYOUTS = 400, 2_000
SLOW_PLAYOUTS, SLOWEST_PLAYOUTS = 6, 16  # at a slow table: games for each playout, and the fewest
GAMES_A_SUSPECT, FEWEST_SUSPECTS, MOST_SUSPECTS = 50, 6, 24


def time_of(recipes: Sequence[Recipe]) -> int:
    return sum(SEAT_TIME[recipe.kind] for recipe in recipes)


def usual_games(table: Sequence[Recipe], judge: Recipe) -> int:
    """As many as take the time that the expert needs to review one heuristic among others."""
    usual = TABLE_GAMES * 5 * SEAT_TIME["heuristic"] + JUDGE_GAMES * SEAT_TIME["learned"]
    judging = (TABLE_GAMES if takes_notes(judge) else JUDGE_GAMES) * time_of([judge])
    games = min(USUAL_GAMES * usual // (TABLE_GAMES * time_of(table) + judging), USUAL_GAMES)
    return max(round(games, -2), FEWEST_GAMES)


@dataclass(frozen=True)
class Budget:
    games: int  # with each kind of decision handed over
    table: Sequence[Recipe]
    judge: Recipe

    @property
    def playouts(self) -> int:
        """The most for each of the two moves of an example."""
        if time_of(self.table) == len(self.table):
            return min(max(self.games, FEWEST_PLAYOUTS), MOST_PLAYOUTS)
        return min(max(self.games // SLOW_PLAYOUTS, SLOWEST_PLAYOUTS), MOST_PLAYOUTS)

    @property
    def suspects(self) -> int:
        """The moments that are looked at for one habit's examples."""
        return min(max(self.games // GAMES_A_SUSPECT, FEWEST_SUSPECTS), MOST_SUSPECTS)

    def to_find(self, kind: Choice) -> int:
        return -(-self._for_habits(kind) // 2)

    def to_measure(self, kind: Choice) -> int:
        return 3 * self.to_find(kind)

    def _for_habits(self, kind: Choice) -> int:
        is_slow = kind == Choice.TRADING and self.judge.kind == "learned"
        return -(-self.games // SLOW_TRADING) if is_slow else self.games


@dataclass(frozen=True)
class Mended:
    """What came of mending one set of habits."""

    habits: int
    effect: Effect
    tally: ReviewTally


def gain_of(effect: Effect, players: int, alpha: float = ALPHA) -> Gain:
    return {
        "gain": mean(effect.lead, players - 1, alpha=alpha),
        "win_gain": share_change(effect.win, alpha),
    }


def takes_notes(recipe: Recipe) -> bool:
    """The expert carries nothing from one kind of decision to another, and is slow to ask."""
    return recipe.kind != "learned" or recipe.is_plug_in


class Mending:
    def __init__(self, duel: Job) -> None:
        """`duel` seats the strategy and then the judge."""
        self.duel = duel
        self.strategy, self.judge = duel.entrants[0], duel.entrants[duel.options[JUDGE]]
        self.failures: list[str] = []

    def job(self, watched: int, sets: Sequence[int] = (), deals: str = "") -> Job:
        """Each name for the `deals` gives others. With none, they are the duel's."""
        options = self.duel.options[JUDGE], int(takes_notes(self.judge)), watched, *sets
        seed = fresh_seed(self.duel.seed, deals) if deals else self.duel.seed
        return replace(self.duel, loop=Loop(play_review, ReviewTally), seed=seed, options=options)

    def play(
        self, runner: Runner, sets: Sequence[int], games: int, deals: str = ""
    ) -> list[Mended]:
        """Each set by itself. On other deals than the duel's, their habits are counted too."""
        try:
            played = runner.play_one(self.job(sum(sets) if deals else 0, sets, deals), games)
        except StrategyError as error:  # a hook may rightly count on its own earlier answers
            if len(sets) > 1:
                return [each for one in sets for each in self.play(runner, [one], games, deals)]
            self.failures.append(str(error).splitlines()[0])
            return [Mended(sets[0], Effect(), ReviewTally())]
        tally = played.totals.read(ReviewTally)
        return [Mended(*each, tally) for each in zip(sets, tally.gains, strict=False)]


MOST_OF_A_KIND = 3
CARDS_NAMED = 3


def measure_habits(runner: Runner, mending: Mending, budget: Budget) -> list[result.CostlyHabit]:
    """Those that looked costly, with intervals that hold all at once. The costliest is first."""
    runner.begin("Looking for habits", sum(map(budget.to_find, Choice)))
    picked = {kind: _suspects(runner, mending, kind, budget.to_find(kind)) for kind in Choice}
    picked = {kind: sets for kind, sets in picked.items() if sets}
    alpha = simultaneous(sum(map(len, picked.values())))
    runner.begin("Measuring habits", sum(map(budget.to_measure, picked)))
    habits = [
        _describe(mending, kind, mended, alpha)
        for kind, sets in picked.items()
        for mended in mending.play(runner, sets, budget.to_measure(kind), "measuring")
    ]
    measured = [(each["cost"].value, each) for each in habits if each["cost"]]
    return [each for _, each in sorted(measured, key=lambda pair: -pair[0])]


def _suspects(runner: Runner, mending: Mending, kind: Choice, games: int) -> list[int]:
    """Those whose cost is more than half its standard error, each as a set of one."""
    found = mending.play(runner, [bit(habit) for habit in bits(HABITS_OF[kind])], games, "finding")
    costs = {each.habits: ratio(each.effect.lead) or 0.0 for each in found}
    suspects = [
        each.habits
        for each in found
        if costs[each.habits] > variance_of_mean(each.effect.lead) ** 0.5 / 2
    ]
    return sorted(sorted(suspects, key=lambda habits: -costs[habits])[:MOST_OF_A_KIND])


def _describe(mending: Mending, kind: Choice, mended: Mended, alpha: float) -> result.CostlyHabit:
    habit, table_rules = Habit(lowest_bit(mended.habits)), mending.duel.table_rules
    cards = Names.of(table_rules.rule_set).cards
    return {
        "habit": habit.name.lower(),
        "kind": kind.name.lower(),
        "text": WORDS[habit].text,
        "cost": gain_of(mended.effect, table_rules.players, alpha)["gain"],
        "turns": amount(mended.tally.turns[habit], spread=1),
        "cards": [cards[card] for card in _commonest_cards(mended, habit)],
        "examples": [],
    }


def _commonest_cards(mended: Mended, habit: Habit) -> Iterator[int]:
    if has(ABOUT_A_CARD, habit):
        games = [total.x for total in mended.tally.cards[habit - Habit.NO_BUILDING]]
        commonest = sorted(range(len(games)), key=lambda card: -games[card])
        yield from (card for card in commonest[:CARDS_NAMED] if games[card])
