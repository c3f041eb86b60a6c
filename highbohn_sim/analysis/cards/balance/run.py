"""What each building is worth, found by experiment."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from highbohn_sim.analysis.base import Analysis
from highbohn_sim.analysis.cards.balance import Figures, Misleading, Options, ThirdField
from highbohn_sim.analysis.cards.balance.guide import TipTrials, suggest_tips
from highbohn_sim.analysis.cards.balance.pairs import study_pairs
from highbohn_sim.analysis.cards.balance.robustness import study_robustness, variants_of
from highbohn_sim.analysis.cards.budgets import (
    budget_for,
    effort_for,
    games_for,
    grant_precisions,
    tip_games_for,
)
from highbohn_sim.analysis.cards.experiments import (
    EXPERIMENTS,
    Experiments,
    Measured,
    blank_cards,
    describe_values,
    effect_of,
    needed_to_compare,
    suggestion,
)
from highbohn_sim.analysis.cards.judging import Trial, Verdicts, judge_cards
from highbohn_sim.analysis.cards.results import STAGES, Card, Confirmation
from highbohn_sim.analysis.cards.verdicts import agreement
from highbohn_sim.analysis.describing import (
    describe_building,
    describe_game,
    describe_health,
    describe_lineup,
)
from highbohn_sim.errors import InputError
from highbohn_sim.files import fold
from highbohn_sim.game.engine.answers import THIRD_FIELD
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.stats.estimates import share, variance_of_mean

FEW_CARDS_PART = 3  # of the usual games describe the table, in a run about named cards
MISLEADING = 5  # cards


class Balance(Analysis):
    def __init__(self, options: Options, inputs: Inputs) -> None:
        self.options, self.table_rules = options, inputs.table_rules(options)
        self.recipe, rule_set = inputs.strategy(options.strategy), self.table_rules.rule_set
        self.recipes, self.names = [self.recipe], Names.of(rule_set)
        named = [name for name in options.cards if fold(name) != fold("third field")]
        named = [rule_set.card_name(name) for name in named]
        self.cards = [name for name in rule_set.buildings if name in named or not options.cards]
        self.with_third_field = len(named) < len(options.cards) or not options.cards
        if rule_set.third_field.from_start:
            self.with_third_field = False
            if not self.cards:
                raise InputError(
                    "There is nothing to measure: everyone starts with the third field."
                )
        for name in "pairs", "robustness", "confirm":
            if getattr(options, name) and not self.cards:
                raise InputError(f"--{name} is about buildings, and this run measures none.")
        self.second = inputs.strategy(options.confirm) if options.confirm else None
        if self.second and self.second.key == self.recipe.key:
            raise InputError(
                f"--confirm needs a second player, and {self.recipe.name} is the first. "
                "Name another strategy."
            )
        self.variants = (
            list(variants_of(self.table_rules, self.recipe, inputs)) if options.robustness else []
        )

        self.precision = options.precision
        self.experiments = self._plan_experiments()

    def _plan(self, named: Collection[str], most_games: int) -> Experiments:
        """These experiments for the run's cards, and all for the third field."""
        wanted = needed_to_compare(self.table_rules, self.cards)
        cards = set(map(self.names.card, self.cards))
        for name in EXPERIMENTS:
            wanted[name] = wanted[name] | cards if name in named else wanted[name] - cards
            if self.with_third_field:
                wanted[name].add(THIRD_FIELD)
        blank, seed = blank_cards(self.table_rules.rule_set), self.options.seed
        return Experiments(
            self.table_rules, seed, self.recipe, wanted, blank, most_games, self.precision
        )

    def _plan_experiments(self) -> Experiments:
        """The cards' own purchases are left to the verdicts, which measure them anyway."""
        games, precision, budget = self.options.games, self.precision, budget_for(self.recipe)
        if games and not precision:
            return self._plan(STAGES, games)
        table_games = budget.table_games // (FEW_CARDS_PART if self.options.cards else 1)
        most = games or (games_for(precision) if precision else budget.grant_games)
        return replace(
            self._plan(STAGES, most),
            precision=precision or budget.grant_precision,
            table_games=min(table_games, most) if precision else table_games,
            coarser=grant_precisions(self.recipe, precision),
        )

    def _trial(self, recipe: Recipe) -> Trial:
        options = self.options
        effort = effort_for(recipe, options.games, self.precision)
        return Trial(self.table_rules, recipe, options.seed, self.cards, options.limits, effort)

    def tables(self) -> Iterator[tuple[TableRules, Sequence[Recipe]]]:
        yield self.table_rules, self.recipes
        yield from ((variant.table_rules, [variant.recipe]) for variant in self.variants)
        if self.second:
            yield self.table_rules, [self.second]

    def run(self, runner: Runner) -> Figures:
        options, trial = self.options, self._trial(self.recipe)
        measured = self.experiments.run(runner, "Measuring cards")
        judged = judge_cards(runner, trial, "Judging cards", measured.values)
        cards = self._describe_cards(measured, judged)
        result: Figures = {
            "games": max(measured.games, judged.games),
            "playouts": measured.playouts + judged.playouts,
            "strategy": self.recipe.name,
            "precision": self.experiments.precision,
            "tolerance": options.tolerance,
            "limits": trial.limits.stated(),
            "lineup": describe_lineup(measured.table, self.experiments.table_job, self.examples),
            "cards": cards,
            "types": judged.types,
            "confirmation": None,
            "third_field": self._describe_third_field(measured) if self.with_third_field else None,
            "misleading": _misleading(cards, self.table_rules.players),
            "variance_saved": self._variance_saved(measured),
            "game": describe_game(measured.table, self.table_rules.rule_set),
            "health": describe_health(measured.table, self.table_rules, options.seat_tolerance),
            "pairs": None,
            "robustness": None,
            "guide": None,
        }
        if self.second and not runner.stopped:
            result["confirmation"] = self._confirm(runner, self.second, cards)
        if options.pairs and not runner.stopped:
            result["pairs"] = study_pairs(
                runner, self.table_rules, options.seed, self.recipe, self.cards, options.games
            )
        if not runner.stopped:
            budget = tip_games_for(self.recipe, options.games)
            trials = TipTrials(runner, self.table_rules, self.recipe, options.seed, budget)
            result["guide"] = trials.guide(suggest_tips(result))
        if options.robustness and not runner.stopped:
            most_games = options.games or self.experiments.most_games // 2
            result["robustness"] = study_robustness(
                runner,
                self.variants,
                replace(self.experiments, most_games=most_games, table_games=0),
                replace(trial, effort=trial.effort.for_verdicts_alone()),
                {card["card"]: card["verdict"] for card in cards},
            )
        return result

    def _confirm(self, runner: Runner, recipe: Recipe, cards: list[Card]) -> Confirmation:
        judged = judge_cards(runner, self._trial(recipe), f"Judging cards with {recipe.name}")
        for card in cards:
            card["agreement"] = agreement(card, judged.cards[card["card"]])
        return {
            "strategy": recipe.name,
            "games": judged.games,
            "playouts": judged.playouts,
            "cards": list(judged.cards.values()),
            "types": judged.types,
        }

    def _describe_cards(self, measured: Measured, judged: Verdicts) -> list[Card]:
        rows: list[Card] = []
        table_rules = self.table_rules
        stakes = {name: judged.tally.cards[self.names.card(name)] for name in judged.cards}
        for name, judgement in judged.cards.items():
            card, counts = self.names.card(name), stakes[name]
            values = describe_values(
                measured.values.items[card],
                counts.text,
                counts.gain,
                table_rules.players,
                card in self.experiments.blank,
                self.options.tolerance,
            )
            rows.append(
                {
                    **describe_building(measured.table.cards[card], name, table_rules.rule_set),
                    **judgement,
                    **values,
                    "try": suggestion(judgement, table_rules, self.recipe.argument),
                    "agreement": None,
                }
            )
        return rows

    def _describe_third_field(self, measured: Measured) -> ThirdField:
        counts, players = measured.values.items[THIRD_FIELD], self.table_rules.players
        return {
            "price": self.table_rules.rule_set.third_field.price,
            "bought_by": share(measured.table.entrants[0].third_field),
            **describe_values(
                counts, counts.ability, counts.purchase, players, False, self.options.tolerance
            ),
        }

    def _variance_saved(self, measured: Measured) -> float | None:
        """The share of the middle grants' variance that unrelated games would have had on top."""
        paired = apart = 0.0
        for card in set(self.names.cards) - set(self.experiments.blank):
            counts = measured.values.items[card]
            paired += variance_of_mean(effect_of(counts, "middle").lead)
            apart += variance_of_mean(counts.lead_with) + variance_of_mean(counts.lead_without)
        return 1 - paired / apart if apart else None


def _misleading(cards: list[Card], players: int) -> list[Misleading]:
    """The cards whose owners' lead over a fair share is clearly not what buying them brought."""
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
