"""Gestures, keys and a saved page in Firefox. Playwright cannot drive Debian's; Marionette can."""

import shutil
import socket

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from nnkit import widgets

driver = pytest.importorskip("marionette_driver")
Keys = driver.keys.Keys


class Firefox:
    def __init__(self, remote):
        self.remote = remote

    def until(self, condition):
        wait = driver.Wait(self.remote, timeout=60)
        wait.until(lambda _: self.run(f"return !!({condition})"), message=condition)

    def run(self, script):
        return self.remote.execute_script(script, sandbox=None)

    def shows(self, selector, text):
        self.until(f"document.querySelector({selector!r})?.innerText.includes({text!r})")

    def press(self, label):
        self.remote.find_element("xpath", f"//button[normalize-space()='{label}']").click()

    def key(self, key):
        self.remote.actions.sequence("key", "keys").send_keys(key).perform()

    def pull(self, ax, *places):
        """With one place, it is a click."""
        box = self.run(
            "return document.querySelector('.nnkit-view canvas').getBoundingClientRect().toJSON()"
        )
        mouse = self.remote.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        for k, (x, y) in enumerate(ax.transData.transform(places) / ax.figure.bbox.size):
            x, y = box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]
            mouse.pointer_move(round(x), round(y), duration=100)
            if k == 0:
                mouse.pointer_down()
        mouse.pointer_up().perform()


@pytest.fixture
def firefox(tmp_path):
    path = shutil.which("firefox-esr") or pytest.skip("firefox-esr is not on the PATH")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # Firefox's own calls home go to a proxy on loopback that answers nothing.
    with socket.create_server(("127.0.0.1", 0)) as nowhere:
        prefs = {"network.proxy.type": 1}
        for scheme in "http", "ssl":
            prefs[f"network.proxy.{scheme}"] = "127.0.0.1"
            prefs[f"network.proxy.{scheme}_port"] = nowhere.getsockname()[1]
        log = str(tmp_path / "gecko.log")
        remote = driver.marionette.Marionette(
            port=port, bin=path, headless=True, prefs=prefs, gecko_log=log
        )
        try:
            remote.start_session()
            remote.set_window_rect(width=1366, height=768)
            yield Firefox(remote)
        finally:
            remote.cleanup()


def touch_and_present(firefox):
    ax = widgets.activation()._ax
    firefox.shows(".nnkit-caption", "At s = −1.0")
    firefox.pull(ax, (-1, 0), (0.5, 1), (3.99, 1))
    firefox.shows(".nnkit-caption", "At s = 4.0")
    firefox.press("Present")
    firefox.shows(":popover-open .nnkit-prompt", "How steep")
    firefox.shows(".nnkit-caption", "At s = −3.0")
    firefox.until("document.fullscreenElement")
    firefox.until("document.querySelector('.nnkit-view canvas').clientWidth > 0.8 * innerWidth")
    firefox.pull(ax, (0, 1))
    firefox.shows(".nnkit-caption", "slope is 0.250")
    firefox.key(Keys.PAGE_DOWN)
    firefox.shows(".nnkit-prompt", "negative")
    firefox.key("a")
    firefox.until("document.querySelector('.nnkit-answer').offsetHeight")
    firefox.key(Keys.ESCAPE)
    firefox.until("!document.querySelector(':popover-open') && !document.fullscreenElement")


def test_a_saved_page(firefox, tmp_path):
    widgets.activation().prompts().save(tmp_path / "a.html")
    firefox.remote.navigate((tmp_path / "a.html").as_uri())
    touch_and_present(firefox)
    firefox.until("location.search.startsWith('?try=2')")


def test_a_live_panel(firefox, server):
    folder, url, token = server
    cell = new_code_cell("import nnkit.widgets\nnnkit.widgets.activation().prompts()")
    spec = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=[cell], metadata=spec), folder / "firefox.ipynb")
    firefox.remote.navigate(f"{url}lab/tree/firefox.ipynb?token={token}")
    kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    firefox.until(f"{kernel}?.connectionStatus == 'connected'")
    firefox.until("!document.querySelector('#jupyterlab-splash')")
    firefox.run("jupyterapp.commands.execute('notebook:run-all-cells')")
    touch_and_present(firefox)
