"""The line of facts under a report's title."""

from highbohn_sim.commands.shared.results import Heading
from highbohn_sim.report.words import counted, listed


def rules_name(data: Heading) -> str:
    name, settings = data["rules"]["name"], data["options"]["set"]
    return f"{name} with {listed(settings)}" if settings else str(name)


def facts_of(data: Heading, more: str = "") -> str:
    """`more` goes on from the number of games."""
    games = counted(data["games"], "game") + more
    return f"{games}, {rules_name(data)}, {data['players']} players, seed {data['seed']}"
