"""One short call, which shows `doctor` what the patterns match."""

import re
import uuid
from dataclasses import dataclass

from edgectx.board.shell_board import ShellBoard
from edgectx.engines.command.caller import Caller, CallFailedError, Order, placeholders, stage_model
from edgectx.engines.command.loading import SHORT_ANSWER_TOKENS, SHORTEST_CONTEXT
from edgectx.engines.command.readers import FIGURES
from edgectx.engines.command.refusals import checked_reader
from edgectx.engines.command.timing import overhead_s
from edgectx.model.facts import Model
from edgectx.util.errors import BoardError

# A model goes on from it with a chat template or without one.
_PROMPT = "Here are the first twelve letters of the alphabet: A, B, C,"
# Enough with any tokenizer and template.
_PROMPT_TOKENS = 96
_SHOWN_LINES, _SHOWN_CHARACTERS = 20, 200


@dataclass(frozen=True)
class Trial:
    matched: dict[str, str]
    # The groups that a call which works should have filled.
    unmatched: list[str]
    last_lines: list[str]
    fault: str | None
    summary: str


def open_caller(board: ShellBoard) -> Caller:
    """It takes the board's lock."""
    assert board.profile.command
    checked_reader(board.profile.command)
    # A run may give these by flags, which `doctor` lacks.
    stand_ins = {"threads": 1, "threads_batch": 1, "rope_scaling": "none", "rope_scale": 1}
    named = {name: value for name, value in stand_ins.items() if name in placeholders(board.profile.command)}
    caller = Caller(board, named | board.profile.runtime.model_dump(exclude_unset=True, exclude_none=True))
    board.attach(uuid.uuid4().hex[:16], "doctor")
    caller.supervisor.step("renew")
    return caller


def try_once(caller: Caller, model: Model | None) -> Trial | None:
    """None if the command needs a model, and there is none."""
    if model is None and "model" in placeholders(caller.program):
        return None
    order = Order(
        _PROMPT, SHORTEST_CONTEXT, _PROMPT_TOKENS, SHORT_ANSWER_TOKENS, caller.board.timeouts.stall_timeout
    )
    fault, summary = None, ""
    try:
        call = caller.call(order, stage_model(caller, model) if model else {})
    except CallFailedError as failure:
        if failure.call is None:
            raise BoardError(f"{failure}.", "Repeat the command.") from failure
        call, fault = failure.call, str(failure)
    output = call.output
    try:
        summary = (
            f"it answers, with a TTFT of {output.ttft_s or 0:.3f} s and a load of {overhead_s(call):.2f} s"
        )
    except BoardError as error:
        fault = fault or error.cause.rstrip(".")
    groups = {name for pattern in caller.reader.patterns for name in re.compile(pattern).groupindex}
    return Trial(
        {name: text[:_SHOWN_CHARACTERS] for name, text in output.matched.items()},
        [name for name in ("answer", *FIGURES) if name in groups and name not in output.matched],
        [line[:_SHOWN_CHARACTERS] for line in output.log.splitlines() if line.strip()][-_SHOWN_LINES:],
        fault,
        summary,
    )
