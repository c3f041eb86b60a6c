"""What `simulate` can be asked."""

from typing import Annotated

from highbohn_sim.commands.shared.options import Option, PlayOptions, Strategies


class Options(PlayOptions):
    command = "simulate"

    strategies: Strategies = []
    keep_games: Annotated[
        bool, Option("Save a row for each player and game as Parquet.", in_study=False)
    ] = False
