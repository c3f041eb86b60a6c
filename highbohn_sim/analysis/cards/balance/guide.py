"""The buying guide: the tips that a run's figures suggest, played to drop those that do harm.

They need not be sure, since each is played before it is printed. None goes against a verdict.

One player follows a tip, in each seat of each deal in turn, and the others play as before. Without
the tip those games would be one and the same, with margins that add up to 0 and one win among them.
So the follower's own figures are paired differences, and no game need be played without the tip.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from highbohn_sim.analysis.cards import STAGES, Stage
from highbohn_sim.analysis.cards.balance import (
    BuyingGuide,
    Card,
    Entry,
    Figures,
    Followed,
    Outcome,
    PlayedTip,
    ThirdField,
)
from highbohn_sim.analysis.cards.verdicts import BEATEN, FAIR, STRONG, UNCLEAR, WEAK
from highbohn_sim.analysis.sections.claims import NOTABLE_GAIN, above, below, ranked
from highbohn_sim.files import match_name
from highbohn_sim.files.paths import shareable
from highbohn_sim.game.engine.player import MAX_ANCESTORS
from highbohn_sim.players.loading.loader import Wish, sure_name, with_cards
from highbohn_sim.players.loading.recipe import Recipe, changes_in
from highbohn_sim.report.parts import GUIDE_STRATEGY_FILE
from highbohn_sim.report.words import GAIN
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.job import TableRules, fresh_seed
from highbohn_sim.simulation.outcomes import win_share
from highbohn_sim.simulation.runner import Order, Runner
from highbohn_sim.simulation.sequential import Heat, race
from highbohn_sim.simulation.sums import Played
from highbohn_sim.stats.estimates import Estimate, half_width, mean, simultaneous
from highbohn_sim.words import listed

MOST_TO_BUY, MOST_TO_PASS = 4, 6  # cards with a tip of their own
MOST_NAMED = 8  # by one tip
THIRD_FIELD = "third field"

HARMLESS = 0.1  # thalers a game. No number of games could show that a loss is exactly 0.
ATTEMPTS = 3  # at a guide whose tips do not clash
MEASURES = 2  # the margin and the win share
TIP_GAMES_A_GAME = 3  # for each tip, under --games
FEWEST_TIP_GAMES = 600  # fewer could show next to nothing

_UNPLAYED: Followed = {
    "outcome": "unproven",
    "gain": None,
    "win_share_gain": None,
    "changes_play": None,
    "games": 0,
}
_WHEN = {
    STAGES: "",
    STAGES[:1]: "in the first third",
    STAGES[:2]: "before the last third",
    STAGES[1:]: "after the first third",
    STAGES[2:]: "in the last third",
}


@dataclass(frozen=True)
class Tip:
    """Its words and its entries come from the same fields, so they cannot disagree."""

    action: Literal["buy", "avoid"]
    names: Sequence[str]
    why: str
    stages: tuple[Stage, ...] = STAGES
    owning: str | None = None

    @property
    def entries(self) -> list[Entry]:
        conditions: Entry = {} if self.stages == STAGES else {"stage": list(self.stages)}
        if self.owning:
            conditions["owning"] = self.owning
        if self.action == "buy":
            return [{"buy": name, **conditions} for name in self.names]
        return [{"avoid": name, **conditions} for name in self.names]

    @property
    def words(self) -> str:
        what = listed(f"the {name}" if name == THIRD_FIELD else name for name in self.names)
        advice = f"buy {what} as soon as you can" if self.action == "buy" else f"pass over {what}"
        conditions = _WHEN[self.stages], self.owning and f"once you own {self.owning}"
        sentence = ", ".join(filter(None, [*conditions, advice]))
        return f"{sentence[0].upper()}{sentence[1:]}."


def suggest_tips(figures: Figures) -> list[Tip]:
    """Those on single cards come first, since the first entry that names a card decides."""
    cards = ranked(figures["cards"], lambda card: card["stake"])
    singles = [*_to_buy(cards), *_to_pass_over(cards)]
    named = {name for tip in singles for name in tip.names}
    others = [card for card in cards if _is_sound(card) and card["card"] not in named]
    groups = (tip for tip in _by_timing(others, figures["tolerance"]) if tip.names)
    field = _third_field(figures["third_field"]) if figures["third_field"] else ()
    return [*singles, *_best_pair(figures), *field, *groups]


def _gain(card: Card) -> Estimate | None:
    return card["chance"]["gain"] if card["seldom_bought"] else card["purchase"]["margin"]


def _is_sound(card: Card) -> bool:
    return card["verdict"] in (FAIR, UNCLEAR)


def _from(stage: Stage) -> tuple[Stage, ...]:
    return STAGES[STAGES.index(stage) :]


def _to_buy(cards: list[Card]) -> Iterator[Tip]:
    sound = [card for card in cards if _is_sound(card)]
    able = [card for card in sound if card["has_ability"]]
    reasons = {
        "It is too strong": [card for card in cards if card["verdict"] == STRONG],
        "It is bought less often than it should be": [c for c in sound if c["misplayed"]],
        "It is among the best buys": above(able, _gain, NOTABLE_GAIN),
    }
    tips: dict[str, Tip] = {}
    for reason, chosen in reasons.items():
        for card in chosen:
            why = f"{reason}, and gains its buyer {GAIN.unsigned.phrase(_gain(card))}."
            in_time = STAGES[: STAGES.index(card["too_late"])] if card["too_late"] else STAGES
            tips.setdefault(card["card"], Tip("buy", [card["card"]], why, in_time or STAGES))
    yield from list(tips.values())[:MOST_TO_BUY]


def _to_pass_over(cards: list[Card]) -> list[Tip]:
    """Late on, even a weak card may be worth having for the bonus."""
    weak = [
        Tip("avoid", [card["card"]], f"It is {card['verdict']}.", STAGES[:2])
        for card in cards
        if card["verdict"] in (WEAK, BEATEN)
    ]
    regretted = below([card for card in cards if _is_sound(card)], _gain, -NOTABLE_GAIN)
    mistakes = [Tip("avoid", [card["card"]], "Its buyers lost by it.") for card in regretted]
    return [*mistakes, *weak][:MOST_TO_PASS]


def _names(cards: Iterable[Card]) -> list[str]:
    return [card["card"] for card in cards][:MOST_NAMED]


def _by_timing(cards: list[Card], tolerance: float) -> Iterator[Tip]:
    able = [card for card in cards if card["has_ability"]]
    lasting = above(able, lambda card: card["gift"]["late"]["margin"], tolerance)
    yield Tip("buy", _names(lasting), "Such an ability still pays then.", _from("late"))
    plain = above([card for card in cards if not card["has_ability"]], _gain, 0.0)
    yield Tip("buy", _names(plain), "Even a plain card counts for the bonus.", _from("late"))
    good_early = above(able, lambda card: card["gift"]["early"]["margin"], tolerance)
    for stage in STAGES[1:]:
        faded = _names(card for card in good_early if card["too_late"] == stage)
        yield Tip("avoid", faded, "Such an ability comes too late by then.", _from(stage))


def _third_field(field: ThirdField) -> Iterator[Tip]:
    gifts = [gift for stage in STAGES if (gift := field["gift"][stage]["margin"])]
    if len(gifts) < len(STAGES):
        return
    paying = next((n for n, gift in enumerate(gifts) if gift.value <= field["price"]), None)
    if paying != 0:
        yield Tip("buy", [THIRD_FIELD], "As a gift it is worth its price then.", STAGES[:paying])
    if paying is not None:
        why = "Even as a gift it is worth less than its price then."
        yield Tip("avoid", [THIRD_FIELD], why, STAGES[paying:])


def _best_pair(figures: Figures) -> Iterator[Tip]:
    good = {c["card"] for c in figures["cards"] if _is_sound(c) or c["verdict"] == STRONG}
    for pair in figures["pairs"]["best"] if figures["pairs"] else ():
        if pair["confirmed"] and good.issuperset(pair["cards"]):
            one, other = pair["cards"]
            yield Tip("buy", [other], "The two are worth more together.", owning=one)
            return


def following(recipe: Recipe, tips: Sequence[Tip]) -> Recipe:
    wishes = [Wish.model_validate(entry) for tip in tips for entry in tip.entries]
    return with_cards(recipe, wishes, GUIDE_STRATEGY_FILE)


def judge(played: Played, players: int, alpha: float) -> Followed:
    totals = played.totals.read(DuelTally).contenders[0]
    gain, wins = mean(totals.margin, players - 1, alpha=alpha), win_share(totals.win, alpha)
    if not (gain and wins):
        return _UNPLAYED
    wins = wins.shifted(-1 / players)
    outcome: Outcome = "harmless" if gain.low > -HARMLESS else "unproven"
    return {
        "outcome": "harmful" if min(gain.high, wins.high) < 0 else outcome,
        "gain": gain,
        "win_share_gain": wins,
        "changes_play": bool(totals.margin.xx),
        "games": played.games,
    }


def _is_open(screened: Followed) -> bool:
    is_settled = screened["outcome"] == "harmless" and half_width(screened["gain"]) <= HARMLESS
    return screened["outcome"] != "harmful" and not is_settled


def _games_to_settle(screened: Followed | None, most: int) -> int:
    """They are played on other deals, so choosing their number here flatters no interval."""
    if not (screened and (gain := screened["gain"])):
        return most
    # A tip all but surely passes once the half-width is half its distance from a harmful loss.
    aim = min((HARMLESS + max(gain.low, 0)) / 2, HARMLESS)
    return min(round(screened["games"] * max(half_width(gain) / aim, 1) ** 2), most)


class TipGames(NamedTuple):
    screening: int  # for each tip
    each: int  # the most for one that passes the screening
    all_tips: int  # the most for all of those
    together: int  # for each try at the whole guide

    @staticmethod
    def usual(recipe: Recipe, games: int | None = None) -> "TipGames":
        most = usual_games("tips", [recipe])
        each = min(most, games * TIP_GAMES_A_GAME) if games else most
        each *= each >= FEWEST_TIP_GAMES
        return TipGames(each // 8, each, each * 9, each)


@dataclass
class TipTrials:
    """Plays tips, alone and then together, to find those that do no harm."""

    runner: Runner
    table_rules: TableRules
    recipe: Recipe
    seed: int
    budget: TipGames
    games: int = 0  # so far

    def guide(self, tips: Sequence[Tip]) -> BuyingGuide | None:
        """None if the run is stopped meanwhile."""
        found = self._each_alone(tips)
        together = self._together(tips, found)
        rows: list[PlayedTip] = [
            {"tip": tip.words, "why": tip.why, **found[place], "cards": tip.entries}
            for place, tip in enumerate(tips)
        ]
        origin, params = self.recipe.origin, self.recipe.params
        changed = [
            match_name(name, params, "parameter") for name in changes_in(self.recipe.argument)
        ]
        guide: BuyingGuide = {
            "tips": rows,
            "together": together,
            "harmless_loss": HARMLESS,
            "games": self.games,
            "extends": shareable(Path(origin)) if Path(origin).is_absolute() else sure_name(origin),
            "params": {name: params[name] for name in changed},
        }
        return None if self.runner.stopped else guide

    def _each_alone(self, tips: Sequence[Tip]) -> list[Followed]:
        """A short screening settles the plain cases, and shows what games the others need."""
        found: dict[int, Followed] = {}

        def play(places: list[int], heat: Heat) -> list[Followed]:
            hopeful = sum(each["outcome"] != "harmful" for each in found.values())
            most = min(heat.games, self.budget.all_tips // max(hopeful, 1))
            guides = [([tips[place]], _games_to_settle(found.get(place), most)) for place in places]
            found.update(zip(places, self._play(heat.name, guides), strict=True))
            return [found[place] for place in places]

        budget = self.budget
        heats = Heat("Screening tips", budget.screening), Heat("Playing tips", budget.each)
        race(range(len(tips)), heats, play, lambda done: [n for n, each in done if _is_open(each)])
        return list(found.values())

    def _together(self, tips: Sequence[Tip], found: list[Followed]) -> Followed | None:
        """While the harmless tips do harm together, the half that gained least is marked."""
        kept = [place for place, each in enumerate(found) if each["outcome"] == "harmless"]
        gains = {place: gain.value for place in kept if (gain := found[place]["gain"])}
        if len(kept) == 1:
            return found[kept[0]]
        for attempt in range(1, ATTEMPTS + 1):
            if not kept:
                break
            task, chosen = f"Playing guide {attempt} as a whole", [tips[p] for p in kept]
            (whole,) = self._play(task, [(chosen, self.budget.together)], ATTEMPTS)
            if whole["outcome"] != "harmful" or attempt == ATTEMPTS or len(kept) == 1:
                return whole
            for place in sorted(kept, key=gains.__getitem__)[: len(kept) // 2]:
                found[place] = {**found[place], "outcome": "clashes"}
                kept.remove(place)
        return None

    def _play(
        self, task: str, guides: Sequence[tuple[Sequence[Tip], int]], looks: int = 2
    ) -> list[Followed]:
        """Each with its games. A task has deals of its own, and all its intervals hold at once."""
        players, seed = self.table_rules.players, fresh_seed(self.seed, task)
        has_room = len(self.recipe.layers) + 2 <= MAX_ANCESTORS  # for the tips and the guard
        if not (has_room and any(games for _, games in guides)):
            return [_UNPLAYED] * len(guides)
        others = [self.recipe] * (players - 1)
        orders = [
            Order(
                duel_job(self.table_rules, seed, [following(self.recipe, tips)], others),
                games - games % players,  # the pairing needs whole deals
            )
            for tips, games in guides
        ]
        self.runner.progress.begin(task, sum(order.stop for order in orders))
        results = self.runner.play(orders)
        self.games += sum(played.games for played in results)
        alpha = simultaneous(len(guides) * MEASURES * looks)
        return [judge(played, players, alpha) for played in results]
