"""The analyses by the names of their commands, and the keys that all their results start with."""

from collections.abc import Callable
from typing import Any

from highbohn_sim.analysis import options as asked
from highbohn_sim.analysis.analysis import Analysis, Result
from highbohn_sim.analysis.balance import Balance
from highbohn_sim.analysis.compare import Compare
from highbohn_sim.analysis.inputs import Inputs
from highbohn_sim.analysis.simulate import Simulate
from highbohn_sim.analysis.tournament import Tournament
from highbohn_sim.analysis.tune import Tune
from highbohn_sim.analysis.whatif import Whatif

Command = tuple[type[asked.Options], Callable[[Any, Inputs], Analysis]]

COMMANDS: dict[str, Command] = {
    "simulate": (asked.SimulateOptions, Simulate),
    "compare": (asked.CompareOptions, Compare),
    "tournament": (asked.TournamentOptions, Tournament),
    "tune": (asked.TuneOptions, Tune),
    "balance": (asked.BalanceOptions, Balance),
    "whatif": (asked.WhatifOptions, Whatif),
}


def heading(options: asked.Options, analysis: Analysis) -> Result:
    return {
        "command": options.command,
        "seed": options.seed,
        "players": analysis.venue.players,
        "games": 0,
        "partial": True,
        "reproduce": options.command_line(),
        "options": options.model_dump(),
        "rules": analysis.venue.rule_set.to_dict(),
    }
