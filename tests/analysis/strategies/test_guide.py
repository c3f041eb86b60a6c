"""`guide` finds rules that gain, and its page, its file and its figures agree."""

import html
import re
import tomllib
from pathlib import Path

import pytest

from highbohn_sim.players.beginner.thumb_rules import RuleOfThumb
from tests.analysis.tools import analyse


@pytest.fixture(autouse=True)
def _two_sweeps(monkeypatch):
    monkeypatch.setattr("highbohn_sim.analysis.strategies.guide.search.SWEEPS", 2)


def test_the_page_says_what_the_file_plays(highbohn):
    words = "--games", 320, "--max-rules", 3, "--seed", 1, "--out", "run", "--save", "own.toml"
    result = highbohn("guide", *words, "--json").json
    rules = result["rules_of_thumb"]
    assert 1 <= len(rules) <= 3
    assert list(result["against"]) == ["beginner", "balanced", "expert"]
    gains = sum(rule["gain"]["value"] for rule in rules)
    final = result["against"]["balanced"]["margin"]["value"]
    assert result["beginner_margin"]["value"] + gains == pytest.approx(final)

    saved = tomllib.loads(Path("own.toml").read_text("utf-8"))["rules"]
    assert [RuleOfThumb(**each).sentence for each in saved] == [rule["text"] for rule in rules]
    assert Path("run/guide.toml").read_bytes() == Path("own.toml").read_bytes()
    for name in "guide.html", "guide.md":
        page = re.sub(r"\s+", " ", html.unescape(Path("run", name).read_text("utf-8")))
        assert all(rule["text"] in page and rule["example"] in page for rule in rules)

    duel = analyse("compare", a="own.toml", b="beginner", against=["balanced"], games=2000, seed=2)
    assert duel["margin_difference"]["low"] > 0
