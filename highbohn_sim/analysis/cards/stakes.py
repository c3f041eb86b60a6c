"""The purchase experiment: the game is copied at each purchase, and at the first chance to buy.

In one copy the card is blank, which shows what its ability earns. In another the player is refused
the card, which shows what buying it gains. The third field is measured like a card.
"""

from highbohn_sim.analysis.cards import STAGES, BuyersGains, Gain, Purchases
from highbohn_sim.compiled import Codes, Record, Row, bit, bits, has, rarely, row, scratch, wipe
from highbohn_sim.game.engine.answers import THIRD_FIELD
from highbohn_sim.game.engine.chance import Stream, derive
from highbohn_sim.game.engine.deck import shuffle_in
from highbohn_sim.game.engine.game import Game, Pause
from highbohn_sim.game.engine.market import buyable_items
from highbohn_sim.game.engine.table import Decision, stage
from highbohn_sim.game.rules.limits import MAX_PLAYERS, MAX_TYPES
from highbohn_sim.game.rules.tables import THIRD, cards_of_type, type_of
from highbohn_sim.players.expert.weights import MAX_MEMBERS
from highbohn_sim.simulation.deals import ITEMS, Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.job import Loop
from highbohn_sim.simulation.outcomes import (
    Outcome,
    OutcomeSums,
    count_difference,
    note_outcome,
    share_change,
)
from highbohn_sim.simulation.rollouts import copy_game, play_out
from highbohn_sim.simulation.sums import Sum, add
from highbohn_sim.stats.estimates import exact, mean

THIRDS = len(STAGES)  # of a game. Purchases of the last round count as a stage after them.
FUTURES = 5  # the label of the random streams that shuffle the deck anew


class Ask(Codes):
    """What to measure. The loop has an option for each item, which is a sum of these."""

    GAIN = 1
    TEXT = 2
    TYPE_GAIN = 4
    CHANCE_GAIN = 8
    CHANCE_TEXT = 16
    # Each one more plays the moment out once more, with the deck in another order.
    REPEAT = 32


AT_A_PURCHASE = Ask.GAIN | Ask.TEXT
AT_A_CHANCE = Ask.CHANCE_GAIN | Ask.CHANCE_TEXT


class BuyerEffects(Record):
    in_play: OutcomeSums
    by_stage: Row[OutcomeSums] = row(THIRDS + 1)


class MemberStakes(Record):
    """Margins, in the deals of one member of a panel."""

    stake: Sum
    text: Sum
    chance_stake: Sum
    chance_text: Sum


class CardStakes(Record):
    # Shares of the games.
    reach: Sum
    bought_in_play: Sum
    bought_last: Sum
    picked: Sum  # of those with a chance

    gain: BuyerEffects
    text: BuyerEffects
    stake: Sum  # of all a game's purchases
    chance_gain: OutcomeSums
    chance_text: OutcomeSums
    chance_stake: Sum
    members: Row[MemberStakes] = row(MAX_MEMBERS)

    # Of its owners.
    acts: Sum
    uses: Sum


class StakeTally(Record):
    items: Row[CardStakes] = row(ITEMS)
    types: Row[Sum] = row(MAX_TYPES)


class _Endings(Record):
    """How the copies that were made at one moment ended."""

    card: int
    seat: int
    stage: int
    asked: int  # of this moment, which may be a chance, a purchase or both
    bought: Outcome
    blank: Outcome
    refused: Outcome
    type_refused: Outcome


class _Seen(Record):
    """What one game has shown. Its purchases wait for its end, as it is the copy that buys."""

    chances: int  # sets of cards
    bought_in_play: int
    bought_last: int
    count: int
    purchases: Row[_Endings] = row(MAX_PLAYERS * (MAX_TYPES + 1))


def play_stakes(setup: Setup, work: Work, tally: StakeTally) -> None:
    game, seen = work.game, scratch(_Seen)
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        deal(setup, work)
        game.pause = Pause.EACH_DECISION
        wipe(seen)
        while not setup.signal.stop and play_on(setup, work, game):
            if game.table.decision == Decision.BUY:
                _at_the_market(setup, work, tally, seen)
        _count_purchases(work, tally, seen)
        _count_game(setup, work, tally, seen)


STAKES = Loop(play_stakes, StakeTally)


def is_nothing(effect: OutcomeSums) -> bool:
    return not (effect.margin.xx or effect.score.xx or effect.win.xx)


def describe_effect(effect: OutcomeSums, players: int, is_blank: bool = False) -> Gain:
    """A blank card that changed no game is worth exactly nothing. Any other may be lucky."""
    if is_blank and effect.margin.n and is_nothing(effect):
        zero = exact(0.0)
        return {"score": zero, "margin": zero, "win_share": zero, "samples": effect.margin.n}
    return {
        "score": mean(effect.score),
        "margin": mean(effect.margin, players - 1),
        "win_share": share_change(effect.win),
        "samples": effect.margin.n,
    }


def describe_purchases(counts: CardStakes, players: int, is_blank: bool) -> Purchases:
    return {
        "ability": describe_effect(counts.text.in_play, players, is_blank),
        "purchase": describe_effect(counts.gain.in_play, players),
        "last_round": describe_stage(counts, THIRDS, players, is_blank),
    }


def describe_stage(counts: CardStakes, when: int, players: int, is_blank: bool) -> BuyersGains:
    return {
        "ability": describe_effect(counts.text.by_stage[when], players, is_blank),
        "purchase": describe_effect(counts.gain.by_stage[when], players),
    }


@rarely
def _at_the_market(setup: Setup, work: Work, tally: StakeTally, seen: _Seen) -> None:
    table, answer = work.game.table, work.game.answer
    cards = buyable_items(table, table.seats[table.decider])
    bought = cards & bit(answer) if 0 <= answer < ITEMS else 0
    for card in bits(cards & ~seen.chances & ~bought):
        _try_chance(setup, work, tally.items[card], card)
    if bought:
        _try_purchase(setup, work, tally.items[answer], seen, answer)
    seen.chances |= cards


@rarely
def _try_chance(setup: Setup, work: Work, counts: CardStakes, card: int) -> None:
    ends = scratch(_Endings)
    ends.card, ends.seat = card, work.game.table.decider
    ends.asked = setup.options[card] & AT_A_CHANCE
    _try_futures(setup, work, counts, ends, 0)


@rarely
def _try_purchase(setup: Setup, work: Work, counts: CardStakes, seen: _Seen, card: int) -> None:
    """A card that is bought at its first chance needs one set of copies for both."""
    table, ends = work.game.table, seen.purchases[seen.count]
    seen.count += 1
    seen.bought_in_play |= 0 if table.ending else bit(card)
    seen.bought_last |= bit(card) if table.ending else 0
    ends.card, ends.seat = card, table.decider
    ends.stage = THIRDS if table.ending else stage(table)
    ends.asked = setup.options[card] & ~(AT_A_CHANCE if has(seen.chances, card) else 0)
    if ends.asked & Ask.TYPE_GAIN:
        _refuse(setup, work, 0, ends.seat, cards_of_type(type_of(card)), ends.type_refused)
    _try_futures(setup, work, counts, ends, 1)
    _try_without(setup, work, 0, ends)


@rarely
def _try_futures(setup: Setup, work: Work, counts: CardStakes, ends: _Endings, first: int) -> None:
    if ends.asked & (AT_A_PURCHASE | AT_A_CHANCE):
        for future in range(first, 1 + setup.options[ends.card] // Ask.REPEAT):
            _buy(setup, work, future, ends.card, False, ends.bought)
            _try_without(setup, work, future, ends)
            _count_endings(work, counts, ends)


@rarely
def _try_without(setup: Setup, work: Work, future: int, ends: _Endings) -> None:
    if ends.asked & (Ask.TEXT | Ask.CHANCE_TEXT):
        _buy(setup, work, future, ends.card, True, ends.blank)
    if ends.asked & (Ask.GAIN | Ask.CHANCE_GAIN):
        _refuse(setup, work, future, ends.seat, bit(ends.card), ends.refused)


@rarely
def _copy_with_future(work: Work, future: int) -> Game:
    """Future 0 is the real one. The others keep the top card, which a player may have seen."""
    game, stream = copy_game(work), scratch(Stream)
    if future:
        stream.state = derive(derive(work.key, FUTURES), future)
        game.shuffle_key = derive(stream.state, FUTURES)
        for size in range(game.table.deck_size - 1):
            shuffle_in(game, stream, size, game.deck[size], 1)
    return game


@rarely
def _buy(setup: Setup, work: Work, future: int, card: int, blank: bool, end: Outcome) -> None:
    game, seat = _copy_with_future(work, future), work.game.table.decider
    game.answer = card
    if blank and card == THIRD_FIELD:
        # A blank third field is paid for, and gone before anything can be planted on it.
        game.pause = Pause.EACH_DECISION
        play_on(setup, work, game)
        game.pause, game.answered = Pause.NEVER, False
        game.table.seats[seat].owned &= ~bit(THIRD)
        game.table.seats[seat].empty &= ~bit(THIRD)
    elif blank:
        game.table.blank |= bit(card)
    play_out(setup, work, seat, end)


@rarely
def _refuse(setup: Setup, work: Work, future: int, seat: int, cards: int, end: Outcome) -> None:
    game = _copy_with_future(work, future)
    game.table.seats[seat].barred |= cards
    game.answered = False
    play_out(setup, work, seat, end)


@rarely
def _count_purchases(work: Work, tally: StakeTally, seen: _Seen) -> None:
    for index in range(seen.count):
        ends = seen.purchases[index]
        note_outcome(ends.bought, work.game, ends.seat)
        _count_endings(work, tally.items[ends.card], ends)
        if ends.card != THIRD_FIELD and ends.stage < THIRDS:
            uses = work.game.results[ends.seat].uses[type_of(ends.card)]
            add(tally.items[ends.card].acts, work.sample, uses > 0)
            add(tally.items[ends.card].uses, work.sample, uses)
        if ends.asked & Ask.TYPE_GAIN:
            lead = ends.bought.margin - ends.type_refused.margin
            add(tally.types[type_of(ends.card)], work.sample, lead, 0)


@rarely
def _count_endings(work: Work, counts: CardStakes, ends: _Endings) -> None:
    asked, member = ends.asked, counts.members[work.member]
    gain, text = ends.bought.margin - ends.refused.margin, ends.bought.margin - ends.blank.margin
    if asked & Ask.CHANCE_TEXT:
        count_difference(counts.chance_text, work.sample, ends.bought, ends.blank)
        add(member.chance_text, work.sample, text)
    if asked & Ask.CHANCE_GAIN:
        count_difference(counts.chance_gain, work.sample, ends.bought, ends.refused)
        add(counts.chance_stake, work.sample, gain, 0)
        add(member.chance_stake, work.sample, gain, 0)
    if asked & Ask.TEXT:
        _count_buyer(counts.text, work, ends.stage, ends.bought, ends.blank)
        if ends.stage < THIRDS:
            add(member.text, work.sample, text)
    if asked & Ask.GAIN:
        _count_buyer(counts.gain, work, ends.stage, ends.bought, ends.refused)
        add(counts.stake, work.sample, gain, 0)
        add(member.stake, work.sample, gain, 0)


@rarely
def _count_buyer(into: BuyerEffects, work: Work, when: int, one: Outcome, other: Outcome) -> None:
    count_difference(into.by_stage[when], work.sample, one, other)
    if when < THIRDS:
        count_difference(into.in_play, work.sample, one, other)


@rarely
def _count_game(setup: Setup, work: Work, tally: StakeTally, seen: _Seen) -> None:
    """A stake is a mean over games, so each game counts whether or not the card came up."""
    sample, types = work.sample, 0
    for card in bits(work.game.table.rules.all_cards | bit(THIRD_FIELD)):
        counts, asked = tally.items[card], setup.options[card]
        member, futures = counts.members[work.member], 1 + asked // Ask.REPEAT
        add(counts.reach, sample, has(seen.chances, card))
        add(counts.bought_in_play, sample, has(seen.bought_in_play, card))
        add(counts.bought_last, sample, has(seen.bought_last, card))
        if has(seen.chances, card):
            add(counts.picked, sample, has(seen.bought_in_play | seen.bought_last, card))
        if asked & Ask.GAIN:
            add(counts.stake, sample, 0, futures)
            add(member.stake, sample, 0, futures)
        if asked & Ask.CHANCE_GAIN:
            add(counts.chance_stake, sample, 0, futures)
            add(member.chance_stake, sample, 0, futures)
        types |= bit(type_of(card)) if asked & Ask.TYPE_GAIN else 0
    for building_type in bits(types):
        add(tally.types[building_type], sample, 0)
