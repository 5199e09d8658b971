"""Type a sentence, see what it lights inside MiniLM, and remove that with a click."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from sklearn.base import clone

from ..._support.arrays import Array
from ...plots.colours import FAINT, POSITIVE
from ...plots.labels import literal, number, shorten
from ...plots.walks import prediction
from ...pretrained import Encoder, Reading
from .. import controls as control
from ..panel import Panel
from ..spots import Spots

EXAMPLE = "The sushi was delicious, but our waiter was rude."
TRAINING = {"width": "width", "learning_rate": "learning_rate", "random_state": "seed"}


class Sentence(Panel):
    """`seen` is the model's Reading of some texts. The SparseAutoencoder `coder` and the classifier
    `rater` were fitted on its vectors. `words_of` turns a strength for each text into words."""

    hint = "Click a neuron or a feature to remove it, and again to put it back."
    clears = {"neurons": ["sentence"], "features": ["sentence", *TRAINING.values()]}
    starts = [
        {"sentence": [EXAMPLE, "They fixed my car in an hour."]},
        {},
        {"seed": [0, 1], "width": [256, 16]},
        {"learning_rate": [0.08, 0.8]},
    ]

    def __init__(
        self,
        model: Encoder,
        seen: Reading,
        coder: Any,
        rater: Any,
        words_of: Callable[[Array], str],
    ) -> None:
        controls = {
            "width": control.steps("Width", coder.width, sorted({16, 64, 256, 512, coder.width})),
            "learning_rate": control.learning_rate(coder.learning_rate, 0.008, 0.8),
            "seed": control.seed(coder.random_state or 0),
            "sentence": control.text("Sentence", EXAMPLE, columns=3),
        }
        more = {
            "neurons": control.numbers("Neurons out", "6 133, 1 40"),
            "features": control.numbers("Features out", "7"),
        }
        super().__init__(controls, more=more, height=2.6)
        self._lists = self.add_axes(0.1, 3.2), self.add_axes(3.45, 6.35)
        self._bars = self.add_axes(7.1, 8.95)
        self.model, self.seen, self.coder, self.rater = model, seen, coder, rater
        self._words_of, self._strengths = words_of, coder.transform(seen.vectors)
        self._usual = {l: (Z.mean(axis=0), Z.std(axis=0)) for l, Z in seen.neurons.items()}

    def work(self) -> Iterator[float]:
        wanted = {name: self.settings[slider] for name, slider in TRAINING.items()}
        if not wanted.items() <= self.coder.get_params().items():
            coder = clone(self.coder).set_params(**wanted)
            for epoch, _ in enumerate(coder.staged_fit(self.seen.vectors)):
                yield epoch / (coder.epochs + 1)
            self.coder, self._strengths = coder, coder.transform(self.seen.vectors)

    def draw(self) -> str:
        texts, D = [self.settings["sentence"]], self.coder.components_
        neurons = control.rows(self.controls["neurons"], 2, most=10).astype(int).tolist()
        features = control.rows(self.controls["features"]).astype(int).tolist()
        whole = self.model.read(texts)
        v = self.model.without(neurons)(texts) if neurons else whole.vectors
        f = self.coder.transform(v)[0]
        v = v - (f * np.isin(range(len(f)), features)) @ D

        above = np.array([(whole.neurons[l][0] - m) / sd for l, (m, sd) in self._usual.items()])
        lit = []
        for l, j in zip(*np.unravel_index(np.argsort(-above, axis=None)[:4], above.shape)):
            words = self._words_of(self.seen.neurons[l + 1][:, j])
            lit.append(([l + 1, j], f"layer {l + 1}, no. {j}: {words}", above[l, j]))
        self._draw_list(self._lists[0], "neurons", lit, neurons, "standard deviations above usual")
        on = [j for j in np.argsort(-f)[:4] if f[j] > 0]
        lit = [([j], f"no. {j}: {self._words_of(self._strengths[:, j])}", f[j]) for j in on]
        self._draw_list(self._lists[1], "features", lit, features, "strength")
        prediction(self._bars, self.rater.predict_proba(v)[0], self.rater.classes_.tolist())
        return self._outcome(whole.vectors, v, bool(neurons or features))

    def _draw_list(self, ax: Axes, name: str, lit: list[Any], out: list[Any], unit: str) -> None:
        """Each of the `lit` is its entry in the control of that name, its label and its size."""
        for row, (entry, label, size) in enumerate(lit):
            ax.barh(row + 0.7, size, 0.26, color=FAINT if entry in out else POSITIVE)
            text = f" {'✗ ' * (entry in out)}{literal(shorten(label, 42))}"
            ax.text(0, row + 0.45, text, size=9.5, alpha=0.5 if entry in out else 1)
        end = 1.05 * max((size for *_, size in lit), default=1)
        ax.set(xlim=(0, end), ylim=(4, 0), yticks=[], xlabel=unit)
        ax.title.set_text(f"the {name} that it lights most")

        def click(row: int) -> dict[str, Any]:
            entry = lit[row][0]
            return {name: [other for other in out if other != entry] + [entry] * (entry not in out)}

        Spots(ax, name, boxes=[(0, end, row, row + 1) for row in range(len(lit))], click=click)

    def _outcome(self, before: Array, after: Array, changed: bool) -> str:
        pushes = np.random.default_rng(0).normal(size=(100, before.size))
        pushes *= np.linalg.norm(after - before) / np.linalg.norm(pushes, axis=1, keepdims=True)
        P = self.rater.predict_proba(np.vstack([before, after, before + pushes]))
        was, now, *others = P @ self.rater.classes_
        if not changed:
            return f"On average, these probabilities give <b>{was:.2f}</b> stars."
        return (
            f"The removal moves the rating by <b>{number(now - was, '+.2f')}</b> stars, from "
            f"{was:.2f} to {now:.2f}. A random push of the same length moves it by about "
            f"{np.mean(np.abs(others - was)):.2f}."
        )


def sentence(*parts: Any, **settings: Any) -> Sentence:
    """The panel of notebook 13: `sentence(model, seen, coder, rater, words_of)`. See `Sentence`."""
    return Sentence(*parts).start(**settings)
