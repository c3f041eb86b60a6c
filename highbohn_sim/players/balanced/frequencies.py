"""How often the moment of a triggered effect comes, judged before play from the rules alone.

The constants are rounded from games of four `balanced` under the printed rules.
"""

from highbohn_sim.game.rules.limits import MAX_STEP
from highbohn_sim.game.rules.tables import Effect, When
from highbohn_sim.strategy import NONE, Rules, bits

# For each card that leaves the deck.
HARVESTS, TRADES, GIFTS = 0.26, 0.21, 0.014
KINDS_IN_A_TRADE = 2.3
# The chances that a field grows by one more bean before it is harvested.
SECOND_BEAN, BEST_GROWTH, BEYOND_FULL = 0.84, 0.81, 0.1
GROWTH_BY_SHARE = 0.66  # for a bean of average count


def cards_a_turn(rules: Rules) -> int:
    return rules.turn_up + rules.draw * (rules.players if rules.everyone_draws else 1)


def seats_heard(rules: Rules, effect: Effect) -> int:
    return effect.by_owner + effect.by_rival * (rules.players - 1)


def frequency(rules: Rules, effect: Effect) -> float:
    """Times a round, or for a purchase, the share of all purchases that meet the conditions."""
    cards, seats = cards_a_turn(rules), seats_heard(rules, effect)
    if effect.when == When.TURN_START:
        return seats
    if effect.when == When.HARVEST:
        return HARVESTS * cards * seats * _share_of_harvests(rules, effect)
    if effect.when == When.PURCHASE:
        offers = [rules.cards[card] for card in bits(rules.all_cards)]
        # Cheap cards are bought more often.
        return sum(
            1 / (2 + card.price)
            for card in offers
            if effect.bean in (NONE, card.coin) and card.price >= effect.min_thalers
        ) / sum(1 / (2 + card.price) for card in offers)
    share = 1.0 if effect.bean == NONE else rules.beans[effect.bean].count / rules.deck_size
    if effect.when == When.GIFT:
        return GIFTS * cards * seats * share * (rules.gifts and rules.max_deals > 0)
    if effect.when == When.TRADE:
        sides = rules.players if effect.by_rival else 2  # every trade has a rival in it
        return min(TRADES * cards, rules.max_deals) * sides * min(KINDS_IN_A_TRADE * share, 1.0)
    return 0.0


def _share_of_harvests(rules: Rules, effect: Effect) -> float:
    """Every kind is harvested about as often, since the common ones make larger fields."""
    beans = range(rules.kinds) if effect.bean == NONE else [effect.bean]
    return sum(_chance_to_qualify(rules, effect, bean) for bean in beans) / rules.kinds


def _chance_to_qualify(rules: Rules, effect: Effect, bean: int) -> float:
    meter, chance = rules.meters[bean], 1.0
    growth = GROWTH_BY_SHARE * rules.kinds * rules.beans[bean].count / rules.deck_size
    for size in range(1, min(rules.beans[bean].count, MAX_STEP) + 1):
        if size >= effect.min_beans and meter.pays[size] >= effect.min_thalers:
            return chance
        step = SECOND_BEAN if size == 1 else min(growth, BEST_GROWTH)
        chance *= step if size < meter.full else BEYOND_FULL
    return 0.0
