"""Two cards granted at once: what they are worth together, beyond their worth apart."""

from highbohn_sim.compiled import Record, Row, bits, rarely, row, scratch, wipe
from highbohn_sim.engine.chance import Stream, derive
from highbohn_sim.engine.game import Step
from highbohn_sim.engine.table import progress
from highbohn_sim.rules.limits import RANKS
from highbohn_sim.rules.tables import MAX_CARDS, type_of
from highbohn_sim.runner.batches.copies import MOMENTS, copy_game, grant, moment_in, play_out
from highbohn_sim.runner.batches.outcomes import Outcome
from highbohn_sim.runner.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.runner.sums import Sum, add

# There is an option for each card: the set of later cards to pair it with.


class PairTally(Record):
    leads: Row[Row[Sum]] = row(MAX_CARDS, MAX_CARDS)


class _Known(Record):
    """Leads from this position, since pairs share blanks. Those stand from MAX_CARDS on."""

    is_known: Row[Row[bool]] = row(2 * MAX_CARDS, 2 * MAX_CARDS)
    lead: Row[Row[int]] = row(2 * MAX_CARDS, 2 * MAX_CARDS)


def play_pairs(setup: Setup, work: Work, tally: PairTally) -> None:
    game, stream = work.game, scratch(Stream)
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        deal(setup, work)
        game.pause_at_turns = True
        stream.state = derive(work.key, MOMENTS)
        moment = moment_in(stream, 0)
        play_on(setup, work, game)
        while game.step != Step.OVER and progress(game.table) < moment:
            play_on(setup, work, game)
        if game.step != Step.OVER and not setup.signal.stop:
            _try_pairs(setup, work, tally)


@rarely
def _try_pairs(setup: Setup, work: Work, tally: PairTally) -> None:
    table, known = work.game.table, scratch(_Known)
    wipe(known.is_known)
    free = table.rules.all_cards & ~table.seats[table.active].barred
    for one in bits(free):
        for other in bits(setup.options[one] & free):
            no_one, no_other = _blank_for(one), _blank_for(other)
            together = _lead(setup, work, known, one, other)
            together -= _lead(setup, work, known, one, no_other)
            alone = _lead(setup, work, known, no_one, other)
            alone -= _lead(setup, work, known, no_one, no_other)
            add(tally.leads[one][other], work.sample, together - alone)


def _blank_for(card: int) -> int:
    return MAX_CARDS + type_of(card) * RANKS


@rarely
def _lead(setup: Setup, work: Work, known: _Known, one: int, other: int) -> int:
    if not known.is_known[one][other]:
        game, outcome = copy_game(work), scratch(Outcome)
        seat = game.table.seats[game.table.active]
        grant(game, seat, one % MAX_CARDS, one >= MAX_CARDS)
        grant(game, seat, other % MAX_CARDS, other >= MAX_CARDS)
        play_out(setup, work, seat.index, outcome)
        known.is_known[one][other], known.lead[one][other] = True, outcome.lead
    return known.lead[one][other]
