"""Which columns of a table a network needs, judged on rows that it has not seen."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from .._support.arrays import Array
from ..losses import OUTPUTS, squared_error
from ..network import Network, forward
from .conversion import as_network

MOST_ROWS, SHUFFLES = 2000, 5  # of each fold


def importances(
    models: Sequence[Any], X: pd.DataFrame, y: Any, folds: Iterable[tuple[Array, Array]]
) -> pd.Series:
    """Each column's part of the variation in y that the models explain on their test rows.

    There is a fitted Pipeline for each fold: steps that prepare X, and then a network. The parts
    go by how much the squared error rises when a column is shuffled, and are 0 where chance could
    explain that. Prepared columns such as "town = Ely" and "town = Rye" are shuffled as one.
    """
    rng, y = np.random.default_rng(0), np.asarray(y)
    rises, errors, spreads = [], [], []
    for model, (_, test) in zip(models, folds):
        test = rng.permutation(test)[:MOST_ROWS]
        inputs = np.asarray(model[:-1].transform(X.iloc[test]), float)
        net, Y = _with_targets(model[-1], y[test])
        s, first = net.forward(inputs).signals[0], net.weights[0][:, 1:]
        before, rise = _errors(net, s, Y), {}
        sources = pd.Series([name.split(" = ")[0] for name in model[:-1].get_feature_names_out()])
        for name, own in sources.groupby(sources).indices.items():
            part = inputs[:, own] @ first[:, own].T  # all that the column adds to the first signals
            after = [_errors(net, s - part + rng.permutation(part), Y) for _ in range(SHUFFLES)]
            rise[name] = np.mean(after, axis=0) - before
        rises.append(pd.DataFrame(rise))
        errors.append(before)
        spreads.append(((Y - Y.mean(axis=0)) ** 2).sum(axis=1))
    each_row = pd.concat(rises)
    sure = each_row.mean().where(each_row.mean() > 2 * each_row.sem(), 0)
    explained = 1 - np.concatenate(errors).sum() / (np.concatenate(spreads).sum() + 1e-12)
    return max(explained, 0) * sure / (sure.sum() or 1)


def _with_targets(model: Any, y: Array) -> tuple[Network, Array]:
    """The network, and the outputs that would be right. Only probabilities count, never scores."""
    if hasattr(model, "transformer_"):  # it learnt a scaled label
        return as_network(model.regressor_), model.transformer_.transform(y[:, None])
    net = as_network(model)
    Y = y[:, None] == model.classes_ if hasattr(model, "classes_") else y[:, None]
    return net, Y[:, -net.sizes[-1] :].astype(float)


def _errors(net: Network, s: Array, Y: Array) -> Array:
    """Each example's squared error, given the first layer's signals."""
    weights = [np.eye(s.shape[1]), *net.weights[1:]]  # the first layer passes s on as it is
    return squared_error(forward(weights, net.theta, OUTPUTS[net.output], s).outputs[-1], Y)
