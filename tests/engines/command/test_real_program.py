"""conda-forge's llama-completion, on boards that have only a small BusyBox, or mksh and toybox."""

import json
import shutil

import pytest

from tests.support.busybox import APPLETS
from tests.support.cli import run
from tests.support.system import conda_program
from tests.support.tiny import KV_BYTES_A_TOKEN

pytestmark = pytest.mark.slow


@pytest.fixture
def board(write_profile):
    """A model with random weights recalls no name, so the program's count is taken as proof."""

    def write(link='address = "local"', before="", flags="-c {context} -f {prompt_file}", binary=None):
        binary = binary or conda_program("llama-completion", "llama.cpp")
        command = f"{before}{binary} -m {{model}} -n {{answer_tokens}} --temp 0 -no-cnv {flags}"
        keys = f'run = {json.dumps(command)}\nkind = "llama-completion"\ncounts = "trust"'
        return "--board", write_profile(f"{link}\n[command]\n{keys}"), "--threads", "1"

    return write


@pytest.mark.parametrize("link", ["ssh", "adb", pytest.param("serial", marks=pytest.mark.exhaustive)])
def test_a_kv_limit_gives_the_agent_s_verdict(tiny, board, over_ssh, start_console, request, link):
    binary, kills = None, []
    if link == "serial":
        console = start_console("minimal", tools=APPLETS.removeprefix("sh "), busybox=True)
        shutil.copy(tiny, console.home)
        address = f'address = "{console.address}"\nmodel_path = "~"'
    elif link == "adb":
        adbd, binary = request.getfixturevalue("adbd"), "/data/local/tmp/llama.cpp/bin/llama-completion"

        def kill_adbd_in_the_timed_call(payload):
            if b"-timed-" in payload and not kills:
                kills.append(adbd.order("kill", "start"))

        relay = request.getfixturevalue("adb_relay")("current", kill_adbd_in_the_timed_call)
        address = f'address = "{relay.address}"'
    else:
        address = over_ssh()
    outcome = run(
        tiny, "1280,1536", *board(address, binary=binary), "--max-kv", f"{1400 * KV_BYTES_A_TOKEN}B"
    )
    assert (outcome.verdict["max_context"], outcome.verdict["limited_by"]) == (1280, ["kv"])
    row = outcome.rows[1280]
    assert row["kv_bytes"] == 1280 * KV_BYTES_A_TOKEN < row["peak_memory_bytes"]
    assert row["server"]["server_tokens"] == row["prompt_tokens"]
    assert row["server"]["clock_ttft_s"] == pytest.approx(row["ttft_s"], abs=1)
    assert row["decode_tps"] > 0
    assert outcome.json["effective"]["threads"] == 1
    assert row["free_bytes"] > 0
    assert len(kills) == (link == "adb")


@pytest.mark.planted("a script before llama-completion cuts the prompt")
def test_a_cut_prompt_fails_its_length(tiny, board):
    flags = board(before="tail -c 1200 {prompt_file} >cut.txt && ", flags="-c {context} -f cut.txt")
    outcome = run(tiny, "512,2k", *flags, "--no-refine")
    assert (outcome.verdict["max_context"], outcome.verdict["limited_by"]) == (512, ["truncated"])
    assert "the program evaluated" in outcome.rows[2048]["reasons"]["truncated"]


@pytest.mark.planted("llama-completion has a fixed context that is shorter than the length")
def test_a_refusal_fails_its_length(tiny, board):
    outcome = run(tiny, "512,1k", *board(flags="-c 512 -p {prompt}"), "--no-refine")
    assert outcome.verdict["max_context"] == 512
    reasons = outcome.rows[1024]["reasons"]
    # On a busy machine it may exit before it has written why.
    assert "prompt is too long" in reasons.get("truncated", "") or "exit status 1" in reasons["crash"]
    assert "allocation" in outcome.verdict["unchecked"]


def test_a_call_whose_log_breaks_off_is_made_again(tiny, board):
    # Every other call loses its standard error.
    before = "if [ -e lost ]; then rm lost; else : >lost; exec 2>/dev/null; fi; "
    row = run(tiny, "512", *board(before=before)).rows[512]
    assert (row["status"], row["deaths"]) == ("pass", [])
