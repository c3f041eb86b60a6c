"""The totals that today's play gives.

After a change of play, raise RULES_VERSION and run `UPDATE_GOLDEN=1 pytest` on this file.
"""

import json
import os
from pathlib import Path

from highbohn_sim.players.loading.loader import HEURISTICS
from highbohn_sim.simulation.job import digest
from highbohn_sim.version import RULES_VERSION
from tests.analysis.tools import a_runner, prepare

UPDATE = bool(os.environ.get("UPDATE_GOLDEN"))
DIGESTS = Path(__file__).with_name("digests.json")

OTHERS = [name for name in HEURISTICS if name != "shrewd"]
PLAYED = {
    "all heuristics": ("tournament", {"strategies": OTHERS, "games": 600}),
    "shrewd": ("simulate", {"strategies": ["shrewd", "balanced"], "games": 200}),
    "three players": ("simulate", {"players": 3, "rules": "bohnanza", "games": 60}),
    "five players": ("simulate", {"players": 5, "rules": "cognac", "games": 200}),
    "experiments": ("balance", {"rules": "cognac", "games": 10}),
    "pairs": ("balance", {"cards": "3 Jail", "pairs": True, "games": 2}),
}


def totals_of(command, options):
    """Whole numbers, so that neither the machine nor the statistics can move them."""
    with a_runner() as runner:
        prepare(command, **options).run(runner)
    # Those of the styles measure play, and change with the measure.
    stages = runner.checkpoint.stages.items()
    counted = (played for key, played in stages if not key.startswith("play_styles"))
    return digest([played.totals.figures.tolist() for played in counted])


def test_play_changes_only_with_the_rules_version():
    found = {name: totals_of(*run) for name, run in PLAYED.items()}
    found = {"rules_version": RULES_VERSION, "digests": found}
    if UPDATE:
        DIGESTS.write_text(json.dumps(found, indent=2) + "\n")
    assert found == json.loads(DIGESTS.read_text()), __doc__
