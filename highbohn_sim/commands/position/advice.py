"""What one seat of a position should buy."""

from highbohn_sim.commands.shared.analysis import Result
from highbohn_sim.commands.shared.budgets import usual_games
from highbohn_sim.commands.shared.scores import score_floor
from highbohn_sim.compiled import bits
from highbohn_sim.engine.answers import THIRD_FIELD, WAIT
from highbohn_sim.engine.legal import choices
from highbohn_sim.engine.table import Decision, Ending
from highbohn_sim.errors import InputError
from highbohn_sim.loading.loader import load_strategy
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.positions.playouts import Judge
from highbohn_sim.positions.position import Position
from highbohn_sim.positions.resuming import game_of
from highbohn_sim.positions.weighing import weigh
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
    names = position.notation.names.cards | {THIRD_FIELD: "third field", WAIT: "nothing"}
    recipe, rule_set = recipe or load_strategy("balanced"), position.notation.rule_set
    playouts = playouts or usual_games("advice", [recipe])
    game = game_of(position)
    game.table.decision, game.table.decider = Decision.BUY, seat.index
    judge = Judge(recipe, rule_set, table.rules)
    played = weigh(judge, game, [WAIT, *bits(choices(game.table))], playouts, seed, hold=True)
    ranked = sorted(played.items(), key=lambda each: (-each[1].wins.sum(), -each[1].scores.sum()))
    options = [
        {
            "buy": names[item],
            "win_share": outcomes.win_share(),
            "win_share_change": estimates.exact(0.0)
            if item == WAIT
            else (outcomes - played[WAIT]).win_change(),
            "score": estimates.within(outcomes.score(), score_floor(rule_set)),
        }
        for item, outcomes in ranked
    ]
    return {
        "seat": seat.index + 1,
        "strategy": recipe.name,
        "playouts": playouts,
        "options": options,
    }
