"""The buying guide: which tips are tried, which are kept, and the files that it becomes."""

import pytest

from highbohn_sim.analysis.cards.balance.guide import (
    Tip,
    TipGames,
    TipTrials,
    following,
    judge,
    suggest_tips,
)
from highbohn_sim.analysis.cards.balance.guide_report import kept, strategy_file
from highbohn_sim.analysis.describing import describe_duel
from highbohn_sim.api.launch import Execution, start
from highbohn_sim.game.rules import load_rules
from highbohn_sim.players.loading.loader import MAX_WISHES, load_strategy
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.stats.estimates import as_json, with_estimates
from tests.analysis.tools import a_runner, analyse, near, prepare

# `basic` never buys a building, so a tip to buy one is worth just what the card scores.
PLANTED = [
    'buildings."1 Bank"={price=0, points=3}',
    'buildings."1 Jail"={price=0, effects=[{when="turn_start", do="score", amount=-2}]}',
    'buildings."4 Jail".price=45',
]
GOOD, HARMFUL, IDLE = (Tip("buy", [name], "") for name in ("1 Bank", "1 Jail", "4 Jail"))
GAMES = TipGames(screening=100, each=400, all_tips=1200, together=400)


def table_of(settings=PLANTED):
    return TableRules(load_rules("highbohn", settings), 4)


def guide_from(*tips, strategy="basic", games=GAMES):
    with a_runner() as runner:
        return as_json(TipTrials(runner, table_of(), load_strategy(strategy), 1, games).guide(tips))


def outcomes(guide):
    return [tip["outcome"] for tip in guide["tips"]]


def saved(guide, folder):
    path = folder / "buying-guide.toml"
    path.write_text(
        strategy_file({"reproduce": "a\nb", "strategy": "basic"}, with_estimates(guide)), "utf-8"
    )
    return path


def test_a_harmful_tip_is_dropped_early_and_a_good_one_is_kept():
    guide = guide_from(HARMFUL, GOOD, IDLE)
    harmful, good, idle = guide["tips"]
    assert outcomes(guide) == ["harmful", "harmless", "unproven"]
    assert (harmful["games"], good["games"], guide["games"]) == (100, 400, 1100)
    assert near(good["gain"], 3)
    assert good["win_share_gain"]["low"] > 0
    assert (good["changes_play"], idle["changes_play"], idle["gain"]["value"]) == (True, False, 0)
    assert guide["together"]["gain"] == good["gain"]  # one tip is the whole guide


def test_a_tip_gets_only_the_games_that_it_needs():
    def games_of_idle(screening):
        guide = guide_from(IDLE, games=TipGames(screening, 4000, 4000, 0))
        assert outcomes(guide) == ["harmless"]
        return guide["games"]

    assert games_of_idle(800) == 800
    assert 400 < games_of_idle(400) < 4000


def test_harmless_tips_are_played_together():
    twice = Tip("buy", ["1 Bank"], "", ("early",))
    guide = guide_from(GOOD, twice, games=TipGames(100, 200, 400, 300))
    assert (guide["together"]["outcome"], guide["together"]["games"]) == ("harmless", 300)
    assert near(guide["together"]["gain"], 3)


def test_tips_that_clash_are_thinned_out():
    guide = guide_from(
        Tip("buy", ["1 Jail"], "", owning="1 Bank"), GOOD, games=TipGames(40, 1200, 2400, 200)
    )
    assert outcomes(guide) == ["clashes", "harmless"]
    assert guide["together"]["gain"]["low"] > 0


def test_the_followers_figures_are_the_paired_differences():
    table, player = table_of(["game.handicap=[0, 1, 1.5, 3]"]), load_strategy("balanced")
    follower = following(player, [Tip("buy", ["third field"], "", ("early",))])
    with a_runner() as runner:
        played = runner.play_one(duel_job(table, 1, [follower, player], [player] * 3), 200)
    paired = describe_duel(played.totals.read(DuelTally), ["with", "without"], table)
    alone, paired = as_json([judge(played, 4, 0.05), paired])
    assert alone["changes_play"]
    assert alone["gain"] == pytest.approx(paired["margin_difference"], abs=0.01)
    assert alone["win_share_gain"]["value"] == pytest.approx(paired["difference"]["value"])


def test_the_saved_file_plays_as_the_kept_tips_say(tmp_path):
    path = saved(guide_from(HARMFUL, GOOD), tmp_path)
    result = analyse("simulate", strategies=[str(path), "basic"], set=PLANTED, games=40)
    bought = {card["card"]: card["buy_rate"]["value"] for card in result["buildings"]}
    assert {name: rate for name, rate in bought.items() if rate} == {"1 Bank": 1}


def test_the_saved_file_is_the_player_that_was_measured(tmp_path):
    parent = tmp_path / "mine.toml"
    parent.write_text('extends = "basic"\n[[cards]]\nbuy = "1 Tipi"\n')
    strategy, tip = f"{parent}:margin=0.3", Tip("buy", ["1 Bank"], "", ("early", "middle"))
    (tmp_path / "run").mkdir()
    path = saved(guide_from(tip, strategy=strategy), tmp_path / "run")
    assert load_strategy(path).key == following(load_strategy(strategy), [tip]).key


def test_tips_get_games_in_proportion():
    quick, slow = load_strategy("balanced"), load_strategy("built-in/expert")
    full = TipGames.usual(quick)
    assert TipGames.usual(quick, 10**6) == full
    assert TipGames.usual(quick, 400).each * 10 == full.each > 5 * TipGames.usual(slow).each
    assert not any(TipGames.usual(quick, 100))


def test_a_tip_says_what_its_entries_do():
    tip = Tip("avoid", ["third field", "2 Bank"], "", ("middle", "late"), "1 Jail")
    assert tip.words == (
        "After the first third, once you own 1 Jail, pass over the third field and 2 Bank."
    )
    assert tip.entries[1] == {"avoid": "2 Bank", "stage": ["middle", "late"], "owning": "1 Jail"}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    rules = ['buildings."1 Bank"={price=1, points=9}', PLANTED[1]]
    options = {"set": rules, "cards": ["1 Bank", "1 Jail", "third field"], "games": 800, "seed": 1}
    options["strategy"] = "balanced"
    return start("balance", options, Execution(jobs=1), tmp_path_factory.mktemp("guide") / "out")


@pytest.mark.slow
def test_the_page_gives_only_harmless_tips_and_the_texts_of_their_cards(run):
    guide, page = run.data["guide"], (run.folder / "buying-guide.md").read_text("utf-8")
    advice, rest = page.split("## Tried and dropped")
    assert {"harmless", "harmful"} <= set(outcomes(guide))
    for tip in guide["tips"]:
        is_kept = tip["outcome"] == "harmless"
        assert (tip["tip"] in advice, tip["tip"] in rest) == (is_kept, not is_kept)
    bank = next(card for card in run.data["cards"] if card["card"] == "1 Bank")
    assert f"| 1 Bank | too strong | {bank['text']} |" in page
    assert run.cards.set_index("card")["text"]["1 Bank"] == bank["text"]
    assert list(run.tips["outcome"]) == outcomes(guide)
    assert any(text.startswith("Rushing to buy the third field") for text in run.findings)


def test_redrawing_writes_the_strategy_file_again(run):
    path = run.folder / "buying-guide.toml"
    path.unlink()
    run.report()
    entries = [entry for tip in kept(run.data["guide"]) for entry in tip["cards"]]
    loaded = load_strategy(path).layers[-1].data["cards"]
    assert all(each.items() >= entry.items() for each, entry in zip(loaded, entries, strict=True))


@pytest.mark.parametrize(
    ("verdict", "actions"),
    [("too strong", {"buy"}), ("too weak", {"avoid"}), ("out of reach", set())],
)
def test_no_tip_goes_against_a_verdict(run, verdict, actions):
    data = with_estimates(run.data) | {"third_field": None}
    data["cards"] = [card | {"verdict": verdict} for card in data["cards"]]
    assert {tip.action for tip in suggest_tips(data)} == actions


def test_the_tips_fit_into_one_strategy_file(run):
    data = with_estimates(run.data)
    bank = next(card for card in data["cards"] if card["card"] == "1 Bank")
    kinds = [{"verdict": "too weak"}, {"has_ability": False}, {"too_late": "middle"}]
    kinds += [{"too_late": "late"}]
    cards = [bank | {"verdict": "fair", "card": f"{n} Bank"} | kinds[n % 4] for n in range(60)]
    entries = [entry for tip in suggest_tips(data | {"cards": cards}) for entry in tip.entries]
    assert 40 < len(entries) <= MAX_WISHES


def test_a_run_stopped_among_the_tips_resumes_to_the_same_guide():
    analysis = prepare("balance", cards="third field", games=200, seed=1)
    with a_runner() as runner:
        straight = analysis.run(runner)
    with a_runner() as stopped:
        begin = stopped.begin

        def stop_at_the_tips(task, *counts):
            stopped.stopped |= task == "Playing tips"
            begin(task, *counts)

        stopped.begin = stop_at_the_tips
        assert analysis.run(stopped)["guide"] is None
    with a_runner() as runner:
        runner.checkpoint = stopped.checkpoint
        assert analysis.run(runner) == straight
    assert straight["guide"]["games"] > 600
