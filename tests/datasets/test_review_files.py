import gzip

import pandas as pd
import pytest

from nnkit.datasets import read_reviews

CLEAN = '{"stars": 5, "text": "Café au top"}\n{"stars": 1, "text": "NA"}\n'


def read(tmp_path, content, name="reviews.jsonl", **options):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    reviews = read_reviews(path, **options)
    return reviews.texts, reviews.labels.tolist()


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (CLEAN, "a.json"),
        (gzip.compress(CLEAN.encode()), "a.JSONL.GZ"),
        ("\ufeff\r\n" + CLEAN.replace("\n", "\r\n  \r\n"), "a.jsonl"),
        (CLEAN.replace("stars", " Rating ").replace("text", "Review Text"), "a.jsonl"),
        (CLEAN.replace("5", "5.0").replace("1", '"1"'), "a.jsonl"),
    ],
    ids=["json", "gzip", "windows", "names", "numbers"],
)
def test_forms_of_one_file_read_alike(tmp_path, content, name):
    assert read(tmp_path, content, name) == (["Café au top", "NA"], [5, 1])


def test_the_downloads_labels_and_escapes_are_undone(tmp_path):
    table = pd.DataFrame({"label": [0, 4], "text": [r"Cold.\nThe \"soup\"", r"Caf\u00e9 \o/"]})
    expected = (['Cold.\nThe "soup"', r"Café \o/"], [1, 5])
    assert read(tmp_path, table.to_parquet(), "a.parquet") == expected


def test_other_labels_and_backslashes_are_left_alone(tmp_path):
    table = pd.DataFrame({"label": [0, 1], "text": [r"yes\no", "b"]})
    assert read(tmp_path, table.to_parquet(), "a.parquet") == ([r"yes\no", "b"], [0, 1])


def test_it_stops_at_the_limit(tmp_path):
    assert read(tmp_path, CLEAN + "never parsed", limit=2)[1] == [5, 1]


def test_incomplete_rows_are_reported(tmp_path):
    with pytest.warns(UserWarning, match=r"left out 2 row.*line 3"):
        assert read(tmp_path, CLEAN + '{"stars": null, "text": "x"}\n{"stars": 2}')[1] == [5, 1]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("\n", "a.jsonl", "empty"),
        (CLEAN + '{"stars": 3, "te', "a.jsonl", "line 3 is not a JSON object"),
        ("[" * 100_000, "a.jsonl", "line 1 is not a JSON object"),
        ("x" * 1_000_001, "a.jsonl", "over 1,000,000 characters"),
        ('{"score": 1, "body": "x"}', "a.jsonl", "'score', 'body'"),
        (CLEAN + '{"stars": "five", "text": "x"}', "a.jsonl", "mix numbers.*'five'"),
        ('{"stars": 1, "text": ["x"]}', "a.jsonl", "line 1 is a list"),
        (CLEAN.encode("latin-1"), "a.jsonl", "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-12], "a.jsonl.gz", "file is complete"),
        (CLEAN, "a.parquet", "is not parquet"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_names_its_cause(tmp_path, content, name, message):
    with pytest.raises(ValueError, match=message):
        read(tmp_path, content, name)
