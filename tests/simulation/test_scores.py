"""Every score is counted as itself, however high the rules let it go."""

import shlex
from collections import Counter

import pytest

from highbohn_sim import load_run
from highbohn_sim.simulation.deals import MAX_ENTRANTS
from highbohn_sim.simulation.executors import Threads
from highbohn_sim.simulation.games import SCORES, TableTally, games_by_score
from highbohn_sim.simulation.sums import MAX_MARKS, Marks, Sample, Totals, mark

RICH = [word for count in range(1, 8) for word in ("--set", f"bonus.{count}=50")]
RICH += ["--set", 'buildings.1 Jail.ability={kind="end_bonus", thalers=50}']
RICH += ["--set", 'buildings.1 Farm.ability={kind="end_bonus", thalers=50}']


@pytest.mark.slow
def test_the_scores_table_agrees_with_the_kept_games(highbohn, monkeypatch):
    words = "simulate", "balanced", "collector", *RICH, "--seed", 1, "--games", 1400
    monkeypatch.setattr(Threads, "batch_seconds", 1000)  # so that a batch's marks fill up
    data = highbohn(*words, "--keep-games", "--out", "run", "--json", "--jobs", 1).json
    run = load_run("run")
    games, counted = run.kept_games(), run.scores.query("games > 0")
    assert (games["score"] >= SCORES).sum() > 2 * MAX_MARKS
    assert games["score"].min() < SCORES
    assert Counter(zip(games["strategy"], games["score"], strict=True)) == {
        (row.strategy, row.score): row.games for row in counted.itertuples()
    }
    typical = data["lineup"][0]["portrait"]["typical_win"]
    number = int(shlex.split(typical["command"])[-1])
    wins = games.query("strategy == 'balanced' and win_share > 0")
    assert typical["score"] == wins["score"].quantile(0.5, "lower") >= SCORES
    assert number == wins.query(f"score == {typical['score']}")["game"].min()
    monkeypatch.setattr(Threads, "batch_seconds", 0.001)
    assert highbohn(*words, "--json").json["lineup"] == data["lineup"]


def test_a_score_below_zero_has_its_place_too():
    marks, sample = Marks(), Sample()
    for sample.game, score in enumerate([-3, 7000, -3], 1):
        mark(marks, sample, (score * MAX_ENTRANTS + 2) * 2)
    tally = Totals.of_marks(marks).read(TableTally)
    found = games_by_score(tally, 2, won=False)
    assert [(score, each.n, each.first_game) for score, each in found.items()] == [
        (-3, 2, 1),
        (7000, 1, 2),
    ]
    assert not games_by_score(tally, 2, won=True)
