"""Slips in a user's Python file that would be ignored, crash the program or spoil a seed."""

import ast
import inspect
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from highbohn_sim.engine.player import Memory
from highbohn_sim.errors import StrategyError
from highbohn_sim.files import find_name
from highbohn_sim.files.names import suggest
from highbohn_sim.loading.recipe import HOOKS
from highbohn_sim.loading.recursion import refuse_recursion
from highbohn_sim.strategy.params import Params, bean, building_type, card, param

ENTRIES = (*HOOKS, "prepare")
SETTINGS = {"EXTENDS": ("EXTEND", "PARENT"), "PARAMS": ("PARAM", "PARAMETERS"), "PLAN": ()}
UNSEEDED = "random", "secrets", "numpy.random"
SIZES = {"me.hand.cards": "me.hand.size", "table.turned_up": "table.turned_up_count"}
GO_THROUGH = "len", "enumerate", "list", "zip", "min", "max"

# A line, and what is wrong with it.
Mistakes = Iterator[tuple[int, str]]


def refuse_mistakes(sources: dict[ModuleType, str]) -> None:
    """The first module is the plug-in, and the others are the user's files that it imports."""
    trees = {module: ast.parse(source) for module, source in sources.items()}
    plug_in = next(iter(trees))
    for module, tree in trees.items():
        checks = [_unseeded, _stray_declarations, _memory_defaults, _whole_rows]
        checks += [_hooks, _records, _settings] if module is plug_in else []
        for check in checks:
            for line, problem in check(module, tree):
                raise StrategyError(f"{module.__file__}, line {line}: {problem}")
    refuse_recursion(plug_in)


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
