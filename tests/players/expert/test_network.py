import numpy as np
import pytest

from highbohn_sim.compiled.cache import native
from highbohn_sim.players.expert.fitting import (
    CONTEXT,
    COUNT,
    DIRECT,
    HEADING,
    SCALE,
    TARGETS,
    Trainer,
    first_weights,
)
from highbohn_sim.players.expert.network import DIRECT_TO, UNIT, Network, Outputs, Sums, run


@pytest.mark.parametrize("thalers", [-6, 2, 15, 17, 23])
def test_a_large_score_does_not_wrap_round(thalers):
    sums, outputs = Sums(), Outputs()
    sums.values.array[:1] = np.array([4 * thalers * UNIT]).astype(np.int16)
    native(run).run(Network(), sums, outputs)
    assert outputs.values[0] == 4 * thalers * DIRECT == thalers


def test_training_on_huge_scores_keeps_the_sums_within_their_range():
    start, lesson = first_weights(1), np.zeros(HEADING + 1, np.int16)
    start["value.rows"][:, 0, 0] = DIRECT_TO - 1
    lesson[CONTEXT], lesson[COUNT], lesson[TARGETS] = 0, 1, 60 * SCALE
    trainer = Trainer(start)
    trainer.learn([np.tile(lesson, 20_000)], {"value": 0.01, "markup": 0.0}, 0.0, 1)
    assert trainer.weights["value.rows"][0, 0, 0] < DIRECT_TO - 1
