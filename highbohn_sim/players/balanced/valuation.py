"""What a building or the third field would be worth if it were bought now.

A printed ability has a parameter. Any other effect is worth how often it will act, times what it
brings.
"""

from highbohn_sim.compiled import inline, lowest_bit, rarely
from highbohn_sim.game.engine.points import amount_of, is_scored_last
from highbohn_sim.game.engine.table import card_of_trigger, effects_of, next_seat, trigger_at
from highbohn_sim.game.rules.limits import MAX_EFFECTS, MAX_STEP, RANKS
from highbohn_sim.game.rules.tables import THIRD, Action, Effect, Per, To, When
from highbohn_sim.players.balanced.params import ROUNDS, Params
from highbohn_sim.players.balanced.prospects import Memory, rounds_left
from highbohn_sim.strategy import (
    NONE,
    Ability,
    Seat,
    Table,
    bit,
    bits,
    cards_of_type,
    cards_with,
    cash,
    count_bits,
    field_pays,
    has,
    has_ability,
    on_offer,
    points_of,
    price_for,
    type_of,
)
from highbohn_sim.strategy.moments import KEPT_BEAN, moment_worth, waits_for_a_turn

TOLLED_STEW = 0.4  # what is left of a stew Saloon's worth once a rival takes a toll
A_TOLL = 1.1  # the worth of a thaler that a toll takes
MORE_PURCHASES = 0.25  # for each thaler of a discount

# Shares of what a bean earns on a full field.
DRAWN_CARD, TURNED_UP_CARD = 0.8, 0.9
GLUT = 0.08  # how fast further cards lose their worth, since only so many can be planted
USUAL_HAND = 2.5
FIELD_RIPENS = 1.0  # rounds; a field that is started later than this before the end stays small
USUAL_PURSE, INCOME = 3.0, 1.8  # thalers to spend, and those that a round adds before any are spent
USUAL_DISCARDS = 2.5  # of a harvest
BUNCHED = 0.8  # how much a limit for each turn takes away, for each deed in an average turn
UNFORCED = 0.4  # the share of harvests that are not made for room, so that a bean can be kept

# How much more often a player does a deed for each thaler that it brings, less what that costs.
PULL_OF_GIFTS, PULL_OF_TRADES, PULL_OF_HARVESTS, PULL_OF_PLANTINGS = 4.0, 0.25, 0.3, 0.1
STRONGEST_PULL = 3.0  # thalers; for more than this there is nothing more to be done


def tipi_share(table: Table, seat: Seat) -> float:
    """What each thaler of cash adds to the score, beyond itself."""
    return 1 / seat.tipi_every if seat.tipi_every else 0.0


def one_more_field(seat: Seat, params: Params, memory: Memory, worth: float) -> float:
    is_fourth = count_bits(seat.owned & ~seat.reserved) > 2
    return worth * memory.use_left * (params.fourth_field if is_fourth else 1.0)


@rarely
def gain_at_harvest(table: Table, seat: Seat, card: int, more: int) -> int:
    """The thalers that the card would add to the fields' harvests, each with `more` beans."""
    gain = 0
    for line in range(effects_of(table, card)):
        effect = table.rules.effects[card][line]
        gain += _effect_at_harvest(table, seat, effect, more)
    return gain


def _effect_at_harvest(table: Table, seat: Seat, effect: Effect, more: int) -> int:
    kind, gain = effect.kind, 0
    for field in bits(seat.owned & ~seat.empty):
        plot, pays = seat.fields[field], field_pays(table, seat, field, more)
        if kind == Ability.BEANOMETER and plot.bean == effect.bean and not plot.stew:
            gain += table.rules.meters[effect.meter].pays[min(plot.size + more, MAX_STEP)] - pays
        elif kind == Ability.HARVEST_BONUS and pays == effect.worth:
            gain += effect.thalers - pays
    if kind == Ability.HARVEST_TOLL:
        for index in bits(table.growers[effect.bean]):
            for field in bits(table.seats[index].growing[effect.bean]):
                gain += field_pays(table, table.seats[index], field, more) > 0
    return gain


def _rival_stewers(table: Table, seat: Seat) -> float:
    stewers = 0.5 * (table.for_sale & cards_with(table, Ability.STEW) != 0)
    for index in range(table.players):
        stewers += index != seat.index and has_ability(table.seats[index], Ability.STEW)
    return min(stewers + 0.25 * (stewers > 0), 1.5)


@rarely
def ability_worth(table: Table, seat: Seat, params: Params, memory: Memory, card: int) -> float:
    worth = 0.0
    for line in range(effects_of(table, card)):
        worth += _effect_worth(table, seat, params, memory, card, line)
    return worth


@rarely
def yield_to_come(
    table: Table, seat: Seat, params: Params, memory: Memory, card: int, line: int
) -> float:
    """What an effect of one of the seat's own cards will yet add to its score."""
    effect = table.rules.effects[card][line]
    if effect.when == When.BOUGHT or (effect.limit > 0 and not _uses_left(table, seat, card, line)):
        return 0.0
    scored = amount_of(seat, effect, False) if is_scored_last(effect) else 0
    return _effect_worth(table, seat, params, memory, card, line) - scored


def _uses_left(table: Table, seat: Seat, card: int, line: int) -> int:
    uses = table.rules.effects[card][line].limit
    for place in range(seat.trigger_count):
        uses -= seat.fired[place] * (seat.triggers[place] == card * MAX_EFFECTS + line)
    return uses


def _to_pay(table: Table, seat: Seat, card: int) -> int:
    return 0 if has(seat.buildings, card) else price_for(table, seat, card)


@inline
def _effect_worth(
    table: Table, seat: Seat, params: Params, memory: Memory, card: int, line: int
) -> float:
    effect = table.rules.effects[card][line]
    ability, worth = effect.kind, params.effect_worth[card][line] * memory.use_left
    if (
        ability == Ability.BEANOMETER
        or ability == Ability.HARVEST_BONUS
        or ability == Ability.HARVEST_TOLL
    ):
        more = min(memory.turns // 2, 2)
        worth += 0.5 * _effect_at_harvest(table, seat, effect, more)
    elif ability == Ability.EXTRA_FIELD and effect.bean < 0:
        worth = one_more_field(seat, params, memory, params.extra_field)
    elif ability == Ability.CASH_BONUS:
        savings = params.savings * (rounds_left(table, memory) + 1) / ROUNDS
        final_cash = cash(seat) - _to_pay(table, seat, card) + savings
        worth = params.cash_bonus * max(final_cash / effect.every - 0.4, 0.0)
    elif ability == Ability.THIRD_FIELD_PRICE and not has(seat.owned, THIRD):
        field = min(
            one_more_field(seat, params, memory, params.third_field), seat.third_field_price
        )
        worth = max(field - effect.thalers, 0.0)
    elif ability == Ability.STEW_TOLL:
        worth = params.stew_toll * rounds_left(table, memory) / ROUNDS * _rival_stewers(table, seat)
    elif ability == Ability.STEW and memory.stews_are_tolled:
        worth *= TOLLED_STEW
    elif ability == Ability.END_BONUS:
        worth = effect.amount
    elif ability == Ability.TRIGGERED:
        return _trigger_worth(table, seat, params, memory, card, line, 0.0)
    elif ability == Ability.DISCOUNT:
        worth = _discount_worth(table, seat, params, memory, card, effect)
    if effect.limit:
        return _within_limit(worth / A_TOLL, _uses_left(table, seat, card, line)) * A_TOLL
    return worth


def _discount_worth(
    table: Table, seat: Seat, params: Params, memory: Memory, card: int, effect: Effect
) -> float:
    """Later cards score their points for less, and some would not have been bought at all."""
    rounds, saving = rounds_left(table, memory), 0.0
    for price in range(1, RANKS + 1):
        saving += min(effect.thalers, max(price - effect.min_price, 0)) / RANKS
    more = 1 + MORE_PURCHASES * saving
    purchases = _purchases_left(table, seat, card, rounds)
    return purchases * (more * saving + (more - 1) * for_bonus(table, seat, params))


@rarely
def gain_by_waiting(table: Table, seat: Seat, params: Params, memory: Memory, card: int) -> float:
    """What the card's effects would be worth more a round later, as harmful ones are."""
    gain, rounds = 0.0, max(rounds_left(table, memory), 1.0)
    for line in range(effects_of(table, card)):
        effect, now = (
            table.rules.effects[card][line],
            _effect_worth(table, seat, params, memory, card, line),
        )
        if effect.kind != Ability.TRIGGERED:
            gain -= now / rounds * (effect.when != When.END)
        elif effect.when != When.END:
            gain += _trigger_worth(table, seat, params, memory, card, line, 1.0) - now
    return gain


def spare_thaler(table: Table, seat: Seat) -> int:
    """Thalers that buy nothing go first, then those that are the most easily replaced."""
    best, least = 0, 1e9
    for bean in range(table.rules.kinds):
        if seat.thalers[bean]:
            has_use = on_offer(table, seat) & table.rules.beans[bean].buys != 0
            cost = has_use * (1 - table.rules.beans[bean].count / table.rules.deck_size)
            if cost < least:
                best, least = bean, cost
    return best


def for_bonus(table: Table, seat: Seat, params: Params) -> float:
    """One more building's share in the bonus, scaled to the printed table's top of 8."""
    return (
        (params.building + params.collecting * seat.building_count)
        * table.rules.bonus[table.rules.types]
        / 8
    )


def card_worth(table: Table, seat: Seat, params: Params, memory: Memory, card: int) -> float:
    ability = ability_worth(table, seat, params, memory, card)
    return worth_with(table, seat, params, memory, card, ability)


@inline
def worth_with(
    table: Table, seat: Seat, params: Params, memory: Memory, card: int, ability: float
) -> float:
    """A printed card scores its price, so it costs only what a Tipi would have paid on that."""
    paid = price_for(table, seat, card)
    cost = paid * (params.thrift + tipi_share(table, seat))
    cost += paid - points_of(table, card)
    if purchases_are_heard(table, seat):
        cost -= _through_owned_cards(table, seat, params, memory, card)
    return ability + for_bonus(table, seat, params) - cost


@rarely
def _trigger_worth(
    table: Table, seat: Seat, params: Params, memory: Memory, card: int, line: int, wait: float
) -> float:
    """What a card's triggered effect would bring, if the card were bought in `wait` rounds."""
    effect, left = table.rules.effects[card][line], rounds_left(table, memory)
    rounds = max(left - wait, 0.0)
    times = _times(table, seat, params, memory, card, line, rounds)
    # When it acts, on average, as a share of the time that is left.
    then = 0.0 if effect.when == When.BOUGHT else 1.0 if effect.when == When.END else 0.5
    then = min(wait / max(left, 1.0) * (1 - then) + then, 1.0)
    amount = effect.amount * _counted(table, seat, params, effect, card, left, then)
    purse = max(seat.spendable - _to_pay(table, seat, card), 0)
    once = _outcome(table, seat, params, effect, 1.0, amount, rounds, purse)
    times *= _fed(table, effect, once)
    if effect.limit:
        is_certain = effect.when in (When.BOUGHT, When.RESHUFFLE, When.END) or waits_for_a_turn(
            effect
        )
        uses = _uses_left(table, seat, card, line)
        times = min(times, uses) if is_certain else _within_limit(times, uses)
    return _outcome(table, seat, params, effect, times, amount, rounds, purse)


def _fed(table: Table, effect: Effect, worth: float) -> float:
    """How much more often than usual an effect acts, when its owner and the rivals play for it."""
    when, rivals = effect.when, table.players - 1
    pull = PULL_OF_GIFTS * (when == When.GIFT) + PULL_OF_TRADES * (when == When.TRADE)
    pull += PULL_OF_HARVESTS * (when == When.HARVEST) + PULL_OF_PLANTINGS * (when == When.PLANT)
    pull *= max(min(worth, STRONGEST_PULL), -STRONGEST_PULL)
    by_owner, by_rivals = _swayed(pull), _swayed(-pull / rivals)
    seats = effect.by_owner + effect.by_rival * rivals
    return (effect.by_owner * by_owner + effect.by_rival * rivals * by_rivals) / seats


def _swayed(pull: float) -> float:
    return 1 + pull if pull > 0 else 1 / (1 - pull)


@rarely
def _outcome(
    table: Table,
    seat: Seat,
    params: Params,
    effect: Effect,
    times: float,
    amount: float,
    rounds: float,
    purse: int,
) -> float:
    """What it adds to its owner's margin if an effect acts so many times in so many rounds."""
    rivals, rival = table.players - 1, table.seats[next_seat(table, seat.index)]
    # The shares of those times in which it befalls the owner, and any one rival.
    own, other = 1.0 * (effect.to == To.OWNER), 1.0 * (effect.to == To.RIVALS)
    if effect.to == To.LEADER:
        other = 1 / rivals
    elif effect.to == To.ACTOR:
        sides = 2.0 if effect.when == When.TRADE else 1.0
        share = sides / (table.players if sides > 1 else effect.by_owner + rivals)
        own, other = (share * effect.by_owner, share) if effect.by_rival else (1.0, 0.0)
    theirs = _befalls(table, rival, params, effect, times * other, amount, rounds, rival.spendable)
    if effect.action == Action.STEAL:
        loot = -theirs * rivals
        return loot / (1 + GLUT * loot / (params.any_card * max(rounds, 1.0))) - theirs
    return _befalls(table, seat, params, effect, times * own, amount, rounds, purse) - theirs


def _befalls(
    table: Table,
    seat: Seat,
    params: Params,
    effect: Effect,
    times: float,
    amount: float,
    rounds: float,
    purse: int,
) -> float:
    """What one player gains if the action befalls it so many times."""
    action, is_now = effect.action, effect.when == When.BOUGHT
    if action == Action.SCORE or not times * amount:
        return times * amount
    if action == Action.TAKE:
        spendable = 0.25 * params.coin * min(rounds / 3, 1.0) * (effect.when != When.END)
        most = USUAL_DISCARDS if effect.when == When.HARVEST else 20.0
        return times * min(amount, most) * (1 + spendable)
    if action == Action.PAY:
        if is_now:
            return -times * min(amount, purse)
        due = times * min(amount, USUAL_PURSE + purse)
        return -_within_limit(due, purse + INCOME * (rounds + 2))
    can_plant = (rounds > 1) * (1 - 0.5 / max(rounds, 1.0)) * (effect.when != When.END)
    if action == Action.DRAW:
        return (
            more_cards(params, times * amount / max(rounds, 1.0), DRAWN_CARD) * rounds * can_plant
        )
    if action == Action.KEEP:
        return times * UNFORCED * min(amount, USUAL_DISCARDS) * KEPT_BEAN * can_plant
    cards = times * min(amount, seat.hand_size if is_now else USUAL_HAND)
    cards = _within_limit(cards, seat.hand_size + seat.draw * (rounds + 1))
    return -cards * DRAWN_CARD * params.any_card * can_plant


def more_cards(params: Params, cards: float, share: float) -> float:
    """The worth of so many more cards in one round."""
    return share * params.any_card * cards / (1 + GLUT * cards)


def _within_limit(times: float, limit: float) -> float:
    """About the mean of a count of chance events that is cut off at `limit`."""
    mean, most = times * times, limit * limit
    return min(times, limit) * (1 - mean * most / ((mean + most) * (mean + most)))


def _times(
    table: Table, seat: Seat, params: Params, memory: Memory, card: int, line: int, rounds: float
) -> float:
    effect, often = table.rules.effects[card][line], params.frequency[card][line]
    if effect.when == When.BOUGHT or effect.when == When.END:
        return 1.0
    if effect.when == When.RESHUFFLE:
        to_come = table.rules.exhaustions - table.exhausted - 1 + table.rules.equal_turns
        return max(to_come, 0) * rounds / max(rounds_left(table, memory), rounds, 0.1)
    if effect.when == When.PURCHASE:
        purchases = 0.0
        for index in range(table.players):
            if effect.by_owner if index == seat.index else effect.by_rival:
                purchases += _purchases_left(table, table.seats[index], card, rounds)
        return often * purchases
    if waits_for_a_turn(effect):  # this turn has begun, but has yet to end
        turns = max(rounds * table.players - (effect.when == When.TURN_START), 0.0)
        first_own = (seat.index - table.active - (effect.when == When.TURN_START)) % table.players
        own = (int(turns + 1e-6) - first_own + table.players - 1) // table.players
        return effect.by_owner * own + effect.by_rival * (turns - own)
    if effect.per_turn:
        often /= 1 + BUNCHED * often / (table.players * effect.per_turn**2)
    if effect.when == When.HARVEST:
        return often * max(rounds - FIELD_RIPENS, 0.0) + _ripening(table, seat, effect, rounds)
    return often * max(rounds - 0.5 / table.players, 0.0)


def _ripening(table: Table, seat: Seat, effect: Effect, rounds: float) -> float:
    """How many of the fields now on the table will meet a harvest's conditions."""
    fields, growth = 0.0, min(rounds, 1.5)
    for index in range(table.players):
        grower = table.seats[index]
        if not (effect.by_owner if index == seat.index else effect.by_rival):
            continue
        for field in bits(grower.owned & ~grower.empty):
            plot, chance = grower.fields[field], 1.0
            if effect.bean != NONE and (plot.stew or not has(effect.beans, plot.bean)):
                continue
            for more in range(5):
                pays = field_pays(table, grower, field, more)
                if plot.size + more >= effect.min_beans and pays >= effect.min_thalers:
                    fields += chance
                    break
                chance *= 0.45 * growth
    return fields


def _purchases_left(table: Table, seat: Seat, card: int, rounds: float) -> float:
    """How many more buildings the seat is likely to buy, of other types than this card's."""
    cards, types = on_offer(table, seat) & ~cards_of_type(type_of(card)), 0
    while cards:
        cards &= ~cards_of_type(type_of(lowest_bit(cards)))
        types += 1
    return types * min(0.3 + 0.06 * rounds, 0.65)


def _counted(
    table: Table, seat: Seat, params: Params, effect: Effect, card: int, rounds: float, then: float
) -> float:
    """How many times the amount will count, once the share `then` of the rounds has gone."""
    if effect.per == Per.NONE:
        return 1.0
    if effect.per == Per.BUILDING:
        count = count_bits(seat.buildings | bit(card)) + then * _purchases_left(
            table, seat, card, rounds
        )
    elif effect.per == Per.FIELD:
        count = count_bits(seat.owned) + then * min(0.1 * rounds, 0.8)
    elif effect.per == Per.THALER:
        count = cash(seat) - _to_pay(table, seat, card)
        count += then * then * params.savings * (rounds + 1) / ROUNDS
    else:
        count = seat.hand_size + (USUAL_HAND - seat.hand_size) * min(then * rounds, 1.0)
    if not then:
        return float(int(count) // effect.every)
    return max(count - 0.5 * (effect.every - 1), 0.0) / effect.every


def purchases_are_heard(table: Table, seat: Seat) -> bool:
    """Whether an effect on the table may count what the seat buys, or be set off by it."""
    return has_ability(seat, Ability.TRIGGERED) | (table.listeners[When.PURCHASE] != 0)


@rarely
def _through_owned_cards(
    table: Table, seat: Seat, params: Params, memory: Memory, card: int
) -> float:
    """What buying this card sets off on cards that are on the table, to the seat's advantage."""
    paid, coin = price_for(table, seat, card), table.rules.cards[card].coin
    worth = for_one_more(table, seat, params, memory, Per.BUILDING)
    worth -= paid * for_one_more(table, seat, params, memory, Per.THALER)
    if table.listeners[When.PURCHASE]:
        worth += moment_worth(table, seat, When.PURCHASE, bit(seat.index), bit(coin), 0, paid)
    return worth


@rarely
def for_one_more(table: Table, seat: Seat, params: Params, memory: Memory, per: int) -> float:
    """What the seat's own effects would bring for one more building, field, thaler or card."""
    worth, rounds = 0.0, rounds_left(table, memory)
    for place in range(seat.trigger_count):
        effect, card = trigger_at(table, seat, place), card_of_trigger(seat, place)
        if effect.kind == Ability.TRIGGERED and effect.per == per and effect.when != When.BOUGHT:
            line = seat.triggers[place] % MAX_EFFECTS
            times = _times(table, seat, params, memory, card, line, rounds)
            if effect.limit:
                times = min(times, effect.limit - seat.fired[place])
            amount, purse = effect.amount / effect.every, seat.spendable
            now = 1.0 * amount_of(seat, effect, False)
            worth += _outcome(table, seat, params, effect, times, now + amount, rounds, purse)
            worth -= _outcome(table, seat, params, effect, times, now, rounds, purse)
    return worth
