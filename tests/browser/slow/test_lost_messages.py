"""Jupyter resends nothing. These tests stand in the kernel's websocket, and drop one message."""

import pytest
from playwright.sync_api import expect

from nnkit import widgets


class Wire:
    def __init__(self, page):
        self.wanted, self.sockets = None, []
        page.route_web_socket("**/channels*", self.connect)

    def connect(self, page):
        server = page.connect_to_server()
        page.on_message(lambda message: self.lost(message) or server.send(message))
        server.on_message(lambda message: self.lost(message) or page.send(message))
        self.sockets.append(page)

    def lose(self, text):
        """Drop the next message, either way, that holds this text."""
        assert self.wanted is None, f"no message held {self.wanted}"
        self.wanted = text and text.encode()

    def lost(self, message):
        if self.wanted and self.wanted in message:
            self.wanted = None
            return True


@pytest.fixture
def wire(lab):
    wire = Wire(lab.page)
    lab.open("import nnkit, time\nnnkit.widgets.playground(epochs=300)", "time.sleep(5)")
    lab.run(0)
    lab.settle()
    yield wire
    wire.lose(None)


@pytest.mark.parametrize("lost", ['"kind":"click"', '"scene": "'])
def test_a_click_counts_once_whichever_message_is_lost(lab, wire, lost):
    twin = widgets.playground()
    wire.lose(lost)
    lab.page.mouse.click(*lab.spot(twin, "neurons", 2))
    expect(lab.caption()).to_contain_text("without neuron 2 ")
    lab.page.mouse.click(*lab.spot(twin, "neurons", 0))
    expect(lab.caption()).to_contain_text("without neuron 0, 2 ")


@pytest.mark.parametrize("lost", ['"kind":"at"', '"kind":"frames"', '"parcel": "'])
def test_play_gets_to_the_end_over_a_loss_and_a_new_connection(lab, wire, lost):
    lab.press("Reset")
    lab.settle()
    wire.lose(lost)
    lab.press("Play")
    expect(lab.time()).not_to_have_text("0")
    wire.sockets[-1].close(code=4000)
    expect(lab.caption()).to_contain_text("After 300 epochs", timeout=60_000)
    assert len(wire.sockets) > 1
    lab.press("Step")
    expect(lab.caption()).to_contain_text("After 301 epochs")


@pytest.mark.parametrize("lost", ['"state":{"value":1}', '"scene": "'])
def test_a_slider_outlives_a_lost_message(lab, wire, lost):
    lab.drag("Width", 0.2)
    wire.lose(lost)
    for seed in 1, 2:
        lab.slider("Seed").locator(".noUi-handle").press("ArrowRight")
        expect(lab.caption()).to_contain_text(f"300 epochs at learning rate 0.1 from seed {seed}")


def test_a_panel_says_that_it_waits_and_then_catches_up(lab, wire):
    lab.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")
    lab.press("Step")
    notice = lab.panels.first.locator(".nnkit-notice")
    expect(notice).to_contain_text("Waiting for the kernel")
    expect(lab.caption()).to_contain_text("After 301 epochs")
    expect(notice).to_be_empty()
    lab.settle()
    expect(lab.time()).to_have_text("301")
