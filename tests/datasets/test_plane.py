import numpy as np
import pytest

from nnkit.datasets import POINTS, features, points


@pytest.mark.parametrize("name", POINTS)
def test_points_are_seeded_and_fit_the_picture(name):
    X, y = points(name, n=301)
    assert X.shape == (301, 2) and y.shape == (301,) and np.mean(abs(X) < 3.3) > 0.99
    assert np.array_equal(X, points(name, n=301)[0])
    assert not np.array_equal(X, points(name, n=301, seed=1)[0])


def test_labels_follow_the_shapes_and_noise_only_moves_the_points():
    X, y = points("xor", noise=0)
    assert np.array_equal(y, (X[:, 0] > 0) ^ (X[:, 1] > 0))
    X, y = points("circle", noise=0)
    assert np.array_equal(y, np.hypot(*X.T) < 1.5)
    moved, same = points("circle", noise=0.5)
    assert np.array_equal(y, same) and (moved - X).std() == pytest.approx(0.5, rel=0.1)


def test_features():
    expected = [[2, 3, 4, 9, 6, np.sin(4), np.sin(6)]]
    assert np.allclose(features([[2, 3]], ["squares", "product", "sines"]), expected)
    with pytest.raises(ValueError, match="cubes.*squares"):
        features([[2, 3]], "cubes")
