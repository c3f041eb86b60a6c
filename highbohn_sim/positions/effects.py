"""What a seat's cards have done so far, as position files write it."""

from collections.abc import Mapping

from highbohn_sim.engine.table import Seat, Table, card_of_trigger, trigger_at
from highbohn_sim.positions.notation import Notation, require
from highbohn_sim.rules.figures import counted
from highbohn_sim.rules.overlaps import LATER, overlaps_of
from highbohn_sim.rules.tables import Ability

Uses = int | list[int]  # a list where a card has several effects with a limit


def _limited(table: Table, seat: Seat) -> dict[int, list[int]]:
    """By card: the places of its effects that have a limit, in the order listed."""
    places: dict[int, list[int]] = {}
    for place in sorted(range(seat.trigger_count), key=lambda place: seat.triggers[place]):
        if trigger_at(table, seat, place).limit:
            places.setdefault(card_of_trigger(seat, place), []).append(place)
    return places


def write_uses(table: Table, seat: Seat, notation: Notation) -> dict[str, Uses]:
    uses: dict[str, Uses] = {}
    for card, places in _limited(table, seat).items():
        counts = [seat.fired[place] for place in places]
        uses[notation.names.cards[card]] = counts if counts[1:] else counts[0]
    return uses


def read_uses(table: Table, seat: Seat, notation: Notation, uses: Mapping[str, Uses]) -> None:
    limited, cards = _limited(table, seat), [notation.card(name) for name in uses]
    require(len(set(cards)) == len(cards), "a card is given twice. Keep one")
    for card, given in zip(cards, uses.values(), strict=True):
        name, counts = notation.names.cards[card], [given] if isinstance(given, int) else given
        require(card in limited, f"this seat has no {name} whose effect has a limit")
        effects = counted(len(limited[card]), "effect")
        require(
            len(counts) == len(limited[card]),
            f"the {name} has {effects} with a limit. Give one count for each",
        )
        for place, count in zip(limited[card], counts, strict=True):
            limit = trigger_at(table, seat, place).limit
            require(0 <= count <= limit, f"the {name} is used 0 to {limit} times, not {count}")
            seat.fired[place] = count


def write_buildings(seat: Seat, notation: Notation) -> list[str]:
    """In the order of purchase where that can matter, and else as the rules list them."""
    bought, names = list(seat.bought)[: seat.building_count], notation.names.cards
    overlaps = overlaps_of(notation.rule_set, (names[card] for card in bought))
    is_ordered = seat.abilities >> Ability.TRIGGERED & 1 or any(
        overlap.outcome == LATER for overlap in overlaps
    )
    return [names[card] for card in (bought if is_ordered else sorted(bought))]
