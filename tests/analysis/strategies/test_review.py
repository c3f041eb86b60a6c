"""`review` finds the flaws that are planted in a strategy, and nothing where there is none."""

from pathlib import Path

import pytest

from highbohn_sim.analysis.strategies.habits import EVERY_HABIT, HABITS_OF, Habit
from highbohn_sim.analysis.strategies.review.examples import ExampleFinder
from highbohn_sim.analysis.strategies.review.run import MAX_SETS, Review, ReviewTally
from highbohn_sim.compiled import bits
from highbohn_sim.simulation.duels import DuelTally
from tests.analysis.tools import a_runner, analyse, prepare

FLAWED = Path(__file__).parent / "flawed"
KINDS = {"trading", "planting", "harvesting", "buying", "banks"}
FREE_BANK = ['buildings."4 Bank".price=0']  # or it is too rare for a few games to tell


@pytest.fixture(autouse=True)
def no_examples(monkeypatch):
    """They take time, and have tests of their own."""
    monkeypatch.setattr(ExampleFinder, "find", lambda *_: [])


def spoilt(flaw):
    return f"{FLAWED / 'spoilt.py'}:flaw={flaw}"


def review(strategy, judge="balanced", games=100, settings=()):
    return analyse("review", strategy=strategy, judge=judge, games=games, seed=1, set=settings)


def gains(result):
    return {each["kind"]: each["gain"] for each in result["decisions"]}


@pytest.mark.parametrize(
    ("flaw", "games", "kind", "habit"),
    [
        (1, 40, "trading", "vetoes"),
        (2, 60, "trading", "gives_away"),
        (3, 240, "planting", "holds_back"),
        (4, 900, "harvesting", "clears_larger"),
        (5, 40, "buying", "no_building"),
        (6, 240, "banks", "wrong_reordering"),
    ],
)
def test_a_planted_flaw_is_found_and_named(flaw, games, kind, habit):
    result = review(spoilt(flaw), games=games, settings=FREE_BANK * (kind == "banks"))
    first, *others = result["decisions"]
    assert {each["kind"] for each in result["decisions"]} == KINDS
    assert first["kind"] == kind
    assert first["gain"]["low"] > 0
    # With its one flaw mended it is the judge, game for game.
    assert first["gain"]["value"] == pytest.approx(result["all_decisions"]["gain"]["value"])
    assert [each["gain"]["value"] for each in others] == [0] * 4
    assert result["habits"][0]["habit"] == habit
    assert {each["kind"] for each in result["habits"] + result["unconfirmed"]} == {kind}


@pytest.mark.parametrize("flaw", [1, 2, 3])
@pytest.mark.slow_unless("1")
def test_the_first_advice_on_quotes_wins_back_a_third_of_the_loss(flaw):
    flawed = f"{FLAWED / 'misquoting.py'}:flaw={flaw}"
    advice = review(flawed, games=240)["quote_changes"][0]
    figure = ["worth", "hand", "turned_up", "margin"].index(advice["figure"])
    where = {
        key: -1 if advice[key] is None else advice[key] for key in ("own_turn", "grown", "late")
    }
    mended = f"{flawed},figure={figure},add={advice['add']}"
    mended += "".join(f",{key}={value:d}" for key, value in where.items())
    loss, regained = (
        analyse("compare", a=better, b=flawed, against=["balanced"], games=1200, seed=2)
        for better in ("balanced", mended)
    )
    assert regained["margin_difference"]["low"] > loss["margin_difference"]["high"] / 3


@pytest.mark.parametrize("judge", ["balanced", "random", "expert"])
def test_reviewing_the_judge_itself_finds_nothing(judge):
    result = review(judge, judge, games=12)
    assert [gain["value"] for gain in gains(result).values()] == [0] * 5
    assert result["habits"] == result["unconfirmed"] == []


@pytest.mark.parametrize(
    ("strategy", "judge"),
    [("basic", "expert"), ("expert", "basic"), ("balanced", "random"), ("random", "balanced")],
)
def test_with_every_kind_handed_over_it_plays_the_judges_own_games(strategy, judge):
    analysis = prepare("review", strategy=strategy, judge=judge, seed=2)
    with a_runner() as runner:
        behind = runner.play_one(analysis.duel, 24).totals.read(DuelTally).difference.margin
        (handed,) = analysis.hand_over(runner, [EVERY_HABIT], 24)
    assert (handed.gain.margin.x, handed.gain.margin.xx) == (-behind.x, behind.xx)
    assert behind.x


@pytest.mark.parametrize("strategy", ["basic", "random"])
def test_being_watched_changes_no_game(strategy):
    analysis = prepare("review", strategy=strategy, judge="balanced", seed=3)
    leads = []
    with a_runner() as runner:
        for watched in 0, EVERY_HABIT:
            played = runner.play_one(analysis.job(watched, [EVERY_HABIT]), 20)
            lead = played.totals.read(ReviewTally).gains[0].margin
            leads.append((lead.x, lead.xx))
    assert leads[0] == leads[1] != (0, 0)


def test_habits_are_picked_and_measured_on_different_deals(monkeypatch):
    seeds, job = {}, Review.job

    def noted(self, watched, sets=(), deals=""):
        made = job(self, watched, sets, deals)
        seeds[deals] = made.seed
        return made

    monkeypatch.setattr(Review, "job", noted)
    analyse("review", strategy="loner", judge="balanced", games=8, seed=1)
    assert len({seeds[""], seeds["finding"], seeds["measuring"]}) == 3


def test_a_harvest_for_a_purchase_that_only_the_judge_would_make_counts_as_buying():
    analysis = prepare("review", strategy="basic", judge="expert", seed=1)
    with a_runner() as runner:
        played = runner.play_one(analysis.job(HABITS_OF["buying"]), 20)
    assert played.totals.read(ReviewTally).turns[Habit.NO_HARVEST_TO_BUY].x > 20


@pytest.mark.parametrize("role", ["strategy", "judge"])
def test_a_plan_that_the_other_crosses_does_not_stop_the_run(role):
    roles = {"strategy": "balanced", "judge": "balanced", role: str(FLAWED / "planner.py")}
    result = review(**roles, games=20)
    assert all(gains(result).values())
    assert result["failures"] == []


def test_a_hook_that_raises_in_a_shared_seat_costs_only_that_figure():
    result = review(f"{FLAWED / 'planner.py'}:checks=1", games=20)
    assert [kind for kind, gain in gains(result).items() if gain is None] == ["buying"]
    assert result["decisions"][-1]["kind"] == "buying"
    assert "planner.py" in result["failures"][0]
    assert "hook place raised" in result["failures"][0]


def test_every_habit_has_one_kind_and_words_of_its_own():
    assert sorted(habit for habits in HABITS_OF.values() for habit in bits(habits)) == list(Habit)
    assert all(habits.bit_count() <= MAX_SETS for habits in HABITS_OF.values())
    assert len({habit.text for habit in Habit}) == len(Habit)


def test_slow_players_get_fewer_games():
    usual = prepare("review", strategy="shrewd").games
    as_subject = prepare("review", strategy="expert").games
    as_opponents = prepare("review", strategy="shrewd", against="expert").games
    assert usual == 12_000 > as_subject > as_opponents >= 1_000


def test_lookahead_is_reviewed_in_as_many_games_as_its_playouts_allow():
    names = "lookahead", "lookahead:playouts=10"
    assert [prepare("review", strategy=name).games for name in names] == [8, 95]
