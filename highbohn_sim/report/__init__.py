"""Terminal tables, CSV files, charts and the HTML page, all drawn from a run's data alone."""

from pathlib import Path
from typing import Any


def preload() -> None: ...
def write_report(data: dict[str, Any], folder: Path, quickly: bool = False) -> None: ...
def print_summary(data: dict[str, Any]) -> None:
    print(data["games"], "games")


def tables_of(data: dict[str, Any]) -> Any:
    return {}


def findings_of(data: dict[str, Any]) -> list[str]:
    return []


def summary_html(data: dict[str, Any]) -> str:
    return ""
