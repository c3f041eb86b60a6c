"""An answer as what a seat chooses to do."""

from highbohn_sim.engine.answers import AS_STEW, HARVEST_FIRST, PLACES, STORE, THIRD_FIELD
from highbohn_sim.engine.game import Game
from highbohn_sim.engine.table import YES_OR_NO, Decision
from highbohn_sim.positions.notation import Notation
from highbohn_sim.positions.text import joined
from highbohn_sim.positions.view import seat_view

_PASSES = {
    Decision.HARVEST: "harvest nothing for now",
    Decision.BUY: "buy nothing for now",
    Decision.REORDER: "leave its hand as it is",
}


def choice_in_words(game: Game, notation: Notation, answer: int) -> str:
    """To the pending decision. It goes on from "chooses to"."""
    table, names = game.table, notation.names
    if table.decision in YES_OR_NO:
        return _no_and_yes(game, notation)[answer]
    if answer < 0:
        return _PASSES[Decision(table.decision)]
    match table.decision:
        case Decision.BUY:
            return f"buy the {'third field' if answer == THIRD_FIELD else names.cards[answer]}"
        case Decision.PAY:
            return f"pay one of its {names.beans[answer]} thalers"
        case Decision.NAME_TYPE:
            return f"name the {names.types[answer]}"
        case Decision.NEXT_BEAN:
            return f"plant the {names.beans[answer]} next"
        case Decision.REORDER:
            return f"move card {answer // PLACES + 1} of its hand to place {answer % PLACES + 1}"
        case Decision.ORDER_DRAW:
            return f"take the {names.beans[game.players[table.decider].hand.cards[answer]]} first"
        case Decision.PLACE if answer < HARVEST_FIRST:
            return _placing(names.beans[table.bean], names.fields, answer)
    return _harvest(game, notation, answer - HARVEST_FIRST * (table.decision == Decision.PLACE))


def _no_and_yes(game: Game, notation: Notation) -> tuple[str, str]:
    table = game.table
    view = seat_view(table, game.players[table.decider], notation)
    if table.decision == Decision.BURY:
        card = view["top_card"]
        return f"leave the {card} on top of the deck", f"put the {card} under the deck"
    if table.decision == Decision.PLANT_MORE:
        card = view["seats"][table.decider]["hand"][0]
        return f"keep the {card} in its hand", f"plant the {card} too"
    gives, gets, partner = (view["offer"][key] for key in ("gives", "gets", "partner"))
    if not gives:
        deal = f"take {joined(gets)} as a gift from seat {partner}"
    else:
        deal = f"give {joined(gives)} to seat {partner} for {joined(gets or ['nothing'])}"
    return f"refuse to {deal}", deal


def _placing(bean: str, fields: list[str], answer: int) -> str:
    if answer >= AS_STEW:
        return f"add the {bean} to a stew on its {fields[answer - AS_STEW]} field"
    if answer == STORE:
        return f"put the {bean} in its store"
    return f"plant the {bean} on its {fields[answer]} field"


def _harvest(game: Game, notation: Notation, field: int) -> str:
    plot = game.table.seats[game.table.decider].fields[field]
    crop = "stew" if plot.stew else notation.write_crop(plot)
    return f"harvest the {crop} on its {notation.names.fields[field]} field"
