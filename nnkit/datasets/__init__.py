"""Data for the lessons: points in the plane, reviews with star ratings, and one's own files."""

import sys

from ._readers.review_files import read_reviews
from ._readers.table_files import read_table
from .columns import flag_codes, label_kind, plan
from .corpus import SAMPLE, Corpus, load_reviews
from .folds import fair_tests
from .plane import CURVES, FEATURES, POINTS, curve, features, points
from .reviews import Reviews

__all__ = [
    "CURVES",
    "FEATURES",
    "POINTS",
    "SAMPLE",
    "Corpus",
    "Reviews",
    "curve",
    "fair_tests",
    "features",
    "flag_codes",
    "label_kind",
    "load_reviews",
    "plan",
    "points",
    "read_reviews",
    "read_table",
]

sys.modules[f"{__name__}.review_files"] = sys.modules[Reviews.__module__]  # for older pickles
