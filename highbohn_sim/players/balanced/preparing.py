"""The tables that `balanced` works out from the rules before play."""

from highbohn_sim.compiled.cache import native
from highbohn_sim.game.rules.limits import MAX_STEP
from highbohn_sim.game.rules.tables import Effect, When
from highbohn_sim.players.balanced.params import (
    HORIZON,
    METERS,
    PLACES,
    RATE_STEP,
    RATES,
    ROUNDS,
    SIZES,
    Params,
)
from highbohn_sim.players.balanced.prospects import NEW_FIELDS, TURN, outlook_index
from highbohn_sim.players.balanced.valuation import DRAWN_CARD, TURNED_UP_CARD, more_cards
from highbohn_sim.strategy import Ability, Rules, bits, has
from highbohn_sim.strategy.helpers import cards_a_turn
from highbohn_sim.strategy.moments import usual_times

# Thalers a bean, over all sizes of a stew.
STEW_BREAKS_EVEN, GOOD_STEW = 0.28, 0.44

# The rest is rounded from games of four `balanced` under the printed rules.
KINDS_IN_A_TRADE = 2.3
# The chances that a field grows by one more bean before it is harvested.
SECOND_BEAN, BEST_GROWTH, BEYOND_FULL = 0.84, 0.81, 0.1
GROWTH_BY_SHARE = 0.66  # for a bean of average count


def prepare(rules: Rules, params: Params) -> None:
    prepare_valuation(rules, params)
    params.any_thaler = 1.0 if rules.all_cards else 1 + params.plain
    arrival = params.arrival + params.variety * max(rules.kinds - 8, 0)
    beans_a_turn = arrival * cards_a_turn(rules)
    for rivals in range(len(params.level_by_rivals)):
        params.level_by_rivals[rivals] = beans_a_turn / (1 + params.rivalry * rivals) / RATE_STEP
    keep, urgency = params.keep_good, params.urgency
    for place in range(PLACES):
        params.keep_at.array[place:], share = keep, urgency
        for chances in range(rules.players):
            params.urgency_at.array[chances, place:] = share
            share *= params.urgency_waits
        keep, urgency = keep * params.keep_fades, urgency * params.urgency_fades
    native(_fill_outlook).run(rules, params)


def prepare_valuation(rules: Rules, params: Params) -> None:
    """Fill in all that the valuation of cards needs."""
    for bean in range(rules.kinds):
        params.share[bean] = rules.beans[bean].count / rules.deck_size
        params.per_card[bean] = _best_rate(rules, bean)
        params.any_card += params.share[bean] * params.per_card[bean]
    for card in bits(rules.all_cards):
        for line in range(rules.cards[card].effects):
            effect = rules.effects[card][line]
            params.effect_worth[card][line] = _effect_worth(rules, params, effect)
            params.frequency[card][line] = _frequency(rules, effect)
            if effect.kind == Ability.TRIGGERED and effect.when == When.HARVEST:
                params.weighs_harvests = True
        params.ability_worth[card] = sum(params.effect_worth[card])
        params.unusual |= _is_unusual(rules, card) << card


def _is_unusual(rules: Rules, card: int) -> bool:
    building, effect = rules.cards[card], rules.effects[card][0]
    has_no_parameter = effect.kind > Ability.END_BONUS or effect.limit > 0
    return has_no_parameter or building.effects > 1 or building.points != building.price


def _best_rate(rules: Rules, meter: int, largest: int = SIZES - 1) -> float:
    return max(rules.meters[meter].pays[size] / size for size in range(1, largest + 1))


def _effect_worth(rules: Rules, params: Params, effect: Effect) -> float:
    ability, typical = Ability(effect.kind), 1 / 6  # a common bean's share of the deck
    share = params.share[effect.bean] / typical if effect.bean >= 0 else 1
    if ability == Ability.BEANOMETER:
        sizes = range(1, rules.meters[effect.bean].full + 1)
        better, own = rules.meters[effect.meter].pays, rules.meters[effect.bean].pays
        return params.beanometer * share * sum(better[n] - own[n] for n in sizes) / len(sizes)
    if ability == Ability.EXTRA_FIELD:
        return params.reserved_field * share if effect.bean >= 0 else params.extra_field
    if ability == Ability.STEW:
        return params.stew * _stew_quality(rules, effect.meter)
    if ability == Ability.EXTRA_DRAW:
        draws = rules.players if rules.everyone_draws else 1
        return ROUNDS * more_cards(params, effect.cards * draws, DRAWN_CARD)
    if ability == Ability.EXTRA_TURN_UP:
        return ROUNDS * more_cards(params, effect.cards, TURNED_UP_CARD)
    scaled = {
        Ability.HARVEST_BONUS: params.harvest_bonus * (effect.thalers - effect.worth),
        Ability.HARVEST_TOLL: params.harvest_toll * share * rules.players / 4,
        Ability.GUEST: params.guest * share * bool(effect.hosts),
        Ability.STORE: params.store * 2 * effect.cards / (1 + effect.cards),
        Ability.PLANT_LIMIT: params.plant_limit * (effect.cards - rules.plant_limit),
        Ability.NO_PROTECTION: params.no_protection,
        Ability.PEEK: params.peek,
        Ability.ORDER_DRAW: params.order_draw,
        Ability.REORDER: params.reorder,
        Ability.CLOSE_TYPE: params.close_type,
        Ability.STEW_TOLL: params.stew_toll,
    }
    return scaled.get(ability, 0.0)


def _stew_quality(rules: Rules, meter: int) -> float:
    """From 0 for a stew that barely pays to about 1 for the 4 Saloon's."""
    thalers = beans = 0
    for size in range(1, rules.kinds + 1):
        thalers, beans = thalers + rules.meters[meter].pays[size], beans + size
    return max(thalers / beans - STEW_BREAKS_EVEN, 0.0) / (GOOD_STEW - STEW_BREAKS_EVEN)


def _fill_outlook(rules: Rules, params: Params) -> None:
    """Each turn a field is harvested, or pays its rent for a chance of more beans."""
    meters, stews, bonus_harvest, bonus_pays = rules.kinds, 0, -1, 0
    for card in bits(rules.all_cards):
        for effect in rules.effects[card]:
            meters = max(meters, effect.meter + 1)
            if effect.kind == Ability.STEW and effect.meter < METERS:
                stews |= 1 << effect.meter
            if effect.kind == Ability.HARVEST_BONUS:
                bonus_harvest, bonus_pays = effect.worth, effect.thalers
    for meter in range(min(meters, METERS)):
        for bonus in range(2):
            pays = outlook_index(0, meter, bonus, 0)
            for size in range(SIZES):
                thalers = rules.meters[meter].pays[size]
                thalers = min(bonus_pays if bonus and thalers == bonus_harvest else thalers, size)
                for level in range(RATES):
                    params.outlook[pays + level * SIZES + size] = thalers
            kinds, full = rules.kinds if has(stews, meter) else 0, rules.meters[meter].full
            quality = min(_stew_quality(rules, meter), 1.0)
            stew_rate = params.stew_rate * quality + params.poor_stew_rate * (1 - quality)
            for turns in range(1, HORIZON):
                for level in range(1 if kinds else RATES):
                    rate = stew_rate if kinds else (level + 0.5) * RATE_STEP
                    _step_back(params, pays + level * SIZES, turns, rate, full, kinds)


def _step_back(
    params: Params, pays: int, turns: int, rate: float, full: int, stew_kinds: int
) -> None:
    outlook, rent = params.outlook, params.rent * min((turns - 1) / params.rent_fades, 1.0)
    now, later = pays + turns * TURN, pays + (turns - 1) * TURN
    for size in range(full + 1):
        # Two tries at a bean. A stew wants only the kinds that it lacks.
        wanted = max(stew_kinds - size, 0) / stew_kinds if stew_kinds else 1.0
        odds, going_on = min(rate * wanted / 2, 1.0), -rent
        for beans in range(3):
            chance = odds * odds if beans == 2 else (1 - odds) * (2 * odds if beans else 1 - odds)
            grown = min(size + beans, full)
            forced = outlook[pays + grown] - outlook[later + grown]
            going_on += chance * (outlook[later + grown] + params.hazard * forced)
        outlook[now + size] = max(outlook[pays + size], going_on)
    for size in range(full + 1, SIZES):  # beans beyond a full field start the next one
        outlook[now + size] = outlook[pays + full] + outlook[now + size - full]
    packed = NEW_FIELDS + 2 * now // SIZES
    outlook[packed], outlook[packed + 1] = outlook[now + 1], outlook[now + 2] - outlook[now + 1]


def _frequency(rules: Rules, effect: Effect) -> float:
    """Times a round, or for a purchase, the share of all purchases that meet the conditions."""
    if effect.when == When.PURCHASE:
        offers = [rules.cards[card] for card in bits(rules.all_cards)]
        # Cheap cards are bought more often.
        return sum(
            1 / (2 + card.price)
            for card in offers
            if has(effect.beans, card.coin) and card.price >= effect.min_thalers
        ) / sum(1 / (2 + card.price) for card in offers)
    beans = list(bits(effect.beans))
    if effect.when == When.HARVEST:
        # Every kind is harvested about as often, since the common ones make larger fields.
        share = sum(_chance_to_qualify(rules, effect, bean) for bean in beans) / rules.kinds
    else:
        share = sum(rules.beans[bean].count for bean in beans) / rules.deck_size
        share = min(KINDS_IN_A_TRADE * share, 1.0) if effect.when == When.TRADE else share
    return usual_times(rules, effect) * share


def chance_to_grow(rules: Rules, bean: int) -> float:
    """The chance that a field which is not full gains one more bean before it is harvested."""
    growth = GROWTH_BY_SHARE * rules.kinds * rules.beans[bean].count / rules.deck_size
    return min(growth, BEST_GROWTH)


def _chance_to_qualify(rules: Rules, effect: Effect, bean: int) -> float:
    meter, chance = rules.meters[bean], 1.0
    for size in range(1, min(rules.beans[bean].count, MAX_STEP) + 1):
        if size >= effect.min_beans and meter.pays[size] >= effect.min_thalers:
            return chance
        step = SECOND_BEAN if size == 1 else chance_to_grow(rules, bean)
        chance *= step if size < meter.full else BEYOND_FULL
    return 0.0
