"""A 2-8-1 network by plain SGD, for one seed and for many."""

from functools import partial
from statistics import mean

from sklearn.neural_network import MLPClassifier

from nnkit import NetworkClassifier, fit_seeds
from nnkit.datasets import points

from .timing import comparison, race

TRAIN, TEST = points("circle", 250), points("circle", 1000, seed=1)
SEEDS, ROUNDS = 64, 8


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
    a, b = race([lambda: ours.fit(*TRAIN), lambda: theirs.fit(*TRAIN)], ROUNDS)
    work = f"2-8-1 tanh, 250 points, batches of 10, 300 epochs (median of {ROUNDS})"
    yield comparison(work, a, "MLPClassifier", b, accuracies([ours], [theirs]), must=5, aim=14)


def many_seeds():
    every, last = "measured after every epoch", "measured after the last epoch alone"
    yield from _many_seeds("The same for 64 seeds", 10, {every: 1, last: 300}, must=100, aim=250)
    yield from _many_seeds("64 seeds at the full batch", len(TRAIN[1]), {every: 1})


def _many_seeds(work, batch_size, variants, **goals):
    """In each round nnkit fits all the seeds, and the peer the next eighth of them."""
    theirs = [peer(seed).set_params(batch_size=batch_size) for seed in range(SEEDS)]
    shares, ours = (theirs[start::ROUNDS] for start in range(ROUNDS)), {}

    def together(name):
        model = network().set_params(batch_size=batch_size, measure_every=variants[name])
        ours[name] = fit_seeds(model, *TRAIN, range(SEEDS))

    def apart():
        for model in next(shares):
            model.fit(*TRAIN)

    b, *times = race([apart, *(partial(together, name) for name in variants)], ROUNDS)
    for name, a in zip(variants, times):
        label, reached = f"{work}, {name} (median of {ROUNDS})", accuracies(ours[name], theirs)
        yield comparison(label, a, f"{SEEDS} MLPClassifiers", b * ROUNDS, reached, **goals)
