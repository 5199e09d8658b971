"""Word embeddings, flattened to a map."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from .colours import INK, signed
from .labels import literal


def flatten(vectors: pd.DataFrame, ratings: pd.Series) -> pd.DataFrame:
    """Each word's place along the two directions in which the vectors vary most, within ±1."""
    centred = (vectors - vectors.mean()).to_numpy()
    places = np.zeros((len(vectors), 2))
    places[:, : vectors.shape[1]] = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :2]
    # Either direction could point either way. Put good reviews right, and extreme ones on top.
    leans = np.column_stack([ratings, abs(ratings - ratings.mean())])
    places *= np.where((places * (leans - leans.mean(axis=0))).sum(axis=0) < 0, -1, 1)
    return pd.DataFrame(places / np.maximum(abs(places).max(axis=0), 1e-30), vectors.index)


def word_map(
    ax: Axes, vectors: pd.DataFrame, ratings: pd.Series, marked: Sequence[str] = (), names: int = 14
) -> None:
    """A dot for each word, orange if its reviews' mean rating is low and blue if it is high.

    The `marked` words are ringed. They, and then the outermost words, are named where there is
    room, up to `names` in all.
    """
    ratings = ratings[vectors.index]
    places = flatten(vectors, ratings)
    shades = np.rint(4 * (ratings - ratings.median()).clip(-1, 1).to_numpy()) / 4
    for shade in sorted(set(shades), key=abs):  # a few colours, as one-colour markers draw quickly
        colour = signed(shade) if shade else "#CCCCCC"
        ax.plot(*places[shades == shade].to_numpy().T, "o", color=colour, ms=3.5, mew=0)
    ax.plot(*places.loc[list(marked)].to_numpy().T, "o", mfc="none", mec=INK, ms=6, mew=0.8)
    outermost = (places**2).sum(axis=1).nlargest(150).index
    taken: list[np.ndarray] = []
    for word in dict.fromkeys([*marked, *outermost]):
        place = places.loc[word].to_numpy()
        if len(taken) < names and all((abs(place - other) > [0.5, 0.14]).any() for other in taken):
            taken.append(place)
            weight = "bold" if word in marked[:1] else "normal"
            box = {"fc": "white", "ec": "none", "pad": 0.5, "alpha": 0.8}
            look = {"ha": "center", "fontsize": 9, "weight": weight, "bbox": box}
            ax.text(*place + [0, 0.07], literal(word[:14]), **look)
    ax.set(xlim=(-1.3, 1.3), ylim=(-1.08, 1.2), xticks=[], yticks=[])
