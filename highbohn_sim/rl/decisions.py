"""Strategies' decisions as an agent would see them, kept as Parquet for learning from examples."""

from pathlib import Path
from typing import Any

import numpy as np

from highbohn_sim.compiled import Record, Row, link, row, scratch, wipe
from highbohn_sim.compiled.cache import native
from highbohn_sim.files.text import write_atomically
from highbohn_sim.game.engine.player import Signal
from highbohn_sim.game.engine.setup import ask_everything
from highbohn_sim.game.engine.table import Decision, all_seats
from highbohn_sim.game.rules.build import Names
from highbohn_sim.game.rules.tables import NONE
from highbohn_sim.rl.actions import ILLEGAL, MAX_PLAIN, Actions, action_of, actions_for, answer_of
from highbohn_sim.rl.observations import Observation, layout_of, observe
from highbohn_sim.simulation.batch import set_up
from highbohn_sim.simulation.deals import Setup, Work, play_on, start_game
from highbohn_sim.simulation.job import Job
from highbohn_sim.simulation.offers import Talk
from highbohn_sim.simulation.runner import Runner

GAMES_A_FILE, ROOM = 50, 512  # the rows that one call may fill


class DecisionRow(Record):
    game: int
    seat: int
    strategy: int
    action: int
    mask: Row[int] = row(MAX_PLAIN, dtype=np.int8)
    observation: Observation


class DecisionRows(Record):
    actions: Actions = link()
    is_under_way: bool
    count: int
    rows: Row[DecisionRow] = row(ROOM)


def note_decisions(setup: Setup, work: Work, choices: DecisionRows) -> None:
    """Play games from `work.start` on until the rows are full. Quotes are no actions."""
    game, table, actions, silence = work.game, work.game.table, choices.actions, scratch(Talk)
    wipe(silence)
    choices.count = 0
    while work.start < work.stop and choices.count < ROOM:
        if not choices.is_under_way:
            start_game(setup, work)
            ask_everything(game, all_seats(table))
        choices.is_under_way = play_on(setup, work, game)
        work.start += not choices.is_under_way
        if choices.is_under_way and table.decision != Decision.QUOTE:
            me, choice, legal = game.players[table.decider], choices.rows[choices.count], 0
            for action in range(actions.plain):
                choice.mask[action] = answer_of(actions, table, me, action) != ILLEGAL
                legal += choice.mask[action]
            choice.action = action_of(actions, table, me, game.answer)
            if legal > 1 and choice.action != NONE:
                choice.game, choice.seat = work.start + 1, me.seat + 1
                choice.strategy = work.seating[me.seat]
                observe(table, me, silence, choice.observation)
                choices.count += 1


def keep_decisions(runner: Runner, job: Job, games: int, folder: Path) -> None:
    """Play the job's games again on this machine. Files that are whole are left alone."""
    import pyarrow as pa  # slow to load
    import pyarrow.parquet as pq

    setup, names, choices = (
        set_up(job, Signal()),
        Names.of(job.table_rules.rule_set),
        DecisionRows(),
    )
    choices.actions = actions = actions_for(setup.rules, names, with_deals=False)[0]
    choices.rows.array["observation"]["fields"] = len(names.fields)
    size = max(part.stop for part in layout_of(names, setup.players).values())
    strategies, work = np.array([recipe.name for recipe in job.entrants]), Work()

    def lists(values: Any) -> Any:
        return pa.FixedSizeListArray.from_arrays(values.flatten(), values.shape[1])

    def next_rows() -> Any:
        native(note_decisions).run(setup, work, choices)
        rows = choices.rows.array[: choices.count]
        columns = {name: rows[name].copy() for name in ("game", "seat", "action")}
        return pa.table(columns | {
            "strategy": strategies[rows["strategy"]],
            "observation": lists(rows["observation"]["figures"][:, :size]),
            "action_mask": lists(rows["mask"][:, : actions.plain]),
        })  # fmt: skip

    folder.mkdir(exist_ok=True)
    runner.progress.begin("Keeping decisions", games)
    for first in range(0, games, GAMES_A_FILE):
        work.start, work.stop = first, min(first + GAMES_A_FILE, games)
        path = folder / f"{first + 1:013}.parquet"
        # The last file of a shorter run may be short too.
        is_whole = (folder / f"{first + GAMES_A_FILE + 1:013}.parquet").exists() and path.exists()
        if not (is_whole or runner.stopped):
            tables, file = [next_rows()], pa.BufferOutputStream()
            while work.start < work.stop:
                tables.append(next_rows())
            pq.write_table(pa.concat_tables(tables), file, compression="zstd")
            write_atomically(path, file.getvalue().to_pybytes())
        runner.progress.add(GAMES_A_FILE)
        runner.progress.show()
