import json
import re

import matplotlib
import numpy as np
import pandas as pd
import pytest

from nnkit import Network, NetworkRegressor, widgets
from nnkit.widgets._parts.captions import verdict
from nnkit.widgets.panels.playground import DATA


@pytest.fixture
def panel():
    return widgets.playground(epochs=10)


def weights(model):
    return np.concatenate([W.ravel() for W in getattr(model, "network_", model).weights])


@pytest.mark.parametrize("data", sorted(set(DATA.values()) - {"blank"}))
def test_the_code_reproduces_the_model_on_show(data):
    settings = {"optimizer": "adam", "penalty": "l2", "sines": True, "train_share": 0.3, "epoch": 7}
    panel = widgets.playground(data=data, epochs=10, depth=2, learning_rate=0.0316, **settings)
    exec(panel.code, scope := {})
    assert panel.error is None and np.array_equal(weights(scope["model"]), weights(panel.model))
    assert scope["model"].history_ == panel.model.history_


def test_reset_step_and_play(panel):
    end = weights(panel.model)
    panel.reset()
    assert np.array_equal(weights(panel.model), weights(Network.random([2, 4, 1], seed=0)))
    panel.step()
    assert panel.now == 1 and "After 1 epoch " in panel.caption.value
    panel.play()
    assert np.array_equal(weights(panel.model), end)
    panel.step()
    assert panel.now == 11


def test_panels_keep_to_themselves(panel):
    picture = panel.image.value
    with matplotlib.rc_context({"font.size": 30, "text.color": "white"}):
        other = widgets.playground(epochs=10)
        assert other.image.value == picture and matplotlib.rcParams["font.size"] == 30
    other.set(width=7)
    other.model.network_.weights[0][:] = 0
    assert panel.image.value == picture and panel.model.hidden == (4,)
    assert other.model.network_.weights[0].all()


def test_divergence_is_a_lesson_and_no_error(panel):
    panel.set(data="hills", learning_rate=10)
    assert panel.error is None and "Lower the learning rate" in panel.caption.value
    panel.set(learning_rate=0.01)
    assert "Diverged" not in panel.caption.value and panel.now == 10


def test_an_exception_is_shown_as_text_and_then_cleared(panel, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(panel, "draw", lambda: {}["<b>"])
        panel.controls["seed"].value = 1
    assert isinstance(panel.error, KeyError) and "&lt;b&gt;" in panel.caption.value
    panel.controls["seed"].value = 2
    assert panel.error is None


@pytest.mark.parametrize(
    ("setting", "message"),
    [({"width": 99}, "from 1 to 16"), ({"data": "cube"}, "'xor'"), ({"wdth": 3}, "width")],
)
def test_a_setting_that_no_control_can_show_is_refused(panel, setting, message):
    with pytest.raises(ValueError, match=message):
        panel.set(**setting)


def test_a_long_run_comes_in_slices_that_the_browser_asks_for(panel, browser, monkeypatch):
    def progress():
        return json.loads(panel._view.scene)["progress"]

    browser(panel, "ping")
    monkeypatch.setattr(panel, "patience", 0)
    panel.controls["epochs"].value = 1000
    first, done = panel.now, progress()
    browser(panel, "more")
    assert first < panel.now and 0 < done < (progress() or 1)
    panel.controls["seed"].value = 3
    panel.pause()
    reached = panel.now
    browser(panel, "more")
    assert panel.now == reached < panel.timeline.end
    panel.controls["epochs"].value = 20
    assert panel.model.random_state == 3 and len(panel.frames) == 21


def test_nothing_of_an_earlier_run_or_epoch_stays_in_the_picture(panel):
    for settings in ({"data": "three", "depth": 2}, {"epoch": 3}, {"data": "xor", "depth": 1}):
        panel.set(**settings)
    panel.set(epoch=5)
    fresh = widgets.playground(epochs=10, data="xor", epoch=5)
    assert bytes(panel.image.value) == bytes(fresh.image.value)
    assert panel._session.picture.order == fresh._session.picture.order


def test_the_users_style_neither_reaches_the_picture_nor_changes(panel):
    colours = matplotlib.cycler(color=matplotlib.colormaps["viridis"](np.linspace(0, 1, 10)))
    with matplotlib.rc_context({"axes.prop_cycle": colours, "font.size": 30}):
        assert bytes(widgets.playground(epochs=10).image.value) == bytes(panel.image.value)
        assert matplotlib.rcParams["font.size"] == 30


def test_the_loss_curves_are_the_networks_losses(panel):
    panel.set(epoch=7)
    lines = {line.get_label(): line for line in panel.figure.axes[2].lines}
    for line, data in [(lines["train"], panel.train), (lines["test"], panel.test)]:
        losses = [[epoch, panel.frames[epoch].network.loss(*data)] for epoch in range(8)]
        np.testing.assert_allclose(line.get_xydata(), losses)


def test_the_browsers_rounding_of_a_slider_does_not_train_again(panel):
    panel.set(learning_rate=0.316)
    frames = panel.frames
    panel.controls["learning_rate"].value = 10**-0.5
    assert panel.frames is frames
    panel.controls["learning_rate"].value = 10**-0.4
    assert panel.frames is not frames


def test_a_panel_recovers_from_a_cleared_axes(panel):
    panel.figure.axes[0].clear()
    panel.set(seed=1)
    assert panel.error is None and len(panel.figure.axes[0].lines) == 7


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"data": "moons"}, "may be on a plateau"),
        ({"data": "blobs"}, "has levelled off"),
        (
            {
                "noise": 0.8,
                "width": 16,
                "depth": 2,
                "optimizer": "adam",
                "epochs": 300,
                "learning_rate": 0.01,
            },
            "overfitting",
        ),
        ({"penalty": "l2", "strength": 0.1}, "the L2 penalty holds"),
        ({"data": "hills", "seed": 1, "epoch": 0}, "<b>−.*worse than guessing the mean"),
    ],
    ids=str,
)
def test_the_caption_reads_the_run(settings, words):
    assert re.search(words, widgets.playground(**settings).caption.value)


@pytest.mark.parametrize(("fall", "words"), [(0, "flat"), (0.3, "still falling")])
def test_the_caption_tells_a_trend_from_noise(fall, words):
    noise = np.random.default_rng(0).exponential(0.015, (40, 61))
    curves = np.linspace(0.5 + fall, 0.5, 61) + noise
    assert all(words in verdict(curve, 1, NetworkRegressor(), curve) for curve in curves)


def test_a_table_opens_neither_on_twins_nor_on_four_spots():
    rng = np.random.default_rng(0)
    sex, paid, age = rng.choice(["f", "m"], 300), rng.random(300) < 0.5, rng.normal(size=300)
    table = pd.DataFrame({"sex": sex, "paid": paid, "age": age})
    chosen = widgets.playground(table, 3 * (sex == "f") + paid + 0.5 * age > 1.2).settings
    assert chosen["across"] == "age" and chosen["up"].startswith("sex")
    table = pd.DataFrame({"metres": age, "feet": 3.28 * age, "other": rng.normal(size=300)})
    assert widgets.playground(table, age > 0).settings["up"] == "other"


def test_the_image_is_rendered_only_once_it_is_read_and_then_keeps_up(panel):
    assert "image" not in vars(panel._view)
    image, before = panel.image, bytes(panel.image.value)
    panel.set(seed=1)
    assert bytes(image.value) != before and before.startswith(b"\x89PNG")
