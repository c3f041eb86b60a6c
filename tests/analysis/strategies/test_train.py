"""`train` on tiny budgets. How well it learns is for the benchmarks."""

import signal
from pathlib import Path

import pytest

from highbohn_sim.adapt import training
from highbohn_sim.adapt.adapting import adapted
from highbohn_sim.adapt.curriculum import AT_ONE_TABLE, ROUND, Curriculum
from highbohn_sim.adapt.training import Training
from highbohn_sim.analysis.reports import findings_of
from highbohn_sim.game.rules import load_rules
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.expert.fitting import Trainer, first_weights
from highbohn_sim.players.expert.layout import CARD
from highbohn_sim.players.expert.weights_file import read_weights, weights_of
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.job import TableRules
from tests.analysis.tools import a_runner, analyse
from tests.simulation.tools import PROGRAM, process, results

pytestmark = pytest.mark.usefixtures("no_report")

FILE = training.FILE.format(1)
SHORT = "--rules", "bohnanza", "--set", "game.exhaustions=1"  # for quick games
TRAIN = "train", "--games", 4 * ROUND, *SHORT, "--seed", 1, "--json"
ONE_ROUND = "train", "--games", 40, "--seed", 1, "--json"
DIES_IN_THE_THIRD_ROUND = """
import os
from highbohn_sim.adapt import training
training.SAVE_SECONDS = 0
play_round = training.Training.play_round
training.Training.play_round = lambda s, r: os._exit(9) if s.done == 2 else play_round(s, r)
"""
NEVER_TRADES = """
from highbohn_sim.strategy import as_parent

EXTENDS = "expert"


def quote(table, me, params, memory):
    as_parent(table, me)
    for partner in range(table.players):
        me.quote.margin[partner] = 99.0
"""


@pytest.fixture(scope="module")
def straight():
    return {}


@pytest.fixture
def unbroken(straight, highbohn):
    if not straight:
        straight |= results(highbohn(*TRAIN, "--jobs", 1).json)
    return straight


def test_the_seed_decides_the_weights_and_the_threads_do_not(highbohn, unbroken):
    assert results(highbohn(*TRAIN, "--jobs", 3).json) == unbroken
    assert highbohn(*TRAIN, "--seed", 2, "--jobs", 1).json["weights"] != unbroken["weights"]


@pytest.mark.slow
def test_a_killed_run_goes_on_from_its_checkpoint_to_the_same_end(highbohn, unbroken, monkeypatch):
    with process("-c", DIES_IN_THE_THIRD_ROUND + PROGRAM, *TRAIN, "--out", "run") as killed:
        assert killed.wait() == 9, killed.stderr.read()
    play_round, rounds = Training.play_round, []
    monkeypatch.setattr(
        Training, "play_round", lambda s, r: rounds.append(s.done) or play_round(s, r)
    )
    assert results(highbohn("resume", "run", "--json").json) == unbroken
    assert rounds[0] == 2
    assert load_strategy("run/trained.toml").weights.digest == unbroken["weights"]


def test_an_interrupted_run_resumes_and_a_damaged_checkpoint_is_named(
    highbohn, unbroken, monkeypatch
):
    play_round = Training.play_round

    def press_ctrl_c(self, runner):
        if self.done == 1:
            signal.raise_signal(signal.SIGINT)
        return play_round(self, runner)

    with monkeypatch.context() as patch:
        patch.setattr(training, "SAVE_SECONDS", 0)
        patch.setattr(Training, "play_round", press_ctrl_c)
        assert highbohn(*TRAIN, "--out", "run").status == 130
    saved = Path("run", FILE).read_bytes()
    Path("run", FILE).write_bytes(saved[:1000])
    refused = highbohn("resume", "run")
    assert (refused.status, FILE in refused.err) == (2, True)
    Path("run", FILE).write_bytes(saved)
    assert results(highbohn("resume", "run", "--json").json) == unbroken


@pytest.mark.slow
def test_the_saved_player_needs_no_other_file_and_can_be_tuned(highbohn):
    Path("strategies").mkdir()
    Path("strategies/expert.toml").write_text('extends = "basic"')  # which must not get in the way
    Path("fussy.toml").write_text('extends = "built-in/expert"\ncards = [{avoid = "Jail"}]')
    words = "--from", "fussy.toml", "--against", "shark", "--save", "strategies/mine.toml"
    data = highbohn(*ONE_ROUND, *words, "--rules", "cognac", "--players", 3).json
    assert (data["against"], data["self_play"]) == (["shark"] * 2, False)
    assert data["difference"]
    assert "warnings" not in data
    Path("fussy.toml").unlink()
    assert read_weights(Path("strategies/mine.weights")).made_by == data["reproduce"]
    search = "--games", 8, "--generations", 1, "--rules", "cognac", "--players", 3
    tuned = highbohn("tune", "mine", *search, "--out", "run")
    assert tuned.status == 0
    for saved in load_strategy("mine"), load_strategy("run/tuned.toml"):
        assert saved.weights.digest == data["weights"]
        assert saved.layers[-1].data["cards"][0]["avoid"] == "Jail"


@pytest.mark.slow
def test_a_panel_for_all_tables_is_saved_whole_and_is_the_same_for_any_jobs(highbohn):
    words = "train", "--all-tables", "--members", 2, "--games", 3 * ROUND, "--seed", 1, "--json"
    data = highbohn(*words, "--jobs", 1, "--save", "mine.toml").json
    assert highbohn(*words, "--jobs", 3).json["weights"] == data["weights"]
    first, second = (weights_of(load_strategy(f"mine.toml:member={n}")) for n in (1, 2))
    assert first != second
    assert weights_of(load_strategy("mine.toml")).digest == data["weights"]
    other_table = "--rules", "bohnanza", "--players", 5, "--games", 5, "--json"
    assert "warnings" not in highbohn("simulate", "mine.toml", *other_table).json


@pytest.mark.slow
def test_adapting_to_a_card_moves_its_rows_most_and_each_member_apart():
    table = TableRules(load_rules(settings=["buildings.4 Jail.price=2"]), 4)
    panel = load_strategy("panel")
    curriculum = Curriculum(table, panel, [load_strategy("balanced")] * 3, AT_ONE_TABLE, 1)
    start = weights_of(panel).for_rules(table.rule_set)
    with a_runner() as runner:
        trained = training.train(runner, curriculum, weights_of(panel), 1, None).weights
    for before, after in zip(start.members, trained.members, strict=True):
        moved = abs(after["value.rows"] - before["value.rows"]).mean(axis=(0, 2))
        by_card = moved[CARD[0] :][: CARD[1]]
        assert by_card.argmax() == Names.of(table.rule_set).card("4 Jail")
        assert moved.mean() < 1  # in steps of 1/512


@pytest.mark.slow
def test_a_player_is_trained_and_saved_with_its_own_hooks_and_cards(highbohn):
    Path("shy.py").write_text(NEVER_TRADES)
    Path("mine.toml").write_text('extends = "shy.py"\ncards = [{avoid = "third field"}]')
    data = highbohn(*ONE_ROUND, "--from", "mine.toml", "--save", "new.toml", "--out", "run").json
    assert data["curve"][0]["vetoes"] == 0
    assert data["curve"][0]["win_share"]["high"] < 0.25  # without trades, even the expert loses
    for file in "new.toml", "run/trained.toml":
        assert load_strategy(file).weights.digest == data["weights"]
        game = analyse("simulate", strategies=file, games=2)["game"]
        assert game["trades"]["value"] == game["third_fields"]["value"] == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--from", "balanced"], "has learned nothing"),
        (["--from", "expret"], "expert"),
        (["--against", "nobody"], "nobody"),
        (["--save", "mine.py"], ".toml"),
        (["--save", "taken.toml"], "taken.toml"),
        (["--save", "heavy.toml"], "heavy.weights"),
        (["--from", "expert", "--members", 2], "--from brings its own"),
        (["--members", 9], "at most 8"),
        (["--all-tables", "--against", "shark"], "one table"),
        (["--debug"], "too slow"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_lost(highbohn, words, cause):
    files = [Path("taken.toml"), Path("heavy.weights")]
    for file in files:
        file.write_text("mine")
    outcome = highbohn(*ONE_ROUND, *words)
    assert outcome.status == 2
    assert cause in outcome.err
    assert [file.read_text() for file in files] == ["mine", "mine"]


@pytest.mark.slow
def test_training_that_ends_worse_saves_its_start_and_says_so(highbohn, monkeypatch):
    monkeypatch.setattr("highbohn_sim.adapt.adapting.cache_folder", lambda: None)

    def forget_everything(self, *_):
        self.trainer = Trainer(first_weights(1))

    monkeypatch.setattr(Training, "run", forget_everything)
    data = highbohn(
        "train", "--from", "expert", "--games", 1600, "--out", "run", "--seed", 1, "--json"
    ).json
    assert data["kept_start"]
    assert "keeps the weights of expert" in findings_of(data)[2]
    shipped = weights_of(load_strategy("expert"))
    assert load_strategy("run/trained.toml").weights.digest == shipped.digest == data["weights"]
    assert "training made it worse" in Path("run/trained.toml").read_text()
    expert = load_strategy("expert")
    with a_runner() as runner:
        assert adapted(runner, expert, TableRules(load_rules(), 4), always=True, seed=-1) is expert
