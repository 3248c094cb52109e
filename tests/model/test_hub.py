"""The real hub client, against a hub on loopback."""

import hashlib
import http.server
import re
import shutil
import threading

import pytest

from tests.support.cli import run
from tests.support.system import free_port
from tests.support.tiny import write_tiny


@pytest.fixture
def sent():
    return []


@pytest.fixture
def hub(tmp_path, monkeypatch, sent):
    (folder := tmp_path / "hub").mkdir()

    class Hub(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            file = folder / self.path.removeprefix("/org/repo/resolve/main/").lstrip("/")
            self.content = file.read_bytes() if file.is_file() else b""
            whole, span = self.content, re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers.get("Range", ""))
            self.content = whole[int(span[1]) : int(span[2]) + 1] if span else whole
            self.send_response(206 if span else 200 if self.content else 404)
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", hashlib.sha256(whole).hexdigest())
            self.send_header("Content-Length", str(len(self.content)))
            if not self.content:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            sent.append(self.wfile.write(self.content))

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        yield folder
        server.shutdown()


@pytest.mark.slow
def test_a_split_gguf_is_fetched_whole_and_runs(hub):
    (hub / "Q4").mkdir()
    first = write_tiny(hub / "Q4" / "m.gguf", shard_tensors=8)
    outcome = run(f"hf:org/repo/Q4/{first.name}", "256")
    assert " KiB of " in outcome.stderr
    assert len(outcome.json["model"]["files"]) == 3
    assert outcome.verdict["max_context"] == 256


@pytest.mark.slow
def test_a_wrong_name_is_the_user_s_to_mend(hub):
    assert "does not give out org/repo/absent.gguf" in run("hf:org/repo/absent.gguf", "256", code=2).stderr
    assert "hf:ORG/REPO" in run("hf:repo", "256", code=2).stderr


@pytest.mark.slow
def test_another_architecture_is_refused_before_its_weights_are_fetched(hub):
    (hub / "config.json").write_text('{"model_type": "gemma3"}')
    assert "this one is gemma3" in run("hf:org/repo", "256", code=2).stderr


@pytest.mark.slow
def test_a_hub_that_is_down_is_exit_3(hub, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{free_port()}")
    assert "cannot download" in run("hf:org/repo/m.gguf", "256", code=3).stderr


@pytest.mark.slow
def test_of_a_model_that_the_board_has_only_the_header_is_fetched(hub, sent, write_profile, tmp_path):
    model = write_tiny(hub / "m.gguf", padding_rows=4000)
    on_board = shutil.copy(model, tmp_path / "shipped.gguf")
    board = ("--board", write_profile(f'address = "local"\nmodel_path = "{on_board}"'))
    outcome = run("hf:org/repo/m.gguf", "256", *board)
    assert sum(sent) < model.stat().st_size / 50
    assert outcome.json["model"]["files"][0]["sha256"] == hashlib.sha256(model.read_bytes()).hexdigest()
    assert outcome.rows[256]["answer"] == run(model, "256").rows[256]["answer"]
