"""Following one game, and putting its page's data together."""

import math
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from highbohn_sim.compiled import copy
from highbohn_sim.engine.game import WIN, Game
from highbohn_sim.engine.player import Signal
from highbohn_sim.errors import StrategyError
from highbohn_sim.positions.text import joined
from highbohn_sim.replay.moments import Moment, moments
from highbohn_sim.replay.narration import game_name, rules_name
from highbohn_sim.replay.page.chances import STAND_IN, Onlooker, is_too_slow
from highbohn_sim.replay.page.table import Changes, box_of
from highbohn_sim.replay.page.telling import StepTeller, score_rows
from highbohn_sim.replay.recorder import heading_of
from highbohn_sim.rules.build import Names
from highbohn_sim.runner.batch import seating_of
from highbohn_sim.runner.job import Job

FEWEST_POINTS, PLAYOUTS_A_POINT = 10, 150  # with fewer playouts, the graph skips turns


@dataclass(frozen=True, order=True)
class Mistake:
    step: int
    seat: int  # from 1. The text may tell of its hand, so other seats' views leave it out.
    text: str


class PageContent:
    """`data` starts with the steps. The chances and the mistakes take time, and can be added."""

    def __init__(self, job: Job, number: int, signal: Signal) -> None:
        """A game that a strategy breaks off is shown as far as it got."""
        self._job, self._number, self._signal = job, number, signal
        rule_set, players = job.table_rules.rule_set, job.table_rules.players
        heading, names = heading_of(job, number), Names.of(rule_set)
        self._teller = StepTeller(heading["seats"], rule_set.game.equal_turns)
        self._turns: list[tuple[int, Game]] = []  # each as it begins, with its step
        self._outcome: list[dict[str, Any]] = []
        self.data: dict[str, Any] = box_of(rule_set, names) | {
            "title": game_name(heading),
            "facts": f"{players} players, by the rules {rules_name(heading)}",
            "command": job.replay_command(number, seating_of(job, number)),
            "seats": heading["seats"],
            "passes": rule_set.game.exhaustions[players],
            "steps": [],
            "scores": [],
            "chances": [],
            "chances_note": "This page has none.",
            "mistakes": [],
            "is_judged": False,
            "mistakes_note": "None were looked for. To have the expert look:",
        }
        try:
            self._follow(moments(job, number, signal), names)
        except StrategyError:
            if not self.data["steps"]:
                raise
            self.data["steps"][-1]["told"].append({"text": "The game breaks off here."})

    def _follow(self, stops: Iterable[Moment], names: Names) -> None:
        told, teller, table = 0, self._teller, None
        for moment in stops:
            if not moment.is_new:
                continue
            game, events, told = moment.game, moment.events[told:], len(moment.events)
            sentences, table = teller.tell(events), table or Changes(game, names)
            changes = table.since_last(chapter=teller.chapter, active=teller.active)
            self.data["steps"].append({"told": sentences, "changes": changes})
            if changes.get("turn"):
                self._turns.append((moment.step, Game()))
                copy(self._turns[-1][1], game)
            if changes.get("winners"):
                self.data["scores"] = score_rows(events)
                shares = [game.results[seat].win / WIN for seat in range(game.table.players)]
                self._outcome = [{"step": moment.step, "shares": shares}]

    def add_chances(self, playouts: int) -> None:
        """With about so many playouts in all."""
        points = max(playouts // PLAYOUTS_A_POINT, FEWEST_POINTS)
        turns = self._turns[:: math.ceil(len(self._turns) / points) or 1]
        each = max(playouts // max(len(turns), FEWEST_POINTS), 1)
        try:
            onlooker = Onlooker(self._job, self._signal)
            chances = [(step, onlooker.chances(self._number, game, each)) for step, game in turns]
        except StrategyError:
            self.data["chances_note"] = "This page has none, since a strategy failed in a playout."
            return
        self.data["chances"] = [
            {"step": step, "shares": [round(share, 3) for share in shares]}
            for step, shares in chances
        ] + self._outcome
        where = "each turn" if len(turns) == len(self._turns) else f"{len(turns)} of the turns"
        slow = {each.name for each in self._job.entrants if is_too_slow(each)}
        slow &= set(self.data["seats"])
        self.data["chances_note"] = (
            f"From the start of {where}, the game was played out {each:,} times by these "
            "strategies, with all hands and the deck dealt afresh. So the chances hold no secret, "
            f"and each is good to about {math.ceil(100 / math.sqrt(each))} points in a hundred."
            + (f" For speed, {STAND_IN} stood in for {joined(sorted(slow))}." if slow else "")
        )

    def add_mistakes(self, mistakes: Iterable[Mistake], note: str) -> None:
        """The note says who found them, and how."""
        found = [asdict(mistake) for mistake in sorted(set(mistakes))]
        self.data |= {"mistakes": found, "is_judged": True, "mistakes_note": note}
