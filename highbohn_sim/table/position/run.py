"""From a position file to the table after its moves, and to advice as text."""

from typing import Any

from highbohn_sim.command.answer import Answer, Say, warn
from highbohn_sim.errors import InputError
from highbohn_sim.files.paths import expand
from highbohn_sim.game.positions.files import known_view, load_position, position_view
from highbohn_sim.game.positions.position import Position
from highbohn_sim.game.positions.view import position_lines
from highbohn_sim.game.rules.warnings import warnings_of
from highbohn_sim.table.position import Options
from highbohn_sim.version import FORMAT
from highbohn_sim.words import listed, with_names

OF_ADVICE = "about", "trade", "seat", "games", "strategy", "jobs"


def position(options: Options, say: Say) -> Answer:
    given = [f"--{name}" for name in OF_ADVICE if getattr(options, name) not in (None, [])]
    if given and not options.advise:
        go = "go" if given[1:] else "goes"
        raise InputError(f"{listed(given)} {go} with --advise. Add that, or leave this out.")
    if options.about and options.trade:
        raise InputError("--trade names the decision by itself, so leave out --about.")
    seed = options.seed
    reached = load_position(expand(options.file), seed, options.rules, options.set, options.players)
    warn(say, warnings_of(reached.notation.rule_set, reached.table.players))
    view = {"format": FORMAT, "seed": seed} | position_view(reached)
    names = reached.notation.rule_set.own_names
    lines = list(position_lines(with_names(known_view(reached), names)))
    if options.advise:
        from highbohn_sim.table.advice import advice_lines

        view["advice"] = advice = _advice(reached, options, say)
        lines += advice_lines(with_names(advice, names))
    return Answer(view, lines)


def _advice(reached: Position, options: Options, say: Say) -> dict[str, Any]:
    # These are slow to load.
    from highbohn_sim.adapt.adapting import adapted_apart
    from highbohn_sim.players.loading.loader import load_built_in, load_strategy
    from highbohn_sim.simulation.executors import all_cores
    from highbohn_sim.simulation.job import TableRules
    from highbohn_sim.table.judge import USUAL_JUDGE, Judge
    from highbohn_sim.table.options import due_in

    recipe = load_strategy(options.strategy) if options.strategy else load_built_in(USUAL_JUDGE)
    rule_set, settings = reached.notation.rule_set, tuple(reached.settings)
    table = TableRules(rule_set, reached.table.players, reached.source, settings)
    warnings = [*reached.gaps, *recipe.warnings]
    warn(say, warnings)
    (recipe,) = adapted_apart([recipe], table, say.progress)
    judge = Judge(table, recipe, options.jobs or all_cores(), say.progress)
    due = due_in(reached, judge.rollouts, options.seat, options.about, options.trade)
    return judge.advise(due, options.games, options.seed) | {"warnings": warnings}
