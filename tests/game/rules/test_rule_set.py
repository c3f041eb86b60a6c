import json
import pickle
import subprocess
import sys

import pytest

from highbohn_sim.errors import InputError
from highbohn_sim.game.rules import RuleSet, load_rules

HIGHBOHN = load_rules()
VARIED = {
    "highbohn": HIGHBOHN,
    "cognac": load_rules("cognac"),
    "bohnanza": load_rules("bohnanza"),
    "reduced": HIGHBOHN.with_settings(
        ["beans.red.count=0", "buildings.2 Bank.remove=true", "bonus={}", "game.hand=0"]
    ),
    "odd names": HIGHBOHN.with_settings(
        [
            """beans.'=<b>"$.[x]\\'={count=4,beanometer={1=1}}""",
            "types.Joe's Café.bean=soy",
            "buildings.2 Joe's Café.ability=extra_field",
        ]
    ),
}


@pytest.mark.parametrize("name", VARIED)
def test_rules_survive_json_pickle_and_toml(house, name):
    rules = VARIED[name]
    for copy in [
        RuleSet.from_dict(json.loads(json.dumps(rules.to_dict()))),
        pickle.loads(pickle.dumps(rules)),
        house(rules.to_toml(), f"{rules.name}.toml"),
    ]:
        assert copy == rules
        assert [*copy.beans, *copy.buildings] == [*rules.beans, *rules.buildings]


def test_the_same_game_may_have_another_name(house):
    rules = house('extends = "highbohn"')
    assert rules != HIGHBOHN
    assert rules.is_same_game(HIGHBOHN)


def test_names_are_looked_up_tolerantly():
    assert HIGHBOHN.card_name("4 goldmine") == "4 Gold mine"
    assert HIGHBOHN.rank_and_type("2 indian tipi") == (2, "Tipi")
    assert HIGHBOHN.bean_name("Black Eyed") == "black-eyed"
    assert HIGHBOHN.type_name("Indian tipi") == "Tipi"
    with pytest.raises(InputError, match='unknown card "2 Distillery"'):
        HIGHBOHN.card_name("2 Distillery")


def test_extra_fields_have_unique_names():
    assert HIGHBOHN.field_names() == ["first", "second", "third", "mine", "saloon", "blacksmith"]
    types = ["General Store", "Salt mine", "First"]
    rules = HIGHBOHN.with_settings(
        [f"types.{name}.bean=red" for name in types]
        + [f"buildings.1 {name}.ability=extra_field" for name in types]
    )
    assert list(map(rules.extra_field_of, types)) == ["general-store", "salt-mine", "first-2"]


def test_differences_show_both_sides():
    rules = HIGHBOHN.with_settings(
        ["beans.garden.beanometer.1=1", "buildings.1 Bank.remove=true", "supply.3=1"]
    )
    assert rules.differences(HIGHBOHN) == [
        ("supply.3", 1, 2),
        ("beans.garden.beanometer", {"1": 1, "2": 2, "3": 3}, {"2": 2, "3": 3}),
        ('buildings."1 Bank"', None, {"price": 1, "ability": {"kind": "none"}}),
    ]


def test_a_card_is_touched_by_its_own_change_or_its_beans():
    rules = HIGHBOHN.with_settings(["beans.blue.count=18", "buildings.4 Tipi.price=3"])
    assert rules.touched_cards(HIGHBOHN) == ["4 Tipi", "1 Jail", "2 Jail", "3 Jail", "4 Jail"]
    assert VARIED["cognac"].touched_cards(HIGHBOHN) == [f"{r} Distillery" for r in range(1, 5)]


def test_descriptions_follow_the_figures():
    assert HIGHBOHN.describe("2 Gold mine") == "The third field costs 1 thaler."
    assert HIGHBOHN.describe("3 Jail") == "Fields of blue pay 4→2, 6→3, 8→4, 10→5."
    changed = HIGHBOHN.with_settings(["buildings.3 Farm.ability.cards=4"])
    assert changed.describe("3 Farm") == "Plant up to 4 cards in phase 1."
    cognac = VARIED["cognac"]
    assert not any("None" in cognac.describe(card) for card in cognac.buildings)


def test_loading_rules_imports_no_heavy_library():
    code = "import sys, highbohn_sim.game.rules as r; r.load_rules(); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert not {"numba", "numpy", "pandas", "rich"} & set(run.stdout.split())
