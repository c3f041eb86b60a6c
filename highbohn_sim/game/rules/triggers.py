"""Triggered effects: when, by whom, under which conditions, and what happens."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from highbohn_sim.files import BadKey, Model
from highbohn_sim.game.rules import limits
from highbohn_sim.game.rules.figures import Figure, Points, counted

When = Literal["bought", "turn_start", "harvest", "trade", "gift", "purchase", "reshuffle", "end"]

# The conditions that mean something at each moment, besides `limit`.
_CONDITIONS = {
    "harvest": ("bean", "min_beans", "min_thalers"),
    "trade": ("bean",),
    "gift": ("bean",),
    "purchase": ("bean", "min_thalers"),
}
_NOBODYS = {
    "bought": "When you buy this card",
    "reshuffle": "Whenever the discards are reshuffled",
    "end": "At the end of the game",
}
_IMPOSSIBLE = {
    ("end", "draw"): "nobody draws once the game has ended",
    ("reshuffle", "take"): "a thaler is a discarded card, and a reshuffle leaves none",
}
_WHO = {"owner": "you", "rival": "a rival", "anyone": "anyone"}
_COUNTED = {
    "building": "you own",
    "field": "you have",
    "thaler": "you have",
    "card": "in your hand",
}


class Trigger(Model):
    when: When
    by: Literal["owner", "rival", "anyone"] = "owner"
    bean: str | None = None
    min_beans: Annotated[int, Field(ge=0, le=limits.MAX_DECK)] = 0
    min_thalers: Annotated[int, Field(ge=0, le=limits.MAX_THALERS)] = 0
    do: Literal["score", "take", "draw"]
    amount: Points = 1
    per: Literal["building", "field", "thaler", "hand_card"] | None = None
    every: Figure = 1
    limit: Figure | None = None

    @model_validator(mode="after")
    def _check_sense(self) -> Self:
        for condition in _CONDITIONS["harvest"]:
            if getattr(self, condition) and condition not in _CONDITIONS.get(self.when, ()):
                moments = ", ".join(when for when, its in _CONDITIONS.items() if condition in its)
                problem = f'this could never hold at "{self.when}". It goes with: {moments}.'
                raise BadKey((condition,), problem)
        if self.by == "rival" and self.when in _NOBODYS:
            raise BadKey(("by",), f'this could never fire: "{self.when}" is no rival\'s doing.')
        if reason := _IMPOSSIBLE.get((self.when, self.do)):
            raise BadKey(("do",), f"this could never fire: {reason}.")
        if self.amount == 0 or (self.amount < 0 and self.do != "score"):
            least = "above or below 0" if self.do == "score" else "at least 1"
            raise BadKey(("amount",), f"must be {least}, not {self.amount}.")
        if self.every > 1 and not self.per:
            raise BadKey(("every",), 'says how many of `per` count once. Add per = "thaler", say.')
        return self

    def describe(self) -> str:
        limit = None if self.when in ("bought", "end") else self.limit  # these come only once
        return f"{self._occasion()}, {self._outcome()}{times_a_game(limit)}."

    def _occasion(self) -> str:
        if self.when in _NOBODYS:
            return _NOBODYS[self.when]
        if self.when == "turn_start":
            whose = {"owner": "each of your turns", "rival": "each rival's turn"}
            return f"At the start of {whose.get(self.by, 'every turn')}"
        s, bean = "s" * (self.by != "owner"), self.bean
        size = f"{self.min_beans} or more " if self.min_beans > 1 else ""
        kind = f"{bean.removesuffix(' beans').removesuffix(' bean')} " if bean else ""
        crop = f"{size}{kind}beans" if size or bean else "a field"
        with_bean = f" that includes {kind}beans" if bean else ""
        building = "another building" if self.by == "owner" else "a building"
        price = f" for at least {counted(self.min_thalers, 'thaler')}" if self.min_thalers else ""
        paid = counted(self.min_thalers, f"{bean} thaler" if bean else "thaler")
        cost = f" for at least {paid}" if self.min_thalers else f" with {bean} thalers" * bool(bean)
        deed = {
            "harvest": f"harvest{s} {crop}{price}",
            "trade": f"make{s} a trade{with_bean}",
            "gift": f"make{s} a gift{with_bean}",
            "purchase": f"buy{s} {building}{cost}",
        }
        return f"Whenever {_WHO[self.by]} {deed[self.when]}"

    def _outcome(self) -> str:
        count, rate = abs(self.amount), ""
        if self.per:
            noun = self.per.removeprefix("hand_")
            each = f"every {self.every} {noun}s" if self.every > 1 else f"each {noun}"
            rate = f" for {each} {_COUNTED[noun]}"
        if self.do == "score":
            return f"{'score' if self.amount > 0 else 'lose'} {counted(count, 'point')}{rate}"
        if self.do == "draw":
            return f"draw {counted(count, 'card')}{rate}"
        source = "that field's discards" if self.when == "harvest" else "the discard pile"
        return f"take {counted(count, 'thaler')} from {source}{rate}"


def times_a_game(limit: int | None) -> str:
    times = {1: "once", 2: "twice"}.get(limit or 0, f"{limit} times")
    return f", at most {times} a game" if limit else ""
