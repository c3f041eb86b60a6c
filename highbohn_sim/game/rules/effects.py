"""The effects that a card can have: named abilities, and effects that a moment triggers.

Each kind of ability, moment and action is declared once, in a table below. Its entry gives the keys
that it takes, their limits, its sentence and the figures of its row in the engine's tables, where
it goes by the same name in capitals. docs/how-to/add-an-effect.md has the steps for a new one.
"""

import re
from collections.abc import Collection, Mapping
from typing import Annotated, Any, NamedTuple, Self

from pydantic import AfterValidator, Discriminator, Field, Tag, model_validator

from highbohn_sim.files import BadKey, Model, find_name
from highbohn_sim.files.names import quoted, suggest
from highbohn_sim.game.rules import limits
from highbohn_sim.game.rules.limits import Beanometer, Figure, Points, Thalers
from highbohn_sim.words import counted

# What comes of two abilities of one player that set the same thing.
LATER, SUM, ONCE = "later", "sum", "once"


class Kind(NamedTuple):
    """A kind of named ability. Its sentences are filled in with the ability's figures."""

    sentence: str
    needs: tuple[str, ...] = ()
    allows: tuple[str, ...] = ()
    most_cards: int = limits.MAX_THALERS
    sets: tuple[str, str] | None = None  # a thing, and what comes of setting it twice
    trigger: Mapping[str, Any] | None = None  # the triggered effect for which it is a name


_TOLL = {"when": "harvest", "by": "anyone", "min_thalers": 1, "do": "take"}
_END = {"when": "end", "do": "score"}

KINDS = {
    "none": Kind("No ability."),
    "third_field_price": Kind(
        "The third field costs {thalers}.", ("thalers",), sets=("the third field's price", LATER)
    ),
    "beanometer": Kind(
        "Fields of {bean} pay {beanometer}{unprotected}.",
        ("bean", "beanometer"),
        ("unprotected",),
        sets=("the beanometer of {bean}", LATER),
    ),
    "extra_field": Kind("An extra field for {bean}.", allows=("bean",)),
    "cash_bonus": Kind(
        "At the end, 1 thaler for every {every} in cash.",
        ("every",),
        sets=("a bonus for cash", SUM),
        trigger=_END | {"per": "thaler"},
    ),
    "peek": Kind(
        "Before each own turn, see the deck's top card and keep it there or bury it.",
        sets=("a look at the deck", ONCE),
    ),
    "order_draw": Kind(
        "The cards drawn in phase 4 join the hand in any order.",
        sets=("the ordering of a draw", ONCE),
    ),
    "reorder": Kind(
        "Before each own turn, move one card within the hand.",
        sets=("a move within the hand", ONCE),
    ),
    "guest": Kind(
        "A {bean} bean may join a field of any kind with at least {cards} in the game, "
        "and counts as that kind.",
        ("bean", "cards"),
        sets=("the guest bean", LATER),
    ),
    "plant_limit": Kind(
        "Plant up to {cards} in phase 1.",
        ("cards",),
        most_cards=limits.MAX_PLANT,
        sets=("the planting limit", LATER),
    ),
    "harvest_bonus": Kind(
        "A harvest worth exactly {worth} pays {thalers}.",
        ("worth", "thalers"),
        sets=("the harvest bonus", LATER),
    ),
    "stew": Kind(
        "Different beans may share a field, paying {beanometer}.",
        ("beanometer",),
        sets=("what a stew pays", LATER),
    ),
    "store": Kind(
        "Stores {cards} for later trades.",
        ("cards",),
        most_cards=limits.MAX_STORE,
        sets=("the room in the store", SUM),
    ),
    "no_protection": Kind(
        "A single bean may always be harvested.", sets=("the end of protection", ONCE)
    ),
    "harvest_toll": Kind(
        "Gain one discarded card as a thaler from anyone's paying harvest of {bean}{limit}.",
        ("bean",),
        ("limit",),
        sets=("the toll on {bean}", LATER),
        trigger=_TOLL,
    ),
    "close_type": Kind(
        "When bought, name a building type, which leaves the game after the others' last chance.",
        trigger={"when": "bought", "do": "close_type"},
    ),
    "stew_toll": Kind(
        "Take one locked thaler from the yield of anyone's stew{limit}.",
        allows=("limit",),
        sets=("the toll on stews", LATER),
        trigger=_TOLL,
    ),
    "end_bonus": Kind("Scores {thalers} at the end.", ("thalers",), trigger=_END),
    "extra_draw": Kind(
        "Draw {more_cards} in phase 4.",
        ("cards",),
        most_cards=limits.MAX_DRAW,
        sets=("the cards drawn", SUM),
    ),
    "extra_turn_up": Kind(
        "Turn up {more_cards} in phase 2.",
        ("cards",),
        most_cards=limits.MAX_TURN_UP,
        sets=("the cards turned up", SUM),
    ),
    "discount": Kind(
        "Later buildings cost {thalers} less{min_price}.",
        ("thalers",),
        ("min_price",),
        sets=("a discount", SUM),
    ),
}


class Moment(NamedTuple):
    """A value of `when`. Its words are filled in by `Trigger._occasion`."""

    words: str
    conditions: tuple[str, ...] = ()  # that mean something then, besides the limits
    has_actor: bool = True  # whether it is one player's doing, so that `by` means something
    comes_once: bool = False


MOMENTS = {
    "bought": Moment("When you buy this card", has_actor=False, comes_once=True),
    "turn_start": Moment("At the start of {turn}"),
    "plant": Moment("Whenever {who} plant{s} {card}", ("bean",)),
    "harvest": Moment(
        "Whenever {who} harvest{s} {crop}{paying}", ("bean", "min_beans", "min_thalers")
    ),
    "trade": Moment("Whenever {who} make{s} a trade{including}", ("bean",)),
    "gift": Moment("Whenever {who} make{s} a gift{including}", ("bean",)),
    "purchase": Moment("Whenever {who} buy{s} {building}{costing}", ("bean", "min_thalers")),
    "reshuffle": Moment("Whenever the discards are reshuffled", has_actor=False),
    "turn_end": Moment("At the end of {turn}"),
    "end": Moment("At the end of the game", has_actor=False, comes_once=True),
}


class Action(NamedTuple):
    """A value of `do`. Its words are filled in by `Trigger._outcome`."""

    words: str
    unit: str
    opposite: str = ""  # the words for a negative amount, if it may have one
    never_at: Mapping[str, str] = {}  # by moment: why it could not happen then
    needs: Mapping[str, str] = {}  # keys that it allows only one value of
    is_harmful: bool = False  # to those whom it befalls


ACTIONS = {
    "score": Action("{whom}score{s} {amount}", "point", opposite="{whom}lose{s} {amount}"),
    "take": Action(
        "{whom}take{s} {amount} from {pile}",
        "thaler",
        never_at={"reshuffle": "a thaler is a discarded card, and a reshuffle leaves none"},
    ),
    "draw": Action(
        "{whom}draw{s} {amount}", "card", never_at={"end": "nobody draws once the game has ended"}
    ),
    "pay": Action("{whom}pay{s} {amount}", "thaler", is_harmful=True),
    "discard": Action(
        "{whom}discard{s} {amount} from the back of the hand", "card", is_harmful=True
    ),
    "steal": Action("take {amount} at random from the hand of {victim}", "card", is_harmful=True),
    "keep": Action(
        "{amount} that would be discarded stay{one} in the field",
        "bean",
        needs={"when": "harvest", "by": "owner", "to": "owner"},
    ),
}

# By value of `to`: whom the action befalls.
_TARGETS = {
    "owner": "you",
    "actor": "that player",
    "rivals": "each rival",
    "leader": "the leading rival",
}

# By value of `per`: what is counted, and where.
COUNTS = {
    "building": ("building", "you own"),
    "field": ("field", "you have"),
    "thaler": ("thaler", "you have"),
    "hand_card": ("card", "in your hand"),
}
# By value of `by`: who acts, and whose turn it is.
_ACTORS = {
    "owner": ("you", "each of your turns"),
    "rival": ("a rival", "each rival's turn"),
    "anyone": ("anyone", "every turn"),
}


def unknown_part(noun: str, given: str, known: Collection[str]) -> str:
    guess = suggest(given, known)
    return (
        f"unknown {noun} {quoted(given)}. {guess + ' ' if guess.endswith('?') else ''}"
        f"There are: {', '.join(known)}. docs/how-to/add-an-effect.md shows how to add one."
    )


def _one_of(noun: str, known: Collection[str]) -> AfterValidator:
    def spell(given: str) -> str:
        if not (name := find_name(given, known)):
            raise BadKey((), unknown_part(noun, given, known))
        return name

    return AfterValidator(spell)


class Trigger(Model):
    """An effect that waits for a moment, and then does something for or to a player."""

    when: Annotated[str, _one_of("moment", MOMENTS)]
    by: Annotated[str, _one_of("actor", _ACTORS)] = "owner"
    bean: str | tuple[str, ...] | None = None  # of several, any will do
    min_beans: Annotated[int, Field(ge=0, le=limits.MAX_DECK)] = 0
    min_thalers: Thalers = 0
    do: Annotated[str, _one_of("action", ACTIONS)]
    to: Annotated[str, _one_of("target", _TARGETS)] = "owner"
    amount: Points = 1
    per: Annotated[str, _one_of("count", COUNTS)] | None = None
    every: Figure = 1
    limit: Figure | None = None
    per_turn: Figure | None = None

    @property
    def beans(self) -> tuple[str, ...]:
        return (self.bean,) if isinstance(self.bean, str) else self.bean or ()

    @model_validator(mode="after")
    def _check_sense(self) -> Self:
        moment, action = MOMENTS[self.when], ACTIONS[self.do]
        for key in Trigger.model_fields:
            suited = [when for when, each in MOMENTS.items() if key in each.conditions]
            if suited and getattr(self, key) and self.when not in suited:
                problem = f'this could never hold at "{self.when}".'
                raise BadKey((key,), f"{problem} It goes with: {', '.join(suited)}.")
        if self.bean == ():
            raise BadKey(("bean",), "the list is empty. Name a bean, or leave the key out.")
        if self.by == "rival" and not moment.has_actor:
            raise BadKey(("by",), f'this could never fire: "{self.when}" is no rival\'s doing.')
        if reason := action.never_at.get(self.when):
            raise BadKey(("do",), f"this could never fire: {reason}.")
        for key, value in action.needs.items():
            if getattr(self, key) != value:
                raise BadKey((key,), f'"{self.do}" works only with {key} = "{value}".')
        if self.to == "actor" and not moment.has_actor:
            raise BadKey(("to",), f'there is no actor: "{self.when}" is no one player\'s doing.')
        if self.do == "steal" and self.befalls_only_owner:
            problem = 'say whose hand it steals from: "leader", "rivals", or "actor" with `by`.'
            raise BadKey(("to",), problem)
        if self.amount == 0 or (self.amount < 0 and not action.opposite):
            least = "above or below 0" if action.opposite else "at least 1"
            raise BadKey(("amount",), f"must be {least}, not {self.amount}.")
        if self.every > 1 and not self.per:
            raise BadKey(("every",), 'says how many of `per` count once. Add per = "thaler", say.')
        return self

    @property
    def befalls_only_owner(self) -> bool:
        return self.to == "owner" or (self.to, self.by) == ("actor", "owner")

    @property
    def helps_owner(self) -> bool:
        """Whether more of it makes a stronger card."""
        is_welcome = self.amount > 0 and not ACTIONS[self.do].is_harmful
        return is_welcome == self.befalls_only_owner

    def row(self) -> dict[str, Any]:
        """Its figures in the engine's tables, with names in place of indices."""
        keys = {key: value for key, value in self if key not in ("by", "do") and value is not None}
        by = "anyone" if self.when == "reshuffle" else self.by
        heard = {"by_owner": by != "rival", "by_rival": by != "owner"}
        return {"kind": "triggered", "action": self.do, **keys, **heard}

    def describe(self) -> str:
        limits = "" if MOMENTS[self.when].comes_once else _at_most(self.limit, self.per_turn)
        return f"{self._occasion()}, {self._outcome()}{limits}."

    def _occasion(self) -> str:
        (who, turn), least = _ACTORS[self.by], self.min_thalers
        bean = " or ".join(self.beans)
        size = f"{self.min_beans} or more " if self.min_beans > 1 else ""
        kind = re.sub(r" beans?(?= or |$)", "", bean) + " " * bool(bean)
        coin = f"{bean} thaler" if bean else "thaler"
        paid_in = f" with {coin}s" if bean else ""
        return MOMENTS[self.when].words.format(
            who=who,
            turn=turn,
            s="" if self.by == "owner" else "s",
            card=f"{'an' if re.match('[aeiou]', kind, re.I) else 'a'} {kind}bean",
            crop=f"{size}{kind}beans" if size or bean else "a field",
            paying=f" for at least {counted(least, 'thaler')}" if least else "",
            including=f" that includes {kind}beans" if bean else "",
            building="another building" if self.by == "owner" else "a building",
            costing=f" for at least {counted(least, coin)}" if least else paid_in,
        )

    def _outcome(self) -> str:
        action = ACTIONS[self.do]
        deed = (action.words if self.amount > 0 else action.opposite).format(
            whom="" if self.befalls_only_owner else f"{_TARGETS[self.to]} ",
            s="" if self.befalls_only_owner else "s",
            victim=_TARGETS[self.to],
            amount=counted(abs(self.amount), action.unit),
            one="s" if self.amount == 1 else "",
            pile="that field's discards" if self.when == "harvest" else "the discard pile",
        )
        if not self.per:
            return deed
        noun, where = COUNTS[self.per]
        each = f"every {self.every} {noun}s" if self.every > 1 else f"each {noun}"
        return f"{deed} for {each} {where}"


class Ability(Model):
    """An effect that goes by the name of its kind. Figures that it does not use are None."""

    kind: Annotated[str, _one_of("ability", KINDS)]
    bean: str | None = None
    beanometer: Beanometer | None = None
    thalers: Thalers | None = None
    cards: Figure | None = None
    every: Figure | None = None
    worth: Figure | None = None
    unprotected: bool = False
    limit: Figure | None = None
    min_price: Thalers | None = None

    @property
    def beans(self) -> tuple[str, ...]:
        return () if self.bean is None else (self.bean,)

    @model_validator(mode="after")
    def _check_figures(self) -> Self:
        kind, given = KINDS[self.kind], self.figures()
        usable = kind.needs + kind.allows
        for figure in given:
            if figure not in usable:
                raise BadKey(
                    (figure,),
                    f'the ability "{self.kind}" does not use this figure. It takes '
                    f"{', '.join(usable) or 'no figures'}. Remove the key or give another kind.",
                )
        for figure in kind.needs:
            if figure not in given:
                needs = " and ".join(kind.needs)
                raise BadKey((figure,), f'missing. The ability "{self.kind}" needs {needs}.')
        if self.cards and self.cards > kind.most_cards:
            raise BadKey(("cards",), f"must be at most {kind.most_cards}, not {self.cards}.")
        return self

    def figures(self) -> dict[str, Any]:
        """The figures in use, by name."""
        return self.model_dump(exclude={"kind"}, exclude_defaults=True)

    def as_trigger(self) -> Trigger | None:
        """The triggered effect that this kind names, if it names one."""
        keys, figures = KINDS[self.kind].trigger, self.figures()
        amount = figures.pop("thalers", 1)
        # It is not validated, since a name may stand for more than users can spell out.
        return Trigger.model_construct(amount=amount, **keys, **figures) if keys else None

    def row(self) -> dict[str, Any]:
        """Its figures in the engine's tables, with names in place of indices."""
        trigger = self.as_trigger()
        return (trigger.row() if trigger else self.figures()) | {"kind": self.kind}

    def describe(self) -> str:
        steps = (self.beanometer or {}).items()
        return KINDS[self.kind].sentence.format(
            bean=self.bean or "any bean",
            beanometer=", ".join(f"{beans}→{thalers}" for beans, thalers in steps),
            thalers=counted(self.thalers or 0, "thaler"),
            cards=counted(self.cards or 0, "card"),
            more_cards=counted(self.cards or 0, "more card"),
            limit=_at_most(self.limit),
            min_price=f", but at least {self.min_price}" if self.min_price else "",
            every=self.every,
            worth=self.worth,
            unprotected=", and a single one is never protected" if self.unprotected else "",
        )


def _at_most(in_a_game: int | None, in_a_turn: int | None = None) -> str:
    limits = [
        {1: "once", 2: "twice"}.get(times, f"{times} times") + f" a {span}"
        for times, span in ((in_a_turn, "turn"), (in_a_game, "game"))
        if times
    ]
    return f", at most {' and '.join(limits)}" if limits else ""


def _form_of(effect: object) -> str:
    if isinstance(effect, dict):
        return "named" if find_name("kind", map(str, effect)) else "spelt out"
    return "spelt out" if isinstance(effect, Trigger) else "named"


Effect = Annotated[
    Annotated[Ability, Tag("named")] | Annotated[Trigger, Tag("spelt out")], Discriminator(_form_of)
]
