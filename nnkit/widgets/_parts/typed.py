"""A review that a student types, and the words that they take out of it with a click."""

import re
from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..._support import tokens
from ...plots.colours import NEGATIVE, POSITIVE
from .. import controls as control
from ..spots import Spots

KEY = (
    '<span style="opacity: 0.5">Faint</span>: unknown to the model, and worth 0. '
    "<s>Struck out</s>: taken out."
)


class Typed:
    """`spell` is the vectorizer's `decode`, and `terms` gives the model's terms in a typed word."""

    def __init__(
        self, example: str, spell: Callable[[str], str], terms: Callable[[str], list[str]]
    ) -> None:
        self._spell, self._terms = spell, terms
        self.controls = {
            "review": control.text("Review", example, rows=2, columns=2),
            "without": control.text("Without", "", columns=1),
        }

    def _pieces(self) -> list[str]:
        """What stands between words, and the words, in turn."""
        review, most = self.controls["review"].value, tokens.LONGEST
        if len(review) > most:
            raise ValueError(f"That is {len(review):,} characters. Shorten it to {most:,}.")
        return re.split(f"({tokens.WORD_OR_STOP})", self._spell(review))

    def _out(self) -> list[str]:
        return tokens.words_and_stops(self._spell(self.controls["without"].value).lower())

    def text(self) -> str:
        out = set(self._out())
        return "".join(" " if piece.lower() in out else piece for piece in self._pieces())

    def toggle(self, term: str) -> dict[str, Any]:
        """Take out the typed word that is or holds `term`, or put it back."""
        words = self._pieces()[1::2]
        holders = [word for word in words if term.lower() == word.lower()]
        holders += [word for word in words if term in self._terms(word)]
        word = (holders[0] if holders else term).lower()
        return {"without": " ".join(sorted(set(self._out()) ^ {word}))}

    def marked(self, ax: Axes, by_term: Mapping[str, float]) -> str:
        """The review as HTML, each word tinted by its terms' shares and ready to be clicked."""
        pieces, out = self._pieces(), set(self._out())
        words, shares = pieces[1::2], {}
        for word in set(words):
            if known := [by_term[term] for term in self._terms(word) if term in by_term]:
                shares[word] = sum(known)
        strongest = max([0.5, *map(abs, shares.values())])
        nowhere = np.full((len(words), 2), np.nan)
        Spots(ax, "caption", points=nowhere, click=lambda k: self.toggle(words[k]))

        def mark(k: int, piece: str) -> str:
            if piece.lower() in out:
                look, tip = "text-decoration: line-through", "taken out"
            elif piece not in shares:
                look, tip = "opacity: 0.5", "unknown word"
            else:
                value = shares[piece]
                alpha = round(140 * abs(value) / strongest)
                colour = POSITIVE if value > 0 else NEGATIVE
                look, tip = f"background: {colour}{alpha:02x}", f"{value:+.3f}"
            return f'<span data-spot="{k}" style="{look}" title="{tip}">{escape(piece)}</span>'

        return "".join(
            mark(i // 2, piece) if i % 2 else escape(piece) for i, piece in enumerate(pieces)
        )
