"""Panels as an instructor writes them, in plain matplotlib."""

import json

import numpy as np
import pytest

from nnkit.widgets import Animated, Panel, Spots, controls


def panel_that(draw):
    class Own(Panel):
        def __init__(self):
            super().__init__({"k": controls.whole("k", 1, 1, 9)})
            self.ax, self.side = self.add_axes(1, 7), self.add_axes(8, 8.2)

        def draw(self):
            draw(self, self.ax, self.settings["k"])
            return ""

    return Own().start()


def colour_bar(panel, ax, k):
    panel.figure.colorbar(ax.imshow(k * np.eye(3)), ax=ax)


EXTRAS = {
    "colour bar": colour_bar,
    "kept colour bar": lambda p, ax, k: p.keep(lambda: colour_bar(p, ax, k), until=k),
    "colour bar in its own Axes": lambda p, ax, k: p.figure.colorbar(ax.imshow([[0, k]]), p.side),
    "twin": lambda p, ax, k: ax.twinx().plot([0, k]),
    "inset": lambda p, ax, k: ax.inset_axes((0.1, 0.1, 0.3, 0.3)).plot([0, k]),
    "figure's text": lambda p, ax, k: p.figure.text(0.5, 0.5, f"k = {k}"),
    "figure's title": lambda p, ax, k: p.figure.suptitle(f"k = {k}"),
    "figure's legend": lambda p, ax, k: p.figure.legend(ax.plot([0, k]), [f"k = {k}"]),
    "default colours": lambda p, ax, k: ax.plot([0, k]),
    "table": lambda p, ax, k: ax.table([[k]]),
    "sometimes kept": lambda p, ax, k: k > 1 and p.keep(lambda: ax.text(0, 0, "!"), until=True),
}


@pytest.mark.parametrize("draw", EXTRAS.values(), ids=EXTRAS)
def test_nothing_piles_up(draw):
    panel = panel_that(draw)
    first, png = panel._session.picture.order, bytes(panel.image.value)
    panel.set(k=2)
    assert panel.error is None and panel._session.picture.order != first
    for k in 3, 1:
        panel.set(k=k)
    assert panel._session.picture.order == first and bytes(panel.image.value) == png


@pytest.mark.parametrize(
    ("draw", "name"),
    [
        (lambda p, ax, k: ax.bar([1], [k], hatch="//"), "hatches"),
        (lambda p, ax, k: ax.fill_between([0, 1], [k, k], hatch="x"), "hatches"),
        (lambda p, ax, k: ax.pcolormesh(np.eye(3), shading="gouraud"), "Gouraud"),
    ],
)
def test_what_cannot_be_drawn_is_refused_by_name(draw, name):
    panel = panel_that(draw)
    assert panel.error and name in panel.caption.value


def test_what_is_kept_is_drawn_once_for_each_value():
    calls = []
    panel = panel_that(lambda p, ax, k: p.keep(lambda: calls.append(ax.plot([k])), until=k > 2))
    for k in 2, 3, 4:
        panel.set(k=k)
    assert len(calls) == 2 and len(panel.ax.lines) == 1


class Doubling(Animated):
    length = 5
    clears = {"first": ["factor"]}

    def __init__(self):
        first, factor = controls.whole("First", 1, 1, 9), controls.whole("Factor", 2, 2, 9)
        super().__init__({"first": first, "factor": factor})
        self.ax, self.moves = self.add_axes(1, 8), []

    def history(self):
        self.moves.append(self.changed)
        value, factor = self.settings["first"], self.settings["factor"]
        while True:
            yield value
            value *= factor

    def draw(self):
        self.curve(self.ax, {"value": self.frames})
        Spots(self.ax, "origin", points=[(0, 0)], click=lambda _: {"first": 3})
        return str(self.frame)


def test_an_instructors_panel_plays_is_touched_and_knows_what_changed(hand):
    panel = Doubling().start()
    assert panel.caption.value == "32" and json.loads(panel._view.scene)["clock"]["end"] == 5
    assert hand.click(panel, "origin").caption.value == "96"
    panel.set(factor=3)
    panel.reset()
    panel.step()
    assert panel.caption.value == "3" and panel.moves[1:] == [{"first"}, {"first", "factor"}]
