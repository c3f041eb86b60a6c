"""What a report is made of, whatever it is shown on."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Any, Generic, TypeVar

from highbohn_sim.files.names import printable
from highbohn_sim.report.charts import Chart
from highbohn_sim.report.words import MISSING, Cell, Unit
from highbohn_sim.stats.estimates import Estimate, exact
from highbohn_sim.words import card_pattern, with_names


class CardTexts:
    def __init__(self, texts: Mapping[str, str] | None = None) -> None:
        self._texts = {printable(name): printable(text) for name, text in (texts or {}).items()}
        self._pattern = card_pattern(self._texts)

    def pieces(self, words: str) -> Iterator[tuple[str, str | None]]:
        """The words cut up, so that each card's name is a piece, and comes with its text."""
        for place, piece in enumerate(self._pattern.split(printable(words))):
            yield piece, self._texts[piece] if place % 2 else None

    def named_in(self, passages: Iterable[str]) -> list[tuple[str, str]]:
        """Those cards with their texts, in the order of the rules."""
        found = {name for each in passages for name in self._pattern.findall(printable(each))}
        return [(name, text) for name, text in self._texts.items() if name in found]

    def every_card(self) -> list[tuple[str, str]]:
        return list(self._texts.items())


@dataclass(frozen=True)
class Watch:
    """A link to a game's page. Where the run folder has none, the command is shown."""

    command: str
    step: int = 0

    def __str__(self) -> str:
        return self.command


Row = TypeVar("Row")
Row_contra = TypeVar("Row_contra", contravariant=True)
Value = Estimate | Cell | float | str | list[str] | Watch | None
Note = tuple[str, str]  # a term, and what is said about it

LONG_TABLE = 15  # rows
GUIDE_STRATEGY_FILE = "buying-guide.toml"
NO_ESTIMATE = exact(math.nan)  # fills an estimate's three columns of a CSV file with nothing


@dataclass(frozen=True)
class Finding:
    headline: str
    detail: str = ""
    command: str | None = None  # worth trying next
    watch: Watch | None = None

    @property
    def text(self) -> str:
        return f"{self.headline} {self.detail}".strip()


@dataclass(frozen=True)
class Column(Generic[Row_contra]):
    title: str
    value: Callable[[Row_contra], Value]
    unit: Unit | None = None
    is_command: bool = False
    is_main: bool = True  # the terminal shows only these

    def cell(self, row: Row_contra) -> Cell:
        value = self.value(row)
        if isinstance(value, Cell):
            return value
        if self.unit and not isinstance(value, str | list | Watch):
            return self.unit.cell(value)
        if isinstance(value, bool):
            return Cell("yes" if value else "no")
        text = ", ".join(value) if isinstance(value, list) else value
        return Cell(MISSING if text in (None, "") else str(text))


class DataTable:
    def __init__(
        self,
        title: str,
        rows: Sequence[Row],
        columns: Sequence[Column[Row]],
        note: str = "",
        is_main: bool = True,  # shown in the terminal, and unfolded on the page
    ) -> None:
        self.title, self.note, self.is_main = title, note, is_main
        self.rows: Sequence[Any] = rows
        self.columns: Sequence[Column[Any]] = columns

    @staticmethod
    def of_values(
        title: str,
        headings: Sequence[str],
        rows: Iterable[Sequence[Value]],
        unit: Unit | None = None,
        note: str = "",
        is_main: bool = True,
    ) -> "DataTable":
        """Each row is a name and then its values, for columns that depend on the run."""
        columns = [
            Column[Sequence[Value]](heading, itemgetter(place), unit if place else None)
            for place, heading in enumerate(headings)
        ]
        return DataTable(title, list(rows), columns, note, is_main)

    @property
    def is_long(self) -> bool:
        return len(self.rows) > LONG_TABLE

    def is_numeric(self, column: Column[Any]) -> bool:
        return column.cell(self.rows[0]).is_number


@dataclass(frozen=True)
class Portrait:
    """The report on one strategy."""

    name: str
    idea: str
    record: str
    habits: Sequence[tuple[str, str]]
    replays: Sequence[tuple[str, str, Watch]]  # a label, a remark and the game


@dataclass(frozen=True)
class GameToWatch:
    """The report's page holds this game's page, and so can be passed on with it."""

    text: str
    watch: Watch


@dataclass(frozen=True)
class Guide:
    """One page of advice for players."""

    title: str
    opening: str
    advice: Sequence[Finding]
    tables: Sequence[DataTable]
    closing: str
    strategy: str  # the same advice as a strategy file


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
    game: GameToWatch | None = None
    cards: CardTexts = field(default_factory=CardTexts)
    reproduce: str = ""
    meanings: Sequence[Note] = ()
    assumptions: Sequence[Note] = ()
    version: str = ""

    @classmethod
    def of(cls, parts: Iterable["Part"]) -> "Report":
        """Charts and tables with nothing in them are left out."""
        every = list(parts)
        return cls(
            findings=[part for part in every if isinstance(part, Finding)],
            charts=[part for part in every if isinstance(part, Chart) and part.has_data],
            tables=[part for part in every if isinstance(part, DataTable) and part.rows],
            portraits=[part for part in every if isinstance(part, Portrait)],
            steps=[part for part in every if isinstance(part, Report)],
            guide=next((part for part in every if isinstance(part, Guide)), None),
            game=next((part for part in every if isinstance(part, GameToWatch)), None),
        )

    def with_names(self, names: Mapping[str, str]) -> "Report":
        """With the cards that have a name of their own called by it."""

        def table_named(table: DataTable) -> DataTable:
            columns = [
                replace(each, value=lambda row, own=each.value: with_names(own(row), names))  # type: ignore[misc]
                for each in with_names(list(table.columns), names)
            ]
            title, note = with_names((table.title, table.note), names)
            return DataTable(title, table.rows, columns, note, table.is_main)

        named = with_names(self, names, but=("steps", "strategy"))
        for part in named, named.guide:
            if part and names:
                part.tables[:] = map(table_named, part.tables)  # type: ignore[index]
        return named

    def shortened(self) -> "Report":
        return replace(
            self,
            charts=[chart for chart in self.charts if chart.is_main],
            tables=self.tables[:1] + [t for t in self.tables[1:] if t.is_main and not t.is_long],
        )


# A report is a study's step.
Part = Finding | Chart | DataTable | Portrait | Guide | GameToWatch | Report

# The rows of the CSV files, each with the name of its file.
CsvRows = Iterable[tuple[str, Mapping[str, object]]]

# The data of each example game's page, with the command that replays the game.
Replays = Iterable[tuple[str, Mapping[str, object]]]


def without(row: Mapping[str, object], *keys: str) -> dict[str, object]:
    """For the keys that get tables of their own."""
    return {key: value for key, value in row.items() if key not in keys}


def named(name: str, rows: Sequence[Mapping[str, object]], *left_out: str) -> CsvRows:
    return ((name, without(row, *left_out)) for row in rows)


def by_file(rows: CsvRows) -> dict[str, list[Mapping[str, object]]]:
    tables = defaultdict(list)
    for name, row in rows:
        tables[name].append(row)
    return tables
