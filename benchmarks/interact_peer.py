"""The default playground as one would otherwise write it: `interact` and a new figure each time.

It borrows nnkit's drawing functions, to show the same content. It leaves out the curve of the
test loss, for which MLPClassifier would need the slower `partial_fit`.
"""

import warnings

import numpy as np
from ipywidgets import IntSlider, interact
from matplotlib import pyplot
from matplotlib_inline.backend_inline import set_matplotlib_formats

from nnkit import Network, plots
from nnkit.datasets import points

from .small_network import peer


def draw(seed):
    X, y = points("circle")
    train, test = (X[:200], y[:200]), (X[200:], y[200:])
    with warnings.catch_warnings(action="ignore"):
        model = peer(seed, width=4, learning_rate=0.1, epochs=60).fit(*train)
    net = Network([np.column_stack([b, W.T]) for b, W in zip(model.intercepts_, model.coefs_)])
    _, (plane, middle, curve) = pyplot.subplots(1, 3, figsize=(9, 3.1), width_ratios=[5, 7, 3])
    title = f"train {model.score(*train):.0%}    test {model.score(*test):.0%}"
    plots.boundary(plane, net, *train, title)
    plots.points(plane, *test, test=True)
    plots.network(middle, net, maps=True)
    plots.curves(curve, {"train": model.loss_curve_}, title="loss")
    pyplot.show()


def show():
    set_matplotlib_formats("retina")  # as sharp as a panel
    interact(draw, seed=IntSlider(max=49, description="Seed"))
