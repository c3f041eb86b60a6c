"""`highbohn position`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from highbohn_sim.cli.options import Json, Set
from highbohn_sim.cli.output import announce_compiling, print_json
from highbohn_sim.cli.pages import print_lines
from highbohn_sim.errors import InputError


def position(
    file: Annotated[Path, Argument(metavar="FILE", help="A position file.", readable=False)],
    advise: Annotated[
        bool, Option("--advise", help="Rank one seat's purchases by its win share.")
    ] = False,
    seat: Annotated[
        int | None, Option(metavar="N", help="The seat to advise.  [default: the active one]")
    ] = None,
    games: Annotated[
        str | None, Option(metavar="N", help="Playouts for each purchase.  [default: 10,000]")
    ] = None,
    players: Annotated[int | None, Option(metavar="N", help="In place of the file's.")] = None,
    rules: Annotated[
        str | None, Option(metavar="NAME|FILE", help="In place of the file's.")
    ] = None,
    set: Set = None,
    seed: Annotated[
        int, Option(metavar="S", min=0, max=2**63 - 1, help="Decides the shuffles and playouts.")
    ] = 0,
    json: Json = False,
) -> None:
    """Make a position's moves and show the table.

    An illegal move is refused with the rule against it.
    """
    from highbohn_sim.files import parse_count
    from highbohn_sim.positions.layout import at
    from highbohn_sim.positions.loading import load_position
    from highbohn_sim.positions.text import position_lines
    from highbohn_sim.positions.view import view_of
    from highbohn_sim.version import FORMAT

    if not advise and (seat, games) != (None, None):
        raise InputError("--seat and --games go with --advise. Add it, or leave them out.")
    reached = load_position(file, seed, rules, set or (), players)
    view = {"format": FORMAT, "seed": seed} | view_of(reached.game, reached.notation)
    lines = list(position_lines(view))
    if advise:
        from highbohn_sim.commands.position import advice

        announce_compiling()
        with at("--games"):
            playouts = advice.PLAYOUTS if games is None else parse_count(games)
        view["advice"] = advised = advice.advise(reached, seat, playouts, seed)
        lines += _advice_lines(advised)
    print_json(view) if json else print_lines(lines)


def _advice_lines(advice: dict[str, Any]) -> Iterator[str]:
    options = advice["options"]
    width = max(len(option["buy"]) for option in options) + 2
    yield ""
    playouts = f"{advice['playouts']:,} playout" + "s" * (advice["playouts"] > 1)
    yield f"Purchases for seat {advice['seat']}, after {playouts} of each"
    yield f"  {'Buy':{width}}{'Win share':25}{'Points over nothing':25}Score"
    for option in options:
        share = _interval(option["win_share"], ".1f", "%")
        change = "" if option["buy"] == "nothing" else _interval(option["win_share_change"], "+.1f")
        yield f"  {option['buy']:{width}}{share:25}{change:25}{option['score']['value']:5.1f}"
    yield ""
    if len(options) == 1:
        yield "The seat can pay for nothing now. To weigh a harvest, add it to the moves."
    yield "Brackets hold 95% intervals. Every seat plays on as balanced, and the cards"
    yield "that this seat cannot see are dealt afresh each time."


def _interval(estimate: dict[str, float], style: str, unit: str = "") -> str:
    value, low, high = (format(100 * estimate[key], style) for key in ("value", "low", "high"))
    return f"{value:>5}{unit} ({low} to {high})"
