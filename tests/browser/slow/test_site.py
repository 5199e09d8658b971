"""`nnkit book` and `panel.save`, in Chromium with every other host blocked. It needs `.[book]`."""

import gzip
import os
import re
import subprocess
import sys
from base64 import b64decode
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from playwright.sync_api import expect

import nnkit
from nnkit._book import build
from nnkit.cli import notebooks

REVIEWS = os.environ.get("NNKIT_REVIEWS")
PAGES = [f"{lesson.stem}.html" for lesson in notebooks()]


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a course") / "book"
    command = [sys.executable, "-c", "from nnkit.cli import main; main()", "book", folder]
    subprocess.run(command, check=True, env=os.environ | {"NNKIT_REVIEWS": REVIEWS or ""})
    return folder


@pytest.fixture(scope="module")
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


def control(panel, label):
    return panel.locator("label", has_text=label).locator("input, select").first


def test_play_scrub_hover_and_a_link_that_keeps_the_settings(page, root):
    page.goto(f"{root}/{PAGES[0]}")
    caption, epoch = page.locator(".nnkit-caption"), page.locator(".nnkit-clock output")
    expect(caption).to_contain_text("from seed 0, the 2-4-1")
    for label, key in [("Width", "End"), ("Seed", "ArrowRight"), ("Learning rate", "ArrowLeft")]:
        control(page, label).press(key)
    twin = nnkit.widgets.playground(width=8, seed=1, learning_rate=0.01)
    right = re.sub("<.*?>", "", twin.caption.value)
    expect(caption).to_have_text(right)
    assert "playground.width=8" in page.url
    page.reload()
    expect(caption).to_have_text(right)

    page.get_by_role("button", name="Reset").click()
    expect(caption).to_contain_text("After 0 epochs")
    page.get_by_role("button", name="Play").click()
    expect(epoch).to_have_text("60")
    box = page.locator("canvas").bounding_box()
    page.mouse.click(box["x"] + 0.897 * box["width"], box["y"] + 0.5 * box["height"])
    expect(epoch).to_have_text("30")
    expect(page.locator(".nnkit-tip")).to_contain_text("30")
    page.locator("summary", has_text="More").click()
    expect(control(page, "Noise")).to_be_disabled()
    expect(page.locator(".nnkit-hint")).to_contain_text("nnkit lab")


def test_search_finds_a_lesson(page, root):
    page.goto(f"{root}/search.html?q=superposition")
    page.locator("#search-results a", has_text="When not to trust").first.click()
    expect(page).to_have_url(re.compile(PAGES[12]))


@pytest.mark.parametrize("name", [*PAGES[:13], pytest.param(PAGES[13], marks=pytest.mark.minilm)])
def test_a_page_is_light_fits_a_phone_and_its_prompts_work(page, site, served, name):
    page.goto(f"{served}/{name}", wait_until="networkidle")
    sizes = "performance.getEntries().reduce((sum, e) => sum + (e.decodedBodySize ?? 0), 0)"
    assert 5e4 < page.evaluate(sizes) < 3e6
    assert name == PAGES[0] or page.locator("canvas").count() == 0  # none is in view yet
    for image in page.locator("article img").all():
        assert len(image.get_attribute("alt")) > 15 and ".png" not in image.get_attribute("alt")
    assert not re.search(r"\$|\\[a-z]", " ".join(page.locator("article p").all_inner_texts()))
    for link in page.eval_on_selector_all("a[href]", "links => links.map(a => a.href)"):
        if link.startswith(served):
            target = (site / Path((parts := urlsplit(link)).path).name).read_text("utf-8")
            assert not parts.fragment or f'id="{unquote(parts.fragment)}"' in target, link

    page.set_viewport_size({"width": 390, "height": 760})
    assert page.locator(".nnkit-saved").count()
    for panel in page.locator(".nnkit-saved").all():
        panel.scroll_into_view_if_needed()
        expect(panel.locator("canvas")).to_be_visible()
        for button in panel.locator(".nnkit-prompts button").all():
            button.click()
            expect(panel.locator(".nnkit-caption")).not_to_be_empty()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_without_the_model_its_lesson_is_shown_as_saved(page, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("NNKIT_MODEL", str(tmp_path))
    start = new_notebook(cells=[new_markdown_cell("# Start\n\n## The map of the course")])
    nbformat.write(start, first := tmp_path / notebooks()[0].name)
    build(tmp_path / "site", [first, notebooks()[13]])
    assert "shown as it was saved" in capsys.readouterr().out
    page.goto((tmp_path / "site" / PAGES[13]).as_uri())
    expect(page.locator("article")).to_contain_text("Another seed finds")
    expect(page.locator("article img")).to_have_count(6)
    assert "MissingModel" not in page.content() and not page.locator(".nnkit-saved").count()


def test_equations_are_drawn(page, site):
    page.goto((site / PAGES[1]).as_uri())
    softmax = page.locator(".nnkit-equation svg[aria-label*=exp]").first
    assert softmax.bounding_box()["height"] > 30 and softmax.locator("path").count() > 10


def test_a_control_that_has_to_jump_is_named(page, site):
    page.goto((site / PAGES[12]).as_uri())
    (panel := page.locator(".nnkit-saved").first).scroll_into_view_if_needed()
    control(panel, "Sparsity").press("ArrowRight")
    control(panel, "Learning rate").press("Home")
    expect(panel.locator(".nnkit-hint")).to_contain_text("so Sparsity moved too")


@pytest.mark.skipif(not REVIEWS, reason="NNKIT_REVIEWS names no file of real reviews")
def test_the_site_holds_no_review(site):
    def phrases(text):
        words = re.findall("[a-z]+", text.lower())
        return zip(*(words[k:] for k in range(12)))

    texts = [path.read_text("utf-8") for path in site.glob("*.html")]
    for path in site.glob("_static/[01][0389]_*/*/*.js"):
        texts.append(gzip.decompress(b64decode(path.read_text().split('"')[1])).decode())
    ours = {phrase for text in texts for phrase in phrases(text)}
    reviews = nnkit.datasets.read_reviews(REVIEWS, limit=45_000).texts
    assert "40,000 training" in (site / PAGES[3]).read_text("utf-8")
    assert [text[:20] for text in reviews if not ours.isdisjoint(phrases(text))] == []


def test_one_saved_panel_is_one_file(page, tmp_path):
    nnkit.widgets.forward().save(tmp_path / "forward.html")
    page.goto(f"{(tmp_path / 'forward.html').as_uri()}?activation=relu")
    right = re.sub("<.*?>", "", nnkit.widgets.forward(activation="relu").caption.value)
    expect(page.locator(".nnkit-caption")).to_have_text(right)
    page.get_by_role("button", name="Reset").click()
    page.get_by_role("button", name="Step").click()
    expect(page.locator(".nnkit-clock output")).to_have_text("1")
