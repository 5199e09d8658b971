"""The site, built once, in Chromium with every other host blocked. It needs `.[book]`."""

import os
import re
import subprocess
import sys
from functools import partial
from html import unescape
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

REVIEWS = os.environ.get("NNKIT_REVIEWS", "")  # before any fixture takes it away


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a course") / "book"
    command = [sys.executable, "-c", "from nnkit.cli import main; main()", "book", folder]
    subprocess.run(command, check=True, env=os.environ | {"NNKIT_REVIEWS": REVIEWS})
    return folder


@pytest.fixture(scope="session")
def served(site):
    """Below the root, as on GitHub Pages."""
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/book"
        server.shutdown()


@pytest.fixture(params=["folder", "server"])
def root(request, site, served):
    return served if request.param == "server" else site.as_uri()


@pytest.fixture
def page(browser, served):
    page, faults = browser.new_page(viewport={"width": 1366, "height": 768}), []
    page.route(
        lambda url: not url.startswith((served, "file:")),
        lambda route: (faults.append(route.request.url), route.abort()),
    )
    page.on("pageerror", lambda error: faults.append(error))
    page.on("response", lambda response: response.ok or faults.append(response.url))
    yield page
    page.close()
    assert faults == []


class Reader:
    """One recorded panel, as a reader sees and handles it."""

    def __init__(self, page, k=0):
        self.page, self.panel = page, page.locator(".nnkit-saved").nth(k)
        self.caption, self.canvas = self.part(".nnkit-caption"), self.part("canvas")
        self.time, self.tip = self.part(".nnkit-clock output"), self.part(".nnkit-tip")

    def part(self, selector):
        return self.panel.locator(selector)

    def settle(self):
        expect(self.panel).to_have_attribute("aria-busy", "false")
        self.page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        return self

    def reach(self):
        self.panel.evaluate("panel => panel.scrollIntoView({behavior: 'instant'})")
        return self.settle()

    def press(self, label):
        self.panel.get_by_role("button", name=label, exact=True).click()
        return self.settle()

    def control(self, name):
        return self.part(f"label > [name={name}]")

    def controls(self):
        """What each control says, by its name."""
        return self.panel.evaluate("""panel => Object.fromEntries(
            [...panel.querySelectorAll("label > [name]")].map(input => [input.name,
                input.type == "checkbox" ? (input.checked ? "True" : "False") :
                input.type == "range" ? input.nextSibling.textContent :
                input.selectedOptions[0].text.replace(/^drawing.*/, input.value)
            ]))""")

    def at(self, ax, place):
        """Where on the screen a place is, given the Axes of a live twin."""
        box = self.canvas.bounding_box()
        x, y = ax.transData.transform(place) / ax.figure.bbox.size
        return box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]

    def spot(self, twin, name, k=0):
        spots = twin._session.spots()[name]
        return self.at(spots.axes, spots.ends[k].mean(axis=0))

    def click(self, twin, name, k=0):
        self.page.mouse.click(*self.spot(twin, name, k))
        return self.settle()

    def pull(self, twin, name, place, k=0):
        self.page.mouse.move(*self.spot(twin, name, k))
        self.page.mouse.down()
        self.page.mouse.move(*self.at(twin._session.spots()[name].axes, place), steps=8)
        self.page.mouse.up()
        return self.settle()

    def agrees_with(self, twin):
        return self.caption.text_content() == unescape(re.sub("<.*?>", "", twin.caption.value))


@pytest.fixture
def read(page, site):
    """Opens the lesson of some number, and goes to its panel k."""

    def open_lesson(number, k=0):
        page.goto(next(site.glob(f"{number:02}_*.html")).as_uri())
        return Reader(page, k).reach()

    return open_lesson


@pytest.fixture
def reader(page):
    return partial(Reader, page)
