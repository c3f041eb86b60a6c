"""How two strategies behave differently in the same seat, as read from the engine's log."""

from collections.abc import Iterator

from highbohn_sim.analysis.describing import THOUSANDTHS
from highbohn_sim.analysis.sections.claims import known
from highbohn_sim.analysis.strategies.compare import Contrast
from highbohn_sim.compiled import Codes, Record, Row, bits, has, rarely, row, scratch, wipe
from highbohn_sim.game.engine.events import EventKind
from highbohn_sim.game.engine.game import EVENT_SIZE, Game, Step
from highbohn_sim.game.engine.table import progress
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.limits import MAX_KINDS
from highbohn_sim.game.rules.tables import MAX_CARDS, NONE, type_of
from highbohn_sim.simulation.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.duels import RIVAL, DuelLoop, DuelTally, contenders_seat, count_side
from highbohn_sim.simulation.job import Job
from highbohn_sim.simulation.outcomes import Outcome
from highbohn_sim.simulation.sums import Sample, Sum, add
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


class Behaviour(Codes):
    """What is counted of a seat's play, which reports call its habits.

    Moments are in thousandths of the game. Harvests after the last turn do not count.
    """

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
BUYS = len(Behaviour)
BUYS_AT = BUYS + MAX_CARDS
EARNS = BUYS_AT + MAX_CARDS
BEHAVIOURS = EARNS + MAX_KINDS

_COUNTS = (
    Behaviour.BUILDINGS,
    Behaviour.THIRD_FIELD,
    Behaviour.HARVESTS,
    *range(Behaviour.TRADES, len(Behaviour)),
)
BY_GAME = sum(1 << habit for habit in _COUNTS)  # the set of those that are means over games

SMALL, LARGE = 2, 7  # the most beans of a small harvest, and the fewest of a large one
MOMENTS = ("first_building_at", "third_field_at", "buys_at")
SHARES = (*MOMENTS, "third_field", "buys", "barren_harvests", "small_harvests", "large_harvests")


class Both(Record):
    contenders: Row[Sum] = row(2)
    products: Row[Row[Sum]] = row(2, 2)  # their `xn` are those that `stats.paired` needs


class BehaviourTally(DuelTally):
    habits: Row[Both] = row(BEHAVIOURS)


class _Counts(Record):
    """One seat in one game: each habit's total, and the occasions that it is a mean over."""

    x: Row[int] = row(BEHAVIOURS)
    n: Row[int] = row(BEHAVIOURS)
    seat: int
    partner: int  # of the latest deal
    phase: int
    moment: int
    is_active: bool
    is_ending: bool
    is_barren: bool  # its latest harvest, so far


def play_behaviour(setup: Setup, work: Work, tally: BehaviourTally) -> None:
    """A duel in which both sides' behaviour is counted too."""
    first, second, outcome = scratch(_Counts), scratch(_Counts), scratch(Outcome)
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        seat = contenders_seat(work)
        for side in range(2):
            work.seating[seat] = setup.options[RIVAL] * side
            _follow(setup, work, seat, second if side else first)
            count_side(setup, work, tally, seat, outcome)
        if setup.signal.stop:
            return
        for habit in range(BEHAVIOURS):
            _count(tally.habits[habit], work.sample, first, second, habit)


class _LoggedDuel(DuelLoop):
    def reads_log(self, job: Job) -> bool:
        return True


WATCHED_DUEL = _LoggedDuel(play_behaviour, BehaviourTally)


@rarely
def _count(both: Both, sample: Sample, first: _Counts, second: _Counts, habit: int) -> None:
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
def _note(counts: _Counts, habit: int, x: int, n: int) -> None:
    counts.x[habit] += x
    counts.n[habit] += n


@rarely
def _follow(setup: Setup, work: Work, seat: int, counts: _Counts) -> None:
    game, table = work.game, work.game.table
    wipe(counts)
    counts.seat = seat
    deal(setup, work)
    game.pause_at_turns = True  # the log holds any one turn, but not any game
    while game.step != Step.OVER and not setup.signal.stop:
        work.log.count = 0
        play_on(setup, work, game)
        for at in range(0, work.log.count * EVENT_SIZE, EVENT_SIZE):
            notes = work.log.figures
            _read(counts, notes[at], notes[at + 1], notes[at + 2], notes[at + 3])
        counts.moment = int(1000 * progress(table))
        if table.active == seat and game.step != Step.OVER:
            _note(counts, Behaviour.HAND_SIZE, table.seats[seat].hand_size, 1)
    work.log.count = 0
    _close(counts, game)


def _read(counts: _Counts, kind: int, seat: int, first: int, second: int) -> None:
    is_own = seat == counts.seat
    if kind == EventKind.TURN:
        counts.is_active, counts.phase = is_own, 0
        _note(counts, Behaviour.PLANTED_FROM_HAND, 0, int(is_own))
    elif kind == EventKind.PHASE:
        counts.phase = first
    elif kind == EventKind.ENDING:
        counts.is_ending, counts.moment = True, 1000
    elif kind == EventKind.TRADE:
        counts.partner = first
    elif kind == EventKind.HAND_OVER and counts.is_active:
        _note(counts, Behaviour.GAVE_ON_OWN_TURNS if is_own else Behaviour.GOT_ON_OWN_TURNS, 1, 0)
    elif kind == EventKind.HAND_OVER and counts.partner == counts.seat:
        _note(
            counts, Behaviour.GAVE_ON_OTHER_TURNS if is_own else Behaviour.GOT_ON_OTHER_TURNS, 1, 0
        )
    elif is_own:
        _read_own(counts, kind, second)


def _read_own(counts: _Counts, kind: int, figure: int) -> None:
    if kind == EventKind.BUY:
        _note(counts, Behaviour.BUILDINGS, 1, 0)
        _note(counts, Behaviour.PRICE, figure, 1)
    elif kind == EventKind.THIRD_FIELD:
        _note(counts, Behaviour.THIRD_FIELD, 1, 0)
        _note(counts, Behaviour.THIRD_FIELD_AT, counts.moment, 1)
    elif kind == EventKind.VETO:
        _note(counts, Behaviour.VETOES, 1, 0)
    elif kind == EventKind.PLANT and counts.phase == 1:
        _note(counts, Behaviour.PLANTED_FROM_HAND, 1, 0)
    elif kind == EventKind.HARVEST and not counts.is_ending:
        counts.is_barren = True
        _note(counts, Behaviour.HARVESTS, 1, 0)
        _note(counts, Behaviour.HARVEST_SIZE, figure, 1)
        _note(counts, Behaviour.HARVEST_THALERS, 0, 1)
        _note(counts, Behaviour.BARREN_HARVESTS, 1, 1)
        _note(counts, Behaviour.SMALL_HARVESTS, int(figure <= SMALL), 1)
        _note(counts, Behaviour.LARGE_HARVESTS, int(figure >= LARGE), 1)
    elif kind == EventKind.YIELD and not counts.is_ending:
        _note(counts, Behaviour.HARVEST_THALERS, figure, 0)
        _note(counts, Behaviour.BARREN_HARVESTS, -int(counts.is_barren), 0)
        counts.is_barren = False


def _close(counts: _Counts, game: Game) -> None:
    """Add what the result holds."""
    table, result = game.table, game.results[counts.seat]
    owned, earliest = table.seats[counts.seat].buildings, NONE
    for card in bits(table.rules.all_cards):
        _note(counts, BUYS + card, int(has(owned, card)), 1)
    for card in bits(owned):
        moment = result.bought_at[type_of(card)]
        earliest = moment if earliest == NONE else min(earliest, moment)
        _note(counts, BUYS_AT + card, moment, 1)
    if owned:
        _note(counts, Behaviour.FIRST_BUILDING_AT, earliest, 1)
    for bean in range(table.rules.kinds):
        _note(counts, EARNS + bean, result.earned[bean], 1)
    for other in range(table.players):
        _note(counts, Behaviour.GIFTS_TAKEN, game.results[other].gave_to[counts.seat], 0)
    _note(counts, Behaviour.TRADES, result.trades, 0)
    _note(counts, Behaviour.GIFTS_GIVEN, result.gifts, 0)
    for habit in bits(BY_GAME):
        counts.n[habit] = 1


def contrasts(tally: BehaviourTally, rule_set: RuleSet) -> list[Contrast]:
    """Without what neither ever does, and the timing of what one of them never does."""
    habits = list(_habits(Names.of(rule_set)))
    alpha, deals = simultaneous(len(habits)), tally.habits[Behaviour.TRADES].contenders[0].deals
    found = [
        _contrast(habit, about, both, deals, alpha)
        for place, habit, about in habits
        if _has_figures(both := tally.habits[place])
    ]
    return sorted(found, key=lambda row: (not row["clear"], -abs(known(row["size"]).value)))


def _habits(names: Names) -> Iterator[tuple[int, str, str | None]]:
    yield from ((habit, habit.name.lower(), None) for habit in Behaviour)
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
