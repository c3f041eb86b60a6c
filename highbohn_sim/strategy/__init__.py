"""Everything that a strategy's author imports. docs/strategies.md is the guide to it."""

from highbohn_sim.compiled import Row, bits, count_bits, has, row
from highbohn_sim.compiled import bit as bit
from highbohn_sim.game.engine.alarms import wait_for
from highbohn_sim.game.engine.answers import (
    PASS,
    STORE,
    THIRD_FIELD,
    WAIT,
    as_stew,
    harvest_first,
    move_card,
)
from highbohn_sim.game.engine.broker import NEVER
from highbohn_sim.game.engine.fields import can_store, fields_for, plain_fields, stew_fields
from highbohn_sim.game.engine.harvest import harvestable
from highbohn_sim.game.engine.market import buyable, can_buy_third_field, on_offer, price_for
from highbohn_sim.game.engine.player import Memory, Player, as_parent
from highbohn_sim.game.engine.points import score
from highbohn_sim.game.engine.scoring import standing
from highbohn_sim.game.engine.table import (
    Ending,
    Field,
    Seat,
    Table,
    ability_of,
    has_ability,
    points_of,
    progress,
    stage,
)
from highbohn_sim.game.engine.thalers import cash
from highbohn_sim.game.rules.tables import NONE, Ability, Rules, When, type_of
from highbohn_sim.game.rules.tables import cards_of_type as cards_of_type
from highbohn_sim.strategy.helpers import (
    Stage,
    as_parent_without,
    beans_pay,
    cards_of,
    cards_with,
    chance,
    cheapest,
    dearest,
    field_pays,
    first,
    grows,
    in_hand,
    leader,
    my_seat,
    owns,
    pick,
    price,
    rest_of_types,
    rivals_growing,
    set_of,
    turns_left,
    unseen,
)
from highbohn_sim.strategy.moments import moment_worth, offer_worth
from highbohn_sim.strategy.params import Params, bean, building_type, card, param

# `bit` and `cards_of_type` are wrong for NONE, so they are for the built-in strategies alone.
__all__ = [
    "NEVER",
    "NONE",
    "PASS",
    "STORE",
    "THIRD_FIELD",
    "WAIT",
    "Ability",
    "Ending",
    "Field",
    "Memory",
    "Params",
    "Player",
    "Row",
    "Rules",
    "Seat",
    "Stage",
    "Table",
    "When",
    "ability_of",
    "as_parent",
    "as_parent_without",
    "as_stew",
    "bean",
    "beans_pay",
    "bits",
    "building_type",
    "buyable",
    "can_buy_third_field",
    "can_store",
    "card",
    "cards_of",
    "cards_with",
    "cash",
    "chance",
    "cheapest",
    "count_bits",
    "dearest",
    "field_pays",
    "fields_for",
    "first",
    "grows",
    "harvest_first",
    "harvestable",
    "has",
    "has_ability",
    "in_hand",
    "leader",
    "moment_worth",
    "move_card",
    "my_seat",
    "offer_worth",
    "on_offer",
    "owns",
    "param",
    "pick",
    "plain_fields",
    "points_of",
    "price",
    "price_for",
    "progress",
    "rest_of_types",
    "rivals_growing",
    "row",
    "score",
    "set_of",
    "stage",
    "standing",
    "stew_fields",
    "turns_left",
    "type_of",
    "unseen",
    "wait_for",
]
