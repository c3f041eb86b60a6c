import random
from pathlib import Path

import pytest

from highbohn_sim.game.rules import RULE_SETS, load_rules
from highbohn_sim.game.rules.warnings import overlaps_of, warnings_of, why_idle
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.games import table_job
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.table.steps import Stepper
from tests.game.engine.house_rules import random_rules

EXAMPLES = sorted((Path(__file__).parents[3] / "configs" / "rules").glob("*.toml"))
CHILLI = "beans.chilli={count=18,beanometer={3=1}}"


def with_effect(effect, *settings, rules="highbohn"):
    return load_rules(rules, [f"buildings.1 Bank.effects=[{{{effect}}}]", *settings])


@pytest.mark.parametrize("source", [*RULE_SETS, *EXAMPLES], ids=lambda source: Path(source).stem)
def test_the_shipped_rules_have_no_warning(source):
    assert warnings_of(load_rules(source)) == []


@pytest.mark.parametrize(
    ("idle", "live", "reason"),
    [
        ("bean=red,min_beans=9", "bean=red,min_beans=8", "field of red can hold more than 8"),
        ("bean=blue,min_beans=33", "bean=blue,min_beans=32", "more than 32 beans"),  # with soy
        ("min_thalers=6", "min_thalers=5", "no field pays more than 5 thalers"),
        ("bean=garden,min_thalers=4", "bean=garden,min_thalers=3", "pays more than 3"),
        ("per=building,every=9", "per=building,every=8", "nobody can have 9 buildings"),
        ("per=field,every=7", "per=field,every=6", "nobody can have 7 fields"),
    ],
)
def test_a_harvest_that_never_comes(idle, live, reason):
    (warning,) = warnings_of(with_effect(f"when=harvest,do=score,{idle}"))
    assert warning.startswith("The effect of the 1 Bank can never act: ")
    assert reason in warning
    assert not warnings_of(with_effect(f"when=harvest,do=score,{live}"))


@pytest.mark.parametrize(
    ("effect", "setting", "reason"),
    [
        ("when=trade,do=score", "trading.max_deals=0", "there are no deals"),
        ("when=gift,do=score", "trading.max_deals=0", "there are no deals"),
        ("when=gift,do=score", "trading.gifts=false", "trading.gifts is false"),
        ("when=reshuffle,do=score", "game.exhaustions.3=1", "with 3 players the first exhaustion"),
        ("when=purchase,do=score,bean=red", "types.Tipi.remove=true", "bought with red thalers"),
        ("when=purchase,do=score,bean=red,min_thalers=4", "buildings.4 Tipi.price=1", "than 3"),
        ("when=purchase,by=rival,do=score,bean=black-eyed", "supply=1", "no later building"),
        ("when=harvest,bean=garden,min_thalers=3,do=take", "beans.garden.count=3", "none to take"),
        ("kind=third_field_price,thalers=2", "third_field.from_start=true", "from the start"),
        ("kind=guest,bean=red,cards=20", "beans.blue.count=19", "no other bean has 20 cards"),
        ("kind=order_draw", "game.draw=1", "only one card"),
        ("kind=harvest_bonus,worth=5,thalers=6", "types.Jail.remove=true", "exactly 5"),
        ("kind=beanometer,bean=red,beanometer={2=1}", "beans.red.beanometer={2=1}", "the same"),
        ("kind=harvest_toll,bean=red", "beans.red.beanometer={9=1}", "more than 0 thalers"),
        ("kind=stew_toll", "types.Saloon.remove=true", "no card allows a stew"),
    ],
)
def test_an_effect_that_a_setting_makes_idle(effect, setting, reason):
    without = ["buildings.4 Saloon.remove=true"] if "harvest_bonus" in effect else []
    found = warnings_of(with_effect(effect, *without, setting))
    assert any("1 Bank can never act" in each and reason in each for each in found), found
    assert not warnings_of(with_effect(effect, *without))


def test_a_reshuffle_depends_on_the_table_and_on_equal_turns():
    rules = with_effect("when=reshuffle,do=score", "game.exhaustions.3=1")
    assert (len(warnings_of(rules, 3)), warnings_of(rules, 4)) == (1, [])
    assert not warnings_of(rules.with_settings(["game.equal_turns=true"]))


def test_a_card_that_costs_more_than_there_is():
    dear = "buildings.4 Gold mine.price=7"
    assert "4 Gold mine can never be bought" in warnings_of(load_rules(settings=[dear]))[0]
    assert not warnings_of(with_effect("kind=discount,thalers=1", dear))


@pytest.mark.parametrize(
    ("name", "meant"),
    [("chilli", "chili"), ("bleu", "blue"), ("soya", "soy"), ("rad", "red"), ("blackeye", "black")],
)
def test_a_near_miss_of_a_bean(name, meant):
    (warning,) = warnings_of(load_rules(settings=[CHILLI.replace("chilli", name)]))
    assert f'bean "{name}" is in the game beside "{meant}' in warning


def test_a_near_miss_of_a_type_names_its_cards_and_a_renaming_is_none():
    (warning,) = warnings_of(load_rules(settings=["types.Salon.bean=red", "buildings.2 Salon={}"]))
    assert '"Salon", with the 2 Salon, is in the game beside "Saloon"' in warning
    assert not warnings_of(load_rules("bohnanza", ["beans.chili.remove=true", CHILLI]))


@pytest.mark.parametrize(
    ("effect", "words"),
    [
        ("kind=plant_limit,cards=4", "1 Bank and the 3 Farm each set the planting limit"),
        ("kind=harvest_toll,bean=blue", "the one that was bought last wins"),
        ("kind=store,cards=1", "they add up"),
        ("kind=no_protection", "a second one adds nothing"),
        ("kind=discount,thalers=1},{kind=discount,thalers=1", "more than once: they add up"),
        ("kind=stew_toll},{kind=stew_toll,limit=1", "the one that is listed last wins"),
    ],
)
def test_overlaps(effect, words):
    (overlap,) = overlaps_of(with_effect(effect))
    assert words in overlap.describe()


@pytest.mark.parametrize("effect", ["kind=peek", "kind=harvest_toll,bean=red"])
def test_cards_of_one_type_and_different_beans_do_not_overlap(effect):
    assert not list(overlaps_of(with_effect(effect)))


def flat(text):
    return " ".join(text.split())


@pytest.mark.slow
def test_a_warning_shows_wherever_the_rules_are_used(highbohn):
    (warning,) = warnings_of(load_rules(settings=[CHILLI]))
    Path("table.toml").write_text("")
    for command in ["rules", "show"], ["rules", "check", "highbohn"]:
        assert warning in flat(highbohn(*command, "--set", CHILLI).out)
        assert highbohn(*command, "--set", CHILLI, "--json").json["warnings"] == [warning]
    for command in ["rules", "show", "--toml"], ["replay"], ["position", "table.toml"]:
        assert warning in flat(highbohn(*command, "--set", CHILLI).err)
    run = highbohn("simulate", "--games", 4, "--set", CHILLI, "--out", "run")
    assert flat(run.err).count(warning) == flat(run.out).count(warning) == 1
    assert highbohn("report", "run", "--json").json["warnings"] == [warning]
    assert "correct the spelling" in Path("run/report.html").read_text(encoding="utf-8")


def test_a_sweep_says_which_value_is_warned_of(highbohn, no_report):
    run = highbohn(
        "whatif",
        "--sweep",
        "buildings.4 Gold mine.price=5,7",
        "--strategy",
        "basic",
        "--games",
        4,
        "--json",
    )
    (warning,) = run.json["warnings"]
    assert warning.endswith("This holds with --set buildings.4 Gold mine.price=7.")


@pytest.mark.parametrize("command", ["simulate", "tournament", "balance", "whatif", "tune"])
def test_too_few_seats_are_refused_before_a_folder_is_made(highbohn, command):
    words = [command, "balanced"] if command == "tune" else [command]
    outcome = highbohn(*words, "--set", "game.handicap=[0,1,2]", "--out", "run")
    assert outcome.status == 2
    assert "game.handicap has figures for 3 seats, and the table has 4" in flat(outcome.err)
    assert not list(Path().iterdir())


def with_doubtful_cards(seed):
    """Random rules in which half of the cards wait for a harvest that may be out of reach."""
    rules, chance = random_rules(seed), random.Random(seed)
    settings = [
        f"buildings.{card}={{price=0,effects=[{{when=harvest,"
        f"by={chance.choice(['owner', 'anyone'])},"
        f"bean={chance.choice(list(rules.beans))},min_beans={chance.randint(0, 8)},"
        f"min_thalers={chance.randint(0, 6)},do={chance.choice(['score', 'take'])}}}]}}"
        for card in rules.buildings
        if card[0] in "13"
    ]
    return rules.with_settings([*settings, "game.hand=1", "game.handicap=[]"])


@pytest.mark.slow
def test_no_card_that_is_called_idle_is_ever_used():
    judged = 0
    for rules in map(with_doubtful_cards, range(20)):
        cards = [card for card in rules.buildings if card[0] in "13"]
        idle = {card for card in cards if why_idle(rules, card, *rules.buildings[card].effects, 4)}
        games = Stepper(table_job(TableRules(rules, 4), 1, [load_strategy("random")]))
        events = [e for n in range(1, 6) for e in games.record(n, with_tables=False).events]
        judged += len({e["card"] for e in events if e["event"] == "buy"} & idle)
        assert not {e["card"] for e in events if e["event"] == "ability"} & idle
    assert judged > 20
