"""The course's pictures. Each function draws on the Axes it is given; none trains anything."""

from .diagram import network
from .learning import curves, descent_path, loss_contours
from .plane import boundary, points, probe, regions
from .style import NEGATIVE, POSITIVE, axes
from .words import confusion, probabilities, top_words, word_shares

__all__ = [
    "NEGATIVE",
    "POSITIVE",
    "axes",
    "boundary",
    "confusion",
    "curves",
    "descent_path",
    "loss_contours",
    "network",
    "points",
    "probabilities",
    "probe",
    "regions",
    "top_words",
    "word_shares",
]
