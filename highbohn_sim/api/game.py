"""`highbohn_sim.Game`: one game in which some seats are played from Python. See docs/python.md."""

import contextlib
import copy as copying
import math
import numbers
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from highbohn_sim.adapt.adapting import with_adapted_players
from highbohn_sim.api.functions import Settings, plain, whole
from highbohn_sim.command.options import MAX_SEED, new_seed
from highbohn_sim.compiled import bit, bits
from highbohn_sim.errors import InputError
from highbohn_sim.files import find_name, match_name, quoted, validate
from highbohn_sim.files.counts import MAX_COUNT
from highbohn_sim.files.names import printable, suggest
from highbohn_sim.files.paths import expand
from highbohn_sim.game.engine.legal import legal_answers, usual_form
from highbohn_sim.game.engine.player import Player, Rewards
from highbohn_sim.game.engine.setup import ask_everything
from highbohn_sim.game.engine.table import YES_OR_NO, Decision, Ending, Table, partners_of
from highbohn_sim.game.engine.trading import deals_are_heard
from highbohn_sim.game.events.questions import answer_in_words, question_in_words
from highbohn_sim.game.events.transcript import Event
from highbohn_sim.game.positions.files import load_position, play_through
from highbohn_sim.game.positions.notation import Notation, PositionFile
from highbohn_sim.game.positions.view import View, position_lines, seat_view, view_of, wrap
from highbohn_sim.simulation.job import Job
from highbohn_sim.table.replay.series import SeriesOptions, as_replayed, series_of_options
from highbohn_sim.table.steps import Stepper
from highbohn_sim.words import with_names

Figures = dict[str, Any]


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


class _Start(NamedTuple):
    job: Job
    deal: int
    position: PositionFile | None
    manual: list[int]


class Game:
    """One game, in which you answer for the `manual` seats and the strategies play the others.

    The strategies sit in the order given, and the last fills the remaining seats. The game starts
    from a fresh deal, or from the `position` file, whose players and rules are then the defaults.
    """

    def __init__(
        self,
        *strategies: str | Path,
        players: int | None = None,
        rules: str | Path | None = None,
        set: Settings = (),
        seed: int | None = None,
        deal: int = 1,
        manual: int | Iterable[int] = (),
        position: str | Path | None = None,
    ) -> None:
        deal = _whole_in("deal", whole(deal), 1, MAX_COUNT)
        self.seed = new_seed() if seed is None else whole(seed)
        given = {"strategies": plain(strategies), "players": whole(players), "rules": plain(rules)}
        given = {name: value for name, value in given.items() if value is not None}
        given |= {"set": plain(set), "seed": self.seed}
        written = None
        if position is not None:
            if deal != 1:
                raise InputError("deal: a position holds its own cards. To vary them, give a seed.")
            options = validate(SeriesOptions, given, "")
            size = None if players is None else options.players
            start = load_position(
                expand(position), self.seed, given.get("rules"), options.set, size
            )
            if start.table.ending == Ending.OVER:
                raise InputError(f"{position}: this game is over, so it cannot be played on.")
            settings, written = list(start.settings), start.written
            given |= {"rules": start.source, "players": start.table.players, "set": settings}
        job = as_replayed(series_of_options(given).job, in_order=True, plain=False)
        job = with_adapted_players(job)
        seats = list(manual) if isinstance(manual, Iterable) else [manual]
        self._begin(_Start(job, deal, written, seats))

    def _begin(self, start: _Start) -> None:
        self._start, self._stepper = start, Stepper(start.job)
        self._history: tuple[tuple[str, tuple[Any, ...]], ...] = ()  # the calls that led here
        self._failure: InputError | None = None
        rule_set, written = start.job.table_rules.rule_set, start.position
        position = play_through(written, rule_set, start.job.seed) if written else None
        self._stepper.start(start.deal, position)
        self._manual = {self._index(seat, "manual") for seat in start.manual}
        if self._manual:  # a person may want to do what the seat's strategy never would
            ask_everything(self._stepper.game, sum(map(bit, self._manual)))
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
            default = _figures_of(table, me, self._stepper.notation)
        else:
            wanted = usual_form(table, me, self._stepper.game.answer)
            default = next((words for words, code in answers.items() if code == wanted), "")
        text = question_in_words(self._stepper.game, self._stepper.notation.names)
        kind = Decision(table.decision).name.lower()
        return Question(me.seat + 1, kind, text, list(answers), default)

    @property
    def scores(self) -> list[float]:
        """By seat. Before the end, each is what the seat has without its fields."""
        return [seat["score"] for seat in self.view(1)["seats"]]

    @property
    def winners(self) -> list[int]:
        """The seats that win, which are several if they share the win. Empty until the end."""
        return list(view_of(self._stepper.game, self._stepper.notation)["winners"])

    @property
    def events(self) -> list[Event]:
        """All that has happened so far, with the secrets that `copy(seen_by=…)` has not hidden."""
        return copying.deepcopy(self._stepper.transcript.events)

    def view(self, seat: int) -> View:
        """What this seat knows."""
        game = self._stepper.game
        return seat_view(
            game.table, game.players[self._index(seat, "seat")], self._stepper.notation
        )

    def answer(self, answer: object) -> None:
        """Play on to the next question. An illegal answer raises InputError and changes nothing."""
        game, answer = self._stepper.game, plain(answer)
        if self._failure:
            raise self._failure
        if self.over:
            raise InputError("The game is over, so there is no question to answer.")
        if game.table.decision == Decision.QUOTE:
            me = game.players[game.table.decider]
            _write_figures(game.table, me, self._stepper.notation, answer)
        else:
            game.answer = self._code_of(answer)
        self._history += (("answer", (answer,)),)
        self._play_to_question()

    def copy(self, seen_by: int | None = None, seed: int = 0) -> Self:
        """An independent copy. With `seen_by`, what that seat cannot see is dealt by the `seed`."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        other._stepper = self._stepper.copy()
        if seen_by is not None:
            other._deal_afresh(seen_by, seed)
        return other

    def _deal_afresh(self, seen_by: int, seed: int) -> None:
        viewer, seed = self._index(seen_by, "seen_by"), _whole_in("seed", seed, 0, MAX_SEED)
        self._history += (("_deal_afresh", (seen_by, seed)),)
        self._stepper.transcript.hide_from(viewer + 1)
        if not self.over:
            self._stepper.deal_afresh(viewer, seed)

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __getstate__(self) -> tuple[Any, ...]:
        """The engine's game holds addresses, so a pickle keeps what it takes to play it again."""
        return self._start, self._history, self._stepper.transcript.events

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        start, history, events = state
        self.seed = start.job.seed
        self._begin(start)
        with contextlib.suppress(InputError):  # a strategy that broke down does so again
            for method, arguments in history:
                getattr(self, method)(*arguments)
        if self._stepper.transcript.events != events:
            raise InputError(
                "The engine or a strategy changed after this game was saved, so it would not be "
                "the same game. Load it with the version that saved it."
            )

    def __str__(self) -> str:
        """The table as the seat that is asked sees it, with its question. At the end, all of it."""
        question, game, notation = self.question, self._stepper.game, self._stepper.notation
        view = view_of(game, notation)
        for number, seat in enumerate(view["seats"], 1):
            if question and number != question.seat and seat["hand"]:
                seat["hand"] = [f"{len(seat['hand'])} unknown"]
        asked = ["", *wrap(str(question))] if question else []
        lines = with_names([*position_lines(view), *asked], notation.rule_set.own_names)
        return "\n".join(map(printable, lines))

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

    def _index(self, seat: object, name: str) -> int:
        return _whole_in(name, seat, 1, self._stepper.game.table.players, "a seat") - 1


def _whole_in(name: str, number: Any, least: int, most: int, what: str = "a whole number") -> int:
    if isinstance(number, bool) or not hasattr(number, "__index__") or not least <= number <= most:
        raise InputError(f"{name}: must be {what} from {least} to {most:,}, not {number!r}.")
    return int(number)


def _figures_of(table: Table, me: Player, notation: Notation) -> Figures:
    quote, turned_up = me.quote, table.turned_up_count if me.seat == table.active else 0
    figures: dict[str, Any] = {
        "worth": dict(zip(notation.names.beans, quote.worth, strict=False)),
        "hand": list(quote.hand.array[: me.hand.size].tolist()),
        "store": list(quote.store)[: table.seats[me.seat].stored],
        "turned_up": list(quote.turned_up)[:turned_up],
        "margin": {n + 1: quote.margin[n] for n in range(table.players) if n != me.seat},
    }
    for deal in Rewards.layouts if deals_are_heard(table) else ():
        figures[deal] = {
            n + 1: dict(zip(notation.names.beans, getattr(quote.rewards[n], deal), strict=False))
            for n in bits(partners_of(table, me.seat))
        }
    return figures


def _write_figures(table: Table, me: Player, notation: Notation, given: object) -> None:
    """Figures that are left out stay. All are checked before any is written."""
    if not isinstance(given, Mapping):
        raise InputError("A quote is a dict of figures, like question.default.")
    before, changes = _figures_of(table, me, notation), []
    for name, figures in given.items():
        key = match_name(str(name), before, "part of a quote")
        for place, figure in _by_place(key, figures, before[key], notation).items():
            if key not in Rewards.layouts:
                changes.append((key, getattr(me.quote, key), place, figure))
                continue
            by_bean = _by_place(key, figure, before[key][place + 1], notation)
            row = getattr(me.quote.rewards[place], key)
            changes += [(key, row, bean, each) for bean, each in by_bean.items()]
    for key, _, _, figure in changes:
        if not isinstance(figure, numbers.Real) or math.isnan(figure):
            raise InputError(f"{key}: a quote holds numbers, not {figure!r}.")
    for _, row, place, figure in changes:
        row[place] = float(figure)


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
    if list(before) == notation.names.beans:
        return {notation.bean(str(bean)): figure for bean, figure in figures.items()}
    seats = [str(seat) for seat in before]
    return {int(match_name(str(seat), seats, "partner")) - 1: x for seat, x in figures.items()}
