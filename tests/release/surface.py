"""What a user's program can depend on, read from whichever version is installed."""

import csv
import inspect

import typer

import highbohn_sim
from highbohn_sim import strategy
from highbohn_sim.cli import commands

DOCUMENTED_IN_RUN = "folder", "play_cpu_seconds", "wall_seconds", "jobs", "cluster", "saved"
ANYTHING = "*"  # stands below a null or an empty list, where other deals might give keys


def python_names():
    return {
        f"{module.__name__}.{name}": _describe(getattr(module, name))
        for module in (highbohn_sim, strategy)
        for name in module.__all__
    }


def _describe(thing):
    if inspect.isclass(thing):
        fields = (name for each in thing.__mro__ for name in inspect.get_annotations(each))
        own = (name for each in thing.__mro__ if _is_ours(each) for name in vars(each))
        members = {*fields, *own, *getattr(thing, "__members__", ())}
        return {"members": sorted(name for name in members if not name.startswith("_"))}
    if callable(thing):
        return {"parameters": [_parameter(each) for each in signature(thing)]}
    return {}


def _is_ours(kind):
    """What a record inherits from the compiler's base class was never documented."""
    return kind.__module__.startswith("highbohn_sim") and ".compiled" not in kind.__module__


def signature(function):
    return inspect.signature(function).parameters.values()


def _parameter(parameter):
    described = {"name": parameter.name, "kind": parameter.kind.name}
    if parameter.default is not parameter.empty:
        described["default"] = repr(parameter.default)
    return described


def command_lines():
    def root(*words):
        """After 0.1.0 a command gets its options only when it is named."""
        app = commands.app if hasattr(commands, "app") else commands.app_for(words)
        return typer.main.get_command(app)

    whole = root()
    whole.commands = {word: root(word).commands[word] for word in whole.commands}
    return _command_lines(whole, "highbohn")


def _command_lines(command, name):
    flags, arguments = {}, []
    for each in command.params:
        described = {"default": each.default, "required": each.required}
        if each.param_type_name == "argument":
            arguments.append(described | {"many": each.nargs != 1})
        else:
            described |= {"many": each.multiple, "switch": each.is_flag}
            flags |= dict.fromkeys(each.opts + each.secondary_opts, described)
    found = {name: {"arguments": arguments, "flags": flags}}
    for word, inner in getattr(command, "commands", {}).items():
        found |= _command_lines(inner, f"{name} {word}")
    return found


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
