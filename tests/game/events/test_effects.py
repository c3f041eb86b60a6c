import re

import pytest

BANK = "buildings.1 Bank.effects="


@pytest.mark.parametrize(
    ("effect", "sentence"),
    [
        ("when=harvest,do=score,amount=2", r"Seat \d scores 2 points, by the 1 Bank\."),
        ("when=trade,do=score,amount=-1", r"Seat \d loses 1 point, by the 1 Bank\."),
        ("when=turn_start,do=take", r"takes 1 \S+ thaler from the discard pile, by the 1 Bank\."),
        ("when=bought,do=draw,amount=2", r"Seat \d draws \S+ and \S+, by the 1 Bank\."),
        ("when=end,do=score", r">>> Seat \d uses the 1 Bank\."),
        ("kind=discount,thalers=1", r"buys the .*>>> Seat \d uses the 1 Bank\."),
        ("kind=extra_turn_up,cards=1", r"turns up .*>>> Seat \d uses the 1 Bank\."),
    ],
)
def test_a_new_effect_is_found_and_told(highbohn, effect, sentence):
    told = highbohn("replay", "random", "--seed=1", f"--set={BANK}[{{{effect}}}]", "--find=1 Bank")
    story = " ".join(told.out.split())
    assert re.search(sentence, story), told.err
    assert re.search(r'buys the 1 Bank for 1 thaler\. The card reads: "\w', story)
    assert ">>> Seat" in story


def test_the_handicap_is_told_in_80_columns(highbohn):
    settings = "--set=game.handicap=[0,1,1.5,-2.5]", f"--set={BANK}[{{when=bought,do=score}}]"
    story = highbohn("replay", "--seed=1", *settings, "--find=1 Bank").out
    assert "points   -2.5 handicap" in story
    assert re.search(r"Extra  Handicap  Score.*\n.*\n.*\n  Seat 3 .* 1\.5 +\d+\.5 ", story)
    # A setting is never broken, since it may be copied.
    assert max(len(line) for line in story.splitlines() if "effects=" not in line) <= 80


def test_with_equal_turns_the_last_round_is_announced(highbohn):
    story = highbohn("replay", "--seed=1", "--set=game.equal_turns=true").out
    assert "(exhaustion 3). This round is the last.\n  The discards make a new deck" in story
