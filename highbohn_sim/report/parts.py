"""What a report is made of, whatever it is shown on.

A command's parts come in order of weight. Its first findings, its first chart and its first table
are the answer, and whatever it puts into a `Section` is detail.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar
from urllib.parse import quote

from highbohn_sim.report.charts import Chart
from highbohn_sim.report.words import MISSING, Cell, Unit
from highbohn_sim.stats.estimates import Estimate, exact

Row = TypeVar("Row")
Row_contra = TypeVar("Row_contra", contravariant=True)
Value = Estimate | Cell | float | str | list[str] | None

MOST_FINDINGS = 5  # in the answer
NO_ESTIMATE = exact(math.nan)  # fills an estimate's three columns of a CSV file with nothing


class Watch(NamedTuple):
    """An example game. A page that does not hold it shows the command."""

    command: str
    step: int = 0


@dataclass(frozen=True)
class Finding:
    headline: str
    detail: str = ""
    command: str | None = None  # worth trying
    watch: Watch | None = None

    @property
    def text(self) -> str:
        return f"{self.headline} {self.detail}".strip()

    @property
    def is_entry(self) -> bool:
        """Whether it is a line of a list, which says nothing by itself."""
        return self.headline.endswith(":")


@dataclass(frozen=True)
class NextStep:
    purpose: str  # as in "To mend it"
    command: str


@dataclass(frozen=True)
class Column(Generic[Row_contra]):
    title: str
    value: Callable[[Row_contra], Value]
    unit: Unit | None = None
    is_main: bool = True  # the terminal shows only these

    def cell(self, row: Row_contra) -> Cell:
        value = self.value(row)
        if isinstance(value, Cell):
            return value
        if self.unit and not isinstance(value, str | list):
            return self.unit.cell(value)
        if isinstance(value, bool):
            return Cell("yes" if value else "no")
        text = ", ".join(value) if isinstance(value, list) else value
        return Cell(MISSING if text in (None, "") else str(text))


@dataclass(frozen=True)
class DataTable:
    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str  # says what the headings do not
    main_columns: Sequence[int]

    @staticmethod
    def of(
        title: str, rows: Iterable[Row], columns: Sequence[Column[Row]], note: str = ""
    ) -> "DataTable":
        cells = [[column.cell(row) for column in columns] for row in rows]
        main = [place for place, column in enumerate(columns) if column.is_main]
        return DataTable(title, [column.title for column in columns], cells, note, main)

    @staticmethod
    def of_values(
        title: str,
        headings: Sequence[str],
        rows: Iterable[Sequence[Value]],
        unit: Unit | None = None,
        note: str = "",
    ) -> "DataTable":
        """Each row is a name and then its values, for columns that depend on the run."""
        columns = [
            Column[Sequence[Value]](heading, itemgetter(place), unit if place else None)
            for place, heading in enumerate(headings)
        ]
        return DataTable.of(title, rows, columns, note)

    @property
    def has_data(self) -> bool:
        return bool(self.rows)

    def is_numeric(self, place: int) -> bool:
        return any(row[place].is_number for row in self.rows)


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence["Block"]
    intro: str = ""

    @staticmethod
    def of(title: str, blocks: Iterable["Block"], intro: str = "") -> "Section":
        return Section(title, _with_data(blocks), intro)

    @property
    def has_data(self) -> bool:
        return bool(self.blocks)


Block = Finding | Chart | DataTable | Section


@dataclass(frozen=True)
class CardSheet:
    """All that a report knows of one card."""

    card: str  # as in "4 Jail", whatever its name
    name: str
    price: int
    text: str
    verdict: str = ""
    look: int | None = None  # of its verdict, as in a chart
    blocks: Sequence[Block] = ()

    @property
    def anchor(self) -> str:
        return "card-" + quote(self.card.lower().replace(" ", "-"), safe="", errors="replace")


@dataclass(frozen=True)
class Tip:
    text: str
    example: str
    worth: str


@dataclass(frozen=True)
class Handout:
    """One page of advice for players."""

    title: str
    opening: str
    topics: Mapping[str, tuple[str, Sequence[Tip]]]  # each with its basics
    closing: str
    strategy: str  # the same advice as a strategy file


Part = Block | CardSheet | NextStep | Handout


@dataclass(frozen=True)
class Report:
    title: str = ""
    facts: str = ""
    players: str = ""  # who played, and how well
    is_partial: bool = False
    warnings: Sequence[str] = ()
    findings: Sequence[Finding] = ()
    picture: Chart | None = None  # without one, the cards take its place
    table: DataTable | None = None
    next_step: NextStep | None = None
    sheets: Sequence[CardSheet] = ()
    sections: Sequence[Section] = ()
    handout: Handout | None = None
    method: Mapping[str, str] = field(default_factory=dict)
    reproduce: str = ""
    version: str = ""

    @staticmethod
    def of(parts: Iterable[Part]) -> "Report":
        every = _with_data(parts)

        def only(kind: type[Any]) -> list[Any]:
            return [part for part in every if isinstance(part, kind)]

        findings, charts, tables = only(Finding), only(Chart), only(DataTable)
        rest = [*findings[MOST_FINDINGS:], *charts[1:], *tables[1:]]
        return Report(
            findings=findings[:MOST_FINDINGS],
            picture=next(iter(charts), None),
            table=next(iter(tables), None),
            next_step=next(iter(only(NextStep)), None),
            handout=next(iter(only(Handout)), None),
            sheets=only(CardSheet),
            sections=_with_data([Section("More findings", rest), *only(Section)]),
        )

    @property
    def answer(self) -> list[Block]:
        return [*self.findings, *filter(None, [self.picture, self.table])]

    def every(self, kind: type[Any]) -> list[Any]:
        """The blocks of this kind, in the order of the page, apart from the cards' own."""
        return [block for block in flat([*self.answer, *self.sections]) if isinstance(block, kind)]


def flat(blocks: Iterable[Block]) -> Iterator[Block]:
    """Each section is followed by what it holds."""
    for block in blocks:
        yield block
        yield from flat(block.blocks) if isinstance(block, Section) else ()


def with_charts(blocks: Iterable[Block], change: Callable[[Chart], Chart]) -> list[Block]:
    def changed(block: Block) -> Block:
        if isinstance(block, Section):
            return replace(block, blocks=with_charts(block.blocks, change))
        return change(block) if isinstance(block, Chart) else block

    return list(map(changed, blocks))


def _with_data(parts: Iterable[Any]) -> list[Any]:
    return [part for part in parts if getattr(part, "has_data", True)]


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
