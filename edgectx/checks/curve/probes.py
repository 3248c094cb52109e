"""The text of the perplexity curve: long passages of a book or a code base."""

import hashlib
import os
from pathlib import Path

from edgectx.checks.perplexity.probes import CONTROL_TOKENS, SCORED_TOKENS, score_the_end
from edgectx.core.prompt import Probe, Prompt
from edgectx.core.samples import Json
from edgectx.model.template import Frame
from edgectx.model.tokenizer import Tokenizer, Tokens
from edgectx.prompting.corpus import Corpus, files_in, load_corpus
from edgectx.util.errors import InputError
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


class Passages:
    """They begin at even steps through the text, the first at its start."""

    def __init__(
        self, path: Path | None, corpus: Corpus, count: int, length: int, frame: Frame, tokenizer: Tokenizer
    ) -> None:
        self._name, text = _text(path, corpus)
        self._head, self._sha256 = frame.head, hashlib.sha256(text.encode()).hexdigest()
        starts = (len(text) * number // count for number in range(count))
        pieces = (text[start : start + length * _MAX_CHARACTERS_A_TOKEN] for start in starts)
        self._tokens: list[Tokens] = [(frame.head + tokenizer.encode(piece))[:length] for piece in pieces]
        if (shortest := min(map(len, self._tokens))) < length:
            raise InputError(
                f"{self._name} fills only {shortest} of the {length} tokens that the curve reads.",
                "Give a longer --curve-text, fewer --passages or shorter --lengths.",
            )

    def window(self, passage: int, position: int) -> Probe:
        prompt = Prompt(self._tokens[passage], position - _SPARE_TOKENS)
        return score_the_end(prompt, len(prompt) - SCORED_TOKENS - 1)

    def control(self, passage: int, position: int) -> Probe:
        tokens = self.window(passage, position).prompt.tokens[len(self._head) :]
        return score_the_end(Prompt.whole(self._head + tokens[-CONTROL_TOKENS:]), 0)

    def describe(self) -> Json:
        return {"text_sha256": self._sha256, "passages": len(self._tokens)}
