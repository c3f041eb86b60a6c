"""Playing the ability, purchase and grant experiments until each is as precise as was asked."""

import math
import statistics
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from highbohn_sim.analysis.cards.results import STAGES, BuyersGains, Gain, Judgement, Stage, Values
from highbohn_sim.analysis.cards.values import VALUES, BuyerEffects, ItemTally, ValueTally
from highbohn_sim.analysis.cards.verdicts import BAD, STRONG
from highbohn_sim.files import dotted
from highbohn_sim.files.names import shell_command
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.limits import MAX_THALERS
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.games import TableTally, table_job
from highbohn_sim.simulation.job import Job, TableRules
from highbohn_sim.simulation.outcomes import Effect, share_change
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sums import Played
from highbohn_sim.stats.estimates import Estimate, exact, half_width, mean, simultaneous

BUYERS: tuple[str, ...] = ("ability", "purchase")
EXPERIMENTS = (*BUYERS, *STAGES)  # in the order of the batch's options
FIRST_ROUND = 500  # games
ROUNDS_GROW = 1.2, 4.0  # at least and at most
SPARE = 1.04  # so that the next round seldom falls just short

Wanted = dict[str, set[int]]  # by experiment: the items


def effect_of(counts: ItemTally, experiment: str) -> Effect:
    if experiment in STAGES:
        return counts.granted[STAGES.index(experiment)]
    return (counts.ability if experiment == "ability" else counts.purchase).in_play


def values_job(table_rules: TableRules, seed: int, recipe: Recipe, wanted: Wanted) -> Job:
    options = tuple(sum(1 << item for item in wanted.get(name, ())) for name in EXPERIMENTS)
    return Job(VALUES, table_rules, seed, (recipe,), (0,) * table_rules.players, options=options)


def is_nothing(effect: Effect) -> bool:
    return bool(effect.lead.n) and not (effect.lead.xx or effect.score.xx or effect.win.xx)


def describe_effect(effect: Effect, players: int, is_blank: bool = False) -> Gain:
    """A blank card that changed no game is worth exactly nothing; any other may be lucky."""
    if is_blank and is_nothing(effect):
        zero = exact(0.0)
        return {"score": zero, "margin": zero, "win_share": zero, "samples": effect.lead.n}
    return {
        "score": mean(effect.score),
        "margin": mean(effect.lead, players - 1),
        "win_share": share_change(effect.win),
        "samples": effect.lead.n,
    }


@dataclass(frozen=True)
class Measured:
    games: int
    playouts: int
    values: ValueTally
    table: TableTally  # of the same games, as played


@dataclass(frozen=True)
class Experiments:
    table_rules: TableRules
    seed: int
    recipe: Recipe
    wanted: Wanted
    blank: Sequence[int]  # the cards without an ability
    most_games: int
    precision: float | None  # None plays all the games for all that is wanted
    table_games: int = 0  # at least so many are played as they are, for the game's own figures
    coarser: Mapping[str, float] = field(default_factory=dict)  # precisions, by experiment

    @property
    def table_job(self) -> Job:
        return table_job(self.table_rules, self.seed, [self.recipe], True)

    def run(self, runner: Runner, task: str) -> Measured:
        played, table, wanted = Played(), Played(), self.wanted
        stop = min(FIRST_ROUND, self.most_games) if self.precision else self.most_games
        goal = self.most_games  # one progress bar spans all the rounds
        while True:
            # The quick part goes first, so that an interrupted run has its buy rates.
            runner.begin("" if played.games else "Counting purchases", stop)
            table += runner.play_one(self.table_job, stop, played.games)
            runner.begin(f"{task}, at most" if self.precision else task, goal, played.games)
            job = values_job(self.table_rules, self.seed, self.recipe, wanted)
            played += runner.play_one(job, stop, played.games)
            needs = list(self._needs(played.totals.read(ValueTally), wanted))
            if not needs or stop == self.most_games or runner.stopped:
                break
            wanted = {
                name: {item for each, item, _ in needs if each == name} for name in EXPERIMENTS
            }
            factors = [factor for _, _, factor in needs]
            hardest = math.ceil(min(stop * max(factors) * SPARE, self.most_games))
            stop = min(self._next_stop(stop, factors), self.most_games)
            goal = max(hardest, stop)
        if self.table_games > table.games and not runner.stopped:
            runner.begin("Counting purchases", self.table_games, table.games)
            table += runner.play_one(self.table_job, self.table_games, table.games)
        values = played.totals.read(ValueTally)
        games = table.games if self.table_games and played.games else played.games
        return Measured(games, played.playouts, values, table.totals.read(TableTally))

    def _needs(self, tally: ValueTally, wanted: Wanted) -> Iterator[tuple[str, int, float]]:
        """What is not precise enough yet, and how many times its games it will take."""
        for name, items in wanted.items():
            for item in sorted(items):
                effect = effect_of(tally.items[item], name)
                if (
                    item in self.blank
                    and name != "purchase"
                    and (is_nothing(effect) or not effect.lead.n)
                ):
                    continue
                width = half_width(mean(effect.lead, self.table_rules.players - 1))
                precision = self.coarser.get(name, self.precision)
                if precision and width > precision:
                    yield name, item, (width / precision) ** 2

    @staticmethod
    def _next_stop(stop: int, factors: Iterable[float]) -> int:
        least, most = ROUNDS_GROW
        return math.ceil(stop * min(max(min(factors) * SPARE, least), most))


def blank_cards(rule_set: RuleSet) -> list[int]:
    cards = Names.of(rule_set).cards
    return [card for card, name in cards.items() if rule_set.buildings[name].is_blank]


def describe_values(
    counts: ItemTally,
    ability: BuyerEffects,
    purchase: BuyerEffects,
    players: int,
    is_blank: bool,
    tolerance: float,
) -> Values:
    """`counts` gives the grants."""

    def buyers(stage: int) -> BuyersGains:
        return {
            "ability": describe_effect(ability.by_stage[stage], players, is_blank),
            "purchase": describe_effect(purchase.by_stage[stage], players),
        }

    grants = {name: describe_effect(effect_of(counts, name), players, is_blank) for name in STAGES}
    return {
        "ability": describe_effect(ability.in_play, players, is_blank),
        "purchase": describe_effect(purchase.in_play, players),
        "gift": grants,
        "by_stage": {name: buyers(stage) for stage, name in enumerate(STAGES)},
        "last_round": buyers(len(STAGES)),
        "gift_by_sixth": [mean(total, players - 1) for total in counts.granted_lead_by_sixth],
        "too_late": None if is_blank else _too_late(grants, tolerance),
    }


def _too_late(grants: dict[Stage, Gain], worthwhile: float) -> Stage | None:
    """The stage from which on the ability is clearly worth less than this, if there is one."""
    stage = None
    for name in reversed(STAGES):
        lead = grants[name]["margin"]
        if not lead or lead.high >= worthwhile:
            break
        stage = name
    return stage


def suggestion(judgement: Judgement, table_rules: TableRules, strategy: str) -> str | None:
    """The smallest change that might mend a card. No price makes its text earn more."""
    name, verdict = judgement["card"], judgement["verdict"]
    building = table_rules.rule_set.buildings[name]
    key, figure = "price", building.price + (1 if verdict == STRONG else -1)
    if judgement["reason"] in ("text", "text at a chance"):
        key, figure = "points", building.scores + 1
    if verdict not in BAD or (key == "price" and figure < 0) or figure > MAX_THALERS:
        return None
    flags = [*table_rules.flags(), *([] if strategy == "balanced" else ["--strategy", strategy])]
    return shell_command("whatif", *flags, "--set", f"{dotted(('buildings', name, key))}={figure}")


UNKNOWN: Estimate = Estimate(0.0, -math.inf, math.inf)


@dataclass(frozen=True)
class Evidence:
    type: str
    price: int
    has_ability: bool
    worth: Estimate | None  # the lead from a grant in mid-game, or without an ability, a purchase


def evidence(
    values: ValueTally, table_rules: TableRules, purchases: Mapping[str, Effect] | None = None
) -> dict[str, Evidence]:
    """`purchases` are those that were measured for the verdicts, and so need not be again."""
    rule_set, cards = table_rules.rule_set, Names.of(table_rules.rule_set).cards
    found = {}
    for card, name in cards.items():
        building = rule_set.buildings[name]
        effect = effect_of(values.items[card], "purchase" if building.is_blank else "middle")
        if building.is_blank and purchases:
            effect = purchases.get(name, effect)
        worth = mean(effect.lead, table_rules.players - 1, alpha=simultaneous(len(cards)))
        building_type = rule_set.rank_and_type(name)[1]
        found[name] = Evidence(building_type, building.price, not building.is_blank, worth)
    return found


def needed_to_compare(
    table_rules: TableRules, names: Collection[str], with_peers: bool = True
) -> Wanted:
    """The values that `beaten_by` reads for these cards, and `with_peers`, those of `lead_of`."""
    cards, needed = evidence(ValueTally(), table_rules), set[str]()
    for name in names:
        card = cards[name]
        of_type = (each for each, other in cards.items() if other.type == card.type)
        cheaper = [each for each in of_type if cards[each].price < card.price]
        if card.has_ability and cheaper:
            needed |= {name, *(each for each in cheaper if cards[each].has_ability)}
        if with_peers:
            needed.update(peers_of(card, cards))
    index = Names.of(table_rules.rule_set).card
    wanted: Wanted = {name: set() for name in EXPERIMENTS}
    for name in needed:
        wanted["middle" if cards[name].has_ability else "purchase"].add(index(name))
    return wanted


def peers_of(card: Evidence, cards: Mapping[str, Evidence]) -> list[str]:
    """The ability cards at its price, itself included, or all cards without an ability."""
    return [
        name
        for name, other in cards.items()
        if other.has_ability == card.has_ability
        and (other.price == card.price or not card.has_ability)
    ]


def lead_of(name: str, cards: Mapping[str, Evidence]) -> Estimate | None:
    """Over the median of its peers. Each bound takes the peers' opposite bounds."""
    own = cards[name].worth
    peers = [cards[peer].worth or UNKNOWN for peer in peers_of(cards[name], cards) if peer != name]
    if own is None:
        return None
    known = [peer.value for peer in peers if peer is not UNKNOWN]
    lead = Estimate(
        own.value - statistics.median([own.value, *known]),
        own.low - statistics.median([own.low, *(peer.high for peer in peers)]),
        own.high - statistics.median([own.high, *(peer.low for peer in peers)]),
    )
    return lead if math.isfinite(lead.high - lead.low) else None


def beaten_by(name: str, cards: Mapping[str, Evidence]) -> list[str]:
    """The cheaper cards of its type that are clearly worth more as a gift."""
    return [other for other in cards if _beats(cards[other], cards[name])]


def _beats(cheaper: Evidence, card: Evidence) -> bool:
    if not (
        card.has_ability and card.worth and cheaper.type == card.type and cheaper.price < card.price
    ):
        return False
    least = (cheaper.worth or UNKNOWN).low if cheaper.has_ability else 0.0
    return least > card.worth.high
