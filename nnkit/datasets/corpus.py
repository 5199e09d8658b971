"""Which reviews the lessons run on, and their split into a training and a dev set."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .._support.cache import recall
from . import download
from ._readers.review_files import read_reviews
from .reviews import STARS, Reviews, grouped, unescaped
from .structure import copies

TRAIN, DEV = 40_000, 5_000  # the UVA lecture's split
SAMPLE = Path(__file__).with_name("sample_reviews.jsonl")


@dataclass(frozen=True, repr=False, eq=False)
class Corpus:
    """`source` is "sample", "download" or "file"; `note` describes it in a sentence or two."""

    train: Reviews
    dev: Reviews
    source: str
    note: str

    def __repr__(self) -> str:
        return f"{len(self.train):,} training and {len(self.dev):,} dev reviews.\n{self.note}"


def load_reviews() -> Corpus:
    """Reviews with 1 to 5 stars, split 40,000 to 5,000, or in that proportion if there are fewer.

    They come from the file that NNKIT_REVIEWS names; else from the cached or downloaded Yelp
    reviews (NNKIT_OFFLINE=1 forbids the download); else from a small made-up sample.
    """
    if path := os.environ.get("NNKIT_REVIEWS"):
        return _own_file(path)
    try:
        reviews = read_reviews(download.fetch())
    except download.Unavailable as reason:
        note = (
            "Source: the built-in sample. These reviews are made up and model-labelled, not Yelp's."
            f"\nThe real ones are missing because {reason}. To get them, run this\n"
            "again online with NNKIT_OFFLINE unset, or set NNKIT_REVIEWS to a file of reviews."
        )
        return _split(read_reviews(SAMPLE), "sample", note)
    note = "Source: the download, real Yelp reviews with equally many of each rating."
    return _split(_shuffled(reviews), "download", f"{note}\n{download.TERMS}")


def _own_file(path: str) -> Corpus:
    note = f"Source: {Path(path).name}, from NNKIT_REVIEWS."
    try:
        reviews = read_reviews(path, limit=TRAIN + DEV)
        if {0, 4} <= set(reviews.labels.tolist()) <= {0, 1, 2, 3, 4}:
            reviews = Reviews(unescaped(reviews.texts), reviews.labels + 1, reviews.columns)
            note += "\nIts labels 0 to 4 are read as 1 to 5 stars, and escapes such as \\n undone."
        if strays := set(reviews.labels.tolist()) - STARS:
            raise ValueError(
                f"The lessons need 1 to 5 stars, but it has the label {min(strays)!r}."
            )
    except ValueError as error:
        raise ValueError(
            f"{error}\nNNKIT_REVIEWS names this file. Correct it or unset it."
        ) from None
    # The last rows of a sorted file would give dev one rating.
    return _split(_shuffled(reviews) if grouped(reviews.labels) else reviews, "file", note)


def _shuffled(reviews: Reviews) -> Reviews:
    return reviews.take(np.random.default_rng(0).permutation(len(reviews)))


def _split(reviews: Reviews, source: str, note: str) -> Corpus:
    """In their order, but a copy goes where its first went: dev must hold no training text."""
    texts = reviews.texts[: TRAIN + DEV]
    originals = recall(texts, lambda: copies(texts)) if len(texts) > DEV else copies(texts)
    first_in_dev = np.sort(originals)[len(originals) * TRAIN // (TRAIN + DEV)]
    train, dev = np.flatnonzero(originals < first_in_dev), np.flatnonzero(originals >= first_in_dev)
    if not len(train):
        raise ValueError("NNKIT_REVIEWS names a file with too few different reviews to split.")
    return Corpus(reviews.take(train), reviews.take(dev), source, note)
