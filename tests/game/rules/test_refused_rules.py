import pytest

from highbohn_sim.errors import InputError
from highbohn_sim.game.rules import limits

NEW = "{ count = 1, beanometer = { 1 = 1 } }"

# What a file says, the key that is blamed, and a part of the message.
MISTAKES = [
    ("[bean.blue]", "bean", 'Did you mean "beans"?'),
    ("beans.blue.cuont = 3", "beans.blue.cuont", 'Did you mean "count"?'),
    ("beans.bleu.count = 3", "beans.bleu", 'Did you mean "blue"?'),
    ("beans.bleu.count = 0", "beans.bleu", 'Did you mean "blue"?'),
    ("beans.blue = 18", "beans.blue", "count, beanometer"),
    ("beans.blue.count = false", "beans.blue.count", "whole number"),
    ("beans.blue.count = -1", "beans.blue.count", "at least 1"),
    ("beans.blue.count = 3\nbeans.Blue.count = 4", "beans.blue", "given twice"),
    (f"beans.wax = {NEW}\nbeans.Wax = {NEW}", "beans.Wax", "same name"),
    (f"beans.7up = {NEW}", "beans.7up", "digit"),
    (f'beans."a+b" = {NEW}', 'beans."a+b"', "plus"),
    (f'beans."a\\u001b" = {NEW}', 'beans."a\\x1b"', "printable"),
    (f'beans."" = {NEW}', 'beans.""', "printable"),
    ('buildings."1 Bank".name = "Toll\\u00a0Bridge"', 'buildings."1 Bank".name', "Toll\\xa0Bridge"),
    (f"beans.{'a' * 41} = {NEW}", f"beans.{'a' * 41}", "1 to 40"),
    ("beans.blue.beanometer = { 4 = 2, 6 = 1 }", "beans.blue.beanometer.6", "falls"),
    ("beans.blue.beanometer = { 1 = 4 }", "beans.blue.beanometer.1", "more thalers"),
    ("beans.blue.beanometer = { 32 = 4 }", "beans.blue.beanometer.32", "1 to 31"),
    ("beans.blue.beanometer = {}", "beans.blue.beanometer", "at least one step"),
    ("beans.blue.beanometer = [4, 6]", "beans.blue.beanometer", "must be a table"),
    ("beans.blue = { remove = true, count = 3 }", "beans.blue", "removed and changed"),
    ('beans.blue.remove = "yes"', "beans.blue.remove", "true or false"),
    ("beans.blue.count = 317", "beans", "401 cards"),
    ("beans.blue.count = 16\ngame.hand = 20", "beans", "at least 101"),
    ('types.Mill.bean = "wax"', "types.Mill.bean", 'no bean "wax"'),
    ("types.Jial = {}", "types.Jial", 'Did you mean "Jail"?'),
    ('buildings."5 Jail".price = 1', 'buildings."5 Jail"', "rank from 1 to 4"),
    ('buildings."3 Jial".price = 1', 'buildings."3 Jial"', 'Did you mean "3 Jail"?'),
    ('buildings."3 Jail".price = 51', 'buildings."3 Jail".price', "at most 50"),
    ('beans.blue.count = 0\nbuildings."3 Jail".price = 1', 'buildings."3 Jail"', "leaves"),
    ('buildings."1 Bank".ability = "peak"', 'buildings."1 Bank".ability.kind', '"peek"?'),
    ('buildings."1 Bank".ability = "store"', 'buildings."1 Bank".ability.cards', "missing"),
    ('buildings."2 Bank".ability.thalers = 0', 'buildings."2 Bank".ability.thalers', "not use"),
    ('buildings."2 Tipi".ability.every = 0', 'buildings."2 Tipi".ability.every', "at least 1"),
    ('buildings."3 Farm".ability.cards = 9', 'buildings."3 Farm".ability.cards', "at most 8"),
    ('buildings."4 Jail".ability.bean = "any"', 'buildings."4 Jail".ability.bean', "no bean"),
    ('buildings."1 Bank".ability = { kind = "store", cards = 10 }', "buildings", "13 stored"),
    ("supply.6 = 4", "supply.6", "3 to 5 players"),
    ("game.exhaustions = 0", "game.exhaustions.3", "at least 1"),
    ("game.exhaustions = true", "game.exhaustions", "whole number"),
    ("game.draw = 0", "game.draw", "at least 1"),
    ("trading.deal_size = 3", "trading.deal_size", "at most 2"),
    ('rulings.tie_break = "coin"', "rulings.tie_break", '"shared"'),
    ('extends = "hibohn"', "extends", 'Did you mean "highbohn"?'),
    ('extends = "absent.toml"', "extends", "no such file"),
    ('extends = ["cognac"]', "extends", "one name"),
    ('extends = "house.toml"', "extends", "loop"),
    ('extends = "nothing"', "supply.3", "missing"),
]


@pytest.mark.parametrize(("text", "key", "mend"), MISTAKES)
def test_a_mistake_is_refused_with_the_file_the_key_and_the_mend(house, text, key, mend):
    with pytest.raises(InputError) as error:
        house(text)
    assert f"house.toml: {key}: " in str(error.value)
    assert mend in str(error.value)


def test_an_empty_file_is_not_a_house_rule(house):
    with pytest.raises(InputError, match="is empty"):
        house("\n")


@pytest.mark.parametrize(
    ("lines", "room"),
    [
        ("beans.kind{n} = {{ count = 1, beanometer.1 = 1 }}", limits.MAX_KINDS - 8),
        ('types.Mill{n}.bean = "red"', limits.MAX_TYPES - 8),
        (
            'types.Mill{n}.bean = "red"\nbuildings."1 Mill{n}".ability = "extra_field"',
            limits.MAX_FIELDS - 6,
        ),
    ],
    ids=["kinds", "types", "fields"],
)
def test_a_limit_can_be_reached_but_not_passed(house, lines, room):
    def with_more(number):
        return house("\n".join(lines.format(n=n) for n in range(number)))

    with_more(room)
    with pytest.raises(InputError, match="the limit is"):
        with_more(room + 1)
