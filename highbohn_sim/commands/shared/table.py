"""What a table's tally says about the game itself and its buildings."""

from typing import cast

from highbohn_sim.commands.shared.figures import GameFigures, Health, statistics_of
from highbohn_sim.commands.shared.results import Building
from highbohn_sim.commands.shared.scores import mean_score, score_floor
from highbohn_sim.commands.shared.seats import POINT, describe_seats
from highbohn_sim.commands.shared.wins import win_share
from highbohn_sim.rules import RuleSet
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.batches.table import CardTally, TableTally
from highbohn_sim.runner.job import TableRules
from highbohn_sim.stats.estimates import Estimate, amount, share, within

THOUSANDTHS = 1000


def _estimates(section: type, tally: TableTally) -> dict[str, Estimate | None]:
    return {
        key: statistic.estimate(getattr(tally, statistic.total or key))
        for key, statistic in statistics_of(section).items()
    }


def describe_game(tally: TableTally, rule_set: RuleSet) -> GameFigures:
    figures = cast(GameFigures, _estimates(GameFigures, tally))
    figures["score"] = within(figures["score"], score_floor(rule_set))
    return figures


def describe_health(tally: TableTally, table_rules: TableRules, seat_tolerance: float) -> Health:
    seats = describe_seats(list(tally.seats), table_rules, seat_tolerance)
    judged = {"seats": seats, "seat_tolerance": seat_tolerance / POINT}
    return cast(Health, judged | _estimates(Health, tally))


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
        "score_when_owned": mean_score(counts.owner.score, rule_set),
    }
