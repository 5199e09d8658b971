"""What the panels of the lessons on perceptrons and propagation say."""

from itertools import combinations

import numpy as np
import pytest

from nnkit import interpret, widgets

MATCHED = "B's, matched to A"


def test_descent_advises_what_would_help():
    assert "larger learning rate" in widgets.descent(learning_rate=0.01, batch_size=1).caption.value


def test_a_typo_is_pointed_at_while_the_last_network_stays():
    panel = widgets.formula(formula="rain xor sun", input2=True)
    assert "false" in panel.caption.value and panel.controls["input2"].description == "sun"
    panel.controls["formula"].value = "rain <b> sun"
    assert "&lt;b&gt;" in panel.caption.value and "^" in panel.caption.value
    assert panel.error is None and panel.model.variables == ["rain", "sun"]


def test_large_formulas_are_drawn_or_declined():
    panel = widgets.formula(formula="^".join("abcdefghijkl"))
    assert panel.error is None and "true" in panel.caption.value
    panel.set(formula="^".join("ab" * 100))
    assert "too many to draw" in panel.figure.axes[0].texts[0].get_text()


def test_backprop_shows_the_true_gradients_and_keeps_its_step():
    panel = widgets.backprop(seed=3, x1=-1.5, y=0)
    shown = {
        text.get_text().strip().replace("−", "-").removeprefix("G = ")
        for text in panel.figure.axes[0].texts
    }
    gradients = np.concatenate([G.ravel() for G in panel.model.gradients([[-1.5, 2]], [0])])
    assert {f"{g:z.3f}".rstrip("0").rstrip(".") for g in gradients} <= shown
    panel.set(step=1)
    panel.controls["x1"].value = 2
    assert "Hidden signals" in panel.caption.value


@pytest.mark.parametrize("width", [2, 32])
def test_both_clouds_name_every_digit_apart_from_the_others(width):
    for ax in widgets.probing(width=width).figure.axes[:2]:
        assert [text.get_text() for text in ax.texts] == list("0123456789")
        boxes = [text.get_window_extent() for text in ax.texts]
        assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))


def test_the_axis_ends_with_the_last_neurons_bar():
    panel = widgets.ablation(width=2)
    ax = panel.figure.axes[-1]
    for width in (2, 4, 8):
        panel.set(width=width)
        assert ax.get_xlim() == (-0.5, width - 0.5)
        # Each bar stands below its neuron's map.
        maps = panel.figure.axes[1].transData.transform([(width - 0.5, 0)])
        assert ax.transData.transform([(width - 1, 0)])[0, 0] == pytest.approx(maps[0, 0], abs=1)


def test_a_score_is_neither_rounded_to_perfect_nor_cut_short():
    panel = widgets.playground(data="blobs", painted=[(-2, -2, 1)], train_share=0.5)
    assert 0.995 < panel.model.score(*panel.train) < 1
    assert "train 99.5%" in panel.plane.get_title()
    panel = widgets.playground(data="hills", depth=0, squares=True, seed=1, epoch=0)
    r2 = panel.model.score(*panel.test)
    assert r2 < -10 and f"<b>−{-r2:,.0%}</b>" in panel.caption.value


def test_two_seeds_says_what_the_notebook_would_compute(hand):
    panel = widgets.two_seeds()
    a, b = (model.network_ for model in panel.models)
    anywhere = np.random.default_rng(0).uniform(-2.7, 2.7, (400, 2))
    agreement = np.mean((a(anywhere) >= 0.5) == (b(anywhere) >= 0.5))
    assert f"<b>{agreement:.0%}</b> of 400" in panel.caption.value
    matched = interpret.match(a, b, panel.X)
    flat = interpret.flat_neurons(a, panel.X) | interpret.flat_neurons(matched, panel.X)
    r, tips = np.diag(interpret.correlations(a, matched, panel.X)), hand.tips(panel, MATCHED)
    assert flat.any() and any("flipped" in tip for tip in tips)
    for j, tip in enumerate(tips):
        assert tip.endswith("counts it" if flat[j] else f"correlate {r[j]:.2f}")


def test_one_neuron_is_not_plotted_against_the_true_label(hand):
    panel = widgets.probing(width=1)
    for name in "trained", "untrained":
        up = hand.spots(panel, name).ends[:, 0, 1]
        assert abs(np.corrcoef(up, panel.y)[0, 1]) < 0.2 and "at random" in panel.caption.value


def test_bending_links_every_point_to_its_image(hand):
    panel = widgets.bending()
    bent = hand.spots(panel, "bent").ends[:, 0]
    for name, (X, _) in ("training", panel.train), ("test", panel.test):
        heights = bent[hand.spots(panel, name)._facts["links"], 1]
        assert np.corrcoef(heights, panel.model.decision_function(X))[0, 1] == pytest.approx(1)


def test_the_perceptrons_curve_fills_its_axis_however_soon_it_settles():
    panel = widgets.perceptron()
    assert panel.figure.axes[1].get_xlim() == (0, panel.now) and panel.now < 60
    panel.set(data="xor")
    assert panel.figure.axes[1].get_xlim() == (0, 60)
