"""Does what a page says, block by block. docs/testing.md gives the conventions."""

import contextlib
import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from highbohn_sim import cli
from tests.docs.budget import CUT
from tests.docs.pages import ROOT, blocks_in

PACKAGE = "highbohn_sim"
EXCUSE = 'If it cannot run, write "Not run by the tests: REASON" in it or just before it.'
TOML_READERS = "rules check", "strategies show", "position", "study --games 4"


@dataclass
class Printed:
    text: str
    failed: bool = False


class Reader:
    """Works in the current folder, which gets a checkout's example files."""

    def __init__(self):
        for folder in "configs", "strategies":
            shutil.copytree(ROOT / folder, folder, dirs_exist_ok=True)
        self.names = {"__name__": "__main__"}
        self.printed = None

    def follow(self, page):
        blocks = list(blocks_in(page))
        self.commands = " ".join(b.text for b in blocks if b.language == "sh" and not b.is_excused)
        for block in blocks:
            try:
                self._follow(block)
            except Exception as error:
                error.add_note(f"In the block on line {block.line}.")
                raise
        self._expect_success()

    def _follow(self, block):
        if block.language == "text" and not block.is_excused:
            return self._compare(block.text)
        self._expect_success()
        if block.is_excused:
            self.printed = None
        elif block.language == "toml":
            path = save(block.file or "example.toml", block.text)
            if str(path) not in self.commands:  # which will judge it
                load_with(TOML_READERS, path)
        elif block.file:
            save_python(block.file, block.text)
        elif block.language == "python":
            self._run_python(block.text)
        elif block.language == "sh":
            self._run_commands(block.text)
        elif block.language == "diff":
            apply_diff(block.text)
        else:
            raise AssertionError(f"Mark it sh, python, toml, diff or text. {EXCUSE}")

    def _run_python(self, source):
        with captured() as output:
            exec(source, self.names)
        self.printed = Printed(output.getvalue())

    def _run_commands(self, script):
        self.printed = Printed("")
        for line in script.replace("\\\n", " ").splitlines():
            if words := shlex.split(line, comments=True):
                self._expect_success()
                assert words[0] == "highbohn", f"{line!r} is no highbohn command. {EXCUSE}"
                status, text = highbohn(words[1:])
                self.printed = Printed(self.printed.text + text, status != 0)

    def _expect_success(self):
        assert not (self.printed and self.printed.failed), self.printed.text

    def _compare(self, shown):
        assert self.printed, f"No example before this prints anything. {EXCUSE}"
        if self.printed.failed:
            assert shown.startswith("Error: "), self.printed.text
        if self.printed.failed or CUT not in self.printed.text:
            pieces = (re.escape(" ".join(piece.split())) for piece in shown.split("…"))
            is_there = re.search(".*?".join(pieces), " ".join(self.printed.text.split()))
            assert is_there, f"The example prints this instead:\n{self.printed.text[:4000]}"
        self.printed.failed = False


@contextlib.contextmanager
def captured():
    output = io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        yield output


def highbohn(arguments):
    if not Path(PACKAGE).exists():
        with captured() as output:
            return cli.run(arguments), output.getvalue()
    # The page has changed its copy of the source, which `-m` finds first.
    done = subprocess.run(
        [sys.executable, "-m", "tests.docs.budget", *arguments],
        env=os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    return done.returncode, done.stderr + done.stdout


def own_copy(name):
    path = Path(name)
    if path.parts[0] == PACKAGE and not Path(PACKAGE).exists():
        shutil.copytree(ROOT / PACKAGE, PACKAGE)
    return path


def save(name, text):
    path = own_copy(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def save_python(name, text):
    compile(text, name, "exec")
    path = save(name, text)
    if path.parent.name == "strategies" and not path.name.startswith("_"):
        load_with(["strategies show"], path)


def load_with(commands, path):
    refusals = []
    for command in commands:
        status, text = highbohn([*command.split(), str(path)])
        if status == 0:
            return
        refusals.append(f"{command}: {text}")
    raise AssertionError("".join(refusals))


def apply_diff(diff):
    """Each part is `--- FILE` and then lines that start with a space, `-` or `+`."""
    before_first, *parts = re.split(r"^--- ", diff, flags=re.MULTILINE)
    assert parts and not before_first, "A diff starts with `--- FILE`."
    for part in parts:
        name, *lines = part.rstrip().splitlines()
        old, new = ("\n".join(line[1:] for line in lines if line[:1] != not_) for not_ in "+-")
        source = own_copy(name).read_text(encoding="utf-8")
        assert source.count(old) == 1, f"{name} must hold this just once:\n{old}"
        save(name, source.replace(old, new))
