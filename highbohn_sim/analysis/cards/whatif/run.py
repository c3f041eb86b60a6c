"""What a rule change does, against the printed rules on the same deals."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from highbohn_sim.analysis.adapt import Player
from highbohn_sim.analysis.adapt.tuning import Search, budget_warnings, load_optimisers
from highbohn_sim.analysis.base import Analysis
from highbohn_sim.analysis.cards.budgets import effort_for
from highbohn_sim.analysis.cards.experiments import BUYERS, EXPERIMENTS, effect_of, values_job
from highbohn_sim.analysis.cards.judging import Trial, compare_cards
from highbohn_sim.analysis.cards.results import STAGES, JudgedCards
from highbohn_sim.analysis.cards.values import ValueTally
from highbohn_sim.analysis.cards.whatif import Change, Figures, Options, Variant
from highbohn_sim.analysis.describing import describe_game, describe_health
from highbohn_sim.analysis.sections.heading import texts_of
from highbohn_sim.analysis.strategies.tune import Options as TuneOptions
from highbohn_sim.analysis.strategies.tune.run import tunable
from highbohn_sim.errors import InputError
from highbohn_sim.game.engine.game import WIN
from highbohn_sim.game.rules import RULE_SETS
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.changes import parse_sweep
from highbohn_sim.game.rules.loading import printed_ancestor
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.runs.inputs import Inputs, strategy_warnings
from highbohn_sim.simulation.blocks import play_blocks
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.games import MIXED_TABLE, TableTally, table_job
from highbohn_sim.simulation.job import Job, TableRules, fresh_seed
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sums import Played, Sum
from highbohn_sim.stats.estimates import ALPHA, Estimate, half_width, simultaneous
from highbohn_sim.stats.paired import contrast

FINE_ENOUGH = 0.2  # a half-width, as a part of a change that a player would notice
MOST_PILOTS = 8


@dataclass(frozen=True)
class Unit:
    name: str
    notable: float  # a change that a player would notice, by which unlike figures are ranked
    spread: float  # about how far one deal may lie from the mean


WINS, RATE = Unit("share", 0.03, 0.7), Unit("share", 0.1, 0.7)
THALERS, TURNS = Unit("thalers", 0.5, 4.0), Unit("turns", 1.0, 4.0)


@dataclass(frozen=True)
class Figure:
    measure: str
    subject: str
    unit: Unit
    scale: float = 1


Block = dict[Figure, Sum]  # empty if it was not played
GAME_LENGTH = Figure("game length", "", TURNS)


def table_figures(tally: TableTally, job: Job) -> Iterator[tuple[Figure, Sum]]:
    for card, name in Names.of(job.table_rules.rule_set).cards.items():
        yield Figure("buy rate", name, RATE), tally.cards[card].bought
    for entrant, recipe in zip(tally.entrants, job.entrants, strict=False):
        yield Figure("win share", recipe.name, WINS, WIN), entrant.win
    for seat in range(job.table_rules.players):
        yield Figure("seat win share", f"seat {seat + 1}", WINS, WIN), tally.seats[seat].win
    yield GAME_LENGTH, tally.turns
    yield Figure("score", "", THALERS), tally.score
    yield Figure("winning margin", "", THALERS), tally.winning_margin
    yield Figure("halfway leader wins", "", WINS, WIN), tally.halfway_leader_wins
    yield Figure("tied scores", "", WINS), tally.tied_score
    yield Figure("third fields", "", RATE, job.table_rules.players), tally.third_fields


def value_figures(
    tally: ValueTally, job: Job, touched: Sequence[str], experiments: Sequence[str]
) -> Iterator[tuple[Figure, Sum]]:
    measures = {"ability": "ability value", "purchase": "purchase value"}
    measures |= {stage: f"{stage} gift value" for stage in STAGES}
    for card, name in Names.of(job.table_rules.rule_set).cards.items():
        for experiment in experiments if name in touched else ():
            figure = Figure(measures[experiment], name, THALERS, job.table_rules.players - 1)
            yield figure, effect_of(tally.items[card], experiment).lead


def describe_changes(
    before: Sequence[Block], after: Sequence[Block], tried: int = 1
) -> list[Change]:
    """Largest first. A `clear` change stands out among those of all the rule sets `tried`."""
    figures = list(dict.fromkeys(figure for block in (*before, *after) for figure in block))
    rows: list[Change] = []
    for figure in figures:
        sides = _sides(before, after, figure)
        old, new = (_pooled(side, figure) for side in sides)
        change = all_at_once = None
        if old is not None and new is not None:
            change = _difference(sides, figure, ALPHA)
            all_at_once = _difference(sides, figure, simultaneous(len(figures) * tried))
        rows.append(
            {
                "measure": figure.measure,
                "subject": figure.subject,
                "unit": figure.unit.name,
                "before": old,
                "after": new,
                "change": change,
                "clear": bool(all_at_once and 0 not in all_at_once),
                "size": abs(change.value) / figure.unit.notable if change else 0.0,
            }
        )
    return sorted(rows, key=lambda row: -row["size"])


def pilots_needed(before: Sequence[Block], after: Sequence[Block]) -> int:
    """How many times these games make every change fine enough. Only their widths count."""
    figures = {figure for block in (*before, *after) for figure in block}
    changes = {
        figure: change
        for figure in figures
        if (change := _difference(_sides(before, after, figure), figure, ALPHA))
    }
    widths = (half_width(change) / figure.unit.notable for figure, change in changes.items())
    return min(math.ceil((max(widths, default=1.0) / FINE_ENOUGH) ** 2), MOST_PILOTS)


def _sides(before: Sequence[Block], after: Sequence[Block], figure: Figure) -> list[list[Sum]]:
    """The figure's sums before and after, in the blocks that were played under both rule sets."""
    pairs = [(old, new) for old, new in zip(before, after, strict=True) if old and new]
    if figure.measure == "buy rate":  # a card that one rule set lacks is never bought there
        return [[pair[side].get(figure) or _never(pair[side]) for pair in pairs] for side in (0, 1)]
    both = [(old[figure], new[figure]) for old, new in pairs if figure in old and figure in new]
    if both:
        return [[old for old, _ in both], [new for _, new in both]]
    return [[block[figure] for block in blocks if figure in block] for blocks in (before, after)]


def _never(block: Block) -> Sum:
    never, games = Sum(), block[GAME_LENGTH]
    never.n, never.deals = games.n, games.deals
    return never


def _pooled(blocks: Sequence[Sum], figure: Figure) -> float | None:
    n = sum(block.n for block in blocks)
    return sum(block.x for block in blocks) / n / figure.scale if n else None


def _difference(sides: Sequence[Sequence[Sum]], figure: Figure, alpha: float) -> Estimate | None:
    limit = 1.0 if figure.unit.name == "share" else math.inf
    return contrast(sides, (-1, 1), figure.scale, figure.unit.spread, alpha, limit)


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
        if not options.games:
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
                    "cards": self._judge(runner, self._task(label), before, after)
                    if label in changed
                    else None,
                }
            )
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
