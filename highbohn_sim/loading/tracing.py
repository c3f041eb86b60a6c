"""Finding the user's own line in a traceback."""

import sysconfig
import traceback
from pathlib import Path

from highbohn_sim.compiled.cache import PACKAGE

NOT_THE_USERS = PACKAGE, *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib"))


def is_installed(path: Path) -> bool:
    """Whether the file belongs to this package, to Python or to a library."""
    return bool({"site-packages", "dist-packages"} & set(path.parts)) or any(
        path.is_relative_to(home) for home in NOT_THE_USERS
    )


def is_users(file: str) -> bool:
    """Whether this is a Python file outside this package and the installed libraries."""
    return Path(file).suffix.lower() == ".py" and not is_installed(Path(file))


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
