"""Runs first in a lesson's kernel: collects its panels, to put them into the views of the site."""

import json
from pathlib import Path

from IPython import get_ipython

from nnkit.widgets import Panel, controls

panels = []
get_ipython().display_formatter.ipython_display_formatter.for_type(Panel, panels.append)


def label_of(widget, value):
    is_drawing = isinstance(widget, controls.Numbers) and widget.layout.display
    return (value if is_drawing else controls.label(widget, value, 90)) or "(nothing)"


def value_of(widget, label):
    if hasattr(widget, "options"):
        return next(value for value in controls.options(widget) if label_of(widget, value) == label)
    if isinstance(widget.value, str):
        return "" if label == "(nothing)" else label
    return label == "True" if isinstance(widget.value, bool) else float(label)


def replay(panel, views):
    """Press the same Try buttons, and move only the controls that were live."""
    last = 0
    for tried, shown, live, time in views:
        if tried != last:
            panel._view.prompts.children[tried - 1].click()
        last = tried
        moves = {name: value_of(panel.controls[name], shown[name]) for name in live}
        if panel.timeline:
            moves[panel.clock] = int(time)
        panel.set(**panel.settings | moves)
        labels = {name: label_of(panel.controls[name], panel.settings[name]) for name in shown}
        yield labels, panel.caption.value, panel.code


def answer(path):
    """Replace each panel's views in that file by its controls, caption and code in them."""
    views = json.loads(Path(path).read_text())
    Path(path).write_text(
        json.dumps([[*replay(*pair)] for pair in zip(panels, views, strict=True)])
    )
