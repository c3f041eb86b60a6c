"""Listing, showing, starting and checking strategies."""

from functools import partial

from highbohn_sim.commands.shared.answer import Answer, Say, warn
from highbohn_sim.commands.shared.waiting import wait_for
from highbohn_sim.commands.strategies.options import Check, List, New, Show
from highbohn_sim.commands.strategies.report import catalogue_lines, contract_lines, strategy_lines
from highbohn_sim.files import find_name
from highbohn_sim.loading.catalogue import catalogue, describe, write_new
from highbohn_sim.loading.loader import RESERVED, hiding_warnings, load_strategy, user_strategies
from highbohn_sim.version import FORMAT


def list_strategies(options: List, say: Say) -> Answer:
    entries = catalogue()
    for file in user_strategies():
        warn(say, () if find_name(file.stem, RESERVED) else hiding_warnings(file.stem, file))
    return Answer({"format": FORMAT, "strategies": entries}, catalogue_lines(entries))


def show_strategy(options: Show, say: Say) -> Answer:
    recipe = load_strategy(options.strategy)
    warn(say, recipe.warnings)
    data = describe(recipe)
    return Answer({"format": FORMAT, **data}, strategy_lines(data))


def new_strategy(options: New, say: Say) -> Answer:
    path = write_new(options.name, options.toml)
    warn(say, hiding_warnings(path.stem, path))
    say(
        f"Edit the new file, and then:\n  highbohn strategies check {path.stem}\n"
        f"  highbohn compare {path.stem} balanced"
    )
    return Answer({"format": FORMAT, "name": path.stem, "file": str(path)}, [str(path)])


def check_strategy(options: Check, say: Say) -> Answer:
    from highbohn_sim.commands.strategies.contract import Contract  # slow to load

    contract = Contract.of(
        options.strategy, options.rules, options.players, options.set, options.games, options.seed
    )
    warn(say, contract.recipe.warnings)
    for table_rules in contract.all_table_rules:
        say(f"Checking {table_rules.source} with {table_rules.players} players.")
        wait_for(partial(contract.check, table_rules))
    data = contract.describe()
    return Answer({"format": FORMAT, **data}, contract_lines(data))
