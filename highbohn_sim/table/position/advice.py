"""What one seat of a position could do, and which of that is best."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from highbohn_sim.compiled import bit, bits, has, lowest_bit
from highbohn_sim.errors import InputError
from highbohn_sim.files import quoted
from highbohn_sim.game.engine.answers import THIRD_FIELD, WAIT
from highbohn_sim.game.engine.broker import veto
from highbohn_sim.game.engine.fields import plain_fields, stew_fields
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.harvest import harvestable
from highbohn_sim.game.engine.legal import choices
from highbohn_sim.game.engine.table import Decision, Ending, Seat, Table, first_in_order
from highbohn_sim.game.positions.guesses import Guesses
from highbohn_sim.game.positions.moves import OF_A_SEAT, make_move
from highbohn_sim.game.positions.notation import Pick, at, require, tidy
from highbohn_sim.game.positions.position import BANKS, Position, copy_of, game_of
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.outcomes import score_floor
from highbohn_sim.simulation.racing import Race, play_each, play_until_decided
from highbohn_sim.simulation.rollouts import Judge, Move, Outcomes
from highbohn_sim.stats.estimates import Estimate, exact, within

NOTHING = "nothing"


@dataclass(frozen=True)
class Alternatives:
    game: Game  # ready to play on
    moves: dict[str, Move]  # by what the seat does, in the words of a position's moves
    held: dict[int, list[Pick]] = field(default_factory=dict)  # by seat: known of its hand


@dataclass(frozen=True)
class Proposal:
    """A trade, as the advised seat sees it."""

    words: str  # of its move
    partner: int
    gives: list[Pick]
    takes: list[Pick]


def in_a_window(position: Position, seat: Seat, judge: Judge, decision: int) -> Alternatives:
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
    items = names.cards | {THIRD_FIELD: "third field"}
    moves = {NOTHING: judge.answering(WAIT, hold=True)}
    for each in bits(choices(game.table)):
        words = (
            f"buy {items[each]}" if decision == Decision.BUY else f"harvest {names.fields[each]}"
        )
        moves[words] = judge.answering(each)
    return Alternatives(game, moves)


def _from(seat: Seat, waiting: list[int], when: str) -> list[int]:
    require(seat.index in waiting, f"Seat {seat.index + 1} has had its chance {when}")
    return waiting[waiting.index(seat.index) :]


def planter(position: Position) -> Seat:
    table, to_plant = position.table, position.game.to_plant
    is_time = table.phase in (1, 3) and table.ending < Ending.LAST_CALL
    hint = ' Add "next" to the moves.' * (table.phase in (0, 2))
    if not is_time:
        raise InputError(f"Beans are planted in phases 1 and 3, so there is none to plant.{hint}")
    require(table.phase == 1 or to_plant, "Nobody has a card set aside, so there is none to plant")
    return table.seats[table.active if table.phase == 1 else first_in_order(table, to_plant)]


def plantings(position: Position, seat: Seat) -> Alternatives:
    """Each way to plant the next card, and to stop where that is allowed."""
    table, number, first = position.table, seat.index + 1, planter(position).index + 1
    require(number == first, f"Seat {first} plants now, not seat {number}")
    moves: dict[str, Move] = {}
    if table.phase == 1:
        require(seat.hand_size, f"Seat {number} has no card in its hand to plant")
        require(table.planted < seat.plant_limit, f"Seat {number} has planted all that it may")
        moves |= {NOTHING: _making(position, ["next"])} if table.planted else {}
    for bean in position.hand(seat)[:1] if table.phase == 1 else bits(seat.aside_beans):
        for way in _ways_to_plant(position, seat, bean):
            moves[", ".join(way)] = _making(position, [f"{number} {words}" for words in way])
    return Alternatives(game_of(replace(position, banks_used={*BANKS.values()})), moves)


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


def trade_alternatives(position: Position, seat: Seat, texts: Sequence[str]) -> Alternatives:
    """Each proposed trade, and none. The partner is taken at its word that it holds the cards."""
    game, wanted = game_of(position), dict[int, Counter[Pick]]()
    proposals: dict[str, Proposal] = {}
    moves: dict[str, Move] = {}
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
    return Alternatives(game, {NOTHING: _turning_down(seat, [*proposals.values()])} | moves, held)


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
) -> dict[str, Any]:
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
        number = (planter(position).index if about == "planting" else waiting[0]) + 1
    seat = position.seat(number)
    if len(position.named_hand(seat)) < seat.hand_size:
        raise InputError(f"Seat {number} knows its own hand, so name all its cards in `hand`.")
    return seat


def _alternatives(
    position: Position, seat: Seat, judge: Judge, about: str, trades: Sequence[str]
) -> Alternatives:
    if about == "trading":
        return trade_alternatives(position, seat, trades)
    if about == "planting":
        return plantings(position, seat)
    decision = Decision.BUY if about == "buying" else Decision.HARVEST
    return in_a_window(position, seat, judge, decision)


def _games_left(table: Table) -> float:
    """About how long a playout takes, so that no clock need say."""
    rules = table.rules
    decks = max(rules.exhaustions - table.exhausted - 1, 0)
    cards = table.deck_size + decks * LATER_DECK * rules.deck_size
    each_turn = rules.turn_up + rules.draw * (table.players if rules.everyone_draws else 1)
    return (cards / each_turn + 2) * table.players / WHOLE_GAME


def _option(
    race: Race, names: list[str], move: int, best: int, least_score: float
) -> dict[str, Any]:
    own, any_look = race.outcomes[move], race.any_look

    def against(other: int) -> tuple[Estimate, Estimate]:
        if other == move:
            return exact(0.0), exact(0.0)
        lead = own - race.outcomes[other]
        return lead.win_change(any_look), lead.margin(any_look)

    wins, thalers = against(best)
    share = own.win_share(any_look)
    if len(own) < len(race.outcomes[best]):  # its few deals may have been good ones for any move
        value = min(max(race.outcomes[best].win_share().value + wins.value, 0.0), 1.0)
        share = Estimate(value, min(share.low, value), max(share.high, value))
    return {
        "do": names[move],
        "playouts": len(own),
        "ruled_out": move in race.ruled_out,
        "win_share": share,
        "win_share_change": against(names.index(NOTHING))[0] if NOTHING in names else None,
        "score": within(own.score(any_look), least_score),
        "against_best": {"win_share": wins, "thalers": thalers},
    }
