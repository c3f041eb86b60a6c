"""The steps of a study that ran one command, lined up side by side. Nothing is ever pooled."""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from highbohn_sim.commands.balance import result as balance
from highbohn_sim.commands.shared.results import Heading
from highbohn_sim.commands.study.result import Result
from highbohn_sim.commands.tournament import result as tournament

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


def balances_of(study: Result) -> list[Balance]:
    return _settings_of(study, "balance")


def tournaments_of(study: Result) -> list[Tournament]:
    return _settings_of(study, "tournament")


def _settings_of(study: Result, command: str) -> list[Setting[Any]]:
    steps = {
        number: step
        for number, step in enumerate(study["steps"], 1)
        if step["command"] == command and step["games"]
    }
    keys = [(step["rules"]["name"], step["players"]) for step in steps.values()]
    return [
        Setting(number, step, key[0] if keys.count(key) == 1 else f"step {number} {key[0]}")
        for (number, step), key in zip(steps.items(), keys, strict=True)
    ]


def cards_of(settings: list[Balance]) -> dict[str, list[balance.Card | None]]:
    return _across([{row["card"]: row for row in each.data["cards"]} for each in settings])


def strategies_of(settings: list[Tournament]) -> dict[str, list[tournament.Ranked | None]]:
    return _across([{row["strategy"]: row for row in each.data["ranking"]} for each in settings])


def _across(by_name: list[dict[str, Row]]) -> dict[str, list[Row | None]]:
    """Each name's row in each setting, or None where it has none."""
    names = dict.fromkeys(name for rows in by_name for name in rows)
    return {name: [rows.get(name) for rows in by_name] for name in names}


def usual_of(settings: list[Balance]) -> Balance:
    return min(settings, key=lambda setting: setting.data["players"] != USUAL_PLAYERS)
