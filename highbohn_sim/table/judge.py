"""The one judge behind a page's mistakes, advice and hints, so that they agree.

It plays every seat of each rollout, from all that the seat in question could know.
"""

from collections.abc import Sequence
from typing import Any

from highbohn_sim.files.names import shell_command
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.engine.points import with_handicap
from highbohn_sim.game.engine.scoring import in_points
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.report.words import THALERS
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.outcomes import Outcomes, score_floor
from highbohn_sim.simulation.progress import OnProgress
from highbohn_sim.simulation.rollouts import Rollouts, counting
from highbohn_sim.simulation.sequential import Heat
from highbohn_sim.table.advice import SHORTEST, Ranking, games_left, growing_heats, weight_of
from highbohn_sim.table.mistakes import Mistake, find_mistakes, suspects_in, usual_rollouts
from highbohn_sim.table.options import Alternatives
from highbohn_sim.table.page import MarkedMistake, PageContent, stand_in_for
from highbohn_sim.table.steps import OneGame

USUAL_JUDGE = "expert"


class Judge:
    def __init__(
        self,
        table_rules: TableRules,
        recipe: Recipe,
        jobs: int = 1,
        on_progress: OnProgress = lambda *_: None,
        signal: Signal | None = None,
    ) -> None:
        self.recipe, self._on_progress, self._rule_set = recipe, on_progress, table_rules.rule_set
        self.rollouts = Rollouts(table_rules, [recipe], jobs=jobs, signal=signal)

    def advise(
        self, due: Sequence[Alternatives], each: int | None = None, seed: int = 0, effort: float = 1
    ) -> dict[str, Any]:
        """On the weightiest decision, with the rest as `others`.

        Each option gets so many rollouts, or else as many as it needs of the usual budget.
        """
        left = max(games_left(due[0].game.table), SHORTEST)
        usual = int(effort * usual_games("advice", [self.recipe]) / left)
        budgets = [each * len(options.moves) if each else usual for options in due]
        self.rollouts.on_played = counting(self._on_progress, "Weighing the options", sum(budgets))
        weighed = (self._weigh(*pair, each, seed) for pair in zip(due, budgets, strict=True))
        first, *others = sorted(weighed, key=lambda advice: -advice["weight"])
        return first | {"others": others}

    def _weigh(
        self, options: Alternatives, budget: int, each: int | None, seed: int
    ) -> dict[str, Any]:
        def play(names: list[str], deals: range) -> list[Outcomes]:
            moves = [options.moves[name] for name in names]
            return self.rollouts.outcomes(
                options.game, options.seat, moves, seed, deals, options.rig
            )

        heats = [Heat("", each)] if each else list(growing_heats(len(options.moves), budget))
        ranking = Ranking(list(options.moves), play, heats, budget, any_look=not each)
        handicap = in_points(with_handicap(options.game.table.seats[options.seat], 0))
        floor = score_floor(self._rule_set)
        described = [ranking.describe(name, handicap, floor) for name in ranking.order]
        for option in described if options.about == "buying" else ():
            option["buy"] = option["do"].removeprefix("buy ").removeprefix("the ")
        return {
            "seat": options.seat + 1,
            "about": options.about,
            "strategy": self.recipe.name,
            "playouts": max(map(len, ranking.outcomes.values())),
            "decided": len(ranking.contenders) == 1,
            "weight": weight_of(options.about, described),
            "reason": ranking.reason(),
            "options": described,
        }

    def mark_mistakes(self, page: PageContent, game: OneGame) -> None:
        """Where a person has played, only theirs."""
        seat = game.person.seat if game.person else None
        most = usual_games("mistakes", [self.recipe])
        suspects = [each for each in suspects_in(game, self.rollouts) if seat in (None, each.seat)]
        planned = usual_rollouts(len(suspects), most)
        self.rollouts.on_played = counting(self._on_progress, "Looking for mistakes", planned)
        found = find_mistakes(suspects, self.rollouts, game.job.seed, most)
        page.add_mistakes(
            (self._marked(mistake, game) for mistake in found),
            f"A move is marked where {self.recipe.name} would have chosen otherwise, and playouts "
            "from what the seat knew, with that judge in every seat, confirm the loss. Small "
            "losses escape that.",
        )

    def _marked(self, mistake: Mistake, game: OneGame) -> MarkedMistake:
        suspect, seat = mistake.suspect, mistake.suspect.seat + 1
        text = (
            f"Seat {seat} chooses to {suspect.made.words}. It is better to {suspect.better.words}, "
            f"by {THALERS.phrase(mistake.cost)}."
        )
        own = [] if self.recipe.name == USUAL_JUDGE else ["--judge", self.recipe.argument]
        flags = shell_command("--step", suspect.step, "--advise", "--seat", seat, *own)
        advice = game.command + flags.removeprefix("highbohn")
        kind = Decision(suspect.made.game.table.decision).name.lower()
        return MarkedMistake(suspect.step, seat, text, kind, mistake.cost, advice)


def page_of(
    game: OneGame, judge: Judge | None, jobs: int, signal: Signal, on_progress: OnProgress
) -> dict[str, Any]:
    """The data of a game's page. Uncompiled rollouts would take hours, so `--debug` has none."""
    page = PageContent(game, signal)
    if page.data["scores"] and not game.job.plain:
        count = usual_games("chances", map(stand_in_for, game.job.entrants))
        page.add_chances(count, jobs, counting(on_progress, "Chances of winning", count))
        if judge:
            judge.mark_mistakes(page, game)
    return page.data
