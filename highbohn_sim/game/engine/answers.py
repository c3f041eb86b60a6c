"""How a player's answers are written as integers, and why one may be refused."""

from highbohn_sim.compiled import Codes
from highbohn_sim.game.rules.tables import MAX_CARDS

PASS = -1  # nothing now
WAIT = -2  # nothing until my turn, a change in what I could get, or a race for my beans' cards
THIRD_FIELD = MAX_CARDS  # bought like a card
STORE = 99  # planted on like a field

AS_STEW = 100
HARVEST_FIRST = 200
PLACES = 1000


def as_stew(field: int) -> int:
    """Make a stew on this field, where the bean could also join it as a guest."""
    return AS_STEW + field


def harvest_first(field: int) -> int:
    """Harvest this field, and then be asked again where the bean goes."""
    return HARVEST_FIRST + field


def move_card(source: int, target: int) -> int:
    """Move the hand card at place `source` so that it ends up at place `target`."""
    return source * PLACES + target if 0 <= target < PLACES else -PLACES


class Fault(Codes):
    NONE = 0
    NO_SUCH_FIELD = 1
    FIELD_EMPTY = 2
    PROTECTED = 3
    OTHER_KIND = 4
    ONE_FIELD_PER_KIND = 5
    RESERVED = 6
    TWICE_IN_STEW = 7
    NO_STEW = 8
    NO_STORE_ROOM = 9
    STORED_BEFORE = 10
    NOT_FOR_SALE = 11
    ONE_OF_A_TYPE = 12
    TOO_DEAR = 13
    ONLY_NAMED_TYPE = 14
    HAS_THIRD_FIELD = 15
    NO_SUCH_THALER = 16
    NO_SUCH_TYPE = 17
    NO_SUCH_CARD = 18
    NOT_SET_ASIDE = 19
    NOT_A_NUMBER = 20
    NOT_YES_OR_NO = 21


RULES_BROKEN = {
    Fault.NO_SUCH_FIELD: "the player has no such field",
    Fault.FIELD_EMPTY: "an empty field cannot be harvested",
    Fault.PROTECTED: "protection: a single bean stays while its owner has a field of two or more",
    Fault.OTHER_KIND: "a field holds one kind of bean",
    Fault.ONE_FIELD_PER_KIND: "a player grows a kind on only one field",
    Fault.RESERVED: "a building's field takes only its own kind of bean",
    Fault.TWICE_IN_STEW: "a stew holds no kind twice",
    Fault.NO_STEW: "a stew needs a stew Saloon, and starts from one bean of another kind",
    Fault.NO_STORE_ROOM: "the player has no General Store with room in it",
    Fault.STORED_BEFORE: "a bean that came out of a store must be planted, not stored again",
    Fault.NOT_FOR_SALE: "that card is not for sale: it is sold, or its type has left the game",
    Fault.ONE_OF_A_TYPE: "a player owns at most one card of a type",
    Fault.TOO_DEAR: "the price is paid in spendable thalers, and a card's in its type's own bean",
    Fault.ONLY_NAMED_TYPE: "only cards of the named type can be bought now",
    Fault.HAS_THIRD_FIELD: "the third field is bought once a game",
    Fault.NO_SUCH_THALER: "the player has no spendable thaler of that bean",
    Fault.NO_SUCH_TYPE: "there is no such building type",
    Fault.NO_SUCH_CARD: "there is no card to move at that place in the hand",
    Fault.NOT_SET_ASIDE: "the player has not set aside that bean",
    Fault.NOT_A_NUMBER: "a quote holds NaN where a number belongs",
    Fault.NOT_YES_OR_NO: "the answer must be True or False",
}
