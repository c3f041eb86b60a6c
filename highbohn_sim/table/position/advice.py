"""Advice: what one seat of a position could do, ranked by rollouts."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from highbohn_sim.compiled import bit, bits, has, lowest_bit
from highbohn_sim.errors import InputError
from highbohn_sim.files import quoted
from highbohn_sim.game.engine.answers import WAIT
from highbohn_sim.game.engine.broker import veto
from highbohn_sim.game.engine.fields import plain_fields, stew_fields
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.harvest import harvestable
from highbohn_sim.game.engine.legal import choices
from highbohn_sim.game.engine.points import with_handicap
from highbohn_sim.game.engine.scoring import in_points
from highbohn_sim.game.engine.table import Decision, Ending, Seat, Table, first_in_order
from highbohn_sim.game.events.questions import answer_in_words
from highbohn_sim.game.positions.moves import OF_A_SEAT, make_move
from highbohn_sim.game.positions.notation import Pick, at, require, tidy
from highbohn_sim.game.positions.position import BANKS, Guesses, Position, copy_of, game_of
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.outcomes import Outcomes, score_floor
from highbohn_sim.simulation.progress import OnProgress
from highbohn_sim.simulation.rollouts import Move, Rollouts, answering, counting
from highbohn_sim.simulation.sequential import Heat, race
from highbohn_sim.stats.estimates import ALPHA, Estimate, exact, simultaneous, within
from highbohn_sim.strategy.helpers import cards_a_turn

NOTHING = "nothing"

FIRST_HEAT = 128  # deals, at the most
GROWTH = 4  # each later heat adds one part in so many
WHOLE_GAME = 150  # its turns times its players, with four of them under the printed rules
LATER_DECK = 0.45  # of all cards, about
SHORTEST = 0.25  # of a whole game: setting a rollout up takes time too


@dataclass(frozen=True)
class Alternatives:
    """The options that are open to a seat."""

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


def advise(
    position: Position,
    recipe: Recipe,
    seat_number: int | None = None,
    about: str = "buying",
    trades: Sequence[str] = (),
    each: int | None = None,
    seed: int = 0,
    jobs: int = 1,
    on_progress: OnProgress = lambda *_: None,
) -> dict[str, Any]:
    """The seat's options, the best first, from `each` rollouts of each, or as many as it needs."""
    table, rule_set = position.table, position.notation.rule_set
    seat = _advised(position, seat_number, about)
    if about == "trading":
        options = _trades(position, seat, trades)
    elif about == "planting":
        options = _plantings(position, seat)
    else:
        options = _in_a_window(
            position, seat, Decision.BUY if about == "buying" else Decision.HARVEST
        )
    if each:
        heats, budget = [Heat("", each)], each * len(options.moves)
    else:
        budget = int(usual_games("advice", [recipe]) / max(_games_left(table), SHORTEST))
        heats = list(growing_heats(len(options.moves), budget))
    on_played = counting(on_progress, "Weighing the options", budget)
    rollouts = Rollouts(
        TableRules(rule_set, table.players), [recipe], jobs=jobs, on_played=on_played
    )
    rig = Guesses(position, seat, options.held) or None

    def play(names: list[str], deals: range) -> list[Outcomes]:
        moves = [options.moves[name] for name in names]
        return rollouts.outcomes(options.game, seat.index, moves, seed, deals, rig)

    ranking = Ranking(list(options.moves), play, heats, budget, any_look=not each)
    handicap, floor = in_points(with_handicap(seat, 0)), score_floor(rule_set)
    return {
        "seat": seat.index + 1,
        "about": about,
        "strategy": recipe.name,
        "playouts": max(map(len, ranking.outcomes.values())),
        "decided": len(ranking.contenders) == 1,
        "options": [
            ({"buy": name.removeprefix("buy ")} if about == "buying" else {})
            | ranking.describe(name, handicap, floor)
            for name in ranking.order
        ],
    }


def growing_heats(options: int, budget: int) -> Iterator[Heat]:
    """Each has the deals of the last, and more. The `budget` is for all options together."""
    first = deals = max(min(FIRST_HEAT, budget // (GROWTH * options)), 2)
    yield Heat("", deals)
    while deals < budget // 2:
        deals += max(deals // GROWTH, first)
        yield Heat("", deals)


class Ranking:
    """Races options on the same deals, and spends no rollout on one that is ruled out."""

    def __init__(
        self,
        options: list[str],
        play: Callable[[list[str], range], list[Outcomes]],
        heats: Sequence[Heat],
        budget: int,
        any_look: bool,
    ) -> None:
        self._play, self._any_look = play, any_look
        self._left = max(budget, heats[0].games * len(options))
        self.outcomes = dict(zip(options, play(options, range(0)), strict=True))
        self.contenders = options  # those that are not ruled out
        race(
            options, heats, self._play_heat, lambda _: self.contenders * (len(self.contenders) > 1)
        )
        best = min(self.contenders, key=lambda name: self._behind(name, self.contenders[0]))
        self.order = sorted(options, key=lambda name: (name != best, self._behind(name, best)))

    def _play_heat(self, field: list[str], heat: Heat) -> list[Outcomes]:
        start = len(self.outcomes[field[0]])
        deals = range(start, min(heat.games, start + self._left // len(field)))
        self._left -= len(deals) * len(field)
        for name, more in zip(field, self._play(field, deals), strict=True):
            self.outcomes[name] += more
        self.contenders = [one for one in field if not any(self._beats(x, one) for x in field)]
        return [self.outcomes[name] for name in field]

    def _gaps(self, one: str, other: str, alpha: float = ALPHA) -> tuple[Estimate, Estimate]:
        """The differences in win share and in margin, on the deals that both have."""
        if one == other:
            return exact(0.0), exact(0.0)
        gaps = self.outcomes[one] - self.outcomes[other]
        return gaps.win_change(self._any_look, alpha), gaps.margin(self._any_look, alpha)

    def _beats(self, one: str, other: str) -> bool:
        """Thalers tell sooner than wins, but count only where the wins agree."""
        wins, thalers = self._gaps(one, other, simultaneous(len(self.outcomes) - 1))
        return wins.low > 0 or (thalers.low > 0 and wins.value >= 0)

    def _behind(self, one: str, other: str) -> list[float]:
        return [-gap.value for gap in self._gaps(one, other)]

    def describe(self, name: str, handicap: float, least_score: float) -> dict[str, Any]:
        own, best = self.outcomes[name], self.outcomes[self.order[0]]
        wins, thalers = self._gaps(name, self.order[0])
        share = own.win_share(self._any_look)
        if len(own) < len(best):  # its few deals may have been good ones for any move
            value = min(max(best.win_share().value + wins.value, 0.0), 1.0)
            share = Estimate(value, min(share.low, value), max(share.high, value))
        return {
            "do": name,
            "playouts": len(own),
            "ruled_out": name not in self.contenders,
            "win_share": share,
            "win_share_change": self._gaps(name, NOTHING)[0] if NOTHING in self.outcomes else None,
            "score": within(own.score(self._any_look).shifted(handicap), least_score),
            "against_best": {"win_share": wins, "thalers": thalers},
        }


def _advised(position: Position, number: int | None, about: str) -> Seat:
    table = position.table
    if table.ending == Ending.OVER:
        raise InputError("The game is over, so there is nothing to advise.")
    if number is None:
        waiting = [*position.last_chance, *position.last_round, table.active]
        number = (_planter(position).index if about == "planting" else waiting[0]) + 1
    seat = position.seat(number)
    if len(position.named_hand(seat)) < seat.hand_size:
        raise InputError(f"Seat {number} knows its own hand, so name all its cards in `hand`.")
    return seat


def _games_left(table: Table) -> float:
    """About how long a rollout takes, so that no clock need say."""
    rules = table.rules
    decks = max(rules.exhaustions - table.exhausted - 1, 0)
    cards = table.deck_size + decks * LATER_DECK * rules.deck_size
    return (cards / cards_a_turn(rules) + 2) * table.players / WHOLE_GAME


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
    return Alternatives(game, moves)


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


def _trades(position: Position, seat: Seat, texts: Sequence[str]) -> Alternatives:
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
