"""What one seat could do: at a game's pending decision, or in a position."""

import contextlib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from highbohn_sim.compiled import bit, bits, has, lowest_bit
from highbohn_sim.errors import InputError
from highbohn_sim.files import quoted
from highbohn_sim.game.engine.answers import WAIT
from highbohn_sim.game.engine.broker import veto
from highbohn_sim.game.engine.fields import plain_fields, stew_fields
from highbohn_sim.game.engine.game import Game, Step
from highbohn_sim.game.engine.harvest import harvestable
from highbohn_sim.game.engine.legal import choices, legal_answers
from highbohn_sim.game.engine.player import Offer
from highbohn_sim.game.engine.table import (
    Decision,
    Ending,
    Seat,
    first_in_order,
    has_ability,
)
from highbohn_sim.game.events.questions import answer_in_words, lot_in_words, move_in_words
from highbohn_sim.game.positions.moves import OF_A_SEAT, make_move
from highbohn_sim.game.positions.notation import Notation, Pick, at, require, tidy
from highbohn_sim.game.positions.position import (
    BANKS,
    Guesses,
    Position,
    copy_of,
    game_of,
    position_of,
)
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.tables import NONE, Ability
from highbohn_sim.simulation.rollouts import Move, Rig, Rollouts, answering

NOTHING = "nothing"
SUGGESTED, SAMPLES = 3, 60  # trades, and the deals of the unseen cards in which they are sought
_TOPICS = {
    Decision.HARVEST: "harvesting", Decision.MAKE_ROOM: "harvesting", Decision.BUY: "buying",
    Decision.PAY: "buying", Decision.NAME_TYPE: "buying", Decision.ACCEPT: "trading",
    Decision.BURY: "the Banks", Decision.REORDER: "the Banks", Decision.ORDER_DRAW: "the Banks",
}  # fmt: skip


@dataclass(frozen=True)
class Alternatives:
    """The options that are open to a seat."""

    about: str
    seat: int
    game: Game  # ready to play on
    moves: dict[str, Move]  # by what the seat does, in the words of a position's moves
    rig: Rig | None = None


@dataclass(frozen=True)
class Proposal:
    """A trade, as the advised seat sees it."""

    words: str  # of its move
    partner: int
    gives: list[Pick]
    takes: list[Pick]


def pending(game: Game, notation: Notation, rollouts: Rollouts) -> Alternatives:
    """The answers to the question that is being asked. For a quote, those are some trades."""
    table, names, seat = game.table, notation.names, game.table.decider
    if table.decision == Decision.QUOTE:
        position = position_of(game, notation)
        return _suggested_trades(position, position.table.seats[seat], rollouts)
    moves: dict[str, Move] = {}
    for code in legal_answers(table, game.players[seat]):
        is_pass = code < 0 and table.decision in (Decision.HARVEST, Decision.BUY)
        words = NOTHING if is_pass else move_in_words(game, names, code)
        moves.setdefault(words, answering(int(code), holds=True))
    return Alternatives(
        _TOPICS.get(Decision(table.decision), "planting"), seat, copy_of(game), moves
    )


def due_in(
    position: Position,
    rollouts: Rollouts,
    seat_number: int | None = None,
    about: str | None = None,
    trades: Sequence[str] = (),
) -> list[Alternatives]:
    """The decision that is asked `about`, or else each that the seat has a choice in."""
    is_planting = about == "planting" or (
        not about and position.table.phase == 3 and position.game.to_plant
    )
    seat = _advised(position, seat_number, bool(is_planting))
    ways: dict[str, Callable[[], Alternatives]] = {
        "buying": partial(_in_a_window, position, seat, Decision.BUY),
        "harvesting": partial(_in_a_window, position, seat, Decision.HARVEST),
        "planting": partial(_plantings, position, seat),
        "trading": partial(_suggested_trades, position, seat, rollouts),
        "banks": partial(_banks, position, seat, rollouts),
    }
    if trades or about:
        return [_trades(position, seat, trades) if trades else ways[about or ""]()]
    due = []
    for way in ways.values():
        with contextlib.suppress(InputError):  # it is not due
            due.append(way())
    return [each for each in due if len(each.moves) > 1] or [ways["buying"]()]


def _banks(position: Position, seat: Seat, rollouts: Rollouts) -> Alternatives:
    """The 2 Bank's choice needs the top card, which a file may leave to chance."""
    game, is_active = game_of(position), seat.index == position.table.active
    is_before = is_active and game.step in (Step.PEEK, Step.REORDER)
    knows_top = is_before and game.step == Step.PEEK and position.written and position.written.deck
    if game.step == Step.ORDER_DRAW and game.drawer == seat.index:
        decision = Decision.ORDER_DRAW
    elif knows_top and has_ability(seat, Ability.PEEK):
        decision, game.step = Decision.BURY, Step.REORDER
        game.players[seat.index].top_card = game.deck[game.table.deck_size - 1]
    else:
        require(is_before and has_ability(seat, Ability.REORDER), "No Bank of this seat acts now")
        decision = Decision.REORDER
    game.table.decision, game.table.decider = decision, seat.index
    options = pending(game, position.notation, rollouts)
    return replace(options, rig=_rig(position, seat) if decision != Decision.BURY else None)


def _suggested_trades(position: Position, seat: Seat, rollouts: Rollouts) -> Alternatives:
    """Those that the judge most often makes, whatever the unseen cards are."""
    require(position.table.phase == 2, "Cards are traded only in phase 2")
    game, names = game_of(position), position.notation.names
    deals = (rollouts.next_deal(game, seat.index, key) for key in range(SAMPLES))
    counts = Counter(deal_in_words(offer, names) for offer in deals if offer)
    texts: list[str] = []
    for text, _ in counts.most_common(SUGGESTED):
        with contextlib.suppress(InputError):  # the partner cannot hold the cards of all
            _trades(position, seat, [*texts, text])
            texts.append(text)
    return _trades(position, seat, texts)


def deal_in_words(offer: Offer, names: Names) -> str:
    """As `--trade` takes it."""
    lots = {"give": lot_in_words(offer.gives, names), "take": lot_in_words(offer.gets, names)}
    halves = (f"{verb} {', '.join(lot)}" for verb, lot in lots.items() if lot)
    return " ".join([str(offer.partner + 1), *halves])


def _rig(
    position: Position, seat: Seat, held: Mapping[int, Sequence[Pick]] | None = None
) -> Rig | None:
    return Guesses(position, seat, held or {}) or None


def _advised(position: Position, number: int | None, is_planting: bool) -> Seat:
    table = position.table
    if table.ending == Ending.OVER:
        raise InputError("The game is over, so there is nothing to advise.")
    if number is None:
        waiting = [*position.last_chance, *position.last_round, table.active]
        number = (_planter(position).index if is_planting else waiting[0]) + 1
    seat = position.seat(number)
    if len(position.named_hand(seat)) < seat.hand_size:
        raise InputError(f"Seat {number} knows its own hand, so name all its cards in `hand`.")
    return seat


def _in_a_window(position: Position, seat: Seat, decision: int) -> Alternatives:
    """Purchases or harvests. Where each seat has one chance, those before it have had theirs."""
    table, names = position.table, position.notation.names
    if table.closing:
        waiting = _from(seat, position.last_chance, "at the named type")
        position = replace(position, last_chance=waiting)
    elif table.ending >= Ending.LAST_CALL:
        waiting = _from(seat, position.last_round, "in the last buying round")
        position = replace(position, last_round=waiting)
    game = game_of(position)
    game.table.decision, game.table.decider = decision, seat.index
    moves = {NOTHING: answering(WAIT, holds=True)}
    for each in bits(choices(game.table)):
        moves[answer_in_words(game, names, each)] = answering(each)
    return Alternatives(_TOPICS[Decision(decision)], seat.index, game, moves, _rig(position, seat))


def _from(seat: Seat, waiting: list[int], when: str) -> list[int]:
    require(seat.index in waiting, f"Seat {seat.index + 1} has had its chance {when}")
    return waiting[waiting.index(seat.index) :]


def _planter(position: Position) -> Seat:
    table, to_plant = position.table, position.game.to_plant
    is_time = table.phase in (1, 3) and table.ending < Ending.LAST_CALL
    hint = ' Add "next" to the moves.' * (table.phase in (0, 2))
    if not is_time:
        raise InputError(f"Beans are planted in phases 1 and 3, so there is none to plant.{hint}")
    require(table.phase == 1 or to_plant, "Nobody has a card set aside, so there is none to plant")
    return table.seats[table.active if table.phase == 1 else first_in_order(table, to_plant)]


def _plantings(position: Position, seat: Seat) -> Alternatives:
    """Each way to plant the next card, and to stop where that is allowed."""
    table, number, first = position.table, seat.index + 1, _planter(position).index + 1
    require(number == first, f"Seat {first} plants now, not seat {number}")
    moves: dict[str, Move] = {}
    if table.phase == 1:
        require(seat.hand_size, f"Seat {number} has no card in its hand to plant")
        require(table.planted < seat.plant_limit, f"Seat {number} has planted all that it may")
        moves |= {NOTHING: _making(position, ["next"])} if table.planted else {}
    for bean in position.hand(seat)[:1] if table.phase == 1 else bits(seat.aside_beans):
        for way in _ways_to_plant(position, seat, bean):
            moves[", ".join(way)] = _making(position, [f"{number} {words}" for words in way])
    game = game_of(replace(position, banks_used={*BANKS.values()}))
    return Alternatives("planting", seat.index, game, moves, _rig(position, seat))


def _ways_to_plant(position: Position, seat: Seat, bean: int) -> Iterator[list[str]]:
    table, names = position.table, position.notation.names
    plant, spare = f"plant {names.beans[bean]}", seat.empty & ~seat.reserved
    plain = plain_fields(table, seat, bean)
    for place in bits(plain & ~(spare & spare - 1)):  # one empty field is like another
        yield [f"{plant} {names.fields[place]}"]
    for place in bits(stew_fields(seat, bean)):
        yield [f"{plant} {names.fields[place]} as stew"]
    if seat.stored < seat.store_room and not seat.aside_from_store[bean]:
        yield [f"{plant} store"]
    for place in bits(harvestable(seat)):
        cleared = Position(copy_of(position.game), position.notation)
        make_move(cleared, f"{seat.index + 1} harvest {names.fields[place]}")
        fields = plain_fields(cleared.table, cleared.table.seats[seat.index], bean)
        # Once its own field grows, a lone bean is protected, so this may be the last chance.
        if not has(fields, place):
            fields &= seat.growing[bean] if has(seat.lone, place) else 0
        if fields:
            target = lowest_bit(fields & bit(place) or fields)
            yield [f"harvest {names.fields[place]}", f"{plant} {names.fields[target]}"]


def _trades(position: Position, seat: Seat, texts: Sequence[str]) -> Alternatives:
    """Each proposed trade, and none. The partner is taken at its word that it holds the cards."""
    game, wanted = game_of(position), dict[int, Counter[Pick]]()
    proposals: dict[str, Proposal] = {}
    moves: dict[str, Move] = {}
    held: dict[int, list[Pick]] = {}
    for text in texts:
        with at(f"--trade {quoted(text)}"):
            proposal = _read_proposal(position, seat, text)
            words, partner = proposal.words, proposal.partner
            proposals[words] = proposal
            move = moves[words] = _making(position, [f"{seat.index + 1} {words}"])
            wanted[partner] = wanted.get(partner, Counter()) | _from_hand(position, proposal)
            held = {each: list(picks.elements()) for each, picks in wanted.items()}
            Guesses(position, seat, held)(trial := copy_of(game), 0)
            move(trial)
    moves = {NOTHING: _turning_down(seat, [*proposals.values()])} | moves
    return Alternatives("trading", seat.index, game, moves, _rig(position, seat, held))


def _read_proposal(position: Position, seat: Seat, text: str) -> Proposal:
    table = position.table
    require(table.phase == 2, "cards are traded only in phase 2. Set phase = 2 and turned_up")
    words = re.sub(r"^(trade )?(with )?(seat )?", "", tidy(text), flags=re.IGNORECASE)
    if not words[:1].isdigit() and seat.index != table.active:
        words = f"{table.active + 1} {words}"
    if " take " not in words.lower():
        words = re.sub(" for ", " take ", words, count=1, flags=re.IGNORECASE)
    found = re.fullmatch(OF_A_SEAT["trade"][1], words, re.IGNORECASE)
    if not found:
        raise InputError('name the partner and the cards, as in "2 give 2 blue take red".')
    partner = position.seat(int(found[1]))
    require(
        partner.index != seat.index,
        "name the partner's seat first, not the advised one. To advise another, add --seat",
    )
    gives, takes = (position.notation.picks(lot) if lot else [] for lot in found.group(2, 3))
    return Proposal(f"trade {words}", partner.index, gives, takes)


def _from_hand(position: Position, proposal: Proposal) -> Counter[Pick]:
    """What must come out of the partner's hand."""
    table, partner = position.table, position.table.seats[proposal.partner]
    in_store = Counter(list(partner.store)[: partner.stored])
    turned_up = Counter(list(table.turned_up)[: table.turned_up_count])
    in_sight = in_store + turned_up if partner.index == table.active else in_store
    from_hand = Counter[Pick]()
    for pick in sorted(proposal.takes, key=lambda pick: pick.pile is None):
        if pick.pile == "store" or (pick.pile is None and in_sight[pick.bean] > 0):
            in_sight[pick.bean] -= 1
        else:
            from_hand[Pick(pick.bean, place=pick.place)] += 1
    return from_hand


def _turning_down(seat: Seat, proposals: list[Proposal]) -> Move:
    """Each counts as vetoed, or the broker would make a good one a moment later."""

    def turn_down(game: Game) -> None:
        deal, is_active = game.talks.deal, seat.index == game.table.active
        for each in proposals:
            deal.partner = each.partner if is_active else seat.index
            lots = (each.gives, each.takes) if is_active else (each.takes, each.gives)
            if max(map(len, lots)) <= len(deal.gives) and has(game.talks.partners, deal.partner):
                for lot, picks in zip((deal.gives, deal.takes), lots, strict=True):
                    lot[0], lot[1], *_ = *sorted(pick.bean for pick in picks), NONE, NONE
                veto(game.talks)

    return turn_down


def _making(position: Position, moves: list[str]) -> Move:
    def make(game: Game) -> None:
        dealt = Position(game, position.notation)
        for move in moves:
            make_move(dealt, move)

    return make
