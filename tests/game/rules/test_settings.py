import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from highbohn_sim.errors import InputError
from highbohn_sim.game.rules import load_rules
from highbohn_sim.game.rules.changes import parse_sweep

HIGHBOHN = load_rules()


@pytest.mark.parametrize(
    ("setting", "file"),
    [
        ("beans.blue.count=18", "beans.blue.count = 18"),
        (" Beans . Black Eyed . count = 9 ", "beans.black-eyed.count = 9"),
        ("buildings.4 Tipi.price=3", 'buildings."4 Tipi".price = 3'),
        ('buildings."3 Jail".ability=none', 'buildings."3 Jail".ability = "none"'),
        ("buildings.'4 Tipi'.ability.every=4", 'buildings."4 Tipi".ability.every = 4'),
        ("beans.blue.beanometer={4=1,6=2}", "beans.blue.beanometer = { 4 = 1, 6 = 2 }"),
        ("beans.garden.beanometer.1=1", "beans.garden.beanometer = { 1 = 1, 2 = 2, 3 = 3 }"),
        ("bonus.9=12", "bonus = { 4 = 1, 5 = 2, 6 = 3, 7 = 5, 8 = 8, 9 = 12 }"),
        ("bonus={}", "bonus = {}"),
        ("trading.gifts=False", "trading.gifts = false"),
        ("rulings.tie_break=later seat", 'rulings.tie_break = "later_seat"'),
        ("game.exhaustions.5=3", "game.exhaustions = 3"),
        (
            "buildings.3 Gold mine.ability.beanometer.4=4",
            'buildings."3 Gold mine".ability.beanometer = { 1 = 1, 2 = 2, 3 = 3, 4 = 4 }',
        ),
        (
            "buildings.1 Bank.ability={kind=guest, bean=Black Eyed, cards=20}",
            'buildings."1 Bank".ability = { kind = "guest", bean = "black-eyed", cards = 20 }',
        ),
    ],
)
def test_a_setting_does_what_the_file_would(house, setting, file):
    rules = load_rules("highbohn", [setting])
    assert rules.is_same_game(house(file))
    assert not rules.is_same_game(HIGHBOHN)


def test_settings_apply_in_order_and_only_their_outcome_is_judged():
    rules = HIGHBOHN.with_settings(
        ["beans.wax.count=20", "beans.wax.beanometer.4=1", "beans.wax.count=22"]
    )
    assert (rules.beans["wax"].count, rules.beans["wax"].beanometer) == (22, {4: 1})
    assert load_rules() == HIGHBOHN


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("game.hand", "KEY=VALUE"),
        ("game.hand=", "KEY=VALUE"),
        ("game..hand=4", "KEY=VALUE"),
        ("game.hand=4#5", "whole number"),
        ("game.hand=4,5", "whole number"),
        ("game.hand=4]\nother=[5", "whole number"),
        ("game.hand.size=4", "not a table"),
        ("bonus={4=1", "write a table"),
        ("extends=cognac", "unknown key"),
        ("beans.blue.beanometer.9=1", "falls"),
    ],
)
def test_a_bad_setting_is_refused(setting, cause):
    with pytest.raises(InputError, match=f"^--set.*{cause}"):
        HIGHBOHN.with_settings([setting])


@pytest.mark.parametrize("figures", ["0, 1, 1,5, 2", "0,5 ,1 ,2", "0, 1,\n-1,5"])
def test_a_decimal_comma_in_a_list_is_refused(house, figures):
    both = r"-?\d,5 could mean one number or two\. Write -?\d\.5 "
    with pytest.raises(
        InputError, match=rf"house\.toml, line {2 + figures.count(chr(10))}: {both}"
    ):
        house(f"[game]  # 1,5, 2\nhandicap = [{figures}]")
    with pytest.raises(InputError, match=f"^--set.*: {both}"):
        HIGHBOHN.with_settings([f"game.handicap=[{figures}]"])
    for sweep in f"third_field.price={figures}", f"game.handicap=[0,0,0],[{figures}]":
        with pytest.raises(InputError, match=f"^--sweep.*: {both}"):
            parse_sweep(sweep)


@pytest.mark.parametrize(
    ("figures", "handicap"),
    [
        ("0,1,2,3", (0, 1, 2, 3)),
        ("\n0,1,2,3,\n", (0, 1, 2, 3)),
        ("0, 1, 1.5, 2", (0, 1, 1.5, 2)),
        ("0,1.5,2, 3", (0, 1.5, 2, 3)),
    ],
)
def test_a_list_with_one_reading_is_taken(house, figures, handicap):
    assert house(f"game.handicap = [{figures}]").game.handicap == handicap
    assert HIGHBOHN.with_settings([f"game.handicap=[{figures}]"]).game.handicap == handicap


def every_key(table, start=""):
    for name, value in table.items():
        yield start + name
        yield f"{start}{name}.remove"
        if isinstance(value, dict):
            yield from every_key(value, f"{start}{name}.")


SETTINGS = st.builds(
    "{}={}".format,
    st.sampled_from(list(every_key(HIGHBOHN.to_dict()))),
    st.sampled_from(
        ["0", "1", "3", "-1", "true", "nan", "[]", "[{}]", "{}", "{4=1}", "{4={}}", "red", "stew"]
    )
    | st.sampled_from(["{kind=[]}", "{bean={}}", "2020-01-01", "extra_field", "any"]),
)


@pytest.mark.slow
@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(SETTINGS, min_size=1, max_size=3))
def test_any_settings_give_valid_rules_or_a_message(texts):
    try:
        rules = HIGHBOHN.with_settings(texts)
    except InputError as error:
        assert str(error).startswith("--set")
    else:
        assert rules.from_dict(rules.to_dict()) == rules
