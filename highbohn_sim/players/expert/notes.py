"""What the expert remembers, and what it writes down for its teacher while it trains."""

import numpy as np

from highbohn_sim import strategy
from highbohn_sim.compiled import Record, Row, link, row

MAX_TRIALS, TRIAL_FEATURES = 1024, 16


class Trial(Record):
    """One figure of a quote, asked a little higher or lower than usual."""

    context: int
    subject: int  # what a deal must touch for it to matter, as in `Notebook.touched`
    noise: float
    count: int
    active: Row[int] = row(TRIAL_FEATURES, dtype=np.int16)


class Notebook(Record):
    key: int  # decides the noise on each figure in this trading phase
    noise: float  # its size, with the opposite sign when the phase is played again
    whim: float  # the chance of a purchase at random, or of none
    vetoes: int
    touched: int  # the set of subjects that its deals have touched
    count: int
    trials: Row[Trial] = row(MAX_TRIALS)


class Memory(strategy.Memory):
    turn: int
    vetoes: int  # in that turn
    is_training: bool
    notebook: Notebook = link()
