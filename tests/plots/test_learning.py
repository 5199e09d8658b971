import numpy as np
import pytest

from nnkit import plots


def test_curves_start_at_epoch_one_and_differ_by_more_than_colour(ax):
    plots.curves(ax, {"train": [3, 2, 1], "$test$": [4, 5]}, title="mine")
    assert [line.get_xydata().tolist() for line in ax.lines] == [
        [[1, 3], [2, 2], [3, 1]],
        [[1, 4], [2, 5]],
    ]
    assert [text.get_text() for text in ax.get_legend().texts] == ["train", r"\$test\$"]
    assert (ax.get_xlabel(), ax.get_ylabel(), ax.get_title()) == ("epoch", "loss", "mine")
    assert ax.lines[0].get_linestyle() != ax.lines[1].get_linestyle()


def test_spread_has_a_dot_a_run_and_a_line_through_the_medians(ax):
    plots.spread(ax, [1, 2], [[0, 1, 8], [5, 4, 0]])
    medians, dots = ax.lines
    assert medians.get_xydata().tolist() == [[1, 1], [2, 4]]
    assert dots.get_xydata().tolist() == [[1, 0], [1, 1], [1, 8], [2, 5], [2, 4], [2, 0]]


def test_any_number_of_series_can_be_drawn(ax):
    plots.trade_off(ax, {str(k): {1: k} for k in range(9)})
    assert [line.get_ydata()[0] for line in ax.lines] == list(range(9))
    plots.spread(ax, [1], {str(k): [[k]] for k in range(9)})
    colours = [line.get_color() for line in ax.lines]
    assert colours[9:18] == colours[18:]  # the medians, and their dots


def test_trade_off_puts_neurons_across(ax):
    plots.trade_off(ax, {"circle": {16: 0.99, 2: 0.8}})
    assert ax.lines[0].get_xydata().tolist() == [[16, 0.99], [2, 0.8]]
    assert ax.get_xlabel() == "live neurons"


def test_error_bars_reach_two_standard_errors(ax):
    plots.accuracies(ax, {"coin": np.arange(400) % 2})
    assert ax.collections[0].get_segments()[0][:, 0] == pytest.approx([45, 55], abs=0.1)
    assert ax.texts[0].get_text() == "50.0%" and ax.get_yticklabels()[0].get_text() == "coin"


def test_contours_circle_the_minimum(ax):
    plots.loss_contours(ax, lambda w: (w[0] - 1) ** 2 + (w[1] + 2) ** 2, (-3, 5, -6, 2))
    ring = ax.collections[0].get_paths()[4].vertices
    assert np.ptp(np.hypot(*(ring - [1, -2]).T)) < 0.02


def test_a_path_runs_from_a_hollow_start_and_leaves_the_view_alone(ax):
    ax.set(xlim=(0, 1))
    plots.descent_path(ax, [[0, 1], [99, 2]], best=[3, 4])
    _, start, end, star = ax.lines
    assert [line.get_xydata().tolist() for line in (start, end, star)] == [
        [[0, 1]],
        [[99, 2]],
        [[3, 4]],
    ]
    assert start.get_mfc() == "white" and ax.get_xlim() == (0, 1)


def test_an_activation_is_solid_and_its_slope_dashed_with_a_gap_at_a_jump(ax):
    plots.activation(ax, "relu")
    (s, value), (_, slope) = (line.get_data() for line in ax.lines[2:])
    assert np.array_equal(value, s.clip(0)) and ax.lines[3].is_dashed()
    assert (slope[0], slope[-1], np.isnan(slope).sum()) == (0, 1, 1)


@pytest.mark.parametrize("right", [19, 20])
def test_error_bars_stay_within_100_and_never_vanish(ax, right):
    plots.accuracies(ax, {"good": np.arange(20) < right})
    low, high = ax.collections[0].get_segments()[0][:, 0]
    assert 70 < low < 85 and 99 < high < 100 + 1e-9
