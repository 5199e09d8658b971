import gzip
import json
from base64 import b64decode

import pytest
from PIL import Image

from nnkit import widgets
from nnkit.widgets._view import saving


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_a_picture_is_saved_as_its_name_says(name, start, tmp_path):
    widgets.activation().save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_gif_has_each_step_and_leaves_the_panel_at_its_own(tmp_path):
    panel = widgets.forward(step=2)
    before = panel._session.export("png")
    panel.save(tmp_path / "a.gif")
    assert Image.open(tmp_path / "a.gif").n_frames == len(panel.frames)
    assert panel.now == 2 and panel._session.export("png") == before


@pytest.mark.parametrize(("name", "message"), [("a.jpg", "must end in"), ("no/a.png", "no folder")])
def test_a_wrong_name_is_explained(name, message, tmp_path):
    with pytest.raises(ValueError, match=message):
        widgets.activation().save(tmp_path / name)


def test_a_recording_is_true_to_its_controls_and_leaves_the_panel_as_it_was():
    panel = widgets.forward(x1=-1, step=3).prompts({"seed": [7, 8], "step": 0})
    before = panel.settings, panel.caption.value
    facts, runs = saving.record(panel._session)
    assert (panel.settings, panel.caption.value) == before
    ((run, time, _),) = facts["prompts"]
    stops = dict(zip([control["name"] for control in facts["controls"]], facts["runs"][run]))
    assert (stops["seed"], stops["x1"], time) == ("7", "-1", 0)
    seeds = next(control["stops"] for control in facts["controls"] if control["name"] == "seed")
    assert seeds == ["0", "1", "7", "8"]
    frames = json.loads(gzip.decompress(b64decode(runs[run])))["frames"]
    assert frames["5"][1] == widgets.forward(x1=-1, seed=7, step=5).caption.value


def test_typed_text_stays_text_in_a_page(tmp_path):
    widgets.review(review='"></div></script><img src=x> soup').save(tmp_path / "a.html")
    page = (tmp_path / "a.html").read_text("utf-8")
    assert "<img src=x>" not in page and "&lt;img src=x&gt;" in page
