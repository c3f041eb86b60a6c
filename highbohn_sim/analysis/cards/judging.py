"""Judging some cards under some rules, with as many games as their verdicts need.

    plan = JudgingPlan(table_rules, recipe, seed, ["4 Jail"], Limits(), Effort.usual(recipe))
    judge_cards(runner, plan).cards["4 Jail"]["verdict"]

Plans with the same seed play the same deals.
"""

import math
import statistics
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from highbohn_sim.analysis.cards import (
    JudgedCard,
    JudgedCards,
    Judgement,
    Limits,
    MembersFigures,
    TypeStake,
)
from highbohn_sim.analysis.cards.grants import (
    GRANTS,
    Grant,
    GrantTally,
    beaten_by,
    gift_values,
    grant_options,
    grants_to_compare,
)
from highbohn_sim.analysis.cards.habits import TRIALS, best_habit, edited_cards, with_habit
from highbohn_sim.analysis.cards.stakes import (
    AT_A_CHANCE,
    AT_A_PURCHASE,
    STAKES,
    Ask,
    CardStakes,
    StakeTally,
    describe_effect,
    describe_purchases,
    is_nothing,
)
from highbohn_sim.analysis.cards.verdicts import FAIR, OUT_OF_REACH, STRONG, UNCLEAR, CardTests
from highbohn_sim.compiled import copy
from highbohn_sim.game.engine.answers import THIRD_FIELD
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.tables import type_of
from highbohn_sim.players.expert.weights_file import members_of
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.deals import ITEMS
from highbohn_sim.simulation.job import Job, Loop, TableRules
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sequential import GROWTH, Round, grown, play_until_sure
from highbohn_sim.simulation.sums import Played
from highbohn_sim.stats.estimates import (
    Estimate,
    amount,
    half_width,
    mean,
    ratio,
    share,
    simultaneous,
)
from highbohn_sim.words import listed

GLANCE = 100  # games
FIRST_GRANTS = 500  # games before the grants' widths are looked at
# For the progress bar: the survey's share of the time, and how many times its games usually follow.
SURVEY_SHARE, USUAL_GROWTH = 0.25, 40
FINE_GROWTH = 1.1  # towards a precision, where rounds are long and overshooting is dear
GAMES_FOR_A_THALER = 392  # to measure a value within it; a rarely bought card takes more
SURVEY_PART = 20  # of those games measure every purchase, and the types' stakes with them
UNTOUCHED_PART = 8  # a card that is not in question gets at most this part of the games
# A card that comes up less often than this has each moment played out several times.
SAMPLES_A_GAME = 0.3
MOST_FUTURES = 16
FEWEST_TYPES = 3  # for one to stand out


def games_for(precision: float) -> int:
    return max(round(GAMES_FOR_A_THALER / precision**2), 1000)


@dataclass(frozen=True)
class Effort:
    """The games for verdicts. Beyond `least_games`, only what is undecided or too wide gets any."""

    chance_games: int  # in which every card is also measured at its first chance
    least_games: int  # in which every purchase is measured
    most_games: int  # after which a card that is still undecided has too little data
    grant_games: int  # to see whether a cheaper card beats one
    precision: float | None = None

    @staticmethod
    def usual(recipe: Recipe, games: int | None = None, precision: float | None = None) -> "Effort":
        """`games` alone are played in full. With a `precision` they are the most."""
        tasks = "first chances", "purchases", "verdicts", "cheaper cards"
        chance, least, most, grants = (usual_games(task, [recipe]) for task in tasks)
        if precision:
            least = min(least, max(games_for(precision) // SURVEY_PART, 5 * GLANCE))
        elif games:
            least = games
        return Effort(chance, least, games or most, min(grants, games or grants), precision)

    def for_verdicts_alone(self) -> "Effort":
        """With no games to spare for figures that only describe, unless their number is fixed."""
        least = self.least_games if self.least_games == self.most_games else 4 * GLANCE
        return replace(self, chance_games=GLANCE, least_games=least, precision=None)

    def within(self, games: int | None) -> "Effort":
        """With at most so many games for anything."""
        counts = self.chance_games, self.least_games, self.most_games, self.grant_games
        chance, least, most, grants = (min(count, games or count) for count in counts)
        return Effort(chance, least, most, grants, self.precision)


@dataclass(frozen=True)
class JudgingPlan:
    """Which cards to judge, under which rules, by which player in every seat, and how closely."""

    table_rules: TableRules
    recipe: Recipe
    seed: int
    cards: Sequence[str]
    limits: Limits
    effort: Effort
    with_types: bool = False  # measure the stakes of these cards' types too
    with_third_field: bool = False  # and its purchases, which get no verdict

    @property
    def rule_set(self) -> RuleSet:
        return self.table_rules.rule_set

    def job(self, loop: Loop, options: Sequence[int]) -> Job:
        seats = (0,) * self.table_rules.players
        return Job(loop, self.table_rules, self.seed, (self.recipe,), seats, options=tuple(options))


@dataclass(frozen=True)
class Verdicts:
    cards: dict[str, Judgement]
    types: list[TypeStake]
    games: int
    playouts: int
    tally: StakeTally


def judge_cards(
    runner: Runner, plan: JudgingPlan, task: str = "Judging cards", grants: Played | None = None
) -> Verdicts:
    """Play until every card is decided. `grants` saves measuring those again."""
    most, index = plan.effort.most_games, Names.of(plan.rule_set).card
    runner.progress.until(1 if grants else 0.85)

    def next_round(played: Played) -> Round | None:
        following = _next_round(plan, played)
        if following and plan.with_types and played.games == plan.effort.least_games < most:
            _tell_first_verdicts(runner, plan, played.totals.read(StakeTally))
        return following

    played = play_until_sure(runner, task, most, next_round)
    tally = played.totals.read(StakeTally)
    tests = {name: _tests(plan, name, tally.items[index(name)]) for name in plan.cards}
    if grants is None:
        fair = [name for name, each in tests.items() if each.decide().verdict == FAIR]
        runner.progress.until(1)
        grants = compare_with_cheaper(runner, plan, fair)
    values = gift_values(grants.totals.read(GrantTally), plan.table_rules)
    cards = {
        name: _describe(plan, name, each, beaten_by(plan.rule_set, name, values, plan.limits.zone))
        for name, each in tests.items()
    }
    playouts = played.playouts + grants.playouts
    return Verdicts(cards, _describe_types(plan, tally), played.games, playouts, tally)


def judge_at_best(
    runner: Runner,
    plan: JudgingPlan,
    task: str = "Judging cards",
    grants: Played | None = None,
    edited: Collection[str] | None = None,
) -> Verdicts:
    """The same, but an `edited` card is judged by a habit of its owner if that clearly gains.

    A quick look, by a player that has learned nothing, tries no habits.
    """
    table_rules, trials, habits = plan.table_rules, min(TRIALS, plan.effort.most_games), {}
    edited, progress = edited_cards(plan.rule_set) if edited is None else edited, runner.progress
    tried = [name for name in plan.cards if name in edited and plan.recipe.kind == "learned"]
    for number, name in enumerate(tried, 1):
        progress.until(number / (len(tried) + len(plan.cards) / 2 + 1))
        habit, gain = best_habit(runner, table_rules, plan.recipe, name, plan.seed, trials)
        if gain and gain.low > plan.limits.zone:
            habits[name] = habit
    with progress.part(1):
        verdicts = judge_cards(runner, plan, task, grants)
    for name, habit in habits.items():
        player, card = (
            with_habit(plan.recipe, plan.rule_set, name, habit),
            Names.of(plan.rule_set).card(name),
        )
        own = judge_cards(runner, replace(plan, recipe=player, cards=[name]), task, grants)
        verdicts.cards[name] = {**own.cards[name], "habit": habit}
        copy(verdicts.tally.items[card], own.tally.items[card])
    return verdicts


def compare_cards(
    runner: Runner, before: JudgingPlan, after: JudgingPlan, task: str, focus: Collection[str]
) -> JudgedCards:
    """Judge two editions: in full the cards in `focus`, and any other whose verdict may move."""
    plans = {"before": before, "after": after}
    found: dict[str, dict[str, JudgedCard]] = {}
    for (side, plan), end in zip(plans.items(), (0.25, 0.5), strict=True):
        with runner.progress.part(end * (1 - len(focus) / max(len(plan.cards), len(focus), 1))):
            others = set(plan.cards) - set(focus)
            found[side] = _judge(runner, _glance(plan), others, f"{task}, {side}")
    old, new = found.values()
    moved = [name for name in old if name in new and old[name]["verdict"] != new[name]["verdict"]]
    for (side, plan), end in zip(plans.items(), (0.7, 1), strict=True):
        with runner.progress.part(end):
            found[side] |= _judge(runner, plan, {*focus, *moved}, f"{task}, {side}")
    return {
        "before": [old[name] for name in before.cards],
        "after": [new[name] for name in after.cards],
    }


def compare_with_cheaper(runner: Runner, plan: JudgingPlan, names: Collection[str]) -> Played:
    wanted, games = grants_to_compare(plan.rule_set, names), plan.effort.grant_games
    return measure_grants(runner, plan, "Comparing with cheaper cards", wanted, games)


def measure_grants(
    runner: Runner,
    plan: JudgingPlan,
    task: str,
    wanted: Collection[Grant],
    most: int,
    widths: Sequence[float] = (),
) -> Played:
    """Play each grant until it is as narrow as its stage's width. Without any, play all games."""
    cards, others = Names.of(plan.rule_set).cards, plan.table_rules.players - 1
    blank = {card for card, name in cards.items() if plan.rule_set.buildings[name].is_blank}

    def next_round(played: Played) -> Round | None:
        if not (played.games and widths):
            first = FIRST_GRANTS if widths else most
            return Round(plan.job(GRANTS, grant_options(wanted)), first) if wanted else None
        tally, needs = played.totals.read(GrantTally), {}
        for when, item in wanted:
            effect = tally.items[item].by_stage[when]
            excess = half_width(mean(effect.margin, others)) / widths[when]
            if excess > 1 and not (item in blank and is_nothing(effect)):
                needs[when, item] = math.ceil(min(played.games * excess**2, most))
        if not needs:
            return None
        stop = grown(played.games, min(*needs.values(), 4 * played.games))
        return Round(plan.job(GRANTS, grant_options(needs)), stop, max(needs.values()))

    return play_until_sure(runner, task, most, next_round)


def _tests(plan: JudgingPlan, name: str, counts: CardStakes) -> CardTests:
    has_ability = not plan.rule_set.buildings[name].is_blank
    return CardTests(counts, has_ability, plan.limits, plan.table_rules.players, len(plan.cards))


def _next_round(plan: JudgingPlan, played: Played) -> Round | None:
    effort, games = plan.effort, played.games
    asked = _still_to_ask(plan, played.totals.read(StakeTally), games)
    if asked is None:
        return None
    # A glance shows that a blank card's ability changes nothing, so it ends the first round.
    ends = min(GLANCE, effort.chance_games), effort.chance_games, effort.least_games
    later = grown(games, 0, FINE_GROWTH if effort.precision else GROWTH)
    stop = min((end for end in ends if end > games), default=later)
    # Later games take ever less time, since ever fewer cards are open.
    growth = math.sqrt(max(stop / effort.least_games - 1, 0) / USUAL_GROWTH)
    done = min(SURVEY_SHARE + (1 - SURVEY_SHARE) * growth, 0.95)
    return Round(plan.job(STAKES, asked), stop, int(max(stop, effort.least_games) / done))


def _tell_first_verdicts(runner: Runner, plan: JudgingPlan, tally: StakeTally) -> None:
    """Not those of edited cards, which an owner's habit may yet change."""
    index, edited = Names.of(plan.rule_set).card, edited_cards(plan.rule_set)
    strong = [
        plan.rule_set.shown(name)
        for name in plan.cards
        if name not in edited
        and _tests(plan, name, tally.items[index(name)]).decide().verdict == STRONG
    ]
    if strong:
        runner.progress.tell(f"Already clearly too strong: {listed(strong)}.")


def _still_to_ask(plan: JudgingPlan, tally: StakeTally, games: int) -> list[int] | None:
    """The next round's options, or None if it needs none."""
    names, asked = Names.of(plan.rule_set), [0] * ITEMS
    is_survey, is_undecided = games < plan.effort.least_games, False
    for name in plan.cards:
        card = names.card(name)
        tests = _tests(plan, name, tally.items[card])
        decision = tests.decide()
        needs = decision.needs | _too_wide(plan, tests.counts, games)
        if decision.verdict != OUT_OF_REACH and games:
            needs |= tests.is_misplayed.needs
        if games < plan.effort.chance_games:
            needs |= AT_A_PURCHASE | AT_A_CHANCE
        elif is_survey:
            needs |= AT_A_PURCHASE | AT_A_CHANCE * tests.is_seldom_bought.holds
        if plan.rule_set.buildings[name].is_blank and games:
            needs &= ~(Ask.TEXT | Ask.CHANCE_TEXT)
        is_undecided |= decision.verdict == UNCLEAR
        asked[card] = needs
    if plan.with_third_field:
        too_wide = _too_wide(plan, tally.items[THIRD_FIELD], games)
        asked[THIRD_FIELD] = AT_A_PURCHASE if is_survey else too_wide
    if not is_survey:
        asked = [n + Ask.REPEAT * _repeats(tally.items[item], n) for item, n in enumerate(asked)]
    elif plan.with_types:
        types = {type_of(names.card(name)) for name in plan.cards}
        for card in names.cards:
            asked[card] |= Ask.TYPE_GAIN * (type_of(card) in types)
    return asked if any(asked) or is_undecided else None


def _too_wide(plan: JudgingPlan, counts: CardStakes, games: int) -> int:
    precision, others = plan.effort.precision, plan.table_rules.players - 1
    # Each of a rare card's purchases is played out so often that half the games tell as much.
    is_rare = _repeats(counts, Ask.GAIN) == MOST_FUTURES - 1
    if not precision or games >= games_for(precision) / (2 if is_rare else 1):
        return 0
    leads = {Ask.GAIN: counts.gain.in_play.margin, Ask.TEXT: counts.text.in_play.margin}
    return sum(ask for ask, total in leads.items() if half_width(mean(total, others)) > precision)


def _repeats(counts: CardStakes, needs: int) -> int:
    rate = ratio(counts.reach if needs & AT_A_CHANCE else counts.bought_in_play)
    return min(math.ceil(SAMPLES_A_GAME / rate), MOST_FUTURES) - 1 if needs and rate else 0


def _describe(plan: JudgingPlan, name: str, tests: CardTests, cheaper: list[str]) -> Judgement:
    players, counts, decision = plan.table_rules.players, tests.counts, tests.decide(bool(cheaper))
    is_blank = plan.rule_set.buildings[name].is_blank
    is_judged = decision.verdict not in (OUT_OF_REACH, UNCLEAR)
    is_seldom = bool(counts.reach.n) and tests.is_seldom_bought.holds
    members: list[MembersFigures] = [
        {
            "stake": mean(
                each.chance_stake if decision.reason == "stake at a chance" else each.stake,
                players - 1,
            ),
            "text": None
            if is_blank
            else mean(each.chance_text if is_seldom else each.text, players - 1),
        }
        for each in list(counts.members)[: members_of(plan.recipe)]
    ]
    is_divided = _straddle([each["stake"] for each in members], plan.limits.max_stake)
    is_divided |= _straddle([each["text"] for each in members], plan.limits.min_text)
    return {
        "card": name,
        "name": plan.rule_set.shown(name),
        "verdict": decision.verdict,
        "reason": decision.reason,
        "borderline": decision.is_borderline or (is_judged and is_divided),
        "misplayed": is_judged and tests.is_misplayed.holds and tests.is_misplayed.is_sure,
        "seldom_bought": is_seldom,
        "beaten_by": cheaper,
        "reach": share(counts.reach),
        "pick_rate": share(counts.picked),
        "stake": mean(counts.stake, players - 1),
        "chance": {
            "gain": mean(counts.chance_gain.margin, players - 1),
            "text": describe_effect(counts.chance_text, players, is_blank)["margin"],
            "stake": mean(counts.chance_stake, players - 1),
        },
        "by_member": members,
        "depends_on_style": is_judged and is_divided,
        "habit": None,
        "acts": share(counts.acts),
        "uses": amount(counts.uses, spread=1),
        **describe_purchases(counts, players, is_blank),
    }


def _straddle(figures: Sequence[Estimate | None], limit: float) -> bool:
    """Whether one is clearly over the limit, and another clearly under it."""
    known = [figure for figure in figures if figure]
    return any(each.low > limit for each in known) and any(each.high < limit for each in known)


def _describe_types(plan: JudgingPlan, tally: StakeTally) -> list[TypeStake]:
    """One stands out if it is clearly more than the stake's limit above the middle one of all."""
    index, others = Names.of(plan.rule_set).card, plan.table_rules.players - 1
    totals = {
        plan.rule_set.rank_and_type(name)[1]: tally.types[type_of(index(name))]
        for name in (plan.cards if plan.with_types else ())
    }
    bounds = {
        name: estimate
        for name, total in totals.items()
        if (estimate := mean(total, others, alpha=simultaneous(len(totals))))
    }
    level = math.inf
    if len(bounds) >= max(FEWEST_TYPES, len(plan.rule_set.types)):
        level = statistics.median(each.high for each in bounds.values()) + plan.limits.max_stake
    return [
        {
            "type": name,
            "stake": mean(total, others),
            "stands_out": name in bounds and bounds[name].low > level,
        }
        for name, total in totals.items()
    ]


def _glance(plan: JudgingPlan) -> JudgingPlan:
    """With wider zones, and no more games than those need."""
    effort = plan.effort.within(max(plan.effort.most_games // UNTOUCHED_PART, 1))
    effort = replace(effort, grant_games=min(effort.grant_games, effort.least_games))
    return replace(plan, limits=plan.limits.coarse(), effort=effort)


def _judge(
    runner: Runner, plan: JudgingPlan, names: Collection[str], task: str
) -> dict[str, JudgedCard]:
    plan = replace(plan, cards=[name for name in plan.cards if name in names])
    rule_set = plan.rule_set
    return {
        name: {
            **judgement,
            "price": rule_set.buildings[name].price,
            "points": rule_set.buildings[name].scores,
            "paid_in": rule_set.types[rule_set.rank_and_type(name)[1]].bean,
            "text": rule_set.describe(name),
            "has_ability": not rule_set.buildings[name].is_blank,
            "zone": plan.limits.zone,
        }
        for name, judgement in judge_at_best(runner, plan, task).cards.items()
    }
