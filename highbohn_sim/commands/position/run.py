"""From a position file to the table after its moves, and to advice."""

from pathlib import Path

from highbohn_sim.commands.position.options import Options
from highbohn_sim.commands.position.report import advice_lines
from highbohn_sim.commands.shared.answer import Answer, Say, warn
from highbohn_sim.errors import InputError
from highbohn_sim.positions.loading import load_position
from highbohn_sim.positions.text import position_lines
from highbohn_sim.positions.view import view_of
from highbohn_sim.rules.warnings import warnings_of
from highbohn_sim.version import FORMAT


def position(options: Options, say: Say) -> Answer:
    if not options.advise and (options.seat, options.games) != (None, None):
        raise InputError("--seat and --games go with --advise. Add it, or leave them out.")
    seed = options.seed
    reached = load_position(Path(options.file), seed, options.rules, options.set, options.players)
    warn(say, warnings_of(reached.notation.rule_set, reached.table.players))
    view = {"format": FORMAT, "seed": seed} | view_of(reached.game, reached.notation)
    lines = list(position_lines(view))
    if options.advise:
        from highbohn_sim.commands.position.advice import PLAYOUTS, advise  # slow to load

        view["advice"] = advice = advise(reached, options.seat, options.games or PLAYOUTS, seed)
        lines += advice_lines(advice)
    return Answer(view, lines)
