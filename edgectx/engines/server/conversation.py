"""The questions put to a calibrated server, and what they have cost it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from edgectx.core.chat import Message
from edgectx.core.prompt import Prompt
from edgectx.core.sample_data import Json
from edgectx.engines.server.calibration import Calibration
from edgectx.engines.server.client import Client
from edgectx.engines.server.dialects.openai import Dialect
from edgectx.engines.server.reply import Reply, max_pieces
from edgectx.prompting.template import ChatTemplate

_NAME_TOKENS = 24


@dataclass(frozen=True)
class Text:
    document: str
    question: str = ""
    # Stands before everything else, the system message too.
    mark: str = ""
    history: tuple[Message, ...] = ()


class Asker(ABC):
    """What needles, questions and the truncation check need. A server gives it, and so does a program."""

    template: ChatTemplate
    calibration: Calibration
    # Whether a prompt is one text that ends in the cue. A server may cut a message, and keep the cue.
    cue_ends_prompt = False

    @property
    @abstractmethod
    def dialect(self) -> Dialect: ...

    @abstractmethod
    def ask(
        self, text: Text, max_tokens: int, *, cue: str = "", logprobs: bool = False, cold: bool = False
    ) -> Reply: ...

    def size(self, text: Text, cue: str = "") -> int:
        """In tokens, with the server's template."""
        message = self.template.after(text.history).count(text.mark + text.document + text.question)
        return message + len(self.template.tokenizer.encode(cue)) + self.calibration.extra_tokens

    def document(self, prompt: Prompt, shorter_by: int = 0) -> str:
        return self.template.document(prompt, self.calibration.extra_tokens + shorter_by)

    def within_room(self, answer: str, max_tokens: int) -> str:
        """A server that echoes the prompt would otherwise give every name in it."""
        tokens, most = self.template.tokenizer.encode(answer), max_pieces(max_tokens)
        return answer if len(tokens) <= most else self.template.tokenizer.decode(tokens[:most])

    def complete(self, text: Text, statement: str, cue: str) -> str:
        """Begins the answer with `cue`, the statement's start, and leaves room for just the rest of it.

        Deep in a context, one decoded token can cost as much as dozens of a prompt's.
        """
        return self.ask(text, len(self.template.tokenizer.encode(statement.removeprefix(cue))), cue=cue).text

    def ask_for(self, text: Text, needle: Json, *, cued: bool = True) -> str:
        if cued and self.calibration.takes_cue:
            request = Text(text.document, f"\n\n{needle['request']}", text.mark)
            return self.complete(request, needle["statement"], needle["cue"])
        return self.ask(Text(text.document, f"\n\n{needle['question']}", text.mark), _NAME_TOKENS).text


@dataclass
class Conversation(Asker):
    client: Client
    template: ChatTemplate
    calibration: Calibration
    evaluated: int = 0

    @property
    def dialect(self) -> Dialect:
        return self.client.dialect

    def ask(
        self, text: Text, max_tokens: int, *, cue: str = "", logprobs: bool = False, cold: bool = False
    ) -> Reply:
        reply = self.client.chat(
            text.document,
            text.question,
            max_tokens,
            mark=text.mark,
            cue=cue,
            logprobs=logprobs,
            cold=cold,
            history=text.history,
        )
        # A server that doesn't say what it had cached is taken to have read it all.
        self.evaluated += max(0, self.size(text, cue) - (reply.cached_tokens or 0))
        # Some servers begin their answer with the cue.
        reply.text = self.within_room(reply.text.removeprefix(cue), max_tokens)
        return reply
