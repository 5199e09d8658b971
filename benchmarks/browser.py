"""Panels in a real JupyterLab and Chromium, beside those of an earlier release."""

import os
import subprocess
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import psutil  # comes with JupyterLab

from nnkit.widgets import PANELS

from .timing import comparison, duration

ROOT, RELEASE = Path(__file__).parents[1], "cac210a"
RATES = ["Pictures a second", "nnkit", RELEASE, "Ratio", "Must", "Aim"]
FIRST = ["In Chromium", "First picture", "Must"]
MEMORY = ["Moves of the playground's Seed slider", "The kernel", "The page's JavaScript"]
MOVES = 15
PLAYGROUND = "import nnkit.widgets\nnnkit.widgets.playground()"
INTERACT = f"""import sys
sys.path.insert(0, {str(ROOT)!r})
from benchmarks import interact_peer
interact_peer.show()"""

# Notes when a key goes down, and the screen refresh in which each picture is painted or decoded.
WATCH = """() => {
    window.shown = [];
    document.addEventListener("keydown", () => { window.pressed = performance.now() }, true);
    window.moments = [];
    document.addEventListener("nnkit-painted", ({detail}) => {
        shown.push(performance.now());
        moments.push(detail);
    });
    document.addEventListener("load", async ({target}) => {
        if (target.tagName !== "IMG" || target.closest(".nnkit-still")) return;
        await target.decode();
        requestAnimationFrame(() => shown.push(performance.now()));
    }, true);
}"""

# Two loops in two seconds, with a move at each screen refresh. Playwright's own mouse is too slow.
CIRCLE = """async ([x, y]) => {
    const canvas = document.elementFromPoint(x, y), began = performance.now();
    for (let turn = 0; turn < 4 * Math.PI; turn = Math.PI * (performance.now() - began) / 500) {
        const place = {clientX: x + 60 * Math.sin(turn), clientY: y + 40 * Math.cos(turn) - 40};
        canvas.dispatchEvent(new PointerEvent("pointermove", place));
        await new Promise(requestAnimationFrame);
    }
    canvas.dispatchEvent(new PointerEvent("pointermove", {clientX: x, clientY: y}));
}"""


@contextmanager
def notebook(*cells, commit=None):
    """A `Lab` in which the cells have run, with today's nnkit or that of a commit."""
    from tests.browser import conftest

    with ExitStack() as stack:

        def fixture(function, *arguments):
            return stack.enter_context(contextmanager(function.__wrapped__)(*arguments))

        folders = SimpleNamespace(mktemp=lambda _: Path(stack.enter_context(TemporaryDirectory())))
        browser = fixture(conftest.browser)
        lab = fixture(conftest.lab, browser, fixture(conftest.server, browser, folders))
        if commit:
            old = folders.mktemp("")
            archive = subprocess.check_output(["git", "archive", commit, "nnkit"], cwd=ROOT)
            subprocess.run(["tar", "-xC", old], input=archive, check=True)
            cells = [f"import sys\nsys.path.insert(0, {str(old)!r})\n{cells[0]}", *cells[1:]]
        lab.open(*cells)
        for index in range(len(cells)):
            lab.run(index)
        lab.settle()
        lab.page.evaluate(WATCH)
        yield lab


def move(lab, index):
    """Seconds from a key press on a cell's Seed slider to the new picture."""
    page = lab.page
    cell = page.locator(".jp-CodeCell").nth(index)
    cell.evaluate("cell => cell.scrollIntoView()")
    cell.locator(".widget-slider", has_text="Seed").locator(".noUi-handle").focus()
    lab.settle()
    page.evaluate("shown.length = 0")
    page.keyboard.press("ArrowRight")
    page.wait_for_function("shown.length", polling=100)
    return page.evaluate("shown[0] - pressed") / 1000


def slider():
    peer, reached = "`interact`, MLPClassifier, a new figure", "60 epochs each"
    for commit in None, RELEASE:
        with notebook(PLAYGROUND, INTERACT, commit=commit) as lab:
            times = [[move(lab, index) for index in (0, 1)] for _ in range(MOVES)]
        a, b = map(median, zip(*times))
        work = f"Slider to new pixels in Chromium, retraining included (median of {MOVES})"
        work, goals = (f"The same at {commit}", {}) if commit else (work, {"must": 8, "aim": 10})
        yield comparison(work, a, peer, b, reached, **goals)


def _rates(cell, action, pictures="shown"):
    """Pictures a second today and at the release: each the median of five goes."""
    for commit in None, RELEASE:
        goes = []
        with notebook(cell, commit=commit) as lab:
            for _ in range(5):
                lab.page.evaluate("shown.length = moments.length = 0")
                action(lab)
                lab.settle()
                shown = lab.page.evaluate(pictures)
                goes.append(1000 * (len(shown) - 1) / (shown[-1] - shown[0]))
        yield median(goes)


def _row(work, ours, theirs, *goals):
    verdicts = [f"{goal} {'met' if met else 'missed'}" for goal, met in goals]
    return [work, f"**{ours:.1f}**", f"{theirs:.1f}", f"{ours / theirs:.1f}×", *verdicts]


def play():
    def press(after_a_move, lab):
        if after_a_move:
            lab.slider("Seed").locator(".noUi-handle").press("ArrowRight")
            lab.page.wait_for_function("shown.length", polling=10)
            lab.page.evaluate("shown.length = moments.length = 0")
        lab.press("Play")
        lab.page.wait_for_function("performance.now() - shown.at(-1) > 500", polling=200)

    epochs = "shown.filter((_, i) => moments[i] != moments[i - 1])"  # each once, if painted twice
    for work, moved in ("Play, in the playground", False), ("Play, at once after a move", True):
        ours, theirs = _rates(PLAYGROUND, partial(press, moved), epochs)
        yield _row(work, ours, theirs, (45, ours >= 45), (60, round(ours) >= 60))


def drags():
    def circle(twin, spot, lab):
        start = lab.spot(twin, spot)
        lab.page.mouse.move(*start)
        lab.page.mouse.down()
        lab.page.evaluate(CIRCLE, list(start))
        lab.page.mouse.up()

    spots = {"activation": "curve", "descent": "contours", "gates": "h1 arrow"}
    spots |= {"perceptron": "w arrow", "softmax": "arrows"}
    for name, spot in spots.items():
        settings = {"step": 0} if name == "perceptron" else {}
        cell = f"import nnkit\nnnkit.widgets.{name}(**{settings})"
        ours, theirs = _rates(cell, partial(circle, PANELS[name](**settings), spot))
        goals = ("2×", ours >= 2 * theirs), (50, ours >= 50)
        yield _row(f"A drag in `{name}`", ours, theirs, *goals)


def first_picture():
    loading = f"import os, nnkit\nos.environ['NNKIT_REVIEWS'] = {os.getenv('NNKIT_REVIEWS', '')!r}"
    with notebook(f"{loading}\nnnkit.widgets.review_training(epochs=2)") as lab:
        seconds = median(move(lab, 0) for _ in range(7))
    verdict = f"200 ms {'met' if seconds <= 0.2 else 'missed'}"
    yield ["`review_training`, a move (median of 7)", duration(seconds), verdict]


def memory():
    with notebook(PLAYGROUND) as lab:
        devtools = lab.page.context.new_cdp_session(lab.page)
        handle = lab.slider("Seed").locator(".noUi-handle")
        for n in range(1, 1001):
            lab.page.evaluate("shown.length = 0")
            handle.press("ArrowRight" if (n - 1) // 40 % 2 == 0 else "ArrowLeft")
            lab.page.wait_for_function("shown.length", polling=10)
            if n in (10, 100, 500, 1000):
                lab.settle()
                devtools.send("HeapProfiler.collectGarbage")
                heap = devtools.send("Runtime.getHeapUsage")["usedSize"]
                children = psutil.Process().children(recursive=True)
                (kernel,) = [p for p in children if "ipykernel_launcher" in p.cmdline()]
                yield [f"{n:,}", f"{kernel.memory_info().rss / 1e6:.0f} MB", f"{heap / 1e6:.0f} MB"]
