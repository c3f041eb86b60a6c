"""What the cards in play make of a moment, in thalers of margin. All of it is public knowledge."""

from highbohn_sim.compiled import Row, bit, bits, count_bits, inline, rarely, scratch
from highbohn_sim.compiled.floats import Floats, each, floats, put, where
from highbohn_sim.game.engine.actions import Moment
from highbohn_sim.game.engine.player import Player, Rewards
from highbohn_sim.game.engine.points import amount_of
from highbohn_sim.game.engine.table import Seat, Table, card_of_trigger, trigger_at
from highbohn_sim.game.engine.triggers import holds, is_spent, is_toll, moment_of, targets_of
from highbohn_sim.game.rules.tables import Action, Effect, Rules, When
from highbohn_sim.strategy.helpers import cards_a_turn, set_of, turns_left

# In thalers, while there is time to grow them.
HAND_CARD, KEPT_BEAN = 0.38, 0.3

# For each card that leaves the deck, rounded from games of four `balanced` under the printed rules.
PLANTINGS, HARVESTS, TRADES, GIFTS = 0.9, 0.26, 0.21, 0.014


@rarely
def moment_worth(
    table: Table, seat: Seat, when: int, actors: int, beans: int, size: int = 0, thalers: int = 0
) -> float:
    """What the effects that this moment would set off are worth to the seat's margin.

    `actors` and `beans` are sets. A harvest has a `size`, `thalers` and, for a stew, no beans.
    """
    return _weigh(table, seat, when, actors, beans, size, thalers, True)[0]


@rarely
def note_worths(
    worths: Row[float],
    table: Table,
    seat: Seat,
    when: int,
    actors: int,
    beans: int,
    size: int,
    thalers: int,
) -> None:
    """Write down `moment_worth` for each of these beans alone, without the named tolls."""
    by_bean = _weigh(table, seat, when, actors, beans, size, thalers, False)[1]
    put(worths, where(beans, by_bean, floats(worths)))


@rarely
def note_rewards(rewards: Rewards, table: Table, seat: Seat, partner: int) -> None:
    """Write down what each deal with this partner would set off."""
    me, other = bit(seat.index), bit(partner)
    note_worths(rewards.trade, table, seat, When.TRADE, me | other, -1, 0, 0)
    note_worths(rewards.gift_made, table, seat, When.GIFT, me, -1, 0, 0)
    note_worths(rewards.gift_received, table, seat, When.GIFT, other, -1, 0, 0)


@rarely
def offer_worth(table: Table, me: Player) -> float:
    """What the deal in `me.offer` would set off."""
    gives = set_of(me.offer.gives[0]) | set_of(me.offer.gives[1])
    gets = set_of(me.offer.gets[0]) | set_of(me.offer.gets[1])
    givers = (gives != 0) << me.seat | (gets != 0) << me.offer.partner
    when = When.TRADE if gives and gets else When.GIFT
    return moment_worth(table, table.seats[me.seat], when, givers, gives | gets, 0, 0)


def usual_times(rules: Rules, effect: Effect) -> float:
    """How often in a round the deed or turn comes that an effect waits for, whatever the bean."""
    cards, seats = cards_a_turn(rules), effect.by_owner + effect.by_rival * (rules.players - 1)
    if effect.when == When.PLANT:
        return PLANTINGS * cards * seats
    if effect.when == When.HARVEST:
        return HARVESTS * cards * seats
    if effect.when == When.GIFT:
        return GIFTS * cards * seats * (rules.gifts and rules.max_deals > 0)
    if effect.when == When.TRADE:
        sides = rules.players if effect.by_rival else 2  # every trade has a rival in it
        return min(TRADES * cards, rules.max_deals) * sides
    return 1.0 * seats * waits_for_a_turn(effect)


def waits_for_a_turn(effect: Effect) -> bool:
    return effect.when == When.TURN_START or effect.when == When.TURN_END


@inline
def _weigh(
    table: Table,
    seat: Seat,
    when: int,
    actors: int,
    beans: int,
    size: int,
    thalers: int,
    with_tolls: bool,
) -> tuple[float, Floats]:
    """The moment's worth, and what it would be with only one of its beans, by bean."""
    moment, total, by_bean = scratch(Moment), 0.0, each(0.0)
    moment_of(moment, when, seat.index)
    moment.actors, moment.beans, moment.size, moment.thalers = actors, beans, size, thalers
    moment.coins = thalers * (beans == 0)
    for index in bits(table.listeners[when]):
        owner = table.seats[index]
        for place in range(owner.trigger_count):
            effect = trigger_at(table, owner, place)
            if effect.when != when or (is_toll(effect) and not with_tolls):
                continue
            card = card_of_trigger(owner, place)
            if holds(owner, card, effect, moment) and not is_spent(owner, place, effect):
                worth = _effect_worth(table, seat, owner, place, moment)
                total, by_bean = (
                    total + worth,
                    by_bean + where(effect.beans, each(worth), each(0.0)),
                )
    return total, by_bean


@rarely
def _effect_worth(table: Table, seat: Seat, owner: Seat, place: int, moment: Moment) -> float:
    effect, worth = trigger_at(table, owner, place), 0.0
    action, amount = effect.action, amount_of(owner, effect, False)
    for index in bits(targets_of(table, owner.index, effect, moment.actors)):
        share = _share(table, seat, bit(index))
        if action == Action.STEAL:
            share -= _share(table, seat, bit(owner.index))
        elif action == Action.TAKE and moment.when == When.HARVEST and not moment.beans:
            share -= _share(table, seat, moment.actors)  # it comes out of the stew's yield
        worth += share * _moved(table, table.seats[index], action, amount, moment)
    if action == Action.PAY or action == Action.DISCARD or action == Action.STEAL:
        worth = -worth
    if action != Action.SCORE and action != Action.TAKE and action != Action.PAY:
        time_to_grow = min(0.5 * turns_left(table) / table.players, 1.0)
        worth *= time_to_grow * (KEPT_BEAN if action == Action.KEEP else HAND_CARD)
    if effect.limit:
        worth *= _chance_to_count(table, effect, effect.limit - owner.fired[place])
    return worth


def _share(table: Table, seat: Seat, whose: int) -> float:
    """What one point for the seat in this set adds to the margin of `seat`."""
    return 1.0 if whose == bit(seat.index) else -table.rules.inverse[table.players - 1]


def _moved(table: Table, target: Seat, action: int, amount: int, moment: Moment) -> int:
    """How much of the amount the action would find to move."""
    is_harvest = moment.when == When.HARVEST
    if action == Action.PAY:
        income = moment.thalers * (moment.actors == bit(target.index) and moment.beans != 0)
        return max(min(amount, target.spendable + (income if is_harvest else -income)), 0)
    if action == Action.DISCARD or action == Action.STEAL:
        return min(amount, target.hand_size)
    if action == Action.KEEP:
        return min(amount, moment.size - max(moment.thalers, 1)) * (moment.beans != 0)
    if action == Action.TAKE and is_harvest:
        return min(amount, moment.size - moment.thalers if moment.beans else moment.thalers)
    return amount


def _chance_to_count(table: Table, effect: Effect, left: int) -> float:
    """To set an effect off once more changes nothing if it would reach its limit anyway."""
    times = usual_times(table.rules, effect) * turns_left(table) / table.players
    times *= count_bits(effect.beans) * table.rules.inverse[table.rules.kinds]
    rarity = max(0.1 * effect.min_beans * effect.min_beans, effect.min_thalers * effect.min_thalers)
    excess = times / (left * (1 + 0.5 * rarity))
    return 1 / (1 + excess * excess * excess)
