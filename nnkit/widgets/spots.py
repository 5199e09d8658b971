"""Invisible spots in a picture that answer the mouse, a finger or the keyboard."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from .._support.arrays import Array
from ._view.recorder import Recorder, places

Moves = dict[str, Any]  # new values for some controls


def _filled_in(path: Array) -> Array:
    """Places along a path, at most 2 pixels apart: a quick hand leaves wide gaps."""
    travelled = np.r_[0, np.hypot(*np.diff(path, axis=0).T).cumsum()]
    stops = np.linspace(0, travelled[-1], 1 + min(int(np.ceil(travelled[-1] / 2)), 2000))
    return np.column_stack([np.interp(stops, travelled, column) for column in path.T])


class Spots(Artist):
    """Places in an Axes, and what they do. The browser needs no Python to show a tip.

    One of `points` (n, 2), `lines` (n, 2, 2) and `boxes` (n, 4: left, right, bottom, top) says
    where they are, in the data's units. A point or a line is touched from `reach` pixels away.
    Where spots overlap, the last one made wins. Spots named "caption" are the caption's elements
    with the attribute `data-spot="k"`, and their points are NaN. For the spot k:

    tips[k]     is shown on hover, after `heading`. That of `buttons` only names what a click does.
    shows[k]    lists artists to draw on hover.
    links[k]    lights it together with all spots of the same link.
    times[k]    is where the scrubber goes when it is dragged over.
    click(k)    returns new values for controls.
    drag(k, xy) does too, given the places (m, 2) that the pointer has passed since the last call.
                For a `stroke` they lie close together, and a mere click does nothing.
    """

    zorder = 99

    def __init__(
        self,
        ax: Axes,
        name: str,
        *,
        points: ArrayLike | None = None,
        lines: ArrayLike | None = None,
        boxes: ArrayLike | None = None,
        reach: float = 7,
        heading: str = "",
        tips: Iterable[str] = (),
        shows: Sequence[Sequence[Artist]] = (),
        links: Iterable[int] = (),
        times: Iterable[int] = (),
        click: Callable[[int], Moves] | None = None,
        drag: Callable[[int, Array], Moves] | None = None,
        stroke: bool = False,
        buttons: bool = False,
    ) -> None:
        super().__init__()
        if points is not None:
            lines = np.reshape(points, (-1, 1, 2)).repeat(2, axis=1)
        ends = np.reshape(boxes, (-1, 2, 2)).mT if lines is None else lines  # type: ignore[arg-type]
        self.ends: Array = np.reshape(ends, (-1, 2, 2)).astype(float)
        self.tips, self.shows, self.click, self.drag = list(tips), shows, click, drag
        self.stroke, self.buttons = stroke, buttons
        self._facts = {"name": name, "box": lines is None, "reach": reach, "heading": heading}
        self._facts |= {"links": [*map(int, links)], "times": [*map(int, times)]}
        self.set_gid(name)
        self.set_in_layout(False)
        ax.add_artist(self)

    def touch(self, k: int, path: list[list[float]] | None) -> Moves:
        """What a click on the spot k does, or a drag from it along a path of pixels."""
        if path and self.drag:
            pixels = _filled_in(np.array(path)) if self.stroke else path
            return self.drag(k, self.get_transform().inverted().transform(pixels))
        # The click may be meant for an earlier picture, with more spots.
        return self.click(k) if self.click and k < len(self.ends) else {}

    def draw(self, renderer: Any) -> None:
        if not isinstance(renderer, Recorder):
            return
        each = {artist: None for artists in self.shows for artist in artists}
        pieces = {artist: renderer.aside([artist]) for artist in each}
        shows = [[name for artist in group for name in pieces[artist]] for group in self.shows]
        ends = self.get_transform().transform(self.ends.reshape(-1, 2))
        does = {"click": bool(self.click), "drag": bool(self.drag), "shows": shows}
        does |= {"stroke": self.stroke, "buttons": self.buttons}
        where = renderer.store(places(np.nan_to_num(ends, nan=-999)))
        renderer.add(None, "spots", where, self._facts | does | {"tips": self.tips})
        renderer.flush()
