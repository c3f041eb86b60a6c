"""Long text on standard output, which is often piped into a pager."""

import contextlib
import sys
from collections.abc import Iterable

from highbohn_sim.cli.output import printable


def print_lines(lines: Iterable[str]) -> None:
    text = printable("\n".join(line.rstrip(" ") for line in lines))
    encoding = sys.stdout.encoding or "utf-8"
    if not encoding.lower().startswith("utf"):
        text = text.replace("→", "=").encode(encoding, "backslashreplace").decode(encoding)
    with contextlib.suppress(BrokenPipeError):  # the reader has seen enough
        print(text, flush=True)
