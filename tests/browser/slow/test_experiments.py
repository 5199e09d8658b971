"""Every experiment of the site, tried with the mouse and held against the notebook's live panel."""

import json
import os
import re
from html import unescape
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from nnkit import widgets
from nnkit.cli import notebooks

REVIEWS = os.environ.get("NNKIT_REVIEWS", "")
THUMB = 16  # pixels
TWINS = str(Path(__file__).with_name("live_twins.py"))


def live_answers(lesson, views, path):
    """The controls, the caption and the code of the lesson's own panels, in each of those views."""
    notebook = nbformat.read(lesson, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    shown = [cell for cell in cells if "panel: run this cell" in str(cell.outputs)]
    needs_the_lesson = any(re.search(r"widgets\.\w+\(\w+[,)]", cell.source) for cell in shown)
    cells = cells[: cells.index(shown[-1]) + 1] if needs_the_lesson else shown
    path.write_text(json.dumps(views))
    first = f"import nnkit, runpy\n_answer = runpy.run_path({TWINS!r})['answer']"
    notebook.cells = [new_code_cell(first), *cells, new_code_cell(f"_answer({str(path)!r})")]
    NotebookClient(notebook).execute(env=os.environ | {"NNKIT_REVIEWS": REVIEWS})
    return json.loads(path.read_text())


def through_its_stops(panel, control):
    """Move a control to each of its stops, and pause there. A slider is held all the while."""
    mouse = panel.page.mouse
    if control.get_attribute("type") == "checkbox":
        control.click()
        yield
    elif control.get_attribute("type") == "range":
        box, last = control.bounding_box(), int(control.get_attribute("max"))
        xs = [box["x"] + THUMB / 2 + (box["width"] - THUMB) * k / last for k in range(last + 1)]
        mouse.move(xs[int(control.input_value())], y := box["y"] + box["height"] / 2)
        mouse.down()
        for x in xs:
            mouse.move(x, y)
            yield
        mouse.up()
    else:  # the list of a menu is no part of the page, so the mouse cannot reach it
        for k in range(control.locator("option").count()):
            control.select_option(index=k)
            yield


def experiment(panel):
    """Use each live control, and then the scrubber. Yield whenever there is a new view."""
    yield
    scrubber, used = panel.part(".nnkit-clock input"), set()
    at_the_end = "input => input.value == input.max"
    while waiting := [name for name in live(panel) if name not in used]:  # a formula adds inputs
        used.add(name := waiting[0])
        before, time, stops = panel.controls(), panel.time.text_content(), []
        was_at_the_end = scrubber.evaluate(at_the_end)
        for _ in through_its_stops(panel, panel.control(name)):
            now = panel.settle().controls()
            assert now == before | {name: now[name]}
            stays = scrubber.evaluate(at_the_end) if was_at_the_end else False
            assert stays or panel.time.text_content() == time
            stops.append(now[name])
            yield
        assert len(set(stops)) == len(stops) and set(stops) != {before[name]}
    if scrubber.is_visible():
        before = panel.controls()
        scrubber.click()
        assert panel.settle().controls() == before
        yield


def live(panel):
    inputs = panel.part("label:not([hidden]) > [name]:enabled")
    return inputs.evaluate_all("inputs => inputs.map(input => input.name)")


def words(html):
    return unescape(re.sub("<.*?>", "", html))


@pytest.mark.parametrize("number", [*range(13), pytest.param(13, marks=pytest.mark.minilm)])
def test_no_control_moves_another_and_each_view_is_the_live_panels(
    page, read, reader, number, tmp_path
):
    read(number)
    views, seen = [], []
    for k in range(page.locator(".nnkit-saved").count()):
        panel = reader(k).reach()
        views.append([])
        seen.append([])
        buttons = panel.part(".nnkit-prompts button").all_inner_texts()
        for tried, label in enumerate(buttons or [""]):
            if label:
                panel.press(label).reach()
            for _ in experiment(panel):
                controls, caption = panel.controls(), panel.caption.text_content()
                views[k].append([tried, controls, live(panel), panel.time.text_content()])
                seen[k].append((controls, caption, panel.part("details > pre").text_content()))
        assert len({caption for _, caption, _ in seen[k]}) > 2
    answers = live_answers(notebooks()[number], views, tmp_path / "answers.json")
    for recorded, real in zip(seen, answers, strict=True):
        assert recorded == [(controls, words(html), code) for controls, html, code in real]


def test_plus_adds_a_neuron_and_a_click_silences_one(read):
    panel, twin = read(0).press("Try 2"), widgets.playground(width=1)
    for width in 2, 3:
        panel.click(twin, "widths", 1)
        twin.set(width=width)
        assert panel.agrees_with(twin) and panel.controls()["width"] == str(width)
    twin.set(width=4, silenced=[2])
    assert panel.press("Try 3").click(twin, "neurons", 2).agrees_with(twin)
    panel.control("seed").press("End")
    assert panel.settle().controls()["silenced"] == "2"
    assert "without" not in panel.click(twin, "neurons", 2).caption.inner_text()


def test_a_click_flips_an_input_and_takes_a_word_out(read):
    twin = widgets.formula(formula="a and b", input2=True)
    assert read(4, 2).press("Try 1").click(twin, "inputs", 1).agrees_with(twin)
    panel = read(3)
    panel.caption.get_by_text("love").click()
    assert panel.settle().controls()["without"] == "love"
    expect(panel.caption.get_by_text("love")).to_have_attribute("title", "taken out")


@pytest.mark.minilm
def test_a_click_removes_a_feature_of_minilm(page, read):
    panel = read(13).press("Try 2")
    box = panel.canvas.bounding_box()
    for across, said in (0.5, True), (0.5, False), (0.2, True):
        page.mouse.click(box["x"] + across * box["width"], box["y"] + 0.2 * box["height"])
        assert ("Removal has moved it" in panel.settle().caption.inner_text()) == said


@pytest.mark.parametrize(
    ("lesson", "name", "tried", "spot", "place", "result"),
    [
        ((1, 0), "softmax", 1, ("arrows", 2), (0, 2.2), {"green_w2": 2}),
        ((2, 0), "descent", 3, ("contours", 0), (5, 3), {"start": "5.5 3.5"}),
        ((4, 0), "perceptron", 2, ("w arrow", 0), (-2, 0.1), {"start": "0 -2 0", "step": 0}),
        ((4, 1), "gates", 1, ("h2 arrow", 0), (0, 2), {"turn2": 90}),
        ((4, 1), "gates", 2, ("h2 line", 0), (1, -1), {"shift2": -1}),
        ((5, 0), "activation", 1, ("curve", 0), (0.1, 1), {"s": 0}),
    ],
)
def test_a_drag_goes_to_a_recorded_stop(read, lesson, name, tried, spot, place, result):
    panel, twin = read(*lesson).press(f"Try {tried}"), widgets.PANELS[name]().prompts()
    twin._session.begin(tried)
    before = panel.controls()
    panel.pull(twin, spot[0], place, k=spot[1])
    twin.set(**result)
    assert panel.agrees_with(twin)
    assert panel.controls() == before | {n: str(result[n]) for n in result if n in before}


def test_what_is_not_recorded_does_not_light_up_and_its_prompt_says_so(page, read):
    panel, twin = read(0).press("Try 6"), widgets.playground(data="blank", width=8)
    pixels = panel.canvas.evaluate("canvas => canvas.toDataURL()")
    for name in "plane", "brushes", "widths":
        panel.click(twin, name)
        assert panel.canvas.evaluate("canvas => [canvas.toDataURL(), canvas.style.cursor]") == [
            pixels,
            "",
        ]
        expect(panel.tip).to_be_empty()
    for text in panel.part(".nnkit-prompt"), page.locator("li", has_text="Paint a blue stroke"):
        expect(text).to_contain_text("Painting needs the notebook")
    page.mouse.move(*panel.press("Try 2").spot(widgets.playground(width=1), "widths", 1))
    expect(panel.tip).to_have_text("a neuron more")
