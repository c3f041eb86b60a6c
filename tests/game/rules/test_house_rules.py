import pytest

from highbohn_sim.errors import InputError
from highbohn_sim.game.rules import load_rules
from highbohn_sim.game.rules.build import build_tables
from highbohn_sim.game.rules.effects import Ability
from highbohn_sim.game.rules.loading import MAX_PARENTS


def test_a_file_changes_only_what_it_states(house):
    rules = house('[buildings."4 Tipi"]\nprice = 3')
    assert rules.differences(load_rules()) == [('buildings."4 Tipi".price', 3, 4)]


def test_a_file_as_someone_might_type_it_reads_as_the_clean_one(house, tmp_path):
    clean = house(
        'extends = "highbohn"\nbeans.black-eyed.count = 9\nthird_field.from_start = true\n'
        'buildings."4 Gold mine".ability = { kind = "harvest_toll", bean = "soy" }\n'
        'buildings."2 Tipi".price = 1'
    )
    typed = (
        '# für Zoë\r\nExtends = "High Bohn"\r\nBeans."Black Eyed".Count = 9\r\n'
        '"Third field".from-start = true\r\n'
        'buildings."4 goldmine".ability = { Kind = "Harvest toll", bean = "Soy beans" }\r\n'
        'buildings."2 Indian tipi".price = 1'
    )
    for encoding in ["utf-8-sig", "utf-16", "cp1252"]:
        (tmp_path / "typed.toml").write_bytes(typed.encode(encoding))
        assert load_rules(tmp_path / "typed.toml").is_same_game(clean)


def test_steps_in_a_file_replace_the_table_but_figures_by_players_merge(house):
    rules = house("beans.blue.beanometer = { 6 = 2, 3 = 1 }\nbonus.2 = 1\nsupply.3 = 4")
    assert list(rules.beans["blue"].beanometer.items()) == [(3, 1), (6, 2)]
    assert (rules.bonus, rules.supply) == ({2: 1}, {3: 4, 4: 3, 5: 4})
    assert house("game.exhaustions = 2").game.exhaustions == {3: 2, 4: 2, 5: 2}


@pytest.mark.parametrize(
    ("written", "ability"),
    [
        ("{ cards = 16 }", Ability(kind="guest", bean="soy", cards=16)),
        ('{ kind = "Guest", bean = "red" }', Ability(kind="guest", bean="red", cards=14)),
        ('{ kind = "store", cards = 2 }', Ability(kind="store", cards=2)),
        ('"none"', Ability(kind="none")),
    ],
)
def test_an_ability_keeps_its_figures_unless_its_kind_changes(house, written, ability):
    rules = house(f'buildings."2 Farm".ability = {written}')
    assert rules.buildings["2 Farm"].ability == ability


def test_an_extra_field_can_be_opened_to_any_bean(house):
    rules = house('buildings."2 Saloon".ability.bean = "any"')
    assert rules.buildings["2 Saloon"].ability == Ability(kind="extra_field")


@pytest.mark.parametrize("change", ["remove = true", "count = 0"])
def test_a_bean_takes_its_type_and_cards_with_it(house, change):
    assert house(f'extends = "cognac"\n[beans.cognac]\n{change}').is_same_game(load_rules())


@pytest.mark.parametrize("change", ["remove = true\ncount = 22", "count = 0"])
def test_a_bean_can_be_removed_from_a_complete_file(house, change):
    edited = load_rules("cognac").to_toml().replace("count = 22", change)
    assert house(edited).is_same_game(load_rules())


def test_a_type_survives_its_bean_when_it_is_given_another(house):
    rules = house('beans.red.remove = true\ntypes.Tipi.bean = "blue"')
    assert (rules.types["Tipi"].bean, len(rules.buildings)) == ("blue", 32)


def test_types_and_cards_come_and_go_in_order(house):
    rules = house(
        'types.Bank.remove = true\ntypes.Mill.bean = "Red"\n[buildings]\n'
        '"3 mill".ability = "peek"\n"1 Mill".price = 0\n"4 Jail".remove = true'
    )
    assert list(rules.buildings)[-3:] == ["3 Jail", "1 Mill", "3 Mill"]
    assert (len(rules.buildings), rules.buildings["3 Mill"].price) == (29, 3)


@pytest.mark.parametrize("way", ["../base.toml", r"..\base.toml"])
def test_a_parent_is_found_from_the_file_that_names_it(house, way):
    house('extends = "cognac"\ngame.hand = 4', "base.toml")
    rules = house(f"extends = '{way}'\ngame.draw = 2", "more/child.toml")
    assert (rules.name, rules.game.hand, rules.game.draw, len(rules.beans)) == ("child", 4, 2, 9)


def test_a_loop_of_parents_is_shown(house, tmp_path):
    (tmp_path / "a.toml").write_text('extends = "./b.toml"')
    with pytest.raises(InputError, match=r"extends: .* b\.toml -> a\.toml -> b\.toml"):
        house('extends = "a.toml"', "b.toml")


def test_an_error_in_a_parent_names_the_parent(house, tmp_path):
    (tmp_path / "base.toml").write_text("game.hand = -1")
    with pytest.raises(InputError, match=r"base\.toml: game\.hand"):
        house('extends = "base.toml"')


def test_the_chain_of_parents_has_a_limit(house, tmp_path):
    (tmp_path / "0.toml").write_text("game.hand = 4")
    for number in range(1, MAX_PARENTS + 1):
        (tmp_path / f"{number}.toml").write_text(f'extends = "{number - 1}.toml"')
    assert load_rules(tmp_path / f"{MAX_PARENTS}.toml").game.hand == 4
    with pytest.raises(InputError, match="parent files"):
        house(f'extends = "{MAX_PARENTS}.toml"')


def test_strategies_see_the_largest_hand_that_is_dealt(house):
    assert build_tables(load_rules(), 4).hand_size == 5
    assert build_tables(house("game.hand = [3, 4, 5, 6, 7]"), 4).hand_size == 6
