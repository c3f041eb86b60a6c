"""No sentence is stronger than its intervals. Each test writes figures into a real run."""

import pytest

from highbohn_sim.analysis.describing import judge_seat
from highbohn_sim.analysis.reports import findings_of, report_of
from highbohn_sim.analysis.sections.claims import among
from highbohn_sim.report.charts import Dots
from highbohn_sim.report.parts import DataTable
from highbohn_sim.report.words import GAIN, PERCENT
from highbohn_sim.stats.estimates import Estimate


def interval(value, radius):
    return {"value": value, "low": value - radius, "high": value + radius}


def said(data):
    return "\n".join(findings_of(data))


@pytest.fixture
def balance(data_of):
    """Nothing is known about any card, until a test says so."""
    data = data_of("balance")
    for card in [*data["cards"], data["third_field"]]:
        card |= {"verdict": "too little data", "too_late": None, "misplayed": False}
        for effect in card["purchase"], *card["gift"].values():
            effect |= {"margin": interval(0, 9), "samples": 1000}
    return data | {"misleading": []}


def card_in(data, name):
    return next(card for card in data["cards"] if card["card"] == name)


def test_numbers_are_written_with_their_intervals():
    assert PERCENT.phrase(Estimate(**interval(0.312, 0.004))) == "31.2% (30.8 to 31.6)"
    assert GAIN.phrase(Estimate(**interval(-0.001, 0.5))) == "0.00 thalers (-0.50 to +0.50)"
    assert PERCENT.cell(Estimate(0, 0, 0.04)).radius == "<4.0"
    assert PERCENT.cell(Estimate(0.2, 0.19, 0.24)).radius == "±4.0"
    assert PERCENT.cell(Estimate(**interval(0.5, 1e-5))).radius == "±0.1"


def test_an_interval_widens_among_many():
    assert vars(among(Estimate(**interval(1, 1.96)), 1)) == pytest.approx(interval(1, 1.96))
    assert vars(among(Estimate(**interval(1, 1.96)), 50)) == pytest.approx(
        interval(1, 3.29), abs=0.001
    )


@pytest.mark.parametrize(
    ("radius", "sentence"),
    [
        (0.005, "balanced wins most often."),
        (0.009, "balanced and basic lead, too close to tell apart."),  # apart only one at a time
        (0.06, "No strategy is clearly ahead."),
    ],
)
def test_a_winner_must_be_clear_of_all_the_others(data_of, radius, sentence):
    data = data_of("simulate")
    for row, wins in zip(data["lineup"], (0.31, 0.29, 0.2), strict=True):
        row["win_share"] = interval(wins, radius)
    assert findings_of(data)[0].startswith(sentence)


@pytest.mark.parametrize(
    ("edge", "radius", "sentence"),
    [
        (0.05, 0.01, "A fair share is 25%, but seat 1 wins 30.0%"),
        (0.012, 0.001, "a gap in skill can hide one between seats"),
        (0.02, 0.018, "these players, no seat is clearly unfair."),
        (0.1, 0.2, "too few games to tell whether the seat matters"),
    ],
)
def test_a_seat_matters_only_if_its_edge_is_clear_and_large(data_of, edge, radius, sentence):
    data = data_of("simulate")
    seats = data["health"]["seats"]
    for seat in seats:
        seat["edge"] = interval(0, radius)
    seats[0] |= {"edge": interval(edge, radius), "win_share": interval(0.25 + edge, radius)}
    for seat in seats:
        seat["verdict"] = judge_seat(among(Estimate(**seat["edge"]), len(seats)), 0.015)
    assert sentence in said(data)


@pytest.mark.parametrize(
    ("verdict", "sentence"),
    [
        ("better", "basic is better than balanced."),
        ("worse", "basic is worse than balanced."),
        ("equivalent", "basic and balanced are equivalent."),
        ("undecided", "It is undecided whether basic is better than balanced."),
    ],
)
def test_a_comparison_opens_with_its_verdict(data_of, verdict, sentence):
    data = data_of("compare") | {"verdict": verdict, "difference": interval(0.02, 0.005)}
    assert findings_of(data)[0].startswith(sentence)
    assert "+2.0 points (+1.5 to +2.5)" in findings_of(data)[0]


def test_a_worse_strategy_is_sent_to_a_review_at_the_same_table(data_of):
    data = data_of("compare") | {"verdict": "worse", "players": 3}
    data["options"] = data["options"] | {"against": ["shark"], "set": ["third_field.price=2"]}
    table = "--against shark --players 3 --set third_field.price=2"
    assert report_of(data).next_step.command == f"highbohn review basic --judge balanced {table}"
    better = report_of(data | {"verdict": "better"})
    assert better.next_step.command == f"highbohn review balanced --judge basic {table}"


def test_no_card_is_named_without_evidence(balance):
    assert not any(card["card"] in said(balance) for card in balance["cards"])
    assert "too little data" in findings_of(balance)[0]


@pytest.mark.parametrize(
    ("verdict", "reason", "sentence"),
    [
        (
            "too strong",
            "stake",
            "1.80 thalers (1.70 to 1.90) ride on who gets it. The limit is 1.2",
        ),
        ("too strong", "gain", "Buying it gains 3.00 thalers (2.80 to 3.20), and the limit is 2.5"),
        ("too weak", "text", "earns its owner 0.10 thalers (0.05 to 0.15), and should earn 0.3"),
        ("out of reach", "reach", "only 2.0% (1.0 to 3.0) of games, and the limit is 5%"),
    ],
)
def test_each_faulty_card_has_its_sentence(balance, verdict, reason, sentence):
    jail = card_in(balance, "4 Jail")
    jail |= {"verdict": verdict, "reason": reason, "seldom_bought": False}
    jail |= {"stake": interval(1.8, 0.1), "reach": interval(0.02, 0.01)}
    jail["purchase"]["margin"], jail["ability"]["margin"] = interval(3, 0.2), interval(0.1, 0.05)
    tally, finding, *_ = findings_of(balance)
    assert tally.startswith("1 of 32 cards is out of balance.")
    assert finding.startswith(f"4 Jail is {verdict}.")
    assert sentence in finding


def test_undecided_cards_get_no_all_clear(balance):
    card_in(balance, "1 Jail")["verdict"] = "fair"
    assert findings_of(balance)[0].startswith("31 of 32 cards are still undecided.")


def test_a_verdict_that_depends_on_skill_is_named(data_of):
    data = data_of("balance extras")
    data["cards"][0] |= {"verdict": "fair", "agreement": "depends on skill"}
    data["confirmation"]["cards"][0]["verdict"] = "too weak"
    assert "With basic, 3 Jail is too weak." in said(data)


@pytest.mark.parametrize(
    ("margin", "samples", "sentence"),
    [
        (interval(1, 0.2), 1000, "Buying 3 Bank paid well"),
        (interval(-1, 0.2), 1000, "Buying 3 Bank was a mistake"),
        (interval(1, 0.8), 1000, None),  # one card in 32 does that by chance
        (interval(0.05, 0.001), 1000, None),
        (interval(3, 1), 5, None),
    ],
)
def test_buying_advice_needs_a_clear_gain_of_some_size(balance, margin, samples, sentence):
    card_in(balance, "3 Bank")["purchase"] |= {"margin": margin, "samples": samples}
    assert sentence in said(balance) if sentence else "3 Bank" not in said(balance)


@pytest.mark.parametrize(
    ("early", "middle", "sentence"),
    [
        (5, 4, "earns its price of 3, even in mid-game"),
        (5, 2, "earns its price of 3 early in the game, but not in mid-game"),
        (5, 3, "earns its price of 3 early in the game."),
        (3.1, 2, "It is unclear whether"),
        (2, 1, "does not earn its price of 3, even early"),
    ],
)
def test_the_third_field_is_set_against_its_price(balance, early, middle, sentence):
    gifts = balance["third_field"]["gift"]
    gifts["early"]["margin"], gifts["middle"]["margin"] = (
        interval(early, 0.2),
        interval(middle, 0.2),
    )
    assert sentence in said(balance)


def test_only_confirmed_pairs_and_clear_changes_are_named(data_of):
    data = data_of("balance extras")
    for pair in data["pairs"]["best"]:
        pair |= {"confirmed": False, "synergy": interval(1, 0.9)}
    assert "No pair of cards is shown" in said(data)
    pair["confirmed"] = True
    assert f"{' with '.join(pair['cards'])} is worth more" in said(data)

    data = data_of("whatif")
    assert "The buy rate of 2 Farm falls" in said(data)
    for change in data["variants"][0]["changes"]:
        change["clear"] = False
    assert "moves nothing clearly" in said(data)
    assert "falls" not in said(data)


def test_many_or_long_edits_go_by_the_name_of_the_rules(data_of):
    data = data_of("whatif")
    assert "Changing the 2 Farm price from 2 to 20" in said(data)
    variant = data["variants"][0]
    data["rules"]["name"], data["options"]["set"] = "mine", []
    long_edit = {"key": "beans.wax", "before": None, "after": dict.fromkeys("abcdefghijklmn", 1)}
    for differences in variant["differences"] * 4, [long_edit]:
        variant["differences"] = differences
        assert "Playing mine in place of highbohn" in said(data)


def test_a_figure_of_one_rule_set_alone_is_not_called_unclear(data_of):
    data = data_of("whatif")
    value = next(c for c in data["variants"][0]["changes"] if c["measure"] == "late gift value")
    value |= {"before": None, "change": None, "clear": False}
    (table,) = (each for each in report_of(data).every(DataTable) if each.title == "What moves")
    assert {row[0].text: row[-1].text for row in table.rows}[
        "2 Farm late gift value"
    ] == "one-sided"
    assert "no interval" in table.note


def test_a_sweep_has_no_interval_at_the_printed_value(data_of):
    for panel in report_of(data_of("whatif sweep")).picture.panels:
        assert dict(panel.curves[0].points)[1] == Estimate(0, 0, 0)


def test_a_sweep_takes_no_credit_for_other_edits(data_of):
    data, swept = data_of("whatif sweep"), "Changing the third field price from 3 to 1"
    assert f"{swept} clearly moves" in said(data)
    data["options"]["set"], edits = ["game.hand=4"], data["variants"][0]["differences"]
    edits.append({"key": "game.hand", "before": 5, "after": 4})
    assert f"{swept} and the hand from 5 to 4 clearly moves" in said(data)
    edits *= 2
    assert "with game.hand=4 with the third field price at 1 in place of highbohn" in said(data)


def test_whatif_opens_with_what_happened_why_and_a_way_on(data_of):
    report = report_of(data_of("whatif"))
    first = report.findings[0]
    assert first.headline.endswith("and is now out of reach.")
    assert "It now scores 20, and not 2. Someone can now buy it in 0% of games" in first.detail
    assert report.next_step.command.startswith("highbohn rebalance --set")
    assert not [each for each in report.every(Dots) if "purchase value" in repr(each)]


def test_a_few_named_cards_get_an_answer_each(balance):
    balance["cards"] = balance["cards"][3:8]
    headlines = {finding.headline for finding in report_of(balance).findings}
    assert headlines == {f"{card['card']} is undecided." for card in balance["cards"]}


def test_a_measured_win_share_stands_beside_no_stored_one(data_of):
    assert "%" not in report_of(data_of("compare")).players
    assert "wins 25%" in report_of(data_of("balance")).players
