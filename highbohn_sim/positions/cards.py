"""The moves that shift bean cards: planting, trading and the Banks."""

from highbohn_sim.compiled import has
from highbohn_sim.engine.answers import Fault, as_stew
from highbohn_sim.engine.decisions import place
from highbohn_sim.engine.deck import move_in_hand, peek, reorder
from highbohn_sim.engine.table import Seat, first_in_order, has_ability
from highbohn_sim.engine.trading import (
    IN_HAND,
    IN_STORE,
    TURNED_UP,
    finish_deal,
    hand_over,
    start_deal,
)
from highbohn_sim.engine.turn import pick_up_front_card, pick_up_set_aside
from highbohn_sim.errors import InputError
from highbohn_sim.positions.notation import Pick, obey, require
from highbohn_sim.positions.position import Position
from highbohn_sim.positions.text import plural
from highbohn_sim.rules.tables import Ability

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
    amount = f"only {plural(in_deal, card)}" if in_deal and not pick.pile else f"no {card}"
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
