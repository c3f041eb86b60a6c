"""`--html`: the game as a page, with its chances and its mistakes."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from highbohn_sim.commands.replay.options import Options
from highbohn_sim.commands.shared.answer import Answer, Say, warn
from highbohn_sim.commands.shared.strategy_warnings import strategy_warnings
from highbohn_sim.engine.player import Signal
from highbohn_sim.errors import InputError
from highbohn_sim.files.atomic import write_atomically
from highbohn_sim.loading.loader import load_built_in, load_strategy
from highbohn_sim.loading.recipe import Recipe
from highbohn_sim.positions.playouts import Judge
from highbohn_sim.positions.text import plural, wrap
from highbohn_sim.replay.page import PageContent
from highbohn_sim.replay.page.judging import find_mistakes
from highbohn_sim.replay.recorder import Replay
from highbohn_sim.report.replay_page import is_replay_page, render_replay
from highbohn_sim.rules.build import build_tables
from highbohn_sim.runner.executors import all_cores
from highbohn_sim.runner.job import Job

PLAYOUTS, SLOW_PLAYOUTS = 20_000, 8_000  # for the graph, without and with a learned player
JUDGE, RIVALS = "expert", "balanced"


class PageOrder:
    """Making one checks the options, before any time is spent."""

    def __init__(self, name: str, options: Options) -> None:
        self.path, self._name = Path(os.path.expanduser(name)), name  # noqa: PTH111
        if self.path.suffix.lower() not in (".html", ".htm"):
            raise InputError(f"--html {self._name}: the file's name must end in .html.")
        if os.path.lexists(self.path) and not is_replay_page(self.path):
            raise InputError(
                f"--html {self._name}: that file exists, and is not a game's page. "
                "Choose another name, or delete it."
            )
        if options.judge and options.no_mistakes:
            raise InputError("--judge looks for mistakes, so it cannot go with --no-mistakes.")
        self._judge: Recipe | None = None
        if not (options.no_mistakes or options.debug):
            self._judge = load_strategy(options.judge) if options.judge else load_built_in(JUDGE)
        if self._judge and self._judge.kind == "lookahead":
            raise InputError(f"--judge: {self._judge.name} is too slow. Leave it to {JUDGE}.")

    def make(self, job: Job, number: int, signal: Signal, say: Say) -> dict[str, Any]:
        """The page's data. Uncompiled playouts would take hours, so `--debug` has none."""
        page = PageContent(job, number, signal)
        if job.plain or not page.data["scores"]:
            return page.data
        say("Playing the game out from each turn, for the chances of winning.")
        is_slow = any(each.kind == "learned" for each in job.entrants)
        page.add_chances(SLOW_PLAYOUTS if is_slow else PLAYOUTS)
        if self._judge:
            say(f"{self._judge.name} is looking for mistakes. --no-mistakes skips that.")
            warn(say, strategy_warnings([(job.table_rules, [self._judge])]))
            page.add_mistakes(
                find_mistakes(job, number, _judge_of(self._judge, job), signal),
                f"A move is marked where {self._judge.name} would have chosen otherwise, and "
                "playouts from what the seat knew confirm the loss. Small losses escape that.",
            )
        return page.data

    def deliver(self, data: dict[str, Any], played: Replay) -> Answer:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self.path, render_replay(data))
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"--html {self._name}: cannot write that file: {cause}.") from error
        found = {"html": str(self.path), "chances": data["chances"], "mistakes": data["mistakes"]}
        return Answer(played.data | found, self._summary(data), played.error)

    def _summary(self, data: dict[str, Any]) -> Iterator[str]:
        yield from wrap(f"{data['title']}. {data['steps'][-1]['told'][-1]['text']}")
        if data["is_judged"]:
            yield f"{plural(len(data['mistakes']), 'mistake')} confirmed."
        for mistake in data["mistakes"]:
            yield from wrap(f"Step {mistake['step']}: {mistake['text']}", "  ", "    ")
        yield f"Page: {self.path}"


def page_order(options: Options) -> PageOrder | None:
    if options.html is not None:
        return PageOrder(options.html, options)
    if options.judge or options.no_mistakes:
        raise InputError("--judge and --no-mistakes are for a page, so add --html FILE.")
    return None


def _judge_of(recipe: Recipe, job: Job) -> Judge:
    rule_set = job.table_rules.rule_set
    rules = build_tables(rule_set, job.table_rules.players)
    return Judge(recipe, rule_set, rules, load_built_in(RIVALS), all_cores())
