"""The pending question, its legal answers and a chosen move, in words."""

from collections import Counter
from collections.abc import Iterable

from highbohn_sim.compiled import bits
from highbohn_sim.game.engine.answers import (
    AS_STEW,
    HARVEST_FIRST,
    PASS,
    PLACES,
    STORE,
    THIRD_FIELD,
    WAIT,
)
from highbohn_sim.game.engine.fields import plain_fields
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.legal import usual_form
from highbohn_sim.game.engine.player import Offer, Player
from highbohn_sim.game.engine.table import YES_OR_NO, Decision, Field, Table
from highbohn_sim.game.positions.view import View, joined
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.tables import NONE

_QUESTIONS = {
    Decision.HARVEST: "Do you harvest a field?",
    Decision.BUY: "Do you buy something?",
    Decision.PAY: "Which thaler do you pay for the third field?",
    Decision.NAME_TYPE: "Which building type leaves the game?",
    Decision.BURY: "Do you put the {top_card} under the deck?",
    Decision.REORDER: "Do you move a card within your hand?",
    Decision.PLANT_MORE: "Do you plant the {front} too?",
    Decision.NEXT_BEAN: "Which bean do you plant next?",
    Decision.MAKE_ROOM: "Which field do you harvest to make room for the {planting}?",
    Decision.PLACE: "Where does the {planting} go?",
    Decision.QUOTE: "What are your terms for trading?",
    Decision.ACCEPT: "Do you give {gives} to seat {partner} for {gets}?",
    Decision.ORDER_DRAW: "Which of the drawn cards joins your hand next?",
}


def question_in_words(decision: int, view: View) -> str:
    """`view` is that of the seat that is asked."""
    hand, offer = view["seats"][view["seat"] - 1]["hand"], view["offer"] or {}
    lots = {lot: joined(offer.get(lot) or ["nothing"]) for lot in ("gives", "gets")}
    return _QUESTIONS[Decision(decision)].format_map(
        view | offer | lots | {"front": joined(hand[:1] or [""])}
    )


def answer_in_words(table: Table, me: Player, names: Names, answer: int) -> str:
    if table.decision in YES_OR_NO:
        return "yes" if answer else "no"
    if answer in (PASS, WAIT):
        return "pass" if answer == PASS else "wait"
    match table.decision:
        case Decision.BUY:
            return f"buy {'third field' if answer == THIRD_FIELD else names.cards[answer]}"
        case Decision.PAY:
            return f"pay {names.beans[answer]}"
        case Decision.NAME_TYPE:
            return f"name {names.types[answer]}"
        case Decision.NEXT_BEAN:
            return f"plant {names.beans[answer]}"
        case Decision.REORDER:
            return f"move {answer // PLACES + 1} to {answer % PLACES + 1}"
        case Decision.ORDER_DRAW:
            return f"{names.beans[me.hand.cards[answer]]} from place {answer + 1}"
        case Decision.PLACE:
            return _placing(names, answer)
    return f"harvest {names.fields[answer]}"


def _placing(names: Names, answer: int) -> str:
    if answer >= HARVEST_FIRST:
        return f"harvest {names.fields[answer - HARVEST_FIRST]}"
    if answer >= AS_STEW:
        return f"plant {names.fields[answer - AS_STEW]} as stew"
    return f"plant {'store' if answer == STORE else names.fields[answer]}"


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
            return _placing_move(table, names, answer)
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


def _placing_move(table: Table, names: Names, answer: int) -> str:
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
