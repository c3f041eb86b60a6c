"""Counting the statistics of `simulate`: its tallies, and the loop of games that fills them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from highbohn_sim.compiled import Record, Row, bit, bits, count_bits, has, rarely, row
from highbohn_sim.errors import InputError
from highbohn_sim.game.engine.events import EventKind, record
from highbohn_sim.game.engine.game import MAX_EVENTS, WIN, Game
from highbohn_sim.game.engine.scoring import in_points
from highbohn_sim.game.engine.table import Ending
from highbohn_sim.game.rules.limits import MAX_KINDS, MAX_PLAYERS
from highbohn_sim.game.rules.tables import MAX_CARDS, type_of
from highbohn_sim.players.loading.loader import sure_name
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.deals import MAX_ENTRANTS, Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.job import Job, Loop, TableRules, distinct
from highbohn_sim.simulation.outcomes import add_points, in_steps
from highbohn_sim.simulation.sums import MAX_MARKS, MarkedTally, Sample, Sum, add, mark

# The strategies that play if nobody is named.
MIXED_TABLE = tuple(map(sure_name, ("balanced", "collector", "investor", "farmer", "stewer")))

SCORES = 100  # so many steps from 0 up have a bin each, and any other score is marked
TENTHS = 10  # of the game; one more bin holds the purchases after the last turn
MAX_ROWS = 20_000
MAX_LOGGED_GAMES = 100  # in a batch that keeps its events
FULL_LOG = MAX_EVENTS // 8  # which leaves room for a game of 200 times the printed length
LOWEST = -(2**62)  # below any score

# The options.
PORTRAITS, KEEP_ROWS, KEEP_EVENTS = 0, 1, 2


class Standing(Record):
    win: Sum
    score: Sum


class ScoreParts(Record):
    cash: Sum
    buildings: Sum
    bonus: Sum
    tipi: Sum
    extra: Sum


class EntrantTally(Standing):
    parts: ScoreParts
    handicap: Sum  # empty if no seat has one
    trades: Sum
    gifts: Sum
    third_field: Sum
    # The portrait.
    won_with: Row[Sum] = row(SCORES)
    lost_with: Row[Sum] = row(SCORES)
    bought_at: Row[Sum] = row(MAX_CARDS)  # in thousandths of the game
    earned: Row[Sum] = row(MAX_KINDS)
    traded_with: Row[Sum] = row(MAX_ENTRANTS)
    gave_to: Row[Sum] = row(MAX_ENTRANTS)
    outscored: Row[Sum] = row(MAX_ENTRANTS)  # 2 for a higher score, 1 for the same


class CardTally(Record):
    bought: Sum
    afforded: Sum
    owner: Standing
    bought_at: Sum
    uses: Sum
    by_tenth: Row[Sum] = row(TENTHS + 1)


class TableTally(MarkedTally):
    turns: Sum
    trades: Sum
    gifts: Sum
    third_fields: Sum
    score: Sum
    winning_margin: Sum
    tied_score: Sum
    shared_win: Sum
    halfway_leader_wins: Sum
    seats: Row[Standing] = row(MAX_PLAYERS)
    cards: Row[CardTally] = row(MAX_CARDS)
    entrants: Row[EntrantTally] = row(MAX_ENTRANTS)


class PlayerRow(Record):
    game: int
    deal: int
    seat: int
    strategy: int
    win: int
    score: int  # in half points, as the handicap is
    cash: int
    building_prices: int
    bonus: int
    tipi: int
    extra: int
    handicap: int
    trades: int
    gifts: int
    third_field: int
    turns: int
    buildings: int
    used: int  # the cards whose ability it used


class Rows(Record):
    count: int
    rows: Row[PlayerRow] = row(MAX_ROWS)


def play_table(setup: Setup, work: Work, tally: TableTally, rows: Rows) -> None:
    """If the marks or the log fill up, it returns early, with `work.start` at the next game."""
    game = work.game
    for number in range(work.start, work.stop):
        is_log_full = work.recording and work.log.count > FULL_LOG
        if is_log_full or work.marks.count > MAX_MARKS - MAX_PLAYERS:
            work.start = number
            return
        seat_players(setup, work, number)
        deal(setup, work)
        play_on(setup, work, game)
        if setup.signal.stop:
            return
        record(game, EventKind.ENDING, 0, Ending.OVER)  # to part it from the next game's notes
        _count_game(tally, work.sample, game)
        for seat in range(game.table.players):
            _count_player(tally, work, seat)
            if setup.options[PORTRAITS]:
                _count_portrait(tally.entrants[work.seating[seat]], work, seat)
            if setup.options[KEEP_ROWS]:
                _keep_row(rows, work, seat)


def games_by_score(tally: TableTally, entrant: int, won: bool) -> dict[float, Sum]:
    """An entrant's wins or its losses, from its lowest score to its highest."""
    counts = tally.entrants[entrant]
    bins = counts.won_with if won else counts.lost_with
    games = {score: total for score, total in enumerate(bins) if total.n}
    for key, total in tally.marked.items():
        score, who = divmod(key, 2 * MAX_ENTRANTS)
        if who == 2 * entrant + won:
            games[score] = total
    halves_a_step = 1 if counts.score.n > counts.win.n else 2
    return {in_points(steps * halves_a_step): games[steps] for steps in sorted(games)}


def count_standing(standing: Standing, sample: Sample, game: Game, seat: int) -> None:
    add(standing.win, sample, game.results[seat].win)
    add_points(standing.score, sample, game, game.results[seat].halves)


@rarely
def _count_game(tally: TableTally, sample: Sample, game: Game) -> None:
    table = game.table
    trades = gifts = third_fields = scores = bought = most_won = 0
    best = second = LOWEST
    for seat in range(table.players):
        result = game.results[seat]
        trades, gifts = trades + result.trades, gifts + result.gifts
        third_fields, scores = third_fields + result.third_field, scores + result.halves
        bought |= table.seats[seat].buildings
        best, second = max(best, result.halves), max(second, min(best, result.halves))
        most_won = max(most_won, result.win)
    add(tally.turns, sample, table.turn)
    add(tally.trades, sample, trades // 2)
    add(tally.gifts, sample, gifts)
    add(tally.third_fields, sample, third_fields)
    add_points(tally.score, sample, game, scores, table.players)
    add_points(tally.winning_margin, sample, game, best - second)
    add(tally.tied_score, sample, best == second)
    add(tally.shared_win, sample, most_won < WIN)
    _count_halfway_leader(tally, sample, game)
    for card in bits(table.rules.all_cards):
        add(tally.cards[card].bought, sample, has(bought, card))
        add(tally.cards[card].afforded, sample, has(game.afforded, card))


def _count_halfway_leader(tally: TableTally, sample: Sample, game: Game) -> None:
    """Games without a sole leader at the halfway point are left out."""
    most, leaders, leader = LOWEST, 0, 0
    for seat in range(game.table.players):
        standing = game.results[seat].halfway
        if standing > most:
            most, leaders, leader = standing, 0, seat
        leaders |= bit(seat) if standing == most else 0
    if count_bits(leaders) == 1:
        add(tally.halfway_leader_wins, sample, game.results[leader].win)


@rarely
def _count_player(tally: TableTally, work: Work, seat: int) -> None:
    game, sample, entrant = work.game, work.sample, tally.entrants[work.seating[seat]]
    result = game.results[seat]
    count_standing(tally.seats[seat], sample, game, seat)
    count_standing(entrant, sample, game, seat)
    add(entrant.parts.cash, sample, result.cash)
    add(entrant.parts.buildings, sample, game.table.seats[seat].building_points)
    add(entrant.parts.bonus, sample, result.bonus)
    add(entrant.parts.tipi, sample, result.tipi)
    add(entrant.parts.extra, sample, result.extra)
    if _has_handicaps(game):
        add_points(entrant.handicap, sample, game, result.halves - 2 * result.score)
    add(entrant.trades, sample, result.trades)
    add(entrant.gifts, sample, result.gifts)
    add(entrant.third_field, sample, result.third_field)
    for card in bits(game.table.seats[seat].buildings):
        counts, when = tally.cards[card], result.bought_at[type_of(card)]
        count_standing(counts.owner, sample, game, seat)
        add(counts.uses, sample, result.uses[type_of(card)])
        add(counts.bought_at, sample, when)
        add(counts.by_tenth[when * TENTHS // 1000], sample, 1)


def _has_handicaps(game: Game) -> bool:
    found = False
    for seat in range(game.table.players):
        found |= game.table.rules.handicaps[seat] != 0
    return found


@rarely
def _count_portrait(entrant: EntrantTally, work: Work, seat: int) -> None:
    game, sample, result = work.game, work.sample, work.game.results[seat]
    score = in_steps(game, result.halves)
    if 0 <= score < SCORES:
        scores = entrant.won_with if result.win else entrant.lost_with
        add(scores[score], sample, 1)
    else:
        key = (score * MAX_ENTRANTS + work.seating[seat]) * 2 + (result.win > 0)
        mark(work.marks, sample, key)
    for card in bits(game.table.seats[seat].buildings):
        add(entrant.bought_at[card], sample, result.bought_at[type_of(card)])
    for bean in range(game.table.rules.kinds):
        add(entrant.earned[bean], sample, result.earned[bean])
    for other in bits(bit(game.table.players) - 1 & ~bit(seat)):
        rival, lead = work.seating[other], result.halves - game.results[other].halves
        add(entrant.traded_with[rival], sample, result.traded_with[other])
        add(entrant.gave_to[rival], sample, result.gave_to[other])
        add(entrant.outscored[rival], sample, (lead > 0) + (lead >= 0))


@rarely
def _keep_row(rows: Rows, work: Work, seat: int) -> None:
    kept, result, table = rows.rows[rows.count], work.game.results[seat], work.game.table
    rows.count += 1
    kept.game, kept.deal, kept.seat = work.sample.game, work.sample.deal, seat + 1
    kept.strategy, kept.win, kept.turns = work.seating[seat], result.win, table.turn
    kept.score, kept.cash, kept.bonus = result.halves, result.cash, result.bonus
    kept.handicap = result.halves - 2 * result.score
    kept.building_prices = table.seats[seat].building_points
    kept.tipi, kept.extra, kept.third_field = result.tipi, result.extra, result.third_field
    kept.trades, kept.gifts = result.trades, result.gifts
    kept.buildings, kept.used = table.seats[seat].buildings, 0
    for card in bits(kept.buildings):
        kept.used |= bit(card) if result.uses[type_of(card)] else 0


def keeps_rows(job: Job) -> bool:
    return job.loop == TABLE and any(job.options[KEEP_ROWS:])


def keeps_events(job: Job) -> bool:
    return job.loop == TABLE and any(job.options[KEEP_EVENTS:])


class _TableLoop(Loop):
    def most_games(self, job: Job) -> int:
        if keeps_events(job):
            return MAX_LOGGED_GAMES
        return MAX_ROWS // job.table_rules.players if keeps_rows(job) else super().most_games(job)

    def reads_log(self, job: Job) -> bool:
        return keeps_events(job)

    def outputs(self, job: Job) -> list[Any]:
        return [Rows() if keeps_rows(job) else _NO_ROWS]

    def rows(self, job: Job, outputs: list[Any]) -> NDArray[Any] | None:
        return np.array(outputs[0].rows.array[: outputs[0].count]) if keeps_rows(job) else None


TABLE = _TableLoop(play_table, TableTally)
_NO_ROWS = Rows()


def table_job(table_rules: TableRules, seed: int, recipes: Sequence[Recipe], *options: int) -> Job:
    """These strategies at one table. The last fills the remaining seats."""
    if len(recipes) > table_rules.players:
        raise InputError(
            f"{len(recipes)} strategies are named for {table_rules.players} seats. "
            "Name fewer, raise --players, or use `highbohn tournament`."
        )
    entrants = distinct(recipes)
    pool = [entrants.index(recipe) for recipe in recipes]
    pool += pool[-1:] * (table_rules.players - len(pool))
    return Job(TABLE, table_rules, seed, entrants, tuple(pool), options=options)


def mixed_job(table_rules: TableRules, seed: int, recipes: Sequence[Recipe], *options: int) -> Job:
    """Each deal draws its players from these, with repeats only if there are too few."""
    pool = tuple(range(len(recipes))) * -(-table_rules.players // len(recipes))
    return Job(TABLE, table_rules, seed, tuple(recipes), pool, options=options)
