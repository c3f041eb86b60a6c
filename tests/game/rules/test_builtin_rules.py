from pathlib import Path

import pytest

from highbohn_sim.errors import InputError
from highbohn_sim.game.rules import RULE_SETS, load_rules
from highbohn_sim.game.rules.effects import KINDS

ROOT = Path(__file__).parents[3]


def deck(rules):
    return sum(bean.count for bean in rules.beans.values())


def manual_rows(page):
    lines = (ROOT / "docs" / page).read_text(encoding="utf-8").splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line[:1] == "|"]


@pytest.mark.parametrize(
    ("name", "cards", "kinds", "buildings", "exhaustions"),
    [
        ("highbohn", 104, 8, 32, [3, 3, 4]),
        ("cognac", 126, 9, 36, [3, 3, 4]),
        ("bohnanza", 104, 8, 0, [3, 3, 3]),
    ],
)
def test_the_boxes_hold_what_is_printed(name, cards, kinds, buildings, exhaustions):
    rules = load_rules(name)
    assert (rules.name, deck(rules), len(rules.beans)) == (name, cards, kinds)
    assert len(rules.buildings) == buildings
    assert list(rules.game.exhaustions.values()) == exhaustions
    assert rules.supply == {3: 2, 4: 3, 5: 4}


def test_a_card_costs_its_rank_and_only_the_cheapest_lack_an_ability():
    rules = load_rules("cognac")
    for card, building in rules.buildings.items():
        rank, _ = rules.rank_and_type(card)
        assert building.price == rank
        assert (building.ability.kind == "none") == (rank == 1)


def test_the_manual_shows_the_beans_as_played():
    rules, rows = load_rules("cognac"), manual_rows("rules.md")
    for name, building_type in rules.types.items():
        bean = rules.beans[building_type.bean]
        steps = ", ".join(f"{beans}→{thalers}" for beans, thalers in bean.beanometer.items())
        assert [building_type.bean, str(bean.count), steps, name] in rows


def test_the_manual_lists_every_kind_of_ability():
    listed = {row[0] for row in manual_rows("house-rules.md")}
    assert {f"`{kind}`" for kind in KINDS} <= listed


@pytest.mark.parametrize(
    "path", sorted((ROOT / "configs" / "rules").glob("*.toml")), ids=lambda path: path.stem
)
def test_each_example_is_a_game_of_its_own(path):
    rules = load_rules(path)
    assert rules.name == path.stem
    assert not any(rules.is_same_game(load_rules(name)) for name in RULE_SETS)


def test_the_manuals_example_loads(house):
    page = (ROOT / "docs" / "house-rules.md").read_text(encoding="utf-8")
    rules = house(page.split("```toml")[1].split("```")[0])
    assert rules.describe("2 Mill") == "Scores 2 thalers at the end."


def test_the_large_deck_has_154_cards_of_eleven_kinds():
    rules = load_rules(ROOT / "configs" / "rules" / "eleven-kinds.toml")
    assert (deck(rules), len(rules.beans)) == (154, 11)


def test_a_built_in_name_may_be_spelt_freely_or_misspelt():
    assert load_rules("High Bohn") == load_rules()
    with pytest.raises(InputError, match='Did you mean "cognac"'):
        load_rules("conac")
