"""The real pretrained model, and a local stand-in for the hub that it comes from."""

import hashlib
import os
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from huggingface_hub import constants

from relatedness import NotFound, Refusal
from relatedness.core.embeddings import model_files
from relatedness.core.embeddings.encoder import Encoder
from relatedness.core.embeddings.model_files import ENGLISH, Unreachable, find_model
from relatedness.core.storage.progress import silent

FILES = {"onnx/model.onnx": b"weights" * 1000, "tokenizer.json": b"{}"}


@pytest.fixture(scope="module")
def encoder():
    return Encoder.load(ENGLISH)


def test_related_texts_get_close_unit_vectors(encoder):
    cat, kitten, tax, empty, _ = encoder.encode(
        ["A cat sleeps.", "The kitten naps.", "Taxes rose.", " ", "\ud800"]
    )
    assert cat @ kitten > 0.5 > 0.2 > cat @ tax
    assert cat @ cat == pytest.approx(1) and not empty.any()
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_a_vector_does_not_depend_on_its_batch(encoder):
    texts = ["cat", "dog", "hot dog", "The rain fell all day.", "rain " * 300, "sun " * 300]
    assert np.array_equal(encoder.encode(texts), np.concatenate([encoder.encode([text]) for text in texts]))


def test_a_long_text_is_read_to_its_end(encoder):
    opening, ending = "The cat sleeps on the mat. " * 80, "Volcanoes pour out lava and ash. " * 60
    cut, whole, volcano = encoder.encode([opening, opening + ending, "volcano"])
    assert whole @ volcano > cut @ volcano + 0.15


def test_a_folder_is_an_encoder_too(encoder, tmp_path):
    with pytest.raises(NotFound, match=r"needs tokenizer\.json"):
        Encoder.load(tmp_path)
    (tmp_path / "tokenizer.json").symlink_to(encoder.files.tokenizer)
    (tmp_path / "model.onnx").write_bytes(encoder.files.model.read_bytes()[:100_000])
    with pytest.raises(Refusal, match="not a sentence encoder"):
        Encoder.load(tmp_path)
    (tmp_path / "model.onnx").unlink()
    (tmp_path / "model.onnx").symlink_to(encoder.files.model)
    assert np.array_equal(Encoder.load(tmp_path).encode(["cat"]), encoder.encode(["cat"]))


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.file = self.path.removeprefix("/some/model/resolve/").partition("/")[2]
        body = FILES.get(self.file, b"")
        self.send_response(200 if body else 404)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header(
            *("ETag", hashlib.sha256(body).hexdigest()) if body else ("X-Error-Code", "EntryNotFound")
        )
        self.send_header("Content-Length", len(body))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(self.server.spoil(FILES.get(self.file, b"")))

    def log_message(self, *args):
        pass


def point_at(port, monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    address = f"http://127.0.0.1:{port}/{{repo_id}}/resolve/{{revision}}/{{filename}}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.spoil = bytes
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        point_at(server.server_port, monkeypatch, tmp_path)
        yield server
        server.shutdown()


def test_a_model_is_downloaded_once_with_progress(hub):
    reports = []
    files = find_model("some/model", lambda *report: reports.append(report))
    assert ("Downloading the encoder", 7000, 7000, "bytes") in reports
    hub.spoil = None
    assert find_model("some/model", silent) == files


def test_a_changed_file_is_downloaded_again(hub):
    find_model("some/model", silent).model.write_bytes(b"changed" * 1000)
    assert find_model("some/model", silent).model.read_bytes() == FILES["onnx/model.onnx"]


def test_a_spoilt_download_is_never_used(hub):
    hub.spoil = bytes.upper
    for _ in range(2):
        with pytest.raises(Unreachable, match="another checksum"):
            find_model("some/model", silent)


@pytest.mark.parametrize("name", ["other/model", "./no/such/folder"])
def test_an_unknown_model_is_named(hub, name):
    with pytest.raises(NotFound, match="neither a folder nor a model"):
        find_model(name, silent)


def test_a_silent_hub_is_given_up(monkeypatch, tmp_path):
    monkeypatch.setattr(model_files, "PATIENCE_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        point_at(listener.getsockname()[1], monkeypatch, tmp_path)
        with pytest.raises(Unreachable, match="could not be downloaded"):
            find_model("some/model", silent)
