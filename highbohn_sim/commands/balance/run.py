"""What each building is worth, found by experiment."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from highbohn_sim.commands.balance.card_values import (
    blank_cards,
    describe_values,
    judge_all,
    needed_for_verdicts,
    suggestion,
)
from highbohn_sim.commands.balance.experiments import EXPERIMENTS, Experiments, Measured, effect_of
from highbohn_sim.commands.balance.options import Options
from highbohn_sim.commands.balance.pairs import study_pairs
from highbohn_sim.commands.balance.result import Card, Figures, Misleading, ThirdField
from highbohn_sim.commands.balance.robustness import study_robustness, variants_of
from highbohn_sim.commands.shared.analysis import Analysis
from highbohn_sim.commands.shared.inputs import Inputs
from highbohn_sim.commands.shared.portraits import describe_lineup
from highbohn_sim.commands.shared.table import describe_building, describe_game, describe_health
from highbohn_sim.engine.answers import THIRD_FIELD
from highbohn_sim.errors import InputError
from highbohn_sim.files import fold
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.job import TableRules
from highbohn_sim.runner.runner import Runner
from highbohn_sim.stats.estimates import share, shifted, variance_of_mean

PRECISION = 0.07  # thalers
MOST_GAMES = 80_000  # at that precision; rarely bought cards would never reach it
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
        if (options.pairs or options.robustness) and not self.cards:
            flag = "--pairs" if options.pairs else "--robustness"
            raise InputError(f"{flag} is about buildings, and this run measures none.")
        self.variants = (
            list(variants_of(self.table_rules, self.recipe, inputs)) if options.robustness else []
        )

        items = {self.names.card(name) for name in self.cards} | (
            {THIRD_FIELD} if self.with_third_field else set()
        )
        wanted = needed_for_verdicts(self.table_rules, self.cards)
        precision = options.precision or (None if options.games else PRECISION)
        most = options.games or max(
            int(MOST_GAMES * (PRECISION / (precision or PRECISION)) ** 2), 1000
        )
        self.experiments = Experiments(
            self.table_rules,
            options.seed,
            self.recipe,
            {name: wanted[name] | items for name in EXPERIMENTS},
            blank_cards(rule_set),
            most,
            precision,
        )

    def tables(self) -> Iterator[tuple[TableRules, Sequence[Recipe]]]:
        yield self.table_rules, self.recipes
        yield from ((variant.table_rules, [variant.recipe]) for variant in self.variants)

    def run(self, runner: Runner) -> Figures:
        options, players = self.options, self.table_rules.players
        measured = self.experiments.run(runner, "Measuring cards")
        cards = self._describe_cards(measured)
        result: Figures = {
            "games": measured.games,
            "playouts": measured.playouts,
            "strategy": self.recipe.name,
            "precision": self.experiments.precision,
            "tolerance": options.tolerance,
            "lineup": describe_lineup(measured.table, self.experiments.table_job),
            "cards": cards,
            "third_field": self._describe_third_field(measured) if self.with_third_field else None,
            "misleading": _misleading(cards, players),
            "variance_saved": self._variance_saved(measured),
            "game": describe_game(measured.table, self.table_rules.rule_set),
            "health": describe_health(
                measured.table, self.table_rules, self.options.seat_tolerance
            ),
            "pairs": None,
            "robustness": None,
        }
        if options.pairs and not runner.stopped:
            result["pairs"] = study_pairs(
                runner, self.table_rules, options.seed, self.recipe, self.cards, options.games
            )
        if options.robustness and not runner.stopped:
            verdicts = {card["card"]: card["verdict"] for card in cards}
            main = replace(
                self.experiments, most_games=options.games or self.experiments.most_games // 2
            )
            result["robustness"] = study_robustness(
                runner, self.variants, main, verdicts, options.tolerance
            )
        return result

    def _describe_cards(self, measured: Measured) -> list[Card]:
        rows: list[Card] = []
        tolerance = self.options.tolerance
        for name, judgement in judge_all(measured, self.table_rules, self.cards, tolerance).items():
            card = self.names.card(name)
            is_blank = card in self.experiments.blank
            rows.append(
                {
                    **describe_building(
                        measured.table.cards[card], name, self.table_rules.rule_set
                    ),
                    **describe_values(
                        measured.values.items[card], self.table_rules.players, is_blank, tolerance
                    ),
                    "verdict": judgement.verdict,
                    "lead": judgement.lead,
                    "beaten_by": judgement.beaten_by,
                    "try": suggestion(
                        name, judgement.verdict, self.table_rules, self.recipe.argument
                    ),
                }
            )
        return rows

    def _describe_third_field(self, measured: Measured) -> ThirdField:
        counts = measured.values.items[THIRD_FIELD]
        return {
            "price": self.table_rules.rule_set.third_field.price,
            "bought_by": share(measured.table.entrants[0].third_field),
            **describe_values(counts, self.table_rules.players, False, self.options.tolerance),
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
            edge = shifted(owners, -1 / players)
            if edge["low"] > caused["high"] or edge["high"] < caused["low"]:
                rows.append(
                    {"card": card["card"], "owners_edge": edge, "purchase_win_share": caused}
                )
    rows.sort(
        key=lambda row: -abs(row["owners_edge"]["value"] - row["purchase_win_share"]["value"])
    )
    return rows[:MISLEADING]
