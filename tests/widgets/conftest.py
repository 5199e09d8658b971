"""A student's hands, without a browser."""

import json
from itertools import count

import numpy as np
import pytest


def _in(widget):
    return getattr(widget, "children", ())


class Hand:
    def spots(self, panel, name):
        (found,) = panel.figure.findobj(lambda artist: artist.get_gid() == name)
        return found

    def tips(self, panel, name):
        return self.spots(panel, name).tips

    def click(self, panel, name, k=0):
        panel._session.touch(name, k)
        assert panel.error is None
        return panel

    def drag(self, panel, name, *places, k=0):
        pixels = self.spots(panel, name).axes.transData.transform(np.array(places, float))
        panel._session.touch(name, k, pixels.tolist())
        assert panel.error is None
        return panel

    def press(self, panel, label):
        tools = [part for box in panel.widget.children[1].children for part in [box, *_in(box)]]
        (button,) = [part for part in tools if getattr(part, "description", "") == label]
        assert not button.disabled
        button.click()
        return panel

    def begin(self, panel, n):
        """Press the button of prompt n, from wherever the controls were left."""
        self.press(self.press(panel.prompts(), f"Try {n - 1 or len(panel.starts)}"), f"Try {n}")
        panel._session.draw(0)  # the browser will ask for the start too
        assert panel.error is None
        return panel


@pytest.fixture
def hand():
    return Hand()


@pytest.fixture
def browser(monkeypatch):
    """Sends a panel a request as its page would, and returns the reply."""
    monkeypatch.setattr("nnkit.widgets.Panel.patience", np.inf)
    numbers = count()

    def send(panel, kind, **facts):
        replies = []
        monkeypatch.setattr(panel._view, "send", replies.append)
        request = {"kind": kind, "run": panel._session.run, "page": "a", "number": next(numbers)}
        panel._view._receive(None, request | facts, [])
        return replies[0] if replies else json.loads(panel._view.scene)

    return send
