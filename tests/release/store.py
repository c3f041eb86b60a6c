"""Stores what a release makes, for later versions to be tested against.

On the release's commit, run `python tests/release/store.py` and commit the folder that it writes.
The folders of earlier releases stay as they are. So do the files in `project/`, which they read.
"""

import contextlib
import gzip
import json
import shlex
import shutil
import signal
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import surface

import highbohn_sim
from highbohn_sim.runs.folder import write_run

HERE = Path(__file__).resolve().parent
GONE = "/gone"  # in place of the working folder, as if the project had been moved
DRAWN_AGAIN = "*.csv", "*.png", "*.svg", "*.html", "*.md", "*.txt", "replays/*", ".*"
BULKY = ("*.npz",)  # a checkpoint of training

# Each command line, with its games and a higher total to resume it to.
RUNS = {
    "simulate": ("simulate haggler builder balanced --rules house.toml --keep-games", 42, 70),
    "vetoes": ("simulate basic random --rules bohnanza", 22, 50),
    "compare": ("compare collector haggler --against farmer", 160, 320),
    "tournament": ("tournament balanced loner basic --players 3", 120, 240),
    "tune": ("tune basic --only wanted,margin --generations 2", 600, 800),
    "balance": ("balance --card '3 Jail' --card 'third field' --pairs --robustness", 6, 8),
    "whatif": ("whatif --sweep third_field.price=2,4", 48, 80),
    "study": ("study study.toml", 30, 60),
    "events": ("simulate expert shrewd --rules cards.toml --keep-events", 8, 16),
    "seats": ("seats --set game.handicap=[0,0.5,1,2]", 80, 160),
    "review": ("review haggler --judge balanced", 200, 400),
    "train": ("train --from expert --rules house.toml", 200, 400),
    "confirmed": ("balance --card '2 Farm' --card '4 Jail' --confirm investor", 200, 400),
    "edition": ("whatif --rules cards.toml", 80, 160),
    "rebalance": ("rebalance --card '2 Farm'", 200, 400),
    "editions": ("study editions.toml", 60, 120),
    "interrupted": ("simulate farmer shark --players 5 --rules cognac", 6000, 6200),
}
OTHER_COMMANDS = [
    "replay --seed 1 --game 2",
    "replay --seed 1 --find '4 Bank'",
    "position position.toml",
    "position position.toml --advise --games 20",
    "rules show cognac",
    "rules check house.toml",
    "strategies list",
    "strategies show haggler",
    "strategies new fresh",
    "strategies check haggler --games 8 --players 4 --rules highbohn",
]
REPLAYED_GAME = 7

# It saves after each batch, so that a short run can be interrupted.
PROGRAM = "from highbohn_sim import cli; cli.main()"
SAVING = f"from highbohn_sim.simulation import runner; runner.SAVE_SECONDS = 0; {PROGRAM}"


def highbohn(line, interrupt_at=None):
    words = [sys.executable, "-c", SAVING if interrupt_at else PROGRAM, *shlex.split(line)]
    with subprocess.Popen([*words, "--json"], stdout=subprocess.PIPE) as process:
        if interrupt_at:
            while not interrupt_at.exists() and process.poll() is None:
                time.sleep(0.001)
            process.send_signal(signal.SIGINT)
        printed = process.communicate()[0]
    assert process.returncode == (130 if interrupt_at else 0), line
    return json.loads(printed)


def keys_of(data):
    return sorted(key for key in surface.json_keys(data) if not key.endswith(surface.ANYTHING))


def store_run(name, line, games, more_games):
    folder, line = Path("runs", name), f"{line} --seed 1"
    progress = folder / "progress.jsonl.gz" if name == "interrupted" else None
    data = highbohn(f"{line} --games {games} --jobs 1 --out {folder}", progress)
    noted = {"line": line, "games": games, "more_games": more_games, "keys": keys_of(data)}
    noted |= {"files": surface.file_names(folder), "columns": surface.csv_columns(folder)}
    if data["command"] == "simulate":
        noted["replay"] = highbohn(f"replay {folder} --game {REPLAYED_GAME}")
    for path in [path for pattern in DRAWN_AGAIN + BULKY for path in folder.glob(pattern)]:
        path.unlink()
    for path in folder.rglob("*.toml"):
        path.write_text(path.read_text().replace(str(Path.cwd()), GONE))
    text = (folder / "run.json").read_text().replace(str(Path.cwd()), GONE)
    write_run(folder, json.loads(text))
    return noted


def anonymous(entry):
    entry.uid = entry.gid = entry.mtime = 0
    entry.uname = entry.gname = ""
    return entry


def main():
    release = HERE / highbohn_sim.__version__
    release.mkdir()
    with tempfile.TemporaryDirectory() as work, contextlib.chdir(work):
        shutil.copytree(HERE / "project", ".", dirs_exist_ok=True)
        outputs = {"runs": {name: store_run(name, *run) for name, run in RUNS.items()}}
        outputs["others"] = {line: keys_of(highbohn(line)) for line in OTHER_COMMANDS}
        with tarfile.open(release / "runs.tar.xz", "w:xz") as archive:
            archive.add("runs", filter=anonymous)
    packed = gzip.compress(json.dumps(outputs).encode(), mtime=0)
    (release / "outputs.json.gz").write_bytes(packed)


if __name__ == "__main__":
    main()
