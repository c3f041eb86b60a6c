"""Works out the usual limit on a card's stake at each built-in table, from its blank cards.

Run it as `python -m benchmarks.limits > highbohn_sim/analysis/cards/stake_limits.toml`.
"""

import contextlib

from highbohn_sim.analysis.cards import Limits
from highbohn_sim.analysis.cards.judging import Effort, JudgingPlan
from highbohn_sim.analysis.cards.stakes import STAKES, Ask, StakeTally
from highbohn_sim.analysis.sections.claims import known
from highbohn_sim.game.rules import RULE_SETS, load_rules
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.limits import TABLE_SIZES
from highbohn_sim.players.loading.loader import load_built_in
from highbohn_sim.simulation.deals import ITEMS
from highbohn_sim.simulation.executors import Threads, all_cores
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.stats.estimates import mean

GAMES = {"panel": 3000, "balanced": 12_000}
ROOM = 0.3  # thalers above the highest blank card
SEED = 24


def highest_blank(runner: Runner, table: TableRules, judge: str) -> float:
    cards = Names.of(table.rule_set).cards
    blanks = [card for card, name in cards.items() if table.rule_set.buildings[name].is_blank]
    player = load_built_in(judge)
    plan = JudgingPlan(table, player, SEED, [], Limits(), Effort.usual(player))
    job = plan.job(STAKES, [Ask.GAIN * (item in blanks) for item in range(ITEMS)])
    tally = runner.play_one(job, GAMES[judge] if blanks else 0).totals.read(StakeTally)
    stakes = (known(mean(tally.items[card].stake, table.players - 1)) for card in blanks)
    return max((stake.value for stake in stakes), default=0.0)


def main() -> None:
    print("# Made by: python -m benchmarks.limits")
    print("# The usual --max-stake by rule set and table size. docs/balance.md has the method.")
    with contextlib.closing(Threads(all_cores())) as executor:
        for name in RULE_SETS:
            print(f"\n[{name}]")
            for players in TABLE_SIZES:
                table = TableRules(load_rules(name), players)
                stakes = {judge: highest_blank(Runner(executor), table, judge) for judge in GAMES}
                limit = max(round(max(stakes.values()) + ROOM, 1), Limits.max_stake)
                found = ", ".join(f"{judge} {stake:.2f}" for judge, stake in stakes.items())
                print(f"{players} = {limit}  # {found}", flush=True)


if __name__ == "__main__":
    main()
