"""Starting the real program, and comparing runs."""

import contextlib
import json
import subprocess
import sys
import threading
import time
from pathlib import Path

PATIENCE = 300  # seconds, which is enough to compile everything on a busy machine

# The program as users get it, except that it saves all the time and draws no charts.
PROGRAM = """
from highbohn_sim import cli, report
from highbohn_sim.simulation import runner
runner.SAVE_SECONDS = 0
report.write_report = lambda *_, **__: None
cli.main()
"""

# Its one hook depends on a second file.
PLUG_IN = """
from highbohn_sim.strategy import as_parent
from my_figures import MARGIN

EXTENDS = "basic"

def quote(table, me, params, memory):
    as_parent(table, me)
    me.quote.margin[0] = MARGIN
"""

ENDLESS = """
EXTENDS = "basic"

def make_room(table, me, params, memory):
    while table.turn > 0:
        pass
    return 0
"""


def write_own_files():
    Path("mine.py").write_text(PLUG_IN)
    Path("my_figures.py").write_text("MARGIN = 0.45\n")
    Path("house.toml").write_text("[third_field]\nprice = 2\n")


@contextlib.contextmanager
def process(*arguments, **options):
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    with subprocess.Popen([sys.executable, *map(str, arguments)], **options) as started:
        watchdog = threading.Timer(2 * PATIENCE, started.kill)  # so that no read waits for ever
        watchdog.start()
        try:
            yield started
        finally:
            watchdog.cancel()
            started.kill()


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def results(data):
    return {key: value for key, value in data.items() if key != "run"}


def stored(folder):
    return json.loads(Path(folder, "run.json").read_text())


def contents(folder):
    return {name: Path(name).read_bytes() for name in tree(folder) if Path(name).is_file()}


def edit_run(folder, data):
    """As a user must, without the checksum."""
    if isinstance(data.get("run"), dict):
        data = data | {"run": {key: x for key, x in data["run"].items() if key != "checksum"}}
    Path(folder, "run.json").write_text(json.dumps(data))


def tree(folder="."):
    return sorted(path.as_posix() for path in Path(folder).rglob("*"))
