import textwrap
from dataclasses import replace
from pathlib import Path

import pytest

from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.rules import load_rules
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.batch import play_batch
from highbohn_sim.simulation.games import TableTally, table_job
from highbohn_sim.simulation.job import TableRules

IMPORTS = "from highbohn_sim import strategy\nfrom highbohn_sim.strategy import *\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file into an empty working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return name

    return write


@pytest.fixture
def plug_in(write):
    """Writes mine.py with one hook. The body starts on line 4, plus the lines of `top`."""

    def plug_in(body, top="", hook="buy", name="mine.py"):
        heading = f"{top}\n" * bool(top) + f"def {hook}(table, me, params, memory):\n"
        return write(name, IMPORTS + heading + textwrap.indent(body, "    ") + "\n")

    return plug_in


@pytest.fixture
def no_report(monkeypatch):
    """Charts take seconds to draw, and have their own tests."""
    monkeypatch.setattr("highbohn_sim.report.write_report", lambda *_, **__: None)


@pytest.fixture(scope="package")
def play():
    """The tally of some games under guard. Its entrants are the strategies, in their order."""
    signal = Signal()

    def play(*strategies, games=4, rules="highbohn", plain=False, guarded=True):
        recipes = [load_strategy(s) if isinstance(s, str | Path) else s for s in strategies]
        job = table_job(TableRules(load_rules(rules), 4, rules), 1, recipes, True)
        job = replace(job, plain=plain, guarded=guarded)
        return play_batch(job, 0, games, signal).totals.read(TableTally)

    return play


@pytest.fixture(scope="package")
def purchases():
    """How often a tally's entrant bought each card, by name."""
    cards = Names.of(load_rules("highbohn")).cards

    def purchases(tally, entrant=0):
        counts = {name: tally.entrants[entrant].bought_at[card].n for card, name in cards.items()}
        return {name: count for name, count in counts.items() if count}

    return purchases
