"""Which cards are worth more together: all pairs are screened, and the best measured afresh."""

import itertools
from collections.abc import Collection, Sequence

from highbohn_sim.commands.balance.card_values import blank_cards
from highbohn_sim.commands.balance.result import CardPair, Pairs
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.rules.build import Names
from highbohn_sim.rules.tables import MAX_CARDS, type_of
from highbohn_sim.runner.batches.pairs import PairTally
from highbohn_sim.runner.job import Job, TableRules, fresh_seed
from highbohn_sim.runner.runner import Runner
from highbohn_sim.stats.estimates import mean, simultaneous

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
            "pairs",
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
    promise = {pair: estimate["value"] for pair, estimate in first.items() if estimate}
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
                "confirmed": bool(all_at_once and all_at_once["low"] > 0),
            }
        )
    rows.sort(key=lambda row: -row["synergy"]["value"] if row["synergy"] else 0)
    return {"screened": len(candidates), "playouts": playouts + more_playouts, "best": rows}
