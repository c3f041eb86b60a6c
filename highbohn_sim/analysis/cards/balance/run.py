"""What each building is worth, found by experiment, and whether that holds under other rules."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from highbohn_sim.analysis.base import Analysis
from highbohn_sim.analysis.cards import STAGES, Judgement, Limits, Values
from highbohn_sim.analysis.cards.balance import (
    Advice,
    Card,
    CardRobustness,
    Confirmation,
    Figures,
    Misleading,
    Options,
    Remeasured,
    Robustness,
)
from highbohn_sim.analysis.cards.balance.pairs import study_pairs
from highbohn_sim.analysis.cards.grants import (
    MIDDLE,
    GrantTally,
    describe_grants,
    grants_to_compare,
)
from highbohn_sim.analysis.cards.judging import (
    Effort,
    JudgingPlan,
    Verdicts,
    games_for,
    judge_at_best,
    measure_grants,
)
from highbohn_sim.analysis.cards.stakes import THIRDS, describe_purchases, describe_stage
from highbohn_sim.analysis.cards.verdicts import (
    BAD,
    STRONG,
    UNCLEAR,
    agreement,
    gain_of,
    stake_of,
    text_of,
)
from highbohn_sim.analysis.describing import describe_building, describe_lineup, describe_table
from highbohn_sim.errors import InputError
from highbohn_sim.files import dotted, fold
from highbohn_sim.files.names import shell_command
from highbohn_sim.game.engine.answers import THIRD_FIELD
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.limits import MAX_PLAYERS, MAX_THALERS, MIN_PLAYERS
from highbohn_sim.game.rules.parts import Building
from highbohn_sim.players.loading.loader import sure_name
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.games import TableTally, table_job
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.stats.estimates import mean, share, variance_of_mean

FEW_CARDS_PART = 3  # of the usual games describe the table, in a run about named cards
PLAYS_A_CARD = 3_200  # about, for a verdict
MISLEADING = 5  # cards
GRANT_WIDTHS = 0.15, 0.5  # thalers in mid-game, for a heuristic and for a slower player
# Only a grant in mid-game can sway a verdict, so the others are measured more coarsely.
STAGES_WIDER = 4 / 3, 1, 4 / 3
GRANTS_WIDER = 3  # than a precision that the user asks for, at most

# What --robustness tries. The tie-break is left out, since it cannot move a margin.
OTHER_STRATEGIES = tuple(map(sure_name, ("balanced", "collector", "investor", "giver")))
OTHER_SETTINGS = {
    "trading": (
        "trading.favours=active", "trading.favours=partner", "trading.gifts=true",
        "trading.gifts=false", "trading.deal_size=1", "trading.deal_size=2",
    ),
    "rulings": (
        "rulings.one_field_per_kind=true", "rulings.one_field_per_kind=false",
        "rulings.mixed_field_pays=host", "rulings.mixed_field_pays=guest",
        "third_field.from_start=true", "third_field.from_start=false",
    ),
}  # fmt: skip


class Variant(NamedTuple):
    kind: str
    name: str
    table_rules: TableRules
    recipe: Recipe


class Balance(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.options, self.table_rules = options, inputs.table_rules(options)
        self.recipes, rule_set = (
            options.judges(lambda name: inputs.strategy(name, self.table_rules)),
            self.table_rules.rule_set,
        )
        self.recipe, self.names = self.recipes[0], Names.of(rule_set)
        named = [each for each in options.cards if fold(each) != fold("third field")]
        self.cards = rule_set.cards_named(named if options.cards else rule_set.buildings)
        wants_field = len(named) < len(options.cards) or not options.cards
        self.with_third_field = wants_field and not rule_set.third_field.from_start
        if not (self.cards or self.with_third_field):
            raise InputError("There is nothing to measure: everyone starts with the third field.")
        for name in "pairs", "robustness", "confirm":
            if getattr(options, name) and not self.cards:
                raise InputError(f"--{name} is about buildings, and this run measures none.")
        self.variants = list(self._variants(inputs)) if options.robustness else []

        games, asked = options.games, options.precision
        usual = GRANT_WIDTHS[self.recipe.kind != "heuristic"]
        self.precision = asked or (None if games else usual)
        needed = games_for(asked) if asked else usual_games("grants", [self.recipe])
        self.grant_games = games or needed
        table = usual_games("balance table", [self.recipe])
        table //= FEW_CARDS_PART if options.cards else 1
        self.table_games = min(table, self.grant_games) if asked else games or table
        self.grant_widths = [usual * wider for wider in STAGES_WIDER] if self.precision else []
        if asked:  # grants only describe, so they are finer than usual only if far more is asked
            most = GRANTS_WIDER * asked
            self.grant_widths = [max(min(width, most), asked) for width in self.grant_widths]
        judging = PLAYS_A_CARD * (len(self.cards) + 1)
        extras = bool(options.confirm), options.pairs, len(self.variants)
        self._stages = [self.table_games, judging // 8, judging]  # about the games of each
        self._stages += [judging * times for times in extras if times]
        self.plays = sum(self._stages)

    def tables(self) -> Iterator[tuple[TableRules, Sequence[Recipe]]]:
        yield from ((self.table_rules, [recipe]) for recipe in self.recipes)
        yield from ((variant.table_rules, [variant.recipe]) for variant in self.variants)

    def run(self, runner: Runner) -> Figures:
        options, table_rules, plan = self.options, self.table_rules, self._plan(self.recipe)
        progress, ends = runner.progress, (end / self.plays for end in accumulate(self._stages))
        progress.until(next(ends))
        # The quick part goes first, so that an interrupted run has its buy rates.
        job = table_job(table_rules, options.seed, [self.recipe], True)
        runner.progress.begin("Counting purchases", self.table_games)
        counted = runner.play_one(job, self.table_games)
        items = [*map(self.names.card, self.cards), *[THIRD_FIELD] * self.with_third_field]
        wanted = {(when, item) for when in range(THIRDS) for item in items}
        wanted |= grants_to_compare(table_rules.rule_set, self.cards)
        progress.until(next(ends))
        granted = measure_grants(
            runner, plan, "Measuring gifts", wanted, self.grant_games, self.grant_widths
        )
        plan = replace(plan, with_third_field=self.with_third_field)
        with progress.part(next(ends)):
            judged = judge_at_best(runner, plan, grants=granted)
        table, grants = counted.totals.read(TableTally), granted.totals.read(GrantTally)
        cards = [self._card(each, table, judged, grants) for each in judged.cards.values()]
        result: Figures = {
            "games": max(counted.games, granted.games, judged.games),
            "playouts": judged.playouts,
            "strategy": self.recipe.name,
            "precision": self.precision,
            "tolerance": options.tolerance,
            "limits": plan.limits.stated(),
            "lineup": describe_lineup(table, job, self.examples),
            "cards": cards,
            "types": judged.types,
            "confirmation": None,
            "third_field": None,
            "misleading": _misleading(cards, table_rules.players),
            "variance_saved": self._variance_saved(grants),
            **describe_table(table, table_rules, options.seat_tolerance),
            "pairs": None,
            "robustness": None,
        }
        if self.with_third_field:
            result["third_field"] = {
                "price": table_rules.rule_set.third_field.price,
                "bought_by": share(table.entrants[0].third_field),
                **self._values(THIRD_FIELD, False, judged, grants),
            }
        if options.confirm and not runner.stopped:
            with progress.part(next(ends)):
                result["confirmation"] = self._confirm(runner, self.recipes[1], cards)
        if options.pairs and not runner.stopped:
            progress.until(next(ends))
            result["pairs"] = study_pairs(runner, plan, options.games)
        if options.robustness and not runner.stopped:
            with progress.part(1):
                result["robustness"] = self._robustness(runner, cards)
        return result

    def _plan(self, recipe: Recipe) -> JudgingPlan:
        options = self.options
        effort = Effort.usual(recipe, options.games, options.precision)
        return JudgingPlan(
            self.table_rules,
            recipe,
            options.seed,
            self.cards,
            options.limits_at(self.table_rules),
            effort,
            True,
        )

    def _values(self, item: int, is_blank: bool, judged: Verdicts, grants: GrantTally) -> Values:
        players, tolerance = self.table_rules.players, self.options.tolerance
        stakes = judged.tally.items[item]
        return {
            **describe_purchases(stakes, players, is_blank),
            "by_stage": {
                name: describe_stage(stakes, when, players, is_blank)
                for when, name in enumerate(STAGES)
            },
            **describe_grants(grants.items[item], players, is_blank, tolerance),
        }

    def _card(
        self, judgement: Judgement, table: TableTally, judged: Verdicts, grants: GrantTally
    ) -> Card:
        name, rule_set = judgement["card"], self.table_rules.rule_set
        card = self.names.card(name)
        return {
            **describe_building(table.cards[card], name, rule_set),
            **judgement,
            **self._values(card, rule_set.buildings[name].is_blank, judged, grants),
            **next_steps(judgement, self._plan(self.recipe)),
            "agreement": None,
        }

    def _variance_saved(self, grants: GrantTally) -> float | None:
        """The share of the middle grants' variance that unrelated games would have had on top."""
        paired = apart = 0.0
        for card, name in self.names.cards.items():
            if not self.table_rules.rule_set.buildings[name].is_blank:
                counts = grants.items[card]
                paired += variance_of_mean(counts.by_stage[MIDDLE].margin)
                apart += variance_of_mean(counts.lead_with) + variance_of_mean(counts.lead_without)
        return 1 - paired / apart if apart else None

    def _confirm(self, runner: Runner, recipe: Recipe, cards: list[Card]) -> Confirmation:
        judged = judge_at_best(runner, self._plan(recipe), f"Judging cards with {recipe.name}")
        for card in cards:
            card["agreement"] = agreement(card, judged.cards[card["card"]])
        return {
            "strategy": recipe.name,
            "games": judged.games,
            "playouts": judged.playouts,
            "cards": list(judged.cards.values()),
            "types": judged.types,
        }

    def _variants(self, inputs: Inputs) -> Iterator[Variant]:
        """The other assumptions that change anything."""
        rules, recipe, name = self.table_rules, self.recipe, self.options.strategy
        for other in inputs.strategies(OTHER_STRATEGIES):
            if other.name != recipe.name:
                yield Variant("strategy", other.name, rules, other)
        by_seat = rules.rule_set.game.by_seat().values()
        for size in range(MIN_PLAYERS, MAX_PLAYERS + 1):
            if size != rules.players and all(size <= len(each) for each in by_seat):
                other_size = replace(rules, players=size)
                yield Variant(
                    "players", f"{size} players", other_size, inputs.strategy(name, other_size)
                )
        for kind, settings in OTHER_SETTINGS.items():
            for setting in settings:
                if (changed := rules.with_settings([setting])).key != rules.key:
                    yield Variant(kind, setting, changed, inputs.strategy(name, changed))

    def _robustness(self, runner: Runner, cards: list[Card]) -> Robustness:
        """Each `value` is a gift in mid-game, or a blank card's purchase."""
        seen: dict[str, list[Remeasured]] = {name: [] for name in self.cards}
        usual, playouts = self._plan(self.recipe), 0
        usual = replace(usual, effort=usual.effort.for_verdicts_alone(), with_types=False)
        able = {
            card["card"]: self.names.card(card["card"]) for card in cards if card["has_ability"]
        }
        wanted = grants_to_compare(usual.rule_set, able) | {(MIDDLE, n) for n in able.values()}
        games = self.options.games or self.grant_games // 2
        for number in runner.progress.parts([1] * len(self.variants)):
            _, variant, table_rules, recipe = self.variants[number]
            runner.progress.until(0.2)
            limits = self.options.limits_at(table_rules)
            plan = replace(usual, table_rules=table_rules, recipe=recipe, limits=limits)
            granted = measure_grants(runner, plan, variant, wanted, games, self.grant_widths)
            with runner.progress.part(1):
                judged = judge_at_best(runner, plan, f"{variant}, verdicts", granted)
            playouts += judged.playouts
            gifts = granted.totals.read(GrantTally).items
            for name, card in judged.cards.items():
                value = card["purchase"]["margin"]
                if name in able:
                    value = mean(gifts[able[name]].by_stage[MIDDLE].margin, table_rules.players - 1)
                verdict, stake = card["verdict"], card["stake"]
                seen[name].append(
                    {"variant": variant, "value": value, "verdict": verdict, "stake": stake}
                )
        return {
            "variants": [{"variant": each.name, "kind": each.kind} for each in self.variants],
            "playouts": playouts,
            "cards": [robustness_of(c["card"], c["verdict"], seen[c["card"]]) for c in cards],
        }


def robustness_of(name: str, verdict: str, seen: list[Remeasured]) -> CardRobustness:
    values = [each["value"].value for each in seen if each["value"]]
    others = [each for each in seen if each["verdict"] != verdict]
    return {
        "card": name,
        "verdict": verdict,
        "lowest": min(values, default=None),
        "highest": max(values, default=None),
        "holds": verdict != UNCLEAR and not others,
        "contradicted_by": [
            each["variant"] for each in others if UNCLEAR not in (verdict, each["verdict"])
        ],
        "by_variant": seen,
    }


def next_steps(judgement: Judgement, plan: JudgingPlan) -> Advice:
    """The commands that try a first guess at a mend, and that search for one."""
    name, player = judgement["card"], plan.recipe
    if judgement["verdict"] not in BAD:
        return {"try": None, "mend": None}
    is_default = player.origin == "panel" and player.name == "panel"  # and not a file of that name
    flags = [*plan.table_rules.flags(), *([] if is_default else ["--strategy", player.argument])]
    key, figure = _first_guess(judgement, plan.rule_set.buildings[name], plan.limits)
    setting = f"{dotted(('buildings', name, key))}={figure}"
    is_valid = (0 if key == "price" else -MAX_THALERS) <= figure <= MAX_THALERS
    return {
        "try": shell_command("whatif", *flags, "--set", setting) if is_valid else None,
        "mend": shell_command("rebalance", *flags, "--card", name),
    }


def _first_guess(card: Judgement, building: Building, limits: Limits) -> tuple[str, int]:
    """A price mends only a small fault, since the card scores it back. Points move a whole gain."""
    stake, gain, text = stake_of(card), gain_of(card), text_of(card)
    if card["verdict"] == STRONG and stake and gain:
        kept = limits.max_stake / max(stake.value, limits.max_stake, 0.01)
        excess = gain.value - min(kept * gain.value, limits.max_gain)
        if excess > 1:
            return "points", building.scores - math.ceil(excess)
    if card["reason"] in ("text", "text at a chance"):
        return "points", building.scores + max(
            math.ceil(limits.min_text - (text.value if text else 0)), 1
        )
    return "price", building.price + (1 if card["verdict"] == STRONG else -1)


def _misleading(cards: list[Card], players: int) -> list[Misleading]:
    """The cards whose owners' edge over a fair share is clearly not what buying them brought."""
    rows: list[Misleading] = []
    for card in cards:
        owners, caused = card["win_share_when_owned"], card["purchase"]["win_share"]
        if owners and caused:
            edge = owners.shifted(-1 / players)
            if edge.low > caused.high or edge.high < caused.low:
                rows.append(
                    {"card": card["card"], "owners_edge": edge, "purchase_win_share": caused}
                )
    rows.sort(key=lambda row: -abs(row["owners_edge"].value - row["purchase_win_share"].value))
    return rows[:MISLEADING]
