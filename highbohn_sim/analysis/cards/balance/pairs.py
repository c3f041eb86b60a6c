"""Which cards are worth more together: all pairs are screened, and the best measured afresh."""

import itertools
from collections.abc import Collection, Sequence

from highbohn_sim.analysis.cards.balance import CardPair, Pairs
from highbohn_sim.analysis.cards.experiments import blank_cards
from highbohn_sim.compiled import Record, Row, bits, rarely, row, scratch, wipe
from highbohn_sim.game.engine.chance import Stream, derive
from highbohn_sim.game.engine.game import Step
from highbohn_sim.game.engine.table import progress
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.limits import RANKS
from highbohn_sim.game.rules.tables import MAX_CARDS, type_of
from highbohn_sim.players.loading.recipe import Recipe
from highbohn_sim.simulation.copies import MOMENTS, grant, moment_in
from highbohn_sim.simulation.deals import Setup, Work, deal, play_on, seat_players
from highbohn_sim.simulation.job import Job, Loop, TableRules, fresh_seed
from highbohn_sim.simulation.outcomes import Outcome
from highbohn_sim.simulation.rollouts import copy_game, play_out
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.simulation.sums import Sum, add
from highbohn_sim.stats.estimates import mean, simultaneous

# There is an option for each card: the set of later cards to pair it with.


class PairTally(Record):
    leads: Row[Row[Sum]] = row(MAX_CARDS, MAX_CARDS)


class _Known(Record):
    """Leads from this position, since pairs share blanks. Those stand from MAX_CARDS on."""

    is_known: Row[Row[bool]] = row(2 * MAX_CARDS, 2 * MAX_CARDS)
    lead: Row[Row[int]] = row(2 * MAX_CARDS, 2 * MAX_CARDS)


def play_pairs(setup: Setup, work: Work, tally: PairTally) -> None:
    game, stream = work.game, scratch(Stream)
    for number in range(work.start, work.stop):
        seat_players(setup, work, number)
        deal(setup, work)
        game.pause_at_turns = True
        stream.state = derive(work.key, MOMENTS)
        moment = moment_in(stream, 0)
        play_on(setup, work, game)
        while game.step != Step.OVER and progress(game.table) < moment:
            play_on(setup, work, game)
        if game.step != Step.OVER and not setup.signal.stop:
            _try_pairs(setup, work, tally)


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
        known.is_known[one][other], known.lead[one][other] = True, outcome.lead
    return known.lead[one][other]


SCREENING_GAMES = 2_000
CONFIRMING = 6  # times the games of the screening
FINALISTS = 10
RULEBOOK_PAIR = {"4 Farm", "3 Jail"}

Pair = tuple[int, int]


def study_pairs(
    runner: Runner,
    table_rules: TableRules,
    seed: int,
    recipe: Recipe,
    named: Collection[str],
    games: int | None,
) -> Pairs:
    """`synergy` is the lead gained by an early grant of both, less that of each alone."""
    cards, blank = Names.of(table_rules.rule_set).cards, blank_cards(table_rules.rule_set)
    others, games = table_rules.players - 1, min(games or SCREENING_GAMES, SCREENING_GAMES * 10)
    candidates = [
        (one, other)
        for one, other in itertools.combinations([card for card in cards if card not in blank], 2)
        if type_of(one) != type_of(other) and (cards[one] in named or cards[other] in named)
    ]

    def play(task: str, pairs: Sequence[Pair], games: int) -> tuple[PairTally, int]:
        options = [
            sum(1 << other for one, other in pairs if one == card) for card in range(MAX_CARDS)
        ]
        job = Job(
            Loop(play_pairs, PairTally),
            table_rules,
            fresh_seed(seed, task),
            (recipe,),
            (0,) * table_rules.players,
            options=tuple(options),
        )
        runner.begin(task, games)
        played = runner.play_one(job, games)
        return played.totals.read(PairTally), played.playouts

    screened, playouts = play("Screening pairs", candidates, games)
    first = {(one, other): mean(screened.leads[one][other], others) for one, other in candidates}
    promise = {pair: estimate.value for pair, estimate in first.items() if estimate}
    finalists = sorted(promise, key=lambda pair: -promise[pair])[:FINALISTS]
    finalists += [
        p for p in promise if {cards[p[0]], cards[p[1]]} == RULEBOOK_PAIR and p not in finalists
    ]
    confirmed, more_playouts = play("Confirming pairs", finalists, games * CONFIRMING)

    rows: list[CardPair] = []
    for one, other in finalists:
        total = confirmed.leads[one][other]
        all_at_once = mean(total, others, alpha=simultaneous(len(finalists)))
        rows.append(
            {
                "cards": [cards[one], cards[other]],
                "screened": first[one, other],
                "synergy": mean(total, others),
                "confirmed": bool(all_at_once and all_at_once.low > 0),
            }
        )
    rows.sort(key=lambda row: -row["synergy"].value if row["synergy"] else 0)
    return {"screened": len(candidates), "playouts": playouts + more_playouts, "best": rows}
