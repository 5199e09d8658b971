"""Letters that matplotlib's own font lacks. Any warning of a missing glyph fails a test."""

from io import BytesIO

import matplotlib
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import pyplot
from matplotlib.font_manager import fontManager

from nnkit import plots, text, widgets
from nnkit.plots import fonts

NOTE = "No usable font has U+597D"


def write_font(path):
    """A font that draws 好 and 差 as triangles."""
    pen, builder = TTGlyphPen(None), FontBuilder(1000)
    pen.moveTo((0, 0))
    pen.lineTo((450, 800))
    pen.lineTo((900, 0))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "triangle"], pen.glyph())
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap(dict.fromkeys(map(ord, "好差"), "triangle"))
    builder.setupGlyf(glyphs)
    builder.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Triangles", "psName": "Triangles"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(path)


@pytest.fixture(params=[True, False], ids=["with a font", "without"])
def installed(request, monkeypatch, tmp_path):
    """Whether the machine has a font for Chinese, which matplotlib has not yet listed."""
    write_font(font := str(tmp_path / "triangles.ttf"))
    (damaged := tmp_path / "damaged.ttf").write_text("no font")
    own = [entry for entry in fontManager.ttflist if matplotlib.get_data_path() in entry.fname]
    monkeypatch.setattr(fontManager, "ttflist", own)
    monkeypatch.setattr(fonts, "findSystemFonts", lambda: [str(damaged), *[font] * request.param])
    monkeypatch.setattr(fonts, "_installed", fonts._installed.__wrapped__)
    monkeypatch.setattr(fonts, "_families", fonts._families.__wrapped__)
    return request.param


def test_a_figure_borrows_a_font_or_says_why_not(installed, caplog):
    settings, ax = matplotlib.rcParams["font.family"].copy(), plots.axes()
    pyplot.close(ax.figure)
    plots.confusion(ax, ["好", "差"], ["好", "好"])
    title = ax.figure.suptitle("好.csv", weight="bold")
    ax.figure.savefig(BytesIO(), dpi=30, bbox_inches="tight")
    for label in [title, *ax.get_xticklabels()]:
        assert ("Triangles" in label.get_fontfamily()) == installed
    assert (NOTE in ax.figure.get_supxlabel()) != installed
    assert not caplog.records
    assert matplotlib.rcParams["font.family"] == settings and repr(ax.figure).startswith("<Figure")


def test_so_does_a_panels_still(installed, tmp_path):
    model = text.linear_model().fit(["好", "差"] * 4, ["好", "差"] * 4)
    widgets.review(model, review="好").save(tmp_path / "still.svg")
    picture = (tmp_path / "still.svg").read_text(encoding="utf-8")
    assert ("Triangles" in picture, NOTE in picture) == (installed, not installed)
