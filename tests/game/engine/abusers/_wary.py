"""An honest player, who on its own turn vetoes every deal with the first seat."""


def accept(table, me, params, memory):
    return me.offer.partner != 0 or me.seat != table.active
