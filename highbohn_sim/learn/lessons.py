"""What games teach, as one stream of 16-bit numbers.

Each lesson is a heading and then its features. A position's heading holds what each output should
have been. A figure's holds which way it should have moved.
"""

import numpy as np

from highbohn_sim.compiled import Record, Row, row

CONTEXT, COUNT, TARGETS, HEADING = 0, 1, 2, 5  # places in a lesson; a figure's context is negative
SCALE = 256  # stands for 1 in a target
GAME_WORDS = 200_000  # the most that one game may write; a printed one writes a fifth of it
BATCH_GAMES = 64


class Lessons(Record):
    size: int
    words: Row[int] = row(BATCH_GAMES * GAME_WORDS, dtype=np.int16)


def as_word(target: float) -> int:
    return round(max(min(target * SCALE, 32000.0), -32000.0))
