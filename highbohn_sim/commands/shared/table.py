"""What a table's tally says about the game itself and its buildings."""

from highbohn_sim.commands.shared.analysis import Result
from highbohn_sim.rules import RuleSet
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.batches.table import CardTally, TableTally
from highbohn_sim.stats.estimates import amount, share, simultaneous, win_share

THOUSANDTHS = 1000


def describe_game(tally: TableTally) -> Result:
    """Means for one game."""
    names = "turns", "trades", "gifts", "third_fields", "score"
    return {name: amount(getattr(tally, name)) for name in names}


def describe_health(tally: TableTally, players: int) -> Result:
    seats = []
    for index in range(players):
        seat = tally.seats[index]
        wins, all_at_once = win_share(seat.win), win_share(seat.win, simultaneous(players))
        seats.append(
            {
                "seat": index + 1,
                "win_share": wins,
                "score": amount(seat.score),
                "edge": wins and {key: value - 1 / players for key, value in wins.items()},  # type: ignore[operator]
                "is_unfair": bool(
                    all_at_once and not all_at_once["low"] <= 1 / players <= all_at_once["high"]
                ),
            }
        )
    return {
        "seats": seats,
        "halfway_leader_wins": win_share(tally.halfway_leader_wins),
        "winning_margin": amount(tally.winning_margin),
        "tied_scores": share(tally.tied_score),
        "shared_wins": share(tally.shared_win),
    }


def describe_buildings(tally: TableTally, rule_set: RuleSet) -> list[Result]:
    cards = Names.of(rule_set).cards
    return [describe_building(tally.cards[card], name, rule_set) for card, name in cards.items()]


def describe_building(counts: CardTally, name: str, rule_set: RuleSet) -> Result:
    building, games = rule_set.buildings[name], max(counts.bought.n, 1)
    rank, building_type = rule_set.rank_and_type(name)
    return {
        "card": name,
        "type": building_type,
        "rank": rank,
        "price": building.price,
        "has_ability": building.ability.kind != "none",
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
