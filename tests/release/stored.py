"""The releases that store.py has stored."""

import gzip
import json
import shutil
import tarfile
from pathlib import Path

HERE = Path(__file__).parent
RELEASES = sorted(path.parent.name for path in HERE.glob("*/runs.tar.xz"))


def outputs_of(release):
    return json.loads(gzip.decompress((HERE / release / "outputs.json.gz").read_bytes()))


def unpack(release):
    """Put a user's project into the working folder, with this release's runs in `runs/`."""
    shutil.copytree(HERE / "project", ".", dirs_exist_ok=True)
    with tarfile.open(HERE / release / "runs.tar.xz") as archive:
        archive.extractall(filter="data")
