"""The commands that play many games. Each parameter is named as in analysis/options.py."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from highbohn_sim.cli.options import (
    Against,
    Cluster,
    Debug,
    Games,
    Jobs,
    Json,
    Out,
    Players,
    Rules,
    Seed,
    Set,
    Strategies,
)

Player = Annotated[
    str, Option("--strategy", metavar="STRATEGY", help="Plays every seat while cards are measured.")
]


def _run(command: str, given: dict[str, Any]) -> None:
    from highbohn_sim.cli.running import run_command

    run_command(command, given)


def simulate(
    strategies: Strategies = None,
    keep_games: Annotated[
        bool, Option("--keep-games", help="Save a row for each player and game as Parquet.")
    ] = False,
    players: Players = 4,
    rules: Rules = "highbohn",
    set: Set = None,
    games: Games = None,
    seed: Seed = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    out: Out = None,
    json: Json = False,
    debug: Debug = False,
) -> None:
    """Win shares, scores, seats and buildings at one table.

    The last strategy fills the remaining seats. With none, a mixed table plays 200,000 games.
    """
    _run("simulate", locals())


def compare(
    a: Annotated[str, Argument(metavar="A", help="The strategy in question.")],
    b: Annotated[str, Argument(metavar="B", help="The one to measure it by.")],
    against: Against = None,
    tolerance: Annotated[
        float, Option(metavar="SHARE", help="The gap in win share that counts as none.")
    ] = 0.01,
    players: Players = 4,
    rules: Rules = "highbohn",
    set: Set = None,
    games: Games = None,
    seed: Seed = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    out: Out = None,
    json: Json = False,
    debug: Debug = False,
) -> None:
    """Is A better than B?

    Each takes the same seat on the same deals, against balanced unless told otherwise. It stops
    once the answer is clear, or after --games (a million).
    """
    _run("compare", locals())


def tournament(
    strategies: Strategies = None,
    players: Players = 4,
    rules: Rules = "highbohn",
    set: Set = None,
    games: Games = None,
    seed: Seed = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    out: Out = None,
    json: Json = False,
    debug: Debug = False,
) -> None:
    """Who beats whom.

    With no strategies named, all the built-in heuristics play.
    """
    _run("tournament", locals())


def tune(
    strategy: Annotated[str, Argument(metavar="STRATEGY", help="The strategy to start from.")],
    save: Annotated[
        Path | None, Option(metavar="FILE", help="A new .toml file for the result.")
    ] = None,
    against: Against = None,
    champions: Annotated[
        bool, Option("--champions", help="Add earlier champions to the named opponents.")
    ] = False,
    only: Annotated[
        list[str] | None,
        Option(metavar="NAMES", help="Tune only these parameters, as in rent,envy."),
    ] = None,
    spread: Annotated[
        float, Option(metavar="SHARE", help="The first steps, as a share of each range.")
    ] = 0.12,
    generations: Annotated[int, Option(metavar="N", help="Rounds of the search.")] = 24,
    players: Players = 4,
    rules: Rules = "highbohn",
    set: Set = None,
    games: Games = None,
    seed: Seed = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    out: Out = None,
    json: Json = False,
    debug: Debug = False,
) -> None:
    """Search for better parameters.

    Without --against, it plays against a pool of itself and its earlier champions.
    """
    _run("tune", locals())


def balance(
    strategy: Player = "balanced",
    cards: Annotated[
        list[str] | None,
        Option("--card", metavar="CARD", help='Only this card, or "third field". Repeatable.'),
    ] = None,
    precision: Annotated[
        float | None, Option(metavar="THALERS", help="The wanted half-width.  [default: 0.07]")
    ] = None,
    tolerance: Annotated[
        float, Option(metavar="THALERS", help="How far a fair card may be from its peers.")
    ] = 0.5,
    pairs: Annotated[
        bool, Option("--pairs", help="Find cards that are worth more together.")
    ] = False,
    robustness: Annotated[
        bool, Option("--robustness", help="Repeat with other strategies, sizes and rulings.")
    ] = False,
    players: Players = 4,
    rules: Rules = "highbohn",
    set: Set = None,
    games: Games = None,
    seed: Seed = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    out: Out = None,
    json: Json = False,
    debug: Debug = False,
) -> None:
    """What each building is worth.

    Every game is copied many times over, so a few thousand --games go a long way.
    """
    _run("balance", locals())


def whatif(
    strategies: Strategies = None,
    sweep: Annotated[
        str | None, Option(metavar="KEY=A,B,C", help="Try each of these values.")
    ] = None,
    retune: Annotated[
        bool, Option("--retune", help="Let --strategy adapt to the new rules first.")
    ] = False,
    strategy: Player = "balanced",
    base: Annotated[
        str | None,
        Option(metavar="NAME|FILE", help="The rules to compare with.  [default: printed]"),
    ] = None,
    players: Players = 4,
    rules: Rules = "highbohn",
    set: Set = None,
    games: Games = None,
    seed: Seed = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    out: Out = None,
    json: Json = False,
    debug: Debug = False,
) -> None:
    """What a rule change does.

    The rules given by --rules and --set are played against the printed ones, on the same deals.
    """
    _run("whatif", locals())


def study(
    file: Annotated[
        str | None, Argument(metavar="FILE", help="A study file.", show_default=False)
    ] = None,
    players: Annotated[int | None, Option(metavar="N", help="Only this table size.")] = None,
    rules: Annotated[str | None, Option(metavar="NAME|FILE", help="Only these rules.")] = None,
    set: Set = None,
    games: Games = None,
    seed: Seed = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    out: Out = None,
    json: Json = False,
    debug: Debug = False,
) -> None:
    """Several analyses in one report.

    With no file: a tournament and a balance analysis. Options given here override the file's.
    """
    _run("study", locals())
