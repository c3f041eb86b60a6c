"""A game as a player would tell it."""

from collections.abc import Iterator
from typing import Any

from highbohn_sim.positions.text import joined, plural, seat_lines, tell_winners, wrap
from highbohn_sim.positions.view import View
from highbohn_sim.replay.recorder import Replay
from highbohn_sim.replay.sentences import Teller
from highbohn_sim.replay.transcript import Event

STAGES = {
    "last_call": "Last chance to harvest and buy",
    "final_harvest": "Final harvest",
    "last_round": "Last buying round",
}
SCORE_PARTS = ("cash", "tipi", "buildings", "bonus", "extra", "handicap", "score", "hand")
RARE_PARTS = "extra", "handicap"


def narrate(replay: Replay, marked: str | None = None) -> Iterator[str]:
    """The lines of the story. Each use of the `marked` card's ability is pointed out."""
    yield from _heading(replay)
    teller, (_, *chapters) = Teller(replay.texts, replay.equal_turns), _chapters(replay.events)
    tables, turn = iter(replay.tables), 0
    yield from _table(next(tables))
    for opening, *events in chapters:
        if opening["event"] == "turn":
            turn, seat = turn + 1, opening["seat"]
            yield from ("", f"Turn {turn}: seat {seat} ({replay.data['seats'][seat - 1]})")
        elif opening["event"] == "ending":
            yield from ("", STAGES[opening["stage"]])
        else:
            yield from _scores(replay, [opening, *events])
            continue
        sentences = list(teller.tell(events, marked))
        for sentence in sentences or ([] if replay.error else ["Nothing happens."]):
            yield from wrap(sentence, "  ", "    ")
        if opening["event"] == "turn" or opening["stage"] == "last_round":
            yield from _table(next(tables, replay.tables[-1]))
    if replay.error:
        yield from ("", "The game breaks off here.")


def _chapters(events: list[Event]) -> list[list[Event]]:
    """The deal, each turn, each stage of the ending, and the scores."""
    chapters: list[list[Event]] = [[]]
    for event in events:
        kind = event["event"]
        if kind in ("turn", "ending") or (kind == "score" and event["seat"] == 1):
            chapters.append([])
        chapters[-1].append(event)
    return chapters


def game_name(heading: dict[str, Any]) -> str:
    which = f"Game {heading['game']}" if heading["game"] else f"Deal {heading['deal']}"
    return f"{which} of seed {heading['seed']}"


def rules_name(heading: dict[str, Any]) -> str:
    return " with ".join(filter(None, [heading["rules"], ", ".join(heading["settings"])]))


def _heading(replay: Replay) -> Iterator[str]:
    data = replay.data
    yield from wrap(f"{game_name(data)}, by the rules {rules_name(data)}.")
    seats = [f"{name} in seat {seat}" for seat, name in enumerate(data["seats"], 1)]
    yield from wrap(f"The players are {joined(seats)}.")


def _table(table: View) -> Iterator[str]:
    yield ""
    yield from seat_lines(table, indent="    ")
    discards = plural(sum(table["discard"].values()), "discard")
    yield f"    {plural(len(table['deck']), 'card')} in the deck, {discards}"


def _scores(replay: Replay, events: list[Event]) -> Iterator[str]:
    *scores, winners = events
    parts = [part for part in SCORE_PARTS if part not in RARE_PARTS or any(s[part] for s in scores)]
    room = 11 if len(parts) == len(SCORE_PARTS) else 15  # for a name
    yield from ("", f"{'Scores':{room + 11}}" + "  ".join(part.capitalize() for part in parts))
    for score, name in zip(scores, replay.data["seats"], strict=True):
        figures = "  ".join(f"{score[part]:>{len(part)}}" for part in parts)
        yield f"  Seat {score['seat']}  {name:{room}.{room}} {figures}"
    yield from ("", tell_outcome(scores, winners))


def tell_outcome(scores: list[Event], winners: Event) -> str:
    best = max(score["score"] for score in scores)
    is_tie_broken = sum(score["score"] == best for score in scores) > len(winners["seats"])
    return tell_winners(winners["seats"]) + " The tie-break decides." * is_tie_broken
