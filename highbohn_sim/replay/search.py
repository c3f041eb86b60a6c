"""Finding the first game in which a card's ability was used."""

from dataclasses import replace

from highbohn_sim.engine.player import Signal
from highbohn_sim.errors import InputError
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.batch import play_batch
from highbohn_sim.runner.job import Job

LARGEST_BATCH = 2000  # its rows fit at any table size


def first_use(job: Job, card: str, games: range, signal: Signal) -> int:
    """The game's number. Games count from 1."""
    rule_set = job.table_rules.rule_set
    if not rule_set.buildings[card].effects:
        raise InputError(f"The {card} has no ability, so --find cannot see it used.")
    job, wanted = replace(job, options=(False, True)), 1 << Names.of(rule_set).card(card)
    start, size, bought = games.start - 1, 1, False
    while start < games.stop - 1 and not signal.stop:
        stop = min(start + size, games.stop - 1)
        rows = play_batch(job, start, stop, signal).rows
        assert rows is not None
        if len(found := rows["game"][rows["used"] & wanted != 0]):
            return int(found[0])
        bought |= bool((rows["buildings"] & wanted).any())
        start, size = stop, min(2 * size, LARGEST_BATCH)
    raise InputError(
        f"Nobody {'used' if bought else 'bought'} the {card} in games {games.start:,} to "
        f"{games.stop - 1:,}. Try other strategies, such as random."
    )
