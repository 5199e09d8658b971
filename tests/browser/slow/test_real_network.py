"""Notebook 13 in JupyterLab, on the sample."""

import pytest
from playwright.sync_api import expect

LESSON = "13_inside_a_real_network.ipynb"


def test_without_the_model_run_all_stops_at_one_line(lab, tmp_path):
    lab.open(
        f"import os\nos.environ['NNKIT_MODEL'] = {str(tmp_path)!r}",
        "import nnkit\nminilm = nnkit.pretrained.encoder()",
    )
    lab.run_all()
    expect(lab.output(1)).to_contain_text("ValueError")
    assert len(lab.output(1).inner_text().strip().splitlines()) == 1


@pytest.mark.minilm
def test_type_click_undo_and_train_again(lab):
    lab.open(lesson=LESSON)
    lab.run_all()
    expect(lab.panels).to_have_count(1, timeout=240_000)
    expect(lab.page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0, timeout=120_000)
    opening = lab.caption().inner_text()

    lab.picture().scroll_into_view_if_needed()
    for x in (150, 500):  # the first neuron, and the first feature
        lab.picture().click(position={"x": x, "y": 55})
        expect(lab.caption()).to_contain_text("Removal")
        lab.press("Undo")
        expect(lab.caption()).to_have_text(opening, use_inner_text=True)

    box = lab.panels.locator("input[type=text]").first
    box.fill("word " * 300)
    expect(lab.caption()).to_contain_text("Shorten it")
    box.fill("<b>Wonderful</b> 🙂")
    expect(lab.caption()).to_contain_text("no token")
    lab.press("Try 4")
    expect(lab.caption()).to_have_text(opening, use_inner_text=True)
    lab.drag("Learning rate", 1)
    expect(lab.readout("Learning rate")).to_have_text("0.800")
    expect(lab.caption()).not_to_have_text(opening, use_inner_text=True)
