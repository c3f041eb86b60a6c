"""What a run is called, and the line of facts under that."""

from highbohn_sim.report.parts import Data
from highbohn_sim.report.words import counted, listed

_TITLES = {
    "simulate": "Who wins at this table",
    "compare": "Is {a} better than {b}?",
    "tournament": "Who beats whom",
    "tune": "Tuning {strategy}",
    "balance": "What each building is worth",
    "whatif": "What the rule change does",
    "study": "High Bohn study",
}


def title_of(data: Data) -> str:
    """A strategy goes by its name, and not by its path, once the run has results."""
    names = [each["strategy"] for each in data.get("contenders", [])]
    known = data["options"] | dict(zip("ab", names, strict=False)) | data
    return str(data.get("title") or _TITLES[data["command"]].format_map(known))


def rules_name(data: Data) -> str:
    name, settings = data["rules"]["name"], data["options"]["set"]
    return f"{name} with {listed(settings)}" if settings else str(name)


def setting_of(data: Data) -> str:
    return f"{rules_name(data)}, {data['players']} players"


def facts_of(data: Data) -> str:
    games = counted(data["games"], "game")
    if data["command"] == "study":
        steps = data.get("steps") or [data]
        rules = listed(dict.fromkeys(map(rules_name, steps)))
        sizes = listed(map(str, sorted({step["players"] for step in steps})))
        return f"{games} of {rules}, {sizes} players, seed {data['seed']}"
    if data["command"] == "whatif":
        games += " under each set of rules"
    elif data.get("playouts"):
        games += f" and {data['playouts']:,} copies"
    return f"{games}, {setting_of(data)}, seed {data['seed']}"
