"""A user's file hides the built-in strategy of its name, except from the package's defaults."""

import pytest

from highbohn_sim.analysis.strategies.tournament import Options
from highbohn_sim.analysis.strategies.tournament.run import Tournament
from highbohn_sim.compiled import same
from highbohn_sim.errors import InputError
from highbohn_sim.players.loading.loader import HEURISTICS, load_strategy
from highbohn_sim.runs.inputs import Inputs

OWN = {".toml": 'extends = "basic"', ".py": 'EXTENDS = "basic"'}
pytestmark = pytest.mark.usefixtures("no_report")


@pytest.mark.parametrize(("name", "suffix"), [("balanced", ".toml"), ("expert", ".py")])
def test_the_name_means_the_users_file_with_a_warning(write, highbohn, name, suffix):
    write(f"strategies/{name.title()}{suffix}", OWN[suffix])
    write("strategies/child.toml", f'extends = "{name}"')
    for word in name, "child":
        assert load_strategy(word).layers[1].module.endswith("basic")
        (warning,) = highbohn("simulate", word, "--games", 4, "--json").json["warnings"]
        assert f"built-in/{name}" in warning
    for words in ("strategies", "list"), ("strategies", "show", name), ("replay", name):
        run = highbohn(*words)
        assert run.status == 0
        assert f"built-in/{name}" in run.err


def test_the_prefix_reaches_the_built_in_beside_its_namesake(write, highbohn):
    write("strategies/expert.toml", OWN[".toml"])
    data = highbohn("simulate", "built-in/expert", "expert", "--games", 4, "--json").json
    assert data["table"][:2] == ["built-in/expert", "expert"]
    assert [each["strength"] is None for each in data["strategies"]] == [False, True]
    assert highbohn("replay", "built-in/expert", "expert").status == 0
    with pytest.raises(InputError, match="expert"):
        load_strategy("built-in/expret")


def roster(inputs):
    return [recipe.name for recipe in Tournament(Options.parse({"seed": 1}), inputs).recipes]


def test_a_default_tournament_passes_over_a_namesake(write):
    write("strategies/Shrewd.toml", OWN[".toml"])
    assert roster(Inputs()) == [*HEURISTICS[:-1], "built-in/shrewd"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        ("simulate",),
        ("compare", "basic", "random"),
        ("balance", "--card", "1 Bank"),
        ("whatif", "--set", "game.draw=2"),
        ("seats",),
        ("simulate", "child.toml"),
    ],
    ids=lambda words: words[-1],
)
def test_a_default_means_the_built_in(write, highbohn, words):
    for name in "balanced", "collector":
        write(f"strategies/{name}.py", "raise SystemExit")
    write("child.toml", 'idea = "Extends the usual parent."')
    write("child.py", "PARAMS = {}")
    run = highbohn(*words, "--games", 8)
    assert run.status == 0, run.err
    assert load_strategy("child.py").params == load_strategy("built-in/balanced").params


def test_a_namesake_may_extend_the_built_in(write):
    write("strategies/expert.toml", 'extends = "expert"')
    assert load_strategy("expert").kind == "learned"


def test_a_new_file_may_still_take_the_name(highbohn):
    run = highbohn("strategies", "new", "expert", "--toml")
    assert run.status == 0
    assert "built-in/expert" in run.err


def test_a_plug_in_may_use_the_experts_words(plug_in, write, play):
    names = [*load_strategy("expert").params, "value", "greed", "weights"]
    top = "EXTENDS = 'basic'\nKIND = 'learned'\nclass Params(strategy.Params):\n"
    top += "".join(f"    {name}: float = param(7.0, 0, 9, 'mine')\n" for name in names)
    plug_in("return as_parent(table, me) if params.value == 7 else 9", top, hook="plant_more")
    child = load_strategy(write("child.toml", 'extends = "mine.py"\n[params]\nweights = 8'))
    assert (child.kind, child.weights, child.params["weights"]) == ("heuristic", None, 8)
    assert same(play(child), play("basic"))
