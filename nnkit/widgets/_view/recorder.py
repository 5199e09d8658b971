"""A matplotlib renderer that writes down shapes instead of making pixels. painter.js replays them.

A shape is a list whose first entry is its kind. Places are whole numbers: sixteenths of a pixel
from the bottom left, at 100 pixels an inch. An artist's shapes make a *piece*, which is named
after its content, so that a piece that stays the same from picture to picture is sent once.
"""

import json
from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from hashlib import blake2b
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.font_manager import findfont, get_font
from matplotlib.path import Path

from ..._support.arrays import Array

DPI, FINE = 100, 16
_encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
ARTIST = 3  # the depth of matplotlib's groups: a figure, its Axes, their artists
NO_CLIP = None, (None, None)


def places(xy: Any) -> list[int]:
    return (FINE * np.asarray(xy)).clip(-1e6, 1e6).round().astype(int).ravel().tolist()


def _css(rgba: Any) -> str:
    return "#" + bytes(round(255 * part) for part in rgba).hex()


@cache
def _advance(font_file: str, letter: str) -> float:
    """A letter's width, in units of the font's size. The browser supplies those that it lacks."""
    font = get_font(font_file)
    if not font.get_char_index(ord(letter)):
        return 1
    font.set_size(100, 72)
    return font.load_char(ord(letter)).linearHoriAdvance / 65536 / 100


class Recorder(RendererBase):
    """`order` names the pieces to draw. `pieces` has the JSON of those, and of any they name."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.width, self.height = width, height
        self.begin()

    def begin(self) -> None:
        self.order: list[str] = []
        self.pieces: dict[str, str] = {}
        self._shapes: list[Any] = []
        self._depth, self._box, self._path = 0, None, None

    def store(self, value: Any) -> str:
        text = _encode(value)
        name = b64encode(blake2b(text.encode(), digest_size=6).digest()).decode()
        self.pieces[name] = text
        return name

    def add(self, gc: Any, *shape: Any) -> None:
        box, (path, transform) = (gc.get_clip_rectangle(), gc.get_clip_path()) if gc else NO_CLIP
        if box is not self._box or path is not self._path:
            outline = [] if path is None else self._outline(path, transform)
            self._shapes.append(["clip", box and places(box.extents), *outline])
            self._box, self._path = box, path
        self._shapes.append(shape)

    def flush(self) -> None:
        if self._shapes:
            self.order.append(self.store(self._shapes))
            self._shapes, self._box, self._path = [], None, None

    def aside(self, artists: Iterable[Artist]) -> list[str]:
        """The pieces of artists that are not to be drawn now."""
        self.flush()
        start = len(self.order)
        for artist in artists:
            artist.draw(self)
            self.flush()
        names, self.order[start:] = self.order[start:], []
        return names

    # What matplotlib calls.

    def open_group(self, s: str, gid: Any = None) -> None:
        self._depth += 1
        if self._depth <= ARTIST:
            self.flush()

    def close_group(self, s: str) -> None:
        if self._depth <= ARTIST:
            self.flush()
        self._depth -= 1

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def points_to_pixels(self, points: Any) -> Any:
        return points * DPI / 72

    def get_image_magnification(self) -> float:
        return 2

    def _pen(self, gc: Any, face: Any) -> list[Any]:
        """Fill, stroke, width, dashes and cap."""
        if gc.get_hatch():
            raise ValueError("A panel cannot draw hatches. Use a colour or dashes instead.")
        if face is not None and gc.get_forced_alpha():
            face = (*face[:3], gc.get_alpha())
        width, dashes = self.points_to_pixels(gc.get_linewidth()), gc.get_dashes()[1]
        return [
            None if face is None else _css(face),
            _css(gc.get_rgb()) if width else None,
            round(width, 2),
            [] if dashes is None else [round(self.points_to_pixels(d), 2) for d in dashes],
            gc.get_capstyle().replace("projecting", "square"),
        ]

    def _outline(self, path: Path, transform: Any) -> list[Any]:
        """The places, and a letter for each: move, line, quadratic, cubic or close."""
        path = path.cleaned(transform, remove_nans=True, curves=True)
        letters = path.codes[:-1].tobytes().translate(bytes.maketrans(b"\1\2\3\4O", b"MLQCZ"))
        return [places(path.vertices[:-1]), letters.decode()]

    def draw_path(self, gc: Any, path: Path, transform: Any, rgbFace: Any = None) -> None:
        self.add(gc, "path", self._pen(gc, rgbFace), *self._outline(path, transform))

    def draw_markers(
        self, gc: Any, marker: Path, marker_trans: Any, path: Path, trans: Any, rgbFace: Any = None
    ) -> None:
        xy = trans.transform(path.vertices)
        at = places(xy[np.isfinite(xy).all(axis=1)])
        self.add(gc, "path", self._pen(gc, rgbFace), *self._outline(marker, marker_trans), at)

    def draw_path_collection(
        self, gc: Any, transform: Any, paths: Any, *rest: Any, **kw: Any
    ) -> None:
        own_transforms, offsets, _, faces, colours, widths, dashes = rest[:7]
        straight = len(colours) and {len(path) for path in paths} == {2}
        if not straight or len(own_transforms) or np.any(offsets) or len(faces) or dashes[0][1]:
            return super().draw_path_collection(gc, transform, paths, *rest, **kw)
        # A network's weights: hundreds of straight lines, which one by one would take too long.
        ends = transform.transform(np.concatenate([path.vertices for path in paths]))
        inks = (255 * colours).round().astype(np.uint8).tobytes().hex()
        self.add(gc, "lines", places(ends), inks, places(self.points_to_pixels(np.array(widths))))

    def draw_gouraud_triangles(self, *_: Any) -> None:
        raise ValueError("A panel cannot draw Gouraud shading. Use shading='flat' or imshow.")

    def draw_image(self, gc: Any, x: float, y: float, im: Array, transform: Any = None) -> None:
        self.draw_stretched(gc, im, (x, y, x + im.shape[1] / 2, y + im.shape[0] / 2))

    def draw_stretched(self, gc: Any, pixels: Array, box: Any) -> None:
        """RGB or RGBA bytes, their rows running upwards, for the canvas to stretch over a box."""
        rises = pixels.copy()  # from row to row, since those compress well
        rises[1:] -= pixels[:-1]
        data = b64encode(rises.transpose(2, 0, 1).tobytes()).decode()
        self.add(gc, "image", self.store([*pixels.shape, data]), places(box))

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> Any:
        if ismath:
            return super().get_text_width_height_descent(s, prop, ismath)
        font, size = findfont(prop), self.points_to_pixels(prop.get_size_in_points())
        return size * sum(_advance(font, letter) for letter in s), 0.97 * size, 0.21 * size

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if ismath:
            return super().draw_text(gc, x, y, s, prop, angle, ismath, mtext)
        size = self.points_to_pixels(prop.get_size_in_points())
        font = f"{prop.get_style()} {prop.get_weight()} {size:.1f}px"
        # The browser's font may be narrower than ours, so it needs to know which end to keep.
        align = mtext.get_horizontalalignment() if mtext and not angle else "center"
        width = self.get_text_width_height_descent(s, prop, False)[0]
        self.add(gc, "text", s, places([x, y, width]), angle, align, font, _css(gc.get_rgb()))
