"""The analyses by the names of their commands, and the keys that all their results start with."""

from collections.abc import Callable
from typing import Any

from highbohn_sim.commands.balance.run import Balance
from highbohn_sim.commands.compare.run import Compare
from highbohn_sim.commands.shared import options as asked
from highbohn_sim.commands.shared.analysis import Analysis, Result
from highbohn_sim.commands.shared.inputs import Inputs
from highbohn_sim.commands.simulate.run import Simulate
from highbohn_sim.commands.tournament.run import Tournament
from highbohn_sim.commands.tune.run import Tune
from highbohn_sim.commands.whatif.run import Whatif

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
        "players": analysis.table_rules.players,
        "games": 0,
        "partial": True,
        "reproduce": options.command_line(),
        "options": options.model_dump(),
        "rules": analysis.table_rules.rule_set.to_dict(),
    }
