"""A study's finished steps: what each is called, and which of them are shown in full."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, cast

from highbohn_sim.analysis.results import Entrant, Heading
from highbohn_sim.analysis.sections.claims import ranked
from highbohn_sim.analysis.sections.heading import rules_name
from highbohn_sim.analysis.statistics import Seat
from highbohn_sim.report.parts import GameToWatch, Watch
from highbohn_sim.words import listed

USUAL_PLAYERS = 4


@dataclass(frozen=True)
class Step:
    number: int
    data: Mapping[str, Any]  # the result of its command
    is_in_full: bool  # the others show only their main charts and tables

    @property
    def command(self) -> str:
        return str(self.data["command"])

    @property
    def lineup(self) -> list[Entrant]:
        return self.data.get("ranking") or self.data.get("lineup") or []

    @property
    def seats(self) -> list[Seat]:
        """Empty for a step that compares rule sets or strategies, which has no one table."""
        if self.command == "seats":
            return list(self.data["seats"])
        is_one_table = self.command in ("simulate", "tournament", "balance")
        return list(self.data["health"]["seats"]) if is_one_table else []

    @property
    def table(self) -> str:
        """As in "2: cognac, 4 players"."""
        rules = rules_name(cast(Heading, self.data))
        return f"{self.number}: {rules}, {self.data['players']} players"

    @property
    def players(self) -> str:
        """The strategies that played, as far as the step got."""
        names = [row["strategy"] for row in self.lineup or self.data.get("contenders", ())]
        names = names or [self.data.get("strategy"), *self.data.get("table", ())]
        return listed(dict.fromkeys(filter(None, names)), most=2)

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.table, self.players]))


def numbered(results: Sequence[Mapping[str, Any]]) -> list[Step]:
    """Each command's first step with the usual number of players is in full, or else its first."""
    in_full: dict[str, int] = {}
    for number, data in sorted(enumerate(results, 1), key=lambda each: _is_unusual(each[1])):
        in_full.setdefault(data["command"], number)
    return [Step(n, data, n in in_full.values()) for n, data in enumerate(results, 1)]


def game_to_watch(steps: Sequence[Step]) -> GameToWatch | None:
    """A typical win of the strongest strategy, at the table that is nearest to a usual one."""
    shown = (step for step in steps if step.is_in_full)
    for step in sorted(shown, key=lambda step: (_is_unusual(step.data), not step.lineup[1:])):
        for row in ranked(step.lineup, lambda row: row["win_share"]):
            if game := row["portrait"]["typical_win"]:
                rank = ", which wins most often" if step.lineup[1:] else ""
                text = f"A typical win for {row['strategy']}{rank}. It scores {game['score']}."
                return GameToWatch(text, Watch(game["command"]))
    return None


def _is_unusual(data: Mapping[str, Any]) -> bool:
    return bool(data["players"] != USUAL_PLAYERS)
