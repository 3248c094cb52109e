"""Do real programs give a verdict on SmolLM2, with the runtime's own TTFT, and is a cut prompt caught?

Usage: .venv/bin/python -m scripts.check_commands llama-completion|openvino [--lengths 512,1k] [--python PATH]

`llama-completion` needs conda-forge's llama.cpp: see .ci/run. `openvino` needs a Python of its own that has
openvino-genai.
"""

import argparse
import json
import re
import shlex
import sys
import tempfile
from pathlib import Path

import edgectx
from scripts.todays_way import tool

MODEL = "hf:HuggingFaceTB/SmolLM2-135M-Instruct"
OPENVINO_PATTERNS = [
    r"(?s)\A(?P<answer>.*)",
    r"read (?P<prompt_tokens>\d+) tokens in (?P<ttft_s>[\d.]+) s",
    r"wrote (?P<decoded_tokens>\d+) tokens at (?P<decode_tps>[\d.]+) a second",
]
# The template and the opening words are kept, so that the model still answers.
CUT = (
    "import sys; t = sys.stdin.buffer.read(); "
    "sys.stdout.buffer.write(t if len(t) < 1200 else t[:150] + t[-1050:])"
)


def command(runtime, python):
    """With the prompt on standard input."""
    if runtime == "openvino":
        program = shlex.join([python, str(Path(__file__).with_name("openvino_command.py"))])
        return f"{program} {{model}} {{answer_tokens}}", {"patterns": OPENVINO_PATTERNS}
    program = shlex.quote(tool("llama-completion", "", 1)[0])
    flags = "-t 1 --temp 0 -no-cnv --no-escape --no-display-prompt -f /dev/stdin"
    return f"{program} -m {{model}} -c {{context}} -n {{answer_tokens}} {flags}", {"kind": "llama-completion"}


def measure(folder, model, lengths, **keys):
    table = "\n".join(f"{name} = {json.dumps(value)}" for name, value in keys.items())
    (profile := folder / "board.toml").write_text(f'address = "local"\n[command]\n{table}\n')
    options = edgectx.Options(model=model, board=profile, lengths=lengths, checks="none", no_refine=True)
    return edgectx.measure(options)


def runtime_s_own(log, tokens):
    """The first TTFT in the program's log for a prompt of this size, read without edgectx."""
    llama = re.search(rf"prompt eval time = +([\d.]+) ms / +{tokens} tokens", log)
    return float((llama or re.search(rf"read {tokens} tokens.*\n.*\n.* ([\d.]+) ms", log))[1]) / 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runtime", choices=["llama-completion", "openvino"])
    parser.add_argument("--lengths", default="512,1k")
    parser.add_argument("--python", default=str(Path.home() / ".cache/edgectx/openvino/bin/python"))
    arguments = parser.parse_args()
    model = edgectx.prepare_model(MODEL, "F16" if arguments.runtime == "openvino" else "Q4_0")
    run, keys = command(arguments.runtime, arguments.python)
    with tempfile.TemporaryDirectory() as name:
        folder, log = Path(name), Path(name, "log")
        logged = f"{run} 2>{folder}/last; status=$?; tee -a {log} <{folder}/last >&2; exit $status"
        whole = measure(folder, model, arguments.lengths, run=logged, **keys)
        print(f"verdict: {whole.verdict.max_context}, exit {whole.exit_code} {whole.error or ''}", flush=True)
        sound = whole.exit_code == 0 and all(row.status == "pass" for row in whole.lengths)
        for row in (row for row in whole.lengths if row.ttft_s):
            own_s = runtime_s_own(log.read_text(), row.server["server_tokens"])
            sound &= abs(row.ttft_s - own_s) <= 0.05 * own_s
            print(
                f"{row.context}: {row.status}; TTFT {row.ttft_s:.3f} s, the runtime's own {own_s:.3f} s,",
                f"by the board's clock {row.server['clock_ttft_s']:.3f} s; load {row.load_s:.2f} s;",
                f"{row.decode_tps} tokens/s; peak {row.peak_memory_bytes} bytes;",
                row.server["read"],
                row.reasons,
                flush=True,
            )
        cutting = f"{shlex.join([sys.executable, '-c', CUT])} | {run}"
        # Without the program's count, only the planted names can show the cut.
        for counts in ("verify", "ignore"):
            cut = measure(folder, model, "512", run=cutting, counts=counts, **keys)
            sound &= cut.exit_code == 1 and cut.verdict.limited_by == ["truncated"]
            print(f"cut, counts = {counts}: exit {cut.exit_code}, {cut.lengths[0].reasons}", flush=True)
    sys.exit(0 if sound else 1)


if __name__ == "__main__":
    main()
