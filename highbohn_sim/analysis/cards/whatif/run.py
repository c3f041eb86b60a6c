"""What a rule change does, against the printed rules on the same deals."""

import math
import statistics
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from highbohn_sim.adapt.adapting import adapting_games, needs_adapting, retuned
from highbohn_sim.adapt.tuning import budget_warnings, load_optimisers, tunable
from highbohn_sim.analysis.base import Analysis
from highbohn_sim.analysis.cards import STAGES
from highbohn_sim.analysis.cards.grants import GRANTS, GrantTally, grant_options
from highbohn_sim.analysis.cards.judging import Effort, JudgingPlan, compare_cards
from highbohn_sim.analysis.cards.stakes import AT_A_PURCHASE, STAKES, THIRDS, StakeTally
from highbohn_sim.analysis.cards.whatif import Change, Figures, Options, RuleSetFigures, Variant
from highbohn_sim.analysis.describing import describe_table
from highbohn_sim.analysis.sections.heading import texts_of
from highbohn_sim.errors import InputError
from highbohn_sim.game.engine.game import WIN
from highbohn_sim.game.rules import RULE_SETS
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.changes import parse_sweep
from highbohn_sim.game.rules.loading import printed_ancestor
from highbohn_sim.players.expert.weights_file import members_of
from highbohn_sim.players.loading.loader import sure_name
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.deals import ITEMS
from highbohn_sim.simulation.games import MIXED_TABLE, TableTally, table_job
from highbohn_sim.simulation.job import Job, TableRules, fresh_seed
from highbohn_sim.simulation.outcomes import OutcomeSums
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sums import Played, Sum
from highbohn_sim.stats.estimates import ALPHA, Estimate, simultaneous, t_quantile
from highbohn_sim.stats.paired import contrast

FINE_ENOUGH = 0.2  # a half-width, as a part of a change that a player would notice
DRIFT = 0.25  # the part by which adapting may move all members alike, under a change of no weight
MOST_PILOTS = 8
GAMES_A_VALUE = 8  # for each one in which the touched cards' values are measured
GRANTS_PART = 3  # of those measure the grants, which only describe, unless the user fixes the games
VERDICT_GAMES = 80_000  # the most for a card that stays undecided
PLAYS_FOR_VERDICTS = 15_000  # about, under one rule set
RETUNING = 10  # times the games
RETUNINGS = 3  # separate searches share those, so that their luck shows


class Unit(NamedTuple):
    name: str
    notable: float  # a change that a player would notice, by which unlike figures are ranked
    spread: float  # about how far one deal may lie from the mean


WINS, RATE = Unit("share", 0.03, 0.7), Unit("share", 0.1, 0.7)
THALERS, TURNS = Unit("thalers", 0.5, 4.0), Unit("turns", 1.0, 4.0)


class Figure(NamedTuple):
    measure: str
    subject: str
    unit: Unit
    scale: float = 1


Block = dict[Figure, Sum]  # empty if it was not played
GAME_LENGTH = Figure("game length", "", TURNS)


@dataclass
class _Side:
    """One rule set, with its players and what they have played under it."""

    task: str
    plan: JudgingPlan
    players: list[Recipe]  # who take turns to judge, block by block
    tables: list[Job]  # the same for the lineup
    blocks: list[Block] = field(default_factory=list)
    played: Played = field(default_factory=Played)


class Whatif(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.options, self.table_rules = options, inputs.table_rules(options)
        with inputs.at_home():
            base = options.base or self._printed_rules()
        self.base = inputs.table_rules(options, base)
        self.variants, self.sweep_key = {"changed": self.table_rules}, None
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
        is_learned = self.recipe.kind == "learned"
        usual = [] if is_learned else [*MIXED_TABLE[1:], MIXED_TABLE[0]]
        mixed = [options.strategy, *(name for name in usual if name != sure_name(self.recipe.name))]
        names = [options.strategy, *(options.strategies or mixed[: options.players])]
        self.recipes = inputs.strategies(names)
        # Adapting changes a player a little, so it is done under all the rules or under none.
        tables = self.base, *self.variants.values()
        adapts = {
            name: (options.retune and name == options.strategy)
            or any(needs_adapting(inputs.strategy(name), table) for table in tables)
            for name in names
        }
        self._players: dict[str, list[Recipe]] = {}
        for table in tables:
            players = {name: inputs.strategy(name, table, adapts[name]) for name in adapts}
            self._players[table.key] = [players[name] for name in names]
        self.games = options.games or usual_games("whatif", self.recipes)
        self._tuning_games = max(RETUNING * self.games // RETUNINGS, 1)
        self._value_games = max(self.games // GAMES_A_VALUE, 1)
        self.searches = self.tunes = options.retune and not is_learned
        self.training = adapting_games(self.recipe) * (is_learned and adapts[options.strategy])
        if self.tunes:
            self.warnings = budget_warnings(tunable(self.recipe), self._tuning_games)
            load_optimisers()
        touched = {
            card
            for table_rules in self.variants.values()
            for one, other in ((table_rules, self.base), (self.base, table_rules))
            for card in one.rule_set.touched_cards(other.rule_set)
        }
        self.touched = sorted(touched)
        each = self.games * (1 + RETUNING * self.tunes) + PLAYS_FOR_VERDICTS
        self.plays = each * (1 + len(self.variants))

    def tables(self) -> Iterator[tuple[TableRules, Sequence[Recipe]]]:
        return ((table_rules, self.recipes) for table_rules in (self.base, *self.variants.values()))

    def run(self, runner: Runner) -> Figures:
        progress, key = runner.progress, self.sweep_key
        progress.until(0.3 * self.tunes)
        before = self._seat(runner, "Printed rules", self.base)
        changed = {
            label: self._seat(runner, f"{key}={label}" if key else "Changed rules", table_rules)
            for label, table_rules in self.variants.items()
            if not table_rules.plays_like(self.base)
        }
        start = 0.6 if self.tunes else 0.05
        progress.until(start)
        games = self.options.games or self._games_needed(runner, before, changed.values())
        step = (1 - start) / (1 + 4 * len(changed))
        with progress.part(end := start + step):
            self._play(runner, before, games)
        variants: list[Variant] = []
        members = len(before.tables) if self.training or self.tunes else 1
        texts = {"before": texts_of(self.base.rule_set)}
        for label, table_rules in self.variants.items():
            after, cards = changed.get(label, before), None
            if after is not before:
                with progress.part(end + step):
                    self._play(runner, after, games)
                with progress.part(end := end + 4 * step):
                    task = f"{after.task}: verdicts"
                    cards = compare_cards(runner, before.plan, after.plan, task, self.touched)
            edits = self.base.rule_set.differences(table_rules.rule_set)
            texts[f"at {label}" if key else "after"] = texts_of(table_rules.rule_set)
            variants.append(
                {
                    "value": label if key else None,
                    "differences": [
                        {"key": k, "before": old, "after": new} for k, old, new in edits
                    ],
                    "changes": describe_changes(before.blocks, after.blocks, len(changed), members),
                    **self._describe(after),
                    "cards": cards,
                }
            )
        return {
            "base": self.base.rule_set.name,
            "strategy": self.recipe.name,
            "table": [recipe.name for recipe in self.recipes[1:]],
            "touched": self.touched,
            "sweep": key,
            **self._describe(before),
            "training_games": self.training,
            "limits": before.plan.limits.stated(),
            "variants": variants,
            "card_texts": texts,
        }

    def _printed_rules(self) -> str:
        is_changed = self.options.set or self.options.sweep is not None
        if self.table_rules.source in RULE_SETS and not is_changed:
            return RULE_SETS[0]
        return printed_ancestor(self.options.rules)

    def _seat(self, runner: Runner, task: str, table_rules: TableRules) -> _Side:
        options, (recipe, *lineup) = self.options, self._players[table_rules.key]
        players = [recipe] * members_of(recipe)
        if self.tunes:
            seeds = (fresh_seed(options.seed, search) for search in range(RETUNINGS))
            players = [retuned(runner, recipe, table_rules, s, self._tuning_games) for s in seeds]
        lineups = [[own if each.name == own.name else each for each in lineup] for own in players]
        most = self._value_games if recipe.kind == "lookahead" else options.games or VERDICT_GAMES
        effort = Effort.usual(recipe).for_verdicts_alone().within(most)
        cards, limits = list(table_rules.rule_set.buildings), options.limits_at(self.base)
        plan = JudgingPlan(table_rules, players[0], options.seed, cards, limits, effort)
        tables = [table_job(table_rules, options.seed, each) for each in lineups]
        return _Side(task, plan, players, tables)

    def _games_needed(self, runner: Runner, base: _Side, others: Collection[_Side]) -> int:
        """From the widths in a pilot, and never from its results, so the intervals still hold."""
        rotations = base.tables[0].rotations
        pilot = self.games // MOST_PILOTS // rotations * rotations
        for side in base, *others:
            _play_table(runner, side, pilot)
        pilots = max(pilots_needed(base.blocks, other.blocks) for other in others)
        return pilot * (1 if runner.stopped else pilots)

    def _play(self, runner: Runner, side: _Side, games: int) -> None:
        """Play the table, and then the experiments on the touched cards."""
        runner.progress.until(0.6)
        _play_table(runner, side, games)
        runner.progress.until(1)
        plan, others = side.plan, side.plan.table_rules.players - 1
        cards = {
            n: name for n, name in Names.of(plan.rule_set).cards.items() if name in self.touched
        }
        if not cards:
            return
        plans = [replace(plan, recipe=player) for player in side.players]
        asked = [AT_A_PURCHASE * (item in cards) for item in range(ITEMS)]
        given = grant_options([(n, card) for n in range(THIRDS) for card in cards])
        purchases = [each.job(STAKES, asked) for each in plans]
        grants = [each.job(GRANTS, given) for each in plans]
        grant_games = max(self._value_games // (1 if self.options.games else GRANTS_PART), 1)
        runner.progress.begin(f"{side.task}: card values", self._value_games + grant_games)
        bought = runner.play_blocks(purchases, self._value_games)
        granted = runner.play_blocks(grants, grant_games)
        for block, stakes, gifts in zip(side.blocks, bought, granted, strict=True):
            for card, name in cards.items():
                effects: dict[str, OutcomeSums] = {}
                if stakes.games:
                    counts = stakes.totals.read(StakeTally).items[card]
                    effects |= {"ability": counts.text.in_play, "purchase": counts.gain.in_play}
                if gifts.games:
                    by_stage = gifts.totals.read(GrantTally).items[card].by_stage
                    effects |= {f"{stage} gift": by_stage[n] for n, stage in enumerate(STAGES)}
                for measure, effect in effects.items():
                    block[Figure(f"{measure} value", name, THALERS, others)] = effect.margin

    def _describe(self, side: _Side) -> RuleSetFigures:
        table, table_rules = side.played.totals.read(TableTally), side.plan.table_rules
        return {
            "games": side.played.games,
            **describe_table(table, table_rules, self.options.seat_tolerance),
            "retuned": side.plan.recipe.params if self.tunes else None,
            "kept_start": bool(self.tunes or self.training) and side.plan.recipe is self.recipe,
        }


def _play_table(runner: Runner, side: _Side, games: int) -> None:
    runner.progress.begin(side.task, games)
    blocks = runner.play_blocks(side.tables, games)
    side.played = sum(blocks, Played())
    side.blocks = [
        dict(_table_figures(each.totals.read(TableTally), side.tables[0])) if each.games else {}
        for each in blocks
    ]


def _table_figures(tally: TableTally, job: Job) -> Iterator[tuple[Figure, Sum]]:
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


def describe_changes(
    before: Sequence[Block], after: Sequence[Block], tried: int = 1, members: int = 1
) -> list[Change]:
    """Largest first. A `clear` change stands out among those of all the rule sets `tried`.

    If the blocks were played in turn by `members` who adapted apart, it stands out among them too.
    """
    figures = list(dict.fromkeys(figure for block in (*before, *after) for figure in block))
    rows: list[Change] = []
    for figure in figures:
        sides = _sides(before, after, figure)
        old, new = (_pooled(side, figure) for side in sides)
        change = all_at_once = None
        if old is not None and new is not None:
            change = _difference(sides, figure, ALPHA)
            all_at_once = _difference(sides, figure, simultaneous(len(figures) * tried))
        zone = DRIFT * figure.unit.notable * (members > 1)
        is_beyond = bool(all_at_once and (all_at_once.low > zone or all_at_once.high < -zone))
        rows.append(
            {
                "measure": figure.measure,
                "subject": figure.subject,
                "unit": figure.unit.name,
                "before": old,
                "after": new,
                "change": change,
                "clear": is_beyond and _is_shared(before, after, figure, members),
                "size": abs(change.value) / figure.unit.notable if change else 0.0,
            }
        )
    return sorted(rows, key=lambda row: -row["size"])


def _is_shared(
    before: Sequence[Block], after: Sequence[Block], figure: Figure, members: int
) -> bool:
    """Whether the members' mean change stands out from the spread between them."""
    if members == 1:
        return True
    changes = []
    for member in range(members):
        sides = _sides(before[member::members], after[member::members], figure)
        old, new = (_pooled(side, figure) for side in sides)
        if old is None or new is None:
            return False
        changes.append(new - old)
    error = statistics.stdev(changes) / math.sqrt(members)
    return abs(statistics.mean(changes)) > t_quantile(members - 1, ALPHA) * error


def pilots_needed(before: Sequence[Block], after: Sequence[Block]) -> int:
    """How many times these games make every change fine enough. Only their widths count."""
    widths = [
        change.half_width / figure.unit.notable
        for figure in {figure for block in (*before, *after) for figure in block}
        if (change := _difference(_sides(before, after, figure), figure, ALPHA))
    ]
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
