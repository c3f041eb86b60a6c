"""What lets one plain Python source run both as it stands and as machine code.

Nothing here knows the game. docs/architecture.md gives the reasons for each part.
"""

from highbohn_sim.compiled import record_types as record_types  # teaches numba about records
from highbohn_sim.compiled.bits import bit, bits, count_bits, has, lowest_bit
from highbohn_sim.compiled.calls import call, copy, same, scratch, wipe
from highbohn_sim.compiled.marks import inline, rarely
from highbohn_sim.compiled.records import Codes, Record, Row, link, row, vector_row

__all__ = [
    "Codes",
    "Record",
    "Row",
    "bit",
    "bits",
    "call",
    "copy",
    "count_bits",
    "has",
    "inline",
    "link",
    "lowest_bit",
    "rarely",
    "row",
    "same",
    "scratch",
    "vector_row",
    "wipe",
]
