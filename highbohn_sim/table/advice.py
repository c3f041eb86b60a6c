"""Advice: the options that are open to a seat, ranked by rollouts, and told in words."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from highbohn_sim.game.engine.table import Table
from highbohn_sim.game.positions.view import wrap
from highbohn_sim.report.words import PERCENT, Unit
from highbohn_sim.simulation.outcomes import Outcomes
from highbohn_sim.simulation.sequential import Heat, race
from highbohn_sim.stats.estimates import ALPHA, Estimate, exact, simultaneous, within
from highbohn_sim.strategy.helpers import cards_a_turn
from highbohn_sim.table.options import NOTHING
from highbohn_sim.words import counted

FIRST_HEAT = 128  # deals, at the most
GROWTH = 4  # each later heat adds one part in so many
WHOLE_GAME = 150  # its turns times its players, with four of them under the printed rules
LATER_DECK = 0.45  # of all cards, about
SHORTEST = 0.25  # of a whole game: setting a rollout up takes time too

WIN_GAP, THALER_GAP = Unit(1, 100, signed=True), Unit(1, signed=True)
_NOTHING = {
    "buying": "buy nothing",
    "harvesting": "harvest nothing",
    "planting": "plant no more",
    "trading": "make none of these trades",
}
_NO_CHOICE = {
    "buying": "The seat can pay for nothing now.",
    "harvesting": "The seat has no field that it may harvest.",
    "planting": "There is only one way to plant this card.",
    "trading": "The judge sees no trade that is worth proposing.",
}


def growing_heats(options: int, budget: int) -> Iterator[Heat]:
    """Each has the deals of the last, and more. The `budget` is for all options together."""
    first = deals = max(min(FIRST_HEAT, budget // (GROWTH * options)), 2)
    yield Heat("", deals)
    while deals < budget // 2:
        deals += max(deals // GROWTH, first)
        yield Heat("", deals)


class Ranking:
    """Races options on the same deals, and spends no rollout on one that is ruled out."""

    def __init__(
        self,
        options: list[str],
        play: Callable[[list[str], range], list[Outcomes]],
        heats: Sequence[Heat],
        budget: int,
        any_look: bool,
    ) -> None:
        self._play, self._any_look = play, any_look
        self._left = max(budget, heats[0].games * len(options))
        self.outcomes = dict(zip(options, play(options, range(0)), strict=True))
        self.contenders = options  # those that are not ruled out
        race(
            options, heats, self._play_heat, lambda _: self.contenders * (len(self.contenders) > 1)
        )
        best = min(self.contenders, key=lambda name: self._behind(name, self.contenders[0]))
        self.order = sorted(options, key=lambda name: (name != best, self._behind(name, best)))

    def _play_heat(self, field: list[str], heat: Heat) -> list[Outcomes]:
        start = len(self.outcomes[field[0]])
        deals = range(start, min(heat.games, start + self._left // len(field)))
        self._left -= len(deals) * len(field)
        for name, more in zip(field, self._play(field, deals), strict=True):
            self.outcomes[name] += more
        self.contenders = [one for one in field if not any(self._beats(x, one) for x in field)]
        return [self.outcomes[name] for name in field]

    def _gaps(self, one: str, other: str, alpha: float = ALPHA) -> tuple[Estimate, Estimate]:
        """The differences in win share and in margin, on the deals that both have."""
        if one == other:
            return exact(0.0), exact(0.0)
        gaps = self.outcomes[one] - self.outcomes[other]
        return gaps.win_change(self._any_look, alpha), gaps.margin(self._any_look, alpha)

    def _beats(self, one: str, other: str) -> bool:
        """Thalers tell sooner than wins, but count only where the wins agree."""
        wins, thalers = self._gaps(one, other, simultaneous(len(self.outcomes) - 1))
        return wins.low > 0 or (thalers.low > 0 and wins.value >= 0)

    def _behind(self, one: str, other: str) -> list[float]:
        return [-gap.value for gap in self._gaps(one, other)]

    def reason(self) -> str:
        """Where the lead of the best option over the next comes from."""
        if len(self.order) < 2:
            return ""
        gaps = self.outcomes[self.order[0]] - self.outcomes[self.order[1]]
        own, margin = gaps.score().value, gaps.margin().value
        told = [f"{abs(x):.1f} {'more' if x >= 0 else 'fewer'}" for x in (own, own - margin)]
        return f"this seat ends with {told[0]} thalers, and a rival with {told[1]}"

    def describe(self, name: str, handicap: float, least_score: float) -> dict[str, Any]:
        own, best = self.outcomes[name], self.outcomes[self.order[0]]
        wins, thalers = self._gaps(name, self.order[0])
        share = own.win_share(self._any_look)
        if len(own) < len(best):  # its few deals may have been good ones for any move
            value = min(max(best.win_share().value + wins.value, 0.0), 1.0)
            share = Estimate(value, min(share.low, value), max(share.high, value))
        return {
            "do": name,
            "playouts": len(own),
            "ruled_out": name not in self.contenders,
            "win_share": share,
            "win_share_change": self._gaps(name, NOTHING)[0] if NOTHING in self.outcomes else None,
            "score": within(own.score(self._any_look).shifted(handicap), least_score),
            "against_best": {"win_share": wins, "thalers": thalers},
        }


def games_left(table: Table) -> float:
    """About how long a rollout takes, so that no clock need say."""
    rules = table.rules
    decks = max(rules.exhaustions - table.exhausted - 1, 0)
    cards = table.deck_size + decks * LATER_DECK * rules.deck_size
    return (cards / cards_a_turn(rules) + 2) * table.players / WHOLE_GAME


def weight_of(about: str, options: Sequence[dict[str, Any]]) -> float:
    """In thalers: what the best option gains over letting the chance go, or else over the worst."""
    gaps = {each["do"]: -each["against_best"]["thalers"].value for each in options}
    return float(
        max(gaps[NOTHING] if NOTHING in gaps and about != "planting" else max(gaps.values()), 0)
    )


def advice_lines(advice: dict[str, Any]) -> Iterator[str]:
    for each in advice, *advice["others"]:
        yield ""
        yield from wrap(f"Seat {each['seat']}, on {each['about']}. {' '.join(hint_of(each))}")
        yield ""
        yield f"    {'Win share':23}{'Against the first':23}{'In thalers':22}Playouts"
        for place, option in enumerate(each["options"]):
            yield from wrap(_name(each, option) + " (ruled out)" * option["ruled_out"], "  ")
            share, gaps = PERCENT.phrase(option["win_share"]), option["against_best"]
            wins = WIN_GAP.phrase(gaps["win_share"]) if place else ""
            thalers = THALER_GAP.phrase(gaps["thalers"]) if place else ""
            yield f"    {share:22} {wins:22} {thalers:22} {option['playouts']:7,}"
    yield ""
    yield from wrap(
        f"Brackets hold 95% intervals. Every seat plays on as {advice['strategy']}, and the cards "
        "that this seat cannot see are dealt afresh each time. Thalers count the seat's margin: "
        "its score less the mean of the others'."
    )


def hint_of(advice: dict[str, Any]) -> list[str]:
    """The verdict on one decision, and its reason."""
    best, *others = advice["options"]
    if not others:
        return [_NO_CHOICE.get(advice["about"], "There is no choice.")]
    told = f"{'Best' if advice['decided'] else 'Ahead'}: {_name(advice, best)}."
    reason = f"Against “{_name(advice, others[0])}”, {advice['reason']}."
    rivals = counted(sum(not each["ruled_out"] for each in others), "other option")
    return [told, reason] + [f"But {rivals} could be as good."] * (not advice["decided"])


def _name(advice: dict[str, Any], option: dict[str, Any]) -> str:
    if option["do"] == NOTHING:
        return _NOTHING[advice["about"]]
    if deal := re.fullmatch(r"trade (\d)(?: give (.*?))?(?: take (.*))?", option["do"]):
        return f"give {deal[2] or 'nothing'} to seat {deal[1]} for {deal[3] or 'nothing'}"
    return str(option["do"])
