"""Questions that share a beginning, on the real engine."""

import hashlib
import random

import pytest

from edgectx.agent import prompts
from edgectx.agent.steps import Steps
from edgectx.checks.questions.kinds import QUESTION
from edgectx.core.settings import Runtime
from tests.support.simulated import Simulated
from tests.support.tiny import write_tiny


def answers(model, folder, asked, reuse):
    steps, found = Steps(lambda _: None), []
    settings = Runtime(threads=1, threads_batch=1, ubatch=128).model_dump()
    steps.load({"model": str(model), "settings": settings, "context": 768})
    for tokens in asked:
        packed = prompts.pack(tokens)
        (file := folder / hashlib.sha256(packed).hexdigest()).write_bytes(packed)
        prompt = {"file": file, "keep": len(tokens), "then": []}
        found.append(steps.answer({"prompt": prompt, "most": 8, "listed": 5, "reuse": reuse}))
    return found


@pytest.mark.parametrize(
    ("arch", "keeps"), [("llama", True), ("qwen3vl", True), ("gemma3", False), ("lfm2", False)]
)
def test_whole_shared_batches_are_read_once_and_no_probability_changes(tmp_path, arch, keeps):
    model, draw = write_tiny(tmp_path / "model.gguf", arch), random.Random(0).choices
    text, other = draw(range(5, 300), k=700), draw(range(5, 300), k=700)
    asked = [text[:600], text[:600], text[:300] + other[:200], text[:257], text[:690], other[:400]]
    shared, cold = (answers(model, tmp_path, asked, reuse) for reuse in (True, False))
    assert [each["places"] for each in shared] == [each["places"] for each in cold]
    assert [each["evaluated"] for each in cold] == list(map(len, asked))
    spared = [len(tokens) - each["evaluated"] for tokens, each in zip(asked, shared, strict=True)]
    assert spared == ([0, 512, 256, 128, 128, 0] if keeps else [0] * 6)


def test_questions_about_one_document_are_asked_side_by_side(tiny, tmp_path):
    documents = ["Ann came by the ferry. " * 40, "Bob left on the train. " * 40]
    rows = (
        f'{{"input": "Who {n}?", "context": "{documents[n % 2]}", "answers": ["a"], "length": 9}}'
        for n in range(4)
    )
    (tmp_path / "hotpotqa.jsonl").write_text("\n".join(rows))
    (board := Simulated()).measure(tiny, checks="longbench/hotpotqa", data=str(tmp_path), lengths="2k")
    assert [sample.target.case[-1] for sample in board.samples if sample.kind is QUESTION] == list("0213")
