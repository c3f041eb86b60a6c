from pathlib import Path

import pytest

from highbohn_sim.game.rules import RULE_SETS, load_rules

EXAMPLES = sorted((Path(__file__).parents[2] / "configs" / "rules").glob("*.toml"))


@pytest.mark.slow
@pytest.mark.parametrize("source", [*RULE_SETS, *EXAMPLES], ids=lambda source: Path(source).stem)
def test_show_prints_tables_and_a_file_for_the_same_game(highbohn, source):
    rules, tables = load_rules(source), highbohn("rules", "show", source).out
    assert all(name in tables for name in [*rules.beans, *rules.buildings])
    assert max(map(len, tables.splitlines())) <= 80
    Path("mine.toml").write_text(highbohn("rules", "show", "--rules", source, "--toml").out)
    assert load_rules("mine.toml").is_same_game(rules)
    assert highbohn("rules", "check", "mine.toml").status == 0


def test_show_makes_the_changes(highbohn):
    command = "rules", "show", "--set", "buildings.4 Tipi.price=3"
    assert highbohn(*command, "--json").json["buildings"]["4 Tipi"]["price"] == 3
    assert ["4", "Tipi", "3", "red"] in [
        line.split()[:4] for line in highbohn(*command).out.splitlines()
    ]


def test_check_lists_the_changes(highbohn):
    Path("mine.toml").write_text('extends = "cognac"\nbeans.blue.count = 18')
    assert "beans.blue.count: 18, was 20" in highbohn("rules", "check", "mine.toml").out
    checked = highbohn("rules", "check", "mine.toml", "--json").json
    assert checked["base"] == "cognac"
    assert checked["changes"] == [{"key": "beans.blue.count", "before": 20, "after": 18}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("check mine.toml", 'mine.toml: beans.blue.cuont: unknown key. Did you mean "count"?'),
        ("check other.toml", "no such file"),
        ("show cognca", 'Did you mean "cognac"?'),
        ("show cognac --rules highbohn", "named twice"),
        ("show --toml --json", "Choose one"),
    ],
)
def test_bad_input(highbohn, arguments, message):
    Path("mine.toml").write_text("beans.blue.cuont = 18")
    outcome = highbohn("rules", *arguments.split())
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_no_key_path_or_name_is_broken_at_the_end_of_a_line(highbohn, monkeypatch):
    file = Path("a-folder-with-a-long-name/" * 4, "mine.toml")
    file.parent.mkdir(parents=True)
    file.write_text("beans.blue.count = 18")
    assert str(file) in highbohn("rules", "check", file).out.split()
    monkeypatch.setenv("COLUMNS", "30")
    params = highbohn("strategies", "show", "balanced", "--json").json["params"]
    words = highbohn("strategies", "show", "balanced").out.split()
    assert {param["name"] for param in params} <= set(words)
