"""One lasting Figure, wiped, drawn on and recorded again and again."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache, partial
from io import BytesIO
from textwrap import wrap
from typing import Any

from matplotlib import rc_context, rcParams, style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from ...plots.colours import GREY
from ...plots.fonts import lend_fonts, without_glyph_warnings
from ...plots.labels import literal
from ...plots.layout import RC
from .recorder import DPI, Recorder

WIDTH = 9.0  # inches, shown at 100 pixels each: the width of a notebook on a small laptop


@cache
def _defaults() -> dict[str, Any]:
    with style.context(["default", RC, {"svg.hashsalt": "nnkit"}]):
        return {name: rcParams[name] for name in rcParams if name != "backend"}


def look() -> AbstractContextManager[None]:
    """The course's style, whatever the user's. Setting only what differs spares the validation."""
    return rc_context({k: value for k, value in _defaults().items() if rcParams[k] is not value})


def _data(ax: Axes) -> list[Artist]:
    legend = [ax.legend_] if ax.legend_ else []
    return [*ax.images, *ax.artists, *ax.collections, *ax.patches, *ax.lines, *ax.texts, *legend]


def _frame(ax: Axes) -> list[Any]:
    """What decides where an Axes puts its data."""
    place = ax.get_position(original=True).bounds
    return [place, ax.viewLim.bounds, ax.get_aspect(), ax.get_xscale(), ax.get_yscale()]


def _ticks(axis: Any) -> list[Any]:
    ticks = axis.get_majorticklocs().tolist()
    return [axis.get_label_text(), ticks, axis.get_major_formatter().format_ticks(ticks)]


class Screen:
    def __init__(self, height: float) -> None:
        self.figure = Figure((WIDTH, height), dpi=DPI, facecolor="white", layout="none")
        FigureCanvasAgg(self.figure)
        self._recorder = Recorder(*self.figure.bbox.size)
        self._layers: dict[str, tuple[object, set[Artist]]] = {}
        self._recordings: dict[Artist, tuple[Any, list[str], dict[str, str]]] = {}

    def keep(self, owner: object, draw: Callable[[], None], layer: str = "") -> None:
        """What `draw` adds outlasts `wipe`, and is drawn anew only for another `owner`."""
        last, kept = self._layers.pop(layer, (None, set()))
        if owner != last or not all(artist.axes for artist in kept):
            for artist in kept & self._artists():  # a user may have cleared an Axes
                artist.remove()
            before = self._artists()
            draw()
            kept = self._artists() - before
        self._layers[layer] = owner, kept

    @property
    def _kept(self) -> set[Artist]:
        return {artist for _, kept in self._layers.values() for artist in kept}

    def _artists(self) -> set[Artist]:
        return {artist for ax in self.figure.axes for artist in _data(ax)}

    def wipe(self) -> None:
        """Take the last picture's data off every Axes. Far quicker than `ax.clear()`."""
        for artist in self._artists() - self._kept:
            artist.remove()
        for ax in self.figure.axes:
            ax.containers.clear()
            ax.title.set_text("")
            if ax.get_autoscalex_on() or ax.get_autoscaley_on():
                ax.relim()

    def record(self) -> tuple[list[str], dict[str, str]]:
        """The names of the picture's pieces in order, and the JSON of every piece."""
        # Ticks take most of matplotlib's time. Like what is kept, they seldom need a new recording.
        lasting: dict[Artist, Any] = {}
        kept = self._kept
        for ax in self.figure.axes:
            frame = _frame(ax)
            lasting |= {artist: frame for artist in kept if artist.axes is ax}
            if ax.axison:
                lasting |= dict.fromkeys(ax.spines.values(), frame)
                lasting |= {axis: [frame, _ticks(axis)] for axis in (ax.xaxis, ax.yaxis)}
        self._recordings = {
            artist: old for artist, old in self._recordings.items() if old[0] == lasting.get(artist)
        }
        self._recorder.begin()
        for artist, state in lasting.items():
            artist.draw = partial(self._draw_once, artist, state)
        try:
            self.figure.draw(self._recorder)
        finally:
            for artist in lasting:
                del artist.draw
        self._recorder.flush()
        return self._recorder.order, self._recorder.pieces

    def _draw_once(self, artist: Artist, state: Any, recorder: Recorder) -> None:
        recorder.flush()
        if artist not in self._recordings:
            before, recorder.pieces, start = recorder.pieces, {}, len(recorder.order)
            type(artist).draw(artist, recorder)
            recorder.flush()
            self._recordings[artist] = state, recorder.order[start:], recorder.pieces
            recorder.pieces, recorder.order[start:] = before, []
        _, order, pieces = self._recordings[artist]
        recorder.order += order
        recorder.pieces |= pieces

    def export(self, kind: str, notes: list[str], dpi: int = 2 * DPI) -> bytes:
        """matplotlib's own rendering as a file of this kind, with any `notes` written below."""
        lines = [line for note in notes for line in wrap(note, 128)]
        with look(), without_glyph_warnings():
            footer = self.figure.text(0.01, -0.015, " ".join(lines), size=9, color=GREY, va="top")
            try:
                lines += wrap(lend_fonts(self.figure), 128)
                footer.set_text(literal("\n".join(lines)))
                below = 0.17 * len(lines) + 0.1 if lines else 0
                box = Bbox.from_extents(0, -below, *self.figure.get_size_inches())
                self.figure.savefig(file := BytesIO(), format=kind, dpi=dpi, bbox_inches=box)
            finally:
                footer.remove()
        return file.getvalue()
