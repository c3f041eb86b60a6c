from typing import Literal

import pytest
from pydantic import Field, ValidationError

from highbohn_sim.errors import InputError
from highbohn_sim.files import Model, parse_toml, validate


class Seat(Model):
    strategy: str
    hand: tuple[str, ...] = ()


class Table(Model):
    max_deals: int = Field(default=1, le=32)
    greed: float = 0.5
    gifts: bool = True
    tie_break: Literal["shared", "later_seat"] | None = None
    size: Literal[1, 2] = 1
    games: int | list[int] = 1
    steps: dict[int, int] = Field(default_factory=dict)
    seats: list[Seat] = Field(default_factory=list)


def read(text):
    return validate(Table, parse_toml(text, "t.toml"), "t.toml")


def test_keys_and_choices_may_be_spelt_freely():
    table = read('"Max Deals" = 3\ntie-break = "Later Seat"\nSEATS = [{ Strategy = "a" }]')
    assert table == Table(max_deals=3, tie_break="later_seat", seats=[Seat(strategy="a")])


def test_toml_values_fill_tuples_floats_and_numeric_keys():
    table = read('greed = 1\nsteps = { 4 = 1 }\nseats = [{ strategy = "a", hand = ["red"] }]')
    assert (table.greed, table.steps, table.seats[0].hand) == (1.0, {4: 1}, ("red",))


def test_a_model_is_frozen():
    with pytest.raises(ValidationError):
        read("").gifts = False


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("max_deal = 3", 'max_deal: unknown key. Did you mean "max_deals"?'),
        ("gifts = true\nGifts = true", 'gifts: given twice, as "gifts" and "Gifts". Keep one.'),
        ("max_deals = true", "max_deals: must be a whole number, not true."),
        ('max_deals = "3"', 'max_deals: must be a whole number, not "3". Leave out the quotes.'),
        ("MaxDeals = 33", "max_deals: must be at most 32, not 33."),
        ("gifts = 1", "gifts: must be true or false, not 1."),
        ("greed = nan", "greed: must be a finite number, not nan."),
        ("greed = true", "greed: must be a number, not true."),
        ("size = true", "size: must be 1 or 2, not true."),
        ("games = 1.5", "games: must be a whole number or a list in [ ], not 1.5."),
        ("games = [1, 2.5]", "games.2: must be a whole number, not 2.5."),
        ("steps = { 4 = 1, 04 = 2 }", 'steps.4: given twice, as "4" and "04". Keep one.'),
        ("steps = { x = 1 }", "steps.x: this key must be a whole number, as in { 4 = 1 }."),
        ('seats = [{ strategy = "a" }, {}]', "seats.2.strategy: missing. Add this key."),
        ("seats = [{ hnad = [] }]", 'seats.1.hnad: unknown key. Did you mean "hand"?'),
        (
            'tie_break = "share"',
            'tie_break: must be "shared" or "later_seat", not "share". Did you mean "shared"?',
        ),
    ],
)
def test_an_error_names_the_file_the_key_and_the_mend(text, message):
    with pytest.raises(InputError) as error:
        read(text)
    assert str(error.value) == f"t.toml: {message}"


def test_several_wrong_values_are_reported_together():
    with pytest.raises(InputError, match=r"greed: .*\n.*gifts: "):
        read('greed = "high"\ngifts = "no"')
