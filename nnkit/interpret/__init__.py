"""What a fitted model has learnt, as numbers. `nnkit.plots` draws them.

A `model` is anything that `as_network` takes; for words it is a fitted Pipeline from raw texts.
Neurons count from 0, and hidden layers from 1.
"""

from .alignment import correlations, flat_neurons, flip, match, permute, rescale
from .autoencoder import SparseAutoencoder
from .conversion import as_network
from .credit import shapley
from .inputs import attributions, importances, probe
from .neurons import ablate, contributions, hidden_outputs
from .principal import Directions, directions
from .rules import Rule, extract_rule
from .sparsity import fewest_neurons, live_neurons, narrowing, without_dead
from .words import (
    WordShares,
    embeddings,
    integrated_gradients,
    neighbours,
    occlusion,
    top_words,
    walk,
    word_shares,
    word_statistics,
)

__all__ = [
    "Directions",
    "Rule",
    "SparseAutoencoder",
    "WordShares",
    "ablate",
    "as_network",
    "attributions",
    "contributions",
    "correlations",
    "directions",
    "embeddings",
    "extract_rule",
    "fewest_neurons",
    "flat_neurons",
    "flip",
    "hidden_outputs",
    "importances",
    "integrated_gradients",
    "live_neurons",
    "match",
    "narrowing",
    "neighbours",
    "occlusion",
    "permute",
    "probe",
    "rescale",
    "shapley",
    "top_words",
    "walk",
    "without_dead",
    "word_shares",
    "word_statistics",
]
