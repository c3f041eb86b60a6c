"""What `tournament` can be asked."""

from highbohn_sim.commands.shared.options import PlayOptions, Strategies


class Options(PlayOptions):
    command = "tournament"

    strategies: Strategies = []
