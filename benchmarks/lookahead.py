"""How `lookahead` fares against three `balanced`, and where it leaves their choice.

Run it as `python benchmarks/lookahead.py`. A game takes about a CPU second.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from highbohn_sim.game.engine.answers import THIRD_FIELD
from highbohn_sim.game.engine.game import Game, Pause
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.engine.table import Decision, stage
from highbohn_sim.game.rules import load_rules
from highbohn_sim.game.rules.build import Names
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.players.lookahead import Memory, Option
from highbohn_sim.simulation.batch import set_up
from highbohn_sim.simulation.deals import Work, deal, play_on, seat_players
from highbohn_sim.simulation.executors import all_cores
from highbohn_sim.simulation.games import table_job
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.outcomes import Effect, count_ending, win_share
from highbohn_sim.stats.estimates import mean

TABLE_RULES = TableRules(load_rules("highbohn"), 4)
ITEMS = Names.of(TABLE_RULES.rule_set).cards | {THIRD_FIELD: "third field"}
STAGES = "early", "middle", "late", "last round"


def describe(game: Game, option: Option) -> str:
    decision = game.table.decision
    if decision == Decision.BUY:
        return f"buys the {ITEMS[option.answer]}" if option.answer >= 0 else "waits"
    if decision == Decision.PLANT_MORE:
        return "plants again" if option.answer else "stops planting"
    if decision == Decision.HARVEST:
        return "harvests to buy" if option.answer >= 0 else "lets it grow"
    return "clears a field"


def choices(game: Game, seat: int) -> Iterator[tuple[str, str | None]]:
    """What `balanced` would do, and what `lookahead` does instead, if it has just thought."""
    player = game.players[seat]
    memory = Memory.at(player.pages[player.hook_set.hooks[0][Decision.BUY].page].address)
    if game.table.decider == seat and memory.playouts:
        memory.playouts = 0
        when = STAGES[-1 if game.table.ending else stage(game.table)]
        own, chosen = (describe(game, memory.options[index]) for index in (0, memory.chosen))
        yield f"{when}: balanced {own}", chosen if memory.chosen else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1200)
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    job = table_job(
        TABLE_RULES, asked.seed, [load_strategy("lookahead"), load_strategy("balanced")]
    )
    setup = set_up(job, Signal())

    def play(number: int) -> tuple[Work, list[tuple[str, str | None]]]:
        work, seen = Work(), list[tuple[str, str | None]]()
        seat_players(setup, work, number)
        deal(setup, work)
        work.game.pause = Pause.EACH_DECISION
        while play_on(setup, work, work.game):
            seen += choices(work.game, list(work.seating).index(0))
        return work, seen

    effect, all_seen = Effect(), Counter[tuple[str, str | None]]()
    with ThreadPoolExecutor(all_cores()) as pool:
        for work, seen in pool.map(play, range(asked.games)):
            count_ending(effect, work.sample, work.game, list(work.seating).index(0))
            all_seen.update(seen)

    print("Win share:", win_share(effect.win))
    print("Margin over the others, in thalers:", mean(effect.lead, TABLE_RULES.players - 1))
    print("Its commonest departures, for each game and as a share of such moments:")
    departures = [(key, count) for key, count in all_seen.most_common() if key[1]]
    for (moment, instead), count in departures[:40]:
        moments = sum(n for (other, _), n in all_seen.items() if other == moment)
        print(f"  {count / asked.games:5.2f} {count / moments:4.0%}  {moment}, lookahead {instead}")


if __name__ == "__main__":
    main()
