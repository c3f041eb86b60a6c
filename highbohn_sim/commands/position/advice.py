"""What one seat of a position should buy."""

from highbohn_sim.commands.shared import wins
from highbohn_sim.commands.shared.analysis import Result
from highbohn_sim.commands.shared.budgets import usual_games
from highbohn_sim.commands.shared.scores import mean_score
from highbohn_sim.engine.answers import THIRD_FIELD
from highbohn_sim.engine.table import Ending
from highbohn_sim.errors import InputError
from highbohn_sim.loading.loader import load_strategy
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.positions.playouts import NOTHING, weigh_purchases
from highbohn_sim.positions.position import Position
from highbohn_sim.stats import estimates


def advise(
    position: Position,
    seat_number: int | None,
    playouts: int | None,
    seed: int,
    recipe: Recipe | None = None,
) -> Result:
    """The purchases that the seat can make now, the best first. By default it is the active one."""
    table = position.table
    if table.ending == Ending.OVER:
        raise InputError("The game is over, so there is nothing to advise.")
    seat = position.seat(table.active + 1 if seat_number is None else seat_number)
    if table.ending == Ending.LAST_ROUND and seat.index not in position.last_round:
        raise InputError(f"Seat {seat.index + 1} has had its chance in the last buying round.")
    names = position.notation.names.cards | {THIRD_FIELD: "third field", NOTHING: "nothing"}
    recipe, rule_set = recipe or load_strategy("balanced"), position.notation.rule_set
    playouts = playouts or usual_games("advice", [recipe])
    outlooks = weigh_purchases(position, seat, recipe, playouts, seed)
    ranked = sorted(outlooks.items(), key=lambda each: (-each[1].win.x, -each[1].score.x))
    options = [
        {
            "buy": names[item],
            "win_share": wins.win_share(outlook.win),
            "win_share_change": estimates.exact(0.0)
            if item == NOTHING
            else wins.share_change(outlook.win_change),
            "score": mean_score(outlook.score, rule_set),
        }
        for item, outlook in ranked
    ]
    return {
        "seat": seat.index + 1,
        "strategy": recipe.name,
        "playouts": playouts,
        "options": options,
    }
