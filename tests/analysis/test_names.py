"""A card with a name of its own goes by it wherever people read, and by its rank in JSON."""

import json
import re
from pathlib import Path

import pytest

import highbohn_sim as hb
from highbohn_sim.game.rules import load_rules

SIX_IDEAS = Path(__file__).parents[2] / "configs" / "rules" / "six-ideas.toml"
NAME = "=Toll <b>$Bridge$"
NAMED = "--set", f"buildings.1 Jail={{name={json.dumps(NAME)},price=0,points=2}}"  # a sure sale


def test_a_name_or_a_type_is_taken_wherever_a_card_is():
    rules = load_rules(str(SIX_IDEAS), ["buildings.toll bridge.price=2"])
    assert rules.buildings[rules.card_name("TOLL-BRIDGE")].price == 2
    assert rules.cards_named(["Seed Barn", "bank", "3 Bank"]) == [
        *("1 Bank", "2 Bank", "3 Bank", "4 Bank", "2 Farm")
    ]
    assert "3 Bank" in load_rules("highbohn", ["buildings.3 Bank.name=X"]).changed_cards(
        load_rules()
    )


@pytest.mark.parametrize("name", ["2 Farm", "jail", "Third Field", "Hideout", " ", "x" * 41])
def test_a_name_that_is_taken_or_unfit_is_refused(name):
    with pytest.raises(hb.InputError, match=r"name: .*(Choose another name|Rename it)"):
        load_rules(str(SIX_IDEAS), [f'buildings.1 Bank.name="{name}"'])


def test_a_report_calls_it_by_its_name_and_keeps_that_as_text(highbohn):
    words = (
        "balance",
        *NAMED,
        "--card",
        NAME,
        "--strategy",
        "balanced",
        "--games",
        40,
        "--seed",
        1,
        "--out",
        "run",
    )
    terminal = highbohn(*words).out
    run, page = hb.load_run("run"), Path("run/report.html").read_text()
    assert (run.data["cards"][0]["card"], run.data["cards"][0]["name"]) == ("1 Jail", NAME)
    assert NAME in " ".join(terminal.split())
    assert "Toll &lt;b&gt;$Bridge$" in page
    assert "<b>$" not in page
    assert "1 Jail" not in " ".join(run.findings)
    assert "Bridge" in Path("run/limits.svg").read_text()
    assert f"'{NAME}" in Path("run/cards.csv").read_text()
    assert all("name" in table for table in run.tables.values() if "card" in table)


@pytest.mark.slow
def test_a_chart_that_places_cards_by_type_and_rank_names_it_too(highbohn):
    highbohn("simulate", "balanced", *NAMED, "--games", 40, "--seed", 1, "--out", "run")
    for chart in "buy-rates", "purchases-over-time":
        assert re.search(r"<text[^>]*>[^<]*=To", Path(f"run/{chart}.svg").read_text()), chart


@pytest.mark.slow
def test_two_named_cards_of_a_type_both_fit_their_panel_and_the_list_of_printed_cards(highbohn):
    names = [f"--set=buildings.{rank} Bank.name=Trading Post {rank}" for rank in (2, 3)]
    highbohn("simulate", "balanced", *names, "--games", 40, "--seed", 1, "--out", "run")
    chart = Path("run/purchases-over-time.svg").read_text()
    assert ">Bank, 2: Trading Post 2, 3: Trading Post 3<" in chart
    said = highbohn("rules", "show", *names, "--cards", "cards.pdf").out
    assert "holds 2 cards: Trading Post 2, Trading Post 3." in said


def test_a_game_and_a_position_call_it_by_its_name(highbohn):
    find = "replay", *NAMED, "--seed", 1, "--game", 2
    story = " ".join(highbohn(*find).out.split())
    assert f"buys the {NAME}" in story
    assert "the 1 Jail" not in story
    assert any(event.get("card") == "1 Jail" for event in highbohn(*find, "--json").json["events"])
    highbohn(*find, "--html", "game.html", "--debug")
    page = Path("game.html").read_text()
    assert "buys the =Toll \\u003cb\\u003e$Bridge$" in page
    assert "the 1 Jail" not in page
    Path("own.toml").write_text(f"[[seats]]\nbuildings = [{json.dumps(NAME)}]\n")
    assert NAME in highbohn("position", "own.toml", *NAMED).out
