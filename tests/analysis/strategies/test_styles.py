"""How differently two strategies play, as `tournament` measures it."""

from pathlib import Path

import pytest

from highbohn_sim.analysis.reports import findings_of

pytestmark = pytest.mark.usefixtures("no_report")


def contrast(highbohn, one, other):
    data = highbohn("tournament", one, other, "--games", 64, "--seed", 1, "--json").json
    (found,) = data["styles"]
    differing = {kind for kind, share in found["by_kind"].items() if share and share["value"]}
    return found, differing, " ".join(findings_of(data))


@pytest.mark.parametrize("name", ["balanced", "basic", "random", "expert"])
def test_a_copy_differs_in_nothing_and_is_named(highbohn, name):
    Path("copy.toml").write_text(f'extends = "{name}"')
    found, differing, findings = contrast(highbohn, name, "copy.toml")
    assert (found["difference"]["value"], differing) == (0, set())
    assert f"{name} and copy (0%)" in findings


def test_a_loner_differs_in_every_deal_and_in_nothing_else(highbohn):
    Path("mine.py").write_text(
        "from highbohn_sim.strategy import as_parent\n"
        "def quote(table, me, params, memory):\n    as_parent(table, me)\n"
        "    for seat in range(4):\n        me.quote.margin[seat] = 1e9\n"
    )
    found, differing, findings = contrast(highbohn, "balanced", "mine.py")
    assert (found["by_kind"]["trading"]["value"], differing) == (1, {"trading"})
    assert "No two strategies are shown to be near copies" in findings


@pytest.mark.parametrize(
    ("hook", "body", "kinds"),
    [
        ("accept", "return False", {"trading"}),
        ("plant_more", "return not as_parent(table, me)", {"planting"}),
        ("buy", "return max(as_parent(table, me), PASS)", set()),
        ("quote", "as_parent(table, me)\n    me.quote.margin[me.seat] = 9", set()),
    ],
)
def test_only_what_changes_a_move_counts_and_under_its_own_kind(highbohn, hook, body, kinds):
    Path("mine.py").write_text(
        "from highbohn_sim.strategy import *\nEXTENDS = 'basic'\n"
        f"def {hook}(table, me, params, memory):\n    {body}\n"
    )
    assert contrast(highbohn, "basic", "mine.py")[1] == kinds


def test_a_hook_that_fails_only_in_anothers_game_costs_just_that_figure(highbohn):
    Path("mine.py").write_text(
        "from highbohn_sim.strategy import *\nEXTENDS = 'basic'\n"
        "def plant_more(table, me, params, memory):\n"
        "    assert not my_seat(table, me).buildings\n    return False\n"
    )
    assert contrast(highbohn, "balanced", "mine.py")[0]["difference"] is None
