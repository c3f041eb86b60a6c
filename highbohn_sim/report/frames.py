"""Rows of results as CSV, and as pandas tables. Only those load pandas, which is large."""

import csv
import io
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from highbohn_sim.report.parts import CsvRows
from highbohn_sim.report.words import printable

if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = ("=", "+", "-", "@")


def by_file(rows: CsvRows) -> dict[str, list[Mapping[str, object]]]:
    tables = defaultdict(list)
    for name, row in rows:
        tables[name].append(row)
    return tables


def frames_of(rows: CsvRows) -> "dict[str, pd.DataFrame]":
    import pandas as pd

    return {name: pd.DataFrame(table) for name, table in by_file(rows).items()}


def csv_of(rows: Sequence[Mapping[str, object]]) -> bytes:
    """With the mark by which a spreadsheet knows UTF-8, if there is need."""
    file, columns = io.StringIO(), dict.fromkeys(column for row in rows for column in row)
    writer = csv.DictWriter(file, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)
    text = file.getvalue()
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _cell(value: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    if isinstance(value, float):
        return None if math.isnan(value) else f"{value:.6g}"
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
