"""What the user says in a built conversation: passages of prose, each with a question about it."""

from functools import cached_property
from itertools import cycle

from edgectx.core.chat import Message, TurnFrames, message
from edgectx.core.prompt import Tokens
from edgectx.model.sandbox import TemplateError
from edgectx.model.template import render_chat, with_bos
from edgectx.prompting.corpus import Corpus
from edgectx.prompting.haystack import Haystack
from edgectx.prompting.template import ChatTemplate
from edgectx.prompting.wording import load_wording
from edgectx.util.errors import InputError

_FIRST, _ANSWER, _SECOND = "EDGECTX-FIRST", "EDGECTX-ANSWER", "EDGECTX-SECOND"
_SENTENCES_AT_ONCE = 64
# Where a passage is cut, its tokens may come out a little differently.
_SEAM_TOKENS = 3


class Dialogue:
    def __init__(self, corpus: Corpus, template: ChatTemplate, seed: int) -> None:
        self.template, self.language = template, corpus.language
        self._tokenizer = template.tokenizer
        self._sentences = cycle(corpus.sentences(seed))
        self._prose: Tokens = ()
        self.question = load_wording(corpus.language).question

    def size(self, text: str) -> int:
        return len(self._tokenizer.encode(text))

    def _cut(self, at: int) -> int:
        while len(self._prose) <= at:
            text = "".join(next(self._sentences) for _ in range(_SENTENCES_AT_ONCE))
            self._prose += self._tokenizer.encode(self.template.as_text(text))
        return Haystack(self._prose, {}).cut(self._tokenizer, at)

    def saying(self, start: int, tokens: int, question: str | None = None) -> tuple[str, int]:
        """A message of at most so many tokens, from the prose at `start`; and where that prose ends."""
        question = question or self.question
        start = self._cut(start)
        end = self._cut(start + max(0, tokens - self.size(f"\n\n{question}") - _SEAM_TOKENS))
        passage = self._tokenizer.decode(self._prose[start:end]).strip()
        return (f"{passage}\n\n{question}" if passage else question), max(start, end)

    @cached_property
    def takes_system(self) -> bool:
        try:
            return _FIRST in self._rendered([message("system", _FIRST), message("user", _SECOND)])
        except InputError:
            return False

    def _rendered(self, messages: list[Message]) -> str:
        try:
            return render_chat(self.template.jinja, self._tokenizer, messages)
        except TemplateError as error:
            raise InputError(
                f"the model's chat template fails on a conversation: {error}.",
                "Give one that works in llama.cpp as --chat-template.",
            ) from error

    def moves_its_opening(self, system: str | None) -> bool:
        """True for a template that writes a message differently once it is no longer the last."""
        said = [*([message("system", system)] if system else []), message("user", _FIRST)]
        later = [*said, message("assistant", _ANSWER), message("user", _SECOND)]
        return len({self._rendered(each).partition(_FIRST)[0] for each in (said, later)}) > 1

    def frames(self, system: str | None, images: str = "") -> TurnFrames:
        said = [message("user", _FIRST), message("assistant", _ANSWER), message("user", _SECOND)]
        chat = self._rendered([*([message("system", system)] if system else []), *said])
        opening, first, rest = chat.partition(_FIRST)
        asked, _, rest = rest.partition(_ANSWER)
        answered, second, asking = rest.partition(_SECOND)
        if not (first and second):
            raise InputError(
                "the model's chat template drops earlier turns.",
                "Give one that keeps them as --chat-template.",
            )
        parts = (
            self._tokenizer.encode(part, special=True) for part in (opening + images, asking, asked, answered)
        )
        return TurnFrames(with_bos(self._tokenizer, next(parts)), *parts)
