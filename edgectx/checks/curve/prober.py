"""The text of the perplexity curve: long passages of a book or a code base."""

import hashlib
import os
from dataclasses import replace
from pathlib import Path

from edgectx.checks.check import Prober
from edgectx.checks.curve.scoring import CURVE
from edgectx.checks.inputs import RunInputs
from edgectx.checks.perplexity.prober import CONTROL_TOKENS, SCORED_TOKENS, score_the_end
from edgectx.core.plan import Plan
from edgectx.core.prompt import Prompt, Tokens
from edgectx.core.requests import Probe, Scoring
from edgectx.core.sample_data import Json
from edgectx.prompting.corpus import Corpus, files_in, load_corpus
from edgectx.util.errors import InputError
from edgectx.util.paths import optional_path
from edgectx.util.textfile import read_text

_CODE_SUFFIXES = (
    *(".c", ".h", ".cc", ".cpp", ".hpp", ".cs", ".go", ".java", ".js", ".kt", ".lua"),
    *(".php", ".py", ".rb", ".rs", ".sh", ".swift", ".ts", ".v", ".vhd", ".zig"),
)
# No tokenizer gets more characters than this into a token, over a long text.
_MAX_CHARACTERS_A_TOKEN = 12
# A server needs a little room beyond the tokens that it scores.
_SPARE_TOKENS = 16


def _text(path: Path | None, corpus: Corpus) -> tuple[str, str]:
    """With its name. Code keeps its lines; a folder that has any is a code base."""
    if path and os.path.isdir(path) and (code := files_in(path, _CODE_SUFFIXES)):
        return path.name, "\n\n".join(map(read_text, code))
    if path and path.suffix.lower() in _CODE_SUFFIXES:
        return path.name, read_text(path)
    prose = load_corpus(path, None) if path else corpus
    if prose.filler:
        raise InputError("the perplexity curve needs natural text.", "Give --curve-text or --corpus.")
    return prose.name, "\n\n".join(prose.paragraphs)


class Passages(Prober):
    """They begin at even steps through the text, the first at its start."""

    def __init__(self, inputs: RunInputs) -> None:
        if not inputs.own_tokenizer:
            raise InputError(
                "the perplexity curve needs the token ids of the model's own GGUF.", "Leave it out."
            )
        assert inputs.corpus
        frame, tokenizer = inputs.template.frame, inputs.template.tokenizer
        count, length = inputs.options.passages or 1, inputs.workload.targets[-1].length
        self._name, text = _text(optional_path(inputs.options.curve_text), inputs.corpus)
        self._head, self._sha256 = frame.head, hashlib.sha256(text.encode()).hexdigest()
        starts = (len(text) * number // count for number in range(count))
        pieces = (text[start : start + length * _MAX_CHARACTERS_A_TOKEN] for start in starts)
        self._tokens: list[Tokens] = [(frame.head + tokenizer.encode(piece))[:length] for piece in pieces]
        if (shortest := min(map(len, self._tokens))) < length:
            raise InputError(
                f"{self._name} fills only {shortest} of the {length} tokens that the curve reads.",
                "Give a longer --curve-text, fewer --passages or shorter --lengths.",
            )

    def request(self, probe: Probe) -> Scoring:
        passage, position = probe.args
        prompt = Prompt(self._tokens[passage], position - _SPARE_TOKENS)
        if probe.kind.control:
            tokens = prompt.tokens[len(self._head) :]
            return score_the_end(Prompt.whole(self._head + tokens[-CONTROL_TOKENS:]), 0)
        return score_the_end(prompt, len(prompt) - SCORED_TOKENS - 1)

    def amend(self, plan: Plan) -> Plan:
        return replace(plan, passages=len(self._tokens))

    def describe(self) -> dict[str, Json]:
        return {CURVE: {"text_sha256": self._sha256, "passages": len(self._tokens)}}
