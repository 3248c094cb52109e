"""llama-server's router mode and `auto` settings, and the logs and words of newer releases."""

import contextlib
import re
import shutil
import subprocess
import sys

import pytest

from edgectx.engines.server.dialects.registry import DIALECTS
from edgectx.engines.server.launch import check_settings, start_command
from edgectx.engines.server.reply import Reply
from edgectx.engines.server.serverlog import LINES_OF_INTEREST, read_log
from edgectx.util.errors import BoardError
from edgectx.util.units import MIB
from tests.engines.test_server_parsers import load
from tests.support.cli import run
from tests.support.tiny import KV_BYTES_A_TOKEN, write_projector, write_tiny

LOAD_WITH_A_PROJECTOR = """
import sys, llama_cpp as llama
from llama_cpp import mtmd_cpp as mtmd
from edgectx.agent import logtap
logtap.tap(llama, llama.llama_log_set)
logtap.tap(llama, mtmd.mtmd_helper_log_set)
model = llama.llama_model_load_from_file(sys.argv[1].encode(), llama.llama_model_default_params())
llama.llama_init_from_model(model, llama.llama_context_default_params())
mtmd.mtmd_init_from_file(sys.argv[2].encode(), model, mtmd.mtmd_context_params_default())
print(logtap.take())
"""


def as_grep_leaves_it(log):
    return "\n".join(line for line in log.splitlines() if re.search(LINES_OF_INTEREST, line))


def test_the_log_of_the_newest_engine_gives_the_image_buffer_and_flash_attention(tiny, tmp_path):
    command = [sys.executable, "-c", LOAD_WITH_A_PROJECTOR, tiny, write_projector(tmp_path / "mmproj.gguf")]
    log = subprocess.check_output(command, text=True, errors="replace")
    model_mib, image_mib = map(float, re.findall(r"compute buffer size = +([\d.]+)", log))
    loaded = read_log(as_grep_leaves_it(log), fresh=True)
    assert loaded["image_buffer_bytes"] == round(image_mib * MIB) > MIB
    assert loaded["buffers"]["compute"] == {"CPU": round(model_mib * MIB)}
    assert loaded["effective"]["flash_attn"] is True


@pytest.mark.slow
@pytest.mark.planted("a server turns flash attention on by itself, where it was asked to be off")
def test_flash_attention_that_llama_server_chose_is_read_back(tiny, profile):
    board = profile("-c {context} -fa auto")
    assert "the server runs with True" in run(tiny, "512", *board, "--flash-attn", "off", code=3).stderr


@pytest.mark.slow
def test_a_router_is_measured_as_the_llama_server_that_it_is(
    tiny, write_profile, llama_server, port, tmp_path
):
    (models := tmp_path / "models").mkdir()
    shutil.copy(tiny, models / "ours.gguf")
    write_tiny(models / "other.gguf", layers=3)
    start = f"{llama_server} --offline --models-dir {models} -c {{context}} --port {port} -t 1"
    server = f'[server]\nurl = "http://127.0.0.1:{port}/v1"\nstart = "{start}"\nmodel = "ours"'
    board = write_profile(f'address = "local"\n{server}')
    checks = ("--checks", "perplexity", "--max-control-perplexity", "1e9", "--max-perplexity-ratio", "100")
    outcome = run(tiny, "1k", "--board", board, *checks)
    said, row = outcome.json["effective"], outcome.rows[1024]
    assert said.items() >= {"server": "llama-server", "router": True, "context": 1024}.items()
    assert (row["kv_bytes"], row["server"]["cached_tokens"]) == (1024 * KV_BYTES_A_TOKEN, 0)
    assert row["perplexity"] > 1
    assert "model" not in outcome.verdict["unchecked"]


def test_a_router_s_log_speaks_only_for_the_model_that_is_measured():
    def child(name, port, kv_mib):
        lines = (f"[{port:5}] {line}\n" for line in load(9, kv_mib, 2048).splitlines())
        return f"srv load: spawning server instance with name={name} on port {port}\n{''.join(lines)}"

    log = as_grep_leaves_it(child("ours", 9001, 90) + child("other", 40002, 45))
    own = DIALECTS["llama-server"].log_of("ours", log)
    assert read_log(own, fresh=False)["kv_bytes"] == read_log(own, fresh=True)["kv_bytes"] == 90 * MIB


def test_a_llama_server_that_ollama_started_twice_is_counted_once():
    log = as_grep_leaves_it(f'level=INFO msg="starting llama-server" cmd=...\n{load(9, 45, 2048)}' * 2)
    assert read_log(DIALECTS["ollama"].log_of("edgectx", log), fresh=True)["kv_bytes"] == 45 * MIB


def test_all_layers_are_not_passed_as_llama_server_s_auto():
    assert "LLAMA_ARG_N_GPU_LAYERS=999" in start_command("llama-server", {"gpu_layers": -1}, {})


@pytest.mark.parametrize(
    ("asked", "offloaded", "holds"),
    [(-1, 31, True), (-1, 3, False), (99, 31, True), (20, 20, True), (20, 3, False), (0, 31, False)],
)
def test_a_server_must_have_as_many_layers_on_the_gpu_as_were_asked_for(asked, offloaded, holds):
    log = load(9, 45, 2048) + f"load_tensors: offloaded {offloaded}/31 layers to GPU\n"
    log += "load_tensors:        CUDA0 model buffer size =    85.00 MiB\n"
    effective = read_log(as_grep_leaves_it(log), fresh=True)["effective"]
    with contextlib.nullcontext() if holds else pytest.raises(BoardError, match=f"runs with {offloaded}"):
        assert check_settings({"gpu_layers": asked}, effective, True, True) == []


@pytest.mark.parametrize(
    ("error", "text"),
    [
        ("Failed to parse input at pos 3: all of it", "all of it"),
        ("The model produced output that does not match the expected peg-native format", "so far"),
    ],
)
def test_an_answer_that_llama_server_can_t_parse_is_no_crash(error, text):
    DIALECTS["llama-server"].mend(reply := Reply(status=200, text="so far", error=error))
    assert (reply.error, reply.text) == (None, text)
