"""The grant experiment: a player is handed a card in one copy of a game, and a blank in another.

Reports call a grant a gift. It shows what an ability is worth to anyone, bought or not.
"""

from collections.abc import Collection, Iterable, Mapping

from highbohn_sim.analysis.cards import STAGES, Gain, Gifts, Stage
from highbohn_sim.analysis.cards.stakes import THIRDS, describe_effect
from highbohn_sim.compiled import Record, Row, bit, bits, lowest_bit, rarely, row, scratch
from highbohn_sim.game.engine.answers import THIRD_FIELD
from highbohn_sim.game.engine.building import build
from highbohn_sim.game.engine.chance import Stream, derive, random_fraction
from highbohn_sim.game.engine.game import Game, Step
from highbohn_sim.game.engine.market import add_third_field, announce_card
from highbohn_sim.game.engine.table import Seat, all_seats, progress, stage
from highbohn_sim.game.engine.windows import open_window, wake
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.tables import When, cards_of_type, type_of
from highbohn_sim.simulation.deals import ITEMS, Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.job import Loop, TableRules
from highbohn_sim.simulation.outcomes import Outcome, OutcomeSums, count_difference
from highbohn_sim.simulation.rollouts import copy_game, play_out
from highbohn_sim.simulation.sums import Sum, add
from highbohn_sim.stats.estimates import Estimate, exact, mean, simultaneous

MIDDLE = STAGES.index("middle")
SIXTHS = 2 * THIRDS
MOMENTS = 4  # the label of the random stream that picks the turns for grants

Grant = tuple[int, int]  # a third of the game, and a card or the third field


class ItemGrants(Record):
    by_stage: Row[OutcomeSums] = row(THIRDS)
    lead_by_sixth: Row[Sum] = row(SIXTHS)
    # The leads themselves in the middle of the game, to show what pairing saves.
    lead_with: Sum
    lead_without: Sum


class GrantTally(Record):
    items: Row[ItemGrants] = row(ITEMS)


def grant_options(wanted: Collection[Grant]) -> tuple[int, ...]:
    """The loop's options: for each third of the game, the set of items to hand out."""
    return tuple(sum(bit(item) for when, item in wanted if when == n) for n in range(THIRDS))


def play_grants(setup: Setup, work: Work, tally: GrantTally) -> None:
    game, stream = work.game, scratch(Stream)
    for number in range(work.start, work.stop):
        deal_for_grants(setup, work, number, stream)
        next_stage, moment = 0, moment_in(stream, 0)
        while next_stage < THIRDS and game.step != Step.OVER and not setup.signal.stop:
            play_on(setup, work, game)
            if game.step != Step.OVER and _is_due(work, moment, next_stage):
                _try_grants(setup, work, tally, next_stage, int(moment * SIXTHS))
                next_stage += 1
                moment = moment_in(stream, next_stage)


GRANTS = Loop(play_grants, GrantTally)


@rarely
def deal_for_grants(setup: Setup, work: Work, number: int, stream: Stream) -> None:
    """Start a game that pauses at each turn, and the stream that picks its moments."""
    seat_players(setup, work, number)
    deal(setup, work)
    work.game.pause_at_turns = True
    stream.state = derive(work.key, MOMENTS)


def moment_in(stream: Stream, third: int) -> float:
    """A random point in this third of the game."""
    return (third + random_fraction(stream)) / THIRDS


@rarely
def grant(game: Game, seat: Seat, item: int, blank: bool) -> None:
    """Hand out a duplicate from outside the supply. It scores no price, so blanks are alike."""
    if blank:
        seat.barred |= _slot_of(item)
        seat.building_count += item != THIRD_FIELD
    elif item == THIRD_FIELD:
        add_third_field(seat)
    else:
        build(game, seat, item)
        announce_card(game, seat, When.BOUGHT, item, 0)
    wake(game, all_seats(game.table))
    open_window(game)


def _slot_of(item: int) -> int:
    """The set of items of which a player can have only one."""
    return bit(THIRD_FIELD) if item == THIRD_FIELD else cards_of_type(type_of(item))


def _is_due(work: Work, moment: float, next_stage: int) -> bool:
    """Whether `moment` falls about in the turn that starts now, so that the last has its share."""
    table = work.game.table
    turn = (table.rules.turn_up + table.rules.draw) / (table.full_deck * table.rules.exhaustions)
    return stage(table) >= next_stage and progress(table) + turn > moment


@rarely
def _try_grants(setup: Setup, work: Work, tally: GrantTally, when: int, sixth: int) -> None:
    seat, blank, real = work.game.table.active, scratch(Outcome), scratch(Outcome)
    items = setup.options[when] & ~work.game.table.seats[seat].barred
    while items:
        slot = _slot_of(lowest_bit(items))
        _play_grant(setup, work, lowest_bit(items), True, blank)
        for item in bits(items & slot):
            _play_grant(setup, work, item, False, real)
            counts = tally.items[item]
            count_difference(counts.by_stage[when], work.sample, real, blank)
            add(counts.lead_by_sixth[sixth], work.sample, real.margin - blank.margin)
            if when == MIDDLE:
                add(counts.lead_with, work.sample, real.margin)
                add(counts.lead_without, work.sample, blank.margin)
        items &= ~slot


def _play_grant(setup: Setup, work: Work, item: int, blank: bool, outcome: Outcome) -> None:
    game = copy_game(work)
    seat = game.table.active
    grant(game, game.table.seats[seat], item, blank)
    play_out(setup, work, seat, outcome)


def describe_grants(counts: ItemGrants, players: int, is_blank: bool, tolerance: float) -> Gifts:
    gifts = {
        name: describe_effect(effect, players, is_blank)
        for name, effect in zip(STAGES, counts.by_stage, strict=True)
    }
    return {
        "gift": gifts,
        "gift_by_sixth": [mean(total, players - 1) for total in counts.lead_by_sixth],
        "too_late": None if is_blank else _too_late(gifts, tolerance),
    }


def _too_late(gifts: Mapping[Stage, Gain], worthwhile: float) -> Stage | None:
    """The stage from which on the ability is clearly worth less than this, if there is one."""
    found = None
    for name in reversed(STAGES):
        gain = gifts[name]["margin"]
        if not gain or gain.high >= worthwhile:
            break
        found = name
    return found


def grants_to_compare(rule_set: RuleSet, names: Iterable[str]) -> set[Grant]:
    """The grants that show whether a cheaper card beats one of these."""
    index, needed = Names.of(rule_set).card, set[str]()
    for name in names:
        if cheaper := _cheaper(rule_set, name):
            needed |= {name, *cheaper}
    return {(MIDDLE, index(name)) for name in needed if not rule_set.buildings[name].is_blank}


def gift_values(tally: GrantTally, table_rules: TableRules) -> dict[str, Estimate | None]:
    """What each card is worth as a gift in mid-game, with intervals that hold all at once."""
    rule_set, cards = table_rules.rule_set, Names.of(table_rules.rule_set).cards
    others, alpha = table_rules.players - 1, simultaneous(len(cards))
    return {
        name: exact(0.0)
        if rule_set.buildings[name].is_blank
        else mean(tally.items[card].by_stage[MIDDLE].margin, others, alpha=alpha)
        for card, name in cards.items()
    }


def beaten_by(
    rule_set: RuleSet, name: str, values: Mapping[str, Estimate | None], zone: float
) -> list[str]:
    """The cheaper cards of its type whose gift values are clearly more than a zone higher."""
    own = values[name]
    return [
        other
        for other in _cheaper(rule_set, name)
        if own and (value := values[other]) and value.low > own.high + zone
    ]


def _cheaper(rule_set: RuleSet, name: str) -> list[str]:
    """The cheaper cards of its type. A card without an ability is compared with none."""
    card, own_type = rule_set.buildings[name], rule_set.rank_and_type(name)[1]
    return [
        other
        for other, building in rule_set.buildings.items()
        if not card.is_blank
        and building.price < card.price
        and rule_set.rank_and_type(other)[1] == own_type
    ]
