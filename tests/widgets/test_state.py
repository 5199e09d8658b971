"""A panel is its state: prompts, changes in mid-run, undoing, and values as they were given."""

import json
import pickle
import re
from pathlib import Path

import numpy as np
import pytest

from nnkit import widgets
from nnkit.datasets import points


@pytest.fixture
def panel():
    return widgets.playground(epochs=30)


def scene(panel):
    return json.loads(panel._view.scene)


def weights(panel):
    return np.concatenate([W.ravel() for W in panel.frame.network.weights]).tolist()


def shows(panel, data):
    return np.array_equal(panel.train[0], points(data, noise=0.1)[0][:200])


def test_our_panels_use_nothing_private_of_the_toolkit():
    private = {name for name in dir(widgets.descent()) if re.match("_[a-z]", name)}
    ours = {name for name in dir(widgets.Animated) if re.match("_[a-z]", name)}
    hidden = ours | {"_session", "_view"}
    assert hidden <= private
    folder = Path(widgets.__file__).parent
    for path in [*folder.glob("panels/*.py"), *folder.glob("_parts/*.py"), folder / "training.py"]:
        assert not hidden & set(re.findall(r"\.(_\w+)", path.read_text("utf-8"))), path.name


def test_a_try_button_sets_the_step(hand):
    panel = widgets.backprop().prompts()
    panel.set(step=2)
    assert hand.press(panel, "Try 2").now == 9


def test_a_try_button_keeps_what_the_panel_opened_with(panel, hand):
    panel.prompts({"width": 2}).set(seed=4, epochs=50)
    assert hand.press(panel, "Try 1").settings.items() >= {"epochs": 30, "seed": 0}.items()


def test_a_list_of_numbers_is_one_value_and_a_list_of_stops_is_not(panel, hand):
    panel.prompts({"silenced": [0, 2], "width": [5, 6], "painted": [(3, 3, 1), (2, 3, 0)]})
    hand.press(panel, "Try 1")
    assert "2-5-1" in panel.caption.value and "without neuron 0, 2" in panel.caption.value
    assert len(panel.train[1]) == 202


def test_a_prompt_brings_its_own_text_as_text(panel, hand):
    panel.prompts(("Is 1 <b 2?", {}), {})
    assert scene(hand.press(panel, "Try 1"))["prompt"] == "Is 1 &lt;b 2?"
    assert scene(hand.press(panel, "Try 2"))["prompt"] == ""
    assert "<strong>Width</strong>" in scene(hand.press(panel.prompts(), "Try 2"))["prompt"]


def test_the_browser_asks_for_a_prompt_by_its_number_and_gets_its_answer(panel, browser):
    panel.prompts({}, ("Widen it.", {"width": [2, 3]}, "It takes <3."))
    assert (scene(panel)["tried"], scene(panel)["tries"]) == (0, 2)
    found = browser(panel, "try", tried=2)
    assert (found["tried"], found["answer"], panel.settings["width"]) == (2, "It takes &lt;3.", 2)


def test_a_wrong_prompt_is_refused_at_once(panel):
    with pytest.raises(ValueError, match="from 1 to 16"):
        panel.prompts({"width": [2, 99]})
    with pytest.raises(ValueError, match="from 1 to 16 here; got 17"):
        panel.prompts({"width": range(1, 20)})
    with pytest.raises(TypeError, match="needs a dict of settings"):
        panel.prompts("Only a text.")


def test_a_change_goes_on_whether_playing_or_paused(browser):
    ends = []
    for playing in True, False:
        panel = widgets.playground(epochs=30)
        browser(panel, "at", now=5, playing=playing)
        fifth = weights(panel)
        panel.controls["data"].value = "xor"
        assert (panel.now, weights(panel)) == (5, fifth) and shows(panel, "xor")
        panel.set(epoch=30)
        ends.append(weights(panel))
    assert ends[0] == ends[1] != weights(widgets.playground(epochs=30, data="xor"))


def test_the_controls_are_those_of_the_epoch_on_show(panel):
    panel.set(epoch=5)
    panel.set(data="xor")
    for epoch, data in (4, "circle"), (20, "xor"):
        panel.set(epoch=epoch)
        assert panel.controls["data"].value == panel.settings["data"] == data and shows(panel, data)
    panel.reset()
    assert (panel.now, panel.controls["data"].value) == (0, "xor") and shows(panel, "xor")
    panel.play()
    assert weights(panel) == weights(widgets.playground(epochs=30, data="xor"))


def test_settings_given_with_a_time_hold_from_the_start(panel):
    panel.set(epoch=5)
    panel.set(learning_rate=1, epoch=9)
    assert weights(panel) == weights(widgets.playground(learning_rate=1, epoch=9))


def test_fewer_or_more_epochs_in_mid_run_keep_the_place_and_the_run(panel):
    end = weights(panel)
    panel.set(epoch=5)
    panel.set(epochs=10)
    assert (panel.now, len(panel.frames)) == (5, 11)
    panel.set(epochs=30)
    panel.set(epoch=30)
    assert weights(panel) == end


@pytest.mark.parametrize("epoch", [3, 5, 8, 12, 30])
def test_another_panel_can_be_put_into_a_state(panel, epoch):
    for time, change in (5, {"data": "xor"}), (12, {"learning_rate": 0.7}):
        panel.set(epoch=time)
        panel.set(**change)
    panel.set(epoch=epoch)
    panel.set(silenced=[1])
    other = widgets.playground(seed=3, epoch=2)
    other.restore(pickle.loads(pickle.dumps(panel.state)))
    assert other.state == panel.state and other.code == panel.code
    assert weights(other) == weights(panel) and other.settings == panel.settings


def test_a_recording_leaves_a_changed_run_as_it_was(tmp_path):
    panel = widgets.approximation(epochs=50, width=2, epoch=10)
    panel.set(curve="bump")
    before = panel.state, panel.caption.value, panel.code
    panel._session.main = ["seed"]  # to keep it short
    panel.save(tmp_path / "a.html")
    assert (panel.state, panel.caption.value, panel.code) == before


def test_the_code_is_that_of_the_epoch_on_show_whatever_the_browser_fetched(panel, browser):
    code = panel.code
    browser(panel, "frames", times=[0])
    assert panel.code == code


@pytest.mark.parametrize(
    ("name", "value"),
    [("learning_rate", 0.03), ("learning_rate", 0.5), ("noise", 0.12), ("epochs", 25)],
)
def test_a_value_between_stops_stays_as_given_and_gets_a_stop(panel, name, value):
    slider, usual = panel.controls[name], panel.controls[name].step
    for move in lambda: panel.set(**{name: value}), lambda: setattr(slider, "value", value):
        move()
        stops = ((np.log10(value) if "rate" in name else value) - slider.min) / slider.step
        assert panel.settings[name] == value and stops == pytest.approx(round(stops))
        assert f"{name}={value}" in panel.code
        slider.value = slider.min if name != "learning_rate" else 0.001
        assert slider.step == usual


@pytest.mark.parametrize("setting", [{"width": 2.7}, {"seed": 0.5}, {"epoch": 1.5}], ids=str)
def test_a_fraction_is_refused_where_only_a_whole_number_will_do(panel, setting):
    before = panel.state
    with pytest.raises(ValueError, match="whole number"):
        panel.set(learning_rate=1, **setting)
    assert panel.state == before


def test_undo_takes_back_one_gesture_at_a_time(panel, hand):
    start = panel.state
    hand.drag(panel, "plane", (-3, 3), (0, 3))
    painted = panel.state
    pixels = panel.plane.transData.transform([(2, 2), (2, 0), (2, -2)]).tolist()
    panel._session.touch("plane", 0, pixels[:2], first=True)
    panel._session.touch("plane", 0, pixels[1:], first=False)
    assert hand.press(panel, "Undo").state == painted != start
    assert hand.press(panel, "Undo").state == start and panel._view.undo.disabled


@pytest.mark.parametrize("name", ["playground", "approximation", "saliency"])
def test_a_drawing_shows_no_raw_numbers(name):
    panel = widgets.PANELS[name]()
    key, numbers = ("painted", [(1, 1, 0)]) if name == "playground" else ("drawn", [0.75] * 64)
    panel.set(**{key: numbers})
    assert panel.controls[key].layout.display == "none"
    assert f"{key.title()}: by hand" in scene(panel)["summary"]


def test_a_request_that_comes_again_is_heeded_once_and_answered_again(panel, browser):
    for _ in range(2):
        reply = browser(panel, "step", number=7)
        assert panel.now == 31 and reply["serial"] == scene(panel)["serial"]
    browser(panel, "at", now=3, playing=False, number=6)  # it was overtaken
    assert panel.now == 31


@pytest.mark.parametrize("start", [[0, 0, 0], [1, 0, 0], [-1, 0, 0]])
def test_a_perceptron_may_start_without_a_line(start):
    panel = widgets.perceptron(start=start, step=0)
    assert panel.error is None
    panel.play()
    assert "Settled" in panel.caption.value


def test_the_perceptrons_line_cannot_be_dragged_out_of_reach(hand):
    panel = hand.drag(widgets.perceptron(start=[0, 1, 0], step=0), "w line", (50, 0))
    assert hand.spots(panel, "w line").ends[0, :, 0] == pytest.approx(3)


@pytest.fixture
def training(panel, browser, monkeypatch):
    """A panel under a browser, which has only begun on its 200 epochs."""
    browser(panel, "ping")
    monkeypatch.setattr(panel, "patience", 0)
    panel.controls["epochs"].value = 200
    assert scene(panel)["progress"] is not None
    return panel


def finish(panel, browser):
    while scene(panel)["progress"] is not None:
        browser(panel, "more")


def test_play_pressed_during_training_begins_once_that_is_done(training, browser):
    browser(training, "at", now=0, playing=True, run=scene(training)["run"] - 1)
    finish(training, browser)
    assert scene(training)["clock"].items() >= {"playing": True, "end": 200}.items()


def test_a_pause_during_training_is_a_pause_in_mid_run(training, browser):
    training.step()
    training.controls["silenced"].value = "0"
    finish(training, browser)
    assert (training.state.time, len(training.frames)) == (1, 201)


def test_an_interrupt_is_shown_and_a_move_goes_on(training, browser, monkeypatch):
    def interrupted():
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "draw", interrupted)
        browser(training, "more")
    assert scene(training)["progress"] is None and "Interrupt" in training.caption.value
    training.set(epochs=10)
    assert training.error is None and training.now == 10


def test_a_setting_given_with_a_time_holds_at_that_time(panel):
    panel.set(epoch=5)
    panel.set(learning_rate=1)
    panel.set(learning_rate=1, epoch=2)
    assert panel.model.learning_rate == 1


def test_an_error_outlasts_reset_together_with_its_cause(panel):
    panel.set(painted="1 1 7")
    panel.reset()
    assert panel.error and panel.settings["painted"]
    panel.set(painted="")
    assert panel.error is None


def test_the_caption_lists_every_change_made_at_one_epoch(panel):
    panel.set(epoch=5)
    panel.set(learning_rate=1)
    panel.set(noise=0.2)
    assert "Changed at epoch 5 (learning rate, noise)" in panel.caption.value


def test_a_restart_at_a_given_time_shows_no_later_one_meanwhile(training, browser, hand):
    hand.press(training.prompts({"epoch": 0, "epochs": 1000}), "Try 1")
    browser(training, "more")
    assert training.now == 0 < training.timeline.end


def test_the_loss_at_a_change_is_that_on_the_new_data(panel):
    panel.set(epoch=20)
    panel.set(data="spiral")
    assert panel.frame.train_loss == pytest.approx(panel.frame.network.loss(*panel.train))
