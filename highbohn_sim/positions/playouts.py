"""Playing a position out after each purchase that one seat could make, on the same random deals."""

from highbohn_sim.compiled import Record, Row, bit, bits, call, copy, row, scratch
from highbohn_sim.compiled.cache import native
from highbohn_sim.engine.answers import THIRD_FIELD, WAIT
from highbohn_sim.engine.chance import derive
from highbohn_sim.engine.copies import PlayoutSetup, imagine, play_out
from highbohn_sim.engine.game import Game, Pause, Step
from highbohn_sim.engine.legal import choices
from highbohn_sim.engine.play import play
from highbohn_sim.engine.player import Signal
from highbohn_sim.engine.table import Decision, Ending, Seat
from highbohn_sim.engine.windows import wake
from highbohn_sim.errors import StrategyError
from highbohn_sim.files.shell import shell_command
from highbohn_sim.loading.hook_sets import build_hook_set
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.positions.position import Position
from highbohn_sim.rules.tables import cards_of_type, type_of
from highbohn_sim.runner.batches.outcomes import add_points
from highbohn_sim.runner.sums import Sample, Sum, add

NOTHING = THIRD_FIELD + 1
BATCH = 20  # playouts, between which Ctrl-C gets through


class Outlook(Record):
    win: Sum
    score: Sum
    win_change: Sum  # from buying nothing, on the same deal


class Study(Record):
    playout_setup: PlayoutSetup
    seed: int
    items: int
    start: int
    stop: int
    sample: Sample
    outlooks: Row[Outlook] = row(NOTHING + 1)


def weigh_purchases(
    position: Position, seat: Seat, recipe: Recipe, playouts: int, seed: int
) -> dict[int, Outlook]:
    """By item, NOTHING included. The strategy plays on in every seat."""
    table, study, game = position.table, Study(), Game()
    copy(game, position.game)
    game.table.decision, game.table.decider = Decision.BUY, seat.index
    game.players[seat.index].signal = Signal()
    study.seed = seed
    study.items = choices(game.table)
    rule_set = position.notation.rule_set
    study.playout_setup.hook_set = build_hook_set(recipe, rule_set, table.rules)
    study.playout_setup.play = native(play).address
    play_batch = native(_play_batch).run
    for start in range(0, playouts, BATCH):
        study.start, study.stop = start, min(start + BATCH, playouts)
        try:
            play_batch(study, game)
        except Exception as error:
            raise StrategyError(
                f"{recipe.origin}: it raised an error or answered illegally in a playout. "
                f"To find the cause: {shell_command('strategies', 'check', recipe.argument)}"
            ) from error
    return {item: study.outlooks[item] for item in (NOTHING, *bits(study.items))}


def _play_batch(study: Study, real: Game) -> None:
    game, me = scratch(Game), real.players[real.table.decider]
    for number in range(study.start, study.stop):
        study.sample.deal = study.sample.game = number + 1
        key, without = derive(derive(study.seed, 0), number), 0
        for option in bits(study.items << 1 | 1):  # nothing comes first
            imagine(game, real.table, me, study.playout_setup, key)
            if option:
                play_out(game, study.playout_setup, option - 1)
            else:
                _go_without(game, study.playout_setup, game.table.seats[me.seat], study.items)
                without = game.results[me.seat].win
            outlook, result = (
                study.outlooks[option - 1 if option else NOTHING],
                game.results[me.seat],
            )
            add(outlook.win, study.sample, result.win)
            add_points(outlook.score, study.sample, game, result.halves)
            add(outlook.win_change, study.sample, result.win - without)


def _go_without(game: Game, playout_setup: PlayoutSetup, seat: Seat, items: int) -> None:
    """The items wait for the seat's next turn, or the strategy would buy one a moment later."""
    table, turn, was_last_round = (
        game.table,
        game.table.turn,
        game.table.ending == Ending.LAST_ROUND,
    )
    seat.barred |= items
    game.pause, game.pause_at_turns = Pause.EACH_DECISION, True
    play_out(game, playout_setup, WAIT)
    while game.step != Step.OVER:
        is_next_turn = table.turn != turn and table.active == seat.index
        if is_next_turn or (table.ending >= Ending.LAST_CALL and not was_last_round):
            break
        call(playout_setup.play, game)
    for item in bits(items):
        if item == THIRD_FIELD or not seat.buildings & cards_of_type(type_of(item)):
            seat.barred &= ~bit(item)
    wake(game, bit(seat.index))
    game.pause, game.pause_at_turns = Pause.NEVER, False
    call(playout_setup.play, game)
