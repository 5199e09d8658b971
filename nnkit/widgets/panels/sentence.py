"""Type a sentence, see what it lights inside MiniLM, and remove that with a click."""

from collections.abc import Iterator
from heapq import nlargest
from itertools import product
from textwrap import shorten
from typing import Any

import numpy as np
from sklearn.base import clone

from ...plots.colours import FAINT, POSITIVE
from ...plots.labels import literal, number
from ...plots.walks import prediction
from .. import controls as control
from ..panel import Panel
from ..spots import Spots

EXAMPLE = "The sushi was delicious, but our waiter was rude."
TRAINING = {"width": "width", "learning_rate": "learning_rate", "seed": "random_state"}


class Sentence(Panel):
    hint = "Click a neuron or a feature to remove it, and again to put it back."
    clears = {"neurons": ["sentence"], "features": ["sentence", *TRAINING]}
    recorded = {"features": ...}
    starts = [
        {"sentence": [EXAMPLE, "They fixed my car in an hour."]},
        {"neurons": ..., "features": ...},
        {"seed": [0, 1], "width": [256, 16]},
        {"learning_rate": [0.08, 0.8]},
    ]

    def __init__(self, model: Any, seen: Any, coder: Any, rater: Any, words: Any) -> None:
        controls = {
            "width": control.steps("Width", coder.width, sorted({16, 64, 256, 512, coder.width})),
            "learning_rate": control.learning_rate(coder.learning_rate, 0.008, 0.8),
            "seed": control.seed(coder.random_state or 0),
            "sentence": control.text("Sentence", EXAMPLE, columns=3),
            "neurons": control.strokes("Neurons out", "6 133, 1 40"),
            "features": control.strokes("Features out", "7"),
        }
        super().__init__(controls, height=2.6)
        self._lists = {"neurons": self.add_axes(0.1, 3.3), "features": self.add_axes(3.55, 6.35)}
        self._bars, self._words = self.add_axes(7.1, 8.95), words
        self.model, self.seen, self.coder, self.rater = model, seen, coder, rater
        self._usual = {l: (Z.mean(axis=0), Z.std(axis=0)) for l, Z in seen.neurons.items()}

    def work(self) -> Iterator[float]:
        wanted = {name: self.settings[slider] for slider, name in TRAINING.items()}
        if not wanted.items() <= self.coder.get_params().items():
            coder = clone(self.coder).set_params(**wanted)
            for epoch, _ in enumerate(coder.staged_fit(self.seen.vectors)):
                yield epoch / (coder.epochs + 1)
            self.coder = coder
        if self.changed & set(TRAINING):
            self._F = self.coder.transform(self.seen.vectors)

    def draw(self) -> str:
        texts = [self.settings["sentence"]]
        neurons = control.rows(self.controls["neurons"], 2, most=10).tolist()
        features = control.rows(self.controls["features"]).tolist()
        whole = self.model.read(texts)
        v = self.model.without(neurons)(texts) if neurons else whole.vectors
        f = self.coder.transform(v)[0]
        v = v - (f * np.isin(range(len(f)), features)) @ self.coder.components_

        above = {l: (whole.neurons[l][0] - mean) / sd for l, (mean, sd) in self._usual.items()}
        top = nlargest(4, product(above, range(1536)), key=lambda at: above[at[0]][at[1]])
        lit = [([l, j], self.seen.neurons[l][:, j], above[l][j]) for l, j in top]
        self._list("neurons", "layer {}, #{}", lit, neurons, "standard deviations above usual")
        lit = [([j], self._F[:, j], f[j]) for j in np.argsort(-f)[:4] if f[j] > 0]
        self._list("features", "#{}", lit, features, "strength")

        pushes = np.random.default_rng(0).normal(size=(100, 384))
        pushes *= np.linalg.norm(v - whole.vectors) / np.linalg.norm(pushes, axis=1, keepdims=True)
        P = self.rater.predict_proba(np.vstack([v, whole.vectors, whole.vectors + pushes]))
        prediction(self._bars, P[0], self.rater.classes_.tolist())
        now, was, *by_chance = P @ self.rater.classes_
        said = f"The expected rating is <b>{now:.2f}</b>."
        if neurons or features:
            said += (
                f" Removal has moved it by <b>{number(now - was, '+.2f')}</b>, and a random push"
            )
            said += f" of the same length would by about {np.mean(np.abs(by_chance - was)):.2f}."
        if self.model.tokenizer.token_to_id("[UNK]") in self.model.ids(texts[0]):
            said += " MiniLM has no token for some of your characters, and reads them all alike."
        return f"{said} Dead features, which no sentence lit: {np.sum(~self._F.any(axis=0))}."

    def _list(self, kind: str, form: str, lit: list[Any], out: list[Any], unit: str) -> None:
        """Each of the `lit` is an address, its strengths on the `seen` texts, and its size now."""
        ax, end = self._lists[kind], 1.05 * max((size for *_, size in lit), default=1)
        for row, (address, strengths, size) in enumerate(lit):
            mark, colour = ("✗ ", FAINT) if address in out else ("", POSITIVE)
            label = f"{mark}{form.format(*address)}: {self._words(strengths)}"
            ax.barh(row + 0.7, size, 0.26, color=colour)
            ax.text(0, row + 0.45, f" {literal(shorten(label, 50, placeholder='…'))}", size=9)
        ax.set(xlim=(0, end), ylim=(4, 0), yticks=[], xlabel=unit, title=f"the brightest {kind}")

        def click(row: int) -> dict[str, Any]:
            others = [address for address in out if address != lit[row][0]]
            return {kind: others if lit[row][0] in out else sorted([*out, lit[row][0]])}

        Spots(ax, kind, boxes=[(0, end, row, row + 1) for row in range(len(lit))], click=click)


def sentence(model: Any, seen: Any, coder: Any, rater: Any, words: Any, **settings: Any) -> Panel:
    """`seen` is an Encoder's Reading, on whose vectors the autoencoder `coder` and the classifier
    `rater` were fitted. `words` describes a neuron or a feature, given its strengths there."""
    return Sentence(model, seen, coder, rater, words).start(**settings)
