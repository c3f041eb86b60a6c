"""`highbohn_sim.Game`: one game in which some seats are played from Python. See docs/python.md."""

import copy as copying
import math
import numbers
import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from highbohn_sim.api.functions import Settings, plain, whole
from highbohn_sim.command.options import new_seed
from highbohn_sim.errors import InputError
from highbohn_sim.files import find_name, match_name, quoted
from highbohn_sim.files.counts import MAX_COUNT
from highbohn_sim.files.names import suggest
from highbohn_sim.game.engine.game import Pause
from highbohn_sim.game.engine.legal import legal_answers, usual_form
from highbohn_sim.game.engine.player import Player
from highbohn_sim.game.engine.table import YES_OR_NO, Decision, Table
from highbohn_sim.game.events.questions import answer_in_words, question_in_words
from highbohn_sim.game.events.transcript import Event
from highbohn_sim.game.positions.notation import Notation
from highbohn_sim.game.positions.view import View, seat_view
from highbohn_sim.simulation.job import Job
from highbohn_sim.table.replay.series import as_replayed, series_of_options
from highbohn_sim.table.steps import Stepper

Figures = dict[str, Any]


def figures_of(table: Table, me: Player, notation: Notation) -> Figures:
    quote, turned_up = me.quote, table.turned_up_count if me.seat == table.active else 0
    return {
        "worth": dict(zip(notation.names.beans, quote.worth, strict=False)),
        "hand": list(quote.hand.array[: me.hand.size].tolist()),
        "store": list(quote.store)[: table.seats[me.seat].stored],
        "turned_up": list(quote.turned_up)[:turned_up],
        "margin": {n + 1: quote.margin[n] for n in range(table.players) if n != me.seat},
    }


def write_figures(table: Table, me: Player, notation: Notation, given: object) -> None:
    """Figures that are left out stay. All are checked before any is written."""
    if not isinstance(given, Mapping):
        raise InputError("A quote is a dict of figures, like question.default.")
    before, changes = figures_of(table, me, notation), []
    for name, figures in given.items():
        key = match_name(str(name), before, "part of a quote")
        for place, figure in _by_place(key, figures, before[key], notation).items():
            if not isinstance(figure, numbers.Real) or math.isnan(figure):
                raise InputError(f"{key}: a quote holds numbers, not {figure!r}.")
            changes.append((getattr(me.quote, key), place, float(figure)))
    for row, place, figure in changes:
        row[place] = figure


def _by_place(key: str, figures: Any, before: Any, notation: Notation) -> dict[int, Any]:
    if isinstance(before, list):
        if (
            not hasattr(figures, "__len__")
            or isinstance(figures, Mapping)
            or len(figures) != len(before)
        ):
            raise InputError(f"{key}: give a list with a cost for each of its {len(before)} cards.")
        return dict(enumerate(figures))
    if not isinstance(figures, Mapping):
        raise InputError(f"{key}: give a dict, as in {before}.")
    if key == "worth":
        return {notation.bean(str(bean)): figure for bean, figure in figures.items()}
    seats = [str(seat) for seat in before]
    return {int(match_name(str(seat), seats, "partner")) - 1: x for seat, x in figures.items()}


MAX_SEED = 2**63 - 1


@dataclass(frozen=True)
class Question:
    """What a seat is being asked. `kind` names the hook with which a strategy answers it."""

    seat: int
    kind: str
    text: str
    answers: list[str]  # empty for a quote, which takes figures
    default: str | Figures  # what the seat's strategy would answer

    def __str__(self) -> str:
        return f"Seat {self.seat}: {self.text}"


class LiveGame:
    def __init__(self, job: Job, deal: int, manual: Collection[object]) -> None:
        self._stepper = Stepper(job)
        self._stepper.start(deal)
        self._manual = {self._index(seat, "manual") for seat in manual}
        game, seats = self._stepper.game, sum(1 << seat for seat in self._manual)
        game.pause = Pause.EACH_DECISION if seats else Pause.NEVER
        # A person may want to do what the seat's strategy never would.
        game.never_harvest &= ~seats
        game.never_veto &= ~seats
        game.takes_obvious &= ~seats
        self._failure: InputError | None = None
        self._play_to_question()

    @property
    def over(self) -> bool:
        return self._stepper.is_over

    @property
    def question(self) -> Question | None:
        """What a manual seat must answer for the game to go on, or None once it is over."""
        if self.over:
            return None
        table, answers = self._stepper.game.table, self._answers()
        me = self._stepper.game.players[table.decider]
        default: str | Figures
        if table.decision == Decision.QUOTE:
            default = figures_of(table, me, self._stepper.notation)
        else:
            wanted = usual_form(table, me, self._stepper.game.answer)
            default = next((words for words, code in answers.items() if code == wanted), "")
        text = question_in_words(table.decision, self.view(me.seat + 1))
        kind = Decision(table.decision).name.lower()
        return Question(me.seat + 1, kind, text, list(answers), default)

    @property
    def scores(self) -> list[float]:
        """By seat. Before the end, each is what the seat has without its fields."""
        return [seat["score"] for seat in self.view(1)["seats"]]

    @property
    def events(self) -> list[Event]:
        """All that has happened so far, secrets included."""
        return copying.deepcopy(self._stepper.transcript.events)

    def view(self, seat: int) -> View:
        """What this seat knows."""
        game = self._stepper.game
        return seat_view(
            game.table, game.players[self._index(seat, "seat")], self._stepper.notation
        )

    def answer(self, answer: object) -> None:
        """Play on to the next question. An illegal answer raises InputError and changes nothing."""
        game = self._stepper.game
        if self._failure:
            raise self._failure
        if self.over:
            raise InputError("The game is over, so there is no question to answer.")
        if game.table.decision == Decision.QUOTE:
            me = game.players[game.table.decider]
            write_figures(game.table, me, self._stepper.notation, answer)
        else:
            game.answer = self._code_of(answer)
        self._play_to_question()

    def copy(self, seen_by: int | None = None, seed: int = 0) -> Self:
        """An independent copy. With `seen_by`, what that seat cannot see is dealt by the `seed`."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        other._stepper = self._stepper.copy()
        if seen_by is not None:
            viewer = self._index(seen_by, "seen_by")
            if not is_whole(seed, 0, MAX_SEED):
                raise InputError(
                    f"seed: must be a whole number from 0 to {MAX_SEED}, not {seed!r}."
                )
            if not self.over:
                other._stepper.deal_afresh(viewer, int(seed))
        return other

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        turn = self._stepper.game.table.turn
        return f"<game over: {self.scores}>" if self.over else f"<turn {turn}. {self.question}>"

    def _play_to_question(self) -> None:
        stepper = self._stepper
        try:
            while not stepper.is_over:
                if stepper.play_on() and stepper.game.table.decider in self._manual:
                    return
        except InputError as error:  # a strategy broke down in mid-move
            self._failure = error
            raise

    def _answers(self) -> dict[str, int]:
        table, names = self._stepper.game.table, self._stepper.notation.names
        me = self._stepper.game.players[table.decider]
        codes = legal_answers(table, me)
        return {answer_in_words(self._stepper.game, names, code): int(code) for code in codes}

    def _code_of(self, answer: object) -> int:
        if isinstance(answer, bool) and self._stepper.game.table.decision in YES_OR_NO:
            return int(answer)
        answers = self._answers()
        found = find_name(answer, answers) if isinstance(answer, str) else None
        if found is None:
            advice = suggest(str(answer), answers)
            raise InputError(f"{self.question} {quoted(str(answer))} is no legal answer. {advice}")
        return answers[found]

    def _index(self, seat: Any, name: str) -> int:
        players = self._stepper.game.table.players
        if not is_whole(seat, 1, players):
            raise InputError(f"{name}: seats are numbered from 1 to {players}, not {seat!r}.")
        return int(seat) - 1


def is_whole(number: Any, least: int, most: int) -> bool:
    return hasattr(number, "__index__") and not isinstance(number, bool) and least <= number <= most


class Game(LiveGame):
    """One game, in which you answer for the `manual` seats and the strategies play the others.

    The strategies sit in the order given, and the last fills the remaining seats.
    """

    def __init__(
        self,
        *strategies: str | Path,
        players: int = 4,
        rules: str | Path = "highbohn",
        set: Settings = (),
        seed: int | None = None,
        deal: int = 1,
        manual: int | Iterable[int] = (),
    ) -> None:
        deal = whole(deal)
        if not is_whole(deal, 1, MAX_COUNT):
            raise InputError(f"deal: must be a whole number from 1 up, not {deal!r}.")
        self.seed = new_seed() if seed is None else whole(seed)
        given = {"strategies": [os.fspath(each) for each in strategies], "rules": os.fspath(rules)}
        series = series_of_options(
            given | {"players": whole(players), "set": plain(set), "seed": self.seed}
        )
        seats = list(manual) if isinstance(manual, Iterable) else [manual]
        super().__init__(as_replayed(series.job, in_order=True, plain=False), int(deal), seats)
