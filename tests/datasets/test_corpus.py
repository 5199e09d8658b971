import errno
import hashlib
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from nnkit.datasets import download, load_reviews


@pytest.fixture
def own_file(tmp_path, monkeypatch):
    def write(stars):
        rows = (json.dumps({"stars": int(s), "text": f"review {i}"}) for i, s in enumerate(stars))
        (tmp_path / "mine.jsonl").write_text("\n".join(rows))
        monkeypatch.setenv("NNKIT_REVIEWS", str(tmp_path / "mine.jsonl"))

    return write


@pytest.fixture
def server(monkeypatch):
    """A stand-in for the download, on loopback. Its `modes` say how it answers, in turn."""
    texts = [rf"review\n{i}" for i in range(90)]
    body = pd.DataFrame({"label": np.arange(90) // 18, "text": texts}).to_parquet()
    release = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            mode = httpd.modes[min(httpd.requests, len(httpd.modes) - 1)]
            httpd.requests += 1
            if mode == "silent":
                return release.wait(30)
            self.send_response(mode if isinstance(mode, int) else 200)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("Retry-After", httpd.retry_after)
            self.end_headers()
            self.wfile.write({"cut": body[:100], "altered": body[::-1]}.get(mode, body))

    httpd = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    httpd.modes, httpd.requests, httpd.retry_after, httpd.pauses = ["good"], 0, "", []
    clock = SimpleNamespace(sleep=httpd.pauses.append, time=time.time)
    monkeypatch.setattr("urllib3.util.retry.time", clock)
    threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setattr(download, "URL", f"http://127.0.0.1:{httpd.server_port}/reviews.parquet")
    monkeypatch.setattr(download, "SHA256", hashlib.sha256(body).hexdigest())
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("NNKIT_OFFLINE", raising=False)
    yield httpd
    release.set()
    httpd.shutdown()
    httpd.server_close()


def test_offline_gives_the_sample_and_says_so(server, monkeypatch):
    monkeypatch.setenv("NNKIT_OFFLINE", "1")
    reviews = load_reviews()
    assert (reviews.source, len(reviews.train), len(reviews.dev)) == ("sample", 536, 67)
    assert "made up and model-labelled" in repr(reviews) and "NNKIT_REVIEWS" in repr(reviews)
    assert len({*reviews.train.texts, *reviews.dev.texts}) == 603 and server.requests == 0


def test_the_download_is_shuffled_cached_and_then_used_offline(server, monkeypatch, capsys):
    first = load_reviews()
    assert first.source == "download" and "non-commercial" in capsys.readouterr().out
    assert len(set(first.dev.labels)) > 2 and first.dev.texts[0].startswith("review\n")
    monkeypatch.setenv("NNKIT_OFFLINE", "1")
    asked = server.requests
    assert load_reviews().dev.texts == first.dev.texts and server.requests == asked


@pytest.mark.parametrize(
    ("mode", "reason", "requests"),
    [
        ("cut", "IncompleteRead", 3),
        ("altered", "checksum", 1),
        (404, "HTTP 404 Not Found", 1),
        (503, "HTTP 503", 3),
        ("silent", "timed out", 3),
    ],
)
def test_a_failed_download_names_its_cause(server, tmp_path, monkeypatch, mode, reason, requests):
    server.modes = [mode]
    if mode == "silent":
        monkeypatch.setattr(download, "SECONDS_TO_ANSWER", 0.1)
    reviews = load_reviews()
    assert reviews.source == "sample" and reason in reviews.note
    assert server.requests == requests and not list((tmp_path / "cache").glob("*"))


@pytest.mark.parametrize(
    ("asked", "pauses"),
    [("7", [7, 2]), ("3600", [30, 2]), ("soon", [2]), ("Fri, 01 Jan 2100 00:00:00 GMT", [30, 2])],
)
def test_a_busy_server_is_asked_again_when_it_says(server, asked, pauses):
    server.modes, server.retry_after = [429, "cut", "good"], asked
    assert load_reviews().source == "download" and server.pauses == pauses


@pytest.mark.parametrize(
    ("call", "number"),
    [("os.makedirs", errno.EACCES), ("os.makedirs", errno.EROFS), ("shutil.move", errno.ENOSPC)],
)
def test_a_cache_that_cannot_be_written_is_no_network_fault(server, monkeypatch, call, number):
    def refuse(*_, **__):  # permissions would not stop root
        raise OSError(number, "refused")

    monkeypatch.setattr(call, refuse)
    note = load_reviews().note
    assert "cache cannot be written" in note and "download failed" not in note
    assert server.requests <= 1 and server.pauses == []


def test_nor_is_a_file_in_the_place_of_the_cache(server, tmp_path):
    (tmp_path / "cache").touch()
    assert "cache cannot be written" in load_reviews().note and server.requests == 0


def test_a_damaged_cache_is_fetched_again(server):
    download.fetch().write_bytes(b"damaged")
    assert load_reviews().source == "download"


@pytest.mark.parametrize(("rows", "sizes"), [(90, (80, 10)), (45_100, (40_000, 5_000))])
def test_an_own_file_is_split_in_its_order(own_file, rows, sizes):
    own_file(np.arange(rows) % 5 + 1)
    reviews = load_reviews()
    assert (reviews.source, len(reviews.train), len(reviews.dev)) == ("file", *sizes)
    assert reviews.dev.texts[0] == f"review {sizes[0]}"


def test_a_file_sorted_by_rating_does_not_give_a_dev_set_of_one_rating(own_file):
    own_file(np.arange(500) // 100 + 1)
    assert len(set(load_reviews().dev.labels)) == 5
    own_file(np.arange(60_000) // 12_000 + 1)
    with pytest.warns(UserWarning, match="grouped by label"):
        assert np.bincount(load_reviews().dev.labels)[1:] == pytest.approx(1000, rel=0.1)


@pytest.mark.parametrize("copy", [str, str.upper, lambda text: f"{text}!"])
def test_no_text_is_in_both_train_and_dev(tmp_path, monkeypatch, copy):
    texts = [f"soup number{k}" for k in range(90)]
    table = pd.DataFrame({"text": texts + [copy(text) for text in texts], "stars": [1, 5] * 90})
    table.to_csv(tmp_path / "twice.csv")
    monkeypatch.setenv("NNKIT_REVIEWS", str(tmp_path / "twice.csv"))
    reviews = load_reviews()
    assert len(reviews.train) == 160
    assert reviews.dev.texts == texts[80:] + [copy(text) for text in texts[80:]]


def test_labels_from_zero_become_stars_and_it_says_so(own_file):
    own_file(np.arange(90) % 5)
    reviews = load_reviews()
    assert reviews.train.labels[:5].tolist() == [1, 2, 3, 4, 5] and "0 to 4" in reviews.note


def test_a_wrong_own_file_is_an_error_and_no_fallback(own_file, tmp_path):
    own_file([0, 1, 0, 1])
    with pytest.raises(ValueError, match="1 to 5 stars.*label 0"):
        load_reviews()
    (tmp_path / "mine.jsonl").unlink()
    with pytest.raises(ValueError, match=r"(?s)mine.jsonl.*NNKIT_REVIEWS"):
        load_reviews()


def test_a_large_files_copies_are_kept_only_until_a_text_changes(own_file, tmp_path, monkeypatch):
    own_file(np.arange(9000) % 5 + 1)
    assert len(load_reviews().dev) == 1000
    with monkeypatch.context() as patch:
        patch.setattr("nnkit.datasets.corpus.copies", None)
        assert len(load_reviews().dev) == 1000
    file = tmp_path / "mine.jsonl"
    file.write_text(file.read_text().replace("review 8999", "review 10"))
    assert "review 10" not in load_reviews().dev.texts
