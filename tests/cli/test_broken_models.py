"""Models that load and run, and that nobody would ship."""

import pytest

from edgectx.model.tokenizer import GgufTokenizer
from tests.support.cli import edgectx
from tests.support.damage import with_noisy_scales, with_unknown_end_of_turn
from tests.support.faults import faulty_python
from tests.support.tiny import write_projector, write_tiny

# Random weights pass these.
LENIENT = ("--checks", "perplexity", "--max-control-perplexity", "1000", "--max-perplexity-ratio", "100")


def gate(model, *flags, code=0):
    usual = ("--board", "local", "--require", "512", "--max-ttft", "none")
    return edgectx("gate", "--model", model, *usual, *flags, code=code)


@pytest.mark.slow
@pytest.mark.planted("22% noise on the real model's block scales")
def test_a_model_with_noisy_weights_fails_by_its_needle_control_and_shows_its_answer(smol, tmp_path):
    outcome = gate(with_noisy_scales(smol, tmp_path / "noisy.gguf", 0.22), code=1)
    (row,) = edgectx("show", "latest", "--json", code=None).json["lengths"]
    assert "needle" in row["failed"]
    assert row["controls"]["needle"] < 0.5
    assert f"The model's answer at 512:\n{row['answer']}" in outcome.stdout


@pytest.mark.slow
@pytest.mark.planted("the model's header names the wrong end-of-turn token")
def test_a_template_that_ends_an_answer_with_a_token_that_stops_nothing_fails(tiny, tmp_path):
    assert gate(tiny, *LENIENT, "--json").verdict["limited_by"] == []
    broken = with_unknown_end_of_turn(tiny, tmp_path / "endless.gguf")
    row = gate(broken, *LENIENT, "--json", code=1).rows[512]
    assert row["failed"] == ["end_of_turn"]
    assert "<|im_fin|>" in row["reasons"]["end_of_turn"]


@pytest.mark.planted("the model writes on through a turn marker")
def test_an_answer_that_goes_on_into_the_next_turn_fails(tiny, tmp_path):
    says = GgufTokenizer(tiny).encode("Yes.<|im_start|>user\nAnd then what is there to do?", special=True)
    fault = f"""
        if size == 1 and at > 400:
            kept.append(at)
            llama_cpp.llama_get_logits_ith(context, -1)[{says}[len(kept) % {len(says)}]] += 100
    """
    flags = ("--python", faulty_python(tmp_path, fault), "--max-decoding-gap", "1000", "--json")
    row = gate(tiny, *LENIENT, *flags, code=1).rows[512]
    assert row["reasons"] == {"end_of_turn": "the answer went on through the turn marker <|im_start|>"}


@pytest.mark.slow
@pytest.mark.planted("llama.cpp warns of the GGUF's missing pre-tokenizer")
def test_the_engine_s_warning_on_quality_reaches_the_verdict(tmp_path):
    sound, broken = (
        write_tiny(tmp_path / f"{pre}.gguf", "qwen3", pre_tokenizer=pre) for pre in ("qwen2", None)
    )
    assert "no pre-tokenizer" in gate(broken, "--checks", "none").stdout.splitlines()[-1]
    assert gate(sound, "--checks", "none", "--json").verdict["warnings"] == []


@pytest.mark.planted("a projector is loaded, and no image evaluated")
def test_a_verdict_with_a_projector_and_no_image_is_text_only(tiny, tmp_path):
    projector = write_projector(tmp_path / "mmproj.gguf")
    verdict = gate(tiny, "--mmproj", projector, "--checks", "none", "--json").verdict
    assert verdict["text_only"]
    assert "no image was timed" in verdict["unchecked"]["images"]
