"""Gestures set controls, and tips tell the truth."""

import json
import re

import numpy as np
import pytest

from nnkit import Network, interpret, widgets


@pytest.fixture
def panel():
    return widgets.playground(epochs=10)


def reproduced(panel):
    exec(panel.code, scope := {})
    pairs = zip(scope["model"].network_.weights, panel.model.network_.weights, strict=True)
    score = f"<b>{scope['panel_score']:.0%}</b>".replace("-", "−")
    return all(np.array_equal(*pair) for pair in pairs) and score in panel.caption.value


def test_tips_give_each_weight_prediction_and_loss(panel, hand):
    model = panel.model
    weights = np.concatenate([W.ravel() for W in model.network_.weights])
    assert hand.tips(panel, "weights") == [f"{w:z.2f}".replace("-", "−") for w in weights]
    P = model.predict_proba(panel.test[0])[5]
    assert hand.tips(panel, "test")[5] == f"{['orange', 'blue'][P.argmax()]}, {P.max():.0%}"
    assert f"epoch 4\ntrain {model.history_['loss'][3]:.3g}\n" in hand.tips(panel, "curve 2")[4]


def test_a_hovered_neuron_fills_the_plane_with_its_own_map(panel, hand):
    heat = hand.spots(panel, "neurons").shows[2][0]
    z = interpret.hidden_outputs(panel.model, [[-3, -3], [3, 3], [-3, 3], [3, -3]])[:, 2]
    corners = heat.maps[0][[0, -1, -1, 0], [0, -1, 0, -1]]
    assert np.array_equal(corners[:, 2] > corners[:, 0], z > 0) and heat.extents[0][1] == 3.3


def test_a_silenced_neuron_is_in_the_model_and_the_code_but_not_in_the_next_network(panel, hand):
    panel.set(depth=2)
    last = panel.frame
    hand.click(hand.click(hand.click(panel, "neurons", 1), "neurons", 6), "neurons", 2)
    hand.click(panel, "neurons", 2)
    assert [live.tolist() for live in interpret.live_neurons(panel.model)] == [[0, 2, 3], [0, 1, 3]]
    assert panel.frame is last and reproduced(panel)
    panel.controls["seed"].value = 1
    assert panel.settings["silenced"] == ""


def test_each_layer_has_a_width_of_its_own(panel, hand):
    panel.set(depth=3)
    hand.click(hand.click(panel, "widths", 1), "widths", 4)
    assert panel.model.hidden == (5, 4, 3) and reproduced(panel)


@pytest.mark.parametrize("data", ["xor", "hills", "three"])
def test_paint_and_eraser_reach_the_data_and_the_code(panel, hand, data):
    panel.set(data=data, squares=True)
    hand.drag(panel, "plane", (-3, 3), (3, 3))
    X, y = panel.train
    assert len(y) >= 220 and (X[:-200, 1] == 3).all() and (y[:-200] == 1).all()
    panel.set(brush="eraser")
    hand.drag(panel, "plane", (1.5, 3.2), (1.5, -3))
    assert abs(np.r_[panel.train[0], panel.test[0]][:, 0] - 1.5).min() > 0.3 and reproduced(panel)
    hand.click(panel, "brushes", len(hand.tips(panel, "brushes")) - 1)
    assert len(panel.train[1]) == 200


def test_a_blank_plane_gives_its_painting_back():
    panel = widgets.playground(data="blank", painted=[[1, 2, 0], [-1, 0.5, 1]])
    assert panel.train[0].tolist() == [[1, 2], [-1, 0.5]] and reproduced(panel)


@pytest.mark.parametrize(
    "setting", [{"painted": "1 2"}, {"painted": "1 2 7"}, {"silenced": "one"}, {"silenced": "9"}]
)
def test_a_mistyped_list_is_named_and_can_be_corrected(panel, setting):
    panel.set(**setting)
    assert next(iter(setting)).title() in panel.caption.value and panel.error
    panel.set(**dict.fromkeys(setting, ""))
    assert panel.error is None and reproduced(panel)


def test_a_change_during_play_goes_on_from_the_weights_on_show(panel, browser, hand):
    panel.set(epochs=30)
    fifth = panel.frames[5].network
    browser(panel, "at", now=5, playing=True)
    panel.controls["learning_rate"].value = 2
    panel.controls["learning_rate"].value = 1
    scene = json.loads(panel._view.scene)
    assert (scene["now"], scene["clock"]["playing"], panel.frame.network) == (5, True, fifth)
    browser(panel, "at", now=12, playing=True)
    hand.drag(panel, "plane", (2, 2))
    marks = panel.figure.findobj(lambda artist: artist.get_gid() == "change")
    assert [mark.get_xdata()[0] for mark in marks] == [5, 12]
    assert reproduced(panel) and panel.now == 30 and panel.code.count(".fit(") == 3
    for epoch in (0, 5, 6, 12):
        panel.set(epoch=epoch)
        assert reproduced(panel)
    panel.set(epoch=30)
    panel.set(noise=0.2)
    assert panel.code.count(".fit(") == 1


@pytest.mark.parametrize("setting", [{"width": 6}, {"seed": 3}, {"data": "three"}], ids=str)
def test_any_other_change_restarts_and_keeps_playing(panel, browser, setting):
    browser(panel, "at", now=5, playing=True)
    ((name, value),) = setting.items()
    panel.controls[name].value = value
    scene, net = json.loads(panel._view.scene), panel.frames[0].network
    assert (scene["now"], scene["clock"]["playing"]) == (0, True)
    assert np.array_equal(
        net.weights[0], Network.random(net.sizes, seed=panel.settings["seed"]).weights[0]
    )


def test_frames_come_without_what_lasts_and_leave_the_panel_as_it_was(panel, browser):
    title, scene = panel.figure.axes[1].get_title(), panel._view.scene
    parcel = browser(panel, "frames", times=[3])["parcel"]
    order, caption = json.loads(parcel)["frames"]["3"]
    assert "After 3 epochs" in caption and len(parcel) < 0.7 * len(scene)
    assert set(order) <= {*json.loads(parcel)["pieces"], *json.loads(scene)["pieces"]}
    assert panel.figure.axes[1].get_title() == title and panel.now == 10


def test_a_dragged_boundary_passes_through_the_pointer(hand):
    panel = hand.drag(widgets.softmax(), "boundaries", (1.5, -2))
    orange, blue, _ = panel.model.scores([[1.5, -2]])[0]
    assert orange == pytest.approx(blue)
    assert hand.drag(panel, "cross", (9, -1.23)).settings.items() >= {"x1": 3, "x2": -1.2}.items()


def test_ticks_follow_their_names_and_rows_set_them(hand):
    panel = widgets.formula(formula="rain and sun")
    panel.controls["formula"].value = "cloudy_morning or rain and sun"
    assert [panel.settings[f"input{i}"] for i in (2, 3)] == [True, False]
    assert "cloudy_morning" in [text.get_text() for text in panel.figure.axes[0].texts]
    assert "false" in hand.click(panel, "rows", 1).caption.value


def test_a_new_network_has_every_neuron_on(hand):
    panel = hand.click(widgets.ablation(), "maps", 1)
    assert "With neuron 1 off" in panel.caption.value
    panel.controls["seed"].value = 1
    assert "every neuron on" in panel.caption.value


def test_a_clicked_word_becomes_the_word(hand):
    panel = widgets.neighbours()
    word = hand.tips(panel, "map")[7]
    assert hand.click(panel, "map", 7).settings["word"] == word
    nearest = panel.figure.axes[1].texts[0].get_text()
    assert hand.click(panel, "list", 0).settings["word"] == nearest


@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid"])
def test_every_printed_sum_follows_from_its_printed_operands(activation, hand):
    names = {"tanh": np.tanh, "relu": lambda s: max(s, 0), "ln": np.log}
    names |= dict.fromkeys(["sigmoid", "σ"], lambda s: 1 / (1 + np.exp(-s)))
    panel, sums = widgets.backprop(activation=activation), []
    for seed, x1, x2, y in [(0, -0.5, -1, 1), (0, 3, 3, 0), (7, -3, 3, 0), (9, 3, -2.5, 1)]:
        panel.set(seed=seed, x1=x1, x2=x2, y=y)
        sums += "\n".join([*hand.tips(panel, "nodes")[2:], *hand.tips(panel, "weights")]).split(
            "\n"
        )
    assert len(sums) == 4 * 22
    for line in sums:
        left, right = re.split(": | = ", line.replace("−", "-").replace("×", "*"))[-2:]
        assert round(eval(left, names), 3) == pytest.approx(float(right), abs=1e-9), line


def test_a_relu_whose_signal_is_zero_passes_nothing_back(hand):
    tips = hand.tips(widgets.backprop(activation="relu", x1=-0.5, x2=-1), "nodes")
    assert "= 0\no: relu(0) = 0\nδ: 0 ×" in tips[2]
