"""The largest game that the engine holds, and the kinds of figure that rules are made of."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import AfterValidator, Field

from highbohn_sim.files import BadKey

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

TABLE_SIZES = range(MIN_PLAYERS, MAX_PLAYERS + 1)


def _in_order(table: dict[int, int], allowed: range, unit: str) -> dict[int, int]:
    for step in table:
        if step not in allowed:
            raise BadKey((step,), f"this key must be from {allowed[0]} to {allowed[-1]} {unit}.")
    return dict(sorted(table.items()))


def _check_beanometer(steps: dict[int, int]) -> dict[int, int]:
    if not steps:
        raise ValueError("needs at least one step of beans = thalers, as in { 4 = 1, 6 = 2 }.")
    steps = _in_order(steps, range(1, MAX_STEP + 1), "beans")
    fewer = 0
    for beans, thalers in steps.items():
        if thalers > beans:
            raise BadKey(
                (beans,),
                f"pays more thalers ({thalers}) than it has beans ({beans}), but thalers are "
                f"cards. Pay at most {beans}; a step reads beans = thalers.",
            )
        if thalers < steps.get(fewer, 0):
            raise BadKey(
                (beans,),
                f"the beanometer falls from {steps[fewer]} at {fewer} beans to {thalers} at "
                f"{beans}. Pay at least {steps[fewer]} here, or less before.",
            )
        fewer = beans
    return steps


def _check_bonus(steps: dict[int, int]) -> dict[int, int]:
    return _in_order(steps, range(1, MAX_TYPES + 1), "buildings")


def _check_table_sizes(table: dict[int, int]) -> dict[int, int]:
    table = _in_order(table, TABLE_SIZES, "players")
    for players in TABLE_SIZES:
        if players not in table:
            raise BadKey((players,), f"missing. Add the figure for {players} players.")
    return table


def _check_halves(points: float) -> float:
    if points * 2 % 1:
        raise ValueError(f"must be whole or half points, such as 1 or 1.5, not {points}.")
    return points


def step_reached(steps: Mapping[int, int], count: int) -> int:
    """What a beanometer or the bonus table pays."""
    return steps.get(max((step for step in steps if step <= count), default=0), 0)


Points = Annotated[int, Field(ge=-MAX_THALERS, le=MAX_THALERS)]
HalfPoints = Annotated[float, Field(ge=-MAX_THALERS, le=MAX_THALERS), AfterValidator(_check_halves)]
Thalers = Annotated[int, Field(ge=0, le=MAX_THALERS)]
Figure = Annotated[int, Field(ge=1, le=MAX_THALERS)]
Beanometer = Annotated[dict[int, Thalers], AfterValidator(_check_beanometer)]
Bonus = Annotated[dict[int, Thalers], AfterValidator(_check_bonus)]
Supply = Annotated[
    dict[int, Annotated[int, Field(ge=1, le=RANKS)]], AfterValidator(_check_table_sizes)
]
Exhaustions = Annotated[
    dict[int, Annotated[int, Field(ge=1, le=MAX_EXHAUSTIONS)]],
    AfterValidator(_check_table_sizes),
]
