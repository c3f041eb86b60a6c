"""Refusing mistakes in a user's Python file that would be ignored, crash or spoil a seed."""

import ast
import dis
import graphlib
import inspect
import re
import sysconfig
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from highbohn_sim.compiled.cache import PACKAGE
from highbohn_sim.errors import StrategyError
from highbohn_sim.files import find_name
from highbohn_sim.files.names import suggest
from highbohn_sim.game.engine.player import Memory
from highbohn_sim.players.loading.recipe import HOOKS
from highbohn_sim.strategy.params import Params, bean, building_type, card, param

NOT_THE_USERS = PACKAGE, *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib"))
ENTRIES = (*HOOKS, "prepare")
# Each with the names that people write in its place.
SETTINGS = {
    "EXTENDS": ("EXTEND", "PARENT"),
    "PARAMS": ("PARAM", "PARAMETERS"),
    "PLAN": (),
    "DATA_FILES": (),
}
UNSEEDED = "random", "secrets", "numpy.random"
SIZES = {"me.hand.cards": "me.hand.size", "table.turned_up": "table.turned_up_count"}
GO_THROUGH = "len", "enumerate", "list", "zip", "min", "max"
NO_NEXT_STEP = "RETURN_VALUE", "RETURN_CONST", "RAISE", "RERAISE", "JUMP_FORWARD", "JUMP_BACKWARD"

# A line, and what is wrong with it.
Mistakes = Iterator[tuple[int, str]]


def refuse_mistakes(sources: dict[ModuleType, str]) -> None:
    """The first module is the plug-in, and the others are the user's files that it imports."""
    trees = {module: ast.parse(source) for module, source in sources.items()}
    plug_in = next(iter(trees))
    for module, tree in trees.items():
        checks = [_unseeded, _stray_declarations, _memory_defaults, _whole_rows, _data_files]
        checks += [_hooks, _records, _settings] if module is plug_in else []
        for check in checks:
            for line, problem in check(module, tree):
                raise StrategyError(f"{module.__file__}, line {line}: {problem}")
    for function in _compiled_functions(plug_in):
        code = function.__code__
        for line, name in sorted(_unset_reads(code)):
            raise StrategyError(
                f"{code.co_filename}, line {line}: {name} is not set on every way to this line. "
                "Give it a value before the `if` or the loop that sets it."
            )


def is_users(file: str) -> bool:
    """Whether this is a Python file outside this package and the installed libraries."""
    path = Path(file)
    if path.suffix.lower() != ".py" or {"site-packages", "dist-packages"} & set(path.parts):
        return False
    return not any(path.is_relative_to(home) for home in NOT_THE_USERS)


def where(error: BaseException, fallback: Path | str) -> str:
    """The file and line of the user's code at which the error arose."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}, line {error.lineno}"
    frames = [f for f in traceback.extract_tb(error.__traceback__) if is_users(f.filename)]
    return f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else str(fallback)


def what(error: BaseException) -> str:
    """The error in one line, with the toolkit's helper if it arose in one."""
    detail = error.msg if isinstance(error, SyntaxError) else " ".join(str(error).split())
    if isinstance(error, IndexError) and "out of bounds on dimension" in detail:
        detail = "index is out of range"  # as compiled code words it
    text = f"{type(error).__name__}: {detail}" if detail else type(error).__name__
    return text.rstrip(".") + _helper(error)


def _helper(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [place for place, frame in enumerate(frames) if is_users(frame.filename)]
    if not own or own[-1] + 1 == len(frames):
        return ""
    called = frames[own[-1] + 1]
    is_named = Path(called.filename).is_relative_to(PACKAGE) and called.name in (
        frames[own[-1]].line or ""
    )
    return f", in {called.name}" if is_named else ""


def _compiled_functions(plug_in: ModuleType) -> list[FunctionType]:
    """The user's functions that hooks can reach. Recursion among them is refused."""
    functions: list[FunctionType] = []
    for name in HOOKS:
        calls = _calls_from(vars(plug_in).get(name))
        try:
            functions += graphlib.TopologicalSorter(calls).static_order()
        except graphlib.CycleError as error:
            code = error.args[1][0].__code__
            raise StrategyError(
                f"{code.co_filename}, line {code.co_firstlineno}: hook {name} does not compile: "
                f"{code.co_name} calls itself, and hooks cannot use recursion. "
                "Write a loop, or as_parent(table, me) for the parent's answer."
            ) from None
    return functions


def _calls_from(hook: FunctionType | None) -> dict[FunctionType, list[FunctionType]]:
    """The user's functions that the hook can reach, each with those that it names."""
    calls: dict[FunctionType, list[FunctionType]] = {}
    waiting = [hook] if hook else []
    while waiting:
        function = waiting.pop()
        if function not in calls:
            values = _globals_read(function.__code__, function.__globals__)
            functions = (each for each in values if isinstance(each, FunctionType))
            calls[function] = [each for each in functions if is_users(each.__code__.co_filename)]
            waiting += calls[function]
    return calls


def _globals_read(code: CodeType, namespace: dict[str, Any]) -> Iterator[Any]:
    value = None
    for step in dis.get_instructions(code):
        if step.opname == "LOAD_GLOBAL":
            value = namespace.get(step.argval)
        elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
            value = vars(value).get(step.argval)
        elif step.opname != "EXTENDED_ARG":
            value = None
        yield value
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_read(inner, namespace)


def _unset_reads(code: CodeType) -> Iterator[tuple[int, str]]:
    """Each line that may read a variable before it is set, where compiled code would read 0."""
    steps = list(dis.get_instructions(code))
    places = {step.offset: place for place, step in enumerate(steps)}
    given = inspect.getargs(code)
    for name in {*code.co_varnames, *code.co_cellvars} - {*given.args, given.varargs, given.varkw}:
        reached = [0]  # the steps to which some way leads without setting it
        for place in reached:
            step = steps[place]
            # One step may handle two variables, as STORE_FAST_LOAD_FAST does.
            verbs = re.findall(r"(LOAD|STORE)_(?:FAST(?!_AND_CLEAR)|DEREF|CLOSURE)", step.opname)
            names = step.argval if isinstance(step.argval, tuple) else (step.argval,)
            uses = [verb for verb, each in zip(verbs, names, strict=False) if each == name]
            if uses[:1] == ["LOAD"]:
                yield (step.positions and step.positions.lineno) or code.co_firstlineno, name
            elif not uses:
                ahead = [] if step.opname.startswith(NO_NEXT_STEP) else [place + 1]
                ahead += [places[step.argval]] if step.opcode in dis.hasjrel else []
                reached += [each for each in ahead if each not in reached]


def _value(module: ModuleType, node: ast.AST) -> Any:
    """The global that a name such as `helper` or `np.random` stands for, if any."""
    if isinstance(node, ast.Attribute):
        owner = _value(module, node.value)
        return getattr(owner, node.attr, None) if isinstance(owner, ModuleType) else None
    return vars(module).get(node.id) if isinstance(node, ast.Name) else None


def _unseeded(module: ModuleType, tree: ast.Module) -> Mistakes:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names = [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [node.module or "", *(f"{node.module}.{each.name}" for each in node.names)]
        elif isinstance(node, ast.Attribute) and isinstance(_value(module, node), ModuleType):
            names = [_value(module, node).__name__]
        else:
            continue
        for name in set(names) & set(UNSEEDED):
            advice = "Use chance(me) or pick(me, members) from highbohn_sim.strategy."
            yield node.lineno, f"{name} does not follow the run's seed. {advice}"


def _stray_declarations(module: ModuleType, tree: ast.Module) -> Mistakes:
    outside = [each for each in tree.body if not isinstance(each, ast.ClassDef)]
    for node in (node for each in outside for node in ast.walk(each)):
        if isinstance(node, ast.Call):
            called = _value(module, node.func)
            if any(called is each for each in (param, bean, card, building_type)):
                field = f"name: {'float' if called is param else 'int'} = {ast.unparse(node)}"
                advice = f"Write `{field}` there, and use params.name in the hook."
                yield node.lineno, f"{called.__name__}(...) works only in class Params. {advice}"


def _whole_rows(module: ModuleType, tree: ast.Module) -> Mistakes:
    """These rows are longer than what they hold, and the rest would pass for beans."""
    for node in ast.walk(tree):
        gone_through = [node.iter] if isinstance(node, ast.For | ast.comprehension) else []
        if isinstance(node, ast.Call) and ast.unparse(node.func) in GO_THROUGH:
            gone_through = node.args
        for each in gone_through:
            if size := SIZES.get(row := ast.unparse(each)):
                advice = f"Write `for place in range({size})`, and read {row}[place]."
                yield each.lineno, f"{row} is longer than the cards in it. {advice}"


def _classes(module: ModuleType, tree: ast.Module, base: type) -> list[ast.ClassDef]:
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    return [node for node in classes if _extends(vars(module).get(node.name), base)]


def _extends(value: Any, base: type) -> bool:
    return isinstance(value, type) and issubclass(value, base)


def _memory_defaults(module: ModuleType, tree: ast.Module) -> Mistakes:
    for node in (node for cls in _classes(module, tree, Memory) for node in cls.body):
        if isinstance(node, ast.Assign):
            yield (
                node.lineno,
                f"write a note as `{ast.unparse(node.targets[0])}: int`, with a type.",
            )
        value = node.value if isinstance(node, ast.AnnAssign) else None
        is_zero = isinstance(value, ast.Constant) and value.value == 0
        if value and not is_zero and not isinstance(value, ast.Call):
            yield node.lineno, f"a note starts each game at zero, not at {ast.unparse(value)}."


def _used(tree: ast.Module, definition: ast.FunctionDef | ast.ClassDef) -> bool:
    others = (node for each in tree.body if each is not definition for node in ast.walk(each))
    return any(isinstance(node, ast.Name) and node.id == definition.name for node in others)


def _hooks(module: ModuleType, tree: ast.Module) -> Mistakes:
    seen = set()
    for node in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        name, is_outermost = node.name, node in tree.body
        if name in ENTRIES and name not in vars(module):
            yield node.lineno, f"hook {name} must stand outside any class or function."
        if is_outermost and name in ENTRIES and name in seen:
            yield node.lineno, f"hook {name} is defined twice."
        if is_outermost and name not in ENTRIES and name[0] != "_" and not _used(tree, node):
            known = find_name(name, ENTRIES)
            advice = f"Write it as {known}." if known else suggest(name, ENTRIES)
            advice += f" To keep it unused, call it _{name}."
            yield node.lineno, f"{name} is no hook, and nothing calls it. {advice}"
        seen |= {name} if is_outermost else set()
    for name in set(ENTRIES) & vars(module).keys():
        hook = vars(module)[name]
        wanted = ["rules", "params"] if name == "prepare" else ["table", "me", "params", "memory"]
        code = hook.__code__ if inspect.isfunction(hook) else None
        if not code or code.co_argcount != len(wanted):
            yield _line(tree, name), f"write hook {name} as `def {name}({', '.join(wanted)}):`."


def _line(tree: ast.Module, name: str) -> int:
    """Where the file first defines this name."""
    nodes: Iterator[Any] = ast.walk(tree)
    named = (node for node in nodes if name in (vars(node).get("name"), vars(node).get("id")))
    return min((node.lineno for node in named), default=1)


def _records(module: ModuleType, tree: ast.Module) -> Mistakes:
    for base in Params, Memory:
        name = base.__name__
        record = vars(module).get(name, base)
        if not _extends(record, base):
            yield _line(tree, name), f"write it as `class {name}(strategy.{name}):`."
        for node in _classes(module, tree, base):
            if not issubclass(record, vars(module)[node.name]):
                yield node.lineno, f"hooks get only the class that is called {name}. Rename it."


def _settings(module: ModuleType, tree: ast.Module) -> Mistakes:
    for setting, slips in SETTINGS.items():
        for name, value in vars(module).items():
            is_slip = name != setting and name.upper() in (setting, *slips)
            if is_slip and isinstance(value, str | dict):
                yield _line(tree, name), f"write {name} as {setting}."
    if not isinstance(vars(module).get("EXTENDS", ""), str):
        yield _line(tree, "EXTENDS"), 'EXTENDS is a name or a path in quotes, such as "basic".'
    if not {*ENTRIES, *SETTINGS} & vars(module).keys():
        yield 1, "this file has no hook. If it holds helpers, start its name with an underscore."


def _data_files(module: ModuleType, tree: ast.Module) -> Mistakes:
    files = vars(module).get("DATA_FILES", ())
    if not isinstance(files, list | tuple) or not all(isinstance(each, str) for each in files):
        yield _line(tree, "DATA_FILES"), 'DATA_FILES lists paths in quotes, as in ["table.csv"].'
