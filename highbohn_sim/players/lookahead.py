"""Plays its options out on random deals of the unseen cards, and otherwise plays like `balanced`.

It leaves the choice of `balanced` only for one that is clearly better.
"""

from highbohn_sim import strategy
from highbohn_sim.compiled import Record, rarely, scratch
from highbohn_sim.compiled.cache import native
from highbohn_sim.game.engine.chance import random_bits
from highbohn_sim.game.engine.game import WIN, Game
from highbohn_sim.game.engine.legal import choices
from highbohn_sim.game.engine.play import play
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.players.loading.hook_sets import Context, build_hook_set
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.simulation.outcomes import Outcome
from highbohn_sim.simulation.rollouts import RolloutPolicy, imagine, play_imagined
from highbohn_sim.strategy import (
    WAIT,
    Ending,
    Player,
    Row,
    Rules,
    Table,
    as_parent,
    as_parent_without,
    bit,
    bits,
    field_pays,
    has,
    my_seat,
    on_offer,
    param,
    price,
    row,
)

EXTENDS = "balanced"
KIND = "lookahead"

MAX_OPTIONS = 16
FIRST_LOOK, LOOK_EVERY = 24, 12  # playouts
SURE = 3.5  # standard errors


class Params(strategy.Params):
    playouts: int = param(400, 0, 100_000, "the most playouts for one option", tuned=False)
    clearly: float = param(1.3, 0, 5, "standard errors by which an option must lead", tuned=False)
    win_worth: float = param(6.0, 0, 100, "thalers of margin that a win is worth", tuned=False)
    policy: RolloutPolicy


class Option(Record):
    answer: int
    refused: int  # the items that it then goes without for good
    total: float  # of its leads over the first option, which is the choice of `balanced`
    squares: float


class Memory(strategy.Memory):
    # A question is not thought through twice in one round unless something has changed.
    pondered: Row[int] = row(2, dtype=int)
    refused: int
    spared: int  # the field that `balanced` would have harvested, as a set
    count: int
    chosen: int
    playouts: int
    options: Row[Option] = row(MAX_OPTIONS)


def prepare(rules: Rules, params: Params, context: Context) -> None:
    parent = load_strategy(EXTENDS)
    parent = parent.with_params({name: context.recipe.params[name] for name in parent.params})
    params.policy.hook_set = build_hook_set(parent, context.rule_set, rules)
    params.policy.play = native(play).address


def buy(table: Table, me: Player, params: Params, memory: Memory) -> int:
    items = choices(table)
    if not _is_new(table, memory, Decision.BUY, items):
        return as_parent_without(table, me, memory.refused)
    own = as_parent(table, me)
    _start(memory, own)
    for item in bits(items):
        _add(memory, item, 0)
    if own >= 0:
        _add(memory, WAIT, bit(own))
    option = _best_option(table, me, params, memory)
    memory.refused = option.refused
    return as_parent_without(table, me, option.refused) if option.refused else option.answer


def harvest(table: Table, me: Player, params: Params, memory: Memory) -> int:
    """Only a harvest that would pay for a card is worth making before it is forced."""
    seat, own, fields, cards = my_seat(table, me), as_parent(table, me), 0, 0
    for field in bits(choices(table) & ~seat.stews):
        bean = seat.fields[field].bean
        for card in bits(on_offer(table, seat) & ~seat.affordable & table.rules.beans[bean].buys):
            if price(table, card) <= seat.thalers[bean] + field_pays(table, seat, field):
                fields, cards = fields | bit(field), cards | bit(card)
    if table.ending >= Ending.LAST_CALL or not cards:
        return own
    if not _is_new(table, memory, Decision.HARVEST, cards):
        return WAIT if own >= 0 and has(memory.spared, own) else own
    _start(memory, own)
    _add(memory, WAIT, 0)
    for field in bits(fields):
        _add(memory, field, 0)
    answer = _best_option(table, me, params, memory).answer
    memory.spared = bit(own) if own >= 0 and answer != own else 0
    return answer


def make_room(table: Table, me: Player, params: Params, memory: Memory) -> int:
    _start(memory, as_parent(table, me))
    for field in bits(choices(table)):
        _add(memory, field, 0)
    return _best_option(table, me, params, memory).answer


def plant_more(table: Table, me: Player, params: Params, memory: Memory) -> int:
    _start(memory, as_parent(table, me))
    _add(memory, 1 - memory.options[0].answer, 0)
    return _best_option(table, me, params, memory).answer


def _is_new(table: Table, memory: Memory, decision: int, items: int) -> bool:
    own_turns = (table.turn - 1 - table.decider + table.players) // table.players
    question = items ^ (own_turns * 8 + table.ending) * 0x9E3779B97F4A7 ^ table.closing >> 1
    is_new = question != memory.pondered[decision]
    memory.pondered[decision] = question
    return is_new


def _start(memory: Memory, answer: int) -> None:
    memory.count = 0
    _add(memory, answer, 0)


def _add(memory: Memory, answer: int, refused: int) -> None:
    if not memory.count or (answer != memory.options[0].answer and memory.count < MAX_OPTIONS):
        option = memory.options[memory.count]
        option.answer, option.refused, option.total, option.squares = answer, refused, 0.0, 0.0
        memory.count += 1


@rarely
def _best_option(table: Table, me: Player, params: Params, memory: Memory) -> Option:
    """All options get the same deals. One drops out once it could no longer win in the budget."""
    rivals, played = bit(memory.count) - 2, 0
    while rivals and played < params.playouts and not me.signal.stop:
        key = random_bits(me.chance)
        own = _worth(table, me, params, memory.options[0], key)
        for index in bits(rivals):
            option = memory.options[index]
            lead = _worth(table, me, params, option, key) - own
            option.total += lead
            option.squares += lead * lead
        played += 1
        if played >= FIRST_LOOK and played % LOOK_EVERY == 0:
            for index in bits(rivals):
                lead = _lead(memory.options[index], played)
                if lead <= -1 + 2 * played / params.playouts or not memory.options[index].squares:
                    rivals &= ~bit(index)
                elif lead > SURE and rivals == bit(index):
                    return _chosen(memory, index, played)
    best = 0
    for index in bits(rivals):
        option = memory.options[index]
        if _lead(option, played) > params.clearly and option.total > memory.options[best].total:
            best = index
    return _chosen(memory, best, played)


def _chosen(memory: Memory, index: int, played: int) -> Option:
    memory.chosen, memory.playouts = index, played
    return memory.options[index]


def _lead(option: Option, played: int) -> float:
    """In standard errors."""
    if played < 2:
        return 0.0
    spread = max(option.squares - option.total * option.total / played, 0.0) + 1
    return float(option.total / (spread * played / (played - 1)) ** 0.5)


@rarely
def _worth(table: Table, me: Player, params: Params, option: Option, key: int) -> float:
    game, outcome = scratch(Game), scratch(Outcome)
    imagine(game, table, me, params.policy, key)
    game.table.seats[me.seat].barred |= option.refused
    play_imagined(game, params.policy, option.answer, outcome)
    return outcome.margin / (table.players - 1) + params.win_worth * outcome.win / WIN
