"""How many games go to what. It follows from the kind of player, since no run looks at a clock."""

from dataclasses import dataclass, replace

from highbohn_sim.analysis.cards.results import STAGES
from highbohn_sim.players.loading.recipe import Recipe

GLANCE = 100  # games
TIP_GAMES_A_GAME = 3  # for each tip, under --games
FEWEST_TIP_GAMES = 600  # fewer could show next to nothing
GAMES_FOR_A_THALER = 392  # to measure a value within it; a rarely bought card takes more
SURVEY_PART = 20  # of those games measure every purchase, and the types' stakes with them
GRANTS_WIDER = 3  # than a precision that the user asks for, at most
# Only a grant in mid-game can sway a verdict, so the others are measured this much more coarsely.
OUTER_GRANTS_WIDER = 4 / 3


@dataclass(frozen=True)
class Effort:
    """Beyond `least_games`, only what is undecided, or wider than `precision`, is measured."""

    chance_games: int  # in which every card is also measured at its first chance
    least_games: int  # in which every purchase is measured
    most_games: int  # after which a card that is still undecided has too little data
    grant_games: int  # to see whether a cheaper card beats one
    precision: float | None = None

    def for_verdicts_alone(self) -> "Effort":
        """With no games to spare for figures that only describe, unless their number is fixed."""
        least = self.least_games if self.least_games == self.most_games else 4 * GLANCE
        return replace(self, chance_games=GLANCE, least_games=least, precision=None)

    def within(self, games: int | None) -> "Effort":
        """With at most so many games for anything."""
        counts = self.chance_games, self.least_games, self.most_games, self.grant_games
        chance, least, most, grants = (min(count, games or count) for count in counts)
        return Effort(chance, least, most, grants, self.precision)


@dataclass(frozen=True)
class TipGames:
    screening: int  # for each tip
    each: int  # the most for one that passes the screening
    all_tips: int  # the most for all of those
    together: int  # for each try at the whole guide


@dataclass(frozen=True)
class Budget:
    effort: Effort
    grant_precision: float
    grant_games: int
    table_games: int
    tip_games: int


QUICK_PLAYER = Budget(Effort(1_000, 4_000, 1_000_000, 3_000), 0.15, 5_000, 30_000, 12_000)
SLOW_PLAYER = Budget(Effort(GLANCE, 600, 200_000, 500), 0.5, 300, 4_000, 1_800)


def budget_for(recipe: Recipe) -> Budget:
    return QUICK_PLAYER if recipe.kind == "heuristic" else SLOW_PLAYER


def grant_precisions(recipe: Recipe, asked: float | None) -> dict[str, float]:
    """By stage. Grants only describe, so they are finer than usual only if far more is asked."""
    middle = budget_for(recipe).grant_precision
    usual = dict.fromkeys(STAGES, middle * OUTER_GRANTS_WIDER) | {"middle": middle}
    return {
        stage: max(min(width, GRANTS_WIDER * asked), asked) if asked else width
        for stage, width in usual.items()
    }


def tip_games_for(recipe: Recipe, games: int | None = None) -> TipGames:
    most = budget_for(recipe).tip_games
    each = min(most, games * TIP_GAMES_A_GAME) if games else most
    each *= each >= FEWEST_TIP_GAMES
    return TipGames(each // 8, each, each * 9, each)


def games_for(precision: float) -> int:
    return max(round(GAMES_FOR_A_THALER / precision**2), 1000)


def effort_for(recipe: Recipe, games: int | None = None, precision: float | None = None) -> Effort:
    """`games` alone are played in full. With a `precision` they are the most."""
    effort = replace(budget_for(recipe).effort, precision=precision)
    if precision:
        survey = max(games_for(precision) // SURVEY_PART, 5 * GLANCE)
        effort = replace(effort, least_games=min(effort.least_games, survey))
    if games:
        least = effort.least_games if precision else games
        grants = min(games, effort.grant_games)
        effort = replace(effort, least_games=least, most_games=games, grant_games=grants)
    return effort
