"""The board against the host, over a real SSH server, with the real engine on both sides."""

import json
import shutil

import pytest

import edgectx
from edgectx.util.paths import cache_dir
from tests.support import arithmetic
from tests.support.cli import edgectx as cli
from tests.support.cli import run
from tests.support.faults import faulty_python
from tests.support.system import free_port
from tests.support.tiny import write_tiny

ONLY = ("--checks", "fidelity", "--no-refine")


@pytest.fixture
def board(start_server):
    return start_server().flags()


def make_file(model, out, *flags):
    cli("reference", "--model", model, "--lengths", "512", "--checks", "fidelity", "--out", out, *flags)
    return out


@pytest.mark.slow
def test_it_costs_the_board_no_token_beside_perplexity_and_later_runs_reuse_the_reference(tiny, board):
    flags = [*board, "--no-refine", "--max-control-perplexity", "100", "--max-perplexity-ratio", "100"]
    both = run(tiny, "512,768", *flags, "--checks", "perplexity,fidelity")
    assert [row["fidelity"]["kl"] < 0.001 for row in both.rows.values()] == [True, True]
    assert both.rows[768]["fidelity"]["same_top"] > 0.9
    alone = run(tiny, "512,768", *flags, "--checks", "perplexity")
    assert both.json["cost"]["prefill_tokens"] == alone.json["cost"]["prefill_tokens"]
    assert (alone.rows[768]["fidelity"], alone.rows[768]["unmeasured"]["fidelity"]) == (
        None,
        "left out by --checks",
    )

    entries = {path: path.stat().st_mtime_ns for path in cache_dir("references").glob("*/*.json")}
    damaged, *others = entries
    damaged.write_bytes(damaged.read_bytes().replace(b"1", b"2", 80))
    again = run(tiny, "512,768", *flags[: len(board)], *ONLY)
    assert again.rows[768]["fidelity"] == pytest.approx(both.rows[768]["fidelity"], abs=1e-4)
    assert [path.stat().st_mtime_ns == entries[path] for path in (damaged, *others)] == [False, True, True]


@pytest.mark.slow
@pytest.mark.planted("the board's arithmetic is wrong only past some position")
def test_a_fault_that_begins_at_a_position_binds_there(tiny, board, tmp_path):
    python = arithmetic.noise_past(tmp_path, 800)
    found = run(tiny, "512,1536", *board, "--python", python, "--checks", "fidelity")
    assert (found.verdict["max_context"], found.verdict["limited_by"]) == (768, ["fidelity"])
    assert "it is sound at a short length" in found.rows[1024]["reasons"]["fidelity"]


@pytest.mark.slow
@pytest.mark.planted("a dead layer, an undeclared cache type or an undeclared RoPE base")
@pytest.mark.parametrize("fault", ["a dead layer", arithmetic.Q4_0_CACHE, arithmetic.ROPE_50000])
def test_wrong_arithmetic_fails_the_default_gate_by_fidelity(smol, board, tmp_path, fault):
    dead = fault == "a dead layer"
    python = (
        arithmetic.dead_layer(tmp_path, smol, 20, "attention")
        if dead
        else arithmetic.undeclared(tmp_path, fault)
    )
    gate = ["gate", "--model", smol, "--require", "768", "--max-ttft", "none", "--json", *board]
    assert cli(*gate, "--python", python, code=1).verdict["limited_by"] == ["fidelity"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "declared", [("--rope-freq-base", "50000"), ("--flash-attn", "off", "--threads", "1")]
)
def test_other_sound_arithmetic_and_declared_settings_pass(smol, board, declared):
    found = run(smol, "512", *board, *ONLY, *declared).rows[512]["fidelity"]
    assert 0.001 < found["floor"] < 0.01
    assert found["kl"] < 2 * found["floor"]


@pytest.mark.slow
def test_output_that_is_not_finite_fails(tiny, board, tmp_path):
    python = faulty_python(
        tmp_path, "if outputs > 1: llama_cpp.llama_get_logits_ith(context, -1)[0] = float('nan')"
    )
    found = run(tiny, "512", *board, "--python", python, *ONLY, code=1)
    assert "not finite" in found.rows[512]["reasons"]["fidelity"]


@pytest.mark.slow
def test_on_the_host_itself_it_is_named_with_its_remedy_and_a_file_from_elsewhere_stands_in(tiny, tmp_path):
    assert "edgectx reference" in run(tiny, "512", *ONLY, code=3).json["error"]
    file = make_file(tiny, tmp_path / "tiny.reference")
    shutil.rmtree(cache_dir("references"))
    file.write_bytes(
        b"\xef\xbb\xbf" + json.dumps(json.loads(file.read_text()), indent=2).replace("\n", "\r\n").encode()
    )
    assert run(tiny, "512", *ONLY, "--reference", file).rows[512]["fidelity"]["kl"] < 0.001
    broken = ("--python", arithmetic.noise_past(tmp_path, 0))
    assert run(tiny, "512", *ONLY, "--reference", file, *broken, code=1).verdict["limited_by"] == ["fidelity"]
    assert not list(cache_dir("references").iterdir())


@pytest.mark.slow
@pytest.mark.planted("a reference for other prompts, settings or tokens, or a damaged one")
def test_a_reference_that_does_not_fit_is_refused_before_the_board_is_touched(tiny, tmp_path):
    file = make_file(tiny, tmp_path / "tiny.reference")
    text = file.read_text()
    (cut := tmp_path / "cut").write_text(text[: len(text) // 2])
    (edited := tmp_path / "edited").write_text(text.replace('"floors": [', '"floors": [1', 1))
    (other := tmp_path / "other").write_text('{"format": "edgectx run"}')
    better = make_file(tiny, tmp_path / "better", "--reference", tiny)
    other_words = write_tiny(tmp_path / "other.gguf", "qwen3")
    for flags, words in [
        ({"seed": 1}, "made for other prompts"),
        ({"lengths": "1k"}, "made for other prompts"),
        ({"cache_type_k": "q8_0"}, "another cache_type_k"),
        ({"model": other_words}, "another vocabulary"),
        ({"reference": other_words}, "another vocabulary"),
        ({"reference": cut}, "is damaged"),
        ({"reference": edited}, "is damaged"),
        ({"reference": other}, "neither a model nor a reference"),
        ({"reference": tmp_path / "absent.gguf"}, "there is no model at"),
        ({"checks": "needle"}, "is for the fidelity check"),
        ({"max_kl": 0.1}, "--max-fidelity-ratio"),
        ({"reference": better, "rope_freq_base": 50000}, "another rope_freq_base"),
        ({"reference": None, "max_kl": 0.1}, "--max-kl needs --reference"),
    ]:
        usual = {
            "model": tiny,
            "board": f"ssh://127.0.0.1:{free_port()}",
            "lengths": "512",
            "checks": "fidelity",
        }
        with pytest.raises(edgectx.InputError, match=words):
            edgectx.measure(edgectx.Options(**usual | {"reference": file} | flags))


@pytest.mark.slow
def test_a_better_model_gives_the_loss_and_its_file_gives_the_same_without_the_weights(smol, tmp_path):
    better = edgectx.prepare_model("hf:HuggingFaceTB/SmolLM2-135M-Instruct", "Q8_0", tmp_path / "better.gguf")
    flags = ("--checks", "perplexity,needle", "--no-refine", "--reference")
    direct = run(smol, "768", *flags, better, "--run-id", "direct").rows[768]["reference"]
    assert 0.1 < direct["kl_interval"][0] < direct["kl"] < direct["kl_interval"][1] < direct["kl_p99"]
    assert 0.6 < direct["same_top"] < 0.9
    assert direct["flipped_needles"] is not None
    assert cli("rescore", "direct", "--max-kl", "0.1", "--json", code=1).verdict["limited_by"] == [
        "reference"
    ]

    file = tmp_path / "better.reference"
    cli("reference", "--model", smol, "--lengths", "768", "--reference", better, "--out", file)
    better.unlink()
    shutil.rmtree(cache_dir("references"))
    assert run(smol, "768", *flags, file).rows[768]["reference"]["kl"] == pytest.approx(
        direct["kl"], rel=0.05
    )


@pytest.mark.slow
def test_a_file_of_the_same_model_with_a_full_cache_gives_what_a_quantized_cache_costs(tiny, tmp_path):
    file = make_file(tiny, tmp_path / "full", "--reference", tiny)
    row = run(tiny, "512", "--reference", file, "--cache-type-k", "q4_0").rows[512]
    assert 0 < row["reference"]["kl"] < 0.5
    assert row["fidelity"] is None


@pytest.mark.planted("a loss against the reference that grows with length, under --max-kl")
def test_a_loss_that_is_clearly_greater_than_the_control_s_fails(tiny, tmp_path):
    python = arithmetic.noise_past(tmp_path, 600)
    found = run(tiny, "512,1024", "--reference", tiny, "--python", python, "--no-refine")
    assert (found.verdict["max_context"], found.verdict["limited_by"]) == (512, ["reference"])
    assert found.rows[1024]["reference"]["kl"] < 0.5
