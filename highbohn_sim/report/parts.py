"""What a report is made of, whatever it is shown on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from highbohn_sim.report.charts import Chart
from highbohn_sim.report.units import MISSING, Cell, Unit

Data = dict[str, Any]

LONG_TABLE = 15  # rows


@dataclass(frozen=True)
class Finding:
    headline: str
    detail: str = ""
    command: str | None = None  # worth trying next

    @property
    def text(self) -> str:
        return f"{self.headline} {self.detail}".strip()


@dataclass(frozen=True)
class Column:
    title: str
    path: str  # keys into a row, joined by dots
    unit: Unit | None = None
    is_command: bool = False
    is_main: bool = True  # the terminal shows only these

    def cell(self, row: Data) -> Cell:
        value = dig(row, self.path)
        if isinstance(value, Cell):
            return value
        if self.unit:
            return self.unit.cell(value)
        if isinstance(value, bool):
            return Cell("yes" if value else "no")
        text = ", ".join(value) if isinstance(value, list) else value
        return Cell(MISSING if text in (None, "") else str(text))


@dataclass(frozen=True)
class DataTable:
    title: str
    rows: Sequence[Data]
    columns: Sequence[Column]
    note: str = ""
    is_main: bool = True  # shown in the terminal, and unfolded on the page

    @property
    def is_long(self) -> bool:
        return len(self.rows) > LONG_TABLE

    def is_numeric(self, column: Column) -> bool:
        return column.cell(self.rows[0]).is_number


@dataclass(frozen=True)
class Portrait:
    """The report on one strategy."""

    name: str
    idea: str
    record: str
    habits: Sequence[tuple[str, str]]
    replays: Sequence[tuple[str, str, str]]  # a label, a remark and the command
    tables: Sequence[DataTable]


@dataclass(frozen=True)
class Guide:
    """One page of advice for players."""

    title: str
    opening: str
    advice: Sequence[Finding]
    tables: Sequence[DataTable]
    closing: str


@dataclass
class Report:
    title: str = ""
    facts: str = ""
    is_partial: bool = False
    findings: list[Finding] = field(default_factory=list)
    charts: list[Chart] = field(default_factory=list)
    tables: list[DataTable] = field(default_factory=list)
    portraits: list[Portrait] = field(default_factory=list)
    steps: list["Report"] = field(default_factory=list)
    guide: Guide | None = None
    reproduce: str = ""

    @classmethod
    def of(cls, parts: Iterable[Finding | Chart | DataTable | Portrait]) -> "Report":
        """Charts and tables with nothing in them are left out."""
        every = list(parts)
        return cls(
            findings=[part for part in every if isinstance(part, Finding)],
            charts=[part for part in every if isinstance(part, Chart) and part.has_data],
            tables=[part for part in every if isinstance(part, DataTable) and part.rows],
            portraits=[part for part in every if isinstance(part, Portrait)],
        )

    def shortened(self) -> "Report":
        return replace(
            self,
            charts=[chart for chart in self.charts if chart.is_main],
            tables=self.tables[:1] + [t for t in self.tables[1:] if t.is_main and not t.is_long],
            portraits=[replace(portrait, tables=()) for portrait in self.portraits],
        )


Part = Finding | Chart | DataTable | Portrait


def dig(row: Any, path: str) -> Any:
    """None, if anything on the way is missing."""
    for key in path.split("."):
        row = row.get(key) if row else None
    return row
