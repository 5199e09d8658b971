"""Data for the lessons: points in the plane, and reviews with star ratings."""

from .corpus import SAMPLE, Corpus, load_reviews
from .plane import CURVES, FEATURES, POINTS, curve, features, points
from .review_files import Reviews, read_reviews
from .table_files import read_table

__all__ = [
    "CURVES",
    "FEATURES",
    "POINTS",
    "SAMPLE",
    "Corpus",
    "Reviews",
    "curve",
    "features",
    "load_reviews",
    "points",
    "read_reviews",
    "read_table",
]
