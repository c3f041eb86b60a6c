"""Bringing an earlier release's run.json up to date as it is read. Nothing else knows of those.

No figure is changed or dropped. A key that the command's `Result` has gained since gets the empty
value of its type, so most new keys need no code here.
"""

from types import NoneType
from typing import Any, get_args, get_origin, get_type_hints, is_typeddict

from highbohn_sim.command.registry import module_of, options_of

Result = dict[str, Any]


def migrate(record: Result) -> None:
    """Add what the record lacks, in place."""
    for strategy in record.get("strategies", []):
        strategy.setdefault("strength", None)
    for result in record, *record.get("steps", []):
        defaults = options_of(result["command"]).model_construct().model_dump(warnings=False)
        result["options"] = defaults | result["options"]
        if result["games"]:
            if warning := _caveat(result):
                record["warnings"] = list(dict.fromkeys([*record.get("warnings", []), warning]))
            if guide := result.get("guide"):  # the buying tips of release 0.2.0
                result["kept_tables"] = {"tips": list(map(_tip_row, guide["tips"]))}
            _work_out(result)
            _fill(result, module_of(result["command"]).Result)


def _tip_row(tip: Result) -> Result:
    row = {key: value for key, value in tip.items() if key != "cards"}
    unknown = dict.fromkeys(["win_share_gain_low", "win_share_gain_high"])
    return row if row["win_share_gain"] else row | unknown


def _caveat(result: Result) -> str | None:
    """Where a figure of release 0.1.0 means something else than today's."""
    if result["command"] == "balance" and "limits" not in result:
        return (
            "These verdicts are those of release 0.1.0, which had no limits. It set each card "
            "against the middle card of its price, and cards.csv gives the difference as lead."
        )
    if result["command"] == "whatif" and "retuned" not in result and result["options"]["retune"]:
        return (
            "Release 0.1.0 retuned the player only for the changed rules, so part of any gain in "
            "its win share may come from the tuning."
        )
    return None


def _work_out(data: Any) -> None:
    """The keys that follow from others, wherever they stand."""
    for inner in data.values() if isinstance(data, dict) else data:
        if isinstance(inner, dict | list):
            _work_out(inner)
    if not isinstance(data, dict):
        return
    # Release 0.1.0 had no tolerance for seats: any clear edge was unfair.
    if "halfway_leader_wins" in data:
        data.setdefault("seat_tolerance", 0.0)
    if "is_unfair" in data and "verdict" not in data:
        side = "ahead" if data["is_unfair"] and data["edge"]["value"] > 0 else "behind"
        data["verdict"] = side if data["is_unfair"] else "undecided"
    if "seats_played" in data and "parts" in data:
        data["parts"].setdefault("handicap", {"value": 0.0, "low": 0.0, "high": 0.0})
    if "card" in data and ("rank" in data or "reach" in data):
        data.setdefault("name", data["card"])
    if "score_counts" in data:
        counts = enumerate(data["score_counts"])
        data.setdefault("scores", [{"score": score, "games": n} for score, n in counts if n])


def _fill(data: Any, kind: Any) -> None:
    if is_typeddict(kind) and isinstance(data, dict):
        for key, hint in get_type_hints(kind).items():
            if key in kind.__required_keys__:
                data.setdefault(key, _empty(hint))
            _fill(data.get(key), hint)
    elif get_origin(kind) in (list, dict):
        for item in data.values() if isinstance(data, dict) else data or ():
            _fill(item, get_args(kind)[-1])
    elif NoneType in get_args(kind):
        _fill(data, get_args(kind)[0])


def _empty(kind: Any) -> Any:
    """A figure that was never measured is null."""
    plain = dict if is_typeddict(kind) else get_origin(kind) or kind
    return plain() if plain in (list, dict, bool, int) else None
