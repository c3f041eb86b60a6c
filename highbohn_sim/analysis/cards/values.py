"""The ability, purchase and grant experiments.

A grant hands a player a card. Reports call it a gift, and docs/balance.md explains all three.
"""

from highbohn_sim.compiled import Record, Row, bit, bits, has, lowest_bit, rarely, row, scratch
from highbohn_sim.game.engine.answers import THIRD_FIELD
from highbohn_sim.game.engine.chance import Stream, derive
from highbohn_sim.game.engine.game import Pause, Step
from highbohn_sim.game.engine.table import progress, stage
from highbohn_sim.game.rules.limits import MAX_PLAYERS, MAX_TYPES
from highbohn_sim.game.rules.tables import THIRD
from highbohn_sim.simulation.copies import MOMENTS, STAGES, grant, moment_in, slot_of
from highbohn_sim.simulation.deals import ITEMS, Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.job import Loop
from highbohn_sim.simulation.outcomes import Effect, Outcome, count_difference, note_outcome
from highbohn_sim.simulation.rollouts import copy_game, play_out
from highbohn_sim.simulation.sums import Sum, add

# The options, each a set of items. GRANTS is followed by one for each later stage.
ABILITY, PURCHASE, GRANTS = 0, 1, 2

SIXTHS = 2 * STAGES


class BuyerEffects(Record):
    in_play: Effect
    by_stage: Row[Effect] = row(STAGES + 1)  # the last one is after the last turn


class ItemTally(Record):
    ability: BuyerEffects
    purchase: BuyerEffects
    granted: Row[Effect] = row(STAGES)
    granted_lead_by_sixth: Row[Sum] = row(SIXTHS)
    # The leads themselves in the middle of the game, to show what pairing saves.
    lead_with: Sum
    lead_without: Sum


class ValueTally(Record):
    items: Row[ItemTally] = row(ITEMS)


class _Purchase(Record):
    """The other copies' endings, which wait for the game as played to end."""

    item: int
    seat: int
    stage: int
    blank: Outcome
    refused: Outcome


class _Purchases(Record):
    count: int
    each: Row[_Purchase] = row(MAX_PLAYERS * (MAX_TYPES + 1))


def play_values(setup: Setup, work: Work, tally: ValueTally) -> None:
    game, purchases, stream = work.game, scratch(_Purchases), scratch(Stream)
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        deal(setup, work)
        game.pause, game.pause_at_turns = Pause.EACH_PURCHASE, True
        stream.state = derive(work.key, MOMENTS)
        purchases.count, next_stage, moment = 0, 0, moment_in(stream, 0)
        while game.step != Step.OVER and not setup.signal.stop:
            if play_on(setup, work, game):
                _try_purchase(setup, work, purchases)
            elif game.step != Step.OVER and _is_due(work, moment, next_stage):
                _try_grants(setup, work, tally, next_stage, int(moment * SIXTHS))
                next_stage += 1
                moment = moment_in(stream, next_stage)
        _count_purchases(setup, work, tally, purchases)


def _is_due(work: Work, moment: float, next_stage: int) -> bool:
    """Whether `moment` falls about in the turn that starts now, so that the last has its share."""
    table = work.game.table
    turn = (table.rules.turn_up + table.rules.draw) / (table.full_deck * table.rules.exhaustions)
    return stage(table) >= next_stage and progress(table) + turn > moment


@rarely
def _try_purchase(setup: Setup, work: Work, purchases: _Purchases) -> None:
    table, purchase = work.game.table, purchases.each[purchases.count]
    item, seat = work.game.answer, table.decider
    if item > THIRD_FIELD:  # the engine is about to refuse it
        return
    purchase.item, purchase.seat = item, seat
    purchase.stage = STAGES if table.ending else stage(table)
    purchases.count += 1
    if has(setup.options[ABILITY], item):
        _blank(setup, work, item, seat)
        play_out(setup, work, seat, purchase.blank)
    if has(setup.options[PURCHASE], item):
        refused = copy_game(work)
        refused.table.seats[seat].barred |= bit(item)
        refused.answered = False
        play_out(setup, work, seat, purchase.refused)


def _blank(setup: Setup, work: Work, item: int, seat: int) -> None:
    game = copy_game(work)
    if item != THIRD_FIELD:
        game.table.blank |= bit(item)
        return
    # A blank third field is paid for, and gone before anything can be planted on it.
    game.pause = Pause.EACH_DECISION
    play_on(setup, work, game)
    game.pause, game.answered = Pause.NEVER, False
    game.table.seats[seat].owned &= ~bit(THIRD)
    game.table.seats[seat].empty &= ~bit(THIRD)


@rarely
def _count_purchases(setup: Setup, work: Work, tally: ValueTally, purchases: _Purchases) -> None:
    as_played = scratch(Outcome)
    for index in range(purchases.count):
        purchase = purchases.each[index]
        counts = tally.items[purchase.item]
        note_outcome(as_played, work.game, purchase.seat)
        if has(setup.options[ABILITY], purchase.item):
            count_buyer(counts.ability, work, purchase.stage, as_played, purchase.blank)
        if has(setup.options[PURCHASE], purchase.item):
            count_buyer(counts.purchase, work, purchase.stage, as_played, purchase.refused)


@rarely
def count_buyer(effects: BuyerEffects, work: Work, when: int, one: Outcome, other: Outcome) -> None:
    count_difference(effects.by_stage[when], work.sample, one, other)
    if when < STAGES:
        count_difference(effects.in_play, work.sample, one, other)


@rarely
def _try_grants(setup: Setup, work: Work, tally: ValueTally, when: int, sixth: int) -> None:
    seat, blank, real = work.game.table.active, scratch(Outcome), scratch(Outcome)
    items = setup.options[GRANTS + when] & ~work.game.table.seats[seat].barred
    while items:
        slot = slot_of(lowest_bit(items))
        _play_grant(setup, work, lowest_bit(items), True, blank)
        for item in bits(items & slot):
            _play_grant(setup, work, item, False, real)
            counts = tally.items[item]
            count_difference(counts.granted[when], work.sample, real, blank)
            add(counts.granted_lead_by_sixth[sixth], work.sample, real.lead - blank.lead)
            if when == 1:
                add(counts.lead_with, work.sample, real.lead)
                add(counts.lead_without, work.sample, blank.lead)
        items &= ~slot


def _play_grant(setup: Setup, work: Work, item: int, blank: bool, outcome: Outcome) -> None:
    game = copy_game(work)
    seat = game.table.active
    grant(game, game.table.seats[seat], item, blank)
    play_out(setup, work, seat, outcome)


VALUES = Loop(play_values, ValueTally)
