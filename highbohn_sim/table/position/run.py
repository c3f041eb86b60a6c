"""From a position file to the table after its moves, and to advice as text."""

from collections.abc import Iterator
from typing import Any

from highbohn_sim.command.answer import Answer, Say, warn
from highbohn_sim.errors import InputError
from highbohn_sim.files.paths import expand
from highbohn_sim.game.positions.files import known_view, load_position, position_view
from highbohn_sim.game.positions.position import Position
from highbohn_sim.game.positions.view import position_lines, wrap
from highbohn_sim.game.rules.warnings import warnings_of
from highbohn_sim.report.words import PERCENT, Unit
from highbohn_sim.table.position import Options
from highbohn_sim.version import FORMAT
from highbohn_sim.words import counted, listed, with_names

OF_ADVICE = "about", "trade", "seat", "games", "strategy", "jobs"
WIN_GAP, THALER_GAP = Unit(1, 100, signed=True), Unit(1, signed=True)
_NOTHING = {
    "buying": "buy nothing",
    "harvesting": "harvest nothing",
    "planting": "plant no more",
    "trading": "turn it down",
}
_NO_CHOICE = {
    "buying": "The seat can pay for nothing now. To weigh a harvest, add --about harvesting.",
    "harvesting": "The seat has no field that it may harvest.",
    "planting": "There is only one way to plant this card.",
}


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
        view["advice"] = advice = _advice(reached, options, say)
        lines += advice_lines(with_names(advice, names))
    return Answer(view, lines)


def _advice(reached: Position, options: Options, say: Say) -> dict[str, Any]:
    # These are slow to load.
    from highbohn_sim.adapt.adapting import adapted_apart
    from highbohn_sim.players.loading.loader import load_built_in, load_strategy
    from highbohn_sim.simulation.executors import all_cores
    from highbohn_sim.simulation.job import TableRules
    from highbohn_sim.table.position.advice import advise

    recipe = load_strategy(options.strategy) if options.strategy else load_built_in("expert")
    rule_set, settings = reached.notation.rule_set, tuple(reached.settings)
    table = TableRules(rule_set, reached.table.players, reached.source, settings)
    warnings = [*reached.gaps, *recipe.warnings]
    warn(say, warnings)
    (recipe,) = adapted_apart([recipe], table, say.progress)
    about, jobs = "trading" if options.trade else options.about or "buying", options.jobs
    asked = options.seat, about, options.trade, options.games, options.seed, jobs or all_cores()
    return advise(reached, recipe, *asked, say.progress) | {"warnings": warnings}


def advice_lines(advice: dict[str, Any]) -> Iterator[str]:
    about = advice["about"]
    names = [
        _NOTHING[about] if each["do"] == "nothing" else each["do"] for each in advice["options"]
    ]
    yield ""
    yield from wrap(f"Seat {advice['seat']}, on {about}. {_verdict(advice, names)}")
    yield ""
    yield f"    {'Win share':23}{'Against the first':23}{'In thalers':22}Playouts"
    for place, (name, option) in enumerate(zip(names, advice["options"], strict=True)):
        yield from wrap(name + " (ruled out)" * option["ruled_out"], "  ")
        share, gaps = PERCENT.phrase(option["win_share"]), option["against_best"]
        wins = WIN_GAP.phrase(gaps["win_share"]) if place else ""
        thalers = THALER_GAP.phrase(gaps["thalers"]) if place else ""
        yield f"    {share:22} {wins:22} {thalers:22} {option['playouts']:7,}"
    yield ""
    yield from wrap(
        f"Brackets hold 95% intervals. Every seat plays on as {advice['strategy']}, and the cards "
        "that this seat cannot see are dealt afresh each time. Thalers count the seat's margin: "
        "its score less the mean of the others'."
    )


def _verdict(advice: dict[str, Any], names: list[str]) -> str:
    if len(names) == 1:
        return _NO_CHOICE[advice["about"]]
    if advice["decided"]:
        return f"Best: {names[0]}."
    rivals = counted(sum(not each["ruled_out"] for each in advice["options"]) - 1, "other option")
    return f"Ahead: {names[0]}. But {rivals} could be as good, which more --games may settle."
