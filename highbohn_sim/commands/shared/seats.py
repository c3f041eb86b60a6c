"""Judging the seats against a tolerance, since with enough games any gap is significant."""

from collections.abc import Sequence

from highbohn_sim.commands.shared.figures import Seat, SeatVerdict
from highbohn_sim.commands.shared.scores import mean_score
from highbohn_sim.commands.shared.wins import win_share
from highbohn_sim.runner.batches.outcomes import Effect
from highbohn_sim.runner.batches.table import Standing
from highbohn_sim.runner.job import TableRules
from highbohn_sim.stats.estimates import Estimate, shifted, simultaneous

POINT = 100  # points in a whole share
UNFAIR = ("ahead", "behind")


def describe_seats(
    seats: Sequence[Standing | Effect], table_rules: TableRules, tolerance: float
) -> list[Seat]:
    """`tolerance` is in points."""
    players, rows = table_rules.players, list[Seat]()
    for index, seat in enumerate(seats[:players]):
        wins, all_at_once = win_share(seat.win), win_share(seat.win, simultaneous(players))
        verdict = judge_seat(all_at_once and shifted(all_at_once, -1 / players), tolerance / POINT)
        rows.append(
            {
                "seat": index + 1,
                "win_share": wins,
                "score": mean_score(seat.score, table_rules.rule_set),
                "edge": wins and shifted(wins, -1 / players),
                "is_unfair": verdict in UNFAIR,
                "verdict": verdict,
            }
        )
    return rows


def judge_seat(edge: Estimate | None, tolerance: float) -> SeatVerdict:
    if edge is None:
        return "undecided"
    if edge["low"] > tolerance:
        return "ahead"
    if edge["high"] < -tolerance:
        return "behind"
    return "fair" if -tolerance <= edge["low"] and edge["high"] <= tolerance else "undecided"
