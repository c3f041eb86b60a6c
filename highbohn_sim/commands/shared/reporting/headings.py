"""The line of facts under a report's title, and what else follows from a result's heading."""

from highbohn_sim.commands.shared.results import Heading
from highbohn_sim.files.shell import flags_for
from highbohn_sim.report.charts import Level
from highbohn_sim.report.units import WHOLE_PERCENT
from highbohn_sim.report.words import counted, listed


def rules_name(data: Heading) -> str:
    name, settings = data["rules"]["name"], data["options"]["set"]
    return f"{name} with {listed(settings)}" if settings else str(name)


def table_flags(data: Heading) -> list[str]:
    """Those that give another command the same players and rules."""
    return flags_for(data["players"], data["options"]["rules"], data["options"]["set"])


def fair_share(data: Heading) -> Level:
    return 1 / data["players"], f"fair share, {WHOLE_PERCENT.number(1 / data['players'])}"


def facts_of(data: Heading, more: str = "") -> str:
    """`more` goes on from the number of games."""
    games = counted(data["games"], "game") + more
    return f"{games}, {rules_name(data)}, {data['players']} players, seed {data['seed']}"
