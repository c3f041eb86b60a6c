"""The course of a game: `advance` runs up to the next decision."""

from highbohn_sim.compiled import bit, count_bits, has, inline, lowest_bit, rarely
from highbohn_sim.game.engine.alarms import is_asleep
from highbohn_sim.game.engine.broker import carry_out, find_deal
from highbohn_sim.game.engine.deck import (
    draw_card,
    exhaust,
    refill,
    reveal,
    take_from_hand,
    take_top_card,
)
from highbohn_sim.game.engine.events import EventKind, count_use, record
from highbohn_sim.game.engine.fields import (
    add_bean,
    can_store,
    fields_for,
    obvious_field,
    take_set_aside,
)
from highbohn_sim.game.engine.game import Game, Pause, Step
from highbohn_sim.game.engine.harvest import harvestable
from highbohn_sim.game.engine.market import buyable_items, close_types
from highbohn_sim.game.engine.scoring import final_harvest, note_halfway, settle
from highbohn_sim.game.engine.table import (
    Decision,
    Ending,
    Seat,
    Table,
    all_seats,
    first_in_order,
    has_ability,
    next_seat,
    progress,
)
from highbohn_sim.game.engine.trading import keep_turned_up
from highbohn_sim.game.engine.triggers import announce, announce_in_passing, reset_turn_counts
from highbohn_sim.game.engine.windows import is_open, open_window, wake
from highbohn_sim.game.rules.tables import NONE, Ability, When


def turn_up(game: Game) -> None:
    table = game.table
    seat = table.seats[table.active]
    while table.turned_up_count < seat.turn_up and table.deck_size:
        bean = take_top_card(game)
        reveal(table, bean)
        table.turned_up[table.turned_up_count] = bean
        table.turned_up_count += 1
        record(game, EventKind.TURN_UP, table.active, bean)
        _see_to_the_deck(game)
    if table.turned_up_count > table.rules.turn_up:
        count_use(game, seat, seat.card_with[Ability.EXTRA_TURN_UP])


def draw(game: Game, seat: Seat) -> int:
    """Return how many new cards the hand now has at its back, which counts those of effects too."""
    table, game.held_before, drawn = game.table, seat.hand_size, 0
    while drawn < seat.draw and table.deck_size:
        draw_card(game, seat, NONE)
        drawn += 1
        _see_to_the_deck(game)
    if drawn > table.rules.draw:
        count_use(game, seat, seat.card_with[Ability.EXTRA_DRAW])
    return seat.hand_size - game.held_before


def _see_to_the_deck(game: Game) -> None:
    if not game.table.deck_size and exhaust(game):
        announce(game, When.RESHUFFLE, game.table.active)


@inline
def advance(game: Game) -> bool:
    """Play on until somebody must decide. False if the game ends or pauses between turns."""
    while True:
        if is_open(game) and _ask_in_window(game):
            return True
        step = game.step
        if has(game.stop_at, step):
            game.stop_at = 0
            return False
        if step == Step.TRADE:
            asked = _trade(game)
        elif step == Step.PLACE_BEAN:
            asked = _place_bean(game)
        elif step == Step.PLANT_SET_ASIDE:
            asked = _plant_set_aside(game)
        elif step == Step.PLANT_FROM_HAND:
            asked = _plant_from_hand(game)
        elif step == Step.START_TURN:
            asked = start_turn(game)
            if game.pause_at_turns:
                return False
        elif step == Step.PEEK or step == Step.REORDER:
            asked = _before_turn(game)
        elif step == Step.DRAW:
            asked = draw_cards(game)
        elif step == Step.ORDER_DRAW:
            asked = _order_draw(game)
        elif step == Step.OVER:
            return False
        else:
            asked = _end_game(game)
        if asked:
            return True


@inline
def _ask(table: Table, decision: int, seat: int) -> bool:
    table.decision, table.decider = decision, seat
    return True


def _ask_in_window(game: Game) -> bool:
    table, window = game.table, game.window
    if window.payer:
        return _ask(table, Decision.PAY, lowest_bit(window.payer))
    if window.namer:
        return _ask(table, Decision.NAME_TYPE, lowest_bit(window.namer))
    while window.to_harvest | window.to_buy | table.closing:
        if not window.to_harvest | window.to_buy:
            close_types(game)
            continue
        index = first_in_order(table, window.to_harvest | window.to_buy)
        seat = table.seats[index]
        if has(window.to_harvest, index):
            if harvestable(seat) and _is_asked(game, index, Decision.HARVEST):
                return _ask(table, Decision.HARVEST, index)
            window.to_harvest &= ~bit(index)
            window.harvest_waits |= bit(index)
        if has(window.to_buy, index):
            if buyable_items(table, seat) and _is_asked(game, index, Decision.BUY):
                return _ask(table, Decision.BUY, index)
            window.to_buy &= ~bit(index)
            window.buy_waits |= bit(index)
    return False


@inline
def _is_asked(game: Game, seat: int, decision: int) -> bool:
    is_watched = game.pause == Pause.EACH_DECISION
    return is_watched or not is_asleep(game.table, game.players[seat], decision)


def start_phase(game: Game, phase: int, step: int) -> None:
    game.table.phase, game.step = phase, step
    record(game, EventKind.PHASE, game.table.active, phase)


def start_turn(game: Game) -> bool:
    table = game.table
    table.turn += 1
    table.phase = table.planted = 0
    reset_turn_counts(table)
    if not game.past_halfway and progress(table) >= 0.5:
        note_halfway(game)
    record(game, EventKind.TURN, table.active)
    if table.last_turn and not table.deck_size and refill(game):
        announce(game, When.RESHUFFLE, table.active)
    announce(game, When.TURN_START, table.active)
    wake(game, bit(table.active))
    open_window(game)
    game.step = Step.PEEK
    return False


def _before_turn(game: Game) -> bool:
    table = game.table
    seat = table.seats[table.active]
    if game.step == Step.PEEK and has_ability(seat, Ability.PEEK) and table.deck_size:
        game.step = Step.REORDER
        game.players[seat.index].top_card = game.deck[table.deck_size - 1]
        return _ask(table, Decision.BURY, seat.index)
    if has_ability(seat, Ability.REORDER) and seat.hand_size > 1:
        return _ask(table, Decision.REORDER, seat.index)
    start_phase(game, 1, Step.PLANT_FROM_HAND)
    return _plant_from_hand(game)


def _plant_from_hand(game: Game) -> bool:
    table = game.table
    seat = table.seats[table.active]
    if not seat.hand_size or table.planted >= seat.plant_limit:
        start_trading(game)
    elif table.planted:
        return _ask(table, Decision.PLANT_MORE, seat.index)
    else:
        pick_up_front_card(game, seat)
    return False


def pick_up_front_card(game: Game, seat: Seat) -> None:
    game.table.planted += 1
    if game.table.planted > game.table.rules.plant_limit:
        count_use(game, seat, seat.card_with[Ability.PLANT_LIMIT])
    _pick_up(game, seat, take_from_hand(game, seat, 0), True, Step.PLANT_FROM_HAND)


def pick_up_set_aside(game: Game, seat: Seat, bean: int) -> None:
    from_a_store = take_set_aside(seat, bean)
    game.to_plant &= ~(0 if seat.aside_beans else bit(seat.index))
    _pick_up(game, seat, bean, not from_a_store, Step.PLANT_SET_ASIDE)


@inline
def _pick_up(game: Game, seat: Seat, bean: int, may_store: bool, then: int) -> None:
    table = game.table
    table.bean, table.planter, table.may_store = bean, seat.index, may_store
    game.step, game.planting_step, game.room_sought = Step.PLACE_BEAN, then, False


def _place_bean(game: Game) -> bool:
    table = game.table
    seat = table.seats[table.planter]
    fields = fields_for(table, seat, table.bean)
    if fields:
        field = obvious_field(seat, table.bean, fields)
        if field == NONE or not has(game.takes_obvious, seat.index):
            return _ask(table, Decision.PLACE, seat.index)
        add_bean(game, seat, table.bean, field)
        finish_planting(game, seat, True)
        return False
    if not game.room_sought:  # a purchase may make room
        game.room_sought = True
        game.window.buy_waits &= ~bit(seat.index)
        open_window(game)
        return False
    return _ask(table, Decision.PLACE if can_store(table, seat) else Decision.MAKE_ROOM, seat.index)


@inline
def finish_planting(game: Game, seat: Seat, is_on_a_field: bool) -> None:
    bean = game.table.bean
    game.table.bean, game.step = NONE, game.planting_step
    if is_on_a_field:
        announce_in_passing(game, When.PLANT, seat.index, bit(bean))


def start_trading(game: Game) -> None:
    start_phase(game, 2, Step.TRADE)
    turn_up(game)
    open_talks(game)


def open_talks(game: Game) -> None:
    talks = game.talks
    talks.deals = talks.veto_count = 0
    talks.partners = all_seats(game.table) & ~bit(game.table.active)
    talks.to_quote = all_seats(game.table) if game.table.rules.max_deals else 0
    open_window(game)


def _trade(game: Game) -> bool:
    table, talks = game.table, game.talks
    if not talks.to_quote | talks.to_accept | talks.agreed:
        if talks.deals == table.rules.max_deals or not find_deal(game):
            stop_trading(game)
            return False
        propose(game)
    if talks.to_accept:
        return _ask_to_accept(game)
    if talks.agreed:
        carry_out(game)
        talks.agreed = False
        talks.deals += 1
        talks.to_quote |= bit(table.active) | bit(talks.deal.partner)
    return _ask(table, Decision.QUOTE, lowest_bit(talks.to_quote))


@inline
def propose(game: Game) -> None:
    """Put the deal in `talks.deal` to both its sides."""
    talks = game.talks
    talks.agreed = True
    talks.to_accept = (bit(game.table.active) | bit(talks.deal.partner)) & ~game.never_veto


@rarely
def _ask_to_accept(game: Game) -> bool:
    table, deal = game.table, game.talks.deal
    index = first_in_order(table, game.talks.to_accept)
    offer, is_active = game.players[index].offer, index == table.active
    offer.partner = deal.partner if is_active else table.active
    for place in range(2):
        offer.gives[place] = deal.gives[place] if is_active else deal.takes[place]
        offer.gets[place] = deal.takes[place] if is_active else deal.gives[place]
    return _ask(table, Decision.ACCEPT, index)


def stop_trading(game: Game) -> None:
    keep_turned_up(game)
    start_phase(game, 3, Step.PLANT_SET_ASIDE)


def _plant_set_aside(game: Game) -> bool:
    table = game.table
    while game.to_plant:
        seat = table.seats[first_in_order(table, game.to_plant)]
        if count_bits(seat.aside_beans) > 1:
            return _ask(table, Decision.NEXT_BEAN, seat.index)
        pick_up_set_aside(game, seat, lowest_bit(seat.aside_beans))
        asked = _place_bean(game)
        if table.bean != NONE:
            return asked
    game.step, game.drawer = Step.DRAW, table.active
    if table.ending:
        end_turn(game)
    return False


def draw_cards(game: Game) -> bool:
    table = game.table
    seat = table.seats[game.drawer]
    if seat.index == table.active:
        start_phase(game, 4, Step.DRAW)
    drawn = draw(game, seat)
    if has_ability(seat, Ability.ORDER_DRAW) and not table.ending:
        game.players[seat.index].drawn, game.last_draw, game.draw_changed = drawn, drawn, False
        game.step = Step.ORDER_DRAW
    else:
        _next_drawer(game)
    return False


@rarely
def _order_draw(game: Game) -> bool:
    seat, player = game.table.seats[game.drawer], game.players[game.drawer]
    if player.drawn > 1:
        return _ask(game.table, Decision.ORDER_DRAW, seat.index)
    player.drawn = 0
    if game.draw_changed:
        record(game, EventKind.ORDER_DRAW, seat.index)
        for place in range(seat.hand_size - game.last_draw, seat.hand_size):
            record(game, EventKind.ORDERED_CARD, seat.index, player.hand.cards[place])
        count_use(game, seat, seat.card_with[Ability.ORDER_DRAW])
    _next_drawer(game)
    return False


def _next_drawer(game: Game) -> None:
    table = game.table
    game.step, game.drawer = Step.DRAW, next_seat(table, game.drawer)
    if not table.rules.everyone_draws or game.drawer == table.active:
        end_turn(game)


def end_turn(game: Game) -> None:
    announce_in_passing(game, When.TURN_END, game.table.active, 0)
    if game.table.turn == game.table.last_turn:
        game.table.ending = Ending.LAST_TURN
    if game.table.ending:
        game.step = Step.LAST_CALL
        reset_turn_counts(game.table)
    else:
        game.table.active = next_seat(game.table, game.table.active)
        game.step = Step.START_TURN


@rarely
def _end_game(game: Game) -> bool:
    table = game.table
    if game.step == Step.SCORE:
        settle(game)
        game.step = Step.OVER
        return False
    if game.step == Step.LAST_CALL:
        if not game.past_halfway:
            note_halfway(game)
        table.ending, game.step = Ending.LAST_CALL, Step.FINAL_HARVEST
    else:
        final_harvest(game)
        table.ending, game.step = Ending.LAST_ROUND, Step.SCORE
    record(game, EventKind.ENDING, 0, table.ending)
    wake(game, all_seats(table))
    open_window(game)
    return False
