"""What `tune` can be asked."""

from typing import Annotated

from pydantic import Field

from highbohn_sim.commands.shared.options import (
    Against,
    Argument,
    Option,
    PlayOptions,
    Saves,
    Texts,
)


class Options(PlayOptions):
    command = "tune"
    saves = Saves("strategy file", "tuned.toml")

    strategy: Annotated[str, Argument("The strategy to start from.", "STRATEGY")]
    against: Against = []
    champions: Annotated[bool, Option("Add earlier champions to the named opponents.")] = False
    only: Annotated[Texts, Option("Tune only these parameters, as in rent,envy.", "NAMES")] = []
    spread: Annotated[
        float, Option("The first steps, as a share of each range.", "SHARE"), Field(ge=1e-6, le=1)
    ] = 0.12
    generations: Annotated[int, Option("Rounds of the search.", "N"), Field(ge=1, le=10_000)] = 24
