"""all-MiniLM-L6-v2, a real network that turns a sentence into 384 numbers, written in NumPy.

H has a row for each token. Six layers rewrite it in turn, and the mean of its rows is the
sentence's vector. A leading axis may hold several sentences of one length, so none is padded.
Each W has its biases in column 0, and the name that it has in the model's file.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from ._support import checks, minilm
from ._support.arrays import Array
from ._support.cache import recall
from .interpret import ablate
from .losses import softmax
from .network import Network

__all__ = ["Encoder", "Reading", "encoder"]


def norm(H: Array, W: Array) -> Array:
    """Standardise each row, then give each column its learnt bias and gain."""
    spread = np.sqrt(H.var(axis=-1, keepdims=True) + 1e-12)
    return W[:, 0] + W[:, 1] * (H - H.mean(axis=-1, keepdims=True)) / spread


def linear(H: Array, W: Array) -> Array:
    return (W[:, 0] + H.reshape(-1, 384) @ W[:, 1:].T).reshape(H.shape)


def heads(H: Array) -> Array:
    """From (tokens, 384) to (12, tokens, 32): each of 12 heads attends by itself."""
    return H.reshape(*H.shape[:-1], 12, 32).swapaxes(-2, -3)


class Layer:
    """Attention lets the tokens hear each other. Then `network` works on each by itself."""

    def __init__(self, W: dict[str, Array]) -> None:
        first, second = W.pop("intermediate.dense"), W.pop("output.dense")
        self.W, self.network = W, Network([first, second], "gelu", "identity")

    def attention(self, H: Array) -> Array:
        """(heads, tokens, tokens): a token listens most to those whose key matches its query."""
        queries = heads(linear(H, self.W["attention.self.query"]))
        keys = heads(linear(H, self.W["attention.self.key"]))
        return softmax(queries @ keys.mT / 32**0.5)

    def attend(self, H: Array) -> Array:
        heard = self.attention(H) @ heads(linear(H, self.W["attention.self.value"]))
        heard = linear(heard.swapaxes(-2, -3).reshape(H.shape), self.W["attention.output.dense"])
        return norm(H + heard, self.W["attention.output.LayerNorm"])

    def __call__(self, H: Array) -> tuple[Array, Array]:
        """The next H, and each token's 1,536 hidden neurons."""
        H = self.attend(H)
        _, hidden, output = self.network.forward(H.reshape(-1, 384)).outputs
        H = norm(H + output.reshape(H.shape), self.W["output.LayerNorm"])
        return H, hidden[:, 1:].reshape(*H.shape[:-1], 1536)


class Reading(NamedTuple):
    """A row for each text, which is the mean over its tokens."""

    embeddings: Array  # (texts, 384), before any layer
    neurons: dict[int, Array]  # (texts, 1536) for each layer
    vectors: Array  # (texts, 384), of length 1


class Encoder:
    """Call it on a list of texts for their vectors. Its `layers` count from 1."""

    def __init__(self, tokenizer: Any, parts: list[dict[str, Array]]) -> None:
        self.tokenizer, self.W = tokenizer, parts[0]
        self.layers = {l: Layer(parts[l]) for l in range(1, 7)}

    def ids(self, text: str) -> list[int]:
        """Its tokens, by number. `tokenizer.id_to_token` spells one out."""
        ids = self.tokenizer.encode(text).ids
        if len(ids) > 256:  # the limit on the model's card
            problem = f"“{text[:20]}…” has {len(ids):,} tokens, and MiniLM reads up to 256"
            raise ValueError(f"{problem}. Shorten it, or pass its sentences one by one.")
        return ids

    def embed(self, ids: Any) -> Array:
        """The first H: each token's embedding, plus one for its place in the sentence."""
        places = self.W["position_embeddings"][: np.shape(ids)[-1]]
        H = self.W["word_embeddings"][ids] + places + self.W["token_type_embeddings"][0]
        return norm(H, self.W["LayerNorm"])

    def __call__(self, texts: Iterable[str]) -> Array:
        return self._read(checks.texts(texts), keep=[]).vectors

    def read(self, texts: Iterable[str], layers: Sequence[int] = range(1, 7)) -> Reading:
        """The vectors, and the neurons of these layers. From 100 texts on, the cache keeps it."""
        listed = checks.texts(texts)
        if not set(layers) <= set(self.layers):
            raise ValueError(f"layers must list some of 1 to 6; got {layers}.")
        job = partial(self._read, listed, layers)
        return job() if len(listed) < 100 else recall([self.W, self.layers, listed, layers], job)

    def _read(self, texts: list[str], keep: Iterable[int]) -> Reading:
        ids = [self.ids(text) for text in texts]
        embeddings, means = np.empty((2, len(ids), 384), np.float32)
        neurons = {l: np.empty((len(ids), 1536), np.float32) for l in keep}

        def forward(rows: Array) -> None:
            H = self.embed(np.array([ids[row] for row in rows]))
            embeddings[rows] = H.mean(axis=1)
            for l, layer in self.layers.items():
                H, hidden = layer(H)
                if l in neurons:
                    neurons[l][rows] = hidden.mean(axis=1)
            means[rows] = H.mean(axis=1)

        minilm.in_batches(forward, np.array([len(text) for text in ids]))
        return Reading(embeddings, neurons, means / np.linalg.norm(means, axis=1, keepdims=True))

    def without(self, neurons: Iterable[tuple[int, int]]) -> Self:
        """A copy in which these neurons, each a pair (layer, number), always give 0."""
        changed = copy(self)
        changed.layers = {l: copy(layer) for l, layer in self.layers.items()}
        for l, j in neurons:
            if l not in self.layers or j not in range(1536):
                raise ValueError(f"Choose layer 1 to 6 and neuron 0 to 1535, not {l:g} and {j:g}.")
            changed.layers[l].network = ablate(changed.layers[l].network, [j])
        return changed


@checks.briefly()
def encoder(folder: str | Path | None = None, *, untrained: int | None = None) -> Encoder:
    """MiniLM from the `folder`, else from the one that NNKIT_MODEL names, else downloaded once.

    Given a seed as `untrained`, it has random weights, as it had before any training.
    """
    tokenizer, weights = minilm.files(folder)
    return Encoder(minilm.tokenizer(tokenizer), minilm.parts(weights, untrained))
