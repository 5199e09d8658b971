import numpy as np
import pytest

from nnkit import plots
from nnkit.plots.labels import percent


@pytest.mark.parametrize(
    "share, text",
    [
        (0.62, "62%"),
        (1.0, "100%"),
        (-0.0, "0%"),
        (0.995, "99.5%"),
        (0.9996, "99.96%"),
        (1.002, "100.2%"),
        (0.004, "0.4%"),
        (-0.004, "−0.4%"),
        (1 - 1e-9, "≈100%"),
        (1e-300, "≈0%"),
        (-12.48, "−1,248%"),
        (-1e300, "−1e+302%"),
        (np.inf, "inf%"),
        (np.nan, "undefined"),
    ],
)
def test_a_percentage_is_all_or_nothing_only_if_the_share_is(share, text):
    assert percent(share) == text


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax, hits: plots.probabilities(ax, [0.0004, hits.mean()], ["no", "yes"]),
        lambda ax, hits: plots.probabilities(ax, [0.0004, hits.mean()], ["no" * 9, "yes"]),
        lambda ax, hits: plots.accuracies(ax, {"good": hits}),
        lambda ax, hits: plots.readability(ax, {"linear": {"good": (1, hits)}}),
    ],
)
def test_no_picture_rounds_up_to_certainty(ax, draw):
    draw(ax, np.arange(2500) > 0)
    assert ax.texts[-1].get_text().endswith("99.96%")
