"""From a seed and a game's number to its seating and its cards."""

from highbohn_sim.compiled import Record, Row, call, link, rarely, row, scratch
from highbohn_sim.game.engine.chance import Stream, derive, random_below
from highbohn_sim.game.engine.game import MAX_EVENTS, Game, Log
from highbohn_sim.game.engine.player import HookSet, Signal
from highbohn_sim.game.engine.setup import deal_hands, seed_streams, set_table, sit_down
from highbohn_sim.game.rules.limits import MAX_PLAYERS
from highbohn_sim.game.rules.tables import MAX_CARDS, Rules
from highbohn_sim.simulation.sums import Marks, Sample

MAX_ENTRANTS = 24
MAX_POOL = 96
SEATING = 3  # the label of the random stream that seats the players
ITEMS = MAX_CARDS + 1  # the cards and the third field


class Entrant(Record):
    hook_set: HookSet = link()
    salt: int  # if not 0, it gets other random numbers than the seat's own


class Setup(Record):
    """What all batches of a job share."""

    rules: Rules = link()
    signal: Signal = link()
    play: int  # the address of the engine's `play`
    seed: int
    first_deal: int
    stride: int
    players: int
    rotations: int
    members: int  # of entrant 0
    entrants: Row[Entrant] = row(MAX_ENTRANTS)
    # Each deal's players are drawn from a pool of entrants. The first `certain` always play.
    pool: Row[int] = row(MAX_POOL)
    pool_size: int
    certain: int
    in_order: bool
    options: Row[int] = row(ITEMS, dtype=int)  # each kind of batch reads its own meaning into them


class Work(Record):
    """One batch's own memory. After an error it shows what was being played."""

    start: int
    stop: int
    sample: Sample
    seating: Row[int] = row(MAX_PLAYERS)  # by seat: an entrant
    key: int
    member: int  # whose turn it is
    playing: Game = link()
    playouts: int
    recording: bool
    log: Log = link()
    game: Game
    copy: Game
    marks: Marks


@rarely
def seat_players(setup: Setup, work: Work, number: int) -> None:
    """Shuffle the seating once for each deal. The deal's games are the rotations of it."""
    players = setup.players
    deal = setup.first_deal + setup.stride * (number // setup.rotations)
    rotation = number % setup.rotations
    work.sample.deal, work.sample.game = deal + 1, deal * setup.rotations + rotation + 1
    work.member = deal % max(setup.members, 1)
    work.key = derive(derive(setup.seed, 0), deal)
    chosen, stream = scratch(_Pool), scratch(Stream)
    stream.state = derive(work.key, SEATING)
    for place in range(setup.pool_size):
        chosen.entrants[place] = setup.pool[place]
    if setup.pool_size > players:
        _shuffle(chosen, stream, setup.certain, players, setup.pool_size)
    if not setup.in_order:
        _shuffle(chosen, stream, 0, players, players)
    for seat in range(players):
        work.seating[seat] = chosen.entrants[(seat + rotation) % players]


class _Pool(Record):
    entrants: Row[int] = row(MAX_POOL)


def _shuffle(pool: _Pool, stream: Stream, start: int, stop: int, size: int) -> None:
    """Fill the places from `start` to `stop` at random from those up to `size`."""
    for place in range(start, stop):
        other = place + random_below(stream, size - place)
        pool.entrants[place], pool.entrants[other] = pool.entrants[other], pool.entrants[place]


@rarely
def deal(setup: Setup, work: Work) -> None:
    """Start `work.game` for the players who were seated last."""
    game = work.game
    set_table(game, setup.rules)
    seed_streams(game, work.key)
    for seat in range(setup.rules.players):
        entrant, player = setup.entrants[work.seating[seat]], game.players[seat]
        sit_down(game, seat, entrant.hook_set)
        player.signal, player.deal = setup.signal, work.sample.deal - 1
        if entrant.salt:
            player.chance.state = derive(player.chance.state, entrant.salt)
    if work.recording:
        game.recording, game.log = True, work.log
    deal_hands(game)


def play_on(setup: Setup, work: Work, game: Game) -> bool:
    """Play to the next pause or the end, and return whether that is at a decision."""
    work.playing = game
    is_at_decision = call(setup.play, game) != 0
    if game.recording and game.log.count == MAX_EVENTS:
        raise OverflowError("more happened in one turn than a replay can hold")
    return is_at_decision


def start_game(setup: Setup, work: Work) -> None:
    """Seat the players of game `work.start`, and deal."""
    seat_players(setup, work, work.start)
    deal(setup, work)
