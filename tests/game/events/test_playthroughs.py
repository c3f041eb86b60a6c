"""One game of each rule set, to be read. With UPDATE_GOLDEN=1 the test writes them anew."""

import os
from pathlib import Path

import pytest

from tests.referee.referee import check_game

TABLES = {
    "highbohn": [],
    "cognac": ["balanced", "stewer", "investor", "--players", 3],
    "bohnanza": ["balanced", "basic", "--players", 5],
}


@pytest.mark.parametrize("rules", TABLES)
def test_the_playthrough_is_legal_and_reads_as_before(highbohn, rules):
    command = ["replay", *TABLES[rules], "--rules", rules, "--seed", 1, "--game", 1]
    check_game(highbohn(*command, "--json").json)
    story, golden = highbohn(*command).out, Path(__file__).parent / "playthroughs" / f"{rules}.txt"
    if os.environ.get("UPDATE_GOLDEN"):
        golden.write_text(story, encoding="utf-8")
    assert story.splitlines() == golden.read_text(encoding="utf-8").splitlines()
