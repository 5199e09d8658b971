"""The pictures of `nnkit figures`. Each function draws one, and its docstring is the caption."""

from collections.abc import Iterator
from functools import partial
from inspect import getdoc
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.figure import Figure
from sklearn.pipeline import Pipeline, make_pipeline

from . import interpret, plots, text
from ._support.progress import progress
from .activations import BUILT_IN
from .boolean import compile_formula
from .datasets import Reviews, load_reviews, points
from .estimators import NetworkClassifier, SoftmaxRegression, fit_seeds
from .network import Network
from .plots.layout import RC


def _axes(figure: Figure, height: float, columns: int = 1, rows: int = 1, **options: Any) -> Any:
    figure.set_size_inches(8, height)  # small on paper, so its text is large on a slide
    return figure.subplots(rows, columns, **options)


def _quick(width: int, **settings: Any) -> NetworkClassifier:
    usual: Any = {"optimizer": "adam", "learning_rate": 0.05, "batch_size": None, "random_state": 0}
    return NetworkClassifier((width,), **usual | settings)


def boundaries(figure: Figure) -> None:
    """A linear classifier draws straight boundaries, and a hidden layer bends them."""
    three, circle = points("three", n=150, noise=0.4), points("circle", n=200)
    cases = [
        (SoftmaxRegression(), three, "softmax regression"),
        (SoftmaxRegression(), circle, "no hidden layer"),
        (_quick(8, l2=0.001), circle, "8 hidden neurons"),
    ]
    for ax, (model, data, title) in zip(_axes(figure, 2.9, 3), cases):
        plots.boundary(ax, model.fit(*data), *data, title)


def descent_paths(figure: Figure) -> None:
    """Gradient descent on the contours of the loss, at three learning rates."""
    X, y = points("overlap", n=100)

    def network(w: Any) -> Network:
        return Network([[[0, *w]]])

    def path(eta: float, steps: int) -> list[Any]:
        weights = [np.array([-2.0, -1.0])]
        for _ in range(steps):
            weights.append(weights[-1] - eta * network(weights[-1]).gradients(X, y)[0][0, 1:])
        return weights

    rates = {"too small": 0.1, "about right": 3, "too large": 13}
    for ax, (name, eta) in zip(_axes(figure, 2.9, 3), rates.items()):
        plots.loss_contours(ax, lambda w: network(w).loss(X, y), (-4, 6, -6, 4))
        plots.descent_path(ax, path(eta, 60), best=path(3, 500)[-1])
        ax.set_title(f"{name}: η = {eta}")


def xor_construction(figure: Figure) -> None:
    """Two lines, two ANDs and an OR make XOR, with the CMU lecture's weights."""
    lines, (ands, either) = (
        np.array([[-0.5, 0.5, 0.9], [0, -0.9, 0.5]]),
        compile_formula("a^b").weights,
    )
    top, bottom = _axes(figure, 4.6, 5, 2, height_ratios=[1.7, 1])
    inside = [["x₁", "x₂"], ["h₁", "h₂"], ["AND", "AND"], ["OR"]]
    plots.worked(plots.merge(top), Network([lines, ands, either], "sign", "sign"), inside=inside)
    stages = {
        "h₁": [lines[:1]],
        "h₂": [lines[1:]],
        "h₁ AND NOT h₂": [lines, ands[:1]],
        "NOT h₁ AND h₂": [lines, ands[1:]],
        "their OR": [lines, ands, either],
    }
    for ax, (title, layers) in zip(bottom, stages.items()):
        plots.regions(ax, Network(layers, "sign", "sign"))
        ax.set(title=title, xticks=[], yticks=[], xlabel="", ylabel="")


def activations(figure: Figure) -> None:
    """The CMU lecture's eight activation functions, with their derivatives dashed."""
    for ax, name in zip(_axes(figure, 4.2, 4, 2).flat, BUILT_IN):
        plots.activation(ax, name)


def network_diagram(figure: Figure) -> None:
    """A trained network with each neuron's output over the plane. Blue is positive."""
    model = _quick(5, l2=0.001).set_params(hidden=(5, 3))
    plots.network(_axes(figure, 4), model.fit(*points("circle", n=200)).network_, maps=True)


def two_seeds(figure: Figure) -> None:
    """Two seeds solve the same task with different neurons."""
    X, y = points("circle", n=200)
    models = fit_seeds(_quick(5, l2=0.001), X, y, [0, 1])
    for (left, right), model in zip(_axes(figure, 4.2, 2, 2, width_ratios=[1, 2.8]), models):
        plots.boundary(left, model, X, y, f"seed {model.random_state}")
        values = partial(interpret.contributions, model)
        plots.neuron_maps(right, values, title="each neuron's contribution")


def accuracy_against_neurons(figure: Figure) -> None:
    """The group lasso removes most of 16 neurons before the accuracy falls."""
    series = {}
    for name in ("circle", "xor"):
        X, y = points(name, n=4000)
        full = _quick(16, batch_size=250, epochs=40).fit(X[:2000], y[:2000])
        models = [full, *interpret.narrowing(full, X[:2000], y[:2000])]
        series[name] = {m.network_.sizes[1]: m.score(X[2000:], y[2000:]) for m in models}
    plots.trade_off(_axes(figure, 3.6), series)


def top_words(figure: Figure, model: Pipeline, X: Any, y: Any) -> None:
    """The largest weights of each rating in softmax regression on reviews, with C = 0.03."""
    linear = make_pipeline(model[0], text.linear_model(C=0.03)[-1].fit(X, y))
    plots.top_words(_axes(figure, 3.2, len(linear.classes_)), interpret.top_words(linear))


def embeddings(figure: Figure, model: Pipeline, X: Any, y: Any) -> None:
    """The 17K-32-5 network's word embeddings, flattened. Orange words come from bad reviews."""
    model[-1].fit(X, y)
    words = interpret.word_statistics(model, X, y).nlargest(2000, "reviews")
    vectors = interpret.embeddings(model).loc[words.index]
    plots.word_map(_axes(figure, 4.2), vectors, words["rating"], names=24)


def walk(figure: Figure, reviews: Reviews) -> None:
    """A review walks through the plane of two neurons, a word at a time, to its rating."""
    model, ax = text.two_neuron_model(), _axes(figure, 3.8)
    X = model[0].fit_transform(reviews.texts, reviews.labels)
    model[-1].fit(X, reviews.labels)
    review = "Rude waiter, okay bread, but delicious soup! I highly recommend it."
    plots.walk(ax, model, interpret.walk(model, review))
    ax.set(title=f"“{review}”", xlabel="neuron 0: verdict", ylabel="neuron 1: conviction")


def _animation() -> bytes:
    from .widgets import playground
    from .widgets._view.saving import animation

    panel = playground(width=5, learning_rate=0.2)
    return animation(panel)


def files() -> Iterator[tuple[str, bytes]]:
    """The name and content of every picture, and of an index that shows them."""
    reviews, model = load_reviews(), text.network_model()
    X = model[0].fit_transform(reviews.train.texts)
    source = "the made-up sample" if reviews.source == "sample" else f"{X.shape[0]:,} reviews"
    of_points = [boundaries, descent_paths, xor_construction, activations, network_diagram]
    of_points += [two_seeds, accuracy_against_neurons]
    jobs: list[tuple[Any, tuple[Any, ...]]] = [(draw, ()) for draw in of_points]
    jobs += [(draw, (model, X, reviews.train.labels)) for draw in (top_words, embeddings)]
    jobs += [(walk, (reviews.train,))]
    index = ["# Figures\n\nDrawn by `nnkit figures`. Each picture is there as PNG and as SVG.\n"]
    for draw, data in progress(jobs, "Drawing"):
        name, pictures = draw.__name__, {}
        with style.context(["default", RC, {"svg.hashsalt": "nnkit"}]):
            draw(figure := Figure(layout="constrained", dpi=200), *data)
            if data:
                figure.supxlabel(f"trained on {source}", x=0.99, ha="right", fontsize=8)
            for kind, metadata in [("png", {}), ("svg", {"Date": None})]:
                figure.savefig(file := BytesIO(), format=kind, metadata=metadata)
                pictures[f"{name}.{kind}"] = file.getvalue()
        yield from pictures.items()
        index.append(f"{getdoc(draw)} [SVG]({name}.svg)\n\n![{name}]({name}.png)\n")
    yield "learning.gif", _animation()
    index.append("A network learning, in the playground.\n\n![learning](learning.gif)\n")
    yield "README.md", "\n".join(index).encode()
