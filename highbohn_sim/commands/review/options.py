"""What `review` can be asked."""

from typing import Annotated

from highbohn_sim.commands.shared.options import Against, Argument, Option, PlayOptions


class Options(PlayOptions):
    command = "review"

    strategy: Annotated[str, Argument("The strategy to review.", "STRATEGY")]
    judge: Annotated[
        str | None, Option("Whose decisions to try in its place.", "STRATEGY", default="expert")
    ] = None
    against: Against = []
