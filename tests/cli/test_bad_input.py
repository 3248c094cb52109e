"""Wrong input is exit 2, with the cause and the way out, before the board is touched."""

import json

import pytest
from typer.testing import CliRunner

from edgectx.cli import make_app


def refusal(*flags):
    outcome = CliRunner().invoke(make_app(["run"]), ["run", *map(str, flags), "--json"])
    assert outcome.exit_code == 2, outcome.output
    assert json.loads(outcome.stdout)["status"] == "error"
    return outcome.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--lengths 2x", "--lengths: '2x' is not a length such as 2k"),
        ("--lengths 2k,,4k", "--lengths: '' is not a length"),
        ("--lengths 0", "is not a length"),
        ("--lengths 99999k", "above the longest length"),
        ("--max-ttft soon", "--max-ttft: 'soon' is not a time"),
        ("--max-memory 512", "--max-memory: '512' is not a size such as 512MiB"),
        ("--min-free 2G", "--min-free: '2G' is not a size"),
        ("--min-decode -1", "--min-decode"),
        ("--checks needles", "'needles' is not a check"),
        ("--checks none,needle", "or none alone"),
        ("--threads 0", "--threads should be greater than or equal to 1"),
        ("--cpus 7-4", "is not a list of CPUs"),
        ("--cache-type-k q9", "--cache-type-k should be 'f32', 'f16'"),
        ("--flash-attn maybe", "--flash-attn"),
        ("--cache-type-v q8_0 --flash-attn off", "needs flash attention"),
        ("--rope-freq-base nan", "--rope-freq-base"),
        ("--language fr", "--language should be 'en' or 'zh'"),
        ("--question why", "Add --prompt"),
        ("--prompt a.txt --lengths 2k", "neither --lengths nor --corpus"),
        ("--prompt absent.txt", "cannot read absent.txt"),
        ("--corpus absent.txt", "cannot read absent.txt"),
        ("--quant Q4_0", "is a GGUF already"),
        ("--run-id ../x", "is not a name for a run"),
        ("--lengths 256 --answer-tokens 250", "can't hold the chat template"),
        ("--board pi6", "Did you mean pi5?"),
        ("--board pi5", "--address"),
        ("--board absent.toml", "no profile at absent.toml"),
        ("--board ftp://127.0.0.1", "no ftp:// link"),
        ("--board ssh://127.0.0.1:port", "is not an SSH address"),
        ("--board ssh://127.0.0.1 --host-key trust", "--host-key should be 'strict'"),
        ("--board ssh://127.0.0.1 --identity absent", "no SSH key at absent"),
        ("--board ssh://127.0.0.1 --password-env NOT_SET_HERE", "NOT_SET_HERE is not set"),
    ],
)
def test_wrong_flag(tiny, home, flags, message):
    assert message in refusal("--model", tiny, *flags.split())
    assert not (home / "edgectx" / "board").exists()


@pytest.mark.parametrize(
    "flags", ["--board ssh://pi:hunter2@127.0.0.1", "--board ssh://127.0.0.1 --password-env hunter2"]
)
def test_a_misplaced_password_is_not_printed(tiny, flags):
    assert "hunter2" not in refusal("--model", tiny, *flags.split())


@pytest.mark.parametrize("kept", [0.001, 0.02, 0.5, 0.999])
def test_truncated_model(tiny, tmp_path, kept):
    whole, cut = tiny.read_bytes(), tmp_path / "cut.gguf"
    cut.write_bytes(whole[: int(len(whole) * kept)])
    assert "is truncated" in refusal("--model", cut)


def test_short_corpus_is_said_so_and_never_looped(tiny, tmp_path):
    (tmp_path / "short.txt").write_text("".join(f"This is sentence {number}. " for number in range(80)))
    message = refusal("--model", tiny, "--corpus", tmp_path / "short.txt", "--checks", "none")
    assert "too short for a length of 8192" in message
    assert "lengths up to 1024" in message
