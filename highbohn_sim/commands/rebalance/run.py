"""Search for an edition, and confirm it."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from highbohn_sim.commands.editions.players import Player
from highbohn_sim.commands.rebalance.bench import Bench, Count
from highbohn_sim.commands.rebalance.confirming import check, problems_of
from highbohn_sim.commands.rebalance.edition import Edition
from highbohn_sim.commands.rebalance.levers import LEVERS
from highbohn_sim.commands.rebalance.options import Options
from highbohn_sim.commands.rebalance.result import Figures, Problem, Result
from highbohn_sim.commands.rebalance.rules_file import rules_file
from highbohn_sim.commands.rebalance.search import Search
from highbohn_sim.commands.shared.analysis import Analysis
from highbohn_sim.commands.shared.inputs import Inputs
from highbohn_sim.commands.shared.reporting.card_texts import texts_of
from highbohn_sim.errors import InputError
from highbohn_sim.files import match_name
from highbohn_sim.runner.runner import Runner


class Rebalance(Analysis):
    searches = True

    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.options, self.table_rules = options, inputs.table_rules(options)
        rule_set = self.table_rules.rule_set
        named = [rule_set.card_name(name) for name in options.cards]
        self.levers = _levers(options.levers, with_seats=not named)
        self.cards = [name for name in rule_set.buildings if name in named or not named]
        if self.levers == ["seats"]:
            if named:
                raise InputError("--card needs a lever for cards: price, points or figures.")
            self.cards = []
        elif not self.cards and "seats" not in self.levers:
            raise InputError("These rules have no buildings, so only --lever seats can edit them.")
        self.recipes = inputs.strategies([options.strategy, *filter(None, [options.confirm])])
        if len({recipe.key for recipe in self.recipes}) < len(self.recipes):
            raise InputError(
                f"--confirm needs a second player, and {self.recipes[0].name} is the first. "
                "Name another strategy."
            )
        self.players = [Player(recipe, options.seed, options.games) for recipe in self.recipes]

    def warnings_of_players(self) -> Iterator[str]:
        """A learned player is trained here, so no rules are new to it."""
        return (warning for recipe in self.recipes for warning in recipe.warnings)

    def use_folder(self, folder: Path, runner: Runner) -> None:
        for player in self.players:
            player.use_folder(folder, runner)

    def run(self, runner: Runner) -> Figures:
        options, first = self.options, self.players[0]
        tally = Count()
        bench = Bench(runner, options, first.recipe, options.seed, tally)
        search = Search(bench, first, self.cards, self.levers)
        edition = search.run(Edition(self.table_rules))
        checks = [check(bench, player, edition, self.cards) for player in self.players]
        problems: list[Problem] = [
            {"subject": subject, "strategy": found["strategy"], "problem": problem}
            for found in checks
            for subject, problem in problems_of(
                found, edition, self.cards, "seats" in self.levers, options.max_drift
            )
        ]
        return {
            "games": tally.games,
            "limits": options.limits.stated(),
            "editable": self.cards,
            "levers": self.levers,
            "candidates": search.candidates,
            "edits": edition.edits(),
            **checks[0],
            "confirmation": checks[1] if checks[1:] else None,
            "confirmed": not problems and not runner.stopped,
            "unsolved": list(dict.fromkeys(problem["subject"] for problem in problems)),
            "problems": problems,
            "card_texts": {
                "before": texts_of(self.table_rules.rule_set),
                "after": texts_of(edition.rule_set),
            },
        }

    def saved_files(self, record: Result, path: Path) -> dict[Path, bytes]:
        return {path: rules_file(record, self.table_rules).encode()}


def _levers(given: Sequence[str], with_seats: bool) -> list[str]:
    named = {
        match_name(word.strip(), LEVERS, "lever") for text in given for word in text.split(",")
    }
    return [
        lever for lever in LEVERS if (lever in named if named else with_seats or lever != "seats")
    ]
