"""The largest game that the engine's buffers hold. A rule set past these is refused."""

MIN_PLAYERS = 3
MAX_PLAYERS = 5

MAX_KINDS = 16
MAX_DECK = 400  # All beans together.
MAX_STEP = 31  # The largest step of a beanometer.

MAX_TYPES = 15
RANKS = 4
MAX_EFFECTS = 8  # On one card.
MAX_CARD_METERS = 100  # Beanometers and stews on all cards together.
MAX_FIELDS = 12  # Three, and those on buildings.
MAX_STORE = 12  # The sum over types of their largest store.

MAX_HAND = 20  # As dealt.
MAX_PLANT = 8
MAX_TURN_UP = 6
MAX_TURNED_UP = 9  # With the extra cards that buildings turn up.
MAX_DRAW = 8
MAX_DEALS = 32
MAX_VETOES = 3  # In one turn, of deals between the active player and one partner.
MAX_EXHAUSTIONS = 10

MAX_THALERS = 50  # Any price, bonus or figure of an ability.
MAX_NAME = 40
