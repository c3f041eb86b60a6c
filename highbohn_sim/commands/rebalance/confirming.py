"""Measuring the edition and its start on fresh deals, and naming what is still wrong."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from highbohn_sim.commands.balance.verdicts import BAD, FAIR
from highbohn_sim.commands.editions.comparing import compare_cards
from highbohn_sim.commands.editions.players import Player
from highbohn_sim.commands.editions.result import JudgedCard, Side
from highbohn_sim.commands.rebalance.bench import Bench
from highbohn_sim.commands.rebalance.edition import Edition
from highbohn_sim.commands.rebalance.faults import drifts, keeps_reach
from highbohn_sim.commands.rebalance.result import Check
from highbohn_sim.commands.shared.seats import UNFAIR
from highbohn_sim.report.units import PERCENT
from highbohn_sim.report.words import listed
from highbohn_sim.runner.job import fresh_seed

TABLE_GAMES = 60_000


def check(bench: Bench, player: Player, edition: Edition, cards: Collection[str]) -> Check:
    runner, options = bench.runner, bench.options
    seed, task = fresh_seed(options.seed, "confirmation"), f"Confirming with {player.recipe.name}"
    editions, names = (Edition(edition.start), edition), list(edition.rule_set.buildings)
    benches = [
        replace(bench, recipe=player.adapted(runner, each.table_rules), seed=seed)
        for each in editions
    ]
    old, new = (own.trial(each, names) for own, each in zip(benches, editions, strict=True))
    judged = compare_cards(runner, old, new, task, cards)

    def side(place: int, cards: list[JudgedCard]) -> Side:
        # With a slow player's usual part of the games, no seat could be shown to be fair.
        in_full = player.training_games > 0 and editions[place] == edition
        table = benches[place].table(editions[place], TABLE_GAMES, f"{task}: the seats", in_full)
        return {"cards": cards, "seats": table["health"]["seats"], **table}

    return {
        "strategy": player.recipe.name,
        "training_games": player.training_games,
        "before": side(0, judged["before"]),
        "after": side(1, judged["after"]),
    }


def problems_of(
    found: Check, edition: Edition, cards: Collection[str], with_seats: bool, max_drift: float
) -> Iterator[tuple[str, str]]:
    """Each with its subject. What was not to be mended counts only if the edits broke it."""
    before, after = found["before"], found["after"]
    for old, new in zip(before["cards"], after["cards"], strict=True):
        name, verdict = new["card"], new["verdict"]
        is_broken = old["verdict"] == FAIR and verdict in BAD and not new["borderline"]
        if verdict != FAIR and (name in cards or is_broken):
            state = f"is {verdict}" if verdict in BAD else "is undecided"
            yield name, f"{name} {state}{', though borderline' * new['borderline']}"
        elif edition.keys_of(name) and not keeps_reach(old, new):
            yield name, f"{name} has lost more than half of its reach"
    was_fair = all(seat["verdict"] == "fair" for seat in before["seats"])
    uneven = [
        f"seat {seat['seat']} wins {PERCENT.phrase(seat['win_share'])}"
        for seat in after["seats"]
        if (seat["verdict"] != "fair" and with_seats) or (seat["is_unfair"] and was_fair)
    ]
    if uneven:
        is_clear = any(seat["verdict"] in UNFAIR for seat in after["seats"])
        yield (
            "seats",
            f"the seats are {'uneven' if is_clear else 'not clearly fair'}: {listed(uneven)}",
        )
    for name, drift in drifts(before["game"], after["game"]):
        if abs(drift) > max_drift:
            yield name, f"the mean {name} moved by {PERCENT.number(drift)}"
