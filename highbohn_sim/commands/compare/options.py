"""What `compare` can be asked."""

from typing import Annotated

from pydantic import Field

from highbohn_sim.commands.shared.options import Against, Argument, Option, PlayOptions


class Options(PlayOptions):
    command = "compare"

    a: Annotated[str, Argument("The strategy in question.", "A")]
    b: Annotated[str, Argument("The one to measure it by.", "B")]
    against: Against = []
    tolerance: Annotated[
        float, Option("The gap in win share that counts as none.", "SHARE"), Field(ge=0, lt=1)
    ] = 0.01
