"""Whether `balanced` judges cards that it has never seen.

Run it as `python benchmarks/new_cards.py`. Each invented card takes the place of a printed one.
A player who buys it at every chance, and one who never does, are set against `balanced` on the
same deals and seats, at a table of `balanced`.
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

from strength import highbohn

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


def points(estimate: dict[str, float]) -> str:
    return "{:+.1f} ± {:.1f}".format(
        100 * estimate["value"], 50 * (estimate["high"] - estimate["low"])
    )


def judge(card: str, text: str, folder: Path, games: int, seed: int) -> list[str]:
    rules = folder / "invented.toml"
    rules.write_text(f'[buildings."{card}"]\n{text}\n')
    shared = "--rules", rules, "--games", games, "--seed", seed
    table = highbohn("simulate", "balanced", *shared)
    row: dict[str, Any] = next(each for each in table["buildings"] if each["card"] == card)
    when = f"{row['bought_at']['value']:.0%}" if row["bought_at"] else ""
    cells = [row["text"], f"{row['buy_rate']['value']:.0%}", when]
    for wish in "buy", "avoid":
        plug_in = folder / f"{wish}.toml"
        plug_in.write_text(f'extends = "balanced"\n[[cards]]\n{wish} = "{card}"\n')
        duel = highbohn("compare", plug_in, "balanced", "--tolerance", 0, *shared)
        cells.append(points(duel["difference"]))
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of: {', '.join(GOOD | HARMFUL)}")
    parser.add_argument("--games", type=int, default=6000)
    parser.add_argument("--seed", type=int, default=2026)
    asked = parser.parse_args()
    print("| In place of | Text | Bought | Game gone | Always | Never |\n" + "|---" * 6 + "|")
    for name in asked.names or GOOD | HARMFUL:
        card, text = (GOOD | HARMFUL)[name]
        with tempfile.TemporaryDirectory() as folder:
            cells = judge(card, text, Path(folder), asked.games, asked.seed)
        print(f"| {' | '.join([card, *cells])} |", flush=True)


if __name__ == "__main__":
    main()
