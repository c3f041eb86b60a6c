"""The steps of a study that ran one command, lined up side by side. Nothing is ever pooled."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from highbohn_sim.analysis.cards import balance
from highbohn_sim.analysis.cards.results import Card, Judgement
from highbohn_sim.analysis.results import Heading
from highbohn_sim.analysis.strategies import tournament
from highbohn_sim.analysis.study import Result

USUAL_PLAYERS = 4

Step_co = TypeVar("Step_co", bound=Heading, covariant=True)
Row = TypeVar("Row")


@dataclass(frozen=True)
class Setting(Generic[Step_co]):
    number: int  # of the step
    data: Step_co
    rules: str  # with the step's number, if that alone tells it from another

    @property
    def label(self) -> str:
        return f"{self.rules}, {self.data['players']} players"

    @property
    def heading(self) -> str:
        return f"{self.rules}\n{self.data['players']} players"


Balance = Setting[balance.Result]
Tournament = Setting[tournament.Result]


@dataclass(frozen=True)
class Opinion:
    """A second player's verdicts on the cards of a setting."""

    on: Balance
    number: int  # of the step that holds them
    strategy: str
    cards: Sequence[Judgement]


def balances_of(study: Result) -> list[Balance]:
    """Without the steps that are second opinions."""
    return _settings_of(study, "balance", _repeats(study))


def opinions_of(study: Result) -> list[Opinion]:
    """From a step's `confirm`, and from each later step that differs from it in its player."""
    opinions, repeats = [], _repeats(study)
    for setting in balances_of(study):
        if second := setting.data.get("confirmation"):
            opinions.append(Opinion(setting, setting.number, second["strategy"], second["cards"]))
        for number in (later for later, first in repeats.items() if first == setting.number):
            step: Any = study["steps"][number - 1]
            opinions.append(Opinion(setting, number, step["strategy"], step["cards"]))
    return opinions


def _repeats(study: Result) -> dict[int, int]:
    """By a step's number, that of an earlier one that judged all its cards with another player."""
    firsts: dict[int, Any] = {}
    repeats: dict[int, int] = {}
    steps: list[Any] = study["steps"]
    for number, step in enumerate(steps, 1):
        if step["command"] == "balance" and step["games"] and step["cards"] and "limits" in step:
            if first := next((n for n, each in firsts.items() if _is_repeat(step, each)), None):
                repeats[number] = first
            else:
                firsts[number] = step
    return repeats


def _is_repeat(step: Any, first: Any) -> bool:
    own, others = ({card["card"] for card in each["cards"]} for each in (step, first))
    is_alike = all(step[key] == first[key] for key in ("rules", "players", "limits"))
    return is_alike and step["strategy"] != first["strategy"] and own <= others


def tournaments_of(study: Result) -> list[Tournament]:
    return _settings_of(study, "tournament")


def _settings_of(study: Result, command: str, left_out: Container[int] = ()) -> list[Setting[Any]]:
    steps = {
        number: step
        for number, step in enumerate(study["steps"], 1)
        if step["command"] == command and step["games"] and number not in left_out
    }
    keys = [(step["rules"]["name"], step["players"]) for step in steps.values()]
    return [
        Setting(number, step, key[0] if keys.count(key) == 1 else f"step {number} {key[0]}")
        for (number, step), key in zip(steps.items(), keys, strict=True)
    ]


def cards_of(settings: list[Balance]) -> dict[str, list[Card | None]]:
    return _across([{row["card"]: row for row in each.data["cards"]} for each in settings])


def strategies_of(settings: list[Tournament]) -> dict[str, list[tournament.Ranked | None]]:
    return _across([{row["strategy"]: row for row in each.data["ranking"]} for each in settings])


def _across(by_name: list[dict[str, Row]]) -> dict[str, list[Row | None]]:
    """Each name's row in each setting, or None where it has none."""
    names = dict.fromkeys(name for rows in by_name for name in rows)
    return {name: [rows.get(name) for rows in by_name] for name in names}


def usual_of(settings: list[Setting[Step_co]]) -> Setting[Step_co]:
    return min(settings, key=lambda setting: setting.data["players"] != USUAL_PLAYERS)


def shown_in_full(steps: Sequence[Mapping[str, Any]]) -> list[int]:
    """Of each command's steps, the place of the one that is nearest to a usual game."""
    places: dict[str, int] = {}
    for place, step in sorted(enumerate(steps), key=lambda s: s[1]["players"] != USUAL_PLAYERS):
        places.setdefault(step["command"], place)
    return list(places.values())
