import pytest

from highbohn_sim.analysis.cards.editions import Comparison
from highbohn_sim.analysis.cards.sheets import Judging
from highbohn_sim.game.rules import load_rules
from highbohn_sim.stats.estimates import with_estimates
from tests.analysis.cards.test_rebalance import SMALL, bonus
from tests.analysis.tools import analyse


@pytest.fixture(scope="module")
def comparison(tmp_path_factory):
    """A great bonus for the first building makes the untouched 1 Tipi too strong."""
    base = tmp_path_factory.mktemp("rules") / "base.toml"
    base.write_text(load_rules("highbohn", SMALL).to_toml())
    changes = [bonus("1 Bank", 20), "bonus={1=15}", "buildings.2 Bank.price=2"]
    given = {"max_stake": 5, "max_gain": 6, "games": 800, "seed": 1}
    result = analyse("whatif", rules=str(base), base=str(base), set=changes, **given)
    cards = with_estimates(result["variants"][0]["cards"])
    sides = (
        Judging("", 4, "balanced", result["limits"], cards[side]) for side in ("before", "after")
    )
    return Comparison(*sides)


def test_the_changed_cards_have_both_texts_and_both_verdicts(comparison):
    bank, new, _ = ([cell.text for cell in row] for row in comparison.table().rows)
    assert [*bank[:1], *bank[5:], *bank[1:3]] == [
        "1 Bank",
        "Costs 1 black-eyed. No ability.",
        "Costs 1 black-eyed. Scores 20 thalers at the end.",
        "fair",
        "too strong",
    ]
    assert new[:2] == ["2 Bank", "not in the game"]


def test_an_untouched_card_is_named_when_its_verdict_moves(comparison):
    assert [pair.name for pair in comparison.moved] == ["1 Tipi"]
    assert "1 Tipi was fair, and is now too strong." in next(comparison.untouched_findings()).detail


def test_a_card_at_the_limit_in_both_editions_has_not_moved(comparison):
    (pair,) = comparison.moved
    near = {side: getattr(pair, side) | {"borderline": True} for side in ("before", "after")}
    assert not pair._replace(**near).has_moved
