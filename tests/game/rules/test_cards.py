"""Cards from effects: their text, their errors and their printed form."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from highbohn_sim.errors import InputError
from highbohn_sim.game.rules import load_rules
from highbohn_sim.report.drawing.cards import BETWEEN_EFFECTS, LEADING, fitted
from highbohn_sim.report.drawing.text import width_of

FRONTIER = Path(__file__).parents[3] / "configs" / "rules" / "frontier.toml"


def effects(*written):
    return f"buildings.1 Bank.effects=[{','.join(f'{{{each}}}' for each in written)}]"


@pytest.mark.parametrize(
    ("effect", "text"),
    [
        ("when=bought,do=draw,amount=2,limit=1", "When you buy this card, draw 2 cards."),
        ("when=turn_start,by=rival,do=score", "At the start of each rival's turn, score 1 point."),
        (
            "when=harvest,by=anyone,bean=red,min_beans=3,do=take,limit=2",
            "Whenever anyone harvests 3 or more red beans, take 1 thaler from that field's "
            "discards, at most twice a game.",
        ),
        (
            "when=gift,bean=soy,do=score,amount=-2",
            "Whenever you make a gift that includes soy beans, lose 2 points.",
        ),
        (
            "when=purchase,by=rival,bean=blue,min_thalers=3,do=take",
            "Whenever a rival buys a building for at least 3 blue thalers, "
            "take 1 thaler from the discard pile.",
        ),
        (
            "when=end,do=score,per=hand_card,every=2",
            "At the end of the game, score 1 point for every 2 cards in your hand.",
        ),
        (
            "kind=discount,thalers=1,min_price=1",
            "Later buildings cost 1 thaler less, but at least 1.",
        ),
        (
            "when=plant,bean=[Blue,chili],do=pay,to=leader,per_turn=1,limit=3",
            "Whenever you plant a blue or chili bean, the leading rival pays 1 thaler, "
            "at most once a turn and 3 times a game.",
        ),
        ("kind=extra_turn_up,cards=2", "Turn up 2 more cards in phase 2."),
    ],
)
def test_the_text_of_an_effect(effect, text):
    assert load_rules(settings=[effects(effect)]).describe("1 Bank") == text


@pytest.mark.parametrize(("points", "text"), [(3, "Worth 3 points."), (-1, "Worth minus 1 point.")])
def test_the_text_of_points(points, text):
    assert load_rules(settings=[f"buildings.1 Bank.points={points}"]).describe("1 Bank") == text


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        (effects("when=harvets,do=score"), 'Did you mean "harvest"?'),
        (effects("when=harvest"), "do: missing"),
        (effects("do=score"), "when: missing"),
        (effects("when=harvest,do=score,limt=2"), 'Did you mean "limit"?'),
        (effects("when=harvest,do=score,bean=rde"), 'no bean "rde"'),
        (
            effects("when=end,do=score,bean=red"),
            'could never hold at "end". It goes with: plant, harvest',
        ),
        (effects("when=trade,do=score,min_beans=2"), "It goes with: harvest."),
        (effects("when=end,by=rival,do=score"), "no rival's doing"),
        (effects("when=end,do=draw"), "nobody draws once the game has ended"),
        (effects("when=reshuffle,do=take"), "a reshuffle leaves none"),
        (effects("when=end,do=score,amount=0"), "above or below 0, not 0"),
        (effects("when=trade,do=draw,amount=-1"), "at least 1, not -1"),
        (effects("when=end,do=score,amount=51"), "at most 50"),
        (effects("when=end,do=score,every=2"), "Add per"),
        (effects("when=trade,do=score,limit=0"), "at least 1"),
        (effects("kind=peek,when=end"), "both kind and when"),
        (effects("kind=peek,limit=1"), "does not use this figure"),
        (effects("kind=discount"), "needs thalers"),
        (effects("when=plant,do=burn"), "discard, steal, keep. docs/how-to/add-an-effect.md"),
        (effects("when=dusk,do=pay"), "There are: bought, turn_start, plant,"),
        (effects("when=plant,do=pay,counter=1"), "limit, per_turn. docs/how-to/add-an-effect.md"),
        (effects("when=plant,do=steal"), "say whose hand"),
        (effects("when=plant,do=keep"), 'only with when = "harvest"'),
        (effects("when=end,do=pay,to=actor"), "there is no actor"),
        (effects("when=plant,do=pay,bean=[]"), "the list is empty"),
        (effects("when=plant,do=pay,bean=[red,bleu]"), 'Did you mean "blue"?'),
        (effects("kind=extra_draw,cards=9"), "at most 8"),
        (effects(*["kind=peek"] * 9), "there are 9, and a card holds at most 8"),
        (effects(*["kind=extra_field"] * 2), 'at most one "extra_field"'),
        (effects(*["kind=extra_turn_up,cards=4"] * 2), "10 cards turned up, and the limit is 9"),
        ("buildings.1 Bank.effects={kind=peek}", "must be a list"),
        ("buildings.1 Bank.effects=[3]", "must be a table"),
        ("buildings.2 Bank.effects.2.limit=1", "run from 1 to 1"),
        ("buildings.2 Bank={ability=peek,effects=[]}", "either ability or effects"),
        ("buildings.2 Bank.points=-51", "at least -50"),
        ("buildings.2 Bank.points=1.5", "whole number"),
        ("game.hand=[3,4]", "3 to 5 seats, not 2"),
        ("game.hand=[3,4,21]", "at most 20"),
        ("game.handicap=[0,0.3,1]", "whole or half points"),
        ("game.handicap=[0,0,0,0,0,0]", "3 to 5 seats, not 6"),
        ("game.handicap=1", "list"),
        ("game.draw_by=all", "everyone"),
        ("game.equal_turns=yes", "true or false"),
    ],
)
def test_refusals(setting, message):
    with pytest.raises(InputError) as refused:
        load_rules(settings=[setting])
    assert message in str(refused.value)
    assert setting.partition("=")[0].split(".")[0] in str(refused.value)


def test_too_many_beanometers():
    meters = effects(*["kind=stew,beanometer={3=1}"] * 8)
    cards = list(load_rules().buildings)[:13]
    with pytest.raises(InputError, match="beanometers, and the limit is 100"):
        load_rules(settings=[meters.replace("1 Bank", card) for card in cards])


def test_an_emptied_list_can_be_filled_by_number():
    rules = load_rules(settings=[effects(), "buildings.1 Bank.effects.1=peek"])
    assert rules.describe("1 Bank") == rules.describe("2 Bank")


TRIGGER = "when=harvest,by=rival,bean=red,do=score,limit=2"
TOLL = "kind=harvest_toll,bean=red,limit=2"


@pytest.mark.parametrize(
    ("old", "change", "new"),
    [
        (TRIGGER, "={when=gift,do=draw}", "when=gift,do=draw"),
        (TRIGGER, "={limit=3,when=gift}", "when=gift,by=rival,bean=red,do=score,limit=3"),
        (TRIGGER, ".do=draw", "when=harvest,by=rival,bean=red,do=draw,limit=2"),
        (TOLL, "={kind=harvest_toll,bean=soy}", "kind=harvest_toll,bean=soy"),
        (TOLL, "={bean=soy}", "kind=harvest_toll,bean=soy,limit=2"),
        ("kind=extra_field,bean=red", "=extra_field", "kind=extra_field"),
    ],
)
def test_a_whole_effect_replaces_the_old_one_and_a_part_changes_it(old, change, new):
    changed = load_rules(
        settings=[effects(old, "kind=peek"), f"buildings.1 Bank.effects.1{change}"]
    )
    assert changed == load_rules(settings=[effects(new, "kind=peek")])


@pytest.mark.parametrize("written", [[TRIGGER], [TOLL, "kind=peek"]])
def test_a_card_with_a_list_has_no_ability_to_change(written):
    with pytest.raises(InputError, match=r"list of effects.* as in effects\.1\.limit"):
        load_rules(settings=[effects(*written), "buildings.1 Bank.ability.limit=1"])


@pytest.mark.parametrize(("slip", "key"), [("do=tkae", "do"), ("do=take,from=x", "from")])
def test_errors_number_an_effect_as_a_setting_does(slip, key):
    with pytest.raises(InputError, match=rf'"1 Bank"\.effects\.2\.{key}: '):
        load_rules(settings=[effects("kind=peek", f"when=gift,{slip}")])


def test_a_change_from_a_default_has_its_before():
    settings = ["game.equal_turns=true", "buildings.2 Bank.points=3"]
    assert load_rules().differences(load_rules(settings=settings)) == [
        ("game.equal_turns", False, True),
        ('buildings."2 Bank".points', 2, 3),
    ]


def test_show_has_the_defaults_of_the_seat_rules(highbohn):
    assert re.search(r"game.draw_by +active", highbohn("rules", "show").out)
    assert highbohn("rules", "show", "--json").json["game"]["equal_turns"] is False
    assert "handicap = []" in highbohn("rules", "show", "--toml").out


def test_the_changed_cards_are_printed_nine_to_a_page(highbohn):
    dearer = [f"--set=buildings.1 {name}.price=2" for name in ("Bank", "Farm", "Jail", "Tipi")]
    shown = highbohn("rules", "show", FRONTIER, *dearer, "--cards", "cards.pdf", "--json").json
    assert len(shown["printed"]) == 10
    pdf = Path("cards.pdf").read_bytes()
    assert len(re.findall(rb"/MediaBox \[ 0 0 595.27\d* 841.88\d* \]", pdf)) == 2


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_a_name_stays_text_on_its_card(highbohn):
    name = r"$\frac{a}$ <b>(Ö)"
    Path("odd.toml").write_text(f"types.'{name}'.bean = 'red'\n[buildings.'1 {name}']", "utf-8")
    assert highbohn("rules", "show", "odd.toml", "--cards", "cards.pdf").status == 0
    text = subprocess.run(["pdftotext", "cards.pdf", "-"], capture_output=True, check=True).stdout
    assert f"1 {name}" in " ".join(text.decode().split())


def test_the_longest_text_fits_whole():
    texts = [f"Whenever a rival harvests {'W' * 40} beans, " + "score 1 point " * 12] * 8
    size, paragraphs = fitted(texts, 10, 140, 130)
    lines = [line for paragraph in paragraphs for line in paragraph]
    assert "".join(lines).replace(" ", "") == "".join(texts).replace(" ", "")
    assert max(width_of(line, size) for line in lines) <= 140
    assert size * (LEADING * len(lines) + BETWEEN_EFFECTS * 7) <= 130


@pytest.mark.parametrize(
    ("rules", "file", "message"),
    [
        ("highbohn", "cards.pdf", "none to print"),
        (FRONTIER, "cards.png", "must end in .pdf"),
        (FRONTIER, "notes.pdf", "exists, and is no PDF"),
        (FRONTIER, "notes.pdf/cards.pdf", "cannot write it"),
    ],
)
def test_printing_is_refused(highbohn, rules, file, message):
    Path("notes.pdf").write_text("mine")
    outcome = highbohn("rules", "show", rules, "--cards", file)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in " ".join(outcome.err.split())
    assert [path.read_text() for path in Path().iterdir()] == ["mine"]
