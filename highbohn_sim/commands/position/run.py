"""From a position file to the table after its moves, and to advice."""

from pathlib import Path
from typing import Any

from highbohn_sim.commands.position.options import Options
from highbohn_sim.commands.position.report import advice_lines
from highbohn_sim.commands.shared.answer import Answer, Say, warn
from highbohn_sim.errors import InputError
from highbohn_sim.positions.loading import load_position
from highbohn_sim.positions.position import Position
from highbohn_sim.positions.text import joined, position_lines
from highbohn_sim.positions.writing import known_view, position_view
from highbohn_sim.rules.warnings import warnings_of
from highbohn_sim.version import FORMAT

OF_ADVICE = "about", "trade", "seat", "games", "strategy", "jobs"


def position(options: Options, say: Say) -> Answer:
    given = [f"--{name}" for name in OF_ADVICE if getattr(options, name) not in (None, [])]
    if given and not options.advise:
        go = "go" if given[1:] else "goes"
        raise InputError(f"{joined(given)} {go} with --advise. Add that, or leave this out.")
    if options.about and options.trade:
        raise InputError("--trade names the decision by itself, so leave out --about.")
    seed = options.seed
    reached = load_position(Path(options.file), seed, options.rules, options.set, options.players)
    warn(say, warnings_of(reached.notation.rule_set, reached.table.players))
    view = {"format": FORMAT, "seed": seed} | position_view(reached)
    lines = list(position_lines(known_view(reached)))
    if options.advise:
        view["advice"] = advice = _advice(reached, options, say)
        lines += advice_lines(advice)
    return Answer(view, lines)


def _advice(reached: Position, options: Options, say: Say) -> dict[str, Any]:
    # These are slow to load.
    from highbohn_sim.commands.position.advice import advise
    from highbohn_sim.commands.shared.strategy_warnings import strategy_warnings
    from highbohn_sim.loading.loader import load_built_in, load_strategy
    from highbohn_sim.runner.executors import all_cores
    from highbohn_sim.runner.job import TableRules

    recipe = load_strategy(options.strategy) if options.strategy else load_built_in("expert")
    rule_set, settings = reached.notation.rule_set, (*reached.settings, *options.set)
    table = TableRules(rule_set, reached.table.players, reached.source, settings)
    warnings = [*reached.gaps, *strategy_warnings([(table, [recipe])])]
    warn(say, warnings)
    about, jobs = "trading" if options.trade else options.about or "buying", options.jobs
    asked = options.seat, about, options.trade, options.games, options.seed, jobs or all_cores()
    return advise(reached, recipe, *asked) | {"warnings": warnings}
