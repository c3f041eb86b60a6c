"""Whether `balanced` judges cards that it has never seen.

Run it as `python -m benchmarks.new_cards`. Each invented card takes the place of a printed one.
A player who buys it at every chance, and one who never does, are set against `balanced` on the
same deals and seats, at a table of `balanced`.
"""

import argparse
import contextlib
import tempfile
from pathlib import Path
from typing import NamedTuple

from highbohn_sim.analysis.sections.claims import known
from highbohn_sim.analysis.strategies.simulate import Options
from highbohn_sim.analysis.strategies.simulate.run import Simulate
from highbohn_sim.players.loading.loader import load_strategy
from highbohn_sim.runs.inputs import Inputs
from highbohn_sim.simulation.duels import DuelTally, duel_job
from highbohn_sim.simulation.executors import Threads
from highbohn_sim.simulation.outcomes import share_change
from highbohn_sim.simulation.runner import Runner
from highbohn_sim.stats.estimates import Estimate

# By name: the card that it replaces, and the new card.
GOOD = {
    "Rent": ("3 Bank", 'effects = [{ when = "turn_start", do = "score" }]'),
    "Broker": ("2 Tipi", 'effects = [{ when = "trade", do = "score", limit = 4 }]'),
    "Tithe": (
        "3 Farm",
        'effects = [{ when = "harvest", by = "rival", min_thalers = 3, do = "take" }]',
    ),
    "Estate": ("4 Blacksmith", 'effects = [{ when = "end", do = "score", per = "building" }]'),
    "Bargain": ("2 General Store", 'effects = [{ kind = "discount", thalers = 1 }]'),
    "Wagon": ("2 Bank", 'effects = [{ kind = "extra_draw", cards = 1 }]'),
    "Market": ("3 Saloon", 'effects = [{ kind = "extra_turn_up", cards = 1 }]'),
    "Gift horse": ("2 Jail", 'effects = [{ when = "bought", do = "draw", amount = 4 }]'),
    "Monument": ("3 General Store", "points = 6\neffects = []"),
    "Short toll": ("4 Jail", 'ability = { kind = "harvest_toll", bean = "blue", limit = 2 }'),
}
HARMFUL = {
    "Ruin": ("2 Farm", "points = -2\neffects = []"),
    "Tax": ("2 Saloon", 'effects = [{ when = "harvest", do = "score", amount = -2 }]'),
    "Debt": (
        "1 Jail",
        'effects = [{ when = "end", do = "score", amount = -1, per = "building" }]',
    ),
    "Loan": (
        "2 Blacksmith",
        'points = 5\neffects = [{ when = "turn_start", do = "score", amount = -2 }]',
    ),
}


class Verdict(NamedTuple):
    text: str
    bought: float  # the share of games
    when: float | None  # the share of the game that had gone
    always: Estimate  # win share, above that of `balanced`
    never: Estimate


def judge(name: str, games: int, seed: int, threads: int = 1) -> Verdict:
    """`compare` would stop at the first clear gap, so the pairs are played here to their end."""
    card, text = (GOOD | HARMFUL)[name]
    with tempfile.TemporaryDirectory() as folder, contextlib.closing(Threads(threads)) as executor:
        rules, gaps = Path(folder, "invented.toml"), []
        rules.write_text(f'[buildings."{card}"]\n{text}\n')
        options = {"rules": str(rules), "games": games, "seed": seed, "strategies": ["balanced"]}
        table = Simulate(Options.parse(options), Inputs())
        row = next(
            each for each in table.run(Runner(executor))["buildings"] if each["card"] == card
        )
        balanced = load_strategy("balanced")
        for wish in "buy", "avoid":
            plug_in = Path(folder, f"{wish}.toml")
            plug_in.write_text(f'extends = "balanced"\n[[cards]]\n{wish} = "{card}"\n')
            pair = [load_strategy(str(plug_in)), balanced]
            job = duel_job(table.table_rules, seed, pair, [balanced] * 3)
            tally = Runner(executor).play_one(job, games).totals.read(DuelTally)
            gaps.append(known(share_change(tally.difference.win)))
    when = row["bought_at"].value if row["bought_at"] else None
    return Verdict(row["text"], known(row["buy_rate"]).value, when, *gaps)


def points(gap: Estimate) -> str:
    return f"{100 * gap.value:+.1f} ± {50 * (gap.high - gap.low):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(GOOD | HARMFUL)}")
    parser.add_argument("--games", type=int, default=6000, help="pairs in each comparison")
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--jobs", type=int, default=1)
    asked = parser.parse_args()
    print("| In place of | Text | Bought | Game gone | Always | Never |\n" + "|---" * 6 + "|")
    for name in asked.names or GOOD | HARMFUL:
        text, bought, when, always, never = judge(name, asked.games, asked.seed, asked.jobs)
        card, gone = (GOOD | HARMFUL)[name][0], "" if when is None else f"{when:.0%}"
        cells = card, text, f"{bought:.0%}", gone, points(always), points(never)
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
