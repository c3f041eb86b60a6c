"""Rows of results as pandas tables, and those as CSV."""

from collections import defaultdict
from typing import Any

import pandas as pd

from highbohn_sim.report.parts import CsvRows
from highbohn_sim.report.words import printable

_FORMULA_STARTS = ("=", "+", "-", "@")


def frames_of(rows: CsvRows) -> dict[str, pd.DataFrame]:
    tables = defaultdict(list)
    for name, row in rows:
        tables[name].append(row)
    return {name: pd.DataFrame(rows) for name, rows in tables.items()}


def csv_of(frame: pd.DataFrame) -> bytes:
    """With the mark by which a spreadsheet knows UTF-8, if there is need."""
    texts = frame.select_dtypes(exclude=["number", "bool"]).columns
    safe = frame.assign(**{column: frame[column].map(_as_text) for column in texts})
    text = safe.to_csv(index=False, float_format="%.6g", lineterminator="\n")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _as_text(value: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
