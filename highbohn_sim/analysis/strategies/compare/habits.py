"""How two strategies behave differently in the same seat, as read from the engine's log."""

from collections.abc import Iterator
from dataclasses import replace

from highbohn_sim.analysis.describing import THOUSANDTHS
from highbohn_sim.analysis.sections.claims import known
from highbohn_sim.analysis.strategies.compare import Contrast
from highbohn_sim.compiled import Codes, Record, Row, bits, has, rarely, row, scratch
from highbohn_sim.game.engine.events import EventKind
from highbohn_sim.game.engine.game import EVENT_SIZE, Game, Step
from highbohn_sim.game.engine.table import progress
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.limits import MAX_KINDS
from highbohn_sim.game.rules.tables import MAX_CARDS, NONE, type_of
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.duels import RIVAL, DuelLoop, contenders_seat
from highbohn_sim.simulation.job import Job, fresh_seed
from highbohn_sim.simulation.runner import Order
from highbohn_sim.simulation.sums import Sample, Sum, Totals, add
from highbohn_sim.stats.estimates import (
    SHARE_SPREAD,
    SPREAD,
    Estimate,
    around,
    half_width,
    mean,
    share,
    simultaneous,
    within,
)
from highbohn_sim.stats.paired import Paired


class Habit(Codes):
    """Moments are in thousandths of the game. Harvests after the last turn do not count."""

    BUILDINGS = 0
    PRICE = 1
    FIRST_BUILDING_AT = 2
    THIRD_FIELD = 3
    THIRD_FIELD_AT = 4
    HARVESTS = 5
    HARVEST_SIZE = 6
    HARVEST_THALERS = 7
    BARREN_HARVESTS = 8
    SMALL_HARVESTS = 9
    LARGE_HARVESTS = 10
    HAND_SIZE = 11
    PLANTED_FROM_HAND = 12
    TRADES = 13
    GIFTS_GIVEN = 14
    GIFTS_TAKEN = 15
    VETOES = 16
    GOT_ON_OWN_TURNS = 17
    GAVE_ON_OWN_TURNS = 18
    GOT_ON_OTHER_TURNS = 19
    GAVE_ON_OTHER_TURNS = 20


# After those come the habits of each card, and then of each bean.
BUYS = len(Habit)
BUYS_AT = BUYS + MAX_CARDS
EARNS = BUYS_AT + MAX_CARDS
HABITS = EARNS + MAX_KINDS

_COUNTS = Habit.BUILDINGS, Habit.THIRD_FIELD, Habit.HARVESTS, *range(Habit.TRADES, len(Habit))
BY_GAME = sum(1 << habit for habit in _COUNTS)  # the set of those that are means over games

SMALL, LARGE = 2, 7  # the most beans of a small harvest, and the fewest of a large one


class Both(Record):
    contenders: Row[Sum] = row(2)
    products: Row[Row[Sum]] = row(2, 2)  # their `xn` are those that `stats.paired` needs


class HabitTally(Record):
    habits: Row[Both] = row(HABITS)


class _HabitLoop(DuelLoop):
    def reads_log(self, job: Job) -> bool:
        return True


class _Diary(Record):
    """One seat in one game: each habit's total, and the occasions that it is a mean over."""

    x: Row[int] = row(HABITS)
    n: Row[int] = row(HABITS)
    seat: int
    partner: int  # of the latest deal
    phase: int
    moment: int
    is_active: bool
    is_ending: bool
    is_barren: bool  # its latest harvest, so far


def play_habits(setup: Setup, work: Work, tally: HabitTally) -> None:
    first, second = scratch(_Diary), scratch(_Diary)
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        seat = contenders_seat(work)
        _follow(setup, work, seat, first)
        work.seating[seat] = setup.options[RIVAL]
        _follow(setup, work, seat, second)
        if setup.signal.stop:
            return
        for habit in range(HABITS):
            _count(tally.habits[habit], work.sample, first, second, habit)


@rarely
def _count(both: Both, sample: Sample, first: _Diary, second: _Diary, habit: int) -> None:
    if first.n[habit]:
        add(both.contenders[0], sample, first.x[habit], first.n[habit])
    if second.n[habit]:
        add(both.contenders[1], sample, second.x[habit], second.n[habit])
    if first.n[habit] or second.n[habit]:
        for place in range(4):
            own = first.n[habit] if place >> 1 else first.x[habit]
            other = second.n[habit] if place & 1 else second.x[habit]
            add(both.products[place >> 1][place & 1], sample, own, other)


@rarely
def _note(diary: _Diary, habit: int, x: int, n: int) -> None:
    diary.x[habit] += x
    diary.n[habit] += n


@rarely
def _follow(setup: Setup, work: Work, seat: int, diary: _Diary) -> None:
    game, table = work.game, work.game.table
    for habit in range(HABITS):
        diary.x[habit] = diary.n[habit] = 0
    diary.seat, diary.moment, diary.is_ending = seat, 0, False
    deal(setup, work)
    game.pause_at_turns = True  # the log holds any one turn, but not any game
    while game.step != Step.OVER and not setup.signal.stop:
        work.log.count = 0
        play_on(setup, work, game)
        for at in range(0, work.log.count * EVENT_SIZE, EVENT_SIZE):
            notes = work.log.figures
            _read(diary, notes[at], notes[at + 1], notes[at + 2], notes[at + 3])
        diary.moment = int(1000 * progress(table))
        if table.active == seat and game.step != Step.OVER:
            _note(diary, Habit.HAND_SIZE, table.seats[seat].hand_size, 1)
    work.log.count = 0
    _close(diary, game)


def _read(diary: _Diary, kind: int, seat: int, first: int, second: int) -> None:
    is_own = seat == diary.seat
    if kind == EventKind.TURN:
        diary.is_active, diary.phase = is_own, 0
        _note(diary, Habit.PLANTED_FROM_HAND, 0, int(is_own))
    elif kind == EventKind.PHASE:
        diary.phase = first
    elif kind == EventKind.ENDING:
        diary.is_ending, diary.moment = True, 1000
    elif kind == EventKind.TRADE:
        diary.partner = first
    elif kind == EventKind.HAND_OVER and diary.is_active:
        _note(diary, Habit.GAVE_ON_OWN_TURNS if is_own else Habit.GOT_ON_OWN_TURNS, 1, 0)
    elif kind == EventKind.HAND_OVER and diary.partner == diary.seat:
        _note(diary, Habit.GAVE_ON_OTHER_TURNS if is_own else Habit.GOT_ON_OTHER_TURNS, 1, 0)
    elif is_own:
        _read_own(diary, kind, second)


def _read_own(diary: _Diary, kind: int, figure: int) -> None:
    if kind == EventKind.BUY:
        _note(diary, Habit.BUILDINGS, 1, 0)
        _note(diary, Habit.PRICE, figure, 1)
    elif kind == EventKind.THIRD_FIELD:
        _note(diary, Habit.THIRD_FIELD, 1, 0)
        _note(diary, Habit.THIRD_FIELD_AT, diary.moment, 1)
    elif kind == EventKind.VETO:
        _note(diary, Habit.VETOES, 1, 0)
    elif kind == EventKind.PLANT and diary.phase == 1:
        _note(diary, Habit.PLANTED_FROM_HAND, 1, 0)
    elif kind == EventKind.HARVEST and not diary.is_ending:
        diary.is_barren = True
        _note(diary, Habit.HARVESTS, 1, 0)
        _note(diary, Habit.HARVEST_SIZE, figure, 1)
        _note(diary, Habit.HARVEST_THALERS, 0, 1)
        _note(diary, Habit.BARREN_HARVESTS, 1, 1)
        _note(diary, Habit.SMALL_HARVESTS, int(figure <= SMALL), 1)
        _note(diary, Habit.LARGE_HARVESTS, int(figure >= LARGE), 1)
    elif kind == EventKind.YIELD and not diary.is_ending:
        _note(diary, Habit.HARVEST_THALERS, figure, 0)
        _note(diary, Habit.BARREN_HARVESTS, -int(diary.is_barren), 0)
        diary.is_barren = False


def _close(diary: _Diary, game: Game) -> None:
    """Add what the result holds."""
    table, result = game.table, game.results[diary.seat]
    owned, earliest = table.seats[diary.seat].buildings, NONE
    for card in bits(table.rules.all_cards):
        _note(diary, BUYS + card, int(has(owned, card)), 1)
    for card in bits(owned):
        moment = result.bought_at[type_of(card)]
        earliest = moment if earliest == NONE else min(earliest, moment)
        _note(diary, BUYS_AT + card, moment, 1)
    if owned:
        _note(diary, Habit.FIRST_BUILDING_AT, earliest, 1)
    for bean in range(table.rules.kinds):
        _note(diary, EARNS + bean, result.earned[bean], 1)
    for other in range(table.players):
        _note(diary, Habit.GIFTS_TAKEN, game.results[other].gave_to[diary.seat], 0)
    _note(diary, Habit.TRADES, result.trades, 0)
    _note(diary, Habit.GIFTS_GIVEN, result.gifts, 0)
    for habit in bits(BY_GAME):
        diary.n[habit] = 1


MOMENTS = ("first_building_at", "third_field_at", "buys_at")
SHARES = (*MOMENTS, "third_field", "buys", "barren_harvests", "small_harvests", "large_harvests")


def habits_order(duel: Job, most_games: int) -> Order:
    """A fixed number of other deals, since the duel stops when its own happen to look clear."""
    job = replace(
        duel, loop=_HabitLoop(play_habits, HabitTally), seed=fresh_seed(duel.seed, "habits")
    )
    return Order(job, min(usual_games("compare habits", job.entrants), most_games) // 2)


def contrasts(totals: Totals, rule_set: RuleSet) -> list[Contrast]:
    """Without what neither ever does, and the timing of what one of them never does."""
    tally, habits = totals.read(HabitTally), list(_habits(Names.of(rule_set)))
    alpha, deals = simultaneous(len(habits)), tally.habits[Habit.TRADES].contenders[0].deals
    found = [
        _contrast(habit, about, both, deals, alpha)
        for place, habit, about in habits
        if _has_figures(both := tally.habits[place])
    ]
    return sorted(found, key=lambda row: (not row["clear"], -abs(known(row["size"]).value)))


def _habits(names: Names) -> Iterator[tuple[int, str, str | None]]:
    yield from ((habit, habit.name.lower(), None) for habit in Habit)
    for card, name in names.cards.items():
        yield BUYS + card, "buys", name
        yield BUYS_AT + card, "buys_at", name
    yield from ((EARNS + bean, "earns", name) for bean, name in enumerate(names.beans))


def _has_figures(both: Both) -> bool:
    first, second = both.contenders
    return bool(first.n and second.n and (first.x or second.x))


def _contrast(habit: str, about: str | None, both: Both, deals: int, alpha: float) -> Contrast:
    scale = THOUSANDTHS if habit in MOMENTS else 1

    def level(total: Sum) -> Estimate | None:
        if habit in SHARES:
            return share(total, scale, alpha)
        return within(mean(total, alpha=alpha), floor=0.0)

    first, second = both.contenders
    products = [[total.xn for total in row] for row in both.products]
    paired = Paired(first, second, products, SHARE_SPREAD * scale if habit in SHARES else SPREAD)
    gap, deviation = paired.difference(alpha), paired.deviation(deals)
    most = 1.0 if habit in SHARES else float("inf")
    difference = around(gap.value / scale, half_width(gap) / scale, -most, most)
    return {
        "habit": habit,
        "about": about,
        "a": level(first),
        "b": level(second),
        "difference": difference,
        "size": difference / (deviation / scale),
        "clear": 0 not in gap,
    }
