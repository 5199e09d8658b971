"""Type a review, and see its rating's probabilities and each word's share of the score."""

from functools import partial
from html import escape
from typing import Any

from sklearn.pipeline import Pipeline

from ... import interpret, plots, text
from ..._support.progress import progress
from ...datasets import load_reviews
from ...interpret.words import is_linear, text_pipeline
from ...plots.labels import are_stars, label_name, literal, number
from ...plots.words import largest_shares
from .. import controls as control
from .._parts.typed import KEY, Typed
from ..panel import Panel
from ..spots import Spots

EXAMPLE = "Amazing soup! Our waiter was slow, but I love the zorblax pie."


class Review(Panel):
    """`model` is the fitted Pipeline, and `parts` the typed review's `WordShares`."""

    hint = "Click a word, in the chart or under it, to take it out or put it back."
    caption_lines = 4
    clears = {"without": ["review"]}
    recorded = {"without": ...}
    starts = [
        {"review": ["good, not bad", "bad, not good"]},
        {"review": ["great", "great great great"], "without": ["", "great"]},
        {"review": ["amazzzing", ""]},
        {"review": ["Terrible. I waited two hours.", "Amazing. I love waiting two hours."]},
    ]

    def __init__(self, model: Pipeline) -> None:
        self.model = model = text_pipeline(model)
        linear = is_linear(interpret.as_network(model[-1]))
        method = interpret.word_shares if linear else interpret.integrated_gradients
        self.explain = partial(method, model)
        self.baseline = "bias" if linear else "no words"  # the scores of an empty review
        self.explain("")  # refuses an unsuitable model now, rather than inside a callback
        self._name = partial(label_name, stars=are_stars(model.classes_))
        labels = {self._name(label): label for label in model.classes_.tolist()}
        self._typed = Typed(EXAMPLE, model[0].decode, model[0].build_analyzer())
        offered = {"the prediction": "predicted"} | labels
        rating = control.choice("Explain", 5 if "5★" in labels else "predicted", offered)
        review, without = self._typed.controls.values()
        super().__init__({"review": review, "rating": rating}, more={"without": without})
        self._bars, self._shares = self.add_axes(0.7, 3.0), self.add_axes(4.6, 8.85)

    def draw(self) -> str:
        parts = self.parts = self.explain(self._typed.text())
        label = self.settings["rating"]
        predicted = parts.probabilities.idxmax()
        label = predicted if self.controls["rating"].index == 0 else label
        plots.probabilities(self._bars, parts.probabilities, [*map(self._name, parts.scores.index)])
        self._bars.title.set_text(literal(f"predicted: {self._name(predicted)}"))
        plots.word_shares(self._shares, parts, label, baseline=self.baseline)
        self._shares.title.set_text("each word's share")
        shares = parts.shares[label]
        words = [word for word in largest_shares(shares).index if " " not in word]
        rows = [1 + largest_shares(shares).index.get_loc(word) for word in words]
        left, right = self._shares.get_xlim()
        boxes = [(left - 0.3 * (right - left), right, row - 0.5, row + 0.5) for row in rows]
        Spots(self._shares, "words", boxes=boxes, click=lambda k: self._typed.toggle(words[k]))
        bias, score = parts.baseline[label], parts.scores[label]
        # The words' part is written as the difference, so that the sum holds as it is rounded.
        terms = [number(v, "+.3f") for v in (bias, round(score, 3) - round(bias, 3), score)]
        return (
            f"For {escape(self._name(label))}: {self.baseline} ({terms[0]}) + words ({terms[1]}) = "
            f"score <b>{terms[2]}</b>. {KEY}"
            f"<p>{self._typed.marked(self._shares, shares.to_dict())}</p>"
        )


def review(model: Pipeline | None = None, **settings: Any) -> Review:
    """Explain any review with a fitted model from `nnkit.text`; without one, train the linear."""
    if model is None:
        train = load_reviews().train
        model = text.linear_model().fit(progress(train.texts, "Counting words"), train.labels)
    return Review(model).start(**settings)
