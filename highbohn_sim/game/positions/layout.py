"""Laying a position out on the engine's table, and refusing one that cannot arise."""

from collections import Counter
from collections.abc import Iterator
from random import Random

from highbohn_sim.compiled import bit, has
from highbohn_sim.errors import InputError
from highbohn_sim.files import dotted, match_name
from highbohn_sim.game.engine.answers import Fault
from highbohn_sim.game.engine.building import build
from highbohn_sim.game.engine.deck import add_to_hand, reshuffle
from highbohn_sim.game.engine.fields import owns_field, plant, set_aside, store
from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.market import add_third_field, take_from_supply
from highbohn_sim.game.engine.points import score, with_handicap
from highbohn_sim.game.engine.scoring import in_points
from highbohn_sim.game.engine.setup import seed_streams, set_table
from highbohn_sim.game.engine.table import Ending, Seat, Table, has_ability
from highbohn_sim.game.engine.thalers import cash, change_purse, gain_locked
from highbohn_sim.game.positions.notation import (
    USES,
    Crop,
    Notation,
    PositionFile,
    SeatFile,
    at,
    obey,
    read_uses,
    require,
)
from highbohn_sim.game.positions.position import BANKS, Position
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.build import build_tables
from highbohn_sim.game.rules.limits import MAX_PLAYERS, MIN_PLAYERS
from highbohn_sim.game.rules.tables import THIRD, Ability, Action, cards_of_type, type_of
from highbohn_sim.words import counted, listed


def lay_out(written: PositionFile, rule_set: RuleSet, seed: int) -> Position:
    """The position before its moves. `seed` decides the shuffles."""
    given = len(written.seats)
    players = written.players or min(max(given, MIN_PLAYERS), MAX_PLAYERS)
    require(given <= players, f"seats: {given} are listed for {players} players")
    position = Position(Game(), Notation(rule_set), written=written)
    set_table(position.game, build_tables(rule_set, players))
    seed_streams(position.game, seed)
    _Layout(position, seed).fill(written)
    _set_under_way(position, written)
    position.gaps = list(_gaps_in(written, position.table))
    return position


class _Layout:
    """Every card starts in the discard pile, and is taken from there when the file names it."""

    def __init__(self, position: Position, seed: int) -> None:
        self.chance = Random(seed)
        self.position, self.notation = position, position.notation
        self.game, self.table = position.game, position.table

    def fill(self, written: PositionFile) -> None:
        self._set_turn(written)
        seats = list(zip(self.table.seats, written.seats, strict=False))
        for seat, owned in seats:
            self._fill_seat(seat, owned)
        with at("planted"):
            self._set_planted(written.planted)
        with at("turned_up"):
            self._turn_up(written.turned_up)
        with at("closed"):
            for name in written.closed:
                self.table.for_sale &= ~cards_of_type(self.notation.building_type(name))
        with at("for_sale"):
            self._offer_only(written.for_sale)
        with at("deck"):
            deck = [self._take(self.notation.bean(name)) for name in written.deck or ()]
        with at("discard"):
            discards = [self._take(bean) for bean in self._counted(written.discard or {})]
        for seat, owned in seats:
            with at(f"seats.{seat.index + 1}.thalers"):
                self._gain(seat, self._guess(owned.thalers_size, 0))
            with at(f"seats.{seat.index + 1}"):
                self._lock(seat, owned.locked)
                self._check_totals(seat, owned)
        for seat, owned in seats:
            with at(f"seats.{seat.index + 1}.hand_size"):
                self._fill_up_hand(seat, owned.hand_size)
        with at("deck_size"):
            deck += self._guess(written.deck_size, len(deck))
        self._make_deck(written, deck, discards)

    def _guess(self, size: int | None, named: int) -> list[int]:
        """The rest of a pile of this size, at random from the cards that are not named."""
        if size is None:
            return []
        left = list(Counter(dict(enumerate(self.table.discard))).elements())
        require(size >= named, f"it is {size}, but {named} of its cards are named")
        require(size - named <= len(left), f"too few cards are left: at most {named + len(left)}")
        return [self._take(bean) for bean in self.chance.sample(left, size - named)]

    def _fill_up_hand(self, seat: Seat, size: int | None) -> None:
        for bean in self._guess(size, seat.hand_size):
            self.position.named.setdefault(seat.index, seat.hand_size)
            add_to_hand(self.game, seat, bean)
            self._hide(bean)

    def _take(self, bean: int) -> int:
        count, name = self.table.rules.beans[bean].count, self.notation.names.beans[bean]
        require(self.table.discard[bean], f"too many {name} cards: the game has only {count}")
        self.table.discard[bean] -= 1
        return bean

    def _counted(self, counts: dict[str, int]) -> list[int]:
        beans = [self.notation.bean(name) for name in counts]
        require(len(set(beans)) == len(beans), "a bean is given twice. Keep one")
        return list(Counter(dict(zip(beans, counts.values(), strict=True))).elements())

    def _set_turn(self, written: PositionFile) -> None:
        table, last = self.table, self.table.rules.exhaustions
        with at("active"):
            table.active = self.position.seat(written.active).index
        is_spent, equal_turns = written.exhausted >= last, table.rules.equal_turns
        require(
            written.exhausted <= last or equal_turns,
            f"exhausted: the game ends at exhaustion {last}",
        )
        is_final = is_spent and equal_turns if written.final_round is None else written.final_round
        with at("final_round"):
            require(equal_turns or not is_final, "only game.equal_turns has a final round")
            require(written.exhausted or not is_final, "it follows an exhaustion")
            require(is_final or not (is_spent and equal_turns), f"it begins at exhaustion {last}")
        turn = written.turn or table.active + 1
        seat = (turn - 1) % table.players + 1
        require(
            seat == table.active + 1, f"turn: turn {turn} is seat {seat}'s. Set active = {seat}"
        )
        table.last_turn = turn + table.players - seat if is_final else 0
        table.phase, table.exhausted = written.phase, written.exhausted
        table.turn = turn - (table.phase == 0)

    def _offer_only(self, names: list[str] | None) -> None:
        if names is not None:
            cards = set(map(self.notation.card, names))
            for card in cards:
                name = self.notation.names.cards[card]
                require(has(self.table.for_sale, card), f"the {name} is owned, sold out or closed")
            self.table.for_sale = sum(map(bit, cards))

    def _set_planted(self, planted: int) -> None:
        limit = self.table.seats[self.table.active].plant_limit
        require(not planted or self.table.phase == 1, "this counts the cards of phase 1 only")
        require(planted <= limit, f"the active player plants at most {limit} in phase 1")
        self.table.planted = planted

    def _turn_up(self, names: list[str]) -> None:
        table, most = self.table, self.table.seats[self.table.active].turn_up
        require(not names or table.phase == 2, "cards lie turned up only in phase 2")
        require(len(names) <= most, f"only {most} cards are turned up")
        for place, name in enumerate(names):
            table.turned_up[place] = self._take(self.notation.bean(name))
        table.turned_up_count = len(names)

    def _fill_seat(self, seat: Seat, owned: SeatFile) -> None:
        game, notation, key = self.game, self.notation, f"seats.{seat.index + 1}"
        with at(f"{key}.buildings"):
            for name in owned.buildings:
                self._build(seat, notation.card(name))
        for uses in USES:
            with at(f"{key}.{uses}"):
                read_uses(self.table, seat, notation, uses, getattr(owned, uses))
        seat.extra = owned.extra
        self._fill_fields(seat, owned.fields, key)
        with at(f"{key}.hand"):
            for bean in map(notation.bean, owned.hand):
                add_to_hand(game, seat, self._take(bean))
                self._hide(bean)
        with at(f"{key}.thalers"):
            self._gain(seat, [self._take(bean) for bean in self._counted(owned.thalers)])
        with at(f"{key}.store"):
            for bean in map(notation.bean, owned.store):
                obey(store(game, seat, self._take(bean), from_a_store=False))
        with at(f"{key}.aside"):
            self._set_aside(seat, owned.aside)

    def _gain(self, seat: Seat, taken: list[int]) -> None:
        for bean in taken:
            self.table.discard[bean] += 1  # `change_purse` takes it itself
            change_purse(self.table, seat, bean, 1)

    def _build(self, seat: Seat, card: int) -> None:
        table, name = self.table, self.notation.names.cards[card]
        for other in table.seats:
            if other.index != seat.index and has(other.buildings, card):
                raise InputError(f"seat {other.index + 1} owns the {name} too, and there is one.")
        with at(name):
            obey(seat.buildings & cards_of_type(type_of(card)) and Fault.ONE_OF_A_TYPE)
            sold = f"with {table.players} players only {table.rules.supply} of a type are sold"
            require(has(table.for_sale, card), sold)
        take_from_supply(table, card)
        seat.building_points += table.rules.cards[card].price
        build(self.game, seat, card)

    def _fill_fields(self, seat: Seat, fields: dict[str, str], key: str) -> None:
        crops: dict[int, tuple[str, Crop]] = {}
        for name, text in fields.items():
            with at(place := f"{key}.{dotted(('fields', name))}"):
                field = self.notation.field(name)
                require(field not in crops, "this field is given twice. Keep one")
                if field == THIRD:
                    add_third_field(seat)
                require(owns_field(seat, field), "the seat lacks the building with this field")
                crops[field] = place, self.notation.crop(text)
        # A stew may hold a kind that grows elsewhere, but could not start with it.
        for field, (place, crop) in sorted(crops.items(), key=lambda each: not each[1][1].is_stew):
            with at(place):
                self._plant(seat, field, crop)

    def _plant(self, seat: Seat, field: int, crop: Crop) -> None:
        if crop.is_stew:
            obey(len(set(crop.beans)) < len(crop.beans) and Fault.TWICE_IN_STEW)
        for count, bean in enumerate(sorted(crop.beans, key=lambda bean: bean == seat.guest)):
            obey(plant(self.game, seat, self._take(bean), field, crop.is_stew and count > 0))
            obey(has(seat.stews, field) and not crop.is_stew and Fault.OTHER_KIND)

    def _set_aside(self, seat: Seat, names: list[str]) -> None:
        require(not names or self.table.phase in (2, 3), "cards lie aside only in phases 2 and 3")
        for pick in (pick for name in names for pick in self.notation.picks(name)):
            set_aside(seat, self._take(pick.bean), pick.pile == "store")
            self.game.to_plant |= bit(seat.index)

    def _lock(self, seat: Seat, thalers: int) -> None:
        for _ in range(thalers):
            left = [bean for bean, count in enumerate(self.table.discard) if count]
            require(left, "too few cards are left for its locked thalers")
            gain_locked(seat, self._take(left[0]))

    def _check_totals(self, seat: Seat, owned: SeatFile) -> None:
        totals = [
            ("cash", owned.cash, cash(seat)),
            ("handicap", owned.handicap, in_points(with_handicap(seat, 0))),
            ("score", owned.score, in_points(with_handicap(seat, score(self.table, seat)))),
        ]
        for key, stated, due in totals:
            if stated not in (None, due):
                raise InputError(f"its {key} is {due}, not {stated:.10g}. Leave the key out.")

    def _hide(self, bean: int) -> None:
        self.table.unseen[bean] += 1
        self.table.unseen_total += 1

    def _make_deck(self, written: PositionFile, deck: list[int], discards: list[int]) -> None:
        table, rules = self.table, self.table.rules
        is_spent = table.exhausted == rules.exhaustions and not rules.equal_turns
        if written.deck is None and written.deck_size is None and not is_spent:
            reshuffle(self.game)
        else:
            if written.deck_size is not None or self.position.named:
                self.position.guessed_discards = +Counter(dict(enumerate(table.discard)))
                self.position.guessed_at = table.exhausted
            elif written.discard is not None:
                left = sum(table.discard)
                require(not left, f"discard: {left} cards are nowhere. Name them, or leave it out")
            for bean in reversed(deck):
                self.game.deck[table.deck_size] = bean
                table.deck_size += 1
                self._hide(bean)
        for bean in discards:
            table.discard[bean] += 1
        require(not (is_spent and deck), "deck: there is none after the final exhaustion")
        if not table.deck_size and rules.equal_turns:
            require(table.last_turn, "deck: with equal turns it is empty only in the final round")
        elif not table.deck_size:
            effects = (effect for card in rules.effects for effect in card)
            can_draw_early = any(effect.action == Action.DRAW for effect in effects)
            has_drawn = (written.drawer, written.last_call, written.last_round) != (None,) * 3
            require(
                table.exhausted and (table.phase in (2, 3) or can_draw_early or has_drawn),
                "deck: it is empty only after the final exhaustion, in phases 2 and 3",
            )
            table.ending = Ending.LAST_TURN
        # Strategies judge the time left by how large this deck once was.
        dealt = sum(rules.hands)
        once = table.deck_size + sum(table.discard) if table.exhausted else rules.deck_size - dealt
        table.full_deck = max(once, table.deck_size)
        if written.full_deck is not None:
            least, most = table.deck_size, rules.deck_size
            require(
                least <= written.full_deck <= most, f"full_deck: it was {least} to {most} cards"
            )
            table.full_deck = written.full_deck


def _gaps_in(written: PositionFile, table: Table) -> Iterator[str]:
    """`table` is as the file lays it out, before its moves."""
    if table.ending >= Ending.LAST_CALL:
        return
    seats = [table.seats[index] for index in range(table.players)]
    given = [seat.model_fields_set for seat in written.seats]
    given += [set()] * (table.players - len(given))
    earned = sum(cash(seat) + seat.building_count for seat in seats)
    is_under_way = bool(table.exhausted or earned)
    has_deck = written.deck is not None or written.deck_size is not None
    if is_under_way and table.deck_size and not (has_deck or any(table.discard)):
        yield (
            f"The game is under way but has no discards, so all {table.deck_size} cards that are "
            "not named lie in the deck, and the game lasts too long. Give deck_size."
        )
    handless = [n for n, keys in enumerate(given, 1) if not keys & {"hand", "hand_size"}]
    if handless and not table.ending:
        yield f"No hand is given for {_seats(handless)}. Give hand_size, even if it is 0."
    bare = [n for n, keys in enumerate(given, 1) if keys <= {"hand", "hand_size"}]
    if bare and is_under_way:
        yield f"The game is under way, but no fields or thalers are given for {_seats(bare)}."
    elif earned < table.players * table.exhausted and written.full_deck is None:
        yield (
            f"After {counted(table.exhausted, 'exhaustion')} the players would have more thalers "
            f"and buildings than {earned} in all."
        )


def _seats(numbers: list[int]) -> str:
    return f"seat{'s' * (len(numbers) > 1)} {listed(numbers)}"


def _set_under_way(position: Position, written: PositionFile) -> None:
    with at("banks_done"):
        require(not written.banks_done or written.phase == 1, "the Banks act in phase 1")
        position.banks_used = {
            BANKS[match_name(verb, BANKS, "move")] for verb in written.banks_done
        }
    if (written.drawer, written.drawn) != (None, None):
        with at("drawn" if written.drawer is None else "drawer"):
            _set_drawer(position, written)
    with at("closing"):
        for name in written.closing:
            position.table.closing |= cards_of_type(position.notation.building_type(name))
    with at("last_chance"):
        require(written.closing or not written.last_chance, "name the type as `closing`")
        position.last_chance = _in_order(position, written.last_chance)
    if written.last_call is not None:
        with at("last_call"):
            require(written.last_round is None, "it is over once the last_round begins")
            _set_ending(position, Ending.LAST_CALL, written.last_call)
    if written.last_round is not None:
        with at("last_round"):
            is_bare = all(seat.owned == seat.empty for seat in position.table.seats)
            require(is_bare, "it follows the final harvest, so all fields are empty")
            _set_ending(position, Ending.LAST_ROUND, written.last_round)


def _set_drawer(position: Position, written: PositionFile) -> None:
    require(written.phase == 4, "cards are drawn in phase 4")
    seat = position.seat(written.active if written.drawer is None else written.drawer)
    require(seat.index in position.to_draw(), "only the active seat draws")
    position.drawer, position.has_drawn = seat.index, written.drawn is not None
    if written.drawn is not None:
        require(has_ability(seat, Ability.ORDER_DRAW), "drawn cards are ordered only by the 3 Bank")
        require(written.drawn <= seat.hand_size, "more cards are drawn than its hand holds")
        position.note_draw(seat.index, written.drawn)


def _set_ending(position: Position, ending: int, seats: list[int]) -> None:
    is_cleared = not (position.game.to_plant or position.table.turned_up_count)
    require(is_cleared, "after the last turn no card is turned up or set aside")
    position.table.ending, position.last_round = ending, _in_order(position, seats)


def _in_order(position: Position, numbers: list[int]) -> list[int]:
    seats = {position.seat(number).index for number in numbers}
    return [seat for seat in position.clockwise() if seat in seats]
