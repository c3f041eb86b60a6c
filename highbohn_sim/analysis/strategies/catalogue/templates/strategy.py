"""Harvests a field as soon as no bean that is still in play could make it pay more.

`highbohn strategies list` shows the first paragraph, so say there what your strategy is about.
This file is code that runs with the rights of whoever names it.
"""

from highbohn_sim.strategy import (
    Memory,
    Params,
    Player,
    Table,
    as_parent,
    bits,
    field_pays,
    harvestable,
    in_hand,
    my_seat,
    unseen,
)

# The parent answers every question that has no hook in this file.
EXTENDS = "balanced"

# To change the parent's parameters, name them here. `highbohn strategies show balanced` lists them.
PARAMS: dict[str, float] = {}

# Name any files that this one reads, from its folder, so that they count as part of the strategy.
DATA_FILES: list[str] = []


# A hook is a function that is named after a question. The others are buy, pay, name_type, bury,
# reorder, plant_more, next_bean, make_room, place, quote, accept and order_draw.
def harvest(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """Asked whenever I may harvest. The answer is the number of a field, PASS or WAIT."""
    seat = my_seat(table, me)  # my fields, thalers and buildings; me.hand has my cards

    # Sets are whole numbers: & keeps what both hold, & ~ leaves out, and bits() goes through one.
    for field in bits(harvestable(seat) & ~seat.stews):
        bean = seat.fields[field].bean
        to_come = unseen(table, me, bean) + in_hand(me, bean) + seat.aside[bean]
        pays = field_pays(table, seat, field)
        if pays > 0 and field_pays(table, seat, field, to_come) == pays:
            # Under --debug, print(seat) and breakpoint() work here.
            return field

    return as_parent(table, me)  # otherwise, whatever the parent would do
