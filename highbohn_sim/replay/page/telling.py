"""Each step in words, as all heard it and as the seat that holds a secret knew it."""

from typing import NotRequired, TypedDict

from highbohn_sim.positions.text import plural
from highbohn_sim.replay.narration import SCORE_PARTS, STAGES, tell_outcome
from highbohn_sim.replay.sentences import Teller, breaths
from highbohn_sim.replay.transcript import Event

_PHASES = {
    1: "Seat {} takes the front card of its hand, to plant it.",
    2: "Seat {} is to turn up cards and trade.",
    3: "The trading is over. What was traded or kept must be planted.",
    4: "Seat {} is to draw.",
}


class Told(TypedDict):
    text: str
    seat: NotRequired[int]
    secret: NotRequired[str]  # what that seat hears in place of the text


class StepTeller:
    def __init__(self, seats: list[str], equal_turns: bool) -> None:
        self._seats, self._teller = seats, Teller(equal_turns=equal_turns)
        self._turn = self.active = 0
        self.chapter = "The deal"

    def tell(self, events: list[Event]) -> list[Told]:
        told = [each for breath in breaths(events) for each in self._tell(breath, events)]
        return told or [{"text": self._aside(events[-1])}]

    def _aside(self, event: Event) -> str:
        """For a step with only events that the story leaves out."""
        if event["event"] == "ability":
            return f"Seat {event['seat']} uses the {event['card']}."
        return _PHASES[event["phase"]].format(self.active)

    def _tell(self, breath: list[Event], events: list[Event]) -> list[Told]:
        event = breath[0]
        if news := self._new_chapter(event, events):
            return [{"text": news}]
        if event["event"] == "shuffle" and not self._turn:
            return [{"text": "The cards are dealt."}]
        sentences = self._teller.tell(breath)
        if in_public := _in_public(breath):
            text = f"Seat {event['seat']} {in_public}."
            return [{"text": text, "seat": event["seat"], "secret": " ".join(sentences)}]
        return [{"text": sentence} for sentence in sentences]

    def _new_chapter(self, event: Event, events: list[Event]) -> str | None:
        match event["event"]:
            case "turn":
                self._turn, self.active = self._turn + 1, event["seat"]
                self.chapter = f"Turn {self._turn}: seat {self.active}"
                return f"Seat {self.active} ({self._seats[self.active - 1]}) begins its turn."
            case "ending":
                self.chapter, self.active = STAGES[event["stage"]], 0
                return f"{self.chapter}."
            case "winners":
                self.chapter = "The scores"
                return tell_outcome([each for each in events if each["event"] == "score"], event)
        return None


def _in_public(breath: list[Event]) -> str | None:
    """What the others see of a move whose cards they do not."""
    event = breath[0]
    match event["event"]:
        case "draw":
            cause = f", by the {event['card']}" if "card" in event else ""
            return f"draws {plural(len(breath), 'card')}{cause}"
        case "peek":
            choice = "puts it at the bottom" if event["buried"] else "leaves it there"
            return f"looks at the top card of the deck and {choice}"
        case "reorder":
            return "moves a card within its hand"
        case "order_draw":
            return "puts the cards that it drew in order"
    return None


def score_rows(events: list[Event]) -> list[list[object]]:
    """Each part that anyone scored, with its figure for each seat, and then the totals."""
    scores = [event for event in events if event["event"] == "score"]
    parts = SCORE_PARTS[: SCORE_PARTS.index("score") + 1]
    return [
        [part.capitalize(), *(score[part] for score in scores)]
        for part in parts
        if part == "score" or any(score[part] for score in scores)
    ]
