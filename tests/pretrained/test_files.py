"""Getting the model: from a stand-in for the hub on loopback, or from a folder."""

import hashlib
import os
import subprocess
import sys
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from nnkit import pretrained
from nnkit._support import minilm

BODIES = {"tokenizer.json": b"some rules", "model.safetensors": b"some weights"}


@pytest.fixture
def made_up(monkeypatch):
    sums = {name: hashlib.sha256(body).hexdigest() for name, body in BODIES.items()}
    monkeypatch.setattr(minilm, "SHA256", sums)
    monkeypatch.setattr(minilm, "find_spec", lambda name: True)
    monkeypatch.delenv("NNKIT_MODEL", raising=False)


@pytest.fixture
def hub(made_up, monkeypatch, tmp_path):
    library = pytest.importorskip("huggingface_hub")

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            httpd.requests.append(self.path)
            httpd.keys.add(self.headers["Authorization"])
            body = BODIES.get(self.path.rpartition("/")[2], b"{}")
            self.send_response(httpd.status)
            self.send_header("Content-Length", str(len(body)))
            self.send_header("ETag", hashlib.sha256(body).hexdigest())
            self.send_header("X-Repo-Commit", minilm.REVISION)
            self.end_headers()
            return body

        def do_GET(self):
            body = self.do_HEAD()
            self.wfile.write(body[::-1] if httpd.altered else body)

    httpd = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    httpd.requests, httpd.keys, httpd.status, httpd.altered = [], set(), 200, False
    threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{httpd.server_port}"
    download = partial(library.hf_hub_download, endpoint=address)
    monkeypatch.setattr(library, "hf_hub_download", download)
    monkeypatch.setattr(library.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(library.constants, "HF_HUB_DISABLE_TELEMETRY", True)  # it has its own host
    monkeypatch.setenv("HF_TOKEN", "made-up")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("NNKIT_OFFLINE")
    yield httpd
    httpd.shutdown()
    httpd.server_close()


def contents(folder=None):
    return {path.name: path.read_bytes() for path in minilm.files(folder)}


def one_line(*folder):
    with pytest.raises(minilm.MissingModel) as caught:
        pretrained.encoder(*folder)
    (line,) = caught.value._render_traceback_()
    assert "\n" not in line
    return line


def test_without_the_extra_one_line_says_what_to_install(monkeypatch):
    monkeypatch.setattr(minilm, "find_spec", lambda name: name != "tokenizers")
    assert "pip install huggingface_hub safetensors tokenizers" in one_line()


def test_the_pinned_revision_is_fetched_once_and_without_the_users_token(hub, monkeypatch):
    assert contents() == BODIES and hub.keys == {None}
    assert f"/{minilm.MODEL}/resolve/{minilm.REVISION}/model.safetensors" in hub.requests
    hub.requests.clear()
    assert contents() == BODIES
    monkeypatch.setenv("NNKIT_OFFLINE", "1")
    assert contents() == BODIES and hub.requests == []


def test_offline_nothing_is_asked_for(hub, monkeypatch):
    monkeypatch.setenv("NNKIT_OFFLINE", "1")
    assert "NNKIT_OFFLINE forbids" in one_line() and hub.requests == []


def test_offline_no_host_is_even_looked_up(tmp_path):
    """The hub's own `local_files_only` still asks its host for something, once a day."""
    pytest.importorskip("huggingface_hub")
    code = """import os, sys
sys.addaudithook(lambda event, _: event == "socket.getaddrinfo" and os._exit(3))
import nnkit
nnkit.pretrained.encoder()"""
    env = os.environ | {"HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path), "NNKIT_MODEL": ""}
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert done.returncode == 1 and "MissingModel" in done.stderr


def test_a_damaged_copy_is_never_used_and_is_fetched_again(hub, monkeypatch):
    minilm.files()[1].write_bytes(b"some weigh")
    monkeypatch.setenv("NNKIT_OFFLINE", "1")
    assert "NNKIT_OFFLINE forbids" in one_line()
    monkeypatch.delenv("NNKIT_OFFLINE")
    assert contents() == BODIES


def test_an_altered_download_is_refused_and_a_later_try_works(hub):
    hub.altered = True
    assert "is not MiniLM's" in one_line()
    hub.altered = False
    assert contents() == BODIES


def test_a_refusal_names_the_other_way(hub):
    hub.status = 403
    assert "NNKIT_MODEL" in one_line()


def test_a_named_folder_is_used_and_checked(made_up, monkeypatch, tmp_path):
    assert "tokenizer.json is missing" in one_line(tmp_path)
    for name, body in BODIES.items():
        (tmp_path / name).write_bytes(body)
    assert contents(str(tmp_path)) == BODIES
    monkeypatch.setenv("NNKIT_MODEL", str(tmp_path))
    assert contents() == BODIES
    (tmp_path / "model.safetensors").write_bytes(b"another model's")
    assert "model.safetensors is missing or is not MiniLM's" in one_line()
