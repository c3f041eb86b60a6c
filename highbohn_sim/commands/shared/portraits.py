"""How each strategy fared at a table, and how it played."""

from collections import Counter

from highbohn_sim.commands.shared.examples import Examples
from highbohn_sim.commands.shared.results import (
    SCORE_PARTS,
    Entrant,
    Habits,
    Rival,
    ScorePart,
    TypicalGame,
)
from highbohn_sim.commands.shared.scores import mean_score
from highbohn_sim.commands.shared.table import THOUSANDTHS
from highbohn_sim.commands.shared.wins import win_share
from highbohn_sim.rules import RuleSet
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.batches.table import EntrantTally, TableTally, games_by_score
from highbohn_sim.runner.job import Job
from highbohn_sim.runner.sums import Sum
from highbohn_sim.stats.estimates import Estimate, amount, exact, ratio, share, simultaneous

MOST_LISTED = 10_000  # scores, from 0 up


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
    if all_at_once and other != index and not all_at_once["low"] <= 0.5 <= all_at_once["high"]:
        standing = "ahead" if all_at_once["low"] > 0.5 else "behind"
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
