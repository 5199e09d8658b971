"""Real reviews in the forms in which people hold them, from a folder beside NNKIT_REVIEWS."""

import os
from pathlib import Path

import pytest

from nnkit.datasets import load_reviews, read_reviews

PATH = os.environ.get("NNKIT_REVIEWS")
FOLDER = Path(PATH or "").expanduser().parent / "formats"
FILES = {  # rows, and the sum of their labels
    "open_dataset_2022.json": (200, 826),
    "open_dataset_2013.json": (150, 564),
    "kaggle_yelp.csv": (150, 564),
    "zhang_test_head.csv": (5, 5),
    "zhang_rebuilt.csv": (200, 592),
    "hf_rebuilt.parquet": (200, 592),
    "label_tab_text_stars.tsv": (200, 726),
    "trn-reviews.txt": (200, 726),
    "yelp_labelled.txt": (1000, 500),
}

pytestmark = pytest.mark.skipif(
    not (PATH and FOLDER.is_dir()), reason="no folder `formats` stands beside NNKIT_REVIEWS"
)


@pytest.mark.parametrize("name", FILES)
def test_rows_and_labels(name):
    reviews = read_reviews(FOLDER / name)
    assert (len(reviews), reviews.labels.sum()) == FILES[name]


@pytest.mark.parametrize(
    "names",
    [
        ("open_dataset_2013.json", "kaggle_yelp.csv"),
        ("zhang_rebuilt.csv", "hf_rebuilt.parquet"),
        ("label_tab_text_stars.tsv", "trn-reviews.txt"),
    ],
)
def test_two_forms_of_the_same_reviews_have_the_same_words(names):
    first, second = ([text.split() for text in read_reviews(FOLDER / name).texts] for name in names)
    differing = sum(one != other for one, other in zip(first, second))  # so as to print no review
    assert differing == 0


@pytest.mark.parametrize("name", [name for name in FILES if name != "yelp_labelled.txt"])
def test_the_lessons_take_every_form_that_has_stars(monkeypatch, name):
    monkeypatch.setenv("NNKIT_REVIEWS", str(FOLDER / name))
    corpus = load_reviews()
    assert len(corpus.train) + len(corpus.dev) == FILES[name][0]
