"""The pages of `nnkit book` and `panel.save`."""

import gzip
import os
import re
from base64 import b64decode
from pathlib import Path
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


def test_search_finds_a_lesson(page, root):
    page.goto(f"{root}/search.html?q=superposition")
    page.locator("#search-results a", has_text="When not to trust").first.click()
    expect(page).to_have_url(re.compile(PAGES[12]))


@pytest.mark.parametrize("name", [*PAGES[:13], pytest.param(PAGES[13], marks=pytest.mark.minilm)])
def test_a_page_is_light_and_can_be_read_on_a_phone(page, site, served, reader, name):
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
    for k in range(page.locator(".nnkit-saved").count()):
        panel = reader(k).reach()
        for label in panel.part(".nnkit-prompts button").all_inner_texts():
            panel.press(label)
            assert panel.caption.evaluate(
                "c => c.innerText && c.scrollHeight <= c.clientHeight + 1"
            )
        assert panel.canvas.bounding_box()["width"] >= 0.75 * 900
    for image in page.locator("article img").all():
        assert image.bounding_box()["width"] >= 0.66 * int(image.get_attribute("width"))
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
    assert "Run All Cells" not in page.content()
    assert "MissingModel" not in page.content() and not page.locator(".nnkit-saved").count()


def test_equations_are_drawn(page, site):
    page.goto((site / PAGES[1]).as_uri())
    softmax = page.locator(".nnkit-equation svg[aria-label*=exp]").first
    assert softmax.bounding_box()["height"] > 30 and softmax.locator("path").count() > 10


def test_the_site_is_under_100_mb(site):
    assert sum(path.stat().st_size for path in site.rglob("*")) < 99e6


def test_no_page_tells_its_reader_to_run_a_cell_by_key_or_menu(site):
    assert "Ctrl+Enter" in notebooks()[0].read_text("utf-8")
    for path in site.glob("*.html"):
        assert not re.search(
            r"(Ctrl|Shift)\+Enter|Run All Cells|in-notebook", path.read_text("utf-8")
        )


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


def test_one_saved_panel_is_one_file_with_its_prompts(page, reader, tmp_path):
    nnkit.widgets.backprop().prompts().save(tmp_path / "a.html")
    page.goto(f"{(tmp_path / 'a.html').as_uri()}?activation=relu")
    panel = reader().settle()
    assert panel.agrees_with(nnkit.widgets.backprop(activation="relu"))
    expect(panel.press("Reset").press("Step").time).to_have_text("1")
    expect(page.locator("li").nth(2)).to_contain_text("These are ReLUs")
    expect(page.get_by_text("passes no blame back")).to_be_hidden()
    expect(panel.press("Try 3").part(".nnkit-prompt")).to_contain_text("These are ReLUs")
    expect(panel.control("activation")).to_be_disabled()
