"""Each kind of gesture, with a real mouse, finger and keyboard."""

import json

from playwright.sync_api import expect

from nnkit import widgets

PIXEL = """(canvas, [x, y]) => {
    const box = canvas.getBoundingClientRect(), scale = canvas.width / box.width;
    const place = [scale * (x - box.left), scale * (y - box.top)];
    return [...canvas.getContext("2d").getImageData(...place, 1, 1).data];
}"""


def test_hover_and_scrub_need_no_python_and_the_rest_sets_controls(lab):
    lab.open("import nnkit, time\np = nnkit.widgets.playground()\np", "time.sleep(60)")
    lab.run(0)
    twin, mouse, caption = widgets.playground(), lab.page.mouse, lab.caption()
    plane, _, curve = twin.figure.axes
    height = lab.panels.first.bounding_box()["height"]
    lab.settle()

    lab.page.evaluate("jupyterapp.shell.currentWidget.content.activeCellIndex = 1")
    lab.page.evaluate("void jupyterapp.commands.execute('notebook:run-cell')")  # Python is busy
    corner = lab.at(plane, (-3.1, -3.1))
    red, _, blue, _ = lab.picture().evaluate(PIXEL, corner)
    assert red > blue
    for name, k, tip in [
        ("weights", 13, "weight "),
        ("test", 0, "A test point"),
        ("neurons", 0, "neuron 0"),
    ]:
        mouse.move(*lab.spot(twin, name, k))
        expect(lab.tip()).to_contain_text(tip)
    red, _, blue, _ = lab.picture().evaluate(PIXEL, corner)
    assert blue > red  # neuron 0's map has filled the plane
    lab.pull(lab.at(curve, (50, 0.5)), lab.at(curve, (20, 0.5)))
    expect(caption).to_contain_text("After 20 epochs", timeout=5000)
    expect(lab.tip()).to_contain_text(f"epoch 20\ntrain {twin.frames[20].train_loss:.3g}")
    lab.command("notebook:interrupt-kernel")

    mouse.click(*lab.spot(twin, "neurons", 2))
    expect(caption).to_contain_text("without neuron 2")
    expect(caption).to_contain_text("After 20 epochs")
    assert lab.panels.first.bounding_box()["height"] == height
    lab.page.touchscreen.tap(*lab.spot(twin, "widths", 1))
    expect(caption).to_contain_text("2-5-1")
    lab.pull(corner, (corner[0] + 2, corner[1]))  # a stray click
    lab.settle()
    assert lab.page.get_by_placeholder("x₁ x₂ class").input_value() == ""
    lab.pull(lab.at(plane, (-3, 3)), lab.at(plane, (3, 3)))
    lab.settle()
    dabs = lab.page.get_by_placeholder("x₁ x₂ class").input_value().split(", ")
    assert len(dabs) > 15 and [round(float(v)) for v in dabs[-1].split()] == [3, 3, 1]
    lab.press("Undo")
    expect(lab.page.get_by_placeholder("x₁ x₂ class")).to_have_value("")
    expect(caption).to_contain_text("2-5-1")

    lab.picture().focus()
    for key in ["ArrowDown"] * 9:
        if not lab.tip().inner_text().startswith("neuron"):
            lab.page.keyboard.press(key)
            lab.page.wait_for_timeout(100)
    lab.page.keyboard.press("ArrowRight")
    lab.page.keyboard.press("Enter")
    expect(caption).to_contain_text("without neuron 1")


def test_drags_clicks_on_words_keys_themes_and_zoom(lab):
    lab.open(
        "import nnkit\nnnkit.widgets.descent()",
        "nnkit.widgets.activation()",
        "nnkit.widgets.review()",
        "nnkit.widgets.formula()",
        "nnkit.widgets.playground()",
    )
    lab.run_all()
    lab.settle()
    page, contours = lab.page, widgets.descent().figure.axes[0]
    lab.pull(lab.at(contours, (0, 0)), lab.at(contours, (5, 3)))
    lab.settle()
    lab.press("Reset")
    expect(lab.caption()).to_contain_text("w = (5.0")

    curve, finger = widgets.activation().figure.axes[0], page.context.new_cdp_session(page)
    places = [dict(zip("xy", lab.at(curve, (s, s), panel=1))) for s in (-1, 0, 1, 2)]
    for kind, points in zip(["Start", "Move", "Move", "Move", "End"], [*zip(places), []]):
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(lab.caption(1)).to_contain_text("At s = 2.0")

    lab.caption(2).get_by_text("Amazing").click()
    expect(lab.caption(2).get_by_title("taken out")).to_have_text("Amazing")

    lab.panels.nth(4).get_by_label("Data").focus()
    page.keyboard.press("x")
    lab.panels.nth(4).get_by_label("Activation").focus()
    page.keyboard.press("r")
    lab.press("Code", panel=4)
    expect(lab.panels.nth(4)).to_contain_text("activation='relu'")
    expect(lab.panels.nth(4)).to_contain_text("points('xor'")
    expect(page.locator(".jp-CodeCell")).to_have_count(5)

    lab.panels.nth(3).get_by_label("Formula").fill("rain or snow")
    lab.settle()
    page.keyboard.press("Control+s")
    expect(page.locator(".jp-mod-dirty")).to_have_count(0)
    assert "Formula: rain or snow" in json.dumps(json.loads(lab.path.read_bytes())["cells"][3])

    canvas = lab.picture(1)
    lab.command("apputils:change-theme", theme="JupyterLab Dark")
    page.wait_for_function(
        "c => c.getContext('2d').getImageData(0, 0, 1, 1).data[0] < 40", arg=canvas.element_handle()
    )
    width = canvas.bounding_box()["width"]
    lab.command("application:toggle-left-area")
    lab.command("application:toggle-presentation-mode")
    page.wait_for_function(f"c => c.width > 1.15 * {width}", arg=canvas.element_handle())
    size = {"width": 1300, "height": 768, "deviceScaleFactor": 2, "mobile": False}
    finger.send("Emulation.setDeviceMetricsOverride", size)
    page.wait_for_function("c => c.width == 2 * c.clientWidth", arg=canvas.element_handle())
    lab.command("apputils:change-theme", theme="JupyterLab Light")
