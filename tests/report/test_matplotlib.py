"""Charts are the same whatever the user has set for matplotlib, which stays as it was set."""

import hashlib
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib as mpl
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.t2CharStringPen import T2CharStringPen
from matplotlib import font_manager
from PIL import Image, ImageChops

from highbohn_sim.report.drawing import text
from highbohn_sim.report.drawing.charts import NO_FONT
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


@pytest.mark.slow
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
    """One with CFF outlines, as most Chinese and Korean fonts have. Each letter is a triangle."""
    pen = T2CharStringPen(1000, None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 800))
    pen.lineTo((1000, 0))
    pen.closePath()
    builder, name = FontBuilder(1000, isTTF=False), family.replace(" ", "")
    builder.setupGlyphOrder([".notdef", "letter"])
    builder.setupCharacterMap(dict.fromkeys(map(ord, letters), "letter"))
    blank = T2CharStringPen(1000, None).getCharString()
    outlines = {".notdef": blank, "letter": pen.getCharString()}
    builder.setupCFF(name, {"FamilyName": family}, outlines, {})
    builder.setupHorizontalMetrics({".notdef": (1000, 0), "letter": (1000, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": family, "styleName": "Regular", "psName": name})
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
        write_font(tmp_path / f"{family}.otf", family, letters)
    )


def test_each_language_gets_a_font_of_its_own(install):
    for family, letters in {"Any SC": "豆まめ", "Any JP": "豆まめ", "Any KR": "豆콩"}.items():
        install(family, letters)
    found = [
        list(text.fonts_for(name).families[1:])
        for name in ("Grün", "豆", "豆まめ", "豆콩", "まめ콩")
    ]
    assert found == [[], ["Any SC"], ["Any JP"], ["Any KR"], ["Any JP", "Any KR"]]


def test_a_png_uses_an_installed_font_and_else_gives_the_letters_number(install):
    install("Other", "콩")
    png, svg = drawn("豆")
    assert png == drawn("[U+8C46]", note=NO_FONT)[0]
    assert "豆" in svg.decode()
    install("Beans", "豆")
    assert drawn("豆")[0] not in (png, drawn(" ")[0])


def print_card(highbohn, name):
    Path("own.toml").write_text(f"types.'{name}'.bean = 'red'\n[buildings.'1 {name}']", "utf-8")
    return highbohn("rules", "show", "own.toml", "--cards", "cards.pdf")


def test_a_card_with_a_letter_that_no_font_has_is_refused(install, highbohn):
    install("Beans", "豆")
    outcome = print_card(highbohn, "豆콩")
    assert outcome.status == 2
    assert "No installed font has 콩 (U+CF69), so" in outcome.err
    assert not Path("cards.pdf").exists()


def test_a_cff_font_is_not_embedded_as_truetype(install, highbohn):
    install("Beans", "豆")
    assert print_card(highbohn, "豆").status == 0
    assert b"/FontFile2" not in Path("cards.pdf").read_bytes()


@pytest.mark.skipif(not shutil.which("gs"), reason="needs Ghostscript")
def test_ghostscript_prints_a_name_in_a_cff_font(install, highbohn):
    def printed(name):
        assert print_card(highbohn, name).status == 0
        command = "gs -dPDFSTOPONERROR -dPDFSTOPONWARNING -sDEVICE=pnggray -o page.png cards.pdf"
        subprocess.run(command.split(), check=True, capture_output=True)
        with Image.open("page.png") as page:
            return page.copy()

    install("Beans", "豆")
    left, _, right, _ = ImageChops.difference(printed("豆"), printed("豆豆豆")).getbbox()
    assert right - left == pytest.approx(2 * 14, abs=3)  # two more letters of 14 points
