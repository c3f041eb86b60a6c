"""The effects of a card. Each named kind is declared once: figures, limits, sentence and row."""

from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Discriminator, Tag, field_validator, model_validator

from highbohn_sim.files import BadKey, Model, find_name, match_name
from highbohn_sim.game.rules import limits
from highbohn_sim.game.rules.figures import Beanometer, Figure, Thalers, counted
from highbohn_sim.game.rules.triggers import Trigger, times_a_game


class _Kind(NamedTuple):
    sentence: str
    needs: tuple[str, ...] = ()
    allows: tuple[str, ...] = ()
    most_cards: int = limits.MAX_THALERS
    # For a kind that is the name of a triggered effect: that effect, before its figures.
    trigger: Mapping[str, Any] | None = None


_TOLL = {"when": "harvest", "by": "anyone", "min_thalers": 1, "do": "take"}
_END = {"when": "end", "do": "score"}


_KINDS = {
    "none": _Kind("No ability."),
    "third_field_price": _Kind("The third field costs {thalers}.", ("thalers",)),
    "beanometer": _Kind(
        "Fields of {bean} pay {beanometer}{unprotected}.", ("bean", "beanometer"), ("unprotected",)
    ),
    "extra_field": _Kind("An extra field for {bean}.", allows=("bean",)),
    "cash_bonus": _Kind(
        "At the end, 1 thaler for every {every} in cash.",
        ("every",),
        trigger=_END | {"per": "thaler"},
    ),
    "peek": _Kind("Before each own turn, see the deck's top card and keep it there or bury it."),
    "order_draw": _Kind("The cards drawn in phase 4 join the hand in any order."),
    "reorder": _Kind("Before each own turn, move one card within the hand."),
    "guest": _Kind(
        "A {bean} bean may join a field of any kind with at least {cards} in the game, "
        "and counts as that kind.",
        ("bean", "cards"),
    ),
    "plant_limit": _Kind(
        "Plant up to {cards} in phase 1.", ("cards",), most_cards=limits.MAX_PLANT
    ),
    "harvest_bonus": _Kind("A harvest worth exactly {worth} pays {thalers}.", ("worth", "thalers")),
    "stew": _Kind("Different beans may share a field, paying {beanometer}.", ("beanometer",)),
    "store": _Kind("Stores {cards} for later trades.", ("cards",), most_cards=limits.MAX_STORE),
    "no_protection": _Kind("A single bean may always be harvested."),
    "harvest_toll": _Kind(
        "Gain one discarded card as a thaler from anyone's paying harvest of {bean}{limit}.",
        ("bean",),
        ("limit",),
        trigger=_TOLL,
    ),
    "close_type": _Kind(
        "When bought, name a building type, which leaves the game after the others' last chance.",
        trigger={"when": "bought", "do": "close_type"},
    ),
    "stew_toll": _Kind(
        "Take one locked thaler from the yield of anyone's stew{limit}.",
        allows=("limit",),
        trigger=_TOLL,
    ),
    "end_bonus": _Kind("Scores {thalers} at the end.", ("thalers",), trigger=_END),
    "extra_draw": _Kind("Draw {more_cards} in phase 4.", ("cards",), most_cards=limits.MAX_DRAW),
    "extra_turn_up": _Kind(
        "Turn up {more_cards} in phase 2.", ("cards",), most_cards=limits.MAX_TURN_UP
    ),
    "discount": _Kind("Later buildings cost {thalers} less.", ("thalers",)),
}
ABILITY_KINDS = tuple(_KINDS)


class Ability(Model):
    """An effect that goes by the name of its kind. Figures that it does not use are None."""

    kind: str
    bean: str | None = None
    beanometer: Beanometer | None = None
    thalers: Thalers | None = None
    cards: Figure | None = None
    every: Figure | None = None
    worth: Figure | None = None
    unprotected: bool = False
    limit: Figure | None = None

    @field_validator("kind")
    @classmethod
    def _known_kind(cls, kind: str) -> str:
        return match_name(kind, ABILITY_KINDS, "ability")

    @model_validator(mode="after")
    def _check_figures(self) -> Self:
        kind, given = _KINDS[self.kind], self.figures()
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

    def as_trigger(self) -> dict[str, Any] | None:
        """The keys of the triggered effect that this kind names, if it names one."""
        trigger, figures = _KINDS[self.kind].trigger, self.figures()
        return {"amount": figures.pop("thalers", 1), **trigger, **figures} if trigger else None

    def describe(self) -> str:
        steps = (self.beanometer or {}).items()
        return _KINDS[self.kind].sentence.format(
            bean=self.bean or "any bean",
            beanometer=", ".join(f"{beans}→{thalers}" for beans, thalers in steps),
            thalers=counted(self.thalers, "thaler"),
            cards=counted(self.cards, "card"),
            more_cards=counted(self.cards, "more card"),
            limit=times_a_game(self.limit),
            every=self.every,
            worth=self.worth,
            unprotected=", and a single one is never protected" if self.unprotected else "",
        )


def _form_of(effect: object) -> str:
    if isinstance(effect, dict):
        return "named" if find_name("kind", map(str, effect)) else "spelt out"
    return "spelt out" if isinstance(effect, Trigger) else "named"


Effect = Annotated[
    Annotated[Ability, Tag("named")] | Annotated[Trigger, Tag("spelt out")], Discriminator(_form_of)
]
