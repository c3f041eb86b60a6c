"""What a study's overview makes of a second player, an edition and a comparison."""

from highbohn_sim.analysis.reports import findings_of, report_of
from highbohn_sim.analysis.study.run import game_to_watch
from highbohn_sim.analysis.study.thumb import rules_of_thumb
from tests.analysis.tools import interval


def study_of(data_of, *steps):
    return data_of("study") | {"steps": list(steps)}


def judged(data_of, strategy, verdicts, players=4):
    step = data_of("balance") | {"strategy": strategy, "players": players}
    for card in step["cards"]:
        verdict = verdicts.get(card["card"], "fair")
        reason = {"too strong": "stake", "too weak": "text"}.get(verdict)
        card |= {"verdict": verdict, "reason": reason, "borderline": False}
    return step


FIRST = {"2 Farm": "too strong", "3 Bank": "too weak", "4 Jail": "too strong"}
SECOND = {"2 Farm": "too strong", "4 Jail": "too little data", "4 Saloon": "too strong"}


def test_a_second_player_is_no_further_setting(data_of):
    steps = [judged(data_of, "balanced", FIRST, players) for players in (3, 4, 5)]
    steps += [judged(data_of, "expert", SECOND), judged(data_of, "expert", FIRST, 3)]
    steps[-1]["cards"] = steps[-1]["cards"][:10]
    findings = findings_of(study_of(data_of, *steps))
    assert findings[0].startswith("3 of the 32 cards are out of balance for highbohn, 4 players.")
    for sentence in (
        "2 Farm and 4 Jail are too strong in all 3 settings.",
        "29 of 32 verdicts hold for highbohn, 4 players, 2 change and 1 stays undecided.",
        "With both players, 2 Farm is too strong.",
        "too few to confirm the fault of 4 Jail.",
        "With expert, 3 Bank is fair (with balanced: too weak); 4 Saloon is too strong",
        "10 of 10 verdicts hold in 1 other setting",
        "Another 22 verdicts had no second player.",
        "There was no second player for highbohn, 5 players.",
    ):
        assert sentence in " ".join(findings)


def test_a_confirmation_counts_as_such_a_step_does(data_of):
    other, again = judged(data_of, "balanced", FIRST, 3), judged(data_of, "expert", SECOND)
    first = judged(data_of, "balanced", FIRST)
    apart = findings_of(study_of(data_of, first, other, again))
    first["confirmation"] = {key: again[key] for key in ("strategy", "cards", "types")}
    assert findings_of(study_of(data_of, first, other)) == apart


def test_other_limits_make_another_setting(data_of):
    first, again = judged(data_of, "balanced", FIRST), judged(data_of, "expert", FIRST)
    assert "32 of 32 verdicts hold" in str(findings_of(study_of(data_of, first, again)))
    again["limits"]["max_stake"] = 9
    assert "verdicts hold" not in str(findings_of(study_of(data_of, first, again)))


def test_an_edition_is_called_mended_only_if_every_card_is_fair(data_of):
    step = data_of("whatif")
    step["rules"]["name"], step["options"]["set"] = "mine", []
    cards = step["variants"][0]["cards"]["after"]
    for card in cards:
        card |= {"verdict": "fair", "borderline": False}
    study = study_of(data_of, data_of("seats"), step)
    assert "The edition mine makes 1 edit, and leaves no card out of" in str(findings_of(study))
    assert "overview-02-edition" in [chart.name for chart in report_of(study).charts]
    cards[0]["verdict"], cards[1]["verdict"] = "too weak", "too little data"
    (text,) = (each for each in findings_of(study) if "The edition" in each)
    assert "30 of its 32 cards are shown to be fair" in text
    assert "At fault: 1 Gold mine (too weak). The games are too few to judge 1 card." in text


def test_rules_of_thumb_follow_the_clear_and_large_differences(data_of):
    def habit(name, about, a, b, size, clear=True):
        figures = {"a": a, "b": b, "difference": a - b, "size": size}
        row = {key: interval(figure, 0.01) for key, figure in figures.items()}
        return row | {"habit": name, "about": about, "clear": clear}

    habits = [
        habit("buys", "4 Jail", 0.4, 0.2, 2),
        habit("trades", None, 10, 20, -1.5),
        habit("buys", "2 Farm", 0.3, 0.2, 1),
        habit("buildings", None, 5.1, 5, 0.2),
        habit("vetoes", None, 3, 1, 3, clear=False),
    ]
    rules = rules_of_thumb(habits)
    assert [rule.words for rule in rules] == ["Go for the 4 Jail and 2 Farm", "Trade less often"]
    assert rules[1].evidence == "makes 10.0 trades a game (against 20.0)"
    for verdict in "better", "worse", "undecided":
        step = data_of("compare") | {"verdict": verdict, "habits": habits}
        text = str(findings_of(study_of(data_of, step)))
        assert ("Trade less often." in text) == (verdict == "better")


def test_the_game_to_watch_is_from_a_table_of_different_strategies(data_of):
    game = game_to_watch([data_of("balance"), data_of("tournament")])
    best = data_of("tournament")["ranking"][0]
    assert game.watch.command == best["portrait"]["typical_win"]["command"]
