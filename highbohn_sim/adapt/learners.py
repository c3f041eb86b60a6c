"""The seats that learn in one game, and the lessons that they write on its positions.

A position's lesson is what its later positions were worth, by TD(λ).
"""

from highbohn_sim.compiled import (
    Record,
    Row,
    bits,
    link,
    rarely,
    row,
    scratch,
)
from highbohn_sim.compiled.calls import viewed_as
from highbohn_sim.game.engine.chance import Stream
from highbohn_sim.game.engine.game import WIN, Game
from highbohn_sim.game.engine.player import MAX_ANCESTORS, Hook, HookSet, Player
from highbohn_sim.game.engine.table import Decision
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.players.expert import evaluator as evaluators
from highbohn_sim.players.expert.evaluator import (
    OWN,
    RIVALS,
    Evaluator,
    list_features,
    start,
    survey,
)
from highbohn_sim.players.expert.features import Moment
from highbohn_sim.players.expert.fitting import (
    CONTEXT,
    COUNT,
    HEADING,
    NO_TARGET,
    TARGETS,
    Lessons,
    as_word,
)
from highbohn_sim.players.expert.network import OUTPUTS, Features, as_chance
from highbohn_sim.players.expert.params import (
    Memory,
    Params,
)
from highbohn_sim.players.expert.planting import finish
from highbohn_sim.simulation.deals import Setup, Work, play_on

MAX_POSITIONS, MAX_FORKS = 2048, 1024


class _Position(Record):
    seat: int
    start: int  # of its lesson
    standing: Row[float] = row(OUTPUTS)  # what the outputs add to
    forecast: Row[float] = row(OUTPUTS)


class _Fork(Record):
    """A lesson whose target is `base`, plus `weight` times what the real game gains on a copy."""

    seat: int
    start: int
    base: float
    weight: float
    other: float  # what the copy came to


class Learners(Record):
    """The seats that learn in one game, and the positions that they have noted."""

    lessons: Lessons = link()
    params: Params = link()
    forking: float  # chances, as in `Exploring`
    epsilon: float
    room: int  # where this game's lessons must end
    chance: Stream
    learners: int
    count: int
    positions: Row[_Position] = row(MAX_POSITIONS)
    fork_count: int
    forks: Row[_Fork] = row(MAX_FORKS)


def play_to(setup: Setup, work: Work, game: Game, steps: int) -> int:
    game.stop_at = steps
    play_on(setup, work, game)
    return game.step


@rarely
def experts_hook(hook_set: HookSet) -> Hook:
    """The expert quotes without its parent, so its hook is the last, behind any of the user's."""
    depth = 0
    while depth + 1 < MAX_ANCESTORS and hook_set.hooks[depth + 1][Decision.QUOTE].code:
        depth += 1
    return hook_set.hooks[depth][Decision.QUOTE]


def memory_of(player: Player) -> Memory:
    return viewed_as(Memory, player.pages[experts_hook(player.hook_set).page])


def write_lesson(group: Learners, context: int, active: Row[int], count: int) -> int:
    """Return where the lesson starts, or NONE if there is no room for it."""
    words, start = group.lessons.words, group.lessons.size
    networks = group.params.members[0].networks
    if start + HEADING + count > group.room:
        return NONE
    sources, end = (networks.markup if context < 0 else networks.value).sources, start + HEADING
    for place in range(count):
        words[end] = sources[active[place]]
        end += words[end] != NONE
    for output in range(OUTPUTS):
        words[start + TARGETS + output] = NO_TARGET
    words[start + CONTEXT], words[start + COUNT] = context, end - start - HEADING
    group.lessons.size = end
    return start


def aim(group: Learners, start: int, output: int, target: float) -> None:
    if start != NONE:
        group.lessons.words[start + TARGETS + output] = as_word(target)


@rarely
def value_for(group: Learners, evaluator: Evaluator, game: Game, seat: int, moment: int) -> float:
    start(evaluator, game.table, game.players[seat], group.params, moment)
    survey(evaluator)
    return finish(evaluator) if moment == Moment.BEFORE_DRAWING else evaluators.worth(evaluator)


@rarely
def note_positions(group: Learners, game: Game, seats: int, moment: int) -> None:
    evaluator = scratch(Evaluator)
    for seat in bits(seats & group.learners):
        value_for(group, evaluator, game, seat, moment)
        note_position(group, game, evaluator)


@rarely
def note_position(group: Learners, game: Game, evaluator: Evaluator) -> None:
    """The evaluator's position, which has just been valued."""
    features = scratch(Features)
    list_features(evaluator, game.table, features)
    if group.count < MAX_POSITIONS:
        position, outputs = group.positions[group.count], evaluator.outputs.values
        position.seat = evaluator.observation.seat
        position.standing[OWN], position.standing[RIVALS] = evaluator.own, evaluator.rivals
        position.forecast[OWN] = evaluator.own + outputs[OWN]
        position.forecast[RIVALS] = evaluator.rivals + outputs[RIVALS]
        position.standing[evaluators.WIN] = 0.0
        position.forecast[evaluators.WIN] = as_chance(outputs[evaluators.WIN])
        group.count += 1
        position.start = write_lesson(
            group, evaluator.observation.context, features.active, features.count
        )


@rarely
def set_targets(group: Learners, game: Game, seat: int, trace: float) -> None:
    """From the end backwards, each position aims at a mix of the next one's forecast and aim."""
    aims, players, total = scratch(_Position).forecast, game.table.players, 0
    for other in range(players):
        total += game.results[other].halves
    own = game.results[seat].halves
    aims[OWN], aims[RIVALS] = own / 2, (total - own) / 2 / (players - 1)
    aims[evaluators.WIN] = game.results[seat].win / WIN
    for number in range(group.count - 1, -1, -1):
        position = group.positions[number]
        for output in range(OUTPUTS if position.seat == seat else 0):
            aim(group, position.start, output, aims[output] - position.standing[output])
            aims[output] = trace * aims[output] + (1 - trace) * position.forecast[output]
