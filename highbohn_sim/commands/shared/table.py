"""What a table's tally says about the game itself and its buildings."""

from typing import cast

from highbohn_sim.commands.shared.figures import GameFigures, Health, Seat, statistics_of
from highbohn_sim.commands.shared.results import Building
from highbohn_sim.commands.shared.wins import win_share
from highbohn_sim.rules import RuleSet
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.batches.table import CardTally, TableTally
from highbohn_sim.stats.estimates import Estimate, amount, share, shifted, simultaneous

THOUSANDTHS = 1000


def _estimates(section: type, tally: TableTally) -> dict[str, Estimate | None]:
    return {
        key: statistic.estimate(getattr(tally, statistic.total or key))
        for key, statistic in statistics_of(section).items()
    }


def describe_game(tally: TableTally) -> GameFigures:
    return cast(GameFigures, _estimates(GameFigures, tally))


def describe_health(tally: TableTally, players: int) -> Health:
    seats: list[Seat] = []
    for index in range(players):
        seat = tally.seats[index]
        wins, all_at_once = win_share(seat.win), win_share(seat.win, simultaneous(players))
        seats.append(
            {
                "seat": index + 1,
                "win_share": wins,
                "score": amount(seat.score),
                "edge": wins and shifted(wins, -1 / players),
                "is_unfair": bool(
                    all_at_once and not all_at_once["low"] <= 1 / players <= all_at_once["high"]
                ),
            }
        )
    return cast(Health, {"seats": seats, **_estimates(Health, tally)})


def describe_buildings(tally: TableTally, rule_set: RuleSet) -> list[Building]:
    cards = Names.of(rule_set).cards
    return [describe_building(tally.cards[card], name, rule_set) for card, name in cards.items()]


def describe_building(counts: CardTally, name: str, rule_set: RuleSet) -> Building:
    building, games = rule_set.buildings[name], max(counts.bought.n, 1)
    rank, building_type = rule_set.rank_and_type(name)
    return {
        "card": name,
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
        "score_when_owned": amount(counts.owner.score),
    }
