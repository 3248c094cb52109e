from functools import cache

import pytest

from edgectx.checks.benchmarks.tasks.catalog import open_task
from edgectx.checks.benchmarks.tasks.options import TaskOptions
from edgectx.model.facts import open_model
from edgectx.model.template import chat_frame
from edgectx.model.tokenizer import GgufTokenizer
from edgectx.prompting.corpus import load_corpus
from edgectx.prompting.template import ChatTemplate
from tests.support.tiny import CHATML, write_tiny

default_corpus = cache(lambda language: load_corpus(None, language))


class Bench:
    """One model's tokenizer and template."""

    def __init__(self, path, template):
        self.tokenizer = GgufTokenizer(path)
        self.frame = chat_frame(template, self.tokenizer)

    def task(self, name, language="en", corpus=None, **options):
        corpus = corpus or default_corpus(language)
        return open_task(name, corpus, self.frame, self.tokenizer, TaskOptions(**options))

    def tokens(self, question):
        return ChatTemplate(self.frame, self.tokenizer).tokens(question.message, question.answer_prefix)

    def depth(self, question, needle):
        """Counted afresh: the share of the filler's tokens that come before the needle."""
        opening, closing = question.message.index("\n\n"), question.message.rindex("\n\n")
        before, found, after = question.message[opening:closing].partition(needle)
        assert found
        for other in question.needles:
            before, after = before.replace(other, ""), after.replace(other, "")
        before, after = (len(self.tokenizer.encode(text.strip())) for text in (before, after))
        return 100 * before / (before + after)


@pytest.fixture(scope="session")
def bench_with(tiny):
    return lambda template: Bench(tiny, template)


@pytest.fixture(scope="session")
def bench(bench_with):
    return bench_with(CHATML)


@pytest.fixture(scope="session")
def byte_pair_bench(tmp_path_factory):
    return Bench(write_tiny(tmp_path_factory.mktemp("models") / "qwen.gguf", "qwen3", add_bos=False), CHATML)


@pytest.fixture(scope="session")
def real_bench(smol):
    return Bench(smol, open_model(smol).metadata["tokenizer.chat_template"])
