"""What `tune` may change, and the tables that follow from it. tuned/ holds the values in use."""

import numpy as np

from highbohn_sim import strategy
from highbohn_sim.compiled import vector_row
from highbohn_sim.compiled.floats import TABLE_SIZE
from highbohn_sim.game.rules.limits import MAX_DECK, MAX_EFFECTS, MAX_KINDS, MAX_PLAYERS, MAX_STEP
from highbohn_sim.game.rules.tables import MAX_CARDS
from highbohn_sim.strategy import Row, param, row

HORIZON = 12  # turns; no field lasts much longer, so more time makes no difference
RATES = 16  # levels of how fast a field grows
RATE_STEP = 0.06  # beans a turn between two levels
METERS = 32
SIZES = MAX_STEP + 1
ROUNDS = 10  # the span for which parameters give an ability's worth
PLACES = 16  # in the hand; cards further back count as this far


class Params(strategy.Params):
    # By turns left, meter (then again with a harvest bonus), rate and size: a field's worth.
    outlook: Row[float] = row(TABLE_SIZE, dtype=np.float32)

    # Fields.
    arrival: float = param(0.46, 0.15, 1, "share of a kind's cards that reach its only grower")
    rivalry: float = param(0.22, 0, 1.5, "how much each rival grower thins that out")
    counting: float = param(0.38, 0, 1.5, "trust in the count of unseen cards")
    rent: float = param(0.08, 0, 0.3, "what any field should earn in a turn")
    rent_fades: float = param(9.4, 1, 20, "turns before the end from which a new field earns less")
    hazard: float = param(0.18, 0, 0.45, "chance in a turn of having to clear a field")
    copies: float = param(0.35, 0, 1.2, "chance that cards in hand reach their field")
    fresh_copies: float = param(0.33, 0, 1.5, "the same for a field that is yet to be started")
    coin: float = param(0.38, 0, 0.8, "extra worth of a thaler that could buy a building")
    first_coin: float = param(0.24, 0, 1, "more still while it has none of that bean")
    empty_field: float = param(0.19, -0.3, 0.8, "worth of keeping a field empty")
    upheaval: float = param(
        -0.02, -0.4, 0.6, "cost of any harvest for room, beyond the lost growth"
    )
    bulk: float = param(0.04, -0.1, 0.25, "added to a harvest's loss for each bean on the field")
    ripeness: float = param(0.09, -0.2, 0.6, "taken off it for each thaler that the field pays")
    near_miss: float = param(0.04, -0.3, 0.8, "added to it if one more bean would pay more")
    exposure: float = param(0.12, 0, 0.8, "share of its best field that a lone bean puts at risk")
    crowding: float = param(-0.07, -0.4, 0.5, "cost of a new kind while the front card needs room")
    room_anyway: float = param(0.34, 0, 1.2, "share of the room that the front card would take")
    room_turned_up: float = param(
        0.13, 0, 1.2, "share of the room that a turned-up card would take"
    )
    reserved: float = param(0.16, 0, 0.8, "extra worth of a bean on a field that takes no other")
    stew_rate: float = param(0.7, 0.1, 1.6, "beans a turn that a well paid new stew gains")
    poor_stew_rate: float = param(0.24, 0, 1.2, "the same for one that barely pays")
    stew_liking: float = param(0.02, -0.5, 0.5, "extra worth of a bean in a stew")
    stew_fear: float = param(0.2, -0.2, 0.5, "taken off that while a rival has a toll on stews")
    toll_liking: float = param(0.28, -0.3, 1.2, "extra worth of a bean on which it takes a toll")
    toll_fear: float = param(0.11, -0.3, 0.7, "less worth of a bean on which a rival does")
    store_resale: float = param(
        0.67, 0, 1.6, "share of a stored card's worth to a rival that it gets"
    )
    store_space: float = param(0.18, -0.2, 0.8, "worth of a free place in the store")

    # Planting.
    eagerness: float = param(0.26, -0.4, 1, "extra worth of planting another card from hand")
    shield: float = param(0.36, 0, 1.5, "share of a bad card's cost that it risks to expose it")
    postpone: float = param(0.24, 0, 1.2, "share of a card's worth that it keeps if it waits")
    venture: float = param(-0.75, -1.6, 0.4, "extra worth of planting a new kind from hand")
    pair: float = param(0.15, 0, 1, "more still if the next card is the same")
    plant_or_sell: float = param(0.33, 0, 1, "share of its worth to a rival that speaks against it")
    late_planting: float = param(0.17, -0.8, 1.2, "extra worth of planting as its turns run out")
    last_planting: float = param(-0.1, -0.6, 0.6, "the same on its last turn")
    clear_coins: float = param(0.14, -0.5, 1, "liking for a harvest whose thalers could buy a card")
    settled: float = param(0.23, -0.3, 0.8, "extra worth of a place that starts no new field")

    # Trading.
    margin_active: float = param(0.03, -0.1, 0.7, "least gain from a deal on its own turn")
    margin_passive: float = param(0.31, -0.1, 1, "least gain from a deal on another's turn")
    margin_crowd: float = param(-0.01, -0.2, 0.2, "added to both for each player beyond four")
    envy: float = param(0.009, 0, 0.1, "added for each thaler by which the partner leads")
    late_envy: float = param(0.006, 0, 0.15, "the same, added in the last turns")
    late_margin: float = param(0.19, -0.3, 0.6, "added to every margin in the last turns")
    bid_active: float = param(1.12, 0.5, 2.2, "share of a good card's worth that it owns up to")
    bid_passive: float = param(1.2, 0.5, 2.2, "the same on another's turn")
    outbid: float = param(0.34, -0.2, 1.0, "share of a card's worth to a rival that it bids on top")
    dread: float = param(0.59, 0, 1.6, "weight of the cost of taking a bad card")
    keep_good: float = param(0.66, 0.2, 1.6, "share of its worth that a good card has in hand")
    keep_fades: float = param(0.86, 0.5, 1, "what is left of that with each place further back")
    urgency: float = param(0.64, 0, 1.5, "share of its cost that a bad front card has at the last")
    urgency_waits: float = param(0.68, 0.2, 1, "what is left for each further chance to trade it")
    urgency_fades: float = param(0.43, 0.1, 1, "what is left with each place further back")
    card_worth: float = param(0.24, -0.2, 0.8, "worth of any card in hand")
    last_cards: float = param(0.01, -0.4, 0.6, "added to that while it holds no more than two")
    promise: float = param(0.47, 0, 1, "share of a new field's worth that a card in hand has")
    resale: float = param(0.53, 0, 1.5, "share of a card's worth to a rival grower that it asks")
    asking: float = param(0.31, 0, 1.5, "added to that where the active player grows the bean")
    resale_active: float = param(0.21, 0, 1.5, "the same on its own turn")
    resale_turned_up: float = param(0.61, 0, 1.5, "the same for a turned-up card")
    late_resale: float = param(1.1, 0, 2, "weight of all these shares in the last turns")
    dump: float = param(0.45, 0, 1.5, "weight of the cost of keeping a bad turned-up card")

    # Buying. An ability's worth is for ten rounds of play.
    building: float = param(1.2, 0, 3, "worth of one more building, for the bonus")
    collecting: float = param(0.16, 0, 1, "added for each building that it has")
    slow_start: float = param(
        0.76, 0, 1, "how much less an ability earns a round when few are left"
    )
    patience: float = param(0.99, 0, 3, "weight of a better card that it could wait for")
    hope: float = param(0.4, 0, 1, "chance of each missing thaler that is not yet growing")
    contest: float = param(0.59, 0, 1, "chance that a rival with the means takes a card first")
    quiet_risk: float = param(0.04, 0, 1, "chance of losing a card that no rival is close to")
    hurry: float = param(0.48, 0, 1.5, "share of an ability at stake that it gives up to buy now")
    hurry_bonus: float = param(0.45, 0, 2, "the same for the card's share in the bonus")
    restart: float = param(
        0.49, 0, 2, "share of a new field of the same bean that offsets the loss"
    )
    cash_in: float = param(-0.09, -0.4, 0.8, "growth that it gives up for any card at all")
    cash_in_active: float = param(-0.04, -0.4, 0.6, "added to that when it is about to plant")
    thrift: float = param(0.0, 0, 1.5, "cost of each thaler spent, beyond what a Tipi would pay")
    third_field: float = param(6.0, 0, 14, "worth of the third field")
    fourth_field: float = param(0.64, 0, 1.2, "share of that which one more field is worth")
    extra_field: float = param(4.3, 0, 14, "worth of an extra field for any bean")
    reserved_field: float = param(2.4, 0, 8, "worth of an extra field for one bean")
    beanometer: float = param(1.4, 0, 8, "worth of a beanometer that pays a thaler more")
    harvest_bonus: float = param(2.8, 0, 6, "worth of a thaler more for a big harvest")
    harvest_toll: float = param(4.4, 0, 10, "worth of a toll on a bean's harvests")
    stew: float = param(3.3, 0, 8, "worth of stews that pay as on the 4 Saloon")
    stew_toll: float = param(4.5, 0, 9, "worth of a toll on a rival's stews")
    guest: float = param(4.1, 0, 8, "worth of planting guests")
    store: float = param(2.1, 0, 5, "worth of a store for one bean")
    plant_limit: float = param(0.45, 0, 3, "worth of planting one more card")
    no_protection: float = param(0.68, 0, 5, "worth of ignoring protection")
    peek: float = param(1.0, 0, 3, "worth of a look at the deck")
    order_draw: float = param(0.86, 0, 3, "worth of ordering the draw")
    reorder: float = param(1.9, 0, 5, "worth of moving a card in hand")
    close_type: float = param(0.24, 0, 3, "worth of closing a type")
    cash_bonus: float = param(1.3, 0, 3, "weight of what a Tipi will pay")
    savings: float = param(6.8, 0, 16, "cash that it expects to add in ten rounds")

    # Other rule sets. These do nothing under highbohn, so `tune` leaves them alone.
    plain: float = param(0.55, 0, 2, "extra worth of a bean where nothing is built", tuned=False)
    variety: float = param(0.09, 0, 0.3, "added to arrival for each kind beyond eight", tuned=False)
    feeding: float = param(1.15, 0, 2, "weight of the reward that a deal sets off", tuned=False)
    grudge: float = param(1.0, 0, 2, "weight of the harm that a deal sets off", tuned=False)
    regrowth: float = param(0.9, 0, 1, "chance that an early harvest adds one more", tuned=False)

    any_thaler: float  # the weight of one that buys nothing
    any_card: float  # what an average bean earns on a full field
    unusual: int  # the set of cards whose worth is more than a parameter above, by the time left
    weighs_harvests: bool  # a card has an effect at a harvest that is no named toll
    # By bean.
    share: Row[float] = vector_row(MAX_KINDS, dtype=np.float32)  # of the whole deck
    per_card: Row[float] = row(MAX_KINDS, dtype=np.float32)  # what a bean earns on a full field
    level_by_rivals: Row[float] = row(3)  # the rate level of a share of 1
    keep_at: Row[float] = vector_row(MAX_DECK)  # by place in the hand
    urgency_at: Row[Row[float]] = row(MAX_PLAYERS, MAX_DECK)  # by chances to trade, then place
    ability_worth: Row[float] = row(MAX_CARDS)  # of all its effects
    effect_worth: Row[Row[float]] = row(MAX_CARDS, MAX_EFFECTS)
    frequency: Row[Row[float]] = row(MAX_CARDS, MAX_EFFECTS)  # of a triggered effect
