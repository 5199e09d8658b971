"""What goes wrong with widgets in other courses, tried in a real JupyterLab."""

import subprocess
import sys
from base64 import b64decode
from io import BytesIO

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from nnkit.widgets import PANELS

CUT_OFF = """panel => [...panel.querySelectorAll('.widget-label, .widget-readout, button, label')]
    .filter(e => e.offsetParent && e.clientWidth && e.scrollWidth > e.clientWidth + 1)
    .map(e => e.textContent)"""


def difference(canvas, png):
    """The most that any patch of 10 by 10 pixels differs by, out of 255."""
    ours, theirs = (Image.open(BytesIO(file)) for file in (b64decode(canvas.split(",")[1]), png))
    size = (90, round(90 * theirs.height / theirs.width))
    patches = (np.array(image.convert("RGB").resize(size), int) for image in (ours, theirs))
    return abs(np.subtract(*patches)).max()


def test_run_all_then_move_every_control_save_and_reopen(lab):
    lab.open(lesson="01_softmax_regression.ipynb")
    lab.run_all()
    lab.settle()
    for handle in lab.panels.first.locator(".noUi-handle").all():
        before = lab.caption().inner_text()
        handle.press("ArrowRight")
        expect(lab.caption()).not_to_have_text(before)
    expect(lab.page.locator(".nnkit-error")).to_have_count(0)

    lab.press("Try 4")
    expect(lab.panels.first.locator(".nnkit-prompt")).to_contain_text("How low can you get the NLL")
    lab.slider("Blue b").locator(".noUi-handle").press("ArrowRight")
    lab.settle()
    caption = lab.caption().inner_text()
    lab.command("docmanager:save")
    lab.load()  # the kernel lives on
    expect(lab.caption()).to_have_text(caption)
    lab.slider("Green b").locator(".noUi-handle").press("ArrowRight")
    expect(lab.caption()).not_to_have_text(caption)
    lab.settle()
    caption = lab.caption().inner_text()
    lab.command("docmanager:save")
    lab.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
    lab.drag("Blue b", 1)
    expect(lab.panels.first).to_contain_text("The kernel has stopped")
    lab.press("Try 1")
    expect(lab.panels.first).to_contain_text("The kernel has stopped")
    command = [sys.executable, "-m", "pytest", "--nbval", "-q", lab.path.name]
    result = subprocess.run(command, cwd=lab.folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    lab.load()  # its new kernel knows nothing of the widgets
    cell = lab.page.locator(".jp-CodeCell", has_text="widgets.softmax()")
    cell.scroll_into_view_if_needed()
    expect(cell.get_by_role("img", name=caption)).to_be_visible()
    expect(cell).to_contain_text("choose Run → Run All Cells")
    expect(cell.get_by_text("model not found")).to_be_attached()
    expect(cell.get_by_text("model not found")).to_be_hidden()
    expect(lab.panels).to_have_count(0)
    lab.run_all()
    expect(lab.caption()).to_contain_text("Your NLL")


def test_two_panels_fast_drags_reruns_and_pyplot(lab):
    lab.open(
        "import nnkit\nfirst = nnkit.widgets.playground()\nfirst",
        "second = nnkit.widgets.playground(epochs=10, batch_size=1)\nsecond",
        "print(len(second.frames) < 1000)",
        "import matplotlib.pyplot as plt\n_ = plt.plot([1, 2])",
        "%matplotlib inline\nnnkit.widgets.activation()",
        "_ = plt.plot([2, 1])",
    )
    lab.run_all()
    for cell in (3, 5):
        expect(lab.output(cell).locator("img")).to_have_count(1)

    lab.settle()
    other = lab.pixels(1)
    for _ in range(20):
        lab.slider("Seed").locator(".noUi-handle").press("ArrowRight")
    expect(lab.panels.first).to_contain_text("from seed 20")
    lab.drag("Width", 1)
    lab.drag("Width", 0)
    expect(lab.panels.first).to_contain_text("2-1-1")
    expect(lab.output(0).locator("img:visible, canvas")).to_have_count(1)
    assert lab.pixels(1) == other

    lab.press("More", panel=1)
    lab.drag("Epochs", 1, panel=1)
    expect(lab.panels.nth(1).locator("progress")).to_be_visible()
    lab.run(2)  # other cells run meanwhile
    expect(lab.output(2)).to_have_text("True")
    lab.command("notebook:clear-all-cell-outputs")
    lab.settle()  # which it would not, if a panel that is gone went on training
    lab.run(2)
    expect(lab.output(2)).to_have_text("True")


def test_labels_are_whole_pictures_are_matplotlibs_and_typed_text_stays_text(lab):
    lab.open(
        "import nnkit\nfor make in nnkit.widgets.PANELS.values():\n    display(make())",
    )
    lab.run_all()
    expect(lab.panels).to_have_count(len(PANELS))
    lab.press("More", panel=list(PANELS).index("playground"))
    for width in (900, 1366):
        lab.page.set_viewport_size({"width": width, "height": 768})
        lab.settle()
        assert [label for panel in lab.panels.all() for label in panel.evaluate(CUT_OFF)] == []
    for i, (name, make) in enumerate(PANELS.items()):
        assert difference(lab.pixels(i), make().image.value) < 60, name

    typed = "<script>window.hit=1</script><img src=x> $a^$ 🙂"
    for name in ("formula", "neighbours", "review"):
        panel = lab.panels.nth(list(PANELS).index(name))
        box, caption = (
            panel.locator("input[type=text], textarea").first,
            panel.locator(".nnkit-caption"),
        )
        box.fill(typed)
        expect(caption).to_contain_text("<script>")
        expect(caption.locator("script, img, mjx-container")).to_have_count(0)
        box.fill("")
        expect(caption).not_to_contain_text("<script>")
    assert lab.page.evaluate("window.hit") is None


def pixels_in(lab, theme):
    lab.command("apputils:change-theme", theme=f"JupyterLab {theme}")
    lab.page.locator(f"[data-jp-theme-name='JupyterLab {theme}']").wait_for(state="attached")
    expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0)
    return np.array(Image.open(BytesIO(b64decode(lab.pixels().split(",")[1]))).convert("RGB"))


def test_a_change_of_theme_recolours_points_and_bars_at_once(lab):
    lab.open("import nnkit\nnnkit.widgets.softmax()")
    lab.run(0)
    lab.settle()

    def pixels_of(colour):
        """Among the points on the left, and the bars on the right."""
        found = (picture == colour).all(axis=2)
        return [part.sum() for part in np.array_split(found, [found.shape[1] // 3], axis=1)]

    blues = {"Light": (0, 114, 178), "Dark": (63, 169, 240)}
    for theme, other in [("Dark", "Light"), ("Light", "Dark")]:
        picture = pixels_in(lab, theme)
        assert min(pixels_of(blues[theme])) > 100 and pixels_of(blues[other]) == [0, 0]


def test_pale_fills_darken_with_the_paper_so_that_ink_reads_on_them(lab):
    lab.open("import nnkit\nnnkit.widgets.forward()")
    lab.run(0)
    lab.settle()
    dark, light = pixels_in(lab, "Dark"), pixels_in(lab, "Light")
    pale = (light.min(axis=2) > 120) & (np.ptp(light, axis=2) > 40)
    assert pale.sum() > 5000 and np.mean(dark[pale].mean(axis=1) < 128) > 0.9


OWN = """import numpy as np, matplotlib.patches as patches
from nnkit.widgets import Panel, controls
class Own(Panel):
    def __init__(self):
        super().__init__({"k": controls.whole("Size", 1, 1, 9)})
        self.ax = self.add_axes(1, 8)
    def draw(self):
        image = self.ax.imshow(np.arange(16).reshape(4, 4), cmap="Blues", vmin=-20, aspect="auto")
        image.set_clip_path(patches.Circle((1.5, 1.5), 1.5, transform=self.ax.transData))
        self.figure.colorbar(image, ax=self.ax)
        self.ax.twinx().plot([0, 3], [0, self.settings["k"]], color="black")
        return f"size {self.settings['k']}"
"""


def test_clip_paths_colour_bars_and_twins_are_drawn_as_matplotlib_draws_them(lab):
    lab.open(OWN + "Own().start()")
    lab.run(0)
    for _ in range(3):
        lab.slider("Size").locator(".noUi-handle").press("ArrowRight")
    expect(lab.caption()).to_have_text("size 4")
    exec(OWN, scope := {})
    assert difference(lab.pixels(), scope["Own"]().start(k=4).image.value) < 60


def test_values_between_stops_stay_until_the_slider_is_moved(lab):
    lab.open("import nnkit\nnnkit.widgets.playground(learning_rate=0.03, noise=0.12, epochs=25)")
    lab.run(0)
    lab.settle()
    lab.press("More")
    expect(lab.caption()).to_contain_text("After 25 epochs at learning rate 0.03 ")
    for label, shown in ("Learning rate", "0.0300"), ("Noise", "0.12"), ("Epochs", "25"):
        expect(lab.readout(label)).to_have_text(shown)
    for rate in "0.0398", "0.0501":
        lab.slider("Learning rate").locator(".noUi-handle").press("ArrowRight")
        expect(lab.caption()).to_contain_text(f"learning rate {rate} ")
        expect(lab.readout("Learning rate")).to_have_text(rate)


def test_a_controls_bars_stand_out_from_the_paper_in_both_themes(lab):
    def luminance(rgb):
        linear = np.where(rgb > 10, ((rgb / 255 + 0.055) / 1.055) ** 2.4, rgb / 255 / 12.92)
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05

    lab.open("import nnkit\nnnkit.widgets.two_seeds()")
    lab.run(0)
    lab.settle()
    x, y = PANELS["two_seeds"]().figure.axes[-1].transData.transform((1.2, 0.3))
    for theme in "Dark", "Light":
        picture = pixels_in(lab, theme)
        zoom = picture.shape[1] / 900
        pair = luminance(picture[-round(zoom * y), round(zoom * x)]), luminance(picture[0, 0])
        assert max(pair) / min(pair) >= 3
