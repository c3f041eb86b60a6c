"""Seeded games for the referee to judge. This is the only file here that imports the engine.

To judge 100,000 of them on two processes: python -m tests.referee.games 100000 --jobs 2
"""

import argparse
import itertools
import json
import random
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

from highbohn_sim.game.rules import RULE_SETS, load_rules
from highbohn_sim.players.loading.loader import HEURISTICS, load_strategy
from highbohn_sim.simulation.budgets import hurried
from highbohn_sim.simulation.games import mixed_job
from highbohn_sim.simulation.job import TableRules
from highbohn_sim.table.steps import Stepper
from tests.game.engine.house_rules import random_rules
from tests.referee.referee import ABILITY_CARDS, Foul, check_game

# By the referee's name for a ruling: its key for --set, and its alternatives.
RULINGS = {
    "one_field_per_kind": ("rulings.one_field_per_kind", [False]),
    "tie_break": ("rulings.tie_break", ["shared", "later_seat"]),
    "mixed_field_pays": ("rulings.mixed_field_pays", ["guest"]),
    "third_field_price": ("third_field.price", [0, 2, 5]),
    "third_field_from_start": ("third_field.from_start", [True]),
}
TABLES = list(itertools.product(RULE_SETS, (3, 4, 5)))


def rulings_of(series):
    """Every other round of the tables plays by some alternative rulings."""
    chance = random.Random(series)
    if series // len(TABLES) % 2 == 0:
        return {}
    return {name: chance.choice(RULINGS[name][1]) for name in RULINGS if chance.random() < 0.5}


def games_of(series, count, strategies=HEURISTICS):
    """Games at one table, whose players are drawn from the strategies deal by deal."""
    (name, players), rulings = TABLES[series % len(TABLES)], rulings_of(series)
    settings = tuple(f"{RULINGS[key][0]}={str(value).lower()}" for key, value in rulings.items())
    table_rules = TableRules(load_rules(name, settings), players, name, settings)
    for game in games_at(table_rules, series, count, strategies):
        yield game | {"rulings": rulings}


def house_games_of(rules, series, count):
    """Games under any rule set, each with those rules as they come out of JSON."""
    rule_set = json.loads(json.dumps(rules.to_dict()))
    # Setting a strategy up for new rules takes longer than the games do.
    strategies = sorted({"random", *random.Random(series).sample(HEURISTICS, 2)})
    for game in games_at(TableRules(rules, 3 + series % 3), series, count, strategies):
        yield game, rule_set


def games_at(table_rules, seed, count, strategies):
    recipes = [hurried(load_strategy(strategy)) for strategy in strategies]
    recorder = Stepper(replace(mixed_job(table_rules, seed, recipes), in_order=True))
    for number in range(1, count + 1):
        replay = recorder.record(number, with_tables=False)
        if replay.error:
            raise replay.error
        yield replay.data


def command_for(game):
    words = ["highbohn replay", *game["seats"], "--rules", game["rules"]]
    words += [f"--set {setting}" for setting in game["settings"]]
    return " ".join(words) + " --players {players} --seed {seed} --deal {deal}".format(**game)


def judge(series, count, strategies=HEURISTICS):
    """The uses of each ability, and the fouls."""
    uses, fouls = Counter(), []
    for game in games_of(series, count, strategies):
        try:
            uses += check_game(game)
        except Foul as foul:
            fouls.append(f"{foul}\n  {command_for(game)}")
    return uses, fouls


def judge_house_rules(rules, series, count):
    """What came up, and the fouls."""
    seen, fouls = Counter(), []
    for game, rule_set in house_games_of(rules, series, count):
        try:
            seen += check_game(game, rule_set)
        except Foul as foul:
            fouls.append(f"{foul}\n  rules {rules.name}, series {series}, deal {game['deal']}")
    return seen, fouls


def judge_random_rules(seed, count):
    return judge_house_rules(random_rules(seed), seed, count)


def catches(sabotage, games):
    """Whether the referee objects to each of the first five games that can be broken this way."""
    verdicts = []
    for game, rule_set in games:
        broken = game | {"events": [dict(event) for event in game["events"]]}
        if sabotage(broken):
            try:
                check_game(broken, rule_set)
                verdicts.append(False)
            except Foul:
                verdicts.append(True)
        if len(verdicts) == 5:
            break
    return bool(verdicts) and all(verdicts)


def main():
    parser = argparse.ArgumentParser(description="Have the referee judge many games.")
    parser.add_argument("games", type=int)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--random-rules", action="store_true", help="a new set for every 10 games")
    asked = parser.parse_args()
    series = range(-(-asked.games // 10) if asked.random_rules else 8 * len(TABLES))
    counts = [len(range(each, asked.games, len(series))) for each in series]
    judge(0, 1)  # so that only one process compiles
    with ProcessPoolExecutor(asked.jobs) as pool:
        verdicts = list(
            pool.map(judge_random_rules if asked.random_rules else judge, series, counts)
        )
    fouls = [foul for _, fouls in verdicts for foul in fouls]
    print(*fouls[:20], f"{sum(counts):,} games, {len(fouls):,} with a foul.", sep="\n")
    if asked.random_rules:
        return int(bool(fouls))
    uses = sum((uses for uses, _ in verdicts), Counter())
    rarest = min(ABILITY_CARDS, key=uses.__getitem__)
    print(f"The rarest ability, the {rarest}'s, made a difference {uses[rarest]:,} times.")
    return int(bool(fouls) or not uses[rarest])


if __name__ == "__main__":
    sys.exit(main())
