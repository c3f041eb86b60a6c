"""The single edits that make a card stronger or weaker."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from highbohn_sim.commands.rebalance.edition import Changes, Edition
from highbohn_sim.errors import InputError
from highbohn_sim.files import Key
from highbohn_sim.rules import RuleSet
from highbohn_sim.rules.effects import Ability
from highbohn_sim.rules.limits import MAX_THALERS
from highbohn_sim.rules.triggers import Trigger
from highbohn_sim.rules.warnings import warnings_of

LEVERS = ("price", "points", "figures", "seats")
STRONGER, WEAKER = 1, -1

_NEW_LIMITS = (6, 4, 3, 2, 1)
_NEAR, _FAR = (1, 2, 3), (5, 8, 13, 21)  # steps
# Which way a figure makes its effect greater, if that is not upwards.
_LESS_IS_MORE = ("every", "min_beans", "min_thalers")

Figures = Iterator[tuple[str, Iterable[Any]]]  # a name, and the values to try


def candidates(edition: Edition, card: str, way: int, levers: Collection[str]) -> Iterator[Edition]:
    """Only valid rules, in which no effect has become idle."""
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
    way *= sign
    yield "amount", [sign * each for each in _ladder(abs(effect.amount), way, 1, MAX_THALERS, 1)]
    if effect.when not in ("bought", "end"):
        yield "limit", _limits(effect.limit, way)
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
