"""The manual's pages, and the fenced blocks on them."""

import re
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

FENCED = re.compile(r"^ *(`{3,}|~{3,})(\S*)[^\n]*\n(.*?)^ *\1$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Block:
    line: int
    language: str
    text: str
    lead: str  # the paragraph before it, on one line

    @property
    def file(self):
        """Where the reader is told to save it, as in "Save this as `mine.toml`:"."""
        named = re.search(r"`([^`\s]+\.\w+)`:$", self.lead)
        return named[1] if named and self.language in ("python", "toml") else None

    @property
    def is_excused(self):
        return bool(re.search(r"not run by the tests: \w+ \w", f"{self.lead}\n{self.text}", re.I))


def blocks_in(page):
    end = 0
    for found in FENCED.finditer(page):
        lead = page[end : found.start()].strip().split("\n\n")[-1]
        line = page.count("\n", 0, found.start()) + 1
        yield Block(line, found[2], textwrap.dedent(found[3]), " ".join(lead.split()))
        end = found.end()


def name_of(path):
    return path.relative_to(ROOT).as_posix()


def prose_of(path):
    return FENCED.sub("", path.read_text(encoding="utf-8"))
