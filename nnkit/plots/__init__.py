"""The course's pictures. Each function draws on the Axes it is given; none trains anything."""

from .diagram import network
from .gallery import activation, images, truth_table
from .hidden import bent_plane, fitted_curve, mesh, neuron_curves
from .learning import curves, descent_path, loss_contours, spread
from .numbered import worked
from .plane import boundary, points, probe, regions
from .style import NEGATIVE, POSITIVE, axes
from .words import confusion, probabilities, top_words, word_shares

__all__ = [
    "NEGATIVE",
    "POSITIVE",
    "activation",
    "axes",
    "bent_plane",
    "boundary",
    "confusion",
    "curves",
    "descent_path",
    "fitted_curve",
    "images",
    "loss_contours",
    "mesh",
    "network",
    "neuron_curves",
    "points",
    "probabilities",
    "probe",
    "regions",
    "spread",
    "top_words",
    "truth_table",
    "word_shares",
    "worked",
]
