"""Judging planted cards in real games."""

from dataclasses import replace

import pytest

from highbohn_sim.analysis.cards import Limits, judging
from highbohn_sim.analysis.cards.judging import Effort, JudgingPlan, judge_cards
from highbohn_sim.game.rules import load_rules
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.sums import Played
from highbohn_sim.stats.estimates import exact, half_width, with_estimates
from tests.analysis.tools import a_runner, analyse, near

QUICK = Effort(chance_games=50, least_games=200, most_games=100_000, grant_games=200)


def plan_of(cards, *settings, strategy="balanced", seed=1):
    table_rules = TableRules(load_rules("highbohn", settings), 4)
    return JudgingPlan(table_rules, load_strategy(strategy), seed, cards, Limits().coarse(), QUICK)


def judged(plan):
    with a_runner() as runner:
        return judge_cards(runner, plan)


def fixed(plan, games):
    return replace(plan, effort=Effort(games, games, games, 1))


def agree(one, other):
    return abs(one.value - other.value) <= 1.5 * (half_width(one) + half_width(other))


@pytest.fixture
def avoiding(tmp_path):
    """A strategy that never buys a card."""

    def make(card):
        path = tmp_path / "avoiding.toml"
        path.write_text(f'extends = "balanced"\n\n[[cards]]\navoid = "{card}"\n')
        return str(path)

    return make


@pytest.mark.parametrize(
    ("card", "settings", "verdict", "reason"),
    [
        ("4 Jail", ["price=0"], "too strong", "stake"),
        ("4 Bank", ["price=5", "points=25"], "too strong", None),  # alone at its price
        ("2 Bank", ["points=22"], "too strong", "stake"),
        ("1 Bank", ['effects=[{ when = "end", do = "score", amount = -3 }]'], "too weak", None),
        ("4 Jail", ["price=45"], "out of reach", "reach"),
        ("1 Jail", [], "fair", None),
    ],
)
def test_a_planted_fault_is_caught(card, settings, verdict, reason):
    found = judged(plan_of([card], *(f'buildings."{card}".{each}' for each in settings)))
    assert found.cards[card]["verdict"] == verdict
    assert reason in (None, found.cards[card]["reason"])


def test_a_card_that_the_player_wrongly_skips_is_judged_at_a_chance(avoiding):
    plan = plan_of(["2 Bank"], 'buildings."2 Bank".points=8', strategy=avoiding("2 Bank"))
    card = judged(plan).cards["2 Bank"]
    assert (card["verdict"], card["reason"]) == ("too strong", "stake at a chance")
    assert card["misplayed"]
    assert card["pick_rate"].value == card["stake"].value == 0
    assert card["chance"]["text"].low > 5


def test_a_stake_agrees_with_a_direct_run(avoiding):
    stake = judged(fixed(plan_of(["2 Gold mine"]), 1500)).cards["2 Gold mine"]["stake"]
    duel = analyse("compare", a="balanced", b=avoiding("2 Gold mine"), games=4000, tolerance=0)
    assert stake.low > 1
    assert agree(stake, with_estimates(duel["margin_difference"]) / (1 / 4))


def test_a_stake_is_the_gain_times_the_purchases():
    card = judged(fixed(plan_of(["1 Jail"]), 300)).cards["1 Jail"]
    gains = card["purchase"], card["last_round"]["purchase"]
    total = sum(gain["margin"].value * gain["samples"] for gain in gains)
    assert card["stake"].value == pytest.approx(total / 300)
    bought = card["reach"].value * card["pick_rate"].value
    assert bought == pytest.approx(sum(gain["samples"] for gain in gains) / 300)
    assert card["chance"]["text"] == exact(0)


def test_a_purchase_at_the_first_chance_shares_its_copies(tmp_path):
    eager = tmp_path / "eager.toml"
    eager.write_text('extends = "basic"\n\n[[cards]]\nbuy = "2 Bank"\n')
    plan = plan_of(["2 Bank"], 'buildings."2 Bank".price=0', strategy=str(eager))
    with a_runner() as runner:
        found = judge_cards(runner, fixed(plan, 50), "", Played())
    card = found.cards["2 Bank"]
    assert found.playouts == 2 * 50
    assert card["chance"]["gain"] == card["purchase"]["margin"]
    assert card["chance"]["text"] == card["ability"]["margin"]


def test_other_futures_of_a_purchase_measure_the_same(monkeypatch):
    plan = plan_of(["4 Jail"])
    once = judged(fixed(plan, 1000)).cards["4 Jail"]
    monkeypatch.setattr(judging, "SAMPLES_A_GAME", 3)
    repeated = judged(replace(plan, seed=2, effort=Effort(20, 20, 400, 1, precision=0.01)))
    often = repeated.cards["4 Jail"]
    assert often["purchase"]["samples"] > 2 * repeated.games
    assert half_width(often["purchase"]["margin"]) < 1.3 * half_width(once["purchase"]["margin"])
    assert agree(often["stake"], once["stake"])
    assert agree(often["ability"]["margin"], once["ability"]["margin"])


def test_a_card_just_outside_the_zone_is_misjudged_no_more_often_than_stated():
    plan = plan_of(["1 Bank"])
    truth = judged(replace(plan, effort=Effort(1, 3000, 3000, 1))).cards["1 Bank"]["stake"]
    limits = Limits(max_stake=truth.high + 0.5, max_gain=9, zone=0.5, reach_zone=0.04)
    plan = replace(plan, limits=limits, effort=Effort(2, 50, 100_000, 1))
    verdicts = [judged(replace(plan, seed=seed)).cards["1 Bank"]["verdict"] for seed in range(12)]
    assert verdicts.count("fair") >= 11


def test_games_go_only_to_the_cards_in_doubt():
    plan = plan_of(["2 Bank", "2 Tipi"], 'buildings."2 Tipi".points=22')
    found = judged(plan)
    clear, close = (found.cards[name]["ability"]["samples"] for name in ("2 Tipi", "2 Bank"))
    assert clear <= QUICK.least_games < close / 2
    assert found.tally.items[Names.of(plan.table_rules.rule_set).card("1 Jail")].stake.n == 0


def test_two_strong_cards_that_hide_each_other_show_in_their_type():
    rich = [f'buildings."{rank} Bank".points={rank + 6}' for rank in (1, 2, 3, 4)]
    others = [f"1 {name}" for name in load_rules().types if name != "Bank"]
    found, few = (
        judged(replace(fixed(plan_of(["2 Bank", *cards], *rich), 200), with_types=True))
        for cards in (others, others[:3])
    )
    assert not any(row["stands_out"] for row in few.types)  # their middle is not the game's
    assert [row["type"] for row in found.types if row["stands_out"]] == ["Bank"]
    assert found.types[0]["stake"].low > 2 * found.cards["2 Bank"]["stake"].high


def test_a_cheaper_card_that_is_better_beats_a_fair_one():
    pays = 'buildings."{} Tipi".ability={{ kind = "end_bonus", thalers = {} }}'
    plan = plan_of(["3 Tipi"], pays.format(2, 4), pays.format(3, 1))
    card = judged(replace(plan, limits=Limits(9, 9).coarse())).cards["3 Tipi"]
    assert (card["verdict"], card["beaten_by"]) == ("beaten by a cheaper card", ["2 Tipi"])
    assert near(card["ability"]["margin"], 1)
