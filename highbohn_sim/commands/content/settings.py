"""The steps of a study that ran one command, lined up side by side. Nothing is ever pooled."""

from dataclasses import dataclass

from highbohn_sim.report.parts import Data

USUAL_PLAYERS = 4


@dataclass(frozen=True)
class Setting:
    number: int  # of the step
    data: Data
    rules: str  # with the step's number, if that alone tells it from another

    @property
    def label(self) -> str:
        return f"{self.rules}, {self.data['players']} players"

    @property
    def heading(self) -> str:
        return f"{self.rules}\n{self.data['players']} players"


def settings_of(study: Data, command: str) -> list[Setting]:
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


def across(settings: list[Setting], table: str, key: str) -> dict[str, list[Data | None]]:
    """Each card's or strategy's row in each setting, or None where it has none."""
    by_name = [{row[key]: row for row in setting.data[table]} for setting in settings]
    names = dict.fromkeys(name for rows in by_name for name in rows)
    return {name: [rows.get(name) for rows in by_name] for name in names}


def usual_of(settings: list[Setting]) -> Setting:
    return min(settings, key=lambda setting: setting.data["players"] != USUAL_PLAYERS)
