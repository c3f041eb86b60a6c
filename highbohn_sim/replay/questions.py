"""The pending question and its legal answers, in words."""

from highbohn_sim.engine.answers import (
    AS_STEW,
    HARVEST_FIRST,
    PASS,
    PLACES,
    STORE,
    THIRD_FIELD,
    WAIT,
)
from highbohn_sim.engine.player import Player
from highbohn_sim.engine.table import YES_OR_NO, Decision, Table
from highbohn_sim.positions.text import joined
from highbohn_sim.positions.view import View
from highbohn_sim.rules.build import Names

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
