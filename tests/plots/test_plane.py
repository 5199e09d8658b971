from io import BytesIO

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from nnkit import Network, SoftmaxRegression, plots
from nnkit.datasets import points


def colour_at(ax, point):
    canvas = FigureCanvasAgg(ax.figure)
    canvas.draw()
    x, y = ax.transData.transform(point).astype(int)
    red, _, blue, _ = np.asarray(canvas.buffer_rgba())[-y, x].astype(int)
    return "blue" if blue > red + 20 else "orange" if red > blue + 20 else "neither"


@pytest.mark.parametrize(
    "model",
    [
        Network([[[0, 3, 3]]]),
        Network([[[0, 1, 1]]], output="sign"),
        SoftmaxRegression().fit(*points("blobs")),
        lambda X: X.sum(axis=1),
    ],
)
def test_regions_are_the_right_way_up(model):
    ax = Figure().add_subplot()
    plots.regions(ax, model)
    assert [colour_at(ax, p) for p in [(0, 2), (2, 0), (0, -2)]] == ["blue", "blue", "orange"]


def test_the_line_is_where_the_model_is_undecided():
    ax = Figure().add_subplot()
    plots.regions(ax, Network([[[1, 1, -2]]]))
    line = np.vstack(ax.collections[0].get_segments())
    assert np.allclose(1 + line @ [1, -2], 0, atol=0.01)


def test_heat_maps_reach_vector_files():
    ax = Figure().add_subplot()
    plots.network(ax, Network.random([2, 3, 1]), maps=True)
    ax.figure.savefig(file := BytesIO(), format="svg")
    assert file.getvalue().count(b"<image") == 2 + 3 + 1
