"""Searching for an edition, confirming it on fresh deals, and saving it as a rules file."""

import contextlib
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from highbohn_sim.adapt.adapting import adapting_games, needs_adapting
from highbohn_sim.analysis.base import Analysis
from highbohn_sim.analysis.cards.editions import side_of
from highbohn_sim.analysis.cards.judging import compare_cards
from highbohn_sim.analysis.cards.rebalance import Check, Figures, Options, Problem, Result
from highbohn_sim.analysis.cards.rebalance.edits import LEVERS, Edition
from highbohn_sim.analysis.cards.rebalance.measuring import (
    SEAT_GAMES,
    EditJudge,
    ailment,
    drifts,
)
from highbohn_sim.analysis.cards.rebalance.report import outcome
from highbohn_sim.analysis.cards.rebalance.search import find_edition
from highbohn_sim.analysis.cards.verdicts import BAD, FAIR
from highbohn_sim.analysis.describing import UNFAIR
from highbohn_sim.analysis.sections.heading import texts_of
from highbohn_sim.command.options import inline
from highbohn_sim.errors import InputError
from highbohn_sim.files import match_name
from highbohn_sim.files.names import printable
from highbohn_sim.game.rules import RULE_SETS, RuleSet, load_rules
from highbohn_sim.game.rules.rule_set import derive
from highbohn_sim.game.rules.writing import write_changes
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.report.terminal import wrap
from highbohn_sim.report.words import PERCENT
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.budgets import cost_of
from highbohn_sim.simulation.job import fresh_seed
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.words import listed

GAMES_A_CARD = 25_000  # about
SEARCHING = 0.7  # of the time
WIDTH = 98  # of a comment in the rules file


class Rebalance(Analysis):
    searches = True

    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.options, self.table_rules = options, inputs.table_rules(options)
        rule_set = self.table_rules.rule_set
        named = rule_set.cards_named(options.cards)
        self.levers = _levers(options.levers, with_seats=not named)
        self.cards = named or list(rule_set.buildings)
        if self.levers == ["seats"]:
            if named:
                raise InputError("--card needs a lever for cards: price, points or figures.")
            self.cards = []
        elif not self.cards and "seats" not in self.levers:
            raise InputError("These rules have no buildings, so only --lever seats can edit them.")
        self.recipes = options.judges(inputs.strategy)
        self.plays = GAMES_A_CARD * (len(self.cards) + 8)

    def run(self, runner: Runner) -> Figures:
        options = self.options
        evaluator = EditJudge(runner, options, self.recipes[0], options.seed)
        with runner.progress.part(SEARCHING):
            edition, tried, mends = find_edition(
                evaluator, Edition(self.table_rules), self.cards, self.levers
            )
        with runner.progress.part(1):
            parts = runner.progress.parts([*map(cost_of, self.recipes)])
            checks = [self._check(evaluator, self.recipes[number], edition) for number in parts]
        problems: list[Problem] = [
            {"subject": subject, "strategy": found["strategy"], "problem": problem}
            for found in checks
            for subject, problem in self._problems(found, edition)
        ]
        return {
            "games": sum(evaluator.played.values()),
            "limits": options.limits_at(self.table_rules).stated(),
            "editable": self.cards,
            "levers": self.levers,
            "candidates": tried,
            "edits": edition.edits(),
            "alternatives": mends,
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
        settings = [f"{edit['key']}={inline(edit['after'])}" for edit in record["edits"]]
        edition = self.table_rules.rule_set.with_settings(settings)
        summary = f"For {record['players']} players. {' '.join(f.text for f in outcome(record))}"
        lines = f"Found by: {record['reproduce']}", *wrap(summary, WIDTH)
        comments = "".join(f"# {printable(line)}\n" for line in lines)
        return {path: (comments + shortest_file(edition)).encode()}

    def _check(self, searched: EditJudge, recipe: Recipe, edition: Edition) -> Check:
        """Measure the start and the edition on deals that the search never saw."""
        seed, task = fresh_seed(searched.seed, "confirmation"), f"Confirming with {recipe.name}"
        training = adapting_games(recipe) if recipe.kind == "learned" else 0
        plans, tables = [], []
        progress = searched.runner.progress
        for each, end in (Edition(edition.start), 0.1), (edition, 0.4):
            evaluator = replace(searched, start=recipe, seed=seed, adapting_seed=seed)
            with progress.part(0.6 * end):
                evaluator.adapt_to(each)
            progress.until(end)
            plans.append(evaluator.plan(each, list(each.rule_set.buildings)))
            games = evaluator.games(SEAT_GAMES)
            # With a slow player's usual part, no seat could be shown fair.
            if training and each == edition and "seats" in self.levers:
                games = min(SEAT_GAMES, self.options.games or SEAT_GAMES)
            tables.append(evaluator.table(each, games, f"{task}: the seats"))
        with progress.part(1):
            cards = compare_cards(searched.runner, plans[0], plans[1], task, self.cards)
        return {
            "strategy": recipe.name,
            "training_games": training,
            "kept_start": any(
                plan.recipe is recipe and needs_adapting(recipe, plan.table_rules) for plan in plans
            ),
            "before": side_of(tables[0], cards["before"]),
            "after": side_of(tables[1], cards["after"]),
        }

    def _problems(self, found: Check, edition: Edition) -> Iterator[tuple[str, str]]:
        """Each problem with its subject. What was not to be mended counts only if it broke."""
        before, after = found["before"], found["after"]
        for old, new in zip(before["cards"], after["cards"], strict=True):
            name, verdict = new["card"], new["verdict"]
            is_broken = old["verdict"] == FAIR and verdict in BAD and not new["borderline"]
            if verdict != FAIR and (name in self.cards or is_broken):
                state = f"is {verdict}" if verdict in BAD else "is undecided"
                yield name, f"{name} {state}{', though borderline' * new['borderline']}"
            elif edition.keys_of(name) and (ill := ailment(old, new)):
                yield name, f"{name} {ill}"
        was_fair = all(seat["verdict"] == "fair" for seat in before["seats"])
        uneven = [
            f"seat {seat['seat']} wins {PERCENT.phrase(seat['win_share'])}"
            for seat in after["seats"]
            if (seat["verdict"] != "fair" and "seats" in self.levers)
            or (seat["is_unfair"] and was_fair)
        ]
        if uneven:
            is_clear = any(seat["verdict"] in UNFAIR for seat in after["seats"])
            state = "uneven" if is_clear else "not clearly fair"
            yield "seats", f"the seats are {state}: {listed(uneven)}"
        for name, drift in drifts(before["game"], after["game"]):
            if abs(drift) > self.options.max_drift:
                yield name, f"the mean {name} moved by {PERCENT.number(drift)}"


def _levers(given: Sequence[str], with_seats: bool) -> list[str]:
    named = {match_name(word.strip(), LEVERS, "lever") for t in given for word in t.split(",")}
    usual = [lever for lever in LEVERS if with_seats or lever != "seats"]
    return sorted(named, key=LEVERS.index) or usual


def shortest_file(rule_set: RuleSet) -> str:
    """A rules file that needs no other: the changes to some built-in rules, or else everything."""
    files = [rule_set.to_toml()]
    for name in RULE_SETS:
        parent = load_rules(name)
        text = write_changes(name, parent.in_full(), rule_set.in_full())
        changes = tomllib.loads(text)
        del changes["extends"]
        with contextlib.suppress(InputError):
            if derive(parent, [changes], "", "").is_same_game(rule_set):
                files.append(text)
    return min(files, key=len)
