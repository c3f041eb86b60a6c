"""Finding mistakes: moves that a judge would not have made, and whose loss rollouts confirm."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from highbohn_sim.game.engine.game import Game
from highbohn_sim.game.engine.legal import usual_form
from highbohn_sim.game.engine.table import Decision, Ending
from highbohn_sim.game.events.questions import move_in_words
from highbohn_sim.game.positions.position import copy_of
from highbohn_sim.game.rules.build import Names
from highbohn_sim.simulation.job import fresh_seed
from highbohn_sim.simulation.outcomes import Outcomes
from highbohn_sim.simulation.rollouts import Rig, Rollouts, answering
from highbohn_sim.simulation.sequential import Heat, race
from highbohn_sim.stats.estimates import Estimate
from highbohn_sim.table.steps import OneGame, moments

# Each of two heats has a part of the rollouts, and an error rate at which a loss must show in it.
SCREENING, SIFTING = 20, 4
SCREENING_ALPHA, SIFTING_ALPHA = 0.8, 0.2
# The chance that a move which costs nothing is confirmed: any one such move, and any at all.
FALSE_ALARM, ANY_FALSE_ALARM = 0.01, 0.05
# After these shares of the rollouts a loss is tested, each time with a share of that chance.
LOOKS = {0.25: 0.1, 0.5: 0.2, 1.0: 0.7}


@dataclass(frozen=True)
class Choice:
    """One answer to a decision."""

    game: Game  # in which the seat is being asked
    answer: int
    words: str
    holds: bool = True  # as in `answering`

    @classmethod
    def of(cls, game: Game, answer: int, names: Names) -> "Choice":
        return cls(copy_of(game), int(answer), move_in_words(game, names, answer))


@dataclass(frozen=True)
class Suspect:
    """A moment at which the judge would have chosen otherwise."""

    number: int  # of the game, from 1
    step: int
    seat: int
    game: Game  # as it stood
    made: Choice
    better: Choice
    rig: Rig | None = None


@dataclass(frozen=True)
class Mistake:
    suspect: Suspect
    cost: Estimate  # in margin. A lucky figure is confirmed sooner, so it errs on the high side.
    rollouts: int  # of each of the two moves


def suspects_in(one: OneGame, judge: Rollouts) -> Iterator[Suspect]:
    """Those of every seat, apart from quotes. Agreeing counts only if the deal is then made.

    A pass counts only once, and only if the seat does not make up for it before its turn.
    """
    passes: dict[tuple[int, int], Suspect] = {}
    stage, agreed = (0, 0), list[tuple[Suspect, int]]()
    for moment in moments(one, judge.signal):
        game, table = moment.game, moment.game.table
        if moment.is_new:
            yield from (each for each, told in agreed if moment.events[told]["event"] == "trade")
            agreed = []
        before, stage = stage, (table.turn, max(table.ending, Ending.LAST_TURN))
        if stage != before:
            is_ending = table.ending >= Ending.LAST_CALL
            due = [key for key in passes if is_ending or key[0] == table.active]
            yield from map(passes.pop, due)
        if not moment.is_decision or table.decision == Decision.QUOTE:
            continue
        me, key = game.players[table.decider], (table.decider, table.decision)
        made, better = (usual_form(table, me, x) for x in (game.answer, judge.answer(game)))
        is_pass = made < 0 and table.decision in (Decision.HARVEST, Decision.BUY)
        if not is_pass:
            passes.pop(key, None)
        if made != better and max(made, better) >= 0:
            own, other = (Choice.of(game, x, moment.notation.names) for x in (made, better))
            suspect = Suspect(one.number, moment.step, me.seat, own.game, own, other)
            if is_pass:
                passes.setdefault(key, suspect)
            elif table.decision == Decision.ACCEPT and made:
                agreed.append((suspect, len(moment.events)))
            else:
                yield suspect


def find_mistakes(
    suspects: Iterable[Suspect],
    rollouts: Rollouts,
    seed: int,
    most_rollouts: int,
    places: int | None = None,
) -> Iterator[Mistake]:
    """The suspects that prove costly, the likeliest first. Only `places` get a closer look.

    Each stage has deals of its own, so the luck that brought a suspect there counts for nothing.
    """

    def gain(suspect: Suspect, stage: str, deals: range) -> Outcomes:
        key = fresh_seed(seed, stage, suspect.number, suspect.step)
        better, made = (
            rollouts.outcomes(
                each.game,
                suspect.seat,
                [answering(each.answer, each.holds)],
                key,
                deals,
                suspect.rig,
            )[0]
            for each in (suspect.better, suspect.made)
        )
        return better - made

    def play(field: list[Suspect], heat: Heat) -> list[Outcomes]:
        return [gain(suspect, heat.name, range(max(heat.games, 2))) for suspect in field]

    heats = [
        Heat("screening", most_rollouts // SCREENING),
        Heat("sifting", most_rollouts // SIFTING, places),
    ]
    *_, sifted = race(suspects, heats, play, partial(_costliest, alpha=SCREENING_ALPHA))
    finalists = _costliest(sifted, SIFTING_ALPHA)
    for suspect in finalists:
        alpha = min(FALSE_ALARM, ANY_FALSE_ALARM / len(finalists))
        gains = confirm_gain(partial(gain, suspect, "confirming"), most_rollouts, alpha)
        if gains and not rollouts.signal.stop:
            yield Mistake(suspect, gains.margin(), len(gains))


def usual_rollouts(suspects: int, most_rollouts: int) -> int:
    """About how many `find_mistakes` plays: a third pass the first heat, and a tenth the second."""
    return round(2 * suspects * most_rollouts * (1 / SCREENING + 1 / SIFTING / 3 + 1 / 10))


def _costliest(results: list[tuple[Suspect, Outcomes]], alpha: float) -> list[Suspect]:
    ranked = sorted(results, key=lambda result: -result[1].margin().value)
    return [suspect for suspect, gains in ranked if gains.margin(alpha=alpha).low > 0]


def confirm_gain(play: Callable[[range], Outcomes], most: int, alpha: float) -> Outcomes | None:
    """What a move gains on so many deals as show that it does, if at most `most` show it."""
    gains = play(range(0))
    for part, error_share in LOOKS.items():
        gains += play(range(len(gains), max(round(part * most), 2)))
        margin = gains.margin(alpha=2 * alpha * error_share)  # only its lower end can err
        if margin.value <= 0 or gains.win_change().high < 0:  # thalers may be given for a win
            break
        if margin.low > 0:
            return gains
    return None
