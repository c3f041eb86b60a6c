"""One game in play: its moves, hints and undoing, and what the person's browser may be told."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from highbohn_sim.adapt.adapting import adapted_apart
from highbohn_sim.errors import InputError
from highbohn_sim.files.text import write_atomically
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.events.questions import to_you
from highbohn_sim.players.loading.loader import load_built_in
from highbohn_sim.report.page import render_replay
from highbohn_sim.simulation.executors import all_cores
from highbohn_sim.simulation.job import digest
from highbohn_sim.table.advice import hint_of
from highbohn_sim.table.judge import USUAL_JUDGE, Judge, page_of
from highbohn_sim.table.options import pending
from highbohn_sim.table.page import PageContent
from highbohn_sim.table.person import Move
from highbohn_sim.table.saved import SavedGame
from highbohn_sim.words import with_names

PAGE_FILE = "game.html"
HINT_EFFORT = 0.4  # of that of advice, since someone is waiting
# Of a page's data. The rest, such as its title, gives the seed and so the cards away.
_PUBLIC = "beans", "types", "cards", "facts", "seats", "passes", "steps", "scores"


class Session:
    def __init__(self, kept: SavedGame) -> None:
        self.kept, self._own_names = kept, kept.job.table_rules.rule_set.own_names
        self._begin()

    def _begin(self) -> None:
        game = self.kept.game()
        assert game.person
        self._page, self._person = PageContent(game, Signal(), is_live=True), game.person

    @property
    def version(self) -> str:
        """Changes with each move, so that one made on a stale page can be told."""
        return f"{self.kept.saved.undos}.{len(self.kept.saved.moves)}"

    @property
    def is_over(self) -> bool:
        return bool(self._page.data["scores"])

    def state(self) -> dict[str, Any]:
        waiting = self._page.waiting
        question = waiting and self._person.question(waiting.game)
        return {key: self._page.data[key] for key in _PUBLIC} | {
            "title": "High Bohn",
            "you": self._person.seat + 1,
            "version": self.version,
            "question": with_names(question, self._own_names, but=("answer",)),
            "is_over": self.is_over,
            "is_practice": self.kept.saved.undos > 0,
            "can_undo": bool(self.kept.saved.moves),
        }

    def move(self, move: Move) -> None:
        """A move that cannot be saved is not made."""
        if not (waiting := self._page.waiting):
            raise InputError("The game is over.")
        self._person.check(waiting.game, move)
        self._person.moves.append(move)
        try:
            self._page.follow()
            self.save()
        except BaseException:
            self._begin()
            raise

    def undo(self) -> None:
        if not (saved := self.kept.saved).moves:
            raise InputError("There is no move to take back.")
        kept, fewer = self.kept, {"moves": saved.moves[:-1], "undos": saved.undos + 1}
        self.kept = replace(kept, saved=saved.model_copy(update=fewer))
        try:
            self._begin()
            self.save()
        except BaseException:
            self.kept = kept
            self._begin()
            raise

    def save(self) -> None:
        moves, events = list(self._person.moves), digest(self._page.events)
        self.kept = self.kept.written(moves=moves, events=events)

    def hint(self) -> list[str]:
        if not (waiting := self._page.waiting):
            raise InputError("The game is over.")
        due = [pending(waiting.game, waiting.notation, self._judge.rollouts)]
        advice = self._judge.advise(due, effort=HINT_EFFORT)
        return with_names(list(map(to_you, hint_of(advice))), self._own_names)

    def replay(self) -> bytes:
        """The finished game's page, with the person's mistakes. The folder keeps it too."""
        if not self.is_over:
            raise InputError("The replay shows every hand, so it waits until the game is over.")
        data = page_of(self.kept.game(), self._judge, all_cores(), Signal(), lambda *_: None)
        data["facts"] += ". A practice game, since a move was taken back" * bool(
            self.kept.saved.undos
        )
        write_atomically(self.kept.folder / PAGE_FILE, page := render_replay(data))
        return page

    @cached_property
    def _judge(self) -> Judge:
        table_rules = self.kept.job.table_rules
        (recipe,) = adapted_apart([load_built_in(USUAL_JUDGE)], table_rules)
        return Judge(table_rules, recipe, all_cores())
