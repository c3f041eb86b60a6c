"""Whether the panel's verdicts can be trusted.

Run it as `python -m benchmarks.verdicts`, or name parts. Without `--panel`, the part `second_panel`
first trains one, which takes an hour of processor time.
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.running import highbohn

EDITION = Path(__file__).parents[1] / "configs" / "rules" / "expert-four.toml"
# Each is too strong for an owner who plays to it.
PLANTED = [
    "effects=[{when=gift,do=score,amount=2}]",
    "effects=[{when=gift,do=score,amount=1}]",
    "points=4,effects=[{when=turn_start,do=score,amount=-1}]",
]
# The last two retune or adapt under both rule sets, which has luck of its own.
OF_NO_WEIGHT = [
    ["--set", "rulings.tie_break=shared"],
    ["balanced", "--strategy", "balanced", "--set", "rulings.tie_break=shared", "--retune"],
    ["--set", "buildings.4 Jail.ability.limit=50"],
]


def told(card: dict[str, Any]) -> str:
    return f"{card['verdict']}{', borderline' * card['borderline']} ({card['stake']['value']:.1f})"


def planted(asked: argparse.Namespace) -> None:
    for text in PLANTED:
        changed = "--set", f"buildings.2 Bank={{{text}}}", "--card", "2 Bank"
        (card,) = highbohn("balance", *changed, "--seed", asked.seed)["cards"]
        print(f"  {text}: {told(card)}, habit: {card['habit']}")


def second_panel(asked: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as folder:
        panel = asked.panel or Path(folder, "second.toml")
        if not asked.panel:
            size = "--games", 200_000, "--members", 3, "--all-tables"
            highbohn("train", *size, "--seed", 77, "--save", panel)
        first, second, edition = (
            highbohn("balance", *words, "--seed", asked.seed)["cards"]
            for words in ([], ["--strategy", panel], ["--strategy", panel, "--rules", EDITION])
        )
    others = {card["card"]: card for card in second}
    for card in first:
        if card["verdict"] != (other := others[card["card"]])["verdict"]:
            print(f"  {card['card']}: {told(card)} for the first, {told(other)} for the second")
    for card in edition:
        if card["verdict"] != "fair":
            print(f"  In the edition, the {card['card']} is {told(card)}")


def false_alarms(asked: argparse.Namespace) -> None:
    """At most one run in twenty should find a clear change."""
    for words in OF_NO_WEIGHT:
        for seed in range(asked.seed, asked.seed + asked.runs):
            run = highbohn("whatif", *words, "--games", 4000, "--seed", seed)
            changes = run["variants"][0]["changes"]
            clear = sum(change["clear"] for change in changes)
            print(f"  {' '.join(words)}: {clear} of {len(changes)} figures moved", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (planted, false_alarms, second_panel)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(parts)}")
    parser.add_argument("--panel", help="the strategy file of a second panel")
    parser.add_argument("--runs", type=int, default=5, help="of each whatif")
    parser.add_argument("--seed", type=int, default=2027)
    asked = parser.parse_args()
    for name in asked.parts or parts:
        print(name)
        parts[name](asked)


if __name__ == "__main__":
    main()
