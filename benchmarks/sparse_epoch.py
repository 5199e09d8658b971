"""One epoch of the lecture's network on word counts. Building the models is not timed."""

from functools import partial
from importlib.util import find_spec

import numpy as np
from sklearn.neural_network import MLPClassifier

from nnkit import text

from .reviews import counts
from .timing import PEERS, comparison, race

WIDTH, BATCH, EPOCHS = 32, 200, 5


def network(epochs):
    model = text.network_model()[-1]
    return model.set_params(hidden=(WIDTH,), batch_size=BATCH, epochs=epochs, validation_fraction=0)


def run():
    (X, y), (X_dev, y_dev), source = counts()
    X, X_dev, classes = X.astype(np.float32), X_dev.astype(np.float32), np.unique(y)
    ours = network(EPOCHS)
    stages = ours.staged_fit(X, y)
    unmeasured = network(EPOCHS + 1).set_params(measure_every=EPOCHS + 1).staged_fit(X, y)
    next(stages), next(unmeasured)
    mlp = MLPClassifier((WIDTH,), "tanh", alpha=0, batch_size=BATCH, random_state=0)
    peers = {"MLPClassifier, Adam": (lambda: mlp.partial_fit(X, y, classes=classes), mlp.predict)}
    if find_spec("torch"):
        from .torch_peer import Bag

        for name, rate in [("fused Adam", 0.001), ("sparse Adagrad", ours.learning_rate)]:
            bag = Bag(X, y, WIDTH, BATCH, rate, sparse="sparse" in name)
            peers[f"PyTorch EmbeddingBag, {name}"] = bag.epoch, bag.predict
    jobs = [partial(next, stages), partial(next, unmeasured)]
    a, steps_alone, *times = race(jobs + [epoch for epoch, _ in peers.values()], EPOCHS)
    shape = "-".join(map(str, ours.network_.sizes))
    work = f"One epoch of {shape}, {source}, batches of {BATCH}, float32 (median of {EPOCHS})"
    for (name, (_, predict)), b in zip(peers.items(), times):
        scores = ours.score(X_dev, y_dev), np.mean(predict(X_dev) == y_dev)
        reached = "dev accuracy after {} epochs {:.1%}; {:.1%}".format(EPOCHS, *scores)
        yield comparison(work, a, name, b, reached, must=3, aim=8)
        work = "The same epoch"
    work = "The same epoch, not measured afterwards"
    yield comparison(work, steps_alone, "the fastest of these", min(times), "", must=3, aim=8)
    if not find_spec("torch"):
        row = ["The same epoch", "", "PyTorch: not installed, so not timed"]
        yield row + [""] * (len(PEERS) - len(row))
