"""The questions put to a program, each in a call of its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from edgectx.core.samples import FailureCause
from edgectx.engines import deaths
from edgectx.engines.command.caller import Call, Caller, CallFailedError, Order, limits_answer
from edgectx.engines.command.prompt import write_prompt
from edgectx.engines.server.calibration import Calibration
from edgectx.engines.server.conversation import Asker, Text
from edgectx.engines.server.dialects.openai import Dialect
from edgectx.engines.server.reply import Ending, Reply, max_pieces
from edgectx.prompting.template import ChatTemplate

# Far slower than any board's decoding, since a program that is cut off has failed its length.
_SLOWEST_TOKEN_S = 1.0


@dataclass
class ProgramConversation(Asker):
    caller: Caller
    template: ChatTemplate
    calibration: Calibration
    staged: Mapping[str, str]
    context: int
    evaluated: int = 0
    # Those of the step that is under way.
    calls: list[Call] = field(default_factory=list)
    cue_ends_prompt = True

    @property
    def dialect(self) -> Dialect:
        """Nothing is assumed of a program, as of an unknown server."""
        return Dialect()

    def call(
        self,
        text: Text,
        max_tokens: int,
        cue: str = "",
        first_token_s: float | None = None,
        name: str | None = None,
    ) -> Call:
        caller, sent = self.caller, self.size(text, cue)
        prompt = write_prompt(
            caller.reader, self.template, text.document + text.question, text.mark, text.history, cue
        )
        # Most programs are silent until they end, so no silence shows a hang.
        work_s = max(self.calibration.timeout_s(len(prompt.encode(errors="replace"))), first_token_s or 0)
        stall_s = caller.board.timeouts.stall_timeout
        timeout_s = stall_s + work_s + min(stall_s, max_tokens * _SLOWEST_TOKEN_S)
        order = Order(prompt, self.context, sent, max_tokens, timeout_s, first_token_s, name)
        call = caller.call(order, self.staged)
        self.evaluated += sent
        self.calls.append(call)
        return call

    def reply(self, call: Call, max_tokens: int) -> Reply:
        """The answer ends with its room, also from a program that can't be told to stop there."""
        output, tokenizer = call.output, self.template.tokenizer
        text, decoded = output.answer, output.decoded_tokens
        # A byte that is no UTF-8 was one token, and its replacement may be three.
        tokens = tokenizer.encode(text.replace("\ufffd", "?"))
        if not limits_answer(self.caller.program):
            text = text if len(tokens) <= max_tokens else tokenizer.decode(tokens[:max_tokens])
        elif len(tokens) > max_pieces(max_tokens):
            detail = (
                f"the program's answer has {len(tokens)} tokens, where {max_tokens} were allowed: its "
                "pattern takes in a log, or an echo that is not the whole prompt"
            )
            raise CallFailedError(deaths.died(FailureCause.CRASH, detail, {}), call)
        # Most programs count the first token with the prefill.
        written = len(tokens) if decoded is None else decoded + 1
        return Reply(
            ending=Ending.WHOLE,
            text=text,
            chunks=written,
            finish_reason="length" if written >= max_tokens else "stop",
            prompt_tokens=output.prompt_tokens,
        )

    def ask(
        self, text: Text, max_tokens: int, *, cue: str = "", logprobs: bool = False, cold: bool = False
    ) -> Reply:
        return self.reply(self.call(text, max_tokens, cue), max_tokens)
