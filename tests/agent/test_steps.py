"""The engine's steps, in this process, on the real engine."""

import hashlib
import random
import re
import subprocess

import pytest

from edgectx.agent import prompts
from edgectx.agent.steps import Steps
from edgectx.checks.perplexity.scoring import perplexity
from edgectx.core.settings import Runtime
from edgectx.model.tokenizer import GgufTokenizer
from edgectx.prompting.corpus import load_corpus
from tests.support.system import conda_program
from tests.support.tiny import write_tiny


def loaded(model, context):
    steps = Steps(lambda _: None)
    settings = Runtime(threads=2, threads_batch=2).model_dump()
    steps.load({"model": str(model), "settings": settings, "context": context})
    return steps


@pytest.fixture
def score(tmp_path):
    def score(steps, tokens, start, rows=64, anchor=0):
        packed = prompts.pack(tokens)
        (file := tmp_path / hashlib.sha256(packed).hexdigest()).write_bytes(packed)
        prompt = {"file": file, "keep": len(tokens), "then": []}
        targets = range(start + 1, len(tokens))
        return steps.score(
            {"prompt": prompt, "start": start, "anchor": anchor, "rows": rows, "targets": targets}
        )

    return score


@pytest.mark.parametrize("arch", ["llama", "qwen3vl", "gemma3", "lfm2", "qwen35"])
def test_going_back_in_any_kind_of_cache_gives_what_a_fresh_one_does(tmp_path, score, arch):
    model = write_tiny(tmp_path / "model.gguf", arch)
    tokens = random.Random(0).choices(range(5, 300), k=2000)
    steps, costs = loaded(model, 2048), []
    score(steps, tokens, 1900)
    # The first goes back past the end of Gemma's window cells; the second can use the checkpoint.
    for end in (900, 880):
        again = score(steps, tokens[:end], end - 80, anchor=700)
        fresh = score(loaded(model, 2048), tokens[:end], end - 80)
        assert again["logprobs"] == pytest.approx(fresh["logprobs"], abs=0.05)
        costs.append(again["evaluated"])
    assert costs[0] == (79 if arch in ("llama", "qwen3vl") else 899)
    assert costs[1] < 200


def test_scoring_holds_few_rows_of_logits_whatever_the_length(tiny, score, monkeypatch):
    steps, held = loaded(tiny, 2048), []
    decode = steps._llama.decode
    monkeypatch.setattr(
        steps._llama, "decode", lambda ids, outputs: (held.append(len(outputs)), decode(ids, outputs))
    )
    assert len(score(steps, [9] * 2000, 0, rows=64)["logprobs"]) == sum(held) == 1999
    assert max(held) == 64


def test_scoring_leaves_no_batch_too_small_for_the_fast_kernel(tiny, score, monkeypatch):
    steps, sizes = loaded(tiny, 256), []
    decode = steps._llama.decode
    monkeypatch.setattr(
        steps._llama, "decode", lambda ids, outputs: (sizes.append(len(ids)), decode(ids, outputs))
    )
    assert len(score(steps, [9] * 141, 0, rows=128)["logprobs"]) == 140
    assert sizes == [76, 64]


def test_a_damaged_prompt_file_is_never_evaluated(tmp_path):
    (file := tmp_path / ("0" * 64)).write_bytes(prompts.pack([1, 2, 3]))
    with pytest.raises(prompts.DamagedPromptError):
        prompts.resolve({"file": file, "keep": 3, "then": []})


@pytest.mark.slow
@pytest.mark.parametrize("context", [512, pytest.param(2048, marks=pytest.mark.exhaustive)])
def test_perplexity_is_within_2_percent_of_llama_perplexity(smol, score, tmp_path, context):
    text = "\n\n".join(load_corpus(None, None).paragraphs[:200])
    (tmp_path / "text").write_text(text)
    flags = ["-m", smol, "-f", tmp_path / "text", "-c", context, "-b", context, "--chunks", 1, "-fa", "on"]
    said = subprocess.run(
        [conda_program("llama-perplexity", "llama.cpp"), *map(str, flags)],
        capture_output=True,
        text=True,
        check=True,
    )
    reference = float(re.search(r"PPL = ([\d.]+)", said.stdout + said.stderr)[1])
    # It scores the second half of the context.
    scored = score(loaded(smol, context), GgufTokenizer(smol).encode(text)[:context], context // 2)
    ours = perplexity(scored["logprobs"])
    print(f"perplexity at {context}: {ours:.4f}, llama-perplexity {reference:.4f}")
    assert ours == pytest.approx(reference, rel=0.02)
