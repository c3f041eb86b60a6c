"""The tallies of version 0.1.0, whose checkpoints do not describe them.

Their places never change. A field that is renamed in a tally is renamed here too.
"""

from highbohn_sim.runner.layouts import Layout, place_names
from highbohn_sim.runner.sums import Totals


def _sums(names: str) -> dict[str, Layout]:
    return dict.fromkeys(names.split(), 0)


_STANDING, _EFFECT = _sums("win score"), _sums("score lead win")
_PARTS = _sums("cash buildings bonus tipi extra")
_BUYER = {"in_play": _EFFECT, "by_stage": [4, _EFFECT]}
_CARD = {
    **_sums("bought afforded"), "owner": _STANDING, **_sums("bought_at uses"), "by_tenth": [11, 0],
}  # fmt: skip
_ITEM = {
    "ability": _BUYER, "purchase": _BUYER, "granted": [3, _EFFECT], "granted_lead_by_sixth": [6, 0],
    **_sums("lead_with lead_without"),
}  # fmt: skip


def _table(won: str, lost: str) -> Layout:
    entrant = {
        **_STANDING, "parts": _PARTS, **_sums("trades gifts third_field"),
        won: [100, 0], lost: [100, 0], "bought_at": [60, 0], "earned": [16, 0],
        "traded_with": [24, 0], "gave_to": [24, 0], "outscored": [24, 0],
    }  # fmt: skip
    game = _sums("turns trades gifts third_fields score")
    health = _sums("winning_margin tied_score shared_win halfway_leader_wins")
    return {
        **game, **health, "seats": [5, _STANDING], "cards": [60, _CARD], "entrants": [24, entrant],
    }  # fmt: skip


TABLE = _table("won_with", "lost_with")
TABLE_LABEL, CAPPED_LABEL = "24b85997", "capped"

# By the label in a stage's key.
FIRST_LAYOUTS: dict[str, Layout] = {
    TABLE_LABEL: TABLE,
    CAPPED_LABEL: _table("won_with_at_most_99", "lost_with_at_most_99"),
    "ef264311": {"contenders": [2, _EFFECT], "difference": _EFFECT, "parts_difference": _PARTS},
    "4879bb69": {"items": [61, _ITEM]},
    "2239186b": {"leads": [60, [60, 0]]},
}


def true_label(label: str, totals: Totals) -> str:
    """That version counted higher scores as 99, so bins that reach 99 are not today's bins."""
    if label != TABLE_LABEL:
        return label
    names = list(place_names(TABLE))
    is_capped = any(names[place].endswith("_with[99]") for place in totals.places)
    return CAPPED_LABEL if is_capped else label
