"""What a rule change does, against the printed rules on the same deals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from highbohn_sim.commands.balance.budgets import effort_for
from highbohn_sim.commands.balance.experiments import EXPERIMENTS, values_job
from highbohn_sim.commands.balance.judging import Trial
from highbohn_sim.commands.editions.comparing import compare_cards
from highbohn_sim.commands.editions.result import JudgedCards
from highbohn_sim.commands.shared.analysis import Analysis
from highbohn_sim.commands.shared.blocks import play_blocks
from highbohn_sim.commands.shared.budgets import usual_games
from highbohn_sim.commands.shared.inputs import Inputs
from highbohn_sim.commands.shared.reporting.card_texts import texts_of
from highbohn_sim.commands.shared.table import describe_game, describe_health
from highbohn_sim.commands.simulate.run import MIXED_TABLE
from highbohn_sim.commands.tune.optimiser import load_optimisers
from highbohn_sim.commands.tune.options import Options as TuneOptions
from highbohn_sim.commands.tune.run import tunable
from highbohn_sim.commands.tune.search import Search, budget_warnings
from highbohn_sim.commands.whatif.changes import (
    Block,
    describe_changes,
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
from highbohn_sim.runner.job import TableRules, fresh_seed, table_job
from highbohn_sim.runner.runner import Runner

GAMES_A_VALUE = 8  # for each one in which the touched cards' values are measured
RETUNING = 10  # times the games
RETUNING_SPREAD = 0.06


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
        table_job(self.table_rules, options.seed, self.lineup)
        self.names = tunable(self.recipe, []) if options.retune else []
        self.games = options.games or usual_games("whatif", self.recipes)
        self._value_games = max(self.games // GAMES_A_VALUE, 1)
        if options.retune:
            self.searches = True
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

    def run(self, runner: Runner) -> Figures:
        before = self._play(runner, "Printed rules", self.base)
        tried = sum(not each.plays_like(self.base) for each in self.variants.values())
        variants: list[Variant] = []
        for label, table_rules in self.variants.items():
            task = f"{self.sweep_key}={label}" if self.sweep_key else "Changed rules"
            is_base = table_rules.plays_like(self.base)
            after = before if is_base else self._play(runner, task, table_rules)
            differences = self.base.rule_set.differences(table_rules.rule_set)
            variants.append(
                {
                    "value": label if self.sweep_key else None,
                    "differences": [
                        {"key": key, "before": old, "after": new} for key, old, new in differences
                    ],
                    "retuned": after.retuned,
                    "games": after.games,
                    "changes": describe_changes(before.blocks, after.blocks, tried),
                    "game": describe_game(after.table, table_rules.rule_set),
                    "health": describe_health(
                        after.table, table_rules, self.options.seat_tolerance
                    ),
                }
            )
            if not is_base:
                variants[-1]["cards"] = self._judge(runner, task, before, after)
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
            "limits": self.options.limits.stated(),
            "variants": variants,
            "card_texts": self._card_texts(),
        }

    def _judge(self, runner: Runner, task: str, before: _Side, after: _Side) -> JudgedCards:
        """The touched cards are judged in full, as far as the games allow."""
        games = self._value_games if self.recipe.kind == "lookahead" else self.games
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

    def _play(self, runner: Runner, task: str, table_rules: TableRules) -> _Side:
        recipe = self._retune(runner, task, table_rules) if self.names else self.recipe
        lineup = [recipe if each.name == recipe.name else each for each in self.lineup]
        table = table_job(table_rules, self.options.seed, lineup)
        runner.begin(task, self.games)
        results = play_blocks(runner, table, self.games)
        blocks = [
            dict(table_figures(played.totals.read(TableTally), table)) if played.games else {}
            for played in results
        ]
        cards = {
            card
            for card, name in Names.of(table_rules.rule_set).cards.items()
            if name in self.touched
        }
        if cards:
            values = values_job(
                table_rules, self.options.seed, recipe, dict.fromkeys(EXPERIMENTS, cards)
            )
            games = self._value_games
            runner.begin(f"{task}: card values", games)
            for block, played in zip(blocks, play_blocks(runner, values, games), strict=True):
                if played.games:
                    tally = played.totals.read(ValueTally)
                    block.update(value_figures(tally, values, self.touched))
        whole = sum(results, Played())
        return _Side(
            table_rules,
            recipe,
            blocks,
            whole.totals.read(TableTally),
            whole.games,
            recipe.params if self.names else None,
        )
