"""Finding installed fonts for the letters that DejaVu Sans lacks."""

import contextlib
import functools
import unicodedata
from collections.abc import Iterator

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

OWN = "DejaVu Sans"  # it comes with matplotlib

# The three languages share many letters but shape them differently. These words mark their fonts.
JAPANESE = " JP", "Hiragino", "Yu Gothic", "Meiryo", "MS Gothic", "IPA", "Takao"
KOREAN = " KR", "Apple SD Gothic", "Malgun", "Nanum"
CHINESE = " SC", "PingFang", "YaHei", "Heiti", "SimHei", "WenQuanYi", " TC", "JhengHei"


def families_for(text: str) -> list[str]:
    """Ours, and then the best installed font for each letter that those before it lack."""
    own = f"{mpl.get_data_path()}/fonts/ttf/DejaVuSans.ttf"
    letters = {each for each in text if each.isprintable() and not each.isascii()}
    return [OWN, *_covering(_lacking(own, frozenset(letters)))]


@functools.cache
def _covering(letters: frozenset[str]) -> tuple[str, ...]:
    families: list[str] = []
    fonts = _fonts_by_fit(letters)
    while letters and (font := next(fonts, None)):
        left = _lacking(font.fname, letters)
        if left != letters:
            families.append(font.name)
        letters = left
    return tuple(families)


def _lacking(file: str, letters: frozenset[str]) -> frozenset[str]:
    with contextlib.suppress(OSError, RuntimeError):  # it was removed, or is damaged
        font = FT2Font(str(file))
        if font.scalable:
            return frozenset(each for each in letters if not font.get_char_index(ord(each)))
    return letters


def _fonts_by_fit(letters: frozenset[str]) -> Iterator[font_manager.FontEntry]:
    _add_new_fonts()
    scripts = {unicodedata.name(each, "").partition(" ")[0] for each in letters}
    marks = (
        *(JAPANESE if scripts & {"HIRAGANA", "KATAKANA"} else ()),
        *(KOREAN if "HANGUL" in scripts else ()),
        *CHINESE,
    )

    def misfit(font: font_manager.FontEntry) -> tuple[bool, int, str, str]:
        rank = next((place for place, mark in enumerate(marks) if mark in font.name), len(marks))
        return "Serif" in font.name or "Mono" in font.name, rank, font.name, font.fname

    for font in sorted(font_manager.fontManager.ttflist, key=misfit):
        if "lastresort" not in font.name.lower().replace(" ", ""):  # a box for every letter
            yield font


@functools.cache
def _add_new_fonts() -> None:
    """matplotlib lists the fonts once and for all, so it misses one that was installed since."""
    listed = {font.fname for font in font_manager.fontManager.ttflist}
    for file in sorted(set(font_manager.findSystemFonts()) - listed):
        with contextlib.suppress(Exception):  # as matplotlib does, for a font that it cannot read
            font_manager.fontManager.addfont(file)
