"""A default gate on llama-server, from the folder in EDGECTX_TEST_BIN or the PATH."""

import json
import shlex
import tempfile
from pathlib import Path

from scripts.speed.common import THREADS, command
from scripts.todays_way import tool
from tests.support.system import free_port


def server():
    port = free_port()
    start = shlex.join(tool("llama-server", "MODEL", THREADS, "--port", port)).replace("MODEL", "{model}")
    with tempfile.TemporaryDirectory() as scratch:
        (profile := Path(scratch, "server.toml")).write_text(
            f'address = "local"\n[server]\nurl = "http://127.0.0.1:{port}/v1"\n'
            f"start = {json.dumps(start + ' -c {context}')}\n"
        )
        # On a server this small model misses too many names to reach 8k. It is still asked for them all.
        flags = ("--require", "8k", "--max-ttft", "none", "--min-needle-ratio", "0.3")
        seconds, result = command("--board", profile, *flags, verb="gate")
    top = result["lengths"][-1]
    assert result["verdict"]["max_context"] == 8192
    own_s = top["server"]["server_ttft_s"]
    yield "llama-server's own 8k prefill, s", own_s, None
    yield (
        "a decoded token there, over a token of that prefill",
        top["prompt_tokens"] / own_s / top["decode_tps"],
        None,
    )
    yield "a passing gate over that prefill", seconds / own_s, 2.5
