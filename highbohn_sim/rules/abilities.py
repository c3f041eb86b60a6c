"""The kinds of ability that a building can have, their figures and their wording."""

from typing import Any, NamedTuple, Self

from pydantic import field_validator, model_validator

from highbohn_sim.files import BadKey, Model, match_name
from highbohn_sim.rules import limits
from highbohn_sim.rules.figures import Beanometer, Figure, Thalers


class _Kind(NamedTuple):
    sentence: str
    needs: tuple[str, ...] = ()
    allows: tuple[str, ...] = ()


_KINDS = {
    "none": _Kind("No ability."),
    "third_field_price": _Kind("The third field costs {thalers}.", ("thalers",)),
    "beanometer": _Kind(
        "Fields of {bean} pay {beanometer}{unprotected}.", ("bean", "beanometer"), ("unprotected",)
    ),
    "extra_field": _Kind("An extra field for {bean}.", allows=("bean",)),
    "cash_bonus": _Kind("At the end, 1 thaler for every {every} in cash.", ("every",)),
    "peek": _Kind("Before each own turn, see the deck's top card and keep it there or bury it."),
    "order_draw": _Kind("The cards drawn in phase 4 join the hand in any order."),
    "reorder": _Kind("Before each own turn, move one card within the hand."),
    "guest": _Kind(
        "A {bean} bean may join a field of any kind with at least {cards} in the game, "
        "and counts as that kind.",
        ("bean", "cards"),
    ),
    "plant_limit": _Kind("Plant up to {cards} in phase 1.", ("cards",)),
    "harvest_bonus": _Kind("A harvest worth exactly {worth} pays {thalers}.", ("worth", "thalers")),
    "stew": _Kind("Different beans may share a field, paying {beanometer}.", ("beanometer",)),
    "store": _Kind("Stores {cards} for later trades.", ("cards",)),
    "no_protection": _Kind("A single bean may always be harvested."),
    "harvest_toll": _Kind(
        "Gain one discarded card as a thaler from anyone's paying harvest of {bean}.", ("bean",)
    ),
    "close_type": _Kind(
        "When bought, name a building type, which leaves the game after the others' last chance."
    ),
    "stew_toll": _Kind("Take one locked thaler from the yield of anyone's stew."),
    "end_bonus": _Kind("Scores {thalers} at the end.", ("thalers",)),
}
ABILITY_KINDS = tuple(_KINDS)

_MOST_CARDS = {"plant_limit": limits.MAX_PLANT, "store": limits.MAX_STORE}


class Ability(Model):
    """What a card does. Figures that its kind does not use are None or False."""

    kind: str
    bean: str | None = None
    beanometer: Beanometer | None = None
    thalers: Thalers | None = None
    cards: Figure | None = None
    every: Figure | None = None
    worth: Figure | None = None
    unprotected: bool = False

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
        most = _MOST_CARDS.get(self.kind)
        if most and self.cards and self.cards > most:
            raise BadKey(("cards",), f"must be at most {most}, not {self.cards}.")
        return self

    def figures(self) -> dict[str, Any]:
        """The figures in use, by name."""
        return self.model_dump(exclude={"kind"}, exclude_defaults=True)

    def describe(self) -> str:
        steps = (self.beanometer or {}).items()
        return _KINDS[self.kind].sentence.format(
            bean=self.bean or "any bean",
            beanometer=", ".join(f"{beans}→{thalers}" for beans, thalers in steps),
            thalers=_counted(self.thalers, "thaler"),
            cards=_counted(self.cards, "card"),
            every=self.every,
            worth=self.worth,
            unprotected=", and a single one is never protected" if self.unprotected else "",
        )


def _counted(number: int | None, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
