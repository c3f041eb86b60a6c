"""Making a position's moves. The engine judges a move, and this file whose go it is."""

import re
from collections.abc import Callable

from highbohn_sim.compiled import copy, has
from highbohn_sim.errors import InputError
from highbohn_sim.files import fold, match_name
from highbohn_sim.game.engine import harvest as harvests
from highbohn_sim.game.engine import market
from highbohn_sim.game.engine.answers import THIRD_FIELD, Fault, as_stew
from highbohn_sim.game.engine.decisions import place
from highbohn_sim.game.engine.deck import move_in_hand, peek, reorder
from highbohn_sim.game.engine.game import Step
from highbohn_sim.game.engine.scoring import final_harvest, settle
from highbohn_sim.game.engine.table import Ending, Seat, first_in_order, has_ability
from highbohn_sim.game.engine.trading import (
    IN_HAND,
    IN_STORE,
    TURNED_UP,
    finish_deal,
    hand_over,
    start_deal,
)
from highbohn_sim.game.engine.turn import (
    draw,
    end_turn,
    pick_up_front_card,
    pick_up_set_aside,
    start_phase,
    start_trading,
    start_turn,
    stop_trading,
)
from highbohn_sim.game.positions.notation import Pick, obey, require, tidy
from highbohn_sim.game.positions.position import Position, copy_of
from highbohn_sim.game.rules.tables import Ability
from highbohn_sim.words import counted

NAME_IT = "Name the front cards in `hand`, beside `hand_size`"


def plant(position: Position, seat: Seat, words: str, stew: str | None) -> None:
    notation, phase = position.notation, position.table.phase
    require(phase in (1, 3), "beans are planted in phases 1 and 3")
    bean, field = _bean_and_field(position, words)
    if phase == 1:
        _pick_up_from_hand(position, seat, bean)
    else:
        _pick_up_from_aside(position, seat, bean)
    target = notation.place(field)
    obey(place(position.game, seat, as_stew(target) if stew else target))


def _bean_and_field(position: Position, text: str) -> tuple[int | None, str]:
    """Both names may have several words."""
    words, notation = text.split(), position.notation
    last = len(words) - 1
    cut = next((at for at in range(last) if notation.is_place(" ".join(words[at:]))), last)
    return notation.bean(" ".join(words[:cut])) if cut else None, " ".join(words[cut:])


def _pick_up_from_hand(position: Position, seat: Seat, bean: int | None) -> None:
    table, limit = position.table, seat.plant_limit
    require(seat.index == table.active, "in phase 1 only the active player plants")
    require(table.planted < limit, f"this seat plants at most {limit} cards in phase 1")
    require(seat.hand_size, "the hand is empty")
    require(position.named_hand(seat), f"the front card is unknown. {NAME_IT}")
    require(bean in (None, position.hand(seat)[0]), "a hand is planted from its front card")
    pick_up_front_card(position.game, seat)
    position.note_taken(seat, 1)


def _pick_up_from_aside(position: Position, seat: Seat, bean: int | None) -> None:
    if bean is None:
        raise InputError(
            'phase 3 plants only cards that were set aside, as in "1 plant red first".'
        )
    obey(not has(seat.aside_beans, bean) and Fault.NOT_SET_ASIDE)
    first = first_in_order(position.table, position.game.to_plant)
    order = "in phase 3 players plant from the active player clockwise"
    require(first == seat.index, f"{order}, so seat {first + 1} comes first")
    pick_up_set_aside(position.game, seat, bean)


def trade(position: Position, seat: Seat, other: str, give: str | None, take: str | None) -> None:
    table, partner = position.table, position.seat(int(other))
    require(table.phase == 2, "cards are traded only in phase 2")
    require(
        seat.index != partner.index and table.active in (seat.index, partner.index),
        "every deal is between the active player and one other player",
    )
    require(give or take, "a deal moves at least one card")
    if seat.index != table.active:
        seat, partner, give, take = partner, seat, take, give
    start_deal(position.game, partner.index, bool(give), bool(take))
    kinds = []
    for giver, receiver, lot in (seat, partner, give), (partner, seat, take):
        sources: list[int] = []
        picks = position.notation.picks(lot) if lot else []
        kinds.append(sum({1 << pick.bean for pick in picks}))
        for pick in sorted(picks, key=lambda pick: (pick.place is None, pick.pile is None)):
            sources.append(_source(position, giver, pick, sources))
        for source in sorted(sources, reverse=True):  # so that the others keep their places
            hand_over(position.game, giver, receiver, source)
        position.note_taken(giver, sum(source >= IN_HAND for source in sources))
    finish_deal(position.game, partner.index, *kinds)


def _source(position: Position, giver: Seat, pick: Pick, taken: list[int]) -> int:
    table = position.table
    turned_up = table.turned_up_count if giver.index == table.active else 0
    piles = {
        "turned up": (TURNED_UP, list(table.turned_up)[:turned_up]),
        "store": (IN_STORE, list(giver.store)[: giver.stored]),
        "hand": (IN_HAND, position.named_hand(giver)),
    }
    for name, (start, beans) in piles.items():
        for at, bean in enumerate(beans):
            fits = bean == pick.bean and pick.pile in (None, name) and pick.place in (None, at)
            if fits and start + at not in taken:
                return start + at
    in_deal = sum(
        bean == pick.bean and start + at in taken
        for start, beans in piles.values()
        for at, bean in enumerate(beans)
    )
    card = f"{position.notation.names.beans[pick.bean]} card"
    amount = f"only {counted(in_deal, card)}" if in_deal and not pick.pile else f"no {card}"
    lack = f"seat {giver.index + 1} has {amount}"
    if has(giver.aside_beans, pick.bean) and not pick.pile:
        raise InputError(f"{lack} to give: a card received cannot be traded again.")
    require(giver.index not in position.named, f"{lack} among those that are known. {NAME_IT}")
    where = "at that place" if pick.pile else "left in its hand, its store or its turned-up cards"
    raise InputError(f"{lack} {where}, and only those can be traded.")


def bury(position: Position, seat: Seat) -> None:
    _use_bank(position, seat, Ability.PEEK, "burying the top card needs the 2 Bank")
    require(position.table.deck_size, "the deck is empty")
    peek(position.game, seat, bury=True)


def move(position: Position, seat: Seat, source: str, target: str) -> None:
    _use_bank(position, seat, Ability.REORDER, "nobody may sort a hand without the 4 Bank")
    places = int(source) - 1, int(target) - 1
    obey(not all(0 <= at < seat.hand_size for at in places) and Fault.NO_SUCH_CARD)
    require(max(places) < len(position.named_hand(seat)), f"that card is unknown. {NAME_IT}")
    reorder(position.game, seat, *places)


def _use_bank(position: Position, seat: Seat, ability: int, needs: str) -> None:
    table = position.table
    require(has_ability(seat, ability), needs)
    is_time = seat.index == table.active and table.phase == 1 and not table.planted
    require(is_time, "this Bank acts just before its owner's turn, before any planting")
    require(ability not in position.banks_used, "a Bank acts once a turn")
    position.banks_used.add(ability)


def order(position: Position, seat: Seat, beans: str) -> None:
    require(has_ability(seat, Ability.ORDER_DRAW), "ordering the drawn cards needs the 3 Bank")
    places = position.just_drawn.get(seat.index, range(0))
    require(places, 'the 3 Bank acts straight after the "next" on which its owner draws')
    start, wanted = places.start, position.notation.beans(beans)
    drawn = position.hand(seat)[start : places.stop]
    names = ", ".join(position.notation.write_beans(drawn))
    require(
        sorted(wanted) == sorted(drawn), f"the 3 Bank orders only the cards just drawn: {names}"
    )
    for at, bean in enumerate(wanted, start):
        move_in_hand(
            position.game.players[seat.index].hand, position.hand(seat).index(bean, at), at
        )
    del position.just_drawn[seat.index]


IN_ORDER = "each player has one chance, from the active player clockwise"


def harvest(position: Position, seat: Seat, field: str) -> None:
    _use_last_chance(position, seat)
    obey(harvests.harvest(position.game, seat, position.notation.field(field)))


def buy(position: Position, seat: Seat, item: str, naming: str | None, paying: str | None) -> None:
    game, table, notation = position.game, position.table, position.notation
    card = THIRD_FIELD if fold(item) in ("thirdfield", "third") else notation.card(item)
    require(not paying or card == THIRD_FIELD, "a building is paid for in its type's own bean")
    if has(table.closing, card):
        require(seat.index in position.last_chance, f"at the named type {IN_ORDER}, but the namer")
        _use_last_chance(position, seat)
    else:
        end_last_chance(position)
        if table.ending >= Ending.LAST_CALL:
            require(seat.index in position.last_round, f"in the last buying round {IN_ORDER}")
            del position.last_round[: position.last_round.index(seat.index)]
    obey(market.buy(game, seat, card))
    if card == THIRD_FIELD:
        _pay(position, seat, paying)
    require(game.window.namer or not naming, "only a card like the 2 Distillery names a type")
    if game.window.namer:
        require(
            naming, f'this card names a type, as in "buy {notation.names.cards[card]} naming Farm"'
        )
        obey(market.name_type(game, seat, notation.building_type(naming or "")))
        position.last_chance = [other for other in position.clockwise() if other != seat.index]


def _pay(position: Position, seat: Seat, paying: str | None) -> None:
    owed = position.game.window.owed
    commonest_first = [bean for bean, count in enumerate(seat.thalers) for _ in range(count)]
    thalers = position.notation.beans(paying) if paying else commonest_first[:owed]
    require(len(thalers) == owed, f"the third field costs this seat {owed}, not {len(thalers)}")
    for bean in thalers:
        obey(market.pay(position.game, seat, bean))


def _use_last_chance(position: Position, seat: Seat) -> None:
    if seat.index in position.last_chance:
        del position.last_chance[: position.last_chance.index(seat.index)]
    else:
        end_last_chance(position)


def end_last_chance(position: Position) -> None:
    """A named type leaves the game as soon as play moves on."""
    if position.table.closing:
        market.close_types(position.game)
    position.last_chance = []


def next_phase(position: Position) -> None:
    game, table = position.game, position.table
    if table.ending == Ending.LAST_ROUND:
        end(position)
    elif table.ending == Ending.LAST_CALL:
        last_round(position)
    elif table.phase == 0:
        _begin_turn(position)
    elif table.phase == 1:
        has_hand = table.seats[table.active].hand_size
        require(table.planted or not has_hand, "the active player must plant the front card first")
        start_trading(game)
    elif table.phase == 2:
        stop_trading(game)
    else:
        _finish_turn(position)


def _finish_turn(position: Position) -> None:
    game, table = position.game, position.table
    if game.to_plant:
        number = first_in_order(table, game.to_plant) + 1
        require(False, f"seat {number} must first plant the cards that it kept or received")
    if not table.ending:
        start_phase(game, 4, Step.DRAW)
        for index in position.to_draw():
            position.note_draw(index, draw(game, table.seats[index]))
    position.drawer, position.has_drawn = None, False
    end_turn(game)
    if table.ending:
        end(position)
    else:
        _begin_turn(position)


def _begin_turn(position: Position) -> None:
    start_turn(position.game)
    start_phase(position.game, 1, Step.PLANT_FROM_HAND)
    position.banks_used.clear()


def last_round(position: Position) -> None:
    require(position.table.ending != Ending.LAST_ROUND, "there is only one final harvest")
    final_harvest(position.game)
    position.table.ending, position.last_round = Ending.LAST_ROUND, position.clockwise()


def end(position: Position) -> None:
    final_harvest(position.game)
    settle(position.game)


OF_THE_TABLE = {"next": next_phase, "final harvest": last_round, "end": end}
# By verb: what it does, the pattern of the words after it, and an example.
OF_A_SEAT: dict[str, tuple[Callable[..., None], str, str]] = {
    "plant": (plant, r"(.+?)( as (?:a )?stew)?", "1 plant first"),
    "harvest": (harvest, r"(.+)", "1 harvest first"),
    "buy": (buy, r"(.+?)(?: naming (.+)| paying (.+))?", "1 buy 3 Jail"),
    "trade": (
        trade,
        r"([0-9]{1,9})(?: give (?!take )(.+?))?(?:,? take (.+))?",
        "1 trade 2 give blue, red take soy",
    ),
    "bury": (bury, r"", "1 bury"),
    "move": (move, r"([0-9]{1,9}) to ([0-9]{1,9})", "1 move 3 to 1"),
    "order": (order, r"(.+)", "1 order soy, red, blue"),
}


def make_move(position: Position, move: str) -> None:
    """Raises InputError with the rule, and then leaves the cards where they were."""
    before, named = copy_of(position.game), position.named.copy()
    try:
        _make(position, tidy(move))
    except InputError:
        copy(position.game, before)
        position.named = named
        raise
    for index, count in position.named.items():  # effects may have taken some of those cards
        robbed = position.game.results[index].robbed - before.results[index].robbed
        position.named[index] = min(max(count - robbed, 0), position.table.seats[index].hand_size)


def _make(position: Position, move: str) -> None:
    require(position.table.ending != Ending.OVER, "the game is over")
    by_seat = re.fullmatch(r"([0-9]{1,9}) (\S+) ?(.*)", move)
    if not by_seat:
        verb = move.partition(" ")[0].lower()
        require(verb not in OF_A_SEAT, f'start the move with the seat, as in "1 {verb} ..."')
        action = OF_THE_TABLE[match_name(move, OF_THE_TABLE, "move")]
        end_last_chance(position)
        position.just_drawn.clear()
        action(position)
        return
    seat, verb = position.seat(int(by_seat[1])), match_name(by_seat[2], OF_A_SEAT, "move")
    act, pattern, example = OF_A_SEAT[verb]
    words = re.fullmatch(pattern, by_seat[3], re.IGNORECASE)
    if not words:
        raise InputError(f'write this move as in "{example}".')
    if verb not in ("harvest", "buy"):
        require(position.table.ending != Ending.LAST_ROUND, "only buying follows the final harvest")
        require(position.table.ending != Ending.LAST_CALL, "the last turn is over")
        end_last_chance(position)
    act(position, seat, *words.groups())
    if verb != "order":
        position.just_drawn.clear()
