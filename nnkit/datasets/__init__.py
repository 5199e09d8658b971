"""Data for the lessons: points in the plane, and reviews with star ratings."""

from .corpus import Corpus, load_reviews
from .plane import FEATURES, POINTS, features, points
from .review_files import Reviews, read_reviews

__all__ = [
    "FEATURES",
    "POINTS",
    "Corpus",
    "Reviews",
    "features",
    "load_reviews",
    "points",
    "read_reviews",
]
