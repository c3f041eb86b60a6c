"""What `train` can be asked."""

from typing import Annotated

from highbohn_sim.commands.shared.options import Against, Option, PlayOptions, Saves


class Options(PlayOptions):
    command = "train"
    saves = Saves("strategy file", "trained.toml", ".weights")

    start: Annotated[
        str | None,
        Option("A learned player to go on from, such as expert.", "STRATEGY", "--from", "nothing"),
    ] = None
    against: Against = []
