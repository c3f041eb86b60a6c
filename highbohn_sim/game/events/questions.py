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
)
from highbohn_sim.game.engine.fields import plain_fields
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.legal import usual_form
from highbohn_sim.game.engine.player import Offer
from highbohn_sim.game.engine.table import Decision, Field, Table
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.limits import MAX_KINDS
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.words import listed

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


def question_in_words(game: Game, names: Names) -> str:
    """The pending decision, as it is put to the decider."""
    table, me = game.table, game.players[game.table.decider]

    def lot(beans: Iterable[int]) -> str:
        return listed(names.beans[bean] for bean in beans if bean != NONE) or "nothing"

    return _QUESTIONS[Decision(table.decision)].format(
        top_card=lot([me.top_card]),
        front=lot([me.hand.cards[0]]),
        planting=lot([table.bean]),
        partner=me.offer.partner + 1,
        gives=lot(me.offer.gives),
        gets=lot(me.offer.gets),
    )


def answer_in_words(game: Game, names: Names, answer: int) -> str:
    """An answer to the pending decision as one gives it: "harvest first", or "yes"."""
    return _wordings(game, names, answer)[0]


def move_in_words(game: Game, names: Names, answer: int) -> str:
    """The same as a story tells it: "harvest its 3 red", or "plant the soy too"."""
    return _wordings(game, names, answer)[1]


def _wordings(game: Game, names: Names, answer: int) -> tuple[str, str]:
    """The pending decision is no quote."""
    table, beans, me = game.table, names.beans, game.players[game.table.decider]
    yes_or_no, passing = "yes" if answer else "no", "pass" if answer == PASS else "wait"
    match table.decision:
        case Decision.ACCEPT:
            return yes_or_no, _deal(me.offer, names) if answer else "make no deal"
        case Decision.HARVEST | Decision.BUY if answer < 0:
            return passing, f"{Decision(table.decision).name.lower()} nothing"
        case Decision.HARVEST | Decision.MAKE_ROOM:
            crop = crop_in_words(table.seats[me.seat].fields[answer], names)
            return f"harvest {names.fields[answer]}", f"harvest {crop}"
        case Decision.BUY:
            item = "third field" if answer == THIRD_FIELD else names.cards[answer]
            return f"buy {item}", f"buy the {item}"
        case Decision.PAY:
            return f"pay {beans[answer]}", f"pay one of its {beans[answer]} thalers"
        case Decision.NAME_TYPE:
            return f"name {names.types[answer]}", f"name the {names.types[answer]}"
        case Decision.PLANT_MORE:
            what = "plant the {} too" if answer else "keep the {} in hand"
            return yes_or_no, what.format(beans[me.hand.cards[0]])
        case Decision.NEXT_BEAN:
            return f"plant {beans[answer]}", f"plant the {beans[answer]} first"
        case Decision.PLACE:
            return _placing(table, names, answer)
        case Decision.BURY:
            where = "put the {} under the deck" if answer else "leave the {} on top of the deck"
            return yes_or_no, where.format(beans[me.top_card])
        case Decision.REORDER if usual_form(table, me, answer) == PASS:
            return "pass", "leave its hand as it is"
        case Decision.REORDER:
            source, target = divmod(answer, PLACES)
            places, bean = f"{source + 1} to {target + 1}", beans[me.hand.cards[source]]
            return f"move {places}", f"move the {bean} from place {places}"
    bean = beans[me.hand.cards[answer]]
    return f"{bean} from place {answer + 1}", f"take the {bean} into its hand next"


def _placing(table: Table, names: Names, answer: int) -> tuple[str, str]:
    seat, bean = table.seats[table.decider], names.beans[table.bean]
    if answer == STORE:
        return "plant store", f"put the {bean} into its store"
    place = answer - HARVEST_FIRST if answer >= HARVEST_FIRST else answer % AS_STEW
    name, field = names.fields[place], seat.fields[place]
    if answer >= HARVEST_FIRST:
        return (
            f"harvest {name}",
            f"harvest {crop_in_words(field, names)} before planting the {bean}",
        )
    plant = f"plant {name} as stew" if answer >= AS_STEW else f"plant {name}"
    if not field.stew and answer not in bits(plain_fields(table, seat, table.bean)):
        return plant, f"stew the {bean} with {crop_in_words(field, names)}"
    if field.size:
        return plant, f"add the {bean} to {crop_in_words(field, names)}"
    whose = "a building's" if answer in bits(seat.reserved) else "an"
    return plant, f"plant the {bean} on {whose} empty field"


def crop_in_words(field: Field, names: Names) -> str:
    if field.stew:
        return f"its stew of {listed([names.beans[bean] for bean in bits(field.stew)], MAX_KINDS)}"
    guests = f" and {field.guests} {names.beans[field.guest]}" if field.guests else ""
    return f"its {field.size - field.guests} {names.beans[field.bean]}{guests}"


def to_you(words: str) -> str:
    """A move's words as they are said to the one who makes it."""
    return words.replace(" its ", " your ")


def lot_in_words(lot: Iterable[int], names: Names) -> list[str]:
    """One side of an offer, as in ["2 blue"]."""
    return [f"{count} {names.beans[bean]}" for bean, count in Counter(lot).items() if bean != NONE]


def _deal(offer: Offer, names: Names) -> str:
    gives, gets = lot_in_words(offer.gives, names), lot_in_words(offer.gets, names)
    partner = f"seat {offer.partner + 1}"
    if not gives:
        return f"take {listed(gets)} from {partner} as a gift"
    return f"give {listed(gives)} to {partner} for {listed(gets or ['nothing'])}"
