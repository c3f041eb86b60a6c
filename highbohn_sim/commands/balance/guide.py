"""Playing tips, so that the buying guide holds only those that do no harm.

One player follows a tip, in each seat of each deal in turn, and the others play as before. Without
the tip those games would be one and the same, with margins that add up to 0 and one win among them.
So the follower's own figures are paired differences, and no game need be played without the tip.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from highbohn_sim.commands.balance.budgets import TipGames
from highbohn_sim.commands.balance.result import BuyingGuide, Followed, Outcome, PlayedTip
from highbohn_sim.commands.balance.tips import Tip
from highbohn_sim.commands.shared.wins import win_share
from highbohn_sim.engine.player import MAX_ANCESTORS
from highbohn_sim.files import match_name
from highbohn_sim.loading.changes import changes_in
from highbohn_sim.loading.files import Wish
from highbohn_sim.loading.loader import sure_name, with_cards
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.report.parts import GUIDE_STRATEGY_FILE
from highbohn_sim.runner.batches.duel import DuelTally
from highbohn_sim.runner.checkpoint import Played
from highbohn_sim.runner.job import TableRules, duel_job, fresh_seed
from highbohn_sim.runner.runner import Order, Runner
from highbohn_sim.stats.estimates import half_width, mean, shifted, simultaneous

HARMLESS = 0.1  # thalers a game. No number of games could show that a loss is exactly 0.
ATTEMPTS = 3  # at a guide whose tips do not clash
MEASURES = 2  # the margin and the win share

_UNPLAYED: Followed = {
    "outcome": "unproven",
    "gain": None,
    "win_share_gain": None,
    "changes_play": None,
    "games": 0,
}


def following(recipe: Recipe, tips: Sequence[Tip]) -> Recipe:
    wishes = [Wish.model_validate(entry) for tip in tips for entry in tip.entries]
    return with_cards(recipe, wishes, GUIDE_STRATEGY_FILE)


def judge(played: Played, players: int, alpha: float) -> Followed:
    totals = played.totals.read(DuelTally).contenders[0]
    gain, wins = mean(totals.lead, players - 1, alpha=alpha), win_share(totals.win, alpha)
    if not (gain and wins):
        return _UNPLAYED
    wins = shifted(wins, -1 / players)
    outcome: Outcome = "harmless" if gain["low"] > -HARMLESS else "unproven"
    return {
        "outcome": "harmful" if min(gain["high"], wins["high"]) < 0 else outcome,
        "gain": gain,
        "win_share_gain": wins,
        "changes_play": bool(totals.lead.xx),
        "games": played.games,
    }


def _is_settled(screened: Followed) -> bool:
    return screened["outcome"] == "harmless" and half_width(screened["gain"]) <= HARMLESS


def _games_to_settle(screened: Followed, most: int) -> int:
    """They are played on other deals, so choosing their number here flatters no interval."""
    gain = screened["gain"]
    if not gain:
        return most
    # A tip all but surely passes once the half-width is half its distance from a harmful loss.
    aim = min((HARMLESS + max(gain["low"], 0)) / 2, HARMLESS)
    return min(round(screened["games"] * max(half_width(gain) / aim, 1) ** 2), most)


@dataclass
class TipTrials:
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
        params = self.recipe.params
        changed = [
            match_name(name, params, "parameter") for name in changes_in(self.recipe.argument)
        ]
        guide: BuyingGuide = {
            "tips": rows,
            "together": together,
            "harmless_loss": HARMLESS,
            "games": self.games,
            "extends": sure_name(self.recipe.origin),
            "params": {name: params[name] for name in changed},
        }
        return None if self.runner.stopped else guide

    def _each_alone(self, tips: Sequence[Tip]) -> list[Followed]:
        """A short screening settles the plain cases, and shows what games the others need."""
        found = self._play("Screening tips", [([tip], self.budget.screening) for tip in tips])
        hopeful = [place for place, each in enumerate(found) if each["outcome"] != "harmful"]
        most = min(self.budget.each, self.budget.all_tips // max(len(hopeful), 1))
        left = [place for place in hopeful if not _is_settled(found[place])]
        again = [([tips[place]], _games_to_settle(found[place], most)) for place in left]
        for place, each in zip(left, self._play("Playing tips", again), strict=True):
            found[place] = each
        return found

    def _together(self, tips: Sequence[Tip], found: list[Followed]) -> Followed | None:
        """While the harmless tips do harm together, the half that gained least is marked."""
        kept = [place for place, each in enumerate(found) if each["outcome"] == "harmless"]
        gains = {place: gain["value"] for place in kept if (gain := found[place]["gain"])}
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
        self.runner.begin(task, sum(order.stop for order in orders))
        results = self.runner.play(orders)
        self.games += sum(played.games for played in results)
        alpha = simultaneous(len(guides) * MEASURES * looks)
        return [judge(played, players, alpha) for played in results]
