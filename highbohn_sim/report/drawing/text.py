"""Text in pictures: a font for each letter, and words fitted to a width, which is in points."""

import contextlib
import functools
import logging
import threading
import unicodedata
import warnings
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from matplotlib import font_manager, style
from matplotlib.font_manager import FontEntry, FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

from highbohn_sim.files.names import printable

INK, SOFT, EMPTY = "#1f2429", "#5b646d", "#f1f1ef"  # of text, of notes, and behind them
OWN_FONT = "DejaVu Sans"  # it comes with matplotlib
BOLD = 1.14  # times as wide

# The three languages share many letters but shape them differently. These words mark their fonts.
JAPANESE = " JP", "Hiragino", "Yu Gothic", "Meiryo", "MS Gothic", "IPA", "Takao"
KOREAN = " KR", "Apple SD Gothic", "Malgun", "Nanum"
CHINESE = " SC", "PingFang", "YaHei", "Heiti", "SimHei", "WenQuanYi", " TC", "JhengHei"

_lock = threading.Lock()  # matplotlib's settings are the whole process's


class Fonts(NamedTuple):
    families: tuple[str, ...]  # ours first
    missing: frozenset[str]  # the letters that no installed font has


@contextlib.contextmanager
def own_settings(fonts: Fonts, settings: Mapping[str, Any]) -> Iterator[None]:
    """Draw with matplotlib's defaults and then these, whatever the user has set."""
    text = {"font.family": list(fonts.families), "text.parse_math": False, "text.color": INK}
    log = logging.getLogger("matplotlib.font_manager")  # it reports each font that has no bold
    with _lock, style.context(["default", {**text, **settings}]), warnings.catch_warnings():
        # An SVG leaves such a letter to the reader's fonts.
        warnings.filterwarnings("ignore", message=".*(missing from|does not support)")
        was_disabled, log.disabled = log.disabled, True
        try:
            yield
        finally:
            log.disabled = was_disabled


def fonts_for(text: str) -> Fonts:
    """Our font, and then the best installed one for each letter that those before it lack."""
    return _covering(frozenset(c for c in text if c.isprintable() and not c.isascii()))


@functools.cache
def _covering(letters: frozenset[str]) -> Fonts:
    with own_settings(Fonts((OWN_FONT,), frozenset()), {}):
        families, letters = [OWN_FONT], _lacked_by_family(OWN_FONT, letters)
        for font in _fonts_by_fit(letters) if letters else ():
            is_promising = letters and _lacked_by_file(font.fname, letters) != letters
            if is_promising and (left := _lacked_by_family(font.name, letters)) != letters:
                families.append(font.name)
                letters = left
    return Fonts(tuple(families), letters)


def _lacked_by_family(family: str, letters: frozenset[str]) -> frozenset[str]:
    faces = (FontProperties(family=[family], weight=weight) for weight in ("normal", "bold"))
    plain, bold = (_lacked_by_file(font_manager.findfont(face), letters) for face in faces)
    return plain | bold


def _lacked_by_file(file: str, letters: frozenset[str]) -> frozenset[str]:
    with contextlib.suppress(OSError, RuntimeError):  # it was removed, or is damaged
        font = FT2Font(str(file))
        if font.scalable:
            return frozenset(each for each in letters if not font.get_char_index(ord(each)))
    return letters


def _fonts_by_fit(letters: frozenset[str]) -> list[FontEntry]:
    # matplotlib lists the fonts once and for all, so it misses one that was installed since.
    manager = font_manager.fontManager
    for file in sorted(set(font_manager.findSystemFonts()) - {f.fname for f in manager.ttflist}):
        with contextlib.suppress(Exception):  # as matplotlib does, for a font that it cannot read
            manager.addfont(file)
    scripts = {unicodedata.name(each, "").partition(" ")[0] for each in letters}
    marks = (
        *(JAPANESE if scripts & {"HIRAGANA", "KATAKANA"} else ()),
        *(KOREAN if "HANGUL" in scripts else ()),
        *CHINESE,
    )

    def misfit(font: FontEntry) -> tuple[bool, int, str, str]:
        rank = next((place for place, mark in enumerate(marks) if mark in font.name), len(marks))
        return "Serif" in font.name or "Mono" in font.name, rank, font.name, font.fname

    # Last Resort has a box for every letter.
    real = (f for f in manager.ttflist if "lastresort" not in f.name.lower().replace(" ", ""))
    return sorted(real, key=misfit)


def width_of(text: str, size: float) -> float:
    return size * sum(map(_advance, printable(text)))


@functools.cache
def _advance(letter: str) -> float:
    """A letter's width, as a share of the font's size."""
    if unicodedata.east_asian_width(letter) == "W":
        return 1.15
    font = FontProperties(family=OWN_FONT, size=100)
    around, without = (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"|{letter}|", "||")
    )
    return float(around - without) / 100


def shortened(text: str, size: float, room: float) -> str:
    """The text, cut in the middle, since similar names often differ at their ends."""
    text = short = printable(text)
    keep = min(len(text), 200) // 2
    while keep and width_of(short, size) > room:
        keep -= 1
        short = f"{text[: keep + 1]}…{text[len(text) - keep :]}"
    return short


def wrapped(text: str, size: float, room: float) -> list[str]:
    """The text's lines. Only a word that is longer than a line is broken."""
    lines = [""]
    for word in printable(text).split():
        if lines[-1] and width_of(f"{lines[-1]} {word}", size) > room:
            lines.append("")
        for letter in f" {word}" if lines[-1] else word:
            if lines[-1] and width_of(lines[-1] + letter, size) > room:
                lines.append("")
            lines[-1] += letter
    return lines
