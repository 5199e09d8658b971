from io import BytesIO

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.svm import LinearSVC

from nnkit import Network, SoftmaxRegression, plots
from nnkit.datasets import points
from nnkit.plots.colours import class_colours


@pytest.mark.parametrize(
    "model",
    [
        Network([[[0, 3, 3]]]),
        Network([[[0, 1, 1]]], output="sign"),
        SoftmaxRegression().fit(*points("blobs")),
        lambda X: X.sum(axis=1),
    ],
)
def test_regions_are_the_right_way_up(model, ax, hue_at):
    plots.regions(ax, model)
    assert [hue_at(*p) for p in [(0, 2), (2, 0), (0, -2)]] == ["blue", "blue", "orange"]


def test_the_line_is_where_the_model_is_undecided(ax):
    plots.regions(ax, Network([[[1, 1, -2]]]))
    line = np.vstack(ax.collections[0].get_segments())
    assert np.allclose(1 + line @ [1, -2], 0, atol=0.01)


def test_heat_maps_reach_vector_files(ax):
    plots.network(ax, Network.random([2, 3, 1]), maps=True)
    ax.figure.savefig(file := BytesIO(), format="svg")
    assert file.getvalue().count(b"<image") == 2 + 3 + 1


@pytest.mark.parametrize("labels", [[0, 1], [-1, 1], ["no", "yes"]])
def test_the_lower_label_is_orange_and_test_points_are_hollow(ax, hue, labels):
    plots.points(ax, [[1, 2], [3, 4]], labels)
    plots.points(ax, [[1, 2], [3, 4]], labels, test=True)
    assert [line.get_xydata().tolist() for line in ax.lines[:2]] == [[[1, 2]], [[3, 4]]]
    assert [hue(line.get_mfc()) for line in ax.lines] == ["orange", "blue", "neither", "neither"]
    assert ax.get_ylim()[1] > 4 and (ax.get_xlabel(), ax.get_ylabel()) == ("x₁", "x₂")


CORNERS = np.array([[-2.0, -2], [2, -2], [0, 2]])


def colours_at_the_corners(ax):
    return {
        CORNERS.tolist().index(place): tuple(line.get_mfc())
        for line in ax.lines
        for place in line.get_xydata().tolist()
    }


@pytest.mark.parametrize("labels", [[1, 2], [-5, 0], ["no", "yes"], [False, True]], ids=str)
@pytest.mark.parametrize("model", [SoftmaxRegression(), LinearSVC(), Network([[[0, 3, 0]]])])
def test_points_have_the_colour_of_their_region(ax, hue, hue_at, model, labels):
    model = model.fit(CORNERS[:2], labels) if hasattr(model, "fit") else model
    plots.boundary(ax, model, CORNERS[:2], labels)
    assert [hue(colour) for colour in colours_at_the_corners(ax).values()] == ["orange", "blue"]
    assert [hue_at(-2.5, 0), hue_at(2.5, 0)] == ["orange", "blue"]


@pytest.mark.parametrize("labels", [[1, 2, 3], [-1, 0, 1], ["a", "b", "c"]], ids=str)
@pytest.mark.parametrize(("fitted", "shown"), [(3, [0, 1, 2]), (3, [1, 2]), (2, [0, 1, 2])])
def test_some_classes_may_be_missing_on_either_side(ax, labels, fitted, shown):
    model = SoftmaxRegression().fit(CORNERS[:fitted], labels[:fitted])
    plots.boundary(ax, model, CORNERS[shown], np.array(labels)[shown])
    assert colours_at_the_corners(ax) == {k: tuple(class_colours(3)[k]) for k in shown}


@pytest.mark.parametrize("y", [[100, 300, 200], [-0.01, 0.01, 0]], ids=str)
def test_a_regressor_shares_its_scale_with_the_points(ax, hue, hue_at, y):
    plots.boundary(ax, LinearRegression().fit(CORNERS, y), CORNERS, y)
    expected = ["orange", "blue", "neither"]
    assert [hue(colour) for colour in ax.collections[-1].get_facecolors()] == expected
    assert [hue_at(x, 0) for x in (-2, 2, 0.1)] == expected
