"""The lecture's network on reviews, opened: its neurons, its directions, and a review to steer."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline, make_pipeline

from ... import interpret, plots
from ..._support.arrays import Array, Matrix
from ...datasets import load_reviews
from ...interpret.neurons import network_of
from ...interpret.words import label_rows, text_pipeline, words_of
from ...losses import labels_of, softmax
from ...plots.labels import are_stars, label_name, number, percent
from ...plots.learning import PATH
from ...plots.walks import label_regions, prediction
from ...plots.words import pushes
from .. import controls as control
from .._parts.typed import Typed
from ..panel import Panel
from ..spots import Spots
from ..state import Settings
from .neighbours import ON_THE_MAP, counted_reviews
from .walk import training

EXAMPLE = "Decent soup and friendly staff. However, the bread was just okay."
KEPT = {"one direction": 1, "two directions": 2, "all directions": "all"}
REACH = 3  # of the picture, in standard deviations


class BlackBox(Panel):
    """`model` is the Pipeline on show, `found` all its directions, and `P` the review's chances."""

    hint = (
        "Drag the star to steer. Click a spoke or an axis for its words, or a word to take it out."
    )
    caption_lines = 3
    clears = dict.fromkeys(["without", "steer0", "steer1"], ["review"])
    recorded = {"kind": ..., "number": ...}
    starts = [
        {"kind": ..., "number": ...},
        {"kept": ["all", 2, 1]},
        {"steer0": ..., "steer1": ...},
        {"seed": [0, 1, 2], "kind": ["neuron", "direction"], "number": [2, 0]},
    ]

    def __init__(self, model: Pipeline, X: Matrix, y: Any, X_test: Matrix, y_test: Any) -> None:
        model = text_pipeline(model)
        given, sizes = model[-1], network_of(model[-1]).sizes
        if not hasattr(given, "learning_rate") or len(sizes) != 3 or sizes[1] < 2:
            raise ValueError("It needs one layer of two or more neurons: text.network_model().")
        self._train, self._test = (X, np.asarray(y)), (X_test, np.asarray(y_test))
        used_in = interpret.word_statistics(model, X, np.ones(len(y)))["reviews"]  # y may be words
        self._common = used_in.nlargest(ON_THE_MAP).index
        self._typed = Typed(EXAMPLE, model[0].decode, partial(words_of, model[0]))
        rate, widest = given.learning_rate, max(sizes[1], 32)
        controls = {
            "learning_rate": control.learning_rate(rate, low=rate / 10**0.5, high=100 * rate),
            "width": control.whole("Width", sizes[1], 2, widest),
            "seed": control.seed(given.random_state or 0),
            "kind": control.choice("Words of a", "neuron", ["neuron", "direction"]),
            "number": control.whole("Number", 0, 0, widest - 1),
            "kept": control.choice("Keep", "all", KEPT),
            "steer0": control.real("Steer along 0", 0, -4, 4, 0.05),
            "steer1": control.real("Steer along 1", 0, -4, 4, 0.05),
        }
        review, without = self._typed.controls.values()
        super().__init__(controls | {"without": without, "review": review}, height=3.0)
        self._words, self._wheel = self.add_axes(0.05, 1.35, 0.1), self.add_axes(1.75, 3.55, 0.45)
        self._plane, self._bars = self.add_axes(4.15, 6.85, 0.45), self.add_axes(7.1, 8.95, 0.45)
        self._open(model)

    def work(self) -> Iterator[float]:
        if training(self.settings) != self._trained_with:
            classifier = clone(self.model[-1]).set_params(**training(self.settings))
            yield from (0.5 for _ in classifier.staged_fit(*self._train))
            self._open(make_pipeline(*self.model[:-1], classifier))

    def _open(self, model: Pipeline) -> None:
        """Find all that no review changes, so that typing and dragging are quick."""
        (X, y), (X_test, y_test) = self._train, self._test
        width = model[-1].network_.sizes[1]
        found = interpret.directions(model[-1], X, width, towards=y == model.classes_[-1])
        counts = {1: 1, 2: 2, "all": width}
        held = {
            kept: replace(found, vectors=found.vectors[:n]).network for kept, n in counts.items()
        }
        said = {n: model.classes_[labels_of(net(X_test))] for n, net in held.items()}
        self._accuracy = {n: percent(np.mean(said[n] == y_test), 1) for n in held}
        self._last = {n: label_rows(net.weights[1]) for n, net in held.items()}
        self._units = found.coordinates(X)[:, :2].std(axis=0) + 1e-12
        parts = np.sqrt(found.variance) * found.vectors.T  # of each neuron's standard deviation
        self._correlations = parts[:, :2] / (np.linalg.norm(parts, axis=1, keepdims=True) + 1e-12)
        self._embeddings = interpret.embeddings(model)
        self._common_embeddings = self._embeddings.loc[self._common]
        self.model, self.found, self._trained_with = model, found, training(self.settings)

    def draw(self) -> str:
        chosen, found, review = self.settings, self.found, self._typed.text()
        kind, kept = chosen["kind"], chosen["kept"]
        k = min(chosen["number"], len(found.mean) - 1)
        vector = found.vectors[k] if kind == "direction" else np.eye(len(found.mean))[k]
        self.keep(self._draw_wheel, until=found)
        self.keep(partial(self._draw_pick, kind, k, vector), until=(found, kind, k))

        x = self.model[:-1].transform([review])
        z = interpret.hidden_outputs(self.model[-1], x)[0]
        place = found.vectors[:2] @ (z - found.mean) / self._units
        steer = np.array([chosen["steer0"], chosen["steer1"]])
        # The scores in the plane through this review, with the other directions as it has them.
        W = self._last[kept]
        scores, slopes = W[:, 0] + W[:, 1:] @ z, W[:, 1:] @ found.vectors[:2].T * self._units
        in_plane = np.column_stack([scores - slopes @ place, slopes])
        self.P = softmax(scores + slopes @ steer)
        self.keep(partial(self._draw_regions, in_plane), until=(found, kept, review))
        self.keep(partial(self._draw_review, place, steer), until=(found, kept, review, *steer))

        words = self._embeddings.iloc[x.indices]
        marked = self._typed.marked(self._plane, dict(zip(words.index, words.to_numpy() @ vector)))
        beyond = f"There are only {k + 1}. " if chosen["number"] > k else ""
        key = f"Blue pushes {kind} {k} up, orange down, and faint words are unknown:"
        return (
            f"{beyond}{self._about(kind, k)} {self._outcome(scores.argmax(), any(steer))}"
            f"<p>{key if len(words) else 'With no known word, only the biases speak.'} {marked}</p>"
        )

    def _draw_wheel(self) -> None:
        tips = self._correlations
        plots.spokes(self._wheel, tips, "the neurons")
        ends = np.vstack([1.15 * np.eye(2), -1.15 * np.eye(2), tips])
        picks = [("direction", j) for j in (0, 1, 0, 1)] + [("neuron", j) for j in range(len(tips))]
        Spots(
            self._wheel,
            "spokes",
            lines=np.stack([0.6 * ends, ends], axis=1),  # further in, they all meet
            tips=[f"{kind} {j}" for kind, j in picks],
            click=lambda spot: dict(zip(["kind", "number"], picks[spot])),
        )

    def _draw_pick(self, kind: str, k: int, vector: Array) -> None:
        pushes(self._words, self._common_embeddings @ vector)
        self._words.title.set_text(f"{kind} {k}")
        if kind == "neuron":
            x, y = self._correlations[k]
            self._wheel.plot([0, x], [0, y], "-o", color=PATH, lw=2, ms=6, markevery=[1])
        elif k < 2:
            self._wheel.axline((0, 0), np.eye(2)[k], color=PATH, lw=2)

    def _draw_regions(self, W: Array) -> None:
        ax = self._plane
        ax.set(xlim=(-REACH, REACH), ylim=(-REACH, REACH), xticks=[-2, 0, 2], yticks=[-2, 0, 2])
        ax.set(xlabel="direction 0, in standard deviations", ylabel="direction 1")
        ax.title.set_text("your review")
        label_regions(ax, W, self.model.classes_.tolist())

    def _draw_review(self, place: Array, steer: Array) -> None:
        ax, end = self._plane, (place + steer).clip(0.1 - REACH, REACH - 0.1)
        ax.plot(*np.transpose([place, end]), "-o", color=PATH, mfc="white", ms=7, markevery=[0])
        ax.plot(*end, "*", color=PATH, mec="white", mew=0.6, ms=19, zorder=5)
        prediction(self._bars, self.P, self.model.classes_.tolist())
        self._bars.set(yticks=[], ylabel="")

        def drag(_: int, path: Array) -> Settings:
            return dict(zip(["steer0", "steer1"], path[-1].clip(-REACH, REACH) - place))

        Spots(ax, "star", points=[end], reach=14, tips=["your review"], drag=drag)

    def _about(self, kind: str, k: int) -> str:
        if kind == "direction":
            return f"Direction {k} holds <b>{percent(self.found.variance[k])}</b> of the variance."
        first, second = map(number, self._correlations[k])
        return f"Neuron {k} correlates <b>{first}</b> with direction 0, and <b>{second}</b> with 1."

    def _outcome(self, unsteered: int, steered: bool) -> str:
        labels, kept = self.model.classes_.tolist(), self.settings["kept"]
        names = [escape(label_name(label, are_stars(labels))) for label in labels]
        change = f", and steered <b>{names[self.P.argmax()]}</b>" if steered else ""
        whole = "" if kept == "all" else f" (with all: {self._accuracy['all']})"
        return (
            f"With {self.controls['kept'].label}, <b>{self._accuracy[kept]}</b> of the dev "
            f"reviews are right{whole}. Yours gets <b>{names[unsteered]}</b>{change}."
        )


def black_box(
    model: Pipeline | None = None,
    X: Matrix = None,
    y: Any = None,
    X_test: Matrix = None,
    y_test: Any = None,
    **settings: Any,
) -> BlackBox:
    """Open a fitted `text.network_model()`, given its classifier's training and test data.

    Without a model, it trains one on `load_reviews()`.
    """
    if model is None:
        (model, X, y), dev = counted_reviews(), load_reviews().dev
        X_test, y_test = model[0].transform(dev.texts), dev.labels
        model[-1].fit(X, y)
    elif any(data is None for data in (X, y, X_test, y_test)):
        raise ValueError("Pass the counts and labels too: black_box(model, X, y, X_test, y_test).")
    return BlackBox(model, X, y, X_test, y_test).start(**settings)
