"""A short call at one length. It shows that the length can be allocated, and what a load costs."""

import dataclasses

from edgectx.core.sample_data import Json
from edgectx.core.samples import FailureCause
from edgectx.engines.command import figures
from edgectx.engines.command.caller import Call, CallFailedError, placeholders
from edgectx.engines.command.conversation import ProgramConversation
from edgectx.engines.command.timing import overhead_s
from edgectx.engines.server import launch
from edgectx.engines.server.calibration import Calibration
from edgectx.engines.server.conversation import Text
from edgectx.engines.server.serverlog import read_log
from edgectx.engines.server.timing import COUNT_SLACK
from edgectx.model.facts import Model
from edgectx.prompting.chat_prompts import FREE_TAIL_TOKENS
from edgectx.util.errors import BoardError

SHORT_PROMPT, SHORT_ANSWER_TOKENS = "Say in one sentence what a river is.", 12
SHORTEST_CONTEXT = 512
TRY_IT = "Run `edgectx doctor --model` for this board, which shows what the program printed."


def _short_call(talk: ProgramConversation) -> Call:
    """A failure is the length's only if the program works at the shortest."""
    try:
        return talk.call(Text(SHORT_PROMPT), SHORT_ANSWER_TOKENS)
    except CallFailedError as failure:
        death = failure.death
        if death["death"] != FailureCause.CRASH or death["failure"].get("signal"):
            raise
        if talk.context <= SHORTEST_CONTEXT or "context" not in placeholders(talk.caller.program):
            raise BoardError(f"on a short prompt, {death['detail']}.", TRY_IT) from failure
        _short_call(dataclasses.replace(talk, context=SHORTEST_CONTEXT, calls=[]))
        raise


def _calibration(talk: ProgramConversation, call: Call) -> Calibration:
    by_host, ours = talk.caller.reader.template == "host", talk.template.count(SHORT_PROMPT)
    counted = None if talk.caller.program.counts == "ignore" else call.output.prompt_tokens
    extra = counted - ours if counted else 0
    if abs(extra) > (COUNT_SLACK if by_host else FREE_TAIL_TOKENS):
        raise BoardError(
            f"the program counts {counted} tokens in a prompt of {ours}, so no prompt would fill its length.",
            "Give the tokenizer of its model. If it applies a chat template itself, set "
            'template = "program"; if its count is padded, set counts = "ignore".',
        )
    return Calibration(
        counts_tokens=bool(counted),
        extra_tokens=extra,
        seconds_a_token=(call.output.ttft_s or 0) / ours,
        takes_cue=by_host and not talk.caller.reader.one_line,
    )


def _unchecked(talk: ProgramConversation, call: Call, model: Model) -> dict[str, str]:
    handed = placeholders(talk.caller.program)
    reasons = {
        "allocation": "context" not in handed
        and "the program's is fixed, so memory is not that of each length",
        "model": not ("model" in handed and model.files)
        and "the program's model could not be held against a hash",
        "tokens": not talk.calibration.counts_tokens
        and "the program gives no count to hold the tokenizer's against",
        "clock": not call.output.decode_tps
        and "the program gives no decoding speed, so the board's clock can't confirm its TTFT",
    }
    return {name: reason for name, reason in reasons.items() if reason}


def load(talk: ProgramConversation, model: Model, named: Json) -> Json:
    call, reader = _short_call(talk), talk.caller.reader
    talk.reply(call, SHORT_ANSWER_TOKENS)
    talk.calibration = _calibration(talk, call)
    loaded = read_log(talk.caller.supervisor.log(None) if reader.is_llama_cpp else "", fresh=True)
    loaded["effective"] |= {"program": reader.name, "model": model.name, "template": reader.template}
    effective, placed = loaded["effective"], placeholders(talk.caller.program)
    unchecked = _unchecked(talk, call, model) | launch.unconfirmed_scaling(named, effective)
    if ignored := launch.check_settings(named, effective, reader.is_llama_cpp, started=True, placed=placed):
        unchecked["settings"] = f"{', '.join(ignored)} can be neither passed to this program nor read back"
    model_bytes = sum(file.size for file in model.files)
    loaded |= figures.where_memory_shows(call, model_bytes, loaded)
    if loaded["weights_elsewhere"] and model_bytes:
        unchecked["swap"] = "the model is held outside the program's processes"
    calibration = dataclasses.asdict(talk.calibration)
    return loaded | {"load_s": overhead_s(call), "calibration": calibration, "unchecked": unchecked}
