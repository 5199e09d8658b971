"""An address is one picture, and a recording that does not come says so."""

import re
import time

from playwright.sync_api import expect

from nnkit import widgets

START, BACKPROP = "00_start_here.html", "06_forward_and_backprop.html"


def test_an_address_keeps_the_prompt_the_controls_and_the_epoch(page, root, reader):
    page.goto(f"{root}/{START}")
    panel, twin = reader().reach().press("Try 2"), widgets.playground(width=5, epoch=30)
    page.mouse.click(*panel.at(twin._curves, (30, 0.5)))
    expect(panel.tip).to_contain_text("epoch 30")
    panel.control("width").press("End")
    expect(page).to_have_url(re.compile("width=5&playground.epoch=30$"))
    page.reload()
    assert panel.settle().agrees_with(twin)
    expect(panel.part(".nnkit-prompt")).to_contain_text("How many neurons")
    assert panel.part("details > pre").text_content() == twin.code
    expect(panel.press("Play").time).to_have_text("60")
    expect(panel.part("details > pre")).to_contain_text("epochs=60")


def test_a_link_opens_on_the_panel_last_used_although_pictures_come_late(page, served, reader):
    page.goto(f"{served}/{BACKPROP}#how-does-a-network-of-any-depth-compute")
    reader(0).reach().press("Slow").press("Slow").press("Reset").press("Step").press("Step")
    reader(0).press("Step").press("Step").press("Play")  # it ends after the other was used
    panel = reader(1).reach().press("Try 3").press("Reset").press("Step")
    expect(reader(0).time).to_have_text("5")
    page.wait_for_timeout(300)
    link = page.url
    assert link.endswith("html?backprop.try=3&backprop.x1=1&backprop.step=1")
    page.goto("about:blank")
    page.route("**/*.png", lambda route: (time.sleep(0.3), route.continue_()))
    page.goto(link, wait_until="networkidle")
    expect(panel.time).to_have_text("1")
    expect(panel.panel).to_be_in_viewport(ratio=1)
    sizes = "images => images.map(image => image.offsetHeight)"
    assert min(page.locator("article img").evaluate_all(sizes)) > 100  # loaded or not


def test_a_panel_at_its_defaults_has_a_link_to_copy(page, served, reader):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(f"{served}/{BACKPROP}")
    panel = reader(2).reach().press("Copy link")
    expect(panel.part(".nnkit-tools")).to_contain_text("Copied")
    link, caption = page.evaluate("navigator.clipboard.readText()"), panel.caption.inner_text()
    page.goto("about:blank")
    page.goto(link)
    expect(panel.caption).to_have_text(caption)
    expect(panel.canvas).to_be_in_viewport(ratio=1)


def test_a_link_to_what_is_not_recorded_says_so(page, served, reader):
    for query in "try=9", "width=13", "try=2&playground.seed=1", "epoch=soon":
        page.goto(f"{served}/{START}?playground.{query}")
        expect(reader().part("[role=alert]")).to_contain_text("not recorded here")


def test_a_recording_that_fails_to_load_says_so_and_the_control_goes_back(page, served, reader):
    page.goto(f"{served}/{START}")
    panel = reader().reach()
    before, alert = (panel.controls(), panel.caption.inner_text()), panel.part("[role=alert]")
    for fault in lambda route: route.abort(), lambda route: route.fulfill(body="// cut short"):
        page.route("**/playground/*.js", fault)
        panel.control("width").press("End")
        expect(panel.settle().part("[role=alert]")).to_contain_text("could not be loaded")
        assert (panel.press("Try 2").controls(), panel.caption.inner_text()) == before
    assert "?" not in page.url
    page.unroute("**/playground/*.js")
    panel.control("width").press("End")
    assert panel.settle().agrees_with(widgets.playground(width=5))
    expect(alert).to_be_hidden()

    page.route("**/playground/*.js", lambda route: route.abort())
    page.reload()
    expect(alert).to_contain_text("could not be loaded")
    expect(panel.part("img")).to_be_visible()
