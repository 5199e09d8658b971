"""Present: live in JupyterLab, on the site, and through a whole meeting."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from nnkit import widgets

PLAN = (Path(__file__).parents[3] / "docs" / "instructors.md").read_text("utf-8")
MEASURE = """stage => {
    const box = stage.getBoundingClientRect(), canvas = stage.querySelector("canvas");
    const {fontSize} = getComputedStyle(stage.querySelector(".nnkit-caption"));
    return {
        fills: box.width == innerWidth && box.height == innerHeight,
        fits: stage.scrollHeight <= stage.clientHeight && stage.scrollWidth <= stage.clientWidth,
        lettering: parseFloat(fontSize) / innerHeight,
        picture: canvas.clientWidth / innerWidth,
    };
}"""


def can_be_seen_from_the_back(stage):
    found = stage.evaluate(MEASURE)
    assert found["fills"] and found["fits"] and found["lettering"] > 0.024, found
    assert found["picture"] > 0.5, found


def test_a_live_panel_is_presented_at_150_percent_zoom(lab):
    lab.page.set_viewport_size({"width": 911, "height": 512})
    lab.open("import nnkit.widgets\nnnkit.widgets.playground(seed=1).prompts()", "'kept'")
    lab.run_all()
    stage, keys = lab.page.locator(":popover-open"), lab.page.keyboard
    prompt, answer = stage.locator(".nnkit-prompt"), stage.locator(".nnkit-answer")
    lab.press("Present")
    expect(lab.caption()).to_contain_text("After 0 epochs")
    expect(prompt).to_contain_text("At which epoch")
    expect(answer).to_be_hidden()
    lab.page.wait_for_function("document.fullscreenElement")
    keys.press("a")
    expect(answer).to_contain_text("near epoch 35")
    expect(answer).to_be_visible()
    can_be_seen_from_the_back(stage)

    keys.press("s")
    expect(lab.time()).to_have_text("1")
    keys.press(" ")
    expect(lab.time()).to_have_text("60")

    keys.press("Tab")
    keys.press("PageDown")
    expect(answer).to_be_hidden()
    keys.press("a")  # before the prompt has come
    expect(lab.caption()).to_contain_text("2-1-1")
    expect(answer).to_be_visible()
    expect(answer).to_contain_text("It takes three")
    lab.page.mouse.click(*lab.spot(widgets.playground(width=1), "widths", 1))
    expect(lab.caption()).to_contain_text("2-2-1")
    lab.drag("Width", 1)
    expect(lab.caption()).to_contain_text("2-16-1")
    # These are not the slider's, nor JupyterLab's.
    for key in ["ArrowRight"] * 3 + ["ArrowLeft", "x", "d", "d", "Shift+Enter"]:
        keys.press(key)
    lab.settle()
    expect(prompt).to_contain_text("is now tiny")
    expect(lab.readout("Width")).to_have_text("4")
    keys.press("Escape")
    expect(stage).to_have_count(0)
    lab.page.wait_for_function("!document.fullscreenElement")
    expect(lab.page.locator(".jp-CodeCell")).to_have_count(2)


def test_while_presenting_a_text_box_keeps_its_keys_and_a_rerun_ends_it(lab):
    lab.open("import nnkit.widgets\nnnkit.widgets.formula().prompts()")
    lab.run_all()
    lab.press("Present")
    box = lab.panels.first.get_by_role("textbox")
    expect(box).to_have_value("a and b")
    box.click()
    for key in ["End", "ArrowLeft", "a"]:
        lab.page.keyboard.press(key)
    expect(box).to_have_value("a and ab")
    expect(lab.page.locator(".nnkit-answer")).to_be_hidden()
    lab.page.keyboard.press("PageDown")
    expect(box).to_have_value("not (a and b)")
    lab.run(0)
    lab.page.wait_for_function("!document.fullscreenElement")
    expect(lab.page.locator(":popover-open")).to_have_count(0)


@pytest.mark.parametrize("lesson", [0, 11])  # the second has no prompts
def test_a_recorded_panel_is_presented_and_the_page_stays_put(page, read, lesson):
    panel = read(lesson)
    before = panel.panel.bounding_box()["y"]
    can_be_seen_from_the_back(panel.press("Present").panel)
    page.keyboard.press("ArrowDown")
    panel.settle().press("Leave (Esc)")
    page.wait_for_function("!document.fullscreenElement")
    assert panel.panel.bounding_box()["y"] == pytest.approx(before, abs=2)


@pytest.mark.parametrize("meeting", [1, 2])
def test_a_clicker_runs_through_a_meeting_of_the_plan(page, site, meeting):
    table = PLAN.split(f"| Meeting {meeting}:")[1].split("\n\n")[0]
    planned = re.findall(r"(?<!part )\b\d+", " ".join(re.findall(r"\| ([^|]*) \|$", table, re.M)))
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.goto((site / f"meeting_{meeting}.html").as_uri())
    stage, lessons, prompts = page.locator(":popover-open"), [], []
    prompt, answer = stage.locator(".nnkit-prompt"), stage.locator(".nnkit-answer")
    count = "panels => panels.map(p => JSON.parse(p.dataset.panel).experiments.length - 1)"
    for _ in range(sum(page.locator(".nnkit-saved").evaluate_all(count))):
        expect(prompt).not_to_have_text(prompts[-1] if prompts else "")
        prompts.append(prompt.inner_text())
        lessons.append(stage.locator(".nnkit-bar span").inner_text().partition(".")[0])
        expect(answer).to_be_hidden()
        page.keyboard.press(".")
        expect(answer).to_be_visible()
        can_be_seen_from_the_back(stage)
        page.keyboard.press("PageDown")
    assert list(dict.fromkeys(lessons)) == planned and len(set(prompts)) == len(prompts)

    for _ in range(5):  # into the panel before
        now = prompt.inner_text()
        page.keyboard.press("PageUp")
        expect(prompt).not_to_have_text(now)
    expect(prompt).to_have_text(prompts[-6])
    page.keyboard.press("Escape")
    expect(page.locator(".nnkit-prompt", has_text=prompts[-6])).to_be_in_viewport()
    page.wait_for_timeout(300)
    page.reload()
    expect(prompt).to_have_text(prompts[-6])
