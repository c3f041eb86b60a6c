"""From a position file to the table after its moves, and to advice."""

from pathlib import Path
from typing import Any

from highbohn_sim.commands.position.options import Options
from highbohn_sim.commands.position.report import advice_lines
from highbohn_sim.commands.shared.answer import Answer, Say, warn
from highbohn_sim.errors import InputError
from highbohn_sim.positions.loading import load_position
from highbohn_sim.positions.position import Position
from highbohn_sim.positions.text import position_lines
from highbohn_sim.positions.writing import position_view
from highbohn_sim.rules.warnings import warnings_of
from highbohn_sim.version import FORMAT


def position(options: Options, say: Say) -> Answer:
    if not options.advise and (options.seat, options.games) != (None, None):
        raise InputError("--seat and --games go with --advise. Add it, or leave them out.")
    if not options.advise and options.strategy is not None:
        raise InputError("--strategy goes with --advise. Add that, or leave it out.")
    seed = options.seed
    reached = load_position(Path(options.file), seed, options.rules, options.set, options.players)
    warn(say, warnings_of(reached.notation.rule_set, reached.table.players))
    view = {"format": FORMAT, "seed": seed} | position_view(reached)
    lines = list(position_lines(view))
    if options.advise:
        view["advice"] = advice = _advice(reached, options, say)
        lines += advice_lines(advice)
    return Answer(view, lines)


def _advice(reached: Position, options: Options, say: Say) -> dict[str, Any]:
    # These are slow to load.
    from highbohn_sim.commands.position.advice import advise
    from highbohn_sim.commands.shared.strategy_warnings import strategy_warnings
    from highbohn_sim.loading.loader import load_strategy
    from highbohn_sim.runner.job import TableRules

    recipe, rule_set = load_strategy(options.strategy or "balanced"), reached.notation.rule_set
    table = TableRules(
        rule_set, reached.table.players, reached.source, (*reached.settings, *options.set)
    )
    warn(say, strategy_warnings([(table, [recipe])]))
    return advise(reached, options.seat, options.games, options.seed, recipe)
