"""Perplexity scores the same tokens twice: behind the whole context, and behind a short one."""

from collections.abc import Sequence

from edgectx.core.prompt import Control, Probe, Prompt
from edgectx.core.samples import Kind
from edgectx.model.tokenizer import Tokenizer, Tokens
from edgectx.prompting.corpus import Corpus

SCORED_TOKENS = 128
# The first tokens of a passage only pay for the change of subject, so they go unscored.
PASSAGE_TOKENS = 64 + SCORED_TOKENS
CONTROL_TOKENS = 256 + SCORED_TOKENS


def score_the_end(prompt: Prompt, start: int, control_name: str = "passage") -> Probe:
    targets = tuple(range(len(prompt) - SCORED_TOKENS, len(prompt)))
    return Probe(prompt, start, targets, {"control": control_name})


def control(tokens: Tokens, name: str) -> Control:
    return Control(Kind.PERPLEXITY_CONTROL, name, score_the_end(Prompt.whole(tokens), 0, name))


def impossible_with(corpus: Corpus, checks: Sequence[str]) -> dict[str, str]:
    generated = corpus.filler and "perplexity" in checks
    return {"perplexity": "the filler is generated, not natural text; give --corpus"} if generated else {}


def set_passage_aside(corpus: Corpus, tokenizer: Tokenizer, seed: int) -> tuple[Tokens, int]:
    """The passage to score, and how many sentences it takes: no context may hold them too."""
    text, count = "\n\n", 0
    for count, sentence in enumerate(corpus.sentences(seed), 1):
        text += sentence
        if len(tokens := tokenizer.encode_after_word(text)) > PASSAGE_TOKENS:
            return tokens[:PASSAGE_TOKENS], count
    return (), count
