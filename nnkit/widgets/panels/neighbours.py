"""A map of the word embeddings, and a word's nearest neighbours."""

from difflib import get_close_matches
from html import escape
from typing import Any

from numpy.typing import ArrayLike
from sklearn.base import clone
from sklearn.pipeline import Pipeline, make_pipeline

from ... import interpret, plots, text
from ..._support.arrays import Matrix
from ..._support.cache import cached
from ...datasets import load_reviews
from ...interpret.words import text_pipeline
from ...plots.colours import tint
from ...plots.embedding import flatten
from ...plots.labels import literal
from .. import controls as control
from ..panel import Panel
from ..spots import Spots

ON_THE_MAP = 2000  # the commonest words; a rare word's embedding is mostly its random start


def counted_reviews() -> tuple[Pipeline, Matrix, ArrayLike]:
    """The lecture's network, with only its vectorizer fitted, and the training counts and stars."""
    train, model = load_reviews().train, text.network_model()
    return model, cached(model[0]).fit_transform(train.texts), train.labels


class Neighbours(Panel):
    hint = "Hover over a dot for its word. Click a dot or a word in the list to go there."
    caption_lines = 1
    recorded = {"when": ..., "word": ...}
    starts = [
        {"word": "delicious"},
        {"word": ["terrible", "okay", ...]},
        {"when": ["after", "before"]},
    ]

    def __init__(self, model: Pipeline, X: Matrix, y: ArrayLike) -> None:
        word = control.text("Word", "delicious", columns=1)
        whens = {"after training": "after", "before training": "before"}
        when = control.choice("Weights", "after", whens)
        super().__init__({"word": word, "when": when}, height=3.7)
        model = text_pipeline(model)
        self.model, self._words = model, interpret.word_statistics(model, X, y)
        self._common = self._words["reviews"].nlargest(ON_THE_MAP).index
        untrained = make_pipeline(*model[:-1], next(clone(model[-1]).staged_fit(X, y)))
        self._vectors = {
            "after": interpret.embeddings(model),
            "before": interpret.embeddings(untrained),
        }
        self._map, self._list = self.add_axes(0.15, 5.3, bottom=0.3), self.add_axes(6.6, 8.55)

    def draw(self) -> str:
        vectorizer, when = self.model[0], self.settings["when"]
        word = vectorizer.build_preprocessor()(vectorizer.decode(self.settings["word"])).strip()
        known, ratings = word in self._words.index, self._words["rating"]
        vectors = self._vectors[when].loc[self._common.union([word] if known else [])]
        near = interpret.neighbours(vectors, word, 12).to_dict() if known else {}
        plots.word_map(self._map, vectors, ratings, [word, *near] if known else [], names=10)
        self._map.set(title=f"{len(vectors):,} words, {when} training")
        self._map.set_xlabel("orange: used in bad reviews, blue: in good ones")
        lean = (ratings - ratings[vectors.index].median()).clip(-1, 1)
        colours = [tint(lean[name]) for name in near]
        self._list.barh(range(len(near)), list(near.values()), color=colours, ec="#999999", lw=0.5)
        for row, name in enumerate(near):
            self._list.text(-0.03, row, literal(name[:15]), ha="right", va="center")
            self._list.text(1.02, row, f"{near[name]:.2f}", va="center", fontsize=9)
        self._list.set(xlim=(0, 1), ylim=(11.6, -0.6), yticks=[], xlabel="cosine")
        self._list.title.set_text("nearest words")
        names, xy = list(vectors.index), flatten(vectors, ratings[vectors.index])
        Spots(self._map, "map", points=xy, reach=5, tips=names, click=lambda k: {"word": names[k]})
        rows = [(-0.6, 1.2, row - 0.5, row + 0.5) for row in range(len(near))]
        Spots(self._list, "list", boxes=rows, click=lambda k: {"word": list(near)[k]})
        if not known:
            similar = ", ".join(get_close_matches(word[:40], self._common)) or self._common[0]
            return escape(f"“{word[:40]}” is not in the vocabulary. Try a word such as: {similar}.")
        reviews, rating = self._words.loc[word]
        return f"<b>{escape(word)}</b> is in {reviews:,.0f} reviews, of mean rating {rating:.1f}."


def neighbours(
    model: Pipeline | None = None, X: Matrix = None, y: Any = None, **settings: Any
) -> Neighbours:
    """A word's nearest neighbours in a fitted `text.network_model()`, given its training counts X
    and ratings y. Without a model, it trains one."""
    if model is None:
        model, X, y = counted_reviews()
        model[-1].fit(X, y)
    elif X is None or y is None:
        raise ValueError(
            "Pass the training data too: neighbours(model, model[:-1].transform(texts), y)."
        )
    return Neighbours(model, X, y).start(**settings)
