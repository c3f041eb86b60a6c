"""From the tallies of whole games and of duels to the parts of a result."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import cast

from highbohn_sim.analysis.base import Examples
from highbohn_sim.analysis.results import (
    SCORE_PARTS,
    Building,
    Duel,
    Entrant,
    GameFigures,
    Habits,
    Health,
    Kind,
    Rival,
    ScorePart,
    Seat,
    SeatVerdict,
    TableFigures,
    TypicalGame,
    statistics_of,
)
from highbohn_sim.game.rules import RuleSet
from highbohn_sim.game.rules.build import Names
from highbohn_sim.simulation.duels import DuelTally
from highbohn_sim.simulation.games import (
    CardTally,
    EntrantTally,
    Standing,
    TableTally,
    games_by_score,
)
from highbohn_sim.simulation.job import Job, TableRules
from highbohn_sim.simulation.outcomes import (
    OutcomeSums,
    mean_score,
    score_floor,
    share_change,
    share_change_at_any_look,
    win_share,
    win_share_at_any_look,
)
from highbohn_sim.simulation.sums import Sum
from highbohn_sim.stats.estimates import (
    Estimate,
    amount,
    at_any_look,
    exact,
    mean,
    ratio,
    share,
    simultaneous,
    within,
)

POINT = 100  # points in a whole share
UNFAIR = ("ahead", "behind")
THOUSANDTHS = 1000
MOST_LISTED = 10_000  # scores, from 0 up


def describe_seats(
    seats: Sequence[Standing | OutcomeSums], table_rules: TableRules, tolerance: float
) -> list[Seat]:
    """`tolerance` is in points."""
    players, rows = table_rules.players, list[Seat]()
    for index, seat in enumerate(seats[:players]):
        wins, all_at_once = win_share(seat.win), win_share(seat.win, simultaneous(players))
        verdict = judge_seat(all_at_once and all_at_once.shifted(-1 / players), tolerance / POINT)
        rows.append(
            {
                "seat": index + 1,
                "win_share": wins,
                "score": mean_score(seat.score, table_rules.rule_set),
                "edge": wins and wins.shifted(-1 / players),
                "is_unfair": verdict in UNFAIR,
                "verdict": verdict,
            }
        )
    return rows


def judge_seat(edge: Estimate | None, tolerance: float) -> SeatVerdict:
    names: dict[str, SeatVerdict] = {"better": "ahead", "worse": "behind", "equivalent": "fair"}
    return names.get(verdict_on(edge, tolerance), "undecided")


def _estimates(section: type, tally: TableTally) -> dict[str, Estimate | None]:
    by_kind: dict[Kind, Callable[[Sum], Estimate | None]] = {
        "amount": amount,
        "mean": mean,
        "share": share,
        "win share": win_share,
    }
    return {
        key: by_kind[statistic.kind](getattr(tally, statistic.total or key))
        for key, statistic in statistics_of(section).items()
    }


def describe_table(tally: TableTally, table_rules: TableRules, tolerance: float) -> TableFigures:
    """The seats' `tolerance` is in points."""
    game = _estimates(GameFigures, tally)
    game["score"] = within(game["score"], score_floor(table_rules.rule_set))
    seats = describe_seats(list(tally.seats), table_rules, tolerance)
    health = {"seats": seats, "seat_tolerance": tolerance / POINT} | _estimates(Health, tally)
    return {"game": cast(GameFigures, game), "health": cast(Health, health)}


def describe_building(counts: CardTally, name: str, rule_set: RuleSet) -> Building:
    building, games = rule_set.buildings[name], max(counts.bought.n, 1)
    rank, building_type = rule_set.rank_and_type(name)
    return {
        "card": name,
        "name": rule_set.shown(name),
        "type": building_type,
        "rank": rank,
        "price": building.price,
        "has_ability": not building.is_blank,
        "text": rule_set.describe(name),
        "afford_rate": share(counts.afforded),
        "buy_rate": share(counts.bought),
        "bought_at": share(counts.bought_at, THOUSANDTHS),
        "buys_by_tenth": [tenth.x / games for tenth in counts.by_tenth],
        "uses_per_game": counts.uses.x / games,
        "uses_when_owned": amount(counts.uses, spread=1),
        "win_share_when_owned": win_share(counts.owner.win),
        "score_when_owned": mean_score(counts.owner.score, rule_set),
    }


def describe_lineup(tally: TableTally, job: Job, examples: Examples) -> list[Entrant]:
    return [_describe(tally, index, job, examples) for index in range(len(job.entrants))]


def _describe(tally: TableTally, index: int, job: Job, examples: Examples) -> Entrant:
    counts, rule_set = tally.entrants[index], job.table_rules.rule_set
    is_alone = len(job.entrants) == 1 and counts.win.n
    return {
        "strategy": job.entrants[index].name,
        "seats_played": counts.win.n,
        "win_share": exact(1 / job.table_rules.players) if is_alone else win_share(counts.win),
        "score": mean_score(counts.score, rule_set),
        "parts": _parts(counts, rule_set),
        "trades": amount(counts.trades),
        "gifts": amount(counts.gifts),
        "third_field": share(counts.third_field),
        "portrait": _portrait(tally, index, job, examples),
    }


def _parts(counts: EntrantTally, rule_set: RuleSet) -> dict[ScorePart, Estimate | None]:
    parts = {part: amount(getattr(counts.parts, part)) for part in SCORE_PARTS}
    parts["buildings"] = mean_score(counts.parts.buildings, rule_set)
    parts["extra"] = mean_score(counts.parts.extra, rule_set)
    has_none = counts.win.n and not counts.handicap.n
    parts["handicap"] = exact(0.0) if has_none else mean_score(counts.handicap, rule_set)
    return parts


def _portrait(tally: TableTally, index: int, job: Job, examples: Examples) -> Habits:
    counts = tally.entrants[index]
    names, played = Names.of(job.table_rules.rule_set), max(counts.win.n, 1)
    wins, losses = (games_by_score(tally, index, won) for won in (True, False))
    scores = Counter[float]()
    for score, games in (*wins.items(), *losses.items()):
        scores[score] += games.n
    is_listable = all(score % 1 == 0 and 0 <= score < MOST_LISTED for score in scores)
    listed = range(int(max(scores, default=-1)) + 1 if is_listable else 0)
    buys = [(name, counts.bought_at[card]) for card, name in names.cards.items()]
    return {
        "score_counts": [scores[score] for score in listed],
        "scores": [{"score": score, "games": scores[score]} for score in sorted(scores)],
        "buys": [
            {"card": name, "rate": bought.n / played, "bought_at": ratio(bought, THOUSANDTHS)}
            for name, bought in buys
        ],
        "grows": [
            {"bean": name, "thalers": amount(counts.earned[bean])}
            for bean, name in enumerate(names.beans)
        ],
        "rivals": [
            _rival(counts, index, other, job)
            for other in range(len(job.entrants))
            if counts.outscored[other].n
        ],
        "typical_win": _typical(wins, job, examples),
        "typical_loss": _typical(losses, job, examples),
    }


def _rival(counts: EntrantTally, index: int, other: int, job: Job) -> Rival:
    pairs = len(job.entrants) * (len(job.entrants) - 1) // 2
    all_at_once = share(counts.outscored[other], 2, simultaneous(pairs))
    standing = "unclear"
    if all_at_once and other != index and 0.5 not in all_at_once:
        standing = "ahead" if all_at_once.low > 0.5 else "behind"
    return {
        "strategy": job.entrants[other].name,
        "outscores": share(counts.outscored[other], 2),
        "standing": standing,
        "trades": amount(counts.traded_with[other]),
        "gifts": amount(counts.gave_to[other]),
    }


def _typical(by_score: dict[float, Sum], job: Job, examples: Examples) -> TypicalGame | None:
    """The first game with the median score."""
    rest = sum(games.n for games in by_score.values()) / 2
    for score, games in by_score.items():
        rest -= games.n
        if rest <= 0:
            return {"score": score, "command": examples.add(job, games.first_game)}
    return None


def verdict_on(difference: Estimate | None, tolerance: float) -> str:
    if difference is None:
        return "undecided"
    if difference.low > tolerance:
        return "better"
    if difference.high < -tolerance:
        return "worse"
    is_within = -tolerance <= difference.low and difference.high <= tolerance
    return "equivalent" if is_within else "undecided"


def describe_duel(
    tally: DuelTally, names: Sequence[str], table_rules: TableRules, stops_early: bool = False
) -> Duel:
    """A run that stops early does so when its figures look clear, which biases all of them."""
    parts, players = tally.parts_difference, table_rules.players
    thalers = at_any_look if stops_early else mean
    wins = win_share_at_any_look if stops_early else win_share
    change = share_change_at_any_look if stops_early else share_change
    return {
        "contenders": [
            {
                "strategy": name,
                "win_share": wins(effect.win),
                "score": within(thalers(effect.score), score_floor(table_rules.rule_set)),
                "margin": thalers(effect.margin, players - 1),
            }
            for name, effect in zip(names, tally.contenders, strict=True)
        ],
        "difference": change(tally.difference.win),
        "score_difference": thalers(tally.difference.score),
        "margin_difference": thalers(tally.difference.margin, players - 1),
        "parts_difference": {part: thalers(getattr(parts, part)) for part in SCORE_PARTS},
    }
