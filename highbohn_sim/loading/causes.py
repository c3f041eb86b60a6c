"""From numba's pages about a hook that will not compile to a line number and one sentence."""

import re
from pathlib import Path

from highbohn_sim import strategy
from highbohn_sim.files.names import suggest
from highbohn_sim.loading.recipe import Layer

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


def place_of(error: Exception, layer: Layer, first_line: int) -> str:
    """The innermost line in the user's files that the error names."""
    files = {Path(name).name: Path(layer.path).parent / name for name in reversed(layer.files)}
    names = "|".join(map(re.escape, files))
    text = f"{ANSI.sub('', str(error))} {getattr(error, 'loc', '')}"
    found = re.search(rf'[/\\"]({names})(?:", line | \()(\d+)', text)
    return f"{files[found[1]]}, line {found[2]}" if found else f"{layer.path}, line {first_line}"


def cause_of(error: Exception, records: dict[str, list[str]]) -> str:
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
