"""What a user's script can read: the JSON keys, and the files and columns of a run folder."""

import csv

DOCUMENTED_IN_RUN = "folder", "play_cpu_seconds", "wall_seconds", "jobs", "cluster", "saved"
ANYTHING = "*"  # stands below a null or an empty list, where other deals might give keys


def json_keys(data, path=""):
    """Each key as a path, such as `/lineup/[]/win_share/low`."""
    if data is None or data == []:
        return {f"{path}/{ANYTHING}"}
    if isinstance(data, list):
        return {key for item in data for key in json_keys(item, f"{path}/[]")}
    if not isinstance(data, dict):
        return set()
    names = [name for name in data if path != "/run" or name in DOCUMENTED_IN_RUN]
    return {
        key
        for name in names
        for key in (f"{path}/{name}", *json_keys(data[name], f"{path}/{name}"))
    }


def lost_keys(keys, data):
    now = json_keys(data)
    empty = tuple(
        key[:-1]
        for key in now
        if key.endswith(ANYTHING) and sum(each.startswith(key[:-1]) for each in now) == 1
    )
    return [key for key in keys if key not in now and not key.startswith(empty)]


def file_names(folder):
    return sorted(path.name for path in folder.iterdir() if not path.name.startswith("."))


def csv_columns(folder):
    return {
        path.name: next(csv.reader(path.read_text("utf-8-sig").splitlines()), [])
        for path in sorted(folder.glob("*.csv"))
    }
