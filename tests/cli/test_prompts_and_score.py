import hashlib
import http.server
import io
import json
import threading
import zipfile

import pytest

from edgectx.workflows.offline.scorecard import render_scores
from tests.support.cli import edgectx


def test_prompts_go_out_in_ruler_s_fields_and_come_back_as_a_grid(tiny, tmp_path):
    out = tmp_path / "needle.jsonl"
    edgectx(
        "prompts",
        "--model",
        tiny,
        "--task",
        "needle",
        "--lengths",
        "1k,2k",
        "--depths",
        "0,50,100",
        "--out",
        out,
    )
    rows = list(map(json.loads, out.read_text().splitlines()))
    assert len(rows) == 6
    assert all({"index", "input", "outputs", "length", "answer_prefix"} <= row.keys() for row in rows)
    for row in rows:
        row["pred"] = "" if (row["context"], row["depth"]) == (2048, 50) else row["outputs"][0]
    out.write_text("\n".join(map(json.dumps, rows)))
    found = edgectx("score", out, "--format", "ruler", "--json").json
    assert (found["score"], found["scored"], found["unscored"], found["mode"]) == (83.33, 6, 0, "compatible")
    text = render_scores(found)
    assert ["50", "100.00", "0.00"] in [line.split() for line in text.splitlines()]
    assert "Effective length: 1024" in text
    assert "compatible mode" in text


@pytest.mark.slow
def test_nothing_scored_is_exit_3_and_wrong_input_exit_2(tmp_path):
    (tmp_path / "vt.jsonl").write_text('{"outputs": ["1"], "pred": null}')
    assert (
        edgectx("score", tmp_path / "vt.jsonl", "--format", "ruler", "--json", code=3).json["score"] is None
    )
    text = edgectx("score", tmp_path / "vt.jsonl", "--format", "ruler", "--mode", "strict", code=3).stdout
    assert "No overall score (strict mode)" in text
    assert "cannot read" in edgectx("score", tmp_path / "absent.jsonl", "--format", "ruler", code=2).stderr


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Data sets on loopback, filed as the real hub files them."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as opened:
        opened.writestr(
            "data/qasper.jsonl", json.dumps({"input": "Who?", "context": "Ann.", "answers": ["Ann"]})
        )
    exam = {"input": "Bob.", "instructions": ["Who?"], "outputs": ["B"], "evaluation": "exam"}
    files = {
        "/datasets/THUDM/LongBench/resolve/main/data.zip": archive.getvalue(),
        "/datasets/L4NLP/LEval/resolve/main/LEval/Exam/tpo.jsonl": json.dumps(exam).encode(),
    }

    class Hub(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            content = files.get(self.path, b"")
            self.send_response(200 if content else 404)
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            if not content:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(files.get(self.path, b""))

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
        yield
        server.shutdown()


@pytest.mark.slow
def test_data_sets_are_fetched_by_their_names_on_the_hub(hub, tiny, tmp_path):
    flags = ["prompts", "--model", tiny, "--lengths", "1k", "--out", tmp_path / "out.jsonl", "--task"]
    edgectx(*flags, "longbench/qasper,leval/tpo")
    rows = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert [row["outputs"] for row in rows] == [["Ann"], ["B"]]
    assert "does not give out" in edgectx(*flags, "leval/tpo", "--data", "hf:org/absent", code=2).stderr
