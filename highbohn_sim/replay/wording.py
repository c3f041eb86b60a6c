"""A move in words that make sense away from the table. Each goes on from "to"."""

from collections import Counter
from collections.abc import Iterable

from highbohn_sim.compiled import bits
from highbohn_sim.engine.answers import AS_STEW, HARVEST_FIRST, PASS, PLACES, STORE, THIRD_FIELD
from highbohn_sim.engine.fields import plain_fields
from highbohn_sim.engine.game import Game
from highbohn_sim.engine.legal import usual_form
from highbohn_sim.engine.player import Offer
from highbohn_sim.engine.table import Decision, Field, Table
from highbohn_sim.positions.text import joined
from highbohn_sim.rules.build import Names
from highbohn_sim.rules.tables import NONE


def move_in_words(game: Game, names: Names, answer: int) -> str:
    """The answer to the pending decision, which is no quote."""
    table, beans = game.table, names.beans
    me, fields = game.players[table.decider], table.seats[table.decider].fields
    match table.decision:
        case Decision.ACCEPT:
            return _deal(me.offer, names) if answer else "make no deal"
        case Decision.HARVEST | Decision.MAKE_ROOM:
            return "harvest nothing" if answer < 0 else f"harvest {_crop(fields[answer], names)}"
        case Decision.BUY if answer < 0:
            return "buy nothing"
        case Decision.BUY:
            return f"buy the {'third field' if answer == THIRD_FIELD else names.cards[answer]}"
        case Decision.PAY:
            return f"pay one of its {beans[answer]} thalers"
        case Decision.NAME_TYPE:
            return f"name the {names.types[answer]}"
        case Decision.PLANT_MORE:
            front = beans[me.hand.cards[0]]
            return f"plant the {front} too" if answer else f"keep the {front} in hand"
        case Decision.NEXT_BEAN:
            return f"plant the {beans[answer]} first"
        case Decision.PLACE:
            return _placing(table, names, answer)
        case Decision.BURY:
            where = "put the {} under the deck" if answer else "leave the {} on top of the deck"
            return where.format(beans[me.top_card])
        case Decision.REORDER if usual_form(table, me, answer) == PASS:
            return "leave its hand as it is"
        case Decision.REORDER:
            source, target = divmod(answer, PLACES)
            return (
                f"move the {beans[me.hand.cards[source]]} from place {source + 1} to {target + 1}"
            )
    return f"take the {beans[me.hand.cards[answer]]} into its hand next"


def _crop(field: Field, names: Names) -> str:
    if field.stew:
        return f"its stew of {joined([names.beans[bean] for bean in bits(field.stew)])}"
    guests = f" and {field.guests} {names.beans[field.guest]}" if field.guests else ""
    return f"its {field.size - field.guests} {names.beans[field.bean]}{guests}"


def _placing(table: Table, names: Names, answer: int) -> str:
    seat, bean = table.seats[table.decider], names.beans[table.bean]
    if answer == STORE:
        return f"put the {bean} into its store"
    if answer >= HARVEST_FIRST:
        crop = _crop(seat.fields[answer - HARVEST_FIRST], names)
        return f"harvest {crop} before planting the {bean}"
    field = seat.fields[answer % AS_STEW]
    if not field.stew and answer not in bits(plain_fields(table, seat, table.bean)):
        return f"stew the {bean} with {_crop(field, names)}"
    if field.size:
        return f"add the {bean} to {_crop(field, names)}"
    whose = "a building's" if answer in bits(seat.reserved) else "an"
    return f"plant the {bean} on {whose} empty field"


def lot_in_words(lot: Iterable[int], names: Names) -> list[str]:
    """One side of an offer, as in ["2 blue"]."""
    return [f"{count} {names.beans[bean]}" for bean, count in Counter(lot).items() if bean != NONE]


def _deal(offer: Offer, names: Names) -> str:
    gives, gets = lot_in_words(offer.gives, names), lot_in_words(offer.gets, names)
    partner = f"seat {offer.partner + 1}"
    if not gives:
        return f"take {joined(gets)} from {partner} as a gift"
    return f"give {joined(gives)} to {partner} for {joined(gets or ['nothing'])}"
