"""Setting up a game."""

from highbohn_sim.compiled import bit, has, wipe
from highbohn_sim.compiled.calls import viewed_as
from highbohn_sim.game.engine.building import add_field
from highbohn_sim.game.engine.chance import derive
from highbohn_sim.game.engine.deck import add_to_hand, reshuffle, take_top_card
from highbohn_sim.game.engine.events import EventKind, record
from highbohn_sim.game.engine.game import Game, Pause, WithoutPlayers
from highbohn_sim.game.engine.market import add_third_field
from highbohn_sim.game.engine.player import HookSet
from highbohn_sim.game.engine.table import Decision, Seat
from highbohn_sim.game.rules.tables import FIRST, NONE, SECOND, Rules

# Labels of the random streams that a game's key gives.
SHUFFLES, BROKER, THEFTS, SEATS = 1, 2, 7, 16


def set_table(game: Game, rules: Rules) -> None:
    """An empty table, with every bean card in the discard pile."""
    wipe(viewed_as(WithoutPlayers, game))
    table = game.table
    table.rules, table.players = rules, rules.players
    table.bean, table.for_sale = NONE, rules.all_cards
    for bean in range(rules.kinds):
        table.discard[bean] = rules.beans[bean].count
    for index in range(rules.players):
        wipe(game.players[index])
        table.seats[index].index = game.players[index].seat = index
        _set_seat(table.seats[index], rules)


def _set_seat(seat: Seat, rules: Rules) -> None:
    add_field(seat, FIRST, NONE)
    add_field(seat, SECOND, NONE)
    if rules.third_field_from_start:
        add_third_field(seat)
    seat.third_field_price, seat.plant_limit = rules.third_field_price, rules.plant_limit
    seat.draw, seat.turn_up, seat.handicap = rules.draw, rules.turn_up, rules.handicaps[seat.index]
    seat.guest = seat.bonus_harvest = NONE
    for bean in range(rules.kinds):
        seat.meter[bean] = bean
        seat.affordable |= rules.beans[bean].affords[0]


def sit_down(game: Game, seat: int, hook_set: HookSet) -> None:
    game.players[seat].hook_set = hook_set
    wipe(game.players[seat].alarms)
    game.never_harvest &= ~bit(seat)
    game.never_veto &= ~bit(seat)
    game.takes_obvious = game.takes_obvious & ~bit(seat) | hook_set.takes_obvious << seat
    game.never_harvest |= bit(seat) if has(hook_set.passive, Decision.HARVEST) else 0
    game.never_veto |= bit(seat) if has(hook_set.passive, Decision.ACCEPT) else 0


def ask_everything(game: Game, seats: int) -> None:
    """Pause at each decision, and ask these seats even what their strategies leave to defaults."""
    game.pause = Pause.EACH_DECISION
    game.never_harvest &= ~seats
    game.never_veto &= ~seats
    game.takes_obvious &= ~seats


def seed_streams(game: Game, key: int) -> None:
    game.shuffle_key = derive(key, SHUFFLES)
    game.thefts.state = derive(key, THEFTS)
    game.talks.chance.state = derive(key, BROKER)
    for seat in range(game.table.players):
        game.players[seat].chance.state = derive(key, SEATS + seat)


def deal_hands(game: Game) -> None:
    table = game.table
    reshuffle(game)
    for index in range(table.players):
        for _ in range(table.rules.hands[index]):
            bean = take_top_card(game)
            add_to_hand(game, table.seats[index], bean)
            record(game, EventKind.DEAL, index, bean)
    table.full_deck = table.deck_size
