"""An edition (the starting rules with some edits), and the edits to try on a card or a seat."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from highbohn_sim.analysis.cards import Edit
from highbohn_sim.command.options import inline
from highbohn_sim.errors import InputError
from highbohn_sim.files import Key, dotted
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.effects import Ability, Trigger
from highbohn_sim.game.rules.limits import MAX_HAND, MAX_THALERS
from highbohn_sim.game.rules.warnings import warnings_of
from highbohn_sim.simulation.job import TableRules

Changes = Mapping[Key, Any]

# What an edit counts against an edition, in thalers of fault. A card's own figure is the cheapest.
_COSTS = {"price": 0.12, "points": 0.2}
_FIGURE_COST, _STEP_COST = 0.05, 0.02
_LONGEST = 6  # steps; a greater edit costs no more
_USUAL = {"amount": 1, "every": 1, "min_beans": 0, "min_thalers": 0}

LEVERS = ("price", "points", "figures", "seats")
STRONGER, WEAKER = 1, -1

_NEW_LIMITS = (6, 4, 3, 2, 1)
_NEAR, _FAR = (1, 2, 3), (5, 8, 13, 21)  # steps
# Which way a figure makes its effect greater, if that is not upwards.
_LESS_IS_MORE = ("every", "min_beans", "min_thalers")

Figures = Iterator[tuple[str, Iterable[Any]]]  # a name, and the values to try


@dataclass(frozen=True)
class Edition:
    """The starting rules with some edits."""

    start: TableRules
    changes: Changes = field(default_factory=dict)

    @cached_property
    def table_rules(self) -> TableRules:
        """Raises `InputError` if the edits make no valid rules."""
        settings = [f"{dotted(key)}={inline(value)}" for key, value in self.changes.items()]
        return self.start.with_settings(settings)

    @property
    def rule_set(self) -> RuleSet:
        return self.table_rules.rule_set

    def with_changes(self, changes: Changes) -> "Edition":
        """An edit that has come back to where it started is no edit."""
        merged = {**self.changes, **changes}
        return Edition(
            self.start,
            {key: value for key, value in merged.items() if value != self._unedited(key, merged)},
        )

    def without(self, *keys: Key) -> "Edition":
        kept = {key: value for key, value in self.changes.items() if key not in keys}
        return Edition(self.start).with_changes(kept)

    @property
    def seat_keys(self) -> list[Key]:
        return [key for key in self.changes if key[0] == "game"]

    def keys_of(self, card: str) -> list[Key]:
        return [key for key in self.changes if key[:2] == ("buildings", card)]

    @property
    def cost(self) -> float:
        return sum(
            _COSTS.get(str(key[-1]), _FIGURE_COST)
            + _STEP_COST * min(_steps(self._unedited(key, self.changes), value), _LONGEST)
            for key, value in self.changes.items()
        )

    def edits(self) -> list[Edit]:
        """The cards in their order, and then the seats."""
        keys = [key for card in self.rule_set.buildings for key in self.keys_of(card)]
        keys += [key for key in self.changes if key not in keys]
        return [
            {"key": dotted(key), "before": self._unedited(key, {}), "after": self.changes[key]}
            for key in keys
        ]

    @cached_property
    def _start(self) -> dict[str, Any]:
        return self.start.rule_set.in_full()

    def _unedited(self, key: Key, changes: Changes) -> Any:
        """Points that are not given follow the price, edited or not."""
        table: Any = self._start
        for part in key[:-1]:
            table = table[part - 1 if isinstance(part, int) else part]
        if key[-1] == "points":
            return table.get("points", changes.get((*key[:-1], "price"), table["price"]))
        return table.get(key[-1], _USUAL.get(str(key[-1])))


def _steps(old: Any, new: Any) -> float:
    if isinstance(new, dict):
        return len(new.items() - old.items())
    if old is None:  # a new limit, which bites less the higher it is
        return float(_LONGEST / new)
    return abs(new - old) if isinstance(new, int) and isinstance(old, int) else 1


class SeatRule(NamedTuple):
    """A rule with a figure for each seat."""

    name: str
    step: float
    worth: float  # a first guess at the win share that a step brings
    most: int

    def moves(self, edition: Edition, edges: Sequence[float]) -> Iterator[Edition]:
        """A leap to where all seats would be even, and one step for the outermost ones."""
        yield self._moved(edition, [round(-edge / self.worth) for edge in edges])
        yield self._moved(edition, [-(edge == max(edges)) for edge in edges])
        yield self._moved(edition, [edge == min(edges) for edge in edges])
        yield self._moved(edition, [edge < 0 for edge in edges])

    def _moved(self, edition: Edition, steps: Sequence[int]) -> Edition:
        figures = [now + n * self.step for now, n in zip(self._of(edition), steps, strict=True)]
        lowest = min(figures) if self is HANDICAP else 0  # only its differences count
        figures = [min(max(figure - lowest, 0), self.most) for figure in figures]
        if figures == self._of(Edition(edition.start)):
            return edition.without(("game", self.name))
        whole = [int(figure) if figure == int(figure) else figure for figure in figures]
        return edition.with_changes({("game", self.name): whole})

    def _of(self, edition: Edition) -> list[float]:
        game, players = edition.rule_set.game, edition.start.players
        return list(game.hands if self is HAND else game.handicap or [0] * players)[:players]


HANDICAP, HAND = SeatRule("handicap", 0.5, 0.033, MAX_THALERS), SeatRule("hand", 1, 0.03, MAX_HAND)


def candidates(edition: Edition, card: str, way: int, levers: Collection[str]) -> Iterator[Edition]:
    """The single edits of a card that give valid rules, in which no effect has become idle."""
    players = edition.start.players
    known = len(list(warnings_of(edition.rule_set, players)))
    for changes in _changes(edition.rule_set, card, way, levers):
        candidate = edition.with_changes(changes)
        try:
            if len(list(warnings_of(candidate.rule_set, players))) <= known:
                yield candidate
        except InputError:
            continue


def _changes(rule_set: RuleSet, card: str, way: int, levers: Collection[str]) -> Iterator[Changes]:
    building = rule_set.buildings[card]
    at: Key = ("buildings", card)
    for number, effect in enumerate(building.effects if "figures" in levers else (), 1):
        if building.listed:  # which counts the effects of no kind too
            number = building.listed.index(effect, number - 1) + 1
        where: Key = (*at, "effects", number) if building.listed else (*at, "ability")
        if isinstance(effect, Trigger):
            figures = _trigger_figures(effect, way)
        else:
            figures = _ability_figures(effect, way, rule_set)
        yield from ({(*where, name): value} for name, values in figures for value in values)
    extra, rank = building.scores - building.price, rule_set.rank_and_type(card)[0]
    for price in _ladder(building.price, -way, 0, MAX_THALERS, rank) if "price" in levers else ():
        yield {(*at, "price"): price}
        if building.points is not None and "points" in levers:
            yield {(*at, "price"): price, (*at, "points"): price + extra}
    if "points" in levers:
        ladder = _ladder(building.scores, way, -MAX_THALERS, MAX_THALERS, building.price)
        yield from ({(*at, "points"): points} for points in ladder)


def _ladder(now: int, way: int, least: int, most: int, usual: int | None = None) -> list[int]:
    """The next few values. A figure that is far from `usual` also gets the way back to there."""
    values = {now + way * step for step in _NEAR}
    if usual is not None and (distance := (usual - now) * way) > 0:
        values |= {now + way * step for step in _FAR if step < distance}
        values |= {usual - 1, usual, usual + 1}
    found = (value for value in values if least <= value <= most and (value - now) * way > 0)
    return sorted(found, key=lambda value: abs(value - now))


def _limits(now: int | None, way: int) -> Iterable[int]:
    if now is None:
        return _NEW_LIMITS if way == WEAKER else ()
    return _ladder(now, way, 1, MAX_THALERS, 2)


def _trigger_figures(effect: Trigger, way: int) -> Figures:
    """An amount keeps its sign, and less of a harmful effect makes a stronger card."""
    sign = 1 if effect.amount > 0 else -1
    way *= 1 if effect.helps_owner else -1
    yield "amount", [sign * each for each in _ladder(abs(effect.amount), way, 1, MAX_THALERS, 1)]
    if effect.when not in ("bought", "end"):
        yield "limit", _limits(effect.limit, way)
    if effect.per_turn:
        yield "per_turn", _limits(effect.per_turn, way)
    for name in _LESS_IS_MORE:
        if now := getattr(effect, name) if name != "every" or effect.per else 0:
            yield name, _ladder(now, -way, 1, MAX_THALERS, 6 if name == "every" else 2)


def _ability_figures(effect: Ability, way: int, rule_set: RuleSet) -> Figures:
    kind, thalers, cards = effect.kind, effect.thalers, effect.cards
    if effect.beanometer:
        yield "beanometer", _beanometers(effect.beanometer, way)
    if kind in ("harvest_toll", "stew_toll"):
        yield "limit", _limits(effect.limit, way)
    if effect.every:
        yield "every", _ladder(effect.every, -way, 1, MAX_THALERS, 6)
    if thalers is not None and kind == "third_field_price":
        most = rule_set.third_field.price - 1
        yield "thalers", _ladder(thalers, -way, 0, most, most)
    elif thalers is not None:
        least = (effect.worth or 0) + 1
        yield "thalers", _ladder(thalers, way, least, MAX_THALERS, least)
    if effect.worth and thalers:
        yield "worth", _ladder(effect.worth, -way, 1, thalers - 1)
    if cards and kind == "guest":  # only a figure that lets another kind in or out matters
        counts = sorted({bean.count for bean in rule_set.beans.values()}, reverse=way == STRONGER)
        hosts = min((count for count in counts if count >= cards), default=cards)
        yield "cards", [count for count in counts if (hosts - count) * way > 0]
    elif cards:
        least = rule_set.game.plant + 1 if kind == "plant_limit" else 1
        yield "cards", _ladder(cards, way, least, MAX_THALERS, least)


def _beanometers(steps: dict[int, int], way: int) -> Iterator[dict[str, int]]:
    """One step, the upper ones or all of them come a bean sooner or pay a thaler more."""
    count, rows, found = len(steps), list(steps.items()), []
    spans = [range(n, n + 1) for n in range(count)] + [range(n, count) for n in range(count)]
    moves = [(span, 1, 0) for span in spans] + [(span, 0, 1) for span in spans[count:]]
    whole = range(count)
    for span, sooner, more in (*moves, (whole, 2, 0), (whole, 3, 0), (whole, 1, 1), (whole, 0, 2)):
        moved = {
            str(beans - way * sooner * (n in span)): thalers + way * more * (n in span)
            for n, (beans, thalers) in enumerate(rows)
        }
        if len(moved) == count and min(moved.values()) > 0 and moved not in found:
            found.append(moved)
            yield moved
