"""What a rule change does, against the printed rules on the same deals."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from highbohn_sim.commands.balance.budgets import effort_for
from highbohn_sim.commands.balance.experiments import BUYERS, EXPERIMENTS, values_job
from highbohn_sim.commands.balance.judging import Trial
from highbohn_sim.commands.balance.result import STAGES
from highbohn_sim.commands.editions.comparing import compare_cards
from highbohn_sim.commands.editions.players import Player
from highbohn_sim.commands.editions.result import JudgedCards
from highbohn_sim.commands.shared.analysis import Analysis
from highbohn_sim.commands.shared.blocks import play_blocks
from highbohn_sim.commands.shared.budgets import usual_games
from highbohn_sim.commands.shared.inputs import Inputs
from highbohn_sim.commands.shared.reporting.card_texts import texts_of
from highbohn_sim.commands.shared.strategy_warnings import strategy_warnings
from highbohn_sim.commands.shared.table import describe_game, describe_health
from highbohn_sim.commands.simulate.run import MIXED_TABLE
from highbohn_sim.commands.tune.optimiser import load_optimisers
from highbohn_sim.commands.tune.options import Options as TuneOptions
from highbohn_sim.commands.tune.run import tunable
from highbohn_sim.commands.tune.search import Search, budget_warnings
from highbohn_sim.commands.whatif.changes import (
    MOST_PILOTS,
    Block,
    describe_changes,
    pilots_needed,
    table_figures,
    value_figures,
)
from highbohn_sim.commands.whatif.options import Options
from highbohn_sim.commands.whatif.result import Figures, Variant
from highbohn_sim.errors import InputError
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.rules import RULE_SETS
from highbohn_sim.rules.build import Names
from highbohn_sim.rules.loading import printed_ancestor
from highbohn_sim.rules.sweeps import parse_sweep
from highbohn_sim.runner.batches.table import TableTally
from highbohn_sim.runner.batches.values import ValueTally
from highbohn_sim.runner.checkpoint import Played
from highbohn_sim.runner.job import Job, TableRules, fresh_seed, table_job
from highbohn_sim.runner.runner import Runner

GAMES_A_VALUE = 8  # for each one in which the touched cards' values are measured
GRANTS_PART = 3  # of those measure the grants, which only describe, unless the user fixes the games
VERDICT_GAMES = 80_000  # the most for a card that stays undecided
RETUNING = 10  # times the games
RETUNING_SPREAD = 0.06


@dataclass(frozen=True)
class _Edition:
    task: str
    recipe: Recipe
    table: Job


@dataclass(frozen=True)
class _Side:
    table_rules: TableRules
    recipe: Recipe
    blocks: list[Block]
    table: TableTally
    games: int
    retuned: dict[str, float] | None


class Whatif(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.options, self.table_rules = options, inputs.table_rules(options)
        self.base = inputs.table_rules(options, options.base or self._printed_rules())
        self.variants = {"changed": self.table_rules}
        self.sweep_key = None
        if options.sweep is not None:
            self.sweep_key, values = parse_sweep(options.sweep)
            self.variants = {
                v: self.table_rules.with_settings([f"{self.sweep_key}={v}"]) for v in values
            }
        if all(table_rules.plays_like(self.base) for table_rules in self.variants.values()):
            raise InputError(
                f"Nothing would change: for {options.players} players these are the rules of "
                f"{self.base.rule_set.name}. Change something with --set, --rules or --sweep."
            )
        self.recipe = inputs.strategy(options.strategy)
        mixed = dict.fromkeys([options.strategy, *MIXED_TABLE[1:], MIXED_TABLE[0]])
        self.lineup = inputs.strategies(options.strategies or list(mixed)[: options.players])
        self.recipes = [self.recipe, *self.lineup]
        rotations = table_job(self.table_rules, options.seed, self.lineup).rotations
        self.games = options.games or usual_games("whatif", self.recipes)
        learns = options.retune and self.recipe.kind == "learned"
        self._learner = Player(self.recipe, options.seed, RETUNING * self.games) if learns else None
        self.names = tunable(self.recipe, []) if options.retune and not learns else []
        self._value_games = max(self.games // GAMES_A_VALUE, 1)
        self._pilot, self._value_plan = 0, {EXPERIMENTS: self._value_games}
        if not options.games and inputs.default("whatif_games", "as needed", "all") != "all":
            self._pilot = self.games // MOST_PILOTS // rotations * rotations
            self._value_plan = {BUYERS: self._value_games, STAGES: self._value_games // GRANTS_PART}
        self.searches = options.retune
        if self.names:
            self.warnings = budget_warnings(self.names, RETUNING * self.games)
            load_optimisers()
        touched = {
            card
            for table_rules in self.variants.values()
            for one, other in ((table_rules, self.base), (self.base, table_rules))
            for card in one.rule_set.touched_cards(other.rule_set)
        }
        self.touched = sorted(touched)

    def _printed_rules(self) -> str:
        is_changed = self.options.set or self.options.sweep is not None
        if self.table_rules.source in RULE_SETS and not is_changed:
            return RULE_SETS[0]
        return printed_ancestor(self.options.rules)

    def tables(self) -> Iterator[tuple[TableRules, Sequence[Recipe]]]:
        return ((table_rules, self.recipes) for table_rules in (self.base, *self.variants.values()))

    def warnings_of_players(self) -> Iterator[str]:
        """No rules are new to a player that is trained here."""
        if not self._learner:
            return super().warnings_of_players()
        others = [recipe for recipe in self.recipes if recipe.name != self.recipe.name]
        tables = ((table_rules, others) for table_rules, _ in self.tables())
        return iter([*self.recipe.warnings, *strategy_warnings(tables)])

    def use_folder(self, folder: Path, runner: Runner) -> None:
        if self._learner:
            self._learner.use_folder(folder, runner)

    def run(self, runner: Runner) -> Figures:
        base = self._seat(runner, "Printed rules", self.base)
        changed = {
            label: self._seat(runner, self._task(label), table_rules)
            for label, table_rules in self.variants.items()
            if not table_rules.plays_like(self.base)
        }
        games = self._games_needed(runner, [base, *changed.values()])
        before = self._play(runner, base, games)
        variants: list[Variant] = []
        for label, table_rules in self.variants.items():
            after = self._play(runner, changed[label], games) if label in changed else before
            differences = self.base.rule_set.differences(table_rules.rule_set)
            variants.append(
                {
                    "value": label if self.sweep_key else None,
                    "differences": [
                        {"key": key, "before": old, "after": new} for key, old, new in differences
                    ],
                    "retuned": after.retuned,
                    "games": after.games,
                    "changes": describe_changes(before.blocks, after.blocks, len(changed)),
                    "game": describe_game(after.table, table_rules.rule_set),
                    "health": describe_health(
                        after.table, table_rules, self.options.seat_tolerance
                    ),
                }
            )
            if label in changed:
                variants[-1]["cards"] = self._judge(runner, self._task(label), before, after)
        return {
            "games": before.games,
            "base": self.base.rule_set.name,
            "strategy": self.recipe.name,
            "table": [recipe.name for recipe in self.lineup],
            "touched": self.touched,
            "sweep": self.sweep_key,
            "game": describe_game(before.table, self.base.rule_set),
            "health": describe_health(before.table, self.base, self.options.seat_tolerance),
            "retuned": before.retuned,
            "training_games": self._learner.training_games if self._learner else 0,
            "limits": self.options.limits.stated(),
            "variants": variants,
            "card_texts": self._card_texts(),
        }

    def _task(self, label: str) -> str:
        return f"{self.sweep_key}={label}" if self.sweep_key else "Changed rules"

    def _judge(self, runner: Runner, task: str, before: _Side, after: _Side) -> JudgedCards:
        """The touched cards are judged in full, as far as the games allow."""
        most = self.options.games or VERDICT_GAMES
        games = self._value_games if self.recipe.kind == "lookahead" else most
        effort = effort_for(self.recipe).for_verdicts_alone().within(games)
        seed, limits = self.options.seed, self.options.limits
        old, new = (
            Trial(
                side.table_rules,
                side.recipe,
                seed,
                list(side.table_rules.rule_set.buildings),
                limits,
                effort,
            )
            for side in (before, after)
        )
        return compare_cards(runner, old, new, f"{task}: verdicts", self.touched)

    def _card_texts(self) -> dict[str, dict[str, str]]:
        texts = {"before": texts_of(self.base.rule_set)}
        for label, table_rules in self.variants.items():
            texts[f"at {label}" if self.sweep_key else "after"] = texts_of(table_rules.rule_set)
        return texts

    def _retune(self, runner: Runner, task: str, table_rules: TableRules) -> Recipe:
        """Each rule set gets the same start, budget and deals, so tuning favours none."""
        if self._learner:
            return self._learner.adapted(runner, table_rules)
        search = Search(
            table_rules,
            self.recipe,
            self.names,
            [self.recipe] * (table_rules.players - 1),
            fresh_seed(self.options.seed, "retune"),
            RETUNING * self.games,
            TuneOptions.model_fields["generations"].default // 2,
            RETUNING_SPREAD,
            keeps_champions=True,
        )
        runner.begin(f"{task}: retuning", search.games)
        return replace(search.run(runner), name=self.recipe.name)

    def _seat(self, runner: Runner, task: str, table_rules: TableRules) -> _Edition:
        recipe = self._retune(runner, task, table_rules) if self.options.retune else self.recipe
        lineup = [recipe if each.name == recipe.name else each for each in self.lineup]
        return _Edition(task, recipe, table_job(table_rules, self.options.seed, lineup))

    def _games_needed(self, runner: Runner, editions: Collection[_Edition]) -> int:
        """From the widths in a pilot, and never from its results, so the intervals still hold."""
        if not self._pilot:
            return self.games
        base, *others = (self._play_table(runner, each, self._pilot)[0] for each in editions)
        pilots = max(pilots_needed(base, other) for other in others)
        return self._pilot * (1 if runner.stopped else pilots)

    def _play_table(
        self, runner: Runner, edition: _Edition, games: int
    ) -> tuple[list[Block], Played]:
        runner.begin(edition.task, games)
        results = play_blocks(runner, edition.table, games, self._pilot)
        blocks = [
            dict(table_figures(each.totals.read(TableTally), edition.table)) if each.games else {}
            for each in results
        ]
        return blocks, sum(results, Played())

    def _play(self, runner: Runner, edition: _Edition, games: int) -> _Side:
        table_rules, recipe = edition.table.table_rules, edition.recipe
        blocks, whole = self._play_table(runner, edition, games)
        names = Names.of(table_rules.rule_set).cards
        cards = {card for card, name in names.items() if name in self.touched}
        for experiments, value_games in self._value_plan.items() if cards else ():
            wanted = dict.fromkeys(experiments, cards)
            job = values_job(table_rules, self.options.seed, recipe, wanted)
            runner.begin(f"{edition.task}: card values", value_games)
            for block, played in zip(blocks, play_blocks(runner, job, value_games), strict=True):
                if played.games:
                    tally = played.totals.read(ValueTally)
                    block.update(value_figures(tally, job, self.touched, experiments))
        retuned = recipe.params if self.names else None
        table = whole.totals.read(TableTally)
        return _Side(table_rules, recipe, blocks, table, whole.games, retuned)
