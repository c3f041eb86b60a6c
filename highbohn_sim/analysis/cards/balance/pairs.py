"""Which cards are worth more together: all pairs are screened, and the best measured afresh."""

import itertools
from dataclasses import replace

from highbohn_sim.analysis.cards.balance import CardPair, Pairs
from highbohn_sim.analysis.cards.grants import deal_for_grants, grant, moment_in
from highbohn_sim.analysis.cards.judging import JudgingPlan
from highbohn_sim.analysis.sections.claims import ranked
from highbohn_sim.compiled import Record, Row, bits, rarely, row, scratch, wipe
from highbohn_sim.game.engine.chance import Stream
from highbohn_sim.game.engine.game import Step
from highbohn_sim.game.engine.table import progress
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.limits import RANKS
from highbohn_sim.game.rules.tables import MAX_CARDS, type_of
from highbohn_sim.simulation.budgets import usual_games
from highbohn_sim.simulation.deals import Setup, Work, play_on
from highbohn_sim.simulation.job import Loop, fresh_seed
from highbohn_sim.simulation.outcomes import Outcome
from highbohn_sim.simulation.rollouts import copy_game, play_out
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sequential import Heat, race
from highbohn_sim.simulation.sums import Sum, add
from highbohn_sim.stats.estimates import mean, simultaneous

MOST_SCREENING = 20_000  # games
CONFIRMING = 6  # times the games of the screening
FINALISTS = 10
RULEBOOK_PAIR = {"4 Farm", "3 Jail"}  # is always measured again

Pair = tuple[int, int]


class PairTally(Record):
    leads: Row[Row[Sum]] = row(MAX_CARDS, MAX_CARDS)


class _Known(Record):
    """Leads from this position, since pairs share blanks. Those stand from MAX_CARDS on."""

    is_known: Row[Row[bool]] = row(2 * MAX_CARDS, 2 * MAX_CARDS)
    margin: Row[Row[int]] = row(2 * MAX_CARDS, 2 * MAX_CARDS)


def study_pairs(runner: Runner, plan: JudgingPlan, games: int | None) -> Pairs:
    """`synergy` is the margin gained by an early grant of both, less that of each alone."""
    cards, others = Names.of(plan.rule_set).cards, plan.table_rules.players - 1
    able = [card for card, name in cards.items() if not plan.rule_set.buildings[name].is_blank]
    candidates = [
        (one, other)
        for one, other in itertools.combinations(able, 2)
        if type_of(one) != type_of(other) and {cards[one], cards[other]} & set(plan.cards)
    ]
    playouts = []

    def play(pairs: list[Pair], heat: Heat) -> list[Sum]:
        options = [sum(1 << b for a, b in pairs if a == card) for card in range(MAX_CARDS)]
        job = replace(plan, seed=fresh_seed(plan.seed, heat.name)).job(PAIRS, options)
        runner.progress.begin(heat.name, heat.games)
        played = runner.play_one(job, heat.games)
        playouts.append(played.playouts)
        leads = played.totals.read(PairTally).leads
        return [leads[one][other] for one, other in pairs]

    def finalists(screened: list[tuple[Pair, Sum]]) -> list[Pair]:
        promise = {pair: total.x / total.n for pair, total in screened if total.n}
        return [
            pair
            for place, pair in enumerate(sorted(promise, key=lambda pair: -promise[pair]))
            if place < FINALISTS or {cards[card] for card in pair} == RULEBOOK_PAIR
        ]

    games = min(games or usual_games("pairs", [plan.recipe]), MOST_SCREENING)
    heats = Heat("Screening pairs", games), Heat("Confirming pairs", games * CONFIRMING)
    screened, confirmed = map(dict, race(candidates, heats, play, finalists))
    rows: list[CardPair] = []
    for pair, total in confirmed.items():
        all_at_once = mean(total, others, alpha=simultaneous(len(confirmed)))
        rows.append(
            {
                "cards": [cards[card] for card in pair],
                "screened": mean(screened[pair], others),
                "synergy": mean(total, others),
                "confirmed": bool(all_at_once and all_at_once.low > 0),
            }
        )
    best = ranked(rows, lambda row: row["synergy"])
    return {"screened": len(candidates), "playouts": sum(playouts), "best": best}


def play_pairs(setup: Setup, work: Work, tally: PairTally) -> None:
    """The loop has an option for each card: the set of later cards to pair it with."""
    game, stream = work.game, scratch(Stream)
    for number in range(work.start, work.stop):
        deal_for_grants(setup, work, number, stream)
        moment = moment_in(stream, 0)
        play_on(setup, work, game)
        while game.step != Step.OVER and progress(game.table) < moment:
            play_on(setup, work, game)
        if game.step != Step.OVER and not setup.signal.stop:
            _try_pairs(setup, work, tally)


PAIRS = Loop(play_pairs, PairTally)


@rarely
def _try_pairs(setup: Setup, work: Work, tally: PairTally) -> None:
    table, known = work.game.table, scratch(_Known)
    wipe(known.is_known)
    free = table.rules.all_cards & ~table.seats[table.active].barred
    for one in bits(free):
        for other in bits(setup.options[one] & free):
            no_one, no_other = _blank_for(one), _blank_for(other)
            together = _lead(setup, work, known, one, other)
            together -= _lead(setup, work, known, one, no_other)
            alone = _lead(setup, work, known, no_one, other)
            alone -= _lead(setup, work, known, no_one, no_other)
            add(tally.leads[one][other], work.sample, together - alone)


def _blank_for(card: int) -> int:
    return MAX_CARDS + type_of(card) * RANKS


@rarely
def _lead(setup: Setup, work: Work, known: _Known, one: int, other: int) -> int:
    if not known.is_known[one][other]:
        game, outcome = copy_game(work), scratch(Outcome)
        seat = game.table.seats[game.table.active]
        grant(game, seat, one % MAX_CARDS, one >= MAX_CARDS)
        grant(game, seat, other % MAX_CARDS, other >= MAX_CARDS)
        play_out(setup, work, seat.index, outcome)
        known.is_known[one][other], known.margin[one][other] = True, outcome.margin
    return known.margin[one][other]
