"""Charts are the same whatever the user has set for matplotlib, which stays as it was set."""

import hashlib
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import matplotlib as mpl
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager

from highbohn_sim.report.drawing import text
from tests.report.sample_chart import drawn

DRAWS = """
import hashlib, os
before = dict(os.environ)
from tests.report.sample_chart import drawn
print(hashlib.sha256(repr(drawn("Chili")).encode()).hexdigest())
assert dict(os.environ) == before
import matplotlib
print(matplotlib.rcParams._get("backend"), matplotlib.rcParams["font.size"])
"""
RC = b"font.size: 30\ntext.usetex: True\nagg.path.chunksize: 2\n"


@pytest.mark.parametrize(
    ("variables", "rc", "left"),
    [
        ({"MPLBACKEND": "module://matplotlib_inline.backend_inline"}, RC, "30.0"),
        ({"MPLBACKEND": "pdf"}, b"", "pdf 10.0"),
    ],
)
def test_the_users_settings_change_nothing(variables, rc, left, tmp_path, pytestconfig):
    (tmp_path / "matplotlibrc").write_bytes(rc)
    variables = os.environ | variables | {"PYTHONPATH": str(pytestconfig.rootpath)}
    command = [sys.executable, "-c", DRAWS]
    run = subprocess.run(
        command, cwd=tmp_path, env=variables, capture_output=True, text=True, check=False
    )
    assert run.stderr == ""
    pictures, settings = run.stdout.splitlines()
    assert pictures == hashlib.sha256(repr(drawn("Chili")).encode()).hexdigest()
    assert settings.endswith(left)


def test_threads_draw_alike_and_leave_the_settings_alone():
    alone = drawn("Chili")
    with mpl.rc_context({"font.size": 30, "lines.antialiased": False}):
        before = dict(dict.items(mpl.rcParams))
        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(drawn, ["Chili"] * 4)) == {alone}
        assert dict(dict.items(mpl.rcParams)) == before


def write_font(file, family, letters):
    """One in which each letter is a triangle."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 800))
    pen.lineTo((1000, 0))
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "letter"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, letters), "letter"))
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "letter": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (1000, 0), "letter": (1000, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": family, "styleName": "Regular"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(file)
    return str(file)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs a font on a machine that has only matplotlib's own."""
    files, manager = [], font_manager.fontManager
    own = [font for font in manager.ttflist if font.fname.startswith(mpl.get_data_path())]
    monkeypatch.setattr(manager, "ttflist", own)
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: files)
    monkeypatch.setattr(text, "_covering", text._covering.__wrapped__)
    return lambda family, letters: files.append(
        write_font(tmp_path / f"{family}.ttf", family, letters)
    )


def test_each_language_gets_a_font_of_its_own(install):
    for family, letters in {"Any SC": "豆まめ", "Any JP": "豆まめ", "Any KR": "豆콩"}.items():
        install(family, letters)
    found = [
        list(text.fonts_for(name).families[1:])
        for name in ("Grün", "豆", "豆まめ", "豆콩", "まめ콩")
    ]
    assert found == [[], ["Any SC"], ["Any JP"], ["Any KR"], ["Any JP", "Any KR"]]


def test_a_png_uses_it(install):
    boxes = drawn("豆")[0]
    install("Other", "콩")
    assert drawn("豆")[0] == boxes
    install("Beans", "豆")
    png, svg = drawn("豆")
    assert png != boxes
    assert "豆" in svg
