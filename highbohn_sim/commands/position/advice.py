"""What one seat of a position should do."""

from collections.abc import Sequence

from highbohn_sim.commands.position import alternatives
from highbohn_sim.commands.position.alternatives import NOTHING, Alternatives
from highbohn_sim.commands.shared.analysis import Result
from highbohn_sim.commands.shared.budgets import usual_games
from highbohn_sim.commands.shared.scores import score_floor
from highbohn_sim.engine.table import Decision, Ending, Seat, Table
from highbohn_sim.errors import InputError
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.positions.guesses import Guesses
from highbohn_sim.positions.outcomes import Outcomes
from highbohn_sim.positions.playouts import Judge
from highbohn_sim.positions.position import Position
from highbohn_sim.positions.racing import Race, play_each, play_until_decided
from highbohn_sim.stats.estimates import Estimate, exact, within

WHOLE_GAME = 150  # its turns times its players, with four of them under the printed rules
LATER_DECK = 0.45  # of all cards, about
SHORTEST = 0.25  # of a whole game: setting a playout up takes time too


def advise(
    position: Position,
    recipe: Recipe,
    seat_number: int | None = None,
    about: str = "buying",
    trades: Sequence[str] = (),
    playouts: int | None = None,
    seed: int = 0,
    jobs: int = 1,
) -> Result:
    """The seat's options, the best first. Without `playouts`, each gets as many as it needs."""
    table, rule_set = position.table, position.notation.rule_set
    seat = _advised(position, seat_number, about)
    judge = Judge(recipe, rule_set, table.rules, jobs=jobs)
    open_to_it = _alternatives(position, seat, judge, about, trades)
    names, moves = list(open_to_it.moves), list(open_to_it.moves.values())
    guesses = Guesses(position, seat, open_to_it.held)

    def play(chosen: Sequence[int], deals: range) -> list[Outcomes]:
        some = [moves[each] for each in chosen]
        return judge.play_out(open_to_it.game, seat.index, some, seed, deals, guesses or None)

    if playouts:
        race = play_each(play, len(moves), playouts)
    else:
        budget = usual_games("advice", [recipe]) / max(_games_left(table), SHORTEST)
        race = play_until_decided(play, len(moves), int(budget))
    ranking = race.ranking()
    options = [_option(race, names, each, ranking[0], score_floor(rule_set)) for each in ranking]
    if about == "buying":
        options = [{"buy": option["do"].removeprefix("buy ")} | option for option in options]
    return {
        "seat": seat.index + 1,
        "about": about,
        "strategy": recipe.name,
        "playouts": max(map(len, race.outcomes)),
        "decided": len(race.open) == 1,
        "options": options,
    }


def _advised(position: Position, number: int | None, about: str) -> Seat:
    table = position.table
    if table.ending == Ending.OVER:
        raise InputError("The game is over, so there is nothing to advise.")
    if number is None:
        waiting = [*position.last_chance, *position.last_round, table.active]
        number = (alternatives.planter(position).index if about == "planting" else waiting[0]) + 1
    seat = position.seat(number)
    if len(position.named_hand(seat)) < seat.hand_size:
        raise InputError(f"Seat {number} knows its own hand, so name all its cards in `hand`.")
    return seat


def _alternatives(
    position: Position, seat: Seat, judge: Judge, about: str, trades: Sequence[str]
) -> Alternatives:
    if about == "trading":
        return alternatives.trades(position, seat, trades)
    if about == "planting":
        return alternatives.plantings(position, seat)
    decision = Decision.BUY if about == "buying" else Decision.HARVEST
    return alternatives.in_a_window(position, seat, judge, decision)


def _games_left(table: Table) -> float:
    """About how long a playout takes, so that no clock need say."""
    rules = table.rules
    decks = max(rules.exhaustions - table.exhausted - 1, 0)
    cards = table.deck_size + decks * LATER_DECK * rules.deck_size
    each_turn = rules.turn_up + rules.draw * (table.players if rules.everyone_draws else 1)
    return (cards / each_turn + 2) * table.players / WHOLE_GAME


def _option(race: Race, names: list[str], move: int, best: int, least_score: float) -> Result:
    own, any_look = race.outcomes[move], race.any_look

    def against(other: int) -> tuple[Estimate, Estimate]:
        if other == move:
            return exact(0.0), exact(0.0)
        lead = own - race.outcomes[other]
        return lead.win_change(any_look), lead.margin(any_look)

    wins, thalers = against(best)
    share = own.win_share(any_look)
    if len(own) < len(race.outcomes[best]):  # its few deals may have been good ones for any move
        value = min(max(race.outcomes[best].win_share()["value"] + wins["value"], 0.0), 1.0)
        share = {"value": value, "low": min(share["low"], value), "high": max(share["high"], value)}
    return {
        "do": names[move],
        "playouts": len(own),
        "ruled_out": move in race.ruled_out,
        "win_share": share,
        "win_share_change": against(names.index(NOTHING))[0] if NOTHING in names else None,
        "score": within(own.score(any_look), least_score),
        "against_best": {"win_share": wins, "thalers": thalers},
    }
