"""Type a review, and watch it walk through the plane of the two-neuron model."""

from collections.abc import Iterator
from functools import partial
from html import escape
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline, make_pipeline

from ... import interpret, plots, text
from ..._support.arrays import Matrix
from ..._support.cache import cached
from ...datasets import load_reviews
from ...interpret.words import text_pipeline, words_of
from ...plots.labels import are_stars, label_name, number
from ...plots.walks import prediction, route
from .. import controls as control
from .._parts.typed import KEY, Typed
from ..panel import Panel
from ..spots import Spots

EXAMPLE = "Rude waiter, okay bread, but delicious soup! I highly recommend it."


def training(sliders: dict[str, Any]) -> dict[str, Any]:
    rate, width, seed = (sliders[name] for name in ("learning_rate", "width", "seed"))
    return {"learning_rate": rate, "hidden": (width,), "random_state": seed}


class Walk(Panel):
    """`model` is the fitted Pipeline on show, and `steps` the typed review's walk."""

    hint = "Hover over a step for its word. Click a step or a word to take it out."
    caption_lines = 4
    clears = {"without": ["review"]}
    recorded = {"without": ...}
    starts = [
        {"without": ...},
        {"review": ["good", "not good", "bad", "not bad"]},
        {"review": ["It was okay.", "Best soup, worst pie."]},
        {"review": "It was okay.", "seed": [0, 1, 2], "width": [2, 1]},
    ]

    def __init__(self, model: Pipeline, X: Matrix, y: Any) -> None:
        model = text_pipeline(model)
        interpret.walk(model, "")  # refuses an unsuitable model now, rather than inside a callback
        self.model, self._data, given = model, (X, y), model[-1]
        self._stars = are_stars(model.classes_)
        self._typed = Typed(EXAMPLE, model[0].decode, partial(words_of, model[0]))
        review, without = self._typed.controls.values()
        sliders = {
            "learning_rate": control.learning_rate(given.learning_rate, high=1),
            "width": control.width(given.network_.sizes[1], high=2),
            "seed": control.seed(given.random_state or 0),
        }
        for slider in sliders.values():
            slider.disabled = X is None
        super().__init__(sliders | {"review": review, "without": without}, height=3.4)
        self._trained_with = training(self.settings)
        self._plane, self._bars = self.add_axes(0.75, 6.3, 0.45, 0.1), self.add_axes(7.1, 8.9, 0.45)

    def work(self) -> Iterator[float]:
        if (wanted := training(self.settings)) != self._trained_with:
            if self._data[0] is None:
                raise ValueError("To train again, pass the data too: walk(model, X, y).")
            classifier = clone(self.model[-1]).set_params(**wanted)
            yield from (0.5 for _ in classifier.staged_fit(*self._data))
            self.model, self._trained_with = make_pipeline(*self.model[:-1], classifier), wanted

    def draw(self) -> str:
        review, model = self._typed.text(), self.model
        steps = self.steps = interpret.walk(model, review)
        P, places = model.predict_proba([review])[0], route(model, steps)
        names = [label_name(label, self._stars) for label in model.classes_.tolist()]
        plots.walk(self._plane, model, steps)
        prediction(self._bars, P, model.classes_.tolist())
        words = list(steps.index)
        tips = [
            f"{word} ({', '.join(map(number, step))})"
            for word, step in zip(steps.attrs["terms"], steps.values)
        ]
        lines = np.stack([places[:-1], places[1:]], axis=1)
        take_out = self._typed.toggle
        Spots(self._plane, "steps", lines=lines, tips=tips, click=lambda k: take_out(words[k]))
        z = interpret.hidden_outputs(model[-1], model[:-1].transform([review]))[0]
        end = ", ".join(map(number, z if len(names) > 2 else z[:1]))  # two labels need one neuron
        sideways = steps[0][steps.any(axis=1)].groupby(level=0).sum().to_dict()
        return (
            f"The walk starts at the bias (○) and ends (★) at ({end}), in the region of "
            f"<b>{escape(names[P.argmax()])}</b>. {KEY}"
            f"<p>{self._typed.marked(self._plane, sideways)}</p>"
        )


def walk(model: Pipeline | None = None, X: Matrix = None, y: Any = None, **settings: Any) -> Walk:
    """A review's walk under a fitted `text.two_neuron_model()`; without one, it trains one.

    With the classifier's training inputs X and labels y, the sliders train it again.
    """
    if model is None:
        train, model = load_reviews().train, text.two_neuron_model()
        X, y = cached(model[0]).fit_transform(train.texts, train.labels), train.labels
        model[-1].fit(X, y)
    return Walk(model, X, y).start(**settings)
