"""The default playground in a real JupyterLab and Chromium, set up by the browser tests' code."""

import shutil
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from .timing import PEERS, comparison

PLAY = ["Play in Chromium", "Frames", "Frames a second", "Must"]
MOVES = 15
PLAYGROUND = "import nnkit.widgets\nnnkit.widgets.playground()"
INTERACT = f"""import sys
sys.path.insert(0, {str(Path(__file__).parents[1])!r})
from benchmarks import interact_peer
interact_peer.show()"""

# Notes when a key goes down, and the first screen refresh after each picture is decoded.
WATCH_MOVES = """() => {
    window.shown = [];
    document.addEventListener("keydown", () => { window.pressed = performance.now() }, true);
    document.addEventListener("load", async event => {
        await event.target.decode?.();
        requestAnimationFrame(() => shown.push(performance.now()));
    }, true);
}"""
# Notes the screen refreshes that have a new picture. Asking for `decode` would slow Play down.
WATCH_PLAY = """() => {
    window.shown = [];
    const note = time => shown.at(-1) == time || shown.push(time);
    document.addEventListener("load", () => requestAnimationFrame(note), true);
}"""


def chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def notebook(watch, *cells):
    """A `Lab` in which the cells have run, and then the script `watch`."""
    from tests.browser import conftest

    with ExitStack() as stack:

        def fixture(function, *arguments):
            return stack.enter_context(contextmanager(function.__wrapped__)(*arguments))

        folders = SimpleNamespace(mktemp=lambda _: Path(stack.enter_context(TemporaryDirectory())))
        browser = fixture(conftest.browser)
        lab = fixture(conftest.lab, browser, fixture(conftest.server, browser, folders))
        lab.open(*cells)
        for index in range(len(cells)):
            lab.run(index)
        lab.page.wait_for_timeout(2000)
        lab.page.evaluate(watch)
        yield lab


def move(page, index):
    """Seconds from a key press on a cell's Seed slider to the new picture."""
    cell = page.locator(".jp-CodeCell").nth(index)
    cell.evaluate("cell => cell.scrollIntoView()")
    cell.locator(".widget-slider", has_text="Seed").locator(".noUi-handle").focus()
    page.wait_for_timeout(300)
    page.evaluate("shown.length = 0")
    page.keyboard.press("ArrowRight")
    page.wait_for_function("shown.length", polling=100)
    return page.evaluate("shown[0] - pressed") / 1000


def slider():
    work = f"Slider to new pixels in Chromium, retraining included (median of {MOVES})"
    if not chromium():
        yield [work, "not timed: no Chromium"] + [""] * (len(PEERS) - 2)
        return
    with notebook(WATCH_MOVES, PLAYGROUND, INTERACT) as lab:
        times = [[move(lab.page, index) for index in (0, 1)] for _ in range(MOVES)]
    a, b = map(median, zip(*times))
    peer, reached = "`interact`, MLPClassifier, a new figure", "60 epochs each"
    yield comparison(work, a, peer, b, reached, must=3, aim=8)


def play():
    work = "Default playground (median of 3 plays)"
    if not chromium():
        yield [work, "not timed: no Chromium", "", ""]
        return
    plays = []
    with notebook(WATCH_PLAY, PLAYGROUND) as lab:
        for _ in range(3):
            lab.page.evaluate("shown.length = 0")
            lab.press("Play")
            lab.page.wait_for_function("performance.now() - shown.at(-1) > 1000", polling=200)
            shown = lab.page.evaluate("shown")
            plays.append((1000 * (len(shown) - 1) / (shown[-1] - shown[0]), len(shown)))
    rate, frames = sorted(plays)[1]
    yield [work, str(frames), f"**{rate:.1f}**", f"20 {'met' if rate >= 20 else 'missed'}"]
