# Written by `make stub` from the commands' options.
from collections.abc import Sequence

from highbohn_sim.api.functions import Name, Settings, resume, with_params
from highbohn_sim.api.game import Game
from highbohn_sim.api.run import Run, load_run
from highbohn_sim.command.answer import Answer
from highbohn_sim.errors import HighBohnError, InputError, StrategyError
from highbohn_sim.version import __version__

__all__ = [
    "Answer",
    "Game",
    "HighBohnError",
    "InputError",
    "Run",
    "StrategyError",
    "__version__",
    "balance",
    "check_rules",
    "check_strategy",
    "compare",
    "guide",
    "load_run",
    "play",
    "position",
    "rebalance",
    "replay",
    "resume",
    "review",
    "seats",
    "simulate",
    "study",
    "tournament",
    "train",
    "tune",
    "whatif",
    "with_params",
]

def simulate(
    *strategies: Name | Sequence[Name],
    keep_games: bool = False,
    keep_events: bool = False,
    keep_decisions: bool = False,
    seat_tolerance: float | None = 1.5,
    players: int | None = 4,
    rules: Name | None = "highbohn",
    set: Settings | None = None,
    games: int | float | str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cluster: Name | None = None,
    out: Name | None = None,
    debug: bool = False,
) -> Run:
    """Win shares, scores, seats and buildings at one table.

    The last strategy fills the remaining seats. With none, a mixed table plays 200,000 games.

    Args:
        strategies: Built-in names, names in ./strategies, or .toml or .py files.
        keep_games: Save a row for each player and game as Parquet.
        keep_events: Save those rows, and each game's events too.
        keep_decisions: Save each decision as a learning agent sees it.
        seat_tolerance: How many points of win share a fair seat may be off a fair share.
            [default: 1.5]
        players: From 3 to 5. [default: 4]
        rules: highbohn, cognac, bohnanza or a rules file. [default: highbohn]
        set: Change one rule, as in third_field.price=2. Or several.
        games: How many games, as in 50000, 50k or 1M.
        seed: The same seed gives the same results. [default: a new one]
        jobs: Threads to play on. [default: all cores]
        cluster: Play on this Dask scheduler's workers.
        out: The run folder. [default: new, in reports/]
        debug: Play a few games as plain Python, for print and breakpoints.
    """

def compare(
    a: Name,
    b: Name,
    *,
    against: Name | Sequence[Name] | None = None,
    tolerance: float | None = 0.01,
    players: int | None = 4,
    rules: Name | None = "highbohn",
    set: Settings | None = None,
    games: int | float | str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cluster: Name | None = None,
    out: Name | None = None,
    debug: bool = False,
) -> Run:
    """Is A better than B?

    Each takes the same seat on the same deals, against balanced unless told otherwise. It stops
    once the answer is clear and both win shares are known to 2 points, or after `games` (a
    million).

    Args:
        a: The strategy in question.
        b: The one to measure it by.
        against: An opponent. Or a list; the last fills the remaining seats.
        tolerance: The gap in win share that counts as none. [default: 0.01]
        players: From 3 to 5. [default: 4]
        rules: highbohn, cognac, bohnanza or a rules file. [default: highbohn]
        set: Change one rule, as in third_field.price=2. Or several.
        games: How many games, as in 50000, 50k or 1M.
        seed: The same seed gives the same results. [default: a new one]
        jobs: Threads to play on. [default: all cores]
        cluster: Play on this Dask scheduler's workers.
        out: The run folder. [default: new, in reports/]
        debug: Play a few games as plain Python, for print and breakpoints.
    """

def review(
    strategy: Name,
    *,
    judge: Name | None = None,
    against: Name | Sequence[Name] | None = None,
    players: int | None = 4,
    rules: Name | None = "highbohn",
    set: Settings | None = None,
    games: int | float | str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cluster: Name | None = None,
    out: Name | None = None,
    debug: bool = False,
) -> Run:
    """Where does a strategy lose its thalers?

    Hands each kind of decision alone to a judge, on the same deals, and then finds the costly
    habits, with examples. `games` counts the games with each kind handed over (12,000, or fewer
    if slow).

    Args:
        strategy: The strategy to review.
        judge: Whose decisions to try in its place. [default: expert]
        against: An opponent. Or a list; the last fills the remaining seats.
        players: From 3 to 5. [default: 4]
        rules: highbohn, cognac, bohnanza or a rules file. [default: highbohn]
        set: Change one rule, as in third_field.price=2. Or several.
        games: How many games, as in 50000, 50k or 1M.
        seed: The same seed gives the same results. [default: a new one]
        jobs: Threads to play on. [default: all cores]
        cluster: Play on this Dask scheduler's workers.
        out: The run folder. [default: new, in reports/]
        debug: Play a few games as plain Python, for print and breakpoints.
    """

def tournament(
    *strategies: Name | Sequence[Name],
    seat_tolerance: float | None = 1.5,
    players: int | None = 4,
    rules: Name | None = "highbohn",
    set: Settings | None = None,
    games: int | float | str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cluster: Name | None = None,
    out: Name | None = None,
    debug: bool = False,
) -> Run:
    """Who beats whom.

    With no strategies named, all the built-in heuristics play.

    Args:
        strategies: Built-in names, names in ./strategies, or .toml or .py files.
        seat_tolerance: How many points of win share a fair seat may be off a fair share.
            [default: 1.5]
        players: From 3 to 5. [default: 4]
        rules: highbohn, cognac, bohnanza or a rules file. [default: highbohn]
        set: Change one rule, as in third_field.price=2. Or several.
        games: How many games, as in 50000, 50k or 1M.
        seed: The same seed gives the same results. [default: a new one]
        jobs: Threads to play on. [default: all cores]
        cluster: Play on this Dask scheduler's workers.
        out: The run folder. [default: new, in reports/]
        debug: Play a few games as plain Python, for print and breakpoints.
    """

def tune(
    strategy: Name,
    *,
    against: Name | Sequence[Name] | None = None,
    champions: bool = False,
    only: Name | Sequence[Name] | None = None,
    spread: float | None = 0.12,
    generations: int | None = 24,
    players: int | None = 4,
    rules: Name | None = "highbohn",
    set: Settings | None = None,
    games: int | float | str | None = None,
    seed: int | None = None,
    save: Name | None = None,
    jobs: int | None = None,
    cluster: Name | None = None,
    out: Name | None = None,
    debug: bool = False,
) -> Run:
    """Search for better parameters.

    Without `against`, it plays against a pool of itself and its earlier champions.

    Args:
        strategy: The strategy to start from.
        against: An opponent. Or a list; the last fills the remaining seats.
        champions: Add earlier champions to the named opponents.
        only: Tune only these parameters, as in rent,envy.
        spread: The first steps, as a share of each range. [default: 0.12]
        generations: Rounds of the search. [default: 24]
        players: From 3 to 5. [default: 4]
        rules: highbohn, cognac, bohnanza or a rules file. [default: highbohn]
        set: Change one rule, as in third_field.price=2. Or several.
        games: How many games, as in 50000, 50k or 1M.
        seed: The same seed gives the same results. [default: a new one]
        save: A new .toml file for the result.
        jobs: Threads to play on. [default: all cores]
        cluster: Play on this Dask scheduler's workers.
        out: The run folder. [default: new, in reports/]
        debug: Play a few games as plain Python, for print and breakpoints.
    """

def train(
    *,
    start: Name | None = None,
    against: Name | Sequence[Name] | None = None,
    members: int | float | str | None = None,
    all_tables: bool = False,
    players: int | None = 4,
    rules: Name | None = "highbohn",
    set: Settings | None = None,
    games: int | float | str | None = None,
    seed: int | None = None,
    save: Name | None = None,
    jobs: int | None = None,
    cluster: Name | None = None,
    out: Name | None = None,
    debug: bool = False,
) -> Run:
    """Teach a learned player these rules.

    Without `against`, it plays against balanced, shrewd and itself.

    Args:
        start: A learned player to go on from, such as expert. [default: nothing]
        against: An opponent. Or a list; the last fills the remaining seats.
        members: Train a panel of so many from nothing, each for all the games. [default: 1]
        all_tables: Learn every built-in game and table size, and random cards too.
        players: From 3 to 5. [default: 4]
        rules: highbohn, cognac, bohnanza or a rules file. [default: highbohn]
        set: Change one rule, as in third_field.price=2. Or several.
        games: How many games, as in 50000, 50k or 1M.
        seed: The same seed gives the same results. [default: a new one]
        save: A new .toml file for the result.
        jobs: Threads to play on. [default: all cores]
        cluster: Play on this Dask scheduler's workers.
        out: The run folder. [default: new, in reports/]
        debug: Play a few games as plain Python, for print and breakpoints.
    """

def balance(
    *,
    strategy: Name | None = "built-in/panel",
    max_stake: float | None = None,
    max_gain: float | None = 2.5,
    min_text: float | None = 0.3,
    min_reach: float | None = 0.05,
    confirm: Name | None = None,
    cards: Name | Sequence[Name] | None = None,
    precision: float | None = None,
    tolerance: float | None = 0.5,
    pairs: bool = False,
    robustness: bool = False,
    seat_tolerance: float | None = 1.5,
    players: int | None = 4,
    rules: Name | None = "highbohn",
    set: Settings | None = None,
    games: int | float | str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cluster: Name | None = None,
    out: Name | None = None,
    debug: bool = False,
) -> Run:
    """What each building is worth, and whether it is fair.

    It plays until every card is decided. Each game is copied many times over.

    Args:
        strategy: Plays every seat while cards are measured. [default: built-in/panel]
        max_stake: The most that may ride on a card in a game. [default: by the table]
        max_gain: The most that buying a card may gain. [default: 2.5]
        min_text: The least that a card's ability must earn. [default: 0.3]
        min_reach: The least share of games in which someone can buy a card. [default: 0.05]
        confirm: Judge the cards with this second player too.
        cards: Only this card or type, or "third field". Or several.
        precision: The wanted half-width. Gifts are coarser. [default: what the verdicts need]
        tolerance: A gift that is worth less than this comes too late. [default: 0.5]
        pairs: Find cards that are worth more together.
        robustness: Repeat with other strategies, sizes and rulings.
        seat_tolerance: How many points of win share a fair seat may be off a fair share.
            [default: 1.5]
        players: From 3 to 5. [default: 4]
        rules: highbohn, cognac, bohnanza or a rules file. [default: highbohn]
        set: Change one rule, as in third_field.price=2. Or several.
        games: How many games, as in 50000, 50k or 1M.
        seed: The same seed gives the same results. [default: a new one]
        jobs: Threads to play on. [default: all cores]
        cluster: Play on this Dask scheduler's workers.
        out: The run folder. [default: new, in reports/]
        debug: Play a few games as plain Python, for print and breakpoints.
    """

def seats(
    *strategies: Name | Sequence[Name],
    seat_tolerance: float | None = 1.5,
    players: int | None = 4,
    rules: Name | None = "highbohn",
    set: Settings | None = None,
    games: int | float | str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cluster: Name | None = None,
    out: Name | None = None,
    debug: bool = False,
) -> Run:
    """Are the seats fair, and if not, why?

    Splits each seat's edge into extra turns, first pick of the buildings and the rest. The same
    deals are played in up to four ways, by the panel unless told otherwise.

    Args:
        strategies: Built-in names, names in ./strategies, or .toml or .py files.
        seat_tolerance: How many points of win share a fair seat may be off a fair share.
            [default: 1.5]
        players: From 3 to 5. [default: 4]
        rules: highbohn, cognac, bohnanza or a rules file. [default: highbohn]
        set: Change one rule, as in third_field.price=2. Or several.
        games: How many games, as in 50000, 50k or 1M.
        seed: The same seed gives the same results. [default: a new one]
        jobs: Threads to play on. [default: all cores]
        cluster: Play on this Dask scheduler's workers.
        out: The run folder. [default: new, in reports/]
        debug: Play a few games as plain Python, for print and breakpoints.
    """

def whatif(
    *strategies: Name | Sequence[Name],
    strategy: Name | None = "built-in/panel",
    max_stake: float | None = None,
    max_gain: float | None = 2.5,
    min_text: float | None = 0.3,
    min_reach: float | None = 0.05,
    base: Name | None = None,
    sweep: Name | None = None,
    retune: bool = False,
    seat_tolerance: float | None = 1.5,
    players: int | None = 4,
    rules: Name | None = "highbohn",
    set: Settings | None = None,
    games: int | float | str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cluster: Name | None = None,
    out: Name | None = None,
    debug: bool = False,
) -> Run:
    """What a rule change does.

    The rules given by `rules` and `set` are played against the printed ones, on the same deals.

    Args:
        strategies: Built-in names, names in ./strategies, or .toml or .py files.
        strategy: Plays every seat while cards are measured. [default: built-in/panel]
        max_stake: The most that may ride on a card in a game. [default: by the table]
        max_gain: The most that buying a card may gain. [default: 2.5]
        min_text: The least that a card's ability must earn. [default: 0.3]
        min_reach: The least share of games in which someone can buy a card. [default: 0.05]
        base: The rules to compare with. [default: printed]
        sweep: Try each of these values.
        retune: Tune `strategy` under each rule set first. An expert adapts anyway.
        seat_tolerance: How many points of win share a fair seat may be off a fair share.
            [default: 1.5]
        players: From 3 to 5. [default: 4]
        rules: highbohn, cognac, bohnanza or a rules file. [default: highbohn]
        set: Change one rule, as in third_field.price=2. Or several.
        games: How many games, as in 50000, 50k or 1M.
        seed: The same seed gives the same results. [default: a new one]
        jobs: Threads to play on. [default: all cores]
        cluster: Play on this Dask scheduler's workers.
        out: The run folder. [default: new, in reports/]
        debug: Play a few games as plain Python, for print and breakpoints.
    """

def rebalance(
    *,
    strategy: Name | None = "built-in/panel",
    max_stake: float | None = None,
    max_gain: float | None = 2.5,
    min_text: float | None = 0.3,
    min_reach: float | None = 0.05,
    confirm: Name | None = None,
    cards: Name | Sequence[Name] | None = None,
    levers: Name | Sequence[Name] | None = None,
    max_edits: int | None = None,
    max_drift: float | None = 0.1,
    seat_tolerance: float | None = 1.5,
    players: int | None = 4,
    rules: Name | None = "highbohn",
    set: Settings | None = None,
    games: int | float | str | None = None,
    seed: int | None = None,
    save: Name | None = None,
    jobs: int | None = None,
    cluster: Name | None = None,
    out: Name | None = None,
    debug: bool = False,
) -> Run:
    """Which few edits make the cards and the seats fair?

    The edition is confirmed on fresh deals, and saved as a rules file. `games` is the most that
    any one measurement plays.

    Args:
        strategy: Plays every seat while cards are measured. [default: built-in/panel]
        max_stake: The most that may ride on a card in a game. [default: by the table]
        max_gain: The most that buying a card may gain. [default: 2.5]
        min_text: The least that a card's ability must earn. [default: 0.3]
        min_reach: The least share of games in which someone can buy a card. [default: 0.05]
        confirm: Judge the cards with this second player too.
        cards: Edit only this card or type. Or several.
        levers: What may change, of price,points,figures,seats. By default all, but with `cards`
            not the seats.
        max_edits: The most edits to make. [default: no limit]
        max_drift: How far the game's length, trades and mean score may move. [default: 0.1]
        seat_tolerance: How many points of win share a fair seat may be off a fair share.
            [default: 1.5]
        players: From 3 to 5. [default: 4]
        rules: highbohn, cognac, bohnanza or a rules file. [default: highbohn]
        set: Change one rule, as in third_field.price=2. Or several.
        games: How many games, as in 50000, 50k or 1M.
        seed: The same seed gives the same results. [default: a new one]
        save: A new .toml file for the result.
        jobs: Threads to play on. [default: all cores]
        cluster: Play on this Dask scheduler's workers.
        out: The run folder. [default: new, in reports/]
        debug: Play a few games as plain Python, for print and breakpoints.
    """

def guide(
    *,
    max_rules: int | None = 12,
    players: int | None = 4,
    rules: Name | None = "highbohn",
    set: Settings | None = None,
    games: int | float | str | None = None,
    seed: int | None = None,
    save: Name | None = None,
    jobs: int | None = None,
    cluster: Name | None = None,
    out: Name | None = None,
    debug: bool = False,
) -> Run:
    """Which rules of thumb should a person follow?

    It finds up to twelve that make a beginner better, and writes them as a page to print, as
    Markdown and as a strategy file. `games` is for each figure that it reports.

    Args:
        max_rules: The most rules to list. [default: 12]
        players: From 3 to 5. [default: 4]
        rules: highbohn, cognac, bohnanza or a rules file. [default: highbohn]
        set: Change one rule, as in third_field.price=2. Or several.
        games: How many games, as in 50000, 50k or 1M.
        seed: The same seed gives the same results. [default: a new one]
        save: A new .toml file for the result.
        jobs: Threads to play on. [default: all cores]
        cluster: Play on this Dask scheduler's workers.
        out: The run folder. [default: new, in reports/]
        debug: Play a few games as plain Python, for print and breakpoints.
    """

def study(
    file: Name | None = None,
    *,
    seat_tolerance: float | None = None,
    players: int | None = None,
    rules: Name | None = None,
    set: Settings | None = None,
    games: int | float | str | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    cluster: Name | None = None,
    out: Name | None = None,
    debug: bool = False,
) -> Run:
    """Several analyses in one report.

    With no file: balance, seats and tournament. Options given here override the file's.

    Args:
        file: A study file.
        seat_tolerance: For every step that judges the seats. [default: each step's own]
        players: Only this table size.
        rules: Only these rules.
        set: Change one rule, as in third_field.price=2. Or several.
        games: How many games, as in 50000, 50k or 1M.
        seed: The same seed gives the same results. [default: a new one]
        jobs: Threads to play on. [default: all cores]
        cluster: Play on this Dask scheduler's workers.
        out: The run folder. [default: new, in reports/]
        debug: Play a few games as plain Python, for print and breakpoints.
    """

def play(
    *strategies: Name | Sequence[Name],
    seat: int | None = None,
    port: int | None = 0,
    no_browser: bool = False,
    resume: Name | None = None,
    players: int | None = None,
    rules: Name | None = None,
    set: Settings | None = None,
    seed: int | None = None,
    out: Name | None = None,
) -> Answer:
    """Play against the bots, in your browser.

    It prints the table's address, and serves it until Ctrl-C. Each move is saved.

    Args:
        strategies: Your rivals. The last fills the seats. [default: expert]
        seat: Your seat. Seat 1 begins. [default: 1]
        port: The port to listen on, or 0 for any. [default: 0]
        no_browser: Only print the address.
        resume: Go on with a saved game.
        players: From 3 to 5. [default: 4]
        rules: A rule set or a rules file. [default: highbohn]
        set: Change one rule, as in third_field.price=2. Or several.
        seed: Decides the cards. [default: a new one]
        out: The game's folder. [default: new, in reports/]
    """

def replay(
    *strategies: Name | Sequence[Name],
    game: int | float | str | None = None,
    find: Name | None = None,
    deal: int | float | str | None = None,
    html: Name | None = None,
    judge: Name | None = None,
    no_mistakes: bool = False,
    jobs: int | None = None,
    step: int | None = None,
    turn: int | float | str | None = None,
    advise: bool = False,
    seat: int | None = None,
    save: Name | None = None,
    run: Name | None = None,
    players: int | None = None,
    rules: Name | None = None,
    set: Settings | None = None,
    seed: int | None = None,
    debug: bool = False,
) -> Answer:
    """One game of a simulate run, move by move.

    Args:
        strategies: The strategies as given to simulate, that run's folder, or one of play.
        game: The game's number, from 1. [default: 1]
        find: The first game, from `game` on, that uses this ability.
        deal: Play this deal with the seats in the order given.
        html: Write a page on which to watch the game.
        judge: Looks for mistakes, and advises. [default: expert]
        no_mistakes: Make the page without looking for mistakes.
        jobs: Threads for the page's playouts. [default: all cores]
        step: Show only this step of the page, as a position file.
        turn: The same for the start of this turn.
        advise: Rank a seat's options at that moment.
        seat: The seat to advise. [default: who moves next]
        save: Write that position to a file.
        run: The folder of a simulate run.
        players: From 3 to 5. [default: 4]
        rules: A rule set or a rules file. [default: highbohn]
        set: Change one rule, as in third_field.price=2. Or several.
        seed: The seed of the run.
        debug: Play as plain Python, for print and breakpoints.
    """

def position(
    file: Name,
    *,
    advise: bool = False,
    about: Name | None = None,
    trade: Name | Sequence[Name] | None = None,
    seat: int | None = None,
    games: int | float | str | None = None,
    strategy: Name | None = None,
    jobs: int | None = None,
    players: int | None = None,
    rules: Name | None = None,
    set: Settings | None = None,
    seed: int | None = 0,
) -> Answer:
    """Make a position's moves and show the table.

    An illegal move is refused with the rule against it.

    Args:
        file: A position file.
        advise: Rank one seat's options by its win share.
        about: Only buying, planting, harvesting, trading or banks. [default: all]
        trade: A trade to weigh instead, as in "2 give 2 blue take red". Or several.
        seat: The seat to advise. [default: whose go it is]
        games: Playouts for each option. [default: until decided, or a limit]
        strategy: Plays every seat in the playouts. [default: expert]
        jobs: Threads for the playouts. The advice is the same. [default: all cores]
        players: In place of the file's.
        rules: In place of the file's.
        set: Change one rule, as in third_field.price=2. Or several.
        seed: Decides the shuffles and playouts. [default: 0]
    """

def check_strategy(
    strategy: Name,
    *,
    players: int | None = None,
    rules: Name | None = None,
    set: Settings | None = None,
    games: int | float | str | None = 400,
    seed: int | None = 1,
) -> Answer:
    """Check that a strategy is legal, repeatable and blind to secrets.

    Args:
        strategy: A built-in name, a name in ./strategies, or a .toml or .py file.
        players: From 3 to 5. [default: each]
        rules: A rule set. [default: each built-in one]
        set: Change one rule, as in third_field.price=2. Or several.
        games: How many games at each table. [default: 400]
        seed: The seed of the deals. [default: 1]
    """

def check_rules(file: Name, *, set: Settings | None = None) -> Answer:
    """Check a rules file, and list its changes, overlaps and warnings.

    Args:
        file: A rules file.
        set: Change one rule, as in third_field.price=2. Or several.
    """
