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
        seconds, result = command("--board", profile, "--require", "8k", "--max-ttft", "none", verb="gate")
    top = result["lengths"][-1]
    assert top["context"] == 8192
    own_s = top["server"]["server_ttft_s"]
    yield "llama-server's own 8k prefill, s", own_s, None
    yield (
        "a decoded token there, over a token of that prefill",
        top["prompt_tokens"] / own_s / top["decode_tps"],
        None,
    )
    yield f"a default gate ({top['status']} at 8k) over that prefill", seconds / own_s, 2.5
