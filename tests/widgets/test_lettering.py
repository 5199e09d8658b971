import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from scipy.ndimage import gaussian_filter

from nnkit.widgets.lettering import StampingRenderer


def ink(kind, text, look):
    figure = Figure((3, 1), dpi=200)
    figure.text(0.5, 0.4, text, **look)
    figure.draw(renderer := kind(600, 200, 200))
    return 255.0 - np.asarray(renderer.buffer_rgba())[..., :3]


@pytest.mark.parametrize(
    ("text", "look"),
    [
        ("● train 98%    ○ test 71%", {"ha": "center"}),
        ("jumpy −0.417", {"ha": "right", "color": "#0072B2", "style": "italic"}),
        ("two\nlines 23", {"alpha": 0.4, "weight": "bold"}),
        ("x₂ 10", {"rotation": 90}),
        ("$10^{-3}$", {}),
    ],
)
def test_stamped_text_looks_like_matplotlibs(text, look):
    ours, theirs = (ink(kind, text, look) for kind in (StampingRenderer, RendererAgg))
    assert ours.sum() == pytest.approx(theirs.sum(), rel=0.03)
    blurred = gaussian_filter(ours - theirs, (3, 3, 0))  # a stamp may sit a little to one side
    assert abs(blurred).max() < 0.15 * theirs.max()
