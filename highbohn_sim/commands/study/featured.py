"""The one game that a study invites its reader to watch."""

from collections.abc import Mapping, Sequence
from typing import Any

from highbohn_sim.commands.shared.results import Entrant
from highbohn_sim.commands.study.settings import USUAL_PLAYERS, shown_in_full
from highbohn_sim.report.parts import GameToWatch, Watch


def game_to_watch(steps: Sequence[Mapping[str, Any]]) -> GameToWatch | None:
    """A typical win of the strongest strategy, at the table that is nearest to a usual one."""
    shown = (steps[place] for place in shown_in_full(steps))
    for step in sorted(shown, key=lambda s: (s["players"] != USUAL_PLAYERS, not lineup_of(s)[1:])):
        lineup = lineup_of(step)
        winners = [row for row in lineup if row["portrait"]["typical_win"]]
        best = max(winners, key=_win_share, default=None)
        if best and (game := best["portrait"]["typical_win"]):
            rank = ", which wins most often" if lineup[1:] else ""
            text = f"A typical win for {best['strategy']}{rank}. It scores {game['score']}."
            return GameToWatch(text, Watch(game["command"]))
    return None


def lineup_of(step: Mapping[str, Any]) -> list[Entrant]:
    return step.get("ranking") or step.get("lineup") or []


def _win_share(row: Entrant) -> float:
    return row["win_share"]["value"] if row["win_share"] else 0
