"""Compiling one hook, and saying in a sentence why one cannot be compiled."""

import dis
import inspect
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from numba import types
from numba.core import errors, ir
from numba.core.rewrites import Rewrite, register_rewrite

from highbohn_sim import strategy
from highbohn_sim.compiled import Record
from highbohn_sim.compiled.cache import native
from highbohn_sim.compiled.marks import checks_plug_ins, is_plug_ins
from highbohn_sim.compiled.record_types import RecordType, RowType
from highbohn_sim.errors import StrategyError
from highbohn_sim.files.names import suggest
from highbohn_sim.game.engine.player import Hand, Offer, Player, Quote, Rewards
from highbohn_sim.game.engine.table import YES_OR_NO, Decision, Ending, Field, Seat, Table
from highbohn_sim.game.rules.tables import Ability, Card, Rules, When
from highbohn_sim.players.loading.recipe import Layer
from highbohn_sim.strategy.helpers import Stage

NUMBER = types.Integer | types.Boolean | types.Float
RECORDS = Table, Seat, Field, Player, Hand, Quote, Rewards, Offer, Rules, Card
ANSI = re.compile(r"\x1b\[[0-9;]*m")
NOISE = re.compile(
    r"Failed in nopython|^No implementation of|^There are \d+ cand|^-? ?Of which|^Overload"
    r"|^With arg|^No match|^During:|^Internal error|^Enable logging|^Rejected as|^raised from"
    r"|^File \"|^Pass "
)
NOTES = "globals cannot change during play; keep notes in a class Memory"
A_SET = "a set is one whole number here: write `for each in bits(set)` or `has(set, member)`"

# The first pattern that matches numba's cause gives the sentence.
SENTENCES = {
    r"STORE_GLOBAL|setitem\(readonly array|attribute '(append|add|pop)' of type \w*Tuple": NOTES,
    r"IMPORT_NAME": "imports belong at the top of the file",
    r"name 'breakpoint'": "breakpoint() needs --debug",
    r"format spec in f-str|print\(\) function": "this kind of print or f-string needs --debug",
    r"Untyped global name '(\w+)'.*'dict'|variable '(\w+)' in globals": (
        r"hooks cannot read a dict or a set such as \1\2; use a tuple"
    ),
    r"Untyped global name '(\w+)'": r"\1 is not available in compiled hooks",
    r"attribute '(\w+)' of type Module\(<module '([\w.]+)'": (
        r"\2.\1 is not available in compiled hooks"
    ),
    r"yield in a closure": "write a list in [brackets] or a loop, not a generator expression",
    r"Cannot capture|make_function": "write a loop, not a lambda that uses local variables",
    r"contains\(int64|getiter with parameters \(int64": A_SET,
    r"getitem\(row of .*slice": "a row takes no slice; loop over its places",
    r"[gs]etitem\([^)]*, float64\)$": "an index must be a whole number; use // or int(...)",
    r"getitem\(Tuple\(": "the items of this tuple must be of one type: write 1.0 beside 0.5",
    r"contains\(row of": "`in` does not work on a row; use in_hand, or loop over its places",
    r">>> (\w+)\(row of": r"\1 does not work on a row; loop over its places",
    r"len\(Hand\)|getitem\(Hand|getiter.*Hand": "a hand has me.hand.size and me.hand.cards[place]",
    r"exception_match": "hooks cannot catch a particular exception",
    r"Cannot bind .*signature '\((.*?)\) ->.*TypeError: (.*)\"": r"\2; the helper takes (\1)",
    r"Cannot resolve setattr: \((\w+)\)\.(\w+)": r"\1 has no field \2",
    r"Can't unify return type.*?: (.*)": r"its answers must be of one type, but are \1",
    r"Cannot unify (.*) for '(\w+)": r"\2 must keep one type, but is \1",
    r">>> (.*)": r"these types do not go together: \1",
}
PLAIN_TYPES = {
    r"Literal\[(\w+)\]\([^)]*\)": r"\1",
    r"\b(int|float)64\b": r"\1",
    r"\bunicode_type\b": "str",
    r": (highbohn_sim\.[\w.]+|int)(?=[,)]| =)": "",
}


def compile_hook(
    hook: Callable[..., Any],
    decision: Decision,
    layer: Layer,
    params: type,
    memory: type,
) -> int:
    """The address of the hook's machine code. A user's hook gets every index checked."""
    arguments, name = (Table, Player, params, memory), decision.name.lower()
    if not layer.path:
        return native(hook, arguments).address
    try:
        code = native(hook, arguments, checked=True)
    except Exception as error:
        place = _place_of(error, layer, hook.__code__.co_firstlineno)
        cause = _cause_of(error, _fields(params, memory))
        raise StrategyError(f"{place}: hook {name} does not compile: {cause}") from error
    if problem := _wrong_answer(hook, decision, types.unliteral(code.returns)):
        line = hook.__code__.co_firstlineno
        raise StrategyError(f"{layer.path}, line {line}: hook {name} {problem}.")
    return code.address


def _describe(given: Any) -> str:
    """A numba type in plain words."""
    if isinstance(given, RecordType):
        return f"a {given.name}"
    words = {
        types.Boolean: "True or False",
        types.Integer: "a whole number",
        types.Float: "a fraction",
        types.UnicodeType: "text",
        types.BaseTuple: "a tuple",
        types.List: "a list",
        types.Generator: "a generator",
        RowType: "a row",
    }
    plain = types.unliteral(given)
    return next((word for kind, word in words.items() if isinstance(plain, kind)), str(plain))


@register_rewrite("after-inference")
class _Strictness(Rewrite):  # type: ignore[misc]
    """Rewrites nothing. This is numba's way to look at a function once its types are known."""

    def match(self, function: Any, block: Any, type_of: Any, calls: Any) -> bool:
        if is_plug_ins(function.func_id.func):
            for statement in block.body:
                for problem in _problems(statement, type_of):
                    raise errors.TypingError(problem, loc=statement.loc)
        return False


@checks_plug_ins
def _problems(statement: Any, type_of: Any) -> Iterator[str]:
    if isinstance(statement, ir.SetAttr):
        yield from _assignment(statement, type_of)
    elif isinstance(statement, ir.Print):
        for given in (type_of[each.name] for each in statement.args):
            if isinstance(given, RecordType | RowType):
                yield f"print takes numbers and text, not {_describe(given)}, except under --debug"
    elif isinstance(statement, ir.Assign) and getattr(statement.value, "op", "") == "call":
        yield from _call(statement.value, type_of)


def _assignment(statement: Any, type_of: Any) -> Iterator[str]:
    record, given = type_of[statement.target.name], type_of[statement.value.name]
    if isinstance(record, RecordType) and not record.record.sealed:
        kind = getattr(record.record.layouts[statement.attr], "kind", None)
        if kind is None:
            yield f"{statement.attr} cannot be assigned as a whole; set its items"
        elif not isinstance(given, NUMBER) or (kind != "f" and isinstance(given, types.Float)):
            yield f"{statement.attr} cannot hold {_describe(given)}"


def _call(call: Any, type_of: Any) -> Iterator[str]:
    callee, arguments = type_of[call.func.name], [type_of[each.name] for each in call.args]
    if isinstance(callee, types.Dispatcher):
        function = callee.dispatcher.py_func
    else:
        function = getattr(callee, "typing_key", None)
    if function is str and any(isinstance(each, types.Float) for each in arguments):
        yield 'a fraction cannot go into text, except under --debug; write print("x", x)'
    if inspect.isfunction(function) and function.__module__.startswith("highbohn_sim."):
        signature = inspect.signature(function)
        keywords = {name: type_of[each.name] for name, each in call.kws}
        for name, given in signature.bind_partial(*arguments, **keywords).arguments.items():
            if wanted := _misfit(given, signature.parameters[name].annotation):
                usage = f"{function.__name__}({', '.join(signature.parameters)})"
                hint = "; yours is my_seat(table, me)" if wanted == "a Seat" else ""
                yield f"{usage} needs {wanted} as {name}, not {_describe(given)}{hint}"


def _misfit(given: Any, annotation: Any) -> str:
    """What is needed instead, if the argument does not fit."""
    if annotation is int and not isinstance(given, types.Integer | types.Boolean):
        return "a whole number"
    is_record = isinstance(annotation, type) and issubclass(annotation, Record)
    fits = is_record and isinstance(given, RecordType) and issubclass(given.record, annotation)
    return "" if fits or not is_record else f"a {annotation.__name__}"


def _place_of(error: Exception, layer: Layer, first_line: int) -> str:
    """The innermost line in the user's files that the error names."""
    files = {Path(name).name: Path(layer.path).parent / name for name in reversed(layer.files)}
    names = "|".join(map(re.escape, files))
    text = f"{ANSI.sub('', str(error))} {getattr(error, 'loc', '')}"
    found = re.search(rf'[/\\"]({names})(?:", line | \()(\d+)', text)
    return f"{files[found[1]]}, line {found[2]}" if found else f"{layer.path}, line {first_line}"


def _cause_of(error: Exception, records: dict[str, list[str]]) -> str:
    """`records` gives the fields of each kind of record, for a misspelt one."""
    lines = (line.strip() for line in ANSI.sub("", str(error)).splitlines())
    cause = next((line for line in lines if line and not NOISE.search(line)), type(error).__name__)
    if isinstance(error, IndexError):  # numba's own slip, on a keyword-only argument
        return f"{cause}. Hooks cannot call a function with keyword-only arguments."
    if found := re.search(r"name '(\w+)' is not defined", cause):
        if found[1] in strategy.__all__:
            return f"{found[1]} is not defined; import it from highbohn_sim.strategy."
        advice = suggest(found[1], strategy.__all__)
        return f"{found[1]} is not defined. {advice if advice.endswith('?') else ''}".strip()
    found = re.search(r"Unknown attribute '(\w+)' of type (?:class )?(\w+)$", cause)
    if found and found[2] in records:
        advice = suggest(found[1], records[found[2]])
        if found[2] == "Player" and found[1] in records["Seat"]:
            advice = f"Write my_seat(table, me).{found[1]}."
        return f"{found[2]} has no {found[1]}. {advice}"
    for pattern, sentence in SENTENCES.items():
        if found := re.search(pattern, cause):
            cause = found.expand(sentence)
            break
    for pattern, plain in PLAIN_TYPES.items():
        cause = re.sub(pattern, plain, cause)
    return cause.rstrip(".") + "."


def _fields(params: type[Record], memory: type[Record]) -> dict[str, list[str]]:
    codes = {each.__name__: list(each.__members__) for each in (Ability, Ending, Stage, When)}
    return codes | {each.__name__: list(each.layouts) for each in (*RECORDS, params, memory)}


def _wrong_answer(hook: Callable[..., Any], decision: Decision, returns: Any) -> str:
    if decision == Decision.QUOTE:  # `return as_parent(table, me)` gives a whole number
        fits = returns in (types.none, types.int64, types.Optional(types.int64))
        return "" if fits else "must fill in me.quote, and return nothing"
    always_raises = not any("RETURN" in each.opname for each in dis.get_instructions(hook))
    is_yes_or_no = decision in YES_OR_NO
    if returns == types.int64 or (is_yes_or_no and returns == types.boolean) or always_raises:
        return ""
    if returns == types.none or isinstance(returns, types.Optional):
        return "gives no answer on some path; end it with `return as_parent(table, me)`"
    if isinstance(returns, types.Integer):
        return f"answers with a NumPy {returns}; put int(...) around it"
    wanted = "True or False" if is_yes_or_no else "a whole number"
    return f"answers with {_describe(returns)}, not {wanted}"
