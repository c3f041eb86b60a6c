"""What a command gives that plays no run."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from highbohn_sim.files.names import printable
from highbohn_sim.stats.estimates import as_json


@dataclass(frozen=True)
class Say:
    """Where a tool's messages and progress go. Only the command line shows them."""

    message: Callable[[str], None] = lambda _: None
    progress: Callable[[str, float], None] = lambda *_: None  # the task, and the share done
    # For what must be known while the tool still runs. Python gets it printed too.
    result: Callable[[str], None] = lambda line: print(line, flush=True)

    def __call__(self, message: str) -> None:
        self.message(message)


def warn(say: Callable[[str], None], warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}")


class Answer:
    """`data` is what `--json` prints, and `text` what the command prints without it."""

    def __init__(
        self, data: dict[str, Any], lines: Iterable[str], error: BaseException | None = None
    ) -> None:
        self.data: dict[str, Any] = as_json(data)
        self.text = printable("\n".join(line.rstrip(" ") for line in lines), keep="\n")
        self._error = error

    def raise_if_cut_short(self) -> None:
        """The command line first shows how far a broken game got."""
        if self._error:
            raise self._error

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name != "data" and name in self.data:
            return self.data[name]
        raise AttributeError(f"This answer has no {name}. See answer.data.")

    def __repr__(self) -> str:
        return self.text
