"""The buying guide for players, as a page and as a strategy file."""

import json
from collections.abc import Iterable, Iterator, Sequence

import tomli_w

from highbohn_sim.analysis.cards.balance import (
    BuyingGuide,
    Card,
    Entry,
    Followed,
    PlayedTip,
    Result,
)
from highbohn_sim.analysis.cards.sections import verdict_of
from highbohn_sim.analysis.sections.claims import ranked
from highbohn_sim.analysis.sections.heading import rules_name
from highbohn_sim.files.names import printable
from highbohn_sim.report.parts import (
    GUIDE_STRATEGY_FILE,
    CardTexts,
    Column,
    DataTable,
    Finding,
    Guide,
    without,
)
from highbohn_sim.report.words import GAIN, POINTS
from highbohn_sim.words import counted

TITLE = "Buying guide"
CAUTION = "People trade and plan differently, so take small differences lightly."

_DROPPED = {
    "harmful": "it does harm",
    "unproven": "not shown to be harmless",
    "clashes": "it clashes with the rest",
}
_TOGETHER = {
    "harmless": "Followed together, these tips do no harm.",
    "unproven": "Followed together, these tips were not shown to be harmless.",
    "harmful": "Do not follow all these tips at once: together they do harm.",
}


def kept(guide: BuyingGuide) -> list[PlayedTip]:
    return [tip for tip in guide["tips"] if tip["outcome"] == "harmless"]


def guide_page(data: Result, guide: BuyingGuide) -> Guide:
    player, best_first = data["strategy"], ranked(kept(guide), lambda tip: tip["gain"])
    advice = [Finding(tip["tip"], f"{tip['why']} {_effect(tip, player)}") for tip in best_first]
    if whole := guide["together"]:
        advice.append(Finding(_TOGETHER[whole["outcome"]], _effect(whole, player)))
    texts = _texts(data["cards"], (tip["tip"] for tip in guide["tips"] if tip["games"]))
    return Guide(
        TITLE,
        f"For {rules_name(data)}, {data['players']} players. Each tip was played by one {player} "
        "against others without it, and is given only if it showed no loss and clearly cost less "
        f"than {guide['harmless_loss']:g} thalers a game. Its gain is on the other players, beyond "
        f"what {player} does anyway, so a sound tip may gain nothing.",
        advice or [Finding("No tip was shown to be harmless.", _too_few(guide))],
        [table for table in (_dropped(guide), texts) if table.rows],
        f"The tips' 95% intervals hold all at once. {GUIDE_STRATEGY_FILE} holds the guide as a "
        f"strategy. {CAUTION}",
        strategy_file(data, guide),
    )


def guide_findings(data: Result, guide: BuyingGuide) -> Iterator[Finding]:
    if not guide["games"]:
        return
    detail = ""
    if whole := guide["together"]:
        detail = f"{_TOGETHER[whole['outcome']]} {_effect(whole, data['strategy'])}"
    tried = counted(len(guide["tips"]), "tip")
    yield Finding(f"The buying guide keeps {len(kept(guide))} of the {tried} played.", detail)


def tips_table(guide: BuyingGuide) -> DataTable:
    columns: list[Column[PlayedTip]] = [
        Column("Tip", lambda tip: tip["tip"]),
        Column("Outcome", lambda tip: tip["outcome"]),
        Column("Gain", lambda tip: tip["gain"], GAIN),
        Column("Win points", lambda tip: tip["win_share_gain"], POINTS),
    ]
    note = "In thalers a game, for the one player who follows the tip. All intervals hold at once."
    played = [tip for tip in guide["tips"] if tip["games"]]
    return DataTable("Tips, as played", played, columns, note, is_main=False)


def strategy_file(data: Result, guide: BuyingGuide) -> str:
    def comment(*lines: str) -> str:
        return "".join(f"# {printable(line)}\n" for line in lines)

    top = comment(f"Made by: {data['reproduce']}")
    if whole := guide["together"]:
        top += comment(_TOGETHER[whole["outcome"]], _effect(whole, data["strategy"]))
    head = {"extends": guide["extends"], "idea": "Follows the buying guide."}
    blocks = [top + tomli_w.dumps(head | ({"params": guide["params"]} if guide["params"] else {}))]
    for tip in kept(guide):
        blocks.append(comment(tip["tip"]) + "\n".join(map(_entry, tip["cards"])))
    return "\n".join(blocks)


def _entry(entry: Entry) -> str:
    """tomli_w would give each stage a line of its own."""
    stages = f"stage = {json.dumps(entry['stage'])}\n" if "stage" in entry else ""
    return f"[[cards]]\n{tomli_w.dumps(without(entry, 'stage'))}{stages}"


def _effect(followed: Followed, player: str) -> str:
    gain, wins = GAIN.phrase(followed["gain"]), POINTS.phrase(followed["win_share_gain"])
    if not followed["changes_play"]:
        return f"Following this gains {gain}: it changed nothing for {player}."
    return f"Following this gains {gain} a game, and {wins} of win share."


def _too_few(guide: BuyingGuide) -> str:
    is_open = not guide["games"] or any(tip["outcome"] == "unproven" for tip in guide["tips"])
    return "More games may show some." if is_open else ""


def _dropped(guide: BuyingGuide) -> DataTable:
    columns: list[Column[PlayedTip]] = [
        Column("Tip", lambda tip: tip["tip"]),
        Column("Dropped because", lambda tip: _DROPPED[tip["outcome"]]),
        Column("Gain", lambda tip: GAIN.phrase(tip["gain"])),
    ]
    dropped = [tip for tip in guide["tips"] if tip["games"] and tip["outcome"] in _DROPPED]
    return DataTable("Tried and dropped", ranked(dropped, lambda tip: tip["gain"]), columns)


def _texts(cards: Sequence[Card], passages: Iterable[str]) -> DataTable:
    """Cards that read alike share a row. Of two cards with one name, the first counts."""
    by_name: dict[str, Card] = {}
    for card in cards:
        by_name.setdefault(printable(card["card"]), card)
    alike: dict[tuple[str, str], list[str]] = {}
    for name, text in CardTexts({n: c["text"] for n, c in by_name.items()}).named_in(passages):
        alike.setdefault((verdict_of(by_name[name]), text), []).append(name)
    rows = ((names, verdict, text) for (verdict, text), names in alike.items())
    return DataTable.of_values("The cards named", ["Card", "Verdict", "Text"], rows)
