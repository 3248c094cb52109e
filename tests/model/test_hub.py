"""The real hub client, against a hub on loopback."""

import hashlib
import http.server
import json
import re
import shutil
import threading

import pytest
from huggingface_hub import constants

from edgectx import InputError, prepare_model
from edgectx.model.hub import download, fetch_checkpoint, progress_bar
from edgectx.model.pieces import load_tokenizer
from edgectx.model.source import find_projector
from edgectx.model.tokenizer import GgufTokenizer
from edgectx.util.progress import Progress
from edgectx.workflows.offline.options import PromptOptions
from edgectx.workflows.offline.prompts import write_prompts
from tests.model.test_prepare import write_checkpoint
from tests.support.cli import run
from tests.support.system import free_port
from tests.support.tiny import write_tiny
from tests.support.tiny_vision import write_tiny_projector, write_tiny_vlm


@pytest.fixture
def sent():
    return []


@pytest.fixture
def hub(tmp_path, monkeypatch, sent):
    (folder := tmp_path / "hub").mkdir()

    class Hub(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            file = folder / re.sub(r"^/org/repo/resolve/(main|0+)/", "", self.path).lstrip("/")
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

        def list_files(self):
            names = [file.relative_to(folder).as_posix() for file in folder.rglob("*.gguf")]
            listing = json.dumps([{"type": "file", "path": name, "size": 1, "oid": "0"} for name in names])
            self.send_response(200)
            self.end_headers()
            self.wfile.write(listing.encode())

        def do_GET(self):
            if self.path.startswith("/api/models/org/repo/tree/"):
                self.list_files()
                return
            self.do_HEAD()
            sent.append(self.wfile.write(self.content))

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", address := f"http://127.0.0.1:{server.server_port}")
        # In this process the client has read the environment already.
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hf" / "hub"))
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


def test_prompts_and_a_tokenizer_need_only_the_header(hub, sent, tmp_path):
    model = write_tiny(hub / "m.gguf", padding_rows=4000)
    for spec, out in (("hf:org/repo/m.gguf", tmp_path / "hub.jsonl"), (model, tmp_path / "file.jsonl")):
        write_prompts(PromptOptions(model=spec, task="vt", lengths="1k", samples=1, out=out), Progress())
    assert (tmp_path / "hub.jsonl").read_text() == (tmp_path / "file.jsonl").read_text()
    tokenizer = load_tokenizer("hf:org/repo/m.gguf", Progress())
    assert tokenizer.encode("the visitor") == GgufTokenizer(model).encode("the visitor")
    assert 0 < sum(sent) < model.stat().st_size / 25


def test_a_download_s_progress_counts_the_bytes_written_and_not_those_on_the_wire():
    class Shares(Progress, list):
        def advance(self, share, *_):
            self.append(share)

    bar = progress_bar(shares := Shares())
    for desc, count in (("reconstructing file", 50), ("downloading bytes", 10)):
        bar(desc=f"m.gguf: {desc}", unit="B", total=100).update(count)
    assert shares == [0.5]


@pytest.mark.planted("a downloaded model is damaged in the cache")
def test_a_damaged_download_is_fetched_again_and_a_sound_one_is_not(hub, sent):
    sound = write_tiny(hub / "m.gguf").read_bytes()
    prepare_model("hf:org/repo/m.gguf").write_bytes(sound[:-64] + b"x" * 64)
    for _ in range(2):
        assert prepare_model("hf:org/repo/m.gguf").read_bytes() == sound
    assert sum(sent) == 2 * len(sound)


def test_a_checkpoint_s_damaged_files_are_fetched_again(hub, monkeypatch, tmp_path):
    write_checkpoint(source := tmp_path / "llama")
    shutil.copytree(source, hub, dirs_exist_ok=True)
    (cached,) = {download("org/repo", file.name, Progress()).parent for file in source.iterdir()}
    # The hub on loopback does not describe its commits.
    monkeypatch.setattr("huggingface_hub.snapshot_download", lambda *_, **__: cached)
    for file in cached.iterdir():
        file.write_bytes(file.read_bytes()[:-4] + b"xxxx")
    assert fetch_checkpoint("org/repo", Progress()) == cached
    assert all(file.read_bytes() == (source / file.name).read_bytes() for file in cached.iterdir())


def test_the_one_projector_in_a_repository_that_fits_is_found(hub):
    _, projector = write_tiny_vlm(hub / "Q4", "qwen3vl")
    projector = projector.rename(hub / projector.name)
    write_tiny_projector(hub / "mmproj-wider.gguf", "qwen3vl", text_width=128)
    found = find_projector(spec := "hf:org/repo/Q4/qwen3vl.gguf", Progress())
    assert found.whole().read_bytes() == projector.read_bytes()
    shutil.copy(projector, hub / "mmproj-Q8_0.gguf")
    with pytest.raises(InputError, match=r"hf:org/repo/mmproj-Q8_0\.gguf, hf:org/repo/mmproj-qwen3vl\.gguf"):
        find_projector(spec, Progress())


def test_with_the_hub_away_a_projector_is_found_in_the_cache(hub, monkeypatch):
    for file in write_tiny_vlm(hub / "Q4", "gemma3"):
        cached = download("org/repo", f"Q4/{file.name}", Progress())
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert find_projector("hf:org/repo/Q4/gemma3.gguf", Progress()).path == cached
