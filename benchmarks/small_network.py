"""A 2-8-1 network by plain SGD, for one seed and for many."""

from statistics import mean

from sklearn.neural_network import MLPClassifier

from nnkit import NetworkClassifier, fit_seeds
from nnkit.datasets import points

from .timing import comparison, race

TRAIN, TEST = points("circle", 250), points("circle", 1000, seed=1)
SEEDS, PEER_SEEDS = 64, 2


def network(seed=0):
    return NetworkClassifier((8,), "tanh", "sgd", 0.03, 10, 300, random_state=seed)


def peer(seed=0, width=8, learning_rate=0.03, epochs=300):
    """Without the momentum, penalty and early stop that it has by default."""
    return MLPClassifier(
        (width,),
        "tanh",
        solver="sgd",
        learning_rate_init=learning_rate,
        batch_size=10,
        max_iter=epochs,
        random_state=seed,
        momentum=0,
        alpha=0,
        n_iter_no_change=epochs,
    )


def accuracies(*sides):
    means = [mean(model.score(*TEST) for model in models) for models in sides]
    return "test accuracy {:.1%}; {:.1%}".format(*means)


def one_seed():
    ours, theirs = network(), peer()
    a, b = race([lambda: ours.fit(*TRAIN), lambda: theirs.fit(*TRAIN)], rounds=5)
    work = "2-8-1 tanh, 250 points, batches of 10, 300 epochs (median of 5)"
    yield comparison(work, a, "MLPClassifier", b, accuracies([ours], [theirs]), must=5, aim=14)


def many_seeds():
    return map(_many_seeds, ["float64", "float32"])


def _many_seeds(dtype):
    X, y = TRAIN[0].astype(dtype), TRAIN[1]
    ours, theirs = [], [peer(seed) for seed in range(PEER_SEEDS)]

    def together():
        ours[:] = fit_seeds(network(), X, y, range(SEEDS))

    a, b = race([together, lambda: [model.fit(X, y) for model in theirs]], rounds=3)
    work = f"2-8-1 for {SEEDS} seeds, `fit_seeds`, {dtype} (median of 3)"
    scale = SEEDS // PEER_SEEDS
    name = f"MLPClassifier: {PEER_SEEDS} fits timed, times {scale}"
    return comparison(work, a, name, b * scale, accuracies(ours, theirs), must=100, aim=250)
