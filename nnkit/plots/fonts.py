"""Installed fonts for the scripts that matplotlib's own font lacks."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import matplotlib.figure
from matplotlib.font_manager import findfont, findSystemFonts, fontManager, get_font
from matplotlib.text import Text

from .colours import GREY

NO_FONT = "Boxes? No usable font has U+{:04X}. Install one that does, and restart the kernel."


def _held(font_file: str, letters: frozenset[str]) -> frozenset[str]:
    font = get_font(font_file)
    return frozenset(letter for letter in letters if font.get_char_index(ord(letter)))


@cache
def _installed() -> dict[str, str]:
    """A file for each family of fonts. matplotlib's own list misses those installed after it."""
    for file in set(findSystemFonts()) - {font.fname for font in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):  # damaged, or made of bitmaps
            fontManager.addfont(file)
    regular_last = sorted(fontManager.ttflist, key=lambda font: font.weight == 400)
    # "Last Resort" claims every letter, and draws a box for each.
    return {font.name: font.fname for font in regular_last if "Resort" not in font.name}


@cache
def _families(letters: frozenset[str]) -> tuple[list[str], frozenset[str]]:
    """A few families that have these letters between them, and the letters that none has."""
    held, chosen = {}, []
    for family, file in sorted(_installed().items()):
        with suppress(OSError, RuntimeError):  # uninstalled since
            held[family] = _held(file, letters)
    for family in sorted(held, key=lambda family: -len(held[family])):
        if letters & held[family]:
            chosen.append(family)
            letters -= held[family]
    return chosen, letters


def lend_fonts(figure: matplotlib.figure.Figure) -> str:
    """Give each text the fonts that it needs. Returns a line on what none can show, or ""."""
    for ax in figure.axes:  # this writes the ticks' labels
        ax.get_xticklabels()
        ax.get_yticklabels()
    lacking = {}
    for text in figure.findobj(Text):
        if text.get_visible() and not text.get_text().isascii():
            letters = frozenset(filter(str.isprintable, text.get_text()))
            if missing := letters - _held(findfont(text.get_fontproperties()), letters):
                lacking[text] = missing
    if not lacking:
        return ""
    families, boxes = _families(frozenset().union(*lacking.values()))
    for text in lacking:
        text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *families])))
    return NO_FONT.format(ord(min(boxes))) if boxes else ""


@contextmanager
def without_glyph_warnings() -> Iterator[None]:
    """matplotlib would warn of every box, and of every borrowed font that lacks a weight."""
    log = logging.getLogger("matplotlib.font_manager")

    def matters(record: logging.LogRecord) -> bool:
        return "Failed to find font weight" not in record.getMessage()

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        log.addFilter(matters)
        try:
            yield
        finally:
            log.removeFilter(matters)


class Figure(matplotlib.figure.Figure):  # notebooks store its name, in "<Figure size ...>"
    """Looks for fonts only when it is drawn, so that titles added later get them too."""

    @without_glyph_warnings()
    def draw(self, renderer: Any) -> None:
        if (note := lend_fonts(self)) and not self.get_supxlabel():
            self.supxlabel(note, size=8, color=GREY)
        super().draw(renderer)

    @without_glyph_warnings()
    def get_tightbbox(self, *args: Any, **options: Any) -> Any:
        return super().get_tightbbox(*args, **options)
