"""Judging some cards under some rules. This is what other commands call.

    trial = Trial(table_rules, recipe, seed, ["4 Jail"], Limits(), effort_for(recipe))
    judge_cards(runner, trial).cards["4 Jail"]["verdict"]

Trials with the same seed play the same deals. `trial.coarse()` is some ten times quicker.
"""

import math
import statistics
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from highbohn_sim.analysis.cards.budgets import GLANCE, Effort, games_for
from highbohn_sim.analysis.cards.experiments import (
    beaten_by,
    describe_effect,
    evidence,
    needed_to_compare,
    values_job,
)
from highbohn_sim.analysis.cards.options import Limits
from highbohn_sim.analysis.cards.results import (
    STAGES,
    JudgedCard,
    JudgedCards,
    Judgement,
    TypeStake,
)
from highbohn_sim.analysis.cards.stakes import AT_A_CHANCE, STAKES, Ask, CardStakes, StakeTally
from highbohn_sim.analysis.cards.values import ValueTally
from highbohn_sim.analysis.cards.verdicts import BAD, FAIR, OUT_OF_REACH, UNCLEAR, Hearing
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.tables import MAX_CARDS, type_of
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.job import Job, TableRules
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sums import Played
from highbohn_sim.stats.estimates import half_width, mean, ratio, share, simultaneous

ROUNDS_GROW = 1.25
FINE_ROUNDS_GROW = 1.1  # towards a precision, where rounds are long and overshooting is dear
# A card that comes up less often than this has each moment played out several times.
SAMPLES_A_GAME = 0.3
MOST_FUTURES = 16
FEWEST_TYPES = 3  # for one to stand out


@dataclass(frozen=True)
class Trial:
    table_rules: TableRules
    recipe: Recipe
    seed: int
    cards: Sequence[str]
    limits: Limits
    effort: Effort
    with_types: bool = True  # the stakes of these cards' types too

    def coarse(self) -> "Trial":
        """With wider zones, and no more games than the verdicts need."""
        effort = self.effort.for_verdicts_alone()
        effort = replace(effort, grant_games=min(effort.grant_games, effort.least_games))
        return replace(self, limits=self.limits.coarse(), effort=effort)


@dataclass(frozen=True)
class Verdicts:
    cards: dict[str, Judgement]
    types: list[TypeStake]
    games: int
    playouts: int
    tally: StakeTally

    @property
    def faulty(self) -> list[Judgement]:
        return [card for card in self.cards.values() if card["verdict"] in BAD]


def judge_cards(
    runner: Runner, trial: Trial, task: str = "Judging cards", grants: ValueTally | None = None
) -> Verdicts:
    """Play until every card is decided. `grants` saves measuring those again."""
    names = Names.of(trial.table_rules.rule_set)
    played = _play_until_decided(runner, trial, task)
    tally, playouts = played.totals.read(StakeTally), played.playouts
    counts = {name: tally.cards[names.card(name)] for name in trial.cards}
    hearings = {name: _hear(trial, name, counts[name]) for name in trial.cards}
    if grants is None:
        fair = [name for name, hearing in hearings.items() if hearing.decide().verdict == FAIR]
        granted = play_grants(runner, trial, fair)
        grants, playouts = granted.totals.read(ValueTally), playouts + granted.playouts
    worths = evidence(grants, trial.table_rules)
    cards = {
        name: _describe(trial, name, counts[name], hearing, beaten_by(name, worths))
        for name, hearing in hearings.items()
    }
    return Verdicts(cards, _describe_types(trial, tally), played.games, playouts, tally)


def _hear(trial: Trial, name: str, counts: CardStakes) -> Hearing:
    has_text = not trial.table_rules.rule_set.buildings[name].is_blank
    return Hearing(counts, has_text, trial.limits, trial.table_rules.players, len(trial.cards))


def _play_until_decided(runner: Runner, trial: Trial, task: str) -> Played:
    played, effort, table_rules = Played(), trial.effort, trial.table_rules
    growth = FINE_ROUNDS_GROW if effort.precision else ROUNDS_GROW
    while trial.cards and played.games < effort.most_games and not runner.stopped:
        asked = _still_to_ask(trial, played.totals.read(StakeTally), played.games)
        if asked is None:
            break
        # A glance shows that a blank card's text changes nothing, so it ends the first round.
        ends = min(GLANCE, effort.chance_games), effort.chance_games, effort.least_games
        fixed = [games for games in ends if games > played.games]
        stop = min(min(fixed, default=math.ceil(played.games * growth)), effort.most_games)
        seats = (0,) * table_rules.players
        job = Job(STAKES, table_rules, trial.seed, (trial.recipe,), seats, options=asked)
        runner.begin(task, min(max(stop, effort.least_games), effort.most_games), played.games)
        played += runner.play_one(job, stop, played.games)
    return played


def _still_to_ask(trial: Trial, tally: StakeTally, games: int) -> tuple[int, ...] | None:
    """The next round's options, or None if it needs none."""
    names, asked = Names.of(trial.table_rules.rule_set), [0] * MAX_CARDS
    is_survey = is_open = games < trial.effort.least_games
    for name in trial.cards:
        card = names.card(name)
        counts = tally.cards[card]
        hearing = _hear(trial, name, counts)
        decision = hearing.decide()
        needs = decision.needs | _too_wide(trial, counts, games)
        if decision.verdict != OUT_OF_REACH and games:
            needs |= hearing.is_misplayed.needs
        if games < trial.effort.chance_games:
            needs |= Ask.GAIN | Ask.TEXT | AT_A_CHANCE
        elif is_survey:
            needs |= Ask.GAIN | Ask.TEXT | AT_A_CHANCE * hearing.is_seldom_bought.holds
        if trial.table_rules.rule_set.buildings[name].is_blank and games:
            needs &= ~(Ask.TEXT | Ask.CHANCE_TEXT)
        is_open |= bool(needs) or decision.verdict == UNCLEAR
        asked[card] = needs + (0 if is_survey else _repeats(counts, needs) * Ask.REPEAT)
    if is_survey and trial.with_types:
        types = {type_of(names.card(name)) for name in trial.cards}
        for card in names.cards:
            asked[card] |= Ask.TYPE_GAIN * (type_of(card) in types)
    return tuple(asked) if is_open else None


def _too_wide(trial: Trial, counts: CardStakes, games: int) -> int:
    precision, others = trial.effort.precision, trial.table_rules.players - 1
    # Each of a rare card's purchases is played out so often that half the games tell as much.
    is_rare = _repeats(counts, Ask.GAIN) == MOST_FUTURES - 1
    if not precision or games >= games_for(precision) / (2 if is_rare else 1):
        return 0
    leads = {Ask.GAIN: counts.gain.in_play.lead, Ask.TEXT: counts.text.in_play.lead}
    return sum(ask for ask, total in leads.items() if half_width(mean(total, others)) > precision)


def _repeats(counts: CardStakes, needs: int) -> int:
    rate = ratio(counts.reach if needs & AT_A_CHANCE else counts.bought_in_play)
    return min(math.ceil(SAMPLES_A_GAME / rate), MOST_FUTURES) - 1 if needs and rate else 0


def play_grants(runner: Runner, trial: Trial, names: Sequence[str]) -> Played:
    wanted = needed_to_compare(trial.table_rules, names, with_peers=False)
    if not any(wanted.values()):
        return Played()
    runner.begin("Comparing with cheaper cards", trial.effort.grant_games)
    job = values_job(trial.table_rules, trial.seed, trial.recipe, wanted)
    return runner.play_one(job, trial.effort.grant_games)


def _describe(
    trial: Trial, name: str, counts: CardStakes, hearing: Hearing, cheaper: list[str]
) -> Judgement:
    players, decision = trial.table_rules.players, hearing.decide(bool(cheaper))
    is_blank = trial.table_rules.rule_set.buildings[name].is_blank
    is_judged = decision.verdict not in (OUT_OF_REACH, UNCLEAR)
    return {
        "card": name,
        "verdict": decision.verdict,
        "reason": decision.reason,
        "borderline": decision.is_borderline,
        "misplayed": is_judged and hearing.is_misplayed.holds and hearing.is_misplayed.is_sure,
        "seldom_bought": bool(counts.reach.n) and hearing.is_seldom_bought.holds,
        "beaten_by": cheaper,
        "reach": share(counts.reach),
        "pick_rate": share(counts.picked),
        "stake": mean(counts.stake, players - 1),
        "chance": {
            "gain": mean(counts.chance_gain.lead, players - 1),
            "text": describe_effect(counts.chance_text, players, is_blank)["margin"],
            "stake": mean(counts.chance_stake, players - 1),
        },
        "ability": describe_effect(counts.text.in_play, players, is_blank),
        "purchase": describe_effect(counts.gain.in_play, players),
        "last_round": {
            "ability": describe_effect(counts.text.by_stage[len(STAGES)], players, is_blank),
            "purchase": describe_effect(counts.gain.by_stage[len(STAGES)], players),
        },
    }


def _describe_types(trial: Trial, tally: StakeTally) -> list[TypeStake]:
    """One stands out if it is clearly more than a card's greatest stake above the middle type."""
    rule_set, others = trial.table_rules.rule_set, trial.table_rules.players - 1
    index = Names.of(rule_set).card
    totals = {
        rule_set.rank_and_type(name)[1]: tally.types[type_of(index(name))]
        for name in (trial.cards if trial.with_types else ())
    }
    bounds = {
        name: estimate
        for name, total in totals.items()
        if (estimate := mean(total, others, alpha=simultaneous(len(totals))))
    }
    level = math.inf
    if len(bounds) >= FEWEST_TYPES:
        middle = statistics.median(estimate.high for estimate in bounds.values())
        level = middle + trial.limits.max_stake
    return [
        {
            "type": name,
            "stake": mean(total, others),
            "stands_out": name in bounds and bounds[name].low > level,
        }
        for name, total in totals.items()
    ]


GLANCING = 8  # a card that is not in question gets at most this part of the games


def compare_cards(
    runner: Runner, before: Trial, after: Trial, task: str, focus: Collection[str]
) -> JudgedCards:
    """The cards in `focus` are judged in full, and so is any other whose verdict seems to move."""
    trials = {"before": before, "after": after}
    found = {
        side: _judge(runner, _glance(trial), set(trial.cards) - set(focus), f"{task}, {side}")
        for side, trial in trials.items()
    }
    old, new = found.values()
    moved = (
        name for name in old.keys() & new.keys() if old[name]["verdict"] != new[name]["verdict"]
    )
    closely = {*focus, *moved}
    for side, trial in trials.items():
        found[side] |= _judge(runner, trial, closely, f"{task}, {side}")
    return {
        "before": [old[name] for name in before.cards],
        "after": [new[name] for name in after.cards],
    }


def _glance(trial: Trial) -> Trial:
    coarse = trial.coarse()
    return replace(coarse, effort=coarse.effort.within(max(trial.effort.most_games // GLANCING, 1)))


def _judge(
    runner: Runner, trial: Trial, names: Collection[str], task: str
) -> dict[str, JudgedCard]:
    trial = replace(trial, cards=[name for name in trial.cards if name in names], with_types=False)
    rule_set = trial.table_rules.rule_set
    return {
        name: {
            **judgement,
            "price": rule_set.buildings[name].price,
            "points": rule_set.buildings[name].scores,
            "paid_in": rule_set.types[rule_set.rank_and_type(name)[1]].bean,
            "text": rule_set.describe(name),
            "has_ability": not rule_set.buildings[name].is_blank,
            "zone": trial.limits.zone,
        }
        for name, judgement in judge_cards(runner, trial, task).cards.items()
    }
