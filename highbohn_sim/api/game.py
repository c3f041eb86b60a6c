"""`highbohn_sim.Game`. docs/game.md describes it."""

import os
from collections.abc import Iterable
from pathlib import Path

from highbohn_sim.api.signatures import Settings, plain, whole
from highbohn_sim.commands.replay.series import as_replayed, series_of_options
from highbohn_sim.commands.shared.options import new_seed
from highbohn_sim.errors import InputError
from highbohn_sim.files.counts import MAX_COUNT
from highbohn_sim.replay.live import LiveGame, is_whole


class Game(LiveGame):
    """One game, in which you answer for the `manual` seats and the strategies play the others.

    The strategies sit in the order given, and the last fills the remaining seats.
    """

    def __init__(
        self,
        *strategies: str | Path,
        players: int = 4,
        rules: str | Path = "highbohn",
        set: Settings = (),
        seed: int | None = None,
        deal: int = 1,
        manual: int | Iterable[int] = (),
    ) -> None:
        deal = whole(deal)
        if not is_whole(deal, 1, MAX_COUNT):
            raise InputError(f"deal: must be a whole number from 1 up, not {deal!r}.")
        self.seed = new_seed() if seed is None else whole(seed)
        given = {"strategies": [os.fspath(each) for each in strategies], "rules": os.fspath(rules)}
        series = series_of_options(
            given | {"players": whole(players), "set": plain(set), "seed": self.seed}
        )
        seats = list(manual) if isinstance(manual, Iterable) else [manual]
        super().__init__(as_replayed(series.job, in_order=True, plain=False), int(deal), seats)
