"""`--sweep KEY=A,B,C`: one key with several values."""

import re

from highbohn_sim.errors import InputError
from highbohn_sim.files import quoted

MAX_VALUES = 24


def parse_sweep(text: str) -> tuple[str, list[str]]:
    key, _, listed = text.partition("=")
    values, depth = [""], 0
    for part in re.split(r"([,{}\[\]])", listed):
        depth += (part in ("{", "[")) - (part in ("}", "]"))
        if part == "," and not depth:  # one inside brackets belongs to a table or a list
            values.append("")
        else:
            values[-1] += part
    values = list(dict.fromkeys(value.strip() for value in values))
    if not key.strip() or not all(values):
        raise InputError(
            f"--sweep {quoted(text)}: write it as KEY=A,B,C, such as third_field.price=2,3,4."
        )
    if len(values) > MAX_VALUES:
        raise InputError(f"--sweep takes at most {MAX_VALUES} values.")
    return key.strip(), values
