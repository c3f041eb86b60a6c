"""A training run's checkpoint. It holds numbers and JSON, and nothing that could run."""

import io
import json
import zipfile
from pathlib import Path

import numpy as np

from highbohn_sim.commands.train.result import Stretch
from highbohn_sim.commands.train.training import Training
from highbohn_sim.errors import InputError
from highbohn_sim.files.atomic import write_atomically

FILE = "training.npz"


def save_progress(folder: Path, training: Training, curve: list[Stretch]) -> None:
    notes = json.dumps({"rounds": training.rounds, "done": training.done, "curve": curve})
    file = io.BytesIO()
    np.savez(file, allow_pickle=False, notes=np.array(notes), **training.student.state())
    write_atomically(folder / FILE, file.getvalue())


def load_progress(folder: Path, training: Training) -> list[Stretch]:
    """Return the curve so far. The rates depend on a run's length, so a longer one starts anew."""
    path = folder / FILE
    if not path.exists():
        return []
    try:
        with np.load(path, allow_pickle=False) as saved:
            notes = json.loads(str(saved["notes"]))
            if notes["rounds"] != training.rounds:
                return []
            for name, values in training.student.state().items():
                values[:] = saved[name]
        training.done = notes["done"]
        return list(notes["curve"])
    except (
        OSError,
        ValueError,
        KeyError,
        EOFError,
        NotImplementedError,
        zipfile.BadZipFile,
    ) as error:
        raise InputError(
            f"{path} is damaged ({error}). Delete it, and resume will train again."
        ) from error
